"""The strategy paper's claims, each judged by a stated threshold."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from searoom.evolution.method import Benchmark, Floats
from searoom.evolution.steady_state import SteadyStateSettings
from searoom.papers.claims import Claim, Estimate, grade
from searoom.papers.findings import (
    Rows,
    change_text,
    median_text,
    over_seeds,
    share_text,
)
from searoom.papers.strategy_runs import OPPONENTS, Endings
from searoom.reports.intervals import MeanScore, WinRate

# Benchmarks in a short moving mean: 45 games against each opponent.
SHORT = 9

Pairs = Mapping[str, WinRate]


@dataclass(frozen=True)
class History:
    """The benchmarks of several runs."""

    games: NDArray[np.int64]  # of training, at each benchmark
    wins: Floats  # [seed, benchmark, opponent]
    scores: Floats
    kinds: list[str]
    mix: Floats  # [seed, benchmark, kind]: the value that was made

    @classmethod
    def of(cls, by_seed: Sequence[Sequence[Benchmark]]) -> Self:
        """Each benchmark has a row for each of OPPONENTS, in that order."""
        kinds, shape = list(by_seed[0][0].mix), (len(by_seed), -1, len(OPPONENTS))
        rows = list(itertools.chain.from_iterable(by_seed))
        wins, scores = np.array([(row.wins, row.score) for row in rows]).T.reshape(2, *shape)
        mix = np.array([list(row.mix.values()) for row in rows]).reshape(*shape, len(kinds))
        games = np.array([row.games for row in by_seed[0][:: len(OPPONENTS)]])
        return cls(games, wins, scores, kinds, mix.mean(axis=2))

    def by_opponent(self, values: Floats, span: int) -> dict[str, Floats]:
        return dict(zip(OPPONENTS, np.moveaxis(moving_mean(values, span), -1, 0), strict=True))

    def rows(self, seeds: Sequence[int]) -> Rows:
        headings = [f"{what}_against_{name}" for what in ("wins", "score") for name in OPPONENTS]
        headings += [f"made_{kind}" for kind in self.kinds]
        table = np.concatenate([self.wins, self.scores, self.mix], axis=-1).round(3).tolist()
        return [
            {"seed": seed, "games": games, **dict(zip(headings, values, strict=True))}
            for seed, run in zip(seeds, table, strict=True)
            for games, values in zip(self.games.tolist(), run, strict=True)
        ]


def moving_mean(values: Floats, span: int) -> Floats:
    """Average along the second axis, over a window that is centred, and cut short at the ends."""
    steps = np.arange(values.shape[1])
    window = np.abs(steps[:, None] - steps) <= span // 2
    return np.asarray(window / window.sum(axis=1, keepdims=True) @ values)


def _stages(values: Floats, count: int) -> Floats:
    """Return `[seed, stage, opponent]`: means over equal parts of each run."""
    starts = np.arange(count) * values.shape[1] // count
    stops = np.maximum(np.r_[starts[1:], values.shape[1]], starts + 1)
    parts = [values[:, start:stop].mean(axis=1) for start, stop in zip(starts, stops, strict=True)]
    return np.stack(parts, axis=1)


def _estimate(mean: MeanScore) -> Estimate:
    return Estimate(mean.mean, mean.low, mean.high)


def _lower_end(interval: MeanScore | WinRate | Estimate) -> Estimate:
    """For a threshold that asks a whole interval to lie above some value."""
    return Estimate(interval.low, interval.low, interval.high)


def _least(estimates: Iterable[Estimate]) -> Estimate:
    return Estimate(*map(min, zip(*estimates, strict=True)))


def _share(count: int, runs: int) -> Estimate:
    share = WinRate.of(count, runs)
    return Estimate(share.rate, share.low, share.high)


def judge(history: History, pairs: Pairs, endings: Sequence[Endings]) -> list[Claim]:
    return [
        balanced_is_best(pairs),
        scores_rise(history),
        passes_all_three(history),
        scores_best_against_rusher(history),
        wins_level_off(history),
        income_is_gamed(endings),
        units_cycle(history),
    ]


def balanced_is_best(pairs: Pairs) -> Claim:
    rates = [f"{r.rate:.0%} ({r.low:.0%} to {r.high:.0%}) against {n}" for n, r in pairs.items()]
    least = _least(Estimate(r.rate, r.low, r.high) for r in pairs.values())
    return Claim.judged(
        "Balanced is the best hand-coded player",
        "It was the most effective of the three (V.C).",
        f"It scores {' and '.join(rates)}.",
        "Holds if both intervals are above 50%; partly if both scores are.",
        lambda low, score: grade(low > 0.5, score > 0.5),
        _lower_end(least),
        least,
    )


def scores_rise(history: History) -> Claim:
    fifths = _stages(history.scores, 5).mean(axis=-1)
    means, gain = fifths.mean(axis=0), over_seeds(fifths[:, -1] - fifths[:, 0])
    step = _least(_estimate(over_seeds(by_seed)) for by_seed in np.diff(fifths).T)
    return Claim.judged(
        "Scores rise steadily",
        "Scores against the hand-coded players improve throughout (figure 7).",
        f"By fifths of the run: {', '.join(f'{mean:,.0f}' for mean in means)}. "
        f"From first to last: {change_text(gain, ',.0f')}.",
        "Partly if the gain's interval is above 0; holds if each fifth also tops the one before.",
        lambda low, least_step: grade(low > 0 and least_step > 0, low > 0),
        _lower_end(gain),
        step,
    )


def passes_all_three(history: History) -> Claim:
    paper = SteadyStateSettings()
    turnover = paper.population * paper.replace_every
    is_ahead = moving_mean(history.wins, SHORT).min(axis=-1) > 0.5
    times = [history.games[run.argmax()] / turnover if run.any() else math.inf for run in is_ahead]
    return Claim.judged(
        "Evolved players pass all three within a few generations",
        "They became superior within the first few generations (figure 8).",
        f"Random members first win over half against all three {median_text(times, 'generation')}.",
        f"Holds if the median is at most 5 generations, each of {paper.population} births or "
        f"{turnover} games; partly if most runs get there at all.",
        lambda median: grade(median <= 5, median < math.inf),
        Estimate.median_of(times),
    )


def scores_best_against_rusher(history: History) -> Claim:
    scores = history.scores.mean(axis=1)
    lead = over_seeds(scores[:, 0] - scores[:, 1 + scores.mean(axis=0)[1:].argmax()])
    means = zip(OPPONENTS, scores.mean(axis=0), strict=True)
    return Claim.judged(
        "Scores are highest against the rusher",
        "The rusher gives up the map, so its opponents earn most (figure 7).",
        f"Over the run: {', '.join(f'{mean:,.0f} against {name}' for name, mean in means)}. "
        f"The rusher's less the next: {change_text(lead, ',.0f')}.",
        "Holds if the interval of that lead is above 0; partly if its mean is.",
        lambda low, mean: grade(low > 0, mean > 0),
        _lower_end(lead),
        _estimate(lead),
    )


def wins_level_off(history: History) -> Claim:
    wins, scores = (_stages(values, 4).mean(axis=-1) for values in (history.wins, history.scores))
    won, scored = (over_seeds(values[:, 3] - values[:, 2]) for values in (100 * wins, scores))
    return Claim.judged(
        "Wins level off while scores rise",
        "The win rate stagnates, though scores keep improving (figures 7 and 8).",
        f"From the third quarter to the last, wins move by {change_text(won, '.0f')} points to "
        f"{wins[:, 3].mean():.0%}, and scores by {change_text(scored, ',.0f')}.",
        "Holds if wins move by under 5 points and the scores' interval is above 0; partly if one "
        "of those is so.",
        lambda move, low: grade(abs(move) < 5 and low > 0, abs(move) < 5 or low > 0),
        _estimate(won),
        _lower_end(scored),
    )


def income_is_gamed(endings: Sequence[Endings]) -> Claim:
    gamed = [one.wins_from_behind / max(one.wins, 1) for one in endings]
    full_length = share_text(one.full_length / one.games for one in endings)
    return Claim.judged(
        "The income rule is gamed",
        "Nearly all games last ten minutes, and players win them on income while losing (VI).",
        f"Of the champions' wins against the three, {share_text(gamed)} come on income while "
        f"behind in points and army. Of their games, {full_length} last ten minutes.",
        "Holds from 25% of wins; partly from 5%.",
        lambda share: grade(share >= 0.25, share >= 0.05),
        _estimate(MeanScore.of_shares(gamed)),
    )


def units_cycle(history: History) -> Claim:
    favourites = [_favourites(run) for run in moving_mean(history.mix, SHORT)]
    cycled = sum(len(set(run)) < len(run) for run in favourites)
    changed, runs = sum(len(run) > 1 for run in favourites), len(favourites)
    return Claim.judged(
        "Unit preferences cycle",
        "Small boats give way to large ones, and then come back (figure 9).",
        f"The favourite unit changes in {changed} of {runs} runs, and an earlier favourite "
        f"returns in {cycled}.",
        "A favourite has over half of the value made. Holds if one returns in most runs; partly "
        "if it changes in most.",
        lambda returns, changes: grade(returns > 0.5, changes > 0.5),
        _share(cycled, runs),
        _share(changed, runs),
    )


def _favourites(mix: Floats) -> list[int]:
    """Return the kinds that held the majority, one after another."""
    has_majority = 2 * mix.max(axis=1) > mix.sum(axis=1)
    return [kind for kind, _ in itertools.groupby(mix.argmax(axis=1)[has_majority].tolist())]
