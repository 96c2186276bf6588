"""The flag game's genes, its two kinds of fitness, and its three methods."""

import functools
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from searoom._files import Document, Number, plain_name
from searoom.arena.match import Outcomes, wins
from searoom.errors import InputError
from searoom.evolution.generational import Breeding, Population, genetic_algorithm, random_search
from searoom.evolution.league import League, LeagueSettings, Variation
from searoom.evolution.method import Genomes, Measures, Method, Scripted
from searoom.evolution.team_operators import exchange_rows, mutate_teams
from searoom.games.flag.scenario import MAX_SIDE, PaperSettings, Scenario
from searoom.games.flag.tactic import MAX_WEIGHT
from searoom.genes import GeneTable

DESCRIPTIONS = {
    "default": "Finds a tactic that still wins when the starts move.",
    "paper": "The genetic algorithm and fitness of Avery, Louis and Avery, on fixed starts.",
    "random": "Random search with the paper's fitness, on fixed starts.",
}
WIN_SCORE = 1000
MAX_GENES_HELD = 2**25

Jitter = Annotated[Number, Field(ge=0, le=MAX_SIDE)]


class DefaultSettings(LeagueSettings):
    jitter: Jitter = 1.0


class RandomSettings(PaperSettings, Population):
    # The paper gives no size for this reward.
    all_sunk_bonus: Number = Field(default=100.0, ge=0, le=1e6)
    jitter: Jitter = 0.0


class GeneticSettings(RandomSettings, Breeding):
    """Random search's settings, and how to breed."""


_SETTINGS: dict[str, type[Document]] = {
    "default": DefaultSettings,
    "paper": GeneticSettings,
    "random": RandomSettings,
}


def prepare(
    method: str, settings: Mapping[str, Any], scenario: Scenario, seed: int
) -> tuple[Method, DefaultSettings | RandomSettings]:
    """Return a method that is ready to be asked, and the settings that it runs with."""
    genes = GeneTable(len(scenario.attackers.at), scenario.boat_count + 1, -MAX_WEIGHT, MAX_WEIGHT)
    source = f"settings of the method {method}"
    _check_owner(method, settings)
    if method == "default":
        ours = DefaultSettings.checked(settings, source)
        _check_size(ours.islands * ours.population, genes)
        measures = Measures(functools.partial(margin_fitness, scenario), wins)
        variation = Variation(
            functools.partial(founders, genes), functools.partial(children, genes)
        )
        return Scripted(League(variation, measures, ours, seed).script(), measures.fitness), ours
    kind = GeneticSettings if method == "paper" else RandomSettings
    given = kind.checked(settings, source).model_dump(exclude_unset=True)
    chosen = kind.checked({**scenario.paper.model_dump(), **given}, source)
    _check_size(chosen.population, genes)
    measures = Measures(functools.partial(paper_fitness, scenario, chosen), wins)
    if isinstance(chosen, GeneticSettings):
        return Scripted(genetic_algorithm(genes, measures, chosen, seed), measures.fitness), chosen
    return Scripted(random_search(genes, measures, chosen, seed), measures.fitness), chosen


def _check_owner(method: str, settings: Mapping[str, Any]) -> None:
    for key in map(plain_name, settings):
        owners = [name for name, kind in _SETTINGS.items() if key in kind.model_fields]
        if owners and method not in owners:
            raise InputError(f"{key}: is a setting of --method {owners[0]}, not of {method}.")


def _check_size(genomes: int, genes: GeneTable) -> None:
    if genomes * genes.rows * genes.columns > MAX_GENES_HELD:
        raise InputError(
            f"population: {genomes:,} genomes of {genes.rows * genes.columns:,} genes are over the "
            f"limit of {MAX_GENES_HELD:,} genes at once. Choose a smaller population."
        )


def paper_fitness(
    scenario: Scenario, settings: RandomSettings, outcomes: Outcomes
) -> NDArray[np.float64]:
    """winScore + fWeight × friendlyCount − eWeight × enemyCount + time, and the all-sunk bonus.

    Time left counts only on a win; otherwise being sunk quickly would pay.
    """
    fitness: NDArray[np.float64] = (
        wins(outcomes) * (WIN_SCORE + scenario.time_limit - outcomes["seconds"])
        + settings.friend_weight * outcomes["attackers_left"]
        - settings.enemy_weight * outcomes["defenders_left"]
        + settings.all_sunk_bonus * (outcomes["defenders_left"] == 0)
    )
    return fitness


def margin_fitness(scenario: Scenario, outcomes: Outcomes) -> NDArray[np.float64]:
    """Score a win by its margin, and a loss by how near it came. Any win beats any loss.

    A win with health to spare is likely to be one on other starts too, so the margin tells in a
    few games what a count of wins would need hundreds for.
    """
    attackers, defenders = scenario.attackers, scenario.defenders
    health = outcomes["attacker_health"] / (attackers.health * len(attackers.at))
    time_left = 1 - outcomes["seconds"] / scenario.time_limit
    offsets = np.subtract(attackers.at, scenario.flag)
    voyage = max(float(np.sqrt((offsets * offsets).sum(axis=1).min())), 1.0)
    progress = np.maximum(1 - outcomes["nearest"] / voyage, 0)
    wrecked = len(defenders.at) - outcomes["defender_health"] / defenders.health
    fitness: NDArray[np.float64] = (
        wins(outcomes) * (1 + health + 0.1 * time_left)
        + 0.3 * progress
        + 0.03 * np.minimum(wrecked / len(attackers.at), 1)
    )
    return fitness


def founders(genes: GeneTable, random: np.random.Generator, count: int) -> Genomes:
    """Start all boats of a team alike: drawn to the flag, and minding about half the defenders.

    Most teams are also drawn to one boat, and half shun one. That is the seed of a rally: all
    gather on the first, and set off together when the second arrives and cancels its pull.
    """
    row = genes.draw(random, count, genes.columns)
    row = np.where(random.random(row.shape) < 0.6, np.abs(row), row)
    row[random.random(row.shape) < 0.5] = 0
    row[:, : genes.rows] = 0
    for share, low, high in ((0.5, 1, MAX_WEIGHT), (0.7, -MAX_WEIGHT, -20)):
        teams = np.flatnonzero(random.random(count) < share)
        boats = random.integers(genes.rows, size=len(teams))
        row[teams, boats] = random.integers(low, high, len(teams), endpoint=True)
    row[:, -1] = random.integers(-40, -5, count, endpoint=True)
    return row[:, None].repeat(genes.rows, axis=1)


def children(
    genes: GeneTable, random: np.random.Generator, mothers: Genomes, fathers: Genomes
) -> Genomes:
    return mutate_teams(random, exchange_rows(random, mothers, fathers), genes)
