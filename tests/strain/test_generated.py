"""Whatever legal input is generated, the answer is a sound result or a SearoomError."""

import dataclasses
import json
from typing import ClassVar

import numpy as np
import pytest
import tomlkit

import searoom
from searoom import spatial
from searoom.arena.game import why_unwinnable
from searoom.arena.registry import open_scenario
from searoom.commands import match as matching
from searoom.games.flag.tiled.level import scenario_from_tiled
from searoom.games.lagoon.catalogue import with_changes
from searoom.imai import grammar
from searoom.imai.features import ALL_TREES
from searoom.imai.genome import ALL_GENES, KNOWN_GENES, Genome
from searoom.imai.state import TASKS
from searoom.micro import Tactics
from searoom.micro.trees import GENES as MICRO_GENES
from searoom.spatial.terrain import terrain_to_rows
from searoom.training.players import find_player

import tiled_files
from fleets import lagoon
from forest import random_tree
from frontiers import RULES
from lattices import MODELS
from straining import TIMES, pick, share_that_runs, some_of

SHIPS = ("scout", "assault", "frigate", "cruiser", "destroyer")
BUILDINGS = ("headquarters", "generator", "shipyard", "advanced_shipyard", "turret")
WEAPONS = ("machine_gun", "rockets", "autocannon", "deck_gun", "heavy_gun", "battery", "citadel")
DURATIONS = ((0.5, 0.5), (0.74, 0.74), (3, 2), (3, 2), (3600, 0.5), (3600, 3600))


def sea(random, *shapes):
    """Return water, with a channel along two edges so that some of it is always joined."""
    is_water = random.random(pick(random, *shapes)) >= pick(random, 0, 0.05, 0.2, 0.4)
    is_water[0] = is_water[:, -1] = True
    return is_water.T if random.random() < 0.5 else is_water


def places_on(random, is_water, count):
    from_corner = spatial.distance_field(is_water, np.argwhere(is_water & edge_of(is_water))[0])
    cells = random.choice(np.argwhere(from_corner.cost < np.inf)[:, ::-1], count)
    shifts = random.choice([0, 0, -0.5, 0.499999], (count, 2))
    return np.clip(cells + shifts, 0, np.subtract(is_water.shape[::-1], 1)).tolist()


def edge_of(is_water):
    return is_water.all(axis=0) | is_water.all(axis=1)[:, None]


def is_afloat(view):
    things = view.entities[view.entities["alive"]]
    rows, columns = (np.floor(things[axis] + 0.5).astype(int) for axis in "yx")
    return np.pad(view.terrain, 1)[rows + 1, columns + 1].all()


def is_sound(view):
    numbers = [view.entities[name] for name in ("x", "y", "heading_x", "heading_y", "health")]
    return np.isfinite(numbers).all() and is_afloat(view)


def play_twice(random, folder, scenario, players):
    path = folder / "scenario.toml"
    path.write_text(tomlkit.dumps(scenario))
    terms = {"games": 1, "workers": 1, "progress": False, "jitter": pick(random, 0, 1, 512)}
    terms["seed"] = pick(random, 0, 7, 2**63 - 1)
    try:
        result = searoom.match(path, *players, **terms)
        page = folder / "replay.html" if random.random() < 0.3 else None
        assert searoom.match(path, *players, **terms, replay=page).digest == result.digest
    except searoom.errors.UserCodeError as error:
        raise AssertionError("A player saw something unsound.") from error
    assert sum(result.wins) + result.draws == 1
    assert not (result.wins[0] and why_unwinnable(open_scenario(path), terms["jitter"]))
    assert 0 <= result.game_seconds <= scenario["time_limit"] + 0.1
    assert np.isfinite(list(result.means.values())).all()


def fleet(random, is_water, moves):
    count = pick(random, 1, 1, 2, 3, 7, 7, 70, 200)
    stats = some_of(
        random,
        health=(0.001, 1e6),
        damage=(0, 1e-300, 1e6),
        range=(0, 1e-300, 0.5, 64),
        speed=(5e-324, 1e-9, 10, 10),
        acceleration=(5e-324, 1e-9, 100, 100),
        turn_rate=(5e-324, 1e-9, 900, 900),
    )
    boats = np.array_split(random.permutation(count) + 1, min(count, 3))
    groups = [group.tolist() for group in boats[: random.integers(4) * moves]]
    return {"at": places_on(random, is_water, count), "groups": groups, **stats}


