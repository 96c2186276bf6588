"""Levels that are drawn in Tiled. A cell is 10 pixels here, so pixel 25 is the centre of cell 2."""

import json
import os
import re
from pathlib import Path

import pytest

from searoom.arena.registry import load_scenario, open_scenario
from searoom.errors import InputError
from searoom.games.flag.tiled.level import scenario_from_tiled
from searoom.spatial.tiled.objects import MAX_OBJECTS, read_objects

EXAMPLE = Path(__file__).parents[3] / "examples/tiled/breakwater.tmx"
ENDS = """<objectgroup name="Ends"><object id="90" name="Attacker 1" x="5" y="95"/>
    <object id="91" class="Flag" x="95" y="5"/></objectgroup>"""
HEAD = {"orientation": "orthogonal", "width": 10, "height": 10, "tilewidth": 10, "tileheight": 10}
WALL = '<layer name="{}" width="10" height="10"><data encoding="csv">' + "0," * 55
WALL += "1" + ",0" * 44 + "</data></layer>"
TILES = '<tileset firstgid="1" name="t" tilewidth="10" tileheight="10" {}/>'


def properties(**values):
    """A value such as "#7" refers to an object."""
    kinds = {key: "object" if str(values[key])[:1] == "#" else "string" for key in values}
    listed = (
        f'<property name="{key}" type="{kinds[key]}" value="{str(value).lstrip("#")}"/>'
        for key, value in values.items()
    )
    return f"<properties>{''.join(listed)}</properties>"


def thing(attributes="", inside="", number=7, **values):
    place = "" if " x=" in f" {attributes}" else 'x="25" y="35"'
    return f'<object id="{number}" {attributes} {place}>{properties(**values)}{inside}</object>'


def layer(*things, name="Defenders", attributes=""):
    return f'<objectgroup name="{name}" {attributes}>{"".join(things)}</objectgroup>'


@pytest.fixture
def draw(tmp_path):
    def write(*parts, ends=ENDS, **head):
        attributes = " ".join(f'{key}="{value}"' for key, value in (HEAD | head).items())
        (tmp_path / "level.tmx").write_text(f"<map {attributes}>{''.join(parts)}{ends}</map>")
        return tmp_path / "level.tmx"

    return write


def defenders(path):
    return scenario_from_tiled(path).get("defenders", {}).get("boats", [])


def beside(path, **keys):
    table = {"game": "flag", "objects": path.name, **keys}
    return load_scenario(table, path.with_name("level.toml"))


def test_the_example_is_the_same_level_by_every_way_in():
    game = open_scenario(EXAMPLE)
    table, level = scenario_from_tiled(EXAMPLE), game.scenario
    assert load_scenario(table, Path("elsewhere/x.toml")).document() == game.document()
    assert beside(EXAMPLE, name="breakwater").document() == game.document()
    assert ".tmx" not in json.dumps([table, game.document()])
    assert (level.flag, level.time_limit, level.goal.escort) == ((12, 1), 50, 3)
    gate, mortar, cutter = level.members(1)
    assert (gate.placed.at, gate.placed.facing, gate.can.arc) == ((12, 7), 180, 90)
    assert (mortar.type_name, mortar.can.on_land, mortar.can.splash) == ("mortar", True, 1.5)
    assert cutter.placed.patrol == [(3, 4), (11, 5), (20, 4), (11, 5)]


