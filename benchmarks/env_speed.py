"""Steps per CPU-second through the PettingZoo API, beside Pyquaticus and unbatched SMAX.

Every agent takes a new random action at every step, so nearly every boat plans again. Actions are
drawn beforehand; observations, rewards and resets are counted.
"""

import statistics
import time
from typing import Any

from smax import smax_unbatched

from searoom.envs import parallel_env

# At 5 against 5. A stated baseline, from a machine of the same kind; it is not run here.
PYQUATICUS = 95
TARGET = 100
ROUNDS = 5
# The scenario, its options, the steps in a round, and a step's game seconds.
CASES = [
    ("flag/duel", {}, 10_000, 1.0),
    ("flag/duel", {"actions": "weights"}, 2000, 1.0),
    ("flag/duel", {"planes": True}, 500, 1.0),
    ("lagoon/classic", {"opponent": "balanced"}, 800, 1.5),
]


def rates(scenario: str, options: dict[str, Any], steps: int) -> list[float]:
    """Return each round's rate, after one that warms up."""
    env = parallel_env(scenario, **options)
    for number, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(number)
    turns = [{a: env.action_space(a).sample() for a in env.possible_agents} for _ in range(steps)]
    found = []
    for seed in range(ROUNDS + 1):
        began = time.process_time()
        env.reset(seed=seed)
        for actions in turns:
            env.step(actions)
            if not env.agents:
                env.reset()
        found.append(steps / (time.process_time() - began))
    return found[1:]


def show(name: str, rate: float, seconds: float, note: str = "") -> None:
    print(f"{name:44}{rate:9,.0f} steps a CPU-second, of {seconds:g} game seconds{note}")


def main() -> None:
    medians = []
    for scenario, options, steps, seconds in CASES:
        found = rates(scenario, options, steps)
        medians.append(statistics.median(found))
        spread = f" ({min(found):,.0f} to {max(found):,.0f})"
        show(f"{scenario} {options or ''}", medians[-1], seconds, spread)
    from_python, compiled, seconds = smax_unbatched()
    show("SMAX 5m_vs_6m, called from Python", from_python, seconds)
    show("SMAX 5m_vs_6m, in a compiled loop", compiled, seconds)
    print(
        f"flag/duel is {medians[0] / PYQUATICUS:.0f} times Pyquaticus's stated {PYQUATICUS} steps "
        f"a second (the target is {TARGET}), "
        f"and {medians[0] / from_python:.2f} times SMAX from Python."
    )
