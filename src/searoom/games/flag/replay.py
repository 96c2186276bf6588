"""Turn a recorded flag game into a Replay."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.replay import Entity, Event, Mind, Replay, Route, Side, Weights, track
from searoom.games.flag.recorder import Recorder
from searoom.games.flag.scenario import Scenario
from searoom.games.flag.state import ATTACKERS, CAPTURE_RADIUS, DEFENDERS, UNIT, Rules
from searoom.games.flag.story import Cast, objective_label, plan_in_words
from searoom.games.flag.tactic import SIDES
from searoom.sea.hulls import TICKS_PER_SECOND
from searoom.sea.weapons import NOBODY

# The footprints are the attackers', the defenders', and then this one.
ONE_CELL = 2


def build_replay(recorder: Recorder, scenario: Scenario, players: Sequence[str]) -> Replay:
    rules, cast = recorder.battle.rules, recorder.cast(scenario.entity_names())
    frames = np.stack(recorder.frames)
    boats = [_boat(recorder, frames[:, n], n, cast) for n in range(scenario.boat_count)]
    return Replay(
        title=scenario.name,
        caption="",
        size=(rules.chart.width, rules.chart.height),
        land=scenario.land.splitlines() if scenario.land else None,
        sides=[Side(name, player) for name, player in zip(SIDES, [*players, None], strict=False)],
        time_limit=rules.ticks / TICKS_PER_SECOND,
        times=[tick / TICKS_PER_SECOND for tick in recorder.ticks],
        winner=DEFENDERS if cast.captor == NOBODY else ATTACKERS,
        result=_result(cast, rules),
        footprints=[*(_offsets(square) for square in rules.footprints), [(0, 0, 1.0)]],
        entities=[*boats, _flag(rules, cast)],
        events=_events(cast),
    )


def _boat(recorder: Recorder, frames: NDArray[Any], number: int, cast: Cast) -> Entity:
    chart, start = recorder.battle.rules.chart, frames[0]
    rows, places = np.divmod(frames["node"], chart.stride)
    moves = number < len(recorder.routes)
    return Entity(
        name=cast.names[number],
        kind="boat",
        side=int(start["side"]),
        reach=float(start["reach"]),
        full_health=float(start["health"]),
        x=track(frames["x"]),
        y=track(frames["y"]),
        cell=track((rows - 1) * chart.width + places - 1),
        heading_x=track(frames["heading_x"]),
        heading_y=track(frames["heading_y"]),
        # Rounding must not sink a boat that has a sliver of health left.
        health=track(np.where(frames["afloat"], np.maximum(frames["health"], 0.001), 0)),
        target=track(frames["target"]),
        mind=_mind(recorder, frames, number, cast) if moves else None,
    )


def _mind(recorder: Recorder, frames: NDArray[Any], number: int, cast: Cast) -> Mind:
    stride, own_side = recorder.battle.rules.chart.stride, cast.sides[number]
    routes = [
        Route(
            frame,
            objective,
            objective_label(number, objective, cast),
            [(node % stride - 1, node // stride - 1) for node in nodes.tolist()],
        )
        for frame, (objective, nodes) in recorder.routes[number].items()
    ]
    weights: list[Weights] = []
    for frame, table in recorder.weights.items():
        if not weights or table[number].tolist() != weights[-1].values:
            weights.append(Weights(frame, table[number].tolist()))
    return Mind(
        plan=plan_in_words(recorder.voyage(number), cast),
        footprints=[ONE_CELL if side == own_side else side for side in cast.sides] + [ONE_CELL],
        weights=weights,
        routes=routes,
        waypoint=track(frames["waypoint"]),
    )


def _flag(rules: Rules, cast: Cast) -> Entity:
    cell = int(rules.flag_y + 0.5) * rules.chart.width + int(rules.flag_x + 0.5)
    return Entity(
        name=cast.names[-1],
        kind="flag",
        side=DEFENDERS,
        reach=CAPTURE_RADIUS,
        full_health=0,
        x=[rules.flag_x],
        y=[rules.flag_y],
        cell=[cell],
        heading_x=[1],
        heading_y=[0],
        health=[0],
        target=[NOBODY],
        mind=None,
    )


def _offsets(footprint: NDArray[np.int32]) -> list[tuple[int, int, float]]:
    radius = len(footprint) // 2
    return [
        (column - radius, row - radius, int(footprint[row, column]) / UNIT)
        for row, column in np.argwhere(footprint).tolist()
    ]


def _events(cast: Cast) -> list[Event]:
    events = [
        Event(tick / TICKS_PER_SECOND, "sunk", entity, f"{cast.names[entity]} sinks")
        for entity, tick in cast.sunk_at.items()
    ]
    if cast.captor != NOBODY:
        text = f"{cast.names[cast.captor]} takes the flag"
        events.append(Event(cast.last_tick / TICKS_PER_SECOND, "captured", cast.captor, text))
    return events


def _result(cast: Cast, rules: Rules) -> str:
    time = f"{cast.last_tick / TICKS_PER_SECOND:g} s"
    if cast.captor != NOBODY:
        return f"The attackers take the flag at {time}"
    if all(boat in cast.sunk_at for boat in range(rules.attackers)):
        return f"The defenders sink the last attacker at {time}"
    return f"The defenders hold out for the full {time}"
