"""However a Tiled level or a file that it names is spoilt: a sound level, or a SearoomError."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest

from searoom import spatial

import tiled_files
from straining import ODD_VALUES, check_scenario, pick, share_that_runs, spoilt_bytes, write_spoilt

XML = {
    "level.tmx": """
<map orientation="orthogonal" width="4" height="3" tilewidth="10" tileheight="10" infinite="0">
 <properties><property name="escort" type="object" value="1"/>
  <property name="blocked_tiles" value="rock, Shore"/></properties>
 <tileset firstgid="1" source="set.tsx"/>
 <layer name="Land" width="4" height="3"><data encoding="csv">0,0,0,0,0,1,0,0,0,0,0,0</data></layer>
 <group name="All" offsetx="1" offsety="0"><objectgroup name="Defenders">
  <object id="1" type="attacker" x="5" y="25"><point/></object>
  <object id="2" class="flag" x="30" y="0" width="8" height="8" rotation="10"><ellipse/></object>
  <object id="3" template="boat.tx" x="20" y="30"><properties>
   <property name="patrol" type="object" value="4"/>
   <property name="orders" type="class"><properties><property name="chase" value="2"/></properties>
   </property></properties></object>
  <object id="4" name="beat" x="25" y="25"><polyline points="0,0 0,-20"/></object>
 </objectgroup></group>
</map>""",
    "boat.tx": """
<template><tileset firstgid="1" source="set.tsx"/><object gid="2" width="10" height="10">
 <properties><property name="facing" value="up"/></properties></object></template>""",
    "set.tsx": """
<tileset name="set" tilewidth="10" tileheight="10" tilecount="3" objectalignment="bottomleft">
 <tile id="0" type="rock"/>
 <tile id="1" type="gun"><properties><property name="range" type="int" value="2"/></properties>
 </tile>
 <wangsets><wangset><wangcolor name="Shore"/><wangtile tileid="2" wangid="0,1"/></wangset>
 </wangsets>
</tileset>""",
}


def listed(**values):
    """A value such as "#7" refers to an object."""
    kinds = {int: "int", str: "string", dict: "class"}
    return [
        {"name": name, "type": "object", "value": int(value[1:])}
        if str(value).startswith("#")
        else {"name": name, "type": kinds[type(value)], "value": value}
        for name, value in values.items()
    ]


TILESET = {"firstgid": 1, "source": "set.tsj"}
BOAT = {"template": "boat.tj", "properties": listed(patrol="#4", orders={"chase": 2})}
OBJECTS = [
    {"id": 1, "type": "attacker", "x": 5, "y": 25, "point": True},
    {"id": 2, "class": "flag", "x": 30, "y": 0, "width": 8, "height": 8, "rotation": 10},
    {"id": 3, "x": 20, "y": 30, **BOAT},
    {"id": 4, "x": 25, "y": 25, "polyline": [{"x": 0, "y": 0}, {"x": 0, "y": -20}]},
]
JSON = {
    "level.tmj": {
        "orientation": "orthogonal",
        "width": 4,
        "height": 3,
        "infinite": True,
        "tilewidth": 10,
        "tileheight": 10,
        "tilesets": [TILESET],
        "properties": listed(escort="#1", blocked_tiles="rock, Shore"),
        "layers": [
            tiled_files.layer("Land", {(0, 0): [[0] * 4, [0, 1, 0, 0], [0] * 4]}, "zlib"),
            tiled_files.group(
                "All", {"type": "objectgroup", "name": "Defenders", "objects": OBJECTS}
            )
            | {"offsetx": 1},
        ],
    },
    "boat.tj": {
        "tileset": TILESET,
        "object": {"gid": 2, "width": 10, "height": 10, "properties": listed(facing="up")},
    },
    "set.tsj": {
        "tilewidth": 10,
        "tileheight": 10,
        "tilecount": 3,
        "objectalignment": "bottomleft",
        "tiles": [
            {"id": 0, "type": "rock"},
            {"id": 1, "type": "gun", "properties": listed(range=2)},
        ],
        "wangsets": [{"colors": [{"name": "Shore"}], "wangtiles": [{"tileid": 2, "wangid": [1]}]}],
    },
}
CASES = 80


def spoilt_xml(random, text):
    root = ElementTree.fromstring(text)
    node, other = (pick(random, *root.iter()) for _ in range(2))
    key, way = pick(random, *node.attrib or ["id"]), random.integers(7)
    if way == 0:
        return spoilt_bytes(random, text.encode())
    if way == 1:
        node.attrib.pop(key, None)
    elif way == 2:
        node[:] = pick(random, [], [*node, *node], [ElementTree.Element(other.tag, other.attrib)])
    elif way == 3:
        node.set(key, pick(random, "", *other.attrib.values()))
    else:
        node.set(key, str(pick(random, *ODD_VALUES)))
    return ElementTree.tostring(root)


@pytest.mark.parametrize("files", [XML, JSON], ids=["xml", "json"])
def test_levels_with_their_templates_and_tilesets(tmp_path, files):
    level = tmp_path / next(iter(files))

    def restore():
        for name, content in files.items():
            (tmp_path / name).write_text(content if files is XML else json.dumps(content))

    def case(random):
        restore()
        name = pick(random, level.name, *files)
        if files is XML:
            (tmp_path / name).write_bytes(spoilt_xml(random, files[name]))
        else:
            write_spoilt(random, files[name], tmp_path / name)
        check_scenario(level)

    restore()
    check_scenario(level)
    assert share_that_runs(case, CASES) > 0.1


def test_a_layer_as_csv(tmp_path):
    def case(random):
        rows = pick(random, b"-1,3,-1\n7,-2147483645,0\n", b"wall;-1\r\n-1;wall\r\n")
        (tmp_path / "land.csv").write_bytes(spoilt_bytes(random, rows))
        is_open = spatial.read_terrain(tmp_path / "land.csv", open_tiles=-1)
        assert np.array_equal(is_open, spatial.read_tiles(tmp_path / "land.csv") == -1)

    assert share_that_runs(case, 2 * CASES) > 0.02
