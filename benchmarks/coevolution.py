"""How well co-evolution does. Each run takes one core.

Runs are kept in FOLDER, so a stopped benchmark goes on, and `searoom report` can compare them.
Usage: coevolution.py FOLDER (classic | frontier | methods [VARIANT...] | parts [PART...] | duel)
"""

import itertools
import statistics
import sys
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import searoom
from searoom.games.lagoon.game import FRONTIER_GAMES, LagoonGame

# No method was developed on these seeds, nor on the unseen maps.
SEEDS = {"classic": range(106, 111), "frontier": range(105, 108), "duel": range(3)}
UNSEEN = {
    "classic": [f"lagoon/generated-{number}" for number in range(101, 111)],
    "frontier": [f"lagoon/frontier-{number}" for number in range(101, 111)],
}
# Not a run's own, so that these games are fresh to its verdict too.
FRESH = {"seed": 1000, "workers": 1, "progress": False}
# Methods and parts are compared after a third of the default's games.
EQUAL = {"classic": LagoonGame.info.default_games // 3, "frontier": FRONTIER_GAMES // 3}
METHODS: dict[str, dict[str, Any]] = {
    "paper": {"method": "paper", "settings": {"benchmarked": 0}},
    "no-league": {"settings": {"exploiters": 0}},
}
FEATURES = ("scouting", "research", "walls", "abilities", "forward_building")
PARTS: dict[str, dict[str, Any]] = {
    **{name: {"settings": {"without": name}} for name in ("place", *FEATURES)},
    "place-and-routes": {"settings": {"without": "place,routes"}},
    "trees": {"settings": {"trees": True}},
}
# The duel's champions after 1% to 5% of the run, and after 21% to 25%.
STAGES = {"early": range(3000, 15_001, 3000), "at a quarter": range(63_000, 75_001, 3000)}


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
        pairs = ([(run, name) for run in runs] for name in LagoonGame.info.hand_coded)
        return " | ".join(spread(self.scores(scenarios, some, 200)) for some in pairs)

    def champions(self, name: str) -> list[Path]:
        scenario = [f"lagoon/{name}"]
        runs = self.runs(name, scenario, SEEDS[name])
        print("| Played on | " + " | ".join(LagoonGame.info.hand_coded) + " |")
        print(f"| {name} | {self.against_hand_coded(scenario, runs)} |", flush=True)
        print(f"| Ten unseen maps | {self.against_hand_coded(UNSEEN[name], runs)} |", flush=True)
        return runs

    def classic(self) -> None:
        self.champions("classic")

    def frontier(self) -> None:
        runs, scenario = self.champions("frontier"), ["lagoon/frontier"]
        start = [
            score(where, "commodore", "scripted", 200) for where in (scenario, UNSEEN["frontier"])
        ]
        print(f"Their start against scripted: {start[0]:.1%}; on unseen maps, {start[1]:.1%}")
        against = self.scores(scenario, [(one, "commodore") for one in runs], 200)
        print(f"Against their start: {spread(against)}")
        for one in runs:
            uses = searoom.habits("lagoon/frontier", one, progress=False).uses
            print(one.name, ", ".join(f"{name} {uses[name].per_game:.1f}" for name in FEATURES))

    def compare(self, name: str, seeds: range, variants: dict[str, dict[str, Any]]) -> None:
        """The mean over every pair of seeds, with the least and the most."""
        print(f"| After {EQUAL[name]:,} games | The default's score against it |")
        scenario = [f"lagoon/{name}"]
        ours = [f"{run}@{EQUAL[name]}" for run in self.runs(name, scenario, SEEDS[name])]
        for variant, terms in variants.items():
            runs = self.runs(f"{name}-{variant}", scenario, seeds, games=EQUAL[name], **terms)
            met = self.scores(scenario, itertools.product(ours, runs), 100)
            print(f"| {variant} | {statistics.fmean(met):.1%} ({min(met):.1%} to {max(met):.1%}) |")

    def methods(self, *names: str) -> None:
        self.compare(
            "classic", SEEDS["classic"][:2], {one: METHODS[one] for one in names or METHODS}
        )

    def parts(self, *names: str) -> None:
        self.compare("frontier", SEEDS["frontier"][:1], {one: PARTS[one] for one in names or PARTS})

    def duel(self) -> None:
        print("| Method | Against champions | The last attackers win | The last defenders win |")
        runs = {
            method: self.runs(f"duel-{method}", ["flag/duel"], SEEDS["duel"], method=method)
            for method in ("default", "paper")
        }
        for (method, folders), (stage, games) in itertools.product(runs.items(), STAGES.items()):
            wins = [last_against_earlier(run, games) for run in folders]
            print(f"| {method} | {stage} | {' | '.join(map(spread, zip(*wins, strict=True)))} |")
        met = self.scores(["flag/duel"], itertools.product(*runs.values()), 200)
        print(f"The default against the paper's: {statistics.fmean(met):.1%}; {spread(met)}")


def last_against_earlier(run: Path, stage: range) -> tuple[float, float]:
    """Return the mean wins of the last attackers, and of the last defenders."""

    def attackers_win(*players: Any) -> float:
        return searoom.match("flag/duel", *players, games=100, **FRESH).win_rate.rate

    earlier = [f"{run}@{games}" for games in stage]
    attacking = statistics.fmean(attackers_win(run, one) for one in earlier)
    return attacking, 1 - statistics.fmean(attackers_win(one, run) for one in earlier)


if __name__ == "__main__":
    # Processes, because the scripted player is Python and would hold the GIL.
    with ProcessPoolExecutor() as processes:
        getattr(Bench(sys.argv[1], processes), sys.argv[2])(*sys.argv[3:])
