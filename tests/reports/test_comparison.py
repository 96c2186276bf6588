import dataclasses

import numpy as np
import pytest
from coverage_checks import check_coverage
from scipy import stats

from searoom.evolution.method import Benchmark
from searoom.reports.benchmarks import progressions
from searoom.reports.comparison import comparisons
from searoom.reports.summary import Checkpoint, EarlyStop, RunSummary, Verdict


def run(method, seed, history, task="a", **settings):
    verdict = Verdict(
        1, {}, {}, {}, [Checkpoint(*point, 0, 1) for point in history.items()], None, None
    )
    terms = max(history), max(history), 1, verdict, None, [], task, 1, [""], ""
    return RunSummary("run", "Sea", method, settings, seed, *terms)


def test_a_longer_run_counts_as_it_stood_after_the_shorter_ones_games():
    runs = [run("a", 0, {50: 0.1, 100: 0.2}), run("b", 0, {40: 0.3, 80: 0.5, 160: 0.9})]
    (comparison,) = comparisons(runs)
    assert comparison.games == 100
    assert [entry.band.mean[-1] for entry in comparison.entries] == [0.2, 0.5]
    assert np.isnan(comparison.entries[1].lead.low).all()


def test_a_run_that_stopped_early_keeps_its_champion_to_the_end_of_its_budget():
    def stopped(seed, history):
        whole = run("a", seed, history)
        verdict = dataclasses.replace(whole.verdict, early_stop=EarlyStop(300, 2000, 2000))
        return dataclasses.replace(whole, verdict=verdict)

    quick, slow = stopped(0, {1: 0.2, 8: 1.0}), stopped(1, {10: 0.1, 80: 0.99})
    (comparison,) = comparisons([quick, slow, run("b", 0, {75: 0.3, 300: 0.5, 600: 0.9})])
    assert (comparison.games, comparison.left_out) == (300, [])
    assert [entry.band.mean[-1] for entry in comparison.entries] == [0.995, 0.5]
    assert comparisons([quick, slow])[0].games == 80


def test_evenly_spread_seeds_get_students_interval():
    rates = np.linspace(0.5, 0.7, 4)
    runs = [run("a", seed, {100: rate}) for seed, rate in enumerate(rates)]
    runs += [run("b", seed, {100: rate - 0.25}) for seed, rate in enumerate(rates)]
    first, second = comparisons(runs)[0].entries
    low, high = stats.ttest_1samp(rates, 0).confidence_interval()
    assert (*first.band.low, *first.band.high) == pytest.approx((low, high))
    assert second.lead.mean == pytest.approx(-0.25)
    assert second.lead.high - second.lead.low == pytest.approx(2**0.5 * (high - low))


# Each with its mean.
CHAMPIONS = {
    "alike": (lambda random, seeds: random.beta(14, 6, seeds), 0.7),
    "near the top": (lambda random, seeds: random.beta(9, 1, seeds), 0.9),
    "judged briefly": (lambda random, seeds: random.binomial(16, 0.6, seeds) / 16, 0.6),
    "solved or not": (lambda random, seeds: 0.02 + 0.96 * (random.random(seeds) < 0.8), 0.788),
}


@pytest.mark.parametrize("seeds", [2, 3, 5, 10])
@pytest.mark.parametrize("kind", CHAMPIONS)
def test_means_and_leads_over_seeds_cover_the_truth(kind, seeds):
    random, (draw, truth) = np.random.default_rng(0), CHAMPIONS[kind]
    draw_first, first_truth = CHAMPIONS["alike"]
    means, leads = [], []
    for _ in range(300):
        runs = [run("a", n, {9: rate}) for n, rate in enumerate(draw_first(random, seeds))]
        runs += [run("b", n, {9: rate}) for n, rate in enumerate(draw(random, seeds))]
        entry = comparisons(runs)[0].entries[1]
        means.append(np.ravel(entry.band))
        leads.append(np.ravel(entry.lead))
    assert 0 <= np.min(means) <= np.max(means) <= 1
    widest = 3 if seeds > 3 else 10  # Student's own is 6.5 times the ideal at two seeds
    check_coverage(means, truth, widest)
    check_coverage(leads, truth - first_truth, widest)


def test_runs_are_grouped_by_task_and_settings_and_a_seed_counts_once():
    runs = [run("a", 0, {9: 0}, size=1, step=2), run("a", 0, {9: 0}, size=1, step=2)]
    runs += [run("a", 1, {9: 1}, size=3, step=2), run("a", 0, {9: 1}, task="elsewhere")]
    (comparison,) = comparisons(runs)
    assert {e.label: e.seeds for e in comparison.entries} == {"a size=1": [0], "a size=3": [1]}
    assert comparison.left_out == ["run"]


def test_a_run_with_no_champion_judged_by_then_is_named_as_left_out():
    (comparison,) = comparisons([run("a", 0, {9: 0}), run("b", 0, {10: 1, 80: 1})])
    assert ([entry.label for entry in comparison.entries], comparison.left_out) == (["a"], ["run"])


def test_a_cycle_shows_in_the_short_average_and_not_in_the_long():
    phases = [n // 50 % 2 for n in range(1000)]
    rows = [
        Benchmark(n, 25 * n, 0, "foe", 5, phase, 100.0, {"small": 30.0 * phase, "big": 10.0})
        for n, phase in enumerate(phases)
    ]
    progression = progressions(rows, 25_000)[0]
    assert np.ptp(progression.short.wins["foe"]) == 1
    assert np.ptp(progression.long.wins["foe"][20:-20]) < 0.3
    assert (progression.short.mix["big"].min(), progression.short.mix["big"].max()) == (0.25, 1)
    assert progression.long.scores["foe"] == pytest.approx(100)
