"""The panel shows how a run's tactics do on the drawing as it is now, and nothing else."""

import contextlib
import copy
import json
import os
import random
import re
import shutil
import sqlite3

import pytest
from playwright.sync_api import expect
from studios import Chart, open_by_name, press, save, until

import searoom
from searoom.arena.registry import open_scenario
from searoom.runs.store import FILE_NAME, RunStore
from searoom.studio.archive import list_runs
from searoom.studio.drawing import Drawing, open_drawing
from searoom.studio.retrying import findings
from searoom.studio.run_links import Identity, runs_of
from searoom.studio.saving import Origin
from searoom.studio.workspace import Workspace

COVE = """\
game = "flag"
size = [16, 16]
time_limit = 25
flag = [8, 1]

[attackers]
at = [[4, 14], [8, 14], [12, 14]]
groups = [[1], [2, 3]]

[defenders]
at = [[3, 7], [8, 6], [13, 7]]
damage = 45
range = 3
"""
SIDES = "attackers", "defenders"
# Both at one moment, since a late review of an earlier edit has the tactics played again.
NOTE_AND_DETAILS = "#found-note, #found .hint"


@pytest.fixture(scope="module")
def explored(studio):
    (studio.folder / "cove.toml").write_text(COVE)
    terms = {"games": 600, "workers": 1, "progress": False}
    return searoom.explore(studio.folder / "cove.toml", out=studio.folder / "runs/cove", **terms)


def visit(page, studio, name):
    page.goto(studio.address)
    open_by_name(page, name)
    page.select_option("#search-run", "runs/cove")
    expect(page.locator("#found-note")).to_contain_text("most games")
    return Chart(page, "#draw-chart", [16, 16])


def wins_shown(page):
    def details():
        note, *rest = page.locator(NOTE_AND_DETAILS).all_inner_texts()
        return "most games" in note and rest

    rows = until(page, details)
    return [int(re.match(r"Won (\d+) of 100 \(\d+–\d+%\)", text)[1]) for text in rows]


def saved_as(page, studio, name, *defence):
    """Save, and return the tactics' files and the wins that `match` gives them."""
    save(page, name)
    expect(page.locator("#toast")).to_contain_text(f"{name}-tactics")
    files = sorted(studio.folder.glob(f"{name}-tactics/tactic-*.json"))
    terms = {"workers": 1, "progress": False}
    played = [searoom.match(studio.folder / f"{name}.toml", f, *defence, **terms) for f in files]
    return [json.loads(file.read_text()) for file in files], [one.wins[0] for one in played]


class Editor:
    """Makes random edits by real clicks, and keeps its own account of which boat is which."""

    def __init__(self, page, chart, seed):
        self.page, self.chart, self.chance, self.past = page, chart, random.Random(seed), []
        places = [(4, 14), (8, 14), (12, 14)], [(3, 7), (8, 6), (13, 7)]
        # Each boat's place in the run, or None, and its cell.
        self.boats = {side: list(enumerate(at)) for side, at in zip(SIDES, places, strict=True)}

    def edit(self, action, side):
        if action == "undo":
            self.boats = self.past.pop() if self.past else self.boats
            self.page.keyboard.press("Control+z")
            return
        boats = self.boats[side]
        one, other = self.chance.sample(range(len(boats)), 2)
        if action == "add":
            self.page.keyboard.press(side[0])
            self.chart.click(cell := self._free(side))
            self.page.keyboard.press("v")
            self._note(side, [*boats, (None, cell)])
        elif action == "delete":
            self.chart.click(boats[one][1], "right")
            self._note(side, boats[:one] + boats[one + 1 :])
        else:
            self._drag(side, one, self._free(side))
            self._drag(side, other, boats[one][1])

    def _drag(self, side, place, cell):
        boats = list(self.boats[side])
        self.page.keyboard.press("v")  # which lets go of the boat that was chosen
        self.chart.drag(boats[place][1], cell)
        boats[place] = boats[place][0], cell
        self._note(side, boats)

    def _note(self, side, boats):
        self.past.append(self.boats)
        self.boats = self.boats | {side: boats}

    def _free(self, side):
        rows = (12, 14) if side == "attackers" else (4, 9)
        taken = {cell for _, cell in self.boats[side]}
        cells = [(x, y) for x in range(2, 15, 2) for y in rows if (x, y) not in taken]
        return self.chance.choice(cells)

    def weights(self, side, earlier):
        return [0 if place is None else earlier[place] for place, _ in self.boats[side]]


