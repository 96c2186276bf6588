import numpy as np
import pytest

from searoom.games.sea.chart import is_clear, new_chart
from searoom.games.sea.pilot import LONGEST_STRETCH, MOST_LARGE_LOGS, begin_route, new_pilot
from searoom.spatial.kernels.queue import new_queue
from searoom.spatial.kernels.search import find_route
from searoom.spatial.kernels.sight import in_sight

SHAPES = [(2, 2), (2, 40), (40, 2), (19, 31)]


def random_water(random, shape, land):
    is_water = random.random(shape) >= land
    is_water[0, 0] = True
    return is_water


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("log_size", [1, 4, 1024])
@pytest.mark.parametrize("is_symmetric", [False, True])
def test_a_logged_route_begins_as_a_fresh_one_does(shape, log_size, is_symmetric):
    """Each pair of ends comes up often, so a large log is hit and a small one collides."""
    random = np.random.default_rng(log_size)
    is_water = random_water(random, shape, 0.12)
    chart = new_chart(is_water | is_water[::-1, ::-1] if is_symmetric else is_water)
    pilot, fresh = (
        new_pilot(chart)._replace(log=np.zeros((log_size, 2), np.int64)),
        new_pilot(chart),
    )
    nodes = random.choice(np.flatnonzero(chart.is_water), 6)
    if is_symmetric:
        assert pilot.is_symmetric
        nodes = np.append(nodes[:3], len(chart.is_water) - 1 - nodes[:3])
    for first, last in random.choice(nodes, (200, 2)).tolist():
        whole = fresh.route[: find_route(fresh.search, first, last, 1.0, fresh.route)].tolist()
        pilot.route[:] = 0
        begun = pilot.route[: begin_route(pilot, first, last)].tolist()
        assert begun == (whole[: LONGEST_STRETCH + 1] or [first])


def test_a_search_that_fills_its_queue_does_not_stand_for_its_image():
    """Such a search may differ after a half turn, and no route may depend on what was logged."""
    random, differs = np.random.default_rng(0), False
    is_water = random_water(random, (19, 31), 0.15)
    chart = new_chart(is_water | is_water[::-1, ::-1])
    pilot, corner = new_pilot(chart), len(chart.is_water) - 1
    search = pilot.search._replace(queue=new_queue(120))  # just room for all that wait
    pilot = pilot._replace(search=search)
    for ends in random.choice(np.flatnonzero(chart.is_water), (200, 2)):
        routes = []
        for first, last in ends.tolist(), (corner - ends).tolist():
            whole = pilot.route[: find_route(search, first, last, 1.0, pilot.route)].tolist()
            routes.append(pilot.route[: begin_route(pilot, first, last)].tolist())
            assert routes[-1] == (whole[: LONGEST_STRETCH + 1] or [first])
        differs |= routes[0] != [corner - node for node in routes[1]]
    assert differs


def test_many_maps_and_threads_do_not_each_get_a_large_log():
    chart = new_chart(np.array([[True, False]]))
    pilots = [new_pilot(chart) for _ in range(MOST_LARGE_LOGS + 1)]
    assert pilots[-1].log.nbytes == 2**20


@pytest.mark.parametrize("land", [0, 0.03, 0.3])
def test_a_line_is_clear_just_when_its_end_is_in_sight(land):
    random, seen = np.random.default_rng(0), set()
    for shape in SHAPES:
        is_water = random_water(random, shape, land)
        chart, cells = new_chart(is_water), np.argwhere(is_water)[:, ::-1]
        for ends in random.choice(cells, (500, 2)):
            line = (ends + random.choice([0, 0, -0.5, 0.25, 0.499999], (2, 2))).ravel().tolist()
            seen.add(is_clear(chart, *line))
            assert is_clear(chart, *line) == in_sight(chart.is_water, chart.stride, *line), line
    assert seen == {True, land == 0}
