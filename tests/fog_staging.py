"""Twenty seconds of a user's game with fog, in which all that happens is fixed in advance.

Land runs down x = 20, but for a channel from y = 10 to 14, which Blue's gate closes. Red's runner
sails west along y = 12 into the gate's sight, and turns back at 10 s. Red's lurker lies near Blue's
captain but behind the land, and sinks there at 12 s. Blue's tower stops rising from 4 s to 10 s,
and at 15 s the captain puts up another.
"""

import functools

import numpy as np

from searoom.arena.catalogue import Catalogue
from searoom.arena.fog import FoggedMatch
from searoom.arena.match import DRAW, PlayerFactory, play
from searoom.arena.replay.decisions import Ghost, Memory
from searoom.arena.replay.recorder import Recorder, ReplayStyle
from searoom.arena.view import View

SIZE = WIDTH, HEIGHT = 40, 24
TERRAIN = ["." * 20 + ("." if 10 <= y <= 14 else "#") + "." * 19 for y in range(HEIGHT)]
ABILITY = {"role": "ability", "built_by": "captain", "build_time": 12, "radius": 2.5}
KINDS = {
    "runner": {"speed": 1, "sight": 3},
    "captain": {"speed": 1, "sight": 10, "build_reach": 5},
    "school": {"sight": 3},
    "tower": {"damage": 1, "sight": 0, "build_time": 10},
    "gate": {"span": 6, "sight": 5},
    "well": {"role": "site", "sight": 2},
    "armour": {"role": "research", "built_by": "school", "cost": 1, "build_time": 8},
    "blast": ABILITY | {"damage": 1},
    "mist": ABILITY | {"hides": True},
    "mend": ABILITY | {"repair": 1},
}
CATALOGUE = Catalogue.of(["gold"], kinds=KINDS, has_fog=True, builds_forward=True)
CAPTAIN, RUNNER, LURKER, WELL = range(4)  # ids, and so places among the replay's pieces


def entities_at(time):
    def one(number, kind, side, x, y, **more):
        return {"id": number, "kind": kind, "side": side, "x": x, "y": y, **more}

    built = min((min(time, 4) + max(time - 10, 0)) / 10, 1)
    entities = [
        one(CAPTAIN, "captain", 0, 16, 4),
        one(RUNNER, "runner", 1, 23 + abs(time - 10), 12),
        one(WELL, "well", 1, 34, 20),
        one(4, "gate", 0, 20, 12, heading_x=0, heading_y=1),
        one(5, "tower", 0, 12, 20, progress=built),
        one(6, "school", 0, 3, 20, queue=["armour"] * (2 <= time < 10)),
        one(7, "school", 1, 37, 3, queue=["armour"] * (4 <= time < 7 or time >= 16)),
    ]
    entities += [one(LURKER, "runner", 1, 24, 4)] * (time < 12)
    entities += [one(11, "tower", 0, 12, 1)] * (time >= 15)
    for number, (kind, x, y) in enumerate([("blast", 4, 4), ("mist", 4, 12), ("mend", 11, 12)], 8):
        entities += [one(number, kind, 0, x, y, progress=(9 - time) / 4)] * (5 <= time < 9)
    return entities


class Ambush:
    seed, decision_ticks, time, over = 0, 1, 0, False

    @property
    def outcome(self):
        return np.array([(DRAW, self.time)], [("winner", int), ("seconds", float)])

    def visible(self, seat):
        return entities_at(self.time)

    def observe(self, seat):
        is_blue, time = seat == 0, self.time
        own = {
            "researched": ["armour"] * (is_blue and time >= 10),
            "cooldowns": {"blast": max(17 - time, 0) * (is_blue and time >= 5)},
        }
        return View.of(seat, time, 100, TERRAIN, CATALOGUE, self.visible(seat), **own)

    def give(self, seat, orders):
        pass

    def advance(self, ticks):
        self.time += ticks
        self.over = self.time >= 20


class Idler:
    def act(self, view):
        self.time = view.time


class Rememberer(Idler):
    """From 14 s, it takes the runner to be at (30, 6), and is less sure each second."""

    def explain_memory(self):
        ghost = Ghost(0, 30, 6, 0, 1 - (self.time - 14) / 6)
        return Memory(self.time, [ghost] * (self.time >= 14))


def record(match):
    recorder = Recorder(match, "An ambush", ["Blue", "Red"], ReplayStyle("sea"), lambda _: "A draw")
    play(match, [PlayerFactory("", Rememberer), PlayerFactory("", Idler)], recorder.watch)
    return recorder.replay(["rememberer", "idler"])


@functools.cache
def ambush():
    return record(FoggedMatch(Ambush()))
