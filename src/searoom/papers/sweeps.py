"""A sensitivity sweep: the claims judged again with one choice changed, and its figure."""

import itertools
import operator
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from searoom.papers.claims import GRADES, Claim, Variant
from searoom.reports.figures import INK, new_figure

COLOURS = {"holds": "#6cc5a1", "partly": "#f3d36b", "fails": "#e8906a"}
# For readers who cannot tell the colours apart.
MARKS = {"holds": "+", "partly": "~", "fails": "−"}
PALE = 0.4
ROW_INCHES = 0.21


def sweep_rows(variants: Sequence[Variant]) -> list[Mapping[str, Any]]:
    facts = "claim", "verdict", "grade", "measured"
    return [
        {"choice": variant.choice, "value": variant.value}
        | {fact: getattr(claim, fact) for fact in facts}
        for variant in variants
        for claim in variant.claims
        if claim is not None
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
            if claim is not None:
                _draw_cell(axes, column, row, claim)
    _label(axes, lines, len(variants[0].claims))
    keys = [Patch(color=COLOURS[one], label=f"{MARKS[one]} {one}") for one in GRADES]
    keys.append(Patch(color=to_rgba(INK, 0.12), linewidth=0, label="? pale: undecided"))
    figure.legend(handles=keys, loc="outside lower center", ncols=2, frameon=False, labelcolor=INK)
    return figure


def _draw_cell(axes: Axes, column: int, row: int, claim: Claim) -> None:
    """An undecided claim shows its measured grade, pale and with a question mark."""
    is_decided = claim.verdict != "undecided"
    colour = to_rgba(COLOURS[claim.grade], 1 if is_decided else PALE)
    axes.add_patch(Rectangle((column - 0.46, row - 0.44), 0.92, 0.88, color=colour, linewidth=0))
    mark = MARKS[claim.grade] + ("" if is_decided else "?")
    axes.text(column, row, mark, ha="center", va="center_baseline", color=INK)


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
