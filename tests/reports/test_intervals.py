import numpy as np
import pytest
from coverage_checks import LEAST_COVERAGE, check_coverage
from scipy import stats

from searoom.papers.findings import over_seeds
from searoom.papers.paper_figures import seeds_figure
from searoom.reports.intervals import MeanScore, WinRate
from searoom.reports.summary import TuneVerdict

TRIALS = 500


def rates(found):
    return [(one.rate, one.low, one.high) for one in found]


def means(found):
    return [(one.mean, one.low, one.high) for one in found]


@pytest.mark.parametrize(("wins", "games"), [(0, 500), (15, 15), (50, 100), (900, 1000)])
def test_the_interval_is_wilsons(wins, games):
    rate, expected = (
        WinRate.of(wins, games),
        stats.binomtest(wins, games).proportion_ci(method="wilson"),
    )
    assert (rate.low, rate.high) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("games", [1, 2, 4, 8, 15, 30, 100, 1000])
def test_a_win_rate_covers_every_true_rate_and_is_no_wider_than_the_exact_one(games):
    """As `match`, a verdict, a checkpoint, `explore` and the papers' counts print it."""
    wins, truths = np.arange(games + 1), np.linspace(0, 1, 2001)[:, None]
    _, low, high = np.transpose(rates(WinRate.of(won, games) for won in wins.tolist()))
    covered = stats.binom.pmf(wins, games, truths) * ((low <= truths) & (truths <= high))
    assert covered.sum(axis=1).min() >= LEAST_COVERAGE
    exact = stats.binomtest(games // 2, games).proportion_ci()
    assert (high - low).max() <= exact.high - exact.low


@pytest.mark.parametrize("games", [4, 24, 200])
@pytest.mark.parametrize("odds", [(0.4, 0.2, 0.4), (0.9, 0.08, 0.02), (0.1, 0.6, 0.3)])
def test_a_score_with_draws_covers_the_truth(odds, games):
    points = np.random.default_rng(0).multinomial(games, odds, TRIALS) @ (1, 0.5, 0)
    found = rates(WinRate.of(won, games) for won in points.tolist())
    check_coverage(found, odds[0] + odds[1] / 2, 1.8)


@pytest.mark.parametrize("is_luck_shared", [False, True])
@pytest.mark.parametrize("chances", [(0.7, 0.4), (0.98, 0.3)])
def test_a_score_on_the_same_starts_covers_the_truth(chances, is_luck_shared):
    luck = np.random.default_rng(0).random((TRIALS, 100, 1 if is_luck_shared else 2))
    wins = (luck < chances).sum(axis=1).tolist()
    found = rates(WinRate.of(a, 100).on_same_starts_as(WinRate.of(b, 100)) for a, b in wins)
    check_coverage(found, (1 + chances[0] - chances[1]) / 2, 2.3)


@pytest.mark.parametrize("chance", [0.05, 0.5, 0.9])
@pytest.mark.parametrize("wins", [0, 20])
def test_a_score_against_one_repeated_game_covers_the_truth_and_is_narrow(chance, wins):
    repeated = WinRate.of(wins, 20, independent_games=1)
    varied = np.random.default_rng(0).binomial(20, chance, TRIALS).tolist()
    scores = [WinRate.of(won, 20).on_same_starts_as(repeated) for won in varied]
    truth = (1 + chance - wins / 20) / 2
    assert np.mean([score.low <= truth <= score.high for score in scores]) >= 0.92
    assert max(score.high - score.low for score in scores) < 0.5


def test_a_pooled_rate_covers_the_mean_of_unequal_rates():
    wins = np.random.default_rng(0).binomial(24, (0.2, 0.6, 0.9, 1), (TRIALS, 4)).tolist()
    found = rates(WinRate.pooled(WinRate.of(won, 24) for won in row) for row in wins)
    check_coverage(found, 0.675, 1.5)


def test_repeats_keep_their_weight_in_a_pooled_rate_and_add_no_evidence():
    few, many = (
        WinRate.pooled([WinRate.of(games, games, 1), WinRate.of(0, games, 1)]) for games in (1, 500)
    )
    assert rates([few]) == rates([many])
    mixed = WinRate.pooled([WinRate.of(100, 100, 1), WinRate.of(50, 100)])
    assert (mixed.rate, mixed.independent_games < 4) == (0.75, True)


# Each with its mean, and the widest that its interval may be, in ideal widths.
SCORES = {
    "won or lost": (lambda random, size: 1.0 * (random.random(size) < 0.9), 0.9, 1.4),
    "seldom won": (lambda random, size: 1.0 * (random.random(size) < 0.02), 0.02, 2.2),
    "with draws": (lambda random, size: random.choice([0, 0.5, 1, 1], size), 0.625, 1.4),
    "plus or minus": (lambda random, size: random.choice([-1.0, 1, 1], size), 1 / 3, 1.4),
    "normal": (lambda random, size: random.normal(-5, 2, size), -5, 1.7),
    "exponential": (lambda random, size: -random.exponential(3, size), -3, 2.2),
    "lognormal": (lambda random, size: random.lognormal(0, 1, size), np.exp(0.5), 2.2),
    "a count": (lambda random, size: 1.0 * random.poisson(0.7, size), 0.7, 2),
}


@pytest.mark.parametrize("games", [8, 15, 100])
@pytest.mark.parametrize("kind", SCORES)
def test_a_mean_score_covers_the_truth(kind, games):
    draw, truth, widest = SCORES[kind]
    samples = draw(np.random.default_rng(0), (TRIALS, games)).tolist()
    check_coverage(means(map(MeanScore.of, samples)), truth, widest)


@pytest.mark.parametrize(("games", "noise"), [(100, 0), (100, 1), (500, 0)])
def test_a_mean_score_covers_a_rare_large_prize(games, noise):
    random = np.random.default_rng(0)
    samples = 50 * (random.random((TRIALS, games)) < 0.03) + random.normal(
        0, noise, (TRIALS, games)
    )
    check_coverage(means(map(MeanScore.of, samples.tolist())), 1.5, 2.2)


@pytest.mark.parametrize(("loss", "win"), [(-1, 1), (0, 100), (-10, 3)])
def test_the_untuned_scores_show_what_a_tuned_player_that_never_lost_could_lose(loss, win):
    has_won = np.random.default_rng(0).random((TRIALS, 2, 15)) < [[0.88], [0.5]]
    played = np.where(has_won, win, loss).tolist()
    found = [TuneVerdict.of({"tuned": a, "untuned": b}).scores["tuned"] for a, b in played]
    check_coverage(means(found), loss + 0.88 * (win - loss), 1.8)


@pytest.mark.parametrize("games", [8, 15, 100])
@pytest.mark.parametrize("odds", [(0.5, 0.4, 0.1), (0.9, 0.1, 0), (0.02, 0.92, 0.06)])
def test_the_lead_between_two_players_covers_the_truth(odds, games):
    leads = np.random.default_rng(0).choice([1.0, 0.0, -1.0], (TRIALS, games), p=odds)
    played = ({"tuned": row.tolist(), "untuned": (-row).tolist()} for row in leads)
    found = [TuneVerdict.of(one, are_leads=True).scores["tuned"] for one in played]
    check_coverage(means(found), odds[0] - odds[2], 2.5)


@pytest.mark.parametrize("wins", [0, 14, 15])
def test_wins_and_losses_get_the_exact_binomial_interval(wins):
    score = MeanScore.of([1] * wins + [0] * (15 - wins))
    exact = stats.binomtest(wins, 15).proportion_ci()
    assert (score.low, score.high) == pytest.approx(tuple(exact))


def test_an_exact_function_has_an_exact_score():
    score = TuneVerdict.of({"tuned": [-0.016] * 15, "untuned": [-4.6] * 15}).scores["tuned"]
    assert (score.low, score.high) == pytest.approx((-0.016, -0.016))


@pytest.mark.parametrize("seeds", [2, 5, 30])
def test_the_papers_changes_over_seeds_cover_the_truth(seeds):
    samples = np.random.default_rng(0).normal(400, 300, (TRIALS, seeds))
    check_coverage(means(map(over_seeds, samples)), 400, 6 if seeds == 2 else 1.8)


@pytest.mark.parametrize("is_share", [True, False])
def test_the_band_of_benchmarks_over_seeds_covers_the_truth(is_share):
    random, steps = np.random.default_rng(0), np.arange(TRIALS)
    runs = (
        random.binomial(45, 0.9, (5, TRIALS)) / 45
        if is_share
        else random.gamma(9, 0.1, (5, TRIALS))
    )
    (axes,) = seeds_figure(steps, {"wins": runs}, ("", ""), is_share=is_share).axes
    across, up = axes.collections[0].get_paths()[0].vertices.T
    ends = [(up[across == step].min(), up[across == step].max()) for step in steps]
    check_coverage(np.column_stack([runs.mean(axis=0), ends]), 0.9, 2.5)
