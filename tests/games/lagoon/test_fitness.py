import numpy as np
import pytest

import searoom
from searoom.arena.registry import open_scenario
from searoom.errors import InputError
from searoom.games.lagoon.fitness import haste, margin
from searoom.games.lagoon.rules import Result
from searoom.jit import record_dtype


def outcome(**fields):
    result = np.zeros(1, record_dtype(Result))
    for name, value in {"seconds": 600, "total_income": (9000, 9000), **fields}.items():
        result[name] = value
    return result


def fitness(seat=0, **fields):
    return margin(600, True, seat, outcome(**fields))[0]


@pytest.mark.parametrize("lead", [-0.8, -0.1, 0])
def test_farming_income_gains_nothing_for_a_side_that_is_not_ahead_on_the_board(lead):
    assert fitness(lead=lead, total_income=(90_000, 9000), winner=0) == fitness(lead=lead) <= 0


def test_a_lead_on_the_board_that_loses_on_income_is_a_loss():
    assert (
        fitness(lead=0.9, total_income=(8000, 9000))
        < 0
        < fitness(lead=0.9, total_income=(9900, 9000))
    )
    assert margin(600, False, 0, outcome(lead=0.9, total_income=(8000, 9000))) > 0


def test_it_pays_to_destroy_to_hold_out_to_lead_all_along_and_to_trade_well():
    assert fitness(destroyed=(0, 1)) > fitness(lead=0.9, total_income=(90_000, 0))
    assert fitness(destroyed=(1, 0), seconds=500) > fitness(destroyed=(1, 0), seconds=200)
    assert fitness(past_lead=0.3) > 0 > fitness(seat=1, past_lead=0.3)
    assert fitness(army_built=(1000, 3000)) > 0 > fitness(seat=1, army_built=(1000, 3000))


def test_haste_prefers_a_strong_opening_to_a_late_win():
    early, late = outcome(early_lead=0.2, lead=-0.2), outcome(early_lead=-0.1, destroyed=(0, 1))
    assert haste(600, True, 0, early) > haste(600, True, 0, late)
    assert margin(600, True, 0, early) < margin(600, True, 0, late)


def test_the_lead_of_a_real_game_is_the_mean_of_its_stocktakings():
    game, leads = open_scenario("lagoon/open"), []
    players = [game.builtin_player(name, 0).make() for name in ("defender", "rusher")]
    match = game.start(0, 1)
    while not match.over:
        for seat, player in enumerate(players):
            if (orders := player.act(match.observe(seat))) is not None:
                match.give(seat, orders)
        match.advance(15)
        now = match.outcome[0]
        points, armies = now["points_held"], now["army_value"]
        if now["seconds"] % 15 == 0:
            leads.append(
                -np.diff(points) / (points.sum() + 2) - np.diff(armies) / (armies.sum() + 1000)
            )
    assert now["past_lead"] == pytest.approx(np.sum(leads) / 2 / 40)
    assert now["early_lead"] == pytest.approx(np.sum(leads[:16]) / 2 / 16)
    assert now["army_built"][1] == sum(game.catalogue.value_made(match.outcome, 1).values())[0] > 0


def test_maps_with_other_rules_cannot_share_a_run(tmp_path):
    (tmp_path / "s.toml").write_text('game = "lagoon"\nrule = "conquest"\ngenerate = { seed = 1 }')
    with pytest.raises(InputError, match="differ in rule"):
        searoom.evolve("lagoon/open", tmp_path / "s.toml", out=tmp_path / "run")