@pytest.mark.parametrize(
    ("attributes", "inside", "alignment", "expected"),
    [
        ('x="25" y="35" width="20" height="20"', "<point/>", "", {"at": [2, 3]}),
        ('x="20" y="30" width="30" height="10"', "<ellipse/>", "", {"at": [3, 3]}),
        (
            'x="20" y="30" width="30" height="10" rotation="90"',
            "",
            "",
            {"at": [1, 4], "facing": 90},
        ),
        ('x="0" y="100"', "<point/>", "", {"at": [0, 9]}),
        ('x="20" y="30" gid="1"', "", "", {"at": [2, 2]}),
        ('x="20" y="30" gid="2147483649" width="30" height="10"', "", "", {"at": [3, 2]}),
        ('x="20" y="30" gid="1" rotation="-90"', "", "", {"at": [1, 2], "facing": 270}),
        ('x="20" y="30" gid="1"', "", 'objectalignment="topright"', {"at": [1, 3]}),
        ('x="25" y="35" gid="1"', "", 'objectalignment="center"', {"at": [2, 3]}),
        (
            'x="25" y="35" rotation="90"',
            '<polygon points="10,0 30,0 30,10"/>',
            "",
            {"at": [2, 4], "patrol": [[2, 4], [2, 6], [1, 6]]},
        ),
        (
            "",
            '<polyline points="0,0 10,0 10,10 0,0"/>',
            "",
            {"at": [2, 3], "patrol": [[2, 3], [3, 3], [3, 4]]},
        ),
    ],
)
def test_each_shape_is_where_tiled_shows_it(draw, attributes, inside, alignment, expected):
    assert defenders(draw(TILES.format(alignment), layer(thing(attributes, inside)))) == [expected]


def test_offsets_add_up_in_hidden_groups_but_not_one_that_the_land_shares(draw):
    inner = layer(thing(), name="Night", attributes='offsetx="10" visible="0"')
    group = '<group name="Defenders" offsetx="20" offsety="-10">{}</group>'
    assert defenders(draw(group.format(inner))) == [{"at": [5, 2]}]
    with_land = group.format(inner + WALL.format("Walls"))
    assert defenders(draw(TILES.format(""), with_land)) == [{"at": [3, 3]}]


def test_an_infinite_map_counts_from_its_first_chunk(draw):
    chunk = '<chunk x="-4" y="-2" width="2" height="2">1,0,0,0</chunk>'
    land = f'<layer name="Land"><data encoding="csv">{chunk}</data></layer>'
    path = draw(TILES.format(""), land, layer(thing('x="-35" y="-5"')), infinite=1)
    assert defenders(path) == [{"at": [0, 1]}]
    assert scenario_from_tiled(path)["land"].startswith("#....\n")


def test_an_isometric_map_is_read_along_its_grid(draw):
    things = (
        thing('x="20" y="30" width="10" height="10"'),
        thing('x="30" y="40" gid="1" width="20" height="40"'),
        thing(inside='<polyline points="0,0 20,0"/>'),
        thing('rotation="180"'),
    )
    shifted = layer(thing(), attributes='offsetx="10" offsety="5"')
    path = draw(TILES.format(""), layer(*things), shifted, orientation="isometric", tilewidth=20)
    assert defenders(path) == [
        {"at": [2, 3]},
        {"at": [2, 3]},
        {"at": [2, 3], "patrol": [[2, 3], [4, 3]]},
        {"at": [2, 3], "facing": 135},
        {"at": [3, 3]},
    ]


def test_an_object_inherits_from_its_template_then_its_tile_then_its_layer(draw, tmp_path):
    (tmp_path / "parts").mkdir()
    tile = f'<tile id="2" type="defender">{properties(range=1, health=2, damage=3)}</tile>'
    (tmp_path / "parts/boats.tsx").write_text(f'<tileset objectalignment="center">{tile}</tileset>')
    (tmp_path / "parts/gun.tx").write_text(
        '<template><tileset firstgid="5" source="boats.tsx"/><object gid="7" rotation="90">'
        f"{properties(range=4, health=5)}</object></template>"
    )
    gun = thing('template="parts/gun.tx"', Range=6)
    table = scenario_from_tiled(draw(layer(properties(damage=8, turnRate=9), gun, name="A")))
    assert table["defenders"]["boats"] == [{"type": "defender", "at": [2, 3], "facing": 90}]
    assert table["types"] == {"defender": {"range": 6, "health": 5, "damage": 3, "turn_rate": 9}}


