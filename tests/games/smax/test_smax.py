"""All on one map, as each takes many seconds to compile."""

import dataclasses
import importlib.util
import runpy
from pathlib import Path

import numpy as np
import pytest

import searoom
from searoom import arena
from searoom.arena.registry import open_scenario
from searoom.errors import InputError
from searoom.games.smax import agent_policy
from searoom.games.smax.agents import ATTACK, STOP, choose_in_lanes, enter_lane, new_lanes, new_team
from searoom.games.smax.engine import MAPS, engine
from searoom.games.smax.game import RULES_VERSION, SmaxGame
from searoom.games.smax.players import PRESETS
from searoom.jit import columns
from searoom.micro.openings import OPENINGS
from searoom.micro.tactics import Tactics

from support import lacking, run_python

pytestmark = pytest.mark.usefixtures("brief_verdicts")
MAP = "5m_vs_6m"
SCENARIO = f"smax/{MAP}"


@pytest.fixture(scope="module", autouse=True)
def game():
    if importlib.util.find_spec("jaxmarl") is None:
        lacking('JaxMARL is missing: pip install "searoom[smax]".')
    return open_scenario(SCENARIO)


def test_it_keeps_the_promises_of_a_game(game):
    assert arena.check_game(game, ["specialist"]) is None


def test_a_game_is_the_same_in_any_lane_and_any_company(game):
    player, seeds = [game.builtin_player("specialist", 0)], np.arange(40, dtype=np.uint64) << 40
    together = game.play(player, seeds, 0)
    assert np.array_equal(game.play(player, seeds[::-1], 0), together[::-1])
    assert np.array_equal(game.play(player, seeds[33:34], 0), together[33:34])
    assert len(np.unique(together["steps"])) > 5


def test_a_player_that_is_exported_to_c_plays_the_same_games(monkeypatch):
    benchmarks = Path(__file__).parents[3] / "benchmarks"
    monkeypatch.syspath_prepend(benchmarks)
    script = runpy.run_path(str(benchmarks / "export_smax.py"))
    tactics = Tactics.load(PRESETS / f"{MAP}.json")
    tally = script["compare"](tactics, script["CompiledPlayer"](tactics, 0.5), MAP, 8)
    assert tally.exported_wins == tally.python_wins > 0
    assert tally.different == 0 < tally.decisions


def test_agents_that_each_get_only_their_own_observation_play_the_same_game(game):
    match, policies = game.start(7, 0), [agent_policy("specialist", MAP, n) for n in range(5)]
    while not match.over:
        view = match.observe(0)
        each = zip(policies, view.observations.tolist(), view.available, strict=True)
        match.give(0, [policy(seen, available) for policy, seen, available in each])
        match.advance(1)
    batch = game.play([game.builtin_player("specialist", 0)], np.array([7], np.uint64), 0)
    assert np.array_equal(match.outcome, batch)


def test_an_agent_reads_the_truth_about_those_in_sight_and_nothing_of_the_rest(game):
    match, team, lanes = game.start(3, 0), new_team(5, 6, engine(MAP).types), new_lanes(1, 5)
    enter_lane(lanes, 0, OPENINGS["charge"])
    aims = hidden = 0
    while not match.over:
        view, truth = match.observe(0), match.snapshot().entities
        count = choose_in_lanes(team, lanes, view.observations[None], view.available[None], 0)
        for asker in team.situation.askers[:count]:
            ids = team.units[asker.first : asker.stop]
            seen, real = columns(team.situation.units)[asker.first : asker.stop], truth[ids]
            gaps = np.hypot(truth["x"] - real["x"][0], truth["y"] - real["y"][0])
            assert sorted(ids) == np.flatnonzero(truth["alive"] & (gaps < 9)).tolist()
            np.testing.assert_allclose(seen["x"], real["x"] + 0.5, atol=1e-4)
            np.testing.assert_allclose(seen["y"], real["y"] + 0.5, atol=1e-4)
            assert seen["health"].tolist() == real["health"].tolist()
            targets = np.where(seen["target"] >= 0, ids[seen["target"]], -1)
            assert targets.tolist() == [it if it in ids else -1 for it in real["target"]]
            aims += (targets >= 0).sum()
        hidden += truth["alive"].sum() - len(view.entities)
        match.give(0, lanes.memories[0, 0])
        match.advance(1)
    assert aims > 50
    assert hidden > 10


