"""Compare methods at equal games, with intervals over their runs' seeds."""

import bisect
import collections
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom._seeds import generator
from searoom.analysis.summary import Checkpoint, RunSummary

RESAMPLES = 2000
Floats = NDArray[np.float64]


class Band(NamedTuple):
    """Means over seeds, with 95% percentile bootstrap intervals; NaN where there is one seed."""

    mean: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Entry:
    """The runs of one method with one set of settings."""

    label: str
    seeds: list[int]
    games: list[int]
    band: Band  # at each of `games`
    lead: Band | None  # over the first entry, at the last of `games`


@dataclass(frozen=True)
class Comparison:
    scenario: str
    measure: str
    is_share: bool
    games: int  # the least that any run played
    entries: list[Entry]


def comparisons(runs: Sequence[RunSummary]) -> list[Comparison]:
    """Return one for each task that two or more judged runs share."""
    by_task = collections.defaultdict[str, list[RunSummary]](list)
    for run in runs:
        if run.history:
            by_task[run.task].append(run)
    compared = (_compare(alike) for alike in by_task.values() if len(alike) > 1)
    return [comparison for comparison in compared if comparison.entries]


def _compare(runs: Sequence[RunSummary]) -> Comparison:
    least = min(run.games for run in runs)
    # Where every run has a judged champion, and none has played on.
    begun = max(run.history[0].games for run in runs)
    games = sorted({c.games for run in runs for c in run.history if begun <= c.games <= least})
    entries: list[Entry] = []
    for place, (label, group) in enumerate(_groups(runs).items() if games else ()):
        table = np.array([[_rate_at(run.history, at) for at in games] for run in group])
        picks = generator(place, "bootstrap").integers(len(group), size=(RESAMPLES, len(group)))
        mean, resampled = table.mean(axis=0), table[picks].mean(axis=1)
        if len(group) == 1:
            resampled[:] = np.nan
        if not entries:
            base_mean, base_resampled = mean[-1:], resampled[:, -1:]
        lead = _band(mean[-1:] - base_mean, resampled[:, -1:] - base_resampled) if entries else None
        entries.append(
            Entry(label, [run.seed for run in group], games, _band(mean, resampled), lead)
        )
    return Comparison(runs[0].scenario, runs[0].measure, runs[0].parameters is None, least, entries)


def _groups(runs: Sequence[RunSummary]) -> dict[str, list[RunSummary]]:
    """Two runs with one seed are one run cut at two lengths, so a seed counts once."""
    groups = collections.defaultdict[tuple[str, str], dict[int, RunSummary]](dict)
    for run in sorted(runs, key=lambda run: -run.games):
        groups[_variant(run)][run.seed] = run
    firsts = {_variant(run): run for run in runs}
    return {_label(run, runs): list(groups[variant].values()) for variant, run in firsts.items()}


def _variant(run: RunSummary) -> tuple[str, str]:
    return run.method, json.dumps(run.settings, sort_keys=True)


def _label(run: RunSummary, runs: Sequence[RunSummary]) -> str:
    """Name the method, and the settings in which runs of it differ."""
    alike = [other.settings for other in runs if other.method == run.method]
    varied = [key for key, value in run.settings.items() if any(s.get(key) != value for s in alike)]
    return " ".join([run.method, *(f"{key}={run.settings[key]}" for key in varied)])


def _rate_at(history: Sequence[Checkpoint], games: int) -> float:
    """Use the last champion that was judged by then."""
    return history[bisect.bisect_right(history, games, key=lambda point: point.games) - 1].rate


def _band(mean: Floats, resampled: Floats) -> Band:
    return Band(mean, *np.quantile(resampled, (0.025, 0.975), axis=0))
