"""Measure what a player's parts are worth, in rounds that go more and more to those in doubt."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from searoom.arena.family import Part
from searoom.reports.explanation import Worth
from searoom.reports.intervals import MeanScore
from searoom.runs.metadata import Json
from searoom.training.trial import Results

ROUNDS = 3
# Of the games. The later rounds share the rest.
FIRST_SHARE = 0.6
# Fewer seeds without a part would tell nothing.
LEAST_SEEDS = 4

# Plays each of the players on the seeds that have these numbers.
Play = Callable[[Sequence[Json], range], list[Results]]


def measure_worths(whole: Json, parts: Sequence[Part], budget: int, play: Play) -> list[Worth]:
    """Return the greatest first. `budget` is in seeds, summed over the players.

    It must allow the whole player and each part LEAST_SEEDS.
    """
    bars: list[Results] = []
    lacking: list[list[Results]] = [[] for _ in parts]
    worths: dict[int, Worth] = {}
    playing, played = list(range(len(parts))), 0
    for number in range(ROUNDS):
        share, players = 1 / (ROUNDS - number) if number else FIRST_SHARE, len(playing) + 1
        seeds = max(int(share * budget) // players, 0 if number else LEAST_SEEDS)
        if seeds and playing:
            documents = [whole, *(parts[at].without or {} for at in playing)]
            bar, *results = play(documents, range(played, played + seeds))
            bars.append(bar)
            for at, result in zip(playing, results, strict=True):
                lacking[at].append(result)
                worths[at] = _worth(parts[at], _joined(bars), _joined(lacking[at]))
            budget, played = budget - seeds * players, played + seeds
        playing = _likeliest({at: worths[at] for at in playing})
    return sorted(worths.values(), key=lambda one: (-one.loss.mean, -one.fitness, -one.changed))


def lead_of(results: Results, others: Results) -> MeanScore:
    return MeanScore.of_leads(results.points.mean(axis=0), others.points.mean(axis=0))


def _likeliest(worths: dict[int, Worth]) -> list[int]:
    """Keep the half of those in doubt that moved fitness most, which is less noisy than wins."""
    untold = [at for at, worth in worths.items() if worth.is_untold]
    untold.sort(key=lambda at: -abs(worths[at].fitness))
    return untold[: math.ceil(len(untold) / 2)]


def _joined(rounds: Sequence[Results]) -> Results:
    return Results(*(np.concatenate(field, axis=1) for field in zip(*rounds, strict=True)))


def _worth(part: Part, whole: Results, lacking: Results) -> Worth:
    fitness = float((whole.fitness - lacking.fitness).mean())
    changed = int((whole.outcomes != lacking.outcomes).sum())
    return Worth(part.name, part.tree, part.about, lead_of(whole, lacking), fitness, changed)
