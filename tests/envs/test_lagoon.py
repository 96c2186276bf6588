import numpy as np
import pytest

from searoom.envs import PolicyPlayer, gymnasium_env, parallel_env
from searoom.envs.picture import LIVERIES
from searoom.errors import InputError


def allowed(env, seen):
    return [env.action_names[n] for n in np.flatnonzero(seen["action_mask"])]


def test_the_first_mask_offers_what_a_headquarters_and_two_scouts_can_do():
    env = parallel_env("lagoon/open")
    names = allowed(env, env.reset(seed=0)[0]["red"])
    assert [name for name in names if "send" not in name] == [
        "wait",
        "buy generator",
        "buy shipyard",
    ]
    assert "send every scout to enemy base" in names
    assert "send every frigate to enemy base" not in names


@pytest.mark.parametrize("scenario", ["lagoon/classic", "lagoon/strait"])
def test_the_game_refuses_nothing_that_the_mask_allows(scenario):
    env, random = parallel_env(scenario), np.random.default_rng(0)
    seen, bought = env.reset(seed=0)[0], set()
    wares = [name for name in env.action_names if "buy" in name]
    while env.agents:
        # Red buys whatever it can. Blue saves for each kind in turn, and so reaches the dear ones.
        blue, red = (allowed(env, seen[agent]) for agent in env.agents)
        wish = next((name for name in wares[::-1] if name in blue and name not in bought), None)
        names = {
            "blue": wish or ("buy generator" if "buy generator" in blue else "wait"),
            "red": random.choice([name for name in red if name in wares] or red[:1]),
        }
        bought.add(names["blue"])
        seen, *_, infos = env.step({a: env.action_names.index(n) for a, n in names.items()})
    assert infos["blue"]["outcome"]["refused_orders"] == [0, 0]
    assert bought >= set(wares)


def test_both_seats_see_a_mirrored_map_alike():
    env = parallel_env("lagoon/strait", jitter=0, planes=True)
    seen = env.reset(seed=0)[0]
    for name in ["buy generator", *["wait"] * 10, "buy turret", "buy shipyard", "wait"]:
        assert name in allowed(env, seen["red"])
        seen = env.step(dict.fromkeys(env.agents, env.action_names.index(name)))[0]
    # New ships are scattered by chance, so only what is built can be exactly alike.
    assert np.abs(seen["blue"]["observation"] - seen["red"]["observation"]).max() < 0.15
    assert seen["blue"]["planes"][[0, 3, 4, 7]] == pytest.approx(
        seen["red"]["planes"][[0, 3, 4, 7]]
    )


@pytest.mark.parametrize("side", ["blue", "red"])
def test_taking_points_beats_waiting(side):
    env = gymnasium_env("lagoon/open", opponent=PolicyPlayer(lambda _: 0), side=side)
    env.reset(seed=0)
    for point in range(2):
        step = env.step(env.action_names.index(f"send one idle ship to point {point}"))
    while not step[2]:
        step = env.step(0)
    assert step[1] == 1
    assert step[4]["outcome"]["points_held"] == ([2, 0] if side == "blue" else [0, 2])
    first_points = step[0]["observation"][5 + 2 * 11 * 5 :].reshape(-1, 6)[3:6]
    assert first_points[:, 2].tolist() == [1, 1, 0]


def test_a_masked_action_waits_and_an_unknown_one_is_refused():
    env = parallel_env("lagoon/open")
    env.reset(seed=0)
    with pytest.raises(InputError, match="red: should be from 0 to"):
        env.step({"blue": env.action_names.index("buy shipyard"), "red": 10_000})
    seen = env.step({"blue": env.action_names.index("buy destroyer"), "red": 0})[0]
    assert seen["blue"]["observation"][:5].tolist() == seen["red"]["observation"][:5].tolist()


def test_a_frame_shows_each_base_in_its_own_corner():
    env = parallel_env("lagoon/classic", render_mode="rgb_array")
    env.reset(seed=0)
    blue, red = (np.argwhere((env.render() == fill).all(axis=2)) for fill, _ in LIVERIES[:2])
    assert blue[:, 0].min() > 256 > red[:, 0].max()
    assert blue[:, 1].max() < 256 < red[:, 1].min()
