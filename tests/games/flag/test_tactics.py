"""The paper's tactics, staged. A row is: each attacker, each defender, the flag."""

import numpy as np
import pytest

from staging import history, plans, stage


def gaps(boats, one, other):
    return np.hypot(boats.x[:, one] - boats.x[:, other], boats.y[:, one] - boats.y[:, other])


def test_a_boat_drawn_to_a_friend_follows_it_across_the_sea():
    game, weights = stage([[8, 27], [2, 29]]), [[0, 0, -50], [-50, 0, 0]]
    match, boats = history(game, weights)
    assert match.battle.status[0].captor == 0
    assert gaps(boats, 0, 1).max() < 8
    assert boats[-1, 1].y < 9
    assert plans(game, weights) == ["the flag (takes the flag at 28s)", "follow boat 1"]


def test_a_decoy_draws_the_fire_that_would_sink_the_runner():
    game = stage(
        [[20, 24], [17, 24]], [[17, 12]], flag=(20, 2), attack={"damage": 0}, defence={"damage": 23}
    )
    alone, _ = history(game, [[0, 0, 0, -50], [0, 0, 0, 0]])
    helped, boats = history(game, [[0, 0, 0, -50], [0, 0, -50, 0]])
    assert (alone.outcome["winner"], helped.outcome["winner"]) == (1, 0)
    assert boats[-1].afloat.tolist() == [True, False, True]


def test_boats_head_for_the_flag_once_their_targets_sink():
    game = stage([[8, 27], [9, 27]], [[6, 18], [16, 12]], defence={"damage": 10})
    weights = [[0, 0, -50, -40, -30]] * 2
    match, boats = history(game, weights)
    assert list(dict.fromkeys(boats.objective[:, 0])) == [2, 3, 4]
    assert match.outcome["winner"] == 0
    assert all(
        plan.startswith("sink defender 1, then sink defender 2, then the flag")
        for plan in plans(game, weights)
    )


@pytest.mark.parametrize(
    "row", [[0, -50, -40], [10, 10, 0]], ids=["values itself", "wants nothing"]
)
def test_a_boat_stays_home(row):
    game, weights = stage([[8, 27], [11.3, 27]]), [[0, 0, -50], row]
    _, boats = history(game, weights)
    assert (boats.x[:, 1] == 11.3).all()
    assert (boats.y[:, 1] == 27).all()
    assert plans(game, weights)[1] == "stay home"


def test_a_feared_defender_is_skirted_and_an_ignored_one_is_not():
    game = stage([[15, 27]], [[15, 15]], flag=(15, 2), attack={"damage": 0}, defence={"damage": 0})
    assert gaps(history(game, [0, 50, -50])[1], 0, 1).min() > 3.4
    assert gaps(history(game, [0, 0, -50])[1], 0, 1).min() < 0.2


def test_a_boat_stops_at_a_destination_that_is_not_the_flag():
    game = stage([[3, 20], [20, 12]])
    _, boats = history(game, [[0, -50, 0], [0, 0, 0]])
    assert boats[-1, 0].speed == 0
    assert gaps(boats, 0, 1)[-1] < 0.3


def test_the_plan_tells_what_happened_and_not_what_was_meant():
    game = stage([[8, 27]], [[8, 15]], defence={"damage": 60})
    assert plans(game, [[0, -50, -30]]) == ["attack defender 1 (sunk at 10s)"]
    outranged = stage([[8, 27]], [[8, 15]], defence={"damage": 60, "range": 9})
    assert plans(outranged, [[0, -50, -30]]) == ["head for defender 1 (sunk at 6s)"]
