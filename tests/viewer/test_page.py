"""The file itself: what it holds, and how it fits a screen."""

import json
import re
import subprocess
import sys
from dataclasses import asdict, replace

import pytest

from searoom.arena.replay import Side
from searoom.viewer import render_replay

from .reading import GOLD, HOSTILE, NAVY, OVERFLOW, Picture
from .staging import parade, skirmish


def test_page_holds_the_whole_replay():
    page = render_replay(skirmish())
    embedded = re.search(r'type="application/json">(.*?)</script>', page)[1]
    assert json.loads(embedded) == json.loads(json.dumps(asdict(skirmish())))


def test_nan_is_refused_rather_than_written_into_a_page_that_cannot_load():
    with pytest.raises(ValueError, match="JSON"):
        render_replay(skirmish(time_limit=float("nan")))


def test_importing_the_viewer_leaves_jinja_unloaded():
    code = "import sys, searoom.viewer; print('jinja2' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_users_words_stay_text(watch):
    plans = skirmish().plans
    boat, *others = plans.profiles
    boat = replace(boat, name=HOSTILE, plan=replace(boat.plan, summary=HOSTILE))
    replay = skirmish(
        title=HOSTILE,
        caption=HOSTILE,
        result=HOSTILE,
        sides=[Side(HOSTILE, HOSTILE), Side("defenders", None)],
        plans=replace(plans, profiles=[boat, *others]),
    )
    page = watch("t=10", replay)
    page.keyboard.press("ArrowDown")
    for selector in ("#title", "#caption", "#result", ".player", ".plan", "#chosen", "#symbols"):
        assert HOSTILE in page.locator(selector).first.text_content()
    assert page.title().startswith("</script><b id=injected><!--")
    assert page.locator("#injected").count() == 0


@pytest.mark.parametrize(("width", "height"), [(1366, 768), (1920, 1080)])
def test_everything_fits_a_desktop_without_scrolling(watch, width, height):
    page = watch("boat=1", parade(32, 32, 9), viewport={"width": width, "height": height})
    assert page.evaluate(OVERFLOW) == [0, 0]
    for panel in ("aside", "#roster"):
        assert page.locator(panel).evaluate("it => it.scrollHeight === it.clientHeight")
    assert Picture(page, (32, 32)).scale * 32 > 0.75 * height


def test_phone_scrolls_only_downward_and_a_tap_stands_in_for_hovering(watch):
    page = watch(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    picture = Picture(page)
    page.touchscreen.tap(*picture.on_page(1, 8))
    assert page.text_content("#chosen") == "boat 1"
    page.touchscreen.tap(*picture.on_page(12, 13))
    assert "Cell (12, 13)" in page.inner_text("#probe")


def test_chart_has_a_pixel_for_each_of_a_dense_screens_and_follows_a_resize(watch):
    page = watch(device_scale_factor=2)
    assert Picture(page).density == pytest.approx(2, abs=0.01)
    before = page.locator("#chart").evaluate("it => it.width")
    page.set_viewport_size({"width": 1600, "height": 768})
    page.wait_for_function(f"document.getElementById('chart').width > {before}")
    assert Picture(page).density == pytest.approx(2, abs=0.01)


@pytest.mark.parametrize(
    ("width", "height", "boats"), [(4, 4, 1), (512, 512, 200), (512, 4, 3), (37, 91, 13)]
)
def test_any_sea_and_fleet_is_drawn(watch, width, height, boats):
    replay = parade(width, height, boats)
    page = watch(f"boat={boats}", replay)
    picture = Picture(page, (width, height))
    assert page.evaluate(OVERFLOW) == [0, 0]
    assert page.locator("#roster button").count() == 2 * boats
    last = replay.pieces[boats - 1]
    assert picture.count(NAVY, last.x[0], last.y[0], 15 / picture.scale) > 10
    assert picture.count(GOLD, width - 1, 0, max(0.5, 25 / picture.scale)) > 10


def test_game_of_one_frame_shows_its_result(watch):
    page = watch("", skirmish(times=[0.0], events=[]))
    page.wait_for_selector("#play[aria-label=Play]")
    assert page.is_visible("#result")
    assert page.text_content("#clock") == "0.0"
