import re
import shutil
from pathlib import Path

import pytest
from PIL import Image

from searoom.arena.registry import open_scenario
from searoom.errors import InputError
from searoom.studio.drafts import open_draft
from searoom.studio.workspace import Workspace

FLAG = 'game = "flag"\nflag = [29, 2]\nattackers.at = [[2, 29]]\n'
LAGOON = 'game = "lagoon"\nbases = [[3, 28], [28, 3]]\n'
ROWS = ["." * 32] * 10 + ["." * 6 + "#" * 20 + "." * 6] * 10 + ["." * 32] * 12


@pytest.fixture
def scenario(tmp_path):
    (tmp_path / "maps").mkdir()
    shutil.copy(Path(__file__).parents[2] / "spatial/land/street-map.png", tmp_path / "maps/a.png")
    return tmp_path / "bay.toml"


@pytest.mark.parametrize("start", [FLAG, LAGOON])
def test_the_line_that_a_refusal_shows_reads_the_island(scenario, start):
    scenario.write_text(start + r"land = 'maps\a.png'")
    with pytest.raises(InputError, match=r"bay.toml: land: .*#aad3df \(80%\)") as refusal:
        open_scenario(scenario)
    scenario.write_text(start + re.search(r"land = \{.*\}", str(refusal.value))[0])
    assert open_scenario(scenario).scenario.land.splitlines() == ROWS
    assert open_draft(Workspace(scenario.parent), scenario.name)["land"] == ROWS


@pytest.mark.parametrize(
    ("land", "message"),
    [
        ('{ file = "maps/a.png", watter = "red" }', 'land: unknown key "watter".*"water"'),
        ('{ water = "red" }', "land.file: is missing"),
        ('{ file = "maps/a.png", water = "#aad3d" }', "land: water: should be a colour"),
        ("7", "land: should be rows, a file's name, or"),
        (r'"....\n..x.\n.x.x"', "land: row 2 has 'x'"),
    ],
)
def test_a_bad_land_key_is_named(scenario, land, message):
    scenario.write_text(f"{FLAG}land = {land}")
    with pytest.raises(InputError, match=message):
        open_scenario(scenario)


def test_an_image_that_is_too_large_is_refused_before_its_colours(scenario):
    Image.new("RGB", (600, 20), "blue").save(scenario.with_name("wide.png"))
    scenario.write_text(FLAG + 'land = "wide.png"')
    with pytest.raises(InputError, match="land: is 600 × 20 cells"):
        open_scenario(scenario)


@pytest.mark.parametrize("key", ['land = "{}"', 'land = {{ file = "{}" }}', 'catalogue = "{}"'])
@pytest.mark.parametrize(
    "path",
    [
        r"maps\new.png",
        r"..\north.txt",
        r"c:\temp",
        r"maps\bay.map",
        r"C:\Users\a.png",
        r"maps\a.png",
    ],
)
def test_a_windows_path_in_double_quotes_is_explained(scenario, key, path):
    scenario.write_text(f"{LAGOON}size = [32, 32]\n{key.format(path)}\n")
    with pytest.raises(InputError, match=r"\\ begins an escape. Write \\ in a path as /"):
        open_scenario(scenario)
