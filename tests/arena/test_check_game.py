"""`check_game` passes every game that we have, and catches a game that breaks each promise."""

import dataclasses
import itertools
import math
import random
import re

import numpy as np
import pytest

from searoom import arena
from searoom.arena.match import PlayerFactory
from searoom.arena.registry import installed_games
from searoom.envs import parallel_env
from searoom.errors import InputError, UserCodeError

CATALOGUE = arena.Catalogue.of(kinds={"runner": {"speed": 1}, "post": {}})
SEEDS = np.array([5], np.uint64)
# A scenario and players for each game but microRTS, whose own tests start its engine.
CHECKED = {
    "flag": ("flag/two-rows", ()),
    "lagoon": ("lagoon/open", ("rusher", "scripted")),
    "outpost": ("outpost/valley", ()),
}


class Run:
    """Heads for the far end."""

    def act(self, view):
        return arena.Orders(view).move(view.entities["side"] == view.seat, (30, 0))


class Race(arena.Match):
    """Whoever has run further after six seconds wins."""

    decision_ticks = 2

    def __init__(self, seed):
        self.seed, self.time, self.places, self.running = seed, 0, [0.0, 0.0], set()

    def entities(self):
        runners = enumerate(self.places)
        return [{"id": n, "kind": "runner", "side": n, "x": x, "y": 0} for n, x in runners]

    def observe(self, seat):
        return arena.View.of(seat, self.time, 6, ["." * 31], CATALOGUE, self.entities())

    def give(self, seat, orders):
        self.running |= {seat for order in orders if order.action == "move"}

    def stride(self):
        return random.random() + np.random.random()  # noqa: NPY002

    def advance(self, ticks):
        for _ in range(ticks):
            for runner in self.running:
                self.places[runner] += self.stride()
        self.time += ticks
        self.over = self.time >= 6

    @property
    def outcome(self):
        winner = int(np.argmax(self.places)) if self.over else None
        return arena.outcome(winner, self.time, run=self.places)


class Races(arena.Game):
    info = arena.GameInfo("race", players={"run": Run}, measures=("run",))
    catalogue, match = CATALOGUE, Race

    def start(self, seed, jitter):
        return self.match(seed)


def races(**members):
    return type("Broken", (Races,), members)()


def race(**members):
    return races(match=type("BrokenRace", (Race,), members))


def with_players(**players):
    return races(info=dataclasses.replace(Races.info, players={"run": Run, "walk": Run} | players))


def runners(game):
    return [game.builtin_player("run", seat) for seat in (0, 1)]


def remembering():
    strides = itertools.count()
    return race(stride=lambda _: next(strides) / 100)


def with_raw(**fields):
    def observe(self, seat):
        view = Race.observe(self, seat)
        view.entities = view.entities.copy()
        for name, value in fields.items():
            view.entities[name] = value
        return view

    return race(observe=observe)


def sharing_its_stock():
    stock = np.zeros(1)

    def observe(self, seat):
        stock[0] = self.time
        return dataclasses.replace(Race.observe(self, seat), stock=stock)

    return race(observe=observe)


def with_third(entity_at):
    """`entity_at` says what differs in a third entity at each time, or None if it is not there."""

    def entities(self):
        changes = entity_at(self.time)
        first, second = Race.entities(self)
        return [first, second] + ([] if changes is None else [first | {"id": "c"} | changes])

    return race(entities=entities)


def with_a_setting_outside_its_scenario():
    game = Races()
    game.match = type("SlowRace", (Race,), {"stride": lambda _: 0.5})
    return game


class SecondSeatFails:
    def act(self, view):
        [None][view.seat]


