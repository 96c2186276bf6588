"""The environments under fog, and with research, booms, abilities and forward building."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import parallel_api_test

import searoom
from searoom.arena.catalogue import ABILITY, BUILDING, RESEARCH, UNIT
from searoom.envs import PolicyPlayer, parallel_env
from searoom.envs.picture import LIVERIES
from searoom.jit import columns

# Two pools, joined by one channel. Nothing sees from one base to the other.
SEA = "." * 22
LAND = "\n".join(SEA + ("...." if 8 <= row < 12 else "####") + SEA for row in range(20))
POOLS = f'''
game = "lagoon"
fog = true
time_limit = 120
bases = [[4, 10], [43, 9]]
points = [[12, 3], [35, 16]]
land = """\n{LAND}\n"""
catalogue = "lagoon/frontier"
[changes]
start.stock = {{ oil = 9000, power = 9000 }}
'''


@pytest.fixture
def pools(tmp_path):
    (tmp_path / "pools.toml").write_text(POOLS)
    return tmp_path / "pools.toml"


def allowed(env, seen):
    return [env.action_names[n] for n in np.flatnonzero(seen["action_mask"])]


def play(env, steps, **wishes):
    """Each agent gives its commands in order, each as soon as its mask allows. Yield the steps."""
    wishes = {agent: list(wishes.get(agent, ())) for agent in env.possible_agents}
    step = env.reset(seed=0)
    yield step
    for _ in range(steps):
        due = [a for a, names in wishes.items() if names and names[0] in allowed(env, step[0][a])]
        names = {a: wishes[a].pop(0) if a in due else "wait" for a in wishes}
        step = env.step({agent: env.action_names.index(name) for agent, name in names.items()})
        yield step
    assert not any(wishes.values())


def pieces(env, kind, seat):
    view = env._match.whole.observe(seat)
    is_kind = view.entities["kind"] == view.kinds.index(kind)
    return view.entities[is_kind & (view.entities["side"] == seat)]


def test_pettingzoos_check_passes():
    parallel_api_test(parallel_env("lagoon/frontier", planes=True, shaping=1), num_cycles=10)


def test_what_the_enemy_does_unseen_changes_nothing_but_the_state(pools):
    blue = ["buy shipyard", "send every scout to point 0", "buy scout", "use smoke"]
    busy = ["send all ships to point 0", "use smoke", "buy shipyard", "buy laboratory"]
    busy += ["buy frigate", "research gunnery"]
    told, states = [], []
    for red in ([], busy):
        env = parallel_env(pools, planes=True, shaping=1)
        told.append([[part["blue"] for part in step] for step in play(env, 28, blue=blue, red=red)])
        states.append(env.state())
    assert env._match.outcome["points_held"].tolist() == [[1, 1]]
    assert data_equivalence(*(tuple(map(tuple, steps)) for steps in told), exact=True)
    assert sum(step[1] for step in told[0][1:]) > 0.2
    assert not np.array_equal(*states)


def test_the_mask_reaches_every_kind_and_allows_nothing_that_is_refused(pools):
    env, random = parallel_env(pools), np.random.default_rng(0)
    seen, given = env.reset(seed=0)[0], {agent: set() for agent in env.agents}

    def choose(agent):
        """Prefer a sort of command that is new; and else make things, to meet the limits."""
        names = allowed(env, seen[agent])
        new = [name for name in names if name.split(" at ")[0] not in given[agent]]
        new = [name for name in new if "send" not in name]
        usual = [name for name in names if name.startswith(("buy f", "use", "send all", "build b"))]
        name = random.choice(new or usual or names)
        given[agent].add(name.split(" at ")[0])
        return env.action_names.index(name)

    while env.agents:
        seen, *_, infos = env.step({agent: choose(agent) for agent in env.agents})
        assert all(env.observation_space(agent).contains(seen[agent]) for agent in seen)
        assert env.state_space.contains(env.state())
    assert infos["blue"]["outcome"]["refused_orders"] == [0, 0]
    made = np.sum(infos["blue"]["outcome"]["made"], axis=0)
    roles = columns(env.game.catalogue.kinds)["role"]
    assert {*roles[made[: len(roles)] > 0]} == {UNIT, BUILDING, RESEARCH, ABILITY}
    assert {"build boom", "build turret", "use barrage"} <= given["blue"] | given["red"]


@pytest.mark.parametrize(("agent", "seat"), [("blue", 0), ("red", 1)])
def test_ships_carry_booms_and_guns_forward_while_bought_guns_stay_at_home(pools, agent, seat):
    env = parallel_env(pools, jitter=0, render_mode="rgb_array")
    assert "build boom at sector 4" not in allowed(env, env.reset(seed=0)[0][agent])
    wishes = ["send all ships to sector 4", "buy generator", "build boom at sector 4"]
    wishes += ["buy turret", "build turret at sector 4"]
    list(play(env, 20, **{agent: wishes}))
    (boom,), (bought, built) = (pieces(env, kind, seat) for kind in ("boom", "turret"))
    assert 21 < boom["x"] < 26
    assert abs(built["x"] - 23.5) < 5 < abs(bought["x"] - 23.5)
    by_each_shore = env.render()[[84, 115], 210:270]
    assert (by_each_shore == LIVERIES[seat][1]).all(axis=2).any(axis=1).all()


def test_research_and_cooldowns_end_the_observation(pools):
    env = parallel_env(pools)
    kinds = zip(env.game.catalogue.names, env.game.catalogue.kinds, strict=True)
    tail = [(n, k.role) for n, k in kinds if k.role in (RESEARCH, ABILITY)]
    labels = [f"{n} {state}" for n, role in tail if role == RESEARCH for state in ("done", "begun")]
    labels += [name for name, role in tail if role == ABILITY]
    wishes = ["use smoke", "buy shipyard", "buy laboratory", "research steel_hulls"]
    steps = [step[0]["red"] for step in play(env, 60, red=wishes)]
    series = dict(
        zip(labels, np.array([s["observation"][-len(labels) :] for s in steps]).T, strict=True)
    )
    assert series["smoke"][0] == 0 < series["smoke"][2] < series["smoke"][1]
    assert ["use smoke" in allowed(env, s) for s in steps] == (series["smoke"] == 0).tolist()
    done, begun = series["steel_hulls done"], series["steel_hulls begun"]
    assert done[-1] == 1
    assert done.argmax() == np.flatnonzero(begun)[-1] + 1
    assert "research steel_hulls" not in allowed(env, steps[-1])
    assert not series["gunnery done"].any()


def test_the_last_plane_is_what_is_in_sight_and_the_enemy_shows_only_there(pools):
    env = parallel_env(pools, planes=True, render_mode="rgb_array")
    first, *_, last = (s[0]["red"] for s in play(env, 12, red=["send all ships to enemy base"]))
    assert first["planes"][-1, 10, 4] > 0
    assert not first["planes"][-1, :, 22:].any()
    assert not first["planes"][[2, 4]].any()
    assert "send all ships to nearest enemy" not in allowed(env, first)
    assert last["planes"][-1, :, 30:].any()
    assert last["planes"][2].any()
    assert "send all ships to nearest enemy" in allowed(env, last)
    env.reset(seed=0)
    assert all((env.render() == fill).all(axis=2).any() for fill, _ in LIVERIES[:2])


def test_a_policy_plays_as_a_player_under_fog(pools):
    env = parallel_env(pools)
    point = env.action_names.index("send idle ships to point 0")
    players = PolicyPlayer(lambda _: 0), PolicyPlayer(lambda _: point)
    assert searoom.match(pools, *players, games=1, workers=1, progress=False).wins == (0, 1)
