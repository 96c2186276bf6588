"""microRTS's own bots, as players."""

from dataclasses import dataclass
from typing import Self

from searoom.arena.view import View

_SCRIPTED = "One of microRTS's scripted bots."
_SEARCHING = "A competition bot that searches by the clock, so it is slow and does not repeat."
# By name: the class, and a line about it.
BOTS = {
    **{
        name: (f"ai.abstraction.{name}", _SCRIPTED)
        for name in (
            *("WorkerRush", "LightRush", "HeavyRush", "RangedRush"),
            *("EconomyRush", "EconomyMilitaryRush", "WorkerDefense", "LightDefense"),
        )
    },
    "CRush_V2": ("ai.abstraction.cRush.CRush_V2", "A scripted competition bot."),
    "Coac": ("ai.coac.CoacAI", "The winner of the 2020 competition. It does not repeat."),
    "Mayari": ("mayariBot.mayari", "The winner of the 2021 competition. It watches the clock."),
    "Droplet": ("GNS.Droplet", _SEARCHING),
    "GuidedRojoA3N": ("ai.competition.GRojoA3N.GuidedRojoA3N", _SEARCHING),
    "Izanagi": ("ai.competition.IzanagiBot.Izanagi", _SEARCHING),
    "MixedBot": ("ai.JZ.MixedBot", _SEARCHING),
    "Tiamat": ("ai.competition.tiamat.Tiamat", _SEARCHING),
    "Passive": ("ai.PassiveAI", "A bot that does nothing."),
}


@dataclass(frozen=True)
class Bot:
    """Its one order is to hand its seat to the engine's bot."""

    java_class: str

    def act(self, view: View) -> Self | None:
        return self if view.time == 0 else None
