"""Turn a recorded flag game into a Replay."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.replay import Event, Kind, Piece, Replay, Side, track
from searoom.arena.replay.format import Alarm, StandingOrders
from searoom.games.flag.fleets import SIDES, Capabilities, Member
from searoom.games.flag.footprints import UNIT
from searoom.games.flag.frames import choose_frames
from searoom.games.flag.log import Log
from searoom.games.flag.plans import build_plans, share_left_out
from searoom.games.flag.recorder import Recorder
from searoom.games.flag.scenario import Scenario
from searoom.games.flag.state import ATTACKERS, CAPTURE_RADIUS, DEFENDERS, Flag
from searoom.games.flag.story import Cast
from searoom.games.sea.chart import water_grid
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.games.sea.weapons import NOBODY
from searoom.spatial import find_path, line_of_sight, waypoints

FLAG = Kind("flag", "site", 0, CAPTURE_RADIUS, 0, emblem="pennant")
MAX_SIGHTINGS = 20

Point = tuple[float, float]


def build_replay(recorder: Recorder, scenario: Scenario, players: Sequence[str]) -> Replay:
    """It has plans if any boat went by weights, and choices if any went by `micro`."""
    rules, cast = recorder.battle.rules, recorder.cast(scenario.entity_names())
    log = Log(recorder.samples(), recorder.ticks, cast, rules)
    kept = choose_frames(log.frames)
    times = log.times[kept].tolist()
    kinds, pieces = _boats(scenario, log.by_boat(kept), water_grid(rules.chart))
    pieces += [_flag(flag, len(kinds), times) for flag in recorder.battle.flags]
    pieces = [replace(piece, name=name) for piece, name in zip(pieces, cast.names, strict=True)]
    last = log.frames[-1, : scenario.mover_count]
    seen = np.array(recorder.seen_ticks)[kept] / TICKS_PER_SECOND
    has_plans = not (last["is_steered"] | last["is_guard"]).all()
    omissions = recorder.choices.omissions([f"the {side}" for side in SIDES])
    if has_plans and (share := share_left_out(rules)):
        omissions.append(f"Maps leave out influence of {share / UNIT:.0%} of a weight, or less.")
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
        result=_result(cast, scenario, 0 < rules.stealth_ticks <= recorder.seen_ticks[-1]),
        kinds=[*kinds, FLAG],
        pieces=pieces,
        events=sorted([*_events(cast), *_sightings(log)], key=lambda event: event.time),
        omissions=omissions,
        goal=goal_in_words(scenario) if scenario.is_level else "",
        alarm=Alarm(rules.stealth_ticks / TICKS_PER_SECOND, track(seen))
        if rules.stealth_ticks
        else None,
        escorted=NOBODY if scenario.goal.escort is None else scenario.goal.escort - 1,
        choices=recorder.choices.choices(pieces, range(len(pieces)), times),
        plans=build_plans(recorder, scenario, log, kept) if has_plans else None,
    )


def goal_in_words(scenario: Scenario) -> str:
    goal = scenario.goal
    who = "The attackers" if goal.escort is None else f"Boat {goal.escort}"
    unseen = (
        f", with the attackers seen for under {goal.stealth_seconds:g} s"
        if goal.stealth_seconds
        else ""
    )
    return f"{who} must take {_flags_in_words(scenario)} in {scenario.time_limit:g} s{unseen}."


def _flags_in_words(scenario: Scenario) -> str:
    count = len(scenario.flag_points)
    if count == 1:
        return "the flag"
    if scenario.goal.take == "any":
        return "either flag" if count == 2 else f"one of the {count} flags"
    return "both flags" if count == 2 else f"all {count} flags"


def _boats(
    scenario: Scenario, by_boat: Iterator[NDArray[Any]], water: NDArray[np.bool_]
) -> tuple[list[Kind], list[Piece]]:
    """The first two kinds are the sides' boats that have no type."""
    plain = ("attacker", "defender")
    kinds = [_kind(name, scenario.fleet(seat)) for seat, name in enumerate(plain)]
    members, pieces = [(seat, one) for seat in range(2) for one in scenario.members(seat)], []
    for (seat, member), own in zip(members, by_boat, strict=True):
        kind = _kind(member.type_name or plain[seat], member.can)
        if kind not in kinds:
            kinds.append(kind)
        pieces.append(_boat(own, kinds.index(kind), member, water))
    return kinds, pieces


