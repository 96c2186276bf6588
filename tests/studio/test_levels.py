"""Levels are drawn with real clicks, and then saved, watched, played and hardened."""

import json
import re
import shutil
import tomllib
from pathlib import Path
from time import sleep

import pytest
from playwright.sync_api import expect
from studios import HOLD, PATIENCE, Chart, open_by_name, press, save, wait_until

from searoom.arena.registry import open_scenario
from searoom.errors import InputError
from searoom.games.flag.tiled.level import scenario_from_tiled
from searoom.studio import drafts
from searoom.studio.adapters import places_of
from searoom.studio.drawing import Drawing, open_drawing
from searoom.studio.hardenings import newest_hardening
from searoom.studio.run_links import Identity
from searoom.studio.workspace import Workspace

LEVEL = """\
game = "flag"
size = [24, 24]
flags = [[4, 2], [20, 2]]

[goal]
take = "all"
escort = 2
stealth_seconds = 40

[types.Lookout]
damage = 0
arc = 90

[attackers]
at = [[8, 20], [12, 20], [16, 20]]
groups = [[1, 3]]
leader = 1

[defenders]
at = [[3, 10], [21, 10]]
damage = 1

# The north watch
[[defenders.boats]]
type = "lookout"
at = [8, 6]
patrol = [[8, 6], [16, 6]]

[harden]
move = [1]
"""
MAP = Path(__file__).parents[2] / "examples/tiled/breakwater.tmx"
GATE = """\
game = "flag"
size = [20, 12]
time_limit = 20
flag = [18, 2]

[attackers]
at = [[1, 9]]

[defenders]
at = [[10, 11], [4, 10]]  # mine
arc = 180

[[defenders.boats]]
at = [5, 8]
patrol = [[5, 8], [5, 6]]

[harden]
move = [2, 3]
add = 1
within = [[10, 0], [19, 9]]
"""


def enter(page, label, value):
    page.get_by_label(label, exact=True).fill(str(value))
    page.keyboard.press("Enter")


def saved(page, studio, name, is_new=False):
    expect(page.locator("#unsaved")).to_have_text("Unsaved")
    save(page, name if is_new else None)
    expect(page.locator("#unsaved")).to_be_empty()
    return tomllib.loads((studio.folder / name).read_text())


@pytest.fixture
def blank(page, studio):
    page.goto(studio.address)
    expect(page.get_by_label("Name", exact=True)).not_to_have_value("")
    press(page, "New…")
    press(page, "Capture the flag")
    expect(page.get_by_label("Name", exact=True)).to_have_value("My scenario")
    return Chart(page, "#draw-chart", [32, 32])


@pytest.fixture
def level(page, studio):
    (studio.folder / "level.toml").write_text(LEVEL)
    page.goto(studio.address)
    expect(page.get_by_label("Name", exact=True)).not_to_have_value("")
    open_by_name(page, "level.toml")
    expect(page.get_by_label("Name", exact=True)).to_have_value("level")
    return Chart(page, "#draw-chart", [24, 24])


def test_a_stealth_level_is_drawn_with_the_mouse(page, blank, studio):
    press(page, "Searchlight")
    blank.click((20, 8))
    press(page, "Patrol")
    for point in (6, 14), (16, 14), (16, 20), (6, 14):
        blank.click(point)
    press(page, "Move")
    blank.drag((6, 14), (5, 14))
    blank.drag((16, 17), (20, 17))  # the middle of a leg
    blank.drag((16, 14), (16, 12))
    blank.click((16, 20))
    page.keyboard.press("Delete")
    enter(page, "Chase", 5)
    enter(page, "Leash", 8)
    blank.click((20, 8))
    enter(page, "Facing", 180)
    blank.drag((20, 13), (12, 8))
    expect(page.get_by_label("Facing", exact=True)).to_have_value("270")
    press(page, "Goal")
    warning = page.get_by_text("Attackers can sink those who watch")
    expect(warning).to_be_hidden()
    enter(page, "Seconds seen", 3)
    expect(warning).to_be_visible()
    expect(page.locator("#explore")).to_be_enabled()

    table = saved(page, studio, "stealth.toml", is_new=True)
    assert table["goal"] == {"stealth_seconds": 3}
    assert table["defenders"]["boats"] == [
        {"type": "searchlight", "at": [20, 8], "facing": 270, "sweep": 120},
        {"at": [5, 14], "patrol": [[5, 14], [16, 12], [20, 17]], "chase": 5, "leash": 8},
    ]
    assert table["land"].splitlines()[8][19:22] == "###"
    assert open_scenario(studio.folder / "stealth.toml").scenario.is_level


