"""What `check_game` asks of a match's views, each alone and from one decision to the next."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from searoom.arena.catalogue import Catalogue
from searoom.arena.view import NEUTRAL, Entity, View
from searoom.errors import InputError
from searoom.jit import record_dtype

_NEW_IDS = "Give each entity an id of its own, such as from a counter."


def require(is_kept: Any, fault: str) -> None:
    if not is_kept:
        raise InputError(fault)


class ViewHistory:
    def __init__(self, catalogue: Catalogue | None) -> None:
        self._catalogue = catalogue
        self._time, self._time_limit = -math.inf, math.inf
        self._last: list[tuple[View, bytes]] = []
        self._kinds: dict[int, int] = {}  # by id
        self._owned, self._lost = set[int](), set[int]()

    def check(self, views: Sequence[View]) -> bytes:
        """Take one decision's views, by seat, and return what they show."""
        for seat, view in enumerate(views):
            _check_view(view, seat, self._catalogue)
        require(
            all(_content(view) == content for view, content in self._last),
            "observe: a view changed after it was returned. Build each from copies.",
        )
        self._check_time(views[0])
        self._check_ids(views)
        self._last = [(view, _content(view)) for view in views]
        return b"".join(content for _, content in self._last)

    def _check_time(self, view: View) -> None:
        require(view.time > self._time, f"time: it stands at {view.time:g} after `advance`.")
        self._time, self._time_limit = view.time, min(view.time_limit, self._time_limit)
        require(
            view.time < self._time_limit,
            f"over: is still false at the time limit of {self._time_limit:g} s.",
        )

    def _check_ids(self, views: Sequence[View]) -> None:
        """A seat sees all that it owns, so what it owned and nobody sees is gone for good."""
        seen, owned = set(), set()
        for view in views:
            rows = view.entities[["id", "kind", "side"]].tolist()
            for place, (number, kind, side) in enumerate(rows):
                if number in self._lost or self._kinds.setdefault(number, kind) != kind:
                    own_id = number if view.ids is None else view.ids[place]
                    raise InputError(f"id: {own_id!r} is used again at {view.time:g} s. {_NEW_IDS}")
                seen.add(number)
                if side == view.seat:
                    owned.add(number)
        self._lost |= self._owned - seen
        self._owned = owned


def _check_view(view: View, seat: int, catalogue: Catalogue | None) -> None:
    # Not `require`: writing out a view takes far longer than checking it.
    if not isinstance(view, View) or getattr(view.entities, "dtype", None) != record_dtype(Entity):
        raise InputError(f"observe: should return arena.View.of(...), not {view!r:.40}.")
    require(view.seat == seat, f"observe: gave seat {seat} the view of seat {view.seat}.")
    require(math.isfinite(view.time_limit), "time_limit: should be finite.")
    require(
        getattr(view.catalogue, "names", None) == getattr(catalogue, "names", None),
        "catalogue: the game's attribute should be the catalogue that its views have.",
    )
    entities, count = view.entities, len(view.kinds)
    for field, least, most in (
        ("kind", 0, count - 1),
        ("making", -1, count - 1),
        ("side", NEUTRAL, 1),
    ):
        is_within = (least <= entities[field]) & (entities[field] <= most)
        require(is_within.all(), f"entities: {field}: should be from {least} to {most}.")
    for field in ("x", "y", "health", "progress"):
        require(np.isfinite(entities[field]).all(), f"entities: {field}: should be finite.")
    require(len(set(entities["id"].tolist())) == len(entities), f"id: two share one. {_NEW_IDS}")


def _content(view: View) -> bytes:
    """Field by field, since the padding between fields may hold anything."""
    fields = [view.entities[name] for name in Entity.__annotations__]
    stock = [] if view.stock is None else [view.stock]
    return b"".join(values.tobytes() for values in (*fields, *stock))
