"""A strategy player's decisions: its trees, its objectives and its dependency graph."""

import numpy as np

from .battle_staging import SIZE, campaign
from .reading import GOLD, INK, SEA, Picture, seek

QUARTERS = [(17, 3), (37, 3), (17, 31), (37, 31)]


def signs(page):
    """Of the map on the sea, in its north-west, north-east, south-west and south-east."""
    picture = Picture(page, SIZE)
    colours = [picture.colour(x, y) for x, y in QUARTERS]
    return [int(np.sign(blue - red)) * (abs(red - blue) > 40) for red, _, blue in colours]


def test_node_lays_its_map_on_the_sea_with_a_legend_and_its_values(watch):
    page = watch("t=25&tree=attack", campaign())
    assert page.text_content("#formula") == "attack =\n  2 prey - 2 threat"
    assert page.locator("#branches text").all_text_contents() == ["×2", "×−2"]
    assert signs(page) == [0, 1, -1, 0]
    assert page.locator("#ticks span").all_inner_texts() == ["−2", "2"]
    page.mouse.move(*Picture(page, SIZE).on_page(37, 3))
    assert page.text_content("#probe") == "sum2prey2 × 1threat−2 × 0"
    page.click(".node:has-text('threat')")
    assert signs(page) == [0, 0, 1, 1]
    assert page.text_content("#node-detail") == "threat in detail"
    page.keyboard.press("ArrowDown")
    assert signs(page) == [0, 1, 0, 1]
    # The maps' cells are two of the sea's wide, and the east begins between x = 23 and 24.
    picture = Picture(page, SIZE)
    assert picture.colour(23.2, 3)[0] > 200 > picture.colour(23.8, 3)[0]
    page.keyboard.press("t")
    assert page.inner_text("#ticks") == "0 everywhere"
    page.keyboard.press("b")
    assert Picture(page, SIZE).shows(SEA, 37, 3)


def test_objectives_of_the_tree_on_show_are_pinned_with_their_groups(watch):
    page = watch("t=25&tree=attack", campaign())
    picture = Picture(page, SIZE)
    assert picture.count(GOLD, 30, 14, 3) > 100
    assert picture.count(GOLD, 40, 26, 3) == 0
    assert picture.count(INK, 18, 14, 0.5) > 0 == picture.count(INK, 18, 26, 0.5)
    page.mouse.move(*picture.on_page(*picture.centre(GOLD, 30, 14, 3)))
    assert page.text_content("#probe") == (
        "attack frigateA1Raw benefit8Ratio of strength1.5Benefit12"
        "Cost400Benefit ÷ cost0.03Chosen3 scout"
    )
    page.click("#show-graph")
    assert Picture(page, SIZE).count(INK, 18, 26, 0.5) > 0


def test_graph_hides_faint_links_until_their_goal_has_the_focus(watch):
    page = watch("t=25&view=graph", campaign())
    columns = [it.locator(".label").all_inner_texts() for it in page.locator(".column").all()]
    assert columns == [
        ["attack frigate", "attack turret", "capture point"],
        ["scout"],
        ["shipyard", "generator"],
        ["power"],
    ]
    assert page.locator(".goal b").all_inner_texts() == ["12", "0", "5", "9", "6", "2", "3"]
    links = page.locator("#links path")
    widths = links.evaluate_all("all => all.map(it => +it.getAttribute('stroke-width'))")
    assert len(widths) == 6
    assert widths[0] > widths[1]
    assert page.locator("#links .back").count() == 2
    page.hover(".goal:has-text('ordered')")
    assert page.locator("#flows text").all_text_contents() == ["0.01", "6", "3", "6"]
    assert page.locator(".goal.dimmed .label").all_inner_texts() == ["generator", "power"]
    page.keyboard.press("ArrowDown")
    assert page.locator("#flows text").all_text_contents() == ["6"]


def test_decision_in_force_is_the_latest_and_steps_stop_at_the_ends(watch):
    page = watch("t=2&view=graph", campaign())
    assert page.inner_text("#silence").endswith("first recorded decision comes at 0:05.")
    assert page.is_disabled("#earlier")
    seek(page, "t=44&view=graph")
    assert page.inner_text("#turn") == "Decision 2 of 3, at 0:25 (19 s ago)"
    for key, time in [("p", "0:25"), ("p", "0:05"), ("p", "0:05"), ("n", "0:25")]:
        page.keyboard.press(key)
        assert page.text_content("#clock") == time
    page.click("#later")
    assert page.inner_text("#turn") == "Decision 3 of 3, at 0:45"
    assert page.is_disabled("#later")
    page.keyboard.press("2")
    assert "player records no decisions" in page.inner_text("#silence")
    assert page.is_hidden("#graph")


def test_fragment_opens_paused_in_its_state_and_nonsense_in_it_is_harmless(watch):
    replay = campaign(decisions=campaign().decisions[::-1])
    page = watch("t=30&side=1&tree=capture&view=graph", replay)
    assert page.get_attribute("#play", "aria-label") == "Play"
    assert page.is_visible("#graph")
    assert page.is_hidden("#battle")
    page.click("#show-tree")
    assert page.text_content("#node-label") == "nothing"
    seek(page, "t=30&side=1&tree=attack&node=1")
    assert page.text_content("#node-label") == "threat"
    seek(page, "t=30&side=1&tree=what&node=99&view=what")
    assert page.text_content("#node-label") == "sum"
    seek(page, "t=soon&side=-7")
    assert page.inner_text("#silence").startswith("Blue")
