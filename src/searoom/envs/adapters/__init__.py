"""Which controls a game gets. One that has a catalogue needs no adapter."""

from searoom.arena.game import GameInfo
from searoom.arena.view import View
from searoom.envs.adapters.flag.controls import FlagControls
from searoom.envs.adapters.lagoon import LagoonControls
from searoom.envs.commands import CommandControls
from searoom.envs.controls import Controls
from searoom.errors import InputError
from searoom.games.flag.match import KINDS as FLAG_KINDS


def controls_class(view: View, info: GameInfo) -> type[Controls]:
    """Only words depend on `info`, so a view is enough for a policy to act on."""
    if view.catalogue is not None:
        return LagoonControls if info.name == "lagoon" else CommandControls
    if view.kinds == FLAG_KINDS:
        return FlagControls
    raise InputError("The game has no environment, as its views have no catalogue. Give it one.")