def test_a_player_that_was_made_for_another_map_plays_this_one(game):
    """A run on several maps shows one player the games of all."""
    players = [
        open_scenario(name).builtin_player("recruit", 0).make() for name in ("smax/3m", SCENARIO)
    ]
    view = game.start(0, 0).observe(0)
    assert players[0].act(view).tolist() == players[1].act(view).tolist()


def test_an_agent_that_was_pushed_off_the_map_still_acts(game):
    view = game.start(0, 0).observe(0)
    view.observations[0, -9] = 1.05  # its x
    assert agent_policy("recruit", MAP, 0)(view.observations[0], view.available[0]) == 3


def test_a_game_that_runs_out_of_time_is_lost(game):
    hiding = game.family.factory_of("hiding", Tactics({"to home": -1}))
    (outcome,) = game.play([hiding], np.zeros(1, np.uint64), 0)
    assert (outcome["winner"], outcome["steps"], outcome["units_left"][0]) == (1, 101, 5)


@pytest.mark.parametrize(
    ("orders", "message"),
    [([STOP] * 4, "each of 5 agents"), ([ATTACK] * 5, "action 5 is not available to agent 0")],
)
def test_an_unavailable_action_is_refused(game, orders, message):
    with pytest.raises(InputError, match=message):
        game.start(0, 0).give(0, orders)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: open_scenario("smax/5m_v_6m"), 'Did you mean "5m_vs_6m"'),
        (lambda: agent_policy("vetran", MAP, 0), 'Did you mean "veteran"'),
        (lambda: agent_policy("veteran", MAP, 5), "from 0 to 4"),
        (lambda: agent_policy(None, MAP, 0), "should be a name"),
        (
            lambda: agent_policy("focus", MAP, 0)(np.full(140, np.nan), np.ones(11)),
            "observation.*nan",
        ),
        (lambda: agent_policy("focus", MAP, 0)(np.zeros(140), np.eye(11)[0]), "all four moves"),
        (lambda: agent_policy("specialist", "3m", 0), "No specialist"),
        (
            lambda: agent_policy("veteran", MAP, 0)(np.zeros(9), np.ones(11)),
            "should be 140 numbers",
        ),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_run_is_the_same_on_any_workers_and_when_extended(tmp_path, monkeypatch):
    monkeypatch.setattr(SmaxGame, "info", dataclasses.replace(SmaxGame.info, fresh_games=16))
    terms = {"settings": {"population": 8}, "progress": False}
    whole = searoom.evolve(SCENARIO, games=150, workers=2, out=tmp_path / "a", **terms)
    searoom.evolve(SCENARIO, games=41, workers=1, out=tmp_path / "b", **terms)
    extended = searoom.resume(tmp_path / "b", games=150, workers=1, progress=False)
    assert (extended.digest, extended.verdict) == (whole.digest, whole.verdict)
    assert "as written" not in (whole.run / "report.html").read_text()


def test_every_shipped_player_opens():
    names = {path.stem for path in PRESETS.glob("*.json") if Tactics.load(path).document()["genes"]}
    assert names == {*MAPS, "veteran"} - {"3m", "8m", "25m"}


def test_reading_a_player_loads_no_engine():
    code = "import sys, searoom.games.smax as smax; smax.load_tactics('veteran', '3m')"
    code += "; print('jax' in sys.modules)"
    assert run_python(code).stdout == "False\n"


def test_the_playthrough_is_unchanged():
    """If the rules or a player changed on purpose, write the new lines to the file."""
    results = {name: searoom.match(SCENARIO, name, games=32) for name in ("focus", "specialist")}
    lines = [
        f"{name} wins {it.wins[0]} of 32, in {it.game_seconds:g} s" for name, it in results.items()
    ]
    text = "\n".join([f"rules {RULES_VERSION}", *lines]) + "\n"
    assert text == Path(__file__).with_name("playthrough.txt").read_text()
