"""Who asks a tree, and about which points: what callers give, checked and laid out flat."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom.errors import InputError
from searoom.spatial import _checks
from searoom.spatial.kernels.instructions import NONE
from searoom.spatial.tree.base import Node
from searoom.spatial.tree.world import World, check_world

# Points in one call, over all askers.
MAX_POINTS = 2**24

Points = ArrayLike | Sequence[ArrayLike]
Indices = NDArray[np.int64]


class Viewpoint(NamedTuple):
    """Entities by index; None where the caller gave none. A target of NONE is nobody."""

    asker: int | None = None
    target: int | None = None


NO_VIEWPOINT = Viewpoint()


class Question(NamedTuple):
    points: NDArray[np.float64]  # [query, x or y]
    bounds: Indices  # asker n's queries are those from bounds[n] to bounds[n + 1]
    askers: Indices | None
    targets: Indices | None  # [query]
    shape: tuple[int, ...] | None  # of the answer; None for a list with an array for each asker

    def answer(self, values: NDArray[np.float64]) -> Any:
        """Lay out a value for each query as the points were given."""
        if self.shape is None:
            edges = self.bounds.tolist()
            return [values[first:stop] for first, stop in itertools.pairwise(edges)]
        return values.reshape(self.shape) if self.shape else float(values[0])


def viewpoint_of(world: World, asker: int | None, target: int | None) -> Viewpoint:
    check_world(world)
    return Viewpoint(_one("asker", asker, world, 0), _one("target", target, world, NONE))


def check_given(tree: Node[Any], asker: object, target: object) -> None:
    if asker is None and tree.reads - {"target"}:
        raise InputError(
            "The tree reads the unit that asks. Pass asker=, its index in the entities."
        )
    if target is None and "target" in tree.reads:
        raise InputError("The tree reads a target. Pass target=, or use score_targets.")


def about_points(
    world: World,
    points: Points | None,
    asker: ArrayLike | None,
    target: ArrayLike | None,
    cells: Points | None = None,
) -> Question:
    check_world(world)
    if (points is None) == (cells is None):
        raise InputError("Give either points, as (x, y), or cells=, as (row, column).")
    name, given = ("points", points) if cells is None else ("cells", cells)
    askers = None if asker is None else _indices("asker", asker, world, 0)
    if _is_one_list_each(given, askers, 2):
        flat, counts, shape = _joined([_pairs(name, own, 2) for own in given], (0, 2))  # type: ignore[union-attr]
    else:
        flat, counts, shape = _spread(_pairs(name, given, 3), askers, (2,))
    if cells is not None:
        flat = world.grid.point_of(_checks.many_cells(name, flat, world.grid.shape))
    question = _question(name, _checks.finite("points", flat), counts, askers, shape)
    if target is None:
        return question
    targets = _indices("target", target, world, NONE)
    if targets.shape not in ((), counts.shape):
        raise InputError(f"target: should be one, or one for each of {len(counts)} askers.")
    return question._replace(targets=np.repeat(np.broadcast_to(targets, counts.shape), counts))


def about_targets(
    world: World, targets: ArrayLike | Sequence[ArrayLike], asker: ArrayLike | None
) -> Question:
    check_world(world)
    askers = None if asker is None else _indices("asker", asker, world, 0)
    if _is_one_list_each(targets, askers, 1):
        own = [_indices("targets", each, world, 0) for each in targets]  # type: ignore[union-attr]
        flat, counts, shape = _joined(own, (0,))
    else:
        flat, counts, shape = _spread(_indices("targets", targets, world, 0, 2), askers, ())
    flat = flat.astype(np.int64)
    points = world.entities.points[flat]
    return _question("targets", points, counts, askers, shape)._replace(targets=flat)


_Flat = tuple[NDArray[Any], Indices, tuple[int, ...] | None]


def _is_one_list_each(given: Any, askers: Indices | None, dimensions: int) -> bool:
    if askers is None or askers.ndim == 0 or not isinstance(given, list | tuple):
        return False
    if len(given) == 0:
        return len(askers) == 0
    first = _checks.numbers("the first asker's list", given[0])
    return first.ndim == dimensions or first.size == 0


def _joined(lists: list[NDArray[Any]], empty: tuple[int, ...]) -> _Flat:
    shaped = [own.reshape(-1, *empty[1:]) for own in lists]
    return np.concatenate([np.empty(empty), *shaped]), np.array([*map(len, shaped)], np.int64), None


def _spread(given: NDArray[Any], askers: Indices | None, item: tuple[int, ...]) -> _Flat:
    """Take one item, a list for all askers, or a table with a row for each."""
    shape = given.shape[: given.ndim - len(item)]
    if len(shape) < 2 and askers is not None:
        shape = (*askers.shape, *shape)
        rows = askers.size
    else:
        rows = shape[0] if len(shape) == 2 else 1
    size = int(np.prod(shape))
    _check_count(size)
    flat = np.broadcast_to(given, (*shape, *item)).reshape(-1, *item)
    return flat, np.full(rows, size // max(rows, 1)), shape


def _question(
    name: str,
    points: NDArray[np.float64],
    counts: Indices,
    askers: Indices | None,
    shape: tuple[int, ...] | None,
) -> Question:
    _check_count(len(points))
    if askers is not None and askers.size != len(counts):
        raise InputError(f"{name}: has {len(counts)} lists, but there are {askers.size} askers.")
    bounds = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=bounds[1:])
    return Question(points, bounds, None if askers is None else askers.reshape(-1), None, shape)


def _check_count(count: int) -> None:
    if count > MAX_POINTS:
        raise InputError(f"{count:,} points in one query are over the limit of {MAX_POINTS:,}.")


def _pairs(name: str, given: Any, dimensions: int) -> NDArray[Any]:
    array = _checks.numbers(name, given)
    array = array.reshape(0, 2) if array.shape == (0,) else array
    if not 1 <= array.ndim <= dimensions or array.shape[-1] != 2:
        one = "(x, y)" if name == "points" else "(row, column)"
        raise InputError(
            f"{name}: should be {one}, k × 2, or n × k × 2, not of shape {array.shape}."
        )
    return array


def _one(name: str, given: int | None, world: World, least: int) -> int | None:
    return None if given is None else int(_indices(name, given, world, least, 0))


def _indices(name: str, given: Any, world: World, least: int, dimensions: int = 1) -> Indices:
    """Take indices of entities, or a mask over them."""
    array, count = _checks.numbers(name, given), len(world.entities)
    if array.dtype == bool:
        if array.shape != (count,):
            raise InputError(f"{name}: a mask should have a value for each of {count} entities.")
        array = np.flatnonzero(array)
    if array.ndim > dimensions:
        wanted = "a list of indices of entities" if dimensions else "the index of one entity"
        raise InputError(f"{name}: should be {wanted}, not of shape {array.shape}.")
    wrong = (array < least) | (array >= count) | (array != np.floor(array))
    if wrong.any():
        raise InputError(
            f"{name}: {array[wrong][0]:g} is not the index of an entity. There are {count}."
        )
    return array.astype(np.int64)
