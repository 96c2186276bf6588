import math

import numpy as np
import pytest

from searoom.papers.claims import Claim, Estimate, grade


def near_25(median):
    return grade(15 <= median <= 35, median < math.inf)


@pytest.mark.parametrize(
    ("estimate", "verdict", "possible"),
    [
        (Estimate(25, 20, 30), "holds", ["holds"]),
        (Estimate(30, 20, 40), "undecided", ["holds", "partly"]),
        (Estimate(50, 5, 60), "undecided", ["holds", "partly"]),
        (Estimate(50, 40, math.inf), "undecided", ["partly", "fails"]),
        (Estimate(math.inf, math.inf, math.inf), "fails", ["fails"]),
    ],
)
def test_a_claim_is_decided_only_if_its_whole_interval_agrees(estimate, verdict, possible):
    claim = Claim.judged("", "", "", "", near_25, estimate)
    assert (claim.verdict, claim.possible) == (verdict, possible)


@pytest.mark.parametrize("count", [3, 6, 30, 200])
def test_the_interval_of_a_median_covers_it(count):
    samples = np.random.default_rng(count).exponential(size=(500, count)).tolist()
    estimates = list(map(Estimate.median_of, samples))
    covered = np.mean([low <= math.log(2) <= high for _, low, high in estimates])
    assert covered >= 0.93
    assert count < 30 or covered <= 0.985
