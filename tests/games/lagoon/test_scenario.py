from pathlib import Path

import numpy as np
import pytest

from searoom.arena.registry import builtin_scenarios, load_scenario, open_scenario
from searoom.errors import InputError
from searoom.games.lagoon.catalogue import BUILT_IN
from searoom.games.sea.chart import water_grid

from fleets import lagoon

TYPED = """\
game = "lagoon"
rule = "conquest"
size = [40, 30]
mirror = true
bases = [[5, 24]]
points = [[6, 8], [19.5, 14.5]]

[changes.ships.scout]
cost = { oil = 90.0 }
"""


def opened(folder, text):
    (folder / "s.toml").write_bytes(text.encode())
    return open_scenario(folder / "s.toml")


@pytest.mark.parametrize(
    "name", [*builtin_scenarios("lagoon"), *(f"lagoon/generated-{n}" for n in range(25))]
)
def test_every_map_looks_the_same_from_both_bases(name):
    game = open_scenario(name)
    water, corner = water_grid(game.rules.chart), np.subtract(game.scenario.size, 1)
    assert np.array_equal(water, water[::-1, ::-1])
    for places in (game.scenario.bases, game.scenario.points):
        assert sorted(places) == sorted(map(tuple, (corner - places).tolist()))
    assert len(game.scenario.points) >= 10


def test_a_generated_map_depends_on_its_seed_alone():
    first, again, other = (open_scenario(f"lagoon/generated-{n}").document() for n in (1, 1, 2))
    assert first == again
    assert first["land"] != other["land"]
    wide = lagoon(size=(90, 44), bases=[], generate={"seed": 1, "pairs": 3, "land": 0.3})
    assert (water_grid(wide.rules.chart).shape, len(wide.scenario.points)) == ((44, 90), 6)


def test_mirroring_and_changes_are_written_into_the_stored_copy(tmp_path):
    game = opened(tmp_path, TYPED)
    assert game.scenario.bases == [(5, 24), (34, 5)]
    assert game.scenario.points == [(6, 8), (19.5, 14.5), (33, 21)]
    assert (game.catalogue.kinds[0].value, game.catalogue.kinds[0].health) == (90, 70)
    assert load_scenario(game.document(), Path("elsewhere/x")).document() == game.document()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TYPED.replace("\n", "\r\n"),
        TYPED.replace("conquest", "Conquest")
        .replace("scout", "Scout")
        .replace("oil = 90.0", "Oil = 90"),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, text):
    assert opened(tmp_path, text).document() == opened(tmp_path, TYPED).document()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("mirror = true", "", "bases: give two"),
        ("[6, 8]", "[6, 80]", r"point 1 at \[6, 80\] is off the map"),
        ("[5, 24]", "[18, 14]", "at least 8 cells apart"),
        (
            "size = [40, 30]",
            f"land = {['.' * 10 + '#' + '.' * 29] * 30}",
            "base 2 .* is walled off",
        ),
        ("conquest", "conqest", "rule: should be 'income' or 'conquest'"),
        ("mirror = true", "generate = { seed = 1 }", "generate: makes the land"),
        ("cost", "cots", '"cots" is unknown.* Did you mean "cost"'),
        ("oil", "oli", r'ships.scout.cost: "oli" is unknown. Did you mean "oil"'),
        ("90.0", "0", "Give it a price"),
        ("ships.scout]", "ships.scuot]", 'Did you mean "scout"'),
        ("cost = { oil = 90.0 }", 'built_by = "shipyrd"', 'Did you mean "shipyard"'),
        ("cost = { oil = 90.0 }", 'armour = "ligth"', 'ships.scout.armour: "ligth" .* "light"'),
        (
            "cost = { oil = 90.0 }",
            'armour = "steel"\n[changes.weapons.rockets]\nagainst = { steel = 1 }',
            'machine_gun.against: has no factor for the armour "steel" of scout',
        ),
        ("changes.ships.scout]", "abilities.mines]", r"write \[changes.abilities.NAME\]"),
        ("changes.ships.scout]", "forward]", r"write \[changes.forward\]"),
        (
            "ships.scout]\ncost = { oil",
            "weapons.rockets]\nagainst = { ligth",
            'Did you mean "light"',
        ),
        ("mirror", 'catalogue = "lost.toml"\nmirror', "lost.toml: cannot be read"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_with_its_file_and_key(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"s.toml: .*{message}"):
        opened(tmp_path, TYPED.replace(old, new))


def test_a_users_catalogue_with_a_new_ship_is_played_by_every_opponent(tmp_path):
    bargain = """
[ships.monitor]
cost = { oil = 60 }
build_time = 6
built_by = "shipyard"
health = 400
armour = "medium"
weapon = "deck_gun"
radius = 0.6
speed = 2
"""
    (tmp_path / "mine.toml").write_text(BUILT_IN.read_text() + bargain)
    game = opened(tmp_path, 'catalogue = "mine.toml"\n' + TYPED)
    players = [game.builtin_player(name, 0) for name in ("balanced", "scripted")]
    made = game.play(players, np.arange(3, dtype=np.uint64), 1)["made"]
    assert made[:, :, game.catalogue.names.index("monitor")].min() > 0


@pytest.mark.parametrize(
    "changes",
    [
        {"start": {"stock": {"power": 0}}, "buildings": {"headquarters": {"income": {"power": 0}}}},
        {"buildings": {"shipyard": {"radius": 2.5}}},
        {"buildings": {"generator": {"built_by": "shipyard"}}},
    ],
    ids=["power only from generators", "wide yards", "another builder"],
)
def test_the_opponents_cope_with_other_economies(changes):
    game = lagoon(size=(64, 64), bases=[(12, 12), (51, 51)], points=[(32, 32)], changes=changes)
    players = [game.builtin_player(name, 0) for name in ("balanced", "scripted")]
    outcomes = game.play(players, np.arange(3, dtype=np.uint64), 1)
    assert outcomes["made"][:, :, :5].sum(axis=2).min() >= 5
    assert outcomes["refused_orders"].max() <= 3


def test_a_side_stops_at_its_limit_of_ships():
    cheap = {"cost": {"oil": 0.01}, "build_time": 0.5, "weapon": None}
    game = lagoon(points=[(30, 30)], changes={"ships": {"scout": cheap}})
    (outcome,) = game.play([game.builtin_player("balanced", 0)] * 2, np.zeros(1, np.uint64), 1)
    assert 200 <= outcome["peak_ships"] <= 400
