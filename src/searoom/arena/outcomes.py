"""Build the record of how a game stands."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from searoom._numbers import real_number, whole_number
from searoom.arena.match import DRAW, Outcomes
from searoom.errors import InputError


def outcome(winner: int | None, seconds: float, lead: float = 0, **measures: ArrayLike) -> Outcomes:
    """Return one record. Its type depends only on the measures' names and shapes.

    `winner` is a seat, or None for a draw or a game under way. `lead` is seat 0's, from −1 to 1.
    A measure is a number, or one for each seat; `made` has a count for each seat and kind.
    """
    fields = {
        "winner": np.array(DRAW if winner is None else whole_number("winner", winner, DRAW, 1)),
        "seconds": np.array(real_number("seconds", seconds, 0)),
        "lead": np.array(real_number("lead", lead, -1, 1)),
        **{name: _measure(name, measures[name]) for name in sorted(measures)},
    }
    dtype = [(name, value.dtype, value.shape) for name, value in fields.items()]
    return np.array([tuple(fields.values())], dtype)


def _measure(name: str, given: ArrayLike) -> Any:
    try:
        values = np.array(given, np.float64)
    except (TypeError, ValueError, OverflowError):
        values = np.array(np.nan)
    is_shaped = values.shape[:-1] == (2,) if name == "made" else values.shape in ((), (2,))
    if is_shaped and np.isfinite(values).all():
        return values
    wanted = "a list of counts by kind" if name == "made" else "a finite number, or one"
    raise InputError(f"{name}: should be {wanted} for each of the two seats, not {given!r:.40}.")
