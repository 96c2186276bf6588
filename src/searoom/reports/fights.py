"""Read attacks and retreats from where things stood, frame by frame."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import ABILITY, BUILDING, SITE, UNIT, Catalogue
from searoom.jit import columns
from searoom.reports.intervals import Floats

# Things within so many cells are in one fight, at a catalogue's scale of 1.
NEAR = 12.0
# Fewer units are scouts or strays, and no attack.
LEAST_ATTACKERS = 3
ODDS = ("weaker", "even", "stronger")
# A side is the stronger if its guns nearby are worth this many times the other's.
STRONGER = 1.5

Frames = Sequence[NDArray[Any]]


class Attack(NamedTuple):
    seconds: float
    target: int  # a kind
    force: NDArray[np.int64]  # how many of each kind


def distances(these: NDArray[Any], those: NDArray[Any]) -> Floats:
    """Take records that have an x and a y. Return a row for each of `these`."""
    across, down = these["x"][:, None] - those["x"], these["y"][:, None] - those["y"]
    return np.asarray(np.sqrt(across * across + down * down))


class Fights:
    def __init__(self, catalogue: Catalogue, seat: int) -> None:
        kinds = self._kinds = columns(catalogue.kinds)
        self._seat, self._near = seat, NEAR * catalogue.scale
        # An ability that does damage is no gun.
        self._is_armed = kinds["damage"].any(axis=1) & (kinds["role"] != ABILITY)
        self._is_fighter = self._is_armed & (kinds["role"] == UNIT) & (kinds["speed"] > 0)
        speeds = kinds["speed"][self._is_fighter]
        # Long enough to turn round and get under way.
        self._step = self._near / 2 / float(np.median(speeds)) if len(speeds) else np.inf

    def first_attack(self, frames: Frames, times: Floats) -> Attack | None:
        """Find when a force first has a building or a site of the enemy's in range."""
        kinds = self._kinds
        is_target = np.isin(kinds["role"], (BUILDING, SITE))
        for frame, seconds in zip(frames, times.tolist(), strict=True):
            own = self._of(frame, self._seat, self._is_fighter)
            if len(own) < LEAST_ATTACKERS:
                continue
            targets = self._of(frame, 1 - self._seat, is_target)
            gaps = distances(targets, own) - kinds["radius"][targets["kind"], None]
            is_near = gaps <= self._near
            is_reached = (gaps <= (kinds["range"] + kinds["radius"])[own["kind"]]).any(axis=1)
            for place in np.flatnonzero(is_reached & (is_near.sum(axis=1) >= LEAST_ATTACKERS)):
                force = np.bincount(own["kind"][is_near[place]], minlength=len(kinds))
                return Attack(seconds, int(targets["kind"][place]), force)
        return None

    def contacts(self, frames: Frames, times: Floats) -> NDArray[np.int64]:
        """Count, by ODDS, the times that a unit had enemy guns near, and that it then drew away."""
        counts = np.zeros((len(ODDS), 2), np.int64)
        places = np.unique(times // self._step, return_index=True)[1].tolist()
        for now, later in itertools.pairwise(places):
            odds, has_left = self._contacts(frames[now], frames[later], times[later] - times[now])
            counts[:, 0] += np.bincount(odds, minlength=len(ODDS))
            counts[:, 1] += np.bincount(odds[has_left], minlength=len(ODDS))
        return counts

    def _contacts(
        self, frame: NDArray[Any], later: NDArray[Any], seconds: float
    ) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """To draw away is to gain, from where those guns were, a third of what its speed allows."""
        kinds, foes = self._kinds, self._of(frame, 1 - self._seat, self._is_armed)
        own = self._of(frame, self._seat, self._is_fighter & ~kinds["gathers"])
        gaps = distances(own, foes)
        is_engaged = (gaps <= self._near).any(axis=1)
        if not is_engaged.any():
            return np.empty(0, np.int64), np.empty(0, bool)
        own, gaps = own[is_engaged], gaps[is_engaged]
        friends = self._of(frame, self._seat, self._is_armed)
        support = (distances(own, friends) <= self._near) @ self._worth(friends)
        threat = (gaps <= self._near) @ self._worth(foes)
        odds = 1 + (support > STRONGER * threat).astype(int) - (threat > STRONGER * support)
        rows, places = np.nonzero(own["id"][:, None] == later["id"])
        gains = np.zeros(len(own))  # one that was destroyed did not get away
        gains[rows] = distances(later[places], foes).min(axis=1) - gaps[rows].min(axis=1)
        return odds, gains >= kinds["speed"][own["kind"]] * seconds / 3

    def _worth(self, things: NDArray[Any]) -> Floats:
        kinds = things["kind"]
        whole = self._kinds["value"][kinds] / self._kinds["health"][kinds]
        return np.asarray(whole * things["health"])

    def _of(self, frame: NDArray[Any], side: int, is_wanted: NDArray[np.bool_]) -> NDArray[Any]:
        return frame.compress((frame["side"] == side) & is_wanted[frame["kind"]])
