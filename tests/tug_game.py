"""A tiny game in plain Python, with a family of its own. Tests copy this file, as a user's."""

import os
import random
import time

from searoom import arena
from searoom.arena.family import PlayerFamily, Training
from searoom.arena.match import PlayerFactory
from searoom.evolution import Genetic, Space, search
from searoom.evolution.scripts import ScriptedMethod
from searoom.genes import Gene

CATALOGUE = arena.Catalogue.of(["rope"], kinds={"team": {"health": 1, "speed": 1}})


class Puller:
    def __init__(self, angle):
        self.angle = angle

    def act(self, view):
        return self.angle


class Pullers(PlayerFamily):
    presets = {"flat": "Pulls at no angle."}  # noqa: RUF012
    methods = {"default": "A genetic algorithm."}  # noqa: RUF012

    def spaces(self):
        return [Space.of_genes([Gene("angle", 0, 63, bits=6)])]

    def factory(self, genome):
        return self.read(self.document(genome, 0), "a candidate", 0)

    def preset(self, name, seat):
        return self.read({"angle": 0}, name, seat)

    def read(self, document, name, seat):
        return PlayerFactory(name, lambda: Puller(document["angle"]))

    def document(self, genome, side):
        return {"angle": int(genome[0])}

    def training(self, method, settings, problem):
        script = search(problem, lambda space, random: Genetic(space, random, 8))
        return Training(ScriptedMethod(script, problem.measures[0].fitness), {}, 0)


class Field(arena.Scenario):
    best: int = 40
    pause: float = 0


class Pull(arena.Match):
    decision_ticks = 1

    def __init__(self, field, seed):
        self.field, self.seed, self.angles, self.lead = field, seed, [0, 0], 0

    def observe(self, seat):
        teams = [{"id": n, "kind": "team", "side": n, "x": n, "y": 0} for n in range(2)]
        return arena.View.of(seat, int(self.over), 1, [".."], CATALOGUE, teams)

    def give(self, seat, orders):
        self.angles[seat] = orders

    def advance(self, ticks):
        assert "TUG_IS_PLAYING" not in os.environ, "two threads at once"
        os.environ["TUG_IS_PLAYING"] = "yes"
        time.sleep(self.field.pause)
        del os.environ["TUG_IS_PLAYING"]
        first, second = (abs(angle - self.field.best) for angle in self.angles)
        self.over, self.lead = True, (second - first + random.gauss(0, 5)) / 100

    @property
    def outcome(self):
        return arena.outcome(int(self.lead < 0) if self.over else None, int(self.over), self.lead)


class Tug(arena.Game):
    info = arena.GameInfo("tug", scenario=Field, families=[Pullers], default_games=60)
    catalogue = CATALOGUE

    def start(self, seed, jitter):
        return Pull(self.scenario, seed)
