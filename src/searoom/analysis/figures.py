"""The report's charts, as SVG."""

import io
from collections.abc import Sequence
from typing import cast

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter
from numpy.typing import ArrayLike

from searoom.analysis.summary import RunSummary

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
INK = "#24384a"
NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


def colour_of(place: int) -> str:
    return COLOURS[place % len(COLOURS)]


def win_rate_chart(runs: Sequence[RunSummary]) -> str:
    axes = _new_axes("Training games won")
    for place, run in enumerate(runs):
        _draw_pair(axes, run, run.curves.best_wins, run.curves.mean_wins, colour_of(place))
    axes.set_ylim(-0.02, 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return _as_svg(axes)


def fitness_chart(runs: Sequence[RunSummary], scale: str) -> str:
    """Draw the runs whose fitness is on this scale."""
    axes = _new_axes("Score" if scale.startswith("Score") else "Fitness")
    for place, run in enumerate(runs):
        if run.fitness_scale == scale:
            curves = run.curves
            _draw_pair(axes, run, curves.best_fitness, curves.mean_fitness, colour_of(place))
    return _as_svg(axes)


def _new_axes(label: str) -> Axes:
    figure = Figure(figsize=(6.4, 3.4))
    axes = figure.add_axes((0.115, 0.15, 0.86, 0.82))
    axes.set_xlabel("Games played", color=INK)
    axes.set_ylabel(label, color=INK)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.tick_params(colors=INK, length=0)
    axes.grid(color="#d9dfe2", linewidth=0.7)
    axes.spines[:].set_visible(False)
    return axes


def _draw_pair(axes: Axes, run: RunSummary, best: ArrayLike, mean: ArrayLike, colour: str) -> None:
    marker = "o" if len(run.curves.games) < 30 else ""
    axes.plot(run.curves.games, best, color=colour, linewidth=1.6, marker=marker, markersize=3)
    axes.plot(run.curves.games, mean, color=colour, linewidth=1, linestyle=(0, (3, 2)), alpha=0.7)


def _as_svg(axes: Axes) -> str:
    axes.set_xlim(left=0)
    figure, text = cast(Figure, axes.figure), io.StringIO()
    # A fixed salt and no date, so that the same run gives the same page.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "searoom"}):
        figure.savefig(text, format="svg", transparent=True, metadata=NO_METADATA)
    return text.getvalue()[text.getvalue().index("<svg") :]