def test_json_reads_as_xml_does(draw, tmp_path):
    template = {"type": "template", "object": {"type": "defender", "width": 20, "height": 20}}
    (tmp_path / "boat.tj").write_text(json.dumps(template))
    given = [
        {"name": "route", "type": "object", "value": 8},
        {"name": "orders", "type": "class", "value": {"chase": 3}},
    ]
    objects = [
        {"id": 91, "class": "flag", "x": 95, "y": 5, "point": True},
        {"id": 90, "name": "attacker", "type": "", "x": 5, "y": 95},
        {"id": 8, "x": 5, "y": 5, "polyline": [{"x": 0, "y": 0}, {"x": 20, "y": 0}]},
        {"id": 7, "template": "boat.tj", "x": 15, "y": 25, "properties": given},
    ]
    layers = [{"type": "group", "layers": [{"type": "objectgroup", "objects": objects}]}]
    (tmp_path / "level.tmj").write_text(json.dumps(HEAD | {"layers": layers}))
    line = thing('x="5" y="5"', '<polyline points="0,0 20,0"/>', 8, ignore="false")
    table = scenario_from_tiled(draw(layer(thing(patrol="#8", chase=3), line)))
    assert scenario_from_tiled(tmp_path / "level.tmj") == table
    assert table["defenders"]["boats"] == [{"at": [2, 3], "patrol": [[0, 0], [2, 0]], "chase": 3}]


def test_the_file_comes_first_and_the_map_adds_to_it(draw):
    boats = (thing('type="Gun"', range=2, number=9), thing(type="gun", facing="West"))
    path = draw(properties(time_limit=9, take="all", escort="#90"), layer(*boats))
    level = beside(
        path,
        time_limit=30,
        flag=[5, 5],
        goal={"take": "any"},
        types={"gun": {"range": 6, "health": 7}},
        attackers={"at": [[1, 1]]},
    ).scenario
    assert (level.time_limit, level.goal.take, level.goal.escort) == (30, "any", 2)
    assert (level.flag_points, level.size) == ([(5, 5), (9, 0)], (10, 10))
    found = [(m.type_name, m.can.range, m.can.health, m.placed.facing) for m in level.members(1)]
    assert found == [("gun", 6, 7, 270), ("gun 2", 2, 7, None)]


def test_layers_can_be_chosen_and_a_patrol_may_be_on_another(draw):
    route = thing('name="Round" x="5" y="5" width="20" height="10"', number=8)
    hard = layer(thing('type="defender"', patrol="round"), name="Hard")
    path = draw(hard, layer(route, name="Patrols"), layer(thing(number=9)))
    (boat,) = beside(path, objects={"file": path.name, "layer": ["ends", "hard"]}).scenario.members(
        1
    )
    assert boat.placed.patrol == [(0, 0), (2, 0), (2, 1), (0, 1)]


def test_decor_and_what_is_ignored_are_left_alone(draw):
    decor = (thing('type="Tree" name="flagstone"', rang=3), thing('name="flat"', ignore="true"))
    missing = layer(properties(ignore="true"), thing('template="gone.tx"'))
    own = thing(sprite="a.png", speed=120, phase=1, patrol="#0", ignore="phase")
    boats = layer(own, thing(inside="<text>Guards</text>"))
    path = draw(properties(ignore="speed"), layer(*decor, name="Things"), missing, boats)
    assert defenders(path) == [{"at": [2, 3]}]


LINE = '<polyline points="0,0 10,0"/>'