def _kind(name: str, can: Capabilities) -> Kind:
    return Kind(
        *(name, "unit", 0.5, float(can.range), float(can.health)),
        emblem="tower" if can.on_land else "boat",
        min_reach=can.min_range,
        arc=can.arc,
        splash=can.splash,
        damage=can.damage,
        speed=can.speed,
    )


def _boat(frames: NDArray[Any], kind: int, member: Member, water: NDArray[np.bool_]) -> Piece:
    placed, quarry = member.placed, track(np.where(frames["afloat"], frames["objective"], NOBODY))
    legs = itertools.pairwise([*placed.patrol, *placed.patrol[:1]])
    patrol = [point for start, end in legs for point in (start, *_corners(start, end, water))]
    orders = StandingOrders(patrol, placed.sweep, placed.chase, float(frames["leash"][0]), quarry)
    return Piece(
        kind=kind,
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
        orders=orders if placed.has_orders else None,
    )


def _corners(start: Point, end: Point, water: NDArray[np.bool_]) -> list[Point]:
    """Return the points at which a patrol's leg bends to go round land."""
    first, last = ((int(y + 0.5), int(x + 0.5)) for x, y in (start, end))
    cost = np.where(water, 1.0, np.inf)
    path = None if line_of_sight(water, first, last) else find_path(cost, first, last)
    return [(x, y) for y, x in waypoints(cost, path)[1:-1].tolist()] if path else []


def _flag(flag: Flag, kind: int, times: list[float]) -> Piece:
    """One that is taken before the game ends is lost from then on."""
    taken = int(np.searchsorted(times, flag.tick / TICKS_PER_SECOND))
    lost = taken if flag.is_removed else None
    progress = [0.0] if flag.captor == NOBODY else [0.0] * taken + [1.0]
    x, y = [float(flag.x)], [float(flag.y)]
    return Piece(
        kind, 0, lost, [DEFENDERS], x, y, [1], [0], health=[0], target=[NOBODY], progress=progress
    )


def _events(cast: Cast) -> Iterator[Event]:
    for entity, tick in cast.sunk_at.items():
        yield Event(
            tick / TICKS_PER_SECOND, "lost", 1 - cast.sides[entity], entity, _sinking(entity, cast)
        )
    for flag, (boat, tick) in cast.taken.items():
        text = f"{cast.names[boat]} takes {cast.names[flag]}"
        yield Event(tick / TICKS_PER_SECOND, "captured", ATTACKERS, boat, text)


def _sightings(log: Log) -> Iterator[Event]:
    """Where stealth is the goal, mark the first times that the attackers come into view."""
    targets = log.sighted[:, log.defenders]
    is_seen = (targets != NOBODY).any(axis=1) & (log.rules.stealth_ticks > 0)
    for frame in np.flatnonzero(is_seen[1:] & ~is_seen[:-1])[:MAX_SIGHTINGS] + 1:
        guard = log.defenders[int((targets[frame] != NOBODY).argmax())]
        boat = int(log.sighted[frame, guard])
        text = f"{log.names([guard])} sees {log.names([boat])}"
        yield Event(float(log.times[frame]), "seen", DEFENDERS, boat, text)


def _sinking(entity: int, cast: Cast) -> str:
    loss = ", and the others drift without their leader" if entity == cast.leader else ""
    return f"{cast.names[entity]} sinks{loss}"


def _result(cast: Cast, scenario: Scenario, is_found_out: bool) -> str:
    time = f"{cast.last_tick / TICKS_PER_SECOND:g} s"
    if cast.captor != NOBODY:
        taken = (
            cast.names[next(iter(cast.taken))]
            if len(cast.taken) == 1
            else _flags_in_words(scenario)
        )
        return f"The attackers take {taken} at {time}"
    if is_found_out:
        return f"The defenders raise the alarm at {time}"
    if all(boat in cast.sunk_at for boat in scenario.takers):
        boat = "last attacker" if scenario.goal.escort is None else "escorted boat"
        return f"The defenders sink the {boat} at {time}"
    return f"The defenders hold out for the full {time}"
