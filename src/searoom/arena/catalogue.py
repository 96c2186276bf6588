"""What each kind of thing in a strategy game can do. A general player knows no more of a game."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray

from searoom._numbers import real_number
from searoom.arena.kinds import LARGEST, SMALLEST, Kind, read_kinds
from searoom.errors import InputError
from searoom.jit import Records, columns, new_records

MAX_KINDS = 32
MAX_RESOURCES = 4
# A site is captured by staying near it, and then pays its owner. A deposit is harvested by units,
# and its health is what is left in it. Research is trained once, and is never on the map. An
# ability is on the map while it works, on a circle of its `radius`.
ROLES = ("unit", "building", "site", "deposit", "research", "ability")
UNIT, BUILDING, SITE, DEPOSIT, RESEARCH, ABILITY = range(6)
# At a scale of 1, in cells: the longest range of a unit, and how far from a building one may build.
_USUAL_RANGE, _USUAL_REACH = 9.0, 12.0
_USUAL_LOOKOUT = 4.5  # how far a thing sees beyond its range
# Any smaller, and a unit's influence would not reach the next cell.
_LEAST_SCALE = 1 / 3

ByKind = Annotated[NDArray[np.float64], (np.float64, (MAX_KINDS,))]
ByResource = Annotated[NDArray[np.float64], (np.float64, (MAX_RESOURCES,))]


class Capability:
    """One kind. Sets of kinds are bit masks; distances are in cells and times in seconds."""

    role: int
    cost: ByResource
    value: float  # the costs' sum
    build_time: float  # for an ability, its cooldown
    built_by: int  # any one of these can make it, or use it
    requires: int  # all of these must stand finished
    limit: int  # the most that a side may have
    income: ByResource  # each second: while it is owned, or for each unit that harvests it
    build_reach: float  # its owner may build within this distance of it
    health: float
    damage: ByKind  # expected, each second, against each kind
    range: float
    min_range: float
    splash: float  # the foes within this of its target are hit too
    arc_limit: float  # 1 + c × |c|, where c is the cosine of half its arc. So 0 is all round
    speed: float
    radius: float
    captures: bool
    gathers: bool
    carries: float  # the load that a gatherer takes to a store, or 0 if it needs none
    stores: bool
    unqueued: bool  # it can be ordered only from a builder that is idle
    vital: bool  # a side that loses the last of these is destroyed
    sight: float  # under fog
    span: float  # a wall closes a channel up to this wide; 0 for all else
    improves: int  # research changes these kinds by the next two factors
    damage_factor: float
    armour_factor: float  # divides the damage that they take
    duration: float  # of an ability, which does its `damage` and the next two while it lasts
    repair: float  # health each second, for its side's units
    hides: bool


@dataclass(frozen=True, eq=False)
class Catalogue:
    """What each kind of unit and building costs and can do. Make one with `Catalogue.of`."""

    names: tuple[str, ...]  # for people; a general player reads only `kinds`
    resources: tuple[str, ...]
    kinds: Records[Capability]
    # A factor on the IMAI's lengths, which at 1 suit weapons that reach about 9 cells.
    scale: float = 1.0
    is_hurried: bool = False  # fights last only a few turns, so a player should decide in each
    max_units: float = LARGEST  # of a side, counting those that are queued
    max_buildings: float = LARGEST
    max_queued: float = LARGEST  # at one builder
    large_stock: float | None = None  # a scale for observations; by default the dearest kind's cost
    has_fog: bool = False  # views leave out what is not in sight
    builds_forward: bool = False  # units have a `build_reach`, so guns and yards may stand anywhere

    @classmethod
    def of(
        cls,
        resources: Sequence[str] = (),
        *,
        kinds: Mapping[str, Mapping[str, Any]],
        scale: float | None = None,
        is_hurried: bool = True,
        max_units: float = LARGEST,
        max_buildings: float = LARGEST,
        max_queued: float = LARGEST,
        has_fog: bool = False,
        builds_forward: bool = False,
    ) -> Self:
        """Check a description of each kind. By default, `scale` follows the longest range."""
        _check_count("resources", resources, list | tuple, MAX_RESOURCES)
        _check_count("kinds", kinds, Mapping, MAX_KINDS)
        described = read_kinds(kinds, resources)
        if builds_forward and not any(
            k.role == "unit" and k.build_reach for k in described.values()
        ):
            raise InputError("builds_forward: needs a unit that has a `build_reach`.")
        if scale is None:
            longest = max(kind.range for kind in described.values() if kind.role == "unit")
            scale = max(longest / _USUAL_RANGE, _LEAST_SCALE)
        scale = real_number("scale", scale, SMALLEST, LARGEST)
        table = _capabilities(described, scale)
        limits = {"max_units": max_units, "max_buildings": max_buildings, "max_queued": max_queued}
        checked = {name: real_number(name, limit, 0) for name, limit in limits.items()}
        traits = {"is_hurried": is_hurried, "has_fog": has_fog, "builds_forward": builds_forward}
        rest: dict[str, Any] = checked | {name: bool(is_so) for name, is_so in traits.items()}
        return cls(tuple(kinds), tuple(resources), table, scale, **rest)

    def value_made(self, outcomes: NDArray[Any], seat: int) -> dict[str, NDArray[np.float64]]:
        """Return each game's, by kind of unit, if outcomes count them as `made[seat, kind]`."""
        if "made" not in (outcomes.dtype.names or ()):
            return {}
        kinds = enumerate(zip(self.names, self.kinds, strict=True))
        values = outcomes["made"][:, seat].astype(np.float64)
        return {name: values[:, n] * kind.value for n, (name, kind) in kinds if kind.role == UNIT}