@pytest.mark.parametrize(
    ("drawn", "message"),
    [
        (layer(thing('name="Bo" type="defendor"')), "7 'Bo': 'defendor' is unknown. Did you"),
        (layer(thing(), name="Atackers"), 'Did you mean "attacker"?'),
        (layer(thing('name="north flag"'), name="A"), 'Give it the class "flag"'),
        (layer(thing(rnage=3)), "7: the property 'rnage' is unknown. Did you mean \"range\"?"),
        (layer(thing(ark=3)), 'Did you mean "arc"?'),
        (layer(thing(range="far")), "object 7: range: should be a valid number"),
        (layer(thing(escort="true")), "Move it to the map's properties"),
        (layer(thing(type="mortar")), "object 7: there is no type 'mortar'"),
        (layer(thing('type="canon"')), 'Did you mean "cannon"?'),
        (layer(thing('type="cannon"'), name="A"), "7: has the type 'cannon', but no side"),
        (layer(thing(chase=4), name="A"), '7: has the property "chase", but no side'),
        (layer(thing(inside=LINE), name="Patrols"), "7: is a patrol that no boat sails"),
        (layer(thing(inside=LINE), name="Flags"), "7: is a line"),
        (layer(thing(beat="#8"), thing("", LINE, 8)), "'beat' refers to a line"),
        (layer(thing(patrol="#8")), "7: patrol: no object has the id or name 8"),
        (layer(thing(patrol="#91")), "patrol: object 91 is no line"),
        (layer(thing("", f'<polyline points="{"0,0 1,1 " * 17}"/>')), "66 points"),
        (layer(thing("", '<polyline points="0,0 1"/>')), "object 7: its line is damaged"),
        (layer(thing('x="nan"')), "object 7: x: should be"),
        (layer(thing('x="200" y="5"')), "object 7: defender 1 at [19.5, 0] is off the map"),
        (layer(thing('x="55" y="55"'), name="Flag"), "object 7: flag 1 at [5, 5] is on land"),
        (layer(thing(leash=3)), "object 7: defender 1 has a leash but no chase"),
        (layer(thing('template="gone.tx"')), "gone.tx is missing"),
        (layer(thing() * 201), "201 defenders are over the limit of 200"),
        (layer(*(thing(range=n) for n in range(32))), "more than the limit of 32"),
        (layer("<object/>" * MAX_OBJECTS), "objects are over the limit of 20,000"),
        (properties(time_limt=3), 'Did you mean "time_limit"?'),
        (properties(escort="#91"), "escort: object 91 is no attacker"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_slip_is_refused_and_names_its_object(draw, drawn, message):
    path = draw(TILES.format(""), WALL.format("Walls"), drawn)
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        beside(path, types={"cannon": {}})
    assert "level.tmx" in str(caught.value)


def test_a_map_must_say_what_is_land(draw):
    tiles = TILES.format("") + WALL.format("Rocks")
    with pytest.raises(InputError, match=r"say which tiles are land.*'Rocks'"):
        scenario_from_tiled(draw(tiles))
    assert "land" not in scenario_from_tiled(draw(tiles, properties(land="None")))
    for said in (properties(land="Rocks"), properties(blocked_tiles="0, 3")):
        assert scenario_from_tiled(draw(tiles, said))["land"].split()[5] == ".....#...."


def test_other_maps_are_refused(draw):
    with pytest.raises(InputError, match="Use an orthogonal or isometric map"):
        scenario_from_tiled(draw(orientation="hexagonal"))
    with pytest.raises(InputError, match=r'no attacker\. Give an object the class "attacker"'):
        scenario_from_tiled(draw(ends=""))


@pytest.mark.skipif("TILED_DIR" not in os.environ, reason="needs Tiled's example maps")
def test_the_objects_of_tileds_own_example():
    (found,) = read_objects(Path(os.environ["TILED_DIR"], "orthogonal-outside.tmx")).layers
    things = {each.id: each for each in found.read()}
    assert len(things) == 29
    assert (things[37].shape, things[37].centre) == ("point", (11.5, 9.5))
    assert (things[34].kind, things[34].centre) == ("Sign", (41.917, 4.438))
    assert things[5].outline()[1] == (6.312, 27.75)
