"""Draw maps and trees. Matplotlib is loaded only when something is drawn."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from searoom.errors import InputError
from searoom.spatial import _checks
from searoom.spatial._cell_drawing import draw_hexes, draw_squares, path_line, wrapped_points
from searoom.spatial.grid import Grid, grid_of
from searoom.spatial.movement import is_hex
from searoom.spatial.paths import Path
from searoom.spatial.tree import nodes
from searoom.spatial.tree.explanation import Explanation
from searoom.spatial.tree.formula import settings, shown
from searoom.spatial.zoner import Objective

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.cm import ScalarMappable
    from matplotlib.figure import Figure

INK, BLOCKED = "#14212e", "#8a8578"
MAX_NUMBERED_OBJECTIVES = 30
MAX_DRAWN_NODES = 100
# The side of a node's map, and the room that it takes with its title, in inches.
TILE, TILE_WIDTH, TILE_GAP = 1.6, 2.0, 1.15


def plot_map(
    values: ArrayLike,
    *,
    grid: Grid | None = None,
    terrain: ArrayLike | None = None,
    path: Path | ArrayLike | None = None,
    objectives: Sequence[Objective] = (),
    points: ArrayLike | None = None,
    title: str | None = None,
    axes: Axes | None = None,
) -> Figure:
    """Draw a map with a path of cells, objectives by rank, and `points`. Return its figure."""
    array = _checks.any_map("values", values)
    grid = grid_of(array.shape, grid)
    if isinstance(path, Path):
        _check_steps(path, grid)
    axes = axes or _new_figure(6.4, 5.2, "constrained").add_subplot()
    image = _draw_values(axes, array, grid, terrain)
    axes.figure.colorbar(image, ax=axes, shrink=0.8)
    if points is not None:
        spots = wrapped_points(grid, _checks.pairs("points", points).reshape(-1, 2))
        axes.scatter(
            spots[:, 0],
            spots[:, 1],
            marker="^",
            s=30,
            color="white",
            edgecolors=INK,
            linewidths=0.9,
        )
    if path is not None:
        _draw_path(axes, grid, path.cells if isinstance(path, Path) else path)
    _draw_objectives(axes, [objectives] if isinstance(objectives, Objective) else objectives)
    axes.set(xlabel="x", ylabel="y")
    axes.set_title(title or "", parse_math=False)
    return axes.get_figure(root=True)  # type: ignore[return-value]


def plot_tree(explanation: Explanation) -> Figure:
    """Draw every node's map from `tree.explain(world)`, with the root at the top."""
    if not isinstance(explanation, Explanation):
        raise InputError("plot_tree takes what `tree.explain(world)` returns.")
    tree, world = explanation.tree, explanation.world
    if tree.size > MAX_DRAWN_NODES:
        raise InputError(
            f"{tree.size} nodes are over the limit of {MAX_DRAWN_NODES} for a picture."
        )
    height = TILE * min(max(world.grid.shape[0] / world.grid.shape[1], 0.25), 1.0)
    centres = _lay_out(explanation, height + TILE_GAP)
    figure = _new_figure(
        centres[:, 0].max() + TILE_WIDTH / 2, tree.depth * (height + TILE_GAP) - 0.2
    )
    inches = figure.get_size_inches()
    centres[:, 1] = inches[1] - 0.6 - height / 2 - centres[:, 1]
    for index, node in enumerate(explanation.nodes):
        corner, values = centres[index] - (TILE / 2, height / 2), explanation.maps[index]
        axes = figure.add_axes((*corner / inches, *(TILE, height) / inches))
        _draw_values(axes, values, world.grid, world.terrain)
        axes.set(xticks=[], yticks=[])
        axes.set_title(_title(node), fontsize=8, pad=3, parse_math=False)
        axes.set_xlabel(f"{values.min():.3g} to {values.max():.3g}", fontsize=7, labelpad=2)
        weights = node.weights if isinstance(node, nodes.Sum) else [1] * len(node.children)
        for child, weight in zip(explanation.children_of(index), weights, strict=True):
            ends = centres[index] - (0, height / 2 + 0.18), centres[child] + (0, height / 2 + 0.5)
            _draw_branch(figure, np.array(ends), weight)
    return figure


def _new_figure(width: float, height: float, layout: str | None = None) -> Figure:
    from matplotlib import pyplot

    return pyplot.figure(figsize=(width, height), layout=layout)


