"""`micro`'s share of the CPU time of a short, warm `evolve` on SMAX. Needs JaxMARL."""

import contextlib
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import searoom
from searoom.games.smax import batches, players

# The games of a run on each map. The first map's share is the figure.
RUNS = {"5m_vs_6m": 2000, "27m_vs_30m": 128}
# All that `micro` does: making a player of a genome, making its memory, reading views and deciding.
MICRO = ((players, "tactics_of"), (batches, "new_team"), (batches, "choose_in_lanes"))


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


def share_on(map_name: str, games: int) -> float:
    scenario, micro = f"smax/{map_name}", Stopwatch()
    searoom.match(scenario, "recruit", games=1, workers=1, progress=False)
    with contextlib.ExitStack() as stack:
        out = Path(stack.enter_context(tempfile.TemporaryDirectory()), "run")
        for module, name in MICRO:
            stack.enter_context(mock.patch.object(module, name, micro.timed(getattr(module, name))))
        began = time.process_time()
        searoom.evolve(scenario, games=games, out=out, workers=1, progress=False)
        whole = time.process_time() - began
    print(
        f"{scenario}  {games:,} games; micro takes {micro.seconds:.2f} of {whole:.1f} CPU-seconds: "
        f"{micro.seconds / whole:.1%}"
    )
    return micro.seconds / whole


def main() -> float:
    """Print each map's share, and return the first's."""
    first, *_ = [share_on(*run) for run in RUNS.items()]
    return first


if __name__ == "__main__":
    main()
