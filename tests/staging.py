"""Set up small flag games and watch them."""

from pathlib import Path

import numpy as np

from searoom.arena.match import PlayerFactory
from searoom.games.flag.footprints import UNIT
from searoom.games.flag.game import FlagGame
from searoom.games.flag.match import FlagMatch
from searoom.games.flag.state import new_battle
from searoom.games.flag.tactic import Tactic
from searoom.jit import columns

SCENARIO = """\
game = "flag"
name = "Two boats and a sentry"
size = [32, 32]
time_limit = 50
flag = [29, 2]

[attackers]
at = [[8, 27], [11, 27]]
range = 4.0

[defenders]
at = [[20, 10]]
damage = 35
"""
TOO_FAR = """\
game = "flag"
size = [200, 40]
flag = [195, 20]

[attackers]
at = [[3, 18], [3, 22]]

[defenders]
at = [[100, 20]]
"""


def stage(attackers, defenders=(), *, flag=(29, 2), attack=None, defence=None, **keys):
    table = {
        "game": "flag",
        "flag": flag,
        "attackers": {"at": attackers, **(attack or {})},
        "defenders": {"at": defenders, **(defence or {})},
        **({} if "land" in keys else {"size": (32, 32)}),
        **keys,
    }
    return FlagGame.load(table, Path("staged.toml"))


def factory(weights):
    return PlayerFactory("staged", lambda: Tactic(np.array(weights, np.int8)))


def start(game, *weights, seed=0, jitter=0):
    shape = game.scenario.mover_count, game.scenario.column_count
    match = FlagMatch(new_battle(game.rules, *shape), game.scenario, seed, jitter)
    for seat, rows in enumerate(weights):
        match.give(seat, rows)
    return match


def ticks(match):
    """Yield the boats after each tick."""
    while not match.over:
        match.advance(1)
        yield columns(match.battle.boats).copy().view(np.recarray)


def history(game, *weights, **how):
    """Return the finished match, and its boats as [tick, boat]."""
    match = start(game, *weights, **how)
    return match, np.stack(list(ticks(match))).view(np.recarray)


def influence_map(match, mover):
    chart = match.battle.rules.chart
    return (
        match.battle.maps[mover, : len(chart.waters)].reshape(-1, chart.stride)[1:-1, 1:-1] / UNIT
    )


def watch(game, *weights):
    return game.record([factory(rows) for rows in weights], 0, 0)


def plans(game, *weights):
    """Return each boat's plan, less the names of its tactics."""
    return [plan.partition(" [")[0] for plan in watch(game, *weights).plans.summaries.values()]


def random_stage(seed, *, land=False, moves=False, ground=False, **keys):
    """Return a small random game, and random weights for each side that takes them."""
    random = np.random.default_rng(seed)
    width, height = random.integers(6, 25, 2).tolist()
    is_land = random.random((height, width)) < (0.2 if land else 0)
    from scipy import ndimage

    waters, _ = ndimage.label(~is_land)
    open_cells = np.argwhere(waters == np.bincount(waters[waters > 0]).argmax())[:, ::-1]
    attackers, defenders = (random.choice(open_cells, random.integers(1, 6)).tolist() for _ in "ab")

    def stats():
        return {
            "range": random.uniform(0, 6),
            "damage": random.uniform(0, 30),
            "speed": random.uniform(0.5, 4),
            "acceleration": random.uniform(0.2, 3),
            "turn_rate": random.uniform(30, 200),
        }

    game = stage(
        attackers,
        defenders,
        flag=random.choice(open_cells).tolist(),
        attack=stats() | ({"groups": [[len(attackers)]], "leader": 1} if ground else {}),
        areas=(3, 2),
        defence={**stats(), "moves": moves},
        land=["".join(".#"[cell] for cell in row) for row in is_land.tolist()],
        time_limit=20,
        **keys,
    )
    entities = game.scenario.column_count
    sides = (attackers, defenders) if moves else (attackers,)
    is_used = ground | (np.arange(entities) <= game.scenario.boat_count)
    return game, [random.integers(-50, 51, (len(side), entities)) * is_used for side in sides]


def random_level(seed, moves=False):
    """Return a small random level with every feature, and random genes for each side."""
    plain, _ = random_stage(seed, land=True, moves=moves)
    random, table = np.random.default_rng(seed), plain.document()
    chart = plain.rules.chart
    waters = chart.waters.reshape(-1, chart.stride)[1:-1, 1:-1]
    own = waters[tuple(int(axis) for axis in table["flag"][::-1])]

    def points(count, water=own):
        cells = random.permutation(np.argwhere(waters == water)[:, ::-1])
        return cells[:count].tolist()

    def kind():
        reach = random.uniform(2, 7)
        shape = {"min_range": random.uniform(0, reach / 2), "arc": random.uniform(40, 359)}
        shape["splash"] = random.uniform(0.5, 3)
        return {"range": reach, **{key: shape[key] for key in shape if random.random() < 0.7}}

    def boat(**keys):
        return {"at": points(1)[0], "facing": random.uniform(0, 360), **keys}

    table["types"] = {"a": kind(), "b": kind(), "tower": kind() | {"on_land": True}}
    table["flags"], table["goal"] = points(2), {"take": "all"}
    table["attackers"]["boats"] = [boat(type="a")]
    table["defenders"]["boats"] = [
        boat(type="a", patrol=points(3), chase=random.uniform(0, 5)),
        boat(type="b", chase=5, leash=3),
        boat(type="b", sweep=200),
        *({"type": "tower", "at": at, "sweep": 360} for at in points(1, water=0)),
    ]
    game = FlagGame.load(table, Path("staged.toml"))
    shapes = [(game.scenario.fleet(n).count, game.scenario.column_count) for n in range(game.seats)]
    genes = [random.integers(-50, 51, shape) for shape in shapes]
    for rows in genes:
        stations = rows[:, game.scenario.station_columns].reshape(len(rows), 2, -1)
        stations[..., 0] *= random.random(stations.shape[:2]) < 0.5
        stations[..., 3] %= 30
        stations[..., 4] *= random.random(stations.shape[:2]) < 0.3
    return game, genes
