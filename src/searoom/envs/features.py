"""The vector that an agent observes in a game that has a catalogue."""

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import ABILITY, BUILDING, RESEARCH, SITE, Catalogue
from searoom.envs.places import NOTHING, Places
from searoom.envs.planes import squashed
from searoom.envs.survey import Floats, Mask, Survey, squared_distances
from searoom.jit import columns

# The number of things that an observation shows as ½.
SOME = 5.0
# The army that counts as ½ in a side's holdings, in large stocks.
LARGE_ARMY = 4.0


class Features:
    def __init__(self, catalogue: Catalogue) -> None:
        kinds = columns(catalogue.kinds)
        roles = kinds["role"]
        self.large_stock = catalogue.large_stock or max(float(kinds["value"].max()), 1.0)
        self._is_armed = kinds["damage"].any(axis=1) & (roles != SITE) & (roles != ABILITY)
        self._on_map = np.flatnonzero(roles != RESEARCH)
        self._research, self._abilities = (np.flatnonzero(roles == r) for r in (RESEARCH, ABILITY))
        self._full_cooldowns = kinds["build_time"][self._abilities]

    def vector(self, survey: Survey, places: Places) -> NDArray[np.float32]:
        at = _across_map(survey, survey.at)
        work = survey.idle.sum(), survey.entities["queued"][survey.own].sum()
        parts = [
            [1 - survey.view.time / survey.view.time_limit],
            squashed(survey.stock, self.large_stock),
            squashed(np.array(work), SOME),
            *(_by_kind(survey, side, at)[self._on_map] for side in (survey.own, survey.enemy)),
            self._by_place(survey, places),
        ]
        if len(self._research):
            parts.append(np.array([survey.researched, survey.being_made > 0]).T[self._research])
        if len(self._abilities):
            parts.append(survey.cooldowns[self._abilities] / self._full_cooldowns)
        return np.concatenate(parts, axis=None, dtype=np.float32).clip(-1, 1)

    def holdings(self, survey: Survey) -> float:
        """Return how well a side is doing by what it owns alone, from 0 to 1."""
        is_site, army = survey.role == SITE, survey.value[survey.own & survey.is_unit].sum()
        sites = (survey.own & is_site).sum() / max(is_site.sum(), 1)
        return float(sites + squashed(army, LARGE_ARMY * self.large_stock)) / 2

    def _by_place(self, survey: Survey, places: Places) -> Floats:
        entity, is_occupied = places.entity, places.entity != NOTHING
        capture = survey.entities["progress"] * (1 - 2 * survey.view.seat)
        owner = (1.0 * survey.own - survey.enemy)[entity] * is_occupied
        state = np.where(survey.role == SITE, capture, survey.health)[entity] * is_occupied
        is_near = squared_distances(places.at, survey.at) <= survey.nearby**2
        guns = is_near * survey.value * self._is_armed[survey.kind]
        forces = [(guns * side).sum(axis=1) for side in (survey.own, survey.enemy)]
        strengths = squashed(np.array(forces), self.large_stock)
        numbers = [*_across_map(survey, places.at).T, owner, state, *strengths]
        if survey.catalogue.has_fog:
            numbers.append(_is_in_sight(survey, places))
        rows = np.array(numbers).T
        rows[~places.exists] = 0
        return rows


def _across_map(survey: Survey, points: Floats) -> Floats:
    return np.asarray((2 * points + 1) / survey.view.terrain.shape[::-1] - 1)


def _by_kind(survey: Survey, side: Mask, at: Floats) -> Floats:
    count = survey.count(side)
    rising = survey.count(side & ~survey.is_finished & (survey.role == BUILDING))
    means = np.array([survey.count(side, values) for values in (survey.health, *at.T)])
    counts = squashed(np.array([count, rising]), SOME)
    return np.concatenate([counts, means / np.maximum(count, 1)]).T


def _is_in_sight(survey: Survey, places: Places) -> Mask:
    rows, across = np.rint(places.at[:, ::-1]).astype(int).T
    cells = np.ravel_multi_index((rows, across), survey.in_sight.shape, mode="clip")
    is_shown = ~survey.entities["hidden"][places.entity]
    return np.asarray(np.where(places.entity == NOTHING, survey.in_sight.take(cells), is_shown))