def flag_scenario(random):
    is_water = sea(random, (2, 2), (2, 3), (2, 40), (3, 512), (9, 9), (20, 33))
    moves = random.random() < 0.5
    return {
        "game": "flag",
        "land": terrain_to_rows(is_water),
        "time_limit": pick(random, 0.1, 0.15, 3, 8),
        "flag": places_on(random, is_water, 1)[0],
        "areas": pick(random, [1, 1], [16, 16], [1, 16], [4, 3]),
        "attackers": fleet(random, is_water, True) | some_of(random, leader=(1,)),
        "defenders": fleet(random, is_water, moves) | {"moves": moves},
    }


class Fickle:
    """Gives every boat new weights at every turn."""

    def act(self, view):
        assert is_sound(view)
        random = np.random.default_rng([view.seed, round(view.time)])
        return random.choice([-50, -1, 0, 50], len(view.entities))


def tactic_file(random, folder, scenario, side):
    def weights(*shape):
        return random.choice([-50, -1, 0, 1, 50], shape).tolist()

    sides = {name: len(scenario[name]["at"]) for name in ("attackers", "defenders")}
    boats = [
        {name: weights(count) for name, count in sides.items()}
        | {"flag": weights(), "shore": weights(), "shore_reach": pick(random, 0, 0.2, 10)}
        for _ in range(sides[side])
    ]
    groups = [{"areas": weights(*scenario["areas"][::-1])} for _ in scenario[side]["groups"]]
    path = folder / f"{side}.json"
    path.write_text(json.dumps({"game": "flag", "side": side, "boats": boats, "groups": groups}))
    return path


def test_flag_games(tmp_path, monkeypatch):
    # Games that cannot be won are played too, as stored runs hold such.
    monkeypatch.setattr(matching, "check_playable", lambda games, jitter: None)

    def case(random):
        scenario = flag_scenario(random)
        sides = ("attackers", "defenders")[: 1 + scenario["defenders"]["moves"]]
        files = [tactic_file(random, tmp_path, scenario, side) for side in sides]
        built_in = "rush", "skirt", "hunt", "convoy"
        players = [pick(random, *built_in, Fickle, file, file) for file in files]
        play_twice(random, tmp_path, scenario, players)

    assert share_that_runs(case, 60) > 0.9


def guard(random, is_water):
    """It may be walled off from the flag, and its patrol may repeat a point or lie in one cell."""
    at = pick(random, *np.argwhere(is_water)[:, ::-1].tolist())
    round_trip = places_on(random, is_water, 3)
    orders = pick(
        random,
        {"at": at, **some_of(random, sweep=(1e-300, 100, 360))},
        {"at": at, "patrol": [at, at, [abs(at[0] - 0.1), at[1]]]},
        {"at": round_trip[0], "patrol": round_trip * 2 + [[0, 0], [0, 0.1]]},
    )
    chase = pick(random, {}, {"chase": 64}, {"chase": 3, "leash": pick(random, 1e-300, 1000)})
    return orders | chase | some_of(random, type=("gun",), facing=(-360, 45))


def level_scenario(random):
    scenario = flag_scenario(random)
    is_water = spatial.terrain.terrain_from_rows(scenario["land"])
    gun = some_of(random, min_range=(1e-300, 2), splash=(1e-300, 64), arc=(1e-300, 90, 359.9))
    gun["range"] = pick(random, 3, 3, 9) if "min_range" in gun else pick(random, 0, 3, 64)
    land = np.argwhere(~is_water)[:, ::-1].tolist()
    towers = [{"type": "tower", "at": at, "sweep": 360} for at in land[:1] + land[-1:]]
    for side in ("attackers", "defenders"):
        scenario[side] |= {"at": scenario[side]["at"][:3], "groups": []}
    scenario["attackers"] |= {
        "boats": [{"type": "gun", "at": scenario["attackers"]["at"][0]}],
        **some_of(random, groups=([[2, 1]],)),
    }
    scenario["defenders"]["boats"] = [*towers, *(guard(random, is_water) for _ in range(3))]
    return scenario | {
        "types": {"gun": gun, "tower": gun | {"on_land": True}},
        "flags": [scenario["flag"], *places_on(random, is_water, 14)][: pick(random, 0, 1, 15)],
        "goal": some_of(random, take=("all",), escort=(1, 2), stealth_seconds=(0.1, 3600)),
    }


