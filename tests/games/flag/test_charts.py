from dataclasses import replace

import numpy as np
import pytest
from levels_shown import TOWER, behind_rocks, covered, level, played, raid
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb

from searoom.games.flag import charts
from searoom.games.flag.level_charts import cone_outline
from searoom.games.sea.chart import is_clear


def colour_reader(figure):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1, :, :3] / 255

    def count(colour, x, y, radius=8, within=0.1):
        column, row = figure.axes[0].transData.transform((x, y)).astype(int)
        patch = pixels[row - radius : row + radius, column - radius : column + radius]
        return (np.abs(patch - to_rgb(colour)).max(axis=2) < within).sum()

    return count


def test_a_still_cone_covers_what_the_rules_let_it_fire_at():
    game = level({"type": "lookout", "at": (11, 3), "facing": 160}, time_limit=1)
    outline = cone_outline(played(game), 1, 0, TOWER["arc"])
    expected = dict(covered(game, (11, 3), 160, TOWER))
    assert {point: outline.contains_point(point) for point in expected} == expected
    assert sum(expected.values()) > 25


def test_land_cuts_a_plain_defenders_range_short():
    count = colour_reader(charts.tracks_chart(behind_rocks()))
    assert count(charts.SEA, 12.5, 10.2, 2, within=0.01) == 16
    assert count(charts.SEA, 15.5, 5.5, 2, within=0.01) == 0


def test_a_patrols_route_is_shown_round_the_land():
    route, chart = raid().pieces[5].orders.patrol, level().rules.chart
    assert route[0] == (21, 5)
    assert (21, 13) in route
    for start, end in zip(route, [*route[1:], route[0]], strict=True):
        assert is_clear(chart, *map(float, (*start, *end)))


@pytest.mark.parametrize("has_plans", [True, False])
def test_a_levels_picture_has_each_flag_and_the_escorted_boat(has_plans):
    replay = raid() if has_plans else replace(raid(), plans=None)
    leak = charts.Leak(np.zeros((2, 2)), (0, 0), 1)
    count = colour_reader(charts.leak_chart(replay, [leak], []))
    assert all(count(charts.GOLD, *point) > 20 for point in [(3, 8), (4, 3), (2, 13)])
    assert count(charts.GOLD, 6, 16) == 0
    assert len(charts.marks_in_words([replay])) == 4 + has_plans


def test_ways_that_cross_side_by_side_share_a_callout():
    leak = charts.Leak(np.zeros((2, 2)), (0, 0), 1)
    figure = charts.leak_chart(raid(), [leak], [(15, 9), (18, 9), (16, 9)])
    assert [text.get_text() for text in figure.axes[0].texts[-2:]] == ["1, 3", "2"]
