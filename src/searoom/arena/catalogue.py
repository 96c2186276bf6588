"""What each kind of thing in a strategy game can do. A general player knows no more of a game."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from searoom.jit import Records

MAX_KINDS = 32
MAX_RESOURCES = 4
# A site is captured by staying near it, and then pays its owner. A deposit is harvested by units,
# and its health is what is left in it.
ROLES = ("unit", "building", "site", "deposit")
UNIT, BUILDING, SITE, DEPOSIT = range(4)

ByKind = Annotated[NDArray[np.float64], (np.float64, (MAX_KINDS,))]
ByResource = Annotated[NDArray[np.float64], (np.float64, (MAX_RESOURCES,))]


class Capability:
    """One kind. Sets of kinds are bit masks; distances are in cells and times in seconds."""

    role: int
    cost: ByResource
    value: float  # the costs' sum
    build_time: float
    built_by: int  # any one of these can make it
    requires: int  # all of these must stand finished
    limit: int  # the most that a side may have
    income: ByResource  # each second: while it is owned, or for each unit that harvests it
    build_reach: float  # its owner may build within this distance of it
    health: float
    damage: ByKind  # expected, each second, against each kind
    range: float
    speed: float
    radius: float
    captures: bool
    gathers: bool
    carries: float  # the load that a gatherer takes to a store, or 0 if it needs none
    stores: bool
    unqueued: bool  # it can be ordered only from a builder that is idle
    vital: bool  # a side that loses the last of these is destroyed


@dataclass(frozen=True, eq=False)
class Catalogue:
    names: tuple[str, ...]  # for people; a general player reads only `kinds`
    resources: tuple[str, ...]
    kinds: Records[Capability]
    # What a distance of one cell in Lagoon comes to, where guns reach 5 to 11 cells.
    scale: float = 1.0
    is_hurried: bool = False  # fights last only a few turns, so a player should decide in each

    def value_made(self, outcomes: NDArray[Any], seat: int) -> dict[str, NDArray[np.float64]]:
        """Return each game's, by kind of unit, if outcomes count them as `made[seat, kind]`."""
        if "made" not in (outcomes.dtype.names or ()):
            return {}
        kinds = enumerate(zip(self.names, self.kinds, strict=True))
        values = outcomes["made"][:, seat].astype(np.float64)
        return {name: values[:, n] * kind.value for n, (name, kind) in kinds if kind.role == UNIT}
