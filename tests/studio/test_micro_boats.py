"""The flag game's screens, where `micro` has a side."""

import json

import pytest
from playwright.sync_api import expect

import searoom
from searoom._files import read_json
from searoom.arena.registry import open_scenario
from searoom.games.flag.pilots import VETERAN
from searoom.studio.adapters import numbered
from searoom.studio.adapters.interface import Fleets
from searoom.studio.archive import describe_run
from searoom.studio.drafts import open_draft
from searoom.studio.human_match import HumanMatch
from searoom.studio.opponents import list_opponents
from searoom.studio.retrying import retry
from searoom.studio.workspace import Workspace
from searoom.training.players import PlayerSpec

from staging import stage

pytestmark = pytest.mark.usefixtures("brief_verdicts")
QUIET = {"workers": 1, "progress": False}


@pytest.mark.parametrize("seat", [0, 1])
def test_a_person_sees_no_made_up_route_of_micros_boats(seat):
    human_match = HumanMatch(open_scenario("flag/duel"), seat, PlayerSpec("veteran"), 0)
    human_match.step()
    assert human_match.controls.stage()["replay"].plans
    theirs = human_match.controls.frame()["routes"][5 * (1 - seat) :][:5]
    assert [route.points for route in theirs] == [[]] * 5


def test_the_lobby_offers_a_micro_file_on_either_side(tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps(read_json(VETERAN)))
    workspace = Workspace(tmp_path)
    duel = open_draft(workspace, "flag/duel")
    assert all("mine.json" in list_opponents(workspace, duel, seat)["able"] for seat in (0, 1))


def test_a_micro_champion_is_tried_on_a_drawing_as_it_is(tmp_path):
    workspace, champion = Workspace(tmp_path), read_json(VETERAN)
    draft = open_draft(workspace, "flag/line")
    boats = numbered(draft)
    assert retry(workspace, draft, boats, Fleets(boats=boats, groups={}), champion)["cast"] == [
        champion
    ]


def test_a_search_against_a_micro_file_opens(tmp_path):
    searoom.explore("flag/duel", against=VETERAN, games=20, out=tmp_path / "run", **QUIET)
    cast = describe_run(Workspace(tmp_path), "run")["choices"][0]["cast"]
    assert cast[1] == read_json(VETERAN)


def test_a_micro_run_is_watched(page, studio):
    settings = {"population": 8, "games_each": 1, "play_off": 2}
    terms = {"family": "micro", "games": 8, "settings": settings} | QUIET
    searoom.evolve("flag/line", out=studio.folder / "runs/boats", **terms)
    page.goto(f"{studio.address}#watch")
    expect(page.locator("#watch-result")).to_contain_text("on Line.")


def test_micros_boats_have_no_sliders_beside_a_tactics(page, studio):
    duel = stage([[4, 20]], [[28, 28]], flag=(4, 2), defence={"moves": True}, name="Pair")
    searoom.explore(duel, against=VETERAN, games=20, out=studio.folder / "runs/ways", **QUIET)
    page.goto(f"{studio.address}#watch")
    page.get_by_role("button", name="defender 1").click()
    expect(page.locator("#subject-plan")).to_contain_text("steered by micro")
    expect(page.locator("#sliders")).to_contain_text("A micro player has no weights")
