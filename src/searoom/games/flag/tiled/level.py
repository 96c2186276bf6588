"""Add what a Tiled map holds to a scenario, or make a whole scenario of one."""

import contextlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from searoom._files import PathLike
from searoom.errors import InputError, naming
from searoom.games.flag.fleets import MAX_BOATS, SIDES
from searoom.games.flag.scenario import MAX_FLAGS, MAX_SIDE, Goal, ObjectsFile, Scenario
from searoom.games.flag.tiled import words
from searoom.games.flag.tiled.boats import LINES, Types, boat_of
from searoom.games.flag.tiled.drawing import NO_LAND, Drawing, open_drawing
from searoom.games.flag.tiled.words import ATTACKER, DEFENDER, FLAG, PATROL
from searoom.games.sea.layout import read_water
from searoom.spatial.terrain import terrain_to_rows
from searoom.spatial.tiled.model import MapObject, Reference

# By the words with which an error about a boat or a flag begins, the object that it came from.
Origins = Mapping[str, str]
Cast = dict[str, list[MapObject]]  # by role


def scenario_from_tiled(path: PathLike) -> dict[str, Any]:
    """Return a scenario's table, which refers to no file.

    Its keys are checked but not its places, so that a boat on land can be moved in an editor.
    """
    path = Path(path)
    bare = Scenario.checked(table_for(path), path)
    scenario, _ = with_objects(bare, path)
    with naming(path):
        is_water = read_water(scenario.land, scenario.size, path.parent, MAX_SIDE)
    table = scenario.model_dump(mode="json", exclude_defaults=True, exclude={"land"})
    land = {} if is_water.all() else {"land": "\n".join(terrain_to_rows(is_water)) + "\n"}
    return table | {"name": scenario.name or path.stem, "size": [*is_water.shape[::-1]], **land}


def table_for(path: Path) -> dict[str, Any]:
    """Return the scenario that leaves everything to a map, as if it stood in the map's place."""
    return {"game": "flag", "objects": path.name}


def with_objects(scenario: Scenario, source: Path) -> tuple[Scenario, Origins]:
    """Take in the map that `objects` names. What the scenario says itself comes first."""
    if scenario.objects is None:
        return scenario, {}
    is_alone = source.name == scenario.objects.file
    with contextlib.nullcontext() if is_alone else naming(f"{source}: objects"):
        drawing = open_drawing(scenario.objects, source.parent)
        with naming(drawing.path):
            cast = _cast(drawing, scenario)
            table = _table(scenario, drawing, cast)
        whole = Scenario.checked(table, drawing.path)
    return whole, _origins(whole, cast, "" if is_alone else f"objects: {drawing.path}: ")


@contextlib.contextmanager
def naming_objects(origins: Origins) -> Iterator[None]:
    """An error about a boat or a flag names its object, in place of a key that no file has."""
    try:
        yield
    except InputError as error:
        for start, origin in origins.items():
            if str(error).startswith(start):
                raise InputError(f"{origin}: {str(error).partition(': ')[2]}") from None
        raise


def _origins(scenario: Scenario, cast: Cast, file: str) -> Origins:
    starts = {
        role: [f"{SIDES[seat]}.boats[{n + 1}]" for n in range(len(scenario.fleet(seat).boats))]
        for seat, role in enumerate((ATTACKER, DEFENDER))
    }
    flags = scenario.entity_names()[scenario.boat_count :]
    starts[FLAG] = [f"{'flags' if scenario.flags else 'flag'}: {name} " for name in flags]
    return {
        start: file + thing.label
        for role, things in cast.items()
        for start, thing in zip(reversed(starts[role]), reversed(things), strict=False)
    }


