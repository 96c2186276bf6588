"""Read a flag scenario, and check what no single key can show."""

import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from searoom._files import plain_name
from searoom.errors import InputError, naming, suggestion
from searoom.games.flag.fleets import MAX_BOATS, SIDES, Fleet, Member
from searoom.games.flag.scenario import MAX_FLAGS, MAX_MAP_CELLS, MAX_SIDE, Scenario, Setting
from searoom.games.flag.tiled.level import naming_objects, with_objects
from searoom.games.sea.chart import Chart, new_chart
from searoom.games.sea.layout import (
    OnLandError,
    Point,
    explaining_image,
    read_water,
    shown,
    water_under,
)
from searoom.spatial.terrain import terrain_to_rows


def read_scenario(table: Mapping[str, Any], source: Path) -> Setting:
    """Check the contents of the file at `source`, and read in the files that it refers to."""
    scenario, origins = with_objects(Scenario.checked(table, source), source)
    with naming(source), naming_objects(origins):
        is_water = read_water(scenario.land, scenario.size, source.parent, MAX_SIDE)
        chart = new_chart(is_water)
        _check_counts(scenario, is_water.size)
        _check_types(scenario)
        _check_command(scenario)
        for key, name, member in _listed(scenario):
            _check_orders(key, name, member)
        with explaining_image(scenario.land, source.parent):
            _check_places(scenario, chart)
    whole = {
        "name": scenario.name.strip() or source.stem,
        "size": (chart.width, chart.height),
        "land": "\n".join(terrain_to_rows(is_water)) if chart.has_land else None,
    }
    return Setting(scenario.model_copy(update=whole), chart)


def _listed(scenario: Scenario) -> Iterator[tuple[str, str, Member]]:
    """Yield each boat, after its key in the file and its name."""
    names = iter(scenario.entity_names())
    for seat, side in enumerate(SIDES):
        for entry, member in enumerate(scenario.members(seat), 1 - len(scenario.fleet(seat).at)):
            yield f"{side}.boats[{entry}]" if entry > 0 else f"{side}.at", next(names), member


def _check_counts(scenario: Scenario, cells: int) -> None:
    if not scenario.flag_points:
        raise InputError("flag: is missing. Add it, such as flag = [29, 2].")
    if len(scenario.flag_points) > MAX_FLAGS:
        raise InputError(f"flags: with `flag`, they are over the limit of {MAX_FLAGS}.")
    if not scenario.attackers.count:
        raise InputError("attackers.at: there is no boat. Add one, such as at = [[8, 27]].")
    if scenario.defenders.moves and not scenario.defenders.count:
        raise InputError("defenders.at: there is no boat to move. Add one, or remove `moves`.")
    for seat, side in enumerate(SIDES):
        if (count := scenario.fleet(seat).count) > MAX_BOATS:
            raise InputError(f"{side}: {count} boats are over the limit of {MAX_BOATS}.")
    has_orders = any(boat.has_orders for boat in scenario.defenders.boats)
    moving = scenario.boat_count if has_orders else scenario.mover_count
    if moving * cells > MAX_MAP_CELLS:
        note = " Once a defender has orders, all count as moving." if has_orders else ""
        raise InputError(
            f"{moving} moving boats on {cells:,} cells is over the limit of "
            f"{MAX_MAP_CELLS:,} boats × cells.{note} Use fewer boats or a smaller sea."
        )


def _check_types(scenario: Scenario) -> None:
    known = set(map(plain_name, scenario.types))
    if len(known) < len(scenario.types):
        raise InputError("types: two names differ only in capitals or spaces. Rename one.")
    uses = {f"{key}.type": member.placed.type for key, _, member in _listed(scenario)}
    for key, name in (uses | {"harden.type": scenario.harden.type}).items():
        if name is not None and plain_name(name) not in known:
            advice = suggestion(name, scenario.types) if known else "Add a table for it."
            raise InputError(f"{key}: there is no [types.{name}]. {advice}")


