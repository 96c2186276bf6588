"""A person's games, with real clicks, and what is kept of them."""

import base64
import contextlib
import json
import re

import numpy as np
import pytest
from playing import (
    COLOUR_AT,
    ID,
    POND,
    PROGRESS,
    SIDE,
    Onlooker,
    Relay,
    X,
    Y,
    enter_lobby,
    last_game,
    lay_out_pond,
    set_sail,
)
from playwright.sync_api import expect
from studios import PATIENCE, Chart, RefusedError, Studio, open_by_name, press, until

import searoom
from searoom.errors import InputError
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.studio import replay_game

DUEL = """
game = "flag"
size = [14, 14]
time_limit = 8
flag = [11, 2]
attackers.at = [[5, 8]]
defenders = { at = [[1, 1]], moves = true }
"""
FAILING_IMAI = """
import os
from searoom.imai.player import Imai
act = Imai.act
Imai.act = lambda self, view: 1 / 0 if os.path.exists("fail now") else act(self, view)
"""
TEXT_MARGIN = """name => {
    const text = document.createRange();
    text.selectNodeContents(name);
    return text.getBoundingClientRect().left - name.parentNode.getBoundingClientRect().left;
}"""


def test_build_a_shipyard_train_a_ship_capture_a_point_and_sink_an_enemy(page, studio):
    lay_out_pond(studio)
    seen, sea = Onlooker(page), Chart(page, "#play-chart", [26, 26])
    set_sail(page, studio, "pond.toml", "sleeper.json")
    expect(page.locator("#hint")).to_contain_text("First build a shipyard")
    frigate = page.get_by_role("button", name="frigate 120 oil")
    expect(frigate).to_contain_text("Needs shipyard")
    page.get_by_role("button", name="shipyard 180 oil").click()
    sea.click((20, 20))
    expect(page.locator("#toast")).to_have_text("Build inside a green ring.")
    sea.click((7, 20))
    page.keyboard.press(" ")
    page.select_option("#speed", "8")
    seen.wait_until(lambda: [p[PROGRESS] for p in seen.pieces("shipyard", 0)] == [1])

    sea.click((7, 20))
    sea.click((8, 13), "right")
    seen.wait_until(
        lambda: pytest.approx([8, 13], abs=0.1) in [y["rally"] for y in seen.frame["yards"]]
    )
    frigate.click()
    seen.wait_until(lambda: [p for p in seen.pieces("frigate", 0) if p[Y] < 17.5])
    sea.drag((0, 8), (14, 25))
    expect(page.locator("#panel")).to_contain_text("1 frigate")
    page.keyboard.press("Control+1")
    sea.click((12, 21), "right")
    seen.wait_until(lambda: seen.frame["scores"]["points_held"][0] == 1)

    page.keyboard.press("Escape")
    expect(page.locator("#panel")).to_contain_text("Nothing is selected")
    page.keyboard.press(" ")
    seen.wait_until(lambda: seen.frame["is_paused"])
    page.get_by_role("link", name="Draw and break").click()
    page.get_by_role("link", name="Play").click()
    page.get_by_label("Show what sleeper.json thinks").check()
    page.get_by_label("Which map").focus()
    page.get_by_label("Which map").select_option(index=1)
    page.keyboard.press("1")
    expect(page.locator("#panel")).to_contain_text("1 frigate")
    victim = seen.pieces("scout", 1)[0]
    sea.click(victim[X : Y + 1], "right")
    page.keyboard.press(" ")
    seen.wait_until(lambda: victim[ID] not in [piece[ID] for piece in seen.frame["pieces"]])

    page.click("#resign")
    page.locator("dialog").get_by_role("button", name="Resign").click()
    page.get_by_role("button", name="Back to harbour").click()
    expect(page.locator("#tally")).to_contain_text("sleeper.json010")
    (studio.folder / "sleeper.json").unlink()
    outcome = replay_game(last_game(studio))[0]
    assert outcome["points_held"][0] == 1
    assert outcome["seconds"] == pytest.approx(seen.frame["time"])
    page.goto(studio.address + page.locator("#past-games a").first.get_attribute("href")[1:])
    expect(page.get_by_text("You resigned").first).to_be_attached()


