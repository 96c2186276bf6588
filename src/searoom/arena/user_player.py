"""Players that users write in Python, named as `module:object`, or that a game loads."""

import copy
import functools
import importlib.machinery
import importlib.util
import inspect
import os
import re
import sys
import zlib
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

from searoom.arena.match import Orders, PlayerFactory
from searoom.arena.view import View
from searoom.errors import InputError, SearoomError, UserCodeError

MODULE_AND_OBJECT = re.compile(r"[\w.-]+:[\w.]+")
# `FILE.suffix:NAME`. A drive letter's colon follows no suffix, so it is part of the file.
FILE_AND_NAME = re.compile(r"(?P<file>.*?(?P<suffix>\.\w+))(?::(?P<name>[^:]*))?")
# A user's module whose name is taken is imported within a package that stands for its folder.
_FOLDER_PACKAGE = "_searoom_folder_"


@dataclass(frozen=True)
class LoadedPlayer(ABC):
    """A user's player that a game has loaded from a file of code in another language.

    A subclass holds all that a worker needs, and is equal to another only if it plays alike.
    """

    file: str = field(compare=False)
    name: str

    @property
    def reference(self) -> str:
        return f"{self.file}:{self.name}"

    @abstractmethod
    def act(self, view: View) -> Orders: ...


def code_file(reference: object) -> str | None:
    """Return the FILE of `FILE.suffix:NAME`, if it is there and is not Python's."""
    parts = FILE_AND_NAME.fullmatch(reference) if isinstance(reference, str) else None
    if parts is None or parts["name"] is None or parts["suffix"].lower() == ".py":
        return None
    return parts["file"] if os.path.isfile(parts["file"]) else None


def import_object(reference: str) -> Any:
    """Import `module:object`, looking in the current folder first, as `python -m` would."""
    module, _, name = reference.partition(":")
    try:
        loaded = import_module(module)
    except SystemExit as error:
        raise UserCodeError(
            f"{reference}: importing it called sys.exit({error.code!r}). "
            'Put what it runs as a script under `if __name__ == "__main__":`.'
        ) from error
    except SearoomError as error:
        raise UserCodeError(f"{reference}: {error}") from error
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            raise InputError(f"{reference}: {error}. Run from the folder that holds it.") from None
        raise UserCodeError(f"{reference}: importing it raised {error!r}.") from error
    try:
        return functools.reduce(getattr, name.split("."), loaded)
    except AttributeError:
        raise InputError(f'{reference}: the module has no "{name}".') from None


def import_module(name: str) -> ModuleType:
    """The folder goes last on the path, so that a `code.py` in it hides nothing from others."""
    name, folder = name.removesuffix(".py"), Path.cwd()
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    if local_file(name) and _is_taken(name.partition(".")[0], folder):
        name = f"{_package_for(folder)}.{name}"
    return importlib.import_module(name)


def local_file(module: str) -> Path | None:
    """Return the module's source, if that is in the current folder."""
    stem = Path.cwd().joinpath(*module.removesuffix(".py").split("."))
    return next(filter(os.path.isfile, [stem / "__init__.py", Path(f"{stem}.py")]), None)


def typed_name(module: str) -> str:
    """Return the name by which the user knows an imported module."""
    return re.sub(rf"^{_FOLDER_PACKAGE}\d+\.", "", module)


def _is_taken(name: str, folder: Path) -> bool:
    """Say whether a plain import would find something other than what is in the folder."""
    if name in sys.modules:
        spec = getattr(sys.modules[name], "__spec__", None)
    else:
        spec = importlib.util.find_spec(name)
    if spec is None:
        return True
    places = spec.submodule_search_locations or [spec.origin] * spec.has_location
    return all(Path(str(place)).parent.resolve() != folder for place in places)


def _package_for(folder: Path) -> str:
    import cloudpickle  # Slow to import, and seldom needed.

    name = f"{_FOLDER_PACKAGE}{zlib.crc32(bytes(folder))}"
    if name not in sys.modules:
        spec = importlib.machinery.ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[name] = importlib.util.module_from_spec(spec)
        cloudpickle.register_pickle_by_value(sys.modules[name])  # no worker can import it
    return name


def user_factory(source: Any, name: str) -> PlayerFactory:
    """Give each game a player of its own, so that one game's memory cannot reach another."""
    if not callable(getattr(source, "act", None)):
        raise InputError(f"{name}: a player is a class or an object with a method act(view).")
    make: Any = source if inspect.isclass(source) else functools.partial(copy.deepcopy, source)
    return PlayerFactory(name, make, is_users=True)
