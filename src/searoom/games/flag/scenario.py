"""The flag game's scenario file, and its limits."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field, model_validator

from searoom import arena
from searoom._files import AnyCase, Document, Integer, Number, plain_name
from searoom.games.flag.fleets import (
    MAX_BOATS,
    Attack,
    BoatType,
    Defence,
    Fleet,
    Member,
    TypeName,
)
from searoom.games.sea.chart import Chart
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.games.sea.layout import MISPLACED_LAND_KEYS, Land, Point, Points

MAX_SIDE = 512
MAX_SECONDS = 3600
MAX_AREAS = 16  # on each axis
MAX_FLAGS = 16
MAX_TYPES = 32
# Every boat that moves has a map of the whole sea, in every worker.
MAX_MAP_CELLS = 2**23
# In a level, each boat has this many stations, of this many genes.
STATIONS, STATION_GENES = 2, 6

Length = Annotated[Integer, Field(ge=2, le=MAX_SIDE)]
AreaCount = Annotated[Integer, Field(ge=1, le=MAX_AREAS)]

# What `document` leaves out where it has its default, by table.
_OPTIONAL_RULES = {
    "": ("paths", "flags", "goal", "types", "harden"),
    "attackers": ("drift_speed", "boats", "min_range", "splash", "arc", "on_land"),
    "defenders": ("boats", "min_range", "splash", "arc", "on_land"),
}


class Goal(Document):
    """What the attackers must do to win."""

    take: Annotated[Literal["any", "all"], AnyCase] = "any"  # of the flags
    escort: Integer | None = None  # the one boat that can take a flag, from 1
    stealth_seconds: Number | None = Field(default=None, ge=0.1, le=MAX_SECONDS)


class Hardening(Document):
    """What `harden` may change."""

    move: list[Integer] | None = Field(default=None, max_length=MAX_BOATS)  # defenders, from 1
    add: Integer = Field(default=0, ge=0, le=MAX_BOATS)
    type: TypeName | None = None  # of those added
    within: tuple[Point, Point] | None = None  # opposite corners
    keep_off: Number | None = Field(default=None, ge=0, le=MAX_SIDE)  # the attackers' starts


class ObjectsFile(Document):
    """A Tiled map, whose objects are boats, patrols and flags."""

    file: str
    layer: str | list[str] | None = None


def objects_file(value: Any) -> ObjectsFile | None:
    """Return what the value of an `objects` key names."""
    if not isinstance(value, str | dict | ObjectsFile | None):
        raise ValueError('should be a file\'s name, or { file = "level.tmx", layer = "Boats" }')
    table = {"file": value} if isinstance(value, str) else value
    return None if table is None else ObjectsFile.model_validate(table)


class Paths(Document):
    """How a boat's map becomes its path."""

    open_water: Number = Field(default=10.0, ge=1, le=1000)  # the cost of a cell whose value is 0
    attraction: bool = False  # whether a negative value makes a cell cheaper than that
    replan_distance: Number = Field(default=3.0, ge=0, le=MAX_SIDE)  # the paper's 300 units


class PaperSettings(Document):
    """What the paper changed from one scenario to the next. These are its scenario 1's."""

    population: Integer = Field(default=10, ge=2, le=10_000)
    friend_weight: Number = Field(default=12.0, ge=0, le=1e6)
    enemy_weight: Number = Field(default=12.0, ge=0, le=1e6)


