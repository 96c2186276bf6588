"""JaxMARL's `HeuristicEnemySMAX`, compiled to step a fixed number of games at once.

A game is always played in a batch of that size, as another size may round differently.
"""

import functools
import io
import sys
import threading
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
from numpy.typing import NDArray

from searoom.errors import InputError
from searoom.jit import Records, columns, new_records
from searoom.jit.cache import cache_folder

# Each map's allies and enemies.
MAPS = {
    "3m": (3, 3),
    "8m": (8, 8),
    "25m": (25, 25),
    "2s3z": (5, 5),
    "3s5z": (8, 8),
    "5m_vs_6m": (5, 6),
    "10m_vs_11m": (10, 11),
    "27m_vs_30m": (27, 30),
    "3s5z_vs_3s6z": (8, 9),
    "3s_vs_5z": (3, 5),
    "6h_vs_8z": (6, 8),
    **{f"smacv2_{count}_units": (count, count) for count in (5, 10, 20)},
}
STEP_SECONDS, TICK_SECONDS, MAX_STEPS, SIDE = 0.5, 1 / 16, 100, 32

_STARTING = threading.Lock()


class UnitType:
    speed: float
    hit: float
    range: float
    sight: float
    radius: float
    health: float
    cooldown: float


class Games(NamedTuple):
    """Some games at one moment. Each array has a row for each game, and may be written to."""

    observations: NDArray[np.float32]  # [game, agent, feature]
    available: NDArray[np.uint8]  # [game, agent, action]
    over: NDArray[np.bool_]
    health: NDArray[np.float32]  # [game, unit], allies first
    types: NDArray[np.uint8]
    positions: NDArray[np.float32]
    attacks: NDArray[np.int32]  # each unit's last action, if it was one
    engine_state: NDArray[np.uint32]  # the rest, and the game's random key


def lane_count(map_name: str) -> int:
    """Enough games to hide the cost of a call. With more, the last ones leave many lanes idle."""
    return 16 if sum(MAPS[map_name]) < 20 else 8 if sum(MAPS[map_name]) < 40 else 4


def engine(map_name: str) -> "Engine":
    with _STARTING:
        return _engine(map_name)


class Engine:
    def __init__(self, map_name: str) -> None:
        self._jax, smax = _import_jaxmarl()
        self._game = smax.HeuristicEnemySMAX(
            scenario=smax.map_name_to_scenario(map_name),
            see_enemy_actions=True,
            walls_cause_death=True,
            attack_mode="closest",
            max_steps=MAX_STEPS,
        )
        self.lanes, (self.allies, self.enemies) = lane_count(map_name), MAPS[map_name]
        self.map_name, self.kinds = map_name, tuple(self._game.unit_type_names)
        self.types = _unit_types(self._game)
        self._cpu = self._jax.devices("cpu")[0]
        self._layout = self._jax.eval_shape(self._first_state, np.zeros(2, np.uint32))
        self._reset = self._jax.jit(self._jax.vmap(lambda key: self._show(self._first_state(key))))
        self._step = self._jax.jit(self._jax.vmap(self._step_one))

    def start(self, seeds: NDArray[np.uint64]) -> Games:
        """Begin a game in each lane. Lanes that get no seed repeat the others."""
        seeds = np.resize(seeds, self.lanes)
        keys = np.column_stack([seeds >> np.uint64(32), seeds]).astype(np.uint32)
        return self._call(self._reset, keys)

    def step(self, games: Games, actions: NDArray[np.int32]) -> Games:
        return self._call(self._step, games.engine_state, actions)

    def _call(self, compiled: Any, *arguments: Any) -> Games:
        with self._jax.default_device(self._cpu):
            return Games(*map(np.array, compiled(*arguments)))

    def _first_state(self, key: Any) -> Any:
        key, reset_key = self._jax.random.split(key)
        return key, self._game.reset(reset_key)[1]

    def _step_one(self, packed: Any, actions: Any) -> Any:
        key, state = self._unpacked(packed)
        key, step_key = self._jax.random.split(key)
        by_agent = dict(zip(self._game.agents, actions, strict=True))
        return self._show((key, self._game.step_env(step_key, state, by_agent)[1]))

    def _show(self, key_and_state: Any) -> tuple[Any, ...]:
        state, stack = key_and_state[1], self._jax.numpy.stack
        by_agent = self._game.get_obs(state), self._game.get_avail_actions(state)
        units = state.state
        return (
            *(stack([values[agent] for agent in self._game.agents]) for values in by_agent),
            *(units.done, units.unit_health, units.unit_types, units.unit_positions),
            *(units.prev_attack_actions, self._packed(key_and_state)),
        )

    def _packed(self, tree: Any) -> Any:
        """One array crosses to Python far quicker than a dozen. Every value keeps its bits."""
        words = [
            leaf.view(np.uint32) if leaf.dtype == np.float32 else leaf.astype(np.uint32)
            for leaf in self._jax.tree.leaves(tree)
        ]
        return self._jax.numpy.concatenate([word.ravel() for word in words])

    def _unpacked(self, packed: Any) -> Any:
        shapes, structure = self._jax.tree.flatten(self._layout)
        parts = self._jax.numpy.split(packed, np.cumsum([shape.size for shape in shapes])[:-1])
        leaves = [
            (part.view(np.float32) if shape.dtype == np.float32 else part.astype(shape.dtype))
            for part, shape in zip(parts, shapes, strict=True)
        ]
        shaped = [leaf.reshape(shape.shape) for leaf, shape in zip(leaves, shapes, strict=True)]
        return self._jax.tree.unflatten(structure, shaped)


_engine = functools.cache(Engine)


def _import_jaxmarl() -> tuple[Any, Any]:
    # As it loads, it resets both streams to the originals, and prints which parts it lacks.
    quiet = mock.patch.multiple(
        sys, __stdout__=io.StringIO(), stdout=io.StringIO(), stderr=sys.stderr
    )
    try:
        with quiet:
            import jax
            from jaxmarl.environments import smax
    except ImportError as error:
        raise InputError(f'SMAX needs JaxMARL: pip install "searoom[smax]". ({error})') from None
    if jax.config.jax_enable_x64:
        raise InputError("SMAX plays in 32 bits. Unset JAX_ENABLE_X64, or jax_enable_x64.")
    if jax.config.jax_compilation_cache_dir is None:
        jax.config.update("jax_compilation_cache_dir", str(cache_folder() / "jax"))
    return jax, smax


def _unit_types(game: Any) -> Records[UnitType]:
    names = ("velocities", "attacks", "attack_ranges", "sight_ranges", "radiuses", "health")
    table = new_records(UnitType, len(game.unit_type_names))
    for field, name in zip(UnitType.__annotations__, (*names, "weapon_cooldowns"), strict=True):
        columns(table)[field] = getattr(game, f"unit_type_{name}")
    return table
