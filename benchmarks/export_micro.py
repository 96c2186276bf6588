"""Time SMAX's `veteran`, as exported, for 200 units: in each language, and beside the kernels.

Usage: export_micro.py [LANGUAGE...]

Each language's runner decides for all units some number of times. A figure is the difference in
CPU time between a long run and a short one, so it leaves out starting up and warming up.
"""

import resource
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from export_shim import CompiledPlayer

from searoom.arena import Catalogue, View
from searoom.codegen.languages import LANGUAGES
from searoom.codegen.vectors import Vectors
from searoom.jit import columns, pinned
from searoom.micro import Micro, built_in_tactics, deciding
from searoom.micro.export.exporting import PlayerExport
from searoom.micro.situation import Situation

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import toolchains

VETERAN, LOOK_AHEAD, TEAM, ROUNDS = built_in_tactics("smax/veteran"), 0.5, 100, 3
# As SMAX's marine, which sees about 9 by the export's rule.
MARINE = {"health": 45, "damage": 14.75, "range": 5, "speed": 3.15, "radius": 0}
# Each side is scattered over a strip so deep and so long, and the two strips touch.
FIGHTS = {"front": (8, 200), "crowd": (10, 20)}
REPEATS = {"c": 300, "csharp": 200, "javascript": 300, "gdscript": 4}
_ADD = """
number = ai.add_unit(label('a', 0) if numbers[0] == 0 else label('b', 1), numbers[1], numbers[2],
                     numbers[4], numbers[5], numbers[6], numbers[7])
ai.units[number].health = numbers[3]
"""
_REPEAT = """
for _repeat in range(int(numbers[0])):
    ai.decide_all()
    for number in range(ai.unit_count):
        ai.units[number].target = ai.units[number].fire_at
"""


def units_of(depth: int, length: int) -> list[dict[str, Any]]:
    random, sides = np.random.default_rng(0), np.arange(2 * TEAM) % 2
    xs = 10 + depth * (sides + random.random(2 * TEAM))
    ys, healths = (
        10 + length * random.random(2 * TEAM),
        random.choice([9, 18, 27, 36, 45], 2 * TEAM),
    )
    rows = enumerate(zip(sides.tolist(), xs, ys, healths.tolist(), strict=True))
    return [
        {"id": number, "kind": "marine", "side": side, "x": x, "y": y, "health": health}
        for number, (side, x, y, health) in rows
    ]


def vectors_of(depth: int, length: int, cell_size: float, repeats: int) -> Vectors:
    vectors = Vectors()
    vectors.start(LOOK_AHEAD)
    code = "ai.set_field(-0.5, -0.5, numbers[0], numbers[1], numbers[2])"
    vectors.add("set_field", code, [2 * depth + 19.5, length + 19.5, cell_size])
    for unit in units_of(depth, length):
        state = [unit[key] for key in ("side", "x", "y", "health")]
        vectors.add("add", _ADD, [*state, *list(MARINE.values())[:4]])
    vectors.add("repeat", _REPEAT, [repeats])
    return vectors


def milliseconds(language: str, *fight: Any) -> float:
    export, short = PlayerExport(VETERAN).export("veteran"), REPEATS[language] // 2
    with tempfile.TemporaryDirectory() as name:
        folder, seconds = Path(name), {short: [], short + REPEATS[language]: []}
        names = toolchains.write(folder, export, vectors_of(*fight, 0), language)
        command = toolchains.runner_command(folder, language, names, ["-O2"])
        for _ in range(ROUNDS):
            for repeats, taken in seconds.items():
                (folder / names.vectors).write_text(vectors_of(*fight, repeats).text())
                began = children_seconds()
                toolchains.succeed(folder, *command)
                taken.append(children_seconds() - began)
    shorter, longer = map(np.median, seconds.values())
    return float(1000 * (longer - shorter) / REPEATS[language])


def children_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def situations_of(depth: int, length: int) -> list[tuple[Situation, int]]:
    """Return the views that `Micro` makes of the same fight, in its batches."""
    catalogue, found = Catalogue.of(kinds={"marine": MARINE}), []
    terrain = np.ones((length + 20, 2 * depth + 20), bool)

    def keep(situation: Situation, count: int) -> None:
        found.append((Situation(*(table.copy() for table in situation[:3]), *situation[3:]), count))

    for side in range(2):
        player = Micro(VETERAN, look_ahead=LOOK_AHEAD)
        player.on_decision = keep
        player.act(View.of(side, 0, 100, terrain, catalogue, units_of(depth, length)))
    return found


def beside_kernels(situations: list[tuple[Situation, int]]) -> list[float]:
    """Return the milliseconds of the kernels, and of C, which also copies each view in."""
    compiled, decide = CompiledPlayer(VETERAN, LOOK_AHEAD), pinned(deciding.decide)
    workspace = deciding.new_workspace(situations[0][0].move_count)
    rivals = [lambda *asked: decide(VETERAN.programs, *asked, workspace), compiled.decide]
    times = np.empty((200, len(rivals)))
    for trial, rival in np.ndindex(times.shape):
        began = time.thread_time()
        for asked in situations:
            rivals[rival](*asked)
        times[trial, rival] = 1000 * (time.thread_time() - began)
    return np.median(times, axis=0).tolist()


def describe(situations: list[tuple[Situation, int]]) -> str:
    seen = foes = 0
    for situation, count in situations:
        stop = columns(situation.askers)["stop"][count - 1]
        seen, foes = seen + stop - count, foes + columns(situation.units)["is_foe"][:stop].sum()
    return f"a unit sees {(seen - foes) / 2 / TEAM:.1f} friends and {foes / 2 / TEAM:.1f} foes"


def main(languages: list[str]) -> None:
    for name, (depth, length) in FIGHTS.items():
        situations = situations_of(depth, length)
        print(f"{name}: {2 * TEAM} units on {2 * depth} × {length}; {describe(situations)}")
        kernels, exported = beside_kernels(situations)
        print(f"  on ready views: kernels {kernels:.2f} ms, C {exported / kernels:.2f}× that")
        for language in languages:
            plain, grid = (milliseconds(language, depth, length, size) for size in (0, 1))
            print(f"  {language:10} {plain:7.2f} ms; on a field with cells {grid:7.2f} ms")


if __name__ == "__main__":
    main(sys.argv[1:] or list(LANGUAGES))
