"""A player made of plain rules, as a yardstick that owes nothing to the IMAI."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import BUILDING, SITE, UNIT
from searoom.arena.orders import Orders
from searoom.arena.view import View
from searoom.jit import columns

THINK_SECONDS = 4.5
SCOUTS = 3
# The value of an army, to that of the guns near a target, at which it attacks.
ODDS, NEARBY = 1.4, 12.0
# Where buildings may stand round the base, as (ahead, aside), the safest first.
PLOTS = np.array(
    sorted(
        ((a, b) for a in range(-9, 10, 3) for b in range(-9, 10, 3) if 0 < a * a + b * b <= 90),
        key=lambda plot: (plot[0] ** 2 + plot[1] ** 2, plot),
    )
)


class Scripted:
    """A rule-based player that shares no code with the IMAI.

    Scouts take free points. One army defends, or takes the nearest target that it outguns.
    """

    def __init__(self) -> None:
        self._next_time = 0.0
        self._sent: dict[int, tuple[float, float]] = {}  # by a ship's id

    def act(self, view: View) -> Orders | None:
        if view.time < self._next_time:
            return None
        self._next_time = view.time + THINK_SECONDS
        turn = _Turn(view)
        turn.spend()
        for ships, point in turn.missions():
            ids = view.entities["id"][ships].tolist()
            if any(math.dist(self._sent.get(id_, (-99, -99)), point) > 3 for id_ in ids):
                turn.orders.attack_move(ships, point)
                self._sent.update(dict.fromkeys(ids, point))
        return turn.orders


class _Turn:
    def __init__(self, view: View) -> None:
        assert view.catalogue is not None
        assert view.stock is not None
        self.view, self.orders, self.stock = view, Orders(view), view.stock.copy()
        self.kinds, things = columns(view.catalogue.kinds), view.entities
        self.kind, self.places = things["kind"], np.column_stack([things["x"], things["y"]])
        self.role = self.kinds["role"][self.kind]
        self.own, self.enemy = things["side"] == view.seat, things["side"] == 1 - view.seat
        self.armed = (things["range"] > 0) & (self.role != SITE)
        self.value = (
            self.kinds["value"][self.kind] * things["health"] / self.kinds["health"][self.kind]
        )
        self.ready = self.own & (self.role == BUILDING) & (things["progress"] >= 1)
        self.base = int(np.argmax(self.ready & self.kinds["vital"][self.kind]))
        self.owned = np.bincount(self.kind[self.own], minlength=len(self.kinds))
        standing = sum(1 << kind for kind in set(self.kind[self.ready].tolist()))
        self.possible = (self.kinds["requires"] & ~standing == 0) & (
            self.kinds["built_by"] & standing != 0
        )
        self.possible &= self.owned < self.kinds["limit"]
        self.scout = int(np.argmax(self.kinds["speed"] * self.kinds["captures"]))

    def spend(self) -> None:
        building = self._wanted_building()
        if building is not None and self._pay(building):
            self._place(building)
        elif building is not None:
            self.stock -= self.kinds["cost"][building, : len(self.stock)]
        for yard in np.flatnonzero(self.ready & (self.view.entities["queued"] < 2))[::-1].tolist():
            ship = self._wanted_ship(yard)
            if ship is not None and self._pay(ship):
                self.orders.train(yard, ship)

    def _wanted_building(self) -> int | None:
        if (self.own & (self.role == BUILDING) & ~self.ready).any():
            return None
        kinds, minutes = self.kinds, self.view.time / 60
        buildings = np.flatnonzero(self.possible & (kinds["role"] == BUILDING) & ~kinds["vital"])
        makers = int(np.bitwise_or.reduce(kinds["built_by"][kinds["role"] == UNIT]))
        buildings = buildings[np.argsort(kinds["value"][buildings], kind="stable")].tolist()
        yards = [kind for kind in buildings if makers >> kind & 1]
        unearned = ~kinds["income"][self.kind[self.own]].any(axis=0)
        wishes = [(kind, 1.0) for kind in buildings if kinds["income"][kind][unearned].any()]
        wishes += [(kind, 1.0) for kind in yards[:1]]
        wishes += [(kind, 0.5 + minutes) for kind in buildings if kinds["income"][kind].any()]
        wishes += [(kind, minutes / 3.5) for kind in yards[1:]][: int(minutes > 3)]
        wishes += [(kind, 99) for kind in yards[:1] if self.stock[0] > 2.5 * kinds["value"][kind]]
        return next(
            (kind for kind, count in wishes if self.owned[kind] + 1 <= max(count, 0.99)), None
        )

    def _wanted_ship(self, yard: int) -> int | None:
        """Return a scout if one is lacking, or else the best buy against the enemy's fleet."""
        kinds = self.kinds
        here = (
            self.possible
            & (kinds["role"] == UNIT)
            & (kinds["built_by"] >> self.kind[yard] & 1 == 1)
        )
        if here[self.scout] and self.owned[self.scout] < SCOUTS:
            self.owned[self.scout] += 1
            return self.scout
        foes = np.bincount(self.kind[self.enemy & self.armed], minlength=len(kinds)) + 0.1 * (
            kinds["role"] == UNIT
        )
        damage = kinds["damage"][:, : len(kinds)]
        dealt, taken = (damage * foes * kinds["health"]).sum(axis=1), (damage.T * foes).sum(axis=1)
        merit = here * dealt * kinds["health"] / (taken + 1e-9) / np.maximum(kinds["value"], 1) ** 2
        merit *= np.where(
            (kinds["cost"][:, 1 : len(self.stock)] <= self.stock[1:]).all(axis=1), 1, 0.5
        )
        return int(merit.argmax()) if merit.any() else None

    def _pay(self, kind: int) -> bool:
        cost = self.kinds["cost"][kind, : len(self.stock)]
        if (cost > self.stock).any():
            return False
        self.stock -= cost
        return True

    def _place(self, kind: int) -> None:
        home, shape = self.places[self.base], np.array(self.view.terrain.shape[::-1])
        ahead = (shape - 1) / 2 - home
        ahead /= max(math.sqrt((ahead * ahead).sum()), 1e-9)
        plots = home + PLOTS[:, :1] * ahead + PLOTS[:, 1:] * (-ahead[1], ahead[0])
        plots = plots[((plots >= 0) & (plots <= shape - 1)).all(axis=1)]
        plots = plots[self.view.terrain[tuple(np.floor(plots + 0.5).astype(int).T[::-1])]]
        fixed = self.role != UNIT
        room = self.kinds["radius"][self.kind[fixed]] + self.kinds["radius"][kind]
        free = plots[(_distances(plots, self.places[fixed]) > room).all(axis=1)]
        if len(free):
            able = self.ready & (self.kinds["built_by"][kind] >> self.kind & 1 == 1)
            self.orders.build(int(able.argmax()), kind, free[0])

    def missions(self) -> list[tuple[NDArray[np.int64], tuple[float, float]]]:
        guns = self.enemy & self.armed
        danger = ((_distances(self.places, self.places[guns]) < NEARBY) * self.value[guns]).sum(
            axis=1
        )
        army, free = self.own & (self.role == UNIT), (self.role == SITE) & ~self.own & (danger == 0)
        missions: list[tuple[Any, Any]] = []
        for scout in np.flatnonzero(army & (self.kind == self.scout))[:SCOUTS]:
            if free.any():
                point = self._nearest(free, self.places[scout])
                missions.append((np.array([scout]), tuple(self.places[point].tolist())))
                free[point] = army[scout] = False
        if army.any():
            goal = self._army_goal(army, danger)
            missions.append((np.flatnonzero(army), tuple(self.places[goal].tolist())))
        return missions

    def _army_goal(self, army: NDArray[np.bool_], danger: NDArray[np.float64]) -> int:
        strength, centre = self.value[army].sum(), np.median(self.places[army], axis=0)
        raided = self.own & (self.role == BUILDING) & (danger > 0.2 * strength)
        if raided.any():
            return self._nearest(
                self.enemy & self.armed, self.places[self._nearest(raided, centre)]
            )
        targets = ~self.own & (self.role != UNIT) & (ODDS * danger < strength)
        if targets.any():
            return self._nearest(targets, centre)
        safe = self.own & (self.role != UNIT) & (danger < strength)
        return self._nearest(safe, centre) if safe.any() else self.base

    def _nearest(self, among: NDArray[np.bool_], place: NDArray[np.float64]) -> int:
        return int(np.where(among, _distances(self.places, place[None])[:, 0], np.inf).argmin())


def _distances(some: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.float64]:
    across, down = some[:, :1] - others[:, 0], some[:, 1:] - others[:, 1]
    return np.asarray(np.sqrt(across * across + down * down))
