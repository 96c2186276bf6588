"""Compare methods at equal games, with intervals over their runs' seeds."""

import bisect
import collections
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from searoom.reports.intervals import Floats, MeanScore
from searoom.reports.summary import Checkpoint, RunSummary


class Band(NamedTuple):
    """Means over seeds, with 95% intervals; NaN where there is one seed."""

    mean: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Entry:
    """The runs of one method with one set of settings."""

    label: str
    variant: str
    seeds: list[int]
    games: list[int]
    band: Band  # at each of `games`
    lead: Band | None  # over the first entry, at the last of `games`


@dataclass(frozen=True)
class Comparison:
    scenario: str
    measure: str
    is_share: bool
    games: int  # the least that any run played, unless it stopped early
    entries: list[Entry]
    left_out: list[str]  # runs' names


@dataclass(frozen=True)
class MethodFigures:
    """One entry of a comparison, after so many games. With one seed there are no intervals."""

    scenario: str
    measure: str
    method: str
    seeds: int
    games: int
    mean: float
    low: float | None
    high: float | None
    lead: float | None = None  # over the first method, at the last of the games only
    lead_low: float | None = None
    lead_high: float | None = None


def method_figures(compared: Sequence[Comparison]) -> list[MethodFigures]:
    """Return every point of the comparisons' charts. Each method's last is its row on the page."""
    rows = []
    for comparison in compared:
        for entry in comparison.entries:
            labels = comparison.scenario, comparison.measure, entry.label, len(entry.seeds)
            for place, games in enumerate(entry.games):
                lead = entry.lead if games == entry.games[-1] else None
                figures = _figures(entry.band, place) + (_figures(lead, -1) if lead else [])
                rows.append(MethodFigures(*labels, games, *figures))
    return rows


def _figures(band: Band, place: int) -> list[Any]:
    return [None if np.isnan(values[place]) else float(values[place]) for values in band]


def comparisons(runs: Sequence[RunSummary]) -> list[Comparison]:
    """Return one for each task that two or more judged runs share."""
    by_task = collections.defaultdict[str, list[RunSummary]](list)
    for run in runs:
        if run.history:
            by_task[run.task].append(run)
    return [_compare(alike) for alike in by_task.values() if len(alike) > 1]


def _compare(runs: Sequence[RunSummary]) -> Comparison:
    least = min(max(run.games for run in runs), *(run.games_covered for run in runs))
    groups = _groups([run for run in runs if run.history[0].games <= least])
    counted = [run for group in groups for run in group]
    # Where every run has a judged champion, and none has played on.
    begun = max(run.history[0].games for run in counted)
    games = sorted({c.games for run in counted for c in run.history if begun <= c.games <= least})
    bands = [_over_seeds(group, games) for group in groups]
    entries = [
        Entry(
            method_label(group[0], runs),
            group[0].variant,
            [run.seed for run in group],
            games,
            band,
            None if band is bands[0] else _last_lead(band, bands[0]),
        )
        for group, band in zip(groups, bands, strict=True)
    ]
    left_out = [run.name for run in runs if not any(run is one for one in counted)]
    first = runs[0]
    return Comparison(
        first.scenario, first.measure, first.parameters is None, least, entries, left_out
    )


def _groups(runs: Sequence[RunSummary]) -> list[list[RunSummary]]:
    """Two runs with one seed are one run cut at two lengths, so a seed counts once."""
    groups: dict[str, dict[int, RunSummary]] = {run.variant: {} for run in runs}
    for run in sorted(runs, key=lambda run: -run.games):
        groups[run.variant][run.seed] = run
    return [list(by_seed.values()) for by_seed in groups.values()]


def _over_seeds(group: Sequence[RunSummary], games: Sequence[int]) -> Band:
    rates = [[_rate_at(run.history, at) for run in group] for at in games]
    if len(group) == 1:
        return Band(np.ravel(rates), *np.full((2, len(games)), np.nan))
    means = map(MeanScore.of_shares if group[0].parameters is None else MeanScore.of, rates)
    return Band(*np.transpose([(one.mean, one.low, one.high) for one in means]))


def _last_lead(band: Band, first: Band) -> Band:
    """Each end adds two margins in quadrature, as in Newcombe's interval for two rates."""
    lead = band.mean - first.mean
    low = lead - np.hypot(band.mean - band.low, first.high - first.mean)
    high = lead + np.hypot(band.high - band.mean, first.mean - first.low)
    return Band(lead[-1:], low[-1:], high[-1:])


def method_label(run: RunSummary, runs: Sequence[RunSummary]) -> str:
    """Name the method, and the settings in which runs of it differ."""
    alike = [other.settings for other in runs if other.method == run.method]
    varied = [key for key, value in run.settings.items() if any(s.get(key) != value for s in alike)]
    return " ".join([run.method, *(f"{key}={run.settings[key]}" for key in varied)])


def _rate_at(history: Sequence[Checkpoint], games: int) -> float:
    """Use the last champion that was judged by then."""
    return history[bisect.bisect_right(history, games, key=lambda point: point.games) - 1].rate
