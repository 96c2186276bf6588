import numpy as np
import pytest

from searoom.arena.registry import open_scenario
from searoom.errors import InputError
from searoom.games.flag.fitness import Rewards, margin_fitness, paper_fitness
from searoom.games.flag.rules import Result
from searoom.jit import record_dtype

from staging import factory, stage


def results(*rows):
    return np.array([(*row, 0, 0, 0) for row in rows], record_dtype(Result))


def prepared(game, method, settings, seed=0):
    return game.family.training(method, settings, game.family.problem(seed, 0))


def train(game, method, games, seed=0, **settings):
    training = prepared(game, method, settings, seed)
    while games:
        matches = training.method.ask(games)
        training.method.tell(matches.ids, game.family.play(matches, [], training.jitter))
        games -= len(matches)
    return training.method.champions[0]


def fresh_win_rate(game, genome):
    return (game.play([factory(genome)], np.arange(500, dtype=np.uint64), 1)["winner"] == 0).mean()


def test_the_papers_fitness_is_its_formula():
    outcomes = results((0, 40, 3, 2, 0, 0, 0), (1, 20, 0, 5, 0, 0, 0), (0, 45, 1, 0, 0, 0, 0))
    fitness = paper_fitness(open_scenario("flag/line").scenario, Rewards(), 0, outcomes)
    assert fitness.tolist() == [1000 + 36 - 24 + 10, -60, 1000 + 12 + 5 + 100]


def test_the_barest_win_outscores_the_best_loss():
    outcomes = results((0, 50, 1, 13, 0.01, 1300, 1), (1, 50, 5, 0, 500, 0, 1.01))
    win, loss = margin_fitness(open_scenario("flag/two-rows").scenario, 0, outcomes)
    assert win > loss


@pytest.mark.parametrize(
    ("scenario", "expected"),
    [("line", (10, 12, 12)), ("screen", (10, 12, 12)), ("two-rows", (20, 5, 15))],
)
def test_the_paper_method_takes_the_papers_settings_for_each_scenario(scenario, expected):
    settings = prepared(open_scenario(f"flag/{scenario}"), "paper", {}).settings
    assert (settings["population"], settings["friend_weight"], settings["enemy_weight"]) == expected
    rates = [settings[key] for key in ("crossover", "mutation", "large_mutation", "elitism")]
    assert (rates, settings["jitter"]) == ([0.3, 0.1, 0.1, 0.1], 0)


def test_a_setting_overrides_the_scenarios_and_a_misspelt_one_is_refused():
    game = open_scenario("flag/two-rows")
    settings = prepared(game, "paper", {"Population": "10"}).settings
    assert (settings["population"], settings["enemy_weight"]) == (10, 15)
    with pytest.raises(InputError, match='Did you mean "population"'):
        prepared(game, "default", {"populaton": 5})


@pytest.mark.parametrize(("scenario", "least", "most"), [("line", 0.95, 1), ("screen", 0, 0.05)])
def test_how_often_ten_random_genomes_hold_a_winner(scenario, least, most):
    game, holds = open_scenario(f"flag/{scenario}"), []
    for seed in range(200):
        matches = prepared(game, "paper", {}, seed).method.ask(10)
        holds.append((game.family.play(matches, [], 0)["winner"] == 0).any())
    assert least <= np.mean(holds) <= most


def test_a_population_too_large_to_hold_is_refused():
    with pytest.raises(InputError, match="over the limit"):
        prepared(stage([[1, 1]] * 200), "default", {"islands": 256})


def test_the_default_method_finds_a_tactic_that_survives_moved_starts():
    game = open_scenario("flag/two-rows")
    assert fresh_win_rate(game, train(game, "default", 40_000)) > 0.8


@pytest.mark.parametrize("method", ["default", "paper", "random"])
def test_every_method_handles_one_boat_and_no_defenders(method):
    game = stage([[8, 27]])
    assert fresh_win_rate(game, train(game, method, 4000)) == 1
