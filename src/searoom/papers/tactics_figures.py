"""The tactics paper's figures, drawn from our runs."""

import bisect
import itertools
from collections.abc import Iterator

import numpy as np

from searoom.arena.registry import open_scenario
from searoom.arena.replay import Replay
from searoom.games.flag.charts import plan_chart
from searoom.games.flag.tracks import boats_of, captor_of, plans_of
from searoom.papers.findings import PaperFigure
from searoom.papers.paper_figures import seeds_figure
from searoom.papers.tactics_claims import Runs
from searoom.papers.tactics_runs import Run, watched


def paper_figures(runs: Runs) -> list[PaperFigure]:
    return [*_examples(runs), _fitness_plate(runs)]


def _fitness_plate(runs: Runs) -> PaperFigure:
    paper, random = (
        np.array([run.curves["best_fitness"] for run in runs["nine", method]])
        for method in ("paper", "random")
    )
    lines = {"the paper's method": paper, "random search": np.maximum.accumulate(random, axis=1)}
    return PaperFigure(
        "figure-8.png",
        "Figure 8: the best fitness so far against nine defenders, as a mean over the runs.",
        seeds_figure(np.arange(paper.shape[1]), lines, ("Generation", "Best fitness")),
    )


def _examples(runs: Runs) -> Iterator[PaperFigure]:
    for number, scenario, wanted in ((2, "1", "dart"), (4, "2", "decoy")):
        run = _ranked(runs, scenario, wanted)[0]
        replay = _watched(run)
        yield _moment(number, run, replay, captor_of(replay) or 0, replay.times[-1] / 2)
    ranked = _ranked(runs, "3", "chained objectives")
    run = next((run for run in ranked if run.wins and _turn_to_flag(_watched(run))), ranked[0])
    replay = _watched(run)
    boat, turn = captor_of(replay) or 0, _turn_to_flag(replay) or replay.times[-1] / 2
    yield _moment(6, run, replay, boat, max(turn - 4, 0))
    yield _moment(7, run, replay, boat, turn)


def _ranked(runs: Runs, scenario: str, wanted: str) -> list[Run]:
    """Prefer a winner, then one of the paper's method, then one with the paper's tactic."""
    field = [run for (name, _), some in runs.items() if name == scenario for run in some]
    return sorted(
        field, key=lambda run: (not run.wins, run.method != "paper", wanted not in run.tactics)
    )


def _watched(run: Run) -> Replay:
    return watched(open_scenario(f"flag/paper-{run.scenario}"), run.champion)


def _turn_to_flag(replay: Replay) -> float:
    """Return when the flag-taker turned from a defender to the flag, or 0 if it never did."""
    captor, flag, defenders = captor_of(replay), len(replay.pieces) - 1, boats_of(replay, 1)
    plan = None if captor is None else plans_of(replay).profiles[captor].plan
    for before, after in itertools.pairwise(plan.routes if plan else ()):
        if before.objective in defenders and after.objective == flag:
            return replay.times[after.frame]
    return 0.0


def _moment(number: int, run: Run, replay: Replay, boat: int, time: float) -> PaperFigure:
    frame = bisect.bisect_left(replay.times, time)
    name = plans_of(replay).profiles[boat].name
    caption = (
        f"Figure {number}: the map of {name} at {replay.times[frame]:g} s "
        f"in flag/paper-{run.scenario}; blue attracts and orange repels. "
        f"By the method “{run.method}”, seed {run.seed}. {replay.result}. "
        f"Tactics: {', '.join(run.tactics) or 'none named'}."
    )
    return PaperFigure(f"figure-{number}.png", caption, plan_chart(replay, boat, frame))
