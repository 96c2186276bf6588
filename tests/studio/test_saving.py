"""Saving changes what was edited in a file, and nothing else."""

import contextlib
import copy
import random
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from studios import Chart, Studio, open_by_name, press, save, until

from searoom.arena.registry import builtin_scenarios, open_scenario
from searoom.errors import InputError
from searoom.games.lagoon.catalogue import BUILT_IN
from searoom.studio import drafts
from searoom.studio.drawing import Drawing, open_drawing
from searoom.studio.run_links import Identity
from searoom.studio.saving import Origin
from searoom.studio.workspace import ExistsError, Workspace

import tiled_files

FAULTS = Path(__file__).with_name("faults")
COMMENTED = (FAULTS / "commented.toml").read_text()
BUILT_INS = builtin_scenarios("flag") | builtin_scenarios("lagoon")
POND = """\
# Half of a map.
game = "lagoon"
size = [48, 48]
mirror = true
bases = [[8, 39]]  # blue
points = [[5, 24], [18, 18]]
catalogue = "ships.toml"

[changes.ships.frigate]
Health = 500  # tougher
"""
MADE = '# Mine\ngame = "lagoon"\n\n[generate]\nseed = 3\n'
DOTTED = """\
Game = 'flag'
Time-Limit = 50.0
flag = [7, 0]
attackers = { at = [[0, 3], [1, 3]], leader = 2 }
defenders.at = [[4, 1]]
land = '''
    ........
    ..#.....
    ........
    ........
'''
"""
LISTED = """\
game = "flag"
flag = [3, 0]
land = [
  "....",  # north
  ".#..",
  "....",
]
[attackers]
at = [[0, 2]]
"""


@pytest.fixture
def home(tmp_path):
    shutil.copytree(FAULTS, tmp_path, dirs_exist_ok=True)
    shutil.copy(BUILT_IN, tmp_path / "ships.toml")
    for name, text in {"pond": POND, "dotted": DOTTED, "listed": LISTED}.items():
        (tmp_path / f"{name}.toml").write_text(text)
    return tmp_path


class Opened:
    """Does what the page does."""

    def __init__(self, folder, name, named=None):
        self.workspace, self.name = Workspace(folder, named), name
        opened = open_drawing(self.workspace, name)
        self.origin = Origin(name=name, draft=opened["draft"], boats=opened["boats"])
        self.draft, self.boats = copy.deepcopy((opened["draft"], opened["boats"]))

    def save(self, name=None, overwrite=False):
        terms = self.draft, Identity(drawing="d", boats=self.boats), self.origin, overwrite
        saved = Drawing(self.workspace).save_scenario(name or self.name, *terms)
        self.result, self.saved = saved["draft"], saved
        return (self.workspace.root / saved["file"]).read_bytes().decode()

    def paint(self, *cells):
        for x, y in cells:
            row = self.draft["land"][y]
            self.draft["land"][y] = f"{row[:x]}#{row[x + 1 :]}"


def questions(opened):
    """Save, agreeing to all, and return what was asked."""
    try:
        opened.save()
    except ExistsError as asked:
        opened.save(overwrite=True)
        return str(asked).splitlines()
    return []


def test_a_scenario_that_is_opened_and_saved_keeps_its_bytes(home):
    for name, path in BUILT_INS.items():
        assert Opened(home, name).save(f"copies/{name}") == path.read_bytes().decode()
    for path in [*BUILT_INS.values(), *FAULTS.glob("*.toml"), home / "pond.toml"]:
        plain = path.read_text()
        windows = plain.replace("\n", "\r\n")
        for text in plain, "\ufeff" + windows, plain.replace("\n", "\r\n", 2).rstrip():
            (home / "mine.toml").write_bytes(text.encode())
            assert Opened(home, "mine.toml").save() == text


def test_a_drawing_with_no_file_is_saved_whole(home):
    for name in [*BUILT_INS, "pond.toml", "commented.toml"]:
        opened = Opened(home, name)
        opened.origin = None
        opened.save("new", overwrite=True)
        assert opened.result == opened.draft


