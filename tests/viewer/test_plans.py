"""Choosing a boat, and what the page then says of its reasons."""

import numpy as np
import pytest

from .reading import GOLD, INK, SEA, Picture
from .staging import HEIGHT, WIDTH, skirmish

POINT_AT_EACH = """pixels => (async () => {
    const answers = [];
    for (const [clientX, clientY] of pixels) {
        const move = new PointerEvent("pointermove", { clientX, clientY, isPrimary: true });
        document.getElementById("chart").dispatchEvent(move);
        await null;
        const lines = document.querySelectorAll("#probe .spread");
        answers.push([...lines].map(line => [...line.children].map(it => it.textContent)));
    }
    return answers;
})()"""


def oracle(replay, boat, frame, x, y):
    """Each entity's part in one cell of a boat's map, straight from the definition."""
    profiles = replay.plans.profiles
    plan = profiles[boat].plan
    weights = [each for each in plan.weights if each.frame <= frame][-1].values
    parts = {}
    sources = zip(replay.pieces, profiles, weights, plan.footprints, strict=True)
    for piece, entity, weight, footprint in sources:
        if entity.name != "flag" and piece.health[: frame + 1][-1] <= 0:
            continue
        row, column = divmod(entity.cell[: frame + 1][-1], WIDTH)
        for right, down, share in replay.plans.footprints[footprint]:
            if (column + right, row + down) == (x, y) and weight:
                parts[entity.name] = weight * share
    return parts


def number(text):
    return float(text.replace("−", "-"))


def test_boat_is_chosen_on_the_sea_in_the_list_or_by_key(watch):
    page = watch()

    def chosen():
        pressed = page.locator("#roster [aria-pressed=true]")
        assert pressed.count() == page.is_visible("#inspector")
        return page.text_content("#chosen") if pressed.count() else None

    second_boat = Picture(page).on_page(3, 16)
    page.mouse.click(*second_boat)
    assert chosen() == "boat 2"
    assert Picture(page).count(GOLD, 3, 16, 1.4) > 100
    page.mouse.click(*second_boat)
    assert chosen() is None
    page.locator(".boat").first.click()
    assert chosen() == "boat 1"
    for key, name in [
        ("ArrowUp", "defender 3"),
        ("2", "boat 2"),
        ("ArrowDown", "defender 1"),
        ("Escape", None),
        ("ArrowDown", "boat 1"),
    ]:
        page.keyboard.press(key)
        assert chosen() == name
    page.click("#close")
    assert chosen() is None


def test_list_gives_each_boats_plan_health_and_objective(watch):
    page = watch("t=4")
    assert page.locator(".plan").first.text_content() == "Plan: sink defender 1, then the flag"
    assert page.locator(".objective").all_text_contents() == ["sink defender 1", "hold still"]
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    assert page.locator(".objective").first.text_content() == "take the flag"
    assert page.locator(".boat").last.get_attribute("title").endswith("health 50 of 100")
    page.keyboard.press("ArrowRight")
    assert page.locator(".objective").last.text_content() == "sunk at 8.0 s"


@pytest.mark.parametrize(("time", "frame"), [(0.9, 1), (8.5, 17)])
def test_why_here_agrees_with_the_oracle_in_every_cell(watch, time, frame):
    page = watch(f"t={time}&boat=1")
    picture = Picture(page)
    cells = list(np.ndindex(WIDTH, HEIGHT))
    answers = page.evaluate(POINT_AT_EACH, [picture.on_page(*cell) for cell in cells])
    for (x, y), ((heading, total), *lines) in zip(cells, answers, strict=True):
        parts = oracle(skirmish(), 0, frame, x, y)
        assert heading == f"Cell ({x}, {y})"
        assert number(total) == pytest.approx(sum(parts.values()), abs=0.051)
        assert {name: number(part) for name, part in lines} == pytest.approx(parts, abs=0.051)


def test_map_is_blue_where_it_attracts_and_orange_where_it_repels(watch):
    page = watch("t=0&boat=1")
    page.keyboard.press("r")
    picture = Picture(page)
    cells = [(12, 13), (12, 14), (9, 4), (1, 4), (1, 3), (1, 2)]
    values = [sum(oracle(skirmish(), 0, 0, *cell).values()) for cell in cells]
    colours = [picture.colour(x + 0.3, y + 0.3) for x, y in cells]
    warmth = [red - blue for red, _, blue in colours]
    assert values == sorted(values)
    assert warmth == sorted(set(warmth))
    assert warmth[1] < -20 < warmth[2] < 20 < warmth[3]
    # Two threats overlap and sum to 80, past any one weight.
    assert page.locator("#ticks span").all_text_contents() == ["−80", "0", "+80"]


def test_only_the_path_still_ahead_is_drawn(watch):
    picture = Picture(watch("t=7&boat=1"))
    assert picture.count(INK, 18, 8, 0.5) > 20
    assert picture.count(INK, 12, 8, 0.5) == 0


def test_strongest_weights_are_those_in_force(watch):
    page = watch("t=6.5&boat=1")

    def weights():
        names, values = (page.locator(f"#weights {part}") for part in (".name", "b"))
        return list(zip(names.all_text_contents(), values.all_text_contents(), strict=True))

    assert weights() == [
        ("defender 1", "−45"),
        ("flag", "−20"),
        ("boat 2", "+7"),
        ("defender 3", "+40"),
        ("defender 2", "+50"),
    ]
    assert page.text_content("#weights .sunk .name") == "defender 1"
    page.keyboard.press(".")
    assert weights()[0] == ("flag", "−50")


def test_boat_with_no_mind_or_on_the_sea_bed_has_no_map(watch):
    page = watch("t=9")
    page.mouse.click(*Picture(page).on_page(2, 1))
    assert "holds its position" in page.text_content("#doing")
    assert page.is_hidden("#influence")
    page.keyboard.press("2")
    assert page.text_content("#doing") == "sunk at 8.0 s."
    assert page.is_hidden("#influence")
    assert Picture(page).shows(SEA, 8.5, 15.5)
