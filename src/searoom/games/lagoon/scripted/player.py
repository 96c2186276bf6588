"""The scripted player: which rules it follows, and in what order."""

from collections.abc import Callable, Sequence

from searoom.arena.orders import Orders
from searoom.arena.view import View
from searoom.games.lagoon.scripted import (
    abilities,
    army,
    buildings,
    classic,
    forward,
    scouts,
    yards,
)
from searoom.games.lagoon.scripted.turn import Knowledge, Turn

Rule = Callable[[Turn], None]

THINK_SECONDS = 4.5
# An earlier rule has the first call on the stock and on the ships.
CLASSIC_RULES = (classic.build, classic.train, classic.send_scouts, classic.send_army)
FRONTIER_RULES = (
    abilities.use_abilities,
    forward.close_channels,
    yards.train_scouts,
    buildings.build_economy,
    yards.train_heroes,
    yards.research,
    forward.fortify,
    yards.train_warships,
    scouts.spot_for_army,
    scouts.flee,
    scouts.take_points,
    army.send_army,
)


class Scripted:
    """A rule-based player that shares no code with the IMAI.

    Scouts take free points. One army defends, or takes the nearest target that it outguns.
    By default it follows the frontier's rules if the game has any of the frontier's features.
    """

    def __init__(self, rules: Sequence[Rule] | None = None) -> None:
        self._rules, self._next_time = rules, 0.0
        self._knowledge: Knowledge | None = None

    def act(self, view: View) -> Orders | None:
        if view.time < self._next_time:
            return None
        self._next_time = view.time + THINK_SECONDS
        self._knowledge = self._knowledge or Knowledge(view)
        if self._rules is None:
            self._rules = FRONTIER_RULES if self._knowledge.kinds.is_frontier else CLASSIC_RULES
        turn = Turn(view, self._knowledge)
        for rule in self._rules:
            rule(turn)
        return turn.orders
