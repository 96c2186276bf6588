"""Parts are judged on made-up games, in which each player's chance of a win is known."""

import numpy as np
import pytest

from searoom.arena.family import Part
from searoom.training import worths
from searoom.training.trial import Results


def measured(chances, budget, random):
    """Return the worths by name, and each round's players and seeds. The whole one scores half."""
    rounds = []

    def results(document, count):
        points = np.full((2, count), 0.5)
        if document["chance"] is not None:
            points = random.binomial(1, document["chance"], (2, count))
        return Results(points, points, 2.0 * points)

    def play(documents, seeds):
        rounds.append((len(documents), seeds))
        return [results(document, len(seeds)) for document in documents]

    parts = [Part(str(n), None, "", {"chance": chance}) for n, chance in enumerate(chances)]
    found = worths.measure_worths({"chance": None}, parts, budget, play)
    return {int(one.name): one for one in found}, rounds


@pytest.mark.parametrize("budget", [20, 23, 200])
def test_rounds_keep_the_budget_and_pass_over_what_is_told(budget):
    found, rounds = measured([None, 0, 0.5, 0.5], budget, np.random.default_rng(0))
    assert sum(players * len(seeds) for players, seeds in rounds) <= budget
    numbers = [number for _, seeds in rounds for number in seeds]
    assert numbers == list(range(len(numbers)))
    assert (found[0].finding, found[0].loss.games) == ("changed no game", len(rounds[0][1]))
    if budget == 200:
        assert (found[1].finding, found[1].loss.games) == ("needed", len(rounds[0][1]))
        assert max(found[2].loss.games, found[3].loss.games) > budget / 5


def test_rounds_find_more_than_equal_shares_and_are_seldom_wrong(monkeypatch):
    def counts():
        random = np.random.default_rng(0)
        runs = [measured([0.2] * 5 + [0.5] * 15, 210, random)[0] for _ in range(10)]
        told = np.array(
            [[not run[n].loss.low <= 0 <= run[n].loss.high for n in range(20)] for run in runs]
        )
        return told[:, :5].mean(), told[:, 5:].mean()

    found, wrong = counts()
    monkeypatch.setattr(worths, "FIRST_SHARE", 1)
    assert found > counts()[0] + 0.2
    assert wrong <= 0.05
