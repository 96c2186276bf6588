"""What the tests of a person's games share."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect
from studios import until

from searoom.imai.genome import KNOWN_GENES

# Small and quick, and the headquarters cannot shoot whoever comes for the scout beside it.
# The sleeper orders only scouts, and none is ever ready, so a slow machine meets no more enemies.
POND = """
game = "lagoon"
name = "Pond"
size = [26, 26]
time_limit = 3600
bases = [[3, 22], [22, 3]]
points = [[12, 21]]
[changes]
start.ships = ["scout"]
start.stock = { oil = 400, power = 200 }
point.capture_time = 2
weapons.citadel.damage = 0.001
weapons.autocannon.damage = 400
buildings.shipyard.build_time = 2
ships.scout.build_time = 3600
ships.frigate = { build_time = 2, speed = 4, acceleration = 4, health = 50000 }
"""
_WATER, _LAND = "." * 32, "." * 14 + "###" + "." * 15
# Frontier's rules in small: two basins, joined by a strait and by a gap in the south.
STRAIT = f"""
game = "lagoon"
name = "Strait"
fog = true
catalogue = "lagoon/frontier"
time_limit = 3600
bases = [[3, 12], [28, 12]]
points = [[26, 23]]
land = {[_LAND] * 10 + [_WATER] * 4 + [_LAND] * 10 + [_WATER] * 2}
[changes]
start.ships = ["scout", "flagship"]
start.stock = {{ oil = 2000, power = 2000 }}
point.capture_time = 1
ships.scout = {{ sight = 11, speed = 6, acceleration = 6, health = 5000, build_reach = 5 }}
buildings.laboratory = {{ requires = [], build_time = 1 }}
research.gunnery.build_time = 2
"""
COLOUR_AT = """(canvas, [x, y]) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
}"""
ID, KIND, SIDE, X, Y, PROGRESS, HIDDEN = 0, 1, 2, 3, 4, 8, 10


def run(coroutine):
    """On a thread of its own, as a browser's test may hold this one's event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


class Onlooker:
    """Reads what the studio tells the page."""

    def __init__(self, page):
        self.page, self.frame, self.kinds = page, {"pieces": []}, []
        self.decision = None
        page.on("websocket", lambda socket: socket.on("framereceived", self._read))

    def _read(self, text):
        message = json.loads(text)
        told = message["result"] if isinstance(message.get("result"), dict) else message
        self.decision = told.get("decision", self.decision)
        self.frame = told.get("frame", self.frame)
        self.kinds = [kind["name"] for kind in told.get("kinds", ())] or self.kinds

    def pieces(self, name, side):
        wanted = [self.kinds.index(name), side]
        return [p for p in self.frame["pieces"] if p[KIND : SIDE + 1] == wanted]

    def wait_until(self, condition):
        return until(self.page, condition)


class Relay:
    """Stands between the page and the studio, and can hold back what the studio says."""

    def __init__(self, page):
        self.holds, self.held, self.asked = lambda message: False, [], []
        page.route_web_socket("**/socket", self._join)

    def _join(self, near):
        self._near, far = near, near.connect_to_server()
        near.on_message(lambda text: (self.asked.append(json.loads(text)), far.send(text)))
        far.on_message(self._hear)

    def _hear(self, text):
        if self.holds(json.loads(text)):
            self.held.append(text)
        else:
            self._near.send(text)

    def release(self):
        held, self.held, self.holds = self.held, [], lambda message: False
        for text in held:
            self._near.send(text)

    def terms_of(self, request):
        return [message["with"] for message in self.asked if message["do"] == request]


def enter_lobby(page, studio):
    with studio.line() as line:
        if line.ask("attend"):
            line.ask("resign")
    page.goto(f"{studio.address}#play")


def set_sail(page, studio, scenario, opponent, seat="0"):
    enter_lobby(page, studio)
    page.select_option("#play-scenario", scenario)
    page.select_option("#play-seat", seat)
    expect(page.locator("#begin")).to_be_enabled()
    page.locator(f"input[value='{opponent}']").check()
    page.click("#begin")
    page.get_by_role("button", name="Start", exact=True).wait_for()


def last_game(studio):
    return max(studio.folder.glob("games/*.json"), key=lambda path: path.stat().st_mtime)


def lay_out_pond(studio):
    (studio.folder / "pond.toml").write_text(POND)
    sleeper = {"player": "imai", "genes": {gene.name: gene.low for gene in KNOWN_GENES}}
    (studio.folder / "sleeper.json").write_text(json.dumps(sleeper))