def test_comments_stay_with_their_boats_and_line_ends_stay(home):
    (home / "mine.toml").write_bytes(("\ufeff" + COMMENTED.replace("\n", "\r\n")).encode())
    opened = Opened(home, "mine.toml")
    fleet = opened.draft["attackers"]
    fleet |= {"at": [[7.5, 26], *fleet["at"][2:], [1, 30]], "groups": [[1], [2, 3]], "leader": None}
    opened.boats["attackers"] = ["2", "3", "4", "new"]
    wanted = (
        COMMENTED.replace("  [4, 27],     # the flagship\n", "")
        .replace("27.5]", "26]")
        .replace("[13, 28],\n", "[13, 28],\n  [1, 30],\n")
        .replace("[[1, 2], [3, 4]]\nleader = 1", "[[1], [2, 3]]")
    )
    assert opened.save() == "\ufeff" + wanted.replace("\n", "\r\n")


@pytest.mark.parametrize("gone", [[0], [1], [2], [0, 1, 2]])
@pytest.mark.parametrize(
    "at",
    [
        "[\n  [0, 0],  # [one]\n  # spare\n  [1, 0], # two\n  [2, 0] # three\n]",
        "[[0, 0], [1, 0], # two\n  [2, 0]] # all",
    ],
)
def test_a_deleted_boat_that_comes_back_has_its_comment(home, at, gone):
    text = f"{LISTED}[defenders]\nat = {at}\ndamage = 3\n"
    (home / "mine.toml").write_text(text)
    whole, opened = Opened(home, "mine.toml"), Opened(home, "mine.toml")
    for place in reversed(gone):
        del opened.draft["defenders"]["at"][place], opened.boats["defenders"][place]
    opened.save()
    whole.origin = Origin(name="mine.toml", **opened.saved)
    commented = r"(\d, 0\])?,? *(# .*)"
    assert sorted(re.findall(commented, whole.save())) == sorted(re.findall(commented, text))
    assert whole.result == whole.draft


@pytest.mark.parametrize("name", ["commented", "harbour", "dotted", "listed", "defender-groups"])
def test_random_edits_are_read_back_as_drawn(home, name):
    chance = random.Random(name)
    for step in range(12):
        opened = Opened(home, f"{name}.toml")
        draft, side = opened.draft, chance.choice(["attackers", "defenders"])
        for boats, ids in [(draft[side]["at"], opened.boats[side])] * chance.randint(0, 3):
            place, cell = chance.randint(0, len(boats)), [chance.randrange(4), chance.randrange(3)]
            new = chance.choice([[], [cell]])
            span = slice(place, place + chance.randrange(2))
            boats[span], ids[span] = new, [str(chance.random())] * len(new)
        draft[side][chance.choice(["health", "range", "speed"])] = chance.choice([1, 2.5])
        draft["time_limit"] = 60 + step
        if step % 4 == 3:
            opened.paint((chance.randrange(4), chance.randrange(3)))
        if step == 9:
            draft |= {"size": [draft["size"][0] + 1, draft["size"][1]]}
            draft["land"] = [f"{row}." for row in draft["land"]]
        for question in questions(opened):
            paints_on_image = (name, step) == ("commented", 3)
            assert "no longer play" in question or paints_on_image
        assert opened.result == draft


def test_painting_keeps_the_way_that_rows_are_written(home):
    for name, text, old, new in [
        ("dotted", DOTTED, "..#.....", "#.#....."),
        ("listed", LISTED, ".#..", "##.."),
    ]:
        opened = Opened(home, f"{name}.toml")
        opened.paint((0, 1))
        assert opened.save() == text.replace(old, new)


def test_a_lagoon_file_keeps_its_mirror_catalogue_and_changes(home):
    opened = Opened(home, "pond.toml")
    opened.draft["bases"] = [[7, 39], [40, 8]]
    opened.draft["points"] += [[10, 10], [37, 37]]
    opened.draft["changes"]["ships"]["frigate"]["health"] = 600
    wanted = POND.replace("[8,", "[7,").replace("18]]", "18], [10, 10]]").replace("500", "600")
    assert opened.save() == wanted

    opened = Opened(home, "pond.toml")
    opened.paint((1, 1), (46, 46))
    opened.draft["changes"]["ships"]["cruiser"] = {"cost": {"oil": 7}}
    assert "mirror = true" in opened.save()
    assert opened.result["land"] == opened.draft["land"]
    assert opened.result["catalogue"]["ships"]["cruiser"]["cost"]["oil"] == 7


