"""`searoom match`: play players on a scenario, and count the wins."""

from dataclasses import dataclass
from pathlib import Path

from searoom._files import write_text
from searoom.analysis.intervals import WinRate
from searoom.arena.match import DRAW
from searoom.errors import InputError
from searoom.experiments.arguments import (
    PathLike,
    checked_games,
    checked_jitter,
    checked_seed,
    page_path,
)
from searoom.experiments.players import PlayerLike, find_player
from searoom.experiments.progress import Listener, Progress, listening
from searoom.experiments.series import Series, play_series, typical_replay
from searoom.games.contract import Game
from searoom.games.registry import open_scenario
from searoom.runs.workers import Workers, worker_count


@dataclass(frozen=True)
class MatchResult:
    scenario: str
    sides: tuple[str, str]
    players: list[str]  # by seat
    games: int
    wins: tuple[int, int]  # by seat
    draws: int
    win_rate: WinRate  # the first seat's
    means: dict[str, list[float]]  # of the game's own measures at the end, by seat
    jitter: float
    seed: int
    games_differ: bool
    game_seconds: float  # simulated, summed
    digest: str  # a hash of every outcome, in order
    replay: Path | None


def match(
    scenario: PathLike,
    *players: PlayerLike,
    games: int = 100,
    jitter: float | None = None,
    seed: int = 0,
    workers: int | None = None,
    replay: PathLike | None = None,
    progress: Listener | bool = True,
) -> MatchResult:
    """Play `games` games, the first player in the first seat.

    `jitter` moves every start by up to that many cells on each axis; the default is the game's.
    `replay` names an HTML file for the first game that has the most common result.
    """
    games, seed = checked_games(games), checked_seed(seed)
    page = None if replay is None else page_path(replay)
    game = open_scenario(scenario)
    jitter = game.default_jitter if jitter is None else checked_jitter(jitter)
    _check_seats(game, len(players))
    entrants = [find_player(game, player, seat) for seat, player in enumerate(players)]
    series = Series(game, entrants, seed, jitter)

    # Users' players need not be safe on several threads.
    threads = 1 if any(entrant.is_users for entrant in entrants) else worker_count(workers)
    with Workers(threads, game.task_games) as pool, listening(progress) as tell:
        tally = play_series(
            series,
            games,
            pool,
            lambda t: tell(Progress(t.games, games, f"wins {t.win_rate.rate:.0%}")),
        )
    if page:
        from searoom.viewer import render_replay

        write_text(page, render_replay(typical_replay(series, tally)))
    return MatchResult(
        scenario=game.name,
        sides=game.sides,
        players=[entrant.name for entrant in entrants],
        games=games,
        wins=(tally.ends[0], tally.ends[1]),
        draws=tally.ends[DRAW],
        win_rate=tally.win_rate,
        means=tally.means,
        jitter=jitter,
        seed=seed,
        games_differ=jitter > 0 or game.has_chance,
        game_seconds=tally.game_seconds,
        digest=tally.digest,
        replay=page,
    )


def _check_seats(game: Game, count: int) -> None:
    if count != game.seats:
        wanted = " and one for ".join(game.sides[: game.seats])
        raise InputError(f'"{game.name}" takes one player for {wanted}; {count} were given.')
