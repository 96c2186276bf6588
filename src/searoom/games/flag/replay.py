"""Turn a recorded flag game into a Replay."""

import itertools
import operator
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from searoom.arena.replay import Event, Kind, Piece, Replay, Side, track
from searoom.arena.replay.plans import NamedTactic, Plan, Plans, Profile, Route, Weights
from searoom.games.flag.frames import choose_frames
from searoom.games.flag.ground import shore_gaps
from searoom.games.flag.naming import Log, name_tactics
from searoom.games.flag.recorder import Recorder
from searoom.games.flag.scenario import Fleet, Scenario
from searoom.games.flag.state import ATTACKERS, CAPTURE_RADIUS, DEFENDERS, REACH_STEPS, UNIT, Rules
from searoom.games.flag.story import Cast, objective_label, plan_in_words
from searoom.games.flag.tactic import MAX_REACH, SIDES
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.games.sea.weapons import NOBODY

# The footprints are the attackers', the defenders', and then this one.
ONE_CELL = 2

Entry = TypeVar("Entry")


def build_replay(recorder: Recorder, scenario: Scenario, players: Sequence[str]) -> Replay:
    """It has plans if any boat went by weights, and choices if any went by `micro`."""
    rules, cast = recorder.battle.rules, recorder.cast(scenario.entity_names())
    samples = recorder.samples()
    kept = choose_frames(samples)
    boats = list(samples[kept].T)
    kinds = [_kind("attacker", scenario.attackers), _kind("defender", scenario.defenders)]
    pieces = [*map(_boat, boats), _flag(rules, len(kinds))]
    times = [recorder.ticks[sample] / TICKS_PER_SECOND for sample in kept]
    are_all_steered = samples[-1, : scenario.mover_count]["is_steered"].all()
    return Replay(
        title=scenario.name,
        caption="",
        size=(rules.chart.width, rules.chart.height),
        land=scenario.land.splitlines() if scenario.land else None,
        scenery="sea",
        sides=[Side(name, player) for name, player in zip(SIDES, [*players, None], strict=False)],
        time_limit=rules.ticks / TICKS_PER_SECOND,
        times=times,
        winner=DEFENDERS if cast.captor == NOBODY else ATTACKERS,
        result=_result(cast, rules),
        kinds=[*kinds, Kind("flag", "site", 0, CAPTURE_RADIUS, 0, emblem="pennant")],
        pieces=pieces,
        events=_events(cast),
        omissions=recorder.choices.omissions([f"the {side}" for side in SIDES]),
        choices=recorder.choices.choices(pieces, range(len(pieces)), times),
        plans=None if are_all_steered else _plans(recorder, scenario, cast, samples, kept),
    )


def _plans(
    recorder: Recorder,
    scenario: Scenario,
    cast: Cast,
    samples: NDArray[Any],
    kept: NDArray[np.int64],
) -> Plans:
    rules, boats = recorder.battle.rules, samples[kept].T
    tactics = name_tactics(Log(samples, recorder.ticks, cast, rules))
    plans = [
        _plan(recorder, scenario, n, cast, tactics, kept, boat["waypoint"])
        for n, boat in enumerate(boats)
    ]
    cells = [_cells(rules, boat) for boat in boats]
    profiles = list(map(Profile, cast.names, _roles(scenario), cells, plans))
    flag_cell = int(rules.flag_y + 0.5) * rules.chart.width + int(rules.flag_x + 0.5)
    return Plans(
        profiles=[*profiles, Profile(cast.names[-1], "", [flag_cell], None)],
        footprints=[*(_offsets(square) for square in rules.footprints), [(0, 0, 1.0)]],
        tactics=tactics,
        shore_gaps=_shore_gaps(rules) if scenario.land else None,
        areas=scenario.areas if scenario.has_groups else None,
    )


def _shore_gaps(rules: Rules) -> list[float]:
    gaps: list[float] = shore_gaps(rules.chart).clip(0, MAX_REACH).round(3).ravel().tolist()
    return gaps


def _roles(scenario: Scenario) -> Iterator[str]:
    for fleet, leader in ((scenario.attackers, scenario.attackers.leader), (scenario.defenders, 0)):
        for boat in range(1, len(fleet.at) + 1):
            groups = [f"group {n}" for n, group in enumerate(fleet.groups, 1) if boat in group]
            yield ", ".join(["leader"] * (boat == leader) + groups)


def _cells(rules: Rules, frames: NDArray[Any]) -> list[int]:
    rows, columns = np.divmod(frames["node"], rules.chart.stride)
    return track((rows - 1) * rules.chart.width + columns - 1)


