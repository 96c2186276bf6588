import dataclasses
import itertools
from pathlib import Path

import numpy as np
import pytest

import searoom
from searoom.arena.match import DRAW, PlayerFactory
from searoom.arena.registry import open_scenario
from searoom.games.lagoon.rules import RULES_VERSION

from fleets import lagoon, ships, tell, with_fleets

SEEDS = np.arange(20, dtype=np.uint64)


class Idle:
    def act(self, view):
        return None


class Economist:
    """Builds generators and captures points with its first scouts, and never trains a ship."""

    def act(self, view):
        things, orders = view.entities, searoom.Orders(view)
        own = things["side"] == view.seat
        base = int(own.argmax())
        plot = np.random.default_rng(int(view.time)).uniform(-6, 6, 2)
        orders.build(base, "generator", (things["x"][base] + plot[0], things["y"][base] + plot[1]))
        free = things[(things["kind"] == view.kinds.index("point")) & ~own]
        for scout in np.flatnonzero(own & (things["kind"] == 0) & ~things["busy"])[: len(free)]:
            point = free[
                np.hypot(free["x"] - things["x"][scout], free["y"] - things["y"][scout]).argmin()
            ]
            orders.attack_move(scout, (point["x"], point["y"]))
        return orders


def playthrough():
    game = open_scenario("lagoon/classic")
    replay = game.record([game.builtin_player(name, 0) for name in ("balanced", "scripted")], 5, 1)
    lines = [
        f"rules {RULES_VERSION}",
        *(f"{event.time:5.1f}  {event.text}" for event in replay.events),
    ]
    digest = searoom.match("lagoon/strait", "rusher", "defender", games=4).digest
    return "\n".join([*lines, replay.result, digest]) + "\n"


def test_the_playthrough_is_unchanged():
    """If the rules changed on purpose, raise RULES_VERSION. Write `playthrough()` to the file."""
    assert playthrough() == Path(__file__).with_name("playthrough.txt").read_text()


def finish(match):
    while not match.over:
        match.advance(1000)
    return match.outcome[0]


@pytest.mark.parametrize(("rule", "winner"), [("income", 1), ("conquest", 0)])
def test_income_can_win_a_game_that_conquest_gives_to_the_side_that_holds_the_sea(rule, winner):
    match = with_fleets(lagoon(rule=rule, points=[(50, 30)]), ["frigate"], [])
    tell(match, 1).build(len(ships(match, 0)) + 1, "generator", (112, 56)).build(
        2, "generator", (116, 52)
    )
    outcome = finish(match)
    assert (outcome["winner"], outcome["seconds"]) == (winner, 600)
    assert outcome["total_income"][1] > outcome["total_income"][0]
    assert (outcome["points_held"].tolist(), outcome["army_value"].tolist()) == ([1, 0], [155, 0])


@pytest.mark.parametrize("rule", ["income", "conquest"])
def test_two_who_do_nothing_draw(rule):
    assert finish(lagoon(rule=rule).start(0, 1))["winner"] == DRAW


def test_a_side_that_loses_its_headquarters_has_lost_whatever_it_earned():
    match = with_fleets(
        lagoon(points=[(60, 5)]), ["destroyer"] * 4, ["scout"], places=((90, 50), (60, 5))
    )
    tell(match, 0).attack_move(ships(match, 0), (116, 56))
    outcome = finish(match)
    assert (outcome["winner"], outcome["destroyed"].tolist()) == (0, [0, 1])
    assert outcome["total_income"][0] < outcome["total_income"][1] < 1000


def test_the_seed_varies_hits_even_with_no_jitter_and_workers_change_nothing():
    one, three = (
        searoom.match("lagoon/open", "random", "scripted", games=9, workers=n) for n in (1, 3)
    )
    assert one == three
    assert list(one.means) == ["total_income", "points_held", "army_value", "refused_orders"]
    game = open_scenario("lagoon/open")
    outcomes = game.play([game.builtin_player("balanced", 0)] * 2, SEEDS[:4], 0)
    assert len({outcome.tobytes() for outcome in outcomes}) == 4


