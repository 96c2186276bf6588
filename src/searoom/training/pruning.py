"""Find a simpler player that plays as well. When a run ends, it may become the champion."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence

from searoom.arena.family import Prunes
from searoom.arena.game import Game
from searoom.runs.metadata import Json
from searoom.runs.progress import Listener, Progress
from searoom.runs.store import RunStore
from searoom.runs.workers import Workers
from searoom.training.champions import has_both_sides
from searoom.training.players import PlayerSpec
from searoom.training.starts import opponents_of
from searoom.training.trial import Results, Setting, Trial

# The whole champion and each simpler one play one game for so many of training.
TRAINING_PER_GAME = 60
# By the game's seats. With few games, luck would pass a worse player; those for two are slow.
LEAST_GAMES = {1: 120, 2: 24}
NOTE = "pruning the champion"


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
    settings = [
        Setting.of(one, others, seat)
        for others, one, seat in itertools.product(opponents, games, range(game.seats))
    ]
    trial = Trial([settings], (count, metadata.seed + 2, jitter), workers)
    tell(Progress(0, 1, NOTE))
    simpler = family.simpler(whole, functools.partial(trial.show, whole))
    for number, (document, results, bar) in enumerate(checks(trial, whole, simpler, tell), start=1):
        leads = (results.fitness - bar.fitness).ravel()
        # Half of all equal players would fail by chance, so the two mildest may trail a little.
        allowance = leads.std() / math.sqrt(len(leads)) if number >= len(simpler) - 1 else 0.0
        if leads.mean() >= -allowance:
            handed_back = metadata.handed_back | {metadata.games: document}
            store.update(champion=document, handed_back=handed_back)
            break
    return trial.steps


def checks(
    trial: Trial, whole: Json, simpler: Sequence[Json], tell: Listener
) -> Iterator[tuple[Json, Results, Results]]:
    """Yield each simpler player with its results and the whole one's. Each plays when asked for."""
    bar = None
    for document in simpler:
        bar = bar or trial.play([whole], tell, NOTE)[0]
        yield document, trial.play([document], tell, NOTE)[0], bar
