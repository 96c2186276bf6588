"""A person's games, with real clicks, and what is kept of them."""

import json

import pytest
from playwright.sync_api import expect
from studios import Chart, wait_until

from searoom.errors import InputError
from searoom.imai.genome import GENES
from searoom.studio import replay_game

# Small and quick, and the headquarters cannot shoot whoever comes for the scout beside it.
POND = """
game = "lagoon"
name = "Pond"
size = [26, 26]
bases = [[3, 22], [22, 3]]
points = [[12, 21]]
[changes]
start.ships = ["scout"]
start.stock = { oil = 400, power = 200 }
point.capture_time = 2
weapons.citadel.damage = 0.001
weapons.autocannon.damage = 400
buildings.shipyard.build_time = 2
ships.frigate = { build_time = 2, speed = 4, acceleration = 4, health = 50000 }
"""
ID, KIND, SIDE, X, Y, PROGRESS = 0, 1, 2, 3, 4, 8


class Onlooker:
    """Reads what the studio tells the page."""

    def __init__(self, page):
        self.page, self.frame, self.kinds = page, {"pieces": []}, []
        page.on("websocket", lambda socket: socket.on("framereceived", self._read))

    def _read(self, text):
        message = json.loads(text)
        told = message["result"] if isinstance(message.get("result"), dict) else message
        self.frame = told.get("frame", self.frame)
        self.kinds = [kind["name"] for kind in told.get("kinds", ())] or self.kinds

    def pieces(self, name, side):
        wanted = [self.kinds.index(name), side]
        return [p for p in self.frame["pieces"] if p[KIND : SIDE + 1] == wanted]

    def wait_until(self, condition):
        return wait_until(condition, lambda seconds: self.page.wait_for_timeout(1000 * seconds))


def set_sail(page, studio, scenario, opponent, seat="0"):
    with studio.line() as line:
        if line.ask("attend"):
            line.ask("resign")
    page.goto(f"{studio.address}#play")
    page.select_option("#play-scenario", scenario)
    page.select_option("#play-seat", seat)
    expect(page.locator("#begin")).to_be_enabled()
    page.locator(f"input[value='{opponent}']").check()
    page.click("#begin")
    page.get_by_role("button", name="Start", exact=True).wait_for()


def last_game(studio):
    return max(studio.folder.glob("games/*.json"), key=lambda path: path.stat().st_mtime)


def test_build_a_shipyard_train_a_ship_capture_a_point_and_sink_an_enemy(page, studio):
    (studio.folder / "pond.toml").write_text(POND)
    sleeper = {"player": "imai", "genes": {gene.name: gene.low for gene in GENES}}
    (studio.folder / "sleeper.json").write_text(json.dumps(sleeper))
    seen, sea = Onlooker(page), Chart(page, "#play-chart", [26, 26])
    set_sail(page, studio, "pond.toml", "sleeper.json")
    expect(page.locator("#hint")).to_contain_text("First build a shipyard")
    frigate = page.get_by_role("button", name="frigate 120 oil")
    expect(frigate).to_contain_text("Needs shipyard")
    page.get_by_role("button", name="shipyard 180 oil").click()
    sea.click((20, 20))
    expect(page.locator("#toast")).to_have_text("Build inside a green ring.")
    sea.click((7, 20))
    page.keyboard.press(" ")
    page.select_option("#speed", "8")
    seen.wait_until(lambda: [p[PROGRESS] for p in seen.pieces("shipyard", 0)] == [1])

    sea.click((7, 20))
    sea.click((8, 16), "right")
    seen.wait_until(
        lambda: pytest.approx([8, 16], abs=0.1) in [y["rally"] for y in seen.frame["yards"]]
    )
    frigate.click()
    seen.wait_until(lambda: [p for p in seen.pieces("frigate", 0) if p[Y] < 17.5])
    sea.drag((0, 10), (14, 25))
    expect(page.locator("#panel")).to_contain_text("1 frigate")
    page.keyboard.press("Control+1")
    sea.click((12, 21), "right")
    seen.wait_until(lambda: seen.frame["scores"]["points_held"][0] == 1)

    page.keyboard.press("Escape")
    expect(page.locator("#panel")).to_contain_text("Nothing is selected")
    page.keyboard.press(" ")
    seen.wait_until(lambda: seen.frame["is_paused"])
    page.get_by_role("link", name="Draw and break").click()
    page.get_by_role("link", name="Play").click()
    before = sea.picture()
    page.get_by_label("Show what sleeper.json thinks").check()
    seen.wait_until(lambda: sea.picture() != before)
    page.keyboard.press("1")
    victim = seen.pieces("scout", 1)[0]
    sea.click(victim[X : Y + 1], "right")
    page.keyboard.press(" ")
    seen.wait_until(lambda: victim[ID] not in [piece[ID] for piece in seen.frame["pieces"]])

    page.click("#resign")
    page.locator("dialog").get_by_role("button", name="Resign").click()
    page.get_by_role("button", name="Back to harbour").click()
    expect(page.locator("#tally")).to_contain_text("sleeper.json010")
    (studio.folder / "sleeper.json").unlink()
    outcome = replay_game(last_game(studio))[0]
    assert outcome["points_held"][0] == 1
    assert outcome["seconds"] == pytest.approx(seen.frame["time"])
    page.goto(studio.address + page.locator("#past-games a").first.get_attribute("href")[1:])
    expect(page.get_by_text("You resigned").first).to_be_attached()


@pytest.mark.parametrize(("seat", "order"), [("0", "Take the flag"), ("1", "Guard the flag")])
def test_either_side_of_a_duel_is_played_to_its_end(page, studio, seat, order):
    duel = "game='flag'\nsize=[14,14]\ntime_limit=8\nflag=[11,2]\nattackers.at=[[5,8]]\n"
    (studio.folder / "duel.toml").write_text(duel + "defenders={at=[[1,1]], moves=true}")
    set_sail(page, studio, "duel.toml", "rush", seat)
    page.get_by_role("button", name=order).click()
    expect(page.locator("#panel")).to_contain_text("ordered: the flag")
    page.keyboard.press(" ")
    page.select_option("#speed", "8")
    page.get_by_role("button", name="Back to harbour").click()
    journal = json.loads(last_game(studio).read_text())
    is_won = replay_game(last_game(studio))["winner"][0] == int(seat)
    assert (len(journal["orders"]), journal["end"]) == (1, "won" if is_won else "lost")


@pytest.mark.parametrize("opponent", ["admiral", "random"])
def test_a_game_replays_from_its_orders_and_not_without_them(line, studio, opponent):
    scenario = line.ask("open", name="lagoon/open")
    stage = line.ask("start", scenario=scenario, opponent=opponent, seat=1)
    own, theirs = ([p[ID] for p in stage["frame"]["pieces"] if p[SIDE] == s] for s in (1, 0))
    assert not line.ask("order", order={"action": "move", "units": theirs, "point": [9, 9]})
    assert not line.ask("order", order={"action": "train", "units": own[:1], "kind": 4})
    line.ask("pace", is_paused=False, speed=8)
    for point in [30, 9], [40, 20], [30, 20]:
        for _ in range(3):
            line.next("frame")
        assert line.ask("order", order={"action": "move", "units": own[1:], "point": point})
        line.next("frame")
    line.ask("resign")
    path = last_game(studio)
    assert replay_game(path)["seconds"][0] > 3
    journal = json.loads(path.read_text())
    path.write_text(json.dumps(journal | {"orders": journal["orders"][:-2]}))
    with pytest.raises(InputError, match="another state"):
        replay_game(path)
