"""A sensitivity sweep: the claims judged again with one choice changed, and its figure."""

import itertools
import operator
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from searoom.analysis.claims import GRADES, Claim, Variant
from searoom.analysis.figures import INK, new_figure

COLOURS = {"holds": "#6cc5a1", "partly": "#f3d36b", "fails": "#e8906a"}
# For readers who cannot tell the colours apart.
MARKS = {"holds": "+", "partly": "~", "fails": "−"}
ROW_INCHES = 0.21


def sweep_rows(variants: Sequence[Variant]) -> list[Mapping[str, Any]]:
    facts = "claim", "verdict", "grade", "measured"
    return [
        {"choice": variant.choice, "value": variant.value}
        | {fact: getattr(claim, fact) for fact in facts}
        for variant in variants
        for claim in variant.claims
    ]


def sweep_figure(variants: Sequence[Variant]) -> Figure:
    """Draw a row for each variant, under its choice's name, and a column for each claim."""
    lines: list[str | Variant] = []
    for choice, group in itertools.groupby(variants, operator.attrgetter("choice")):
        lines += [choice, *group]
    figure = new_figure(ROW_INCHES * len(lines) + 1.2)
    axes = figure.add_subplot()
    for row, line in enumerate(lines):
        for column, claim in enumerate(() if isinstance(line, str) else line.claims):
            _draw_cell(axes, column, row, claim)
    _label(axes, lines, len(variants[0].claims))
    keys = [Patch(color=COLOURS[one], label=f"{MARKS[one]} {one}") for one in GRADES]
    keys.append(Patch(facecolor="none", edgecolor=INK, label="? undecided"))
    figure.legend(handles=keys, loc="outside lower center", ncols=2, frameon=False, labelcolor=INK)
    return figure


def _draw_cell(axes: Axes, column: int, row: int, claim: Claim) -> None:
    """An undecided claim's cell is pale, and shared among the grades that remain possible."""
    width, is_decided = 0.92 / len(claim.possible), claim.verdict != "undecided"
    for place, one in enumerate(claim.possible):
        corner = column - 0.46 + place * width, row - 0.44
        paint = {"facecolor": COLOURS[one], "alpha": 1 if is_decided else 0.45, "linewidth": 0}
        axes.add_patch(Rectangle(corner, width, 0.88, **paint))  # type: ignore[arg-type]
    axes.text(column, row, MARKS.get(claim.verdict, "?"), ha="center", va="center_baseline")


def _label(axes: Axes, lines: Sequence[str | Variant], claims: int) -> None:
    axes.set(xlim=(-0.5, claims - 0.5), ylim=(len(lines) - 0.5, -0.5))
    axes.set_xticks(range(claims), [str(number + 1) for number in range(claims)])
    axes.set_yticks(range(len(lines)), [getattr(line, "value", str(line)) for line in lines])
    for label, line in zip(axes.get_yticklabels(), lines, strict=True):
        label.set_fontweight("bold" if isinstance(line, str) else "normal")
    axes.set_xlabel("Claim", color=INK)
    axes.xaxis.set_label_position("top")
    axes.tick_params(colors=INK, length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
