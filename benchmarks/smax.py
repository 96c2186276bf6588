"""The peer for simulation speed: SMAX 5m_vs_6m from JaxMARL, jitted and batched, on one core.

Run as a script, it prints simulated seconds per CPU-second at its best batch size. With
`unbatched`, it prints one game's steps per CPU-second: called from Python, then in a compiled loop.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

BATCHES = (64, 256, 1024)
STEPS = 100
UNBATCHED_STEPS = 2000


def smax_rate() -> float:
    return _measured()[0]


def smax_unbatched() -> list[float]:
    """Return steps per CPU-second from Python and in a compiled loop, and a step's game seconds."""
    return _measured("unbatched")


def _measured(*arguments: str) -> list[float]:
    """Measure in a process of its own, as JAX sizes its thread pools when it starts."""
    command = [sys.executable, __file__, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return list(map(float, done.stdout.splitlines()[-1].split()))


def new_game() -> Any:
    from jaxmarl import make
    from jaxmarl.environments.smax import map_name_to_scenario

    return make("SMAX", scenario=map_name_to_scenario("5m_vs_6m"))


def least_cost(work: Callable[[], object]) -> float:
    """Return the CPU-seconds of the best of three runs, after one that compiles."""
    import jax

    costs = []
    for _ in range(4):
        began = time.process_time()
        jax.block_until_ready(work())
        costs.append(time.process_time() - began)
    return min(costs[1:])


def rate_at(batch: int) -> float:
    import jax

    game = new_game()

    def step(state: object, key: jax.Array) -> tuple[object, jax.Array]:
        own_key, *keys = jax.random.split(key, len(game.agents) + 1)
        actions = {
            a: game.action_space(a).sample(k) for a, k in zip(game.agents, keys, strict=True)
        }
        _, state, rewards, _, _ = game.step(own_key, state, actions)
        return state, rewards[game.agents[0]]

    def episode(key: jax.Array) -> object:
        return jax.lax.scan(step, game.reset(key)[1], jax.random.split(key, STEPS))

    play, keys = jax.jit(jax.vmap(episode)), jax.random.split(jax.random.PRNGKey(0), batch)
    cost = least_cost(lambda: play(keys))
    return batch * STEPS * game.world_steps_per_env_step * game.time_per_step / cost


def unbatched_rates() -> tuple[float, float, float]:
    """Keys and random actions are drawn beforehand, and every step makes its observations."""
    import jax
    import numpy as np

    game, random = new_game(), np.random.default_rng(0)
    keys = np.asarray(jax.random.split(jax.random.PRNGKey(0), UNBATCHED_STEPS))
    actions = {
        agent: random.integers(int(game.action_space(agent).n), size=len(keys), dtype=np.int32)
        for agent in game.agents
    }
    turns = jax.device_put(
        [(key, {a: row[n] for a, row in actions.items()}) for n, key in enumerate(keys)]
    )
    start = game.reset(keys[0])[1]

    @jax.jit
    def step(state: object, turn: tuple[Any, Any]) -> tuple[object, object]:
        observations, state, rewards, ended, _ = game.step(turn[0], state, turn[1])
        return state, (observations, rewards, ended)

    def from_python() -> object:
        state = start
        for turn in turns:
            state, seen = step(state, turn)
        return seen

    loop = jax.jit(lambda all_turns: jax.lax.scan(step, start, all_turns))
    costs = least_cost(from_python), least_cost(lambda: loop((keys, actions)))
    seconds = game.world_steps_per_env_step * game.time_per_step
    return len(keys) / costs[0], len(keys) / costs[1], seconds


if __name__ == "__main__":
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    if sys.argv[1:] == ["unbatched"]:
        print(*unbatched_rates())
    else:
        print(max(rate_at(batch) for batch in BATCHES))
