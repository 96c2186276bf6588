"""A game with fog, walls, abilities and research: each side's view, and what is drawn in it."""

from dataclasses import replace

import pytest
from fog_staging import RUNNER, SIZE, ambush

from searoom.arena.registry import open_scenario
from searoom.arena.replay.abridging import json_size
from searoom.imai.features import ALL_TREES

from .battle_staging import BLUE_HULL, RED_HULL
from .reading import FIRE, GOLD, HOSTILE, OVERFLOW, SEA, Picture, seek
from .test_battle_page import with_text
from .test_phone import PHONE, assert_reads_well

GREEN, AMBER = (29, 138, 85), (224, 154, 0)


def picture_at(page, fragment):
    seek(page, fragment)
    return Picture(page, SIZE)


def probe_at(page, picture, x, y):
    page.mouse.move(*picture.on_page(x, y))
    return page.text_content("#probe") if page.is_visible("#probe") else ""


def is_dimmed(picture, x, y):
    return bool((picture.colour(x, y) < [it - 30 for it in SEA]).all())


def test_a_sides_view_dims_what_it_cannot_see_and_draws_only_what_it_saw(watch):
    page = watch("t=10", ambush())
    whole, blue, red = Picture(page, SIZE), *(picture_at(page, f"t=10&sight={n}") for n in (0, 1))
    # In the captain's sight; as near to it but behind the land; and in the sight of Red's school.
    places = (13, 7), (23.5, 2), (35, 2)
    dimmed = [[is_dimmed(it, *place) for place in places] for it in (whole, blue, red)]
    assert dimmed == [[False] * 3, [False, True, True], [True, False, False]]
    # The runner, the lurker and the well.
    reds = [
        [it.count(RED_HULL, *at, 1) > 0 for at in ((23, 12), (24, 4), (34, 20))]
        for it in (whole, blue)
    ]
    assert reds == [[True] * 3, [True, False, False]]
    assert red.count(BLUE_HULL, 16, 4, 1) == 0 < blue.count(BLUE_HULL, 16, 4, 1)

    before, after = (picture_at(page, f"t={time}&sight=0") for time in (7.5, 13))
    assert before.count(RED_HULL, 26, 12, 2) == after.count(RED_HULL, 26, 12, 2) == 0
    assert (after.patch(24, 4, 1) == before.patch(24, 4, 1)).all(), "it saw no sinking"
    assert probe_at(page, after, 26, 12) == ""
    assert probe_at(page, after, 34, 20) == "wellout of sight"
    assert page.locator(".kind:has-text('school') b").all_inner_texts() == ["1", "1"]


def test_what_a_player_remembers_fades_and_is_only_in_its_own_view(watch):
    page = watch("t=13&sight=0", ambush())
    none = Picture(page, SIZE)
    faint, fresh = (picture_at(page, f"t={time}&sight=0") for time in (19, 14))
    redness = [it.patch(30, 6, 0.5)[..., 0].mean() for it in (none, faint, fresh)]
    assert redness[0] + 1 < redness[1] < redness[2] - 1
    assert probe_at(page, fresh, 30, 6) == "runnerrememberedCounts for100%"
    for fragment in ("t=14", "t=14&sight=1"):
        assert probe_at(page, picture_at(page, fragment), 30, 6) == ""


def test_walls_abilities_heroes_and_stalled_buildings_are_drawn(watch):
    page = watch("t=3", ambush())
    early, during, late = Picture(page, SIZE), picture_at(page, "t=7"), picture_at(page, "t=12")
    along, across = ((20, 10), (20, 14)), ((18, 12), (22, 12), (20, 8), (20, 16))
    assert all(early.count(BLUE_HULL, *at, 0.5) for at in along)
    assert not any(early.count(BLUE_HULL, *at, 0.5) for at in across)
    assert early.count(GOLD, 16, 4, 1) > 0 == early.count(GOLD, 30, 12, 1)
    for colour, at in ((FIRE, (4, 4)), (GREEN, (11, 12))):
        assert [it.count(colour, *at, 2.5) > 0 for it in (early, during, late)] == [0, 1, 0]
    assert not during.shows(SEA, 5.9, 13)
    assert during.shows(SEA, 7, 13)
    assert (late.patch(4, 12, 2.5) == early.patch(4, 12, 2.5)).all(), "it leaves no wreck"
    assert [it.count(GOLD, 12, 20, 1.5) > 0 for it in (early, during, late)] == [0, 1, 0]
    assert "Built40%, stalled" in probe_at(page, picture_at(page, "t=7"), 12, 20)


