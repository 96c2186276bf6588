import math

import numpy as np
import pytest

from searoom.games.sea.chart import new_chart
from searoom.games.sea.hulls import Hull, brake, fit_hull, sail, steer
from searoom.games.sea.jitter import jitter_start
from searoom.jit import new_records

OPEN_SEA = new_chart(np.ones((40, 40), bool))


class Dinghy(Hull):
    """Once compiled for a bare Hull, Numba would reuse a kernel for the games' boats, and warn."""

    unused: float


def hull_at(x, y, speed=0.0, turn_rate=60):
    hull = new_records(Dinghy, 1)[0]
    fit_hull(hull, 1.2, 0.4, turn_rate)
    hull.x, hull.y, hull.heading_x, hull.speed = x, y, 1, speed / 10
    return hull


@pytest.mark.parametrize("turn_rate", [0.1, 60, 900])
def test_the_fixed_rotation_is_a_tick_of_the_turn_rate(turn_rate):
    hull, angle = hull_at(0, 0, turn_rate=turn_rate), math.radians(turn_rate / 10)
    assert (hull.turn_cosine, hull.turn_sine) == pytest.approx(
        (math.cos(angle), math.sin(angle)), abs=1e-15
    )


def test_a_boat_takes_three_seconds_to_reach_full_speed_and_three_to_stop():
    hull, speeds = hull_at(0, 5), []
    for tick in range(80):
        steer(hull, 9.0, 0.0, True) if tick < 40 else brake(hull)
        speeds.append(hull.speed * 10)
    expected = [min(0.04 * t, 1.2) for t in range(1, 41)]
    assert speeds == pytest.approx(expected + [1.2 - speed for speed in expected], abs=1e-12)


def test_turning_about_at_full_speed_sweeps_the_turning_circle():
    hull = hull_at(20, 20, speed=1.2)
    for _ in range(30):
        steer(hull, -1000.0, 0.001, True)
        sail(hull, OPEN_SEA)
    assert hull.heading_x == pytest.approx(-1)
    assert hull.y - 20 == pytest.approx(2 * 1.2 / math.radians(60), rel=0.01)


@pytest.mark.parametrize("point", [(20, 21), (20.3, 19.2), (19.5, 20.6), (20, 20.4)])
def test_a_point_inside_the_turning_circle_is_reached_and_not_orbited(point):
    hull, gaps = hull_at(20, 20, speed=1.2), []
    for _ in range(80):
        steer(hull, point[0] - hull.x, point[1] - hull.y, True)
        sail(hull, OPEN_SEA)
        gaps.append(math.dist(point, (hull.x, hull.y)))
    assert min(gaps) < 0.1


def test_a_boat_slides_along_a_shore():
    hull = hull_at(39.45, 10, speed=1.2)
    hull.heading_x, hull.heading_y = 0.8, 0.6
    assert not sail(hull, OPEN_SEA)
    assert (hull.x, hull.y) == pytest.approx((39.45, 10.072))


def jittered(chart, x, y, cells):
    hulls = [hull_at(x, y) for _ in range(2000)]
    for seed, hull in enumerate(hulls):
        jitter_start(hull, 3, np.uint64(seed), cells, chart)
    return np.array([(hull.x, hull.y) for hull in hulls])


def test_jitter_is_uniform_and_independent_on_each_axis():
    moves = jittered(OPEN_SEA, 20, 20, 1.5) - 20
    assert 1.49 < np.abs(moves).max() <= 1.5
    assert np.cov(moves.T) == pytest.approx(np.eye(2) * 0.75, abs=0.06)


def test_jitter_stays_on_the_map_and_on_its_own_side_of_a_wall():
    is_water = np.ones((9, 9), bool)
    is_water[:, 2] = False
    points = jittered(new_chart(is_water), 1, 0, 4.0)
    assert points.min() == 0
    assert 1.4 < points[:, 0].max() < 1.5
