import itertools
import math

import numpy as np
import pytest

from searoom.errors import InputError
from searoom.spatial import Grid, find_objectives, stamp

from oracles import plateaus_that_are_peaks


def terraces(seed, shape=(14, 22)):
    return np.random.default_rng(seed).integers(-2, seed % 4, shape).astype(float)


def cells(values, *arguments, **options):
    return [objective.cell for objective in find_objectives(values, *arguments, **options)]


@pytest.mark.parametrize("seed", range(24))
def test_each_local_maximum_gets_one_objective_worth_the_maps_value(seed):
    values, terrain = terraces(seed), terraces(seed + 1) != -2 if seed % 2 else None
    objectives = find_objectives(values, terrain=terrain)
    peaks = plateaus_that_are_peaks(
        values if terrain is None else np.where(terrain, values, -np.inf)
    )
    assert len(objectives) == len(peaks)
    assert all(any(objective.cell in peak for objective in objectives) for peak in peaks)
    benefits = [objective.raw_benefit for objective in objectives]
    assert benefits == sorted((values[o.cell] for o in objectives), reverse=True)


@pytest.mark.parametrize("spacing", [2, 3.5, 9, math.inf])
def test_spacing_drops_only_those_too_close_to_a_better_one(spacing):
    values, kept = np.random.default_rng(0).random((30, 40)), []
    for cell in cells(values):
        kept += [cell] if all(math.dist(cell, other) >= spacing for other in kept) else []
    assert cells(values, spacing) == kept
    assert cells(values, spacing, most=1) == kept[:1]


def test_a_plateau_gets_its_middle_and_a_ring_a_cell_on_itself():
    values = np.zeros((20, 30))
    values[1:6, 2:9] = 2
    values[10:17, 20:27] = 1
    values[11:16, 21:26] = 0
    assert cells(values) == [(3, 5), (13, 20)]
    assert cells(np.ones((5, 7))) == [(2, 3)]


@pytest.mark.parametrize("seed", range(24))
def test_no_corner_is_favoured(seed):
    values, home = terraces(seed), np.array([3, 2])
    turned = cells(values[::-1, ::-1], 3, home=(21, 13) - home)
    assert cells(values, 3, home=home) == [(13 - row, 21 - column) for row, column in turned]


def test_mirror_images_tie_though_they_were_summed_in_another_order():
    for seed in range(50):
        points = np.random.default_rng(seed).integers(0, 32, (8, 2))
        values = stamp((32, 32), np.r_[points, 31 - points], 9)
        turned = cells(values, 8, home=(29, 28), most=3)
        assert cells(values, 8, home=(2, 3), most=3) == [(31 - r, 31 - c) for r, c in turned]


def test_a_level_ridge_is_one_objective_despite_rounding():
    for radius, weight in itertools.product((13, 14.3, 17), (0.1, 1, 7e5)):
        assert cells(stamp((21, 41), [(15, 10), (25, 10)], radius, weight)) == [(10, 20)]


def test_the_grid_sets_the_units_and_above_the_floor():
    values, grid = [[3, 0, 2, 0, 0, 0, -1, -2, -1]], Grid((1, 9), 10, (5, 5))
    assert [o.point for o in find_objectives(values, 20, grid=grid)] == [(5, 5), (25, 5), (85, 5)]
    assert cells(values, 21, grid=grid, above=0) == [(0, 0)]


def test_nan_is_named():
    with pytest.raises(InputError, match=r"cell \(0, 1\) is nan"):
        find_objectives([[1, np.nan]])


@pytest.mark.parametrize("bad", [math.nan, -math.nan, math.inf, math.nextafter(1e100, math.inf)])
def test_a_bad_value_is_named_wherever_it_lies(bad):
    maps = terraces(3, (3, 4)), np.full((3, 4), 1e100), np.full((3, 4), -math.inf)
    for good, cell, above in itertools.product(maps, np.ndindex(3, 4), (-math.inf, 0, math.inf)):
        values = good.copy()
        values[cell] = bad
        with pytest.raises(InputError, match=rf"cell \({cell[0]}, {cell[1]}\) is"):
            find_objectives(values, above=above, most=0)
