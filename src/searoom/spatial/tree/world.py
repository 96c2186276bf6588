"""What a tree's leaves read."""

import functools
import math
import warnings
from collections.abc import Callable, Mapping, MutableMapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import HUGE, real_number
from searoom.errors import InputError, suggestion
from searoom.genes import plain_value
from searoom.spatial import _checks
from searoom.spatial._checks import Map
from searoom.spatial.grid import Grid, GridLike, as_grid
from searoom.spatial.kernels.instructions import NONE
from searoom.spatial.tree.parameters import labels as checked_labels
from searoom.spatial.tree.spelling import is_plural, is_same_word, lacks_inner_letter

Source = ArrayLike | Callable[["World"], ArrayLike]
# Beyond any game's distances, yet small enough to leave digits for what is added to it.
NO_GRID_FAR = 1e9


class Entities:
    """Things at `points` (n × 2, as x and y).

    `side` and `kind` are strings or integers, and each further keyword is a number, such as
    `health`. Each is one value for all, or one for each.
    """

    def __init__(
        self, points: ArrayLike, side: Any = None, kind: Any = None, **attributes: ArrayLike
    ) -> None:
        self.points = _checks.own_points("points", points)
        count = len(self.points)
        self.side = None if side is None else _labels("side", side, count)
        self.kind = None if kind is None else _labels("kind", kind, count)
        self.attributes: dict[str, NDArray[np.float64]] = {}
        for name, values in attributes.items():
            self.attributes[name] = _checks.finite_each(name, values, count)

    @classmethod
    def at_cells(
        cls,
        grid: GridLike,
        cells: ArrayLike,
        /,
        side: Any = None,
        kind: Any = None,
        **attributes: ArrayLike,
    ) -> Self:
        """Return things that stand at the centres of cells (n × 2, as row and column)."""
        grid = as_grid(grid)
        points = grid.point_of(_checks.many_cells("cells", cells, grid.shape))
        return cls(points, side, kind, **attributes)

    def __len__(self) -> int:
        return len(self.points)

    def matching(self, side: Any = None, kind: Any = None) -> NDArray[np.bool_]:
        """Mark those with this side and kind. Each is None for any, a label, or a tuple."""
        if len(self.points) == 0 or (side is None and kind is None):
            return np.ones(len(self.points), bool)
        if side is None or kind is None:
            return (
                _matching("side", self.side, side)
                if kind is None
                else _matching("kind", self.kind, kind)
            )
        return _matching("side", self.side, side) & _matching("kind", self.kind, kind)

    def attribute(self, name: str) -> NDArray[np.float64]:
        """Return each entity's value of an attribute."""
        if name in self.attributes:
            return self.attributes[name]
        if len(self):
            hint = suggestion(name, self.attributes)
            raise InputError(f'The entities have no attribute "{name}". {hint}')
        return np.empty(0)


def _labels(name: str, given: Any, count: int) -> NDArray[Any]:
    if _checks.is_array_of(given, "Uiub", (count,)):
        return given.copy()
    labels = given
    if not isinstance(given, np.ndarray) or given.dtype.kind in "OT":
        listed = np.asarray(given, object)
        labels = np.array(list(map(plain_value, listed.flat))).reshape(listed.shape)
    if labels.shape not in ((), (count,)):
        raise InputError(f"{name}: should be one label or {count}, not of shape {labels.shape}.")
    if count and labels.dtype.kind not in "Uiub":
        raise InputError(f"{name}: should hold strings or integers, not {given!r:.40}.")
    return np.array(labels) if labels.ndim else np.full(count, labels)


def _matching(name: str, column: NDArray[Any] | None, wanted: Any) -> NDArray[np.bool_]:
    if column is None:
        raise InputError(f"A leaf filters by {name}, but the entities were given no {name}.")
    wanted = wanted if type(wanted) in (str, int) else checked_labels(name, wanted)
    if isinstance(wanted, tuple):
        each = (_with_label(name, column, label, wanted) for label in wanted)
        return functools.reduce(np.logical_or, each, np.zeros(len(column), bool))
    return _with_label(name, column, wanted, ())


def _with_label(
    name: str, column: NDArray[Any], wanted: str | int, beside: tuple[Any, ...]
) -> NDArray[np.bool_]:
    """`beside` holds the labels that the same leaf asks for."""
    if isinstance(wanted, str) != (column.dtype.kind == "U"):
        raise InputError(
            f"A leaf asks for the {name} {wanted!r}, but the entities have such as "
            f"{column[0].item()!r}. Use strings in both, or integers in both."
        )
    chosen: NDArray[np.bool_] = column == wanted
    if isinstance(wanted, str) and not np.count_nonzero(chosen):
        present = frozenset(column.tolist()).difference(beside)
        # It is no error, since a game may have both, and the last of one may have died.
        if meant := _likely_meant(wanted, present):
            message = f'No entity has the {name} "{wanted}", so it matches nothing.'
            warnings.warn(f'{message} Did you mean "{meant}"?', stacklevel=1)
    return chosen


