"""Watching runs and changing their players, with real clicks."""

import contextlib
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from studios import Chart, press, wait_until
from typer.testing import CliRunner

import searoom
from searoom.arena.registry import open_scenario
from searoom.cli.commands import app
from searoom.runs.store import RunStore
from searoom.studio.workspace import Workspace
from searoom.training.players import find_player

QUIET = {"workers": 1, "progress": False}
# JavaScript cannot hold this number.
SEED = 2**62 + 1
LONG_NAME = "unbegun" + "w" * 200


@pytest.fixture(scope="module")
def runs(studio):
    def stop(_):
        raise InterruptedError

    folder = studio.folder / "runs"
    shutil.copytree(Path(__file__).parents[1] / "formats/1/lagoon-run", folder / "pond")
    rival = {"against": folder / "duel", "games": 100}
    weak = {"games": 100, "seed": SEED, "settings": {"jitter": 2.5}}
    made = {
        "duel": searoom.evolve("flag/duel", games=100, out=folder / "duel", **QUIET),
        "rout": searoom.explore("flag/duel", **rival, out=folder / "rout", **QUIET),
        "raid": searoom.explore(
            "flag/duel", against="hunt", games=300, out=folder / "raid", **QUIET
        ),
        "weak": searoom.evolve("flag/two-rows", **weak, out=folder / "weak", **QUIET),
        "line": searoom.evolve("flag/line", games=3000, out=folder / "line", **QUIET),
    }
    # The newest run opens first, and this one has no game to wait for.
    with contextlib.suppress(InterruptedError):
        searoom.evolve("flag/line", out=folder / LONG_NAME, workers=1, progress=stop)
    return made


@pytest.fixture
def screen(page, studio, runs):
    page.goto(f"{studio.address}#watch")
    expect(page.locator("#watch-result")).to_contain_text("no champion")
    return page


def open_run(page, name, title):
    page.locator(f'[data-run="runs/{name}"]').click()
    expect(page.locator("#watch-result")).to_contain_text(f"on {title}.")