def _draw_values(axes: Axes, values: Any, grid: Grid, terrain: ArrayLike | None) -> ScalarMappable:
    """Use colour-blind-safe scales on which 0 is pale, positive is red and negative is blue."""
    from matplotlib import colormaps
    from matplotlib.colors import Normalize

    visible = np.isfinite(values)
    if terrain is not None:
        visible &= _checks.open_cells("terrain", terrain, grid.shape)
    least, most = (
        (float(values[visible].min()), float(values[visible].max())) if visible.any() else (0, 0)
    )
    if least == most:  # flat ground is pale, unless it stands out from its walls, as terrain does
        least = float(np.min(1.0 * values, initial=least, where=np.isfinite(values)))
    if least < 0 < most:
        scale, least, most = "RdBu_r", min(least, -most), max(most, -least)
    else:
        scale, most = "Blues_r" if least < 0 else "OrRd", most if most > least else least + 1
    colours = {"cmap": colormaps[scale].with_extremes(bad=BLOCKED), "norm": Normalize(least, most)}
    draw = draw_hexes if is_hex(grid.lattice) else draw_squares
    image = draw(axes, np.where(visible, values, np.nan), grid, colours)
    axes.autoscale(False)
    return image


def _check_steps(path: Path, grid: Grid) -> None:
    points = grid.point_of(path.cells)
    # A step is at most √2 cells long, and what is no step is at least 2.
    too_long = grid.distance(points[:-1], points[1:]) > 1.5 * grid.cell_size
    if too_long.any():
        here, there = map(tuple, path.cells[too_long.argmax() :][:2].tolist())
        raise InputError(
            f"path: goes from {here} to {there}, which is no step with moves={grid.moves!r} and "
            f"wrap={grid.wrap!r}. Find it with moves=grid, and draw it with grid=grid."
        )


def _draw_path(axes: Axes, grid: Grid, cells: ArrayLike) -> None:
    x, y = path_line(grid, _checks.pairs("cells", cells).reshape(-1, 2)).T
    axes.plot(x, y, color="white", linewidth=3.6, solid_capstyle="round")
    axes.plot(x, y, color=INK, linewidth=1.6)
    axes.plot(
        x[:1], y[:1], "o", x[-1:], y[-1:], "X", color=INK, markeredgecolor="white", markersize=9
    )


def _draw_objectives(axes: Axes, objectives: Sequence[Objective]) -> None:
    box = {"boxstyle": "circle,pad=0.25", "facecolor": INK, "edgecolor": "white"}
    for rank, objective in enumerate(objectives[:MAX_NUMBERED_OBJECTIVES], start=1):
        x, y = objective.point
        axes.text(x, y, str(rank), color="white", size=8, ha="center", va="center", bbox=box)
    rest = np.reshape([o.point for o in objectives[MAX_NUMBERED_OBJECTIVES:]], (-1, 2))
    axes.scatter(rest[:, 0], rest[:, 1], s=12, color=INK, edgecolors="white")


def _lay_out(explanation: Explanation, level_height: float) -> Any:
    """Return each node's inches across and below the root: leaves in turn, parents midway."""
    centres, leaves = np.zeros((len(explanation.nodes), 2)), 0
    for index, node in enumerate(explanation.nodes):
        children = explanation.children_of(index)
        leaves += not children
        centres[index, 0] = centres[children, 0].mean() if children else (leaves - 0.5) * TILE_WIDTH
        centres[index - node.size + 1 : index, 1] += level_height
    return centres


def _title(node: nodes.Tree) -> str:
    text = " ".join([type(node).__name__.lower(), *settings(node)])
    lines = [textwrap.shorten(node.name, 30, placeholder="…")] if node.name else []
    return "\n".join(lines + textwrap.wrap(text, 30, max_lines=3 - len(lines), placeholder="…"))


def _draw_branch(figure: Figure, ends: Any, weight: Any) -> None:
    from matplotlib.lines import Line2D

    inches = figure.dpi_scale_trans
    figure.add_artist(Line2D(*ends.T, color=INK, linewidth=0.8, transform=inches))
    if weight != 1:
        x, y = ends[0] * 0.35 + ends[1] * 0.65
        box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        text = f"× {shown(weight)}"
        figure.text(x, y, text, size=8, ha="center", va="center", bbox=box, transform=inches)