def test_after_random_edits_the_panel_equals_match_on_the_saved_files(
    page, browser, studio, explored
):
    editor, seen = Editor(page, visit(page, studio, "cove.toml"), seed=1), set()
    originals = [json.loads(tactic.player.read_text()) for tactic in explored.tactics]
    for turn in range(3):
        edits = [(action, side) for action in ("delete", "swap") for side in SIDES]
        edits += [("undo", None)] * 2
        editor.chance.shuffle(edits)
        for action, side in [*(("add", side) for side in SIDES * (1 + (turn == 0))), *edits]:
            editor.edit(action, side)
        shown = wins_shown(page)
        tactics, wins = saved_as(page, studio, f"edit-{turn}")
        assert shown == wins
        seen.update(wins)
        for tactic, original in zip(tactics, originals, strict=True):
            rows = editor.weights("attackers", original["boats"])
            for row, was in zip(tactic["boats"], rows, strict=True):
                assert row["flag"] == (was and was["flag"])
                for side in SIDES:
                    assert row[side] == editor.weights(side, was[side] if was else [0] * 3)
    assert len(seen) > 2

    with browser.new_context() as context:
        visit(other := context.new_page(), studio, "edit-2.toml")
        assert wins_shown(other) == shown
        expect(other.locator("#search-resume")).to_be_visible()


def test_a_run_and_a_built_in_player_of_one_name_can_both_be_chosen(explored, studio, tmp_path):
    shutil.copytree(explored.run, tmp_path / "rush")
    workspace, game = Workspace(tmp_path), open_scenario(studio.folder / "cove.toml")
    (listed,) = list_runs(workspace)
    assert workspace.player(game, listed["run"]).document["boats"]
    assert workspace.player(game, "rush").document is None


def test_a_store_without_names_takes_them_from_its_gallery(explored, tmp_path):
    run = shutil.copytree(explored.run, tmp_path / "old")
    with contextlib.closing(sqlite3.connect(run / FILE_NAME)) as store, store:
        store.execute("DELETE FROM facts WHERE key IN ('tactic_names', 'tactic_documents')")
    # A row as version 0.1 wrote it.
    row = '<tr><th>1</th><td><a href="#tactic-1">Bait &amp; run</a></td><td class="figure">9%</td>'
    (run / "gallery.html").write_text(row)
    assert findings(Workspace(tmp_path), "old")["tactics"][0]["name"] == "Bait & run"
    (run / "gallery.html").unlink()
    assert findings(Workspace(tmp_path), "old")["tactics"][0]["name"] == "A tactic"


def test_every_run_of_a_file_is_listed_and_knows_its_boats(explored, tmp_path):
    path, workspace = tmp_path / "cove.toml", Workspace(tmp_path)
    path.write_text(COVE)
    drawing = Drawing(workspace)

    def terms(opened):
        return Identity(**opened), Origin(name="cove.toml", **opened)

    def search(opened):
        drawing.searches.start(opened["draft"], "evolve", None, *terms(opened))
        drawing.searches.close(60)

    def defenders_by_run(name="cove.toml"):
        """Give each defender that a run searched its number in the file, or 0."""
        identity = Identity(**open_drawing(workspace, name))
        numbers = {boat: n for n, boat in enumerate(identity.boats["defenders"], start=1)}
        found = [findings(workspace, run, identity.links) for run in runs_of(workspace, identity)]
        return {
            one["run"]: [numbers.get(boat, 0) for boat in one["fleets"]["boats"]["defenders"]]
            for one in found
        }

    for opened in [open_drawing(workspace, "cove.toml") for _ in range(2)]:
        search(opened)
    shutil.copytree(explored.run, tmp_path / "typed", ignore=shutil.ignore_patterns("drawing.*"))
    runs = ["runs/cove", "runs/cove-2", "typed"]
    for name in "cove.toml", "runs/cove/scenario.toml":
        assert defenders_by_run(name) == {run: [1, 2, 3] for run in runs}

    # A save in one browser keeps the runs of the other, and of the command line.
    identity, origin = terms(opened)
    draft = copy.deepcopy(opened["draft"])
    draft["defenders"]["at"], identity.boats["defenders"] = [[8, 5], [13, 7]], ["2", "3"]
    drawing.save_scenario("cove.toml", draft, identity, origin)
    path.write_text(path.read_text().replace("[13, 7]]", "[13, 7], [6, 4]]"))
    search(open_drawing(workspace, "cove.toml"))
    wanted = {run: [0, 1, 2] for run in runs} | {"runs/cove-3": [1, 2, 3]}
    for resumed in wanted:
        os.utime(tmp_path / resumed / FILE_NAME)
        assert defenders_by_run() == wanted