def slider(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def save_player(page, path):
    press(page, "Save player…")
    page.get_by_label("File name").fill(path.name)
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_have_text(f"Saved as {path.name}")
    wait_until(path.exists)
    return json.loads(path.read_text())


def test_any_generation_can_be_watched_asked_why_and_changed(screen, studio):
    open_run(screen, "line", "Line")
    expect(screen.locator("#watch-caption")).to_contain_text("Line. The attackers take the flag")
    screen.locator("#generation").press("Home")
    expect(screen.locator("#watch-players")).to_have_text("The best of generation 1")
    screen.locator("#generation").press("End")
    expect(screen.locator("#watch-players")).to_have_text("The champion")
    # Home pauses only if it moves the slider, which may not have left the start yet.
    screen.locator("#watch-time").fill("1")
    screen.locator("#watch-time").press("Home")
    sea, why = Chart(screen, "#watch-chart", [32, 32]), screen.locator("#why")
    screen.get_by_label("All boats").check()
    slider(screen, "defender 3").fill("50")
    sea.click((16, 13))
    expect(why).to_contain_text(re.compile(r"Cell \(16, 13\).*defender 3\+"))
    slider(screen, "defender 3").fill("-50")
    expect(why).to_contain_text(re.compile(r"defender 3[-−]"))
    saved = save_player(screen, studio.folder / "mine.json")
    assert {boat["defenders"][2] for boat in saved["boats"]} == {-50}
    expect(screen.locator("#watch-clock")).to_have_text("0.0 s")

    # The cell under a boat is a cell like any other.
    x, y = screen.evaluate(
        """async (terms) => {
            const { replay } = await (await import("studio/link.js")).ask("watch", terms);
            return (await import("viewer/model/tracks.js")).pointAt(replay.pieces[2], 0);
        }""",
        {
            "scenario": open_scenario("flag/line").document(),
            "cast": ["rush"],
            "number": int(screen.locator("#watch-number").input_value()),
        },
    )
    sea.click((x, y))
    expect(why).to_contain_text(f"Cell ({round(x)}, {round(y)})")
    expect(screen.locator("#subjects [aria-pressed=true]")).to_have_text("boat 1")
    screen.mouse.dblclick(*sea.pixel((x, y)))
    expect(screen.locator("#subjects [aria-pressed=true]")).to_have_text("boat 3")


def command_shown(page):
    expect(page.locator("#watch-command")).to_contain_text("searoom match ")
    return shlex.split(page.locator("#watch-command").text_content())[1:]


def test_the_game_and_the_rate_are_those_of_the_match_command(screen, studio, monkeypatch):
    monkeypatch.chdir(studio.folder)

    def shown_by_match(*words):
        page = studio.folder / "game.html"
        done = CliRunner().invoke(app, [*words, "--json"])
        text = page.read_text(encoding="utf-8")
        number, result = (
            re.search(r"Game (\d[\d,]*\d|\d)", text)[1],
            re.search(r'"result":"(.*?)"', text)[1],
        )
        return json.loads(done.stdout), f"Game {number} on Two rows. {result}."

    open_run(screen, "weak", "Two rows")
    said = screen.locator("#watch-rate").text_content()
    games = re.search(r"of ([\d,]+) games", said)[1]
    press(screen, "As a command")
    options = command_shown(screen)[3:]
    assert options[:4] == ["--seed", str(SEED), "--jitter", "2.5"]
    own = ["match", "flag/two-rows", "runs/weak", *options[:-2]]
    result, typical = shown_by_match(*own, "--games", games.replace(",", ""))
    rate = result["win_rate"]
    assert 0 < rate["rate"] < 0.5
    assert said == (
        f"Attackers won {result['wins'][0]} of {games} games: {rate['rate']:.1%} "
        f"(95% interval {rate['low']:.1%} to {rate['high']:.1%})"
    )
    expect(screen.locator("#watch-result")).to_have_text(typical)
    assert "take the flag" not in typical

    screen.locator("#watch-number").fill("1233")
    press(screen, "Next game")
    expect(screen.locator("#watch-result")).to_contain_text("Game 1,234")
    pasted = command_shown(screen)
    ending = shown_by_match(*pasted)[1].partition(" on ")[2]
    digests = [shown_by_match(*words)[0]["digest"] for words in (pasted, own)]
    assert digests[0] == digests[1]
    expect(screen.locator("#watch-result")).to_have_text(f"Game 1,234 on {ending}")
    press(screen, "A typical game")
    expect(screen.locator("#watch-result")).to_have_text(typical)

    # A run with no champion leaves nothing of the last one, and its name moves no control.
    screen.locator(f'[data-run="runs/{LONG_NAME}"]').click()
    expect(screen.locator("#watch-caption")).to_have_text("This run has no champion to show yet.")
    for part in "#watch-chart", "#transport", "#sliders", "#save-player":
        expect(screen.locator(part)).to_be_hidden()
    for box in "html", "#watch-screen aside >> nth=0", "#runs":
        assert screen.locator(box).evaluate("it => it.scrollWidth <= it.clientWidth")


def test_an_explore_runs_champion_is_its_folder_and_any_tactic_can_be_picked(screen, runs, studio):
    found = runs["raid"]
    open_run(screen, "raid", "Duel")
    expect(screen.locator("#watch-players")).to_have_text("Tactic 1 (the champion), against hunt")
    folder = find_player(open_scenario("flag/duel"), found.run).document
    assert save_player(screen, studio.folder / "first.json") == folder
    screen.locator("#tactic").select_option("Tactic 2")
    expect(screen.locator("#watch-players")).to_contain_text("Tactic 2")
    second = json.loads(found.tactics[1].player.read_text())
    assert save_player(screen, studio.folder / "second.json") == second != folder

    screen.locator('[data-run="runs/rout"]').click()
    expect(screen.locator("#watch-players")).to_contain_text("The fittest (no way through")
    fittest = find_player(open_scenario("flag/duel"), runs["rout"].run).document
    assert save_player(screen, studio.folder / "fittest.json") == fittest
    press(screen, "defender 1")
    expect(slider(screen, "the flag")).to_be_visible()


def test_a_duel_saves_every_side_that_was_changed(screen, studio):
    open_run(screen, "duel", "Duel")
    press(screen, "defender 2")
    slider(screen, "the flag").fill("37")
    press(screen, "boat 1")
    expect(screen.locator("#save-note")).to_have_text("Save writes the defenders.")
    saved = save_player(screen, studio.folder / "one.json")
    assert (saved["side"], saved["boats"][1]["flag"]) == ("defenders", 37)
    slider(screen, "the flag").fill("-37")
    both = save_player(screen, studio.folder / "both.json")["sides"]
    assert (both[0]["boats"][0]["flag"], both[1]) == (-37, saved)
    assert searoom.match("flag/duel", studio.folder / "both.json", games=1, **QUIET).games == 1


def test_a_refused_edit_says_why_and_can_be_taken_back(page, studio, runs):
    def put_the_edit_out_of_range(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda text: server.send(re.sub(r'"flag":37\b', '"flag":370', text)))

    page.route_web_socket("**/socket", put_the_edit_out_of_range)
    page.goto(f"{studio.address}#watch")
    open_run(page, "line", "Line")
    before = slider(page, "the flag").input_value()
    slider(page, "the flag").fill("37")
    expect(page.locator("#watch-result")).to_contain_text(re.compile("flag.*50"))
    expect(page.locator("#watch-chart")).to_be_hidden()
    expect(page.locator("#watch-rate")).to_be_empty()
    expect(page.locator("#save-player")).to_be_visible()
    press(page, "Reset")
    expect(page.locator("#watch-players")).to_have_text("The champion")
    expect(slider(page, "the flag")).to_have_value(before)


def test_lagoon_keeps_changes_and_explains_a_cell_by_its_whole_tree(screen, studio):
    open_run(screen, "pond", "Pond")
    expect(screen.locator("#watch-rate")).to_have_text(re.compile(r"Blue won \d+ of 30.*interval"))
    gene = screen.locator("#sliders input").first
    before = gene.input_value()
    gene.press("End")
    changed = gene.input_value()
    assert changed != before
    screen.get_by_label("Against").select_option("balanced")
    players = screen.locator("#watch-players")
    expect(players).to_have_text("The champion, with your changes, against balanced")
    screen.reload()
    expect(players).to_have_text("The champion, with your changes, against balanced")
    expect(gene).to_have_value(changed)
    press(screen, "As a command")
    _, scenario, player, rival, *_ = command_shown(screen)
    with RunStore.open(studio.folder / "runs/pond") as store:
        stored = Workspace(studio.folder).game(store.metadata().scenarios[0]).document()
    assert (open_scenario(studio.folder / scenario).document(), rival) == (stored, "balanced")
    edited = save_player(screen, studio.folder / "edited.json")
    assert json.loads((studio.folder / player).read_text()) == edited

    screen.locator("#watch-time").fill("20")
    screen.locator("#watch-chart").press("Enter")
    expect(screen.locator("#why")).to_contain_text(re.compile(r"Cell .*sum.*[+−] [\d.]+ × "))
    assert screen.locator("#why ul ul li").count() > 0
    lines = "all => all.map(it => it.offsetHeight / parseFloat(getComputedStyle(it).lineHeight))"
    assert max(screen.locator("#sliders output").evaluate_all(lines)) < 1.5
    wraps = "all => all.map(it => getComputedStyle(it).whiteSpace)"
    assert set(screen.locator("#why .spread > :last-child").evaluate_all(wraps)) == {"nowrap"}
    press(screen, "Reset")
    expect(screen.locator("#watch-command")).to_be_empty()
    expect(players).to_have_text("The champion, against balanced")
    expect(gene).to_have_value(before)
