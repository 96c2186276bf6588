"""Ask for far too much, with little memory and time. Each message must name the limit."""

import functools
import json
import os
import re
import resource
from pathlib import Path

import numpy as np
from PIL import Image

import searoom
from searoom import spatial
from searoom.arena.registry import load_scenario, open_scenario
from searoom.imai.features import ALL_TREES

os.chdir(os.environ["FOLDER"])
FLAG = {"game": "flag", "size": [32, 32], "flag": [2, 2], "attackers": {"at": [[9, 9]]}}
LAGOON = {"game": "lagoon", "size": [48, 48], "bases": [[8, 39], [39, 8]]}
RESEARCH = {"cost": {"oil": 1}, "build_time": 1, "built_by": "shipyard"}
ABILITY = {"used_by": "scout", "cooldown": 1, "range": 1, "radius": 1, "duration": 1, "damage": 1}
TERRAIN, NEAREST = {"node": "terrain"}, {"node": "distance"}
MANY = [[9, 9]] * 100_000
VAST = np.broadcast_to(1.0, (10**5, 10**5))
with Path("huge.toml").open("wb") as file:
    file.truncate(2**33)
Path("deep.json").write_text("[" * 10**6)
Path("vast.map").write_text("type octile\nheight 100000\nwidth 100000\nmap\n..\n")
Image.new("1", (9000, 9000)).save("vast.png")
nested = functools.reduce(
    lambda of, _: {"node": "normalise", "of": of}, range(40), {"node": "terrain"}
)
Path("tree.json").write_text(json.dumps({"tree": nested}))


def scenario(base, **changes):
    return lambda: load_scenario(base | changes, Path("scenario.toml"))


def evolve(*scenarios, **terms):
    return lambda: searoom.evolve(*scenarios, **terms)


def genes(count):
    return [searoom.Gene(f"gene {number}", 0, 1) for number in range(count)]


def tiled(inside, side=2):
    head = f'orientation="orthogonal" width="{side}" height="{side}" tilewidth="1" tileheight="1"'
    ends = '<objectgroup><object type="attacker"/><object type="flag" x="1"/></objectgroup>'
    return from_file("level.tmx", f"<map {head}>{inside}{ends}</map>", open_scenario)


def objects(inside):
    return tiled(f"<objectgroup>{inside}</objectgroup>")


def patrol(count):
    points = " ".join(f"{number % 2},1" for number in range(count))
    return objects(f'<object type="defender"><polygon points="{points}"/></object>')


def from_file(name, text, read):
    def ask():
        Path(name).write_text(text)
        read(name)

    return ask


def tuned(document):
    return from_file("own.json", json.dumps(document), lambda name: searoom.tune(name, max))


def exported(tree, **genes):
    text = json.dumps({"genes": genes, "tree": tree})
    return from_file("own.json", text, lambda name: searoom.export(name, "c"))


def words(count):
    return [f"word {number}" for number in range(count)]


