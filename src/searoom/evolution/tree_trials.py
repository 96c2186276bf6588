"""Genetic programming for noisy games: a change to every tree is on trial in every game."""

import collections
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from searoom.evolution.breeders import Breeder
from searoom.evolution.method import Floats, Genomes
from searoom.evolution.operators import centred_ranks
from searoom.evolution.tree_gp import Code, Grammar, changed, rows_of


@dataclass
class Trial:
    code: Code
    total: float = 0.0  # of its leads over the tree that it would replace
    squares: float = 0.0
    count: int = 0

    def note(self, leads: Floats) -> None:
        self.total += math.fsum(leads)
        self.squares += math.fsum(leads * leads)
        self.count += len(leads)

    @property
    def lead(self) -> float:
        """In standard errors."""
        return self.total / math.sqrt(self.squares) if self.squares else 0.0


class TreeTrials:
    """Breeds the shapes of trees, while another breeder finds the numbers in them.

    A genome is that breeder's, followed by a row of symbols for each tree. Luck outweighs most
    changes of shape, so this is a factorial experiment. Of two neighbouring genomes, one has a
    tree's trial shape and the other has not, by a coin that is tossed for each tree.
    """

    CLEAR_LEAD, HOPELESS = 2.8, -0.5  # standard errors
    # Comparisons: the fewest that decide, and those after which a trial needs a lead of 1 to stay.
    LEAST, PATIENCE = 48, 300

    def __init__(
        self, numbers: Breeder, grammar: Grammar, first: list[Code], random: np.random.Generator
    ) -> None:
        self._numbers, self._grammar, self._random = numbers, grammar, random
        self._codes = list(first)
        self._trials = [self._new_trial(tree) for tree in range(len(first))]
        # For each generation not yet told: its trials, and [pair, tree] if the first has the trial.
        self._asked = collections.deque[tuple[list[Trial], NDArray[np.bool_]]]()

    def _new_trial(self, tree: int) -> Trial:
        return Trial(changed(self._grammar, self._random, self._codes[tree], self._codes))

    def ask(self) -> Genomes:
        numbers, size = self._numbers.ask(), self._grammar.most_nodes
        is_first = self._random.random((len(numbers) // 2, len(self._codes))) < 0.5
        self._asked.append((list(self._trials), is_first))
        is_tried = np.stack([is_first, ~is_first], axis=1).reshape(len(numbers), -1, 1)
        tried = rows_of([trial.code for trial in self._trials], size)
        rows = np.where(is_tried, tried, rows_of(self._codes, size))
        return np.hstack([numbers, rows.reshape(len(numbers), -1)])

    def tell(self, fitness: Floats) -> None:
        self._numbers.tell(fitness)
        trials, is_first = self._asked.popleft()
        # Ranks, as generations that met other opponents have fitness on other scales.
        ranks = centred_ranks(fitness)
        differences = ranks[::2] - ranks[1::2]
        for tree, trial in enumerate(trials):
            trial.note(np.where(is_first[:, tree], differences, -differences))
            if trial is self._trials[tree]:
                self._judge(tree, trial)

    def _judge(self, tree: int, trial: Trial) -> None:
        is_better = trial.count >= self.LEAST and trial.lead > self.CLEAR_LEAD
        if is_better:
            self._codes[tree] = trial.code
        if is_better or trial.lead < (self.HOPELESS if trial.count < self.PATIENCE else 1):
            self._trials[tree] = self._new_trial(tree)

    def best(self) -> Genomes:
        rows = rows_of(self._codes, self._grammar.most_nodes)
        return np.concatenate([self._numbers.best(), rows.ravel()])


class FixedTrees:
    """Gives every genome of another breeder the same trees."""

    def __init__(self, numbers: Breeder, rows: Genomes) -> None:
        self._numbers, self._row = numbers, rows.ravel()

    def ask(self) -> Genomes:
        numbers = self._numbers.ask()
        return np.hstack([numbers, np.tile(self._row, (len(numbers), 1))])

    def tell(self, fitness: Floats) -> None:
        self._numbers.tell(fitness)

    def best(self) -> Genomes:
        return np.concatenate([self._numbers.best(), self._row])
