"""One turn of the scripted player: what it knows, what it has left to spend, and its orders."""

import functools
import math

import numpy as np

from searoom.arena.catalogue import BUILDING, SITE, UNIT
from searoom.arena.orders import Orders
from searoom.arena.view import View
from searoom.games.lagoon.scripted.memory import Memory, places_of
from searoom.games.lagoon.scripted.waters import Floats, Indices, Mask, Waters, distances
from searoom.jit import columns

# Guns this near to a place are a danger to it. Ships this near to the army's middle are with it.
NEARBY, TOGETHER = 12.0, 9.0
# An order is given again only if its point has moved by more than this.
SAME_POINT = 3.0

# By a ship's id: where it was last sent, and whether to fight on the way.
SentOrders = dict[int, tuple[tuple[float, float], bool]]


class Turn:
    """Arrays run over `things`, but for `kinds`, `owned` and `possible`, which run over kinds."""

    def __init__(self, view: View, waters: Waters, memory: Memory, sent: SentOrders) -> None:
        assert view.catalogue is not None
        assert view.stock is not None
        self.view, self.waters, self.memory, self._sent = view, waters, memory, sent
        self.orders, self.stock = Orders(view), view.stock.copy()
        self.kinds = kinds = columns(view.catalogue.kinds)
        self.things = things = memory.recall(view)
        self.kind, self.places = things["kind"], places_of(things)
        self.role = kinds["role"][self.kind]
        self.own, self.enemy = things["side"] == view.seat, things["side"] == 1 - view.seat
        self.guns = self.enemy & (things["range"] > 0) & (self.role != SITE)
        self.ready = self.own & (self.role == BUILDING) & (things["progress"] >= 1)
        self.unsent = self.own & (self.role == UNIT)
        self.base = int(np.argmax(self.ready & kinds["vital"][self.kind]))
        self.owned = np.bincount(self.kind[self.own], minlength=len(kinds))
        standing = set(self.kind[self.ready].tolist())
        if view.researched is not None:
            standing.update(np.flatnonzero(view.researched).tolist())
            self.owned += view.researched
        self.standing = sum(1 << kind for kind in standing)
        self.allowed = kinds["requires"] & ~self.standing == 0
        self.possible = self.allowed & (kinds["built_by"] & self.standing != 0)
        self.possible &= self.owned < kinds["limit"]
        self.scout = int(np.argmax(kinds["speed"] * kinds["captures"]))
        self.idle = self.ready & (things["queued"] == 0)
        self.laid = 0  # foundations, in this turn
        self.claimed: list[int] = []  # points that scouts are taking
        self.escorts: list[int] = []

    @functools.cached_property
    def distances(self) -> Floats:
        return distances(self.places, self.places)

    @functools.cached_property
    def strength(self) -> Floats:
        """√(damage × health), which adds up over a fleet by Lanchester's square law."""
        ships = self.kinds["role"] == UNIT
        damage = self.kinds["damage"][:, : len(ships)][:, ships].sum(axis=1) / max(ships.sum(), 1)
        fights = (self.role == UNIT) | ((self.role == BUILDING) & (self.things["progress"] >= 1))
        return np.asarray(np.sqrt(damage[self.kind] * self.things["health"] * fights))

    @functools.cached_property
    def danger(self) -> Floats:
        return self.strength_near(self.guns, NEARBY)

    def strength_near(self, among: Mask, reach: float) -> Floats:
        return np.asarray(((self.distances[:, among] < reach) * self.strength[among]).sum(axis=1))

    @functools.cached_property
    def warships(self) -> Mask:
        """All but scouts, unless it can have no others."""
        ships = self.own & (self.role == UNIT)
        others = ships & (self.kind != self.scout)
        return others if others.any() else ships

    @functools.cached_property
    def leader(self) -> int:
        """The warship with the most strength round it, or else the base."""
        if not self.warships.any():
            return self.base
        ships = np.flatnonzero(self.warships)
        closeness = np.maximum(TOGETHER - self.distances[ships][:, ships], 0)
        return int(ships[(closeness * self.strength[ships]).sum(axis=1).argmax()])

    @functools.cached_property
    def army(self) -> Mask:
        return np.asarray(self.warships & (self.distances[self.leader] < TOGETHER))

    def cost(self, kind: int) -> Floats:
        return np.asarray(self.kinds["cost"][kind, : len(self.stock)])

    def pay(self, kind: int) -> bool:
        cost = self.cost(kind)
        if (cost > self.stock).any():
            return False
        self.stock -= cost
        return True

    def pay_or_save(self, kind: int) -> bool:
        """If the stock falls short, keep what there is from the later rules."""
        is_paid = self.pay(kind)
        if not is_paid:
            self.stock = np.maximum(self.stock - self.cost(kind), 0)
        return is_paid

    def makers(self, kind: int) -> Mask:
        """Return its finished things that can make a kind, or use it."""
        is_able = self.kinds["built_by"][kind] >> self.kind & 1 == 1
        return np.asarray(is_able & self.own & (self.things["progress"] >= 1))

    def nearest(self, among: Mask, place: Floats) -> int:
        return int(np.where(among, distances(self.places, place[None])[:, 0], np.inf).argmin())

    def send(self, ships: Indices | list[int], place: Floats, fighting: bool = True) -> None:
        """Give the order, unless they all have it already."""
        self.unsent[ships] = False
        ids, point = self.things["id"][ships].tolist(), (float(place[0]), float(place[1]))
        for id_ in ids:
            last = self._sent.get(id_)
            if last is None or last[1] != fighting or math.dist(last[0], point) > SAME_POINT:
                (self.orders.attack_move if fighting else self.orders.move)(ships, point)
                self._sent.update(dict.fromkeys(ids, (point, fighting)))
                return
