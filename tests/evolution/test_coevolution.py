"""The methods for two players, on toy games whose best play is known."""

import functools
import itertools

import numpy as np
import pytest

from searoom.errors import InputError
from searoom.evolution import Champion, Generation, Genetic, Gradient, Problem, Space, search
from searoom.evolution.annealed_nes import AnnealedGradient, BriefGradient
from searoom.evolution.generational import Breeding, two_populations
from searoom.evolution.hall_of_fame import MAX_MEMBERS, HallOfFame
from searoom.evolution.interleaving import Interleaved
from searoom.evolution.league import Breeders, League, LeagueSettings
from searoom.evolution.method import Measures
from searoom.evolution.scripts import ScriptedMethod
from searoom.evolution.steady_state import SteadyState, SteadyStateSettings, shared_fitness
from searoom.genes import Gene, GeneTable, levels_from_bits

GENES = [Gene(name, 0, 1, bits=6) for name in "abcd"]
SPACE = Space.of_genes(GENES)
TABLES = [GeneTable(1, 4, 0, 63), GeneTable(2, 2, 0, 63)]
# An outcome is the first seat's lead.
SEATS = [
    Measures(lambda lead: lead, lambda lead: (1 + np.sign(lead)) / 2),
    Measures(lambda lead: -lead, lambda lead: (1 - np.sign(lead)) / 2),
]
RIVAL = np.full(4, 7)


def steady_state(seed=0, **settings):
    decode = functools.partial(levels_from_bits, GENES)
    return SteadyState(Problem([SPACE], SEATS, seed), 24, decode, SteadyStateSettings(**settings))


def searching(breeder, spaces=(SPACE,), rivals=0, **settings):
    script = search(Problem(spaces, SEATS, 0, rivals), breeder, **settings)
    return ScriptedMethod(script, SEATS[0].fitness, len(spaces))


def league():
    searches = AnnealedGradient, BriefGradient
    breeders = Breeders(*(functools.partial(nes, population=16) for nes in searches))
    settings = LeagueSettings(lineages=2, survivors=1, exploiters=2, games_each=1, youth=1)
    scripts = League(Problem([SPACE], SEATS, 0), breeders, breeders, settings).scripts()
    return Interleaved(scripts, SEATS[0].fitness)


def populations():
    problem = Problem(list(map(Space.of_table, TABLES)), SEATS, 0)
    script = two_populations(problem, TABLES, Breeding(population=20, starts=5, mutation=0.5))
    return ScriptedMethod(script, SEATS[0].fitness, 2)


METHODS = {
    "steady state": steady_state,
    "two populations": populations,
    "league": league,
    "gradient": lambda: searching(Gradient),
    "genetic, two sides": lambda: searching(Genetic, list(map(Space.of_table, TABLES))),
}
every_method = pytest.mark.parametrize("name", METHODS)


def seated(matches):
    """Return [seat, match, gene]."""
    return np.array(
        [
            [RIVAL if place < 0 else genomes[place].ravel() for place in places]
            for genomes, places in matches.lineups
        ],
        float,
    )


def nearer_to_40(matches):
    first, second = np.abs(seated(matches) - 40).sum(axis=2)
    return second - first


def drive(method, games, play=nearer_to_40, at_once=10**9):
    asked, news = [], []
    while games:
        asked.append(method.ask(min(games, at_once)))
        news += method.tell(asked[-1].ids, play(asked[-1]))
        games -= len(asked[-1])
    return np.concatenate(list(map(seated, asked)), axis=1), news


@every_method
def test_every_side_closes_in_on_the_best_play(name):
    method = METHODS[name]()
    drive(method, 12_000)
    assert max(np.abs(champion - 40).sum() for champion in method.champions) <= 10


@every_method
def test_how_outcomes_are_cut_up_and_ordered_changes_nothing(name):
    whole, _ = drive(METHODS[name](), 1500)
    method, random, owed, asked = METHODS[name](), np.random.default_rng(0), [], []
    while sum(map(len, asked)) < 1500:
        while matches := method.ask(int(random.integers(1, 4))):
            owed.append(matches)
            asked.append(matches)
        matches = owed.pop(random.integers(len(owed)))
        method.tell(matches.ids, nearer_to_40(matches))
    assert np.array_equal(np.concatenate(list(map(seated, asked)), axis=1)[:, :1500], whole)


@every_method
def test_a_game_of_nothing_but_draws_is_survived(name):
    _, news = drive(METHODS[name](), 3000, lambda matches: np.zeros(len(matches)))
    assert {item.best_fitness for item in news if isinstance(item, Generation)} == {0}


def test_a_win_is_shared_among_all_who_beat_that_opponent():
    beat = np.array([[0, 1, 1, 0], [0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 1, 0]], bool)
    assert shared_fitness(beat) == pytest.approx([1 + 1 / 3, 1 / 3, 1, 1 / 3])


@pytest.mark.parametrize("window", [1, 8, 60])
def test_the_queue_holds_a_window_of_matches_and_refills_in_order(window):
    method = steady_state(window=window, population=40)
    asked = list(iter(lambda: method.ask(1) or None, None))
    assert len(asked) == window
    for matches in asked[1:]:
        method.tell(matches.ids, nearer_to_40(matches))
    assert not method.ask(1)
    method.tell(asked[0].ids, nearer_to_40(asked[0]))
    assert len(list(iter(lambda: method.ask(1) or None, None))) == window
    with pytest.raises(InputError, match="told twice"):
        method.tell(asked[0].ids, nearer_to_40(asked[0]))


