"""Mutations of a team's stations. As with weights, each changes several boats alike."""

import functools
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from searoom.evolution.method import Genomes
from searoom.evolution.team_operators import choose_members
from searoom.games.flag.scenario import STATION_GENES, STATIONS, Scenario
from searoom.games.flag.station_files import count_gene, place_gene
from searoom.games.flag.stations import CUE, GAP, STEPS, UNTIL, USE, X, Y
from searoom.spatial.terrain import terrain_from_rows

Random = np.random.Generator
Floats = NDArray[np.float64]
# [genome, boat, gene], of one station of each boat
Stations = NDArray[np.int64]

# The shares of founders that get a first new station, a second and a third; and a lure.
STATION_FOUNDERS, LURE_FOUNDERS = (0.9, 0.6, 0.4), 0.3
# The chance that one mutation is followed by another.
AGAIN = 0.35
# Of the time limit: a new wait ends before this, and a nudge moves one by up to that.
LATEST, WAIT_NUDGE = 0.65, 0.06
PLACE_NUDGE = 8  # hundredths of the sea


class StationOperators:
    """Its methods take whole genomes, which they may overwrite."""

    def __init__(self, scenario: Scenario, seat: int) -> None:
        self._size, self._first = np.array(scenario.size), scenario.station_columns.start
        self._home = np.mean(scenario.attackers.places, axis=0)
        land = scenario.land
        is_water = terrain_from_rows(land) if land else np.ones(self._size[::-1])
        self._places = place_gene(np.argwhere(is_water)[:, ::-1], self._size)
        guards = scenario.defenders.boats
        self._chasers = [boat for boat in guards if boat.chase and not seat]
        # A cue that moves comes and goes, so it is drawn more often.
        numbered = enumerate(guards, scenario.boat_count - len(guards))
        moving = [number for number, boat in numbered if boat.patrol or boat.chase]
        cues = np.array([*range(scenario.boat_count), *moving * 4]) + 1
        self._cues = count_gene(cues[cues <= STEPS])

    def found(self, random: Random, teams: Genomes) -> Genomes:
        for share in STATION_FOUNDERS:
            chosen = random.random(len(teams)) < share
            teams[chosen] = self._changed(random, teams[chosen], self._new_station)
        if self._chasers:
            chosen = random.random(len(teams)) < LURE_FOUNDERS
            teams[chosen] = self._lure(random, teams[chosen])
        return teams

    def mutate(self, random: Random, genomes: Genomes) -> Genomes:
        turn = np.arange(len(genomes))
        while len(turn):
            genomes[turn] = self._mutate_once(random, genomes[turn])
            turn = turn[random.random(len(turn)) < AGAIN]
        return genomes

    def _mutate_once(self, random: Random, genomes: Genomes) -> Genomes:
        changes = {
            self._new_station: 4,
            _nudge_place: 6,
            _nudge_wait: 4,
            _new_wait: 2,
            self._new_cue: 2,
            _clear: 1,
        }
        operators: dict[Callable[[Random, Genomes], Genomes], int] = {
            functools.partial(self._changed, operator=one): odds for one, odds in changes.items()
        }
        operators |= {_follow: 2, self._lure: 2 * bool(self._chasers)}
        odds = np.array(list(operators.values()))
        drawn = random.choice(len(odds), len(genomes), p=odds / odds.sum())
        for number, operator in enumerate(operators):
            if (its := drawn == number).any():
                genomes[its] = operator(random, genomes[its])
        return genomes

    def _lure(self, random: Random, genomes: Genomes) -> Genomes:
        """Send one boat into a guard's sight and out again, and hold the rest back until then.

        None of those three steps is of use alone, so small changes would seldom find them.
        """
        count, boats = genomes.shape[:2]
        lure, rest = np.zeros((2, count, STATIONS, STATION_GENES), np.int64)
        stations = lure[:, 0], lure[:, 1], rest[:, 0]
        for station, points in zip(stations, self._lure_points(random, count), strict=True):
            cells = points.round().clip(0, self._size - 1).astype(np.int64)
            station[:, USE], station[:, [X, Y]] = 1, place_gene(cells, self._size)
        lure[:, 1, UNTIL] = count_gene(STEPS)
        rest[:, 0, UNTIL] = count_gene(random.integers(int(LATEST * STEPS), size=count))
        is_lure = np.arange(boats) == random.integers(boats, size=(count, 1))
        is_held = ~is_lure & (random.random((count, 1)) < 0.5)
        own = genomes[:, :, self._first :]
        for chosen, genes in ((is_held, rest), (is_lure, lure)):
            own[:] = np.where(chosen[..., None], genes.reshape(count, 1, own.shape[2]), own)
        return genomes

    def _lure_points(self, random: Random, count: int) -> tuple[Floats, Floats, Floats]:
        """Return where the lure is seen, where it flees to, and where the rest lie out of sight."""
        drawn = random.integers(len(self._chasers), size=count)
        posts = np.array([guard.at for guard in self._chasers])[drawn]
        sight = np.array([guard.chase for guard in self._chasers])[drawn, None]
        near, far, aside = (
            _unit(_unit(self._home - posts) + random.uniform(-spread, spread, (count, 2)))
            for spread in (1, 1, 1.5)
        )
        return (
            posts + near * sight * random.uniform(0.5, 0.9, (count, 1)),
            posts + _unit(near + far) * sight * 2.5,
            posts + aside * sight * random.uniform(1.2, 1.6, (count, 1)),
        )

    def _changed(
        self, random: Random, genomes: Genomes, operator: Callable[[Random, Stations], Stations]
    ) -> Genomes:
        """Change one station alike for all of the boats, for some, or for those that share it."""
        count, boats = genomes.shape[:2]
        each, slot = np.arange(count), random.integers(STATIONS, size=count)
        stations = genomes[:, :, self._first :].reshape(count, boats, STATIONS, STATION_GENES)
        before = stations[each, :, slot].astype(np.int64)
        model = before[each, random.integers(boats, size=count), None]
        is_party = random.random((count, 1)) < 0.4
        members = np.where(is_party, (before == model).all(2), choose_members(random, count, boats))
        after = operator(random, before.copy()).clip(-STEPS // 2, STEPS // 2)
        stations[each, :, slot] = np.where(members[:, :, None], after, before)
        genomes[:, :, self._first :] = stations.reshape(count, boats, STATIONS * STATION_GENES)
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


def _unit(vectors: Floats) -> Floats:
    lengths = np.sqrt((vectors * vectors).sum(axis=1, keepdims=True))
    return np.asarray(vectors / np.maximum(lengths, 1e-9))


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