BROKEN = {
    "the same seed gave two different games": remembering,
    "seed: the match should keep it": lambda: races(start=lambda *_: Race(3)),
    "observe: should return arena.View.of": lambda: race(observe=lambda *_: {}),
    "gave seat 1 the view of seat 0": lambda: race(observe=lambda s, _: Race.observe(s, 0)),
    "catalogue: the game's attribute": lambda: races(catalogue=None),
    "entities: kind: should be from 0 to 1": lambda: with_raw(kind=2),
    "entities: x: should be finite": lambda: with_raw(x=math.nan),
    "id: two share one": lambda: with_raw(id=0),
    "a view changed after it was returned": sharing_its_stock,
    "id: 'c' is used again at 4 s": lambda: with_third(lambda time: None if time == 2 else {}),
    "id: 'c' is used again at 2 s": lambda: with_third(lambda t: {"kind": "post"} if t else {}),
    "time: it stands at 0": lambda: race(advance=lambda *_: None),
    "time_limit: should be finite": lambda: race(
        observe=lambda *given: dataclasses.replace(Race.observe(*given), time_limit=math.inf)
    ),
    "still false at the time limit of 6 s": lambda: race(over=property(lambda _: 0, lambda *_: 0)),
    "outcome: should be a property": lambda: race(outcome=lambda _: arena.outcome(0, 0)),
    "outcome: its fields changed": lambda: race(
        outcome=property(lambda s: arena.outcome(0, 0, run=[0, 0], **{"late": 1} if s.over else {}))
    ),
    'info.measures lists "run"': lambda: race(outcome=arena.outcome(0, 0, run=1)),
    "fitness: should be a finite number": lambda: races(
        fitness=lambda _, outcomes, seat: outcomes["lead"] + math.inf
    ),
    "play: its outcomes differ": lambda: races(play=lambda *given: Races.play(*given)[::-1]),
    "advance: one tick at a time": lambda: race(
        advance=lambda self, ticks: (random.random(), Race.advance(self, ticks))
    ),
    "does not survive JSON": lambda: races(document=lambda _: {"when": object()}),
    "a copy made from its scenario plays another game": with_a_setting_outside_its_scenario,
    "it raised IndexError": lambda: with_players(third=SecondSeatFails),
    "it raised ZeroDivisionError": lambda: races(record=lambda *_: 1 / 0),
}


def test_every_installed_game_is_checked():
    assert {*CHECKED, "microrts", "smax"} == set(installed_games())


@pytest.mark.parametrize("name", CHECKED)
def test_our_games_pass(name, capsys):
    assert arena.check_game(*CHECKED[name]) is None
    assert "check_game" not in capsys.readouterr().err


def test_a_small_game_passes_with_built_in_players_or_none():
    assert arena.check_game(Races()) is None
    assert arena.check_game(races(info=arena.GameInfo("race"))) is None


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_game_is_caught(fault):
    with pytest.raises(
        UserCodeError, match=rf"^The game race, with seed \d+: .*{re.escape(fault)}"
    ):
        arena.check_game(BROKEN[fault]())


def test_a_game_that_draws_from_the_global_generators_repeats_and_leaves_them_alone():
    game, seeds = Races(), np.array([5, 6, 5], np.uint64)
    before = random.getstate()
    first, other, again = game.play(runners(game), seeds, 0)
    assert first == again != other
    assert random.getstate() == before
    users = [PlayerFactory("mine", Run, is_users=True)] * 2
    assert game.play(users, SEEDS, 0)[0] == first


def test_such_a_game_repeats_in_an_environment_too_with_fresh_chance_at_each_step():
    drawn = []
    game = race(advance=lambda *given: (drawn.append(random.random()), Race.advance(*given)))
    env = parallel_env(game)
    for seed in (1, 1, 2):
        env.reset(seed=seed)
        while env.agents:
            env.step({agent: env.action_space(agent).sample() * 0 for agent in env.agents})
    assert drawn[:3] == drawn[3:6]
    assert len(set(drawn)) == 6


@pytest.mark.parametrize("member", ["__init__", "observe", "give", "advance"])
def test_an_exception_in_a_game_names_the_game_and_the_seed(member):
    game = race(**{member: lambda *_: 1 / 0})
    for play in (game.play, lambda players, seeds, _: game.record(players, seeds.item(), 0)):
        with pytest.raises(UserCodeError, match="game race, with seed 5: it raised Zero") as caught:
            play(runners(game), SEEDS, 0)
        assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_a_players_fault_is_not_blamed_on_the_game():
    def give(self, seat, orders):
        raise InputError("too fast.")

    game = race(give=give)
    with pytest.raises(InputError, match=r"^run, in the game with seed 5: too fast"):
        game.play(runners(game), SEEDS, 0)
    with pytest.raises(UserCodeError, match=r"^mine raised IndexError"):
        Races().play([PlayerFactory("mine", SecondSeatFails, is_users=True)] * 2, SEEDS, 0)
