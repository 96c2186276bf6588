import base64
import os
import tracemalloc
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from searoom.arena.registry import open_scenario
from searoom.errors import InputError
from searoom.games.sea.layout import read_water
from searoom.spatial import Grid, read_grid, read_terrain, read_tiles
from searoom.spatial.terrain import terrain_to_rows

from support import lacking
from tiled_files import PACKERS, TILESET, group, layer, save, write

GROUND = [[1, 2, 3], [4, 1, 0]]
WALLS = [[0, 0, 0], [0, 2, 0]]


@pytest.fixture(params=["tmx", "tmj"])
def path(request, tmp_path):
    return tmp_path / f"level é.{request.param}"


def rows(path, **choice):
    return " ".join(terrain_to_rows(read_terrain(path, **choice)))


@pytest.mark.parametrize("encoding", ["csv", "xml", *PACKERS])
def test_every_encoding_gives_the_tiles_however_they_are_flipped(path, encoding):
    random = np.random.default_rng(1)
    for shape in ((1, 1), (7, 11), (130, 129)):
        gids = random.integers(0, 5, shape)
        flags = random.integers(0, 16, shape) << 28
        save(path, layer("Walls", gids | flags, encoding))
        assert np.array_equal(read_terrain(path, None, "Walls"), gids == 0)
        assert np.array_equal(read_terrain(path, blocked_tiles=2), gids != 3)


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({"layer": "Walls"}, "... .#."),
        ({"layer": " walls"}, "... .#."),
        ({"layer": "Keep/Walls"}, "... .#."),
        ({"layer": "Keep"}, "... .#."),
        ({"layer": ["Walls", "Ground"]}, "### ##."),
        ({"blocked_tiles": 1}, ".#. .#."),
        ({"blocked_tiles": ["1", 3.0]}, ".#. ##."),
        ({"blocked_tiles": np.arange(2), "layer": "Ground"}, "##. .#."),
        ({"blocked_tiles": -1}, "... ..#"),
        ({"blocked_tiles": "castle:2"}, "..# ..."),
        ({"blocked_tiles": "wall"}, ".#. .#."),
        ({"blocked_tiles": "solid"}, "..# ..."),
        ({"blocked_tiles": {"solid": False}}, "... #.."),
        ({"blocked_tiles": [{"depth": 3, "solid": True}, 0]}, "#.# .#."),
        ({"open_tiles": 0}, ".## ###"),
        ({"open_tiles": [0, -1], "layer": "Ground"}, ".## #.."),
    ],
)
def test_the_user_says_what_blocks(path, choice, expected):
    save(path, layer("Ground", GROUND), group("Keep", layer("Walls", WALLS)))
    assert rows(path, **choice) == expected


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({}, r"say what blocks.*\n  'Ground': 0 \(33.3%\).*\n  'A/Walls': -1 \(83.3%\), 1 "),
        ({"layer": "Wals"}, "no layer 'Wals'. Its layers of tiles are: 'Ground', 'A/Walls'"),
        ({"layer": "Walls"}, "could be any of 'A/Walls', 'B/Walls'"),
        ({"layer": "Spawns"}, "holds objects"),
        ({"layer": 1}, "should be a layer's name"),
        ({"layer": []}, "layer: is empty"),
        ({"blocked_tiles": "soild"}, 'Did you mean "solid"'),
        ({"blocked_tiles": {}}, "should be ids, classes or properties"),
        ({"blocked_tiles": [True]}, "should be ids, classes or properties"),
        ({"blocked_tiles": 1.5}, "should be a whole number"),
        ({"blocked_tiles": "cave:1"}, "no tileset named 'cave'. Its tilesets are: 'castle'"),
        ({"blocked_tiles": 1, "open_tiles": 2}, "not both"),
        ({"water": "blue"}, "`water` is for images"),
    ],
)
def test_nothing_is_guessed(path, choice, message):
    walls, spawns = layer("Walls", WALLS), {"type": "objectgroup", "name": "Spawns"}
    save(path, layer("Ground", GROUND), group("A", walls), group("B", walls), spawns)
    with pytest.raises(InputError, match=f"{path.name}: .*{message}"):
        read_terrain(path, **choice)


def test_a_property_with_no_type_is_text(path):
    tiles = [{"id": 1, "properties": [{"name": "ground", "value": "rock"}]}]
    save(path, layer("Ground", GROUND), tilesets=[TILESET | {"tiles": tiles}])
    assert rows(path, blocked_tiles={"ground": "rock"}) == ".#. ..."


