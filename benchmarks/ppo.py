"""Train Stable-Baselines3's PPO in the Gymnasium environment, to show that it can be learned.

    pip install stable-baselines3
    python benchmarks/ppo.py [SCENARIO] [--steps N] [--seeds N]

Win rates are from `searoom.match`, on starts that training never had. The policy samples there too.
"""

import argparse
import time
from typing import Any

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import searoom
from searoom.envs import PolicyPlayer, gymnasium_env

GAMES, ENVIRONMENTS = 200, 16
RULES = "rush", "convoy"
SETTINGS = {"n_steps": 64, "batch_size": 256, "n_epochs": 4, "learning_rate": 2e-3}


def win_rate(scenario: str, player: Any) -> str:
    result = searoom.match(scenario, player, games=GAMES, workers=1, progress=False)
    return f"{result.win_rate.rate:.1%}"


def train(scenario: str, steps: int, seed: int) -> str:
    envs = make_vec_env(lambda: gymnasium_env(scenario, flat=True, shaping=2), ENVIRONMENTS)
    model = PPO("MlpPolicy", envs, seed=seed, device="cpu", **SETTINGS)
    player = PolicyPlayer(lambda seen: model.predict(seen)[0], whole_side=True, flat=True)
    before, began = win_rate(scenario, player), time.process_time()
    model.learn(steps)
    seconds = time.process_time() - began
    return (
        f"{before} before, {win_rate(scenario, player)} after {model.num_timesteps:,} steps "
        f"and {seconds:.0f} CPU-seconds"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="?", default="flag/line")
    parser.add_argument("--steps", type=int, default=50_000)
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(1)
    for rule in RULES:
        print(f"{rule}: {win_rate(options.scenario, rule)}", flush=True)
    for seed in range(options.seeds):
        print(f"PPO, seed {seed}: {train(options.scenario, options.steps, seed)}", flush=True)


if __name__ == "__main__":
    main()
