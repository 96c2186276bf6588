"""A run's progress, generation by generation: thinned for drawing, and whole as CSV."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from searoom.reports.summary import Curves, RunSummary

MAX_POINTS = 400
# A mean of several runs is drawn with this many points, each the mean of as many samples.
MEAN_POINTS, SAMPLES = 30, 10
COLUMNS = (
    "generation",
    "games",
    "best_fitness",
    "mean_fitness",
    "best_win_rate",
    "mean_win_rate",
    "side",
)

Rows = Iterable[Sequence[Any]]


def smoothed(rows: Rows, count: int) -> Curves:
    """Average neighbouring generations down to MAX_POINTS, holding few rows at a time."""
    span, remaining, points = max(1, -(-count // MAX_POINTS)), iter(rows), []
    while group := list(itertools.islice(remaining, span)):
        points.append(np.array(group, float).mean(axis=0))
    _, *series, _ = np.reshape(points, (-1, len(COLUMNS))).T
    return Curves(span, *series)


def averaged(several: Sequence[Curves]) -> Curves:
    """At each number of games, take the mean of the runs that played so many."""
    if len(several) == 1:
        return several[0]
    points = min(MEAN_POINTS, max(len(one.games) for one in several))
    first, last = min(one.games[0] for one in several), max(one.games[-1] for one in several)
    games = np.linspace(first, last, points * SAMPLES)
    values = np.array([[np.interp(games, one.games, row) for row in one[2:]] for one in several])
    is_playing = np.array([[games <= one.games[-1]] for one in several])
    means = values.mean(axis=0, where=is_playing)
    series = np.reshape([games, *means], (-1, points, SAMPLES)).mean(axis=-1)
    return Curves(max(one.span for one in several), *series)


def curves_table(runs: Iterable[tuple[RunSummary, Rows]]) -> Rows:
    yield "run", "scenario", "method", "seed", *COLUMNS
    for run, rows in runs:
        yield from ([run.name, run.scenario, run.method, run.seed, *row] for row in rows)
