"""The tactics paper's experiments (section IV), with random search and the default beside them."""

import functools
import itertools
import operator
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from searoom.papers.claims import Variant
from searoom.papers.findings import Findings, Rows, share_text
from searoom.papers.tactics_claims import CLAIMS_SCENARIOS, FIRST_OF_2, Runs, judge
from searoom.papers.tactics_figures import paper_figures
from searoom.papers.tactics_runs import (
    CURVES,
    EARLY,
    WATCH_EVERY,
    Job,
    Run,
    fresh_wins,
)
from searoom.papers.tactics_sweep import CALIBRATED, CHANGES, Change
from searoom.runs.progress import Listener, Progress
from searoom.runs.workers import Threads, Workers, in_order
from searoom.training.players import PlayerSpec

TITLE = "Evolving Spatial Tactics using Influence Maps"
METHODS = ("paper", "random", "default")
RULES = ("rush", "convoy")
# The games in one of the paper's generations, by scenario.
GENERATION = {"1": 10, "2": 10, "3": 20, "nine": 20, "leader": 20, "duel": 100}
# Some claims need only the first generations: their scenario, and how many.
SHORT = {"1": ("1", EARLY + 1), FIRST_OF_2: ("2", 1)}
# Lower seeds are for development, and for choosing how many runs each claim needs.
FIRST_SEED = 6000

# By scenario and method.
Jobs = Mapping[tuple[str, str], Sequence[Job]]


class Scale(NamedTuple):
    """A run costs from 0.02 s, for a first generation, to 2 s in the duel."""

    judged_runs: Mapping[str, int]
    swept_runs: Mapping[str, int]
    compared_runs: Mapping[str, int]
    generations: int
    duel_generations: int
    fresh_games: int
    changes: Sequence[Change]

    def generations_in(self, scenario: str) -> int:
        return self.duel_generations if scenario == "duel" else self.generations


FULL = Scale(
    judged_runs={
        "1": 300,
        FIRST_OF_2: 500,
        "2": 80,
        "3": 100,
        "nine": 50,
        "leader": 130,
        "duel": 40,
    },
    swept_runs={"1": 40, FIRST_OF_2: 40, "2": 16, "3": 16, "nine": 16, "leader": 16, "duel": 3},
    compared_runs=dict.fromkeys(GENERATION, 10) | {"duel": 3},
    generations=100,
    duel_generations=16,
    fresh_games=100,
    changes=CHANGES,
)
_TWO_EACH = dict.fromkeys(FULL.judged_runs, 2)
QUICK = Scale(_TWO_EACH, _TWO_EACH, dict.fromkeys(GENERATION, 2), 6, 6, 4, CHANGES[3:6])


def reproduce_tactics(folder: Path, quick: bool, workers: int | None, tell: Listener) -> Findings:
    scale, folder = QUICK if quick else FULL, folder / "runs"
    compared = _compared_jobs(scale, folder)
    judged = _judged_jobs(CALIBRATED, scale.judged_runs, scale, folder)
    swept = [judged | _judged_jobs(one, scale.swept_runs, scale, folder) for one in scale.changes]
    with Threads(workers, 1) as pool:
        beside, runs, *others = _finish_all([compared, compared | judged, *swept], pool, tell)
        comparison = [_compared(name, beside, scale.fresh_games, pool) for name in GENERATION]
    claims = judge(runs)
    sweep = [Variant(CALIBRATED.choice, CALIBRATED.value, claims)]
    sweep += map(_variant, scale.changes, others)
    return Findings(
        title=f"Reproducing “{TITLE}”",
        method=f"Runs of the paper's method: {_run_counts(scale.judged_runs)}. Each has "
        f"{scale.generations} generations, but {EARLY + 1} in scenario 1 and "
        f"{scale.duel_generations} in the duel.",
        claims=claims,
        comparison=comparison,
        comparison_note="At equal games: the runs whose champion wins from the starts as written; "
        "then the mean wins on fresh starts, which in the duel are the attackers' against the "
        "built-in defenders. So few games are at most one generation of the default, so its "
        "figures come mostly from how it draws and races its first genomes.",
        figures=paper_figures(runs),
        tables=_tables(runs),
        sweep=sweep,
        sweep_note=f"Each row changes one choice, and has these runs: "
        f"{_run_counts(scale.swept_runs)}. v is a cell's value; no cell costs less than 1. "
        "The figure is blank where the choice has no bearing.",
    )


