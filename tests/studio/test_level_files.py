"""A level's file keeps its comments and layout, its problems have places, and tactics follow it."""

import copy
import random
import re
import tomllib

import pytest

from searoom.games.flag.tactic import read_tactic
from searoom.studio import drafts
from searoom.studio.adapters import ADAPTERS, numbered
from searoom.studio.adapters.interface import Fleets
from searoom.studio.saving import Origin, save
from searoom.studio.workspace import ExistsError, Workspace

HEAD = '''\
game = "flag"
flags = [[1, 0], [7, 0]]
land = """
........
...#....
........
......##
......#.
......##"""
'''
MORTAR = """
# Slow, but it hits a clump
[Types."Big-Gun"]  # ashore
Range = 7.0  # [not a table]
on_land = true
"""
FLEETS = """
[attackers]
at = [
  [0, 5], # first
  [1, 5], # second
]

# --- The defence ---
"""
TOWER = """
# On the rock
[[defenders.boats]]
type = "big-gun"
at = [3, 1]  # high up
"""
GUARD = """
# The guard
[[defenders.boats]]
at = [0, 2]
sweep = 0
patrol = [
  [0, 2], # west
  [5, 2], # east
]
"""
LEVEL = HEAD + MORTAR + FLEETS + TOWER + GUARD
INLINE = (
    HEAD
    + """\
types = { Big-Gun = { range = 7, on_land = true } }
attackers = { at = [[0, 5], [1, 5]] }
defenders.boats = [
  { type = "Big-Gun", at = [3, 1] }, # tower
  { at = [0, 2], patrol = [[0, 2], [5, 2]] },
]
"""
)
PLAIN = {"type": None, "facing": None, "patrol": [], "sweep": 0, "chase": 0, "leash": None}


class Opened:
    """Does what the page does."""

    def __init__(self, folder, text=LEVEL):
        self.workspace, self.path = Workspace(folder), folder / "level.toml"
        self.path.write_text(text)
        draft = drafts.open_draft(self.workspace, "level.toml")
        self.origin = Origin(name="level.toml", draft=draft, boats=numbered(draft))
        self.draft, self.boats = copy.deepcopy(draft), numbered(draft)

    def save(self, overwrite=False):
        saved = save(self.workspace, "level.toml", self.draft, self.boats, self.origin, overwrite)
        self.origin = Origin(name="level.toml", **saved._asdict())
        return self.path.read_text()

    def undone(self, edit):
        """Return the file after the edit. Undo and another save must bring back the old."""
        text, before = self.path.read_text(), copy.deepcopy((self.draft, self.boats))
        edit(self.draft, self.boats)
        edited = self.save()
        self.draft, self.boats = before
        assert self.save() == text
        return edited


def test_a_boats_table_goes_and_comes_back_with_its_own_comments(tmp_path):
    def remove_guard(draft, boats):
        del draft["defenders"]["boats"][1], boats["defenders"][1]

    def remove_tower_and_type(draft, boats):
        del draft["defenders"]["boats"][0], boats["defenders"][0], draft["types"]["Big-Gun"]

    assert Opened(tmp_path).undone(remove_guard) == LEVEL.replace(GUARD, "")
    assert Opened(tmp_path).undone(remove_tower_and_type) == HEAD + FLEETS + GUARD


def test_edits_change_only_their_own_lines(tmp_path):
    def edit(draft, _):
        tower, guard = draft["defenders"]["boats"]
        draft["types"] = {"a.b": draft["types"]["Big-Gun"] | {"splash": 2}}
        tower |= {"type": "a.b", "facing": 90}
        guard["patrol"][1] = [4, 2]
        draft["goal"]["take"], draft["defenders"]["damage"] = "all", 5

    opened = Opened(tmp_path)
    edit(opened.draft, opened.boats)
    assert opened.save() == (
        f'{HEAD}\n[goal]\ntake = "all"\n'
        + MORTAR.replace("Big-Gun", "a.b")
        + f"splash = 2\n{FLEETS}\n[defenders]\ndamage = 5\n"
        + TOWER.replace("big-gun", "a.b")
        + "facing = 90\n"
        + GUARD.replace("[5, 2]", "[4, 2]")
    )


def test_a_boat_that_leaves_at_takes_its_comment_along(tmp_path):
    def face(draft, boats):
        fleet = draft["attackers"]
        fleet["boats"] = [PLAIN | {"at": fleet["at"].pop(0), "facing": 45}]
        boats["attackers"].reverse()

    text = Opened(tmp_path).undone(face)
    assert "[[attackers.boats]]\nat = [0, 5] # first\nfacing = 45\n\n# --- The def" in text
    assert text.count("# first") == 1


def test_a_new_file_has_a_table_for_each_boat_and_type(tmp_path):
    opened = Opened(tmp_path, INLINE)
    text = drafts.as_toml(opened.draft)
    headers = ["[types.Big-Gun]", "[attackers]", "[[defenders.boats]]", "[[defenders.boats]]"]
    assert re.findall(r"(?m)^\[.*", text) == headers
    assert drafts.draft_of(tomllib.loads(text), opened.path) == opened.draft