def test_the_panel_and_watch_use_the_runs_own_jitter(page, studio):
    path, terms = studio.folder / "exact.toml", {"workers": 1, "progress": False, "jitter": 0}
    path.write_text(COVE.replace("= 25", "= 26"))
    tactics = searoom.explore(path, out=studio.folder / "runs/exact", games=600, **terms).tactics
    rates = [f"{searoom.match(path, one.player, **terms).wins[0]}%" for one in tactics]
    page.goto(studio.address)
    open_by_name(page, "exact.toml")
    expect(page.locator("#found-note")).to_contain_text("this run's jitter of 0")
    expect(page.locator("#found b")).to_have_text(rates)
    page.locator("#found button").first.click()
    press(page, "As a command")
    expect(page.locator("#watch-command")).to_contain_text("--jitter 0 ")
    # By now the games before any edit have been played too.
    expect(page.locator("#found .hint")).to_have_text(["Won one game: all are alike."] * len(rates))


def test_rows_are_the_gallerys_and_no_figure_outlives_its_drawing(page, studio, explored):
    chart = visit(page, studio, "cove.toml")
    names = [f"{n}. {tactic.name}" for n, tactic in enumerate(explored.tactics, start=1)]
    expect(page.locator("#found li > span:not(.hint)")).to_have_text(names)
    searched = wins_shown(page)
    chart.click((3, 7), "right")
    now = {"1": "gone", "2": "1", "3": "2"}
    renumbered = [f"{name} (now {now[name[-1]]})" for name in names]
    expect(page.locator("#found li > span:not(.hint)")).to_have_text(renumbered)
    press(page, "Undo")
    press(page, "Land")
    chart.drag((0, 11), (15, 11))
    expect(page.locator("#found-note")).to_contain_text("mend the drawing's problem")
    expect(page.locator("#found")).not_to_contain_text("%")
    press(page, "Undo")

    page.get_by_label("The defenders move").check()
    hunted = wins_shown(page)
    expect(page.locator("#found li").first).to_contain_text(f"Before edits: {searched[0]}%")
    page.select_option("#against", "rush")
    guarded = wins_shown(page)
    assert hunted != guarded == saved_as(page, studio, "duel", "rush")[1]
    press(page, "Undo")

    # A search that is made so much longer cannot end before Stop is pressed.
    with RunStore.open(explored.run, write=True) as store:
        store.update(games=10**7)
        store.commit()
    page.reload()
    for button, state in ("Search longer", "^10,000,000 games"), ("Resume", "stopped"):
        press(page, button)
        expect(page.locator("#search-note")).not_to_contain_text(re.compile(state))
        press(page, "Stop")
        expect(page.locator("#search-note")).to_contain_text("stopped")
        expect(page.locator("#found li > span:not(.hint)")).to_have_text(names)

    press(page, "Evolve only the best")
    press(page, "Stop")
    expect(page.locator("#search-resume")).to_be_visible()
    expect(page.locator("#search-resume")).to_have_text("Resume")
    page.reload()
    expect(page.locator("#search-run option")).to_have_count(2)
    page.select_option("#search-run", "runs/cove")
    expect(page.locator("#found li").first).to_contain_text("1. ")
