"""Compiled players, copied and pickled in the middle of a game."""

import copy
import pickle

import numba
import pytest

from searoom.arena import Catalogue, View
from searoom.arena.orders import order_table
from searoom.arena.registry import open_scenario
from searoom.errors import InputError
from searoom.imai import Genome, Imai
from searoom.micro import Micro
from searoom.micro.openings import FOCUS


def repickled(value, protocol):
    return pickle.loads(pickle.dumps(value, protocol))


def copies_of(value):
    return [copy.deepcopy(value), repickled(value, 4), repickled(value, 5)]


def turns(match, players, count):
    """Play both seats. Yield the first one's view, and its orders as rows."""
    for _ in range(count):
        views = [match.observe(seat) for seat in range(2)]
        answers = [player.act(view) for player, view in zip(players, views, strict=True)]
        for seat, orders in enumerate(answers):
            if orders is not None:
                match.give(seat, orders)
        match.advance(match.decision_ticks)
        yield views[0], rows_of(answers[0])


def rows_of(orders):
    return [] if orders is None else order_table(orders).tolist()


def kernel_types(player):
    imai = player.strategy
    own = player.arena, player.situation, player.workspace, player.tactics.programs
    return list(map(numba.typeof, [*own, imai._state, imai._workspace, imai._extras]))


@pytest.mark.parametrize("scenario", ["classic", "frontier"])
def test_a_copy_gives_the_orders_of_the_original_and_needs_no_other_kernels(scenario):
    match, player = open_scenario(f"lagoon/{scenario}").start(1, 1), Micro(FOCUS, Imai(Genome()))
    players, fights = [player, Imai(Genome())], 0
    assert any(player.has_just_chosen for _ in turns(match, players, 300))
    copies = copies_of(player)
    for other in copies:
        assert kernel_types(other) == kernel_types(player)
    for view, rows in turns(match, players, 40):
        assert [rows_of(other.act(view)) for other in copies] == [rows] * 3
        fights += player.has_just_chosen
    assert fights > 5


def test_a_copy_of_the_flag_games_micro_steers_and_explains_as_the_original():
    game = open_scenario("flag/two-rows")
    match, player = game.start(1, 1), game.builtin_player("veteran", 0).make()
    match.give(0, player.act(match.observe(0)))
    copies = copies_of(player)
    for _ in range(3):
        match.advance(match.decision_ticks)
        view = match.observe(0)
        orders = player.act(view)
        assert all((other.act(view).points == orders.points).all() for other in copies)
        match.give(0, orders)
    assert [other.unit_choices() for other in copies] == [player.unit_choices()] * 3


class Soldier:
    """It is its own id."""


def view_of(soldiers, time):
    kinds = {"soldier": {"speed": 1, "health": 40, "damage": 8}, "hall": {"vital": True}}
    things = [{"id": one, "kind": "soldier", "side": 0, "x": 4, "y": 4} for one in soldiers]
    things.append({"id": "foe", "kind": "hall", "side": 1, "x": 13, "y": 13})
    return View.of(0, time, 100, ["." * 16] * 16, Catalogue.of(["gold"], kinds=kinds), things)


def test_a_player_that_is_copied_with_its_game_knows_the_copied_units_and_can_explain():
    soldiers, player = [Soldier() for _ in range(6)], Imai(Genome())
    assert len(list(player.act(view_of(soldiers, 0)))) == 6
    reasons = player.explain()
    for others, other in copies_of((soldiers, player)):
        assert other.explain() == reasons
        assert not list(other.act(view_of(others, 1)))  # their orders stand
        assert len(list(other.act(view_of([Soldier() for _ in others], 2)))) == 6


def test_another_versions_pickle_and_a_shallow_copy_are_refused(monkeypatch):
    saved = pickle.dumps(Imai())
    monkeypatch.setattr("searoom.arena.copying._version", lambda: "9.9")
    with pytest.raises(InputError, match=r"another version of searoom than 9\.9"):
        pickle.loads(saved)
    with pytest.raises(InputError, match=r"Use copy\.deepcopy"):
        copy.copy(Micro(FOCUS))
