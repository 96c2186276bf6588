"""A person's game under fog, without a page: what they are told, and what they are not."""

import asyncio
import json
import random
import tomllib

import pytest
from playing import HIDDEN, ID, SIDE, STRAIT, X, Y, run

from searoom.arena.orders import Orders
from searoom.arena.registry import load_scenario, open_scenario
from searoom.errors import InputError
from searoom.studio import drafts, live_game, replay_game, saving
from searoom.studio.adapters.lagoon.sightings import unfogged
from searoom.studio.human_match import Ending, HumanMatch
from searoom.studio.journal import GameFiles, past_games, unfinished_game
from searoom.studio.live_game import LiveGame
from searoom.studio.workspace import Workspace
from searoom.training.players import PlayerSpec


class StagedGame:
    """Lets a test arrange a game, and give the first seat's orders by name."""

    def __init__(self, human_match):
        self.human_match, self.whole = human_match, unfogged(human_match.match)
        self.war, self.kind = self.whole.war, human_match.game.catalogue.names.index

    def piece(self, name, side):
        wanted = True, self.kind(name), side
        return next(it for it in self.war.pieces if (it.alive, it.kind, it.side) == wanted)

    def shown(self, name, side):
        rows = self.human_match.controls.frame()["pieces"]
        return [row for row in rows if row[1 : SIDE + 1] == [self.kind(name), side]]

    def order(self, action, by, kind="scout", **terms):
        units = [int(self.piece(by, 0).id)]
        return {"action": action, "units": units, "kind": self.kind(kind), **terms}

    def give(self, *order, **terms):
        return self.human_match.give(self.order(*order, **terms))

    def enemy_gives(self, action, by, *terms):
        view = self.whole.observe(1)
        unit = view.entities["id"] == self.piece(by, 1).id
        self.whole.give(1, getattr(Orders(view), action)(unit, *terms))
        self.human_match.match.advance(0)

    def put(self, piece, point):
        piece.x, piece.y = piece.post_x, piece.post_y = piece.aim_x, piece.aim_y = point
        self.human_match.match.advance(0)

    def put_enemy_building(self, name, point):
        base = self.piece("headquarters", 1)
        self.enemy_gives("build", "headquarters", name, (base.x, base.y + 4))
        self.put(self.piece(name, 1), point)

    def play(self, ticks):
        for _ in range(ticks):
            self.human_match.step()


@pytest.fixture(scope="module")
def strait(tmp_path_factory):
    return load_scenario(tomllib.loads(STRAIT), tmp_path_factory.getbasetemp() / "strait.toml")


@pytest.fixture
def staged(strait):
    """The opponent gives no orders."""
    human_match = HumanMatch(strait, 0, PlayerSpec("balanced"), 1)
    human_match.player.act = lambda view: None
    return StagedGame(human_match)


def change_nothing(staged):
    pass


def change_what_is_hidden(staged):
    staged.put_enemy_building("generator", (45, 8))
    staged.enemy_gives("use", "flagship", "repair", (55, 11))
    enemy, laboratory = staged.war.sides[1], staged.piece("laboratory", 1)
    laboratory.queued, laboratory.queue[0] = 1, staged.kind("gunnery")
    enemy.stock[:], enemy.earned[:] = 5000, 777
    enemy.standing[staged.kind("turbines")] = 1
    staged.piece("scout", 1).harm = 1e6
    staged.piece("point", -1).side, enemy.standing[staged.kind("point")] = 1, 1
    staged.put(staged.piece("flagship", 1), (57, 55))


def change_what_is_seen(staged):
    staged.piece("laboratory", 1).health -= 1


