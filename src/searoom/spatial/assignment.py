"""Share cells or objectives out among units, so that they do not all pick the same one."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import HUGE
from searoom.errors import InputError
from searoom.spatial import _checks
from searoom.spatial._matching import best_matching
from searoom.spatial.kernels.dijkstra import Floats, Numbers

Rows = ArrayLike | Sequence[ArrayLike]

MAX_PAIRS = 2**28
MAX_SCORES = 2**24  # as many as one query of a tree gives


def share_out(
    scores: Rows, options: Rows | None = None, *, capacity: ArrayLike = 1
) -> NDArray[np.int64]:
    """Give each unit one of its options. Return an index into each unit's row, or −1 for none.

    `scores` has a row for each unit: n × k, or n rows of different lengths. Higher is better, and
    −inf forbids an option.

    Without `options`, column j is the same objective or target for every unit. `capacity` is how
    many units it takes: one whole number for all, or one for each column. It may be 0 or inf.

    `options` names the place that each score is for: a cell, (row, column), or a whole-number id.
    Equal options are one place, which takes `capacity` units. A row may name a place twice.

    The result is the same every time, and is chosen by these rules, in order:

    1. As many units as possible are served, even if that lowers the total score.
    2. The total score is the greatest, to within rounding.
    3. As few units as possible take any option but their first. List a unit's own cell first, and
       it moves only if that gains something.
    4. The sum of the indices is the least.

    An option that more units want than it takes counts as `capacity` pairs for each of them. More
    than 268,435,456 such pairs are refused.

        share_out([[9, 8], [9, 1], [2, 3]])                    # [1, 0, -1]
        share_out([[5, 4], [5]], [[(0, 1), (0, 0)], [(0, 1)]])  # [1, 0]
    """
    given, lengths = _flatten("scores", scores, masked=-math.inf)
    starts = np.append(0, np.cumsum(lengths))
    units = np.repeat(np.arange(len(lengths)), lengths)
    indices = np.arange(len(units)) - starts[units]
    values = _checked_scores(given, units, indices)
    places = indices if options is None else _places(options, lengths)
    room = _room(capacity, places, len(lengths), is_by_column=options is None)
    # A sum of indices never reaches the number of scores, so rule 3 comes before rule 4.
    ranks = indices + float(len(indices)) * (indices > 0)

    choices = np.full(len(lengths), -1)
    allowed = np.flatnonzero((values > -math.inf) & (room[places] > 0))
    if len(allowed):
        room = _room_in_use(room, places[allowed])
        edges = best_matching(
            units[allowed], places[allowed], room, values[allowed], ranks[allowed]
        )
        choices[units[allowed[edges]]] = indices[allowed[edges]]
    return choices


def _room_in_use(room: Numbers, places: Numbers) -> Numbers:
    """Cut each place's room to the options that name it."""
    wanted = np.bincount(places, minlength=len(room))
    if (pairs := (wanted * room)[wanted > room].sum()) > MAX_PAIRS:
        raise InputError(
            f"There are {pairs:,} pairs of a unit and room for it, over the limit of "
            f"{MAX_PAIRS:,}. Forbid each unit's worst options, or share out among squads."
        )
    return np.minimum(room, wanted)


def _flatten(name: str, rows: Any, masked: float = math.nan) -> tuple[NDArray[Any], Numbers]:
    """Return the rows end to end, and their lengths."""
    if isinstance(rows, np.ndarray) and rows.ndim > 1:
        _check_count(name, math.prod(rows.shape[:2]))
        array = _checks.numbers(name, rows, masked)
        count, length = array.shape[:2]
        return array.reshape(count * length, *array.shape[2:]), np.full(count, length)
    try:
        arrays = [_checks.numbers(name, row, masked) for row in rows]
        lengths = np.array([len(array) for array in arrays], np.int64)
    except TypeError:
        raise InputError(f"{name}: should have a row for each unit, not {rows!r:.40}.") from None
    _check_count(name, int(lengths.sum()))
    filled = [array for array in arrays if len(array)]
    if len({array.shape[1:] for array in filled}) > 1:
        raise InputError(f"{name}: its rows do not all hold the same kind of thing.")
    return np.concatenate(filled or [np.empty(0)]), lengths


def _check_count(name: str, count: int) -> None:
    if count > MAX_SCORES:
        raise InputError(
            f"{name}: {count:,} are over the limit of {MAX_SCORES:,}. Share out among squads."
        )


def _checked_scores(given: NDArray[Any], units: Numbers, indices: Numbers) -> Floats:
    if given.ndim != 1:
        raise InputError("scores: should have one number for each option of each unit.")
    scores = given.astype(np.float64)
    is_right = (np.abs(scores) <= HUGE) | (scores == -math.inf)
    if not is_right.all():
        entry = is_right.argmin()
        raise InputError(
            f"scores[{units[entry]}][{indices[entry]}] is {scores[entry]:g}; "
            f"it should be within ±{HUGE:g}, or -inf to forbid the option."
        )
    return scores


def _places(options: Rows, lengths: Numbers) -> Numbers:
    """Number the options from 0, equal ones alike."""
    names, counts = _flatten("options", options)
    if len(counts) != len(lengths):
        raise InputError(f"options: has {len(counts)} rows, but scores has {len(lengths)}.")
    if (counts != lengths).any():
        unit = (counts != lengths).argmax()
        raise InputError(f"options[{unit}] has {counts[unit]} options for {lengths[unit]} scores.")
    if names.shape[1:] not in ((), (2,)):
        raise InputError("options: each should be a cell, (row, column), or a whole number.")
    is_right = np.isfinite(names) & (names == np.floor(names))
    if names.ndim == 2:
        is_right &= (names >= -(2**30)) & (names <= 2**30)
    if not is_right.all():
        entry = np.argwhere(~is_right)[0][0]
        unit = np.searchsorted(np.cumsum(lengths), entry, "right")
        raise InputError(
            f"options[{unit}] holds {names[entry].tolist()}, which is no cell or whole number."
        )
    if names.ndim == 2:
        names = (names[:, 0].astype(np.int64) << 32) + names[:, 1].astype(np.int64)
    return np.unique(names, return_inverse=True)[1]


def _room(capacity: ArrayLike, places: Numbers, units: int, *, is_by_column: bool) -> Numbers:
    """Return how many units each place takes."""
    given, count = _checks.numbers("capacity", capacity), places.max(initial=-1) + 1
    if given.ndim and not is_by_column:
        raise InputError("capacity: should be one number when there are `options`.")
    # With no options at all, there is no count of columns to hold the capacities to.
    room = _checks.one_or_each("capacity", given, count if count else given.size)
    is_wrong = ~((room >= 0) & (room == np.floor(room)))
    _checks.refuse_entry("capacity", room, is_wrong, "it should be a whole number from 0, or inf")
    return np.minimum(room, units).astype(np.int64)
