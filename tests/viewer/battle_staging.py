"""A real-time strategy game staged in code, so that each test knows what must be on the page."""

from base64 import b64encode
from dataclasses import replace

import numpy as np

from searoom.arena.replay import Event, Kind, Piece, Replay, Side, TimeSeries
from searoom.arena.replay.decisions import Decision, Goal, Group, Link, NodeMap, TreeMaps

SIZE = WIDTH, HEIGHT = 48, 40
FRAMES = 121
BLUE_HULL, RED_HULL, RED_LINE = (23, 73, 140), (255, 156, 140), (176, 28, 34)
SCOUT, FRIGATE, DESTROYER, HEADQUARTERS, GENERATOR, YARD, BIG_YARD, TURRET, POINT = range(9)
# Every kind stands once in this row, at x = 4, 9, 14 and so on.
PARADE_ROW = 36


def kind(name, role, radius, reach=0, **fields):
    plain = Kind(name, role, radius, reach, 100, [50, 0], [0, 0], produces=False, vital=False)
    return replace(plain, **fields)


KINDS = [
    kind("scout", "unit", 0.35, 3),
    kind("frigate", "unit", 0.6, 5),
    kind("destroyer", "unit", 0.9, 7, cost=[400, 150]),
    kind("headquarters", "building", 1.5, produces=True, vital=True),
    kind("generator", "building", 0.8, income=[0, 2]),
    kind("shipyard", "building", 1.2, produces=True),
    kind("advanced shipyard", "building", 1.2, produces=True, cost=[300, 100]),
    kind("turret", "building", 0.6, 6),
    kind("point", "site", 0.6, 3, full_health=0, cost=[0, 0], income=[1.5, 0]),
]


def piece(kind, side, x, y, /, **fields):
    return replace(Piece(kind, 0, None, [side], [x], [y], [1], [0], [100], [-1], [1]), **fields)


def node(label, values, children=(), weights=()):
    low, high = float(values.min()), float(values.max())
    cells = np.round(255 * (values - low) / (high - low or 1)).astype(np.uint8)
    encoded = b64encode(cells.tobytes()).decode()
    return NodeMap(label, f"{label} in detail", list(children), list(weights), low, high, encoded)


def trees():
    """The attack tree's root is 2 in the east, less 2 in the south."""
    rows, columns = np.indices((HEIGHT // 2, WIDTH // 2))
    east, south = 1.0 * (columns >= WIDTH // 4), 1.0 * (rows >= HEIGHT // 4)
    attack = [
        node("prey", east),
        node("threat", south),
        node("sum", 2 * east - 2 * south, [0, 1], [2, -2]),
    ]
    return [
        TreeMaps("attack", "attack =\n  2 prey - 2 threat", attack),
        TreeMaps("capture", "capture = 0", [node("nothing", 0 * east)]),
    ]


def decision(time):
    goals = [
        Goal("attack", "attack turret", 0, 2, (40, 26), 0.4, "too strong", chosen=False),
        Goal("attack", "attack frigate", 12, 8, (30, 14), 1.5, "3 scout", chosen=True),
        Goal("capture", "capture point", 5, 5, (24, 26), 3, "1 scout", chosen=True),
        Goal("train", "train scout", 9, None, None, None, "ordered", chosen=True),
        Goal("build", "build shipyard", 6, None, None, None, "saving up", chosen=True),
        Goal("build", "build generator", 2, None, None, None, "", chosen=False),
        Goal("gather", "gather power", 3, None, None, None, "", chosen=False),
    ]
    goals[1] = replace(goals[1], cost=400, action="attack frigate with 3 scout" * (time == 25))
    goals[3] = replace(goals[3], cost=50, kind=SCOUT, action="order 1 scout")
    flows = [(0, 3, 0.01), (1, 3, 6), (2, 3, 3), (3, 4, 6), (4, 5, 1), (4, 6, 3), (6, 5, 1)]
    groups = [Group(SCOUT, 3, (10, 14), 1), Group(SCOUT, 1, (10, 26), 2), Group(1, 1, (3, 20), -1)]
    links = [Link(*flow) for flow in flows]
    return Decision(time, (HEIGHT // 2, WIDTH // 2), 2, (0.5, 0.5), trees(), goals, links, groups)


def crowded_decision(time):
    """A lopsided tree of 19 nodes, and 25 spatial goals."""
    plain = decision(time)
    leaf = replace(plain.trees[0].nodes[0], label="enemy buildings")
    nodes = [leaf] * 11
    for children in ([0, 1], [2], [3, 4, 11], [5, 6], [12, 14], [7, 8, 9], [13, 10], [15, 17, 16]):
        nodes.append(replace(leaf, label="sum", children=children, weights=[0.25] * len(children)))
    spatial = [replace(plain.goals[place % 3], point=(2 * place, place)) for place in range(22)]
    return replace(plain, trees=[TreeMaps("attack", "", nodes)], goals=plain.goals + spatial)


def pieces():
    rising = [step / 40 for step in range(41)]
    sailing = [4 + step / 2 for step in range(41)]
    return [
        piece(DESTROYER, 0, 4, 8, first_frame=20, x=sailing, target=[-1] * 41 + [1] * 19 + [-1]),
        piece(FRIGATE, 1, 31, 8, lost_frame=80, health=[100] * 61 + [40]),
        piece(YARD, 0, 6, 20, progress=rising),
        piece(POINT, -1, 24, 20, side=[-1] * 40 + [1], progress=[-share for share in rising]),
        *(piece(index, 0, 4 + 5 * index, PARADE_ROW) for index in range(len(KINDS))),
    ]


def campaign(**changes):
    """A minute, a frame each half second.

    Blue's destroyer appears at 10 s, sails east along y = 8 at a cell a second, stops at x = 24,
    and fires on Red's frigate from 30 s until it sinks at 40 s. In the first 20 s Blue builds a
    shipyard and Red takes a point. Blue decides at 5, 25 and 45 s; Red tells nothing.
    """
    income = [[10 * frame for frame in range(FRAMES)], [5 * frame for frame in range(FRAMES)]]
    replay = Replay(
        title="A campaign",
        caption="Staged in code",
        size=SIZE,
        land=["." * 40 + ("#" if 14 <= y < 20 else ".") * 5 + "..." for y in range(HEIGHT)],
        sides=[Side("Blue", "balanced"), Side("Red", "scripted")],
        time_limit=60,
        times=[frame / 2 for frame in range(FRAMES)],
        winner=0,
        result="Blue wins on total income, 1,200 to 600",
        kinds=KINDS,
        scenery="sea",
        pieces=pieces(),
        charts=[
            TimeSeries("Total income", income),
            TimeSeries("Points held", [[1], [0] * 40 + [1]]),
        ],
        stocks=[TimeSeries("oil", [[1500] * 20 + [250], [70]]), TimeSeries("power", [[0], [5]])],
        events=[
            Event(20, "captured", 1, 3, "Red takes a point"),
            Event(40, "lost", 0, 1, "Red loses a frigate"),
        ],
        decisions=[[decision(time) for time in (5, 25, 45)], []],
    )
    return replace(replay, **changes)
