import numpy as np
import pytest
from pettingzoo.test import parallel_api_test

import searoom
from searoom.envs import PolicyPlayer, gymnasium_env, parallel_env
from searoom.envs.picture import GOLD, LIVERIES, SEA
from searoom.spatial import Influence

from staging import stage

LAND = ["." * 32] * 2 + ["." * 15 + "###" + "." * 14] + ["." * 32] * 13


def level(**keys):
    """A tower at (16, 2) looks down, between two flags that boat 2 must take."""
    tower = {"on_land": True, "range": 8, "min_range": 2, "arc": 90, "splash": 1, "damage": 0}
    terms = {
        "flags": [[9, 14]],
        "goal": {"take": "all", "escort": 2, "stealth_seconds": 4},
        "types": {"tower": tower},
        "attack": {"damage": 0},
        "defence": {"boats": [{"type": "tower", "at": [16, 2], "facing": 180}]},
    }
    return stage([[2, 4], [2, 14]], flag=(29, 14), land=LAND, **terms | keys)


def step(env, *names):
    return env.step(dict(zip(env.agents, map(env.action_names.index, names), strict=True)))


def test_a_levels_observation_is_as_documented():
    seen = parallel_env(level(), jitter=0).reset()[0]["attacker_0"]["observation"]
    assert seen[43:45].tolist() == [1, 1]
    own, escorted, tower, *flags = seen[45:].reshape(5, 10)
    assert own.tolist() == [0.5, 0, 0, 0, 0.5, 0.5, 1, 0, 0, 0]
    assert escorted[-1] == 1
    assert tower == pytest.approx([2 / 3, 1 / 3, 1 / 5, 0, 0.5, 0.5, 0.25, 1, 1, 0])
    assert not np.any(flags)


def test_the_stealth_clock_runs_down_and_costs_lead():
    attack = {"damage": 0, "at": [[16, 7], [2, 14]]}
    env = parallel_env(level(attack=attack), jitter=0, shaping=1)
    env.reset()
    steps = [step(env, "hold", "hold") for _ in range(4)]
    assert [seen["attacker_0"]["observation"][43] for seen, *_ in steps] == [0.75, 0.5, 0.25, 0]
    assert steps[0][1]["attacker_0"] == -1 / 8
    assert not env.agents


def test_a_flag_that_is_taken_is_masked_and_unpictured_and_the_lead_only_grows():
    env = parallel_env(level(), jitter=0, shaping=1, render_mode="rgb_array")
    seen, near = env.reset()[0], env.action_names.index("go to flag_1")

    def pennants():
        return [tuple(env.render()[16 * 13 + 6, 16 * x + 13]) == GOLD for x in (29, 9)]

    assert pennants() == [True, True]
    while seen["attacker_1"]["action_mask"][near]:
        seen, rewards, *_ = step(env, "hold", "go to flag_1")
        assert rewards["attacker_1"] > 0
    assert pennants() == [True, False]
    while env.agents:
        infos = step(env, "hold", "go to flag_0")[4]
    assert infos["attacker_0"]["outcome"]["flags_taken"] == 2


def test_planes_and_pictures_follow_an_arc_and_a_least_range():
    env = parallel_env(level(), jitter=0, planes=True, render_mode="rgb_array")
    threat, frame = env.reset()[0]["attacker_0"]["planes"][2], env.render()
    cells = [(16, 6), (16, 3), (21, 4)]
    assert [threat[y, x] for x, y in cells] == pytest.approx([1 / 3, 0, 0])
    assert [tuple(frame[16 * y + 8, 16 * x + 8]) == SEA for x, y in cells] == [False, True, True]
    assert tuple(frame[16 * 2 + 3, 16 * 16 + 3]) == LIVERIES[1][0]


def test_a_tree_can_read_a_levels_attributes():
    splash = Influence("enemy", "boat", radius=1, radius_by="splash", falloff="constant")
    plane = parallel_env(level(), planes=[splash]).reset()[0]["attacker_0"]["planes"][0]
    assert np.count_nonzero(plane) == 5


@pytest.mark.parametrize("actions", ["objectives", "weights"])
def test_a_level_for_two_sides_passes_pettingzoos_check(actions):
    defence = {"moves": True, "at": [[25, 5]], "boats": [{"type": "tower", "at": [16, 2]}]}
    env = parallel_env(level(defence=defence, time_limit=30), actions=actions)
    parallel_api_test(env, 40)
    seen = env.reset()[0]
    assert all(env.observation_space(agent).contains(seen[agent]) for agent in env.agents)
    if actions == "objectives":
        assert [seen[f"defender_{n}"]["action_mask"].sum() for n in (0, 1)] == [11, 1]


def test_a_policy_sees_in_a_match_what_it_saw_in_gymnasium():
    game, seen = level(), []
    player = PolicyPlayer(lambda observation: seen.append(observation) or [0, 0], whole_side=True)
    searoom.match(game, player, games=1, jitter=0)
    first = gymnasium_env(game, jitter=0).reset()[0]
    assert seen[0]["observation"].tolist() == first["observation"].tolist()
