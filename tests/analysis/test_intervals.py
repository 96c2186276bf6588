import pytest
from scipy import stats

from searoom.analysis.intervals import WinRate


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (1, 1), (0, 500), (3, 10), (499, 500)])
def test_the_interval_is_wilsons(wins, games):
    rate, expected = (
        WinRate.of(wins, games),
        stats.binomtest(wins, games).proportion_ci(method="wilson"),
    )
    assert (rate.low, rate.high) == pytest.approx(tuple(expected))
