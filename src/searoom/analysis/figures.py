"""The report's charts, as SVG. They hold no text of the user's: the page has the legends."""

import dataclasses
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import cast

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter
from numpy.typing import ArrayLike

from searoom.analysis.comparison import Comparison
from searoom.analysis.summary import Checkpoint, Curves

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
INK = "#24384a"
NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


def colour_of(place: int) -> str:
    return COLOURS[place % len(COLOURS)]


def win_rate_chart(coloured: Iterable[tuple[str, Curves]]) -> Markup:
    axes = _new_axes("Training games won", is_share=True)
    for colour, curves in coloured:
        _draw_pair(axes, curves.games, curves.best_wins, curves.mean_wins, colour)
    return _as_svg(axes)


def fitness_chart(coloured: Iterable[tuple[str, Curves]], label: str) -> Markup:
    axes = _new_axes(label)
    for colour, curves in coloured:
        _draw_pair(axes, curves.games, curves.best_fitness, curves.mean_fitness, colour)
    return _as_svg(axes)


def lines_chart(games: ArrayLike, lines: Iterable[ArrayLike], label: str, is_share: bool) -> Markup:
    axes = _new_axes(label, is_share=is_share)
    for place, line in enumerate(lines):
        _draw_line(axes, games, line, colour_of(place))
    return _as_svg(axes)


def history_chart(history: Sequence[Checkpoint]) -> Markup:
    axes = _new_axes("Fresh games won", is_share=True)
    games, *band = zip(*map(dataclasses.astuple, history), strict=True)
    _draw_band(axes, games, band, colour_of(0))
    return _as_svg(axes)


def mix_chart(games: ArrayLike, shares: Sequence[ArrayLike]) -> Markup:
    axes = _new_axes("Share of the value made", is_share=True)
    axes.stackplot(games, *shares, colors=list(map(colour_of, range(len(shares)))), linewidth=0)
    return _as_svg(axes)


def comparison_chart(comparison: Comparison, colours: Mapping[str, str]) -> Markup:
    """`colours` is by variant."""
    label = "Fresh games won" if comparison.is_share else "Score"
    axes = _new_axes(label, is_share=comparison.is_share)
    for entry in comparison.entries:
        _draw_band(axes, entry.games, entry.band, colours[entry.variant])
    return _as_svg(axes)


def _draw_band(axes: Axes, games: ArrayLike, band: Iterable[ArrayLike], colour: str) -> None:
    mean, low, high = band
    axes.fill_between(games, low, high, color=colour, alpha=0.18, linewidth=0)
    _draw_line(axes, games, mean, colour)


def _new_axes(label: str, *, is_share: bool = False) -> Axes:
    figure = Figure(figsize=(6.4, 3.4))
    axes = figure.add_axes((0.125, 0.15, 0.85, 0.82))
    style_axes(axes, "Games played", label, is_share=is_share)
    return axes


def style_axes(axes: Axes, across: str, up: str, *, is_share: bool) -> None:
    axes.set_xlabel(across, color=INK)
    axes.set_ylabel(up, color=INK)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.tick_params(colors=INK, length=0)
    axes.grid(color="#d9dfe2", linewidth=0.7)
    axes.set_axisbelow(True)
    axes.spines[:].set_visible(False)
    if is_share:
        axes.set_ylim(-0.02, 1.02)
        axes.yaxis.set_major_formatter(PercentFormatter(1))


def _draw_line(axes: Axes, games: ArrayLike, values: ArrayLike, colour: str) -> None:
    (line,) = axes.plot(games, values, color=colour, linewidth=1.6, markersize=3)
    line.set_marker("o" if len(line.get_xydata()) < 30 else "")  # type: ignore[arg-type]


def _draw_pair(axes: Axes, games: ArrayLike, best: ArrayLike, mean: ArrayLike, colour: str) -> None:
    _draw_line(axes, games, best, colour)
    axes.plot(games, mean, color=colour, linewidth=1, linestyle=(0, (3, 2)), alpha=0.7)


def _as_svg(axes: Axes) -> Markup:
    axes.set_xlim(left=0)
    return as_svg(cast(Figure, axes.figure))


def as_svg(figure: Figure) -> Markup:
    text = io.StringIO()
    # A fixed salt and no date, so that the same run gives the same page.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "searoom"}):
        figure.savefig(text, format="svg", transparent=True, metadata=NO_METADATA)
    return Markup(text.getvalue()[text.getvalue().index("<svg") :])
