"""Check the kinds that a user describes to `Catalogue.of`, and fill in their defaults."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from searoom._files import Document, Integer, Number
from searoom.errors import InputError, index_of

# The IMAI divides by some of these numbers, and multiplies several of them.
SMALLEST, LARGEST = 1e-3, 1e9
# Stands for the resource of a bare number, until the resources are known.
_FIRST = "(first resource)"
# Keys that only one role has.
_OWNERS = {
    "span": "building",
    **dict.fromkeys(("improves", "damage_factor", "armour_factor"), "research"),
    **dict.fromkeys(("duration", "repair", "hides"), "ability"),
}


def _listed(names: Any) -> Any:
    return [names] if isinstance(names, str) else names


def _by_resource(amounts: Any) -> Any:
    return amounts if isinstance(amounts, Mapping) else {_FIRST: amounts}


Amount = Annotated[Number, Field(ge=0, le=LARGEST)]
Divisor = Annotated[Number, Field(ge=SMALLEST, le=LARGEST)]
Amounts = Annotated[dict[str, Amount], BeforeValidator(_by_resource)]
Names = Annotated[list[str], BeforeValidator(_listed)]


class Kind(Document):
    """The keys that describe a kind. `Capability` says what they mean."""

    role: Literal["unit", "building", "site", "deposit", "research", "ability"] | None = None
    cost: Amounts = Field(default_factory=dict)
    build_time: Divisor = 1.0
    built_by: Names = Field(default_factory=list)
    requires: Names = Field(default_factory=list)
    limit: Integer = Field(default=1000, ge=0, le=LARGEST)
    income: Amounts = Field(default_factory=dict)
    build_reach: Amount | None = None
    health: Divisor = 1.0
    damage: Amount = 0.0
    against: dict[str, Amount] = Field(default_factory=dict)  # factors on the damage, by kind
    range: Amount = 1.0
    min_range: Amount = 0.0
    splash: Amount = 0.0
    arc: Number = Field(default=360.0, gt=0, le=360)
    speed: Amount = 0.0
    radius: Amount = 0.5
    captures: bool = True
    gathers: bool = False
    carries: Amount = 0.0
    stores: bool = False
    unqueued: bool = False
    vital: bool = False
    sight: Amount | None = None
    span: Number = Field(default=0.0, ge=0, le=1000)
    improves: Names = Field(default_factory=list)
    damage_factor: Divisor = 1.0
    armour_factor: Divisor = 1.0
    duration: Amount = 0.0
    repair: Amount = 0.0
    hides: bool = False


def read_kinds(tables: Mapping[str, Any], resources: Sequence[str]) -> dict[str, Kind]:
    """Return kinds that have roles, name only what there is, and have an amount per resource."""
    kinds = {}
    for name, table in tables.items():
        place = f"kinds.{name}"
        kind = Kind.checked(table, place)
        role = kind.role or ("unit" if kind.speed else "building")
        filled = {
            "role": role,
            "captures": kind.captures and role == "unit",
            "cost": _every_amount(kind.cost, resources, f"{place}.cost"),
            "income": _every_amount(kind.income, resources, f"{place}.income"),
        }
        kinds[name] = kind.model_copy(update=filled)
        for key in ("built_by", "requires", "against", "improves"):
            check_names(getattr(kind, key), list(tables), f"{place}.{key}")
        if fault := _fault(kinds[name]) or _idleness(kinds[name]):
            raise InputError(f"{place}: {fault}")
    if not any(kind.role == "unit" for kind in kinds.values()):
        raise InputError("kinds: there is no unit. Give a speed to each kind that moves.")
    return kinds


def check_names(names: Any, known: Sequence[str], place: str) -> None:
    for name in names:
        index_of(name, known, place)


def _every_amount(given: dict[str, float], resources: Sequence[str], place: str) -> Any:
    if any(given.values()) and not resources:
        raise InputError(f"{place}: the catalogue has no resources. Name one in `resources`.")
    named = {resources[0] if k == _FIRST else k: amount for k, amount in given.items() if amount}
    check_names(named, resources, place)
    return {resource: named.get(resource, 0.0) for resource in resources}


def _has(kind: Kind, key: str) -> bool:
    return bool(getattr(kind, key) != getattr(Kind(), key))


def _idleness(kind: Kind) -> str | None:
    """Players would take such a kind for another sort, or never buy it."""
    if kind.role == "ability" and not (kind.damage or kind.repair or kind.hides):
        return "does nothing. Give it `damage`, `repair` or `hides`, whichever is most like it."
    if bool(kind.improves) == (kind.damage_factor == kind.armour_factor == 1):
        return "an upgrade needs both `improves` and a damage_factor or an armour_factor."
    return None


def _fault(kind: Kind) -> str | None:
    if kind.role == "unit" and kind.speed < SMALLEST:
        return f"speed: a unit needs one of {SMALLEST} or more."
    if kind.min_range and kind.min_range >= kind.range:
        return f"min_range: should be below the range of {kind.range:g}."
    if kind.built_by and kind.role in ("site", "deposit"):
        return f"built_by: a {kind.role} cannot be built."
    if misplaced := [key for key, role in _OWNERS.items() if _has(kind, key) and kind.role != role]:
        return f'{misplaced[0]}: only a kind with the role "{_OWNERS[misplaced[0]]}" has it.'
    if kind.built_by and kind.role != "ability" and sum(kind.cost.values()) < SMALLEST:
        return "cost: is missing. What can be made needs one, to weigh its benefit against."
    if kind.role == "deposit" and not any(kind.income.values()):
        return "income: is missing. A deposit needs one: what a gatherer takes each second."
    if kind.gathers and kind.role != "unit":
        return "gathers: only a unit can. Give it a speed."
    return None
