"""A person's controls where defenders move. Orders are weights, as any player's are."""

import math
from typing import Any

from searoom._files import Document
from searoom.arena.match import Player
from searoom.arena.replay import Replay
from searoom.errors import InputError
from searoom.games.flag.game import FlagGame
from searoom.games.flag.match import FlagMatch
from searoom.games.flag.plans import route_of, weights_of
from searoom.games.flag.recorder import Recorder
from searoom.games.flag.replay import build_replay
from searoom.games.flag.tactic import Weight, checked_orders
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.jit import columns

SHOWN = ("x", "y", "heading_x", "heading_y", "health", "target")
# The weight of an enemy that a boat steers clear of.
FEAR = 25
# Influence is measured between the centres of cells, which may be this much nearer.
CELL_SLACK = 1.5


class Order(Document):
    weights: list[list[Weight] | None]  # a row for each boat; None leaves it its last order
    steers_clear: bool = False


class DuelControls:
    def __init__(self, game: FlagGame, match: FlagMatch, seat: int) -> None:
        self._game, self.match, self._seat = game, match, seat
        self._recorder = Recorder(self.match.battle)
        boats = game.scenario.fleet(seat).count
        self._rows = [[0] * game.scenario.entity_count for _ in range(boats)]
        self._steers_clear = [False] * boats

    def stage(self) -> dict[str, Any]:
        return {"replay": self.replay(["", ""])}

    def frame(self) -> dict[str, Any]:
        battle, scenario = self.match.battle, self._game.scenario
        boats, cast = columns(battle.boats), self._recorder.cast(scenario.entity_names())
        routes = [
            route_of(
                0,
                n,
                int(boat.objective),
                self._recorder.route(n)[boat.waypoint :],
                cast,
                battle.rules,
            )
            for n, boat in enumerate(battle.boats)
        ]
        return {
            "time": battle.status[0].tick / TICKS_PER_SECOND,
            "boats": boats[list(SHOWN)].tolist(),
            "flags": (~columns(battle.flags)["is_removed"]).tolist(),
            "turns": (boats["footprint"] - boats["first_footprint"]).tolist(),
            "quarries": boats["objective"].tolist(),
            "seen": battle.status[0].seen_ticks / TICKS_PER_SECOND,
            "weights": [weights_of(0, row, scenario) for row in battle.weights.tolist()],
            "routes": routes,
            "orders": self._rows,
        }

    def obey(self, order: dict[str, Any]) -> str:
        given = Order.checked(order, "order")
        if len(given.weights) != len(self._rows):
            raise InputError(f"order: weights: should have {len(self._rows)} rows.")
        pairs = zip(given.weights, self._rows, strict=True)
        rows = [old if new is None else new for new, old in pairs]
        checked_orders(rows, self._game.scenario, self._seat)
        self._rows = rows
        for place, row in enumerate(given.weights):
            if row is not None:
                self._steers_clear[place] = given.steers_clear
        self._give_weights()
        return ""

    def watch(self, players: list[Player]) -> None:
        self._recorder.watch(players)
        if any(self._steers_clear) and not self.match.over:
            self._give_weights()

    def _give_weights(self) -> None:
        pairs = zip(self._rows, self._steers_clear, strict=True)
        self.match.give(
            self._seat, [self._with_fear(row) if fears else row for row, fears in pairs]
        )
        self.match.advance(0)

    def _with_fear(self, row: list[int]) -> list[int]:
        """Fear no enemy whose range covers the goal: with no negative cell, a boat holds still."""
        view, row = self.match.observe(self._seat).entities, list(row)
        goal = min((n for n in range(len(view)) if view["alive"][n]), key=row.__getitem__)
        if row[goal] >= 0:
            return row
        points = view[["x", "y"]].tolist()
        for n, boat in enumerate(view[: self._game.scenario.boat_count]):
            is_clear = math.dist(points[n], points[goal]) > boat["range"] + CELL_SLACK
            if boat["side"] != self._seat and row[n] == 0 and is_clear:
                row[n] = FEAR
        return row

    def replay(self, names: list[str]) -> Replay:
        return build_replay(self._recorder, self._game.scenario, names)
