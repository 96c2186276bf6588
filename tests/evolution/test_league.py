"""The league, on a toy game in which a genome's first gene is its mix and the rest its skill."""

import functools
from dataclasses import replace

import numpy as np
import pytest

from searoom.errors import InputError
from searoom.evolution import Champion, Problem, Space
from searoom.evolution.annealed_nes import AnnealedGradient, BriefGradient, FineGradient
from searoom.evolution.interleaving import Interleaved
from searoom.evolution.league import MIRRORS, Breeders, League, LeagueSettings
from searoom.evolution.method import Measures
from searoom.evolution.style_archive import MIXES, Member, StyleArchive, fictitious_play
from searoom.genes import Gene
from searoom.reports.nash import nash_mixture

SPACE = Space.of_genes([Gene(name, 0, 1, bits=6) for name in "abcd"])
YOUNG, MATURE = (
    Breeders(*(functools.partial(nes, population=16) for nes in (lineage, BriefGradient)))
    for lineage in (AnnealedGradient, FineGradient)
)
RIVAL = np.full(4, 7)
OUTCOME = np.dtype([("lead", float), ("mix", float, 2)])


def measures(seat):
    sign = 1 - 2 * seat
    return Measures(
        lambda told: sign * told["lead"],
        lambda told: (1 + np.sign(sign * told["lead"])) / 2,
        mix=lambda told: told["mix"][..., seat],
    )


def new_league(rivals=0, **settings):
    chosen = {"survivors": 1, "exploiters": 3, "season": 10, "games_each": 1} | settings
    problem = Problem([SPACE], [measures(0), measures(1)], 0, rivals)
    league = League(problem, YOUNG, MATURE, LeagueSettings(**chosen))
    return league, Interleaved(league.scripts(), measures(0).fitness)


def play(matches):
    """Bigger is better, so that nothing but the league's own aims would keep a small mix alive."""
    seats = [
        [RIVAL if at < 0 else genomes[at] for at in places] for genomes, places in matches.lineups
    ]
    genes = np.array(seats) / 63
    outcomes = np.zeros(len(matches), OUTCOME)
    outcomes["lead"], outcomes["mix"] = (genes[0] - genes[1]).mean(axis=1), genes[..., 0].T
    return outcomes


def train(method, games):
    news = []
    while games > 0:
        matches = method.ask(games)
        news += method.tell(matches.ids, play(matches))
        games -= len(matches)
    return news


def test_every_mix_stays_in_the_archive_though_one_is_best():
    league, method = new_league()
    train(method, 12_000)
    assert method.champions[0].min() > 55
    kept = {mix: member.genome for (mix, _), member in league._archive.by_style.items()}
    assert set(kept) == set(range(MIXES))
    assert kept[0][0] < 13
    assert kept[0][1:].mean() > 40


def waiting(method):
    return list(iter(lambda: method.ask(10_000) or None, None))


def test_lineages_are_halved_until_one_is_left():
    _, method = new_league(lineages=4, specialists=2)
    assert len(waiting(new_league(lineages=4)[1])) == 1 + 4 * (1 + MIRRORS) + 3
    train(method, 12_000)
    assert len(waiting(method)) == 1 + (1 + MIRRORS) + 3


def test_an_exploiter_goes_on_while_the_games_of_others_are_out():
    _, method = new_league()
    first, *others = waiting(method)
    method.tell(first.ids, play(first))
    assert len(method.ask(10_000)) == len(first)
    assert sum(map(len, others)) > 5 * len(first)


def test_a_lineage_that_has_fallen_behind_goes_on_from_an_exploiter():
    class Stuck(AnnealedGradient):
        PACE = 0

    problem = Problem([SPACE], [measures(0), measures(1)], 0)
    breeders = MATURE._replace(lineage=functools.partial(Stuck, population=16))
    league = League(problem, YOUNG, breeders, LeagueSettings(exploiters=3, season=10, games_each=1))
    method = Interleaved(league.scripts(), measures(0).fitness)
    assert method.champions[0].mean() < 40
    train(method, 8000)
    assert method.champions[0].mean() > 50


