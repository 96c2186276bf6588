"""What the tactics paper leaves unsaid, and other ways to fill it in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from searoom.arena.game import Game
from searoom.arena.registry import load_scenario, open_scenario


@dataclass(frozen=True)
class Change:
    choice: str
    value: str
    tables: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # of a scenario
    settings: Mapping[str, Any] = field(default_factory=dict)  # of the method
    only: tuple[str, ...] = ()  # the scenarios that it bears on, if not all

    def bears_on(self, scenario: str) -> bool:
        return scenario in self.only or not self.only

    def game(self, scenario: str) -> Game:
        table = open_scenario(f"flag/paper-{scenario}").document()
        changed = {name: table[name] | dict(keys) for name, keys in self.tables.items()}
        return load_scenario(table | changed, Path(scenario))


CALIBRATED = Change("Nothing changed", "as calibrated")


def _damage(amount: float) -> Change:
    both = {side: {"damage": amount} for side in ("attackers", "defenders")}
    return Change("Damage (13)", f"{amount:g}", both)


def _path_cost(formula: str, **keys: Any) -> Change:
    return Change("Path cost (51 + v)", formula, {"paths": keys})


def _others(value: str, only: tuple[str, ...], **tables: Mapping[str, Any]) -> Change:
    return Change("Other choices", value, tables, only=only)


_ACROSS = [[x, 13] for x in range(0, 32, 5)] + [[x, 8] for x in range(3, 32, 5)]

CHANGES = (
    *map(_damage, (10, 20)),
    _path_cost("10 + v", open_water=10),
    _path_cost("10 + max(v, 0)", open_water=10, attraction=False),
    Change("Mutation (each gene)", "each genome", settings={"mutation_per": "genome"}),
    _others("rows across the sea", ("3", "leader"), defenders={"at": _ACROSS}),
    _others("drift at full speed", ("leader",), attackers={"drift_speed": None}),
    _others("duel replans at 3 cells", ("duel",), paths={"replan_distance": 3}),
)
