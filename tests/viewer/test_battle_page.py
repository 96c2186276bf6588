"""The file of a real-time strategy game: what it holds, and how it fits a screen."""

import json
import re
from dataclasses import asdict, replace
from itertools import combinations

import pytest

from searoom.arena.replay import Side
from searoom.viewer import render_replay

from .battle_staging import BLUE_HULL, KINDS, PARADE_ROW, SIZE, campaign, crowded_decision, decision
from .reading import HOSTILE, OVERFLOW, Picture
from .staging import skirmish

BOXES = "all => all.map(it => it.getBoundingClientRect().toJSON())"


def overlap(one, other):
    return all(
        min(one[end], other[end]) - max(one[start], other[start]) > 0.5
        for start, end in (("left", "right"), ("top", "bottom"))
    )


def with_text(value, text):
    """Put `text` in every field that a user can word."""
    if isinstance(value, list):
        return [with_text(item, text) for item in value]
    if not hasattr(value, "__dataclass_fields__"):
        return value
    worded = {"title", "caption", "result", "name", "text", "label", "detail", "formula", "note"}
    worded |= {"action"}
    fields = vars(value).items()
    return replace(value, **{k: text if k in worded else with_text(v, text) for k, v in fields})


def test_page_holds_the_replay_and_little_else():
    page = render_replay(campaign())
    embedded = re.search(r'type="application/json">(.*?)</script>', page)[1]
    assert json.loads(embedded) == json.loads(json.dumps(asdict(campaign())))
    assert len(page) - len(embedded) < 250_000


def test_a_page_embeds_only_the_modules_of_its_own_layers():
    plans, battle = (
        set(re.findall(r'"viewer/([^"]+)":"data:', render_replay(replay)))
        for replay in (skirmish(), campaign())
    )
    assert {name.partition("/")[0] for name in plans - battle} == {"plans", "level"}
    assert {name.partition("/")[0] for name in battle - plans} == {"battle", "decisions"}
    assert {"draw/chart.js", "battle/model/battle.js"} <= plans & battle
    assert not any(
        name.startswith(("plans/", "battle/page/", "decisions/")) for name in plans & battle
    )


def test_users_words_stay_text(watch):
    replay = campaign(sides=[Side("", HOSTILE)] * 2)
    page = watch("t=25", with_text(replay, HOSTILE))
    page.keyboard.press("ArrowDown")
    for key, selectors in [
        ("b", "#title #caption #result .player .kind .stock figcaption #probe"),
        ("t", "#players #tree-names .node #formula #node-label #node-detail"),
        ("g", ".label .note #action-menu"),
    ]:
        page.keyboard.press(key)
        for selector in selectors.split():
            assert HOSTILE in page.locator(selector).first.text_content(), selector
        assert page.locator("#injected").count() == 0
        assert page.evaluate(OVERFLOW) == [0, 0]


@pytest.mark.parametrize(("width", "height"), [(1366, 768), (1920, 1080)])
def test_a_full_mind_fits_a_desktop_with_nothing_overlapping(watch, width, height):
    replay = campaign(kinds=KINDS + KINDS[:2], decisions=[[crowded_decision(5)], []])
    page = watch("t=5", replay, viewport={"width": width, "height": height})
    assert Picture(page, SIZE).scale * SIZE[0] > 0.45 * width
    floor = page.locator("footer").bounding_box()["y"]
    for key, parts, count in [("b", ".kind, .plot", 13), ("t", ".node", 19), ("g", ".goal", 29)]:
        page.keyboard.press(key)
        boxes = page.locator(parts).evaluate_all(BOXES)
        assert len(boxes) == count
        assert all(box["bottom"] < floor and box["right"] < width for box in boxes)
        assert not any(overlap(*pair) for pair in combinations(boxes, 2))
        assert page.evaluate(OVERFLOW) == [0, 0]
        hidden = "all => all.map(it => it.scrollHeight - it.clientHeight)"
        assert page.locator(".scroller").evaluate_all(hidden) == [0, 0]


def test_large_sea_and_a_game_with_nothing_to_tell_are_drawn(watch):
    bare = replace(decision(0), trees=[], goals=[], links=[], groups=[])
    nothing = {"charts": [], "stocks": [], "events": [], "decisions": [[bare], []]}
    page = watch("view=tree", campaign(size=(160, 90), land=None, times=[0.0], **nothing))
    assert page.inner_text("#silence") == "This decision has no maps."
    assert Picture(page, (160, 90)).count(BLUE_HULL, 14, PARADE_ROW, 2) > 10
    page.keyboard.press("g")
    page.keyboard.press("ArrowDown")
    assert page.locator(".goal").count() == 0