def _cast(drawing: Drawing, scenario: Scenario) -> Cast:
    """A line that a boat refers to is no boat itself, even on the defenders' layer."""
    cast: Cast = {ATTACKER: [], DEFENDER: [], FLAG: []}
    named = (words.route_named(thing, drawing.map.properties) for thing in drawing.objects)
    routes = {id(line) for name in filter(None, named) for line in drawing.named(name)}
    for thing in drawing.objects:
        is_route = id(thing) in routes and thing.shape in (*LINES, "rectangle")
        if thing.shape == "text" or (is_route and words.role_named(thing.kind) not in cast):
            continue
        with naming(thing.label):
            role = words.role_of(thing)
            if role is None:
                words.check_decor(thing, scenario.types, drawing.map.properties)
            elif role == PATROL:
                _check_spare(scenario.objects)
            elif role != DEFENDER and thing.shape in LINES:
                raise InputError("is a line, which only a defender can be. Make it a point.")
            else:
                cast[role].append(thing)
    _check_counts(cast, scenario)
    return cast


def _check_spare(source: ObjectsFile | None) -> None:
    """Where layers are chosen, a patrol may be for the boats of another."""
    if source and source.layer is None:
        raise words.unused_patrol()


def _check_counts(cast: Cast, scenario: Scenario) -> None:
    for role, written, least, most in (
        (ATTACKER, scenario.attackers.count, 1, MAX_BOATS),
        (DEFENDER, scenario.defenders.count, 0, MAX_BOATS),
        (FLAG, len(scenario.flag_points), 1, MAX_FLAGS),
    ):
        count = written + len(cast[role])
        if count < least:
            raise InputError(f'it has no {role}. Give an object the class "{role}".')
        if count > most:
            raise InputError(f"{count:,} {role}s are over the limit of {most}.")


def _table(scenario: Scenario, drawing: Drawing, cast: Cast) -> dict[str, Any]:
    table = {key: drawing.settings[key] for key in ("time_limit",) if key in drawing.settings}
    table |= {key: getattr(scenario, key) for key in scenario.model_fields_set - {"objects"}}
    types = Types(scenario.types)
    for seat, role in enumerate((ATTACKER, DEFENDER)):
        fleet = scenario.fleet(seat)
        boats = [boat_of(thing, role, drawing, types) for thing in cast[role]]
        table[SIDES[seat]] = fleet.model_copy(update={"boats": [*fleet.boats, *boats]})
    flags = [thing.centre for thing in cast[FLAG]]
    is_one = len(flags) == 1 and not scenario.flag_points
    return table | {
        "name": scenario.name.strip() or str(drawing.settings.get("name", "")),
        **({"flag": flags[0]} if is_one else {"flags": [*scenario.flags, *flags]}),
        **_sea(scenario, drawing),
        "types": types.all,
        "goal": _goal(scenario, drawing, cast[ATTACKER]),
    }


def _sea(scenario: Scenario, drawing: Drawing) -> dict[str, Any]:
    if scenario.land is not None:
        return {}
    if drawing.leaves_land_open and scenario.size is None:
        layers = ["/".join(layer.path) for layer in drawing.map.tiles.layers if layer.read]
        raise InputError(
            'say which tiles are land. Name their layer "Land" or "Walls", or give the map a '
            f'property "land": a layer\'s name, or "{NO_LAND}". Its layers are {layers!s:.400}.'
        )
    size = {} if drawing.land else {"size": scenario.size or drawing.map.tiles.shape[::-1]}
    return {"land": drawing.land, **size}


def _goal(scenario: Scenario, drawing: Drawing, attackers: list[MapObject]) -> Goal:
    goal = {key: drawing.settings[key] for key in words.GOAL_KEYS if key in drawing.settings}
    goal |= scenario.goal.model_dump(exclude_unset=True)
    if isinstance(escort := goal.get("escort"), Reference):
        ids = [thing.id for thing in attackers]
        if escort not in ids:
            raise InputError(f"escort: object {escort} is no attacker. Pick one that is.")
        goal["escort"] = scenario.attackers.count + ids.index(escort) + 1
    return Goal.checked(goal, "its properties")
