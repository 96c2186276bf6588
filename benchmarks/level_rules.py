"""The best rules that we could write for levels, as a yardstick for what evolves.

`Prowl` knows the level. It foresees where every patrol and sweep will be, and sails the route
through space and time that meets the least fire. A benchmark takes the best of four manners.
"""

import functools
import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.match import PlayerFactory
from searoom.arena.view import View
from searoom.games.flag.fleets import Member
from searoom.games.flag.game import FlagGame
from searoom.games.flag.match import FlagMatch
from searoom.games.flag.scenario import Scenario
from searoom.games.flag.state import Boat, new_battle
from searoom.games.flag.waypoints import Waypoints
from searoom.games.sea.chart import is_clear, water_grid
from searoom.games.sea.layout import Point
from searoom.games.sea.weapons import sees
from searoom.jit import columns

Floats = NDArray[np.float64]
Cell = tuple[int, int]

MANNERS = {
    "together": "All gather, and take one route.",
    "apart": "Each takes a route of its own, clear of the others, and they share out the flags.",
    "alone": "One boat goes, or one for each flag, and the rest stay home.",
    "fight": "All gather, sink what they can in the order of nearness, and then go for the flags.",
}
# Cells and degrees added to each gun's cover, for jitter and for a boat's slow helm.
MARGINS = ((0.5, 10), (1.5, 30))
STRIDE = 2.3
MOVES = [move for move in itertools.product(range(-2, 3), repeat=2) if math.hypot(*move) <= STRIDE]
# In points of damage: a second in view where stealth is the goal, and a second under way.
SEEN, LATE, CROWDED, SHORE = 100.0, 0.05, 10.0, 0.3
# A fleet picks no fight that would last longer than this.
LONGEST_FIGHT = 8.0


class Planner:
    def __init__(self, game: FlagGame, speed: float) -> None:
        self.game, self.is_water = game, water_grid(game.rules.chart)
        self.step = STRIDE / speed
        self.steps = int((game.scenario.time_limit - 2) / self.step)
        self.y, self.x = np.indices(self.is_water.shape)
        self.danger = self._forecast()
        self._open = [self._can_move(*move) for move in MOVES]

    def _forecast(self) -> Floats:
        """Return `[step, row, column]`, from a game in which nobody fires or chases."""
        game, starts = self.game, columns(self.game.rules.starts).copy()
        starts["reach"] = starts["chase"] = 0
        shape = game.scenario.mover_count, game.scenario.column_count
        match = FlagMatch(
            new_battle(game.rules._replace(starts=starts), *shape), game.scenario, 0, 0
        )
        guns, layers = list(enumerate(game.scenario.members(1), game.rules.attackers)), []
        for tick in np.arange(2 * self.steps + 1) * self.step * 5:
            match.advance(int(tick) - int(match.battle.status[0].tick))
            layers.append(sum(self._cover(match.battle.boats[n], gun) for n, gun in guns))
        halves = np.array(layers)
        shore = columns(game.rules.cells)["shore_distance"].reshape(self.x.shape[0] + 2, -1) < 0.5
        near_land = SHORE * shore[1:-1, 1:-1] * game.rules.chart.has_land
        return (halves[:-1:2] + halves[1::2] + halves[2::2]) / 3 * self.step + near_land

    def _cover(self, boat: Boat, gun: Member) -> Floats:
        across, down = self.x - boat.x, self.y - boat.y
        distance = np.hypot(across, down)
        ahead = (across * boat.heading_x + down * boat.heading_y) / np.maximum(distance, 1e-9)
        angle, reach = (
            np.degrees(np.arccos(ahead.clip(-1, 1))),
            max(gun.can.range, gun.placed.chase),
        )
        covers = [
            (distance <= reach + cells)
            & (distance >= gun.can.min_range - cells)
            & (angle <= gun.can.arc / 2 + degrees)
            for cells, degrees in ((0, 0), *MARGINS)
        ]
        visible = self._visible(round(boat.x), round(boat.y), gun.can.on_land, reach + 2)
        harm = gun.can.damage + SEEN * bool(self.game.scenario.goal.stealth_seconds)
        return harm * visible * (0.6 * covers[0] + 0.3 * covers[1] + 0.1 * covers[2])

    @functools.cache  # noqa: B019
    def _visible(self, x: int, y: int, on_land: bool, reach: float) -> NDArray[np.bool_]:
        boat, gun = columns(self.game.rules.starts)[[0, 0]]
        gun.x, gun.y, gun.on_land = x, y, on_land
        visible = self.is_water & (np.hypot(self.x - x, self.y - y) <= reach)
        for boat.y, boat.x in np.argwhere(visible):
            visible[int(boat.y), int(boat.x)] = sees(self.game.rules.chart, boat, gun)
        return visible

    def _can_move(self, down: int, across: int) -> NDArray[np.bool_]:
        """Mark the cells that such a move may end on."""
        ends = _shifted(self.is_water, down, across, False) & self.is_water
        for y, x in np.argwhere(ends).astype(float):
            ends[int(y), int(x)] = is_clear(self.game.rules.chart, x - across, y - down, x, y)
        return ends

    def route(self, start: Cell, first: int, goals: list[Cell], danger: Floats) -> Floats:
        """Return a point for each step, of the least harmful way past the goals in their order."""
        spent = np.full((len(goals) + 1, *self.x.shape), np.inf)
        spent[0][start], history, best = 0, [], (np.inf, 0)
        for step in range(first, self.steps):
            options = np.array(
                [
                    np.where(
                        ends, _shifted(spent, *move, np.inf) + 0.01 * math.hypot(*move), np.inf
                    )
                    for move, ends in zip(MOVES, self._open, strict=True)
                ]
            )
            spent, arrivals = options.min(axis=0) + danger[step] + LATE * self.step, []
            for taken, goal in enumerate(goals):
                arrivals.append(spent[taken][goal] < spent[taken + 1][goal])
                spent[taken + 1][goal] = min(spent[taken][goal], spent[taken + 1][goal])
            history.append((options.argmin(axis=0), arrivals))
            best = min(best, (spent[-1][goals[-1]], len(history)))
        cell, taken, cells = goals[-1], len(goals), [goals[-1]]
        for moves, arrivals in history[: best[1]][::-1]:
            taken -= taken > 0 and cell == goals[taken - 1] and arrivals[taken - 1]
            cell = tuple(np.subtract(cell, MOVES[moves[taken][cell]]))
            cells.append(cell)
        return np.array([start] * first + cells[::-1], float)[:, ::-1]