def _check_command(scenario: Scenario) -> None:
    attackers, defenders = scenario.attackers, scenario.defenders
    for key, boat in (
        ("attackers.leader", attackers.leader),
        ("goal.escort", scenario.goal.escort),
    ):
        if boat is not None:
            _check_boat(boat, key, attackers)
    for boat in scenario.harden.move or ():
        _check_boat(boat, "harden.move", defenders)
    if defenders.groups and not defenders.moves:
        raise InputError("defenders.groups: boats that hold still use no map. Add moves = true.")
    for key, fleet in (("attackers.groups", attackers), ("defenders.groups", defenders)):
        if not all(fleet.groups):
            raise InputError(f"{key}: a group is empty. Remove it, or give it a boat.")
        seen: set[int] = set()
        for boat in itertools.chain.from_iterable(fleet.groups):
            _check_boat(boat, key, fleet)
            if boat in seen:
                raise InputError(f"{key}: boat {boat} is listed twice. Put it in one group.")
            seen.add(boat)


def _check_boat(number: int, key: str, fleet: Fleet) -> None:
    if not 1 <= number <= fleet.count:
        order = "`at` and then of `boats`" if fleet.boats else "`at`"
        raise InputError(
            f"{key}: there is no boat {number}. "
            f"Boats count from 1 to {fleet.count}, in the order of {order}."
        )


def _check_orders(key: str, name: str, member: Member) -> None:
    if fault := order_fault(member, key.startswith("attackers")):
        raise InputError(f"{key}: {name} {fault}")


def order_fault(member: Member, is_attacker: bool) -> str | None:
    """Say what is wrong with a boat's type or orders, in words that follow its name."""
    boat, can = member.placed, member.can
    if can.min_range and can.min_range >= can.range:
        return (
            f"could never fire, as its min_range of {can.min_range:g} is not below "
            f"its range of {can.range:g}. Change one of them."
        )
    if is_attacker and can.on_land:
        return "has on_land, but attackers must sail. Give it another type."
    if is_attacker and boat.has_orders:
        return "goes by its tactic. Only defenders take patrol, sweep or chase."
    if can.on_land and (boat.patrol or boat.chase):
        return "stands on land, so it cannot patrol or chase. Remove that, or its type's on_land."
    if len(set(boat.patrol)) == 1:
        return f"has a patrol of one point. Add another, such as its start, {shown(boat.at)}."
    if boat.patrol and boat.sweep:
        return "looks where it sails, so it cannot both patrol and sweep. Remove one of them."
    if boat.leash is not None and not boat.chase:
        return "has a leash but no chase. Add how near an attacker must come, as in chase = 5."
    return None


def _check_places(scenario: Scenario, chart: Chart) -> None:
    flags = list(
        zip(scenario.entity_names()[scenario.boat_count :], scenario.flag_points, strict=True)
    )
    waters = [
        water_under(point, f"{'flag' if point == scenario.flag else 'flags'}: {name}", chart)
        for name, point in flags
    ]
    for key, name, member in _listed(scenario):
        start = member.placed.at
        if member.can.on_land:
            _check_ashore(start, f"{key}: {name}", chart)
            continue
        own = water_under(start, f"{key}: {name}", chart)
        goals = list(zip(flags, waters, strict=True)) if key.startswith("attackers") else []
        for point in member.placed.patrol:
            water = water_under(point, f"{key}.patrol: the point", chart)
            goals.append((("its patrol's point", point), water))
        for (goal, point), water in goals:
            if water != own:
                raise InputError(
                    f"{key}: land walls {name} at {shown(start)} off from {goal} at "
                    f"{shown(point)}. Open a channel, or move one of them."
                )


def _check_ashore(point: Point, name: str, chart: Chart) -> None:
    try:
        water_under(point, name, chart)
    except OnLandError:
        return
    raise InputError(
        f"{name} at {shown(point)} has on_land, but is on water. "
        "Move it to land, or draw some there."
    )
