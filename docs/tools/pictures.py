"""Take the manual's pictures anew, from real runs and the real pages.

    python docs/tools/pictures.py [NAME...]

It needs the extra `test`, and Chromium on PATH. With no name it takes them all.
"""

import contextlib
import io
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Page, sync_playwright

import searoom
from searoom.arena.registry import open_scenario
from searoom.studio.human_match import HumanMatch
from searoom.studio.journal import GameFiles
from searoom.studio.workspace import Workspace
from searoom.training.players import PlayerSpec

DOCS = Path(__file__).resolve().parents[1]
IMAGES = DOCS / "images"
GAME_SECONDS_A_FRAME, FRAME_MILLISECONDS, END_MILLISECONDS = 0.5, 100, 2000
# Moments of frontier's games, and a place on the studio's chart. Choose again if its rules change.
BARRAGE_SECOND, FOG_TICKS, CHANNEL = 199.5, 1335, {"x": 324, "y": 692}
SEEK = """async (fragment) => {
    const changed = new Promise((resolve) => addEventListener("hashchange", resolve));
    location.hash = fragment;
    await changed;
    await new Promise(requestAnimationFrame);
}"""


def demo(page: Page) -> None:
    """The README's run, on the map of the boat that takes the flag."""
    result = searoom.evolve("flag/two-rows")
    boat, plan = next(item for item in result.verdict.plan.items() if "takes the flag" in item[1])
    seconds = int(re.findall(r"takes the flag at (\d+)", plan)[0]) + 1
    page.set_viewport_size({"width": 1180, "height": 640})
    page.goto((result.run / "replay.html").resolve().as_uri())
    frames = []
    for time in np.arange(0, seconds + GAME_SECONDS_A_FRAME, GAME_SECONDS_A_FRAME):
        page.evaluate(SEEK, f"t={time}&boat={boat.split()[1]}")
        frames.append(Image.open(io.BytesIO(page.screenshot())))
    durations = [FRAME_MILLISECONDS] * (len(frames) - 1) + [END_MILLISECONDS]
    options = {"duration": durations, "quality": 60, "kmax": 0}  # no key frames, which are large
    frames[0].save(IMAGES / "demo.webp", save_all=True, append_images=frames[1:], **options)


def harbour(page: Page) -> None:
    Path("harbour.toml").write_text(blocks("break-a-defence", "toml")[0], encoding="utf-8")
    found = searoom.explore("harbour.toml", games=30_000, out="runs/ways")
    page.goto(found.page.resolve().as_uri())
    save(page.screenshot(full_page=True), "gallery")
    with studio(page, "harbour.toml"):
        page.get_by_text("Won ").nth(len(found.tactics) - 1).wait_for(timeout=20_000)
        save(page.screenshot(), "studio")


def level(page: Page) -> None:
    with studio(page, "flag/night-watch"):
        page.locator("#draw-chart").focus()
        for key in "....":  # on from piece to piece, to a guard
            page.keyboard.press(key)
        page.wait_for_timeout(500)
        save(page.screenshot(), "studio-level")


def frontier(page: Page) -> None:
    searoom.match("lagoon/frontier", "balanced", "scripted", games=1, workers=1, replay="game.html")
    page.goto(f"{Path('game.html').resolve().as_uri()}#t={BARRAGE_SECOND}&sight=0")
    save(page.screenshot(), "frontier")


def fog(page: Page) -> None:
    """The studio goes on with the last game that was left unfinished."""
    GameFiles(Workspace(Path.cwd()), game_under_way()).save()
    page.set_viewport_size({"width": 1366, "height": 900})
    with studio(page, "lagoon/frontier"):
        page.get_by_role("link", name="Play", exact=True).click()
        chart = page.locator("#play-chart")
        chart.wait_for()
        chart.press("m")  # a boom
        chart.hover(position=CHANNEL)
        page.wait_for_timeout(500)
        save(page.screenshot(), "studio-frontier")


def game_under_way() -> HumanMatch:
    """`scripted` gives the person's orders."""
    game = open_scenario("lagoon/frontier")
    human_match = HumanMatch(game, 0, PlayerSpec("balanced"), seed=0)
    match, stand_in = human_match.match, game.builtin_player("scripted", 0).make()
    while human_match.tick < FOG_TICKS:
        if human_match.tick % match.decision_ticks == 0:
            view = match.observe(0)
            for action, unit, target, kind, point in stand_in.act(view) or ():
                terms = {"target": target, "kind": kind and view.kinds.index(kind), "point": point}
                given = {key: value for key, value in terms.items() if value is not None}
                human_match.give({"action": action, "units": [unit], **given})
        human_match.step()
    return human_match


def microrts(page: Page) -> None:
    players = "microrts/admiral", "microrts/Coac"
    searoom.match("microrts/basesWorkers16x16", *players, games=1, workers=1, replay="game.html")
    page.goto(f"{Path('game.html').resolve().as_uri()}#t=58&side=0&tree=attack")
    save(page.screenshot(), "microrts")


def raid(_: Page) -> None:
    exec("".join(blocks("influence-maps", "python")[:5]), {})
    save(Path("tree.png").read_bytes(), "raid-tree")


def compared(page: Page) -> None:
    Path("compare.py").write_text("".join(blocks("compare-methods", "python")), encoding="utf-8")
    subprocess.run([sys.executable, "compare.py"], check=True)
    page.goto(Path("compared/report.html").resolve().as_uri())
    save(page.locator("section", has_text="At equal games").locator("..").screenshot(), "compared")


def champion(page: Page) -> None:
    result = searoom.explain("lagoon/classic", "admiral", games=1400)
    page.set_viewport_size({"width": 1200, "height": 1435})
    page.goto(result.page.resolve().as_uri())
    save(page.screenshot(), "champion")


def blocks(tutorial: str, language: str) -> list[str]:
    text = (DOCS / "tutorials" / f"{tutorial}.md").read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def save(picture: bytes, name: str) -> None:
    Image.open(io.BytesIO(picture)).save(IMAGES / f"{name}.png", optimize=True)


@contextlib.contextmanager
def studio(page: Page, scenario: str) -> Iterator[None]:
    command = [sys.executable, "-m", "searoom", "studio", scenario, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(re.findall(r"http\S+", server.stdout.readline())[0])
            page.wait_for_selector("#draw-screen:visible #explore:enabled", state="attached")
            yield
        finally:
            server.send_signal(signal.SIGINT)


def main() -> None:
    takers = demo, harbour, level, frontier, fog, microrts, raid, compared, champion
    pictures = {take.__name__: take for take in takers}
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        for name in sys.argv[1:] or pictures:
            with (
                tempfile.TemporaryDirectory() as folder,
                contextlib.chdir(folder),
                browser.new_page(viewport={"width": 1366, "height": 768}) as page,
            ):
                page.set_default_timeout(180_000)
                pictures[name](page)


if __name__ == "__main__":
    main()
