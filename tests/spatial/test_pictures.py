import numpy as np
import pytest
from matplotlib import pyplot

from searoom import spatial
from searoom.spatial import Grid

from forest import random_world


@pytest.fixture(autouse=True)
def _close_figures():
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


def colour_at(figure, x, y):
    figure.canvas.draw()
    across, up = figure.axes[0].transData.transform((x, y))
    return np.asarray(figure.canvas.buffer_rgba())[-int(up) - 1, int(across), :3].astype(int)


def test_values_walls_a_path_and_objectives_stand_at_their_points():
    grid, values = Grid((6, 10), 10, (100, 0)), np.zeros((6, 10))
    values[1, 8], values[4, 2], values[1, 4] = 5, -5, 3
    terrain = values != 3
    objectives = [spatial.Objective(3, 7, 170, 30, 1)]
    figure = spatial.plot_map(
        values,
        grid=grid,
        terrain=terrain,
        path=[(5, 4), (5, 9)],
        objectives=objectives,
        title="$x^$",
    )
    high, low, wall, flat = (
        colour_at(figure, *p) for p in ((180, 10), (120, 40), (140, 10), (100, 0))
    )
    assert high[0] > high[2] + 50
    assert low[2] > low[0] + 50
    assert wall.tolist() == [138, 133, 120]
    assert flat.min() > 240
    assert colour_at(figure, 165, 50).max() < 120
    assert colour_at(figure, 171.2, 30).max() < 120


def test_a_tree_is_drawn_with_every_nodes_map_and_parents_above_children():
    tree = (spatial.Input("ramp").named("$x^$") - 2 * spatial.Terrain()).smooth()
    explanation = tree.explain(random_world(0))
    figure = spatial.plot_tree(explanation)
    figure.canvas.draw()
    heights = [axes.get_position().y0 for axes in figure.axes]
    assert heights[0] == heights[1] < heights[2] < heights[3]
    for axes, values in zip(figure.axes, explanation.maps, strict=True):
        assert np.ma.allequal(axes.images[0].get_array(), values)