def messages_to_the_page(folder, change, scenario):
    """Play a game in which the enemy has a laboratory in sight, up to its ending."""
    told = asyncio.Queue()

    async def play():
        live = LiveGame(Workspace(folder))
        await live.start(told.put, scenario, "balanced", 0)
        staged = StagedGame(live._files.human_match)
        staged.put_enemy_building("laboratory", (12, 55))
        change(staged)
        staged.play(1)
        messages = [await live.attend(told.put) | {"token": ""}]
        await live.show_reasons(told.put, is_shown=True)
        orders = [staged.order("attack", "scout", target=number) for number in range(1, 19, 3)]
        orders += [staged.order("build", "headquarters", "generator", point=[45, 8])]
        orders += [staged.order("use", "flagship", "barrage", point=[12, 55])]
        for order in orders:
            try:
                await live.order(told.put, order)
            except InputError as refusal:
                messages.append(str(refusal))
        await live.pace(told.put, is_paused=False, speed=8)
        while (message := await told.get())["event"] != "over":
            messages.append(message)
        return messages, staged.whole.outcome[0]

    return run(asyncio.wait_for(play(), 180))


def test_changing_what_is_hidden_changes_no_message_to_the_page(tmp_path, monkeypatch):
    monkeypatch.setattr(live_game, "TICKS_PER_SECOND", 10**6)
    monkeypatch.setattr(live_game.secrets, "randbits", lambda bits: 123456789012)
    scenario = open_scenario("lagoon/frontier").document() | {"time_limit": 12}
    scenario["changes"] = {"buildings": {"laboratory": {"requires": []}}}
    scenario["changes"]["start"] = {"stock": {"oil": 1000, "power": 1000}}
    (plain, before), (changed, after), (seen, _) = (
        messages_to_the_page(tmp_path, change, scenario)
        for change in (change_nothing, change_what_is_hidden, change_what_is_seen)
    )
    assert plain == changed != seen
    assert before["points_held"][1] < after["points_held"][1]
    assert {it["event"] for it in plain if "event" in it and isinstance(it, dict)} == {"frame"}
    assert any(it["frame"]["sunk"] for it in plain if isinstance(it, dict))
    assert "123456789012" not in json.dumps(plain, default=vars)


def test_a_building_is_remembered_as_last_seen_until_its_place_is_seen_empty(staged):
    scout = staged.piece("scout", 0)
    staged.put_enemy_building("generator", (24, 18))
    staged.put(scout, (18, 20))
    staged.play(1)
    (seen,) = staged.shown("generator", 1)
    staged.put(scout, (3, 3))
    staged.piece("generator", 1).harm = 1e6
    staged.play(10)
    assert staged.shown("generator", 1) == [[*seen[:HIDDEN], True]]
    assert "out of sight" in staged.give("attack", "scout", target=seen[ID])
    staged.put(scout, (18, 20))
    staged.play(1)
    assert not staged.shown("generator", 1)
    assert not staged.human_match.controls.frame()["sunk"]


def test_a_ship_that_sinks_in_sight_is_told_from_one_that_leaves_it(staged):
    sunk = []
    for name, goes in ("scout", "out of sight"), ("flagship", "down"):
        staged.put(ship := staged.piece(name, 1), (6, 20))
        staged.play(4)
        (seen,) = staged.shown(name, 1)
        if goes == "down":
            assert staged.give("attack", "scout", target=seen[ID]) == ""
            ship.harm = 1e6
        else:
            staged.put(ship, (26, 20))
        staged.play(4)
        assert not staged.shown(name, 1)
        sunk.append(seen[ID] in staged.human_match.controls.frame()["sunk"])
    assert sunk == [False, True]


def test_a_point_that_is_lost_is_shown_as_the_enemys(staged):
    point, scout = staged.piece("point", -1), staged.piece("scout", 0)
    staged.put(scout, (point.x, point.y))
    staged.play(30)
    assert staged.shown("point", 0)
    staged.put(scout, (3, 3))
    staged.put(staged.piece("scout", 1), (point.x, point.y))
    staged.play(30)
    assert [row[HIDDEN] for row in staged.shown("point", 1)] == [True]