class Restless:
    """Gives every boat new weights and stations at every turn."""

    def act(self, view):
        entities = view.entities
        assert np.isfinite([entities[name] for name in ("x", "y", "heading_x", "health")]).all()
        rows, columns = (np.floor(entities[axis] + 0.5).astype(int) for axis in "yx")
        assert (view.terrain[rows, columns] != view.capabilities["on_land"]).all()
        random = np.random.default_rng([view.seed, round(view.time)])
        return random.choice([-50, -1, 0, 1, 50], view.briefing.scenario.column_count)


def test_levels(tmp_path, monkeypatch):
    monkeypatch.setattr(matching, "check_playable", lambda games, jitter: None)

    def case(random):
        scenario, built_in = level_scenario(random), ("rush", "skirt", "hunt", "convoy", "recruit")
        seats = 1 + scenario["defenders"]["moves"]
        players = [pick(random, Restless, pick(random, *built_in)) for _ in range(seats)]
        play_twice(random, tmp_path, scenario, players)

    assert share_that_runs(case, 20) > 0.8


def drawn_in_tiled(random, scenario, path):
    """Draw a level's land, starts and flag, with tiles of any size and in any encoding."""
    width, height = pick(random, (1, 1), (16, 16), (7, 4096))
    shift = pick(random, 0, -33.5, 1e6)
    places = {side: scenario[side]["at"] for side in ("attackers", "defenders")}
    objects = [
        {
            "type": role,
            "x": (x + 0.5) * width - shift - side / 2,
            "y": (y + 0.5) * height - side / 2,
        }
        | {"width": side, "height": side, "ellipse": random.random() < 0.5}
        for role, points in (places | {"flag": [scenario["flag"]]}).items()
        for (x, y), side in zip(points, random.choice([0, 0.5, 900], len(points)), strict=True)
    ]
    is_land = ~spatial.terrain_from_rows(scenario["land"])
    land = tiled_files.layer("Walls", is_land, pick(random, "csv", *tiled_files.PACKERS))
    things = {"type": "objectgroup", "offsetx": shift, "objects": objects}
    return tiled_files.save(path, land, things, tilewidth=width, tileheight=height)


def test_a_level_drawn_in_tiled_is_that_level(tmp_path):
    for seed in range(10 * TIMES):
        scenario = flag_scenario(random := np.random.default_rng(seed))
        table = scenario_from_tiled(drawn_in_tiled(random, scenario, tmp_path / "level.tmj"))
        assert table.get("land", "").split() == scenario["land"] * (
            "#" in "".join(scenario["land"])
        )
        assert table["size"] == [len(scenario["land"][0]), len(scenario["land"])]
        assert table["flag"] == pytest.approx(scenario["flag"], abs=1e-3)
        for side in ("attackers", "defenders"):
            starts = [boat["at"] for boat in table[side]["boats"]]
            assert np.allclose(starts, scenario[side]["at"], rtol=0, atol=1e-3)


def micro_file(random, path):
    share = pick(random, 0, 0.1, 1, 1)
    extremes = {gene.name: (gene.low, gene.high, 1e-300) for gene in MICRO_GENES}
    Tactics(some_of(random, share, **extremes)).save(path)
    return path


def test_micro_in_flag_games_and_levels(tmp_path, monkeypatch):
    monkeypatch.setattr(matching, "check_playable", lambda games, jitter: None)

    def case(random):
        scenario = pick(random, flag_scenario, level_scenario)(random)
        seats = range(1 + scenario["defenders"]["moves"])
        players = [micro_file(random, tmp_path / f"{seat}.json") for seat in seats]
        play_twice(random, tmp_path, scenario, players)

    assert share_that_runs(case, 8) > 0.7


def design(random):
    return some_of(
        random,
        0.3,
        cost=({"oil": 0.001, "power": 0}, {"oil": 1e6}),
        build_time=(0.5, 0.5, 3600),
        limit=(0, 1, 200, 200),
        health=(1, 1e6),
        radius=(0.1, 3),
        weapon=(False, "citadel"),
        requires=([],),
        built_by=([], list(BUILDINGS)),
        income=({"oil": 1e6, "power": 1e6}, {"oil": 1e-300, "power": 0}),
    )


