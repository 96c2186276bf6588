"""Fog, research, booms, abilities and forward building, with real clicks and keys."""

import re
import tomllib

from playing import COLOUR_AT, HIDDEN, PROGRESS, STRAIT, Onlooker, X, Y, lay_out_pond, set_sail
from playwright.sync_api import expect
from studios import Chart, open_by_name, save, until

import searoom


def test_research_wall_build_forward_scout_and_strike(page, studio):
    lay_out_pond(studio)
    # Unarmed ships chase nobody, so they stay where they are sent, however slow the machine is.
    unarmed = STRAIT.replace("scout = {", 'scout = { weapon = "",') + 'ships.flagship.weapon = ""'
    (studio.folder / "strait.toml").write_text(unarmed)
    seen, sea, keys = Onlooker(page), Chart(page, "#play-chart", [32, 26]), page.keyboard
    set_sail(page, studio, "strait.toml", "sleeper.json")
    hint, toast, panel = (page.locator(name) for name in ("#hint", "#toast", "#panel"))
    gunnery, smoke = (panel.locator(".tile", has_text=re.compile(it)) for it in (r"^.gun", "smoke"))

    def brightness(point):
        return sum(sea.canvas.evaluate(COLOUR_AT, sea.pixel(point))[:3])

    def hint_at(point):
        page.mouse.move(*sea.pixel(point))
        return expect(hint)

    seen.wait_until(lambda: brightness((7, 17)) > brightness((24, 4)) + 100)
    expect(panel).to_contain_text("0 to ?")
    expect(page.get_by_label("Fog hides their maps")).to_be_disabled()
    expect(panel).to_contain_text("unlocks cruiser")
    expect(gunnery).to_contain_text("Needs laboratory")
    expect(panel.locator(".tile").last).to_be_in_viewport(ratio=1)
    assert panel.evaluate("panel => panel.scrollWidth <= panel.clientWidth")

    keys.press("n")
    sea.click((3, 17))
    keys.press("f")
    sea.click((15, 11), "right")
    page.select_option("#speed", "8")
    keys.press(" ")
    seen.wait_until(lambda: [p[PROGRESS] for p in seen.pieces("laboratory", 0)] == [1])
    window = page.viewport_size
    page.set_viewport_size({"width": 1280, "height": 680})
    queue = panel.get_by_role("button", name="Select laboratory", exact=True)
    expect(queue).to_be_in_viewport(ratio=1)
    page.set_viewport_size(window)
    gunnery.click()
    expect(gunnery).to_contain_text("Researched")
    seen.wait_until(lambda: seen.pieces("flagship", 0)[0][X] > 13)
    keys.press(" ")
    seen.wait_until(lambda: seen.frame["is_paused"])

    keys.press("m")
    sea.click((8, 8))
    expect(toast).to_contain_text("Choose a channel up to")
    hint_at((15, 12)).to_contain_text(re.compile("can go round.*Forward"))
    sea.click((15, 12))
    expect(panel.locator(".yard", has_text="boom")).to_contain_text("being built slowly")
    keys.press("m")
    expect(hint).to_contain_text(re.compile("boom|go round"))
    before = brightness((5, 7))  # well clear of the outline of the base's ring
    page.mouse.move(*sea.pixel((14, 25)))
    seen.wait_until(lambda: brightness((5, 7)) < before - 30)  # the water that both would close
    keys.press("Escape")

    keys.press("g")
    hint_at((30, 2)).to_contain_text("Out of range")
    sea.click((12, 12))
    expect(smoke).to_contain_text("Ready in")
    assert seen.pieces("smoke", 0)[0][X : Y + 1] == [12, 12]
    keys.press("g")
    expect(toast).to_contain_text("Ready in")

    sea.click((19, 12), "right")
    keys.press(" ")
    seen.wait_until(lambda: seen.pieces("headquarters", 1))
    sea.click((5, 8), "right")
    seen.wait_until(lambda: seen.pieces("headquarters", 1)[0][HIDDEN])
    page.reload()
    base = seen.pieces("headquarters", 1)[0][X : Y + 1]
    seen.wait_until(lambda: seen.frame["is_paused"])
    red, _, blue, _ = sea.canvas.evaluate(COLOUR_AT, sea.pixel(base))
    assert red > blue


def test_the_editor_switches_fog_on_and_a_run_under_fog_is_watched(page, studio):
    lay_out_pond(studio)
    page.goto(studio.address)
    open_by_name(page, "pond.toml")
    page.get_by_label("Fog of war").check()
    save(page)
    expect(page.locator("#toast")).to_contain_text("pond.toml")
    assert tomllib.loads((studio.folder / "pond.toml").read_text())["fog"]

    brief = studio.folder / "brief.toml"
    brief.write_text(STRAIT.replace("time_limit = 3600", "time_limit = 20"))
    out = studio.folder / "runs/strait"
    searoom.evolve(brief, out=out, method="random", games=8, workers=1, progress=False)
    page.get_by_role("link", name="Watch and tinker").click()
    page.get_by_role("button", name="wall", exact=True).click()
    expect(page.get_by_label("wall zeal")).to_be_visible()
    page.get_by_role("button", name="no map").click()
    page.locator("#watch-time").fill("1")
    expect(page.locator("#watch-clock")).to_have_text("0:01")
    expect(page.locator("#watch-play")).to_have_text("Play")
    sea = Chart(page, "#watch-chart", [32, 26])
    clear = sea.picture()
    page.get_by_label("Fog", exact=True).check()
    until(page, lambda: sea.picture() != clear)
