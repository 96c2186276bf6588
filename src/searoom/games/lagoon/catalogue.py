"""The catalogue file."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field, SerializerFunctionWrapHandler, model_serializer

from searoom._files import Document, Integer, Number, Versioned, plain_keys, read_toml
from searoom.arena.catalogue import MAX_RESOURCES

BUILT_IN = Path(__file__).with_name("catalogue.toml")
# Other built-in catalogues, as changes to that one.
VARIANTS = {"lagoon/frontier": BUILT_IN.with_name("frontier.toml")}
# Fire, captures, income and squads are settled once a pulse.
PULSE_SECONDS = 0.5
# A side's limits. A ship that is paid for counts.
MAX_SHIPS, MAX_BUILDINGS = 200, 56
QUEUE = 5  # ships at one builder
LARGE_STOCK = 500.0
# A ship notices enemies this far beyond its range. Under fog it is the default sight, likewise.
LOOKOUT = 4.5


def _plain(value: Any) -> Any:
    """Names are matched as keys are: capitals and hyphens do not count."""
    if isinstance(value, str):
        return value.strip().lower().replace("-", "_")
    return plain_keys(value) if isinstance(value, Mapping) else value


Name = Annotated[str, Field(min_length=1, max_length=60), BeforeValidator(_plain)]
Names = Annotated[list[Name], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]
Amounts = Annotated[dict[str, Annotated[Number, Field(ge=0, le=1e6)]], BeforeValidator(_plain)]


Sight = Annotated[Number, Field(gt=0, le=64)] | None


class Sparse(Document):
    """Leaves out the keys of rules that are not in use, so a stored scenario has only its own."""

    optional: ClassVar[tuple[str, ...]] = ()

    @model_serializer(mode="wrap")
    def _without_unused(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        fields = type(self).model_fields
        defaults = {
            key: fields[key].get_default(call_default_factory=True) for key in self.optional
        }
        unused = [key for key, default in defaults.items() if getattr(self, key) == default]
        return {key: value for key, value in dump(self).items() if key not in unused}


class Weapon(Document):
    range: Number = Field(gt=0, le=24)
    damage: Number = Field(gt=0, le=1e6)
    reload: Number = Field(ge=PULSE_SECONDS, le=600, multiple_of=PULSE_SECONDS)
    accuracy: Number = Field(default=1.0, gt=0, le=1)
    against: Amounts = Field(default_factory=dict)


class Purchase(Sparse):
    cost: Amounts
    build_time: Number = Field(ge=PULSE_SECONDS, le=3600)
    built_by: Names
    requires: Names = Field(default_factory=list)


class Design(Purchase):
    limit: Integer = Field(default=MAX_SHIPS, ge=0, le=MAX_SHIPS)
    health: Number = Field(ge=1, le=1e6)
    armour: Name
    weapon: Annotated[Name | None, BeforeValidator(lambda name: name or None)] = None
    radius: Number = Field(ge=0.1, le=3)
    income: Amounts = Field(default_factory=dict)
    sight: Sight = None
    build_reach: Number = Field(default=0.0, ge=0, le=256)


class Ship(Design):
    optional = ("sight", "build_reach")

    speed: Number = Field(ge=0.1, le=8)
    acceleration: Number = Field(default=1.0, ge=0.05, le=100)
    turn_rate: Number = Field(default=90.0, ge=10, le=900)
    captures: bool = True


class Building(Design):
    optional = ("sight", "span")

    vital: bool = False
    span: Number = Field(default=0.0, ge=0, le=24)


class Research(Purchase):
    improves: Names = Field(default_factory=list)
    damage_factor: Number = Field(default=1.0, ge=0.1, le=10)
    armour_factor: Number = Field(default=1.0, ge=0.1, le=10)


class Ability(Document):
    used_by: Names
    requires: Names = Field(default_factory=list)
    cost: Amounts = Field(default_factory=dict)
    cooldown: Number = Field(ge=PULSE_SECONDS, le=3600)
    range: Number = Field(gt=0, le=256)
    radius: Number = Field(ge=0.5, le=24)
    duration: Number = Field(ge=PULSE_SECONDS, le=3600)
    damage: Number = Field(default=0.0, ge=0, le=1e6)
    repair: Number = Field(default=0.0, ge=0, le=1e6)
    hides: bool = False


class Forward(Document):
    slowdown: Number = Field(default=1.0, ge=0.1, le=100)
    stall: Number = Field(default=0.0, ge=0, le=600)


class ResourcePoint(Sparse):
    optional = ("sight",)

    sight: Sight = None
    income: Amounts
    radius: Number = Field(default=3.0, ge=1, le=24)
    capture_time: Number = Field(default=6.0, ge=PULSE_SECONDS, le=3600)
    build_reach: Number = Field(default=0.0, ge=0, le=256)


class Start(Document):
    stock: Amounts
    base: Name
    ships: Names = Field(default_factory=list, max_length=MAX_SHIPS)


class CatalogueFile(Versioned, Sparse):
    optional = ("research", "abilities", "forward")

    resources: Names = Field(min_length=1, max_length=MAX_RESOURCES)
    start: Start
    point: ResourcePoint
    weapons: Annotated[dict[str, Weapon], BeforeValidator(_plain)]
    ships: Annotated[dict[str, Ship], BeforeValidator(_plain)]
    buildings: Annotated[dict[str, Building], BeforeValidator(_plain)]
    research: Annotated[dict[str, Research], BeforeValidator(_plain)] = Field(default_factory=dict)
    abilities: Annotated[dict[str, Ability], BeforeValidator(_plain)] = Field(default_factory=dict)
    forward: Forward = Forward()

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.ships, *self.buildings, *self.research, *self.abilities, "point")


def with_changes(
    table: Mapping[str, Any], changes: Mapping[str, Any], depth: int = 4
) -> dict[str, Any]:
    """Lay `changes` over a catalogue, table by table."""
    merged = plain_keys(table)
    known = list(merged)
    for key, change in plain_keys(changes).items():
        is_table = depth and isinstance(change, Mapping) and isinstance(merged.get(key), Mapping)
        is_short = key not in merged and isinstance(change, Mapping) and len(change) < 3
        if is_short and (near := difflib.get_close_matches(key, known, n=1, cutoff=0.75)):
            raise ValueError(
                f'"{key}" is unknown. Did you mean "{near[0]}"? A new table would need more keys.'
            )
        merged[key] = with_changes(merged[key], change, depth - 1) if is_table else change
    return merged


def built_in(name: str | None) -> dict[str, Any]:
    table = read_toml(BUILT_IN)
    return table if name is None else with_changes(table, read_toml(VARIANTS[name]))
