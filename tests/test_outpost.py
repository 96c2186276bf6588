"""The example game: its rules, and that it stays an example of the public interface."""

import dataclasses
import re
from pathlib import Path

import pytest

import searoom
from outpost.game import Outpost, Scenario
from outpost.rules import KINDS, World
from searoom import arena
from searoom.errors import InputError

ROOT = Path(__file__).parent.parent
SOURCES = [path.read_text() for path in (ROOT / "examples/outpost/outpost").glob("*.py")]


def test_it_is_short_and_imports_only_public_names():
    assert sum(len(source.splitlines()) for source in SOURCES) < 300
    imports = set(re.findall(r"^.*\bimport searoom.*|^\s*from searoom.*", "".join(SOURCES), re.M))
    assert {line.strip() for line in imports} == {"from searoom import arena, imai, micro"}


def test_the_tutorial_shows_all_of_the_game_as_it_is():
    page = (ROOT / "docs/tutorials/own-game.md").read_text(encoding="utf-8")
    steps = "".join(re.findall(r"```python\n(.*?)```", page.partition("\n## 5.")[0], re.S))
    source = (ROOT / "examples/outpost/outpost/game.py").read_text().partition("\n")[2]
    assert [line for line in source.splitlines() if line not in ["", *steps.splitlines()]] == []


@pytest.mark.parametrize(
    ("winner", "loser"), [("pikeman", "knight"), ("knight", "archer"), ("archer", "pikeman")]
)
def test_each_soldier_beats_another_at_equal_cost(winner, loser):
    world = World(("." * 12,), 0, seed=0)
    for side, kind in enumerate((winner, loser)):
        for _ in range(360 // KINDS[kind]["cost"]):
            world.add(kind, side, (11 * side, 0))
    for piece in world.pieces.values():
        piece.goal = 11 - piece.at[0], 0
    for _ in range(60):
        world.tick()
    assert {piece.kind for piece in world.pieces.values()} == {winner}


def test_a_soldier_walks_round_rock_and_takes_a_mine_which_then_pays():
    world = World(("..#m", "..#.", "...."), 0, seed=0)
    world.add("knight", 1, (0, 0))
    mine, knight = world.pieces.values()
    knight.goal = mine.at
    for _ in range(20):
        world.tick()
        assert world.rows[round(knight.at[1])][round(knight.at[0])] != "#"
    assert (mine.side, knight.goal, world.gold[0]) == (1, None, 0)
    assert world.gold[1] > 10


def test_the_default_imai_beats_random_ones():
    assert searoom.match("outpost/valley", "imai", "random", games=10, workers=1).wins[0] >= 8


def test_only_a_soldier_with_somewhere_to_go_is_busy():
    match = Outpost().start(0, 0.0)
    match.give(0, searoom.Orders(match.observe(0)).move(2, (3, 1)))
    assert match.observe(0).entities["busy"].nonzero()[0].tolist() == [2]
    match.advance(10)
    assert not match.observe(0).entities["busy"].any()


def test_explore_finds_a_way_to_win(tmp_path, monkeypatch):
    monkeypatch.setattr(Outpost, "info", dataclasses.replace(Outpost.info, fresh_games=4))
    monkeypatch.setattr("searoom.commands.explore.MAX_WATCHED", 1)
    game = Outpost(Scenario(time_limit=20))
    found = searoom.explore(game, games=130, against="random", out=tmp_path, workers=1)
    assert set(found.tactics[0].traits) == {"gold_earned", "seconds"}


@pytest.mark.parametrize(
    ("is_broken", "gold", "is_noticed"), [(True, 150, True), (False, 150, False), (True, 0, False)]
)
def test_check_game_notices_if_no_purchase_shows(is_broken, gold, is_noticed, monkeypatch, capsys):
    if is_broken:
        monkeypatch.setattr(World, "buy", lambda *_: None)
    arena.check_game(Outpost(Scenario(time_limit=8, gold=gold)))
    assert ("orders to train or build" in capsys.readouterr().err) == is_noticed


def test_a_map_without_both_halls_is_refused(tmp_path):
    (tmp_path / "lonely.toml").write_text('game = "outpost"\nmap = ["0..m"]')
    with pytest.raises(InputError, match=r"map: should have .* one 0 and one 1"):
        searoom.match(tmp_path / "lonely.toml", "imai", "imai")
