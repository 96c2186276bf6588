"""Habits are read from games whose every move is written here, and from a real one."""

import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest

import searoom
from searoom import arena
from searoom.arena.fog import FoggedMatch
from searoom.arena.match import play
from searoom.arena.registry import open_scenario
from searoom.games.lagoon.game import LagoonGame
from searoom.imai import Genome, Imai
from searoom.reports.game_log import WatchedMatch
from searoom.reports.habit_words import habit_sentences
from searoom.reports.habits import Contacts, Step, log_strength

QUIET = {"workers": 1, "progress": False}
SOLDIER = {"cost": 10, "health": 10, "damage": 1, "range": 4, "speed": 2, "sight": 5}
KINDS = {
    "keep": {"health": 100, "vital": True, "build_reach": 10, "sight": 5},
    "pike": SOLDIER | {"against": {"horse": 4}, "build_reach": 3},
    "horse": SOLDIER | {"against": {"bow": 4}},
    "bow": SOLDIER | {"against": {"pike": 4}},
    "armoury": {"cost": 5, "sight": 1},
    "fence": {"cost": 5, "span": 4, "sight": 1},
    "fine_steel": {"role": "research", "cost": 5, "built_by": "armoury"},
    "volley": {"role": "ability", "damage": 1, "built_by": "bow", "build_time": 10},
}
CATALOGUE = arena.Catalogue.of(["gold"], kinds=KINDS, scale=1, has_fog=True, builds_forward=True)
BEATEN_BY = {"horse": "pike", "bow": "horse", "pike": "bow"}


class Play(arena.Match):
    """`story(time, seed)` yields (side, kind, x) for each thing, or None while it is not there."""

    def __init__(self, story, seed):
        self.story, self.seed, self.time = story, seed, 0

    def observe(self, seat):
        things = [(0, "keep", 0), (1, "keep", 99), *self.story(self.time, self.seed)]
        entities = [
            {"id": number, "side": thing[0], "kind": thing[1], "x": thing[2], "y": 0}
            for number, thing in enumerate(things)
            if thing
        ]
        done, wait = ["fine_steel"] * (self.time >= 30), {"volley": max(-self.time % 25 - 14, 0)}
        terms = self.time, 60, ["." * 100], CATALOGUE, entities
        return arena.View.of(seat, *terms, researched=done, cooldowns=wait)

    def give(self, seat, orders):
        pass

    def advance(self, ticks):
        self.time += 3 * ticks
        self.over = self.time >= 60

    @property
    def outcome(self):
        return arena.outcome(None, self.time)


class Idle:
    def act(self, view):
        return None


def habits_of(story, player=Idle, games=2):
    class Staged(arena.Game):
        info, catalogue, seats = arena.GameInfo("staged"), CATALOGUE, 1

        def start(self, seed, jitter):
            return FoggedMatch(Play(story, seed))

    return searoom.habits(Staged, player, games=games, **QUIET)


@pytest.fixture(scope="module")
def short_frontier():
    table = open_scenario("lagoon/frontier").document() | {"time_limit": 150}
    return LagoonGame.load(table, Path("short.toml"))


def campaign(time, seed):
    """Pikes appear at 0:06, 0:09 and 0:12, and ride out together. A lone horse is there first."""
    for born in (6, 9, 12):
        yield time >= born and (0, "pike", min(max(time - 12, 0) * 3, 96))
    yield (0, "horse", 97)
    yield time >= 3 and (0, "armoury", 8)
    yield time >= 21 and (0, "fence", 9)
    yield time >= 24 and (0, "armoury", 33)
    yield time >= 3 and (1, "fence", 200 / 3)


def test_the_opening_the_attack_and_each_feature_are_counted():
    habits = habits_of(campaign)
    order = [("armoury", 1, 3), *(("pike", n, 3 + 3 * n) for n in (1, 2, 3)), ("fence", 1, 21)]
    assert habits.opening == [
        Step(*one) for one in [*order, ("armoury", 2, 24), ("fine_steel", 1, 30)]
    ]
    assert (habits.attack.time.median, habits.attack.force) == (33, {"pike": 3})
    assert habits.attack.targets == {"fence": 2}
    counts = {name: use.per_game for name, use in habits.uses.items()}
    assert counts == {
        "scouting": 0,
        "research": 1,
        "walls": 1,
        "abilities": 3,
        "forward_building": 1,
    }
    assert list(habits.uses_by_kind["forward_building"]) == ["armoury"]
    assert habits.base_seen.median == 0
    assert json.dumps(dataclasses.asdict(habits))
    words = habit_sentences(habits)
    assert "opens with armoury (0:03), 3 pikes (0:06–0:12), fence (0:21)" in words["Opening"]
    assert "in all 2 games, first at 0:33, with 3 pikes" in words["First attack"]
    assert words["Scouting"].startswith("In 2 games it never sent a unit to scout.")
    assert "fine steel in 2 (at 0:30)" in words["Research"]


