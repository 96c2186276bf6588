"""One flag game, as the match loop sees it."""

import numpy as np

from searoom._kernel import columns, new_records, record_dtype
from searoom.arena.match import Orders, Outcomes
from searoom.arena.view import Entity, View, player_seed
from searoom.games.flag.rules import Result, advance, begin
from searoom.games.flag.scenario import Scenario
from searoom.games.flag.state import DEFENDERS, UNDECIDED, Battle
from searoom.games.flag.tactic import checked_orders
from searoom.sea.chart import water_grid
from searoom.sea.hulls import TICKS_PER_SECOND

KINDS = ("boat", "flag")


class FlagMatch:
    decision_ticks = TICKS_PER_SECOND

    def __init__(self, battle: Battle, scenario: Scenario, seed: int, jitter: float) -> None:
        self.battle, self._scenario = battle, scenario
        self.seed = seed
        self._orders = np.zeros_like(battle.weights)
        self._result = new_records(Result, 1)
        begin(battle, np.uint64(seed), float(jitter))

    @property
    def over(self) -> bool:
        return bool(self.battle.status[0].winner != UNDECIDED)

    @property
    def outcome(self) -> Outcomes:
        return columns(self._result)

    def observe(self, seat: int) -> View:
        rules, boats = self.battle.rules, columns(self.battle.boats)
        entities = np.zeros(len(boats) + 1, record_dtype(Entity))
        entities["id"], entities["progress"], entities["making"] = range(len(entities)), 1, -1
        for field in ("side", "x", "y", "heading_x", "heading_y", "health"):
            entities[field][:-1] = boats[field]
        entities["alive"][:-1], entities["range"][:-1] = boats["afloat"], boats["reach"]
        entities["speed"][:-1] = boats["speed"] * TICKS_PER_SECOND
        flag = entities[-1]
        flag["kind"], flag["side"], flag["alive"] = KINDS.index("flag"), DEFENDERS, True
        flag["x"], flag["y"] = rules.flag_x, rules.flag_y
        time, limit = self.battle.status[0].tick / TICKS_PER_SECOND, rules.ticks / TICKS_PER_SECOND
        return View(
            seat,
            float(time),
            limit,
            water_grid(rules.chart),
            KINDS,
            entities,
            player_seed(self.seed, seat),
        )

    def give(self, seat: int, orders: Orders) -> None:
        split = self.battle.rules.attackers
        rows = self._orders[split:] if seat == DEFENDERS else self._orders[:split]
        rows[:] = checked_orders(orders, self._scenario, seat)

    def advance(self, ticks: int) -> None:
        advance(self.battle, self._orders, ticks, self._result[0])
