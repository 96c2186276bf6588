"""Add sources' influence to a map. Points and radii are in cells."""

import math

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel, large_kernel
from searoom.jit.bits import unsigned

FALLOFFS = ("constant", "linear", "quadratic", "inverse")
CONSTANT, LINEAR, QUADRATIC, INVERSE = range(4)
# A cell exactly on the radius counts, though a change of units may have moved it by a last bit.
EDGE = 1 + 2.0**-44

Floats = NDArray[np.float64]


@large_kernel
def add_stamps(
    values: Floats,
    points: Floats,
    weights: Floats,
    radii: Floats,
    falloff: int,
    cell_size: float,
    spare: Floats,
) -> None:
    """`spare` is memory as long as a row."""
    for source in range(len(points)):
        x, y, weight, radius = points[source, 0], points[source, 1], weights[source], radii[source]
        if weight == 0.0:
            continue
        # Each call has a constant falloff, so that each compiles to a loop with no branch in it.
        if radius < 1e-100 or falloff == CONSTANT:
            add_disc(values, disc_or_cell(x, y, radius), weight, CONSTANT, 1.0, spare)
        elif falloff == LINEAR:
            add_disc(values, (x, y, radius), weight, LINEAR, 1.0 / radius, spare)
        elif falloff == QUADRATIC:
            add_disc(values, (x, y, radius), weight, QUADRATIC, 1.0 / (radius * radius), spare)
        else:
            add_disc(values, (x, y, radius), weight, INVERSE, cell_size, spare)


@kernel
def disc_or_cell(x: float, y: float, radius: float) -> tuple[float, float, float]:
    """A source with no radius marks its own cell."""
    return (np.floor(x + 0.5), np.floor(y + 0.5), 0.5) if radius < 1e-100 else (x, y, radius)


@kernel
def add_disc(
    values: Floats,
    disc: tuple[float, float, float],
    weight: float,
    falloff: int,
    scale: float,
    across: Floats,
) -> None:
    x, y, radius = disc
    reach = reach_of(radius, falloff)
    top, bottom = span(y, reach, values.shape[0])
    left, right = span(x, reach, values.shape[1])
    # A few cells more, which get nothing, are quicker than a vector loop's leftovers.
    width = min((right - left + 3) & -4, values.shape[1] - left)
    for index in range(width):
        across[index] = (left + index - x) * (left + index - x)
    for row in range(top, bottom):
        line, down = values[unsigned(row)], (row - y) * (row - y)
        for index in range(width):
            squared = across[index] + down
            part = weight * share(squared, falloff, scale)
            line[unsigned(left + index)] += part if squared <= reach * reach else 0.0


@large_kernel
def add_stamps_at(
    values: Floats,
    listing: tuple[Floats, NDArray[np.int64]],
    sources: tuple[Floats, Floats, Floats],
    falloff: int,
    cell_size: float,
) -> None:
    """Give some cells what `add_stamps` would, from the same points, weights and radii.

    `listing` has their xs and ys, by rows, and where each row begins among those.
    """
    points, weights, radii = sources
    for source in range(len(points)):
        x, y, weight, radius = points[source, 0], points[source, 1], weights[source], radii[source]
        if weight == 0.0:
            continue
        if radius < 1e-100 or falloff == CONSTANT:
            add_disc_at(values, listing, disc_or_cell(x, y, radius), weight, CONSTANT, 1.0)
        elif falloff == LINEAR:
            add_disc_at(values, listing, (x, y, radius), weight, LINEAR, 1.0 / radius)
        elif falloff == QUADRATIC:
            add_disc_at(values, listing, (x, y, radius), weight, QUADRATIC, 1.0 / (radius * radius))
        else:
            add_disc_at(values, listing, (x, y, radius), weight, INVERSE, cell_size)


@kernel
def add_disc_at(
    values: Floats,
    listing: tuple[Floats, NDArray[np.int64]],
    disc: tuple[float, float, float],
    weight: float,
    falloff: int,
    scale: float,
) -> None:
    (places, starts), (x, y, radius) = listing, disc
    reach = reach_of(radius, falloff)
    top, bottom = span(y, reach, len(starts) - 1)
    first = starts[unsigned(top)]
    for index in range(starts[unsigned(bottom)] - first):
        place = unsigned(first + index)
        across, down = places[0, place] - x, places[1, place] - y
        squared = across * across + down * down
        part = weight * share(squared, falloff, scale)
        values[place] += part if squared <= reach * reach else 0.0


@kernel
def reach_of(radius: float, falloff: int) -> float:
    """The two that fade to 0 leave the edge out, where rounding would leave a crumb."""
    return radius / EDGE if LINEAR <= falloff <= QUADRATIC else radius * EDGE


@kernel
def share(squared: float, falloff: int, scale: float) -> float:
    if falloff == LINEAR:
        return 1.0 - math.sqrt(squared) * scale
    if falloff == QUADRATIC:
        return 1.0 - squared * scale
    if falloff == INVERSE:
        return 1.0 / (1.0 + math.sqrt(squared) * scale)
    return 1.0


@kernel
def contribution(
    distance: float, radius: float, inner: float, falloff: int, cell_size: float
) -> float:
    """Return what a source of weight 1 adds at a distance, with the edges of `add_disc`.

    A radius of 0 gives 1 at a distance of 0, which is what to pass for the source's own cell.
    """
    if distance * EDGE < inner or distance == math.inf:
        return 0.0
    if radius < 1e-100:
        return 1.0 if distance == 0.0 else 0.0
    if falloff in (LINEAR, QUADRATIC):
        part = distance / radius
        faded = 1.0 - (part if falloff == LINEAR else part * part)
        return faded if distance * EDGE <= radius else 0.0
    if distance > radius * EDGE:
        return 0.0
    return 1.0 / (1.0 + distance * cell_size) if falloff == INVERSE else 1.0


@kernel
def span(centre: float, reach: float, length: int) -> tuple[int, int]:
    """Return the range of indices within `reach`, clipped before it can overflow an integer."""
    first = min(max(np.ceil(centre - reach), 0.0), float(length))
    return int(first), int(max(min(np.floor(centre + reach) + 1.0, float(length)), first))
