"""A flag match for agents, who observe and give new orders at every step.

A tactic does each once a game. At every step, FlagMatch's NumPy calls would cost more than the
simulation, so here they are compiled.
"""

import numpy as np
from numpy.typing import NDArray

from searoom._kernel import Records, columns, kernel, pinned
from searoom.arena.match import Orders
from searoom.arena.view import Entity, View, player_seed
from searoom.games.flag.match import FlagMatch
from searoom.games.flag.rules import advance
from searoom.games.flag.scenario import Scenario
from searoom.games.flag.state import UNDECIDED, Battle, Boat
from searoom.games.flag.tactic import MAX_WEIGHT
from searoom.sea.hulls import TICKS_PER_SECOND


@kernel
def show_boats(boats: Records[Boat], entities: Records[Entity]) -> None:
    """Write what changes in a game."""
    for number in range(len(boats)):
        boat, seen = boats[number], entities[number]
        seen.x, seen.y, seen.health, seen.alive = boat.x, boat.y, boat.health, boat.afloat
        seen.heading_x, seen.heading_y = boat.heading_x, boat.heading_y
        seen.speed = boat.speed * TICKS_PER_SECOND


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


_advance, _show_boats = pinned(advance), pinned(show_boats)


class QuickFlagMatch(FlagMatch):
    def __init__(self, battle: Battle, scenario: Scenario, seed: int, jitter: float) -> None:
        super().__init__(battle, scenario, seed, jitter)
        self._first = super().observe(0)
        self._first_bytes = self._first.entities.tobytes()
        self._seeds = [player_seed(seed, seat) for seat in range(2)]
        status, split = columns(battle.status), battle.rules.attackers
        self._ticks, self._winners = status["tick"], status["winner"]
        self._rows, self._record = (self._orders[:split], self._orders[split:]), self._result[0]

    @property
    def over(self) -> bool:
        return bool(self._winners.item() != UNDECIDED)

    def observe(self, seat: int) -> View:
        first = self._first
        # NumPy would copy a record array field by field.
        entities = np.frombuffer(bytearray(self._first_bytes), first.entities.dtype)
        _show_boats(self.battle.boats, entities)
        time, seed = self._ticks.item() / TICKS_PER_SECOND, self._seeds[seat]
        return View(seat, time, first.time_limit, first.terrain, first.kinds, entities, seed)

    def give(self, seat: int, orders: Orders) -> None:
        rows = self._rows[seat]
        is_bytes = type(orders) is np.ndarray and orders.dtype == np.int8
        fits = is_bytes and orders.shape == (len(rows), len(self._first.entities))
        if not (fits and take_weights(orders, rows)):
            super().give(seat, orders)

    def advance(self, ticks: int) -> None:
        _advance(self.battle, self._orders, int(ticks), self._record)
