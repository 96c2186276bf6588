"""Evolve game AI that people can read: influence maps show why each unit goes where it goes."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from searoom.arena.orders import Orders as Orders
    from searoom.commands.evolve import evolve as evolve
    from searoom.commands.explain import explain as explain
    from searoom.commands.explain import habits as habits
    from searoom.commands.explore import explore as explore
    from searoom.commands.export import export as export
    from searoom.commands.harden import harden as harden
    from searoom.commands.match import match as match
    from searoom.commands.report import report as report
    from searoom.commands.resume import resume as resume
    from searoom.commands.tournament import tournament as tournament
    from searoom.commands.tune import tune as tune
    from searoom.commands.tuner import Tuner as Tuner
    from searoom.errors import GameFailedError as GameFailedError
    from searoom.errors import SearoomError as SearoomError
    from searoom.genes import Choice as Choice
    from searoom.genes import Gene as Gene
    from searoom.papers.reproduce import reproduce as reproduce
    from searoom.training.program import Program as Program

# Loaded on first use, so that importing one part of searoom does not import the rest.
_HOMES = {
    "Choice": "genes",
    "GameFailedError": "errors",
    "Gene": "genes",
    "Orders": "arena.orders",
    "Program": "training.program",
    "SearoomError": "errors",
    "Tuner": "commands.tuner",
    "evolve": "commands.evolve",
    "explain": "commands.explain",
    "explore": "commands.explore",
    "export": "commands.export",
    "habits": "commands.explain",
    "harden": "commands.harden",
    "match": "commands.match",
    "report": "commands.report",
    "reproduce": "papers.reproduce",
    "resume": "commands.resume",
    "tournament": "commands.tournament",
    "tune": "commands.tune",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'searoom' has no attribute {name!r}")
    return getattr(importlib.import_module(f"searoom.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
