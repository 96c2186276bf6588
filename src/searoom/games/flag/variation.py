"""Where one side's genomes come from: founders, and the children of parents."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from searoom.evolution.method import Genomes
from searoom.evolution.team_operators import choose_members, exchange_rows, mutate_teams
from searoom.games.flag.scenario import STATION_GENES, STATIONS, Scenario
from searoom.games.flag.station_files import count_gene, place_gene
from searoom.games.flag.stations import CUE, GAP, STEPS, UNTIL, USE, X, Y
from searoom.games.flag.tactic import MAX_WEIGHT
from searoom.genes import GeneTable
from searoom.spatial.terrain import terrain_from_rows

Random = np.random.Generator
# [genome, boat, gene], of one station of each boat
Stations = NDArray[np.int64]

# In a level, the shares of children whose stations change, and whose weights do. Some have both.
STATION_RATE, WEIGHT_RATE = 0.65, 0.5
AGAIN = 0.35
# Of the time limit: a new wait ends before this, and a nudge moves one by up to that.
LATEST, WAIT_NUDGE = 0.65, 0.06
PLACE_NUDGE = 8  # hundredths of the sea


class Teams:
    def __init__(self, scenario: Scenario, seat: int) -> None:
        assert scenario.size is not None
        self._scenario, self._seat = scenario, seat
        boats, self._weights = scenario.fleet(seat).count, scenario.station_columns.start
        self._genes = GeneTable(boats, self._weights, -MAX_WEIGHT, MAX_WEIGHT)
        is_water = (
            terrain_from_rows(scenario.land) if scenario.land else np.ones(scenario.size[::-1])
        )
        self._places = place_gene(np.argwhere(is_water)[:, ::-1], np.array(scenario.size))
        # A cue is worth more if it moves: it then comes and goes.
        guards = enumerate(
            scenario.defenders.boats, scenario.boat_count - len(scenario.defenders.boats)
        )
        moving = [number for number, boat in guards if boat.patrol or boat.chase]
        cues = np.array([*range(scenario.boat_count), *moving * 4]) + 1
        self._cues = count_gene(cues[cues <= STEPS])

    def founders(self, random: Random, count: int) -> Genomes:
        teams = np.zeros((count, self._genes.rows, self._scenario.column_count), np.int8)
        teams[:, :, : self._scenario.entity_count] = self._founding_rows(random, count)[:, None]
        if self._scenario.land:
            shore = _mild(random, (count, 1), 0.5), random.integers(MAX_WEIGHT, size=(count, 1))
            teams[:, :, self._scenario.shore_columns] = np.stack(shore, axis=-1)
        if self._scenario.has_groups:
            areas = teams[:, :, self._scenario.area_columns]
            areas[:] = _mild(random, areas.shape, 0.2) * (random.random((count, 1, 1)) < 0.5)
        for share in (0.9, 0.6, 0.4) if self._scenario.is_level else ():
            chosen = random.random(count) < share
            teams[chosen] = self._changed(random, teams[chosen], self._new_station)
        return teams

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
        if not self._scenario.is_level:
            return mutate_teams(random, genomes, self._genes)
        mutated, lot = genomes.copy(), random.random(len(genomes))
        turn = np.flatnonzero(lot >= 1 - WEIGHT_RATE)
        weights = mutated[turn, :, : self._weights]
        mutated[turn, :, : self._weights] = mutate_teams(random, weights, self._genes)
        turn = np.flatnonzero(lot < STATION_RATE)
        while len(turn):
            mutated[turn] = self._mutate_stations(random, mutated[turn])
            turn = turn[random.random(len(turn)) < AGAIN]
        return mutated

    def _mutate_stations(self, random: Random, genomes: Genomes) -> Genomes:
        shares = {
            self._new_station: 0.2,
            _nudge_place: 0.25,
            _nudge_wait: 0.2,
            _new_wait: 0.1,
            self._new_cue: 0.08,
            _clear: 0.07,
            None: 0.1,
        }
        drawn = random.choice(len(shares), len(genomes), p=list(shares.values()))
        for number, operator in enumerate(shares):
            if (its := drawn == number).any():
                before = genomes[its]
                genomes[its] = (
                    self._changed(random, before, operator) if operator else _follow(random, before)
                )
        return genomes

    def _changed(
        self, random: Random, genomes: Genomes, operator: Callable[[Random, Stations], Stations]
    ) -> Genomes:
        """Change one station alike for all of the boats, for some, or for those that share it."""
        count, boats = genomes.shape[:2]
        each, slot = np.arange(count), random.integers(STATIONS, size=count)
        stations = genomes[:, :, self._weights :].reshape(count, boats, STATIONS, STATION_GENES)
        before = stations[each, :, slot].astype(np.int64)
        model = before[each, random.integers(boats, size=count), None]
        is_party = random.random((count, 1)) < 0.4
        members = np.where(is_party, (before == model).all(2), choose_members(random, count, boats))
        after = self._genes.clip(operator(random, before.copy()))
        stations[each, :, slot] = np.where(members[:, :, None], after, before)
        genomes[:, :, self._weights :] = stations.reshape(count, boats, STATIONS * STATION_GENES)
        return genomes

    def _new_station(self, random: Random, stations: Stations) -> Stations:
        stations[:] = 0
        stations[..., USE] = np.where(random.random((len(stations), 1)) < 0.15, -1, 1)
        stations[..., [X, Y]] = self._places[
            random.integers(len(self._places), size=(len(stations), 1))
        ]
        waits = random.random((len(stations), 1, 1)) < 0.6
        return np.where(waits, _new_wait(random, stations.copy()), stations)

    def _new_cue(self, random: Random, stations: Stations) -> Stations:
        shape = len(stations), 1
        stations[..., CUE] = random.choice(self._cues, shape) * (random.random(shape) < 0.75)
        stations[..., GAP] = random.integers(4, 30, shape) * random.choice([-1, 0, 1, 1], shape)
        return _in_use(stations)


def _in_use(stations: Stations) -> Stations:
    """A boat that has no such station gets one, where it is."""
    stations[..., USE] -= stations[..., USE] == 0
    return stations


def _nudge_place(random: Random, stations: Stations) -> Stations:
    steps = random.integers(-PLACE_NUDGE, PLACE_NUDGE, (len(stations), 1, 2), endpoint=True)
    stations[..., [X, Y]] += steps * (stations[..., USE, None] > 0)
    return stations


def _new_wait(random: Random, stations: Stations) -> Stations:
    stations[..., UNTIL] = count_gene(random.integers(int(LATEST * STEPS), size=(len(stations), 1)))
    return _in_use(stations)


def _nudge_wait(random: Random, stations: Stations) -> Stations:
    most = int(WAIT_NUDGE * STEPS)
    steps = random.integers(1, most, (len(stations), 1), endpoint=True)
    steps *= random.choice([-1, 1], steps.shape)
    stations[..., UNTIL] = count_gene((stations[..., UNTIL] % (STEPS + 1) + steps).clip(0, STEPS))
    return _in_use(stations)


def _clear(random: Random, stations: Stations) -> Stations:
    return np.zeros_like(stations)


def _follow(random: Random, genomes: Genomes) -> Genomes:
    """Give some boats all the genes of another, so that they join it."""
    count, boats = genomes.shape[:2]
    models = genomes[np.arange(count), random.integers(boats, size=count), None]
    return np.where(choose_members(random, count, boats)[:, :, None], models, genomes)


def _mild(random: Random, shape: tuple[int, ...], share: float) -> Genomes:
    """Return weights that bend a route, but seldom outdo the flag. All but `share` are 0."""
    return random.integers(-12, 20, shape, endpoint=True) * (random.random(shape) < share)
