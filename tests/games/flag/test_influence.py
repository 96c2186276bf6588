import math

import numpy as np
import pytest

from searoom.games.sea.chart import water_grid

from oracles import dijkstra, path_cost
from staging import history, influence_map, random_stage, stage, start, ticks


def papers_map(game, boats, mover, weights):
    """The tactics paper's loop, from nothing."""
    width, height = game.scenario.size
    rows, columns = np.indices((height, width))
    values = np.zeros((height, width))
    for boat, weight in zip(boats, weights, strict=False):
        distance = np.hypot(rows - math.floor(boat.y + 0.5), columns - math.floor(boat.x + 0.5))
        if boat.afloat and boat.side == boats[mover].side:
            values[distance == 0] += weight
        elif boat.afloat:
            values += np.where(distance <= boat.reach, weight - distance * weight / boat.reach, 0)
    values[int(game.scenario.flag[1]), int(game.scenario.flag[0])] += weights[-1]
    return values


def alike(rows, seed):
    """Give each boat most of the first one's weights."""
    return np.where(np.random.default_rng(seed).random(rows.shape) < 0.8, rows[0], rows)


def cell_of(node, game):
    return node // game.rules.chart.stride - 1, node % game.rules.chart.stride - 1


def test_an_enemy_fades_out_to_its_range_and_overlaps_sum():
    match = start(stage([[1, 1], [12, 10]], [[10, 10], [14, 10]]), [0, 7, 40, -20, -3])
    match.advance(0)
    values = influence_map(match, 0)
    assert values[10, 5:19].tolist() == [0, 0, 10, 20, 30, 40, 25, 17, -5, -20, -15, -10, -5, 0]
    assert values[1:4, 28:31].tolist() == [[0, 0, 0], [0, -3, 0], [0, 0, 0]]


@pytest.mark.parametrize("seed", range(16))
def test_maps_kept_up_by_changes_equal_maps_drawn_afresh(seed):
    game, weights = random_stage(seed, moves=seed % 2 == 1)
    if seed >= 8:  # each map is then made from the one before
        weights = [alike(rows, seed) for rows in weights]
    match, table = start(game, *weights), np.concatenate(weights)
    for tick, boats in enumerate(ticks(match)):
        for mover in np.flatnonzero(boats.afloat[: len(table)]) if tick % 7 == 0 else ():
            expected = papers_map(game, boats, mover, table[mover])
            assert np.abs(influence_map(match, mover) - expected).max() < 0.1


@pytest.mark.parametrize("seed", range(24))
def test_boats_plan_for_the_lowest_cell_exactly_when_the_paper_says(seed):
    far = 0 if seed % 3 == 0 else 3
    game, weights = random_stage(seed, moves=seed % 2 == 1, paths={"replan_distance": far})
    if seed % 4 == 0:  # few sizes of weight, so that cells often tie
        weights = [np.sign(side) * 30 for side in weights]
    match = start(game, *weights)
    match.advance(1)
    movers = range(game.scenario.mover_count)
    before, maps = match.battle.boats.copy(), [influence_map(match, m) for m in movers]
    for boats in ticks(match):
        for mover in (m for m in movers if before[m].afloat):
            old, new, values = before[mover], boats[mover], maps[mover]
            lowest = np.argwhere(values == values.min()) if values.min() < 0 else []
            if old.destination < 0 or len(lowest) == 0:
                expected = (old.destination < 0) != (len(lowest) == 0)
            else:
                moved = np.hypot(*(lowest - cell_of(old.destination, game)).T).min()
                expected = moved > far
            expected |= old.objective in np.flatnonzero(~before["afloat"])
            assert new.plans - old.plans == expected
            if expected and len(lowest):
                assert values[cell_of(new.destination, game)] == values.min()
        before, maps = boats, [influence_map(match, m) for m in movers]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    ("paths", "least"),
    [({}, 10), ({"attraction": True}, 1), ({"attraction": True, "open_water": 51}, 1)],
)
def test_the_route_is_the_cheapest_over_the_map(seed, paths, least):
    game, (weights,) = random_stage(seed, land=True, paths=paths)
    weights[0, game.scenario.boat_count] = -50
    match = start(game, weights)
    match.advance(0)
    cost = np.maximum(paths.get("open_water", 10) + influence_map(match, 0), least)
    cost[~water_grid(game.rules.chart)] = np.inf
    match.advance(1)
    nodes = match.battle.routes[0, : match.battle.boats[0].route_length]
    cells = np.stack(cell_of(nodes, game), axis=1)
    assert path_cost(cost, cells) == pytest.approx(dijkstra(cost, cells[0])[tuple(cells[-1])])


@pytest.mark.parametrize(("attraction", "nearest"), [(False, (2.9, 3.1)), (True, (0, 1.5))])
def test_attraction_bends_a_path_only_where_the_scenario_says_so(attraction, nearest):
    keys = {"flag": (13, 2), "defence": {"damage": 0}, "paths": {"attraction": attraction}}
    _, boats = history(stage([[13, 28]], [[16, 15]], attack={"damage": 0}, **keys), [0, -9, -50])
    assert nearest[0] <= np.hypot(boats.x[:, 0] - 16, boats.y[:, 0] - 15).min() <= nearest[1]


@pytest.mark.parametrize("attraction", [False, True])
def test_a_boat_crosses_open_water_in_a_straight_line(attraction):
    _, boats = history(stage([[19, 27]], paths={"attraction": attraction}), [0, -50])
    across, down = boats.x[:, 0] - 19, boats.y[:, 0] - 27
    assert np.abs(across * 25 + down * 10).max() / np.hypot(10, 25) < 0.7


def test_boats_that_set_off_together_each_take_the_cheapest_route_over_their_own_map():
    shunned = [[50, 0], [0, 50], [50, 0], [0, 50]]
    rows = [[0, 0, 0, 0, *defenders, -50] for defenders in shunned]
    game = stage([[15, 28]] * 4, [[13, 15], [17, 15]], flag=(15, 2))
    match = start(game, rows)
    match.advance(1)
    for mover, route in enumerate(match.battle.routes):
        cost = np.maximum(10 + influence_map(match, mover), 10)
        cells = np.stack(cell_of(route[: match.battle.boats[mover].route_length], game), axis=1)
        assert path_cost(cost, cells) == pytest.approx(dijkstra(cost, (28, 15))[2, 15])
    assert match.battle.status[0].searches == 2


@pytest.mark.parametrize("attraction", [False, True])
def test_a_shared_search_gives_each_boat_the_very_route_that_it_would_take_alone(attraction):
    posts = [[x, y] for x in range(2, 32, 6) for y in (10, 17)]
    keys = {"flag": (26, 2), "paths": {"attraction": attraction}}
    fleet, single = (stage([[20, 28]] * count, posts, **keys) for count in (6, 1))
    searches = 0
    for seed in range(40):
        defenders = alike(np.random.default_rng(seed).integers(-5, 40, (6, len(posts))), seed + 99)
        match = start(fleet, [[0] * 6 + [*row, -50] for row in defenders])
        match.advance(1)
        searches += match.battle.status[0].searches
        for boat, route, row in zip(
            match.battle.boats, match.battle.routes, defenders, strict=False
        ):
            alone = start(single, [[0, *row, -50]])
            alone.advance(1)
            expected = alone.battle.routes[0, : alone.battle.boats[0].route_length]
            assert route[: boat.route_length].tolist() == expected.tolist()
        searches -= len(np.unique(defenders, axis=0))
    assert searches < 0, "boats with differing weights shared no search"
