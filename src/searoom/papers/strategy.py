"""The strategy paper's experiment (section VI), its sweep, and other methods beside it."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from searoom.arena.game import Game
from searoom.arena.registry import load_scenario, open_scenario, scenario_table
from searoom.papers.claims import Claim, Variant
from searoom.papers.findings import Findings, PaperFigure, Rows, share_text
from searoom.papers.paper_figures import Cycles, seeds_figure
from searoom.papers.strategy_claims import SHORT, History, judge, moving_mean
from searoom.papers.strategy_runs import OPPONENTS, Endings, Job, Run, meet
from searoom.reports.intervals import WinRate
from searoom.runs.progress import Listener, Progress
from searoom.runs.workers import Workers
from searoom.training.match_runner import open_workers
from searoom.training.players import PlayerSpec

SCENARIO = "lagoon/paper"
METHODS = ("paper", "random", "default")
TITLE = "Co-Evolving Influence Map Tree Based Strategy Game Players"
# The long moving mean takes in this share of a run.
LONG = 1 / 5
# Figure 9 has room for this many runs.
SHOWN = 5

Runs = Mapping[str, Sequence[Run]]
Pairings = Mapping[tuple[str, str], Endings]


class Scale(NamedTuple):
    first_seed: int  # the full run's lie apart from those that tests and development use
    seeds: int  # for the verdicts
    other_seeds: int  # for each other method, and each other row of the sweep
    games: int  # of training, in each run
    fresh_games: int  # of a champion against each opponent
    hand_coded_games: int  # for each pair of them


FULL, QUICK = Scale(200, 6, 2, 3000, 40, 240), Scale(0, 2, 2, 25, 2, 2)


class Condition(NamedTuple):
    """What a set of runs shares."""

    game: Game
    method: str
    settings: dict[str, Any]


def reproduce_strategy(folder: Path, quick: bool, workers: int | None, tell: Listener) -> Findings:
    scale, conditions = QUICK if quick else FULL, _conditions()
    with open_workers(workers, None, conditions["paper"].game) as pool:
        runs = _finish_all(_jobs(conditions, scale), folder / "runs", pool, tell)
        hard, soft = (_pairings(conditions[n].game, scale, pool) for n in ("paper", "soft-base"))
    claims, history = _claims(runs["paper"], hard), _history(runs["paper"])
    return Findings(
        title=f"Reproducing “{TITLE}”",
        method=f"{scale.seeds} runs of the paper's method on {SCENARIO}, each of "
        f"{scale.games:,} games.",
        claims=claims,
        comparison=[_compared(method, runs[method]) for method in METHODS],
        comparison_note="The champions' share of the points on fresh games: the mean over seeds.",
        figures=_plates(history, scale.first_seed),
        tables=_tables(runs, {"paper": hard, "soft-base": soft}),
        sweep=[
            Variant("Calibrated", "as above", claims),
            Variant("Base", "soft, as on classic", _claims(runs["soft-base"], soft)),
            Variant("Genes", "all", _claims(runs["all-genes"], hard)),
        ],
        sweep_note=f"Each changed row is {scale.other_seeds} runs, which decide little.",
    )


def _conditions() -> dict[str, Condition]:
    game = open_scenario(SCENARIO)
    return {method: Condition(game, method, {}) for method in METHODS} | {
        "soft-base": Condition(_with_soft_base(), "paper", {}),
        "all-genes": Condition(game, "paper", {"genes": "all"}),
    }


def _with_soft_base() -> Game:
    """The headquarters has the built-in catalogue's health and gun."""
    table, source = scenario_table(SCENARIO)
    del table["changes"]["buildings"]["headquarters"]["health"]
    del table["changes"]["weapons"]["citadel"]
    return load_scenario(table, source)


def _jobs(conditions: Mapping[str, Condition], scale: Scale) -> list[Job]:
    return [
        Job(name, *condition, scale.first_seed + number, scale.games, scale.fresh_games)
        for name, condition in conditions.items()
        for number in range(scale.seeds if name == "paper" else scale.other_seeds)
    ]