@pytest.mark.parametrize(("friends", "foes", "odds"), [(1, 2, "weaker"), (2, 1, "stronger")])
@pytest.mark.parametrize("speed", [2, 0, -1])
def test_only_a_unit_that_draws_away_retreats(friends, foes, odds, speed):
    def story(time, seed):
        yield from [(0, "pike", 50 - speed * min(time, 3))] * friends
        yield from [time <= 3 and (1, "bow", 60)] * foes

    contacts = habits_of(story, games=1).contacts
    looks = 1 if speed > 0 else 2
    assert contacts.pop(odds) == Contacts(friends * looks, friends * (speed > 0))
    assert set(contacts.values()) == {Contacts(0, 0)}


def test_an_ability_is_no_gun():
    contacts = habits_of(lambda *_: [(0, "pike", 50), (1, "volley", 52)], games=1).contacts
    assert set(contacts.values()) == {Contacts(0, 0)}


@pytest.mark.parametrize(
    ("action", "units", "x", "trips"),
    [
        ("move", 1, 70, 1),
        ("move", 3, 70, 0),
        ("attack_move", 1, 70, 0),
        ("move", 1, 43, 0),
        ("move", 1, 20, 0),
    ],
)
def test_a_scout_goes_out_of_sight_in_peace_and_counts_once(action, units, x, trips):
    class Sender:
        def act(self, view):
            return getattr(arena.Orders(view), action)(range(1, 1 + units), (x, 0))

    habits = habits_of(
        lambda *_: [(0, "horse", 40)] * 3 + [(1, "bow", 44), (1, "bow", 80)], Sender, 1
    )
    assert habits.uses["scouting"].per_game == trips
    assert (habits.units_seen, habits.base_seen) == (0.5, None)


def test_units_that_go_to_one_place_one_by_one_gather_and_do_not_scout():
    class Gatherer:
        def act(self, view):
            return arena.Orders(view).move(1 + min(int(view.time) // 9, 2), (70, 0))

    habits = habits_of(lambda *_: [(0, "horse", 40)] * 3, Gatherer, 1)
    assert habits.uses["scouting"].per_game == 0


def test_an_imai_scouts_only_if_its_genes_say_so(short_frontier):
    def trips(zeal):
        player = Imai(Genome({"scout.zeal": zeal, "scout.sites": 0.5, "scout.bases": 0.3}))
        habits = searoom.habits(short_frontier, player, ["rusher"], games=2, **QUIET)
        return habits.uses["scouting"].per_game

    assert trips(0) == 0 < trips(2.5)


@pytest.mark.parametrize(
    ("choose", "words"),
    [
        (lambda enemy, seed: BEATEN_BY[enemy], "It answers"),
        (lambda enemy, seed: BEATEN_BY[BEATEN_BY[enemy]], "Its mix shifts the wrong way"),
        (lambda enemy, seed: "pike", "It does not answer"),
        (lambda enemy, seed: list(BEATEN_BY)[seed // 3 % 3], "These games do not tell"),
    ],
)
def test_answering_is_told_from_habit_and_from_chance(choose, words):
    def story(time, seed):
        enemy = list(BEATEN_BY)[seed % 3]
        return [(1, enemy, 90), time >= 9 and (0, choose(enemy, seed), 5)]

    assert habit_sentences(habits_of(story, games=12))["Answering"].startswith(words)


def test_strength_follows_the_square_law():
    pikes, horses = np.eye(len(KINDS))[[1]], np.eye(len(KINDS))[[2]]
    assert np.exp(log_strength(pikes, 7 * horses, CATALOGUE)) == pytest.approx(2)


def test_watching_changes_no_game_and_counts_the_units_that_the_game_does(short_frontier):
    game = short_frontier
    players = [game.builtin_player(name, 0) for name in ("balanced", "rusher")]
    match = WatchedMatch(game.start(5, 1), 1, game.catalogue)
    play(match, players)
    assert match.outcome == game.play(players, np.array([5], np.uint64), 1)
    log = match.log()
    for seat, spent in enumerate([log.enemy_spent, log.spent.sum(axis=0)]):
        made = game.catalogue.value_made(match.outcome, seat)
        assert {name: spent[game.catalogue.names.index(name)] for name in made} == made
        assert spent.any()