def test_only_a_forward_building_has_a_ring(watch):
    page = watch("t=16", ambush())
    picture = Picture(page, SIZE)
    assert picture.count(AMBER, 12, 1, 1.5) > 0 == picture.count(AMBER, 12, 20, 1.5)
    assert ["forward" in probe_at(page, picture, 12, y) for y in (1, 20)] == [True, False]


def test_research_and_cooldowns_follow_the_clock(watch):
    page = watch("t=0", ambush())
    for time, armour, blast in [
        (1, ["–", "–"], "ready"),
        (6, ["50%", "25%"], "11 s"),
        (10, ["done", "–"], "7 s"),
        (20, ["done", "50%"], "ready"),
    ]:
        seek(page, f"t={time}")
        assert page.locator(".meter").all_inner_texts()[:4] == [*armour, blast, "–"]


def test_the_view_is_chosen_by_key_button_or_address(watch):
    page = watch("t=3&sight=7", ambush())
    pressed = []
    for _ in range(4):
        pressed.append(page.inner_text("#sight [aria-pressed=true]"))
        page.keyboard.press("v")
    assert pressed == ["All", "Blue", "Red", "All"]
    for _ in range(RUNNER + 1):
        page.keyboard.press("ArrowDown")
    assert page.text_content("#probe") == "wellout of sight", "the keys pass over what is unseen"
    page.focus("#sight button:has-text('Red')")
    page.keyboard.press("Space")
    page.wait_for_url("**sight=1")
    assert page.text_content("#clock") == "0:03"


def test_a_game_without_fog_has_no_views_and_users_words_stay_text(watch):
    page = watch("t=7&sight=0", with_text(replace(ambush(), sightings=[]), HOSTILE))
    assert page.locator("#sight, #injected").count() == 0
    assert "whose view" not in page.text_content("#key-list")
    assert page.locator("#timers [scope=row]").first.text_content() == HOSTILE
    assert not is_dimmed(Picture(page, SIZE), 30, 16)


@pytest.fixture(scope="module")
def frontier():
    game = open_scenario("lagoon/frontier")
    return game.record([game.builtin_player(name, 0) for name in ("defender", "balanced")], 0, 1)


def test_an_imai_explains_its_further_trees_its_research_and_its_memory(frontier):
    decisions = [it for of_seat in frontier.decisions for it in of_seat]
    assert [tree.name for tree in decisions[0].trees] == list(ALL_TREES)
    chains = {
        (it.goals[link.source].task, it.goals[link.target].task)
        for it in decisions
        for link in it.links
    }
    assert {("scout", "train"), ("train", "research"), ("research", "gather")} <= chains
    ghosts = [ghost for memory in frontier.memories[0] for ghost in memory.ghosts]
    assert {frontier.kinds[it.kind].role for it in ghosts} == {"unit", "building"}
    assert 0 <= min(it.weight for it in ghosts) < 0.5 < max(it.weight for it in ghosts) <= 1
    assert json_size([it.trees for it in decisions]) < 6_000_000


def test_every_tab_of_an_imai_under_fog_fits_a_desktop_and_a_phone(watch, frontier):
    decision = next(
        it for it in frontier.decisions[0] if any(goal.task == "research" for goal in it.goals)
    )
    shown = replace(decision, trees=frontier.decisions[0][0].trees)
    page = watch(f"t={shown.time}&sight=0", replace(frontier, decisions=[[shown], []]), **PHONE)
    for tab in ("battle", "tree", "graph"):
        page.tap(f"#show-{tab}")
        assert_reads_well(page)
    assert page.locator("#tree-names button").all_text_contents() == list(ALL_TREES)
    assert page.locator(".column:has(span:text-is('Research')) .goal").count() > 0
    assert page.locator(".goal .pin:text-is('S1')").count() == 1
    page.set_viewport_size({"width": 1366, "height": 768})
    for key in "btg":
        page.keyboard.press(key)
        assert page.evaluate(OVERFLOW) == [0, 0]
