"""What a player sees."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import Catalogue

NEUTRAL = -1


class Entity:
    """The fields of `View.entities`."""

    id: int  # its own for the whole game, and never used again
    kind: int
    side: int  # a seat, or NEUTRAL
    x: float
    y: float
    heading_x: float
    heading_y: float
    speed: float  # cells per second
    health: float
    range: float
    progress: float  # the share that is built; for a site, a capture: + for seat 0, − for seat 1
    queued: int  # things that it has been paid to make
    making: int  # the kind of the first of them, or -1
    alive: bool
    busy: bool  # it is under way on an order


# Not frozen: that would double the cost of making one, and each is one player's alone.
@dataclass(slots=True)
class View:
    """One moment of a game, from one seat. The arrays are copies or read-only."""

    seat: int
    time: float  # seconds
    time_limit: float
    terrain: NDArray[np.bool_]  # [row, column], True where open
    kinds: tuple[str, ...]  # what each value of an entity's `kind` means
    entities: NDArray[Any]
    seed: int  # for the player's own chance; the same all game
    catalogue: Catalogue | None = None  # in games that have an economy
    stock: NDArray[np.float64] | None = None  # this seat's, by resource


def player_seed(game_seed: int, seat: int) -> int:
    """Return 32 bits that differ by game and seat, too few to foretell the game's own chance."""
    return (game_seed + 0x9E3779B97F4A7C15 * (seat + 1)) * 0xBF58476D1CE4E5B9 % 2**64 >> 32
