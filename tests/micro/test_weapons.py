"""Least ranges, arcs and splash, as a user's catalogue states them."""

import math

import pytest

from searoom import arena
from searoom.errors import InputError
from searoom.micro import Micro, Tactics

ARCHER = {"health": 40, "damage": 6, "range": 4, "speed": 1}


def player_after(genes, ours, gun, *, own=None, heading=(1, 0)):
    """Return the player and its first unit's order, against one gun at (10, 10)."""
    kinds = {"archer": ARCHER | (own or {}), "gun": ARCHER | {"range": 6} | gun}
    units = [
        {"id": n, "kind": "archer", "side": 0, "x": x, "y": y} for n, (x, y) in enumerate(ours)
    ]
    facing = {"heading_x": heading[0], "heading_y": heading[1]}
    units.append({"id": 99, "kind": "gun", "side": 1, "x": 10, "y": 10, **facing})
    player = Micro(Tactics(genes | {"fire": -4}), look_ahead=1)
    view = arena.View.of(0, 0, 100, ["." * 21] * 21, arena.Catalogue.of(kinds=kinds), units)
    return player, next(iter(player.act(view)))


def place_chosen(genes, ours, gun, **how):
    order = player_after(genes, ours, gun, **how)[1]
    return order.point if order.action == "move" else None


@pytest.mark.parametrize("heading", [(1, 0), (0.25, 0)])
def test_a_unit_steps_out_of_an_arc(heading):
    x, y = place_chosen({"threat": -1}, [(13, 12.5)], {"arc": 90}, heading=heading)
    assert y - 10 > x - 10


def test_a_gun_with_no_arc_or_no_heading_has_no_blind_side():
    assert place_chosen({"threat": -1}, [(13, 12.5)], {}) is None
    assert place_chosen({"threat": -1}, [(13, 12.5)], {"arc": 90}, heading=(0, 0)) is None


def test_a_unit_steps_under_a_least_range():
    assert math.dist(place_chosen({"threat": -1}, [(13.5, 10)], {"min_range": 3}), (10, 10)) < 3


def test_a_unit_backs_off_a_target_that_is_too_near_to_hit():
    player, order = player_after({"out of range": -1}, [(11, 10)], {}, own={"min_range": 2})
    assert (order.action, order.point) == ("move", (12, 10))
    assert player.unit_choices()[0].in_reach == []


def test_only_splash_parts_a_pair_that_minds_no_other_crowd():
    pair = [(14, 10), (14, 11)]
    assert place_chosen({"crowd": -1}, pair, {"splash": 2}) == (14, 9)
    assert place_chosen({"crowd": -1}, pair, {}) is None


def test_the_terms_still_add_up():
    genes = {"threat": -1, "crowd": -2, "out of range": -1, "threat margin": 0.5}
    gun = {"arc": 90, "splash": 2, "min_range": 1}
    player, _ = player_after(genes, [(12, 11.5), (13, 11)], gun, own={"min_range": 3})
    scores = player.unit_choices()[0].move_scores
    parts = [part for part in scores.parts if part]
    assert len(parts) == 3
    assert list(map(sum, zip(*parts, strict=True))) == pytest.approx(scores.totals)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"min_range": 4}, "min_range: should be below"),
        ({"arc": 0}, "arc"),
        ({"splash": -1}, "splash"),
    ],
)
def test_a_bad_weapon_is_named(keys, words):
    with pytest.raises(InputError, match=f"kinds.archer.*{words}"):
        arena.Catalogue.of(kinds={"archer": ARCHER | keys})
