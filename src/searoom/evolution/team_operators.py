"""Mutations for a team's genome, in which a row is a member and a column is a thing to care about.

A team acts together only if several rows change at once, which mutating single genes almost never
does. So each operator changes the chosen `members` of each genome in the same way.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from searoom.evolution.method import Genomes
from searoom.genes import GeneTable

# [genome, row], True for the rows to change.
Members = NDArray[np.bool_]
# Returns whole genomes with every row changed; the caller keeps the members' rows.
Operator = Callable[[np.random.Generator, Genomes, GeneTable], Genomes]

# The share of a gene's range that a small change may cover.
NUDGE = 0.12
# The chance that one mutation is followed by another.
AGAIN = 0.4
MAX_MUTATIONS = 4
EXCHANGE_RATE = 0.15


def reset_column(random: np.random.Generator, genomes: Genomes, genes: GeneTable) -> Genomes:
    column = _any_column(random, genomes)
    return np.where(column, genes.draw(random, len(genomes), 1, 1), genomes)


def nudge_column(random: np.random.Generator, genomes: Genomes, genes: GeneTable) -> Genomes:
    nudged = genes.clip(genomes + _nudges(random, genomes, genes))
    return np.where(_used_column(random, genomes), nudged, genomes)


def clear_column(random: np.random.Generator, genomes: Genomes, genes: GeneTable) -> Genomes:
    return np.where(_used_column(random, genomes), 0, genomes)


def promote_column(random: np.random.Generator, genomes: Genomes, genes: GeneTable) -> Genomes:
    """Put a column near each row's lowest value, where it competes to come first."""
    lowest = genes.clip(genomes.min(axis=2, keepdims=True) + _nudges(random, genomes, genes))
    return np.where(_any_column(random, genomes), lowest, genomes)


def swap_columns(random: np.random.Generator, genomes: Genomes, genes: GeneTable) -> Genomes:
    one, other = _used_column(random, genomes), _any_column(random, genomes)
    ones, others = ((genomes * mask).sum(2, np.int8, keepdims=True) for mask in (one, other))
    return np.where(one, others, np.where(other, ones, genomes))


def copy_row(random: np.random.Generator, genomes: Genomes, genes: GeneTable) -> Genomes:
    models = genomes[np.arange(len(genomes)), random.integers(genes.rows, size=len(genomes))]
    return np.broadcast_to(models[:, None], genomes.shape)


# Each operator stands as often as it should be drawn.
OPERATORS: tuple[Operator, ...] = (
    *[reset_column] * 3,
    *[nudge_column] * 2,
    clear_column,
    promote_column,
    swap_columns,
    copy_row,
)


def mutate_teams(random: np.random.Generator, genomes: Genomes, genes: GeneTable) -> Genomes:
    """Apply a random operator to each genome, and sometimes a few more."""
    mutated, turn = genomes.copy(), np.arange(len(genomes))
    for _ in range(MAX_MUTATIONS):
        drawn = random.integers(len(OPERATORS), size=len(turn))
        members = choose_members(random, len(turn), genes.rows)[:, :, None]
        for operator in dict.fromkeys(OPERATORS):
            its = np.array([other is operator for other in OPERATORS])[drawn]
            if its.any():
                before = mutated[turn[its]]
                mutated[turn[its]] = np.where(members[its], operator(random, before, genes), before)
        turn = turn[random.random(len(turn)) < AGAIN]
    return mutated


def exchange_rows(random: np.random.Generator, mothers: Genomes, fathers: Genomes) -> Genomes:
    """Now and then, give a child some of its father's members."""
    from_father = (random.random(mothers.shape[:2]) < 0.5) & (
        random.random((len(mothers), 1)) < EXCHANGE_RATE
    )
    return np.where(from_father[:, :, None], fathers, mothers)


def choose_members(random: np.random.Generator, count: int, rows: int) -> Members:
    """Choose the whole team half of the time; else one member, or one and about half the rest."""
    share = np.array([1.0, 1.0, 0.5, 0.0])[random.integers(4, size=(count, 1))]
    one = np.arange(rows) == random.integers(rows, size=(count, 1))
    members: Members = one | (random.random((count, rows)) < share)
    return members


def _nudges(random: np.random.Generator, genomes: Genomes, genes: GeneTable) -> NDArray[np.int64]:
    most = max(1, int(NUDGE * (genes.high - genes.low)))
    return random.integers(-most, most, (len(genomes), 1, 1), endpoint=True)


def _any_column(random: np.random.Generator, genomes: Genomes) -> NDArray[np.bool_]:
    count, _, columns = genomes.shape
    mask: NDArray[np.bool_] = np.arange(columns) == random.integers(columns, size=(count, 1, 1))
    return mask


def _used_column(random: np.random.Generator, genomes: Genomes) -> NDArray[np.bool_]:
    """Pick a column that is not all zero, if there is one."""
    count, _, columns = genomes.shape
    chosen = (random.random((count, columns)) + genomes.any(axis=1)).argmax(axis=1)
    mask: NDArray[np.bool_] = np.arange(columns) == chosen[:, None, None]
    return mask
