"""Lagoon's methods, and how their genomes become players."""

import dataclasses
import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import Field

from searoom._files import Document, Number, Whole
from searoom.evolution.breeders import Breeder, Gradient, Lottery
from searoom.evolution.method import Genomes
from searoom.evolution.problem import Problem, Space
from searoom.evolution.scripts import Scripted
from searoom.evolution.searching import Search, SearchSettings
from searoom.evolution.steady_state import SteadyState, SteadyStateSettings
from searoom.evolution.structure import Forester, Grammar, codes_of
from searoom.games.contract import Training
from searoom.games.lagoon.scenario import MAX_SIDE
from searoom.games.settings import checked_settings, refuse_rivals
from searoom.genes import decode, levels_from_bits
from searoom.imai import grammar
from searoom.imai.genome import BITS, GENES, Genome
from searoom.imai.state import TASKS
from searoom.imai.tree_files import MAX_NODES
from searoom.imai.trees import TREES

DESCRIPTIONS = {
    "default": "Co-evolves against a hall of fame, for a lead on the board.",
    "paper": "The steady-state genetic algorithm of Miles, Quiroz, Leigh and Louis.",
    "random": "Random genomes, judged as by the default.",
}
# Other genes that start at 0 are weights, for which 0.1 against 0.2 says as much as 1 against 2.
SCALES = ("size", "fussiness", "depth", "loyalty", "standards", "retreat")
SPACE = dataclasses.replace(
    Space.of_genes(GENES),
    is_fine=np.array([gene.low == 0 and not gene.name.endswith(SCALES) for gene in GENES]),
)
FIRST_CODES = [grammar.code_of(TREES[task]) for task in TASKS]


class Jittered(Document):
    jitter: Number = Field(default=1.0, ge=0, le=MAX_SIDE)


class RandomSettings(Jittered, SearchSettings):
    population: Whole = Field(default=24, ge=8, le=1000, multiple_of=2)
    lineages: Whole = Field(default=4, ge=1, le=64)
    specialists: Whole = Field(default=2, ge=0, le=64)
    season: Whole = Field(default=30, ge=1, le=10_000)
    play_off: Whole = Field(default=64, ge=2, le=10_000)


class DefaultSettings(RandomSettings):
    trees: bool = False
    tree_size: Whole = Field(default=24, ge=max(map(len, FIRST_CODES)), le=MAX_NODES)


class PaperSettings(Jittered, SteadyStateSettings):
    """The paper's algorithm, on starts that move."""


_SETTINGS: dict[str, type[Jittered]] = {
    "default": DefaultSettings,
    "random": RandomSettings,
    "paper": PaperSettings,
}


def prepare(method: str, settings: Mapping[str, Any], problem: Problem) -> Training:
    chosen = checked_settings(_SETTINGS, method, settings)
    if isinstance(chosen, PaperSettings):
        refuse_rivals(method, problem)
        queue = SteadyState(problem, BITS, functools.partial(levels_from_bits, GENES), chosen)
        return Training(queue, chosen.model_dump(), chosen.jitter)
    assert isinstance(chosen, RandomSettings)
    script = Search(problem, [functools.partial(_breeder, chosen)], chosen).script()
    return Training(
        Scripted(script, problem.measures[0].fitness), chosen.model_dump(), chosen.jitter
    )


def _breeder(settings: RandomSettings, space: Space, random: np.random.Generator) -> Breeder:
    if not isinstance(settings, DefaultSettings):
        return Lottery(space, random, settings.population)
    numbers = Gradient(space, random, settings.population)
    if not settings.trees:
        return numbers
    return Forester(numbers, Grammar(grammar.ARITIES, settings.tree_size), FIRST_CODES, random)


def as_imai(genome: Genomes) -> Genome:
    """Take a level for each gene, and then perhaps a row of symbols for each task's tree."""
    levels, rows = genome[: len(GENES)], genome[len(GENES) :]
    codes = codes_of(rows.reshape(len(TASKS), -1)) if len(rows) else FIRST_CODES
    changed = zip(TASKS, codes, FIRST_CODES, strict=True)
    trees = {task: grammar.tree_of(code) for task, code, first in changed if code != first}
    return Genome(decode(GENES, levels), trees)
