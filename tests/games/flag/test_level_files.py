"""A level's keys: what they give a boat, and what is said when they are wrong."""

import json
from pathlib import Path

import numpy as np
import pytest

from searoom.arena.registry import open_scenario
from searoom.errors import InputError
from searoom.games.flag.game import FlagGame

LEVEL = """\
game = "flag"
flags = [[9, 0], [7, 4]]
land = ["..........", "....##....", "....##..##", "........#.", "........##"]

[goal]
take = "any"

[types.Mortar]
min_range = 2
on_land = true

[attackers]
at = [[0, 3]]

[defenders]
at = [[7, 0]]
range = 6

[[defenders.boats]]
type = "mortar"
at = [4, 1]

[[defenders.boats]]
at = [2, 0]
patrol = [[2, 0], [7, 3]]
chase = 5
"""


def level(tmp_path, old="", new=""):
    assert old in LEVEL
    (tmp_path / "level.toml").write_text(LEVEL.replace(old, new, 1))
    return open_scenario(tmp_path / "level.toml")


def test_a_type_adds_to_its_side_and_boats_are_numbered_after_at(tmp_path):
    plain, mortar, patrol = level(tmp_path).scenario.members(1)
    assert [one.placed.at for one in (plain, mortar, patrol)] == [(7, 0), (4, 1), (2, 0)]
    assert (mortar.type_name, mortar.can.range, mortar.can.min_range) == ("Mortar", 6, 2)
    assert patrol.can == plain.can != mortar.can


def test_a_stored_level_is_the_same_level(tmp_path):
    game = level(tmp_path)
    stored = FlagGame.load(json.loads(json.dumps(game.document())), Path("stored"))
    assert stored.scenario == game.scenario


def test_the_papers_game_written_with_the_new_keys_is_no_level():
    plain = open_scenario("flag/line")
    table = plain.document()
    table["flags"] = [table.pop("flag")]
    table["defenders"]["boats"] = [{"at": at} for at in table["defenders"].pop("at")]
    game, rush = FlagGame.load(table, Path("same")), plain.builtin_player("rush", 0)
    seeds = np.arange(9, dtype=np.uint64)
    assert game.play([rush], seeds, 1).tolist() == plain.play([rush], seeds, 1).tolist()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("flags = [[9, 0], [7, 4]]", "", "flag: is missing"),
        ("[[9, 0], [7, 4]]", "[9, 0]", r"flags: should be a list of points"),
        ("[7, 4]]", "[9, 3]]", r"walls boat 1 at \[0, 3\] off from flag 2 at \[9, 3\]"),
        ("[7, 4]]", "[4, 2]]", r"flags: flag 2 at \[4, 2\] is on land"),
        ('"any"', '"both"', "goal.take: should be 'any' or 'all'"),
        ('take = "any"', "escort = 2", "goal.escort: there is no boat 2"),
        ('take = "any"', "stealth = 2", 'Did you mean "stealth_seconds"'),
        ("[goal]\n", "", r"belongs under \[goal\]"),
        ('"mortar"', '"morter"', r'boats\[1\].type: there is no \[types.morter\]. Did you mean "M'),
        ("[attackers]", "[types.mortar]\n[attackers]", "differ only in capitals"),
        ("min_range = 2", "min_range = 6", "defender 2 could never fire"),
        ("min_range = 2", "arc = 0", "types.Mortar.arc: should be greater than 0"),
        ("min_range = 2", "chase = 2", r"belongs under a \[\[defenders.boats\]\]"),
        ("at = [4, 1]", "at = [3, 1]", r"defender 2 at \[3, 1\] has on_land, but is on water"),
        ("at = [4, 1]", "at = [40, 1]", "defender 2 at .* is off the map"),
        ("at = [4, 1]", "at = [4, 1]\nchase = 3", "cannot patrol or chase"),
        ("at = [2, 0]", "at = [5, 2]", r"defenders.boats\[2\]: defender 3 at \[5, 2\] is on land"),
        ("[7, 3]]", "[5, 1]]", r"boats\[2\].patrol: the point at \[5, 1\] is on land"),
        ("[7, 3]]", "[9, 3]]", "walls defender 3 .* off from its patrol's point"),
        (", [7, 3]]", "]", "a patrol of one point"),
        ("chase = 5", "sweep = 90", "both patrol and sweep"),
        ("chase = 5", "leash = 5", "a leash but no chase"),
        ("[[defenders.boats]]", "[[attackers.boats]]", "boat 2 has on_land, but attackers must"),
        ("defenders.boats]]\nat", "attackers.boats]]\nat", "Only defenders take patrol"),
    ],
)
def test_a_wrong_level_is_named(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"level.toml: .*{message}"):
        level(tmp_path, old, new)


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ({}, None),
        ({"take": "all"}, "No boat can reach flag 2 in time"),
        ({"escort": 2}, "The escorted boat cannot reach flag 1 in time. It, boat 2,"),
    ],
)
def test_a_goal_that_is_too_far_is_named(goal, message):
    table = {"game": "flag", "size": [200, 9], "flags": [[30, 4], [190, 4]], "goal": goal}
    table["types"] = {"barge": {"speed": 0.2}}
    table["attackers"] = {"at": [[0, 4]], "boats": [{"type": "barge", "at": [0, 4]}]}
    cause = FlagGame.load(table, Path("far")).why_unwinnable(1)
    assert cause is None if message is None else cause.startswith(message)