def _check_count(field: str, names: Any, form: Any, most: int) -> None:
    if not (isinstance(names, form) and all(name and isinstance(name, str) for name in names)):
        wanted = "a dict by name" if form is Mapping else "a list of names"
        raise InputError(f"{field}: should be {wanted}, not {names!r:.40}.")
    if not len(set(names)) == len(names) <= most:
        raise InputError(f"{field}: there may be up to {most}, each with a name of its own.")


def _capabilities(kinds: Mapping[str, Kind], scale: float) -> Records[Capability]:
    table, bits = (
        new_records(Capability, len(kinds)),
        {name: 1 << n for n, name in enumerate(kinds)},
    )
    prices = [sum(kind.cost.values()) for kind in kinds.values()]
    usual_price = statistics.median([price for price in prices if price] or [1.0])
    can_be_hit = {name: kind.role in ("unit", "building") for name, kind in kinds.items()}
    for row, kind, price in zip(columns(table), kinds.values(), prices, strict=True):
        derived = {
            "role": ROLES.index(str(kind.role)),
            "value": price or usual_price,  # what is not for sale still has a worth
            "arc_limit": _arc_limit(kind.arc),
            "built_by": sum({bits[name] for name in kind.built_by}),
            "requires": sum({bits[name] for name in kind.requires}),
            "improves": sum({bits[name] for name in kind.improves}),
            "cost": _padded(list(kind.cost.values()), MAX_RESOURCES),
            "income": _padded(list(kind.income.values()), MAX_RESOURCES),
            "damage": _padded(
                [kind.damage * kind.against.get(name, 1) * can_be_hit[name] for name in kinds],
                MAX_KINDS,
            ),
        }
        if kind.build_reach is None:
            derived["build_reach"] = _USUAL_REACH * scale * (kind.role == "building")
        if kind.sight is None:
            derived["sight"] = (kind.range + _USUAL_LOOKOUT * scale) * (kind.role != "ability")
        if kind.role == "research":
            derived["limit"] = min(kind.limit, 1)
        for field in Capability.__annotations__:
            row[field] = derived[field] if field in derived else getattr(kind, field)
    columns(table).flags.writeable = False
    return table


def _arc_limit(degrees: float) -> float:
    cosine = round(math.cos(math.radians(degrees / 2)), 9)  # its last bit differs by machine
    return 1 + cosine * abs(cosine)


def _padded(values: list[float], length: int) -> list[float]:
    return values + [0.0] * (length - len(values))
