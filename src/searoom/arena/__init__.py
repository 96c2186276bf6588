"""Make your own game a searoom game: its rules, what players see, and what they answer."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from searoom.arena.catalogue import Catalogue as Catalogue
    from searoom.arena.channels import wall_ends as wall_ends
    from searoom.arena.checking import check_game as check_game
    from searoom.arena.fog import FoggedMatch as FoggedMatch
    from searoom.arena.game import Game as Game
    from searoom.arena.game import GameInfo as GameInfo
    from searoom.arena.game import Scenario as Scenario
    from searoom.arena.match import Match as Match
    from searoom.arena.match import Outcomes as Outcomes
    from searoom.arena.match import Player as Player
    from searoom.arena.orders import Orders as Orders
    from searoom.arena.orders import UnitOrder as UnitOrder
    from searoom.arena.outcomes import outcome as outcome
    from searoom.arena.replay.recorder import ReplayStyle as ReplayStyle
    from searoom.arena.view import View as View
    from searoom.evolution.map_elites import Descriptor as Descriptor

# Loaded on first use, since every import of a module in this folder runs this file.
_HOMES = {
    "Catalogue": "catalogue",
    "Descriptor": "game",
    "FoggedMatch": "fog",
    "Game": "game",
    "GameInfo": "game",
    "Match": "match",
    "Orders": "orders",
    "Outcomes": "match",
    "Player": "match",
    "ReplayStyle": "game",
    "Scenario": "game",
    "UnitOrder": "orders",
    "View": "view",
    "check_game": "checking",
    "outcome": "outcomes",
    "wall_ends": "channels",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'searoom.arena' has no attribute {name!r}")
    return getattr(importlib.import_module(f"searoom.arena.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
