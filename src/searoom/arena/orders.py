"""What a player tells a strategy game. Orders stand until they are replaced."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import one_point, whole_number
from searoom.arena.view import View
from searoom.errors import InputError, index_of
from searoom.jit import Records, large_kernel, pinned, record_dtype

MOVE, ATTACK_MOVE, ATTACK, GATHER, STOP, TRAIN, BUILD, RALLY, USE = range(9)
ACTIONS = ("move", "attack_move", "attack", "gather", "stop", "train", "build", "rally", "use")


class Order:
    """One unit's part in an order. Entities are named by their places in the view."""

    action: int
    unit: int
    group: int  # consecutive rows with one number act together
    kind: int  # to train, build or use
    target: int  # to attack or harvest
    x: float
    y: float


_ORDER = record_dtype(Order)


class UnitOrder(NamedTuple):
    """One unit's part in an order, in the game's own terms. What the action lacks is None."""

    action: str  # one of ACTIONS
    unit: Any  # its id
    target: Any  # the id of what to attack or gather from
    kind: str | None  # to train, build or use
    point: tuple[float, float] | None


class Orders:
    """Collects a turn's orders. `units` is one place in `view.entities`, several, or a mask.

    Iterating over it gives a `UnitOrder` for each unit of each order.
    """

    def __init__(self, view: View, _table: NDArray[Any] | None = None) -> None:
        """A compiled player's table is kept as it is, since a compiled game wants it back."""
        self._view, self._table = view, _table
        self._rows: list[tuple[int, int, int, int, int, float, float]] = []

    def __iter__(self) -> Iterator[UnitOrder]:
        ids, kinds = self._view.ids or self._view.entities["id"].tolist(), self._view.kinds
        for action, unit, _, kind, target, x, y in self._listed():
            yield UnitOrder(
                ACTIONS[action],
                ids[unit],
                ids[target] if action in (ATTACK, GATHER) else None,
                kinds[kind] if action in (TRAIN, BUILD, USE) else None,
                (x, y) if action in (MOVE, ATTACK_MOVE, BUILD, RALLY, USE) else None,
            )

    def __repr__(self) -> str:
        return f"Orders({list(self)})"

    def move(self, units: ArrayLike, point: Any) -> Self:
        """Go there, firing on the way but stopping for nothing."""
        return self._add(MOVE, units, point=point)

    def attack_move(self, units: ArrayLike, point: Any) -> Self:
        """Go there, and fight whatever is met. This is also how a site is captured."""
        return self._add(ATTACK_MOVE, units, point=point)

    def attack(self, units: ArrayLike, target: int) -> Self:
        """Hunt one enemy. `target` is its place in `view.entities`."""
        place = whole_number("target", target, 0, len(self._view.entities) - 1)
        return self._add(ATTACK, units, target=place)

    def gather(self, units: ArrayLike, deposit: int) -> Self:
        """Harvest this deposit and those round it, in a game that has any."""
        place = whole_number("deposit", deposit, 0, len(self._view.entities) - 1)
        return self._add(GATHER, units, target=place)

    def stop(self, units: ArrayLike) -> Self:
        """Hold where they are."""
        return self._add(STOP, units)

    def train(self, builder: int, kind: str | int) -> Self:
        """Queue a unit, or a piece of research."""
        return self._add(TRAIN, builder, kind=self._kind(kind))

    def build(self, builder: int, kind: str | int, point: Any) -> Self:
        """Make a building at a point. `kind` is a name or a number."""
        return self._add(BUILD, builder, kind=self._kind(kind), point=point)

    def rally(self, builder: int, point: Any) -> Self:
        """Send what this builder trains to a point."""
        return self._add(RALLY, builder, point=point)

    def use(self, unit: int, ability: str | int, point: Any) -> Self:
        """Use an ability at a point. The unit's last order stands."""
        return self._add(USE, unit, kind=self._kind(ability), point=point)

    def table(self) -> NDArray[Any]:
        return np.array(self._rows, _ORDER) if self._table is None else self._table

    def renumbered(self, view: View, places: NDArray[np.int64]) -> Self:
        """Return these orders for another view. `places` says where each entity is in that one."""
        given, other = order_table(self), object.__new__(type(self))
        table = np.empty(len(given), _ORDER)
        _renumber_orders(given, places, table)
        vars(other).update(vars(self), _view=view, _table=table, _rows=[])
        return other

    def _listed(self) -> list[tuple[int, int, int, int, int, float, float]]:
        if self._table is not None:
            self._rows, self._table = self._table.tolist(), None
        return self._rows

    def _add(
        self, action: int, units: ArrayLike, kind: int = 0, target: int = 0, point: Any = (0, 0)
    ) -> Self:
        (x, y), rows = one_point("point", point), self._listed()
        group = max(len(rows), rows[-1][2] + 1) if rows else 0
        rows += [(action, unit, group, kind, target, x, y) for unit in self._own(units)]
        return self

    def _own(self, units: ArrayLike) -> list[int]:
        given, sides = np.atleast_1d(units), self._view.entities["side"]
        if given.dtype == bool and given.shape == sides.shape:
            given = np.flatnonzero(given)
        if given.ndim != 1 or (len(given) and given.dtype.kind not in "iu"):
            raise InputError(f"units: should be places in view.entities, not {units!r:.40}.")
        places: list[int] = given.tolist()
        for place in places:
            if not 0 <= place < len(sides) or sides[place] != self._view.seat:
                raise InputError(f"units: place {place} of view.entities holds nothing of yours.")
        return places

    def _kind(self, kind: str | int) -> int:
        names = self._view.kinds
        if not isinstance(kind, str):
            return whole_number("kind", kind, 0, len(names) - 1)
        return index_of(kind, names, "kind")


def order_table(orders: Any) -> NDArray[Any]:
    """Take what a player answered with, and return a table that compiled code can trust."""
    if orders is None:
        return np.zeros(0, _ORDER)
    table = orders.table() if isinstance(orders, Orders) else orders
    if not (isinstance(table, np.ndarray) and table.dtype == _ORDER and table.ndim == 1):
        raise InputError(f"orders should be searoom.Orders(view) or None, not {orders!r:.60}.")
    return table if table.flags.carray else table.copy()


@large_kernel
def renumber_orders(
    given: Records[Order], places: NDArray[np.int64], table: Records[Order]
) -> None:
    """An index that is out of range stays so."""
    for row in range(len(given)):
        table[row] = given[row]
        order = table[row]
        order.unit = places[order.unit] if 0 <= order.unit < len(places) else -1
        order.target = places[order.target] if 0 <= order.target < len(places) else -1


_renumber_orders = pinned(renumber_orders)
