"""Play a player's games under watch, and count its habits."""

import functools
from collections.abc import Sequence

from searoom._seeds import game_seeds
from searoom.arena.catalogue import Catalogue
from searoom.arena.game import Game
from searoom.arena.match import play
from searoom.errors import InputError
from searoom.imai.features import features_of
from searoom.reports.game_log import GameLog, WatchedMatch
from searoom.reports.habits import Habits
from searoom.runs.progress import Listener, Progress
from searoom.runs.workers import Workers, in_order
from searoom.training.players import PlayerSpec
from searoom.training.series import Pairing
from searoom.training.trial import Setting, watched_factories

# Each game's purchases are compared with every other's.
MAX_WATCHED = 2000


def catalogue_of(game: Game) -> Catalogue:
    if game.catalogue is None:
        raise InputError(
            f"The game {game.info.name} has no catalogue, from which habits are read. "
            "To see what its players do, use `searoom match --replay`."
        )
    return game.catalogue


def count_habits(
    games: Sequence[Game],
    player: PlayerSpec,
    opponents: Sequence[PlayerSpec],
    terms: tuple[int, int, float],
    workers: Workers,
    tell: Listener,
) -> Habits:
    """`terms` are the games in all, the seed and the jitter. A game for one has no opponents."""
    (count, seed, jitter), catalogue = terms, catalogue_of(games[0])
    field, seats = [[one] for one in opponents] or [[]], games[0].seats

    @functools.cache
    def pairing(opponent: int, seat: int, scenario: int) -> Pairing:
        game = games[scenario]
        return Setting.of(game, field[opponent], seat).pairing(player.seated(game, seat))

    def pairing_in(number: int) -> Pairing:
        """All opponents get the same seats and scenarios, so that matchups can be compared."""
        turn, opponent = divmod(number, len(field))
        return pairing(opponent, turn % seats, turn // seats % len(games))

    seeds = enumerate(game_seeds(seed, "habits", 0, count).tolist())
    jobs = (functools.partial(_watch, pairing_in(number), one, jitter) for number, one in seeds)
    names, played = [one.name for one in opponents] or ["the game"], dict[str, list[GameLog]]()
    for number, log in enumerate(in_order(workers, jobs)):
        played.setdefault(names[number % len(names)], []).append(log)
        tell(Progress(number + 1, count, "watching its habits"))
    return Habits.of(played, catalogue, features_of(catalogue))


def _watch(pairing: Pairing, seed: int, jitter: float) -> GameLog:
    game, _, seat = pairing
    with game.guarded(seed):
        match = WatchedMatch(game.start(seed, jitter), seat, catalogue_of(game))
        play(match, watched_factories(pairing, match.note_player))
    return match.log()
