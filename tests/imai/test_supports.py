"""A tree simplified, run on its support and zoned from a list, against it on the whole grid."""

import functools

import numpy as np
import pytest

from searoom.arena.match import PlayerFactory
from searoom.arena.registry import open_scenario
from searoom.imai import grammar
from searoom.imai.features import ALL_TREES
from searoom.imai.genome import Genome
from searoom.imai.mapping import (
    LEAST_PEAK,
    draw_fixed_maps,
    evaluate,
    list_positive,
    read_entities,
    zone_listed,
)
from searoom.imai.player import Imai
from searoom.imai.setup import new_workspace
from searoom.imai.trees import BUILDABLE, CHOKEPOINT, FROM_HOME, UNSEEN, lowered
from searoom.jit import columns
from searoom.spatial import Influence, Product, find_objectives
from searoom.spatial.tree.nodes import maximum, minimum

SPOTS, OWN = Influence("neutral", radius=3), Influence("own", radius=12)
WRITTEN = [
    *(SPOTS * Influence(radius=9, falloff=name) for name in ("quadratic", "inverse", "constant")),
    Influence(radius=0) * FROM_HOME,
    SPOTS * (Influence("own", radius=12).smooth(2) + FROM_HOME.normalise()).smooth(),
    SPOTS * FROM_HOME.normalise().ramp(0.2, 0.6),
    (FROM_HOME - 0.1) / (1 + SPOTS) * BUILDABLE,
    SPOTS - 0.4,
    0.4 - SPOTS,
    SPOTS >= 0,
    (BUILDABLE >= 0) * SPOTS,
    (SPOTS - 0.5) * (OWN - 0.5),
    maximum(SPOTS - 0.5, 0) * (OWN - 0.1),
    maximum(SPOTS - 0.5, 0.1) * OWN,
    minimum(SPOTS, 2 * OWN) - 0.1,
    minimum(SPOTS, OWN) + 0.1,
    -2 * minimum(SPOTS - 0.5, OWN),
    CHOKEPOINT * BUILDABLE + 0 * SPOTS,
    (FROM_HOME + 1) * UNSEEN + 0 * OWN,
    (2 * FROM_HOME).curve([(0, 0), (0.5, 1), (1, -1)]) + OWN.curve([(0, 0), (1, 1), (2, 0)]),
]


@pytest.fixture(scope="module")
def midgame():
    match, players = open_scenario("lagoon/frontier").start(1, 1), [Imai(Genome()), Imai(Genome())]
    for _ in range(120):
        for seat, player in enumerate(players):
            if (orders := player.act(match.observe(seat))) is not None:
                match.give(seat, orders)
        match.advance(match.decision_ticks)
    return players[0], match.observe(0)


def random_code(random, depth):
    symbol = random.choice(np.flatnonzero((np.array(grammar.ARITIES) > 0) == (depth > 0)))
    below = (random_code(random, random.integers(depth)) for _ in range(grammar.ARITIES[symbol]))
    return [symbol, *(each for code in below for each in code)]


def test_the_listed_cells_and_their_peaks_are_those_of_the_whole_map(midgame):
    (player, view), random = midgame, np.random.default_rng(0)
    state, static_maps, bounded = player._state, player._static_maps, 0
    grown = [grammar.tree_of(random_code(random, 4)) for _ in range(60)]
    for tree in [*ALL_TREES.values(), *WRITTEN, *grown, *(SPOTS * tree for tree in grown)]:
        programs = lowered([tree.bind(player.genome.values)], keep=False)
        scene = programs, view.catalogue, static_maps, state.layers
        written, workspace = new_workspace(*scene, as_written=True), new_workspace(*scene)
        evaluate(written, 0, read_entities(state, written, view.entities))
        whole = written.slots[0]
        draw_fixed_maps.py_func(workspace)
        count = read_entities(state, workspace, view.entities)
        workspace.slots[:] = np.nan
        listed, is_in_range = list_positive(workspace, 0, count, 0.0)
        assert is_in_range
        assert workspace.support.cells[:listed].tolist() == np.flatnonzero(whole > 0).tolist()
        assert workspace.support.values[:listed].tolist() == whole[whole > 0].tolist()
        bounded += len(workspace.gates) > 0
        home = state.status[0].home_x, state.status[0].home_y
        for most in (1, 5):
            found = columns(workspace.zoning.zones)[
                : zone_listed(state, workspace, listed, 7.0, most)
            ]
            rules = {"above": LEAST_PEAK, "most": most, "grid": static_maps.grid, "home": home}
            assert found.tolist() == find_objectives(whole, 7, **rules)
    assert bounded > 80


def overflowing(tree):
    return Product((tree, 1e100, 1e100, 1e100, 1e100))


@pytest.mark.parametrize(
    ("tree", "plain"),
    [
        (SPOTS + 0 * overflowing(OWN), SPOTS),
        (CHOKEPOINT * (1 + overflowing(1 - CHOKEPOINT)), CHOKEPOINT),
        (minimum(CHOKEPOINT, 1 - overflowing(1 - CHOKEPOINT)), CHOKEPOINT),
    ],
)
def test_an_overflow_in_work_that_is_skipped_changes_no_cell(midgame, tree, plain):
    (player, view), found = midgame, []
    for one in tree, plain:
        scene = lowered([one], keep=False), view.catalogue, player._static_maps
        workspace = new_workspace(*scene, player._state.layers)
        draw_fixed_maps.py_func(workspace)
        count = read_entities(player._state, workspace, view.entities)
        listed, is_in_range = list_positive(workspace, 0, count, 0.0)
        assert is_in_range
        cells, values = workspace.support.cells[:listed], workspace.support.values[:listed]
        found.append(dict(zip(cells.tolist(), values.tolist(), strict=True)))
    assert found[0] == found[1] != {}


@pytest.mark.parametrize(("weight", "fixed_maps"), [(2, 1), (0, 0)])
def test_a_term_that_is_left_out_has_no_fixed_map(midgame, weight, fixed_maps):
    player, view = midgame
    programs = lowered([SPOTS + weight * (FROM_HOME.smooth() * OWN)], keep=False)
    workspace = new_workspace(programs, view.catalogue, player._static_maps, player._state.layers)
    assert len(workspace.bounds) - 1 - workspace.trees == fixed_maps


@pytest.mark.parametrize(("scenario", "period"), [("classic", 0), ("frontier", 2)])
def test_build_points_that_are_kept_play_as_those_that_are_found_in_every_turn(scenario, period):
    """A player with a build tree of its own keeps none."""
    game, seeds, outcomes = open_scenario(f"lagoon/{scenario}"), np.arange(2, dtype=np.uint64), []
    for trees in {}, {"build": ALL_TREES["build"]}:
        player = PlayerFactory("staged", functools.partial(Imai, Genome({"period": period}, trees)))
        outcomes.append(game.play([player, player], seeds, 1).tobytes())
    assert outcomes[0] == outcomes[1]
