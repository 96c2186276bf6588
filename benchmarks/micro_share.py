"""`micro`'s share of the CPU time of a warm default `evolve` on SMAX. Needs JaxMARL.

Only the run's first games are played, so the pruning, judging and report at its end are left out.
"""

import contextlib
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import searoom
from searoom.games.smax import batches, players
from searoom.runs.progress import Progress

# The games to time on each map. The first map's share is the figure.
RUNS = {"5m_vs_6m": 1000, "27m_vs_30m": 64}
# All that `micro` does: making players of genomes, making their memory, reading views and deciding.
MICRO = {players: ["tactics_of"], batches: ["new_team", "enter_lane", "_choose_in_lanes"]}


class Stopwatch:
    """Sums the CPU time of the calling thread, since JAX works in others."""

    seconds = 0.0

    def timed(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            began = time.thread_time()
            result = function(*arguments)
            self.seconds += time.thread_time() - began
            return result

        return call


def train(scenario: str, games: int) -> None:
    def stop_after_games(progress: Progress) -> None:
        if progress.games >= games:
            raise KeyboardInterrupt(stop_after_games)

    with tempfile.TemporaryDirectory() as folder:
        try:
            searoom.evolve(scenario, out=Path(folder, "run"), workers=1, progress=stop_after_games)
        except KeyboardInterrupt as stop:
            if stop_after_games not in stop.args:
                raise


def share_on(map_name: str, games: int) -> float:
    scenario, micro = f"smax/{map_name}", Stopwatch()
    searoom.match(scenario, "recruit", games=1, workers=1, progress=False)
    with contextlib.ExitStack() as stack:
        for module, names in MICRO.items():
            timed = {name: micro.timed(getattr(module, name)) for name in names}
            stack.enter_context(mock.patch.multiple(module, **timed))
        began = time.process_time()
        train(scenario, games)
        whole = time.process_time() - began
    share = micro.seconds / whole
    print(f"{scenario}  micro takes {micro.seconds:.2f} of {whole:.2f} CPU-seconds: {share:.1%}")
    return share


def main() -> float:
    """Print each map's share, and return the first's."""
    first, *_ = [share_on(*run) for run in RUNS.items()]
    return first


if __name__ == "__main__":
    main()
