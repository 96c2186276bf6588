"""microRTS's own bots, as players.

A bot gets a second to study the map, and is then asked for orders in every cycle. Some do not
repeat: `Coac` has chance of its own, and `Mayari` cuts its thinking short by the clock.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from searoom.arena.view import View
from searoom.games.microrts.engine import java, unit_types

SCRIPTED = (
    *("WorkerRush", "LightRush", "HeavyRush", "RangedRush"),
    *("EconomyRush", "EconomyMilitaryRush", "WorkerDefense", "LightDefense"),
)
# What the competition allows a bot for a look at a map that it has seen before.
STUDY_MILLISECONDS = 1000
_SCRIPTED = "One of microRTS's scripted bots."
_SEARCHING = "A competition bot that searches by the clock, so it is slow and does not repeat."
# By name: the class, and a line about it.
BOTS = {
    **{name: (f"ai.abstraction.{name}", _SCRIPTED) for name in SCRIPTED},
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

    def construct(self) -> Any:
        return java(self.java_class)(unit_types())

    def awake(self, state: Any, seed: int) -> Any:
        """Return the engine's bot, ready to play, with any generator of its own seeded."""
        bot = self.construct()
        for field in bot.getClass().getDeclaredFields():
            if field.getType() == java("java.util.Random").class_:
                field.setAccessible(True)
                if generator := field.get(bot):
                    generator.setSeed(seed >> 1)
        bot.preGameAnalysis(state.clone(), STUDY_MILLISECONDS)
        return bot


def bot_maker(name: str) -> Callable[[], Bot]:
    java_class, about = BOTS[name]
    make = functools.partial(Bot, java_class)
    make.__doc__ = about
    return make
