"""Evolve the flag game's `veteran`, or measure it on layouts and team sizes that it never met.

Usage: flag_veteran.py evolve FOLDER, or flag_veteran.py [PLAYER].
"""

import itertools
import statistics
import sys
from collections.abc import Container
from pathlib import Path

import searoom
from searoom.arena.registry import open_scenarios
from searoom.micro import Tactics

TRAINED_SIZES, HELD_OUT_SIZES = (2, 4, 6, 8), (3, 5, 7, 9, 10, 11, 12)
BASELINES = ("rush", "skirt", "convoy", "recruit")
BUILT_IN = ("line", "screen", "two-rows", "nine", "leader", "islands", "pincer")
LAYOUTS = sorted(Path(__file__).with_name("layouts").glob("*.toml"))


def generated(first: int, count: int, sizes: Container[int]) -> list[str]:
    def has_size(name: str) -> bool:
        return len(open_scenarios([name])[0].scenario.attackers.at) in sizes

    names = (f"flag/generated-{seed}" for seed in itertools.count(first))
    return list(itertools.islice(filter(has_size, names), count))


def evolve(folder: str) -> None:
    scenarios = generated(0, 64, TRAINED_SIZES)
    run = searoom.evolve(*scenarios, family="micro", games=120_000, seed=0, out=folder).run
    print(Tactics.load(run))


def wins(scenarios: list[str], player: str, games: int) -> list[float]:
    return [
        searoom.match(name, player, games=games, jitter=1, seed=5000 + number).win_rate.rate
        for number, name in enumerate(scenarios)
    ]


def mean_and_interval(rates: list[float]) -> str:
    """Layouts differ more than their games do, so the interval is over layouts."""
    margin = 1.96 * statistics.stdev(rates) / len(rates) ** 0.5
    return f"{statistics.mean(rates):.1%} ± {100 * margin:.1f}"


def measure(player: str = "veteran") -> None:
    players, held_out = [*BASELINES, player], generated(1_000_000, 300, HELD_OUT_SIZES)
    print("| Layouts | " + " | ".join(f"`{name}`" for name in players) + " |")
    rates = [wins(held_out, name, 20) for name in players]
    print("| 300 generated | " + " | ".join(map(mean_and_interval, rates)) + " |")
    gains = [ours - theirs for ours, theirs in zip(rates[-1], rates[-2], strict=True)]
    drawn = [*(f"flag/{name}" for name in BUILT_IN), *map(str, LAYOUTS)]
    rates = [wins(drawn, name, 500) for name in players]
    for name, *row in [*zip(drawn, *rates, strict=True), ("mean", *map(statistics.mean, rates))]:
        print(f"| {Path(name).stem} | " + " | ".join(f"{rate:.1%}" for rate in row) + " |")
    print(f"On the generated layouts, {player} leads recruit by {mean_and_interval(gains)}.")


if __name__ == "__main__":
    evolve(sys.argv[2]) if sys.argv[1:2] == ["evolve"] else measure(*sys.argv[1:])
