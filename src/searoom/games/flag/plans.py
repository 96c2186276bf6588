"""The replay's layer of plans: each boat's map, its routes and its stations."""

import dataclasses
import itertools
import operator
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from searoom.arena.replay import track
from searoom.arena.replay.plans import NamedTactic, Plan, Plans, Profile, Route, Stop, Weights
from searoom.games.flag.footprints import UNIT
from searoom.games.flag.ground import shore_gaps
from searoom.games.flag.log import Log
from searoom.games.flag.naming import name_tactics
from searoom.games.flag.recorder import Recorder
from searoom.games.flag.scenario import Scenario
from searoom.games.flag.state import LOOK_TICKS, REACH_STEPS, STATION, Rules
from searoom.games.flag.station_files import Station, stations_of
from searoom.games.flag.story import Cast, objective_label, plan_in_words
from searoom.games.flag.tactic import MAX_REACH
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.games.sea.layout import shown
from searoom.games.sea.weapons import NOBODY

# A boat that is held at a station for less than this only goes by it.
WAIT_SECONDS = 1.0
# Of all the footprints together. Many long arcs that turn would make a page too large to open.
MAX_FOOTPRINT_CELLS = 200_000

Entry = TypeVar("Entry")


def build_plans(recorder: Recorder, scenario: Scenario, log: Log, kept: NDArray[np.int64]) -> Plans:
    """`kept` lists the samples that are the replay's frames."""
    rules, names, tactics = log.rules, log.cast.names, name_tactics(log)
    boats = [
        Profile(
            names[number],
            role,
            _cells(rules, frames["node"]),
            _plan(recorder, scenario, number, log, tactics, kept),
            track(frames["footprint"] - frames["first_footprint"]),
        )
        for number, (role, frames) in enumerate(
            zip(_roles(scenario), log.by_boat(kept), strict=True)
        )
    ]
    flags = [
        Profile(names[entity], "", _cells(rules, np.array([flag.node])), None)
        for entity, flag in zip(log.cast.flags, rules.flags, strict=True)
    ]
    return Plans(
        profiles=boats + flags,
        footprints=[*_footprints(rules), [(0, 0, 1.0)]],
        tactics=tactics,
        shore_gaps=_shore_gaps(rules) if scenario.land else None,
        areas=scenario.areas if scenario.has_groups else None,
    )


def share_left_out(rules: Rules) -> int:
    """Return the greatest share, in 1/UNIT, for which the replay's footprints have no room."""
    shares = rules.footprints[rules.footprints > 0]
    excess = len(shares) - MAX_FOOTPRINT_CELLS
    return int(np.partition(shares, excess - 1)[excess - 1]) if excess > 0 else 0


def _footprints(rules: Rules) -> Iterator[list[tuple[int, int, float]]]:
    """A boat's turned footprints follow its first, and have the same radius."""
    radii = {int(boat.first_footprint): int(boat.radius) for boat in rules.starts}
    radius, left_out = 0, share_left_out(rules)
    for index, footprint in enumerate(rules.footprints):
        radius = radii.get(index, radius)
        yield [
            (column - radius, row - radius, int(footprint[row, column]) / UNIT)
            for row, column in np.argwhere(footprint > left_out).tolist()
        ]


def _shore_gaps(rules: Rules) -> list[float]:
    gaps: list[float] = shore_gaps(rules.chart).clip(0, MAX_REACH).round(3).ravel().tolist()
    return gaps


def _roles(scenario: Scenario) -> Iterator[str]:
    parts = {"leader": scenario.attackers.leader, "escorted": scenario.goal.escort}
    for seat in range(2):
        for boat, member in enumerate(scenario.members(seat), start=1):
            own = [part for part, number in parts.items() if (0, number) == (seat, boat)]
            groups = enumerate(scenario.fleet(seat).groups, start=1)
            own += [f"group {number}" for number, group in groups if boat in group]
            yield ", ".join(filter(None, [member.type_name, *own]))


def _cells(rules: Rules, nodes: NDArray[Any]) -> list[int]:
    rows, columns = np.divmod(nodes, rules.chart.stride)
    return track((rows - 1) * rules.chart.width + columns - 1)


