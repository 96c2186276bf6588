"""What a player of the flag game sees, beyond what every game shows."""

import functools
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.view import View
from searoom.games.flag.fleets import Capabilities
from searoom.games.flag.scenario import Goal, Scenario
from searoom.games.flag.state import ATTACKERS, DEFENDERS

_KEYS = list(Capabilities.model_fields)
_CAPABILITY = np.dtype(
    [
        *((key, bool if key == "on_land" else float) for key in _KEYS),
        ("is_guard", bool),
        ("takes_flags", bool),
    ],
    align=True,
)


class Briefing:
    """What never changes in a game. It is worked out only if a player asks."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario

    @functools.cached_property
    def capabilities(self) -> NDArray[Any]:
        scenario = self.scenario
        table = np.zeros(scenario.entity_count, _CAPABILITY)
        for number, member in enumerate(scenario.members(ATTACKERS) + scenario.members(DEFENDERS)):
            numbers = (getattr(member.can, key) for key in _KEYS)
            table[number] = *numbers, member.is_guard, number in scenario.takers
        table.flags.writeable = False
        return table


@dataclass(slots=True)
class FlagView(View):
    briefing: Briefing = field(kw_only=True)
    seen_seconds: float = field(kw_only=True)  # counted only where stealth is the goal

    @property
    def capabilities(self) -> NDArray[Any]:
        """A row for each entity. A flag's is all 0."""
        return self.briefing.capabilities

    @property
    def goal(self) -> Goal:
        return self.briefing.scenario.goal