def test_keys_that_come_before_the_studio_answers_are_not_lost(page, studio):
    lay_out_pond(studio)
    relay = Relay(page)
    set_sail(page, studio, "pond.toml", "sleeper.json")
    relay.holds = lambda message: True
    page.keyboard.press(" ")
    page.select_option("#speed", "8")
    page.keyboard.press("[")
    page.keyboard.press("[")
    page.keyboard.press(" ")
    until(page, lambda: len(relay.terms_of("pace")) == 5)
    asked = [(terms["is_paused"], terms["speed"]) for terms in relay.terms_of("pace")]
    assert asked == [(False, 2), (False, 8), (False, 4), (False, 2), (True, 2)]


def test_the_lobby_plays_the_scenario_that_it_names(page, studio):
    lay_out_pond(studio)
    (studio.folder / "broken.json").write_text('{"player": "imai", "genes": {"speling": 1}}')
    relay, first = Relay(page), {"name": "lagoon/classic"}
    relay.holds = lambda told: any(
        m["id"] == told.get("id") and m["with"] == first for m in relay.asked
    )
    enter_lobby(page, studio)
    until(page, lambda: relay.held)
    page.select_option("#play-scenario", "pond.toml")
    expect(page.locator("#unable")).to_contain_text(re.compile("broken.json.*speling"))
    relay.release()
    page.click("#begin")
    assert until(page, lambda: relay.terms_of("start"))[0]["scenario"]["name"] == "Pond"
    page.click("#resign")
    page.locator("dialog").get_by_role("button", name="Resign").click()

    page.get_by_role("link", name="Draw and break").click()
    page.locator("#draw-screen").get_by_label("Name", exact=True).fill("My bay")
    page.keyboard.press("Tab")
    page.get_by_role("link", name="Play").click()
    expect(page.locator("#play-scenario :checked")).to_have_text("Your drawing: My bay")
    expect(page.locator("#play-note")).to_contain_text("In this game they move")
    page.click("#begin")
    expect(page.get_by_role("button", name="Take the flag")).to_be_visible()


def test_a_choice_made_before_the_lobbys_lists_come_waits_for_them(page, studio):
    relay = Relay(page)
    enter_lobby(page, studio)
    expect(page.locator("#begin")).to_be_enabled()
    page.get_by_role("link", name="Draw and break").click()
    expect(page.locator("#lobby")).to_be_hidden()
    relay.holds = lambda told: "tally" in str(told)
    page.get_by_role("link", name="Play").click()
    until(page, lambda: relay.held)
    page.select_option("#play-scenario", "flag/duel")
    page.evaluate("import('studio/link.js').then(({ ask }) => ask('hello'))")
    assert {"name": "flag/duel"} not in relay.terms_of("open_drawing")
    relay.release()
    expect(page.locator("#begin")).to_be_enabled()
    expect(page.locator("#play-seat :checked")).to_have_text("Attackers")


def test_a_side_is_kept_for_another_map_but_not_for_another_game(page, studio):
    enter_lobby(page, studio)
    for scenario, offered, chosen in [
        ("flag/duel", "Attackers", "Defenders"),
        ("lagoon/classic", "Blue", "Red"),
        ("lagoon/open", "Red", "Blue"),
    ]:
        page.select_option("#play-scenario", scenario)
        expect(page.locator("#begin")).to_be_enabled()
        expect(page.locator("#play-seat :checked")).to_have_text(offered)
        page.select_option("#play-seat", label=chosen)


