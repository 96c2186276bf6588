"""Games for reinforcement learning, through PettingZoo or Gymnasium."""

try:
    import pettingzoo  # noqa: F401  (it brings Gymnasium)
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f'searoom.envs needs {error.name}. Install it with: pip install "searoom[rl]"',
        name=error.name,
    ) from None

from searoom.envs.parallel import parallel_env
from searoom.envs.policy import PolicyPlayer
from searoom.envs.single import gymnasium_env

__all__ = ["PolicyPlayer", "gymnasium_env", "parallel_env"]
