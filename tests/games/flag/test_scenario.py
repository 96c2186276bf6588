import json

import pytest
from PIL import Image

import searoom
from searoom.arena.registry import open_scenario
from searoom.errors import InputError

from staging import SCENARIO, stage

WALLED = 'land = """\n' + "\n".join(["." * 32] * 5 + ["#" * 32] + ["." * 32] * 26) + '\n"""\nflag'


def save(folder, text, name="scenario.toml", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SCENARIO,
        SCENARIO.replace("\n", "\r\n"),
        SCENARIO.replace("4.0", "4").replace("[32, 32]", "[32.0, 32]"),
        SCENARIO.replace('"flag"', '" Flag"'),
        SCENARIO.replace("game", "Game").replace("time_limit", "time-limit"),
        SCENARIO.replace("[attackers]", "[Attackers]").replace("35", '"35"').rstrip(),
        "format = 1\n" + SCENARIO.replace("range = 4.0", ""),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, text):
    clean = open_scenario(save(tmp_path, SCENARIO)).document()
    assert open_scenario(save(tmp_path, text, "ma défense.TOML")).document() == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("damage", "damge", 'defenders: unknown key "damge". Did you mean "damage"'),
        ("[defenders]", "[defenders]\ntime_limit = 9", "defenders: .*move it above the first"),
        ("[attackers]", 'water = "white"\n[attackers]', "belongs in `land`, as in land = {"),
        ("[attackers]", "[atackers]", 'Did you mean "attackers"'),
        ('"flag"', '"flags"', 'Did you mean "flag"'),
        ('game = "flag"', "", "game: is missing"),
        ("flag = [29, 2]", "", "flag: is missing"),
        ("size = [32, 32]", "", "size: is missing"),
        ("[11, 27]]", "[11, 2", r"not valid TOML.*line 9"),
        ("flag =", "flag\xa0=", r"not valid TOML.*there is U\+00A0 \(no-break space\)"),
        ('"flag"', "\u201cflag\u201d", r"not valid TOML.*left double quotation mark"),
        ("[11, 27]", "[11, 32]", r"boat 2 at \[11, 32\] is off the map"),
        ("[11, 27]", "[11]", r"attackers.at\[2\]\[2\]: is missing"),
        ("[[20, 10]]", "[20, 10]", r"defenders.at: should be a list.*write \[\[20, 10\]\]\.$"),
        ("[[8, 27], [11, 27]]", "[]", "there is no boat"),
        ("35", "-1", "defenders.damage: should be greater than or equal to 0, not -1"),
        ("35", "nan", "defenders.damage: should be"),
        ("35", "true", "should be a number"),
        ("35", "35\nDamage = 2", '"damage" is given twice'),
        ("[32, 32]", "[32, 100000]", r"size\[2\]: should be less than or equal to 512"),
        ("[[20, 10]]", str([[1, 1]] * 201), "at most 200"),
        ("name", "format = 2\nname", "needs a newer searoom"),
        ("flag =", WALLED + " =", "land walls boat 1 at .* off from the flag"),
        ("flag = [29, 2]", WALLED + " = [29, 5]", r"the flag at \[29, 5\] is on land"),
        ("flag =", 'land = ["...", ".."]\nflag =', "land: row 2 has 2 cells"),
        ("flag =", 'land = ["...", "..."]\nflag =', r"set size = \[3, 2\]"),
        ("flag =", 'land = "lost.png"\nflag =', "land: .*lost.png: cannot be read"),
        ("35", "[" * 5000, "nested too deeply|not valid TOML"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_is_named_with_its_file_and_key(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"scenario.toml: .*({message})"):
        open_scenario(save(tmp_path, SCENARIO.replace(old, new)))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_is_named(tmp_path, encoding):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        open_scenario(save(tmp_path, SCENARIO.replace("Two", "Twö"), encoding=encoding))


def test_a_boat_on_land_is_named():
    with pytest.raises(InputError, match=r"defender 2 at \[1, 1\] is on land"):
        stage([[0, 0]], [[2, 2], [1, 1]], flag=(2, 0), land="...\n.#.\n...")


def test_too_many_maps_are_refused():
    with pytest.raises(InputError, match="33 moving boats on 262,144 cells is over the limit"):
        stage([[1, 1]] * 33, size=(512, 512))


def test_land_beside_the_file_is_found_from_anywhere_and_copied_in(tmp_path):
    (tmp_path / "maps").mkdir()
    rows = ["#" + "." * 31] * 32
    save(tmp_path, "\n".join(rows), "maps/côte.txt")
    text = SCENARIO.replace("flag =", "land = 'maps\\côte.txt'\nflag =")
    assert open_scenario(save(tmp_path, text)).document()["land"].split() == rows


def test_a_misspelt_builtin_name_gets_the_nearest():
    with pytest.raises(InputError, match='Did you mean "flag/two-rows"'):
        open_scenario("flag/tworows")


BOAT = {"attackers": [0, 0], "defenders": [0], "flag": -50}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"boats": [BOAT] * 5}, 'made for 5 attackers, but "Two boats and a sentry" has 2'),
        ({"boats": [BOAT, {**BOAT, "defenders": [1, 2]}]}, r"boats\[2\].defenders: is made for 2"),
        ({"boats": [BOAT, {**BOAT, "flag": -51}]}, r"boats\[2\].flag: should be greater"),
        ({"boats": [BOAT, {**BOAT, "flag": 1.5}]}, r"boats\[2\].flag: should be a valid integer"),
        ({"side": "defenders"}, "is a tactic for the defenders"),
        ({"format": 2}, "needs a newer searoom"),
    ],
)
def test_a_tactic_that_does_not_fit_is_named(tmp_path, changes, message):
    player = save(tmp_path, json.dumps({"game": "flag", "boats": [BOAT] * 2} | changes), "p.json")
    with pytest.raises(InputError, match=f"p.json: .*{message}"):
        searoom.match(save(tmp_path, SCENARIO), player)


def test_a_typed_tactic_plays_as_the_builtin_one_that_it_spells_out(tmp_path):
    text = json.dumps({"Game": "Flag", "boats": [BOAT, {**BOAT, "flag": -50.0}]}, indent=1)
    player = save(tmp_path, "\ufeff" + text.replace("\n", "\r\n"), "mon équipe.json")
    scenario = save(tmp_path, SCENARIO)
    assert searoom.match(scenario, player).digest == searoom.match(scenario, "Rush").digest


@pytest.mark.parametrize(
    "text",
    [SCENARIO, 'game = "lagoon"\nbases = [[2, 29], [29, 2]]\npoints = [[3, 3]]'],
    ids=["flag", "lagoon"],
)
def test_a_place_on_an_images_land_says_how_the_image_was_read(tmp_path, text):
    image = Image.new("L", (32, 32), "black")
    image.paste("white", (14, 14, 18, 18))
    image.save(tmp_path / "coast.png")
    with pytest.raises(InputError, match=r"is on land.*light as water") as raised:
        open_scenario(save(tmp_path, f'land = "coast.png"\n{text}'))
    advised = str(raised.value).partition("as in ")[2].removesuffix(".")
    land = open_scenario(save(tmp_path, f"{advised}\n{text}")).document()["land"]
    assert land.count("#") == 16


@pytest.mark.parametrize(
    ("keys", "table"),
    [({"defence": {"drift_speed": 1}}, "attackers"), ({"attack": {"open_water": 5}}, "paths")],
)
def test_a_key_in_the_wrong_table_is_sent_to_its_own(keys, table):
    with pytest.raises(InputError, match=rf"belongs under \[{table}\]"):
        stage([[8, 27]], **keys)
