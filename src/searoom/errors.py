"""Errors meant for users. The command line prints them without a traceback."""

import contextlib
import difflib
import unicodedata
from collections.abc import Iterable, Iterator

# A message that is longer than the first keeps so many characters at each end.
MAX_MESSAGE, KEPT_ENDS = 4000, 400


class SearoomError(Exception):
    """Something went wrong that the user can put right."""


class InputError(SearoomError, ValueError):
    """A file, name or argument is wrong. The message gives the cause and a likely fix."""

    def __str__(self) -> str:
        """A message may quote a name of any length, between its place and its advice."""
        text = super().__str__()
        return text if len(text) <= MAX_MESSAGE else f"{text[:KEPT_ENDS]} [...] {text[-KEPT_ENDS:]}"


class StorageError(SearoomError):
    """A file could not be written, or a run's store could not be read."""


class ClusterError(SearoomError):
    """A scheduler cannot be reached, or a worker cannot be used."""


class UserCodeError(SearoomError):
    """The user's own player or function failed. Their exception is the `__cause__`."""


class GameFailedError(SearoomError):
    """One game of a tuning run gave no score. It is tried again, and then recorded as failed."""


@contextlib.contextmanager
def naming(source: object) -> Iterator[None]:
    """Begin the message of an InputError with the file or key that it is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def index_of(name: str, names: Iterable[str], place: str) -> int:
    known = list(names)
    if name not in known:
        raise InputError(f'{place}: "{name}" is unknown. {suggestion(str(name), known)}')
    return known.index(name)


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that names the valid choice nearest to `word`, or else all of them."""
    names = list(choices)
    nearest = difflib.get_close_matches(unicodedata.normalize("NFKC", word).lower(), names, n=1)
    if nearest:
        return f'Did you mean "{nearest[0]}"?'
    return f"Choose from: {', '.join(names)}." if names else "There are none to choose from."