def _shifted(grid: NDArray[Any], down: int, across: int, fill: float) -> NDArray[Any]:
    padded = np.pad(grid, [(0, 0)] * (grid.ndim - 2) + [(2, 2)] * 2, constant_values=fill)
    return padded[
        ..., 2 - down : 2 - down + grid.shape[-2], 2 - across : 2 - across + grid.shape[-1]
    ]


@dataclass
class Prowl:
    game: FlagGame
    routes: list[Floats | None]  # by boat
    step: float

    def act(self, view: View) -> Waypoints:
        points = np.column_stack([view.entities["x"], view.entities["y"]])
        for boat, route in enumerate(self.routes):
            if route is not None:
                points[boat] = self._helm(points[boat], view.entities["speed"][boat], route, view)
        return Waypoints(points)

    def _helm(self, here: Floats, speed: float, route: Floats, view: View) -> Floats:
        """Steer for where the route is soon, or for the last point of it that is in sight."""
        times = np.arange(len(route)) * self.step
        for ahead in np.arange(2.5, -15, -0.5):
            aim = np.array([np.interp(view.time + ahead, times, axis) for axis in route.T])
            if is_clear(self.game.rules.chart, *here, *aim):
                break
        flags = view.entities[self.game.scenario.flag_columns]
        for flag in flags[flags["alive"]]:
            point = np.array([flag["x"], flag["y"]])
            is_due = (np.hypot(*(route - point).T) < 1)[times <= view.time + 2.5].any()
            if is_due and is_clear(self.game.rules.chart, *here, *point):
                return point
        return here if math.dist(here, aim) < 0.5 + 1.7 * speed and view.time < times[-1] else aim


