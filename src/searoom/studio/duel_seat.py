"""A person's seat in a flag game whose defenders move. Orders are weights, as any player's are."""

from typing import Any

from searoom._files import Document
from searoom._kernel import columns
from searoom.arena.replay import Replay
from searoom.games.flag.game import FlagGame
from searoom.games.flag.recorder import Recorder
from searoom.games.flag.replay import build_replay, route_of, weights_of
from searoom.games.flag.tactic import Weight
from searoom.sea.hulls import TICKS_PER_SECOND

SHOWN = ("x", "y", "heading_x", "heading_y", "health", "target")


class Order(Document):
    weights: list[list[Weight]]


class DuelSeat:
    def __init__(self, game: FlagGame, seat: int, seed: int) -> None:
        self._game, self._seat = game, seat
        self.match = game.start(seed, game.default_jitter)
        self._recorder = Recorder(self.match.battle)
        self.watch = self._recorder.watch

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
                battle.routes[n, boat.waypoint : boat.route_length],
                cast,
                battle.rules,
            )
            for n, boat in enumerate(battle.boats)
        ]
        return {
            "time": battle.status[0].tick / TICKS_PER_SECOND,
            "boats": boats[list(SHOWN)].tolist(),
            "weights": [weights_of(0, row, scenario) for row in battle.weights.tolist()],
            "routes": routes,
        }

    def obey(self, order: dict[str, Any]) -> bool:
        self.match.give(self._seat, Order.checked(order, "order").weights)
        self.match.advance(0)
        return True

    def replay(self, names: list[str]) -> Replay:
        return build_replay(self._recorder, self._game.scenario, names)