def test_a_window_that_would_waste_most_matches_is_refused():
    with pytest.raises(InputError, match="Raise the population"):
        SteadyStateSettings.checked({"window": 128}, "settings")


def test_a_side_that_has_no_genes_of_its_own_is_refused():
    with pytest.raises(InputError, match="side"):
        next(Problem([SPACE], SEATS, 0).meet(RIVAL[None], [RIVAL], side=1))


def test_a_side_that_is_far_ahead_breeds_less_often():
    method = searching(Genetic, list(map(Space.of_table, TABLES)), season=20)
    _, news = drive(method, 5000, lambda matches: np.ones(len(matches)))
    ahead, behind = np.bincount([item.side for item in news if isinstance(item, Generation)])
    assert 3 * ahead < behind


def test_specialists_follow_their_own_fitness_until_the_first_play_off():
    told = []

    class Listener(Genetic):
        def tell(self, fitness):
            told.append(fitness[0])
            super().tell(fitness)

    seats = [Measures(np.ones_like, np.ones_like, np.zeros_like)] * 2
    script = search(Problem([SPACE], seats, 0), Listener, lineages=2, specialists=1, season=2)
    drive(ScriptedMethod(script, np.ones_like), 600)
    assert told[:8] == [0, 1, 0, 1, 1, 1, 1, 1]


def test_the_better_specialist_survives_though_the_others_beat_it():
    levels = iter([0, 10, 38, 40])

    class Fixed:
        def __init__(self, space, random):
            self.genomes = np.full((2, 4), next(levels))
            self.ask, self.tell, self.best = lambda: self.genomes, len, lambda: self.genomes[0]

    method = searching(Fixed, lineages=4, specialists=2, season=1, games_each=1, play_off=2)
    drive(method, 4 * 2 + 4 * 2)
    assert method.ask(10**9).lineups[0].genomes[:4, 0].tolist() == [40, 40, 10, 10]


def test_lineages_are_halved_down_to_the_survivors():
    method, sizes = searching(Genetic, lineages=8, season=1, games_each=2), []
    for _ in range(10):
        matches = method.ask(10**9)
        method.tell(matches.ids, nearer_to_40(matches))
        sizes.append(len(matches))
    assert sizes[::2] == [8 * 32 * 2, 4 * 32 * 3, *[2 * 32 * 4] * 3]


def test_five_are_benchmarked_after_every_25_evaluations_and_it_changes_nothing():
    (games, news), (unwatched, _) = (
        drive(steady_state(), 250),
        drive(steady_state(benchmarked=0), 250),
    )
    assert [len(item.sample) for item in news if isinstance(item, Generation)] == [5] * 10
    assert np.array_equal(games, unwatched)


def test_the_steady_state_replaces_one_player_at_a_time():
    games, _ = drive(steady_state(flips=12), 1000)
    assert 200 <= len(np.unique(games.reshape(-1, 4), axis=0)) <= 25 + 1000 // 5


def test_each_individual_of_two_populations_plays_five_games_or_more():
    matches = populations().ask(10**9)
    assert len(matches) == 2 * 20 * 5
    assert [np.bincount(lineup.places).min() >= 5 for lineup in matches.lineups] == [True, True]


def test_a_generation_shares_opponents_and_seeds_and_takes_both_seats():
    matches = searching(Gradient, games_each=4).ask(10**9)
    first, second = seated(matches).reshape(2, -1, 4, 4)
    assert (matches.seeds.reshape(-1, 4) == matches.seeds[:4]).all()
    assert (second[:, ::2] == second[0, ::2]).all()
    assert (first[:, 1::2] == first[0, 1::2]).all()
    assert (first[:, 0] == second[:, 1]).all()


def test_without_self_play_every_game_is_against_a_rival():
    games, _ = drive(searching(Gradient, rivals=1, self_play=False), 3000)
    assert (games == RIVAL).all(axis=2).any(axis=0).all()
    with pytest.raises(InputError, match="--against"):
        searching(Gradient, self_play=False)


def test_a_play_off_keeps_the_champion_when_the_breeder_has_lost_its_way():
    class Wanderer(Gradient):
        turns = itertools.count()

        def best(self):
            return np.full(4, 40 if next(self.turns) < 2 else 10)

    _, news = drive(searching(Wanderer, season=2), 3000)
    crowned = [item.genome.tolist() for item in news if isinstance(item, Champion)]
    assert len(crowned) > 8
    assert crowned[-1] == [40] * 4


def test_the_hall_draws_those_who_are_hard_to_beat_and_forgets_no_one():
    hall, random = HallOfFame(), np.random.default_rng(0)
    for number in range(3):
        hall.induct(np.array([number]))
    for _ in range(20):
        hall.note(hall.members, np.array([1.0, 0.5, 0.0]))
    beaten, even, feared = np.bincount(hall.draw(random, 1000, 2))
    assert 0 < 2 * beaten < even < feared / 2
    assert np.bincount(hall.draw(random, 300, 0)).tolist() == [100] * 3


def test_a_full_hall_drops_its_tamest_member_but_never_a_rival():
    hall = HallOfFame([0])
    for number in range(MAX_MEMBERS):
        hall.induct(np.array([number]))
    hall.note(hall.at([0, 0, 8]), np.ones(3))
    hall.induct(np.array([-1]))
    assert hall.members[0] == 0
    assert {int(member[0]) for member in hall.members[1:]} == {-1, *range(MAX_MEMBERS)} - {7}
