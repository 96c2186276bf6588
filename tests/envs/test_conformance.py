"""PettingZoo's and Gymnasium's own checks, and what every environment must do."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

import searoom
from searoom._seeds import game_seeds
from searoom.arena.registry import open_scenario
from searoom.envs import PolicyPlayer, gymnasium_env, parallel_env
from searoom.errors import InputError
from searoom.spatial import Influence
from searoom.training.players import find_player

from support import run_python

ONE_SIDE = [
    ("flag/islands", {"planes": True}),
    ("flag/pincer", {"actions": "weights"}),
    ("flag/duel", {"opponent": "skirt", "side": "defenders", "shaping": 0.5}),
    ("lagoon/open", {"opponent": "rusher", "side": "Red", "planes": True}),
]
EVERY = [*ONE_SIDE, ("flag/duel", {}), ("lagoon/strait", {"shaping": 1})]
RIVALS = {"flag/duel": "hunt", "lagoon/open": "rusher"}


def sensitive(observation):
    """Choose by every number seen, so that any difference in observations changes the game."""
    total = sum(float(part.sum(dtype=float)) for part in observation.values())
    random = np.random.default_rng(int(abs(total) * 1e6))
    if "action_mask" not in observation:
        return random.uniform(-1, 1, 11)
    return random.choice(np.flatnonzero(observation["action_mask"]))


def sensitive_side(observation):
    if observation["observation"].ndim == 1:
        return sensitive(observation)
    boats = range(len(observation["observation"]))
    return [sensitive({key: part[n] for key, part in observation.items()}) for n in boats]


def episode(env, most=10_000, **start):
    seen, infos = env.reset(**start)
    yield seen, infos
    while env.agents and (most := most - 1):
        step = env.step({agent: sensitive(seen[agent]) for agent in env.agents})
        seen = step[0]
        yield step


@pytest.mark.parametrize(("scenario", "options"), EVERY)
def test_pettingzoos_checks_pass(scenario, options):
    parallel_api_test(parallel_env(scenario, **options))
    parallel_seed_test(lambda: parallel_env(scenario, **options), num_cycles=100)


@pytest.mark.parametrize(("scenario", "options"), ONE_SIDE)
def test_gymnasiums_check_passes(scenario, options):
    check_env(gymnasium_env(scenario, render_mode="rgb_array", **options))


def test_gymnasium_makes_vectors_by_name():
    envs = gymnasium.make_vec("searoom/Side-v0", 2, scenario="flag/line")
    envs.reset(seed=0)
    steps = [envs.step(np.zeros((2, 5), int)) for _ in range(51)]
    assert steps[49][4]["outcome"]["winner"].tolist() == [1, 1]
    assert steps[50][0]["observation"].shape == (2, 5, 91)


@pytest.mark.parametrize("scenario", RIVALS)
def test_observations_stay_in_their_spaces_to_the_end(scenario):
    env = parallel_env(scenario, opponent=RIVALS[scenario], planes=True)
    for seen, *_ in episode(env, seed=2):
        assert all(env.observation_space(agent).contains(seen[agent]) for agent in seen)


@pytest.mark.parametrize("scenario", RIVALS)
def test_games_side_by_side_share_nothing(scenario):
    env = parallel_env(scenario)
    alone = list(episode(env, 12, seed=1))
    together = []
    for step, _ in zip(
        episode(env, 12, seed=1), episode(copy.deepcopy(env), 12, seed=2), strict=True
    ):
        together.append(step)
        if len(together) == 5:
            searoom.match(scenario, *[RIVALS[scenario]] * 2, games=1, workers=1, progress=False)
    assert data_equivalence(tuple(alone), tuple(together), exact=True)


@pytest.mark.parametrize("scenario", RIVALS)
def test_a_seed_fixes_a_series_of_different_games(scenario):
    env = parallel_env(scenario, opponent=RIVALS[scenario])
    agent, side = env.possible_agents[0], gymnasium_env(scenario, opponent=RIVALS[scenario])
    twin = pickle.loads(pickle.dumps(env))
    series = [[e.reset(seed=s)[1][agent] for s in (0, None, None, 1)] for e in (env, twin)]
    assert series[0] == series[1] == [side.reset(seed=s)[1] for s in (0, None, None, 1)]
    starts = [env.reset(options=info)[0][agent]["observation"].tobytes() for info in series[0]]
    assert len(set(starts)) == 4


@pytest.mark.parametrize("scenario", RIVALS)
def test_the_result_is_paid_at_the_end_and_shaping_adds_only_a_constant(scenario):
    def rewards(shaping, policy):
        env = parallel_env(scenario, shaping=shaping)
        seen, paid = env.reset(seed=3)[0], []
        while env.agents:
            seen, reward, _, cut, infos = env.step({a: policy(seen[a]) for a in env.agents})
            assert sum(reward.values()) == pytest.approx(0)
            assert not any(cut.values())
            paid.append(reward[env.possible_agents[0]])
        return paid, {0: 1, 1: -1, -1: 0}[infos[env.possible_agents[0]]["outcome"]["winner"]]

    plain, result = rewards(0, sensitive)
    assert plain == [0] * (len(plain) - 1) + [result]
    (shaped, _), (idle, idle_result) = rewards(1, sensitive), rewards(1, lambda _: 0)
    assert np.count_nonzero(shaped) > 10
    assert sum(shaped) - result == pytest.approx(sum(idle) - idle_result)


@pytest.mark.parametrize(
    ("scenario", "seat", "options"),
    [
        ("flag/duel", 0, {"planes": True}),
        ("flag/duel", 1, {"actions": "weights"}),
        ("lagoon/open", 0, {}),
        ("lagoon/open", 1, {"planes": [Influence("enemy", radius=9)]}),
    ],
)
def test_a_policy_plays_the_same_game_as_a_player(scenario, seat, options):
    game, seeds = open_scenario(scenario), game_seeds(0, "match", 0, 1)
    terms = {"opponent": RIVALS[scenario], "side": game.info.sides[seat], **options}
    start = {"options": {"game_seed": int(seeds[0])}}
    *_, last = episode(parallel_env(scenario, **terms), **start)
    outcome = next(iter(last[-1].values()))["outcome"]

    side = gymnasium_env(scenario, **terms)
    (seen, info), over = side.reset(**start), False
    while not over:
        seen, _, over, _, info = side.step(sensitive_side(seen))
    assert info["outcome"] == outcome

    digests = set()
    for policy, whole_side in ((sensitive, False), (sensitive_side, True)):
        player = PolicyPlayer(policy, whole_side=whole_side, **options)
        players = [player, RIVALS[scenario]][:: -1 if seat else 1]
        result = searoom.match(scenario, *players, games=1, progress=False)
        assert result.game_seconds == outcome["seconds"]
        digests.add(result.digest)
    assert len(digests) == 1
    factories = [find_player(game, one).seated(game, at) for at, one in enumerate(players)]
    played = game.play(factories, seeds, game.info.default_jitter)
    assert {name: played[name][0].tolist() for name in outcome} == outcome


def test_policies_enter_a_tournament_by_name():
    flag = parallel_env("flag/duel").action_names.index("go to flag")
    each = {f"{role}_{n}": lambda _: 0 for role in ("attacker", "defender") for n in range(5)}
    players = [PolicyPlayer(lambda _: flag, name="runner"), PolicyPlayer(each, name="idler")]
    table = searoom.tournament("flag/duel", players=players, games=4, progress=False)
    assert table.players == ["runner", "idler"]
    assert table.score[0][1] == 1


@pytest.mark.parametrize(
    ("scenario", "options", "words"),
    [
        ("microrts/basesWorkers8x8A", {}, "microrts has no environment here. microRTS has its own"),
        ("flag/dual", {}, 'Did you mean "flag/duel"'),
        (None, {}, "scenario: should be"),
        ("flag/line", {"opponent": "hunt"}, "do not move"),
        ("flag/line", {"side": "defenders"}, "do not move"),
        ("flag/duel", {"side": "defenders"}, "needs an `opponent`"),
        ("flag/duel", {"opponent": "hunt", "side": "defender"}, 'Did you mean "defenders"'),
        ("flag/duel", {"opponent": "hunter"}, 'Did you mean "hunt"'),
        ("flag/duel", {"actions": "weight"}, 'Did you mean "weights"'),
        ("lagoon/open", {"actions": "weights"}, "Choose from: commands"),
        ("flag/duel", {"render_mode": "human"}, "Choose from: rgb_array"),
        ("flag/duel", {"planes": ["threat"]}, "planes: should be"),
        ("flag/duel", {"planes": [Influence(radius=2, weight="helth")]}, 'mean "health"'),
        ("flag/duel", {"shaping": float("nan")}, "shaping: should be"),
        ("flag/duel", {"flat": "yes"}, "flat: should be True or False"),
        ("flag/duel", {"jitter": -1}, "jitter: should be"),
    ],
)
def test_a_bad_option_is_named(scenario, options, words):
    with pytest.raises(InputError, match=words):
        parallel_env(scenario, **options)


def test_misuse_is_explained():
    env = parallel_env("flag/line")
    with pytest.raises(InputError, match="Call reset"):
        env.step({})
    with pytest.raises(InputError, match="no state yet"):
        env.state()
    with pytest.raises(InputError, match="render_mode="):
        env.render()
    with pytest.raises(InputError, match="seed: should be"):
        env.reset(seed=-1)
    list(episode(env))
    with pytest.raises(InputError, match="Call reset"):
        env.step(dict.fromkeys(env.possible_agents, 0))
    with pytest.raises(InputError, match="Name an `opponent`"):
        gymnasium_env("flag/duel")
    with pytest.raises(InputError, match="each of 5 boats"):
        gymnasium_env("flag/line").step(0)
    with pytest.raises(InputError, match="policy: should be a function"):
        PolicyPlayer("model.zip")


def test_a_missing_extra_is_named():
    code = """
import sys
sys.modules["pettingzoo"] = None
try:
    import searoom.envs
except ImportError as error:
    print(error)
"""
    assert 'pip install "searoom[rl]"' in run_python(code).stdout


@pytest.mark.parametrize(
    "text",
    [
        'game = "flag"\nsize = [37, 9]\nflag = [36, 8]\nattackers.at = [[0, 0]]',
        'game = "lagoon"\nsize = [37, 21]\ntime_limit = 40\nbases = [[3, 17], [33, 3]]',
    ],
    ids=["one boat and no defenders", "no points"],
)
def test_the_barest_scenarios_play(text, tmp_path):
    (tmp_path / "bare.toml").write_text(text)
    env = parallel_env(tmp_path / "bare.toml", planes=True, shaping=1, render_mode="rgb_array")
    for seen, *_ in episode(env, seed=0):
        assert all(env.observation_space(agent).contains(seen[agent]) for agent in seen)
    assert env.render().shape[1] == 37 * 13
