"""What a player sees."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

ENTITY = np.dtype(
    [
        ("kind", np.int64),
        ("side", np.int64),
        ("alive", np.bool_),
        ("x", np.float64),
        ("y", np.float64),
        ("heading_x", np.float64),
        ("heading_y", np.float64),
        ("speed", np.float64),  # cells per second
        ("health", np.float64),
        ("range", np.float64),
    ]
)


@dataclass(frozen=True)
class View:
    """One moment of a game, from one seat. The arrays are copies or read-only."""

    seat: int
    time: float  # seconds
    time_limit: float
    terrain: NDArray[np.bool_]  # [row, column], True where open
    kinds: tuple[str, ...]  # what each value of an entity's `kind` means
    entities: NDArray[Any]  # ENTITY records; each keeps its place for the whole game
