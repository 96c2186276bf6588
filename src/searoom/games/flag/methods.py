"""The flag game's genes and its methods, for attackers alone or for both sides."""

import functools
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from searoom._files import Number, Whole
from searoom.arena.match import wins
from searoom.errors import InputError
from searoom.evolution.breeders import Breeder, Genetic, Lottery
from searoom.evolution.generational import (
    Breeding,
    Population,
    genetic_algorithm,
    random_search,
    two_populations,
)
from searoom.evolution.league import League, LeagueSettings, Variation
from searoom.evolution.method import Genomes, Measures
from searoom.evolution.problem import Problem, Space
from searoom.evolution.scripts import Script, Scripted
from searoom.evolution.searching import Search, SearchSettings
from searoom.evolution.team_operators import exchange_rows, mutate_teams
from searoom.games.contract import Training
from searoom.games.flag.fitness import Rewards, margin_fitness, paper_fitness
from searoom.games.flag.scenario import MAX_SIDE, Scenario
from searoom.games.flag.tactic import MAX_WEIGHT
from searoom.games.settings import checked_settings, refuse_rivals
from searoom.genes import GeneTable

DESCRIPTIONS = {
    "default": "Finds tactics that still win when the starts move, or the enemy changes its own.",
    "paper": "The genetic algorithm and fitness of Avery, Louis and Avery, on fixed starts.",
    "random": "Random search.",
}
MAX_GENES_HELD = 2**25

Jitter = Annotated[Number, Field(ge=0, le=MAX_SIDE)]


class DefaultSettings(LeagueSettings):
    jitter: Jitter = 1.0


class RandomSettings(Rewards, Population):
    jitter: Jitter = 0.0


class GeneticSettings(RandomSettings, Breeding):
    """Random search's settings, and how to breed."""


class DuelSettings(SearchSettings):
    population: Whole = Field(default=24, ge=8, le=1000)
    lineages: Whole = Field(default=4, ge=1, le=64)
    games_each: Whole = Field(default=8, ge=1, le=1000)
    season: Whole = Field(default=30, ge=1, le=10_000)
    play_off: Whole = Field(default=200, ge=2, le=10_000)
    jitter: Jitter = 1.0


class PaperDuelSettings(GeneticSettings):
    starts: Whole = Field(default=5, ge=1, le=1000)  # each against a random opponent


Settings = DefaultSettings | RandomSettings | DuelSettings
_SETTINGS: dict[int, dict[str, type[Settings]]] = {
    1: {"default": DefaultSettings, "paper": GeneticSettings, "random": RandomSettings},
    2: {"default": DuelSettings, "paper": PaperDuelSettings, "random": DuelSettings},
}


def gene_tables(scenario: Scenario) -> list[GeneTable]:
    boats = [len(scenario.fleet(seat).at) for seat in range(1 + scenario.defenders.moves)]
    return [GeneTable(rows, scenario.boat_count + 1, -MAX_WEIGHT, MAX_WEIGHT) for rows in boats]


def new_problem(scenario: Scenario, seed: int, rivals: int) -> Problem:
    spaces = [Space.of_table(table) for table in gene_tables(scenario)]
    return Problem(spaces, _measures(len(spaces), margin_fitness, scenario), seed, rivals)


def _measures(seats: int, fitness: Any, *terms: Any) -> list[Measures]:
    return [
        Measures(functools.partial(fitness, *terms, seat), functools.partial(wins, seat=seat))
        for seat in range(seats)
    ]


def prepare(
    method: str, settings: Mapping[str, Any], scenario: Scenario, problem: Problem
) -> Training:
    chosen, genes = (
        checked_settings(_SETTINGS[problem.seats], method, settings),
        gene_tables(scenario),
    )
    if isinstance(chosen, RandomSettings):
        refuse_rivals(method, problem)
        chosen = type(chosen)(**scenario.paper.model_dump() | chosen.model_dump(exclude_unset=True))
        measures = _measures(problem.seats, paper_fitness, scenario, chosen)
        problem = Problem(problem.spaces, measures, problem.seed)
    _check_size(
        getattr(chosen, "islands", getattr(chosen, "lineages", 1)) * chosen.population,
        max(g.rows for g in genes),
        genes[0],
    )
    script = _script(method, chosen, genes, problem)
    search = Scripted(script, problem.measures[0].fitness, problem.seats)
    return Training(search, chosen.model_dump(), chosen.jitter)


def _script(method: str, settings: Settings, genes: list[GeneTable], problem: Problem) -> Script:
    measures, seed = problem.measures[0], problem.seed
    match settings:
        case DefaultSettings():
            variation = Variation(
                functools.partial(founders, genes[0], 0), functools.partial(children, genes[0])
            )
            return League(variation, measures, settings, seed).script()
        case DuelSettings():
            sides = range(problem.seats)
            breeders = [functools.partial(_breeder, method, settings, genes, n) for n in sides]
            return Search(problem, breeders, settings).script()
        case PaperDuelSettings():
            return two_populations(problem, genes, settings)
        case GeneticSettings():
            return genetic_algorithm(genes[0], measures, settings, seed)
    return random_search(genes[0], measures, settings, seed)


def _breeder(
    method: str,
    settings: DuelSettings,
    genes: list[GeneTable],
    side: int,
    space: Space,
    random: np.random.Generator,
) -> Breeder:
    terms = space, random, settings.population
    if method == "random":
        return Lottery(*terms)
    return Genetic(
        *terms,
        founders=functools.partial(founders, genes[side], side * genes[0].rows),
        crossover=exchange_rows,
        mutation=functools.partial(mutate_teams, genes=genes[side]),
    )


def _check_size(genomes: int, rows: int, genes: GeneTable) -> None:
    if genomes * rows * genes.columns > MAX_GENES_HELD:
        raise InputError(
            f"population: {genomes:,} genomes of {rows * genes.columns:,} genes are over the "
            f"limit of {MAX_GENES_HELD:,} genes at once. Choose a smaller population."
        )


def founders(genes: GeneTable, own: int, random: np.random.Generator, count: int) -> Genomes:
    """Start all boats of a team alike: drawn to the flag, and minding about half the enemies.

    Most teams are also drawn to one boat, and half shun one. That is the seed of a rally: all
    gather on the first, and set off together when the second arrives and cancels its pull.
    `own` is the column of the team's first boat.
    """
    row = genes.draw(random, count, genes.columns)
    row = np.where(random.random(row.shape) < 0.6, np.abs(row), row)
    row[random.random(row.shape) < 0.5] = 0
    row[:, own : own + genes.rows] = 0
    for share, low, high in ((0.5, 1, MAX_WEIGHT), (0.7, -MAX_WEIGHT, -20)):
        teams = np.flatnonzero(random.random(count) < share)
        boats = own + random.integers(genes.rows, size=len(teams))
        row[teams, boats] = random.integers(low, high, len(teams), endpoint=True)
    row[:, -1] = random.integers(-40, -5, count, endpoint=True)
    return row[:, None].repeat(genes.rows, axis=1)


def children(
    genes: GeneTable, random: np.random.Generator, mothers: Genomes, fathers: Genomes
) -> Genomes:
    return mutate_teams(random, exchange_rows(random, mothers, fathers), genes)
