"""Turn one object of a Tiled map into a boat: its place, its orders and its type."""

from typing import Any

from searoom._files import plain_name
from searoom.errors import InputError, naming, suggestion
from searoom.games.flag.fleets import MAX_PATROL_POINTS, BoatType, Placed
from searoom.games.flag.scenario import MAX_TYPES
from searoom.games.flag.tiled import words
from searoom.games.flag.tiled.drawing import Drawing
from searoom.spatial.tiled.model import MapObject, Position, Reference

LINES = ("polyline", "polygon")
_DIRECTIONS = {
    name: 90 * quarter
    for names in (("up", "right", "down", "left"), ("north", "east", "south", "west"))
    for quarter, name in enumerate(names)
}
_LONGEST_STEM = 36  # of a type's name, which leaves room for a number


class Types:
    """A scenario's types, and one more for each new set of capabilities that objects have."""

    def __init__(self, written: dict[str, BoatType]) -> None:
        self.all = dict(written)
        self._written = {plain_name(name): name for name in written}
        self._made: dict[tuple[str, BoatType], str] = {}

    def name_for(self, thing: MapObject, role: str, given: dict[str, Any]) -> str | None:
        own = {key: given[key] for key in words.CAPABILITIES if key in given}
        name = str(given.get("type", "" if words.role_named(thing.kind) else thing.kind)).strip()
        if written := self._written.get(plain_name(name)):
            name, base = written, self.all[written].model_dump(exclude_none=True)
            return self._add(name, base | own, thing) if own else name
        is_slip = words.nearest(words.bare(name), tuple(self._written))
        if is_slip or ("type" in given and not own):
            advice = suggestion(name, self._written) if self._written else ""
            raise InputError(
                f"{thing.label}: there is no type {name!r:.60}. "
                f"{advice or 'Give the object properties such as range, or add it to [types].'}"
            )
        return self._add(name or role, own, thing) if name or own else None

    def _add(self, name: str, capabilities: dict[str, Any], thing: MapObject) -> str:
        kind = BoatType.checked(capabilities, thing.label)
        if (key := (plain_name(name), kind)) not in self._made:
            if len(self.all) == MAX_TYPES:
                raise InputError(
                    f"{thing.label}: its capabilities make one type more than the limit of "
                    f"{MAX_TYPES}. Give more boats the same."
                )
            stem, taken = name[:_LONGEST_STEM], set(map(plain_name, self.all))
            names = (stem, *(f"{stem} {number}" for number in range(2, MAX_TYPES + 2)))
            self._made[key] = next(one for one in names if plain_name(one) not in taken)
            self.all[self._made[key]] = kind
        return self._made[key]


def boat_of(thing: MapObject, role: str, drawing: Drawing, types: Types) -> Placed:
    with naming(thing.label):
        given = words.settings(thing.properties, words.BOAT_KEYS, drawing.map.properties)
        _check_strays(thing, drawing)
        boat = _course(thing, drawing)
    boat |= {key: given[key] for key in ("sweep", "chase", "leash", "facing") if key in given}
    if isinstance(facing := boat.get("facing"), str):
        boat["facing"] = _DIRECTIONS.get(plain_name(facing), facing)
    return Placed.checked(boat | {"type": types.name_for(thing, role, given)}, thing.label)


def _course(thing: MapObject, drawing: Drawing) -> dict[str, Any]:
    line = _line_of(thing, drawing)
    if thing.shape not in LINES:
        return {
            "at": thing.centre,
            "facing": thing.heading,
            "patrol": _patrol(line) if line else [],
        }
    if line:
        raise InputError("is a line, and names another as its patrol. Remove that property.")
    patrol = _patrol(thing)
    return {"at": patrol[0], "patrol": patrol}


def _line_of(thing: MapObject, drawing: Drawing) -> MapObject | None:
    """Return the object that this one names as its patrol."""
    if (reference := words.route_named(thing, drawing.map.properties)) is None:
        return None
    found = drawing.named(reference)
    if len(found) != 1:
        raise InputError(
            f"patrol: {'several objects have' if found else 'no object has'} the id or name "
            f"{reference!r:.60}. Make it an object property, and pick a polyline or a polygon."
        )
    return found[0]


def _patrol(line: MapObject) -> list[Position]:
    points = line.outline()
    if len(set(points)) < 2:
        raise InputError(
            f"patrol: {line.label} is no line. Draw a polyline, a polygon or a rectangle."
        )
    if points[0] == points[-1]:
        points.pop()
    elif line.shape == "polyline":
        points += points[-2:0:-1]
    if len(points) > MAX_PATROL_POINTS:
        raise InputError(
            f"patrol: once round {line.label} is {len(points):,} points, which is over the "
            f"limit of {MAX_PATROL_POINTS}. Remove some."
        )
    return points


def _check_strays(thing: MapObject, drawing: Drawing) -> None:
    """Refuse a property that is meant for us, and would do nothing where it is."""
    has_patrol = words.route_named(thing, drawing.map.properties) is not None
    for key, value in words.heeded(thing.properties, drawing.map.properties).items():
        targets = drawing.named(value) if isinstance(value, Reference) else []
        if words.bare(key) in map(words.bare, ("time_limit", *words.GOAL_KEYS)):
            advice = "is the map's. Move it to the map's properties"
        elif value and not has_patrol and any(each.shape in LINES for each in targets):
            advice = 'refers to a line. Name it "patrol"'
        else:
            continue
        raise InputError(
            f'the property {key!r:.60} {advice}, or list it in a property "{words.IGNORE}".'
        )
