"""Players that users write in Python, named as `module:object`."""

import copy
import functools
import importlib
import inspect
import sys
from pathlib import Path
from typing import Any

from searoom.arena.match import Entrant
from searoom.errors import InputError, UserCodeError


def import_object(reference: str) -> Any:
    """Import `module:object`, looking in the current folder too, as `python -m` would."""
    module, _, name = reference.partition(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        loaded = importlib.import_module(module.removesuffix(".py"))
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and module.startswith(str(error.name)):
            raise InputError(f"{reference}: {error}. Run from the folder that holds it.") from None
        raise UserCodeError(f"{reference}: importing it raised {error!r}.") from error
    try:
        return functools.reduce(getattr, name.split("."), loaded)
    except AttributeError:
        raise InputError(f'{reference}: the module has no "{name}".') from None


def user_entrant(source: Any, name: str) -> Entrant:
    """Give each game a player of its own, so that one game's memory cannot reach another."""
    if not callable(getattr(source, "act", None)):
        raise InputError(f"{name}: a player is a class or an object with a method act(view).")
    make: Any = source if inspect.isclass(source) else functools.partial(copy.deepcopy, source)
    return Entrant(name, make, is_users=True)