@functools.lru_cache(256)
def _likely_meant(wanted: str, present: frozenset[str]) -> str | None:
    """A label that is only similar, as "mine" is to "miner", is taken to be another."""
    slips = is_same_word, is_plural, lacks_inner_letter
    alike = (one for one in present if any(slip(wanted, one) for slip in slips))
    return min(alike, default=None)


class World:
    """One moment of a game. `inputs` gives each `Input` leaf a map, or a function of the world.

    `grid` may be None for queries at points. `neutral` names the sides that are nobody's friend or
    foe. `memory` is a dictionary, the same all through one game, in which `Remember` keeps its
    maps; they fade as `time` grows.
    """

    def __init__(
        self,
        grid: GridLike | None,
        entities: Entities | None = None,
        *,
        terrain: ArrayLike | None = None,
        inputs: Mapping[str, Source] | None = None,
        neutral: Any = None,
        memory: MutableMapping[Any, Any] | None = None,
        time: float | None = None,
    ) -> None:
        if isinstance(grid, Entities):
            raise InputError("The grid comes first. For none, write World(None, entities).")
        if entities is not None and not isinstance(entities, Entities):
            raise InputError("entities: should be Entities(points, ...), not the bare points.")
        if inputs is not None and not isinstance(inputs, Mapping):
            raise InputError('inputs: should be a dictionary, such as {"noise": array}.')
        if memory is not None and not isinstance(memory, MutableMapping):
            raise InputError("memory: should be a dictionary, empty at the start of a game.")
        self.has_grid = grid is not None
        self.geometry = as_grid((1, 1) if grid is None else grid)  # enough to measure by
        self.entities = Entities([]) if entities is None else entities
        self.terrain: NDArray[np.bool_] | None = None
        self._costs: Map | None = None
        if self.has_grid and _checks.is_array_of(terrain, "b", self.geometry.shape):
            self.terrain = terrain
        elif terrain is not None:
            given = _checks.numbers("terrain", terrain, masked=math.inf)
            self.terrain = _checks.open_cells("terrain", given, self.grid.shape)
            if given is not self.terrain:
                self._costs = given.astype(np.float64)  # a copy, so that it agrees with the mask
        self.inputs = dict(inputs) if inputs else {}
        self.neutral = None if neutral is None else checked_labels("neutral", neutral)
        self.memory = memory
        self.time = None if time is None else real_number("time", time)

    @property
    def grid(self) -> Grid:
        if not self.has_grid:
            raise InputError(
                "The world has no grid, which maps, terrain, inputs, smoothing and memory need. "
                "Give it one, or ask only at points, with evaluate_at."
            )
        return self.geometry

    @property
    def far(self) -> float:
        """What stands for the distance to nothing, in cells: the grid's diagonal."""
        rows, columns = self.geometry.shape
        if not self.has_grid:
            return NO_GRID_FAR
        # With other moves, a way across the grid can be longer than that.
        return math.sqrt(rows**2 + columns**2) if self.geometry.moves == 8 else rows + columns

    def open_cells(self) -> NDArray[np.bool_]:
        if self.terrain is None:
            raise InputError("A leaf reads terrain, but the world has none. Pass terrain=...")
        return self.terrain

    def costs(self) -> ArrayLike:
        """Return the terrain to walk on."""
        return self.open_cells() if self._costs is None else self._costs

    def input(self, name: str, infinity: float | None = None) -> Map:
        """Return an input's map, with `infinity` for inf and its negative for −inf."""
        if name not in self.inputs:
            raise InputError(f'The world has no input "{name}". {suggestion(name, self.inputs)}')
        source, place = self.inputs[name], f'input "{name}"'
        values = _checks.any_map(place, source(self) if callable(source) else source)
        if values.dtype.kind == "f" and (is_infinite := np.isinf(values)).any():
            if infinity is None:
                greatest = float(np.abs(values).max(initial=0, where=np.isfinite(values)))
                infinity = min(max(2 * greatest, self.far * self.grid.cell_size), HUGE)
            values = np.where(is_infinite, np.sign(values) * np.float64(infinity), values)
        checked = _checks.finite_map(place, values, self.grid.shape)
        # A function may hand back a buffer that it, or another, fills again.
        return checked.copy() if callable(source) else checked

    def sides(self) -> NDArray[np.int64]:
        """Number each entity's side; NONE if it is neutral."""
        entities = self.entities
        if entities.side is None and len(entities):
            raise InputError("A leaf asks for friends or foes, but the entities have no side.")
        numbers = np.unique([] if entities.side is None else entities.side, return_inverse=True)[1]
        if self.neutral is not None:
            numbers[entities.matching(self.neutral)] = NONE
        return numbers.astype(np.int64, copy=False)


def check_world(world: object) -> None:
    if not isinstance(world, World):
        raise InputError(f"world: should be a World, not {type(world).__name__}.")
