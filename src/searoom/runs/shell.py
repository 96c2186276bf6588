"""Commands that are printed for the user to type."""

import re
import shlex
import sys
from pathlib import Path


def command_line(*words: str | Path) -> str:
    """Return `searoom` and its arguments, quoted for this system's shells."""
    return " ".join(["searoom", *map(quoted, words)])


def quoted(word: str | Path) -> str:
    text, is_windows = str(word), sys.platform == "win32"
    if isinstance(word, Path) and text.startswith("-"):
        text = f"./{text}"  # or it would be read as an option
    if re.fullmatch(r"[\w.:/\\-]+" if is_windows else r"[\w.:/@+=,-]+", text):
        return text
    # cmd.exe knows only double quotes, within which a POSIX shell still reads these characters.
    return f'"{text}"' if is_windows or not re.search(r'[$`"\\!]', text) else shlex.quote(text)
