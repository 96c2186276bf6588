"""However a valid file is spoilt, the answer is a sound result or a SearoomError."""

import io
import json
import struct
import tomllib
import zlib
from pathlib import Path

import numpy as np
import pytest
import tomlkit
from PIL import Image, PngImagePlugin

from searoom import spatial
from searoom.arena.registry import load_scenario, open_scenario
from searoom.cli.searches import _key_values
from searoom.errors import InputError
from searoom.games.lagoon.catalogue import BUILT_IN
from searoom.imai.genome import Genome
from searoom.imai.trees import TREES, UNSEEN
from searoom.spatial.tree.base import MAX_DEPTH
from searoom.studio import replay_game
from searoom.studio.human_match import HumanMatch
from searoom.studio.journal import GameFiles
from searoom.studio.workspace import Workspace
from searoom.training.hardening.scenario_file import edited
from searoom.training.players import PlayerSpec, find_player

from forest import VALUES, random_tree, random_world
from frontiers import RULES
from straining import (
    ODD_VALUES,
    check_scenario,
    pick,
    share_that_runs,
    spoilt_bytes,
    spoilt_document,
    write_spoilt,
)

ROWS = ["..........", "...#......", "..........", ".......#.."]
FLAG = {
    "format": 1,
    "game": "flag",
    "name": "Duel",
    "size": [10, 4],
    "land": ROWS,
    "time_limit": 2,
    "flag": [9, 0],
    "areas": [2, 1],
    "attackers": {"at": [[0, 3], [1, 2.5]], "groups": [[1, 2]], "leader": 1, "speed": 2},
    "defenders": {"at": [[6, 1]], "moves": True, "range": 3},
    "paper": {"population": 4},
}
LEVEL = FLAG | {
    "flags": [[9, 3]],
    "goal": {"take": "all", "escort": 1, "stealth_seconds": 1},
    "types": {"tower": {"on_land": True, "min_range": 1, "splash": 2, "arc": 90}},
    "defenders": {
        "moves": True,
        "boats": [
            {"type": "tower", "at": [3, 1], "facing": 90, "sweep": 120},
            {"at": [6, 1], "patrol": [[6, 1], [8, 2]], "chase": 3, "leash": 4},
        ],
    },
}
LAGOON = {
    "game": "lagoon",
    "rule": "conquest",
    "time_limit": 3,
    "land": ROWS,
    "mirror": True,
    "bases": [[0, 0]],
    "points": [[4, 0]],
    "changes": {"ships": {"scout": {"cost": {"oil": 9}, "weapon": False}}},
}
GENERATED = {"game": "lagoon", "size": [40, 44], "generate": {"seed": 1, "pairs": 2, "land": 0.1}}
BASINS = GENERATED | {"generate": {"seed": 1, "pairs": 1, "land": 0.3, "channels": True}}
FRONTIER = LAGOON | {"fog": True, "catalogue": "lagoon/frontier"}
UNITS = [{"type": "base", "player": seat, "x": seat, "y": 0, "hitpoints": 3} for seat in range(2)]
MICRORTS = {"game": "microrts", "cycles": 9, "land": ROWS, "resources": [5, 5], "units": UNITS}
SMAX = {"format": 1, "game": "smax", "name": "Marines", "map": "5m_vs_6m"}
HARDEN = LEVEL | {
    "defenders": LEVEL["defenders"] | {"moves": False},
    "harden": {
        "move": [1, 2],
        "add": 1,
        "type": "tower",
        "within": [[0, 0], [9, 3]],
        "keep_off": 1,
    },
}
MAP_XML = b"""<rts.PhysicalGameState width="3" height="2"><terrain>000010</terrain>
<players><rts.Player ID="0" resources="5"/><rts.Player ID="1" resources="5"/></players><units>
<rts.units.Unit type="Base" ID="1" player="0" x="0" y="0" resources="0" hitpoints="10"/>
<rts.units.Unit type="Base" ID="2" player="1" x="2" y="1" resources="0" hitpoints="10"/>
</units></rts.PhysicalGameState>"""
BOAT = {"attackers": [0, 5], "defenders": [-3], "flag": -50, "shore": 4, "shore_reach": 1.2}
TACTIC = {"game": "flag", "boats": [BOAT, dict(BOAT)], "groups": [{"areas": [[1, 2]]}]}
STATIONS = [{"at": [4, 2], "until": 1}, {"cue": "defender 2", "farther_than": 3}]
LEVEL_BOAT = BOAT | {"defenders": [0, 9], "flag": [-50, -9], "stations": STATIONS}
LEVEL_TACTIC = TACTIC | {"boats": [LEVEL_BOAT, dict(LEVEL_BOAT)]}
CASES = 150


