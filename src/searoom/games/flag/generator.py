"""Seeded scenarios: defences of many shapes, against fleets of many sizes."""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom._seeds import generator
from searoom.games.flag import formations
from searoom.games.flag.fleets import Capabilities
from searoom.games.flag.formations import DEFENCES, Places
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.spatial.terrain import terrain_to_rows

SIDES, ATTACKER_COUNTS = (28, 44), (2, 12)
SHARE_WITH_LAND = 1 / 3
# Cells that the defenders leave free before the attackers' centre.
RUN_UP = 11
# The share of its health that the defenders' damage takes from a fleet that goes straight in.
# The hardest layouts that were drawn by hand have these.
TOLLS = (0.35, 0.55)
# With fewer seconds of fire on that way than this, the defence has a hole, and is drawn again.
LEAST_FIRE = 2.0
# The time limit, as a multiple of the time that way takes.
TIME_ALLOWED = (1.7, 2.2)

_BOAT = Capabilities()


class Layout(NamedTuple):
    is_water: NDArray[np.bool_]
    flag: Places
    attackers: Places
    defenders: Places


def generate(seed: int) -> dict[str, Any]:
    """Return a scenario's table."""
    choice = generator(seed, "defence")
    shape = list(DEFENCES)[choice.integers(len(DEFENCES))]
    count = int(choice.integers(*ATTACKER_COUNTS, endpoint=True))
    has_land = choice.random() < SHARE_WITH_LAND
    streams = (generator(seed, "layout", attempt) for attempt in itertools.count())
    table = next(filter(None, (_attempt(random, shape, count, has_land) for random in streams)))
    return {"game": "flag", "name": f"Generated {seed}: {shape}", **table}


def _attempt(
    random: np.random.Generator, shape: str, count: int, has_land: bool
) -> dict[str, Any] | None:
    layout = _turned(random, _layout(random, shape, count, has_land))
    reach = 3.5 + 0.5 * int(random.integers(4))
    attack = {"range": reach + float(random.choice([-0.5, 0, 0, 0.5]))}
    # The whole fleet sinks a defender in about a second, as in the built-in scenarios.
    health = round(count * _BOAT.damage * random.uniform(0.8, 1.3))
    fire = _seconds_of_fire(layout, attack["range"], reach, health)
    if fire < LEAST_FIRE or not _is_one_sea(layout.is_water):
        return None
    damage = round(random.uniform(*TOLLS) * count * _BOAT.health / fire)
    seconds = random.uniform(*TIME_ALLOWED) * _voyage(layout) / _BOAT.speed
    sea = {"land": "\n".join(terrain_to_rows(layout.is_water)) + "\n"}
    return {
        **(sea if has_land else {"size": list(layout.is_water.shape[::-1])}),
        "time_limit": round(seconds),
        "flag": layout.flag.tolist(),
        "attackers": {"at": layout.attackers.tolist(), **attack},
        "defenders": {
            "at": layout.defenders.tolist(),
            "health": health,
            "damage": damage,
            "range": reach,
        },
    }


def _layout(random: np.random.Generator, shape: str, count: int, has_land: bool) -> Layout:
    """The flag is near the top, and the attackers are near the bottom."""
    width, height = random.integers(*SIDES, 2, endpoint=True).tolist()
    flag = random.integers([2, 2], [width - 2, 6]).astype(float)
    start = np.array([random.uniform(9, width - 10), height - 4])
    voyage = _length(start - flag)
    across, down = (start - flag) / voyage

    def on_sea(origin: Places, places: Places) -> Places:
        depths, sides = places.T
        offsets = np.column_stack([depths * across - sides * down, depths * down + sides * across])
        return np.asarray(np.round(2 * (origin + offsets)) / 2 + 0.0)

    corner, deepest = np.array([width - 1, height - 1]), min(voyage - RUN_UP, 18)
    attackers = on_sea(start, formations.attackers(random, count)).clip(0, corner)
    posts = on_sea(flag, DEFENCES[shape](random, deepest))
    is_clear = _length(posts[:, None] - attackers).min(axis=1) >= RUN_UP - 3
    defenders = posts[((posts >= 0) & (posts <= corner)).all(axis=1) & is_clear]
    is_water = np.ones((height, width), bool)
    if has_land:
        _raise_islands(random, is_water, np.vstack([flag, attackers, defenders]))
    return Layout(is_water, flag, attackers, defenders)


def _raise_islands(random: np.random.Generator, is_water: NDArray[np.bool_], keep: Places) -> None:
    """Each is a disc, made smaller where it would come near something that must float."""
    cells = np.indices(is_water.shape)[::-1].transpose(1, 2, 0)
    for centre in random.uniform(0, is_water.shape[::-1], (random.integers(6, 13), 2)):
        radius = min(random.uniform(1.5, 3.5), _length(keep - centre).min() - 1.5)
        is_water &= _length(cells - centre) > radius


def _turned(random: np.random.Generator, layout: Layout) -> Layout:
    is_water, *points = layout
    for _ in range(random.integers(4)):
        last = is_water.shape[1] - 1
        points = [np.stack([each[..., 1], last - each[..., 0]], axis=-1) for each in points]
        is_water = np.rot90(is_water)
    return Layout(is_water, *points)


def _is_one_sea(is_water: NDArray[np.bool_]) -> bool:
    from scipy import ndimage

    return bool(ndimage.label(is_water)[1] == 1)


def _voyage(layout: Layout) -> float:
    return float(_length(layout.flag - layout.attackers.mean(axis=0)))


def _seconds_of_fire(layout: Layout, own_range: float, their_range: float, health: float) -> float:
    """Sum the seconds that each defender fires on a fleet that sails straight to the flag as one.

    The fleet keeps all its guns, and land is left out. So it is no player's result, and only sets
    the scale of the defenders' damage.
    """
    ticks = math.ceil(_voyage(layout) / _BOAT.speed * TICKS_PER_SECOND)
    left, fire = np.full(len(layout.defenders), float(health)), 0
    for place in np.linspace(layout.attackers.mean(axis=0), layout.flag, ticks):
        distances = np.where(left > 0, _length(layout.defenders - place), math.inf)
        fire += int(np.count_nonzero(distances <= their_range))
        if distances.min(initial=math.inf) <= own_range:
            left[distances.argmin()] -= len(layout.attackers) * _BOAT.damage / TICKS_PER_SECOND
    return fire / TICKS_PER_SECOND


def _length(offsets: Places) -> Any:
    return np.sqrt(offsets[..., 0] * offsets[..., 0] + offsets[..., 1] * offsets[..., 1])
