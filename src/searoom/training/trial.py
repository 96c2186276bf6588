"""Compare players by giving each the same scenarios, seats, opponents and seeds."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from searoom._seeds import game_seeds
from searoom.arena.game import Game
from searoom.arena.match import Outcomes, Player, PlayerFactory, play, steps_in, wins
from searoom.evolution.method import Floats
from searoom.runs.metadata import Json
from searoom.runs.progress import Listener
from searoom.runs.workers import Workers
from searoom.training.players import PlayerSpec
from searoom.training.series import Pairing, Series, outcomes_by_series

# The games in which a family watches a player, or more if that leaves out a setting.
WATCHED_GAMES = 8


class Setting(NamedTuple):
    """A game that lacks only the player who is on trial."""

    game: Game
    opponents: Sequence[PlayerFactory]  # none in a game for one
    seat: int

    @classmethod
    def of(cls, game: Game, opponents: Sequence[PlayerSpec], seat: int) -> Self:
        return cls(game, [one.seated(game, 1 - seat) for one in opponents], seat)

    def pairing(self, player: PlayerFactory) -> Pairing:
        return Pairing(self.game, [player, *self.opponents][:: -1 if self.seat else 1], self.seat)


class Results(NamedTuple):
    """Each is by series, and then by seed."""

    outcomes: Outcomes
    points: Floats
    fitness: Floats


def spread_settings(
    games: Sequence[Game], opponents: Sequence[Sequence[PlayerSpec]], seat: int, most: int
) -> list[Setting]:
    """Change both scenario and opponent from each to the next, so that a few games meet most."""
    count, settings = len(games), []
    for number in range(min(count * len(opponents), most)):
        others = opponents[(number % count + number // count) % len(opponents)]
        settings.append(Setting.of(games[number % count], others, seat))
    return settings


class Trial:
    """Each of `series` goes round its settings, and all of them play the same seeds."""

    def __init__(
        self, series: Sequence[Sequence[Setting]], terms: tuple[int, int, float], workers: Workers
    ) -> None:
        """`terms` are the games of each series, the seed and the jitter."""
        self._series, self._terms, self._workers = series, terms, workers
        self.games = self.steps = 0

    @classmethod
    def in_both_seats(
        cls,
        games: Sequence[Game],
        opponents: Sequence[Sequence[PlayerSpec]],
        terms: tuple[int, int, float],
        workers: Workers,
    ) -> Self:
        """Play each seed from every seat. A player then scores exactly half against itself."""
        seats = range(games[0].seats)
        series = [spread_settings(games, opponents, seat, terms[0]) for seat in seats]
        return cls(series, terms, workers)

    def _pairings(self, document: Json) -> list[list[Pairing]]:
        seated = functools.cache(PlayerSpec("a finalist", document).seated)
        return [[one.pairing(seated(one.game, one.seat)) for one in row] for row in self._series]

    def play(self, documents: Sequence[Json], tell: Listener, note: str) -> list[Results]:
        several = [Series(row, *self._terms) for one in documents for row in self._pairings(one)]
        played = np.array(outcomes_by_series(several, self._workers, tell, note))
        self._count(played.ravel())
        return list(map(self._results, played.reshape(len(documents), len(self._series), -1)))

    def _results(self, outcomes: Outcomes) -> Results:
        results = Results(outcomes, np.empty(outcomes.shape), np.empty(outcomes.shape))
        for row, settings in enumerate(self._series):
            for number, (game, _, seat) in enumerate(settings[: outcomes.shape[1]]):
                own = row, slice(number, None, len(settings))
                results.points[own] = wins(outcomes[own], seat)
                results.fitness[own] = game.fitness(outcomes[own], seat)
        return results

    def show(self, document: Json, watch: Callable[[Player], None]) -> None:
        """Play in this process, and by the match loop, since a quicker way may skip the player."""
        pairings, (count, seed, jitter) = self._pairings(document)[0], self._terms
        seeds = game_seeds(seed, "pruning", 0, min(max(WATCHED_GAMES, len(pairings)), count))
        for number, game_seed in enumerate(seeds.tolist()):
            pairing = pairings[number % len(pairings)]
            with pairing.game.guarded(game_seed):
                match = pairing.game.start(game_seed, jitter)
                play(match, watched_factories(pairing, watch))
                self._count(match.outcome)

    def _count(self, outcomes: Outcomes) -> None:
        self.games += len(outcomes)
        self.steps += steps_in(outcomes) or 0


def watched_factories(pairing: Pairing, watch: Callable[[Player], None]) -> list[PlayerFactory]:
    """Show `watch` the player whose results are counted, when it is made."""
    factories = list(pairing.factories)
    factory = factories[pairing.seat]

    def make() -> Player:
        watch(player := factory.make())
        return player

    factories[pairing.seat] = dataclasses.replace(factory, make=make)
    return factories