def test_a_tower_defence_is_drawn_with_types_whose_names_stay_text(page, blank, studio):
    press(page, "Mortar")
    blank.click((12, 12))
    press(page, "Tower")
    blank.click((24, 14))
    press(page, "Types")
    enter(page, "The type's Range", 5)
    enter(page, "The type's name", "Mortar")
    expect(page.locator("#toast")).to_contain_text("There is a type “mortar” already")
    enter(page, "The type's name", "__proto__")
    press(page, "+ raider")
    enter(page, "The type's name", '<b>"a.b"')
    press(page, "Attackers")
    blank.click((3, 30))
    page.get_by_label("It must arrive").check()
    page.get_by_label("Its group").select_option("a new group")
    press(page, "Extra flag")
    blank.click((6, 3))
    press(page, "Hardening")
    press(page, "Draw area")
    blank.drag((8, 6), (28, 18))
    press(page, "Move")
    blank.click((24, 14))
    page.get_by_label("Hardening may move it").check()
    enter(page, "Defenders to add", 2)
    enter(page, "Keep off", 6)
    page.get_by_label("Type to add").select_option("mortar")

    table = saved(page, studio, "towers.toml", is_new=True)
    raider = len(table["attackers"]["at"]) + 1
    assert list(table["types"]) == ["mortar", "__proto__", '<b>"a.b"']
    assert table["types"]["__proto__"] == {"health": 300, "range": 5, "on_land": True}
    assert table["attackers"]["boats"] == [{"type": '<b>"a.b"', "at": [3, 30]}]
    assert (table["goal"], table["attackers"]["groups"]) == ({"escort": raider}, [[raider]])
    assert table["flags"] == [[6, 3]]
    area = [[8, 6], [28, 18]]
    assert table["harden"] == {
        "move": [2],
        "add": 2,
        "type": "mortar",
        "within": area,
        "keep_off": 6,
    }

    blank.click((12, 12))
    press(page, "Types")
    press(page, "Delete")
    expect(page.locator("#problems")).to_have_text("Defender 1 is on land. Move it to the water.")
    press(page, "Undo")
    blank.drag((12, 12), (14, 12))
    expect(page.locator("#problems")).to_contain_text("Defender 1 is a tower on water")


def test_all_that_names_a_boat_follows_it_when_it_is_renumbered(page, level, studio):
    level.click((8, 20))
    page.get_by_label("Its type").select_option("Lookout")
    expect(page.locator("#chosen h3")).to_have_text("Boat 3")
    level.click((3, 10))
    page.get_by_label("Chase", exact=True).fill("4")
    level.click((21, 10))  # which hands in the chase, for the boat that it was typed for
    table = saved(page, studio, "level.toml")
    assert table["attackers"] == {
        "at": [[12, 20], [16, 20]],
        "groups": [[3, 2]],
        "leader": 3,
        "boats": [{"type": "Lookout", "at": [8, 20]}],
    }
    assert (table["goal"]["escort"], table["harden"]["move"]) == (1, [2])
    assert table["defenders"]["boats"][0] == {"at": [3, 10], "chase": 4}

    path = studio.folder / "level.toml"
    path.write_text(path.read_text().replace("arc = 90", "arc = 45\n\n[types.constructor]"))
    level.click((8, 6), "right")
    saved(page, studio, "level.toml")
    assert "north watch" not in path.read_text()
    for _ in range(3):
        press(page, "Undo")
    saved(page, studio, "level.toml")
    assert path.read_text() == LEVEL.replace("arc = 90", "arc = 45\n\n[types.constructor]")


