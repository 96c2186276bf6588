"""What a method is given: the genomes that it may try, and a way to have them played."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import whole_number
from searoom._seeds import game_seeds, generator
from searoom.errors import InputError
from searoom.evolution.method import Genomes, Lineup, Matches, Measures, Scores
from searoom.evolution.scripts import Steps, Trial
from searoom.genes import AnyGene, GeneTable

MAX_AT_ONCE = 500_000

# A genome, or the number of one of the run's rivals.
Opponent = Genomes | int


@dataclass(frozen=True, eq=False)
class Space:
    """A genome is an array of whole numbers, each from its `low` to its `high` inclusive."""

    low: Genomes
    high: Genomes
    # Genes whose small values matter most. The unit cube gives those more of its room.
    is_fine: NDArray[np.bool_] | bool = False

    @classmethod
    def of_genes(cls, genes: Sequence[AnyGene]) -> Self:
        high = 2 ** np.array([gene.bits for gene in genes], np.int64) - 1
        return cls(0 * high, high)

    @classmethod
    def of_table(cls, genes: GeneTable) -> Self:
        shape = genes.rows, genes.columns
        return cls(np.full(shape, genes.low, np.int8), np.full(shape, genes.high, np.int8))

    @property
    def size(self) -> int:
        return self.low.size

    def sample(self, random: np.random.Generator, count: int) -> Genomes:
        """Return uniformly random genomes."""
        shape = count, *self.low.shape
        return random.integers(self.low, self.high, shape, self.low.dtype, endpoint=True)

    def from_unit(self, points: ArrayLike) -> Genomes:
        """Return the genome for a point of the unit cube, or one for each row of points."""
        shares = np.asarray(points, float)
        shares = shares.reshape(*shares.shape[:-1], *self.low.shape).clip(0, 1)
        shares = np.where(self.is_fine, shares * shares, shares)
        return self.clip(np.floor(self.low + shares * (1.0 + self.high - self.low)))

    def clip(self, values: ArrayLike) -> Genomes:
        """Return the nearest genomes."""
        return np.asarray(np.rint(values).clip(self.low, self.high), self.low.dtype)


class Problem:
    """One run's search. A game whose seats are alike has one space, and one population will do."""

    def __init__(
        self, spaces: Sequence[Space], measures: Sequence[Measures], seed: int, rivals: int = 0
    ) -> None:
        self.spaces, self.measures = tuple(spaces), tuple(measures)  # by side, and by seat
        self.seed, self.rivals = seed, rivals
        self._seeds_used = self._streams_used = 0

    @property
    def seats(self) -> int:
        return len(self.measures)

    def other_side(self, side: int) -> int:
        return (side + 1) % len(self.spaces)

    def random(self) -> np.random.Generator:
        """Return a new stream, the same in every run with this seed."""
        self._streams_used += 1
        return generator(self.seed, "breeding", self._streams_used)

    def fresh_seeds(self, count: int) -> NDArray[np.uint64]:
        """Return seeds that no game of the run has had."""
        self._seeds_used += count
        return game_seeds(self.seed, "training", self._seeds_used - count, count)

    def play(self, genomes: Genomes, starts: int = 1) -> Steps[Scores]:
        """Play each genome on the same fresh seeds, in a game that has one player."""
        _check_size(len(genomes), starts)
        outcomes = yield Trial(np.asarray(genomes), self.fresh_seeds(starts))
        return self.measures[0].read(outcomes)

    def meet(self, genomes: Genomes, opponents: Sequence[Opponent], side: int = 0) -> Steps[Scores]:
        """Play each genome against each opponent, on one fresh seed for each opponent.

        Where the seats are alike, the genomes change seats from one opponent to the next.
        """
        if self.seats != 2:
            raise InputError("This game has one player, so use problem.play, not problem.meet.")
        side = whole_number("side", side, 0, len(self.spaces) - 1)
        _check_size(len(genomes), len(opponents))
        turns = self._seeds_used + np.arange(len(opponents))
        seats = turns % 2 if len(self.spaces) == 1 else np.full(len(opponents), side)
        seeds = self.fresh_seeds(len(opponents))
        places, turns = np.divmod(np.arange(len(genomes) * len(opponents)), len(opponents))
        theirs = _lineup(opponents, self.spaces[self.other_side(side)])
        ours, theirs = (
            Lineup(np.asarray(genomes), places),
            theirs._replace(places=theirs.places[turns]),
        )
        lineups = _mixed(ours, theirs, seats[turns]) if len(self.spaces) == 1 else (ours, theirs)
        outcomes = yield Matches(lineups[:: -1 if side else 1], seeds[turns])
        table, (first, second) = outcomes.reshape(len(genomes), -1), self.measures
        return Scores(*np.where(seats, second.read(table), first.read(table)))


def _check_size(genomes: int, games: int) -> None:
    if genomes * games > MAX_AT_ONCE:
        raise InputError(
            f"{genomes:,} genomes with {games:,} games each are over the limit of "
            f"{MAX_AT_ONCE:,} games at once. Choose a smaller population, or fewer games each."
        )


def _lineup(opponents: Sequence[Opponent], space: Space) -> Lineup:
    genomes = [one if np.ndim(one) else space.low for one in opponents]
    places = [place if np.ndim(one) else ~int(one) for place, one in enumerate(opponents)]
    return Lineup(np.array(genomes), np.array(places, np.int64))


def _mixed(ours: Lineup, theirs: Lineup, seats: NDArray[np.int64]) -> tuple[Lineup, Lineup]:
    """Return each seat's lineup, given which seat is ours in each match."""
    genomes = np.concatenate([ours.genomes, theirs.genomes])
    others = np.where(theirs.places < 0, theirs.places, theirs.places + len(ours.genomes))
    return (
        Lineup(genomes, np.where(seats, others, ours.places)),
        Lineup(genomes, np.where(seats, ours.places, others)),
    )
