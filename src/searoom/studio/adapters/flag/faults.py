"""What is wrong with a drawing's types and orders, each at its place."""

from collections.abc import Iterator

from searoom.errors import InputError
from searoom.games.flag.fleets import Member
from searoom.games.flag.reading import order_fault
from searoom.games.flag.scenario import Scenario
from searoom.games.sea.chart import Chart
from searoom.games.sea.layout import OnLandError, Point, water_under
from searoom.studio.adapters.interface import Fault

_LAND = 0


def named_boats(scenario: Scenario) -> list[tuple[str, Member, bool]]:
    """Return each boat between its name and whether it attacks."""
    boats = [(member, seat == 0) for seat in range(2) for member in scenario.members(seat)]
    return [(name, *boat) for name, boat in zip(scenario.entity_names(), boats, strict=False)]


def faults_of(scenario: Scenario, chart: Chart) -> Iterator[Fault]:
    if not scenario.attackers.count:
        yield Fault("There is no attacker. Place one.")
    if not scenario.flag_points:
        yield Fault("There is no flag. Place one.")
    for name, member, is_attacker in named_boats(scenario):
        boat, title = member.placed, name.capitalize()
        if boat.type is not None and not member.type_name:
            yield Fault(f"{title} has an unknown type. Choose another, or make it.", boat.at)
        elif fault := order_fault(member, is_attacker):
            yield Fault(f"{title} {fault}", boat.at)
        elif not member.can.on_land:
            yield from _patrol_faults(title, member, chart)
        elif _water(boat.at, chart) != _LAND:
            yield Fault(f"{title} is a tower on water. Move it to land, or paint some.", boat.at)


def _patrol_faults(title: str, member: Member, chart: Chart) -> Iterator[Fault]:
    own = _water(member.placed.at, chart)
    for point in member.placed.patrol:
        if point == member.placed.at:
            continue
        if not (water := _water(point, chart)):
            where = "on land" if water == _LAND else "off the map"
            yield Fault(f"{title}'s patrol has a point {where}. Move it to the water.", point)
        elif own and water != own:
            yield Fault(f"{title} is walled off from this point. Open a channel.", point)


def _water(point: Point, chart: Chart) -> int | None:
    """Return the number of the water there, or None off the map."""
    try:
        return water_under(point, "", chart)
    except OnLandError:
        return _LAND
    except InputError:
        return None
