"""What a level adds to a boat's observation and to its planes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.envs.planes import squashed
from searoom.games.flag.fleets import FULL_CIRCLE
from searoom.games.flag.view import FlagView
from searoom.games.sea.weapons import arc_limit

# What is squashed, and the value that becomes ½: the default boat's, or for a length its range.
HALVES = {"range": 4, "min_range": 4, "splash": 4, "damage": 20, "health": 100, "speed": 1.2}


class LevelFeatures:
    def __init__(self, sample: FlagView) -> None:
        can = sample.capabilities
        numbers = [squashed(can[key], half) for key, half in HALVES.items()]
        marks = [can[key] for key in ("on_land", "is_guard", "takes_flags")]
        self._rows = np.column_stack([*numbers, can["arc"] / FULL_CIRCLE, *marks])
        self.length = 2 + self._rows.size

    def fill(self, view: FlagView, features: NDArray[np.float32]) -> None:
        """Take `[boat, length]`. All boats are told the same."""
        features[:, 0], features[:, 1] = stealth_left(view), view.goal.take == "all"
        features[:, 2:] = (self._rows * view.entities["alive"][:, None]).ravel()


def stealth_left(view: FlagView) -> float:
    """Return the share of the stealth clock that is left, or 1 if there is none."""
    limit = view.goal.stealth_seconds
    return max(1 - view.seen_seconds / limit, 0.0) if limit else 1.0


def fire_map(view: FlagView, chosen: NDArray[np.bool_], health: Any) -> NDArray[np.float64]:
    """Each chosen boat adds its share of health, fading to its range, where it can fire."""
    rows, columns = view.terrain.shape
    total = np.zeros((rows, columns))
    for number in np.flatnonzero(chosen & view.entities["alive"] & (view.entities["range"] > 0)):
        boat, can = view.entities[number], view.capabilities[number]
        right, down = np.arange(columns) - boat["x"], np.arange(rows)[:, None] - boat["y"]
        squared, ahead = right**2 + down**2, right * boat["heading_x"] + down * boat["heading_y"]
        is_covered = ahead * abs(ahead) >= (arc_limit(can["arc"]) - 1 - 1e-9) * squared
        is_covered &= squared >= can["min_range"] ** 2
        total += health[number] * is_covered * np.maximum(1 - np.sqrt(squared) / can["range"], 0)
    return total
