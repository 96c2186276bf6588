"""What the scripted player reads from the catalogue. It reads no name."""

import numpy as np

from searoom.arena.catalogue import ABILITY, BUILDING, RESEARCH, UNIT, Catalogue
from searoom.games.lagoon.scripted.waters import Floats, Indices, Mask
from searoom.jit import columns


class Kinds:
    """Arrays run over the kinds, and lists hold kinds, the cheapest first."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.table = table = columns(catalogue.kinds)
        self.count, resources = len(table), len(catalogue.resources)
        self.role, self.value, self.health = table["role"], table["value"], table["health"]
        self.built_by, self.requires = table["built_by"], table["requires"]
        self.cost, self.income = table["cost"][:, :resources], table["income"][:, :resources]
        self.damage = table["damage"][:, : self.count]
        self.is_ship, self.is_building = self.role == UNIT, self.role == BUILDING
        self.is_vital, self.is_boom = table["vital"], table["span"] > 0
        self.is_builder = self.named_in(self.built_by[self.is_building])
        self.is_yard = self.named_in(self.built_by[self.is_ship])
        self.firepower = self.damage[:, self.is_ship].sum(axis=1) / max(self.is_ship.sum(), 1)

        self.scout = int(np.argmax(table["speed"] * table["captures"]))
        self.abilities = self._listed(self.role == ABILITY)
        self.heroes = self._listed(self.is_ship & self.named_in(self.built_by[self.abilities]))
        self.topics = self._listed(self.role == RESEARCH)
        self.booms = self._listed(self.is_boom)
        is_plain = self.is_building & ~self.is_boom
        self.yards = self._listed(is_plain & self.is_yard)
        self.earners = self._listed(is_plain & self.income.any(axis=1))
        self.turrets = self._listed(is_plain & (table["range"] > 0) & ~self.is_vital)
        # Where research is done, and whatever else something has to wait for.
        needs = np.append(self.built_by[self.topics], self.requires)
        self.prerequisites = self._listed(is_plain & self.named_in(needs))

        has_new_kinds = bool(self.abilities or self.topics or self.booms)
        self.has_fog = catalogue.has_fog
        self.is_frontier = catalogue.has_fog or catalogue.builds_forward or has_new_kinds

    def named_in(self, bit_masks: Indices) -> Mask:
        return np.asarray(np.bitwise_or.reduce(bit_masks) >> np.arange(self.count) & 1 == 1)

    def merits(self, foes: Floats | Indices) -> Floats:
        """Return each kind's damage × endurance ÷ price², against these numbers of each kind."""
        foes = foes + 0.1 * self.is_ship
        dealt = (self.damage * foes * self.health).sum(axis=1)
        taken = (self.damage.T * foes).sum(axis=1)
        return np.asarray(dealt * self.health / (taken + 1e-9) / np.maximum(self.value, 1) ** 2)

    def _listed(self, mask: Mask) -> list[int]:
        return sorted(np.flatnonzero(mask).tolist(), key=self.value.__getitem__)