@pytest.mark.parametrize("players", [("balanced", "rusher"), ("scripted", "random")])
def test_a_replay_shows_the_game_that_was_counted(players):
    game = open_scenario("lagoon/archipelago")
    factories = [game.builtin_player(name, 0) for name in players]
    (outcome,), replay = game.play(factories, SEEDS[3:4], 1), game.record(factories, 3, 1)
    assert (replay.winner, replay.times[-1]) == (outcome["winner"], outcome["seconds"])
    assert [track[-1] for track in replay.charts[0].values] == outcome["total_income"].astype(
        int
    ).tolist()
    assert [bool(told) for told in replay.decisions] == [name != "scripted" for name in players]
    shots = [(piece, target) for piece in replay.pieces for target in piece.target if target >= 0]
    assert len(shots) > 100
    assert all(replay.pieces[target].side == [1 - piece.side[0]] for piece, target in shots)


def test_a_game_that_ends_early_has_the_same_replay_under_any_time_limit():
    replays = []
    for limit in (600, 3600):
        game = lagoon(size=(40, 40), bases=[(4, 35), (35, 4)], time_limit=limit)
        idle = PlayerFactory("idle", Idle)
        replays.append(game.record([game.builtin_player("rusher", 0), idle], 0, 0))
    short, long = replays
    assert short.times[-1] < 600
    # An IMAI weighs the time left, so its reasons may differ though it acts alike.
    assert dataclasses.replace(long, time_limit=600, decisions=short.decisions) == short
    assert [one.time for one in long.decisions[0]] == [one.time for one in short.decisions[0]]
    assert 12 <= sum(bool(one.trees) for one in short.decisions[0]) <= 24


def test_a_long_game_keeps_a_bounded_number_of_even_frames_and_its_end():
    game = lagoon(time_limit=1300.3)
    idle = PlayerFactory("idle", Idle)
    replay = game.record([idle, idle], 0, 0)
    assert replay.times == [*range(0, 1301, 2), 1300.3]
    assert replay.omissions == ["The battle is recorded only every 2 s."]


def test_a_ten_minute_replay_is_small_and_opens(tmp_path, open_page):
    page = tmp_path / "game.html"
    result = searoom.match("lagoon/classic", "defender", "defender", games=1, replay=page)
    assert result.game_seconds == 600
    assert page.stat().st_size < 10**7
    assert "Classic" in open_page(page, "t=300").inner_text("body")


def test_the_rusher_wrecks_a_player_who_builds_only_economy():
    game = open_scenario("lagoon/classic")
    outcomes = game.play(
        [game.builtin_player("rusher", 0), PlayerFactory("economist", Economist)], SEEDS, 1
    )
    assert outcomes["made"][:, 1, game.catalogue.names.index("generator")].min() >= 5
    assert outcomes["destroyed"].tolist() == [[0, 1]] * 20
    assert np.median(outcomes["seconds"]) < 300


@pytest.mark.parametrize(
    ("stronger", "weaker"),
    [
        ("balanced", "rusher"),
        ("balanced", "defender"),
        *itertools.product(["rusher", "defender", "scripted"], ["random"]),
    ],
)
def test_the_opponents_rank_as_the_paper_found(stronger, weaker):
    assert searoom.match("lagoon/classic", stronger, weaker, games=30).wins[0] >= 18


def test_a_users_player_that_answers_wrongly_is_told_what_to_return():
    class Confused:
        def act(self, view):
            return "attack"

    assert searoom.match("lagoon/open", Idle, Idle, games=1).draws == 1
    with pytest.raises(searoom.SearoomError, match=r"Confused, in the game .*searoom\.Orders"):
        searoom.match("lagoon/open", Confused, Idle, games=1)


def test_the_admiral_beats_the_best_hand_coded_player_which_beats_the_cadet():
    result = searoom.tournament(
        "lagoon/classic", players=["admiral", "balanced", "cadet"], games=18
    )
    assert (result.score[0][1], result.score[1][2]) == (1, 1)