CASES = [
    ("512", scenario(FLAG, size=[10**6, 10**6])),
    ("200", scenario(FLAG, attackers={"at": MANY})),
    ("8,388,608", scenario(FLAG, size=[512, 512], attackers={"at": MANY[:200]})),
    ("3600", scenario(FLAG, time_limit=1e9)),
    ("16", scenario(FLAG, areas=[10**5, 10**5])),
    ("32", scenario(FLAG, types={name: {} for name in words(10**4)})),
    ("16", scenario(FLAG, flags=MANY)),
    ("200", scenario(FLAG, defenders={"boats": [{"at": [1, 1]}] * 10**5})),
    ("64", scenario(FLAG, defenders={"boats": [{"at": [1, 1], "patrol": MANY}]})),
    ("200", scenario(FLAG, harden={"add": 10**9})),
    ("512", tiled('<layer name="Land" width="4096" height="4096"><data/></layer>', 4096)),
    ("16,777,216", tiled("", 10**5)),
    ("1,000", tiled("<objectgroup/>" * 10**4)),
    ("1,000", tiled('<tileset firstgid="1"/>' * 10**4)),
    ("32", tiled("<group>" * 10**4 + "</group>" * 10**4)),
    (
        "200",
        tiled(
            "<properties>"
            + "".join(f'<property name="{n}"/>' for n in range(999))
            + "</properties>"
        ),
    ),
    ("20,000", objects("<object/>" * 30_000)),
    ("200", objects('<object type="defender"/>' * 201)),
    ("64", patrol(100)),
    ("10,000", patrol(10**5)),
    ("16,777,216", scenario(FLAG, size=None, land="vast.png")),
    ("cut short", scenario(FLAG, size=None, land="vast.map")),
    ("256", scenario(LAGOON, size=[10**6, 10**6])),
    ("64", scenario(LAGOON, points=MANY)),
    ("200", scenario(LAGOON, changes={"start": {"ships": ["scout"] * 10**5}})),
    ("256", scenario({"game": "lagoon", "size": [9999, 9999], "generate": {"seed": 1}})),
    ("31", scenario(LAGOON, changes={"research": {f"r{n}": RESEARCH for n in range(10**4)}})),
    ("31", scenario(LAGOON, changes={"abilities": {f"a{n}": ABILITY for n in range(10**4)}})),
    ("64", scenario(LAGOON, changes={"ships": {"scout": {"sight": 1e9}}})),
    ("24", scenario(LAGOON, changes={"buildings": {"turret": {"span": 1e9}}})),
    ("32", scenario({"game": "lagoon", "generate": {"seed": 1, "pairs": 10**6, "channels": True}})),
    ("32 MB", lambda: open_scenario("huge.toml")),
    ("100", lambda: searoom.match("flag/line", "deep.json")),
    ("1,000,000,000", evolve("flag/line", games=10**12)),
    ("1000", evolve("flag/line", settings={"population": 10**9})),
    ("10000", evolve("flag/line", method="paper", settings={"population": 10**9})),
    ("1000", evolve("lagoon/open", settings={"population": 10**9})),
    ("1,024", evolve("flag/line", workers=10**6)),
    ("64", evolve(*[f"lagoon/generated-{number}" for number in range(10**4)])),
    ("100", evolve("flag/duel", against=["rush"] * 10**4)),
    ("100", lambda: searoom.tournament("flag/duel", players=["rush"] * 10**4)),
    ("512", lambda: searoom.match("flag/line", "rush", jitter=1e9)),
    ("200", lambda: searoom.report(*map(str, range(10**4)))),
    ("1,000", lambda: searoom.tune(genes(10**4), max, games=10)),
    ("1,000", tuned({"genes": {name: {"low": 0, "high": 1} for name in words(10**4)}})),
    ("256", tuned({"genes": {"a": {"options": words(10**4)}}})),
    ("4", tuned({"player": "micro", "genes": {"fire": 1e9}})),
    (
        str(len(ALL_TREES)),
        tuned({"player": "imai", "genes": {}, "trees": dict.fromkeys(words(10**4), TERRAIN)}),
    ),
    (
        "100",
        tuned(
            {
                "player": "imai",
                "genes": {},
                "trees": {"scout": {"node": "sum", "of": [TERRAIN] * 200}},
            }
        ),
    ),
    ("64", exported(NEAREST | {"kind": "$a"}, a={"options": words(256)})),
    (
        "2,000",
        exported({"node": "sum", "of": [NEAREST | {"kind": "$a"}] * 99}, a={"options": words(64)}),
    ),
    ("2,000", exported(TERRAIN, **{name: {"options": words(256)} for name in words(100)})),
    ("256", exported(NEAREST | {"kind": words(10**4)})),
    ("64", exported({"node": "sum", "of": [{"node": "input", "key": key} for key in words(300)]})),
    ("200", exported(NEAREST | {"side": "a" * 10**6})),
    ("1e.100", exported(TERRAIN, a={"options": [0, 10**400]})),
    ("64", lambda: spatial.Terrain().curve(MANY)),
    ("64", lambda: spatial.Pathfinder(np.ones((9, 9))).place_landmarks(10**6)),
    ("16,777,216", lambda: spatial.Pathfinder(VAST)),
    ("16,777,216", lambda: spatial.find_regions(VAST)),
    ("16,777,216", lambda: spatial.clearance(VAST)),
    ("16,777,216", lambda: spatial.field_of_view(VAST, (0, 0), 1)),
    (
        "16,777,216",
        lambda: spatial.Distance().evaluate_at(
            spatial.World(None, spatial.Entities([])), np.broadcast_to(1.0, (10**9, 2))
        ),
    ),
    ("16,777,216", lambda: spatial.share_out(VAST)),
    ("16,777,216", lambda: spatial.share_out(list(VAST))),
    ("30", lambda: searoom.Gene("gene", 0, 1, bits=10**6)),
    ("16,777,216", lambda: spatial.find_path(VAST, (0, 0), (1, 1))),
    ("16,777,216", lambda: spatial.find_objectives(VAST, 1)),
    ("16,777,216", lambda: spatial.stamp(VAST.shape, (0, 0), 1)),
    ("128", lambda: spatial.Terrain().smooth(10**6)),
    ("32", lambda: spatial.load_tree("tree.json")),
    ("1,000", lambda: spatial.maximum(*[spatial.Terrain()] * 10**5)),
]

pages = int(Path("/proc/self/statm").read_text().split()[0])
resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for limit, ask in CASES:
    try:
        ask()
        print("allowed:", limit)
    except searoom.SearoomError as error:
        is_named = re.search(rf"\b{limit.replace(',', '')}\b", str(error).replace(",", ""))
        print("refused:" if is_named else f"without {limit}:", repr(str(error))[:200])
