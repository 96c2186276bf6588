"""The flag game's genes and its methods, for attackers alone or for both sides."""

import functools
import operator
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from searoom._files import Integer, Number
from searoom.arena.family import Training
from searoom.errors import InputError
from searoom.evolution.breeders import Breeder
from searoom.evolution.coevolution import Search, SearchSettings
from searoom.evolution.generational import (
    Breeding,
    Population,
    genetic_algorithm,
    random_search,
    two_populations,
)
from searoom.evolution.genetic import Genetic
from searoom.evolution.island_ga import IslandGa, IslandGaSettings, Variation
from searoom.evolution.map_elites import Descriptor
from searoom.evolution.method import Measures
from searoom.evolution.problem import Problem, Space
from searoom.evolution.random_search import RandomSearch
from searoom.evolution.scripts import Script, ScriptedMethod
from searoom.evolution.settings import checked_settings, refuse_rivals, refuse_start
from searoom.evolution.team_operators import exchange_rows
from searoom.games.flag.fitness import Rewards, paper_fitness
from searoom.games.flag.scenario import MAX_SIDE, Scenario
from searoom.games.flag.tactic import MAX_WEIGHT
from searoom.games.flag.variation import Teams
from searoom.genes import GeneTable

DESCRIPTIONS = {
    "default": "Finds tactics that still win when the starts move, or the enemy changes its own.",
    "paper": "The genetic algorithm and fitness of Avery, Louis and Avery, on fixed starts.",
    "random": "Random search.",
}
MAX_GENES_HELD = 2**25
# The sea is cut into this many parts on each axis, to tell where the line is crossed.
PLACES = 8

Jitter = Annotated[Number, Field(ge=0, le=MAX_SIDE)]


class DefaultSettings(IslandGaSettings):
    jitter: Jitter = 1.0


class RandomSettings(Rewards, Population):
    jitter: Jitter = 0.0


class GeneticSettings(RandomSettings, Breeding):
    """Random search's settings, and how to breed."""


class DuelSettings(SearchSettings):
    population: Integer = Field(default=24, ge=8, le=1000)
    lineages: Integer = Field(default=4, ge=1, le=64)
    games_each: Integer = Field(default=8, ge=1, le=1000)
    season: Integer = Field(default=30, ge=1, le=10_000)
    play_off: Integer = Field(default=200, ge=2, le=10_000)
    jitter: Jitter = 1.0


class PaperDuelSettings(GeneticSettings):
    starts: Integer = Field(default=5, ge=1, le=1000)  # each against a random opponent


Settings = DefaultSettings | RandomSettings | DuelSettings
_SETTINGS: dict[int, dict[str, type[Settings]]] = {
    1: {"default": DefaultSettings, "paper": GeneticSettings, "random": RandomSettings},
    2: {"default": DuelSettings, "paper": PaperDuelSettings, "random": DuelSettings},
}


def gene_tables(scenario: Scenario) -> list[GeneTable]:
    boats = [scenario.fleet(seat).count for seat in range(1 + scenario.defenders.moves)]
    return [GeneTable(rows, scenario.column_count, -MAX_WEIGHT, MAX_WEIGHT) for rows in boats]


def prepare(
    method: str, settings: Mapping[str, Any], scenario: Scenario, problem: Problem
) -> Training:
    chosen, genes = (
        checked_settings(_SETTINGS[problem.seats], method, settings),
        gene_tables(scenario),
    )
    refuse_start(method, problem)
    if isinstance(chosen, RandomSettings):
        refuse_rivals(method, problem)
        chosen = type(chosen)(**scenario.paper.model_dump() | chosen.model_dump(exclude_unset=True))
        measures = [
            Measures(functools.partial(paper_fitness, scenario, chosen, seat), default.wins)
            for seat, default in enumerate(problem.measures)
        ]
        problem = Problem(problem.spaces, measures, problem.seed)
    _check_size(
        getattr(chosen, "islands", getattr(chosen, "lineages", 1)) * chosen.population,
        max(g.rows for g in genes),
        genes[0],
    )
    script = _script(method, chosen, scenario, problem)
    search = ScriptedMethod(script, problem.measures[0].fitness, problem.seats)
    # The other methods are there to be compared, and a start may win already and want polish.
    may_stop_early = isinstance(chosen, DefaultSettings) and not problem.start
    return Training(search, chosen.model_dump(), chosen.jitter, may_stop_early)


def _script(method: str, settings: Settings, scenario: Scenario, problem: Problem) -> Script:
    genes = gene_tables(scenario)
    match settings:
        case DefaultSettings():
            return IslandGa(problem, variation(scenario), settings).script()
        case DuelSettings():
            sides = range(problem.seats)
            breeders = [functools.partial(_breeder, method, settings, scenario, n) for n in sides]
            return Search(problem, breeders, settings).script()
        case PaperDuelSettings():
            return two_populations(problem, genes, settings)
        case GeneticSettings():
            return genetic_algorithm(problem, genes[0], settings)
    return random_search(problem, genes[0], settings)


def _breeder(
    method: str,
    settings: DuelSettings,
    scenario: Scenario,
    side: int,
    space: Space,
    random: np.random.Generator,
) -> Breeder:
    terms = space, random, settings.population
    if method == "random":
        return RandomSearch(*terms)
    teams = Teams(scenario, side)
    return Genetic(*terms, founders=teams.founders, crossover=exchange_rows, mutation=teams.mutate)


def _check_size(genomes: int, rows: int, genes: GeneTable) -> None:
    if genomes * rows * genes.columns > MAX_GENES_HELD:
        raise InputError(
            f"population: {genomes:,} genomes of {rows * genes.columns:,} genes are over the "
            f"limit of {MAX_GENES_HELD:,} genes at once. Choose a smaller population."
        )


def descriptors(scenario: Scenario) -> dict[str, Descriptor]:
    """Tell tactics apart by where they cross the line, the boats they lose, and their time."""
    boats, (width, height) = scenario.attackers.count, scenario.size or (0, 0)
    across, down = (
        # The first bin is for those that never cross.
        Descriptor(operator.itemgetter(field), -0.5 - side / PLACES, side - 0.5, PLACES + 1)
        for field, side in (("crossing_x", width), ("crossing_y", height))
    )
    lost = Descriptor(
        lambda outcomes: boats - outcomes["attackers_left"], -0.5, boats + 0.5, min(boats + 1, 6)
    )
    time = Descriptor(operator.itemgetter("seconds"), 0, scenario.time_limit, 5)
    return {"crossing_x": across, "crossing_y": down, "boats_lost": lost, "seconds": time}


def variation(scenario: Scenario) -> Variation:
    """Return how the attackers' genomes are made."""
    teams = Teams(scenario, 0)
    return Variation(teams.founders, teams.children)