def check_terrain(path):
    is_open = spatial.read_terrain(path)
    assert (is_open.dtype, is_open.ndim) == (bool, 2)
    assert is_open.size


@pytest.mark.parametrize(
    "sample", [FLAG, LEVEL, LAGOON, GENERATED, BASINS, FRONTIER, MICRORTS, SMAX]
)
def test_scenarios(tmp_path, sample):
    def case(random):
        check_scenario(write_spoilt(random, sample, tmp_path / "scenario.toml"))

    assert share_that_runs(case, CASES) > 0.03


def test_what_may_be_hardened(tmp_path):
    def case(random):
        path = tmp_path / "scenario.toml"
        wish = spoilt_document(random, HARDEN["harden"])
        placements = load_scenario(HARDEN | {"harden": wish}, path).placements()
        placement = placements.mutated(random, placements.random(random))
        path.write_text(edited("", *placements.tables(placement, {})))
        # The search has written this file, so a refusal would be its fault.
        try:
            check_scenario(path)
        except InputError as error:
            raise AssertionError(wish) from error

    assert share_that_runs(case, CASES // 2) > 0.03


def test_catalogues(tmp_path):
    sample, scenario = tomllib.loads(BUILT_IN.read_text()), tmp_path / "scenario.toml"
    scenario.write_text(tomlkit.dumps(LAGOON | {"catalogue": "own.toml"}))

    def case(random):
        write_spoilt(random, sample, tmp_path / "own.toml")
        check_scenario(scenario)

    assert share_that_runs(case, CASES) > 0.03


def test_the_keys_of_fog_research_booms_and_abilities(tmp_path):
    sample = LAGOON | {"fog": True, "changes": RULES}

    def case(random):
        path = write_spoilt(random, sample, tmp_path / "scenario.toml")
        check_scenario(path)
        game = open_scenario(path)
        players = [game.builtin_player(name, 0) for name in ("balanced", "scripted")]
        if game.scenario.time_limit <= LAGOON["time_limit"]:
            assert game.play(players, np.zeros(1, np.uint64), 0)["seconds"][0] > 0

    assert share_that_runs(case, CASES // 2) > 0.03


def test_microrts_maps(tmp_path):
    scenario = tmp_path / "scenario.toml"
    scenario.write_text('game = "microrts"\nmap = "own.xml"')

    def case(random):
        words = MAP_XML.split(b'"')
        words[random.choice(range(1, len(words), 2))] = ascii(pick(random, *ODD_VALUES)).encode()
        content = pick(random, spoilt_bytes(random, MAP_XML), b'"'.join(words))
        (tmp_path / "own.xml").write_bytes(content)
        check_scenario(scenario)

    assert share_that_runs(case, 3 * CASES) > 0.03


@pytest.mark.parametrize("name", ["\0.xml", "\ud800.xml"])
def test_a_name_that_no_file_can_have(name):
    with pytest.raises(InputError, match=r"no file can have this name|is not a file.s name"):
        load_scenario({"game": "microrts", "map": name}, Path("scenario.toml"))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("tree.toml", "tree.node." + "a." * 1500 + "a = 1", "nested too deeply"),
        ("tree.json", '{"tree": ' + "[" * 500 + "]" * 500 + "}", "nested too deeply"),
        ("tree.toml", "format = 0x" + "f" * 5000, "too many digits"),
    ],
    ids=["keys", "brackets", "digits"],
)
def test_what_parses_but_cannot_be_walked_or_quoted(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        spatial.load_tree(tmp_path / name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('```toml\ngame = "smax"\n```', "Remove the lines of backticks"),
        ('\n{"type": "map"}', "end its name in .tmj"),
        ('game = "\uff53\uff4d\uff41\uff58"', 'Did you mean "smax"'),
    ],
    ids=["fence", "json", "full-width"],
)
def test_a_slip_in_saving_a_scenario_is_named(tmp_path, text, message):
    (tmp_path / "level.json").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        open_scenario(tmp_path / "level.json")