@pytest.mark.parametrize("text", [LEVEL, INLINE, HEAD + GUARD + FLEETS + MORTAR + TOWER.rstrip()])
def test_random_edits_fit_the_files_form(tmp_path, text):
    chance, opened = random.Random(1), Opened(tmp_path, f"# Mine\n{text}")
    blank = dict.fromkeys(opened.draft["types"]["Big-Gun"])
    for step in range(16):
        draft, side = opened.draft, chance.choice(["attackers", "defenders"])
        name = chance.choice(["a-b", "a_b", "catalogue", "é ]]", 'x"\\', "boats"])
        if draft["types"].pop(name, None) is None or step % 2:
            draft["types"][name] = blank | {"range": chance.choice([None, 3])}
        entries, ids, first = draft[side]["boats"], opened.boats[side], len(draft[side]["at"])
        place, gone = chance.randint(0, len(entries)), chance.randrange(2)
        new = [PLAIN | {"at": [step % 6, 4], "type": name}] * chance.randrange(2)
        entries[place : place + gone] = new
        ids[first + place : first + place + gone] = [f"new {step}"] * len(new)
        for entry in entries[:1]:
            entry |= {"chase": chance.randrange(3), "facing": chance.choice([None, 0, 10])}
        draft["harden"]["move"] = chance.choice([None, [], [1]])
        assert opened.save(overwrite=True).startswith("# Mine")
        assert opened.origin.draft == draft


def test_an_editors_changes_are_merged_unless_they_renumber_what_was_marked(tmp_path):
    opened = Opened(tmp_path)
    opened.draft["defenders"]["boats"][1]["chase"] = 3
    opened.path.write_text(edited := LEVEL.replace("7.0", "6"))
    assert opened.save() == f"{edited}chase = 3\n"

    opened = Opened(tmp_path)
    opened.draft["harden"]["move"] = [2]
    opened.path.write_text(LEVEL.replace(TOWER, ""))
    with pytest.raises(ExistsError, match=r"defenders\.boats, harden\.move changed"):
        opened.save()
    opened.save(overwrite=True)
    assert opened.origin.draft == opened.draft


@pytest.mark.parametrize(
    ("old", "new", "text", "at"),
    [
        ("[3, 1]", "[4, 1]", "Defender 1 is a tower on water", (4, 1)),
        ("[5, 2]", "[6, 3]", "Defender 2's patrol has a point on land", (6, 3)),
        ("[5, 2]", "[7, 4]", "Defender 2 is walled off from this point", (7, 4)),
        ("sweep = 0", "sweep = 9", "Defender 2 looks where it sails", (0, 2)),
        ("sweep = 0", 'type = "x"', "Defender 2 has an unknown type", (0, 2)),
        ("[7, 0]", "[3, 1]", "Flag 2 is on land", (3, 1)),
        ("[7, 0]", "[7, 4]", "Flag 2 is walled off", (7, 4)),
        ("[1, 0]", "[7, 4]", "Flag 1 is out of reach", (7, 4)),
        ("[[1, 0], [7, 0]]", "[]", "There is no flag", None),
    ],
)
def test_each_problem_has_its_place(tmp_path, old, new, text, at):
    opened = Opened(tmp_path, LEVEL.replace(old, new))
    [problem] = drafts.review(opened.workspace, opened.draft)["problems"]
    assert (problem["text"][: len(text)], problem["at"]) == (text, at)


def test_a_tactic_follows_its_cues_and_flags_and_loses_its_stations_with_the_level(tmp_path):
    opened = Opened(tmp_path)
    draft, ids = opened.draft, opened.boats
    stations = [
        {"at": [7, 2], "cue": "Defender 2", "farther_than": 3},
        {"until": 5, "cue": "defender 1", "nearer_than": 2},
    ]
    row = {"attackers": [0, 0], "defenders": [1, 2], "flag": [-9, -30], "stations": stations}
    tactic = {"game": "flag", "boats": [row, row | {"flag": -5, "stations": []}]}
    made_for = Fleets(boats=copy.deepcopy(ids), groups={}, flags=draft["flags"])

    def fitted():
        scenario = opened.workspace.game(draft).scenario
        file = ADAPTERS["flag"].fitted(tactic, made_for, scenario, ids)
        read_tactic(file, "the tactic", scenario, 0)
        return file["boats"]

    del draft["defenders"]["boats"][0], ids["defenders"][0]
    draft |= {"size": [6, 6], "land": None, "flags": [[5, 0], [1, 0], [3, 0]]}
    first, second = fitted()
    assert (first["defenders"], first["flag"], second["flag"]) == ([2], [-30, -9, -30], -5)
    assert first["stations"] == [
        {"at": [5, 2], "cue": "defender 1", "farther_than": 3},
        {"until": 5},
    ]

    draft["flags"], draft["defenders"]["boats"][0]["patrol"] = [[1, 0]], []
    first, _ = fitted()
    assert (first["flag"], "stations" in first) == (-9, False)
