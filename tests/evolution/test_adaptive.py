"""`tune`'s methods on functions whose true values are known."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from searoom import Choice, Gene
from searoom.evolution import Gradient, Problem, Space, search
from searoom.evolution.penalties import Penalties
from searoom.evolution.scripts import ScriptedMethod
from searoom.training.methods import MethodSpec
from searoom.training.scoring import as_outcomes
from searoom.training.study import ALONE, SEATS, Study

PROBLEMS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/tuning_problems.py"))
SEEDS = range(200, 220)


def drive(method, games, score):
    """Return every score. `score` takes a genome for each seat."""
    scores = []
    while len(scores) < games:
        matches = method.ask(games - len(scores))
        seated = [genomes[places] for genomes, places in matches.lineups]
        scores += map(score, *seated)
        method.tell(matches.ids, as_outcomes(scores[-len(matches) :]))
    return scores


def solve(name, games, seed, players=1, method="default"):
    """Return the true values of the start and of the result, and every score."""
    random = np.random.default_rng(seed)
    task = PROBLEMS[name](random)
    genes = [Gene(f"x{n}", 0, 1, default=value) for n, value in enumerate(task.start)]
    tuner = Study(genes, players, MethodSpec(method), {}, seed).method

    def score(*genomes):
        values = [task.value(genome / 1023) for genome in genomes]
        if players == 1:
            return task.noise(values[0], random)
        ours, theirs = (value / (1 - value) for value in values)
        return 2 * task.noise(ours / (ours + theirs), random) - 1

    scores = drive(tuner, games, score)
    return task.value(task.start), task.value(tuner.champions[0] / 1023), scores


@pytest.mark.parametrize(
    ("name", "games", "players", "least"),
    [
        ("win_loss", 300, 1, 0.70),
        ("win_loss", 3000, 1, 0.78),
        ("smooth", 3000, 1, -0.3),
        ("win_loss", 1000, 2, 0.75),
    ],
)
def test_it_climbs_through_noise(name, games, players, least):
    assert np.mean([solve(name, games, seed, players)[1] for seed in SEEDS]) >= least


@pytest.mark.parametrize("players", [1, 2])
def test_optimal_defaults_are_kept(players):
    runs = [solve("already_optimal", 1000, seed, players) for seed in SEEDS]
    assert sum(start - end > 0.03 for start, end, _ in runs) <= 1


@pytest.mark.parametrize("name", ["optimal_at_a_kink", "optimal_at_the_ends", "optimal_but_weak"])
def test_optimal_defaults_are_mostly_kept_where_pairs_mislead(name):
    runs = [solve(name, 1000, seed) for seed in SEEDS]
    assert sum(start - end > 0.03 for start, end, _ in runs) <= 2


@pytest.mark.parametrize("method", ["default", "ma-es", "random"])
@pytest.mark.parametrize("games", [40, 100, 137, 200])
def test_an_exact_function_gives_the_best_that_was_played(method, games):
    _, end, scores = solve("sphere", games, 0, method=method)
    assert end == max(scores)


def test_it_leaves_a_noisy_plateau_for_a_distant_hill():
    random = np.random.default_rng(0)
    genes = [Gene(name, 0, 1, default=0) for name in "xy"]
    method = Study(genes, 1, MethodSpec("default"), {}, 0).method
    drive(method, 300, lambda genome: 10 * (genome > 700).all() + random.standard_normal())
    assert (method.champions[0] > 700).all()


def test_it_finds_the_best_choices_by_wins_and_losses():
    genes = [Choice("a", list("pqrs"), "p"), Choice("b", [False, True], False), Gene("x", 0, 1)]

    def found(seed):
        random, study = (
            np.random.default_rng(seed),
            Study(genes, 1, MethodSpec("default"), {}, seed),
        )

        def score(genome):
            values = study.parameters(genome)
            return float(random.random() < 0.3 + 0.3 * (values["a"] == "r") + 0.2 * values["b"])

        drive(study.method, 2000, score)
        best = study.parameters(study.method.champions[0])
        return (best["a"], best["b"]) == ("r", True)

    assert sum(map(found, range(10))) >= 9


@pytest.mark.parametrize("value", [0.0, -1e100, 1e100])
def test_a_constant_score_changes_nothing(value):
    study = Study([Gene("x", 0, 1, default=0.3)], 1, MethodSpec("default"), {}, 0)
    drive(study.method, 3000, lambda _: value)
    assert study.parameters(study.method.champions[0]) == {"x": 0.3}


@pytest.mark.parametrize("scale", [1e-90, 1e90])
def test_the_scale_of_the_scores_does_not_matter(scale):
    random, study = (
        np.random.default_rng(0),
        Study(Gene("x", 0, 1), 1, MethodSpec("default"), {}, 0),
    )
    drive(study.method, 2000, lambda g: scale * (random.normal() - (g[0] / 100 - 8) ** 2 / 5))
    assert study.method.champions[0][0] == pytest.approx(800, abs=60)


def searching(seats, **settings):
    problem = Problem([Space(np.zeros(4, int), np.full(4, 1000))], seats, 0)
    script = search(problem, Gradient, **settings)
    return ScriptedMethod(script, seats[0].fitness, prepare=Penalties(len(seats)))


def height(genome):
    return -float(np.abs(genome - 700).sum())


def test_a_search_that_ends_in_its_first_generation_gives_the_fittest_so_far():
    method = searching([ALONE], lineages=4)
    assert max(drive(method, 200, height)) == height(method.champions[0])
    method = searching(SEATS, lineages=4)
    drive(method, 200, lambda first, second: height(first) - height(second))
    assert height(method.champions[0]) > -500


def test_generations_after_a_searchs_last_play_off_count():
    method = searching([ALONE], season=6)
    drive(method, 2 * (72 + 5 * 24) + 3 * 12, height)
    crowned = height(method.champions[0])
    drive(method, 2 * 5 * 24, height)
    assert height(method.champions[0]) > crowned
