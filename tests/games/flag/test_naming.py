"""Each name is staged, beside a game that falls just short of it."""

import pytest

from staging import stage, watch

HARMLESS = {"damage": 0}


def boats_by_name(game, *weights):
    return {tactic.name: tactic.boats for tactic in watch(game, *weights).plans.tactics}


def test_a_dart_survives_fire_that_it_does_not_silence():
    def run(post, **attack):
        game = stage([[15, 27]], [post], flag=(15, 2), attack=attack, defence={"damage": 5})
        return boats_by_name(game, [0, 0, -50])

    assert run([16, 15], **HARMLESS) == {"dart": [0]}
    assert run([16, 15], damage=90) == run([25, 15], **HARMLESS) == {}


@pytest.mark.parametrize(("x", "side"), [(3, "right"), (15, None), (19, None), (28, "left")])
def test_a_flank_leaves_the_defence_to_one_side(x, side):
    game = stage([[x, 27]], [[10, 15], [13, 15], [21, 15]], flag=(x, 2), defence=HARMLESS)
    named = watch(game, [0, 0, 0, 0, -50]).plans.named
    passed = "defender 1, defender 2 and defender 3"
    words = f"boat 1 passes {passed}, keeping them on its own {side}"
    assert named.get("flank") == (side and words)


@pytest.mark.parametrize("is_walled", [False, True])
def test_a_decoy_holds_the_fire_of_a_defender_that_could_hit_the_runner(is_walled):
    land = ["." * 19 + ".#"[is_walled and 4 < row < 20] + "." * 12 for row in range(32)]
    game = stage(
        [[20, 24], [17, 24]], [[17, 12]], flag=(20, 2), attack=HARMLESS, defence=HARMLESS, land=land
    )
    named = boats_by_name(game, [[0, 0, 0, -50], [0, 0, -50, 0]])
    assert named.get("decoy") == (None if is_walled else [1])


def test_focused_fire_takes_two_boats_and_a_sinking():
    def run(second, **defence):
        game = stage([[8, 27], [9, 27]], [[8, 18]], defence=HARMLESS | defence)
        return boats_by_name(game, [[0, 0, -50, 0], [0, 0, second, 0]]).get("focused fire")

    assert (run(-50), run(0), run(-50, health=10**5)) == ([0, 1], None, None)


def test_to_follow_is_to_go_where_a_friend_goes_and_not_just_to_join_it():
    game = stage([[8, 27], [2, 29]])
    assert boats_by_name(game, [[0, 0, -50], [-50, 0, 0]]) == {"follow": [1]}
    assert "follow" not in boats_by_name(game, [[0, 0, 0], [-50, 0, 0]])


def test_a_rally_gathers_and_then_goes_on():
    game = stage([[8, 27], [2, 27], [16, 27]])
    assert boats_by_name(game, [-20, 0, 1, -20]) == {"rally": [0, 1, 2]}
    assert "rally" not in boats_by_name(game, [-20, 0, 0, -20])


def test_objectives_are_chained_when_a_sinking_turns_a_boat_to_the_next():
    game = stage([[8, 27]], [[8, 18]], defence=HARMLESS)
    replay = watch(game, [0, -50, -30])
    assert replay.plans.named == {
        "chained objectives": "once defender 1 sinks, the flag is next for boat 1"
    }
    assert replay.plans.tactics[0].time == replay.events[0].time
    assert replay.plans.summaries["boat 1"].endswith("[chained objectives]")
    assert boats_by_name(game, [0, -50, 0]) == {}


def test_a_reserve_stays_out_of_a_fight_that_others_go_to():
    def run(post, flag):
        game = stage([[8, 27], [20, 27]], [post], attack=HARMLESS, defence=HARMLESS)
        return boats_by_name(game, [[0, 0, 0, flag], [0, -50, 0, 0]]).get("reserve")

    assert (run([2, 2], -50), run([22, 27], -50), run([2, 2], 0)) == ([1], None, None)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("hunt hunt", {"all-out attack": [1, 2]}),
        ("hunt guard", {"guarding the flag": [2]}),
        ("hunt idle", {}),
    ],
)
def test_defenders_attack_all_out_or_guard(rows, expected):
    orders = {"hunt": [-50, 0, 0, 0], "guard": [0, 0, 0, -50], "idle": [0] * 4}
    game = stage([[3, 27]], [[12, 12], [22, 8]], attack=HARMLESS, defence={"moves": True})
    assert boats_by_name(game, [0] * 4, [orders[row] for row in rows.split()]) == expected


def test_to_sail_past_the_flag_is_not_to_guard_it():
    game = stage([[3, 27]], [[2, 4], [30, 4]], flag=(16, 3), defence={"moves": True})
    assert boats_by_name(game, [0] * 4, [[0, 0, -50, 0], [0] * 4]) == {}


def test_a_post_beside_the_flag_is_no_tactic():
    assert boats_by_name(stage([[3, 27]], [[28, 3]]), [0, 0, 0]) == {}
