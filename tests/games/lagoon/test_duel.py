"""The compiled loop against the one in Python, which a watcher makes a game take."""

import numpy as np
import pytest

from searoom.arena.match import PlayerError, PlayerFactory, play
from searoom.arena.registry import open_scenario
from searoom.imai.genome import Genome
from searoom.imai.player import Imai
from searoom.spatial import Influence

from fleets import lagoon


@pytest.mark.parametrize("scenario", ["lagoon/classic", "lagoon/frontier"])
def test_two_imais_play_the_same_game_compiled_as_watched(scenario, monkeypatch):
    game = open_scenario(scenario)
    factories = [game.builtin_player(name, seat) for seat, name in enumerate(("admiral", "random"))]
    watched, compiled = game.start(3, 1), game.start(3, 1)
    play(watched, factories, watch=lambda players: None)
    monkeypatch.delattr(Imai, "act")
    play(compiled, factories)
    assert compiled.outcome.tobytes() == watched.outcome.tobytes()
    assert compiled.observe(1).entities.tolist() == watched.observe(1).entities.tolist()


@pytest.mark.parametrize(
    ("scenario", "origins", "period"),
    [
        ("lagoon/classic", {}, 3),
        ("lagoon/frontier", {}, 2),
        ("lagoon/frontier", {0: Genome({"period": 1}).document()}, 1),
    ],
)
def test_candidates_decide_as_often_as_their_start_or_else_as_scripted(scenario, origins, period):
    family = open_scenario(scenario).family.starting_from(origins)
    matches = family.training("default", {}, family.problem(0, 0)).method.ask(100)
    genomes = [genome for lineup, _ in matches.lineups for genome in lineup]
    assert {family.document(genome, 0)["genes"]["period"] for genome in genomes} == {period}


@pytest.mark.parametrize(("period", "time_limit"), [(0, 600), (0, 3), (2, 1)])
def test_a_tree_that_overflows_is_blamed_on_its_player_even_in_the_last_turn(period, time_limit):
    game, huge = lagoon(time_limit=time_limit), Influence("own", radius=9)
    for _ in range(2):
        huge = 1e100 * huge * (1e100 * Influence("own", radius=9))
    wild = PlayerFactory("wild", lambda: Imai(Genome({"period": period}, {"defend": huge})))
    with pytest.raises(PlayerError, match=r'wild, .* seed 5: The "defend" tree overflowed'):
        game.play([game.builtin_player("balanced", 0), wild], np.array([5], np.uint64), 1)
