"""What tuning a program costs for each game, beside a Python function in the same run. Needs gcc.

Both score a game in no time, so all that is measured is searoom's own work.
"""

import math
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from timing import microseconds

import searoom
from searoom import Gene, Program
from searoom.training.scorers import open_scorers
from searoom.training.scoring import Candidate

GAMES, ROUNDS, AIM_MICROSECONDS = 20_000, 5, 200
GENES = [Gene(name, 0, 1) for name in "abcdefgh"]
SOURCE = r"""
#include <stdio.h>

int main(void) {
    char line[4096];
    long id;
    double a;
    while (fgets(line, sizeof line, stdin)) {
        sscanf(line, "{\"id\": %ld, \"parameters\": {\"a\": %lf", &id, &a);
        printf("{\"id\": %ld, \"score\": %.17g}\n", id, -(a - 0.7) * (a - 0.7));
        fflush(stdout);
    }
    return 0;
}
"""


def score(parameters: dict[str, float], seed: int) -> float:
    return -(parameters["a"] - 0.7) * (parameters["a"] - 0.7)


def compiled(folder: Path) -> Program:
    (folder / "game.c").write_text(SOURCE)
    subprocess.run(["gcc", "-O2", "-o", folder / "game", folder / "game.c"], check=True)
    return Program([folder / "game"])


def protocol_alone(program: Program, folder: Path, workers: int) -> dict[str, np.ndarray]:
    """From a candidate to its score, in processes that are already running."""
    values = np.random.default_rng(0).random((GAMES, len(GENES))).tolist()
    names = [gene.name for gene in GENES]
    games = [Candidate(n, dict(zip(names, row, strict=True)), n) for n, row in enumerate(values)]
    with (
        open_scorers(program, workers, None, 60) as ours,
        open_scorers(score, workers, None, math.inf) as peer,
    ):
        ours.keep_log_in(folder)
        assert ours.start(games)() == peer.start(games)()
        plays = {"program": lambda: ours.start(games)(), "function": lambda: peer.start(games)()}
        return microseconds(plays, ROUNDS)


def whole_tune(program: Program, folder: Path, workers: int) -> dict[str, np.ndarray]:
    """With the search, the store, the fresh games, the report, and starting the workers."""
    digests = set()

    def tune(game: object) -> None:
        out = tempfile.mkdtemp(dir=folder)
        result = searoom.tune(GENES, game, games=GAMES, out=out, workers=workers, progress=False)
        digests.add(result.digest)

    taken = microseconds({"program": lambda: tune(program), "function": lambda: tune(score)}, 3)
    assert len(digests) == 1
    return taken


def main() -> float:
    """Return the protocol's microseconds for a game, on one worker."""
    print(f"| For each game (aim: {AIM_MICROSECONDS} µs) | Workers | C program | Python function |")
    costs = []
    with tempfile.TemporaryDirectory() as name:
        program = compiled(Path(name))
        for title, measure in ("The protocol alone", protocol_alone), ("All of tune", whole_tune):
            for workers in 1, 2:
                taken = measure(program, Path(name), workers)
                ours, peer = (np.median(times) / GAMES for times in taken.values())
                print(f"| {title} | {workers} | {ours:.0f} µs | {peer:.0f} µs |", flush=True)
                costs.append(float(ours))
    return costs[0]


if __name__ == "__main__":
    main()
