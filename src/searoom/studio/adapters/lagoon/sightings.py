"""What a person knows of a game of Lagoon: what is in sight, and what was when last seen."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import BUILDING, SITE
from searoom.arena.fog import FoggedMatch, without_fog
from searoom.arena.view import NEUTRAL, View
from searoom.games.lagoon.match import LagoonMatch
from searoom.games.lagoon.state import LIVE, NOBODY, PULSE_TICKS, LagoonState
from searoom.jit import columns

# Longer than lies between two frames at the highest speed.
SINKING_SECONDS = 1.0

Entities = NDArray[Any]


def unfogged(match: LagoonMatch | FoggedMatch) -> LagoonMatch:
    return cast("LagoonMatch", without_fog(match))


class Sightings:
    """Call `update` after every change. It is kept here so that it outlasts a reload."""

    def __init__(self, match: LagoonMatch | FoggedMatch, seat: int) -> None:
        self._match, self._seat = match, seat
        self._whole = unfogged(match)
        self._roles = columns(self._whole.war.rules.specs)["role"]
        self._buildings: Entities = match.observe(seat).entities[:0]  # the enemy's, as last seen
        self._owners: dict[int, int] = {}  # of the points, by id
        self._in_sight: dict[int, int] = {}  # ids as they are shown, by the game's own
        self.sunk: dict[int, float] = {}  # when each that has just gone in sight went, by id
        self.update()

    def update(self) -> None:
        if not isinstance(self._match, FoggedMatch):
            return
        view = self._whole.observe(self._seat)
        seen, places = self._match.filtered(view, view.entities, self._seat)
        self._note_sunk(view, seen, places)
        self._note_buildings(self._match, view, seen)
        self._note_owners(seen[self._roles[seen["kind"]] == SITE])

    def entities(self) -> Entities:
        """Return all that may be drawn. What is only remembered is marked as `hidden`."""
        view = self._whole.observe(self._seat)
        entities = _with_targets(view.entities, self._whole.war)
        if not isinstance(self._match, FoggedMatch):
            return entities
        seen = self._match.filtered(view, entities, self._seat)[0].copy()
        seen["target"][~np.isin(seen["target"], seen["id"])] = NOBODY
        for point in np.flatnonzero(seen["hidden"]):
            seen["side"][point] = self._owners.get(int(seen["id"][point]), NEUTRAL)
        return _joined(seen, self._buildings[self._buildings["hidden"]])

    def _note_sunk(self, view: View, seen: Entities, places: NDArray[np.int64]) -> None:
        """Without this, a ship that sinks would look like one that sails out of sight."""
        ids = view.entities["id"]
        self.sunk = {n: time for n, time in self.sunk.items() if time > view.time - SINKING_SECONDS}
        for number in self._in_sight.keys() - set(ids.tolist()):
            self.sunk[self._in_sight[number]] = view.time
        self._in_sight = dict(zip(ids[places].tolist(), seen["id"].tolist(), strict=True))

    def _note_buildings(self, match: FoggedMatch, view: View, seen: Entities) -> None:
        """One is forgotten when it would be in sight, if it still stood."""
        standing = seen[(seen["side"] == 1 - self._seat) & (self._roles[seen["kind"]] == BUILDING)]
        accounted_for = {*standing["id"].tolist(), *self.sunk}
        unseen = self._buildings[[n not in accounted_for for n in self._buildings["id"].tolist()]]
        if len(unseen):
            places = match.filtered(view, _joined(unseen, seen), self._seat)[1]
            unseen = np.delete(unseen, places[places < len(unseen)])
            unseen["hidden"] = True
        self._buildings = _joined(standing, unseen)

    def _note_owners(self, points: Entities) -> None:
        for number, side, is_hidden in points[["id", "side", "hidden"]].tolist():
            if not is_hidden:
                self._owners[number] = side
            elif self._owners.get(number) == self._seat:
                self._owners[number] = 1 - self._seat  # one's own is never hidden, so it is lost


def _joined(first: Entities, second: Entities) -> Entities:
    """Without `dtype`, NumPy would lay the fields out anew."""
    return np.concatenate([first, second], dtype=first.dtype)


def _with_targets(entities: Entities, war: LagoonState) -> Entities:
    pieces, status, entities = columns(war.pieces), war.status[0], entities.copy()
    slots = pieces["fired_at"][war.lists[LIVE, : status.live]]
    # The slot of a target that has sunk may already hold something new.
    is_same = pieces["born"][slots] < status.tick - status.tick % PULSE_TICKS
    targets = np.where((slots != NOBODY) & is_same, pieces["id"][slots], NOBODY)
    entities["target"][: len(slots)] = targets
    return entities
