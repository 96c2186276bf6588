"""What a player works out once a game: its coarse grid, and what each kind is good for."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import ABILITY, BUILDING, DEPOSIT, SITE, UNIT, Catalogue
from searoom.arena.channels import is_neck, shortest_crossing
from searoom.arena.game import MAX_SCENARIOS
from searoom.arena.view import View
from searoom.imai.state import CONCEAL, FORT, MAP_SIDE, NONE, REPAIR, STRIKE, WALL, YARD
from searoom.imai.trees import ATTRIBUTES, VOYAGES
from searoom.jit import columns
from searoom.spatial.grid import Grid
from searoom.spatial.maps import walking_distances

# The least distance between buildings, which leaves units room to pass.
LANE = 2.9
USUAL_SPAN = 8.0
# A unit can scout if it sees this share of the farthest that any does.
KEEN = 0.9

Cell = tuple[int, int]


class StaticMaps(NamedTuple):
    grid: Grid
    maps: dict[str, NDArray[np.float64]]  # by the names in VOYAGES, and "terrain"
    terrain: NDArray[np.bool_]  # on the game's own grid


def new_static_maps(terrain: NDArray[np.bool_], home: Cell, enemy: Cell) -> StaticMaps:
    """Homes are (x, y)."""
    return _static_maps(terrain.tobytes(), terrain.shape, home, enemy)


@functools.lru_cache(256)
def _static_maps(cells: bytes, shape: Cell, home: Cell, enemy: Cell) -> StaticMaps:
    terrain = np.frombuffer(cells, bool).reshape(shape)
    size = math.ceil(max(shape) / MAP_SIDE)
    rows, columns_ = (math.ceil(side / size) for side in shape)
    # Centred on the game's grid, so that both corners see it alike.
    origin = (shape[1] - 1 - (columns_ - 1) * size) / 2, (shape[0] - 1 - (rows - 1) * size) / 2
    grid = Grid((rows, columns_), size, origin)
    voyages = [walking_distances(terrain, np.array([end], float)) for end in (home, enemy)]
    between = voyages[0][enemy[::-1]]
    between = between if 0 < between < math.inf else max(shape)
    maps = {
        name: _coarse(np.minimum(way / between, 2), grid)
        for name, way in zip(VOYAGES, voyages, strict=True)
    }
    return StaticMaps(grid, {**maps, "terrain": _coarse(1.0 * terrain, grid)}, terrain)


def chokepoints(static_maps: StaticMaps, catalogue: Catalogue) -> NDArray[np.float64]:
    """Return 1 where the catalogue's shortest wall, or else a usual one, would close a channel."""
    spans = [span for span in columns(catalogue.kinds)["span"].tolist() if span > 0]
    grid, terrain = static_maps.grid, static_maps.terrain
    placing = grid.shape, (*grid.origin, grid.cell_size)
    span = min(spans, default=USUAL_SPAN * catalogue.scale)
    return _chokepoints(terrain.tobytes(), terrain.shape, *placing, span)


@functools.lru_cache(64)
def _chokepoints(
    cells: bytes, shape: Cell, coarse: Cell, placing: tuple[float, float, float], span: float
) -> NDArray[np.float64]:
    is_open, marks = np.pad(np.frombuffer(cells, bool).reshape(shape), 1), np.zeros(coarse)
    (left, top, size), stride = placing, is_open.shape[1]
    for row, column in np.ndindex(coarse):
        x, y = float(left + column * size), float(top + row * size)
        length, *_ = shortest_crossing(is_open.ravel(), stride, x, y, span)
        marks[row, column] = length <= span and is_neck(is_open, (x, y), span)
    return marks


def voyages(static_maps: StaticMaps) -> NDArray[np.float32]:
    """Return the length of the way between any two coarse cells, which are numbered by rows."""
    is_open = static_maps.maps["terrain"] > 0
    return _voyages(is_open.tobytes(), static_maps.grid.shape, static_maps.grid.cell_size)


# A table takes 4 MB, and as long to make as several games. A run's maps must all fit.
@functools.lru_cache(MAX_SCENARIOS)
def _voyages(cells: bytes, shape: Cell, size: float) -> NDArray[np.float32]:
    """With no way, the straight line serves.

    A blocked cell may hold some water. It takes the best of its nearest open cells, as choosing one
    of them would favour a corner of the map.
    """
    is_open = np.frombuffer(cells, bool)
    places = np.array([(column, row) for row, column in np.ndindex(shape)], float)
    straight = np.sqrt(((places[:, None] - places) ** 2).sum(axis=2))
    ways = np.full_like(straight, math.inf)
    for cell in np.flatnonzero(is_open):
        ways[cell] = walking_distances(is_open.reshape(shape), places[[cell]]).ravel()
    to_open = np.where(is_open, straight, math.inf)
    is_nearest = to_open == to_open.min(axis=1, keepdims=True)
    for table in (ways, ways.T):
        for cell in np.flatnonzero(~is_open):
            table[cell] = table[is_nearest[cell]].min(axis=0)
    return np.ascontiguousarray(size * np.where(ways < math.inf, ways, straight), np.float32)


