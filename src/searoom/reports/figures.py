"""The report's charts, as SVG. They hold no text of the user's: the page has the legends."""

import dataclasses
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import cast

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter
from numpy.typing import ArrayLike

from searoom.reports.comparison import Comparison
from searoom.reports.lines import Line, draw_lines
from searoom.reports.summary import Checkpoint, Curves

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
INK = "#24384a"
# Every chart is this wide, so that its 10-point labels are over 11 pixels high on a phone.
INCHES = 4.2
HEIGHT = 2.6
NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


def colour_of(place: int) -> str:
    return COLOURS[place % len(COLOURS)]


def win_rate_chart(coloured: Iterable[tuple[str, Curves]]) -> Markup:
    axes = _new_axes("Training games won", is_share=True)
    _draw_pairs(axes, [(colour, c.games, c.best_wins, c.mean_wins) for colour, c in coloured])
    return _as_svg(axes)


def fitness_chart(coloured: Iterable[tuple[str, Curves]], label: str) -> Markup:
    axes = _new_axes(label)
    _draw_pairs(axes, [(colour, c.games, c.best_fitness, c.mean_fitness) for colour, c in coloured])
    return _as_svg(axes)


def lines_chart(games: ArrayLike, lines: Iterable[ArrayLike], label: str, is_share: bool) -> Markup:
    axes = _new_axes(label, is_share=is_share)
    draw_lines(axes, [Line(games, line, colour_of(place)) for place, line in enumerate(lines)])
    return _as_svg(axes)


def history_chart(history: Sequence[Checkpoint]) -> Markup:
    axes = _new_axes("Fresh games won", is_share=True)
    games, rate, low, high = zip(*map(dataclasses.astuple, history), strict=True)
    draw_bands(axes, [(Line(games, rate, colour_of(0)), low, high)])
    return _as_svg(axes)


def mix_chart(games: ArrayLike, shares: Sequence[ArrayLike]) -> Markup:
    axes = _new_axes("Share of the value made", is_share=True)
    axes.stackplot(games, *shares, colors=list(map(colour_of, range(len(shares)))), linewidth=0)
    return _as_svg(axes)


def comparison_chart(comparison: Comparison, colours: Mapping[str, str]) -> Markup:
    """`colours` is by variant."""
    label = "Fresh games won" if comparison.is_share else "Score"
    axes = _new_axes(label, is_share=comparison.is_share)
    bands = [
        (
            Line(entry.games, entry.band.mean, colours[entry.variant]),
            entry.band.low,
            entry.band.high,
        )
        for entry in comparison.entries
    ]
    draw_bands(axes, bands)
    return _as_svg(axes)


def draw_bands(axes: Axes, bands: Sequence[tuple[Line, ArrayLike, ArrayLike]]) -> None:
    """Draw each line in its interval, from low to high."""
    for line, low, high in bands:
        axes.fill_between(line.across, low, high, color=line.colour, alpha=0.18, linewidth=0)
        if np.size(line.across) == 1:  # the band has no width
            axes.vlines(line.across, low, high, color=line.colour, alpha=0.25, linewidth=6)
    draw_lines(axes, [line for line, _, _ in bands])


def new_figure(height: float = HEIGHT) -> Figure:
    """Its margins will be fitted to its labels."""
    return Figure(figsize=(INCHES, height), layout="constrained")


def _new_axes(label: str, *, is_share: bool = False) -> Axes:
    if is_share:  # its labels are known, and fitting takes as long as drawing
        axes = Figure(figsize=(INCHES, HEIGHT)).add_axes((0.175, 0.17, 0.795, 0.8))
    else:
        axes = new_figure().add_subplot()
    style_axes(axes, "Games played", label, is_share=is_share)
    return axes


def style_axes(axes: Axes, across: str, up: str, *, is_share: bool) -> None:
    axes.set_xlabel(across, color=INK)
    axes.set_ylabel(up, color=INK)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.locator_params(axis="x", nbins=5, integer=True)
    axes.tick_params(colors=INK, length=0)
    axes.grid(color="#d9dfe2", linewidth=0.7)
    axes.set_axisbelow(True)
    axes.spines[:].set_visible(False)
    if is_share:
        axes.set_ylim(-0.04, 1.04)
        axes.yaxis.set_major_formatter(PercentFormatter(1))


def _draw_pairs(axes: Axes, pairs: Sequence[tuple[str, ArrayLike, ArrayLike, ArrayLike]]) -> None:
    """Each has a colour, games, and the best and the mean after those games."""
    means = [Line(games, mean, colour, is_dashed=True) for colour, games, _, mean in pairs]
    draw_lines(axes, [*means, *(Line(games, best, colour) for colour, games, best, _ in pairs)])


def _as_svg(axes: Axes) -> Markup:
    axes.set_xlim(left=0)
    return as_svg(cast(Figure, axes.figure))


def as_svg(figure: Figure) -> Markup:
    text = io.StringIO()
    # A fixed salt and no date, so that the same run gives the same page.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "searoom"}):
        figure.savefig(text, format="svg", transparent=True, metadata=NO_METADATA)
    kind = "chart" if figure.axes[0].axison else "sea"
    return Markup(f'<svg class="{kind}"{text.getvalue().partition("<svg")[2]}')