def test_orders_by_keyboard_a_smaller_sea_and_an_older_drawing(page, level, studio):
    level.canvas.focus()
    # The fourth piece is defender 1. Give it a patrol, and then carry the far point up.
    keys = [
        *"....p",
        "Enter",
        *["ArrowRight"] * 4,
        "Enter",
        "v",
        "Enter",
        "ArrowUp",
        "Enter",
        "ArrowUp",
    ]
    for key in *keys, "e", "ArrowDown", "Escape":
        page.keyboard.press(key)
    expect(level.canvas).to_be_focused()
    enter(page, "Width", 14)
    expect(page.locator("#explore")).to_be_enabled()
    first, second = saved(page, studio, "level.toml")["defenders"]["boats"]
    assert first == {"at": [3, 10], "patrol": [[3, 10], [7, 9]], "type": "Lookout"}
    assert second["patrol"] == [[8, 6], [13, 6]]

    # A drawing that the browser kept before there were levels still opens.
    page.evaluate(
        """() => {
            const key = Object.keys(localStorage).find((it) => it.startsWith("searoom draft"));
            const { table, boats } = JSON.parse(localStorage[key]);
            for (const name of ["flags", "goal", "types", "harden"]) delete table[name];
            for (const side of ["attackers", "defenders"]) delete table[side].boats;
            boats.defenders.length = table.defenders.at.length;
            localStorage[key] = JSON.stringify({ table: { ...table, flag: [4, 2] }, boats });
        }"""
    )
    page.reload()
    expect(level.canvas).to_be_visible()
    level.canvas.press(".")
    expect(page.locator("#chosen h3")).to_have_text("Boat 1")
    expect(page.locator("#explore")).to_be_enabled()


def test_a_level_is_searched_and_watched(page, level, studio):
    press(page, "Evolve only the best")
    expect(page.locator("#found .wins")).to_be_visible()
    press(page, "Stop")
    expect(page.locator("#search-note")).to_contain_text("stopped")
    level.click((3, 10))
    enter(page, "Facing", 90)
    expect(page.locator("#found .wins")).to_be_visible()
    expect(page.locator("#found-note")).not_to_contain_text("New to them")
    press(page, "Watch")
    expect(page.locator("#watch-caption")).to_contain_text("both flags")
    expect(page.locator("#watch-seen")).to_have_text(re.compile(r"Seen for \d+\.\d of 40 s"))
    page.locator("#watch-time").fill("0")  # which pauses, before the flag is taken
    page.get_by_role("slider", name="flag 2").fill("7")
    Chart(page, "#watch-chart", [24, 24]).click((20, 2))
    expect(page.locator("#why")).to_contain_text(re.compile("flag 2", re.IGNORECASE))
    page.click("#save-player")
    page.get_by_label("File name").fill("mine")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("mine.json")
    assert json.loads((studio.folder / "mine.json").read_text())["boats"][0]["flag"][1] == 7

    # One weight for all the flags is parted, and the stations stay.
    boat = {"attackers": [0], "defenders": [], "flag": -9, "stations": [{"until": 4}]}
    changed = page.evaluate(
        """async (player) => {
            const { weightSliders } = await import("studio/adapters/flag/sliders.js");
            const replay = { kinds: [{ role: "site" }], pieces: [{ kind: 0 }, { kind: 0 }] };
            const input = weightSliders(player, player, 0, () => {}, replay)[1].control;
            input.value = 7;
            input.dispatchEvent(new Event("input"));
            return player;
        }""",
        {"boats": [boat]},
    )
    assert changed == {"boats": [boat | {"flag": [-9, 7]}]}


def test_a_level_is_played_from_either_side_and_guards_take_no_orders(page, level):
    # So slow an attack takes no flag before the game is resigned.
    enter(page, "attackers: Speed", 0.2)
    enter(page, "Time limit", 3600)
    page.get_by_role("link", name="Play").click()
    page.select_option("#play-scenario", "The one on the drawing board")
    for side, boats in ("Attackers", 3), ("Defenders", 2):
        page.select_option("#play-seat", label=side)
        page.click("#begin")
        expect(page.locator("#hint")).to_contain_text("Boat 2 must take both flags")
        roster = page.locator("#panel .figures p")
        expect(roster).to_have_count(boats)
        Chart(page, "#play-chart", [24, 24]).click((20, 2), "right")
        page.keyboard.press("Space")
        expect(roster.last).to_contain_text(re.compile("(take|guard) flag 2"))
        page.click("#resign")
        page.locator("dialog").get_by_role("button", name="Resign").click()
        press(page, "Back to harbour")


def drawn(page):
    return page.evaluate(
        """() => JSON.parse(
            Object.entries(localStorage).find(([key]) => key.startsWith("searoom draft"))[1]
        ).table"""
    )


