"""A person's game without a page: its orders, its journal and its endings."""

import asyncio
import json
import random

import pytest
from playing import run

from searoom.arena.registry import open_scenario
from searoom.jit import columns
from searoom.studio import live_game, replay_game
from searoom.studio.human_match import HumanMatch
from searoom.studio.journal import UNFINISHED, GameFiles, journal_of, past_games, unfinished_game
from searoom.studio.live_game import LiveGame
from searoom.studio.workspace import Workspace
from searoom.training.players import PlayerSpec


def sitting_at(scenario, opponent, seed=1):
    return HumanMatch(open_scenario(scenario), 0, PlayerSpec(opponent), seed)


def play(human_match, ticks):
    for _ in range(ticks):
        human_match.step()


@pytest.mark.parametrize("seed", range(3))
def test_boats_that_steer_clear_still_make_for_a_guarded_flag(seed):
    human_match, feared = sitting_at("flag/duel", "rush", seed), set()
    human_match.give({"weights": [[0] * 10 + [-50]] * 5, "steers_clear": True})
    while not human_match.over:
        human_match.step()
        feared.add(int((human_match.match.battle.weights[0] > 0).sum()))
    assert {0, 5} <= feared
    assert human_match.match.outcome["seconds"][0] < 60


def test_an_order_to_one_boat_leaves_the_others_theirs():
    human_match, flag, enemy = (
        sitting_at("flag/duel", "rush"),
        [0] * 10 + [-50],
        [0] * 9 + [-50, -15],
    )
    human_match.give({"weights": [flag] + [None] * 4})
    human_match.give({"weights": [None] * 4 + [enemy]})
    weights = human_match.match.battle.weights[:5, :11].tolist()
    assert weights == [flag, *[[0] * 11] * 3, enemy]


def with_a_shipyard():
    human_match = sitting_at("lagoon/open", "cadet")
    names, base = human_match.game.catalogue.names, human_match.controls.frame()["pieces"][0]
    site = [base[3] + 4, base[4]]
    order = {"action": "build", "units": [base[0]], "kind": names.index("shipyard"), "point": site}
    assert human_match.give(order | {"point": base[3:5]}) == "Something stands there already."
    assert human_match.give(order | {"point": [30, 36]}) == "Build inside a green ring."
    assert human_match.give(order) == ""
    train = {
        "action": "train",
        "units": [human_match.controls.frame()["yards"][-1]["id"]],
        "kind": 0,
    }
    assert human_match.give(train) == "The shipyard is still being built."
    play(human_match, 1200)
    return human_match, train


def test_cancelling_undoes_training_and_replays(tmp_path):
    human_match, train = with_a_shipyard()
    human_match.give(train)
    play(human_match, 20)
    sides = columns(human_match.match.war.sides)
    before, yards = sides.copy(), human_match.controls.frame()["yards"]
    assert human_match.give(train | {"kind": 1}) == human_match.give(train) == ""
    for kind in 1, 0:
        assert human_match.give(train | {"action": "cancel", "kind": kind}) == ""
    assert human_match.controls.frame()["yards"] == yards
    for name in "stock", "spent", "owned", "ships":
        assert sides[name] == pytest.approx(before[name])
    assert "no longer" in human_match.give(train | {"action": "cancel", "kind": 1})
    GameFiles(Workspace(tmp_path), human_match).save()
    assert replay_game(*tmp_path.glob("games/*.json")) == human_match.match.outcome


def test_the_menu_names_an_obstacle_just_when_the_rules_refuse():
    (human_match, train), chance, causes = with_a_shipyard(), random.Random(1), set()
    stock = human_match.match.war.sides[0].stock
    for _ in range(60):
        play(human_match, chance.randrange(20))
        stock[:] = chance.randrange(200)
        frame, kind = human_match.controls.frame(), chance.randrange(5)
        is_full = len(frame["yards"][-1]["queue"]) == 5
        refusal = human_match.give(train | {"kind": kind})
        assert bool(refusal) == bool(frame["obstacles"][kind] or is_full)
        causes.add(refusal[:8])
    assert {"", "Short of", "The ship"} <= causes


def test_a_resumed_game_goes_on_as_an_unbroken_one(tmp_path):
    workspace, human_match = Workspace(tmp_path), sitting_at("lagoon/open", "admiral")
    human_match.give({"action": "move", "units": [3], "point": [20, 20]})
    play(human_match, 200)
    files = GameFiles(workspace, human_match)
    files.save()
    resumed = unfinished_game(workspace)
    for one in human_match, resumed.human_match:
        play(one, 200)
    assert journal_of(resumed.human_match, UNFINISHED) == journal_of(human_match, UNFINISHED)
    resumed.save()
    assert len(past_games(workspace)["latest"]) == 1
    files.save()  # as a second studio in the folder would
    assert len(past_games(workspace)["latest"]) == 2


def test_the_journal_is_written_as_the_game_goes(tmp_path, monkeypatch):
    monkeypatch.setattr(live_game, "CHECKPOINT_SECONDS", 0.01)
    workspace, told = Workspace(tmp_path), asyncio.Queue()

    async def play_and_never_close():
        first = LiveGame(workspace)
        await first.start(told.put, open_scenario("flag/duel").document(), "rush", 0)
        await first.order(told.put, {"weights": [[0] * 10 + [-50]] * 5})
        while not any(json.loads(p.read_text())["orders"] for p in tmp_path.glob("games/*.json")):
            await asyncio.sleep(0.01)
        return await LiveGame(workspace).attend(told.put)

    stage = run(asyncio.wait_for(play_and_never_close(), 180))
    assert stage["frame"]["orders"][0][-1] == -50


def test_an_opponents_error_ends_the_game_with_its_cause_and_no_loss(tmp_path, monkeypatch):
    workspace, told = Workspace(tmp_path), asyncio.Queue()

    async def play_to_the_end():
        live = LiveGame(workspace)
        await live.start(told.put, open_scenario("lagoon/open").document(), "admiral", 0)
        monkeypatch.setattr("searoom.imai.player.Imai.act", lambda self, view: 1 / 0)
        await live.pace(told.put, is_paused=False, speed=8)
        while (message := await told.get())["event"] != "over":
            pass
        return message["ending"]

    ending = run(asyncio.wait_for(play_to_the_end(), 180))
    assert ending["result"].startswith("admiral failed: ZeroDivisionError")
    assert (tmp_path / ending["page"]).is_file()
    assert not past_games(workspace)["tally"]
    assert unfinished_game(workspace) is None
