"""Checks on what callers pass, shared by the commands."""

import operator
import os
from numbers import Real
from pathlib import Path
from typing import Any

from searoom.errors import InputError

MAX_GAMES = 10**9
MAX_SEED = 2**63 - 1
MAX_JITTER = 512

PathLike = str | os.PathLike[str]


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{name}: should be a whole number, not {value!r}.") from None
    if not least <= number <= most:
        raise InputError(f"{name}: should be from {least} to {most:,}, not {number}.")
    return number


def checked_games(games: int) -> int:
    return whole_number("games", games, 1, MAX_GAMES)


def checked_seed(seed: int) -> int:
    return whole_number("seed", seed, 0, MAX_SEED)


def checked_jitter(jitter: Any) -> float:
    if not (isinstance(jitter, Real) and 0 <= float(jitter) <= MAX_JITTER):
        raise InputError(f"jitter: should be from 0 to {MAX_JITTER} cells, not {jitter!r}.")
    return float(jitter)


def page_path(path: PathLike) -> Path:
    """Refuse any name but a page's, so that a slip cannot overwrite a scenario or a player."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: a replay's name should end in .html.")
    return Path(path)
