"""Random trees and worlds, and a tree's meaning in plain NumPy."""

import math

import numpy as np

from searoom import spatial
from searoom.spatial import Choice, Entities, Gene, Grid, World

from oracles import nearest, smoothed, stamped

GENES = {"w": Gene("w", -2, 3, 6), "r": Gene("r", 1, 30), "n": Gene("n", 0, 3, whole=True)}
FALLOFF = Choice("f", ["constant", "linear", "quadratic", "inverse"])
VALUES = {"w": -1.25, "r": 12.5, "n": 2, "f": "quadratic"}


def random_world(seed):
    random, grid = np.random.default_rng(seed), Grid((13, 21), 2, (1, -4))
    entities = Entities(
        random.uniform(-5, 40, (12, 2)),
        side=random.integers(2, size=12),
        kind=random.choice(["tank", "scout", "$base"], 12),
        health=random.uniform(-1, 5, 12),
        reach=random.uniform(0.1, 2, 12),
    )
    noise = random.normal(size=grid.shape)
    inputs = {"noise": noise, "ramp": lambda world: np.indices(world.grid.shape)[1]}
    return World(grid, entities, terrain=random.random(grid.shape) > 0.2, inputs=inputs)


def random_tree(random, depth=4):
    def pick(*options):
        return options[random.integers(len(options))]

    def child():
        return random_tree(random, depth - 1)

    who = {
        "side": pick(None, 0, 1),
        "kind": pick(None, "tank", ("scout", "$base"), "$base", "gone"),
    }
    weight = pick(2.5, -1, GENES["w"], -GENES["w"])
    leaves = (
        lambda: spatial.Influence(
            **who,
            radius=pick(7.3, math.inf, GENES["r"]),
            falloff=pick(FALLOFF, *FALLOFF.options),
            weight=pick(None, "health"),
            radius_by=pick(None, "reach"),
        ),
        lambda: spatial.Distance(**who),
        lambda: spatial.Input(pick("noise", "ramp")),
        spatial.Terrain,
    )
    branches = (
        lambda: child() + weight * child() - child(),
        lambda: weight * (1 - child()),
        lambda: child() * child(),
        lambda: spatial.minimum(child(), child(), weight),
        lambda: spatial.maximum(child(), child()),
        lambda: child().smooth(pick(1, GENES["n"]), pick(1, 2)),
        lambda: (child() + spatial.Input("noise")).normalise(),
        lambda: (child() >= 0.371).named(pick("gate", 'a "name"\n')),
    )
    return pick(*(leaves if depth == 0 or random.random() < 0.15 else branches))()


def chosen(leaf, entities):
    kinds = entities.kind if leaf.kind is None else np.atleast_1d(leaf.kind)
    return np.isin(entities.kind, kinds) & ((entities.side == leaf.side) | (leaf.side is None))


def leaf_map(leaf, world):
    grid, entities = world.grid, world.entities
    if isinstance(leaf, spatial.Influence):
        radii = leaf.radius * entities.attributes.get(leaf.radius_by, 1)
        weights = chosen(leaf, entities) * entities.attributes.get(leaf.weight, 1)
        return stamped(grid, entities.points, radii, weights, leaf.falloff)
    if isinstance(leaf, spatial.Distance):
        points = entities.points[chosen(leaf, entities)]
        diagonal = np.full(grid.shape, math.hypot(*grid.shape) * grid.cell_size)
        return nearest(grid, points) if len(points) else diagonal
    if isinstance(leaf, spatial.Input):
        return 1.0 * world.input(leaf.key)
    return (
        1.0 * world.terrain
        if isinstance(leaf, spatial.Terrain)
        else np.full(grid.shape, leaf.value)
    )


def meaning(node, world):
    maps = [meaning(child, world) for child in node.children]
    rules = {
        spatial.Sum: lambda: np.tensordot(node.weights, maps, 1),
        spatial.Product: lambda: np.prod(maps, axis=0),
        spatial.Minimum: lambda: np.min(maps, axis=0),
        spatial.Maximum: lambda: np.max(maps, axis=0),
        spatial.Smooth: lambda: smoothed(maps[0], node.radius, node.passes),
        spatial.Normalise: lambda: (maps[0] - maps[0].min()) / np.ptp(maps[0]),
        spatial.Threshold: lambda: 1.0 * (maps[0] >= node.level),
    }
    return rules[type(node)]() if maps else leaf_map(node, world)
