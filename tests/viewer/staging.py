"""Replays staged by hand, so that each test knows what must be on the chart."""

import math
from dataclasses import replace

from searoom.arena.replay import Event, Kind, Piece, Replay, Side
from searoom.arena.replay.plans import Plan, Plans, Profile, Route, Weights

POINT, CONE = 0, 1
FOOTPRINTS = [
    [(0, 0, 1.0)],
    [
        (x, y, 1 - math.hypot(x, y) / 4)
        for x in range(-4, 5)
        for y in range(-4, 5)
        if math.hypot(x, y) < 4
    ],
]
WIDTH, HEIGHT = 24, 18
LAND_CELLS = {(x, y) for x in range(17, 22) for y in range(12, 16)} - {(17, 12), (19, 14)} | {
    (13, 16),  # a lone rock
    (16, 11),
    (15, 10),  # two that touch at a corner
    (23, 17),  # on the border
}


KINDS = [
    Kind("boat", "unit", 0.5, 4, 100, emblem="boat"),
    Kind("flag", "site", 0, 1, 0, emblem="pennant"),
]


def entity(name, side, points, *, width=WIDTH, heading=(1.0, 0.0), plan=None, **fields):
    x, y = map(list, zip(*points, strict=True))
    piece = Piece(0, 0, None, [side], x, y, [heading[0]], [heading[1]], [100], [-1], [1])
    cell = [round(y) * width + round(x) for x, y in points]
    return replace(piece, name=name, **fields), Profile(name, "", cell, plan)


def flag(point, width=WIDTH):
    return entity("flag", 1, [point], width=width, kind=1, health=[0], progress=[0] * 20 + [1])


def cast(*entities):
    pieces, profiles = map(list, zip(*entities, strict=True))
    return {"pieces": pieces, "plans": Plans(profiles, FOOTPRINTS)}


def skirmish(**changes):
    """Ten seconds, a frame each half second.

    Boat 1 sails east along y = 8 at 2 cells a second, sinks defender 1 at 5 s, and takes the
    flag. Boat 2 sails north along x = 3, and defender 3 sinks it at 8 s.
    """
    footprints = [POINT, POINT, CONE, CONE, CONE, POINT]
    first = Plan(
        summary="sink defender 1, then the flag",
        footprints=footprints,
        weights=[Weights(0, [0, 7, -45, 50, 40, -20]), Weights(14, [3, 7, -45, 10, 40, -50])],
        routes=[
            Route(0, 2, "sink defender 1", [(x, 8) for x in range(1, 12)] + [(12, 9), (12, 11)]),
            Route(10, 5, "take the flag", [(x, 8) for x in range(11, 22)]),
        ],
        waypoint=[*range(1, 11), *range(1, 11)],
    )
    second = Plan(
        summary="stay near home",
        footprints=footprints,
        weights=[Weights(0, [0] * 6)],
        routes=[Route(0, -1, "hold still", [])],
        waypoint=[0],
    )
    replay = Replay(
        title="A skirmish",
        caption="Staged by hand",
        size=(WIDTH, HEIGHT),
        land=[
            "".join("#" if (x, y) in LAND_CELLS else "." for x in range(WIDTH))
            for y in range(HEIGHT)
        ],
        sides=[Side("attackers", "champion"), Side("defenders", None)],
        time_limit=50,
        times=[frame / 2 for frame in range(21)],
        winner=0,
        result="The attackers take the flag at 10.0 s",
        scenery="sea",
        kinds=KINDS,
        **cast(
            entity(
                "boat 1",
                0,
                [(1 + frame, 8) for frame in range(21)],
                target=[-1] * 8 + [2, 2, -1],
                plan=first,
            ),
            entity(
                "boat 2",
                0,
                [(3, max(4, 16 - frame)) for frame in range(13)],
                heading=(0.0, -1.0),
                health=[100] * 13 + [75, 50, 25, 0],
                lost_frame=16,
                plan=second,
            ),
            entity("defender 1", 1, [(12, 11)], health=[100] * 9 + [50, 0], lost_frame=10),
            entity("defender 2", 1, [(1, 1)]),
            entity("defender 3", 1, [(2, 1)], target=[-1] * 12 + [1] * 4 + [-1]),
            flag((22, 8)),
        ),
        events=[
            Event(5.0, "lost", 0, 2, "defender 1 sinks"),
            Event(8.0, "lost", 1, 1, "boat 2 sinks"),
            Event(10.0, "captured", 0, 0, "boat 1 takes the flag"),
        ],
    )
    return replace(replay, **changes)


def parade(width, height, boats):
    """`boats` a side, spread over a sea of any size, with the attackers drifting east."""

    def spot(number, top):
        return (number * 0.618 % 1) * (width - 2), (top + 0.4 * number / boats) * (height - 1)

    plan = Plan(
        summary="the flag",
        footprints=[POINT] * boats + [CONE] * boats + [POINT],
        weights=[Weights(0, [0] * boats + [30] * boats + [-50])],
        routes=[Route(0, 2 * boats, "take the flag", [(width - 1, 0)])],
        waypoint=[0],
    )
    starts = [spot(number, 0.6) for number in range(boats)]
    attackers = [
        entity(f"boat {number + 1}", 0, [(x, y), (x + 1, y)], width=width, plan=plan)
        for number, (x, y) in enumerate(starts)
    ]
    defenders = [
        entity(f"defender {number + 1}", 1, [spot(number, 0.1)], width=width)
        for number in range(boats)
    ]
    entities = [*attackers, *defenders, flag((width - 1, 0), width)]
    return skirmish(size=(width, height), land=None, times=[0, 1], events=[], **cast(*entities))
