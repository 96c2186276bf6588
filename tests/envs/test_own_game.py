"""A game that the environments have never met: it has deposits, no base, and sides of its own."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import searoom
from searoom import arena
from searoom.envs import PolicyPlayer, gymnasium_env, parallel_env
from searoom.envs.picture import GOLD
from searoom.errors import InputError

KINDS = {
    "miner": {"cost": 2, "built_by": "camp", "speed": 1, "gathers": True},
    "guard": {"cost": 3, "built_by": "camp", "speed": 1, "damage": 1},
    "camp": {"cost": 4, "built_by": "miner", "unqueued": True},
    "ore": {"role": "deposit", "health": 4, "income": 1},
    "well": {"role": "site"},
}
CATALOGUE = arena.Catalogue.of(["ore"], kinds=KINDS, max_units=4, max_queued=1)


class Dig(arena.Match):
    """Whoever digs more wins. There are `(seed + 1) % 3` wells, and all is gone at the end."""

    def __init__(self, seed):
        self.seed, self.time, self.dug, self.orders = seed, 0, [0, 0], []
        self.things = [{"kind": "ore", "x": 5, "y": 3, "health": 6}]
        self.things += [{"kind": "well", "x": 5, "y": y} for y in range((seed + 1) % 3)]
        for side, x in enumerate((1, 9)):
            self.things += [
                {"kind": kind, "side": side, "x": x, "y": 3} for kind in ("guard", "miner", "camp")
            ]

    def observe(self, seat):
        entities = [
            {"id": f"thing {n}", **thing}
            for n, thing in enumerate(self.things)
            if thing.get("health") != 0 and not self.over
        ]
        terrain = ["." * 11] * 7
        return arena.View.of(seat, self.time, 12, terrain, CATALOGUE, entities, 9, self.seed)

    def give(self, seat, orders):
        for order in orders:
            thing = self.things[int(order.unit.split()[1])]
            self.orders.append((thing["kind"], order.action, order.kind))
            if order.action == "gather" and self.things[0]["health"]:
                self.things[0]["health"] -= 1
                self.dug[seat] += 1
            elif order.action == "train":
                thing["queue"] = [order.kind]

    def advance(self, ticks):
        self.time += ticks
        self.over = self.time >= 12

    @property
    def outcome(self):
        lead = (self.dug[0] - self.dug[1]) / 6
        return arena.outcome(int(lead < 0) if self.over and lead else None, self.time, lead)


class Quarry(arena.Game):
    info = arena.GameInfo("quarry", sides=("West", "East"))
    catalogue = CATALOGUE

    def start(self, seed, jitter):
        self.last = Dig(seed)
        return self.last


def allowed(env, seen):
    return {env.action_names[n] for n in np.flatnonzero(seen["action_mask"])}


def command(env, name):
    return env.step({"west": env.action_names.index(name), "east": 0})


def test_the_libraries_checks_pass():
    parallel_api_test(parallel_env(Quarry(), planes=True, shaping=1))
    parallel_seed_test(lambda: parallel_env(Quarry()))
    opponent = PolicyPlayer(lambda _: 0)
    check_env(gymnasium_env(Quarry(), opponent=opponent, side="east", render_mode="rgb_array"))


def test_only_gatherers_gather_until_the_deposit_is_gone_and_the_lead_is_paid():
    env = parallel_env(Quarry(), shaping=3, render_mode="rgb_array")
    names = allowed(env, env.reset(seed=0)[0]["west"])
    assert "send every miner to gather ore" in names
    assert "send every guard to gather ore" not in names
    assert (env.render() == GOLD).all(axis=2).any()
    steps = [command(env, "send all units to gather ore") for _ in range(7)]
    assert env.game.last.orders == [("miner", "gather", None)] * 6
    assert [step[1]["east"] for step in steps] == pytest.approx([-0.5] * 6 + [0])
    assert not any("gather" in name for name in allowed(env, steps[-1][0]["west"]))


def test_the_catalogues_limits_and_builders_make_the_mask():
    env = parallel_env(Quarry())
    assert {"buy miner", "buy guard", "buy camp"} <= allowed(env, env.reset(seed=0)[0]["west"])
    command(env, "buy camp")
    seen = command(env, "buy guard")[0]
    assert env.game.last.orders == [("miner", "build", "camp"), ("camp", "train", "guard")]
    assert "buy miner" in allowed(env, seen["east"]) - allowed(env, seen["west"])
    env.game.last.things += [{"kind": "guard", "side": 1, "x": 9, "y": 1}] * 2
    assert "buy miner" not in allowed(env, command(env, "wait")[0]["east"])


@pytest.mark.parametrize(("game_seed", "has_site"), [(0, True), (1, True), (2, False)])
def test_the_spaces_hold_however_many_sites_a_game_has(game_seed, has_site):
    env = parallel_env(Quarry(), planes=True)
    seen = env.reset(options={"game_seed": game_seed})[0]
    assert ("send all units to site 0" in allowed(env, seen["west"])) == has_site
    while env.agents:
        seen = command(env, "send all units to site 0")[0]
        assert all(env.observation_space(agent).contains(seen[agent]) for agent in seen)


def test_a_policy_plays_with_the_environments_spaces_and_names():
    env = parallel_env(Quarry())

    def dig(observation):
        assert env.observation_space("east").contains(observation)
        return env.action_names.index("send one idle unit to gather ore")

    players = PolicyPlayer(lambda _: 0), PolicyPlayer({"east": dig})
    assert searoom.match(Quarry(), *players, games=6, workers=1, progress=False).wins == (0, 6)


def test_a_game_that_cannot_have_an_environment_is_told_why():
    class Shared(Quarry):
        info = arena.GameInfo("shared", why_no_environment="Its engine holds one game.")

    with pytest.raises(InputError, match=r"shared has no environment here. Its engine holds one"):
        parallel_env(Shared())