@pytest.mark.parametrize("suffix", ["tsx", "tsj"])
def test_a_tileset_file_is_needed_only_for_classes_and_properties(path, suffix):
    tilesets = [TILESET, {"firstgid": 11, "source": f"cave.{suffix}"}]
    save(path, layer("Ground", GROUND), layer("Rocks", [[12, 0, 1]] * 2), tilesets=tilesets)
    assert rows(path, layer="Rocks") == "#.# #.#"
    assert rows(path, blocked_tiles=["cave:1", "castle:9"]) == "#.. #.."
    with pytest.raises(InputError, match="'castle' has no id above 9"):
        read_terrain(path, blocked_tiles="castle:11")
    assert rows(path, layer="Ground", blocked_tiles="Wall") == ".#. ..."
    with pytest.raises(InputError, match=r"any of the tilesets 'castle', 'cave'.*'castle:1'"):
        read_terrain(path, blocked_tiles=1)
    with pytest.raises(InputError, match=f"cave.{suffix} is missing"):
        read_terrain(path, blocked_tiles="Wall")
    write(
        path.with_name(f"cave.{suffix}"), {"type": "tileset", "tiles": [{"id": 1, "class": "Wall"}]}
    )
    assert rows(path, blocked_tiles="Wall") == "##. #.."


@pytest.mark.parametrize("encoding", ["csv", "xml", "zlib"])
def test_an_infinite_map_takes_in_every_layer_and_the_origin(path, encoding):
    walls = layer("Walls", {(-2, 0): [[1, 0], [0, 1]], (2, 2): [[0, 1]]}, encoding)
    save(path, walls, layer("Roofs", {(0, -2): [[1]]}, encoding), layer("Empty", {}, encoding))
    assert rows(path, layer="Walls") == "...... ...... #..... .#.... .....#"
    assert read_terrain(path, layer="Empty").all()
    assert read_grid(path) == Grid((5, 6), origin=(-2, -2))
    assert rows(save(path, layer("Walls", {(2, 1): [[1]]}, encoding)), layer="Walls") == "... ..#"


@pytest.mark.parametrize("index", ["odd", "even"])
@pytest.mark.parametrize("axis", ["x", "y"])
def test_a_hexagonal_map_has_the_grid_that_tiled_draws(path, axis, index):
    keys = {"orientation": "hexagonal", "staggeraxis": axis, "staggerindex": index}
    grid = read_grid(save(path, layer("Walls", WALLS), **keys))
    assert rows(path, layer="Walls") == "... .#."
    # Tiled moves the staggered rows to the right, or the staggered columns down.
    shift = grid.point_of((1, 0))[0] if axis == "y" else grid.point_of((0, 1))[1]
    assert shift == (0.5 if index == "odd" else -0.5)
    with pytest.raises(InputError, match=r"land: .*its cells are hexes"):
        read_water({"file": path.name, "layer": "Walls"}, None, path.parent, 64)


def test_tile_ids_are_those_of_the_topmost_layer_and_one_tileset(path):
    tilesets = [TILESET, {"firstgid": 11, "source": "cave.tsx"}]
    rocks = layer("Rocks", [[12, 0, 0]] * 2)
    save(path, layer("Ground", GROUND), layer("Walls", WALLS), rocks, tilesets=tilesets)
    assert read_tiles(path, "Ground").tolist() == [[0, 1, 2], [3, 0, -1]]
    assert read_tiles(path, ["Walls", "Ground"]).tolist() == [[0, 1, 2], [3, 1, -1]]
    assert read_tiles(path, tileset="cave").tolist() == [[1, -1, -1]] * 2
    with pytest.raises(InputError, match="Name one as `tileset`"):
        read_tiles(path)


