"""Evolve game AI that people can read: influence maps show why each unit goes where it goes."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from searoom.arena.orders import Orders
    from searoom.commands.evolve import evolve
    from searoom.commands.explore import explore
    from searoom.commands.match import match
    from searoom.commands.report import report
    from searoom.commands.resume import resume
    from searoom.commands.tournament import tournament
    from searoom.commands.tune import tune
    from searoom.commands.tuner import Tuner
    from searoom.errors import SearoomError
    from searoom.genes import Choice, Gene
    from searoom.papers.reproduce import reproduce

__all__ = [
    "Choice",
    "Gene",
    "Orders",
    "SearoomError",
    "Tuner",
    "evolve",
    "explore",
    "match",
    "report",
    "reproduce",
    "resume",
    "tournament",
    "tune",
]

# Loaded on first use, so that importing one part of searoom does not import the rest.
_HOMES = {
    "Choice": "genes",
    "Gene": "genes",
    "Orders": "arena.orders",
    "SearoomError": "errors",
    "Tuner": "commands.tuner",
    "evolve": "commands.evolve",
    "explore": "commands.explore",
    "match": "commands.match",
    "report": "commands.report",
    "reproduce": "papers.reproduce",
    "resume": "commands.resume",
    "tournament": "commands.tournament",
    "tune": "commands.tune",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'searoom' has no attribute {name!r}")
    return getattr(importlib.import_module(f"searoom.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
