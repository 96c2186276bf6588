"""What a method is given: the genomes that it may try, and a way to have them played."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import whole_number
from searoom._seeds import game_seeds, generator
from searoom.errors import InputError
from searoom.evolution.method import Floats, Genomes, Lineup, Matches, Measures, Outcomes, Scores
from searoom.evolution.scripts import Provisional, Steps, Trial, finished
from searoom.genes import AnyGene, GeneTable

MAX_AT_ONCE = 500_000

# A genome, or the number of one of the run's rivals.
Opponent = Genomes | int
# Names the champion of a run that ends midway through some games, or None to leave it as it was.
# It gets the scores of the first genomes, whose games are all over.
Choose = Callable[[Scores], Genomes | None]


@dataclass(frozen=True, eq=False)
class Space:
    """A genome is an array of whole numbers, each from its `low` to its `high` inclusive."""

    low: Genomes
    high: Genomes
    # Genes whose small values matter most. The unit cube gives those more of its room.
    is_fine: NDArray[np.bool_] | bool = False
    start: Genomes | None = None  # where the user wants the search to begin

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
        """The number of genes."""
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

    def to_unit(self, genome: Genomes) -> Floats:
        """Return a point for which `from_unit` gives the genome."""
        shares = (0.5 + genome - self.low) / (1.0 + self.high - self.low)
        return np.where(self.is_fine, np.sqrt(shares), shares).ravel()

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
        # By side, for those that have one.
        self.start = {side: one.start for side, one in enumerate(spaces) if one.start is not None}
        self._seeds_used = self._streams_used = 0

    @property
    def seats(self) -> int:
        """The number of seats: 1 or 2."""
        return len(self.measures)

    def other_side(self, side: int) -> int:
        """Return the side whose genomes oppose this one's."""
        return (side + 1) % len(self.spaces)

    def random(self) -> np.random.Generator:
        """Return a new stream, the same in every run with this seed."""
        self._streams_used += 1
        return generator(self.seed, "breeding", self._streams_used)

    def fresh_seeds(self, count: int) -> NDArray[np.uint64]:
        """Return seeds that no game of the run has had."""
        self._seeds_used += count
        return game_seeds(self.seed, "training", self._seeds_used - count, count)

    def play(
        self, genomes: Genomes, starts: int = 1, *, choose: Choose | None = None
    ) -> Steps[Scores]:
        """Play each genome on the same fresh seeds, in a game that has one player."""
        check_size(len(genomes), starts)
        trial = Trial(np.asarray(genomes), self.fresh_seeds(starts))
        seats = np.zeros(len(genomes) * starts, np.int64)
        return (yield from self._table(trial, seats, starts, 0, choose))

    def meet(
        self,
        genomes: Genomes,
        opponents: Sequence[Opponent],
        side: int = 0,
        *,
        choose: Choose | None = None,
    ) -> Steps[Scores]:
        """Play each genome against each opponent, on one fresh seed for each opponent.

        Where the seats are alike, the genomes change seats from one opponent to the next.
        """
        if self.seats != 2:
            raise InputError("This game has one player, so use problem.play, not problem.meet.")
        side = whole_number("side", side, 0, len(self.spaces) - 1)
        check_size(len(genomes), len(opponents))
        places, turns = np.divmod(np.arange(len(genomes) * len(opponents)), len(opponents))
        matches, seats = self._against(Lineup(np.asarray(genomes), places), opponents, turns, side)
        return (yield from self._table(matches, seats, len(opponents), side, choose))

    def play_groups(
        self,
        groups: Sequence[Genomes],
        opponents: Sequence[Opponent] = (),
        choose: Choose | None = None,
    ) -> Steps[list[Scores]]:
        """Give each group of genomes a fresh seed, and in a game for two its own opponent."""
        sizes = list(map(len, groups))
        turns = np.arange(len(groups)).repeat(sizes)
        ours = Lineup(np.concatenate(groups), np.arange(len(turns)))
        if self.seats == 1:
            matches, seats = Matches((ours,), self.fresh_seeds(len(groups))[turns]), 0 * turns
        else:
            matches, seats = self._against(ours, opponents, turns, 0)
        scores = np.array((yield from self._table(matches, seats, 1, 0, choose)))[..., 0]
        return [Scores(*part) for part in np.split(scores, np.cumsum(sizes[:-1], dtype=int), 1)]

    def face(self, ours: Genomes, theirs: Genomes, games: int = 1) -> Steps[tuple[Scores, Scores]]:
        """Play each genome against the one in its place, where seats are alike. Score them both."""
        check_size(len(ours), games)
        places, turns = np.arange(len(ours)).repeat(games), np.arange(len(ours) * games)
        matches, seats = self._against(Lineup(ours, places), list(theirs[places]), turns, 0)
        outcomes, seats = (yield matches).reshape(-1, games), seats.reshape(-1, games)
        first, second = (measures.read(outcomes) for measures in self.measures)
        return Scores(*np.where(seats, second, first)), Scores(*np.where(seats, first, second))

    def _against(
        self, ours: Lineup, opponents: Sequence[Opponent], turns: NDArray[np.int64], side: int
    ) -> tuple[Matches, NDArray[np.int64]]:
        """`turns` has each match's opponent. Return the matches, and our seat in each."""
        seats = (self._seeds_used + turns) % 2 if len(self.spaces) == 1 else 0 * turns + side
        seeds = self.fresh_seeds(len(opponents))
        # A genome may be longer than its space, as it is with trees.
        blank = ours.genomes[0] if len(self.spaces) == 1 else self.spaces[self.other_side(side)].low
        theirs = _lineup(opponents, blank)
        theirs = theirs._replace(places=theirs.places[turns])
        lineups = _mixed(ours, theirs, seats) if len(self.spaces) == 1 else (ours, theirs)
        return Matches(lineups[:: -1 if side else 1], seeds[turns]), seats

    def _table(
        self,
        games: Trial | Matches,
        seats: NDArray[np.int64],
        games_each: int,
        side: int,
        choose: Choose | None,
    ) -> Steps[Scores]:
        def read(outcomes: Outcomes) -> Scores:
            table = finished(outcomes.reshape(-1), games_each)
            first, *second = (measures.read(table) for measures in self.measures)
            ours = seats[: table.size].reshape(table.shape)
            return Scores(*np.where(ours, second[0], first)) if second else first

        if choose is not None:
            yield Provisional(
                lambda early: choose(read(early)) if len(early) >= games_each else None, side
            )
        return read((yield games))


def check_size(genomes: int, games: int) -> None:
    if genomes * games > MAX_AT_ONCE:
        raise InputError(
            f"{genomes:,} genomes with {games:,} games each are over the limit of "
            f"{MAX_AT_ONCE:,} games at once. Choose a smaller population, or fewer games each."
        )


def _lineup(opponents: Sequence[Opponent], blank: Genomes) -> Lineup:
    """`blank` fills the rows of rivals, and never plays."""
    genomes = [one if np.ndim(one) else blank for one in opponents]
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
