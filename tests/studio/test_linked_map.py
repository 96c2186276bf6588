"""A scenario whose boats are in a Tiled map."""

import copy
import shutil
from pathlib import Path

import pytest

from searoom.arena.registry import open_scenario
from searoom.errors import InputError
from searoom.studio import drafts
from searoom.studio.drawing import Drawing, open_drawing
from searoom.studio.run_links import Identity
from searoom.studio.saving import Origin
from searoom.studio.workspace import ExistsError, Workspace

EXAMPLE = Path(__file__).parents[2] / "examples/tiled/breakwater.tmx"
LINKED = '# Mine\ngame = "flag"\nobjects = "breakwater.tmx"\n'


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    shutil.copy(EXAMPLE, tmp_path / "home")
    (tmp_path / "home/level.toml").write_text(LINKED)
    return tmp_path / "home"


def opened(home, name="level.toml"):
    """Return a draft, and a function that saves it and returns the file."""
    workspace = Workspace(home, name)
    found = open_drawing(workspace, name)
    origin = Origin(name=name, draft=found["draft"], boats=found["boats"])
    draft, identity = copy.deepcopy(found["draft"]), Identity(drawing="d", boats=found["boats"])

    def save(file="level.toml", overwrite=False):
        Drawing(workspace).save_scenario(file, draft, identity, origin, overwrite)
        return home / file

    return draft, save


def test_the_link_is_kept_while_the_boats_stay_as_drawn(home):
    draft, save = opened(home)
    assert (len(draft["defenders"]["boats"]), "objects" in draft) == (3, False)
    assert save().read_text() == LINKED
    draft["time_limit"] = 70
    assert save().read_text().startswith(LINKED)
    level = open_scenario(home / "level.toml").scenario
    assert (level.time_limit, level.boat_count) == (70, 6)


def test_moving_a_boat_replaces_the_link_and_doubles_nothing(home):
    draft, save = opened(home)
    draft["attackers"]["boats"][0]["at"] = [9, 18]
    with pytest.raises(ExistsError, match=r"come from breakwater\.tmx"):
        save()
    assert ".tmx" not in save(overwrite=True).read_text()
    level = open_scenario(home / "level.toml").scenario
    assert (level.attackers.places[0], level.boat_count) == ((9, 18), 6)


@pytest.mark.parametrize("file", ["copy.toml", "other/copy.toml"])
def test_a_map_that_is_named_at_the_start_saves_as_a_scenario(home, file):
    _, save = opened(home, "breakwater.tmx")
    assert open_scenario(save(file, overwrite=True)).scenario.boat_count == 6


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('<object id="9"', '<object id="9" template="../outside.tx"'),
        ('<object id="9"', '<object id="9" template="inside.tx"'),
        ('<object id="9"', '<object id="9" gid="2"'),
        ("<properties>", '<properties><property name="blocked_tiles" value="wall"/>'),
    ],
)
def test_a_template_or_tileset_outside_the_folder_is_refused(home, old, new):
    tileset = '<tileset firstgid="2" source="../outside.tsx"/>'
    (home.parent / "outside.tx").write_text("<template><object/></template>")
    (home.parent / "outside.tsx").write_text("<tileset/>")
    (home / "inside.tx").write_text(f'<template>{tileset}<object gid="2"/></template>')
    text = EXAMPLE.read_text().replace("<layer ", f"{tileset}<layer ")
    (home / "breakwater.tmx").write_text(text)
    assert drafts.open_draft(Workspace(home), "level.toml")["time_limit"] == 50
    (home / "breakwater.tmx").write_text(text.replace(old, new, 1))
    with pytest.raises(InputError, match="is outside the folder"):
        drafts.open_draft(Workspace(home), "level.toml")


def test_a_map_outside_the_folder_is_refused(home):
    for objects in (str(EXAMPLE), {"File": str(EXAMPLE)}):
        with pytest.raises(InputError, match="is outside the folder"):
            Workspace(home).game({"game": "flag", " Objects": objects})


def test_maps_with_objects_are_listed_and_their_faults_are_named(tmp_path):
    (home := tmp_path / "maps").mkdir()
    text, workspace = EXAMPLE.read_text(), Workspace(home)
    (home / "tiles.tmx").write_text('<map orientation="orthogonal" width="2" height="2"/>')
    (home / "b.TMJ").write_text('{"layers": [{"type": "objectgroup"')
    (home / "a.tmx").write_text(text.replace("<object ", '<object template="../out.tx" ', 1))
    assert drafts.scenario_names(workspace)["maps"] == ["a.tmx", "b.TMJ"]
    for name, cause in ("a.tmx", "outside the folder"), ("b.TMJ", "JSON"), ("c.tmx", r"c\.tmx"):
        with pytest.raises(InputError, match=cause):
            open_drawing(workspace, name)