def test_a_lineage_is_bred_for_haste_while_young_and_then_refined_for_winning_alone():
    """Haste here rewards the very genes that lose."""
    hasty = [replace(measures(seat), specialty=measures(1 - seat).fitness) for seat in (0, 1)]
    settings = LeagueSettings(exploiters=1, season=30, games_each=1, tempo=0.9, youth=1, lineages=1)
    league = League(Problem([SPACE], hasty, 0), YOUNG, MATURE, settings)
    method = Interleaved(league.scripts(), measures(0).fitness)
    train(method, 2500)
    assert method.champions[0].mean() < 20
    train(method, 6000)
    assert method.champions[0].mean() > 50
    assert isinstance(league._leader.breeder, FineGradient)


def test_both_players_of_a_game_are_scored_in_whichever_seat():
    problem = Problem([SPACE], [measures(0), measures(1)], 0)
    strong, weak = np.full((3, 4), 63), np.zeros((3, 4), int)
    steps = problem.face(strong, weak, 2)
    matches = next(steps)
    assert set(play(matches)["lead"]) == {-1, 1}
    with pytest.raises(StopIteration) as end:
        steps.send(play(matches))
    ours, theirs = end.value.value
    assert ours.fitness.tolist() == ours.mix.tolist() == [[1, 1]] * 3
    assert theirs.wins.tolist() == theirs.mix.tolist() == [[0, 0]] * 3


def test_the_annealed_search_ends_nearer_to_a_noisy_peak_the_longer_it_runs():
    random, space = np.random.default_rng(0), Space(np.zeros(20, int), np.full(20, 999))
    breeder, misses = AnnealedGradient(space, random), []
    for _ in range(1000):
        squares = ((breeder.ask() - 300) / 1000) ** 2
        breeder.tell(random.normal(-squares.sum(axis=1), 0.5))
        misses.append(np.abs(breeder.best() - 300).mean())
    assert misses[-1] < misses[30] < misses[0] / 2


def test_each_request_says_how_many_games_are_out_beside_it():
    _, method = new_league()
    requests = waiting(method)
    assert {len(one) + one.beside for one in requests} == {sum(map(len, requests))}
    method.tell(requests[1].ids, play(requests[1]))
    with pytest.raises(InputError, match="told twice"):
        method.tell(requests[1].ids, play(requests[1]))


def test_a_rival_keeps_its_share_of_the_games_however_large_the_hall_grows():
    _, method = new_league(rivals=1)
    train(method, 12_000)
    places = np.concatenate([places for one in waiting(method) for _, places in one.lineups])
    assert (places < 0).sum() >= 8


def test_the_champion_is_the_one_last_named():
    _, method = new_league()
    named = [item.genome for item in train(method, 5000) if isinstance(item, Champion)]
    assert len(named) > 10
    assert np.array_equal(method.champions[0], named[-1])


@pytest.mark.parametrize("seed", range(5))
def test_no_player_does_much_better_against_the_mixture_than_against_an_exact_one(seed):
    upper = np.triu(np.random.default_rng(seed).integers(-400, 400, (7, 7)), 1)
    leads = upper - upper.T
    assert (leads @ nash_mixture(0.5 + leads / 1000)).max() == pytest.approx(0, abs=0.01)
    assert (leads @ fictitious_play(leads)).max() < 25


def test_a_newcomer_takes_a_style_only_if_it_does_as_well_as_the_holder():
    archive, first = StyleArchive(), Member(RIVAL)
    archive.offer(first, (0, False))
    archive.offer(Member(RIVAL, {first: -0.5}), (0, False))
    assert archive.members == [first]
    archive.offer(other := Member(RIVAL, {first: -0.5}), (1, False))
    archive.offer(better := Member(RIVAL, {first: 0.5, other: 0.5}), (0, False))
    assert archive.members == [better, other]
    assert archive.mixture.tolist() == [1, 0]
