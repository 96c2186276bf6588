"""Watching runs of games that the studio has no adapter for, with real clicks."""

import dataclasses
import json
import re
import shlex

import pytest
from playwright.sync_api import expect
from studios import Chart, RefusedError, press

import searoom
from outpost.game import Outpost
from searoom.arena.registry import open_scenario

pytestmark = pytest.mark.usefixtures("brief_verdicts")
SHORT = 'game = "outpost"\nname = "Glen"\ntime_limit = 40\n'
SMALL = {"games": 16, "workers": 1, "progress": False}


class Elsewhere(Outpost):
    info = dataclasses.replace(Outpost.info, name="elsewhere", fresh_games=2)


@pytest.fixture(scope="module")
def glen(studio):
    path = studio.folder / "glen.toml"
    path.write_text(SHORT)
    game = open_scenario(path)
    searoom.evolve(path, out=studio.folder / "runs/glen", **SMALL)
    searoom.evolve(Elsewhere(game.scenario), out=studio.folder / "runs/elsewhere", **SMALL)
    return game


def test_an_installed_games_imai_has_sliders_and_reasons(page, studio, glen):
    page.goto(f"{studio.address}#watch")
    page.locator('[data-run="runs/glen"]').click()
    expect(page.locator("#watch-result")).to_contain_text("on Glen.")
    page.locator("#watch-time").fill("20")
    Chart(page, "#watch-chart", [9, 3]).click((4, 0))
    expect(page.locator("#why")).to_contain_text(re.compile(r"Cell \(4, 0\).*As Blue saw it.*sum"))

    gene = next(gene for gene in glen.family.genes if gene.name == "daring")
    page.get_by_role("slider", name=gene.name, exact=True).press("End")
    expect(page.locator("#watch-players")).to_contain_text("with your changes")
    press(page, "As a command")
    expect(page.locator("#watch-command")).to_contain_text("searoom match")
    _, _, scenario, player, *_ = shlex.split(page.locator("#watch-command").inner_text())
    assert open_scenario(studio.folder / scenario).document() == glen.document()
    assert json.loads((studio.folder / player).read_text())["genes"][gene.name] == gene.high


def test_a_run_of_a_game_that_is_not_installed_is_listed_with_the_reason(page, studio, glen):
    page.goto(f"{studio.address}#watch")
    item, reason = page.locator('[data-run="runs/elsewhere"]'), "elsewhere is not installed"
    expect(item).to_contain_text(reason)
    item.click()
    expect(page.locator("#watch-result")).to_contain_text(reason)
    expect(page.locator("#run-page")).to_be_visible()
    expect(page.locator("#watch-chart")).to_be_hidden()


def test_drawing_and_playing_name_the_games_that_have_them(line, glen):
    with pytest.raises(RefusedError, match='draws only game = "flag" and "lagoon"'):
        line.ask("open", name="glen.toml")
    with pytest.raises(RefusedError, match="Choose flag or lagoon"):
        line.ask("start", scenario=glen.document(), opponent="imai", seat=0)