def test_research_and_abilities_say_why_they_are_refused(staged):
    assert staged.give("build", "headquarters", "laboratory", point=[3, 17]) == ""
    assert "still being built" in staged.give("train", "laboratory", "gunnery")
    assert "cannot research gunnery" in staged.give("train", "headquarters", "gunnery")
    staged.play(20)
    assert staged.give("train", "laboratory", "torpedoes") == "Needs gunnery."
    assert staged.give("train", "laboratory", "gunnery") == ""
    assert staged.give("train", "laboratory", "gunnery") == "Already ordered."
    assert staged.give("cancel", "laboratory", "gunnery") == ""
    assert staged.give("train", "laboratory", "gunnery") == ""
    staged.play(30)
    assert staged.give("train", "laboratory", "gunnery") == "Researched."
    assert "scout cannot use" in staged.give("use", "scout", "smoke", point=[4, 12])
    assert "Out of range" in staged.give("use", "flagship", "smoke", point=[28, 2])
    assert staged.give("use", "flagship", "smoke", point=[4, 12]) == ""
    assert staged.give("use", "flagship", "smoke", point=[4, 12]).startswith("Ready in")
    (smoke,) = staged.shown("smoke", 0)
    assert "not yours" in staged.human_match.give({"action": "stop", "units": [smoke[ID]]})


def test_a_boom_stands_where_the_page_is_told_that_it_would(strait):
    chance, boom, causes = random.Random(1), strait.catalogue.names.index("boom"), set()
    for _ in range(25):
        staged = StagedGame(HumanMatch(strait, 0, PlayerSpec("scripted"), 1))
        crossings = staged.human_match.controls.stage()["kinds"][boom]["crossings"]
        staged.put(staged.piece("scout", 0), (14, 12))
        cell = [chance.randrange(12, 21), chance.randrange(8, 16)]
        refusal = staged.give("build", "headquarters", "boom", point=cell)
        middles = [row[3:5] for row in crossings if row[:2] == cell]
        if "ring" not in refusal:
            assert [row[X : Y + 1] for row in staged.shown("boom", 0)] == [
                pytest.approx(middle, abs=0.01) for middle in middles
            ]
        causes.add(refusal[:10])
    assert causes == {"", "Build insi", "Build on w", "Choose a c"}


def test_a_game_has_a_replay_only_once_it_is_over_and_is_resumed_with_its_memory(tmp_path, strait):
    workspace = Workspace(tmp_path)
    staged = StagedGame(HumanMatch(strait, 0, PlayerSpec("balanced"), 1))
    staged.give("move", "scout", point=[19, 12])
    while not staged.shown("headquarters", 1):
        staged.play(5)
    assert staged.give("attack", "flagship", target=staged.shown("headquarters", 1)[0][ID]) == ""
    staged.give("move", "scout", point=[3, 3])
    while not staged.shown("headquarters", 1)[0][HIDDEN]:
        staged.play(5)
    GameFiles(workspace, staged.human_match).save()
    assert not list(tmp_path.glob("games/*.html"))
    resumed = unfinished_game(workspace)
    assert resumed.human_match.controls.frame() == staged.human_match.controls.frame()
    resumed.human_match.early_end = Ending("lost", "You resigned")
    assert resumed.save()["page"] == past_games(workspace)["latest"][0]["page"]
    assert replay_game(*tmp_path.glob("games/*.json")) == staged.whole.outcome


@pytest.mark.parametrize("name", ["lagoon/frontier", "lagoon/frontier-3"])
def test_an_edited_map_is_saved_with_its_rules(tmp_path, name):
    workspace = Workspace(tmp_path)
    draft = drafts.open_draft(workspace, name)
    edited = draft | {"time_limit": 300, "changes": {"ships": {"flagship": {"health": 9}}}}
    origin = saving.Origin(name=name, draft=draft, boats={})
    saving.save(workspace, "maps/mine", edited, {}, origin, overwrite=False)
    written = tomllib.loads((tmp_path / "maps/mine.toml").read_text())
    assert (written["fog"], written["catalogue"]) == (True, "lagoon/frontier")
    (tmp_path / "searched.toml").write_text(drafts.as_toml(edited))
    for file in "maps/mine.toml", "searched.toml":
        assert open_scenario(tmp_path / file).document() | {"name": ""} == (
            workspace.game(edited).document() | {"name": ""}
        )