def test_leaks_are_closed_and_applied_to_a_drawing_that_was_edited_meanwhile(page, studio):
    (studio.folder / "gate.toml").write_text(GATE)
    page.goto(studio.address)
    expect(page.locator("#harden")).to_be_enabled()
    open_by_name(page, "gate.toml")
    expect(page.get_by_label("Name", exact=True)).to_have_value("gate")
    chart, fit, searched = Chart(page, "#draw-chart", [20, 12]), "#hardening-fit", drawn(page)
    page.locator("#harden-games").evaluate("list => list.add(new Option('', 1000, true, true))")
    press(page, "What may change…")
    (studio.folder / HOLD).touch()
    page.locator("#settings").get_by_role("button", name="Close the leaks").click()
    expect(page.locator("#explore")).to_be_disabled()
    page.reload()
    expect(page.locator("#hardening")).to_be_visible()
    chart.click((10, 11), "right")  # which renumbers the boats that are being placed
    (studio.folder / HOLD).unlink()
    expect(page.locator(fit)).to_contain_text("figures are not for it")
    expect(page.locator("#hardening-note")).to_contain_text("the best attackers won")
    for link in "#hardening-page", "#before-replay", "#after-replay":
        assert page.request.get(studio.address + page.get_attribute(link, "href")[1:]).ok
    shown = chart.picture()
    page.uncheck("#show-proposal")
    page.wait_for_function(
        "it => document.querySelector('#draw-chart').toDataURL() != it", arg=shown
    )

    judged = drafts.open_draft(Workspace(studio.folder), "runs/gate-hardened/hardened.toml")
    press(page, "Apply")
    table = drawn(page)
    assert table["defenders"] == judged["defenders"] | {"at": judged["defenders"]["at"][1:]}
    assert (table["harden"]["move"], table["harden"]["add"]) == ([1, 2, 3], 0)
    expect(page.locator("#hardening-apply")).to_be_hidden()
    for _ in range(2):
        page.keyboard.press("Control+z")
    assert drawn(page) == searched
    expect(page.locator(fit)).to_be_empty()
    press(page, "Apply")
    assert drawn(page) == judged | {"name": "gate"}
    save(page)
    expect(page.locator("#unsaved")).to_be_empty()
    assert "# mine" in (studio.folder / "gate.toml").read_text()
    open_by_name(page, "gate.toml")
    expect(page.locator("#search")).to_be_visible()
    expect(page.locator(fit)).to_have_text("Your drawing has this placement.")

    # A plain boat that is turned keeps its number, and so do those after it.
    turned = page.evaluate(
        """async (searched) => {
            const { applyPlacement } = await import("studio/adapters/flag/placement.js");
            const { entryAt } = await import("studio/adapters/flag/fleets.js");
            const [table, placed] = [structuredClone(searched), structuredClone(searched)];
            placed.defenders.boats.unshift(...placed.defenders.at.splice(0).map(entryAt));
            placed.defenders.boats[0].facing = 45;
            const boats = { defenders: ["a", "b", "c"] };
            applyPlacement({ table, boats }, { run: "", searched, placed, boats });
            return table.defenders.boats.map(({ at, facing }) => [at, facing]);
        }""",
        searched,
    )
    assert turned == [[[10, 11], 45], [[4, 10], None], [[5, 8], None]]

    shutil.copy(MAP, studio.folder)
    press(page, "Open…")
    press(page, MAP.name)
    expect(page.locator("#hardening")).to_be_hidden()
    save(page, "imported")
    expect(page.locator("#toast")).to_contain_text("imported.toml")
    written = tomllib.loads((studio.folder / "imported.toml").read_text())
    assert written["defenders"] == scenario_from_tiled(MAP)["defenders"]
    assert (studio.folder / MAP.name).read_bytes() == MAP.read_bytes()


def test_a_refusal_leaves_nothing_and_a_stop_leaves_the_best_so_far(tmp_path):
    (tmp_path / "gate.toml").write_text(GATE)
    workspace = Workspace(tmp_path)
    drawing, opened = Drawing(workspace), open_drawing(workspace, "gate.toml")
    identity, draft, searches = Identity(**opened), opened["draft"], drawing.searches
    with pytest.raises(InputError, match="no room for defender 2"):
        searches.harden(draft | {"harden": {"move": [2], "keep_off": 99}}, identity)
    assert not (tmp_path / "runs").exists()

    run = searches.harden(draft, identity, 30_000)
    try:
        with pytest.raises(InputError, match="still running"):
            searches.start(draft, "evolve")
        wait_until(lambda: newest_hardening(workspace, identity)["placed"], lambda _: sleep(0.01))
    finally:
        searches.close(PATIENCE)
    found = newest_hardening(workspace, identity)
    assert (found["run"], found["verdict"], searches.status()["error"]) == (run, None, "")
    assert len(places_of(found["placed"])["defenders"]) == 4
    assert newest_hardening(workspace, Identity(drawing="another", boats={})) is None
    assert open_drawing(workspace, f"{run}/scenario.toml")["file"] == ""
