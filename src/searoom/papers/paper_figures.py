"""Charts that stand alone as pictures, for reproductions of the papers."""

import io
from collections.abc import Mapping
from typing import NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from searoom.reports.figures import INK, colour_of, draw_bands, new_figure, style_axes
from searoom.reports.intervals import MeanScore
from searoom.reports.lines import Line, draw_lines

# By the name in the legend: [seed, step].
Lines = Mapping[str, NDArray[np.float64]]


def seeds_figure(
    steps: ArrayLike, lines: Lines, labels: tuple[str, str], *, is_share: bool = False
) -> Figure:
    """Draw each line's mean over seeds, in its 95% interval."""
    figure = new_figure(3)
    axes = figure.add_subplot()
    style_axes(axes, *labels, is_share=is_share)
    over_seeds = MeanScore.of_shares if is_share else MeanScore.of
    bands = []
    for place, (name, by_seed) in enumerate(lines.items()):
        means = [over_seeds(column) for column in by_seed.T.tolist()]
        mean, low, high = zip(*((one.mean, one.low, one.high) for one in means), strict=True)
        bands.append((Line(steps, mean, colour_of(place), name), low, high))
    draw_bands(axes, bands)
    _add_legend(axes)
    return figure


class Cycles(NamedTuple):
    """Each seed's wins, to be drawn over what it built."""

    games: ArrayLike
    wins: Lines
    mix: Lines
    first_seed: int = 0

    @property
    def seeds(self) -> int:
        return len(next(iter(self.wins.values())))

    def plate(self) -> Figure:
        """Draw a column for each seed."""
        figure = Figure(figsize=(max(2.6 * self.seeds, 6.4), 5.2), layout="constrained")
        grid = figure.subplots(2, self.seeds, sharex=True, sharey=True, squeeze=False)
        for seed, (upper, lower) in enumerate(grid.T):
            self._draw(seed, upper, lower)
            upper.set_title(f"Seed {self.first_seed + seed}", color=INK, fontsize=10)
        for axes in grid[:, 1:].flat:
            axes.set_ylabel("")
        for axes in grid[:, -1]:
            axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, labelcolor=INK)
        return figure

    def panel(self, seed: int) -> Figure:
        """Draw one seed alone."""
        figure = new_figure(5.4)
        figure.suptitle(f"Seed {self.first_seed + seed}", color=INK)
        self._draw(seed, *figure.subplots(2, sharex=True))
        for axes in figure.axes:
            _add_legend(axes)
        return figure

    def _draw(self, seed: int, upper: Axes, lower: Axes) -> None:
        style_axes(upper, "", "Games won", is_share=True)
        style_axes(lower, "Games played", "Share of the value made", is_share=True)
        lines = [
            Line(self.games, by_seed[seed], colour_of(place), name)
            for place, (name, by_seed) in enumerate(self.wins.items())
        ]
        draw_lines(upper, lines)
        colours = matplotlib.colormaps["viridis_r"](np.linspace(0, 0.9, len(self.mix)))
        shares = [by_seed[seed] for by_seed in self.mix.values()]
        lower.stackplot(self.games, *shares, labels=list(self.mix), colors=colours, linewidth=0)


def _add_legend(axes: Axes) -> None:
    spacing = {"handlelength": 1, "handletextpad": 0.4, "columnspacing": 1, "borderpad": 0}
    axes.legend(
        loc="lower right", bbox_to_anchor=(1, 1), ncols=3, frameon=False, labelcolor=INK, **spacing
    )


def as_png(figure: Figure) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=150, metadata={"Software": None})
    return picture.getvalue()
