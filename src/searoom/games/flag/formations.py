"""The shapes in which generated fleets stand.

A place is (depth, side), in cells: the depth runs from the flag toward the attackers. Formations
are drawn wider than any sea, and the generator drops the places that fall off it.
"""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

Places = NDArray[np.float64]
# Takes a random stream, and the greatest depth at which a defender may stand.
Defence = Callable[[np.random.Generator, float], Places]

HALF_WIDTH = 60


def _line(random: np.random.Generator, depth: float, gap: float, slope: float = 0.0) -> Places:
    sides = np.arange(-HALF_WIDTH, HALF_WIDTH, gap) + random.uniform(0, gap)
    return np.column_stack([depth + slope * sides, sides])


def screen(random: np.random.Generator, deepest: float) -> Places:
    depth, gap, slope = random.uniform([6, 2, -0.4], [deepest, 3, 0.4])
    return _line(random, depth, gap, slope)


def rows(random: np.random.Generator, deepest: float) -> Places:
    depths = np.linspace(random.uniform(4, 6), deepest, random.integers(2, 4))
    return np.concatenate([_line(random, depth, random.uniform(4, 6)) for depth in depths])


def chevron(random: np.random.Generator, deepest: float) -> Places:
    """It points at the attackers, or away from them."""
    places, bend = _line(random, 0, random.uniform(2.5, 3.5)), random.uniform(0.3, 0.8)
    tip, slope = (deepest, -bend) if random.random() < 0.5 else (5, bend)
    places[:, 0] = tip + slope * np.abs(places[:, 1])
    return places


def ring(random: np.random.Generator, deepest: float) -> Places:
    """Sines differ between processors, so the circle is drawn by the tangent of half the angle."""
    radius, gap = random.uniform([5, 2], [min(deepest, 10), 3])
    tangents = np.linspace(-1, 1, round(3 * radius / gap), endpoint=False)
    half = np.column_stack([1 - tangents**2, 2 * tangents]) / (1 + tangents[:, None] ** 2)
    return np.asarray(radius * np.concatenate([half, -half]))


def scatter(random: np.random.Generator, deepest: float) -> Places:
    count = round(deepest * 2 * HALF_WIDTH / random.uniform(18, 30))
    return random.uniform([2, -HALF_WIDTH], [deepest, HALF_WIDTH], (count, 2))


def pickets(random: np.random.Generator, deepest: float) -> Places:
    """Knots of two or three, in two lines."""
    knots = np.concatenate([_line(random, at, random.uniform(7, 9)) for at in (5, deepest)])
    places = np.repeat(knots, random.integers(2, 4), axis=0)
    return places + random.uniform(-1.2, 1.2, places.shape)


def guard(random: np.random.Generator, deepest: float) -> Places:
    """A thin outer line, and a few boats by the flag."""
    near = random.uniform([0, -4], [4, 4], (random.integers(2, 5), 2))
    return np.concatenate([_line(random, deepest, random.uniform(4, 6)), near])


DEFENCES: Mapping[str, Defence] = {
    draw.__name__: draw for draw in (screen, rows, chevron, ring, scatter, pickets, guard)
}


def attackers(random: np.random.Generator, count: int) -> Places:
    """Return places round (0, 0): in a row, in two groups, or anyhow."""
    width = min(3.0 * (count - 1), 16.0)
    sides, depths = np.linspace(-width / 2, width / 2, count), np.zeros(count)
    match random.integers(3):
        case 1:
            sides = sides / 2 + np.where(sides < 0, -4, 4)
        case 2:
            sides, depths = random.uniform(-7, 7, count), random.uniform(-2, 2, count)
    return np.column_stack([depths, sides])