@pytest.mark.parametrize(
    ("name", "form"),
    [("pond.toml", "mirror"), ("made.toml", "generate"), ("commented.toml", "land/clean.png")],
)
def test_an_edit_that_the_form_cannot_hold_is_asked_about(home, name, form):
    (home / "made.toml").write_text(MADE)
    opened = Opened(home, name)
    opened.draft["time_limit"] = 77
    kept = opened.save()
    assert form in kept
    opened = Opened(home, name)
    opened.paint(*[(x, 1) for x in range(30)])
    with pytest.raises(ExistsError, match=form):
        opened.save()
    assert (home / name).read_text() == kept
    text = opened.save(overwrite=True)
    assert (form in text, text.splitlines()[0]) == (False, kept.splitlines()[0])
    assert opened.result == opened.draft


def test_what_an_editor_changed_meanwhile_is_kept_or_asked_about(home):
    opened, path = Opened(home, "commented.toml"), home / "commented.toml"
    opened.draft["defenders"]["damage"] = 36
    path.write_text(COMMENTED.replace("damage = 35", "damage = 10") + "# new\n")
    with pytest.raises(ExistsError, match=r"defenders\.damage changed in commented\.toml"):
        opened.save()
    assert opened.save(overwrite=True) == COMMENTED.replace("= 35", "= 36") + "# new\n"
    path.write_text("half = [typed")
    with pytest.raises(ExistsError, match="not valid TOML"):
        opened.save()


@pytest.mark.parametrize("end", ["\n", " # two\n", ",\n", "\n  ,\n"])
def test_a_list_that_ends_with_a_comment_line_can_grow(home, end):
    text = f"{LISTED}[defenders]\nat = [\n  [1, 0], # one\n  [2, 0]{end}  # [1, 1], spare\n]\n"
    (home / "mine.toml").write_text(text)
    opened = Opened(home, "mine.toml")
    opened.draft["defenders"]["at"] += [[3, 1], [3, 2]]
    opened.boats["defenders"] += ["a", "b"]
    assert re.findall("# .*", opened.save()) == re.findall("# .*", text)
    assert opened.result == opened.draft


@pytest.mark.parametrize(
    ("points", "lines"),
    [
        ([[18, 18], [9, 9]], "  [18, 18], # far\n  [9, 9],\n"),
        ([[6, 24], [18, 18]], "  [6, 24], # near\n  [18, 18], # far\n"),
        ([[18, 18], [5, 24]], "  [18, 18], # near\n  [5, 24], # far\n"),
    ],
)
def test_comments_stay_with_their_points(home, points, lines):
    text = 'game = "lagoon"\nsize = [48, 48]\nbases = [[8, 39], [39, 8]]\npoints = [\n{}]\n'
    (home / "mine.toml").write_text(text.format("  [5, 24], # near\n  [18, 18], # far\n"))
    opened = Opened(home, "mine.toml")
    opened.draft["points"] = points
    assert opened.save() == text.format(lines)


def test_new_keys_go_above_the_comment_that_heads_the_next_table(home):
    text = (
        'game = "flag"\nsize = [8, 8]\nflag = [3, 0]\n{}\n# Ours\n[attackers]\nat = [[0, 2]]\n{}'
        "# Theirs,\n# in a line\n[defenders]\nat = [[4, 4]]\n"
    )
    (home / "mine.toml").write_text(text.format("", ""))
    opened = Opened(home, "mine.toml")
    opened.draft["time_limit"], opened.draft["attackers"]["health"] = 33, 55
    opened.paint((7, 7))
    land = "\n".join(['land = """', *opened.draft["land"], '"""'])
    assert opened.save() == text.format(f"time_limit = 33\n{land}\n", "health = 55\n")


def test_permissions_are_kept_and_a_read_only_file_is_asked_about(home):
    opened, path = Opened(home, "listed.toml"), home / "listed.toml"
    path.chmod(0o600)
    opened.save()
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o444)
    opened.draft["flag"] = [2, 0]
    with pytest.raises(ExistsError, match="read-only"):
        opened.save()
    assert path.read_text() == LISTED
    assert opened.save(overwrite=True) == LISTED.replace("[3, 0]", "[2, 0]")
    assert path.stat().st_mode & 0o777 == 0o444


def test_it_asks_before_it_saves_a_file_so_that_it_no_longer_plays(home):
    opened = Opened(home, "commented.toml")
    opened.draft["defenders"]["at"][0] = [15, 15]
    with pytest.raises(ExistsError, match=r"no longer play\. Defender 1 is on land"):
        opened.save()
    assert (home / "commented.toml").read_text() == COMMENTED


