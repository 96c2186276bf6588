"""Which defenders `harden` may place, and the cells on which each may start."""

import itertools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.errors import InputError
from searoom.games.flag.fleets import FULL_CIRCLE, MAX_BOATS, Member, Placed
from searoom.games.flag.ground import voyages_to
from searoom.games.flag.scenario import Scenario, Setting
from searoom.games.flag.state import ATTACKERS, DEFENDERS
from searoom.games.sea.chart import node_under, water_grid
from searoom.games.sea.layout import Point

# By default a defender keeps this many cells more than its reach from the attackers' starts,
# and this share of their way to the flag at least. Nearer, it would win before any tactic began.
CLEARANCE, HEAD_START = 2, 1 / 3
# The points of each leg of a patrol that are held to `keep_off`.
LEG_POINTS = 16

Mask = NDArray[np.bool_]  # [row, column]


class Movable(NamedTuple):
    number: int  # of the defenders, from 0
    member: Member
    is_added: bool
    sites: Mask

    @property
    def turns(self) -> bool:
        """A patrol looks where it sails."""
        return self.member.can.arc < FULL_CIRCLE and not self.member.placed.patrol


def movable_boats(setting: Setting) -> list[Movable]:
    scenario, sea = setting.scenario, _Sea(setting)
    numbers, wish = _numbers_to_move(scenario), scenario.harden
    added = [Placed(type=wish.type, at=scenario.flag_points[0])] * wish.add
    whole = scenario.defenders.model_copy(update={"at": [], "boats": added})
    members = [*scenario.members(DEFENDERS), *whole.members(scenario.types)]
    count = scenario.defenders.count
    return [
        Movable(number, members[number], number >= count, sea.sites(members[number]))
        for number in [*numbers, *range(count, len(members))]
    ]


def _numbers_to_move(scenario: Scenario) -> list[int]:
    wish, count = scenario.harden, scenario.defenders.count
    if scenario.defenders.moves:
        raise InputError(
            "defenders.moves: these defenders steer by their maps, so their starts decide little. "
            "Remove `moves`, or evolve both sides with `searoom evolve`."
        )
    if wish.type is not None and not wish.add:
        raise InputError("harden.type: is for the boats to add. Say how many, as in add = 2.")
    if count + wish.add > MAX_BOATS:
        raise InputError(
            f"harden.add: {count + wish.add} defenders in all are over the limit of {MAX_BOATS}."
        )
    unsaid = [] if wish.add else range(1, count + 1)
    numbers = sorted({number - 1 for number in (unsaid if wish.move is None else wish.move)})
    if not (numbers or wish.add):
        advice = "List some defenders, as in move = [1], or add" if count else "Add"
        raise InputError(
            f"harden: there is nothing to move. {advice} some under [harden], as in add = 3."
        )
    return numbers


def keep_off(scenario: Scenario, member: Member) -> float:
    if scenario.harden.keep_off is not None:
        return scenario.harden.keep_off
    pairs = itertools.product(scenario.attackers.places, scenario.flag_points)
    way = math.sqrt(min((x - u) * (x - u) + (y - v) * (y - v) for (x, y), (u, v) in pairs))
    return max(max(member.can.range, member.placed.chase) + CLEARANCE, HEAD_START * way)


def cells_in_play(setting: Setting) -> NDArray[np.int64]:
    """Return each `[x, y]` by which an attacker might sail to a flag in time."""
    scenario, chart = setting
    out = voyages_to(scenario.attackers.places[:1], chart)[0]
    way = (out + voyages_to(scenario.flag_points, chart).min(axis=0)).reshape(-1, chart.stride)
    sailed = scenario.time_limit * max(one.can.speed for one in scenario.members(ATTACKERS))
    return np.argwhere(way[1:-1, 1:-1] <= max(sailed, way.min() + 1))[:, ::-1]


class _Sea:
    def __init__(self, setting: Setting) -> None:
        self._scenario, chart = setting
        y, x = np.indices((chart.height, chart.width))
        self._squared_gaps = np.full(x.shape, math.inf)  # to the nearest attacker's start
        for start_x, start_y in self._scenario.attackers.places:
            squared = np.square(x[:1] - start_x) + np.square(y[:, :1] - start_y)
            np.minimum(self._squared_gaps, squared, out=self._squared_gaps)
        corners = self._scenario.harden.within or ((0, 0), (chart.width, chart.height))
        (left, top), (right, bottom) = np.sort(corners, axis=0)
        is_within = (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
        # A boat on other water than the attackers' could see none of them.
        own = chart.waters[node_under(self._scenario.flag_points[0], chart)]
        self._water = is_within & (chart.waters.reshape(-1, chart.stride)[1:-1, 1:-1] == own)
        self._land = is_within & ~water_grid(chart)

    def sites(self, member: Member) -> Mask:
        ground = self._land if member.can.on_land else self._water
        gap = keep_off(self._scenario, member)
        is_far = self._squared_gaps >= gap * gap
        sites: Mask = ground & is_far
        if member.placed.patrol:
            route = np.subtract(member.placed.patrol, member.placed.at)
            legs = np.linspace(route, np.roll(route, 1, axis=0), LEG_POINTS).reshape(-1, 2)
            sites &= _holds_at(ground, route) & _holds_at(is_far, legs.round())
        return sites


def _holds_at(mask: Mask, offsets: NDArray[np.float64]) -> Mask:
    """Mark the cells from which each offset lands on `mask`, whichever way it is rounded."""
    height, width = mask.shape
    padded, holds = np.pad(mask, ((height, height), (width, width))), np.ones_like(mask)
    for across, down in {cell for offset in offsets for cell in _cells_round(offset)}:
        holds &= padded[height + down : 2 * height + down, width + across : 2 * width + across]
    return holds


def _cells_round(point: Point) -> "itertools.product[tuple[int, ...]]":
    return itertools.product(*({math.floor(axis), math.ceil(axis)} for axis in point))
