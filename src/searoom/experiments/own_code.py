"""Name a user's function or class in a run, and find it again when the run goes on."""

import functools
import inspect
import re
import sys
from pathlib import Path
from typing import Any

from searoom.arena.user_player import import_object
from searoom.errors import InputError
from searoom.runs.processes import fetching_function

MODULE_AND_OBJECT = re.compile(r"[\w.-]+:[\w.]+")


def name_of(code: Any) -> str:
    name = getattr(getattr(code, "func", code), "__name__", type(code).__name__)
    return "unnamed" if name == "<lambda>" else name


def reference_to(code: Any) -> str | None:
    """Return `module:name` if that names the code. A script goes by its file's name."""
    module, name = sys.modules.get(getattr(code, "__module__", "")), getattr(code, "__name__", "")
    if getattr(module, name, None) is not code:
        return None
    home = code.__module__
    if home == "__main__":
        spec, file = getattr(module, "__spec__", None), getattr(module, "__file__", None)
        home = spec.name if spec else Path(file or "").stem
    return f"{home}:{name}" if home else None


def find_own(reference: str | None, run: Path, argument: str) -> Any:
    """Import a run's code, but only from the user's own files in the current folder.

    A run may come from someone else, so what it names is never looked for anywhere else.
    """
    module, _, name = (reference or "").partition(":")
    parts = module.removesuffix(".py").split(".")
    if all(word.isidentifier() for word in [*parts, name]):
        file = Path(*parts).with_suffix(".py").resolve()
        with fetching_function():
            found = import_object(f"{module}:{name}") if file.is_file() else None
        if found is not None and _file_of(found) == file:
            return found
    where = f"run this from the folder that holds {Path(*parts)}.py, or " if module else ""
    raise InputError(
        f"{run}: needs the code that it was begun with: "
        f"{where}call searoom.resume(run, {argument}=...) in Python."
    )


def _file_of(code: Any) -> Path | None:
    """Where it was defined, which for something merely imported is another file."""
    code = code.func if isinstance(code, functools.partial) else code
    home = code if inspect.isfunction(code) or inspect.isclass(code) else type(code)
    file = getattr(sys.modules.get(home.__module__), "__file__", None)
    return Path(file).resolve() if file else None
