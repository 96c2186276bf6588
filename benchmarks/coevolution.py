"""How well co-evolution does, at the default budgets. Each run takes one core.

Runs are kept in FOLDER, so a stopped benchmark goes on, and `searoom report` can compare them.
Usage: coevolution.py FOLDER (lagoon [VARIANT...] | maps | duel)
"""

import itertools
import statistics
import sys
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import searoom
from searoom.games.lagoon.game import LagoonGame

SEEDS = range(3)
# Not a run's own, so that these games are fresh to its verdict too.
FRESH = {"seed": 1000, "workers": 1, "progress": False}
VARIANTS: dict[str, dict[str, Any]] = {
    "default": {},
    "paper": {"method": "paper", "settings": {"benchmarked": 0}},
    "one-lineage": {"settings": {"lineages": 1, "games_each": 4}},
    "trees": {"settings": {"trees": True}},
}
SEEN = [f"lagoon/{name}" for name in ("classic", "strait", "open", "archipelago")]
SEEN += [f"lagoon/generated-{number}" for number in range(1, 5)]
UNSEEN = [f"lagoon/generated-{number}" for number in range(101, 111)]
EARLY = 15_000


def run(folder: Path, scenarios: list[str], seed: int, terms: dict[str, Any]) -> Path:
    if not (folder / "run.sqlite").exists():
        searoom.evolve(*scenarios, seed=seed, out=folder, workers=1, progress=False, **terms)
    elif not (folder / "report.html").exists():
        searoom.resume(folder, workers=1, progress=False)
    return folder


def score(scenarios: list[str], first: Any, second: Any, games: int) -> float:
    return searoom.tournament(*scenarios, players=[first, second], games=games, **FRESH).score[0][1]


def spread(values: Iterable[float]) -> str:
    ordered = sorted(values)
    return f"{statistics.median(ordered):.1%} ({ordered[0]:.1%} to {ordered[-1]:.1%})"


class Bench:
    def __init__(self, folder: str, pool: ProcessPoolExecutor) -> None:
        self.folder, self.pool = Path(folder), pool

    def runs(self, name: str, scenarios: list[str], seeds: range, **terms: Any) -> list[Path]:
        folders = {seed: self.folder / f"{name}-{seed}" for seed in seeds}
        jobs = [self.pool.submit(run, out, scenarios, seed, terms) for seed, out in folders.items()]
        return [job.result() for job in jobs]

    def scores(self, scenarios: list[str], pairs: Iterable[Any], games: int) -> list[float]:
        jobs = [self.pool.submit(score, scenarios, *pair, games) for pair in pairs]
        return [job.result() for job in jobs]

    def against_hand_coded(self, scenarios: list[str], runs: list[Path]) -> str:
        pairs = ([(run, name) for run in runs] for name in LagoonGame.hand_coded)
        return " | ".join(spread(self.scores(scenarios, some, 200)) for some in pairs)

    def lagoon(self, *variants: str) -> None:
        """The last column is the mean over every pair of seeds."""
        print("| Method | " + " | ".join(LagoonGame.hand_coded) + " | The default against it |")
        ours = self.runs("default", SEEN[:1], SEEDS)
        for name in variants or VARIANTS:
            runs = self.runs(name, SEEN[:1], SEEDS, **VARIANTS[name])
            pairs = itertools.product(ours, runs if name != "default" else [])
            met = self.scores(SEEN[:1], pairs, 60)
            versus = (
                f"{statistics.fmean(met):.1%} ({min(met):.1%} to {max(met):.1%})" if met else ""
            )
            print(f"| {name} | {self.against_hand_coded(SEEN[:1], runs)} | {versus} |", flush=True)

    def maps(self) -> None:
        print("| On ten unseen maps | " + " | ".join(LagoonGame.hand_coded) + " |")
        for name, scenarios in (("maps", SEEN), ("default", SEEN[:1])):
            runs = self.runs(name, scenarios, range(1))
            print(f"| {name} | {self.against_hand_coded(UNSEEN, runs)} |", flush=True)

    def duel(self) -> None:
        print("| Method | Late attackers, early defenders | Late defenders, early attackers |")
        runs = {
            method: self.runs(f"duel-{method}", ["flag/duel"], range(5), method=method)
            for method in ("default", "paper")
        }
        for method, folders in runs.items():
            late = [attackers_win(run, f"{run}@{EARLY}") for run in folders]
            early = [1 - attackers_win(f"{run}@{EARLY}", run) for run in folders]
            print(f"| {method} | {spread(late)} | {spread(early)} |")
        met = self.scores(["flag/duel"], itertools.product(*runs.values()), 200)
        print(f"The default against the paper's: {statistics.fmean(met):.1%}; {spread(met)}")


def attackers_win(attackers: Any, defenders: Any) -> float:
    return searoom.match("flag/duel", attackers, defenders, games=500, **FRESH).win_rate.rate


if __name__ == "__main__":
    # Processes, because the scripted player is Python and would hold the GIL.
    with ProcessPoolExecutor() as processes:
        getattr(Bench(sys.argv[1], processes), sys.argv[2])(*sys.argv[3:])
