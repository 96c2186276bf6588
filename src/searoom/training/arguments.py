"""Checks on what callers pass, shared by the commands."""

import math
from pathlib import Path
from typing import Any

from searoom._files import PathLike
from searoom._numbers import real_number, whole_number
from searoom.errors import InputError

MAX_GAMES = 10**9
MAX_MINUTES = 10**6
MAX_SEED = 2**63 - 1
MAX_JITTER = 512


def checked_games(games: int, name: str = "games") -> int:
    return whole_number(name, games, 1, MAX_GAMES)


def checked_seconds(minutes: float) -> float:
    return 60 * _positive("minutes", minutes, MAX_MINUTES)


def checked_timeout(seconds: float) -> float:
    return _positive("timeout", seconds, math.inf)


def _positive(name: str, value: float, most: float) -> float:
    if isinstance(value, int | float) and value <= 0:
        raise InputError(f"{name}: should be above 0, not {value}.")
    return real_number(name, value, 0, most)


def checked_seed(seed: int) -> int:
    return whole_number("seed", seed, 0, MAX_SEED)


def checked_jitter(jitter: Any) -> float:
    return real_number("jitter", jitter, 0, MAX_JITTER)


def page_path(path: PathLike) -> Path:
    """Refuse any name but a page's, so that a slip cannot overwrite a scenario or a player."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: a replay's name should end in .html.")
    return Path(path)
