"""The state for centralised critics, and flat observations for wrappers that need a Box."""

import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, state_test
from pettingzoo.utils import parallel_to_aec

import searoom
from searoom.envs import PolicyPlayer, gymnasium_env, parallel_env

SCENARIOS = ["flag/duel", "flag/fortress", "lagoon/open", "lagoon/frontier", "outpost/valley"]


def first_choices(env):
    return dict.fromkeys(env.agents, 1)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_pettingzoos_check_of_the_state_passes(scenario):
    env = parallel_env(scenario)
    state_test(parallel_to_aec(env), env, num_cycles=5)


@pytest.mark.parametrize(
    ("scenario", "rival"), [("flag/duel", "hunt"), ("lagoon/frontier", "rusher")]
)
def test_the_state_is_the_same_from_either_side_and_moves_with_the_game(scenario, rival):
    both = parallel_env(scenario)
    second = gymnasium_env(scenario, opponent=rival, side=both.sides[1])
    for env in (both, second):
        env.reset(options={"game_seed": 4})
    assert both.state_space == second.state_space
    assert np.array_equal(both.state(), second.state())
    both.step(first_choices(both))
    assert not np.array_equal(both.state(), second.state())


def test_with_no_fog_the_state_begins_with_what_each_side_observes():
    env = parallel_env("lagoon/open")
    env.reset(seed=0)
    for _ in range(12):
        seen = env.step({"blue": env.action_names.index("send idle ships to point 3"), "red": 0})[0]
    vectors = np.concatenate([seen[agent]["observation"] for agent in env.agents])
    state, (lead, income, points, *_) = np.split(env.state(), [len(vectors)])
    assert np.array_equal(state, vectors)
    assert min(lead, income) > 0
    assert points == 1


@pytest.mark.parametrize(
    ("scenario", "options"),
    [("flag/duel", {"planes": True}), ("flag/duel", {"actions": "weights"}), ("lagoon/open", {})],
)
def test_a_flat_observation_holds_the_dictionary_and_its_mask_is_in_the_infos(scenario, options):
    plain, flat = (parallel_env(scenario, flat=flat, **options) for flat in (False, True))
    (parts, _), (vectors, infos) = plain.reset(seed=0), flat.reset(seed=0)
    for agent in flat.agents:
        assert isinstance(flat.observation_space(agent), spaces.Box)
        assert flat.observation_space(agent).contains(vectors[agent])
        keys = [key for key in ("action_mask", "observation", "planes") if key in parts[agent]]
        assert np.array_equal(vectors[agent], np.concatenate([parts[agent][k] for k in keys], None))
        assert np.array_equal(infos[agent].get("action_mask"), parts[agent].get("action_mask"))
    parallel_api_test(flat, num_cycles=5)


def test_a_flat_side_stacks_its_boats_and_a_policy_is_shown_the_same():
    env, shown = gymnasium_env("flag/line", flat=True, jitter=0), []
    check_env(env, skip_render_check=True)
    seen, info = env.reset(seed=0)
    assert np.array_equal(info["action_mask"], seen[:, : len(env.action_names)])
    player = PolicyPlayer(lambda one: shown.append(one) or [0] * 5, whole_side=True, flat=True)
    searoom.match("flag/line", player, games=1, jitter=0, workers=1, progress=False)
    assert np.array_equal(shown[0], seen)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_supersuits_wrappers_take_a_flat_environment(scenario):
    supersuit = pytest.importorskip("supersuit", reason="on some machines it needs a C compiler")
    bare, env = (parallel_env(scenario, flat=True, planes=True) for _ in range(2))
    env = supersuit.frame_stack_v1(supersuit.pad_observations_v0(supersuit.flatten_v0(env)), 2)
    steps = [(one.reset(seed=0), one.step(first_choices(one))) for one in (bare, env)]
    (first, second), (_, stacked) = steps
    for agent in env.agents:
        assert np.array_equal(stacked[0][agent], np.append(first[0][agent], second[0][agent]))
        assert env.observation_space(agent).contains(stacked[0][agent])
        assert np.array_equal(stacked[-1][agent]["action_mask"], second[-1][agent]["action_mask"])
    assert env.state_space.contains(env.state())
    while env.agents and scenario.startswith("flag"):
        env.step(first_choices(env))
    vector = supersuit.pettingzoo_env_to_vec_env_v1(env)
    assert len(vector.reset(seed=0)[0]) == len(env.possible_agents)
