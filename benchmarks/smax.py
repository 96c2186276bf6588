"""The peer for simulation speed: SMAX 5m_vs_6m from JaxMARL, jitted and batched, on one core.

Run as a script, it prints simulated seconds per CPU-second at its best batch size.
"""

import os
import subprocess
import sys
import time

BATCHES = (64, 256, 1024)
STEPS = 100


def smax_rate() -> float:
    """Measure in a process of its own, as JAX sizes its thread pools when it starts."""
    done = subprocess.run([sys.executable, __file__], capture_output=True, text=True, check=True)
    return float(done.stdout.split()[-1])


def rate_at(batch: int) -> float:
    import jax
    from jaxmarl import make
    from jaxmarl.environments.smax import map_name_to_scenario

    game = make("SMAX", scenario=map_name_to_scenario("5m_vs_6m"))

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
    jax.block_until_ready(play(keys))
    costs = []
    for _ in range(3):
        began = time.process_time()
        jax.block_until_ready(play(keys))
        costs.append(time.process_time() - began)
    return batch * STEPS * game.world_steps_per_env_step * game.time_per_step / min(costs)


if __name__ == "__main__":
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(max(rate_at(batch) for batch in BATCHES))
