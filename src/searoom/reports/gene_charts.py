"""Small charts of score against a gene's value, laid out for a template to draw.

A page may hold a thousand, which Matplotlib would take a minute over. Places are in percent.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from searoom.evolution.method import Floats
from searoom.genes import Choice, Gene
from searoom.reports.candidates import share_of
from searoom.reports.importance import GeneEffect

# A longer choice shows its best and its worst options.
MOST_OPTIONS = 12
# What fits under a chart on a phone.
MOST_LETTERS = 24


class Tick(NamedTuple):
    place: float
    label: str


class Dot(NamedTuple):
    across: float
    mean: float
    low: float
    high: float


class GeneChart(NamedTuple):
    effect: GeneEffect
    dots: list[Dot]
    line: list[tuple[float, float]]
    ticks: list[Tick]  # of a number's scale
    options: list[str]  # of a choice, one for each dot
    options_left_out: int


class GeneCharts:
    """All share one scale of scores, so that a gene with no effect looks flat."""

    def __init__(self, effects: Sequence[GeneEffect]) -> None:
        scores = np.concatenate([_scores_to_show(effect) for effect in effects])
        low, high = scores.min(initial=0), scores.max(initial=0)
        room = (high - low) / 8 or 1
        self._low, self._high = low - room, high + room
        ticks = _round_numbers(self._low, self._high)
        labels = [f"{tick:+.3g}" if tick else "0" for tick in ticks]
        self.ticks = list(map(Tick, self._places(ticks), labels))
        self.charts = list(map(self._chart, effects))

    def _places(self, scores: Floats) -> list[float]:
        return _percent(share_of(self._low, self._high, scores, log=False))

    def _chart(self, effect: GeneEffect) -> GeneChart:
        gene, (shares, means, margins) = effect.tried.gene, effect.points
        margins = np.nan_to_num(margins, nan=self._high - self._low)
        heights = map(self._places, (means, means - margins, means + margins))
        dots = list(map(Dot, _percent(shares), *heights))
        if isinstance(gene, Choice):
            ranked, half = np.argsort(-means, kind="stable"), MOST_OPTIONS // 2
            is_long = len(dots) > MOST_OPTIONS
            shown = [*ranked[:half], *ranked[-half:]] if is_long else range(len(dots))
            options = [str(gene.options[round(shares[n] * (gene.value_count - 1))]) for n in shown]
            left_out = len(dots) - len(shown)
            return GeneChart(effect, [dots[n] for n in shown], [], [], options, left_out)
        line = []
        if effect.line:
            line = list(zip(_percent(effect.line[0]), self._places(effect.line[1]), strict=True))
        return GeneChart(effect, dots, line, _value_ticks(gene), [], 0)


def _scores_to_show(effect: GeneEffect) -> Floats:
    """The mean of a game or two should not stretch every chart."""
    _, means, margins = effect.points
    line = effect.line[1] if effect.line else np.empty(0)
    return np.append(means if np.isnan(margins).all() else means[~np.isnan(margins)], line)


def _value_ticks(gene: Gene) -> list[Tick]:
    values = np.array([gene.low, gene.high], float)
    if gene.log:
        powers = range(math.ceil(math.log10(gene.low)), math.floor(math.log10(gene.high)) + 1)
        if len(powers) > 1:
            values = 10.0 ** np.array(powers[:: math.ceil(len(powers) / 4)])
    elif gene.value_count <= 5:
        values = np.linspace(gene.low, gene.high, gene.value_count)
    else:
        values = _round_numbers(gene.low, gene.high, is_whole=gene.whole)
    if len(values) < 2 or sum(len(f"{value:.10g}") for value in values) > MOST_LETTERS:
        values = np.array([gene.low, gene.high], float)
    places = _percent(share_of(gene.low, gene.high, values, log=gene.log))
    return [Tick(place, f"{value:.7g}") for place, value in zip(places, values, strict=True)]


def _round_numbers(low: float, high: float, *, is_whole: bool = False) -> Floats:
    locator = MaxNLocator(4, steps=[1, 2, 5, 10], integer=is_whole)
    ticks, slack = np.asarray(locator.tick_values(low, high)), (high - low) * 1e-9
    ticks = np.where(np.abs(ticks) < slack, 0, ticks)
    return ticks[(ticks >= low - slack) & (ticks <= high + slack)]


def _percent(shares: Floats) -> list[float]:
    return list((100 * shares.clip(0, 1)).round(1).tolist())