def catalogue_changes(random):
    hull = {"speed": (0.1, 8), "acceleration": (0.05, 100), "turn_rate": (10, 900)}
    gun = {"range": (1e-300, 24), "damage": (1e-300, 1e6), "reload": (0.5, 600)}
    reach = {"build_reach": (0, 256)}
    return {
        "start": {
            "ships": random.choice(SHIPS, pick(random, 0, 2, 30, 31, 61, 62, 200)).tolist(),
            "stock": dict.fromkeys(("oil", "power"), pick(random, 0, 400, 1e6, 1e6)),
        },
        "point": some_of(random, radius=(1, 24), capture_time=(0.5, 3600), **reach),
        "weapons": {name: some_of(random, 0.2, accuracy=(1e-300, 1), **gun) for name in WEAPONS},
        "ships": {
            name: design(random) | some_of(random, 0.3, captures=(False,), **hull) for name in SHIPS
        },
        "buildings": {
            name: design(random) | some_of(random, 0.3, vital=(True,), **reach)
            for name in BUILDINGS
        },
    }


def lagoon_scenario(random):
    is_water = sea(random, (2, 20), (2, 256), (5, 90), (16, 16), (30, 45))
    channel = np.argwhere(edge_of(is_water))[:, ::-1].tolist()
    return {
        "game": "lagoon",
        "rule": pick(random, "income", "conquest"),
        "time_limit": pick(random, 1, 7.3, 25, 40),
        "land": terrain_to_rows(is_water),
        "bases": [channel[0], channel[-1]],
        "points": places_on(random, is_water, pick(random, 0, 1, 6, 64)),
        "changes": catalogue_changes(random),
    }


class Erratic:
    """Gives orders of every kind, with no thought for whether they can be carried out."""

    crowds: ClassVar[set[int]] = set()  # how many pieces it has seen at once

    def act(self, view):
        assert is_sound(view)
        assert (view.stock >= 0).all()
        assert len(set(view.entities["id"])) == len(view.entities)
        self.crowds.add(len(view.entities))
        random, orders = np.random.default_rng([view.seed, round(view.time)]), searoom.Orders(view)
        own = np.flatnonzero(view.entities["side"] == view.seat)
        for _ in range(pick(random, 0, 5, 40)):
            self.add_order(random, orders, view, own)
        return orders

    def add_order(self, random, orders, view, own):
        units, builder = random.choice(own, pick(random, 0, 1, 5, 300)), pick(random, own[0], *own)
        near = np.add(view.entities[["x", "y"]][builder].tolist(), random.uniform(-9, 9, 2))
        point = pick(random, near, near, near, (-0.5, -0.5), (9e8, -9e8), (1e100, 0))
        kind, target = random.integers(len(view.kinds)), random.integers(len(view.entities))
        method, *terms = pick(
            random,
            *((name, units, point) for name in ("move", "attack_move")),
            *((name, units, target) for name in ("attack", "gather")),
            ("stop", units),
            ("train", own, kind),
            ("build", pick(random, own[0], builder), kind, point),
            ("rally", builder, point),
        )
        getattr(orders, method)(*terms)


def grown_code(random, depth, arities):
    symbol = random.choice(
        np.flatnonzero(np.greater(arities, 0) == (random.random() < 0.8 * depth))
    )
    below = [grown_code(random, depth - 1, arities) for _ in range(arities[symbol])]
    return [symbol, *(part for code in below for part in code)]


def imai_file(random, path, genes=ALL_GENES, trees=TASKS, symbols=grammar.COMMON_SYMBOLS):
    values = {gene.name: pick(random, gene.low, gene.high, gene.default) for gene in genes}
    grown, arities = [name for name in trees if random.random() < 0.6], grammar.ARITIES[:symbols]
    shapes = {name: grammar.tree_of(grown_code(random, 3, arities)) for name in grown}
    Genome(values, shapes).save(path)
    return path