def _variant(change: Change, runs: Runs) -> Variant:
    judged = zip(CLAIMS_SCENARIOS, judge(runs), strict=True)
    claims = [claim if change.bears_on(scenario) else None for scenario, claim in judged]
    return Variant(change.choice, change.value, claims)


def _run_counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} on paper-{name}" for name, count in counts.items())


def _judged_jobs(
    change: Change, counts: Mapping[str, int], scale: Scale, folder: Path
) -> dict[tuple[str, str], Sequence[Job]]:
    jobs: dict[tuple[str, str], Sequence[Job]] = {}
    for name, count in counts.items():
        scenario, generations = SHORT.get(name, (name, scale.generations_in(name)))
        if change.bears_on(scenario):
            jobs[name, "paper"] = _jobs(change, scenario, "paper", count, generations, folder)
    return jobs


def _compared_jobs(scale: Scale, folder: Path) -> dict[tuple[str, str], Sequence[Job]]:
    return {
        (name, method): _jobs(CALIBRATED, name, method, count, scale.generations_in(name), folder)
        for name, count in scale.compared_runs.items()
        for method in METHODS
    }


def _jobs(
    change: Change, scenario: str, method: str, count: int, generations: int, folder: Path
) -> list[Job]:
    game, seeds = change.game(scenario), range(FIRST_SEED, FIRST_SEED + count)
    games = generations * GENERATION[scenario]
    return [Job(game, scenario, method, change.settings, seed, games, folder) for seed in seeds]


def _finish_all(studies: Sequence[Jobs], pool: Workers, tell: Listener) -> list[Runs]:
    """A run that several studies share is made once."""
    jobs = {job.path: job for study in studies for some in study.values() for job in some}
    runs, played, games = dict[Path, Run](), 0, sum(job.games for job in jobs.values())
    for path, run in zip(jobs, in_order(pool, jobs.values()), strict=True):
        runs[path], played = run, played + run.games
        tell(Progress(played, games, f"paper-{run.scenario}, {run.method}"))
    return [{key: [runs[job.path] for job in study[key]] for key in study} for study in studies]


def _compared(scenario: str, runs: Runs, games: int, pool: Workers) -> dict[str, str]:
    score = functools.partial(fresh_wins, CALIBRATED.game(scenario), games)
    first = runs[scenario, "paper"]
    row = {"Scenario": f"flag/paper-{scenario}", "Games": f"{first[0].games:,}"}
    for name in (*METHODS, *RULES):
        some = runs.get((scenario, name), first)
        players = [PlayerSpec(name, None if name in RULES else run.champion) for run in some]
        jobs = map(functools.partial, itertools.repeat(score), players, (r.seed for r in some))
        written = f"{sum(run.wins for run in some)} of {len(some)}; "
        has_written = name in METHODS and scenario != "duel"
        row[name] = written * has_written + share_text(in_order(pool, jobs))
    return row


def _tables(runs: Runs) -> dict[str, Rows]:
    every = list(itertools.chain.from_iterable(runs.values()))
    return {
        "champions.csv": [_champion_row(run) for run in every if run.ending],
        "defences.csv": [
            _labels(run) | {"generation": number * WATCH_EVERY, "tactics": ", ".join(names)}
            for run in runs["duel", "paper"]
            for number, names in enumerate(run.defences, start=1)
        ],
        "generations.csv": [row for run in every for row in _generation_rows(run)],
    }


def _labels(run: Run) -> dict[str, Any]:
    labels = {"method": run.method, "seed": run.seed, "games": run.games}
    return {"scenario": f"flag/paper-{run.scenario}", **labels}


def _champion_row(run: Run) -> dict[str, Any]:
    facts = "wins", "wins_alone", "early_wins", "early_losses"
    told = {fact: getattr(run, fact) for fact in facts} | run.ending
    return _labels(run) | told | {"tactics": ", ".join(run.tactics)}


def _generation_rows(run: Run) -> Rows:
    return [
        _labels(run) | {"generation": number} | dict(zip(CURVES, values, strict=True))
        for number, values in enumerate(zip(*operator.itemgetter(*CURVES)(run.curves), strict=True))
    ]
