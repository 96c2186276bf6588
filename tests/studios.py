"""A studio in a process of its own, and two ways to use it: by its socket, and by its page."""

import contextlib
import json
import re
import signal
import subprocess
import time

from websockets.sync.client import connect

from support import searoom_command

# The first game or search of a test run may have to compile.
PATIENCE = 180
HOLD = "hold the search"
# A person's game always has one seed, and a search that a test means to stop cannot end first.
# Any search stands still while the studio's folder has a file named `HOLD`.
STEADY = f"""
import os, secrets, time, types
from searoom.studio import live_game, searches
live_game.secrets = types.SimpleNamespace(token_hex=secrets.token_hex, randbits=lambda bits: 0)
searches.full_budget = lambda game: 10**8

def listen(self, at, listen=searches.Searches._listen):
    while os.path.exists({HOLD!r}):
        time.sleep(0.05)
    listen(self, at)

searches.Searches._listen = listen
"""
PIXEL_OF = """async ([selector, size, point]) => {
    const camera = new (await import("viewer/draw/camera.js")).Camera(size);
    const canvas = document.querySelector(selector);
    const box = canvas.getBoundingClientRect();
    const fitted = [box.width, box.height].map((side) => Math.round(side * devicePixelRatio));
    if (fitted.join() !== [canvas.width, canvas.height].join()) return null;
    camera.resize([box.width, box.height]);
    const [x, y] = camera.toPixel(point);
    return [box.x + x, box.y + y];
}"""


class Studio:
    def __init__(self, folder, *arguments, port=0, patch=""):
        """`patch` is code to run in the studio's process before it starts."""
        self.folder, patch = folder, STEADY + patch
        command = searoom_command("studio", *arguments, "--port", port, "--no-browser", patch=patch)
        self.process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
        self.host = re.search(r"127\.0\.0\.1:\d+", self.process.stdout.readline())[0]
        self.address = f"http://{self.host}/"

    def close(self):
        self.process.send_signal(signal.SIGINT)
        try:
            self.process.communicate(timeout=PATIENCE)
        finally:
            self.process.kill()

    @contextlib.contextmanager
    def line(self, **options):
        with connect(f"ws://{self.host}/socket", proxy=None, max_queue=None, **options) as socket:
            yield Line(socket)


class RefusedError(Exception):
    pass


class Line:
    def __init__(self, socket):
        self.socket, self.events = socket, []

    def ask(self, request, /, **terms):
        return self.send(json.dumps({"id": 1, "do": request, "with": terms}))

    def send(self, text):
        self.socket.send(text)
        while "event" in (message := json.loads(self.socket.recv(PATIENCE))):
            self.events.append(message)
        if "error" in message:
            raise RefusedError(message["error"])
        return message["result"]

    def next(self, event):
        while (message := json.loads(self.socket.recv(PATIENCE))).get("event") != event:
            pass
        return message


def wait_until(condition, pause=time.sleep):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        pause(0.1)
    return found


def until(page, condition):
    """The page's events are delivered meanwhile."""
    return wait_until(condition, lambda seconds: page.wait_for_timeout(1000 * seconds))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_by_name(page, name):
    press(page, "Open…")
    page.get_by_label("File name").fill(name)
    page.keyboard.press("Enter")


def save(page, name=None):
    """With no name, save to the drawing's own file."""
    press(page, "Save as…" if name else "Save")
    if name:
        page.get_by_label("File name").fill(name)
        page.locator("dialog").get_by_role("button", name="Save", exact=True).click()


class Chart:
    """Clicks on the cells of a chart that shows the whole sea."""

    def __init__(self, page, canvas, size):
        self.page, self.canvas, self._shape = page, page.locator(canvas), (canvas, size)

    def pixel(self, point):
        """Wait until the chart is drawn at its present size, which takes a frame to follow."""
        return until(self.page, lambda: self.page.evaluate(PIXEL_OF, [*self._shape, list(point)]))

    def click(self, point, button="left"):
        self.page.mouse.click(*self.pixel(point), button=button)

    def drag(self, start, end):
        self.page.mouse.move(*self.pixel(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(end), steps=4)
        self.page.mouse.up()

    def picture(self):
        return self.canvas.evaluate("canvas => canvas.toDataURL()")
