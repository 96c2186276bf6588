"""A picture of a defence, and of what `harden` changed in it."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from searoom.arena.placements import Change
from searoom.arena.replay import Replay
from searoom.games.flag.charts import FIRE, tracks_chart


def change_chart(start: Replay, changes: Sequence[Change]) -> Figure:
    """Ring each boat that changed, and join it to where it was."""
    figure = tracks_chart(start)
    (axes,) = figure.axes
    for change in changes:
        axes.plot(*change.at, marker="o", markersize=24, mfc="none", mec=FIRE, mew=1.6, zorder=4)
        if change.was_at:
            line = zip(change.was_at, change.at, strict=True)
            axes.plot(*line, ":o", color=FIRE, linewidth=1.2, markersize=4, markevery=[0], zorder=4)
    return figure
