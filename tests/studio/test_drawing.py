"""The editor and the search, with real clicks."""

import json
import re
import subprocess
import tomllib

import pytest
from playwright.sync_api import expect
from studios import Chart, RefusedError, press, save, wait_until

from searoom.arena.registry import open_scenario

from staging import TOO_FAR
from support import searoom_command


@pytest.fixture
def chart(page, studio):
    page.goto(studio.address)
    expect(page.locator("#draw-chart")).to_be_visible()
    expect(page.locator("#explore")).to_be_enabled()
    return Chart(page, "#draw-chart", [32, 32])


def saved(studio, name):
    path = studio.folder / name
    wait_until(path.exists)
    return tomllib.loads(path.read_text())


def test_draw_an_island_search_watch_a_winner_save_and_run_the_file(page, chart, studio):
    press(page, "New…")
    press(page, "Capture the flag")
    expect(page.get_by_label("Name", exact=True)).to_have_value("My scenario")
    press(page, "Land")
    chart.drag((12, 17), (16, 17))
    press(page, "Defender")
    for post in (22, 12), (27, 9):
        chart.click(post)
    press(page, "Evolve only the best")
    expect(page.locator("#found .wins")).to_be_visible()
    expect(page.locator("#search-curve polyline").first).to_have_attribute(
        "points", re.compile(",")
    )
    press(page, "Stop")
    expect(page.locator("#search-note")).to_contain_text("stopped")

    # The same tactic is tried again as the drawing changes.
    page.get_by_label("defenders: Range").fill("40")
    page.keyboard.press("Enter")
    expect(page.locator("#found .stopped")).to_have_text("0%")
    press(page, "Undo")
    expect(page.locator("#found .wins")).to_be_visible()

    press(page, "Watch")
    expect(page.locator("#watch-caption")).to_contain_text("The attackers take the flag")
    page.get_by_role("link", name="Draw and break").click()
    save(page, "island")
    table = saved(studio, "island.toml")
    assert table["defenders"]["at"] == [[22, 12], [27, 9]]
    assert table["land"].splitlines()[17] == "." * 11 + "#" * 7 + "." * 14
    command = searoom_command("match", "island.toml", "runs/my-scenario", "--games", 20, "--json")
    done = subprocess.run(command, cwd=studio.folder, capture_output=True, check=True)
    assert json.loads(done.stdout)["wins"][0] > 10


def test_problems_show_in_place_and_unsaved_work_survives_a_reload(page, chart):
    press(page, "Land")
    chart.click((11, 27))
    expect(page.locator("#problems")).to_have_text("Boat 2 is on land. Move it to the water.")
    expect(page.locator("#explore")).to_be_disabled()
    page.keyboard.press("Control+z")
    chart.drag((23, 0), (31, 8))
    expect(page.locator("#problems")).to_contain_text("The flag is out of reach")
    page.reload()
    expect(page.locator("#problems")).to_contain_text("The flag is out of reach")
    expect(page.locator("#unsaved")).to_have_text("Unsaved")


def test_a_file_is_replaced_only_when_asked_and_a_name_stays_text(page, chart, studio):
    (studio.folder / "mine.toml").write_text("precious = 1")
    page.get_by_label("Name", exact=True).fill("</script><b>x")
    page.keyboard.press("Enter")
    save(page, "mine")
    expect(page.get_by_text("mine.toml exists already")).to_be_visible()
    page.keyboard.press("Enter")  # which is Cancel
    press(page, "Open…")
    press(page, "flag/line")
    expect(page.locator("dialog")).to_contain_text("“</script><b>x” has changes")
    assert saved(studio, "mine.toml") == {"precious": 1}
    press(page, "Cancel")
    save(page, "mine")
    press(page, "Replace")
    expect(page.locator("#toast")).to_have_text("Saved as mine.toml")
    assert saved(studio, "mine.toml")["name"] == "</script><b>x"


def test_the_keyboard_alone_can_draw(page, chart, studio):
    chart.canvas.focus()
    for key in "d", *["ArrowDown"] * 4, "Enter", "Control+s":
        page.keyboard.press(key)
    page.get_by_label("File name").fill("keys")
    page.keyboard.press("Enter")
    assert saved(studio, "keys.toml")["defenders"]["at"][-1] == [16, 20]