def prowl(game: FlagGame, manner: str) -> PlayerFactory:
    scenario, boats = game.scenario, game.scenario.members(0)
    starts = [_cell(boat.placed.at) for boat in boats]
    planner = _planner(game, min(boat.can.speed for boat in boats))
    goals = _tour(_cell(np.mean(scenario.attackers.places, axis=0)), scenario.flag_points, scenario)
    if manner in ("together", "fight"):
        centre = min(starts, key=lambda cell: sum(math.dist(cell, other) for other in starts))
        gathered = math.ceil(max(math.dist(centre, cell) for cell in starts) / STRIDE) + 1
        routes = [_best(planner, centre, gathered, goals, planner.danger)] * len(boats)
        if manner == "fight":
            return PlayerFactory(
                "fight", functools.partial(Fight, game, routes[0][0], gathered * planner.step)
            )
    else:
        if manner == "alone":
            planner = _planner(game, min(boats[boat].can.speed for boat in scenario.takers))
        routes = _own_routes(planner, starts, goals, manner == "alone")
    return PlayerFactory(manner, lambda: Prowl(game, routes, planner.step))


_planner = functools.cache(Planner)


def _own_routes(
    planner: Planner, starts: list[Cell], tours: list[list[Cell]], is_alone: bool
) -> list[Floats | None]:
    scenario, danger = planner.game.scenario, planner.danger.copy()
    takers, routes = (
        sorted(scenario.takers, key=lambda boat: starts[boat][::-1]),
        [None] * len(starts),
    )
    shares = dict.fromkeys(
        takers[len(takers) // 2 :][:1] if is_alone else range(len(starts)), tours
    )
    if len(takers) >= len(flags := sorted(tours[0], key=lambda cell: cell[::-1])) > 1:
        nearest = {
            boat: flags[place * len(flags) // len(takers)] for place, boat in enumerate(takers)
        }
        going = {flag: boat for boat, flag in nearest.items()}.values() if is_alone else takers
        shares = {boat: [[nearest[boat]]] for boat in going}
    splash = max(gun.can.splash for gun in scenario.members(1))
    for boat, choices in shares.items():
        routes[boat] = _best(planner, starts[boat], 1, choices, danger)
        for step, (x, y) in enumerate(routes[boat][1:]):
            is_near = np.hypot(planner.x - x, planner.y - y) <= splash + 1
            danger[step] += CROWDED * bool(splash) * is_near * (planner.danger[step] > 1)
    return routes


def _tour(start: Cell, flags: list[Point], scenario: Scenario) -> list[list[Cell]]:
    """Return the orders in which the flags might be taken."""
    cells = sorted(map(_cell, flags), key=lambda cell: math.dist(start, cell))
    return list(
        map(list, itertools.permutations(cells, None if scenario.goal.take == "all" else 1))
    )


def _best(
    planner: Planner, start: Cell, first: int, tours: list[list[Cell]], danger: Floats
) -> Floats:
    def harm(route: Floats) -> float:
        x, y = route[1:].astype(int).T
        return danger[np.arange(len(x)), y, x].sum() if len(route) > first + 1 else math.inf

    return min((planner.route(start, first, tour, danger) for tour in tours), key=harm)


def _cell(point: Point) -> Cell:
    return int(point[1] + 0.5), int(point[0] + 0.5)


@dataclass
class Fight:
    """It goes by weights, so its boats find their own way round land."""

    game: FlagGame
    centre: Floats
    gathered: float

    def act(self, view: View) -> NDArray[np.int8]:
        scenario, entities = self.game.scenario, view.entities
        count = scenario.attackers.count
        weights = np.zeros((count, scenario.entity_count), np.int8)
        gaps = np.hypot(entities["x"] - self.centre[0], entities["y"] - self.centre[1])
        if view.time < self.gathered:
            weights[:, gaps[:count].argmin()] = -50
            return weights
        afloat = entities[:count][entities["alive"][:count]]
        gaps = np.hypot(entities["x"] - afloat["x"].mean(), entities["y"] - afloat["y"].mean())
        guns = np.array([boat.can.damage for boat in scenario.members(0)])
        fire = LONGEST_FIGHT * guns[entities["alive"][:count]].sum()
        foes = [n for n in range(count, scenario.boat_count) if 0 < entities["health"][n] <= fire]
        voyage = gaps[scenario.flag_columns].max() / min(b.can.speed for b in scenario.members(0))
        if foes and view.time + 1.2 * voyage + 6 < view.time_limit:
            weights[guns > 0, min(foes, key=gaps.__getitem__)] = -50
        else:
            weights[:, scenario.flag_columns] = -50
        return weights
