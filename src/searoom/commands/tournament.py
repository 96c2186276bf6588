"""`searoom tournament`: play every pair, rank the players, and probe them for weaknesses."""

import dataclasses
import itertools
import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from searoom._files import PathLike
from searoom.arena.game import Game, check_playable
from searoom.arena.registry import ScenarioLike, open_scenarios
from searoom.arena.user_player import LoadedPlayer
from searoom.commands.evolve import RunResult, check_shared_terms, evolve
from searoom.commands.report import short_names
from searoom.errors import InputError, StorageError
from searoom.reports.intervals import Floats, WinRate
from searoom.reports.nash import nash_mixture
from searoom.reports.pages import render_page
from searoom.reports.ratings import StartEffects, ratings
from searoom.reports.standings import Exploit, Standings
from searoom.runs.folders import REPLAY
from searoom.runs.outputs import Outputs
from searoom.runs.progress import Listener, listening
from searoom.runs.workers import Workers
from searoom.training.arguments import checked_games, checked_jitter, checked_seed
from searoom.training.match_runner import open_workers
from searoom.training.players import PlayerLike, PlayerSpec, find_player
from searoom.training.series import GAMES, POINTS, WINS, MatchStats, Series, play_series
from searoom.training.starts import find_start

MAX_PLAYERS = 100
GAMES_EACH = 100
PAGE, TABLE = "tournament.html", "tournament.csv"

Terms = tuple[int, int, float]  # games for each score, seed, jitter


class Results(NamedTuple):
    scores: dict[tuple[int, int], WinRate]  # by pair, the first being the earlier listed
    starts: StartEffects