class Scenario(arena.Scenario):
    misplaced_keys = (
        MISPLACED_LAND_KEYS
        | dict.fromkeys(Paths.model_fields, "It belongs under [paths].")
        | dict.fromkeys(Goal.model_fields, "It belongs under [goal].")
        | dict.fromkeys(("leader", "drift_speed"), "It belongs under [attackers].")
        | dict.fromkeys(
            ("facing", "patrol", "sweep", "chase", "leash"),
            "It is one boat's, so it belongs under a [[defenders.boats]].",
        )
    )

    game: Annotated[Literal["flag"], AnyCase]
    size: tuple[Length, Length] | None = None
    time_limit: Number = Field(default=50.0, ge=0.1, le=MAX_SECONDS)
    flag: Point | None = None
    flags: Points = Field(default=[], max_length=MAX_FLAGS)  # numbered after `flag`
    land: Land = None
    # Reading a scenario takes these in, so the key is never stored.
    objects: Annotated[ObjectsFile | None, BeforeValidator(objects_file)] = Field(
        default=None, exclude=True
    )
    areas: tuple[AreaCount, AreaCount] = (4, 4)  # of each group's map: across, down
    goal: Goal = Goal()
    types: dict[TypeName, BoatType] = Field(default={}, max_length=MAX_TYPES)
    attackers: Attack
    defenders: Defence = Defence()
    paths: Paths = Paths()
    paper: PaperSettings = PaperSettings()
    harden: Hardening = Hardening()

    @model_validator(mode="before")
    @classmethod
    def _allow_attackers_from_objects(cls, table: Any) -> Any:
        keys = set(map(plain_name, table)) if isinstance(table, dict) else set()
        return table | {"attackers": {}} if "objects" in keys and "attackers" not in keys else table

    @property
    def ticks(self) -> int:
        return round(self.time_limit * TICKS_PER_SECOND)

    @property
    def flag_points(self) -> list[Point]:
        return [self.flag, *self.flags] if self.flag else self.flags

    @property
    def is_level(self) -> bool:
        """Whether it has more than the paper's game. Only then do boats have stations."""
        goal, has_flags = self.goal, len(self.flag_points) > 1
        has_goal = has_flags or goal.escort is not None or goal.stealth_seconds is not None
        return has_goal or not (self.attackers.is_plain and self.defenders.is_plain)

    @property
    def boat_count(self) -> int:
        return self.attackers.count + self.defenders.count

    @property
    def mover_count(self) -> int:
        """The boats that have a map. They come first in every list of boats."""
        return self.boat_count if self.defenders.moves else self.attackers.count

    @property
    def takers(self) -> range:
        """The attackers that can take a flag, from 0."""
        escort = self.goal.escort
        return range(self.attackers.count) if escort is None else range(escort - 1, escort)

    @property
    def has_groups(self) -> bool:
        return bool(self.attackers.groups or self.defenders.groups)

    @property
    def flag_columns(self) -> slice:
        """A boat's genes are for the boats, the flags, the shore, the areas and its stations."""
        return slice(self.boat_count, self.boat_count + len(self.flag_points))

    @property
    def entity_count(self) -> int:
        return int(self.flag_columns.stop)

    @property
    def shore_columns(self) -> slice:
        """The shore's value, and its reach."""
        return slice(self.entity_count, self.entity_count + (2 if self.land else 0))

    @property
    def area_columns(self) -> slice:
        first = self.shore_columns.stop
        return slice(first, first + self.has_groups * self.areas[0] * self.areas[1])

    @property
    def station_columns(self) -> slice:
        first = self.area_columns.stop
        return slice(first, first + self.is_level * STATIONS * STATION_GENES)

    @property
    def column_count(self) -> int:
        return int(self.station_columns.stop)

    def fleet(self, seat: int) -> Fleet:
        return self.defenders if seat else self.attackers

    def members(self, seat: int) -> list[Member]:
        return self.fleet(seat).members(self.types)

    def entity_names(self) -> list[str]:
        """Name the attackers, the defenders and the flags: the order of a boat's genes."""
        attackers = [f"boat {n + 1}" for n in range(self.attackers.count)]
        defenders = [f"defender {n + 1}" for n in range(self.defenders.count)]
        flags = [f"flag {n + 1}" for n in range(len(self.flag_points))]
        return [*attackers, *defenders, *(flags if len(flags) > 1 else ["the flag"])]

    def without_unused_rules(self, table: dict[str, Any]) -> dict[str, Any]:
        """Take this scenario's dump. So scenarios that play alike are stored alike."""
        for name, keys in _OPTIONAL_RULES.items():
            model, part = (getattr(self, name), table[name]) if name else (self, table)
            for key in keys:
                if getattr(model, key) == type(model).model_fields[key].default:
                    del part[key]
        return table


class Setting(NamedTuple):
    """A checked scenario that refers to no other file, and its water."""

    scenario: Scenario
    chart: Chart
