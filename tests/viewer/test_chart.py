"""What the chart shows, judged by its pixels."""

import numpy as np

from .reading import FIRE, GOLD, LAND, NAVY, SEA, WHITE, Picture
from .staging import HEIGHT, LAND_CELLS, WIDTH, cast, flag, skirmish


def picture_at(page, time):
    page.locator("#scrubber").evaluate(
        "(it, time) => { it.value = time; it.dispatchEvent(new Event('input')); }", time
    )
    return Picture(page)


def land_cells(picture):
    def is_land(x, y):
        red, _, blue = picture.colour(x, y)
        return red > blue

    return {(x, y) for x in range(WIDTH) for y in range(HEIGHT) if is_land(x, y)}


def test_sea_land_flag_and_both_sides_are_drawn(watch):
    picture = Picture(watch())
    assert picture.shows(SEA, 8.5, 3.5)
    assert picture.shows(LAND, 20.6, 13.2)
    assert picture.count(GOLD, 22.3, 7, 0.6) > 50
    # Dark against light, which needs no colour vision.
    assert picture.count(NAVY, 1, 8, 0.3) > picture.count(WHITE, 1, 8, 0.3)
    assert picture.count(WHITE, 12, 11, 0.3) > 100


def test_coast_keeps_every_cell_on_its_own_side(watch):
    scattered = np.random.default_rng(0).random((HEIGHT, WIDTH)) < 0.45
    rough = {(x, y) for y, x in np.argwhere(scattered).tolist()}
    far_off = [flag((-9, -9))]
    for cells in (LAND_CELLS, rough):
        land = ["".join(".#"[(x, y) in cells] for x in range(WIDTH)) for y in range(HEIGHT)]
        page = watch(replay=skirmish(land=land, events=[], **cast(*far_off)))
        assert land_cells(Picture(page)) == cells


def test_hull_points_along_its_heading_and_leaves_a_wake_astern(watch):
    picture = Picture(watch("t=3"))
    assert picture.shows(NAVY, 7.75, 8.07)
    assert not picture.shows(NAVY, 7, 8.75)
    assert picture.shows(NAVY, 3.07, 9.25)
    assert not picture.shows(NAVY, 3.75, 10)
    assert picture.count(WHITE, 5.5, 8, 0.4) > 100
    assert picture.count(WHITE, 8.7, 8, 0.4) == 0


def test_boat_glides_between_frames(watch):
    page = watch()

    def middle_of_hull(time):
        picture = picture_at(page, time)
        patch = picture.patch(7.5, 8, 2)
        return np.argwhere((patch == NAVY).all(axis=2))[:, 1].mean() / picture.scale

    start, between, end = map(middle_of_hull, (3, 3.25, 3.5))
    assert np.allclose([between - start, end - start], [0.5, 1], atol=0.06)


def test_fight_shows_shots_lost_health_a_sinking_and_a_wreck(watch):
    page = watch()
    before, firing, hurt, sinking, after = (picture_at(page, t) for t in (1, 4.1, 4.5, 5.3, 9))
    assert before.count(FIRE, 10.6, 9.5, 1.2) == 0
    assert firing.count(FIRE, 10.6, 9.5, 1.2) > 5

    magenta = (168, 29, 99)
    assert before.shows(magenta, 11.7, 10.42)
    assert before.shows(magenta, 12.35, 10.42)
    assert hurt.shows(magenta, 11.7, 10.42)
    assert not hurt.shows(magenta, 12.35, 10.42)

    assert sinking.count(GOLD, 12, 11, 1) > 200
    assert after.count(WHITE, 12, 11, 0.3) < 20
    red, green, _ = after.colour(12, 11)
    assert red > green + 50


def test_ranges_are_drawn_to_scale_and_can_be_hidden(watch):
    page = watch()
    shown = Picture(page)
    page.keyboard.press("r")
    hidden = Picture(page)
    assert (shown.colour(8.3, 11.2) != hidden.colour(8.3, 11.2)).any()
    assert (shown.colour(7.7, 11.2) == hidden.colour(7.7, 11.2)).all()
    page.click("#ranges")
    assert (Picture(page).pixels == shown.pixels).all()


def test_reduced_motion_waits_to_be_played_and_leaves_out_explosions(watch):
    page = watch("", reduced_motion="reduce")
    assert page.get_attribute("#play", "aria-label") == "Play"
    assert page.text_content("#clock") == "0.0"
    assert picture_at(page, 5.3).count(GOLD, 12, 11, 1) == 0