def test_a_mirrored_lagoon_map_with_changed_ships_is_saved_as_drawn(page, chart, studio):
    press(page, "New…")
    press(page, "A Lagoon map")
    page.get_by_label("Mirror").check()
    sea = Chart(page, "#draw-chart", [48, 48])
    press(page, "Land")
    sea.click((10, 10))
    press(page, "Point")
    sea.click((20, 30))
    press(page, "Move")
    sea.drag((8, 39), (6, 36))
    page.get_by_label("Ship", exact=True).select_option("frigate")
    page.get_by_label("Health").fill("999")
    page.keyboard.press("Enter")
    save(page, "pond")
    saved(studio, "pond.toml")
    table = open_scenario(studio.folder / "pond.toml").document()
    land = table["land"].splitlines()
    assert (table["bases"], table["points"]) == ([[6, 36], [41, 11]], [[20, 30], [27, 17]])
    assert land[10][10] == land[37][37] == "#"
    assert table["catalogue"]["ships"]["frigate"]["health"] == 999


def test_a_second_tab_shows_the_same_drawing_and_undo_knows_its_file(page, chart, studio):
    other = page.context.new_page()
    other.goto(studio.address)
    expect(other.locator("#explore")).to_be_enabled()
    page.get_by_label("Name", exact=True).fill("Harbour")
    page.keyboard.press("Control+s")
    page.keyboard.press("Enter")
    saved(studio, "harbour.toml")
    expect(page.locator("#unsaved")).to_be_empty()
    expect(other.get_by_label("Name", exact=True)).to_have_value("Harbour")
    press(page, "Open…")
    press(page, "flag/nine")
    expect(other.get_by_label("Name", exact=True)).not_to_have_value("Harbour")
    page.get_by_role("button", name="Undo").click()
    page.get_by_label("Width").fill("20")
    press(page, "Save as…")
    expect(page.get_by_label("File name")).to_have_value("harbour.toml")
    expect(page.locator("#problems")).to_be_empty()


def test_a_mirrored_file_with_a_base_on_land_opens_to_be_mended(line, studio):
    land = ["#" + "." * 19, *["." * 20] * 19]
    text = f"game = 'lagoon'\nmirror = true\nbases = [[0, 0]]\nland = {land}"
    (studio.folder / "aground.toml").write_text(text)
    told = line.ask("review", draft=line.ask("open", name="aground.toml"))
    assert [problem["at"] for problem in told["problems"]] == [[0, 0], [19, 19]]
    assert "frigate" in told["catalogue"]["ships"]


def test_narrowing_the_sea_stacks_no_boats_and_a_narrow_window_says_so(page, chart, studio):
    page.get_by_label("Width").fill("10")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("moved to the nearest free water (15 in all)")
    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.get_by_text("needs a window at least 700 pixels wide")).to_be_visible()
    expect(chart.canvas).to_be_hidden()
    page.set_viewport_size({"width": 700, "height": 800})
    expect(page.locator("#narrow")).to_be_hidden()
    save(page, "narrow")
    table = saved(studio, "narrow.toml")
    places = [*table["attackers"]["at"], *table["defenders"]["at"], table["flag"]]
    assert len({(x, y) for x, y in places if x < 10}) == 19


def test_a_flag_too_far_to_reach_is_named_in_drawing_and_play_until_it_is_mended(
    page, chart, studio
):
    (studio.folder / "far.toml").write_text(TOO_FAR + "moves = true\n")
    press(page, "Open…")
    press(page, "far.toml")
    expect(page.locator("#problems")).to_contain_text("Raise time_limit well above 159.8")
    for button in ("#explore", "#evolve"):
        expect(page.locator(button)).to_be_disabled()
    page.get_by_role("link", name="Play").click()
    page.select_option("#play-scenario", "far.toml")
    expect(page.locator("#play-note")).to_contain_text("No boat can reach the flag in time")
    expect(page.locator("#begin")).to_be_disabled()

    page.get_by_role("link", name="Draw and break").click()
    page.get_by_label("Time limit").fill("200")
    page.keyboard.press("Enter")
    expect(page.locator("#problems")).to_be_empty()
    expect(page.locator("#explore")).to_be_enabled()
    page.get_by_role("link", name="Play").click()
    page.select_option("#play-scenario", "The one on the drawing board")
    expect(page.locator("#begin")).to_be_enabled()


def test_no_search_or_game_begins_on_a_flag_too_far_to_reach(line, studio):
    draft = tomllib.loads(TOO_FAR + "moves = true\n") | {"name": "Far"}
    with pytest.raises(RefusedError, match='"Far" cannot be won'):
        line.ask("search", draft=draft, how="evolve")
    with pytest.raises(RefusedError, match='"Far" cannot be won'):
        line.ask("start", scenario=draft, opponent="rush", seat=0)
    assert not (studio.folder / "runs/far").exists()