def _finish_all(jobs: Sequence[Job], folder: Path, pool: Workers, tell: Listener) -> Runs:
    def show(done: int, played: int) -> None:
        job = jobs[done]
        note = f"{job.name}, seed {job.seed}"
        tell(Progress(done * job.games + played, len(jobs) * job.games, note))

    runs: dict[str, list[Run]] = {job.name: [] for job in jobs}
    for done, job in enumerate(jobs):
        runs[job.name].append(job.finish(folder, pool, functools.partial(show, done)))
    return runs


def _pairings(game: Game, scale: Scale, pool: Workers) -> Pairings:
    return {
        pair: meet(
            game, list(map(PlayerSpec, pair)), scale.hand_coded_games, scale.first_seed, pool
        )
        for pair in itertools.combinations(OPPONENTS[::-1], 2)
    }


def _history(runs: Sequence[Run]) -> History:
    return History.of([run.benchmarks for run in runs])


def _claims(runs: Sequence[Run], pairings: Pairings) -> list[Claim]:
    balanced = {name: pairings["balanced", name] for name in OPPONENTS[:-1]}
    pairs = {name: WinRate.of(one.points, one.games) for name, one in balanced.items()}
    endings = [Endings.total([run.endings[name] for name in OPPONENTS]) for run in runs]
    return judge(_history(runs), pairs, endings)


def _compared(method: str, runs: Sequence[Run]) -> dict[str, str]:
    return {"Method": method, "Runs": str(len(runs))} | {
        f"Against {name}": share_text(r.endings[name].points / r.endings[name].games for r in runs)
        for name in runs[0].endings
    }


def _labels(name: str, run: Run) -> dict[str, Any]:
    return {"runs": name, "method": name if name in METHODS else "paper", "seed": run.seed}


def _tables(runs: Runs, pairings: Mapping[str, Pairings]) -> dict[str, Rows]:
    return {
        "benchmarks.csv": [
            {"runs": name, **row}
            for name, some in runs.items()
            if some[0].benchmarks
            for row in _history(some).rows([run.seed for run in some])
        ],
        "champions.csv": [
            _labels(name, run) | {"opponent": opponent, **endings._asdict()}
            for name, some in runs.items()
            for run in some
            for opponent, endings in run.endings.items()
        ],
        "self-play.csv": [
            _labels(name, run) | run.self_play._asdict()
            for name, some in runs.items()
            for run in some
        ],
        "hand-coded.csv": [
            {"game": name, "player": player, "opponent": opponent, **endings._asdict()}
            for name, some in pairings.items()
            for (player, opponent), endings in some.items()
        ],
    }


def _plates(history: History, first_seed: int) -> list[PaperFigure]:
    long, played = max(round(LONG * len(history.games)), 1), "Games played"
    scores, wins = (history.by_opponent(values, long) for values in (history.scores, history.wins))
    mix = moving_mean(history.mix, SHORT)
    shares = np.moveaxis(mix / mix.sum(axis=-1, keepdims=True).clip(1e-9), -1, 0)
    by_kind = dict(zip(history.kinds, shares, strict=True))
    first_wins = history.by_opponent(history.wins[:SHOWN], SHORT)
    cycles = Cycles(history.games, first_wins, by_kind, first_seed)
    return [
        PaperFigure(
            "figure-7.png",
            "Figure 7: the score, or total income, of five random members against each hand-coded "
            "player. Each point is a mean over a fifth of the run.",
            seeds_figure(history.games, scores, (played, "Total income")),
        ),
        PaperFigure(
            "figure-8.png",
            "Figure 8: their wins in the same games.",
            seeds_figure(history.games, wins, (played, "Games won"), is_share=True),
        ),
        PaperFigure(
            "figure-9.png",
            f"Figure 9: wins with less averaging, over {SHORT} benchmarks, and what was built. "
            f"Each of the first {cycles.seeds} runs stands alone, as a mean would hide cycles.",
            cycles.plate(),
            [cycles.panel(seed) for seed in range(cycles.seeds)],
        ),
    ]
