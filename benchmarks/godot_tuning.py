"""Does tuning through the engine raise the examples' win rates? Needs Node and `godot3-server`.

    python benchmarks/godot_tuning.py [godot|browser] [--seed N] [--games N] [--keep FILE]

Seeds 0 to 9 are for development. The published figures are from 100 for Godot, and 101 for the
browser. Both examples have the same rules, so the hand-written players are played only in Node.
"""

import argparse
import itertools
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from searoom.reports.intervals import MeanScore, WinRate

HERE = Path(__file__).resolve().parent
ENGINES = {
    "godot": ("gdscript", ["godot3-server", "-s", "tune.gd"]),
    "browser": ("javascript", ["node", "tune.mjs"]),
}
SIMPLE_RULES = ["node", str(HERE / "simple_rules.mjs")]
KITING = [
    dict(zip(("margin", "hurt", "archers", "gather"), values, strict=True))
    for values in itertools.product((1.5, 3), (0, 0.5), (False, True), (1.5, 3, 99))
]
PUBLISHED_SEED, FRESH_GAMES = 100, 500


def wins(command: list[str], folder: Path, parameters: dict, seeds: list[int]) -> np.ndarray:
    """Play each seed through the tuning protocol."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    results = []
    with subprocess.Popen(["timeout", "600", *command], cwd=folder, text=True, **pipes) as game:
        for number, seed in enumerate(seeds):
            request = {"id": number, "parameters": parameters, "seed": seed}
            print(json.dumps(request), file=game.stdin, flush=True)
            answer = next(line for line in game.stdout if line.startswith("{"))
            results.append(json.loads(answer)["won"])
    return np.array(results, float)


def searoom(folder: Path, *arguments: object) -> None:
    command = [sys.executable, "-m", "searoom", *map(str, arguments)]
    subprocess.run(command, cwd=folder, check=True)


def measure(example: str, folder: Path, seed: int, games: int) -> dict[str, np.ndarray]:
    """Return each player's wins, on the same fresh seeds. The tuned one plays from its export."""
    language, command = ENGINES[example]
    random = np.random.default_rng([seed, 2**40])  # a stream apart from those of the search
    fresh, choosing = random.integers(2**31, size=(2, FRESH_GAMES)).tolist()
    best = max(KITING, key=lambda rule: wins(SIMPLE_RULES, folder, rule, choosing).sum())
    results = {
        "Focus fire, as the enemy plays": wins(SIMPLE_RULES, folder, {}, fresh),
        f"The best of {len(KITING)} simple rules, {best}": wins(SIMPLE_RULES, folder, best, fresh),
    }
    searoom(folder, "export", "squad.json", "--to", language)
    results["Untuned"] = wins(command, folder, {}, fresh)
    options = "--games", games, "--seed", seed, "--timeout", 10, "--out", "runs/squad"
    searoom(folder, "tune", "squad.json", *options, "--", *command)
    searoom(folder, "export", "runs/squad/squad.json", "--to", language)
    return results | {"Tuned": wins(command, folder, {}, fresh)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("example", nargs="?", choices=ENGINES, default="godot")
    parser.add_argument("--seed", type=int, default=PUBLISHED_SEED)
    parser.add_argument("--games", type=int, default=5000)
    parser.add_argument("--keep", type=Path, help="where to copy the tuned file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        source, folder = HERE.parent / "examples" / options.example, Path(name) / "game"
        shutil.copytree(source, folder, ignore=shutil.ignore_patterns("exported", "runs"))
        results = measure(options.example, folder, options.seed, options.games)
        if options.keep:
            shutil.copy(folder / "runs/squad/squad.json", options.keep)
    print(f"| Player | Wins of {FRESH_GAMES} | 95% interval | The tuned one's lead |")
    for player, won in results.items():
        rate = WinRate.of(won.sum(), len(won))
        lead = "" if player == "Tuned" else MeanScore.of(100 * (results["Tuned"] - won))
        print(f"| {player} | {won.mean():.1%} | {rate.interval} | {lead} |")


if __name__ == "__main__":
    main()
