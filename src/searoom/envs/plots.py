"""Where a side may build. Cells are (x, y), on the map as its agent sees it."""

import functools

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import ABILITY, BUILDING
from searoom.arena.channels import is_neck, shortest_crossing
from searoom.envs.survey import Floats, Mask, Survey, squared_distances
from searoom.spatial.maps import count_within

Cells = NDArray[np.int64]

# Left between buildings, so that units can pass.
LANE = 0.5


def home_plots(survey: Survey) -> Cells:
    """Return the free cells, but not those that only forward building would reach."""
    anchors = _anchors(survey)
    if survey.catalogue.builds_forward and (anchors & ~survey.is_unit).any():
        anchors &= ~survey.is_unit
    return _free_cells(survey, anchors)


def all_plots(survey: Survey) -> Cells:
    return _free_cells(survey, _anchors(survey))


def wall_plots(survey: Survey, kind: int) -> Cells:
    """Return the cells in reach from which a wall would close a channel whose middle is free."""
    terrain, span = survey.view.terrain, float(survey.kinds["span"][kind])
    cells, middles = _channels(terrain.tobytes(), terrain.shape, span)
    points, clearances = _obstacles(survey, survey.kinds["radius"][kind])
    is_free = (squared_distances(middles, points) > clearances**2).all(axis=1)
    return np.asarray(cells[is_free & _in_reach(survey, _anchors(survey))[*cells.T[::-1]]])


def _anchors(survey: Survey) -> Mask:
    has_reach = survey.kinds["build_reach"][survey.kind] > 0
    return np.asarray(survey.own & survey.is_finished & has_reach)


def _in_reach(survey: Survey, anchors: Mask) -> Mask:
    size = survey.view.terrain.shape
    reach = np.minimum(survey.kinds["build_reach"][survey.kind[anchors]], sum(size))
    # A hair inside the reach, since the game rounds in its own way.
    return count_within(size, survey.at[anchors], reach * (1 - 1e-9)) > 0


def _obstacles(survey: Survey, radius: float) -> tuple[Floats, Floats]:
    """Return where they are, and how far from each the centre of a building this wide must be."""
    fixed = ~survey.is_unit & (survey.role != ABILITY)
    return survey.at[fixed], survey.kinds["radius"][survey.kind[fixed]] + (radius + LANE)


def _free_cells(survey: Survey, anchors: Mask) -> Cells:
    """Return those where even the widest building may stand."""
    terrain, kinds = survey.view.terrain, survey.kinds
    widest = kinds["radius"][kinds["role"] == BUILDING].max(initial=0)
    taken = count_within(terrain.shape, *_obstacles(survey, widest))
    return np.argwhere(terrain & _in_reach(survey, anchors) & (taken == 0))[:, ::-1]


@functools.lru_cache(16)
def _channels(cells: bytes, shape: tuple[int, int], span: float) -> tuple[Cells, Floats]:
    """Return the cells of channels no wider than `span`, and the middle of the crossing at each."""
    terrain = np.frombuffer(cells, bool).reshape(shape)
    is_open, found = np.pad(terrain, 1), []
    for y, x in np.argwhere(terrain).astype(float).tolist():
        length, *middle, _, _ = shortest_crossing(is_open.ravel(), is_open.shape[1], x, y, span)
        if length <= span and is_neck(is_open, (x, y), span):
            found.append((x, y, *middle))
    table = np.reshape(found, (-1, 4))
    return table[:, :2].astype(np.int64), table[:, 2:]
