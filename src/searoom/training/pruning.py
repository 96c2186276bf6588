"""When a run ends, replace its champion with a simpler one that plays as well."""

import functools
import math
from collections.abc import Callable, Sequence

import numpy as np

from searoom._seeds import game_seeds
from searoom.arena.family import Prunes
from searoom.arena.game import Game
from searoom.arena.match import Outcomes, Player, PlayerFactory, play, steps_in
from searoom.evolution.method import Floats
from searoom.runs.metadata import Json
from searoom.runs.progress import Listener, Progress
from searoom.runs.store import RunStore
from searoom.runs.workers import Workers
from searoom.training.champions import has_both_sides
from searoom.training.players import PlayerSpec
from searoom.training.series import Pairing, Series, outcomes_of
from searoom.training.starts import opponents_of

# The whole champion and each simpler one play one game for so many of training.
TRAINING_PER_GAME = 60
# By the game's seats. With few games, luck would pass a worse player; those for two are slow.
LEAST_GAMES = {1: 120, 2: 24}
# The games in which the family watches the champion, or more if that leaves out a pairing.
WATCHED_GAMES = 8


def prune_champion(
    games: Sequence[Game],
    rivals: Sequence[PlayerSpec],
    store: RunStore,
    jitter: float,
    workers: Workers,
    tell: Listener,
) -> int:
    """Crown the simplest player whose fitness is no less on the same games. Return their steps.

    These games are outside the budget and the digest, and a longer run goes on from the whole
    champion. Their seeds are neither training's nor the verdict's.
    """
    metadata, game = store.metadata(), games[0]
    family, whole = game.family_named(metadata.family), metadata.champion
    is_start = whole in metadata.start_documents.values()
    if not isinstance(family, Prunes) or has_both_sides(whole) or is_start:
        return 0
    count = max(metadata.games // TRAINING_PER_GAME, LEAST_GAMES[game.seats])
    opponents = opponents_of(game, rivals, metadata, whole)
    # With fewer games than pairings, the last opponents and scenarios would never be met.
    count = max(min(count, game.info.fresh_games), len(opponents) * len(games) * game.seats)
    trial = _Trial(games, opponents, (count, metadata.seed + 2, jitter), workers)
    tell(Progress(0, 1, "pruning the champion"))
    simpler = family.simpler(whole, functools.partial(trial.show, whole))
    bar = trial.fitness(whole) if simpler else np.empty(0)
    for number, document in enumerate(simpler, start=1):
        tell(Progress(number, len(simpler) + 1, "pruning the champion"))
        leads = trial.fitness(document) - bar
        # Half of all equal players would fail by chance, so the two mildest may trail a little.
        allowance = leads.std() / math.sqrt(len(leads)) if number >= len(simpler) - 1 else 0.0
        if leads.mean() >= -allowance:
            handed_back = metadata.handed_back | {metadata.games: document}
            store.update(champion=document, handed_back=handed_back)
            break
    return trial.steps


class _Trial:
    """Every player gets the same scenarios, seats, opponents and seeds."""

    def __init__(
        self,
        games: Sequence[Game],
        opponents: Sequence[Sequence[PlayerSpec]],
        terms: tuple[int, int, float],
        workers: Workers,
    ) -> None:
        self._games, self._opponents, self._terms, self._workers = games, opponents, terms, workers
        self.steps = 0

    def _pairings(self, document: Json) -> list[Pairing]:
        player, seats = PlayerSpec("a finalist", document), range(self._games[0].seats)
        return [
            pairing
            for others in self._opponents
            for pairing in Series.of(self._games, [player, *others], seats, self._terms).pairings
        ]

    def fitness(self, document: Json) -> Floats:
        pairings = self._pairings(document)
        outcomes = self._counted(outcomes_of(Series(pairings, *self._terms), self._workers))
        parts = [
            game.fitness(outcomes[number :: len(pairings)], seat)
            for number, (game, _, seat) in enumerate(pairings)
        ]
        return np.concatenate(parts)

    def show(self, document: Json, watch: Callable[[Player], None]) -> None:
        """Play in this process, and by the match loop, since a quicker way may skip the player."""
        pairings, (count, seed, jitter) = self._pairings(document), self._terms
        seeds = game_seeds(seed, "pruning", 0, min(max(WATCHED_GAMES, len(pairings)), count))
        for number, game_seed in enumerate(seeds.tolist()):
            game, factories, seat = pairings[number % len(pairings)]
            with game.guarded(game_seed):
                match, watched = game.start(game_seed, jitter), _watched(factories[seat], watch)
                play(match, [watched if at == seat else one for at, one in enumerate(factories)])
                self._counted(match.outcome)

    def _counted(self, outcomes: Outcomes) -> Outcomes:
        self.steps += steps_in(outcomes) or 0
        return outcomes


def _watched(factory: PlayerFactory, watch: Callable[[Player], None]) -> PlayerFactory:
    def make() -> Player:
        watch(player := factory.make())
        return player

    return PlayerFactory("the champion", make)