def _kind(name: str, fleet: Fleet) -> Kind:
    return Kind(name, "unit", 0.5, float(fleet.range), float(fleet.health), emblem="boat")


def _boat(frames: NDArray[Any]) -> Piece:
    return Piece(
        kind=int(frames["side"][0]),
        first_frame=0,
        lost_frame=None if frames["afloat"][-1] else int(frames["afloat"].argmin()),
        side=track(frames["side"]),
        x=track(frames["x"]),
        y=track(frames["y"]),
        heading_x=track(frames["heading_x"]),
        heading_y=track(frames["heading_y"]),
        # Rounding must not sink a boat that has a sliver of health left.
        health=track(np.where(frames["afloat"], np.maximum(frames["health"], 0.001), 0)),
        target=track(frames["target"]),
        progress=[1],
    )


def _plan(
    recorder: Recorder,
    scenario: Scenario,
    number: int,
    cast: Cast,
    tactics: list[NamedTactic],
    kept: NDArray[np.int64],
    waypoints: NDArray[np.int64],
) -> Plan | None:
    if number >= scenario.mover_count:
        return None
    own_side, rules = cast.sides[number], recorder.battle.rules
    routes = [
        route_of(frame, number, *planned, cast, rules)
        for frame, planned in _by_frame(recorder.routes[number], kept).items()
    ]
    tables = _by_frame(recorder.weights, kept)
    rows = ((frame, table[number].tolist()) for frame, table in tables.items())
    changes = [next(run) for _, run in itertools.groupby(rows, operator.itemgetter(1))]
    parts = ", ".join(tactic.name for tactic in tactics if number in tactic.boats)
    return Plan(
        summary=plan_in_words(recorder.voyage(number), cast) + (f" [{parts}]" if parts else ""),
        footprints=[ONE_CELL if side == own_side else side for side in cast.sides] + [ONE_CELL],
        weights=[weights_of(frame, row, scenario) for frame, row in changes],
        routes=routes,
        waypoint=track(waypoints),
    )


def _by_frame(by_sample: Mapping[int, Entry], kept: NDArray[np.int64]) -> dict[int, Entry]:
    """What was decided between two frames shows in the second, and the latest of it stands."""
    return dict(zip(kept.searchsorted(list(by_sample)).tolist(), by_sample.values(), strict=True))


def route_of(
    frame: int, boat: int, objective: int, nodes: NDArray[np.int32], cast: Cast, rules: Rules
) -> Route:
    stride, label = rules.chart.stride, objective_label(boat, objective, cast)
    points = [(node % stride - 1, node // stride - 1) for node in nodes.tolist()]
    return Route(frame, objective if objective <= cast.flag else NOBODY, label, points)


def weights_of(frame: int, row: list[int], scenario: Scenario) -> Weights:
    shore, reach = row[scenario.shore_columns] or (0, 0)
    values, areas = row[: scenario.boat_count + 1], row[scenario.area_columns] or None
    return Weights(frame, values, shore, abs(reach) / REACH_STEPS, areas)


def _flag(rules: Rules, kind: int) -> Piece:
    x, y = [rules.flag_x], [rules.flag_y]
    return Piece(
        kind, 0, None, [DEFENDERS], x, y, [1], [0], health=[0], target=[NOBODY], progress=[0]
    )


def _offsets(footprint: NDArray[np.int32]) -> list[tuple[int, int, float]]:
    radius = len(footprint) // 2
    return [
        (column - radius, row - radius, int(footprint[row, column]) / UNIT)
        for row, column in np.argwhere(footprint).tolist()
    ]


def _events(cast: Cast) -> list[Event]:
    events = [
        Event(
            tick / TICKS_PER_SECOND, "lost", 1 - cast.sides[entity], entity, _sinking(entity, cast)
        )
        for entity, tick in cast.sunk_at.items()
    ]
    if cast.captor != NOBODY:
        text = f"{cast.names[cast.captor]} takes the flag"
        events.append(
            Event(cast.last_tick / TICKS_PER_SECOND, "captured", ATTACKERS, cast.captor, text)
        )
    return events


def _sinking(entity: int, cast: Cast) -> str:
    loss = ", and the others drift without their leader" if entity == cast.leader else ""
    return f"{cast.names[entity]} sinks{loss}"


def _result(cast: Cast, rules: Rules) -> str:
    time = f"{cast.last_tick / TICKS_PER_SECOND:g} s"
    if cast.captor != NOBODY:
        return f"The attackers take the flag at {time}"
    if all(boat in cast.sunk_at for boat in range(rules.attackers)):
        return f"The defenders sink the last attacker at {time}"
    return f"The defenders hold out for the full {time}"
