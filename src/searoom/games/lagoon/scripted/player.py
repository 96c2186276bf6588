"""The scripted player: which rules it follows, and in what order."""

from collections.abc import Callable, Sequence

from searoom.arena.catalogue import ABILITY, RESEARCH, Catalogue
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
from searoom.games.lagoon.scripted.memory import Memory
from searoom.games.lagoon.scripted.turn import SentOrders, Turn
from searoom.games.lagoon.scripted.waters import Waters
from searoom.jit import columns

Rule = Callable[[Turn], None]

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
# Seconds from one turn to the next.
CLASSIC_PAUSE, FRONTIER_PAUSE = 4.5, 3.0


class Scripted:
    """A rule-based player that shares no code with the IMAI.

    Scouts take free points. One army defends, or takes the nearest target that it outguns.
    By default it follows the frontier's rules if the game has any of the frontier's features.
    """

    def __init__(self, rules: Sequence[Rule] | None = None) -> None:
        self._rules = rules
        self._next_time = 0.0
        self._sent: SentOrders = {}
        self._knowledge: tuple[Waters, Memory] | None = None

    def act(self, view: View) -> Orders | None:
        if view.time < self._next_time:
            return None
        if self._rules is None:
            assert view.catalogue is not None
            self._rules = FRONTIER_RULES if _is_frontier(view.catalogue) else CLASSIC_RULES
        if self._knowledge is None:
            waters = Waters(view.terrain)
            self._knowledge = waters, Memory(view, waters)
        is_classic = self._rules == CLASSIC_RULES
        self._next_time = view.time + (CLASSIC_PAUSE if is_classic else FRONTIER_PAUSE)
        turn = Turn(view, *self._knowledge, self._sent)
        for rule in self._rules:
            rule(turn)
        return turn.orders


def _is_frontier(catalogue: Catalogue) -> bool:
    kinds = columns(catalogue.kinds)
    has_new_kinds = kinds["span"].any() or {RESEARCH, ABILITY} & set(kinds["role"].tolist())
    return bool(catalogue.has_fog or catalogue.builds_forward or has_new_kinds)
