"""Exported trees beside our own kernels, on the frames of `queries.py` and `trees.py`.

An export is timed from plain arrays to the choices or the map. Our kernels are timed alone, without
the Python round them. The runner drives it: the time for few frames is taken from that for many.
"""

import contextlib
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import queries
import trees

from searoom.codegen.vectors import Vectors
from searoom.spatial import Entities, World
from searoom.spatial.tree import evaluation, point_evaluation

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import toolchains

KEPT, ROUNDS = 10, 3
# A language, its compiler's options, and how many frames take a while.
BUILDS = {
    "C, `-O3 -march=native`": ("c", ["-O3", "-march=native", "-fno-math-errno"], 1000),
    "C, `-O2`": ("c", ["-O2"], 1000),
    "C#": ("csharp", [], 400),
    "JavaScript": ("javascript", [], 600),
    "GDScript": ("gdscript", [], 5),
}
_FRAMES = """
for frame in range(int(numbers[0])):
    ai.clear_entities()
    for unit in range(200):
        start = ((frame % {kept}) * 200 + unit) * {width}
        entity = ai.add_entity(self._units[start], self._units[start + 1])
{fields}
{work}
"""
_CHOOSE = """
    ai.clear_queries()
    for unit in range(200):
        entity = ai.entities[unit]
        for move in range(9):
            ai.add_query(entity.x + move // 3 - 1, entity.y + move % 3 - 1, unit, -1)
    scores = ai.evaluate_queries()
    for unit in range(200):
        self._expect(0.0 * scores[9 * unit + ai.best_query(9 * unit, 9)], 0.0)
"""
_MAP = "    self._expect(0.0 * ai.evaluate()[0], 0.0)"


def driver(export: Any, frames: list[Any], side: int, work: str, count: int) -> Vectors:
    fields = export.module.records["Entity"].fields
    names = [name for name in frames[0] if name != "points" and name in fields]
    words = {"side": ("us", "them"), "kind": ("worker", "soldier")}
    columns, lines = [np.concatenate([units["points"] for units in frames])], []
    for index, name in enumerate(names, 2):
        values, value = (
            np.concatenate([one[name] for one in frames]),
            f"self._units[start + {index}]",
        )
        if name in words:
            first, second = words[name]
            values, value = (
                values == first,
                f"label({first!r}, 1) if {value} > 0 else label({second!r}, 2)",
            )
        columns.append(values)
        lines.append(f"        entity.{name} = {value}")
    table, vectors = np.column_stack(columns), Vectors()
    vectors.start(side, side, 1, 0, 0)
    vectors.keep("_units", f"floats({table.size})")
    copy = f"for index in range({table.size}):\n    self._units[index] = numbers[index]"
    vectors.add("load", copy, table.flat)
    code = _FRAMES.format(kept=KEPT, width=table.shape[1], fields="\n".join(lines), work=work)
    vectors.add("repeat", code, [count])
    return vectors


@contextlib.contextmanager
def kernel_clock() -> Iterator[list[float]]:
    taken: list[float] = []

    def timed(kernel: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> None:
            began = time.perf_counter()
            kernel(*arguments)
            taken.append(time.perf_counter() - began)

        return call

    with (
        mock.patch.object(evaluation, "_run", timed(evaluation._run)),
        mock.patch.object(
            point_evaluation, "_run_at_points", timed(point_evaluation._run_at_points)
        ),
    ):
        yield taken


def kernels(frames: list[Any], play: Callable[[Any], Any]) -> float:
    with kernel_clock() as taken:
        for units in frames * 20:
            play(units)
    return 1e6 * float(np.median(taken))


def seconds(folder: Path, command: list[str]) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    toolchains.succeed(folder, *command)
    return spent() - before


def exported(export: Any, make: Callable[[int], Vectors], build: str) -> float:
    language, options, count = BUILDS[build]
    with tempfile.TemporaryDirectory() as name:
        folder, least = Path(name), []
        names = toolchains.write(folder, export, make(count), language)
        command = toolchains.runner_command(folder, language, names, options)
        for frames in (count, 2 * count):
            (folder / names.vectors).write_text(make(frames).text())
            least.append(min(seconds(folder, command) for _ in range(ROUNDS)))
    return 1e6 * (least[1] - least[0]) / count


def row(title: str, tree: Any, frames: list[Any], side: int, play: Callable[[Any], Any]) -> None:
    export, _ = toolchains.of_tree(tree, parts=["map" if side else "queries"])
    own = kernels(frames, play)
    work = _MAP if side else _CHOOSE
    times = [
        exported(export, lambda n: driver(export, frames, side, work, n), one) for one in BUILDS
    ]
    cells = [f"{taken:,.0f} µs ({taken / own:.2f}×)" for taken in times]
    print(f"| {title} | {own:,.0f} µs | {' | '.join(cells)} |", flush=True)


def main() -> None:
    print(f"| A frame | Our kernels | {' | '.join(BUILDS)} |")
    for side in (128, 32):
        frames = [queries.new_units(seed, 200, side) for seed in range(KEPT)]
        row(f"200 units choose, on {side} × {side}", queries.TREE, frames, 0, queries.ours)

    def evaluate(units: Any) -> None:
        trees.TREE.evaluate(World(trees.OPEN.shape, Entities(**units), terrain=trees.OPEN))

    frames = [trees.new_units(seed) for seed in range(KEPT)]
    row("A map of 128 × 128", trees.TREE, frames, trees.SIDE, evaluate)


if __name__ == "__main__":
    main()
