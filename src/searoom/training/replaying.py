"""Show a game of a series, and claim no more for it than is so."""

import dataclasses
import math

from searoom.arena.game import GameInfo
from searoom.arena.replay import Replay
from searoom.training.series import Counted, MatchStats, Series, counted, replay_of

# A player whose chance we cannot seed gets this many tries to end a game as it did before.
MAX_TRIES = 20
# A replay's times are rounded.
SAME_SECONDS = 0.051


def replay_like(series: Series, game: Counted) -> Replay:
    """Play a game again until it has the same winner. After MAX_TRIES, it may have another."""
    for _ in range(MAX_TRIES):
        replay = replay_of(series, game.number)
        if replay.winner == game.winner:
            break
    return replay


def typical_replay(stats: MatchStats) -> Replay:
    return _captioned_replay(stats, stats.typical)


def numbered_replay(stats: MatchStats, number: int) -> Replay:
    """`number` counts from 0, and may lie beyond the games that were counted."""
    (outcome,) = stats.series.play(number, number + 1)
    return _captioned_replay(stats, counted(number, outcome))


def _captioned_replay(stats: MatchStats, shown: Counted) -> Replay:
    series = stats.series
    game, factories, seat = series.pairings[shown.number % len(series.pairings)]
    replay = replay_like(series, shown)
    starts = f"{_starts(game.info, series.jitter)} (seed {series.seed})"
    keeps_seat = all(pairing.seat == seat for pairing in series.pairings)
    whose = game.info.sides[seat] if keeps_seat else f"the {factories[seat].label}"
    won = f"{whose.capitalize()} won {stats.ends[0]:,}"
    if not _is_same_game(replay, shown):
        caption = (
            f"An extra game{starts}: a player has chance of its own, so no game repeats. "
            f"{won} of the {stats.games:,} that were counted."
        )
    elif shown.number < stats.games:
        tally = f" {won} of the {stats.games:,} games." if stats.games > 1 else ""
        caption = f"Game {shown.number + 1:,} of {stats.games:,}{starts}.{tally}"
    else:
        caption = f"Game {shown.number + 1:,}{starts}. {won} of the first {stats.games:,}."
    return dataclasses.replace(replay, caption=caption)


def _starts(info: GameInfo, jitter: float) -> str:
    if jitter:
        return f", with starts moved by up to {jitter:g} cell{'' if jitter == 1 else 's'}"
    # A game that has chance and takes no jitter may draw its own starts.
    return "" if info.has_chance and not info.default_jitter else ", with starts as written"


def _is_same_game(replay: Replay, game: Counted) -> bool:
    is_as_long = math.isclose(replay.times[-1], game.seconds, abs_tol=SAME_SECONDS)
    return replay.winner == game.winner and is_as_long