def test_an_id_past_the_tilesets_end_is_refused_but_no_file_outside_is_read(path):
    tileset = {"type": "tileset", "tilecount": 6}
    write(path.with_name("cave.tsj"), tileset)
    save(path, layer("Ground", GROUND), tilesets=[{"firstgid": 1, "source": "cave.tsj"}])
    assert rows(path, blocked_tiles=5) == "... ..."
    with pytest.raises(InputError, match="no id above 5, so 6 is not in it"):
        read_terrain(path, blocked_tiles=[1, 6])
    (below := path.parent / "maps" / path.name).parent.mkdir()
    save(below, layer("Ground", GROUND), tilesets=[{"firstgid": 1, "source": "../cave.tsj"}])
    assert rows(below, blocked_tiles=6) == "... ..."


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.tsx",
            '<tileset><wangsets><wangset><wangcolor name="Grass"/><wangcolor name="Water"/>'
            '<wangtile tileid="1" wangid="0,1,0,2,0,1,0,1"/>'
            '<wangtile tileid="2" wangid="0,1,0,1,0,1,0,1"/></wangset></wangsets></tileset>',
        ),
        (
            "a.tsj",
            '{"wangsets": [{"colors": [{"name": "Grass"}, {"name": "Water"}], "wangtiles": ['
            '{"tileid": 1, "wangid": [0,1,0,2,0,1,0,1]},'
            '{"tileid": 2, "wangid": [0,1,0,1,0,1,0,1]}]}]}',
        ),
    ],
)
def test_tiles_go_by_the_terrains_of_their_corners(path, name, text):
    path.with_name(name).write_text(text)
    save(path, layer("Ground", GROUND), tilesets=[{"firstgid": 1, "source": name}])
    assert rows(path, blocked_tiles="water") == ".#. ..."
    assert rows(path, blocked_tiles="Grass") == ".## ..."


def test_an_isometric_map_is_of_squares_and_a_staggered_one_is_refused(path):
    assert read_grid(save(path, layer("A", WALLS), orientation="isometric")) == Grid((2, 3))
    with pytest.raises(InputError, match="orientation is 'staggered'"):
        read_terrain(save(path, layer("A", WALLS), orientation="staggered"), layer="A")


def test_size_is_checked_before_anything_is_unpacked(path):
    junk = layer("A", WALLS, "zlib") | {"data": "junk"}
    with pytest.raises(InputError, match="5000 × 5000 is over the limit"):
        read_terrain(save(path, junk | {"width": 5000, "height": 5000}), layer="A")
    with pytest.raises(InputError, match="over the limit"):
        read_terrain(save(path, layer("A", {(10**6, 10**6): [[1]]})), layer="A")
    large = junk | {"width": 4000, "height": 4000}
    with pytest.raises(InputError, match="5 layers of 4000 × 4000 are over the limit"):
        read_terrain(save(path, *[large] * 5), blocked_tiles=1)
    with pytest.raises(InputError, match="each side must be 2 to 64"):
        read_water({"file": path.name, "layer": "A"}, None, path.parent, 64)


@pytest.mark.parametrize("encoding", ["zlib", "gzip", "zstd"])
def test_data_that_is_far_larger_than_its_layer_is_not_unpacked(path, encoding):
    read_terrain(save(path, layer("A", WALLS, encoding)), layer="A")
    data = base64.b64encode(PACKERS[encoding](bytes(2**23))).decode()
    save(path, layer("A", WALLS, encoding) | {"data": data})
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="layer 'A': its data is not that of 3 × 2 tiles"):
            read_terrain(path, layer="A")
        assert tracemalloc.get_traced_memory()[1] < 2**21
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("encoding", ["csv", "zstd", "gzip"])
def test_a_damaged_map_is_read_or_refused_but_never_crashes(path, encoding):
    whole = save(path, group("A", layer("B", GROUND, encoding))).read_bytes()
    refused = 0
    for start in range(0, len(whole), 3):
        path.write_bytes(whole[:start] + whole[start + 2 :])
        try:
            read_terrain(path, blocked_tiles=["solid", 1])
        except InputError:
            refused += 1
    assert refused > len(whole) / 6
    with pytest.raises(InputError, match="has 5 tiles for 3 × 2 cells"):
        read_terrain(save(path, layer("A", WALLS) | {"data": [1] * 5}), layer="A")


