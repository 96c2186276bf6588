"""What `harden` may do to a scenario, and the file that it writes."""

import math
import tomllib
from pathlib import Path

import numpy as np
import pytest

from searoom.arena.registry import load_scenario, scenario_file
from searoom.errors import InputError
from searoom.training.hardening.scenario_file import edited

ROWS = ["." * 20] * 3 + ["........###......#.."] * 2 + [".................###"] + ["." * 20] * 8
HEAD = 'game = "flag"  # a note\nflag = [12, 1]\nland = """\n' + "\n".join(ROWS) + '\n"""\n'
FLEET = "[attackers]\nat = [[1, 12], [3, 12]]\n"
TYPES = "[types.tower]\non_land = true\narc = 90\n"
MIXED = f"""{HEAD}{FLEET}{TYPES}
[defenders]
at = [[15, 8], [5.5, 2.5]]  # the pickets

# The patrol
[[defenders.boats]]
at = [12.5, 8]
patrol = [[12.5, 8], [15, 9.25], [12, 6]]

[[defenders.boats]]
type = "tower"
at = [9, 3]  # on the rock

[harden]
move = [1, 3, 4]
add = 1
type = "tower"
within = [[18, 11], [2, 0]]
keep_off = 8
"""


def opened(text, folder=Path()):
    return load_scenario(tomllib.loads(text), folder / "level.toml")


def walk(placements, count):
    random, placement = np.random.default_rng(0), placements.start
    for step in range(count):
        yield placement
        placement = placements.mutated(random, placement) if step % 8 else placements.random(random)


def test_every_placement_is_valid_and_within_the_limits():
    placements, facings, patrols = opened(MIXED).placements(), set(), set()
    for placement in walk(placements, 80):
        # Loading checks that towers are ashore, and that boats and patrols are afloat.
        scenario = load_scenario(placements.game(placement).document(), Path("level")).scenario
        picket, fixed, patrol, *towers = (one.placed for one in scenario.members(1))
        assert fixed.at == (5.5, 2.5)
        assert len({*scenario.defenders.places, scenario.flag}) == 6
        assert np.subtract(patrol.patrol, patrol.at).tolist() == [[0, 0], [2.5, 1.25], [-0.5, -2]]
        for x, y in [picket.at, *patrol.patrol, *(tower.at for tower in towers)]:
            assert (2 <= x <= 18, y <= 11) == (True, True)
            assert min(math.dist((x, y), start) for start in scenario.attackers.places) >= 8
        assert (picket.facing, patrol.facing) == (None, None)
        facings.add(towers[0].facing)
        patrols.add(patrol.at)
    assert min(len(facings), len(patrols)) > 5


def test_by_default_no_boat_camps_on_the_starts():
    placements = opened(f"{HEAD}{FLEET}[defenders]\nat = [[2, 11]]\nrange = 7\n").placements()
    gaps = [math.dist(post.at, (3, 12)) for (post,) in walk(placements, 100)]
    assert 9 <= min(gaps) < 10


@pytest.mark.parametrize(
    ("table", "numbers"),
    [("", [0, 1]), ("add = 1", [2]), ("move = [2, 2]", [1]), ("move = [1]\nadd = 1", [0, 2])],
)
def test_which_boats_move(table, numbers):
    text = f"{HEAD}{FLEET}[defenders]\nat = [[15, 8], [5, 2]]\n[harden]\n{table}"
    assert [boat.number for boat in opened(text).placements().boats] == numbers


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ("", "nothing to move. Add some"),
        ("[defenders]\nat = [[5, 2]]\n[harden]\nmove = []", "nothing to move. List some"),
        ("[defenders]\nat = [[5, 2]]\nmoves = true", "steer by their maps"),
        ("[defenders]\nat = [[5, 2]]\n[harden]\nadd = 200", "201 defenders .* limit of 200"),
        ("[harden]\nadd = 2\nwithin = [[12, 1], [13, 1]]", "no room for an added boat"),
        ("[defenders]\nat = [[5, 2]]\n[harden]\nkeep_off = 40", "no room for defender 1"),
        (f'{TYPES}[harden]\nadd = 1\ntype = "tower"\nwithin = [[0, 0], [5, 5]]', "cell of land"),
        (f'{TYPES}[defenders]\nat = [[5, 2]]\n[harden]\ntype = "tower"', "Say how many"),
        ('[types.a]\nmin_range = 9\n[harden]\nadd = 1\ntype = "a"', "could never fire"),
    ],
)
def test_what_cannot_be_placed_is_refused(tables, cause):
    with pytest.raises(InputError, match=cause):
        opened(HEAD + FLEET + tables).placements()


SPELLINGS = {
    "mixed": MIXED,
    "no defenders": f"{HEAD}{FLEET}[Harden]  # two more\nAdd = 2\n",
    "only towers": f'{HEAD}{FLEET}{TYPES}[harden]\nadd = 2\ntype = "tower"\n',
    "points that gain a facing": f"{HEAD}{FLEET}[defenders]\narc = 90  # narrow\n"
    "AT = [[5, 2], [15, 8]]\n[[defenders.boats]]\nat = [6, 1]\nsweep = 90\n",
    "inline": f"{HEAD}defenders = {{ boats = [{{ at = [5, 2] }}] }}\n{FLEET}{TYPES}"
    '[harden]\nmove = [1]\nadd = 1\ntype = "tower"\n',
    "dotted": f"{HEAD}defenders.at = [[5, 2]]\ndefenders.arc = 90\nharden.add = 1\n{FLEET}",
    "in parts": f"{HEAD}[[defenders.boats]]\nat = [5, 2]\n{FLEET}[[defenders.boats]]\nat = [6, 1]\n"
    "[harden]\nmove = [1, 2]\nadd = 1\n",
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_the_file_says_the_placement_however_it_was_written(name):
    text = SPELLINGS[name]
    placements = opened(text).placements()
    for placement in walk(placements, 4):
        written = edited(text, *placements.tables(placement, tomllib.loads(text)))
        again, meant = opened(written), placements.game(placement).scenario
        assert (again.name, again.scenario.defenders) == ("level, hardened", meant.defenders)
        assert again.placements().start == placement
        notes = [line.partition("# ")[2] for line in text.split("\n")]
        assert name in ("dotted", "in parts") or all(note in written for note in notes)


@pytest.mark.parametrize("land", ['land = "coast.txt"', '[land]\nfile = "coast.txt"'])
def test_land_from_a_file_is_written_out(land, tmp_path):
    (tmp_path / "coast.txt").write_text("\n".join(ROWS))
    text = f'game = "flag"\nflag = [12, 1]\n{land}\n{FLEET}[harden]\nadd = 1\n'
    placements = opened(text, tmp_path).placements()
    written = edited(text, *placements.tables(placements.start, tomllib.loads(text)))
    assert "\n".join(ROWS) in written
    assert opened(written, tmp_path / "elsewhere").scenario.land.split() == ROWS


def test_what_a_tiled_map_gave_is_written_out(tmp_path):
    drawn = Path(__file__).parents[3] / "examples/tiled/breakwater.tmx"
    text = 'game = "flag"  # a note\nobjects = "breakwater.tmx"\n[harden]\nmove = [1]\n'
    placements = opened(text, drawn.parent).placements()
    *_, placement = walk(placements, 3)
    meant = placements.game(placement).document() | {"name": ""}
    for source in (text, ""):  # a map alone has no text
        written = edited(source, *placements.tables(placement, tomllib.loads(source)))
        assert opened(written, tmp_path).document() | {"name": ""} == meant
        assert ("# a note" in written) == bool(source)
    assert scenario_file(drawn) is None
