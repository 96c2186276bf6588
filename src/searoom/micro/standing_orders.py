"""A strategy's last order to each unit, kept for when `micro` hands the unit back."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

from searoom.arena.orders import ATTACK, ATTACK_MOVE, BUILD, GATHER, MOVE, STOP

# An `Order`, as a tuple.
Row = tuple[int, int, int, int, int, float, float]
LASTING = (MOVE, ATTACK_MOVE, ATTACK, GATHER, STOP)


class Standing(NamedTuple):
    action: int
    target: int  # an id, for ATTACK and GATHER
    x: float  # for those two, where the target was
    y: float


_STOPPED = Standing(STOP, 0, 0.0, 0.0)


class StandingOrders:
    def __init__(self) -> None:
        self._by_id: dict[int, Standing] = {}
        self.builders: set[int] = set()  # the ids of those still busy with an order to build

    def note(self, rows: Sequence[Row], entities: NDArray[Any]) -> None:
        """Call at every turn."""
        if self.builders:
            self.builders &= set(entities["id"][entities["busy"]].tolist())
        if not rows:
            return
        ids = entities["id"].tolist()
        self.builders -= {ids[unit] for action, unit, *_ in rows if action in LASTING}
        self.builders |= {ids[unit] for action, unit, *_ in rows if action == BUILD}
        for action, unit, _, _, target, x, y in rows:
            if action in (ATTACK, GATHER):
                point = float(entities["x"][target]), float(entities["y"][target])
                self._by_id[ids[unit]] = Standing(action, ids[target], *point)
            elif action in LASTING:
                self._by_id[ids[unit]] = Standing(action, 0, x, y)
        if len(self._by_id) > 2 * len(ids):
            self._by_id = {one: self._by_id[one] for one in ids if one in self._by_id}

    def goal_of(self, unit_id: int) -> tuple[float, float] | None:
        order = self._by_id.get(unit_id, _STOPPED)
        return None if order.action == STOP else (order.x, order.y)

    def again(self, unit_ids: Iterable[int], entities: NDArray[Any], first_group: int) -> list[Row]:
        """Repeat the orders of those that are alive. Units with the same order act together."""
        listed = enumerate(entities[["id", "alive"]].tolist())
        places = {one: place for place, (one, is_alive) in listed if is_alive}
        orders = sorted((self._by_id.get(one, _STOPPED), one) for one in unit_ids if one in places)
        rows, groups = [], dict[Standing, int]()
        for order, unit_id in orders:
            action, target = order.action, 0
            if action in (ATTACK, GATHER):
                is_there = order.target in places
                action, target = (action, places[order.target]) if is_there else (ATTACK_MOVE, 0)
            group = first_group + groups.setdefault(order, len(groups))
            rows.append((action, places[unit_id], group, 0, target, order.x, order.y))
        return rows