def test_lagoon_games(tmp_path):
    def case(random):
        files = [imai_file(random, tmp_path / f"{seat}.json") for seat in range(2)]
        players = [pick(random, Erratic, Erratic, file, file, "scripted") for file in files]
        play_twice(random, tmp_path, lagoon_scenario(random), players)

    assert share_that_runs(case, 40) > 0.9
    assert {0, 1, 2, 6} <= {crowd // 62 for crowd in Erratic.crowds}


def frontier_changes(random):
    sight, reach = {"sight": (1e-300, 1, 64)}, {"build_reach": (0, 0.1, 256, 256)}
    factors = dict.fromkeys(("damage_factor", "armour_factor"), (0.1, 10))
    quick = {"build_time": (0.5, 0.5, 3600), "built_by": ("headquarters", "headquarters", [])}
    spell = {"range": (1e-300, 256, 256), "radius": (0.5, 24)}
    unusable = {"used_by": ([],), "cost": ({"oil": 1e6},)}
    spell |= {"damage": (1e-300, 1e6), "repair": (1e-300, 1e6), "hides": (True,)}
    times = [{"cooldown": wait, "duration": lasts} for wait, lasts in DURATIONS]
    casters = {"used_by": [*SHIPS, *BUILDINGS]}
    return {
        "point": some_of(random, **sight),
        "forward": some_of(random, slowdown=(0.1, 100), stall=(0, 600)),
        "ships": {name: some_of(random, **sight, **reach) for name in (*SHIPS, "flagship")},
        "buildings": {
            "boom": design(random) | some_of(random, span=(1e-300, 1, 24, 24), **sight),
            **{name: some_of(random, 0.2, span=(24,), **sight, **reach) for name in BUILDINGS},
        },
        "research": {
            "hulls": some_of(random, 0.8, **quick),
            "gunnery": some_of(random, 0.8, improves=([*SHIPS, *BUILDINGS],), **factors, **quick),
        },
        "abilities": {
            name: casters
            | some_of(random, 0.3, **spell)
            | some_of(random, 0.1, **unusable)
            | pick(random, *times)
            for name in RULES["abilities"]
        },
    }


class Reckless(Erratic):
    """Uses abilities, does research and builds booms too, anywhere."""

    kinds: ClassVar[set[str]] = set()  # of which it has had one, or finished the research

    def act(self, view):
        assert (view.cooldowns >= 0).all()
        own = view.entities["kind"][view.entities["side"] == view.seat]
        self.kinds.update(view.kinds[kind] for kind in [*own, *np.flatnonzero(view.researched)])
        return super().act(view)

    def add_order(self, random, orders, view, own):
        super().add_order(random, orders, view, own)
        point = pick(random, random.uniform(-1, view.terrain.shape[::-1]), (9e8, 0))
        caster = pick(random, *own)
        target = pick(random, point, view.entities[["x", "y"]][caster].tolist())
        for ability in (*RULES["abilities"], "point"):
            orders.use(caster, ability, target)
        orders.build(own[0], "boom", point).train(own[0], "gunnery")


def frontier_scenario(random):
    scenario = lagoon_scenario(random)
    del scenario["changes"]["start"]["ships"][62:]  # crowds are slow, and are tried above
    changes = with_changes(RULES, scenario["changes"] if random.random() < 0.5 else {})
    return scenario | {"fog": True, "changes": with_changes(changes, frontier_changes(random))}


def test_frontier_games(tmp_path):
    def case(random):
        scenario = frontier_scenario(random)
        # From streams of their own, so that a new gene does not change the games.
        files = [
            imai_file(own, tmp_path / f"{seat}.json", KNOWN_GENES, ALL_TREES, None)
            for seat, own in enumerate(random.spawn(2))
        ]
        players = [pick(random, Reckless, Reckless, file, file, "scripted") for file in files]
        play_twice(random, tmp_path, scenario, players)

    assert share_that_runs(case, 20) > 0.9
    assert {"boom", "gunnery", *RULES["abilities"]} <= Reckless.kinds


def test_micro_on_lagoon_and_frontier(tmp_path):
    def case(random):
        scenario = pick(random, lagoon_scenario, frontier_scenario)(random)
        # On a small sea the fleets meet, and only then has `micro` a say.
        sea = {"land": ["." * 14] * 9, "bases": [[1, 1], [12, 7]], "points": [], "time_limit": 7.3}
        players = [micro_file(random, tmp_path / f"{seat}.json") for seat in range(2)]
        play_twice(random, tmp_path, scenario | pick(random, sea, sea, {}), players)

    assert share_that_runs(case, 5) > 0.7


@pytest.mark.parametrize("factor", [1e-80, 1e100])
def test_a_replay_shows_a_branch_that_underflows_or_overflows(tmp_path, factor):
    tree = spatial.minimum(1, spatial.Product((factor,) * 4 + (spatial.Influence(radius=9),)))
    Genome(trees={"attack": tree}).save(tmp_path / "own.json")
    game = lagoon(time_limit=20)
    own = find_player(game, tmp_path / "own.json").seated(game, 0)
    replay = json.dumps(dataclasses.asdict(game.record([own, own], 0, 0)), default=str)
    assert "product" in replay
    assert "NaN" not in replay
    assert "Infinity" not in replay


@pytest.mark.parametrize("task", [*TASKS, "build"])
@pytest.mark.parametrize("factor", [1e100, -1e100])
def test_a_player_whose_tree_overflows_is_refused(tmp_path, task, factor):
    tree = spatial.Product((1e100, factor, spatial.Influence(radius=9)))
    Genome(trees={task: tree}).save(tmp_path / "own.json")
    with pytest.raises(searoom.SearoomError, match=f'own.json.*"{task}" tree overflowed'):
        searoom.match("lagoon/open", "rusher", tmp_path / "own.json", games=2, progress=False)


@pytest.mark.parametrize("tree", ["scout", "yard", "strike"])
def test_a_player_whose_further_tree_overflows_is_refused(tmp_path, tree):
    shape = spatial.Product((1e100, 1e100, spatial.Influence(radius=9)))
    Genome({"scout.zeal": 1}, {tree: shape}).save(tmp_path / "own.json")
    with pytest.raises(searoom.SearoomError, match=f'own.json.*"{tree}" tree overflowed'):
        searoom.match("lagoon/frontier", "rusher", tmp_path / "own.json", games=1, progress=False)


def harsh_world(random):
    shape = pick(random, (1, 1), (1, 40), (40, 1), (2, 2), (17, 9))
    size, count = pick(random, 1e-6, 1, 1, 1e6), pick(random, 0, 1, 30)
    entities = spatial.Entities(
        random.normal(size=(count, 2)) * pick(random, 0, size * 9, size * 9, 1e50),
        side=random.integers(2, size=count),
        kind=random.choice(["tank", "scout", "$base"], count),
        health=random.choice([0, -1, 1e-300, 5, pick(random, 1, 1e100)], count),
        reach=random.choice([0, 1e-300, 1, 1e90], count),
        heading=random.choice([0, -45, 1e90], count),
    )
    inputs = {
        key: random.normal(size=shape) * pick(random, 0, 1, 1e90) for key in ("noise", "ramp")
    }
    terrain = random.random(shape) < pick(random, 0, 0.7, 1)
    moves, wrap = pick(random, (8, False), pick(random, *MODELS))
    # Hexes wrap only across an even number of lines.
    grid = spatial.Grid(
        shape, size, moves=moves, wrap=(moves in (4, 8) or shape == (2, 2)) and wrap
    )
    return spatial.World(grid, entities, terrain=terrain, inputs=inputs, memory={}, time=0)


def test_trees():
    def case(random):
        tree, world = random_tree(random), harsh_world(random)
        who = {"asker": 0, "target": pick(random, 0, -1)} if len(world.entities) else {}
        while tree.reads and not who:
            tree = random_tree(random)
        tree = tree + spatial.Distance(around_walls=True) if random.random() < 0.3 else tree
        parameters = {gene.name: pick(random, *gene.extremes) for gene in tree.genes}
        values = tree.evaluate(world, parameters, **who)
        explanation = tree.explain(world, parameters, **who)
        assert np.isfinite(values).all()
        assert np.isfinite(tree.evaluate_at(world, world.entities.points, parameters, **who)).all()
        assert np.array_equal(values, explanation.values)
        assert explanation.why((0, 0)).value == pytest.approx(values[0, 0])
        for objective in spatial.find_objectives(values, spacing=pick(random, 0, 3)):
            assert objective.raw_benefit == values[objective.cell]

    assert share_that_runs(case, 200) > 0.7