def test_the_deepest_tree_is_not_nested_too_deeply(tmp_path):
    tree = spatial.Influence(kind=("tank", "scout"), radius=1)
    while tree.depth < MAX_DEPTH:
        tree = spatial.minimum(tree)
    tree.save(tmp_path / "tree.json")
    assert spatial.load_tree(tmp_path / "tree.json") == tree


def test_a_number_as_a_key_of_a_gene():
    with pytest.raises(InputError, match='unknown key "1"'):
        spatial.tree_from_dict({"genes": {"fear": {1: 2}}, "tree": {"node": "terrain"}})


def test_half_a_character_in_a_key():
    with pytest.raises(InputError, match=r"own.json: '.ud800' is no character"):
        Genome.from_document({"player": "imai", "\ud800": 1}, "own.json")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("land.txt", "\n".join(ROWS)),
        ("land.map", "type octile\nheight 2\nwidth 9\nmap\n..@T..GS.\n.W..O....\n"),
    ],
)
def test_land_as_text(tmp_path, name, text):
    def case(random):
        (tmp_path / name).write_bytes(spoilt_bytes(random, text.encode()))
        check_terrain(tmp_path / name)

    assert share_that_runs(case, 2 * CASES) > 0.03


def picture_chunks(mode):
    file, notes = io.BytesIO(), PngImagePlugin.PngInfo()
    notes.add_text("Title", "A bay", zip=True)
    picture = Image.fromarray(np.eye(6, dtype=np.uint8) * 255).convert(mode)
    clear = {"transparency": 0} if mode in ("L", "P") else {}
    picture.save(file, "PNG", pnginfo=notes, dpi=(72, 72), **clear)
    rest, chunks = file.getvalue()[8:], []
    while rest:
        length = int.from_bytes(rest[:4])
        chunks.append(rest[4 : 8 + length])
        rest = rest[12 + length :]
    return chunks


