"""The candidates that a tuning run tried, and their games.

`candidates.csv` has the columns `candidate`, `games`, `failed_games` and `mean_score`, and then one
for each gene. The mean is over the games that gave a score, and is empty if none did. A column
whose name a gene has taken gets a `_` after it.

It and the report's cards cover the first 200,000 games, or 10 million values if that is fewer. So
many values take up to 20 seconds to write, and about 160 MB. A report of several runs has neither.
"""

import array
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.evolution.method import Floats, Matches, Outcomes
from searoom.genes import AnyGene, Choice, level_of

# Past these, games are left out of the report. So many values are some 200 MB of CSV.
MAX_VALUES, MAX_GAMES = 10_000_000, 200_000

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class TriedValues:
    """The values that one gene took, in order."""

    gene: AnyGene
    values: list[Any]
    shares: Floats  # of the way along the gene's scale, for each value
    indices: NDArray[np.int32]  # into both, for each candidate


@dataclass(frozen=True)
class Candidates:
    """Candidates are numbered as they first played. Genomes with the same values are one."""

    genes: list[TriedValues]
    seated: Indices  # [game, seat]: who played
    seeds: NDArray[np.uint64]
    scores: Floats  # the first seat's; NaN for a failed game

    @property
    def count(self) -> int:
        return len(self.genes[0].indices)


class CandidateLog:
    """Notes a run's games as they are told, since its store holds only their scores."""

    def __init__(self, genes: Sequence[AnyGene], players: int) -> None:
        self._genes, self._players = genes, players
        self.most_games = min(MAX_GAMES, MAX_VALUES // len(genes))
        self._genomes: dict[bytes, int] = {}
        self._seated, self._seeds = array.array("q"), array.array("Q")
        self._scores = array.array("d")

    def note(self, matches: Matches, outcomes: Outcomes) -> None:
        count = min(len(matches), self.most_games - len(self._scores))
        for game in range(count):
            for genomes, places in matches.lineups:
                levels = genomes[places[game]].astype(np.int32).tobytes()
                self._seated.append(self._genomes.setdefault(levels, len(self._genomes)))
        self._seeds.extend(matches.seeds[:count].tolist())
        self._scores.extend(outcomes["score"][:count].tolist())

    def candidates(self) -> Candidates:
        levels = np.frombuffer(b"".join(self._genomes), np.int32).reshape(-1, len(self._genes))
        tried = list(map(_tried_values, self._genes, levels.T))
        numbers: dict[bytes, int] = {}
        rows = np.stack([one.indices for one in tried], axis=1)
        merged = np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in rows], int)
        firsts = np.unique(merged, return_index=True)[1]
        return Candidates(
            [TriedValues(one.gene, one.values, one.shares, one.indices[firsts]) for one in tried],
            merged[np.array(self._seated, int)].reshape(-1, self._players),
            np.array(self._seeds),
            np.array(self._scores),
        )


def _tried_values(gene: AnyGene, genomes: NDArray[np.int32]) -> TriedValues:
    levels, level_indices = np.unique(genomes, return_inverse=True)
    values: list[Any] = list(map(gene.decode, levels.tolist()))
    if gene.default is not None:  # its nearest level stands for it
        for index in np.flatnonzero(levels == level_of(gene, gene.default)):
            values[index] = gene.default
    if isinstance(gene, Choice):
        positions = (levels * gene.value_count >> gene.bits) / (gene.value_count - 1)
    else:
        positions = share_of(gene.low, gene.high, np.array(values, float), log=gene.log)
    shares, firsts, indices = np.unique(positions, return_index=True, return_inverse=True)
    by_genome = indices[level_indices].astype(np.int32)
    return TriedValues(gene, [values[first] for first in firsts], shares, by_genome)


def share_of(low: float, high: float, values: Floats, *, log: bool) -> Floats:
    """Return how far values lie from `low` to `high`."""
    if log:
        return (np.log(values) - math.log(low)) / (math.log(high) - math.log(low))
    return (values - low) / (high - low)


def candidates_table(candidates: Candidates, page: int = 256) -> Iterator[Sequence[Any]]:
    """In a game for two, a candidate's score is its own lead, whichever seat it had."""
    seated = candidates.seated.ravel()
    scores = np.outer(candidates.scores, [1, -1][: candidates.seated.shape[1]]).ravel()
    games, failed, totals = (
        np.bincount(seated, weights).tolist()
        for weights in (None, np.isnan(scores), np.nan_to_num(scores))
    )
    names = [one.gene.name for one in candidates.genes]
    headings = [_unlike(names, one) for one in ("candidate", "games", "failed_games", "mean_score")]
    yield [*headings, *names]
    values = [np.array(one.values, object) for one in candidates.genes]
    for first in range(0, candidates.count, page):
        columns = [
            known[one.indices[first : first + page]]
            for known, one in zip(values, candidates.genes, strict=True)
        ]
        for number, row in enumerate(np.stack(columns, axis=1).tolist(), first):
            scored = games[number] - failed[number]
            mean = totals[number] / scored if scored else None
            yield [number + 1, games[number], int(failed[number]), mean, *row]


def _unlike(names: Sequence[str], heading: str) -> str:
    """A gene may be named "games"."""
    return _unlike(names, f"{heading}_") if heading in names else heading
