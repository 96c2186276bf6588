"""How often each method's champion wins 500 fresh games with a jitter of 1, over five seeds.

Beside it stand the built-in players, in 1,000 games that begin with those 500.
The default method was not tuned on the layouts in `layouts/`.
Usage: flag_methods.py [METHOD [SCENARIO...]], where the method "none" evolves nothing.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import searoom

BUDGET = 300_000
SEEDS = range(5)
BASELINES = ("rush", "skirt", "convoy")
BUILT_IN = ["flag/screen", "flag/two-rows"]
UNSEEN = sorted(map(str, Path(__file__).with_name("layouts").glob("*.toml")))


def fresh_wins(scenario: str, player: str | Path, games: int = 500) -> float:
    return searoom.match(scenario, player, games=games, jitter=1, seed=1000).win_rate.rate


def champion_wins(scenario: str, method: str, seed: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        run = searoom.evolve(
            scenario, method=method, games=BUDGET, seed=seed, out=folder, progress=False
        )
        return fresh_wins(scenario, run.run)


def champions_cell(scenario: str, method: str) -> str:
    rates = [champion_wins(scenario, method, seed) for seed in SEEDS]
    return f"{statistics.median(rates):.1%} ({min(rates):.1%} to {max(rates):.1%})"


def main(method: str = "default", *scenarios: str) -> None:
    methods = [] if method == "none" else [method]
    print("| Scenario | " + " | ".join(f"`{name}`" for name in [*BASELINES, *methods]) + " |")
    for scenario in scenarios or BUILT_IN + UNSEEN:
        cells = [f"{fresh_wins(scenario, name, 1000):.1%}" for name in BASELINES]
        cells += [champions_cell(scenario, name) for name in methods]
        print(f"| {Path(scenario).stem} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
