"""Tell a forward building by where it was begun, since no view says which are."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import BUILDING, SITE, Catalogue
from searoom.arena.replay.format import Piece
from searoom.jit import columns

# A wall moves to the middle of its crossing, by about this share of its span at the most.
WALL_SHIFT = 0.25


def is_forward(
    catalogue: Catalogue, kind: int, side: int, point: tuple[float, float], before: NDArray[Any]
) -> bool:
    """Say whether a new thing is a building that no site or finished building had in reach.

    `before` are the living entities of the frame before its first.
    """
    kinds = columns(catalogue.kinds)
    if not catalogue.builds_forward or kinds["role"][kind] != BUILDING:
        return False
    roles, reach = kinds["role"][before["kind"]], kinds["build_reach"][before["kind"]]
    is_ready = (roles == SITE) | ((roles == BUILDING) & (before["progress"] >= 1))
    gaps = np.hypot(before["x"] - point[0], before["y"] - point[1])
    is_near = (reach > 0) & (gaps <= reach + WALL_SHIFT * kinds["span"][kind])
    return not (is_ready & is_near & (before["side"] == side)).any()


def with_forward_marked(
    pieces: Sequence[Piece], frames: Sequence[NDArray[Any]], catalogue: Catalogue
) -> list[Piece]:
    def is_marked(piece: Piece) -> bool:
        point, before = (piece.x[0], piece.y[0]), frames[piece.first_frame - 1]
        is_new = piece.first_frame > 0
        return is_new and is_forward(catalogue, piece.kind, piece.side[0], point, before)

    return [replace(piece, is_forward=True) if is_marked(piece) else piece for piece in pieces]
