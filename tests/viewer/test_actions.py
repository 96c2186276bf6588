"""Each purchase and new attack leads to the decision that made it."""

import re
from dataclasses import replace

import numpy as np
import pytest

from searoom.arena.registry import open_scenario
from searoom.arena.replay.abridging import abridged
from searoom.viewer import render_replay


@pytest.fixture(scope="module")
def game():
    return open_scenario("lagoon/classic")


@pytest.fixture(scope="module")
def replay(game):
    return game.record([game.builtin_player(name, 0) for name in ("admiral", "scripted")], 0, 1)


def size(replay):
    return len(re.search(r'type="application/json">(.*?)</script>', render_replay(replay))[1])


def actions(replay):
    return [(it.time, goal) for it in replay.decisions[0] for goal in it.goals if goal.action]


def test_every_piece_comes_from_an_order_for_its_kind_and_no_order_makes_more(game, replay):
    assert set(np.diff([it.time for it in replay.decisions[0]])) == {4.5}
    ordered = {(time, goal.kind): goal for time, goal in actions(replay) if goal.kind is not None}
    bought = [piece for piece in replay.pieces if piece.first_frame and piece.side[0] == 0]
    assert len(bought) > 30
    keys = [(piece.ordered_at, piece.kind) for piece in bought]
    for piece, key in zip(bought, keys, strict=True):
        kind, goal = replay.kinds[piece.kind], ordered[key]
        assert keys.count(key) <= int(goal.action.split()[1])
        assert goal.cost == sum(kind.cost)
        least = game.catalogue.kinds[piece.kind].build_time if kind.role == "unit" else 0
        assert least <= replay.times[piece.first_frame] - piece.ordered_at < least + 60


def test_an_attack_is_new_when_it_begins_and_not_while_it_goes_on(replay):
    attacks = [
        goal
        for decision in replay.decisions[0]
        for goal in decision.goals
        if goal.task == "attack" and goal.chosen
    ]
    assert attacks[0].action == f"{attacks[0].label} with {attacks[0].note}"
    assert not all(goal.action for goal in attacks)
    assert all(goal.cost > 0 for goal in attacks)


def test_a_replay_too_large_loses_its_actions_last_and_says_what_it_lost(replay):
    assert replay.omissions == []
    bare = size(replace(replay, decisions=[]))
    said = []
    for room in (1_500_000, 700_000, 100_000, 15_000):
        short = abridged(replay, bare + room)
        assert size(replace(short, omissions=[])) <= bare + room
        said.append(" ".join(short.omissions))
        assert (actions(short) == actions(replay)) == ("Only 1 in" not in said[-1])
    assert said[0] == ""
    assert "only their purchases and new attacks" in said[2]
    assert ["Only 1 in" in words for words in said] == [False, False, False, True]


def test_a_mark_a_piece_and_the_list_each_lead_to_the_decision(watch, replay):
    page = watch("t=0&view=graph", replace(replay, omissions=["Some of it is <b>missing."]))
    assert "Some of it is <b>missing." in page.inner_text("#omissions")
    moment = [it for it in replay.events if it.kind == "arrived" and it.side == 0][-1]
    piece = replay.pieces[moment.piece]
    (goal,) = (it for t, it in actions(replay) if (t, it.kind) == (piece.ordered_at, piece.kind))

    def assert_shows(time, goal):
        assert float(page.input_value("#scrubber")) == time
        row = page.locator("#action-rows tr", has_text=goal.action).first
        figures = [float(text.replace(",", "")) for text in row.locator("td").all_inner_texts()]
        assert figures == pytest.approx([goal.benefit, goal.cost, goal.benefit / goal.cost], 0.01)

    page.get_by_title(moment.text).press("Space")
    assert_shows(piece.ordered_at, goal)
    page.click("#show-battle")
    page.get_by_title(moment.text).press("Enter")
    assert float(page.input_value("#scrubber")) == moment.time
    page.wait_for_function(f"location.hash === '#t={moment.time:g}&piece={moment.piece}'")
    page.reload()
    page.click("#why")
    assert_shows(piece.ordered_at, goal)
    assert page.locator("#action-menu option").count() == 1 + len(actions(replay))
    place = [goal.task for _, goal in actions(replay)].index("attack")
    page.select_option("#action-menu", index=1 + place)
    assert_shows(*actions(replay)[place])
    page.click("#show-tree")
    assert f"of {len(replay.decisions[0])} decisions have maps" in page.inner_text("#sampling")
    assert page.locator(".node").count() > 0
