"""The scripted player: which rules it follows, and in what order."""

from collections.abc import Callable
from typing import NamedTuple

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


class Rulebook(NamedTuple):
    think_seconds: float
    rules: tuple[Rule, ...]  # an earlier one has the first call on the stock and on the ships


CLASSIC = Rulebook(4.5, (classic.build, classic.train, classic.send_scouts, classic.send_army))
FRONTIER = Rulebook(
    3.0,
    (
        abilities.use_abilities,
        forward.close_channels,
        yards.train_scouts,
        buildings.build_economy,
        forward.found_base,
        yards.train_heroes,
        yards.research,
        forward.fortify,
        yards.train_warships,
        scouts.spot_for_army,
        scouts.flee,
        scouts.take_points,
        army.send_army,
    ),
)


class Scripted:
    """A rule-based player that shares no code with the IMAI.

    Scouts take free points. One army defends, or takes the nearest target that it outguns.
    By default it follows the frontier's rules if the game has any of the frontier's features.
    """

    def __init__(self, rulebook: Rulebook | None = None) -> None:
        self._rulebook, self._next_time = rulebook, 0.0
        self._knowledge: Knowledge | None = None

    def act(self, view: View) -> Orders | None:
        if view.time < self._next_time:
            return None
        knowledge = self._knowledge = self._knowledge or Knowledge(view)
        rulebook = self._rulebook or (FRONTIER if knowledge.kinds.is_frontier else CLASSIC)
        self._next_time = view.time + rulebook.think_seconds
        turn = Turn(view, knowledge)
        for rule in rulebook.rules:
            rule(turn)
        return turn.orders