def test_links_work_from_another_folder(home):
    linked = COMMENTED.replace('"land/clean.png"', '{ file = "land/clean.png", water = "white" }')
    (home / "linked.toml").write_text(linked)
    for name, link in ("commented", "land/clean.png"), ("linked", "land/"), ("pond", "ships.toml"):
        text = Opened(home, f"{name}.toml").save(f"a/b/{name}")
        assert text == (home / f"{name}.toml").read_text().replace(link, f"../../{link}")
        moved, original = (open_scenario(at / f"{name}.toml") for at in (home / "a/b", home))
        assert moved.document() == original.document()

    for name in "../commented.toml", "../pond.toml":
        outside = Opened(home / "a", name, named=name)
        with pytest.raises(ExistsError, match="outside the studio's folder"):
            outside.save(name[3:])
        assert outside.save(name[3:], overwrite=True).startswith("# ")
        assert drafts.open_draft(Workspace(home / "a"), name[3:]) == outside.draft


def tiled_scenario(folder, keys, tileset="castle.tsx"):
    """It has one island, at [1, 1]."""
    folder.mkdir(exist_ok=True)
    tiled_files.write(folder / tileset, tiled_files.TILESET | {"type": "tileset"})
    walls = tiled_files.layer("Walls", [[0, 0, 0, 0], [0, 2, 0, 0], [0, 0, 0, 0]])
    tiled_files.save(folder / "level.tmx", walls, tilesets=[{"firstgid": 1, "source": tileset}])
    land = f'land = {{ file = "level.tmx", {keys} }}'
    text = f'game = "flag"\nflag = [3, 0]\n{land}\n[attackers]\nat = [[0, 2]]\n'
    (folder / "tiled.toml").write_text(text)
    return text


def test_a_tiled_map_keeps_its_keys_until_it_is_painted_on(tmp_path):
    text = tiled_scenario(tmp_path, 'layer = "Walls", Blocked-Tiles = ["wall", { depth = 3 }]')
    opened = Opened(tmp_path, "tiled.toml")
    assert opened.draft["land"] == ["....", ".#..", "...."]
    opened.draft["flag"] = [3, 1]
    moved = text.replace("[3, 0]", "[3, 1]").replace("level.tmx", "../level.tmx")
    assert opened.save("a/tiled") == moved
    opened = Opened(tmp_path, "a/tiled.toml")
    opened.paint((2, 2))
    assert "The land comes from ../level.tmx" in questions(opened)[0]
    assert opened.result["land"] == ["....", ".#..", "..#."]


@pytest.mark.parametrize("keys", ['blocked_tiles = "wall"', "open_tiles = [-1, { depth = 3 }]"])
def test_a_tileset_outside_the_folder_is_never_read(tmp_path, keys):
    tiled_scenario(tmp_path / "home", keys, "../castle.tsx")
    with pytest.raises(InputError, match=r"castle\.tsx: is outside the folder"):
        Opened(tmp_path / "home", "tiled.toml")
    tiled_scenario(tmp_path / "home", 'blocked_tiles = [1, "castle:2"]', "../castle.tsx")
    assert Opened(tmp_path / "home", "tiled.toml").draft["land"][1] == ".#.."


def test_listings_find_long_and_deep_files(tmp_path):
    deep, workspace = tmp_path / "a/b/c/d/e/f", Workspace(tmp_path)
    deep.mkdir(parents=True)
    (deep / "long.toml").write_text(f"{'#' * 80}\n" * 5000 + LISTED)
    (deep / "long.json").write_text(" " * 500_000 + '{"boats": []}')
    assert drafts.scenario_names(workspace)["files"] == ["a/b/c/d/e/f/long.toml"]
    assert workspace.files(".json", re.compile(b'"boats"')) == ["a/b/c/d/e/f/long.json"]


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saving")
    shutil.copytree(FAULTS, folder / "levels")
    with contextlib.closing(Studio(folder, "levels/commented.toml")) as started:
        yield started


def saved_text(page, path):
    expect(page.locator("#unsaved")).to_have_text("Unsaved")
    save(page)
    expect(page.locator("#unsaved")).to_be_empty()
    return path.read_text()


