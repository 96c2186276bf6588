"""Measure a champion on games that it was not chosen on, beside the built-in players."""

from searoom.analysis.summary import Verdict
from searoom.arena.match import Entrant
from searoom.arena.replay import Replay
from searoom.arena.rts_replay import RtsReplay
from searoom.experiments.progress import Listener, Progress
from searoom.experiments.series import Series, Tally, play_series, typical_replay
from searoom.games.contract import Game
from searoom.runs.workers import Workers

FRESH_GAMES = 1000


def judge_champion(
    game: Game, champion: Entrant, seed: int, jitter: float, workers: Workers, tell: Listener
) -> tuple[Verdict, Replay | RtsReplay]:
    """Play the very games of `searoom match` with this seed, so that anyone can check them."""

    def judge(series: Series) -> Tally:
        note = f"judging {series.entrants[0].name}"
        return play_series(
            series, FRESH_GAMES, workers, lambda t: tell(Progress(t.games, FRESH_GAMES, note))
        )

    series = Series(game, [champion], seed, jitter)
    tally = judge(series)
    rates = {champion.name: tally.win_rate}
    for name in game.players:
        baseline = Series(game, [game.builtin_player(name, 0)], seed, jitter)
        rates[name] = judge(baseline).win_rate
    as_written = play_series(Series(game, [champion], seed, 0.0), 1, workers)
    replay = typical_replay(series, tally)
    planners = replay.entities if isinstance(replay, Replay) else []
    plan = {entity.name: entity.mind.plan for entity in planners if entity.mind}
    return Verdict(jitter, rates, as_written.ends[0] == 1, plan), replay
