"""The league, on a toy game in which a genome's first gene is its mix and the rest its skill."""

import numpy as np
import pytest

from searoom.errors import InputError
from searoom.evolution import Champion, Gradient, Problem, Space
from searoom.evolution.interleaving import Interleaved
from searoom.evolution.league import League, LeagueSettings
from searoom.evolution.method import Measures
from searoom.evolution.style_archive import MIXES, Member, StyleArchive, fictitious_play
from searoom.genes import Gene
from searoom.reports.nash import nash_mixture

SPACE = Space.of_genes([Gene(name, 0, 1, bits=6) for name in "abcd"])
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
    chosen = {"lineages": 4, "survivors": 1, "exploiters": 2, "season": 10} | settings
    problem = Problem([SPACE], [measures(0), measures(1)], 0, rivals)
    league = League(problem, Gradient, LeagueSettings(**chosen))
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


def test_the_last_lineage_has_the_games_of_all_and_exploiters_do_not_wait_for_it():
    _, method = new_league()
    train(method, 12_000)
    waiting = sorted(map(len, iter(lambda: method.ask(10_000) or None, None)))
    assert len(waiting) >= 3
    assert max(waiting) <= 4 * 24 * 2 < sum(waiting) + 48


def test_each_request_says_how_many_games_are_out_beside_it():
    _, method = new_league()
    requests = list(iter(lambda: method.ask(10_000) or None, None))
    assert len(requests) == 6
    assert {len(one) + one.beside for one in requests} == {sum(map(len, requests))}
    method.tell(requests[1].ids, play(requests[1]))
    with pytest.raises(InputError, match="told twice"):
        method.tell(requests[1].ids, play(requests[1]))


def test_without_self_play_only_the_rivals_are_met():
    _, method = new_league(rivals=1, self_play=False)
    for _ in range(60):
        matches = method.ask(10_000)
        assert ((matches.lineups[0].places < 0) | (matches.lineups[1].places < 0)).all()
        method.tell(matches.ids, play(matches))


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
