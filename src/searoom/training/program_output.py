"""The lines of a program's output that a message about its failure quotes."""

import re
import threading

MAX_ERRORS, MAX_LAST_LINES, MAX_CHARACTERS = 3, 4, 160

# Byte order marks, and the colour codes that engines put round their lines.
DECORATION = re.compile(rb"\xef\xbb\xbf|\x1b\[[0-9;]*m")
_ERROR = re.compile(r"(?:[a-z]+ )?[a-z]*(?:error|exception)\b")


class OutputExcerpt:
    """Keeps the first errors, which tend to be the cause, and the last lines.

    An engine may start with a harmless error, so the first of each kind is kept. The kind is
    the error's label, such as `ERROR`, `SCRIPT ERROR` or `KeyError`.
    """

    def __init__(self) -> None:
        self._errors: dict[str, str] = {}
        self._last_lines: list[str] = []
        self._lock = threading.Lock()

    def add(self, lines: list[bytes]) -> None:
        texts = [DECORATION.sub(b"", line).decode(errors="replace").strip() for line in lines]
        with self._lock:
            for text in filter(None, texts):
                others = [line for line in self._last_lines if line != text]
                self._last_lines = [*others, text][-MAX_LAST_LINES:]
                if len(self._errors) < MAX_ERRORS and (kind := _error_kind(text)):
                    self._errors.setdefault(kind, text)

    def forget_errors(self) -> None:
        with self._lock:
            self._errors.clear()

    def __str__(self) -> str:
        with self._lock:
            last = [line[-MAX_CHARACTERS:] for line in self._last_lines]
            first = [line[:MAX_CHARACTERS] for line in self._errors.values() if line not in last]
        return _quoted("Its errors began", first) + _quoted("Its output ended", last)


def _error_kind(line: str) -> str | None:
    start = line[:MAX_CHARACTERS].lower()
    # The pattern is too slow for every line of a talkative program.
    found = ("error" in start or "exception" in start) and _ERROR.search(start)
    return found[0] if found else None


def _quoted(heading: str, lines: list[str]) -> str:
    """Each stands on a line of its own, as it did in the program's output."""
    shown = "".join(f"\n    {_printable(line)}" for line in dict.fromkeys(lines))
    return f"\n{heading}:{shown}" if lines else ""


def _printable(line: str) -> str:
    """A program's output must not drive the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in line)
