"""How fast the studio draws and obeys with 100 ships, and how it answers during a search.

It needs Playwright, Chromium on PATH, and a quiet machine.
"""

import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from searoom.arena.registry import builtin_scenarios

CLASSES = ["scout", "assault", "frigate", "cruiser", "destroyer"]
# Nothing sinks and nothing is bought, so there are 100 ships all through the battle.
CHANGES = f"\n[changes]\nstart.ships = {CLASSES * 10}\nbuildings.shipyard.limit = 0\n" + "".join(
    f"{kind}.health = 1e6\n"
    for kind in ["buildings.headquarters", *(f"ships.{c}" for c in CLASSES)]
)
# Reading a pixel back makes the browser finish the picture, which it would otherwise put off.
PROBES = """
const times = (window.times = { script: [], pixels: [], order: [], answer: [] });
const nextFrame = requestAnimationFrame.bind(window), sent = new Map();
let pressedAt = 0, isAnswered = false;
addEventListener("pointerdown", (event) => { pressedAt = event.timeStamp; }, true);
window.requestAnimationFrame = (draw) => nextFrame((now) => {
  const began = performance.now();
  draw(now);
  times.script.push(performance.now() - began);
  const chart = [...document.querySelectorAll(".sea > canvas")].find((it) => it.checkVisibility());
  chart?.getContext("2d").getImageData(0, 0, 1, 1);
  times.pixels.push(performance.now() - began);
  if (isAnswered) times.order.push(performance.now() - pressedAt);
  isAnswered = false;
});
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    this.addEventListener("message", ({ data }) => {
      const request = sent.get(Number(/^{"id":(\\d+)/.exec(data)?.[1]));
      isAnswered ||= request?.name === "order";
      if (request?.name === "review") times.answer.push(performance.now() - request.at);
    });
  }
  send(text) {
    sent.set(JSON.parse(text).id, { name: JSON.parse(text).do, at: performance.now() });
    super.send(text);
  }
};
"""
LABELS = {
    "script": "Drawing a frame",
    "pixels": "Drawing it, and filling its pixels",
    "order": "From a right click to the frame that shows the order",
    "answer": "From an edit to its check",
}


def main() -> None:
    command = [sys.executable, "-m", "searoom", "studio", "--port", "0", "--no-browser"]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        classic = builtin_scenarios("lagoon")["lagoon/classic"].read_text()
        Path(folder, "armada.toml").write_text(classic + CHANGES)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as studio:
            try:
                address = re.findall(r"http\S+", studio.stdout.readline() if studio.stdout else "")[
                    0
                ]
                for width, height in (1366, 768), (1920, 1080):
                    print(f"{width} × {height}: median and 95th percentile, in ms")
                    page = browser.new_page(viewport={"width": width, "height": height})
                    page.set_default_timeout(180_000)
                    page.add_init_script(PROBES)
                    battle(page, address)
                    search(page, address)
                    page.close()
            finally:
                studio.send_signal(signal.SIGINT)


def battle(page: Page, address: str) -> None:
    page.goto(f"{address}#play")
    page.select_option("#play-scenario", "armada.toml")
    page.check("input[value=admiral]")
    page.click("#begin")
    page.click("#pause")
    page.select_option("#speed", "8")
    page.keyboard.press("f")
    x, y = centre_of(page, "#play-chart")
    page.mouse.click(x, y, button="right")
    page.wait_for_timeout(9000)
    page.select_option("#speed", "2")
    forget(page)
    for step in range(40):
        page.mouse.click(x + 120 * (step // 10 % 2), y - 2 * step, button="right")
        page.wait_for_timeout(310)
    report(page, "100 ships", ["script", "pixels", "order"])
    page.click("#resign")
    page.click("dialog [value=Resign]")
    page.click("dialog [value='Back to harbour']")


def search(page: Page, address: str) -> None:
    page.goto(f"{address}#draw")
    page.click("#explore")
    page.wait_for_selector("#found li")
    page.keyboard.press("d")
    x, y = centre_of(page, "#draw-chart")
    page.mouse.move(x, y + 60)
    page.mouse.down()
    forget(page)
    for step in range(60):
        page.mouse.move(x + 25 * (step % 8), y + 60)
        page.wait_for_timeout(80)
    page.mouse.up()
    report(page, "Dragging during a search", ["pixels", "answer"])
    page.click("#search-stop")
    page.wait_for_selector("#search-resume")


def centre_of(page: Page, selector: str) -> tuple[float, float]:
    box = page.locator(selector).bounding_box()
    assert box is not None
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def forget(page: Page) -> None:
    page.evaluate("for (const list of Object.values(times)) list.length = 0")


def report(page: Page, title: str, names: list[str]) -> None:
    times = page.evaluate("times")
    for name in names:
        median, high = np.percentile(times[name], [50, 95])
        print(f"  {title}. {LABELS[name]}: {median:.1f}, {high:.1f} ({len(times[name])} times)")


if __name__ == "__main__":
    main()