def test_a_fleet_is_seen_grouped_and_ordered_and_each_refusal_says_why(page, studio):
    name = f"{'a-very-long-name' * 8}.json"
    lay_out_pond(studio)
    (studio.folder / "sleeper.json").rename(studio.folder / name)
    seen, sea = Onlooker(page), Chart(page, "#play-chart", [26, 26])
    set_sail(page, studio, "pond.toml", name)
    toast, panel = page.locator("#toast"), page.locator("#panel")
    expect(panel.locator(".scores")).to_contain_text(re.compile("score.*you to them"))
    assert panel.evaluate("panel => panel.scrollWidth <= panel.clientWidth")
    assert panel.locator(".tile b", has_text="headquarters").evaluate(TEXT_MARGIN) > 3
    expect(page.get_by_label("Which map")).to_be_in_viewport(ratio=1)
    for key, words in ["a", "Select some"], ["2", "Group 2 is empty"], ["s", "Select some"]:
        page.get_by_label("Which map").focus()
        page.keyboard.press(key)
        expect(toast).to_contain_text(words)

    x, y, right, down = seen.pieces("headquarters", 0)[0][X : X + 4]
    sea.click((x, y))
    expect(panel).to_contain_text("Selected: 1 headquarters")
    sea.click((x + 2 * right, y + 2 * down))
    expect(panel).to_contain_text("Selected: 1 scout")
    page.keyboard.press("Control+2")
    page.reload()
    expect(panel).to_contain_text("Nothing is selected")
    page.keyboard.press("2")
    expect(panel).to_contain_text("Selected: 1 scout")

    minimap = page.get_by_label("The minimap")
    page.keyboard.press("a")
    minimap.click()
    seen.wait_until(
        lambda: [c[1:] for c in seen.frame["courses"]] == [pytest.approx([12.5, 12.5, 1], abs=0.5)]
    )
    minimap.click(button="right")
    seen.wait_until(lambda: seen.frame["courses"][0][3] == 0)

    page.keyboard.press("s")
    page.get_by_role("button", name="shipyard 180 oil").click()
    sea.click((7, 20))
    page.select_option("#speed", "8")
    page.keyboard.press(" ")
    seen.wait_until(lambda: [p[PROGRESS] for p in seen.pieces("shipyard", 0)] == [1])
    page.keyboard.press(" ")
    seen.wait_until(lambda: seen.frame["is_paused"])
    stock = seen.frame["stock"]
    page.get_by_role("button", name="frigate 120 oil").click()
    page.get_by_role("button", name="Cancel frigate").click()
    expect(page.locator(".yard")).to_contain_text("idle")
    assert seen.frame["stock"] == pytest.approx(stock)


def test_an_imais_map_is_blue_where_it_wants_to_be_as_a_duels_is(page, studio):
    # The point is never taken, so the admiral still wants it however late the game is paused.
    (studio.folder / "pond.toml").write_text(
        POND.replace("capture_time = 2", "capture_time = 3600")
    )
    seen, sea = Onlooker(page), Chart(page, "#play-chart", [26, 26])
    set_sail(page, studio, "pond.toml", "admiral")
    page.get_by_label("thinks").check()
    page.get_by_label("Which map").select_option("capture")
    page.keyboard.press(" ")
    seen.wait_until(lambda: seen.decision)
    page.keyboard.press(" ")
    seen.wait_until(lambda: seen.frame["is_paused"])
    decision = seen.decision
    (tree,) = [tree for tree in decision["trees"] if tree["name"] == "capture"]
    cells = np.frombuffer(base64.b64decode(tree["nodes"][-1]["cells"]), np.uint8)
    rows, columns = np.unravel_index(np.argsort(cells)[-9:], decision["shape"])
    best = np.column_stack([columns, rows]) * decision["cell_size"] + decision["origin"]

    def is_blue(point):
        red, _, blue, _ = sea.canvas.evaluate(COLOUR_AT, sea.pixel(point))
        return blue - red > 60

    seen.wait_until(lambda: sum(map(is_blue, best.tolist())) > 4)

    page.reload()
    expect(page.get_by_label("thinks")).to_be_checked()
    page.get_by_label("Which map").select_option("capture")
    seen.wait_until(lambda: sum(map(is_blue, best.tolist())) > 4)


