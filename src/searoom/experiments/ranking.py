"""`searoom tournament`: play every pair, rank the players, and probe them for weaknesses."""

import dataclasses
import itertools
import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from searoom._files import replacing, write_text
from searoom.analysis.intervals import WinRate
from searoom.analysis.pages import render_page
from searoom.analysis.ratings import nash_mixture, ratings
from searoom.analysis.standings import Exploit, Standings, write_standings
from searoom.errors import InputError, StorageError
from searoom.experiments.arguments import PathLike, checked_games, checked_jitter, checked_seed
from searoom.experiments.evolving import check_shared_terms, evolve
from searoom.experiments.players import Contender, PlayerLike, find_player
from searoom.experiments.progress import Listener, Progress, listening
from searoom.experiments.reporting import short_names
from searoom.experiments.series import Series, tallies
from searoom.experiments.venue import open_workers
from searoom.games.contract import Game
from searoom.games.registry import open_scenarios
from searoom.runs.workers import Workers

MAX_PLAYERS = 100
GAMES_EACH = 100
PAGE, TABLE = "tournament.html", "tournament.csv"

Scores = dict[tuple[int, int], WinRate]  # by pair, the first being the earlier listed
Terms = tuple[int, int, float]  # games for each score, seed, jitter


def tournament(
    *scenarios: PathLike,
    players: Sequence[PlayerLike],
    games: int | None = None,
    exploit: int | None = None,
    jitter: float | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Listener | bool = True,
) -> Standings:
    """Share `games` among all pairs, which change seats and go round the scenarios.

    `exploit` evolves a best response to each player in that many more games. In a game for one,
    all play the same starts, and a pair's point goes to the one that wins where the other fails.
    """
    maps, seed = open_scenarios(scenarios), checked_seed(seed)
    jitter = maps[0].default_jitter if jitter is None else checked_jitter(jitter)
    field = _field(maps[0], players, needs_pair=exploit is None)
    exploit = None if exploit is None else _checked_exploit(exploit, maps)
    shares = len(field) if maps[0].seats == 1 else math.comb(len(field), 2)
    tables = len(maps) * maps[0].seats
    each = _games_each(games, shares, tables)
    if not (jitter or maps[0].has_chance or any(one.source is not None for one in field)):
        each = tables  # more would repeat these, and narrow the intervals falsely
    _claim(out)
    with open_workers(workers, scheduler, maps[0], field) as pool, listening(progress) as tell:
        play = _same_starts if maps[0].seats == 1 else _round_robin
        scores = play(maps, field, (each, seed, jitter), pool, tell)
    standings = _standings(maps, field, scores, shares * each, (each, seed, jitter))
    _write(standings, out)
    how = {"seed": seed, "workers": workers, "scheduler": scheduler, "progress": progress}
    for number, player in enumerate(players if exploit else (), start=1):
        folder = None if out is None else Path(out, f"response-{number}")
        standings.exploitability.append(_exploit(scenarios, player, exploit, jitter, folder, how))
        _write(standings, out)
    return dataclasses.replace(standings, page=None if out is None else Path(out, PAGE))


def _exploit(
    scenarios: Sequence[PathLike],
    player: PlayerLike,
    games: int | None,
    jitter: float,
    out: Path | None,
    how: Mapping[str, Any],
) -> Exploit:
    settings = {"self_play": False, "jitter": jitter}
    response = evolve(*scenarios, games=games, out=out, settings=settings, against=[player], **how)
    fresh = max(next(iter(response.verdict.win_rates.values())).games, 2 * len(scenarios))
    met = tournament(*scenarios, players=[response.run, player], games=fresh, jitter=jitter, **how)
    score = WinRate.of(round(2 * met.score[0][1] * met.games) / 2, met.games)
    return Exploit(met.players[1], response.run, response.games, score, max(score.low - 0.5, 0.0))


def _claim(out: PathLike | None) -> None:
    """Find out before the games whether their result can be kept."""
    if out is None:
        return
    if any(os.path.lexists(Path(out, name)) for name in (PAGE, TABLE, "response-1")):
        raise InputError(f"{out} holds a tournament already. Choose another --out.")
    try:
        Path(out).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"{out}: cannot be made a folder: {error.strerror}.") from None


def _field(game: Game, players: Sequence[PlayerLike], *, needs_pair: bool) -> list[Contender]:
    if not isinstance(players, list | tuple) or not 1 + needs_pair <= len(players) <= MAX_PLAYERS:
        raise InputError(f"players: give a list of 2 to {MAX_PLAYERS}; or just 1, with exploit.")
    return [find_player(game, player) for player in players]


def _checked_exploit(games: int, maps: Sequence[Game]) -> int:
    if maps[0].seats == 1:
        raise InputError(f'exploit: "{maps[0].name}" has one player, so none can respond to it.')
    check_shared_terms(maps)
    return checked_games(games, "exploit")


def _games_each(games: int | None, shares: int, tables: int) -> int:
    """Round down, so that every pair has each seat on each scenario as often."""
    if games is None or shares == 0:
        return math.ceil(GAMES_EACH / tables) * tables
    if checked_games(games) < shares * tables:
        raise InputError(
            f"games: is the total, and {shares * tables:,} is the least that lets all play "
            "each seat of each scenario."
        )
    return games // (shares * tables) * tables


def _round_robin(
    maps: Sequence[Game], field: Sequence[Contender], terms: Terms, pool: Workers, tell: Listener
) -> Scores:
    pairs = list(itertools.combinations(range(len(field)), 2))
    several = [Series.of(maps, [field[i], field[j]], [0, 1], terms) for i, j in pairs]
    played = tallies(several, pool, lambda done, total, _: tell(Progress(done, total)))
    return {pair: tally.score for pair, tally in zip(pairs, played, strict=True)}


def _same_starts(
    maps: Sequence[Game], field: Sequence[Contender], terms: Terms, pool: Workers, tell: Listener
) -> Scores:
    """A win that both have, or neither, is a draw. So only each player's count of wins matters."""
    several = [Series.of(maps, [player], [0], terms) for player in field]
    played = tallies(several, pool, lambda done, total, _: tell(Progress(done, total)))
    return {
        (i, j): WinRate.of((terms[0] + played[i].ends[0] - played[j].ends[0]) / 2, terms[0])
        for i, j in itertools.combinations(range(len(field)), 2)
    }


def _standings(
    maps: Sequence[Game], field: Sequence[Contender], scores: Scores, games: int, terms: Terms
) -> Standings:
    (each, seed, jitter), tables = terms, np.full((3, len(field), len(field)), 0.5)
    for (row, column), score in scores.items():
        other = WinRate.of(score.games - score.wins, score.games)
        tables[:, row, column] = score.rate, score.low, score.high
        tables[:, column, row] = other.rate, other.low, other.high
    shares, low, high = tables.tolist()
    return Standings(
        scenario=", ".join(game.name for game in maps),
        players=[player.name for player in field],
        games=games,
        games_each=each,
        score=shares,
        low=low,
        high=high,
        ratings=ratings(tables[0], each, seed),
        nash=nash_mixture(tables[0]).tolist(),
        exploitability=[],
        jitter=jitter,
        seed=seed,
        page=None,
    )


def _write(standings: Standings, out: PathLike | None) -> None:
    if out is None:
        return
    with replacing(Path(out, TABLE)) as file:
        write_standings(file, standings)
    names = short_names(list(map(Path, standings.players)), standings.players)
    values = {"title": standings.scenario, "links": {"The table as CSV": TABLE}, "names": names}
    write_text(Path(out, PAGE), render_page(PAGE, standings=standings, **values))
