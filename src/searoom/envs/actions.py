"""The commands of a game that has a catalogue, as a set for each sort."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import ABILITY, BUILDING, DEPOSIT, RESEARCH, UNIT, Catalogue
from searoom.arena.orders import Orders
from searoom.envs.places import ENEMY_BASE, HOME, NOTHING, Places
from searoom.envs.plots import Cells, all_plots, home_plots, wall_plots
from searoom.envs.survey import Floats, Mask, Survey, squared_distances
from searoom.jit import columns

# Each kind of unit is a group too.
GROUPS = ("one idle {}", "idle {}s", "all {}s")
ONE_IDLE_UNIT = 0
# A plot serves a place within this many times what counts as nearby.
SERVED = 2


class ActionSet(ABC):
    names: list[str]

    @abstractmethod
    def mask(self, survey: Survey, places: Places) -> Mask:
        """Say which are of use now. What this works out is kept for `orders`."""

    @abstractmethod
    def orders(self, survey: Survey, places: Places, index: int) -> Orders: ...


class Purchases(ActionSet):
    """Train each unit, put up each building but a wall at home, and begin each research."""

    def __init__(self, catalogue: Catalogue) -> None:
        kinds = columns(catalogue.kinds)
        is_research = kinds["role"] == RESEARCH
        self._kinds = np.flatnonzero(
            (kinds["role"] <= BUILDING) & (kinds["span"] == 0) | is_research
        )
        self._is_building = kinds["role"][self._kinds] == BUILDING
        verbs = np.where(is_research, "research", "buy")
        self.names = [f"{verbs[kind]} {catalogue.names[kind]}" for kind in self._kinds]

    def mask(self, survey: Survey, places: Places) -> Mask:
        mask: Mask = np.any(survey.builders[self._kinds], axis=1)
        if mask[self._is_building].any():
            self._plots = home_plots(survey)
            mask[self._is_building] &= len(self._plots) > 0
        return mask

    def orders(self, survey: Survey, places: Places, index: int) -> Orders:
        """A gun goes as near to the enemy's base as it can, and all else as near to home."""
        kind = int(self._kinds[index])
        builder = int(_least_busy(survey, kind).argmax())
        if not self._is_building[index]:
            return Orders(survey.view).train(builder, kind)
        is_gun = survey.kinds["damage"][kind].any() and not survey.kinds["vital"][kind]
        plot = _nearest(self._plots, places.at[ENEMY_BASE if is_gun else HOME])
        return Orders(survey.view).build(builder, kind, survey.on_map(plot))


class Movements(ActionSet):
    """Send each group to each place."""

    def __init__(self, catalogue: Catalogue, place_names: Sequence[str], unit_word: str) -> None:
        roles = columns(catalogue.kinds)["role"]
        self._units, self._has_deposits = np.flatnonzero(roles == UNIT), DEPOSIT in roles
        groups = [group.format(unit_word) for group in GROUPS]
        groups += [f"every {catalogue.names[kind]}" for kind in self._units]
        self.names = [f"send {group} to {place}" for group in groups for place in place_names]

    def mask(self, survey: Survey, places: Places) -> Mask:
        self._groups = self._members(survey, survey.own)
        can_send = self._groups.any(axis=1, keepdims=True) & places.exists
        if self._has_deposits:
            gathers = survey.kinds["gathers"][survey.kind]
            self._gatherers = self._members(survey, survey.own & gathers)
            can_send[:, _is_deposit(survey, places)] &= self._gatherers.any(axis=1, keepdims=True)
        return np.ravel(can_send)

    def orders(self, survey: Survey, places: Places, index: int) -> Orders:
        group, place = divmod(index, len(places.at))
        is_deposit, goal = _is_deposit(survey, places)[place], places.at[place]
        members = (self._gatherers if is_deposit else self._groups)[group]
        units: Mask | int = members
        if group == ONE_IDLE_UNIT:
            # The nearest would often be the one that is there already.
            away = members & (squared_distances(goal, survey.at) > (survey.nearby / 2) ** 2)
            units = survey.nearest(away if away.any() and not is_deposit else members, goal)
        if is_deposit:
            return Orders(survey.view).gather(units, places.entity[place])
        return Orders(survey.view).attack_move(units, survey.on_map(goal))

    def _members(self, survey: Survey, among: Mask) -> Mask:
        """Return, by group and entity, who belongs."""
        idle, by_kind = among & survey.idle, among & (survey.kind == self._units[:, None])
        return np.concatenate([[idle, idle, among & survey.is_unit], by_kind])


