"""Seed the generators that users' games and players draw from without asking."""

# ruff: noqa: NPY002

import contextlib
import random
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

from searoom._seeds import generator


class _GlobalGenerators:
    """Those of `random` and `numpy.random`. Games may overlap, so the last to end restores them."""

    def __init__(self) -> None:
        self._lock, self._games = threading.Lock(), 0
        self._callers_states: Any = None
        self._thread = threading.local()

    @contextlib.contextmanager
    def seeded(self, game_seed: int, step: int = 0) -> Iterator[None]:
        outer_seed = getattr(self._thread, "seed", None)
        if outer_seed == game_seed:  # the game has begun to draw, and its players carry on
            yield
            return
        seeds = generator(game_seed, "players' chance", step).integers(2**32, size=2).tolist()
        with self._lock:
            if not self._games:
                self._callers_states = random.getstate(), np.random.get_state(legacy=False)
            self._games += 1
        try:
            self._thread.seed = game_seed
            random.seed(seeds[0])
            np.random.seed(seeds[1])
            yield
        finally:
            self._thread.seed = outer_seed
            with self._lock:
                self._games -= 1
                if not self._games:
                    random.setstate(self._callers_states[0])
                    np.random.set_state(self._callers_states[1])


global_generators = _GlobalGenerators()
