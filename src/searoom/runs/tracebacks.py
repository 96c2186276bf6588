"""Say where in a user's code an error arose, even if that was in another process."""

import importlib
import os
import traceback
from pathlib import Path

from searoom.errors import UserCodeError

# How the names of searoom's own source files begin, and those of Python's import machinery.
_NOT_THE_USERS = (f"{Path(__file__).parents[1]}{os.sep}", importlib.__file__, "<frozen ")


def note_place(error: BaseException) -> None:
    """Add the user's last lines as notes, which are pickled with an error as its cause is not."""
    if isinstance(error, UserCodeError) and error.__cause__ and not hasattr(error, "__notes__"):
        stack = traceback.extract_tb(error.__cause__.__traceback__)
        for frame in [one for one in stack if not one.filename.startswith(_NOT_THE_USERS)][-3:]:
            error.add_note(f"  at {frame.filename}:{frame.lineno}: {frame.line}")
