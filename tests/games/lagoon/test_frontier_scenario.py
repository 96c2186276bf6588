"""The keys of fog, research, booms, abilities and forward building, and the maps with channels."""

import tomllib
from pathlib import Path

import numpy as np
import pytest

from searoom.arena.registry import load_scenario, open_scenario
from searoom.errors import InputError
from searoom.games.lagoon.catalogue import VARIANTS, CatalogueFile, built_in
from searoom.games.sea.chart import water_grid
from searoom.imai.static_maps import chokepoints, new_static_maps

from fleets import lagoon
from frontiers import frontier, obeys, staged


@pytest.mark.parametrize("number", range(10))
def test_a_generated_frontier_is_symmetric_and_has_channels_that_a_boom_can_close(number):
    game = open_scenario(f"lagoon/frontier-{number}")
    water, scenario = water_grid(game.rules.chart), game.scenario
    assert np.array_equal(water, water[::-1, ::-1])
    for places in (scenario.bases, scenario.points):
        assert sorted(places) == sorted((63 - x, 63 - y) for x, y in places)
    assert game.shared_terms() == open_scenario("lagoon/frontier").shared_terms()
    homes = [(round(x), round(y)) for x, y in scenario.bases]
    necks = chokepoints(new_static_maps(water, *homes), game.catalogue)
    assert necks.any()
    assert np.array_equal(necks, necks[::-1, ::-1])


def test_a_generated_frontier_depends_on_its_seed_alone():
    first, again, other = (open_scenario(f"lagoon/frontier-{n}").document() for n in (1, 1, 2))
    assert first == again
    assert first["land"] != other["land"]


@pytest.mark.parametrize(
    ("size", "pairs", "land"), [((40, 40), 0, 0.45), ((40, 90), 3, 0), ((128, 70), 12, 0.45)]
)
def test_channels_join_every_basin_at_any_size(size, pairs, land):
    recipe = {"seed": 1, "pairs": pairs, "land": land, "channels": True}
    game = lagoon(size=size, bases=[], generate=recipe)
    assert len(game.scenario.points) == 2 * pairs
    assert land / 2 <= 1 - water_grid(game.rules.chart).mean() <= land


def test_too_many_basins_are_refused():
    with pytest.raises(InputError, match="generate: found no room"):
        lagoon(size=(64, 64), bases=[], generate={"seed": 1, "pairs": 32, "channels": True})


def test_a_stored_frontier_reads_the_same_and_a_stored_classic_has_none_of_its_keys():
    document = open_scenario("lagoon/frontier").document()
    assert load_scenario(document, Path("stored")).document() == document
    keys = ("fog", "sight", "span", "research", "abilities", "forward")
    assert all(f"'{key}'" in repr(document) for key in keys)
    assert not any(f"'{key}'" in repr(open_scenario("lagoon/classic").document()) for key in keys)


def test_the_file_of_frontiers_changes_serves_as_a_users_changes():
    changes = tomllib.loads(VARIANTS["lagoon/frontier"].read_text())
    by_name, by_changes = (
        lagoon(fog=True, catalogue=" Lagoon/Frontier"),
        lagoon(fog=True, changes=changes),
    )
    assert by_name.document() == by_changes.document()


def test_an_ability_that_nobody_may_use_is_off_so_smoke_then_needs_no_fog():
    with pytest.raises(InputError, match=r"fog = true, or used_by = \[\] under"):
        frontier(fog=False)
    game = frontier({"abilities": {"smoke": {"used_by": []}}}, fog=False)
    assert not obeys(staged([("flagship", 15, 10)], [], game).whole, 0, "use", 1, "smoke", (15, 10))


@pytest.mark.parametrize("name", ["lagoon/fronteir", "frontier"])
def test_a_misspelt_built_in_catalogue_is_named(name):
    with pytest.raises(InputError, match=r'catalogue: .*Did you mean "lagoon/frontier"'):
        lagoon(catalogue=name)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("ships.scout.sight", 65, "less than or equal to 64"),
        ("ships.scout.sight", 0, "greater than 0"),
        ("ships.scout.build_reach", 257, "256"),
        ("ships.scout.span", 3, 'unknown key "span"'),
        ("ships.scout.requires", "hull", 'Did you mean "hulls"'),
        ("point.sight", 65, "64"),
        ("buildings.boom.span", 25, "24"),
        ("forward.slowdown", 101, "100"),
        ("forward.stall", 601, "600"),
        ("research.hulls.built_by", "scout", 'should be a building, and "scout" is not'),
        ("research.hulls.cost", {"oil": 0}, "Give it a price"),
        ("research.hulls.improves", "scout", "needs both"),
        ("research.hulls.damage_factor", 2, "needs both"),
        ("research.gunnery.improves", "hulls", "should be a ship or a building"),
        ("research.gunnery.damage_factor", 11, "10"),
        ("research.gunnery.armour_factor", 0, "0.1"),
        ("research.gunnery.requires", "plating", "leads back to gunnery"),
        ("abilities.barrage.used_by", "flagshp", 'Did you mean "flagship"'),
        ("abilities.barrage.damage", 0, "does nothing"),
        ("abilities.barrage.damage", 2e6, "1000000"),
        ("abilities.barrage.duration", 21, "no longer than its cooldown"),
        ("abilities.barrage.cooldown", 3601, "3600"),
        ("abilities.barrage.range", 257, "256"),
        ("abilities.barrage.radius", 25, "24"),
        ("abilities.repair.repair", -1, "0"),
    ],
)
def test_a_mistake_is_named_with_its_key(key, value, message):
    *tables, _ = parts = key.split(".")
    for part in reversed(parts):
        value = {part: value}
    with pytest.raises(InputError, match=rf"staged\.toml: .*{'.'.join(tables)}.*{message}"):
        frontier(value)


def test_the_manuals_tables_have_the_catalogues_numbers():
    page = (Path(__file__).parents[3] / "docs/reference/frontier.md").read_text(encoding="utf-8")
    file = CatalogueFile.checked(built_in("lagoon/frontier"), "frontier")
    classic = CatalogueFile.checked(built_in(None), "classic").names
    rows = {}
    for name, one in (file.ships | file.buildings | file.research).items():
        price = f"{one.cost['oil']:g}, {one.cost.get('power', 0):g} | {one.build_time:g}"
        made = (
            "" if name in file.research else f" | {one.health:g} | {one.limit} | {one.built_by[0]}"
        )
        rows[name] = f"{price}{made} | {', '.join(one.requires)}".strip()
    for name, one in file.abilities.items():
        rows[name] = f"{one.cooldown:g} | {one.duration:g} | {one.range:g} | {one.radius:g}"
    lines = [f"| `{name}` | {row} |" for name, row in rows.items() if name not in classic]
    assert [line for line in lines if line not in page] == []


def test_research_may_not_share_a_name_with_a_ship():
    research = {"cost": {"oil": 1}, "build_time": 1, "built_by": "laboratory"}
    with pytest.raises(InputError, match='two things are named "scout"'):
        frontier({"research": {"scout": research}})