def tournament(
    *scenarios: ScenarioLike,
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

    `exploit` evolves a best response to each player, from scratch and from that player, in that
    many games each. In a game for one, all play the same starts, and a pair's point goes to the
    one that wins where the other fails.
    """
    maps, seed = open_scenarios(scenarios), checked_seed(seed)
    jitter = maps[0].info.default_jitter if jitter is None else checked_jitter(jitter)
    check_playable(maps, jitter)
    field = _field(maps[0], players, needs_pair=exploit is None)
    exploit = None if exploit is None else _checked_exploit(exploit, maps)
    shares = len(field) if maps[0].seats == 1 else math.comb(len(field), 2)
    pairings = len(maps) * maps[0].seats
    each = _games_each(games, shares, pairings)
    if _must_repeat(maps[0], field, jitter):
        each = pairings  # more would only repeat these
    _claim(out)
    with open_workers(workers, scheduler, maps[0], field) as pool, listening(progress) as tell:
        play = _same_starts if maps[0].seats == 1 else _round_robin
        results = play(maps, field, (each, seed, jitter), pool, tell)
    standings = _standings(maps, field, results, shares * each, (each, seed, jitter))
    _write(standings, out)
    how = {"seed": seed, "workers": workers, "scheduler": scheduler, "progress": progress}
    for number, player in enumerate(players if exploit else (), start=1):
        folder = None if out is None else Path(out, f"response-{number}")
        standings.exploitability.append(_exploit(scenarios, player, exploit, jitter, folder, how))
        _write(standings, out)
    return dataclasses.replace(standings, page=None if out is None else Path(out, PAGE))


def _must_repeat(game: Game, field: Sequence[PlayerSpec], jitter: float) -> bool:
    return not (jitter or game.info.has_chance or any(one.source is not None for one in field))


def _exploit(
    scenarios: Sequence[ScenarioLike],
    player: PlayerLike,
    games: int | None,
    jitter: float,
    out: Path | None,
    how: Mapping[str, Any],
) -> Exploit:
    """Search from scratch, and from the player too if it has a genome. Return the better."""
    settings: dict[str, Any] = {"self_play": False, "jitter": jitter}
    terms = {"games": games, "against": [player], **how}
    responses = {"scratch": evolve(*scenarios, out=out, settings=settings, **terms)}
    if _can_start(open_scenarios(scenarios)[0], player):
        # There is one start, so one lineage makes the most of the games.
        settings |= {"lineages": 1, "specialists": 0}
        folder = out and out.with_name(f"{out.name}-from-player")
        responses["the player"] = evolve(
            *scenarios, start=player, out=folder, settings=settings, **terms
        )
    found = [_measured(scenarios, player, *one, jitter, how) for one in responses.items()]
    best = max(found, key=lambda exploit: exploit.score.rate)
    return dataclasses.replace(best, by_start={one.start: one.score.rate for one in found})


def _can_start(game: Game, player: PlayerLike) -> bool:
    try:
        return bool(find_start(game, player))
    except InputError:
        return False


def _measured(
    scenarios: Sequence[ScenarioLike],
    player: PlayerLike,
    start: str,
    response: RunResult,
    jitter: float,
    how: Mapping[str, Any],
) -> Exploit:
    maps = open_scenarios(scenarios)
    pair = [find_player(maps[0], one) for one in (response.run, player)]
    fresh = _games_each(next(iter(response.verdict.win_rates.values())).games, 1, 2 * len(maps))
    if not jitter and pair[1].source is not None:  # a player in Python may have chance of its own
        fresh = max(fresh, _games_each(None, 1, 2 * len(maps)))
    with (
        open_workers(how["workers"], how["scheduler"], maps[0], pair) as pool,
        listening(how["progress"]) as tell,
    ):
        score = _round_robin(maps, pair, (fresh, how["seed"], jitter), pool, tell).scores[0, 1]
    bound = max(score.low - 0.5, 0.0)
    run = response.run
    return Exploit(pair[1].name, run, response.games, score, bound, run / REPLAY, start, {})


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


def _field(game: Game, players: Sequence[PlayerLike], *, needs_pair: bool) -> list[PlayerSpec]:
    if not isinstance(players, list | tuple) or not 1 + needs_pair <= len(players) <= MAX_PLAYERS:
        raise InputError(f"players: give a list of 2 to {MAX_PLAYERS}; or just 1, with exploit.")
    return [find_player(game, player) for player in players]


def _checked_exploit(games: int, maps: Sequence[Game]) -> int:
    if maps[0].seats == 1:
        raise InputError(f'exploit: "{maps[0].name}" has one player, so none can respond to it.')
    check_shared_terms(maps)
    return checked_games(games, "exploit")


def _games_each(games: int | None, shares: int, pairings: int) -> int:
    """Round down, so that every pair has each seat on each scenario as often."""
    if games is None or shares == 0:
        return math.ceil(GAMES_EACH / pairings) * pairings
    if checked_games(games) < shares * pairings:
        raise InputError(
            f"games: is the total, and {shares * pairings:,} is the least that lets all play "
            "each seat of each scenario."
        )
    return games // (shares * pairings) * pairings


def _round_robin(
    maps: Sequence[Game], field: Sequence[PlayerSpec], terms: Terms, pool: Workers, tell: Listener
) -> Results:
    pairs = list(itertools.combinations(range(len(field)), 2))
    if not pairs:
        return Results({}, StartEffects.unmeasured(len(field)))
    several = [Series.of(maps, [field[i], field[j]], [0, 1], terms) for i, j in pairs]
    played = play_series(several, pool, tell)
    games = played[0].by_block(GAMES)
    points = np.zeros((len(field), len(games)))
    for (first, second), stats in zip(pairs, played, strict=True):
        points[first] += stats.by_block(POINTS)
        points[second] += games - stats.by_block(POINTS)
    scores = {pair: stats.score for pair, stats in zip(pairs, played, strict=True)}
    return Results(scores, _unless_repeats(StartEffects.of_points(points, games), played))


def _same_starts(
    maps: Sequence[Game], field: Sequence[PlayerSpec], terms: Terms, pool: Workers, tell: Listener
) -> Results:
    several = [Series.of(maps, [player], [0], terms) for player in field]
    played = play_series(several, pool, tell)
    rates = [stats.win_rate for stats in played]
    scores = {
        (i, j): rates[i].on_same_starts_as(rates[j])
        for i, j in itertools.combinations(range(len(field)), 2)
    }
    wins = np.array([stats.by_block(WINS) for stats in played])
    starts = StartEffects.of_wins(wins, played[0].by_block(GAMES))
    return Results(scores, _unless_repeats(starts, played))


def _unless_repeats(starts: StartEffects, played: Sequence[MatchStats]) -> StartEffects:
    games_differ = any(stats.games_differ for stats in played)
    return starts if games_differ else StartEffects.unmeasured(len(starts.covariance))


def _with_copies_merged(field: Sequence[PlayerSpec], scores: Floats) -> Floats:
    """Average over the entries of one player, whom only luck would otherwise tell apart."""
    is_same = np.array([[_is_same_player(one, other) for one in field] for other in field])
    means = is_same / is_same.sum(axis=1, keepdims=True)
    return np.asarray(means @ scores @ means.T)


def _is_same_player(one: PlayerSpec, other: PlayerSpec) -> bool:
    if one.document is None and one.source is None:
        return one == other
    if isinstance(one.source, LoadedPlayer):
        return bool(one.source == other.source)
    return one.document == other.document and one.source is other.source


def _standings(
    maps: Sequence[Game], field: Sequence[PlayerSpec], results: Results, games: int, terms: Terms
) -> Standings:
    (each, seed, jitter), tables = terms, np.full((3, len(field), len(field)), 0.5)
    independent = np.ones((len(field), len(field)))
    for (row, column), score in results.scores.items():
        tables[:, row, column] = score.rate, score.low, score.high
        tables[:, column, row] = (score.games - score.wins) / each, 1 - score.high, 1 - score.low
        independent[row, column] = independent[column, row] = score.independent_games
    shares, low, high = tables.tolist()
    return Standings(
        scenario=", ".join(game.name for game in maps),
        players=[player.name for player in field],
        games=games,
        games_each=each,
        games_repeat=_must_repeat(maps[0], field, jitter)
        or any(score.has_repeats for score in results.scores.values()),
        score=shares,
        low=low,
        high=high,
        ratings=ratings(tables[0], independent, results.starts),
        nash=nash_mixture(_with_copies_merged(field, tables[0])).tolist(),
        exploitability=[],
        jitter=jitter,
        seed=seed,
        page=None,
    )


def _write(standings: Standings, out: PathLike | None) -> None:
    if out is None:
        return
    Outputs(Path(out)).write_csv(TABLE, standings.table())
    names = short_names(list(map(Path, standings.players)), standings.players)
    values = {"title": standings.scenario, "links": {"The table as CSV": TABLE}, "names": names}
    Outputs(Path(out)).write_text(PAGE, render_page(PAGE, standings=standings, **values))
