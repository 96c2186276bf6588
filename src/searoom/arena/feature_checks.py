"""What `check_game` asks of a game that has fog, research or abilities."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from searoom.arena.catalogue import ABILITY, RESEARCH, Catalogue
from searoom.arena.fog import FoggedMatch
from searoom.arena.match import Match, Player
from searoom.arena.orders import USE, Orders
from searoom.arena.view import View
from searoom.arena.view_checks import require
from searoom.jit import columns

# For times that are sums of ticks.
SLACK = 1e-6


def whole_views(match: Match, catalogue: Catalogue | None, views: Sequence[View]) -> Sequence[View]:
    """Take one decision's views, by seat, and return them with no fog."""
    has_fog = catalogue is not None and catalogue.has_fog
    if not isinstance(match, FoggedMatch):
        require(not has_fog, "start: the catalogue has fog, so return arena.FoggedMatch(match).")
        return views
    require(has_fog, "catalogue: the game's attribute should have has_fog=True, as its views' has.")
    wholes = [match.whole.observe(view.seat) for view in views]
    require(
        len({frozenset(view.entities["id"].tolist()) for view in wholes}) == 1,
        "observe: should show both seats every entity. FoggedMatch does the hiding.",
    )
    return wholes


class FeatureHistory:
    """Follows one seat through a game, standing in for its player to see what that orders."""

    def __init__(self, player: Player, catalogue: Catalogue) -> None:
        self._player, self._names, self._kinds = player, catalogue.names, columns(catalogue.kinds)
        self._is_research = self._kinds["role"] == RESEARCH
        self._abilities = np.flatnonzero(self._kinds["role"] == ABILITY).tolist()
        self._researched = np.zeros(len(self._names), bool)
        self._studies: dict[int, int] = {}  # the research under way, by its builder's id
        self._begun: dict[int, float] = {}  # when each ability at work was first seen, by its id
        self._time = self._longest_step = 0.0
        # Abilities: those ordered, those of them that a view has followed, and those seen cooling.
        self._ordered, self._due, self._cooled = set[int](), set[int](), set[int]()

    def act(self, view: View) -> Any:
        orders = self._player.act(view)
        if isinstance(orders, Orders):
            table = orders.table()
            self._ordered.update(table["kind"][table["action"] == USE].tolist())
        return orders

    def check(self, view: View) -> None:
        own = view.entities[(view.entities["side"] == view.seat) & view.entities["alive"]]
        if self._is_research.any():
            self._check_research(view, own)
        if self._abilities:
            self._check_cooldowns(view)
            self._check_effects(view, own)

    def check_end(self) -> None:
        for kind in self._due - self._cooled:
            require(
                self._kinds["build_time"][kind] <= self._longest_step,
                f'give: "{self._names[kind]}" was ordered, but its cooldown never began. '
                'Carry out the action "use", and give View.of the `cooldowns`.',
            )

    def _check_research(self, view: View, own: Any) -> None:
        researched = np.zeros_like(self._researched) if view.researched is None else view.researched
        lost = [self._names[kind] for kind in np.flatnonzero(self._researched & ~researched)]
        require(not lost, f"researched: {lost} is no longer listed at {view.time:g} s.")
        making = dict(own[["id", "making"]].tolist())
        for builder, kind in self._studies.items():
            require(
                builder not in making or researched[kind] or kind in making.values(),
                f'researched: "{self._names[kind]}" has left its queue at {view.time:g} s, '
                "but is not listed. Give View.of the seat's finished research.",
            )
        self._researched = researched
        self._studies = {
            n: kind for n, kind in making.items() if kind >= 0 and self._is_research[kind]
        }

    def _check_cooldowns(self, view: View) -> None:
        require(
            view.cooldowns is not None, "cooldowns: the game has abilities, so give View.of these."
        )
        assert view.cooldowns is not None
        self._longest_step, self._time = max(self._longest_step, view.time - self._time), view.time
        self._due = self._ordered & set(self._abilities)
        for kind in self._abilities:
            left, full = view.cooldowns[kind], self._kinds["build_time"][kind]
            require(
                left <= full + SLACK,
                f"cooldowns.{self._names[kind]}: is {left:g} at {view.time:g} s, but its "
                f"build_time is {full:g}. Give the seconds that are left.",
            )
            if left > 0:
                self._cooled.add(kind)

    def _check_effects(self, view: View, own: Any) -> None:
        for number, kind in own[np.isin(own["kind"], self._abilities)][["id", "kind"]].tolist():
            duration = self._kinds["duration"][kind]
            require(
                view.time - self._begun.setdefault(number, view.time) <= duration + SLACK,
                f'entities: "{self._names[kind]}" is on the map for longer than its duration of '
                f"{duration:g} s. Leave it out once it has ended.",
            )
