"""The tactics paper's experiments (section IV), with random search and the default beside them."""

import bisect
import collections
import itertools
import operator
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from searoom.analysis.findings import Findings, Plate, Rows, share_text
from searoom.analysis.plates import seeds_plate
from searoom.analysis.sea_charts import mind_chart
from searoom.arena.replay import Replay
from searoom.experiments.papers.tactics_claims import Runs, judge
from searoom.experiments.papers.tactics_runs import CURVES, WATCH_EVERY, Job, Run, watched
from searoom.experiments.progress import Listener, Progress
from searoom.games.registry import open_scenario
from searoom.runs.workers import Threads, in_order

TITLE = "Evolving Spatial Tactics using Influence Maps"
METHODS = ("paper", "random", "default")
# The games in one of the paper's generations.
GENERATION = {"line": 10, "screen": 10, "two-rows": 20, "nine": 20, "leader": 20, "duel": 100}


class Scale(NamedTuple):
    seeds: int
    generations: int
    duel_generations: int
    fresh_games: int

    def games(self, scenario: str) -> int:
        generations = self.duel_generations if scenario == "duel" else self.generations
        return generations * GENERATION[scenario]


FULL, QUICK = Scale(30, 100, 31, 100), Scale(2, 6, 6, 4)


def reproduce_tactics(folder: Path, quick: bool, workers: int | None, tell: Listener) -> Findings:
    scale = QUICK if quick else FULL
    runs = _finish_all(folder / "runs", scale, workers, tell)
    return Findings(
        title=f"Reproducing “{TITLE}”",
        method=f"{scale.seeds} runs of each method on each scenario, each for the games of "
        f"{scale.generations} of the paper's generations, or {scale.duel_generations} in the duel.",
        claims=judge(runs),
        comparison=[_compared(scenario, runs) for scenario in GENERATION],
        comparison_note="The runs whose champion wins from the starts as written; then the "
        "champions' mean wins on fresh starts, which in the duel are both sides' against the "
        "built-in players. So few games are at most one generation of the default, so its figures "
        "come mostly from how it draws and races its first genomes.",
        plates=[*_examples(runs), _fitness_plate(runs)],
        tables={
            "champions.csv": _champion_rows(runs),
            "defences.csv": _defence_rows(runs),
            "generations.csv": _generation_rows(runs),
        },
    )


def _finish_all(folder: Path, scale: Scale, workers: int | None, tell: Listener) -> Runs:
    games = {scenario: open_scenario(f"flag/{scenario}") for scenario in GENERATION}
    jobs = [
        Job(games[name], name, method, seed, scale.games(name), scale.fresh_games, folder)
        for name, method, seed in itertools.product(GENERATION, METHODS, range(scale.seeds))
    ]
    runs, played = collections.defaultdict[tuple[str, str], list[Run]](list), 0
    with Threads(workers, 1) as pool:
        for run in in_order(pool, jobs):
            runs[run.scenario, run.method].append(run)
            played += run.games
            tell(Progress(played, sum(job.games for job in jobs), f"{run.scenario}, {run.method}"))
    return runs


def _compared(scenario: str, runs: Runs) -> dict[str, str]:
    row = {"Scenario": f"flag/{scenario}", "Games": f"{runs[scenario, 'paper'][0].games:,}"}
    for method in METHODS:
        some = runs[scenario, method]
        written = "" if scenario == "duel" else f"{sum(run.wins for run in some)} of {len(some)}; "
        row[method] = written + share_text(run.fresh_wins for run in some)
    return row


def _labels(run: Run) -> dict[str, Any]:
    return {"scenario": run.scenario, "method": run.method, "seed": run.seed}


def _champion_rows(runs: Runs) -> Rows:
    """A duel has no one game to tell of, so its other cells are empty."""
    rows = []
    for run in itertools.chain.from_iterable(runs.values()):
        rows.append(_labels(run) | {"games": run.games, "fresh_wins": run.fresh_wins})
        if run.ending:
            facts = "wins", "wins_alone", "early_wins", "early_losses"
            rows[-1] |= {fact: getattr(run, fact) for fact in facts} | run.ending
            rows[-1]["tactics"] = ", ".join(run.tactics)
    return rows


def _defence_rows(runs: Runs) -> Rows:
    return [
        _labels(run) | {"generation": number * WATCH_EVERY, "tactics": ", ".join(names)}
        for run in runs["duel", "paper"]
        for number, names in enumerate(run.defences, start=1)
    ]


def _generation_rows(runs: Runs) -> Rows:
    return [
        _labels(run) | {"generation": number} | dict(zip(CURVES, values, strict=True))
        for run in itertools.chain.from_iterable(runs.values())
        for number, values in enumerate(zip(*operator.itemgetter(*CURVES)(run.curves), strict=True))
    ]


def _fitness_plate(runs: Runs) -> Plate:
    paper, random = (
        np.array([run.curves["best_fitness"] for run in runs["nine", method]])
        for method in METHODS[:2]
    )
    lines = {"the paper's method": paper, "random search": np.maximum.accumulate(random, axis=1)}
    return Plate(
        "figure-8.png",
        "Figure 8: the best fitness so far against nine defenders, as a mean over the runs.",
        seeds_plate(np.arange(paper.shape[1]), lines, ("Generation", "Best fitness")),
    )


def _examples(runs: Runs) -> Iterator[Plate]:
    for number, scenario, wanted in ((2, "line", "dart"), (4, "screen", "decoy")):
        run, replay = _example(runs, scenario, wanted)
        yield _moment(number, run, replay, replay.captor or 0, replay.times[-1] / 2)
    run, replay = _example(runs, "two-rows", "chained objectives")
    chains = [tactic for tactic in replay.tactics if tactic.name == "chained objectives"]
    boat, turn = (chains[0].boats[0], chains[0].time) if chains else (0, replay.times[-1] / 2)
    yield _moment(6, run, replay, boat, turn / 2)
    yield _moment(7, run, replay, boat, min(turn + 0.5, replay.times[-1]))


def _example(runs: Runs, scenario: str, wanted: str) -> tuple[Run, Replay]:
    """Prefer a winner, then one of the paper's method, then one with the paper's tactic."""
    field: Sequence[Run] = [run for method in METHODS for run in runs[scenario, method]]
    run = max(field, key=lambda run: (run.wins, run.method == "paper", wanted in run.tactics))
    return run, watched(open_scenario(f"flag/{scenario}"), run.champion)


def _moment(number: int, run: Run, replay: Replay, boat: int, time: float) -> Plate:
    frame = bisect.bisect_left(replay.times, time)
    caption = (
        f"Figure {number}: the map of {replay.entities[boat].name} at {replay.times[frame]:g} s "
        f"in flag/{run.scenario}; blue attracts and orange repels. By the method “{run.method}”, "
        f"seed {run.seed}. {replay.result}. Tactics: {', '.join(run.tactics) or 'none named'}."
    )
    return Plate(f"figure-{number}.png", caption, mind_chart(replay, boat, frame))
