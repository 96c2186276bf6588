"""Where one side's genomes come from: founders, and the children of parents."""

import numpy as np

from searoom.evolution.method import Genomes
from searoom.evolution.team_operators import exchange_rows, mutate_teams
from searoom.games.flag.scenario import Scenario
from searoom.games.flag.station_operators import Random, StationOperators
from searoom.games.flag.tactic import MAX_WEIGHT
from searoom.genes import GeneTable

# In a level, the shares of children whose stations change, and whose weights do. Some have both.
STATION_RATE, WEIGHT_RATE = 0.65, 0.5


class Teams:
    def __init__(self, scenario: Scenario, seat: int) -> None:
        self._scenario, self._seat = scenario, seat
        boats, weights = scenario.fleet(seat).count, scenario.station_columns.start
        self._genes = GeneTable(boats, weights, -MAX_WEIGHT, MAX_WEIGHT)
        self._stations = StationOperators(scenario, seat) if scenario.is_level else None

    def founders(self, random: Random, count: int) -> Genomes:
        teams = np.zeros((count, self._genes.rows, self._scenario.column_count), np.int8)
        teams[:, :, : self._scenario.entity_count] = self._founding_rows(random, count)[:, None]
        if self._scenario.land:
            shore = _mild(random, (count, 1), 0.5), random.integers(MAX_WEIGHT, size=(count, 1))
            teams[:, :, self._scenario.shore_columns] = np.stack(shore, axis=-1)
        if self._scenario.has_groups:
            areas = teams[:, :, self._scenario.area_columns]
            areas[:] = _mild(random, areas.shape, 0.2) * (random.random((count, 1, 1)) < 0.5)
        return self._stations.found(random, teams) if self._stations else teams

    def _founding_rows(self, random: Random, count: int) -> Genomes:
        """Start all boats of a team alike: drawn to the flags, and minding about half the enemies.

        Most teams are also drawn to one boat, and half shun one. That is the seed of a rally: all
        gather on the first, and set off together when the second arrives and cancels its pull.
        A level has stations for that, so there few teams have it.
        """
        scenario, genes = self._scenario, self._genes
        own, rallying = self._seat * scenario.attackers.count, 0.2 if scenario.is_level else 1
        row = genes.draw(random, count, scenario.entity_count)
        row = np.where(
            random.random(row.shape) < (0.9 if scenario.is_level else 0.6), np.abs(row), row
        )
        row[random.random(row.shape) < 0.5] = 0
        row[:, own : own + genes.rows] = 0
        for share, low, high in ((0.5, 1, MAX_WEIGHT), (0.7, -MAX_WEIGHT, -20)):
            chosen = np.flatnonzero(random.random(count) < share * rallying)
            boats = own + random.integers(genes.rows, size=len(chosen))
            row[chosen, boats] = random.integers(low, high, len(chosen), endpoint=True)
        flags = row[:, scenario.flag_columns]
        flags[:] = random.integers(
            *((-50, -25) if scenario.is_level else (-40, -5)), flags.shape, endpoint=True
        )
        return row

    def children(self, random: Random, mothers: Genomes, fathers: Genomes) -> Genomes:
        return self.mutate(random, exchange_rows(random, mothers, fathers))

    def mutate(self, random: Random, genomes: Genomes) -> Genomes:
        if self._stations is None:
            return mutate_teams(random, genomes, self._genes)
        mutated, lot = genomes.copy(), random.random(len(genomes))
        weights, chosen = mutated[..., : self._genes.columns], lot >= 1 - WEIGHT_RATE
        weights[chosen] = mutate_teams(random, weights[chosen], self._genes)
        mutated[lot < STATION_RATE] = self._stations.mutate(random, mutated[lot < STATION_RATE])
        return mutated


def _mild(random: Random, shape: tuple[int, ...], share: float) -> Genomes:
    """Return weights that bend a route, but seldom outdo the flag. All but `share` are 0."""
    return random.integers(-12, 20, shape, endpoint=True) * (random.random(shape) < share)
