"""How often each method's champion wins 500 fresh games with a jitter of 1, over five seeds.

The default method was not tuned on the layouts in `layouts/`.
Usage: flag_methods.py [METHOD [SCENARIO...]]
"""

import statistics
import sys
import tempfile
from pathlib import Path

import searoom

SEEDS = range(5)
BUILT_IN = ["flag/screen", "flag/two-rows"]
UNSEEN = sorted(map(str, Path(__file__).with_name("layouts").glob("*.toml")))


def fresh_wins(scenario: str, player: str | Path) -> float:
    return searoom.match(scenario, player, games=500, jitter=1, seed=1000).win_rate.rate


def champion_wins(scenario: str, method: str, seed: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return fresh_wins(
            scenario,
            searoom.evolve(scenario, method=method, seed=seed, out=folder, progress=False).run,
        )


def main(method: str = "default", *scenarios: str) -> None:
    print(f"| Scenario | `rush` | `skirt` | `{method}`: median (least to most) |")
    for scenario in scenarios or BUILT_IN + UNSEEN:
        rates = [champion_wins(scenario, method, seed) for seed in SEEDS]
        baselines = " | ".join(f"{fresh_wins(scenario, name):.1%}" for name in ("rush", "skirt"))
        champions = f"{statistics.median(rates):.1%} ({min(rates):.1%} to {max(rates):.1%})"
        print(f"| {Path(scenario).stem} | {baselines} | {champions} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