def test_a_game_goes_on_when_the_studio_is_stopped_or_killed_and_started_again(browser, tmp_path):
    with contextlib.ExitStack() as stack:
        studio = stack.enter_context(contextlib.closing(Studio(tmp_path)))
        page = stack.enter_context(browser.new_page())
        page.set_default_timeout(1000 * PATIENCE)
        seen, port = Onlooker(page), studio.host.partition(":")[2]

        def start_again():
            page.locator("#offline").wait_for()
            seen.frame = None
            started = stack.enter_context(contextlib.closing(Studio(tmp_path, port=port)))
            page.locator("#offline").wait_for(state="hidden")
            seen.wait_until(lambda: seen.frame)
            page.locator("#table:not([inert])").wait_for()
            return started

        long_duel = DUEL.replace("time_limit = 8", "time_limit = 30").replace("[5, 8]", "[1, 13]")
        (tmp_path / "duel.toml").write_text(long_duel)
        set_sail(page, studio, "duel.toml", "rush")
        studio.close()
        studio = start_again()
        page.get_by_role("button", name="Take the flag").click()
        opening = seen.frame["time"]
        page.select_option("#speed", "1")
        page.keyboard.press(" ")
        seen.wait_until(lambda: seen.frame["time"] > opening)
        page.keyboard.press(" ")
        seen.wait_until(lambda: seen.frame["is_paused"])
        before, (path,) = seen.frame, tmp_path.glob("games/*.json")
        ticks = round(before["time"] * TICKS_PER_SECOND)
        seen.wait_until(lambda: json.loads(path.read_text())["ticks"] == ticks)
        studio.process.kill()
        start_again()
        assert seen.frame == before | {"speed": 2}
        page.locator("#panel").get_by_text("take the flag", exact=True).wait_for()
        page.select_option("#speed", "8")
        page.keyboard.press(" ")
        page.get_by_role("button", name="Back to harbour").click()
    assert list(tmp_path.glob("games/*.json")) == [path]
    assert json.loads(path.read_text())["end"] == ("won", "lost")[replay_game(path)["winner"][0]]


def test_an_opponents_error_is_shown_and_is_no_loss(browser, tmp_path):
    with (
        contextlib.closing(Studio(tmp_path, patch=FAILING_IMAI)) as studio,
        browser.new_page() as page,
    ):
        page.set_default_timeout(1000 * PATIENCE)
        lay_out_pond(studio)
        set_sail(page, studio, "pond.toml", "admiral")
        (tmp_path / "fail now").touch()
        press(page, "Start")
        page.get_by_role("link", name="Watch the replay").wait_for()
        words = page.locator("dialog").inner_text()
        assert "The game cannot go on" in words
        assert "admiral failed: ZeroDivisionError" in words
        press(page, "Back to harbour")
        page.get_by_role("link", name="Pond against admiral: abandoned").wait_for()
        assert not page.locator("#tally tr").count()


def test_a_runs_champion_is_fitted_to_an_edited_drawing(page, studio):
    bay = studio.folder / "bay.toml"
    bay.write_text(DUEL.replace("[[1, 1]], moves = true", "[[2, 3], [11, 11]]"))
    searoom.evolve(bay, out=studio.folder / "runs/bay", games=40, workers=1, progress=False)
    (champion,) = json.loads((studio.folder / "runs/bay/champion.json").read_text())["boats"]
    seen = Onlooker(page)
    enter_lobby(page, studio)
    page.get_by_role("link", name="Draw and break").click()
    open_by_name(page, "bay.toml")
    expect(page.locator("#search-run")).to_contain_text("runs/bay")
    Chart(page, "#draw-chart", [14, 14]).click((2, 3))
    page.keyboard.press("Delete")
    page.get_by_role("link", name="Play").click()
    expect(page.locator("#unable")).to_contain_text(re.compile("runs/bay.*Choose the defenders"))
    page.select_option("#play-seat", "1")
    page.get_by_label("fitted to these boats").check()
    page.click("#begin")
    page.get_by_label("Show its maps").check()
    press(page, "Guard the flag")
    seen.wait_until(lambda: any(seen.frame["orders"][0]))
    page.reload()
    expect(page.get_by_label("Show its maps")).to_be_checked()
    page.click("#resign")
    page.locator("dialog").get_by_role("button", name="Resign").click()
    press(page, "Back to harbour")
    (played,) = json.loads(last_game(studio).read_text())["opponent_file"]["boats"]
    assert len(set(champion["defenders"])) == 2
    assert (played["defenders"], played["flag"]) == (champion["defenders"][1:], champion["flag"])


