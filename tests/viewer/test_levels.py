"""A level on each of the pages: its cones, its guards and its goal."""

from dataclasses import replace

import numpy as np
import pytest
from levels_shown import SIZE, TOWER, behind_rocks, covered, level, played, raid

from searoom.games.flag.tracks import influence_map, track_of

from .reading import FIRE, GOLD, HOSTILE, NAVY, OVERFLOW, SEA, Picture, seek
from .test_phone import PHONE, assert_reads_well

MAGENTA = (168, 29, 99)
LOOKOUT, MORTAR, HOUND, PATROL = range(2, 6)
PAGES = {"plans": raid, "battle": lambda: replace(raid(), plans=None)}
MAPS = """async times => {
    const { PlansView } = await import("viewer/plans/page/view.js");
    const { readReplay } = await import("viewer/stage.js");
    const view = new PlansView(readReplay(), null, () => {});
    view.choose(0);
    return times.map(time => view.sceneAt(time).influence.values.join());
}"""


def first_frame(track, is_wanted):
    return next(frame for frame, value in enumerate(track) if is_wanted(value))


def key_of(page):
    return set(page.locator("#symbols span").all_text_contents())


@pytest.mark.parametrize(
    ("can", "point", "facing"),
    [(TOWER, (11, 3), 160), ({"range": 6, "min_range": 2}, (15, 9), 0)],
)
def test_a_cone_covers_what_the_rules_let_it_fire_at(watch, can, point, facing):
    game = level({"type": "it", "at": point, "facing": facing}, types={"it": can}, time_limit=1)
    page = watch("t=0", played(game))
    shown = Picture(page, SIZE)
    page.keyboard.press("r")
    bare = Picture(page, SIZE)
    # A hull hides what is under it.
    expected = {
        at: it
        for at, it in covered(game, point, facing, can)
        if abs(np.subtract(at, point)).max() > 1.5
    }
    assert {at: bare.colour(*at)[1] - shown.colour(*at)[1] > 8 for at in expected} == expected
    assert sum(expected.values()) > 25


def test_land_cuts_a_plain_defenders_range_short(watch):
    page = watch("t=0", behind_rocks())
    shown = Picture(page, SIZE)
    page.keyboard.press("r")
    bare = Picture(page, SIZE)
    hidden, seen = (
        bare.colour(*at)[1] - shown.colour(*at)[1] for at in ((12.5, 10.2), (15.5, 5.5))
    )
    assert hidden == 0 < seen


def test_the_map_follows_arcs_that_turn_and_flags_that_are_taken(watch):
    replay = raid()
    frames = list(range(0, len(replay.times), 15))
    assert len(set(replay.plans.profiles[LOOKOUT].turn[::15])) > 2
    assert replay.pieces[-2].lost_frame < frames[-1]
    maps = watch("t=0", replay).evaluate(MAPS, [replay.times[frame] for frame in frames])
    expected = [influence_map(replay, 0, frame).ravel() for frame in frames]
    assert np.array([text.split(",") for text in maps], float) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("layer", PAGES)
def test_guards_and_the_goal_are_drawn_as_the_game_goes(watch, layer):
    replay = PAGES[layer]()
    page = watch("t=0", replay)
    start = Picture(page, SIZE)
    assert page.inner_text("#goal-words") == replay.goal
    assert start.count(GOLD, 2, 13, 1) > 150 > 10 > start.count(GOLD, 6, 16, 1)
    assert start.count(MAGENTA, 11, 3, 0.8) > 400  # the tower, over its land
    corner = replay.pieces[PATROL].orders.patrol[1]
    assert corner[0] not in (20, 21, 22)
    assert start.patch(*corner, 0.15).min(axis=(0, 1))[1] < 140
    assert start.count(NAVY, 3.4, 7, 0.6) < 60

    frame = first_frame(replay.pieces[HOUND].orders.quarry, lambda quarry: quarry >= 0) + 3
    seek(page, f"t={replay.times[frame]}")
    chase, (hound, quarry) = Picture(page, SIZE), (track_of(replay, n)[frame] for n in (HOUND, 1))
    assert chase.shows(MAGENTA, *(hound + quarry) / 2)
    assert abs(chase.patch(17, 17, 0.3) - start.patch(17, 17, 0.3)).max() > 40  # the leash

    frame = first_frame(replay.pieces[MORTAR].target, lambda target: target == 1)
    seek(page, f"t={replay.times[frame]}")
    x, y = track_of(replay, 1)[frame]
    assert Picture(page, SIZE).count(FIRE, x, y + 2, 0.2) > 10  # the edge of the splash

    frame = replay.pieces[-2].lost_frame + 25
    seek(page, f"t={replay.times[frame]}")
    assert Picture(page, SIZE).count(NAVY, 3.4, 7, 0.6) > 120
    assert page.inner_text("#flags-taken") == "1 of 2"
    assert page.inner_text("#alarm-seconds") == f"{replay.alarm.seen[frame]:.1f} of 40 s"
    sighting = next(event for event in replay.events if event.kind == "seen")
    page.locator(".mark-seen").first.click()
    assert float(page.inner_text("#clock")) == sighting.time
    assert page.evaluate(OVERFLOW) == [0, 0]


def test_a_cone_is_lit_while_it_has_a_target(watch):
    sentry = {"type": "sentry", "at": (3, 8)}
    game = level(sentry, types={"sentry": {"min_range": 1}}, attackers=[(1, 13)], time_limit=4)
    replay = played(game)
    page = watch("t=0", replay)
    assert Picture(page, SIZE).colour(5.4, 7.4)[1] < SEA[1] - 8
    seek(page, "t=3.5")
    assert Picture(page, SIZE).colour(5.4, 7.4)[1] > SEA[1] + 8
    assert key_of(page) == {
        *("attackers", "defenders", "flag", "gunfire", "wreck"),
        *("sees and fires", "has a target", "least range"),
    }


def test_the_panels_tell_of_types_orders_and_stations(watch):
    replay = raid()
    page = watch("t=0&boat=1", replay)
    assert {"tower", "patrol", "leash", "splash", "station", "escorted", "seen"} <= key_of(page)
    assert page.inner_text("#doing").startswith("Objective: wait at [2, 11] until 5 s")
    assert Picture(page, SIZE).count((255, 253, 247), 2, 11, 0.3) > 50
    frame = first_frame(replay.pieces[HOUND].orders.quarry, lambda quarry: quarry >= 0)
    seek(page, f"t={replay.times[frame]}&boat=defender+1")
    assert page.text_content("#chosen") == "defender 1 (lookout)"
    assert page.locator("#facts p").all_text_contents() == [
        *("Range2.5 to 9 cells", "Arc100°", "Damagenone: it only sees", "Sweeps60°")
    ]
    assert page.locator(".objective").all_text_contents()[HOUND:] == ["chases boat 2", "patrols"]


def test_a_unit_is_headed_by_its_number_and_every_page_fits_a_phone(watch):
    guard = {"type": HOSTILE[:20], "at": (3, 10), "chase": 5}
    game = level(guard, types={HOSTILE[:20]: {}}, goal={"stealth_seconds": 2}, time_limit=3)
    page = watch("t=1&view=unit&piece=0", played(game, "veteran"), **PHONE)
    assert page.text_content("#unit-name") == "boat 1, attackers"
    seek(page, "t=1&view=battle&piece=1")
    assert page.text_content("#probe p") == f"defender 1{HOSTILE[:20]}"
    assert_reads_well(page)
    assert_reads_well(watch("t=1", raid(), **PHONE))
