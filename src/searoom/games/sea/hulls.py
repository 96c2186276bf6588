"""How a boat moves: a turning circle, acceleration and braking.

Only + − × ÷ and square roots are used, because they give the same bits on every processor.
"""

import math

from searoom.games.sea.chart import Chart
from searoom.jit import kernel
from searoom.spatial.kernels.sight import node_at

TICKS_PER_SECOND = 10


class Hull:
    """A boat's motion. Distances are in cells and times in ticks."""

    x: float
    y: float
    heading_x: float  # a unit vector
    heading_y: float
    speed: float
    top_speed: float
    thrust: float  # the most that speed rises or falls in a tick
    turn: float  # the most that the heading turns in a tick, in radians
    turn_cosine: float
    turn_sine: float


def fit_hull(hull: Hull, speed: float, acceleration: float, turn_rate: float) -> None:
    """Set a hull's limits from cells per second, per second squared, and degrees per second."""
    hull.top_speed = speed / TICKS_PER_SECOND
    hull.thrust = acceleration / TICKS_PER_SECOND**2
    hull.turn = turn_rate * math.pi / 180 / TICKS_PER_SECOND
    hull.turn_cosine, hull.turn_sine = cosine_and_sine(hull.turn)


def cosine_and_sine(angle: float) -> tuple[float, float]:
    """Sum the power series, since `math.cos` may differ in its last bit between machines."""
    cosine, sine = 1.0, 1.0
    for order in range(30, 0, -2):
        cosine = 1.0 - cosine * angle * angle / (order * (order - 1))
        sine = 1.0 - sine * angle * angle / (order * (order + 1))
    return cosine, sine * angle


def bearing(degrees: float) -> tuple[float, float]:
    """Return the unit vector that is this far clockwise from up. Right angles are exact."""
    quarters, rest = divmod(degrees, 90)
    cosine, sine = cosine_and_sine(rest * math.pi / 180)
    return [(sine, -cosine), (cosine, sine), (-sine, cosine), (-cosine, -sine)][int(quarters) % 4]


@kernel
def squared_distance(hull: Hull, x: float, y: float) -> float:
    return (x - hull.x) * (x - hull.x) + (y - hull.y) * (y - hull.y)


@kernel
def turn_toward(hull: Hull, toward_x: float, toward_y: float) -> bool:
    """Turn for one tick toward an offset, which is not zero. Say whether the hull now faces it."""
    ahead = hull.heading_x * toward_x + hull.heading_y * toward_y
    aside = hull.heading_x * toward_y - hull.heading_y * toward_x
    if ahead * hull.turn_sine >= abs(aside) * hull.turn_cosine:
        shrink = 1.0 / math.sqrt(toward_x * toward_x + toward_y * toward_y)
        hull.heading_x, hull.heading_y = toward_x * shrink, toward_y * shrink
        return True
    sine = hull.turn_sine if aside >= 0.0 else -hull.turn_sine
    heading_x = hull.heading_x * hull.turn_cosine - hull.heading_y * sine
    hull.heading_y = hull.heading_x * sine + hull.heading_y * hull.turn_cosine
    hull.heading_x = heading_x
    return False


@kernel
def steer(hull: Hull, toward_x: float, toward_y: float, may_speed_up: bool) -> None:
    """Turn toward a point at this offset, which is not zero, and set the speed."""
    squared = toward_x * toward_x + toward_y * toward_y
    ahead = hull.heading_x * toward_x + hull.heading_y * toward_y
    aside = hull.heading_x * toward_y - hull.heading_y * toward_x
    turn_toward(hull, toward_x, toward_y)
    wanted = min(hull.speed + hull.thrust, hull.top_speed) if may_speed_up else 0.0
    # A point inside the turning circle (radius speed / turn) would be orbited for ever. One astern
    # counts as abeam, or the boat would race away from it.
    if ahead <= 0.0 or squared * hull.turn < 2.0 * wanted * abs(aside):
        offset = abs(aside) if ahead > 0.0 else math.sqrt(squared)
        if squared * hull.turn < 2.0 * wanted * offset:
            wanted = squared * hull.turn / (2.0 * offset)
    hull.speed = max(wanted, hull.speed - hull.thrust)


@kernel
def brake(hull: Hull) -> None:
    hull.speed = max(hull.speed - hull.thrust, 0.0)


@kernel
def can_stop_within(hull: Hull, squared_distance: float) -> bool:
    stopping = hull.speed * hull.speed
    return stopping * stopping < 4.0 * hull.thrust * hull.thrust * squared_distance


@kernel
def sail(hull: Hull, chart: Chart) -> bool:
    """Move one tick, of at most one cell. At a shore, slide along it and return False."""
    x, y = hull.x + hull.speed * hull.heading_x, hull.y + hull.speed * hull.heading_y
    across = chart.is_water[node_at(x, hull.y, chart.stride)]
    down = chart.is_water[node_at(hull.x, y, chart.stride)]
    if (across or down) and chart.is_water[node_at(x, y, chart.stride)]:
        hull.x, hull.y = x, y
        return True
    if across and not (down and abs(hull.heading_y) > abs(hull.heading_x)):
        hull.x = x
    elif down:
        hull.y = y
    brake(hull)
    return False
