"""One turn of the scripted player: what it knows, what it has left to use, and its orders."""

import functools
import math

import numpy as np

from searoom.arena.catalogue import BUILDING, SITE, UNIT
from searoom.arena.orders import Orders
from searoom.arena.view import View
from searoom.games.lagoon.scripted.kinds import Kinds
from searoom.games.lagoon.scripted.memory import Memory, places_of
from searoom.games.lagoon.scripted.waters import Floats, Indices, Mask, Waters, distances

# Guns this near to a place are a danger to it. Ships this near to the leader are with it.
NEARBY, TOGETHER = 12.0, 9.0
# An order is given again only if its point has moved by more than this.
SAME_POINT = 3.0


class Knowledge:
    """What lasts from one turn to the next."""

    def __init__(self, view: View) -> None:
        assert view.catalogue is not None
        self.kinds, self.waters = Kinds(view.catalogue), Waters(view.terrain)
        self.memory = Memory(view, self.kinds, self.waters)
        # By a ship's id: where it was last sent, and whether to fight on the way.
        self.sent: dict[int, tuple[tuple[float, float], bool]] = {}


class Turn:
    """`things` are what it sees and what it remembers. Most arrays run over those."""

    def __init__(self, view: View, knowledge: Knowledge) -> None:
        assert view.stock is not None
        self.view, self.orders, self._sent = view, Orders(view), knowledge.sent
        self.kinds, self.waters, self.memory = knowledge.kinds, knowledge.waters, knowledge.memory
        self.things = things = self.memory.recall(view)
        self.kind, self.places = things["kind"].copy(), places_of(things)
        self.own, self.enemy = things["side"] == view.seat, things["side"] == 1 - view.seat
        role = self.kinds.role[self.kind]
        self.is_ship, self.is_building, self.is_point = role == UNIT, role == BUILDING, role == SITE
        self.is_finished = things["progress"] >= 1
        self.guns = self.enemy & (things["range"] > 0) & ~self.is_point
        self.ready = self.own & self.is_building & self.is_finished
        self.base = int((self.ready & self.kinds.is_vital[self.kind]).argmax())
        self._count_kinds()

        # What the rules use up.
        self.stock = view.stock.copy()
        self.unsent = self.own & self.is_ship
        self.idle = self.ready & (things["queued"] == 0)
        self.unclaimed = self.is_point & ~self.own
        self.foundations = np.count_nonzero(self.own & self.is_building & ~self.is_finished)

    def _count_kinds(self) -> None:
        """Set the arrays that run over kinds."""
        kinds, researched = self.kinds, self.view.researched
        self.owned = np.bincount(self.kind[self.own], minlength=kinds.count)
        standing = set(self.kind[self.ready].tolist())
        if researched is not None:
            standing.update(researched.nonzero()[0].tolist())
            self.owned += researched
        self.standing = sum(1 << kind for kind in standing)
        self.unlocked = kinds.requires & ~self.standing == 0
        self.possible = self.unlocked & (kinds.built_by & self.standing != 0)
        self.possible &= self.owned < kinds.table["limit"]

    @functools.cached_property
    def planned(self) -> Indices:
        """How many it has of each kind, with the first in each queue."""
        making = self.things["making"][self.ready & (self.things["queued"] > 0)]
        return np.asarray(self.owned + np.bincount(making, minlength=self.kinds.count))

    @functools.cached_property
    def income(self) -> Floats:
        return np.asarray((self.kinds.income * self.owned[:, None]).sum(axis=0))

    @functools.cached_property
    def distances(self) -> Floats:
        return distances(self.places, self.places)

    @functools.cached_property
    def strength(self) -> Floats:
        """√(damage × health), which adds up over a fleet by Lanchester's square law."""
        firepower = self.kinds.firepower[self.kind] * (self.is_finished & ~self.is_point)
        return np.asarray(np.sqrt(firepower * self.things["health"]))

    @functools.cached_property
    def danger(self) -> Floats:
        return self.strength_near(self.guns, NEARBY)

    @functools.cached_property
    def warships(self) -> Mask:
        return np.asarray(self.own & self.is_ship & (self.kind != self.kinds.scout))

    @functools.cached_property
    def leader(self) -> int:
        """The warship with the most strength round it, or else the base."""
        return self.middle_of(self.warships) if self.warships.any() else self.base

    def middle_of(self, among: Mask) -> int:
        ships = among.nonzero()[0]
        closeness = np.maximum(TOGETHER - self.distances[ships][:, ships], 0)
        return int(ships[(closeness * self.strength[ships]).sum(axis=1).argmax()])

    def strength_near(self, among: Mask, reach: float) -> Floats:
        return np.asarray(((self.distances[among] < reach).T * self.strength[among]).sum(axis=1))

    def nearest(self, among: Mask, thing: int) -> int:
        return int(np.where(among, self.distances[thing], np.inf).argmin())

    def makers(self, kind: int) -> Mask:
        """Return its finished things that can make a kind, or use it."""
        is_able = self.kinds.built_by[kind] >> self.kind & 1 == 1
        return np.asarray(is_able & self.own & self.is_finished)

    def pay(self, kind: int) -> bool:
        cost = self.kinds.cost[kind]
        if (cost > self.stock).any():
            return False
        self.stock -= cost
        return True

    def pay_or_save(self, kind: int) -> bool:
        """If it cannot pay yet but will be able to, keep what there is from the later rules."""
        if self.pay(kind):
            return True
        left = self.stock - self.kinds.cost[kind]
        if self.income[left < 0].all():
            self.stock = np.maximum(left, 0)
        return False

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