class Construction(ActionSet):
    """Build each wall at each place; and in a game with forward building, each gun and producer."""

    def __init__(self, catalogue: Catalogue, place_names: Sequence[str]) -> None:
        kinds = columns(catalogue.kinds)
        producers = np.bitwise_or.reduce(kinds["built_by"][kinds["role"] == UNIT])
        is_of_use = kinds["damage"].any(axis=1) | (producers >> np.arange(len(kinds)) & 1 == 1)
        is_forward = is_of_use & ~kinds["vital"] & catalogue.builds_forward
        self._kinds = np.flatnonzero(
            (kinds["role"] == BUILDING) & (is_forward | (kinds["span"] > 0))
        )
        self.names = [
            f"build {catalogue.names[kind]} at {place.removeprefix('gather ')}"
            for kind in self._kinds
            for place in place_names
        ]

    def mask(self, survey: Survey, places: Places) -> Mask:
        mask, common = np.zeros((len(self._kinds), len(places.at)), bool), None
        self._plots: dict[int, Cells] = {}
        for row in np.flatnonzero(survey.builders[self._kinds].any(axis=1)).tolist():
            if survey.kinds["span"][self._kinds[row]]:
                found = _with_places_served(survey, places, wall_plots(survey, self._kinds[row]))
            else:
                found = common = common or _with_places_served(survey, places, all_plots(survey))
            self._plots[row], mask[row] = found
        return mask.ravel()

    def orders(self, survey: Survey, places: Places, index: int) -> Orders:
        row, place = divmod(index, len(places.at))
        kind, plot = int(self._kinds[row]), _nearest(self._plots[row], places.at[place])
        builder = survey.nearest(_least_busy(survey, kind), plot)
        return Orders(survey.view).build(builder, kind, survey.on_map(plot))


class Abilities(ActionSet):
    """Use each ability, centred on the piece in range round which it does the most."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._kinds = np.flatnonzero(columns(catalogue.kinds)["role"] == ABILITY).tolist()
        self.names = [f"use {catalogue.names[kind]}" for kind in self._kinds]

    def mask(self, survey: Survey, places: Places) -> Mask:
        self._aims = [_aim(survey, kind) for kind in self._kinds]
        return np.array([aim is not None for aim in self._aims])

    def orders(self, survey: Survey, places: Places, index: int) -> Orders:
        aim = self._aims[index]
        assert aim is not None
        return Orders(survey.view).use(aim[0], self._kinds[index], survey.on_map(aim[1]))


def _least_busy(survey: Survey, kind: int) -> Mask:
    work = survey.entities["queued"] + (survey.is_unit & ~survey.idle)
    able = survey.builders[kind]
    return np.asarray(able & (work == work[able].min()))


def _nearest(plots: Cells, point: Floats) -> Cells:
    return np.asarray(plots[squared_distances(point, plots).argmin()])


def _is_deposit(survey: Survey, places: Places) -> Mask:
    return np.asarray((survey.role[places.entity] == DEPOSIT) & (places.entity != NOTHING))


def _with_places_served(survey: Survey, places: Places, plots: Cells) -> tuple[Cells, Mask]:
    is_near = squared_distances(places.at, plots) <= (SERVED * survey.nearby) ** 2
    return plots, is_near.any(axis=1) & places.exists


def _aim(survey: Survey, kind: int) -> tuple[int, Floats] | None:
    """Return a caster and its point, or None if the ability is not ready or would do nothing."""
    casters, ability = np.flatnonzero(survey.builders[kind]), survey.kinds[kind]
    if not len(casters):
        return None
    stakes = _stakes(survey, ability)
    points, stakes = survey.at[stakes > 0], stakes[stakes > 0]
    covered = (squared_distances(points, points) <= ability["radius"] ** 2) @ stakes
    # A hair inside the range, since the game rounds in its own way.
    in_range = squared_distances(survey.at[casters], points) <= ability["range"] ** 2 * (1 - 1e-9)
    if not in_range.any():
        return None
    caster, point = divmod(int((in_range * covered).argmax()), len(points))
    return int(casters[caster]), points[point]


def _stakes(survey: Survey, ability: Any) -> NDArray[np.float64]:
    """By entity: the value that it could harm, or else repair, or else shelter."""
    if ability["damage"].any():
        return np.asarray(survey.value * survey.enemy * (ability["damage"][survey.kind] > 0))
    lost = survey.kinds["value"][survey.kind] - survey.value
    return np.asarray((lost if ability["repair"] else survey.value) * survey.own * survey.is_unit)
