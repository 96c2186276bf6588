"""Fit a tactic to a drawing whose boats and flags may have come, gone or been renumbered."""

from collections.abc import Mapping, Sequence
from typing import Any

from searoom._files import plain_name
from searoom.errors import InputError
from searoom.games.flag.fleets import SIDES
from searoom.games.flag.scenario import Scenario
from searoom.games.flag.station_files import Station
from searoom.games.flag.stations import STEPS
from searoom.games.flag.tactic import BoatWeights, TacticFile
from searoom.games.sea.layout import Point
from searoom.studio.adapters.interface import BoatIds, Fleets

_NEW_BOAT = BoatWeights(attackers=[], defenders=[], flag=[0])
_CALLED = dict(zip(SIDES, ("boat", "defender"), strict=True))


def fitted(
    file: TacticFile, made_for: Fleets, scenario: Scenario, boats: BoatIds
) -> dict[str, Any]:
    """Each boat keeps the weights that it had and was given. A new one's are all 0."""
    if any(len(boats.get(s, [])) != scenario.fleet(n).count for n, s in enumerate(SIDES)):
        raise InputError("Every boat needs an id.")

    def by_id(side: str, values: Sequence[Any], default: Any) -> list[Any]:
        known = dict(zip(made_for.boats.get(side, []), values, strict=False))
        return [known.get(boat, default) for boat in boats.get(side, [])]

    cues, flags = _cues(made_for.boats, boats), _earlier_flags(made_for.flags, scenario.flag_points)
    rows = [
        row.model_dump(exclude={"stations"})
        | {side: by_id(side, getattr(row, side), 0) for side in SIDES}
        | {"flag": _flag_weights(row.flag, flags)}
        | _stations(row.stations, cues, scenario)
        for row in by_id(file.side, file.boats, _NEW_BOAT)
    ]
    # A group keeps the map that its boats had.
    old_groups = zip(made_for.groups.get(file.side, []), file.groups, strict=False)
    maps = {number: group.areas for numbers, group in old_groups for number in numbers}
    had = by_id(file.side, [maps.get(n + 1) for n in range(len(file.boats))], None)
    groups = [
        {"areas": _group_map([had[n - 1] for n in group if 0 < n <= len(had)], scenario)}
        for group in scenario.fleet(SIDES.index(file.side)).groups
    ]
    return file.model_dump() | {"boats": rows, "groups": groups}


def _group_map(maps: list[list[list[int]] | None], scenario: Scenario) -> list[list[int]]:
    across, down = scenario.areas
    fitting = (one for one in maps if one and list(map(len, one)) == [across] * down)
    return next(fitting, [[0] * across] * down)


def _earlier_flags(before: Sequence[Point], now: Sequence[Point]) -> list[int | None]:
    """A flag is known by its place. Those that have moved are paired in their order."""
    moved = (number for number, point in enumerate(before) if point not in now)
    return [before.index(point) if point in before else next(moved, None) for point in now]


def _flag_weights(weights: list[int], earlier: list[int | None]) -> int | list[int]:
    """A new flag attracts as much as any did, since a boat may have to take it."""
    known: dict[int | None, int] = dict(enumerate(weights))
    now = [known.get(number, min(weights)) for number in earlier]
    return now if len(set(now)) > 1 else min(now or weights)


def _cues(before: BoatIds, now: BoatIds) -> dict[str, str]:
    """Return the new name of each boat that can still be a cue, by its old one."""

    def names(boats: BoatIds) -> list[tuple[tuple[str, str], str]]:
        return [
            ((side, boat), f"{called} {number}")
            for side, called in _CALLED.items()
            for number, boat in enumerate(boats.get(side, []), start=1)
        ]

    new = dict(names(now)[:STEPS])
    return {name: new[boat] for boat, name in names(before) if boat in new}


def _stations(
    stations: Sequence[Station], cues: Mapping[str, str], scenario: Scenario
) -> dict[str, Any]:
    if not (stations and scenario.is_level):
        return {}
    return {"stations": [_station(station, cues, scenario).document() for station in stations]}


def _station(station: Station, cues: Mapping[str, str], scenario: Scenario) -> Station:
    """It waits for no boat that has gone, and stays on a sea that has shrunk."""
    changes: dict[str, Any] = {"cue": cues.get(plain_name(station.cue))}
    if changes["cue"] is None:
        changes |= {"farther_than": None, "nearer_than": None}
    if station.at and scenario.size:
        axes = zip(station.at, scenario.size, strict=True)
        changes["at"] = tuple(min(cells, side - 1.0) for cells, side in axes)
    return station.model_copy(update=changes)
