"""One flag game, as the match loop sees it.

An agent observes and gives orders at every step, where NumPy's calls would cost more than the
simulation. So those two are compiled.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.match import Orders, Outcomes, Player
from searoom.arena.view import Entity, new_entities, player_seed
from searoom.games.flag.convoy import Convoy
from searoom.games.flag.rules import LevelResult, advance, level_mark, outcomes_of
from searoom.games.flag.scenario import Scenario
from searoom.games.flag.state import ATTACKERS, DEFENDERS, UNDECIDED, Boat, Flag, FlagState
from searoom.games.flag.tactic import MAX_WEIGHT, checked_orders
from searoom.games.flag.view import Briefing, FlagView
from searoom.games.flag.waypoints import Waypoints, take_waypoints
from searoom.games.sea.chart import water_grid
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.jit import Records, columns, kernel, new_records, pinned, record_dtype

KINDS = ("boat", "flag")
_ENTITY = record_dtype(Entity)


@kernel
def show_boats(boats: Records[Boat], flags: Records[Flag], entities: Records[Entity]) -> None:
    """Write what changes in a game. A flag is alive until it is taken and the game goes on."""
    for index in range(len(flags)):
        entities[len(boats) + index].alive = not flags[index].is_removed
    for number in range(len(boats)):
        boat, seen = boats[number], entities[number]
        seen.x, seen.y, seen.health, seen.alive = boat.x, boat.y, boat.health, boat.afloat
        seen.heading_x, seen.heading_y = boat.heading_x, boat.heading_y
        seen.speed, seen.target = boat.speed * TICKS_PER_SECOND, boat.target


@kernel
def take_weights(given: NDArray[np.int8], rows: NDArray[np.int8]) -> bool:
    """Copy the entities' weights and clear the rest, unless one is out of range."""
    for weight in given.flat:
        if not -MAX_WEIGHT <= weight <= MAX_WEIGHT:
            return False
    for boat in range(len(rows)):
        for column in range(rows.shape[1]):
            rows[boat, column] = given[boat, column] if column < given.shape[1] else 0
    return True


# By `level_mark`. The two marks differ in type, so each is pinned by itself.
ADVANCE = {None: pinned(advance), True: pinned(advance)}
_show_boats, _take_waypoints = pinned(show_boats), pinned(take_waypoints)
_ONE_TACTIC, _NO_START = np.zeros(1, np.int64), (np.zeros(0, np.uint64), 0.0)


class FlagMatch:
    decision_ticks = TICKS_PER_SECOND

    def __init__(self, battle: FlagState, scenario: Scenario, seed: int, jitter: float) -> None:
        self.battle, self._scenario, self.seed = battle, scenario, seed
        self._orders, self._result = (
            np.zeros_like(battle.weights[None]),
            new_records(LevelResult, 1),
        )
        self._rows = np.split(self._orders[0], [battle.rules.attackers])
        self._ticks, self._winners = (columns(battle.status)[name] for name in ("tick", "winner"))
        self._seen_ticks, self._briefing = columns(battle.status)["seen_ticks"], Briefing(scenario)
        self._seeds = [player_seed(seed, seat) for seat in range(2)]
        self._entity_count = len(battle.boats) + len(battle.flags)
        self._terrain = water_grid(battle.rules.chart)
        start = np.array([seed], np.uint64), float(jitter)
        self._level = level = level_mark(battle.rules)
        ADVANCE[level](battle, self._orders, _ONE_TACTIC, start, 0, self._result, level)
        self.over: bool = self._winners.item() != UNDECIDED

    @property
    def outcome(self) -> Outcomes:
        return outcomes_of(self._result, self.battle.rules)

    @functools.cached_property
    def _unchanging(self) -> bytes:
        """The entities, as bytes: NumPy would copy a record array field by field."""
        boats, flags = columns(self.battle.boats), columns(self.battle.flags)
        entities = columns(new_entities(len(boats) + len(flags)))
        entities["id"], entities["progress"], entities["making"] = range(len(entities)), 1, -1
        seen_boats, seen_flags = np.split(entities, [len(boats)])
        seen_boats["side"], seen_boats["range"] = boats["side"], boats["reach"]
        seen_flags["kind"], seen_flags["side"] = KINDS.index("flag"), DEFENDERS
        seen_flags["x"], seen_flags["y"] = flags["x"], flags["y"]
        return entities.tobytes()

    def observe(self, seat: int) -> FlagView:
        entities: Any = np.frombuffer(bytearray(self._unchanging), _ENTITY)
        _show_boats(self.battle.boats, self.battle.flags, entities)
        time, limit = (
            self._ticks.item() / TICKS_PER_SECOND,
            self.battle.rules.ticks / TICKS_PER_SECOND,
        )
        return FlagView(
            seat,
            time,
            limit,
            self._terrain,
            KINDS,
            entities,
            self._seeds[seat],
            briefing=self._briefing,
            seen_seconds=self._seen_ticks.item() / TICKS_PER_SECOND,
        )

    def give(self, seat: int, orders: Orders) -> None:
        if type(orders) is Waypoints:
            _take_waypoints(self.battle.boats, seat, orders.points)
            return
        rows = self._rows[seat]
        is_bytes = type(orders) is np.ndarray and orders.dtype == np.int8
        fits = is_bytes and orders.shape == (len(rows), self._entity_count)
        if not (fits and take_weights(orders, rows)):
            rows[:] = checked_orders(orders, self._scenario, seat)

    def play_compiled(self, players: Sequence[Player], fog: Any = None) -> None:
        """A lone convoy gives no more orders once it has left, so the rest is one call."""
        if fog is None and len(players) == 1 and type(convoy := players[0]) is Convoy:
            while not (self.over or convoy.has_left):
                if (orders := convoy.act(self.observe(ATTACKERS))) is not None:
                    self.give(ATTACKERS, orders)
                self.advance(self.battle.rules.ticks if convoy.has_left else self.decision_ticks)

    def advance(self, ticks: int) -> None:
        level, result = self._level, self._result
        ADVANCE[level](self.battle, self._orders, _ONE_TACTIC, _NO_START, int(ticks), result, level)
        self.over = self._winners.item() != UNDECIDED