def _plan(
    recorder: Recorder,
    scenario: Scenario,
    number: int,
    log: Log,
    tactics: list[NamedTactic],
    kept: NDArray[np.int64],
) -> Plan | None:
    cast, rules = log.cast, log.rules
    if not rules.starts[number].keeps_map:
        return None
    routes = [
        route_of(frame, number, *planned, cast, rules)
        for frame, planned in _by_frame(recorder.routes[number], kept).items()
    ]
    tables = _by_frame(recorder.weights, kept)
    rows = [(frame, table[number].tolist()) for frame, table in tables.items()]
    changes = [next(run) for _, run in itertools.groupby(rows, operator.itemgetter(1))]
    stops = _stops(stations_of(rows[-1][1], number, scenario), number, log, kept)
    voyage = recorder.voyage(number)
    voyage = dataclasses.replace(
        voyage,
        stops={n: stop.label for n, stop in stops.items()},
        fired_at=voyage.fired_at if log.is_armed[number] else frozenset(),
    )
    parts = ", ".join(tactic.name for tactic in tactics if number in tactic.boats)
    one_cell = len(rules.footprints)
    shapes = [
        one_cell if boat.side == cast.sides[number] else int(boat.first_footprint)
        for boat in rules.starts
    ]
    return Plan(
        summary=plan_in_words(voyage, cast) + (f" [{parts}]" if parts else ""),
        footprints=shapes + [one_cell] * len(cast.flags),
        weights=[weights_of(frame, row, scenario) for frame, row in changes],
        routes=routes,
        waypoint=track(log.frames["waypoint"][kept, number]),
        stops=list(stops.values()),
    )


def _stops(
    stations: list[Station | None], boat: int, log: Log, kept: NDArray[np.int64]
) -> dict[int, Stop]:
    """Return the stations that a boat set out for, by their objectives."""
    stops = {}
    for objective, station in enumerate(stations, len(log.cast.names) + STATION):
        samples = np.flatnonzero(log.objective[:, boat] == objective)
        if station and len(samples):
            x, y = log.goals[samples[-1], boat].round(1).tolist()
            first, last = kept.searchsorted([samples[0] * (samples[0] > 1), samples[-1]]).tolist()
            label = _stop_label(station, shown((x, y)), boat, log, samples)
            stops[objective] = Stop(x, y, first, last, label)
    return stops


def _stop_label(station: Station, place: str, boat: int, log: Log, samples: NDArray[Any]) -> str:
    """Of the moment and the cue, name only the one that ended the wait."""
    has_left = samples[-1] + 1 < len(log.times) and log.afloat[samples[-1] + 1, boat]
    if log.seconds(log.held[:, boat] & np.isin(range(len(log.times)), samples)) < WAIT_SECONDS:
        return f"{'go by' if has_left else 'make for'} {place}" if station.at else "wait"
    is_late = log.times[samples[-1]] > station.until + LOOK_TICKS / TICKS_PER_SECOND
    where = f" at {place}" if station.at else ""
    if not (is_late and station.cue):
        return f"wait{where} until {station.until:g} s"
    has_sunk = not log.afloat[samples[-1], log.cast.names.index(station.cue)]
    return f"wait{where} until {station.cue_in_words(has_sunk)}"


def _by_frame(by_sample: Mapping[int, Entry], kept: NDArray[np.int64]) -> dict[int, Entry]:
    """What was decided between two frames shows in the second, and the latest of it stands."""
    return dict(zip(kept.searchsorted(list(by_sample)).tolist(), by_sample.values(), strict=True))


def route_of(
    frame: int, boat: int, objective: int, nodes: NDArray[np.int32], cast: Cast, rules: Rules
) -> Route:
    stride, label = rules.chart.stride, objective_label(boat, objective, cast)
    points = [(node % stride - 1, node // stride - 1) for node in nodes.tolist()]
    return Route(frame, objective if objective < len(cast.names) else NOBODY, label, points)


def weights_of(frame: int, row: list[int], scenario: Scenario) -> Weights:
    shore, reach = row[scenario.shore_columns] or (0, 0)
    values, areas = row[: scenario.entity_count], row[scenario.area_columns] or None
    return Weights(frame, values, shore, abs(reach) / REACH_STEPS, areas)
