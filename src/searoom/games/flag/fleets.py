"""What a scenario file says of boats: their types, their places and their orders."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from searoom._files import Document, Integer, Number, plain_name
from searoom.games.sea.layout import Point, Points

MAX_BOATS = 200
MAX_RANGE = 64
MAX_PATROL_POINTS = 64
FULL_CIRCLE = 360
SIDES = ("attackers", "defenders")

Health = Annotated[Number, Field(ge=0.001, le=1e6)]
Damage = Annotated[Number, Field(ge=0, le=1e6)]
Range = Annotated[Number, Field(ge=0, le=MAX_RANGE)]
# A boat that moved over a cell a tick could jump land.
Speed = Annotated[Number, Field(gt=0, le=10)]
Acceleration = Annotated[Number, Field(gt=0, le=100)]
TurnRate = Annotated[Number, Field(gt=0, le=900)]
Angle = Annotated[Number, Field(gt=0, le=FULL_CIRCLE)]
TypeName = Annotated[str, Field(min_length=1, max_length=40)]


class Capabilities(Document):
    """What a boat can do."""

    health: Health = 100.0
    damage: Damage = 20.0
    range: Range = 4.0
    speed: Speed = 1.2
    acceleration: Acceleration = 0.4
    turn_rate: TurnRate = 60.0
    min_range: Range = 0.0
    splash: Range = 0.0
    arc: Angle = 360.0
    on_land: bool = False


class BoatType(Document):
    """What a type leaves out, a boat takes from its side."""

    health: Health | None = None
    damage: Damage | None = None
    range: Range | None = None
    speed: Speed | None = None
    acceleration: Acceleration | None = None
    turn_rate: TurnRate | None = None
    min_range: Range | None = None
    splash: Range | None = None
    arc: Angle | None = None
    on_land: bool | None = None


class Placed(Document):
    """One entry of `boats`."""

    type: TypeName | None = None
    at: Point
    facing: Number | None = Field(default=None, ge=-FULL_CIRCLE, le=FULL_CIRCLE)
    patrol: Points = Field(default=[], max_length=MAX_PATROL_POINTS)
    sweep: Number = Field(default=0.0, ge=0, le=FULL_CIRCLE)
    chase: Range = 0.0
    leash: Number | None = Field(default=None, gt=0, le=1000)

    @property
    def has_orders(self) -> bool:
        return bool(self.patrol or self.sweep or self.chase)


class Member(NamedTuple):
    """A boat, with all that its type and its side give it."""

    placed: Placed
    can: Capabilities
    type_name: str  # as `[types]` spells it, or ""

    @property
    def is_guard(self) -> bool:
        """Whether it goes by orders or stands on land, and so has no use for a map."""
        return self.placed.has_orders or self.can.on_land


class Fleet(Capabilities):
    """One side's boats. Those of `at` are numbered first, and then those of `boats`."""

    at: Points = Field(default=[], max_length=MAX_BOATS)
    boats: list[Placed] = Field(default=[], max_length=MAX_BOATS)
    groups: list[list[Integer]] = Field(default=[], max_length=MAX_BOATS)  # of boats, from 1

    @property
    def count(self) -> int:
        return len(self.at) + len(self.boats)

    @property
    def places(self) -> list[Point]:
        return [*self.at, *(boat.at for boat in self.boats)]

    @property
    def is_plain(self) -> bool:
        """Whether all are alike, fire all round at one boat each, and have no orders."""
        is_special = self.min_range or self.splash or self.arc < FULL_CIRCLE or self.on_land
        return not (is_special or any(boat.type or boat.has_orders for boat in self.boats))

    def members(self, types: Mapping[str, BoatType]) -> list[Member]:
        """A type that `types` lacks counts as none. Reading a scenario refuses it."""
        own: dict[str, Any] = {key: getattr(self, key) for key in Capabilities.model_fields}
        untyped = Capabilities(**own), ""
        typed = {
            plain_name(name): (Capabilities(**own | kind.model_dump(exclude_none=True)), name)
            for name, kind in types.items()
        }
        entries = [*(Placed(at=point) for point in self.at), *self.boats]
        return [Member(boat, *typed.get(plain_name(boat.type), untyped)) for boat in entries]


class Attack(Fleet):
    leader: Integer | None = None  # a boat, from 1
    # What a boat slows to at the end of its last path, once the leader has sunk.
    drift_speed: Number | None = Field(default=None, ge=0, le=10)


class Defence(Fleet):
    moves: bool = False