def test_the_page_edits_the_named_file_in_place(page, studio):
    path, chart = studio.folder / "levels/commented.toml", Chart(page, "#draw-chart", [32, 32])
    page.goto(studio.address)
    expect(page.get_by_label("Name", exact=True)).to_have_value("commented")
    page.keyboard.press("Control+s")
    expect(page.locator("#toast")).to_have_text("Saved as levels/commented.toml")
    assert path.read_bytes() == (FAULTS / "commented.toml").read_bytes()

    chart.drag((27, 7), (28, 7))
    edited = COMMENTED.replace("health = 100", "health = 90")
    path.write_text(edited)
    save(page)
    expect(page.locator("#toast")).to_contain_text("changed in the file meanwhile is kept")
    assert path.read_text() == edited.replace("[27, 7]", "[28, 7]")
    expect(page.get_by_label("attackers: Health")).to_have_value("90")
    expect(page.locator("#unsaved")).to_be_empty()
    press(page, "Undo")
    assert saved_text(page, path) == edited
    press(page, "Redo")
    moved = saved_text(page, path)

    chart.click((7.5, 27.5), "right")
    assert "escort" not in saved_text(page, path)
    press(page, "Undo")
    assert saved_text(page, path) == moved

    path.write_text(clashing := moved.replace("damage = 35", "damage = 10"))
    page.get_by_label("defenders: Damage").fill("36")
    page.keyboard.press("Control+s")
    expect(page.locator("dialog")).to_contain_text("defenders.damage changed in commented.toml")
    assert path.read_text() == clashing
    press(page, "Replace")
    expect(page.locator("#unsaved")).to_be_empty()
    assert path.read_text() == (kept := moved.replace("damage = 35", "damage = 36"))

    chart.click((4, 27), "right")
    expect(page.locator("#toast")).to_contain_text("That was the leader")
    press(page, "Land")
    chart.click((2, 2))
    save(page)
    expect(page.locator("dialog")).to_contain_text("The land comes from land/clean.png")
    press(page, "Cancel")
    assert path.read_text() == kept

    open_by_name(page, "levels/harbour.toml")
    press(page, "Discard")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Harbour")


def test_the_page_keeps_mirror_and_generate_until_it_has_asked(page, studio):
    pond, made = studio.folder / "pond.toml", studio.folder / "made.toml"
    pond.write_text(POND)
    made.write_text(MADE)
    shutil.copy(BUILT_IN, studio.folder / "ships.toml")
    page.goto(studio.address)
    expect(page.get_by_label("Name", exact=True)).to_have_value("commented")
    open_by_name(page, "pond.toml")
    expect(page.get_by_label("Mirror")).to_be_checked()
    Chart(page, "#draw-chart", [48, 48]).drag((8, 39), (7, 39))
    assert saved_text(page, pond) == POND.replace("[8,", "[7,")

    open_by_name(page, "made.toml")
    expect(page.get_by_label("Mirror")).not_to_be_checked()
    page.get_by_label("Time limit").fill("77")
    page.keyboard.press("Enter")
    kept = saved_text(page, made)
    assert kept.replace("time_limit = 77\n", "") == MADE != kept
    size = drafts.open_draft(Workspace(studio.folder), "made.toml")["size"]
    press(page, "Land")
    Chart(page, "#draw-chart", size).drag((1, 1), (30, 1))
    save(page)
    expect(page.locator("dialog")).to_contain_text('will replace "generate"')
    assert made.read_text() == kept
    press(page, "Replace")
    expect(page.locator("#unsaved")).to_be_empty()
    text = made.read_text()
    assert ("# Mine" in text, "generate" in text, "#" * 30 in text) == (True, False, True)


def test_an_edit_made_while_a_save_is_on_its_way_is_kept(page, studio):
    path, held = studio.folder / "slow.toml", []
    path.write_text(LISTED)

    def hold_the_first_save(socket):
        server = socket.connect_to_server()
        socket.on_message(
            lambda text: (
                held.append((server, text))
                if "save_scenario" in text and not held
                else server.send(text)
            )
        )

    page.route_web_socket("**/socket", hold_the_first_save)
    page.goto(studio.address)
    expect(page.get_by_label("Name", exact=True)).to_have_value("commented")
    open_by_name(page, "slow.toml")
    expect(page.get_by_label("Name", exact=True)).to_have_value("slow")
    save(page)
    Chart(page, "#draw-chart", [4, 3]).drag((3, 0), (2, 0))
    server, request = until(page, lambda: held)[0]
    server.send(request)
    expect(page.locator("#toast")).to_have_text("Saved as slow.toml")
    assert path.read_text() == LISTED
    assert saved_text(page, path) == LISTED.replace("[3, 0]", "[2, 0]")
