"""A tiny land game whose soldiers learn to flank.

Three guns face west, and can fire only into a cone ahead. Five soldiers must reach them. Nothing
says "go round": the soldiers take the cheapest path over an influence map tree, and `tune` finds
the tree's genes. Usage: python flank.py [GAMES]
"""

import sys
from typing import Any, NamedTuple

import numpy as np

import searoom
from searoom import spatial
from searoom.spatial import Entities, Gene, Influence, Terrain, World

OPEN = spatial.terrain_from_rows("""
    ..............................
    ..............................
    ..............................
    ........##....................
    ........##....................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ...........###................
    ...........###................
    ..............................
    ..............................
    ..............................
    ..............................
""")
TURNS, GUN_RANGE, GUN_DAMAGE = 45, 8, 0.35

# The soldiers do not know the guns' cone. They imagine a danger somewhere near each gun.
OFFSET = Gene("offset", -8, 8)
DANGER = Influence(kind="imagined", radius=Gene("radius", 0, 12, default=0)).named("danger")
COST = 1 + Gene("fear", 0, 30, default=0) * DANGER * Terrain()


class Game(NamedTuple):
    health: float  # of all soldiers, at the end
    guns_left: int
    turns: int
    tracks: np.ndarray  # [turn, soldier, row or column]
    guns: np.ndarray
    first_map: np.ndarray


def cost_map(parameters: dict[str, Any], guns: np.ndarray) -> np.ndarray:
    imagined = guns[:, ::-1] + (parameters["offset"], 0)  # cells are (row, column), points (x, y)
    world = World(OPEN.shape, Entities(imagined, kind="imagined"), terrain=OPEN)
    return np.where(OPEN, COST.evaluate(world, parameters), np.inf)


def fire(guns: np.ndarray, soldiers: np.ndarray, health: np.ndarray) -> None:
    """Each gun hits the nearest soldier in its cone."""
    for gun in guns:
        down, west = (gun - soldiers).T
        in_cone = (np.abs(down) <= west) & (west <= GUN_RANGE) & (health > 0)
        if in_cone.any():
            target = np.where(in_cone, west, np.inf).argmin()
            health[target] = max(health[target] - GUN_DAMAGE, 0)


def play(parameters: dict[str, Any], seed: int) -> Game:
    random = np.random.default_rng(seed)
    placed = np.array([[9, 21], [11, 21], [13, 21]]) + random.integers(-1, 2, (3, 2))
    soldiers = np.column_stack([random.integers(7, 16, 5), random.integers(0, 3, 5)])
    guns, health, tracks = placed, np.ones(5), [soldiers]
    field = spatial.distance_field(cost_map(parameters, guns), guns)
    while len(guns) and health.any() and len(tracks) <= TURNS:
        soldiers = np.where(health[:, None] > 0, field.step_from(soldiers), soldiers)
        tracks.append(soldiers)
        gaps = np.abs(guns[:, None] - soldiers[health > 0]).max(axis=2).min(axis=1)
        if (gaps <= 1).any():  # a soldier beside a gun takes it, and all plan again
            guns = guns[gaps > 1]
            field = spatial.distance_field(cost_map(parameters, guns), guns)
        fire(guns, soldiers, health)
    first_map = cost_map(parameters, placed)
    return Game(health.sum(), len(guns), len(tracks) - 1, np.array(tracks), placed, first_map)


def score(parameters: dict[str, Any], seed: int) -> float:
    """Guns taken count most, then health, then speed."""
    game = play(parameters, seed)
    return game.health - 2 * game.guns_left - 0.02 * game.turns


def draw(before: Game, after: Game) -> None:
    from matplotlib import pyplot

    figure, panels = pyplot.subplots(1, 2, figsize=(11, 3.9), layout="constrained")
    for axes, name, game in zip(panels, ("No fear", "Tuned"), (before, after), strict=True):
        title = (
            f"{name}: {3 - game.guns_left} of 3 guns taken, {game.health / 5:.0%} of health left"
        )
        guns, track = game.guns[:, ::-1], game.tracks[:, 0]
        spatial.plot_map(game.first_map, path=track, points=guns, title=title, axes=axes)
    figure.savefig("flank.png")


if __name__ == "__main__":
    result = searoom.tune([COST, OFFSET], score, games=int(sys.argv[1]) if sys.argv[1:] else 1000)
    print(f"untuned  {result.untuned_score}\ntuned    {result.score}")
    print(COST.bind(result.parameters), f"  offset = {result.parameters['offset']:.2f}", sep="\n")
    draw(play({"offset": 0}, 1), play(result.parameters, 1))
