"""A game as a user writes one, with no catalogue and no economy.

Each side's runner goes east for 20 cells. A player gives its pace and its lane.
"""

from typing import ClassVar

import numpy as np

from searoom.arena.family import PlayerFamily
from searoom.arena.game import Game, GameInfo
from searoom.arena.match import DRAW, PlayerFactory
from searoom.arena.view import Entity, View
from searoom.evolution.map_elites import Descriptor
from searoom.evolution.problem import Space
from searoom.jit import record_dtype

OUTCOME = [("winner", int), ("seconds", float), ("lead", float), ("lane", float, 2)]
KINDS = ("runner", "post")


class Runner:
    def __init__(self, pace=2, lane=0):
        self.orders = pace / 4, lane

    def act(self, view):
        return self.orders


class Race:
    decision_ticks = 1

    def __init__(self, seed):
        self.seed, self.time, self.over, self.paces = seed, 0, False, [0, 0]
        self.entities = np.zeros(3, record_dtype(Entity))
        columns = {"id": [7, 2**62, 0], "kind": [0, 0, 1], "side": [0, 1, -1], "x": [0, 0, 20]}
        for name, values in (
            columns | {"health": 0.25, "alive": True, "progress": 1, "target": -1}
        ).items():
            self.entities[name] = values

    @property
    def outcome(self):
        lead = (self.entities["x"][0] - self.entities["x"][1]) / 20
        winner = int(lead < 0) if self.over and lead else DRAW
        return np.array([(winner, self.time, lead, self.entities["y"][:2])], OUTCOME)

    def observe(self, seat):
        terrain = np.arange(24) < np.full((10, 1), 22)
        return View(seat, self.time, 60, terrain, KINDS, self.entities.copy(), self.seed)

    def give(self, seat, orders):
        self.paces[seat], self.entities["y"][seat] = orders

    def advance(self, ticks):
        self.time += ticks
        self.entities["x"][:2] += np.multiply(self.paces, ticks)
        self.over = self.entities["x"][:2].max() >= 20 or self.time >= 60


class Runners(PlayerFamily):
    presets: ClassVar = {"jogger": "Runs at half a cell a second."}
    methods: ClassVar = {}

    def spaces(self):
        return [Space(np.array([0, 0]), np.array([4, 9]))]

    def factory(self, genome):
        return self.read(self.document(genome, 0), "a candidate", 0)

    def preset(self, name, seat):
        return PlayerFactory(name, Runner)

    def read(self, document, name, seat):
        return PlayerFactory(name, lambda: Runner(document["pace"], document["lane"]))

    def document(self, genome, side):
        return {"pace": int(genome[0]), "lane": int(genome[1])}

    def training(self, method, settings, problem):
        raise NotImplementedError


class Footrace(Game):
    info = GameInfo("footrace", families=[Runners], measures=("lane",), fresh_games=10)
    descriptors: ClassVar = {
        "own_lane": Descriptor(lambda outcomes: outcomes["lane"][:, 0], 0, 10, 2),
        "seconds": Descriptor(lambda outcomes: outcomes["seconds"], 15, 45, 3),
    }

    def start(self, seed, jitter):
        return Race(seed)
