"""What the page is told once of a game of Lagoon: the map, and what each kind can do."""

import dataclasses
from typing import Any

import numpy as np

from searoom.arena.catalogue import Capability
from searoom.arena.channels import shortest_crossing
from searoom.arena.replay.pieces import kinds_of
from searoom.games.lagoon.game import LagoonGame
from searoom.games.sea.chart import Chart, water_grid
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.studio.adapters.lagoon.refusals import members

SETS = ("requires", "improves")
FIGURES = ("build_reach", "damage_factor", "armour_factor", "duration")


def stage_of(game: LagoonGame) -> dict[str, Any]:
    scenario, catalogue, rules = game.scenario, game.catalogue, game.rules
    kinds = zip(kinds_of(catalogue), catalogue.kinds, strict=True)
    return {
        "size": scenario.size,
        "land": scenario.land.splitlines() if scenario.land else None,
        "time_limit": scenario.time_limit,
        "rule": scenario.rule,
        "has_fog": scenario.fog,
        "kinds": [dataclasses.asdict(drawn) | _terms(kind, rules.chart) for drawn, kind in kinds],
        "resources": catalogue.resources,
        "queue": catalogue.max_queued,
        "forward": {"slowdown": rules.slowdown, "stall": rules.stall_ticks / TICKS_PER_SECOND},
    }


def _terms(kind: Capability, chart: Chart) -> dict[str, Any]:
    return {
        **{name: members(getattr(kind, name)) for name in SETS},
        **{name: float(getattr(kind, name)) for name in FIGURES},
        "crossings": _crossings(chart, float(kind.span)) if kind.span else [],
    }


def _crossings(chart: Chart, span: float) -> list[list[float]]:
    """Return rows of a cell where a boom may be ordered, and its length, middle and direction."""
    rows = []
    for y, x in np.argwhere(water_grid(chart)).tolist():
        crossing = shortest_crossing(chart.is_water, chart.stride, float(x), float(y), span)
        if crossing[0] <= span:
            rows.append([x, y, *(round(figure, 3) for figure in crossing)])
    return rows
