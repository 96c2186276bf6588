import numpy as np
import pytest

from searoom.spatial.kernels.sight import in_sight

from oracles import touches_blocked


@pytest.mark.parametrize("off_centre", [0, 0.49])
def test_sight_is_blocked_by_any_cell_that_the_line_touches(off_centre):
    random, seen = np.random.default_rng(1), set()
    for _ in range(600):
        is_open = random.random((7, 11)) > 0.15
        cells = random.choice(np.argwhere(is_open)[:, ::-1], 2)
        one, other = (cells + random.uniform(-off_centre, off_centre, (2, 2))).tolist()
        visible = in_sight(np.pad(is_open, 1).ravel(), 13, *one, *other)
        assert visible != touches_blocked(is_open, one, other)
        seen.add(visible)
    assert seen == {True, False}