def test_other_files_are_not_taken_for_tiled_maps(tmp_path):
    for name in ("a.csv", "a.json", "a.txt"):
        (tmp_path / name).write_text(".#\n..\n")
        assert rows(tmp_path / name) == ".# .."
        with pytest.raises(InputError, match="layers and tiles are for Tiled's"):
            read_terrain(tmp_path / name, layer="Walls")
        with pytest.raises(InputError, match="say how their cells join"):
            read_grid(tmp_path / name)
    with pytest.raises(InputError, match="this is not a Tiled map"):
        read_terrain(write(tmp_path / "a.json", {"name": "a tactic"}))
    assert rows(save(tmp_path / "a.JSON", layer("A", WALLS)), layer="A") == "... .#."


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2\n3,0,-1\n",
        "0,-2147483647,1073741826\n536870915,0,-1",
        "0,2147483649,2\n3,0,-1",
        "\ufeff0;1;2\r\n3;0;-1\r\n;;\r\n",
        "sep=;\n0,0;1,0;2,0\n3,0;0,0;-1,0\n",
        '"0","1","2"\n\n"3", "0", "-1"\n"","",""',
        "0.00e+00,-2.147483647e+09,2.000000e+00\n3,0,-1.000000e+00",
        "0.0\t1.0\t2.0\n3.0\t0.0\t-1.0\n",
    ],
)
def test_a_csv_has_the_ids_that_tiled_shows_however_it_was_saved(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    save(tmp_path / "a.tmx", layer("Ground", GROUND))
    for choice in ({"blocked_tiles": [1, 3]}, {"open_tiles": 0}, {"open_tiles": -1}):
        assert rows(tmp_path / "a.csv", **choice) == rows(tmp_path / "a.tmx", **choice)


def test_a_csv_may_give_tiles_by_name(tmp_path):
    (tmp_path / "a.csv").write_text("wall,wall,wall\ngrass,4,-1\n")
    assert rows(tmp_path / "a.csv", blocked_tiles=["Wall", 4]) == "### .#."


@pytest.mark.parametrize(
    ("text", "choice", "message"),
    [
        ("4,4\nrock,-1", {}, r"commonest tiles are 4 \(50.0%\), -1 \(25.0%\), 'rock'"),
        ("1,2\n3,4", {"layer": "Walls"}, "a CSV is one layer"),
        ("1,2\n3", {"open_tiles": 1}, "line 2 has 1 cell, but line 1 has 2"),
        ("1,2\n,3", {"open_tiles": 1}, "line 2 has ''"),
        ("1,2,\n3,4,", {"open_tiles": 1}, "line 1 ends in an empty cell"),
        ("1\t2\t\n3\t4\t", {"open_tiles": 1}, "line 1 ends in an empty cell"),
        ("1,2\n-2,3", {"open_tiles": 1}, "line 2 has '-2'"),
        ("1;1.000", {"open_tiles": 1}, "line 1 has '1.000'"),
        ("A,B\n1,2", {"open_tiles": 1}, "line 1 holds headings"),
        ("1,-2.15E+09", {"open_tiles": 1}, "A spreadsheet has rounded"),
        (",,\n", {"open_tiles": 1}, "no rows"),
    ],
)
def test_a_doubtful_csv_is_refused(tmp_path, text, choice, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=f"a.csv: .*{message}"):
        read_terrain(tmp_path / "a.csv", **choice)


@pytest.mark.parametrize("keys", ['layer = "Walls"', "blocked-tiles = [{ solid = true }]"])
def test_a_scenario_takes_its_land_from_a_tiled_map(path, keys):
    fleet = 'game = "flag"\nflag = [9, 0]\nattackers = { at = [[0, 3]] }\n'
    scenario = path.with_name("a.toml")
    scenario.write_text(f'{fleet}land = {{ file = "{path.name}", {keys} }}', encoding="utf-8")
    save(path, layer("Walls", 3 * np.eye(4, 10, 7) * (np.arange(10) < 8)))
    assert open_scenario(scenario).document()["land"].split() == [".......#..", *["." * 10] * 3]
    scenario.write_text(f'{fleet}land = "{path.name}"\n{keys}', encoding="utf-8")
    with pytest.raises(InputError, match="It belongs in `land`"):
        open_scenario(scenario)


@pytest.mark.parametrize("name", ["desert", "hexagonal-mini", "orthogonal-outside", "sewers"])
def test_the_editors_example_maps_read_as_a_plain_decoding_does(name):
    if "TILED_DIR" not in os.environ:
        lacking("Set TILED_DIR to a folder of the Tiled editor's example maps.")
    path = Path(os.environ["TILED_DIR"], f"{name}.tmx")
    grid, layers = read_grid(path), ElementTree.parse(path).findall("layer")
    assert layers
    assert grid.moves == ("hex" if name == "hexagonal-mini" else 8)
    for each in layers:
        data = zlib.decompress(base64.b64decode(each.find("data").text))
        ids = np.frombuffer(data, "<u4").reshape(grid.shape).astype(int) % 2**28 - 1
        assert np.array_equal(read_terrain(path, layer=each.get("name")), ids == -1)
        assert np.array_equal(read_tiles(path, each.get("name")), ids)
        for tile in np.unique(ids)[::10]:
            found = read_terrain(path, layer=each.get("name"), open_tiles=tile)
            assert np.array_equal(found, ids == tile)
    with pytest.raises(InputError, match="999 is not in it"):
        read_terrain(path, blocked_tiles=[999])
