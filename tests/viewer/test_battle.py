"""The battle of a real-time strategy game: what is on the sea, and the figures beside it."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from .battle_staging import BLUE_HULL, KINDS, PARADE_ROW, RED_HULL, RED_LINE, SIZE, campaign
from .reading import FIRE, GOLD, LAND, SEA, Picture, seek


def picture_at(page, time):
    seek(page, f"t={time}")
    return Picture(page, SIZE)


def row(page, name):
    cells = page.locator("#forces tr", has=page.get_by_text(name, exact=True)).locator("td")
    return cells.all_inner_texts()


def test_ship_appears_glides_between_frames_fires_and_sinks_its_target(watch):
    page = watch("t=9.5", campaign())
    picture = Picture(page, SIZE)
    assert picture.shows(LAND, 42, 17)
    assert picture.count(BLUE_HULL, 4, 8, 2) == 0
    centres = [picture_at(page, time).centre(BLUE_HULL, 14, 8, 3) for time in (20, 20.25, 20.5)]
    assert np.allclose(centres, [(14, 8), (14.25, 8), (14.5, 8)], atol=0.15)
    assert np.allclose(np.diff(centres, axis=0), (0.25, 0), atol=0.08)

    unharmed, harmed = picture_at(page, 28), picture_at(page, 35)
    assert unharmed.count(FIRE, 27.5, 8, 2) == 0 < harmed.count(FIRE, 27.5, 8, 2)
    assert unharmed.count(RED_LINE, 31, 7, 0.4) == 0 < harmed.count(RED_LINE, 31, 7, 0.4)
    assert harmed.count(RED_HULL, 31, 8, 1) > 30
    assert picture_at(page, 40.5).count(GOLD, 31, 8, 1) > 30
    assert picture_at(page, 46).count(RED_HULL, 31, 8, 1) == 0


def test_building_rises_and_a_point_changes_hands(watch):
    page = watch("t=0", campaign())
    early, late, done = (picture_at(page, time) for time in (6, 14, 21))
    built = [picture.count(BLUE_HULL, 6, 20, 1.5) for picture in (early, late, done)]
    assert 0 < built[0] < built[1] < built[2]
    # The arc runs clockwise from the north, so it reaches the south halfway.
    assert early.shows(RED_HULL, 27, 20)
    assert not early.shows(RED_HULL, 24, 23)
    assert late.shows(RED_HULL, 24, 23)
    assert late.count(RED_HULL, 24, 20, 1) == 0 < done.count(RED_HULL, 24, 20, 1)


def test_every_kind_has_its_own_look_whatever_its_name(watch):
    picture = Picture(watch("t=0", campaign()), SIZE)
    renamed = [replace(kind, name=KINDS[index - 1].name) for index, kind in enumerate(KINDS)]
    page = watch("t=0", campaign(kinds=renamed))
    assert np.array_equal(Picture(page, SIZE).pixels, picture.pixels)
    swatches = page.locator(".kind canvas").evaluate_all("all => all.map(it => it.toDataURL())")
    assert len(set(swatches)) == 2 * len(KINDS)
    areas = [picture.count(BLUE_HULL, 4 + 5 * kind, PARADE_ROW, 2) for kind in range(3)]
    assert all(larger > 1.3 * smaller > 0 for smaller, larger in combinations(areas, 2)), areas


def test_sides_differ_in_grey(watch):
    picture = picture_at(watch("t=0", campaign()), 28)
    blue, red = (np.median(picture.patch(x, 8, 0.4) @ (0.3, 0.59, 0.11)) for x in (21.6, 30.4))
    assert red > blue + 50


def test_legend_stocks_charts_and_result_follow_the_time(watch):
    page = watch("t=5", campaign())
    assert page.text_content("#speed") == "4×"  # as the game is short
    assert (row(page, "shipyard"), row(page, "frigate")) == (["1+1", "0"], ["1", "1"])
    assert page.locator(".stock td").all_inner_texts() == ["1,500", "70", "0", "5"]
    page.locator(".plot").first.click()
    assert page.text_content("#clock") in {"0:29", "0:30"}
    page.get_by_title("0:40: Red loses a frigate").click()
    assert page.locator("#plots .reading").all_inner_texts() == ["800", "400", "1", "1"]
    assert (row(page, "shipyard"), row(page, "frigate")) == (["2", "0"], ["1", "0"])
    assert row(page, "point") == ["1", "1"]
    assert page.is_hidden("#result")
    page.keyboard.press("End")
    assert page.inner_text("#result") == "Blue wins on total income, 1,200 to 600"
    assert page.is_visible("#result")


def test_pointing_names_a_piece_and_a_click_or_a_key_keeps_it_named(watch):
    page = watch("t=10", campaign())
    picture = Picture(page, SIZE)
    page.mouse.move(*picture.on_page(24, 20))
    assert page.text_content("#probe").startswith("pointunclaimedCaptureRed, 50%")
    page.mouse.click(*picture.on_page(4, 8))
    page.mouse.move(*picture.on_page(30, 30))
    page.locator("#scrubber").fill("35")
    assert "Firing atfrigate" in page.text_content("#probe")
    assert "400 oil, 150 power" in page.text_content("#probe")
    page.keyboard.press("ArrowDown")
    assert page.text_content("#probe").startswith("frigateRedHealth40 of 100")
    page.keyboard.press("Escape")
    assert page.is_hidden("#probe")
    assert Picture(page, SIZE).shows(SEA, 32.5, 8.5)