def picture_of(chunks):
    framed = (
        struct.pack(">I", max(len(chunk) - 4, 0)) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def test_land_as_a_picture(tmp_path):
    samples = [picture_chunks(mode) for mode in ("1", "L", "P", "LA", "RGBA", "I;16")]

    def case(random):
        # With right checksums, so that the damage gets past the first check.
        chunks = list(pick(random, *samples))
        place = random.integers(len(chunks))
        chunks[place] = spoilt_bytes(random, chunks[place])
        if random.random() < 0.3:
            chunks.insert(random.integers(len(chunks)), chunks.pop(place))
        content = pick(random, picture_of(chunks), spoilt_bytes(random, picture_of(chunks)))
        (tmp_path / "land.png").write_bytes(content)
        check_terrain(tmp_path / "land.png")

    assert share_that_runs(case, 4 * CASES) > 0.03


@pytest.mark.parametrize("suffix", [".toml", ".json"])
def test_trees_and_their_genes(tmp_path, suffix):
    world = random_world(0)

    def case(random):
        sample = json.loads(json.dumps(spatial.tree_to_dict(random_tree(random, 2))))
        tree = spatial.load_tree(write_spoilt(random, sample, tmp_path / f"tree{suffix}"))
        tree.save(tmp_path / f"again{suffix}")
        assert str(spatial.load_tree(tmp_path / f"again{suffix}")) == str(tree)
        assert np.isfinite(tree.evaluate(world, VALUES, asker=0, target=1)).all()

    assert share_that_runs(case, CASES) > 0.03


IMAI = Genome(trees={"attack": TREES["defend"].smooth()}).document() | {"genes": {"travel": 2}}
SCOUTING = Genome(trees={"scout": UNSEEN * TREES["move"]}).document() | {"genes": {"memory": 9}}
MICRO = {"format": 1, "player": "micro", "about": "", "genes": {"to goal": -1, "crowd radius": 2}}


@pytest.mark.parametrize(
    ("scenario", "sample"),
    [
        (FLAG, TACTIC),
        (FLAG, {"sides": [TACTIC, {}]}),
        (LEVEL, LEVEL_TACTIC),
        (LAGOON, IMAI),
        (FRONTIER, SCOUTING),
        (LEVEL, MICRO),
    ],
)
def test_players(tmp_path, scenario, sample):
    game = load_scenario(scenario, tmp_path / "scenario.toml")
    rival = game.builtin_player(next(iter(game.info.built_in_players)), 1)

    def case(random):
        player = find_player(game, write_spoilt(random, sample, tmp_path / "player.json"))
        outcomes = game.play([player.seated(game, 0), rival], np.zeros(1, np.uint64), 0)
        assert 0 < outcomes["seconds"][0] <= scenario["time_limit"]

    assert share_that_runs(case, CASES) > 0.03


@pytest.mark.parametrize("scenario", [FLAG, FLAG | {"defenders": {"at": []}}, LAGOON, FRONTIER])
def test_settings_on_the_command_line(scenario):
    game = load_scenario(scenario, Path("scenario.toml"))
    usual = {
        name: game.family.training(name, {}, game.family.problem(0, 0)).settings
        for name in game.info.methods
    }

    def case(random):
        method = pick(random, *usual)
        key, value = pick(random, *usual[method].items())
        pair = f"{key}={pick(random, value, pick(random, *ODD_VALUES), random.integers(9))}"
        spoilt = spoilt_bytes(random, pair.encode(errors="replace")).decode(
            errors="surrogateescape"
        )
        settings = _key_values([pick(random, pair, pair, spoilt)])
        training = game.family.training(method, settings, game.family.problem(0, 0))
        assert training.settings.keys() == usual[method].keys()
        assert len(training.method.ask(10))

    assert share_that_runs(case, CASES) > 0.1


@pytest.mark.parametrize(
    ("scenario", "opponent", "order"),
    [
        (FLAG, "rush", {"weights": [[0, 0, 5, -50]]}),
        (LAGOON, "scripted", {"action": "move", "units": [4], "point": [3, 3], "kind": 0}),
    ],
)
def test_saved_games(tmp_path, scenario, opponent, order):
    human_match = HumanMatch(
        load_scenario(scenario, Path("scenario.toml")), 1, PlayerSpec(opponent), 5
    )
    for _ in range(3):
        human_match.step()
        human_match.give(order)
    GameFiles(Workspace(tmp_path), human_match).save()
    (path,) = tmp_path.glob("games/*.json")
    sample, expected = json.loads(path.read_text()), replay_game(path).tobytes()

    def case(random):
        # The catalogue is most of a Lagoon game's file, and has a test of its own.
        if random.random() < 0.3:
            write_spoilt(random, sample, path)
        else:
            spoilt = spoilt_document(random, sample | {"scenario": None})
            path.write_text(json.dumps(spoilt | {"scenario": sample["scenario"]}))
        assert replay_game(path).tobytes() == expected

    assert share_that_runs(case, CASES) > 0.03