def test_a_failed_save_shows_the_result_and_can_be_tried_again(page, studio):
    (studio.folder / "brief.toml").write_text(POND.replace("time_limit = 3600", "time_limit = 1.9"))
    games = studio.folder / "games"
    enter_lobby(page, studio)
    games.mkdir(exist_ok=True)
    games.rename(studio.folder / "set aside")
    games.touch()
    set_sail(page, studio, "brief.toml", "cadet")
    page.select_option("#speed", "8")
    page.keyboard.press(" ")
    expect(page.locator("dialog")).to_contain_text(re.compile("(wins|draw).*not saved.*Rename it"))
    games.unlink()
    page.get_by_role("button", name="Save again").click()
    expect(page.get_by_role("link", name="Watch the replay")).to_be_visible()
    income = replay_game(last_game(studio))["total_income"][0]
    expect(page.locator("#panel")).to_contain_text(f"{income[0]:.0f} to {income[1]:.0f}")


@pytest.mark.parametrize(("seat", "order"), [("0", "the pennant"), ("1", "Guard the flag")])
def test_either_side_of_a_duel_is_played_to_its_end(page, studio, seat, order):
    (studio.folder / "duel.toml").write_text(DUEL)
    set_sail(page, studio, "duel.toml", "rush", seat)
    page.get_by_label("steer clear").check()
    if order == "the pennant":
        x, y = Chart(page, "#play-chart", [14, 14]).pixel((11, 2))
        page.mouse.click(x + 25, y - 42, button="right")
    else:
        page.get_by_role("button", name=order).click()
    expect(page.locator("#panel")).to_contain_text("ordered: the flag")
    page.select_option("#speed", "8")
    page.keyboard.press(" ")
    page.get_by_role("button", name="Back to harbour").click()
    journal = json.loads(last_game(studio).read_text())
    is_won = replay_game(last_game(studio))["winner"][0] == int(seat)
    assert (len(journal["orders"]), journal["end"]) == (1, "won" if is_won else "lost")
    assert journal["orders"][0][1]["steers_clear"]


@pytest.mark.parametrize("opponent", ["admiral", "random"])
def test_a_game_replays_from_its_orders_and_not_without_them(line, studio, opponent):
    scenario = line.ask("open", name="lagoon/open")
    stage = line.ask("start", scenario=scenario, opponent=opponent, seat=1)
    own, theirs = ([p[ID] for p in stage["frame"]["pieces"] if p[SIDE] == s] for s in (1, 0))
    with pytest.raises(RefusedError, match="not yours"):
        line.ask("order", order={"action": "move", "units": theirs, "point": [9, 9]})
    with pytest.raises(RefusedError, match="headquarters cannot train the destroyer"):
        line.ask("order", order={"action": "train", "units": own[:1], "kind": 4})
    line.ask("pace", is_paused=False, speed=8)
    for point in [30, 9], [40, 20], [30, 20]:
        for _ in range(3):
            line.next("frame")
        line.ask("order", order={"action": "move", "units": own[1:], "point": point})
        line.next("frame")
    line.ask("resign")
    path = last_game(studio)
    assert replay_game(path)["seconds"][0] > 3
    journal = json.loads(path.read_text())
    path.write_text(json.dumps(journal | {"orders": journal["orders"][:-2]}))
    with pytest.raises(InputError, match="another state"):
        replay_game(path)