def is_secluded(view: View, catalogue: Catalogue, home: Cell) -> bool:
    """Do walls and deposits keep every enemy from walking to `home`? A deposit fills one cell."""
    entities, (height, width) = view.entities, view.terrain.shape
    rows, across = (np.rint(entities[axis]).astype(int) for axis in "yx")
    cells = rows.clip(0, height - 1) * width + across.clip(0, width - 1)
    is_deposit = columns(catalogue.kinds)["role"][entities["kind"]] == DEPOSIT
    is_open = view.terrain.flatten()
    is_open[cells[is_deposit & entities["alive"]]] = False
    enemies = cells[(entities["side"] == 1 - view.seat) & entities["alive"]]
    return len(enemies) > 0 and not _reach(is_open.tobytes(), (height, width), home)[enemies].any()


@functools.lru_cache(64)
def _reach(cells: bytes, shape: Cell, home: Cell) -> NDArray[np.bool_]:
    terrain = np.frombuffer(cells, bool).reshape(shape)
    return np.isfinite(walking_distances(terrain, np.array([home], float))).ravel()


def _coarse(values: NDArray[np.float64], grid: Grid) -> NDArray[np.float64]:
    """Take the least of the game's cells that touch each coarse cell's centre."""
    for axis, first in enumerate(grid.origin[::-1]):
        centres = first + grid.cell_size * np.arange(grid.shape[axis])
        sides = (
            edge(centres).astype(int).clip(0, values.shape[axis] - 1)
            for edge in (np.floor, np.ceil)
        )
        values = np.minimum(*(values.take(side, axis) for side in sides))
    return values


class KindFacts(NamedTuple):
    attributes: NDArray[np.float64]  # [kind, attribute]
    sizes: NDArray[np.float64]  # units by strength, from 0 for the weakest to 1 for the strongest
    is_armed: NDArray[np.bool_]
    unit_value: float
    casts: NDArray[np.bool_]
    trees: NDArray[np.int64]  # the tree that places each kind, or NONE
    is_scout: NDArray[np.bool_]
    wall_damage: NDArray[np.float64]
    output: NDArray[np.float64]
    has_unit_reach: bool  # some unit has a reach for building


@functools.lru_cache(16)
def study(catalogue: Catalogue) -> KindFacts:
    kinds: Any = columns(catalogue.kinds)
    is_unit, count = kinds["role"] == UNIT, len(kinds)
    damage = np.array([math.fsum(row[:count][is_unit]) for row in kinds["damage"]])
    strength = np.sqrt(kinds["health"] * damage) * (kinds["role"] != ABILITY)
    income = np.array([math.fsum(row) for row in kinds["income"]])
    is_producer = np.bitwise_or.reduce(kinds["built_by"][is_unit]) >> np.arange(count) & 1 == 1
    unit_value = _typical(kinds["value"][is_unit])
    widest = kinds["radius"].max(initial=0, where=kinds["role"] == BUILDING)
    table = {
        "strength": strength / _typical(strength[is_unit]),
        "value": kinds["value"] / unit_value,
        "income": income / (income.max() or 1),
        "production": is_producer,
        "vital": kinds["vital"],
        "clearance": np.maximum(kinds["radius"] + widest + 0.1, LANE * catalogue.scale),
        "build_reach": kinds["build_reach"],
        "wounds": kinds["value"] / unit_value,  # less the value that is left, in each turn
        "remembered": np.zeros(count),
        "wall": kinds["span"] > 0,
    }
    sizes = (strength[is_unit] < strength[:, None]).sum(axis=1) / max(is_unit.sum() - 1, 1)
    is_armed = kinds["damage"].any(axis=1) & (kinds["role"] < SITE)
    attributes = np.column_stack([table[name] for name in ATTRIBUTES]).astype(np.float64)
    casters = np.bitwise_or.reduce(kinds["built_by"][kinds["role"] == ABILITY])
    casts = casters >> np.arange(count) & 1 == 1
    trees = [_tree_for(catalogue, *one) for one in zip(kinds, is_armed, is_producer, strict=True)]
    is_scout = kinds["sight"] >= KEEN * kinds["sight"][is_unit].max(initial=0)
    facts = attributes, sizes.clip(0, 1), is_armed, unit_value
    to_walls = kinds["damage"][:, :count][:, kinds["span"] > 0]
    wall_damage = to_walls.min(axis=1) if to_walls.size else np.zeros(count)
    has_unit_reach = bool(kinds["build_reach"][is_unit].any())
    placing, outputs = np.array(trees), _outputs(kinds[is_unit], count)
    return KindFacts(*facts, casts, placing, is_scout, wall_damage, outputs, has_unit_reach)


def _outputs(units: Any, count: int) -> NDArray[np.float64]:
    """Return, for each kind, the most value that one can turn into units each second."""
    can_make = units["built_by"] >> np.arange(count)[:, None] & 1 == 1
    rates = np.where(can_make, units["value"] / units["build_time"], 0.0)
    outputs: NDArray[np.float64] = rates.max(axis=1, initial=0.0)
    return outputs


def _tree_for(catalogue: Catalogue, kind: Any, is_armed: bool, is_producer: bool) -> int:
    if kind.role == ABILITY:
        return STRIKE if kind.damage.any() else CONCEAL if kind.hides else REPAIR
    if kind.span > 0:
        return WALL
    if kind.role != BUILDING or kind.vital or not catalogue.builds_forward:
        return NONE
    return YARD if is_producer else FORT if is_armed else NONE


def _typical(values: NDArray[np.float64]) -> float:
    return (float(np.median(values)) if len(values) else 0.0) or 1.0
