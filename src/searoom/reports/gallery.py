"""The winners that `explore` found: which of them truly differ, and the page that shows them."""

import functools
import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self, runtime_checkable

import numpy as np

from searoom._words import count_of
from searoom.arena.replay import Replay
from searoom.evolution.map_elites import Descriptor
from searoom.reports.intervals import WinRate
from searoom.reports.pages import render_page

MAX_TACTICS = 8
# The least that a tactic must surely win to be shown, if any does.
RELIABLE = 0.6
# Degrees of difference between two ways. The gallery takes those that differ most first.
DEGREES = (4, 3, 2, 1)


@dataclass(frozen=True)
class Way:
    """One of the search's elites, and a typical win of its."""

    document: dict[str, object]
    record: WinRate  # in the search
    traits: dict[str, float]  # that win's value of each descriptor
    niche: tuple[int, ...]  # their bins
    watch: Callable[[], Replay]

    @functools.cached_property
    def replay(self) -> Replay:
        return self.watch()

    @property
    def is_won(self) -> bool:
        """Against a player whose chance we cannot seed, a win may not come again."""
        return self.replay.winner == 0

    @property
    def name(self) -> str:
        words = ", ".join(f"{_spoken(name)} {_figure(at)}" for name, at in self.traits.items())
        return words[0].upper() + words[1:]

    def differs(self, other: Self, degree: int) -> bool:
        return bool(np.abs(np.subtract(self.niche, other.niche)).max() >= degree)


@dataclass(frozen=True)
class FoundTactic:
    name: str
    player: Path
    replay: Path
    win_rate: float  # on fresh games
    low: float  # its 95% interval
    high: float
    traits: dict[str, float]  # this and the next two are of the replay's game
    tactics: dict[str, str]
    plan: dict[str, str]


@dataclass(frozen=True)
class Exploration:
    run: Path  # the folder
    page: Path
    scenario: str
    seed: int
    games: int
    digest: str
    jitter: float
    fresh_games: int  # for each tactic
    summary: str
    tactics: list[FoundTactic]  # the most often won first


class Gallery:
    """Tells ways apart by their descriptors alone. A game that knows more has a subclass."""

    way: ClassVar[type[Way]] = Way
    template: ClassVar[str | Path] = "winners.html"
    ways_words: ClassVar[str] = "to win"  # as in "3 different ways to win"
    watched_games: ClassVar[int] = 12  # among which each elite's typical win is sought

    def __init__(self, descriptors: Mapping[str, Descriptor]) -> None:
        self.descriptors = descriptors

    def pick(self, ways: Sequence[Way]) -> list[Way]:
        """Take the surest of those that differ most, and then of those that differ less."""
        ranked = sorted(ways, key=lambda way: -way.record.low)
        ranked = [way for way in ranked if way.record.low >= RELIABLE] or ranked
        picked: list[Way] = []
        for degree, way in itertools.product(DEGREES, ranked):
            is_new = len(picked) < MAX_TACTICS and all(way.differs(one, degree) for one in picked)
            if is_new and way.is_won:
                picked.append(way)
        return picked

    def summary(self, rates: Sequence[float], games: int, wins_seen: int, jitter: float) -> str:
        """A search proves no opponent safe, so the words claim no more than was tried."""
        searched = count_of(games, "game")
        if not rates:
            flukes = f" {wins_seen:,} of them were won, but by no tactic that held up."
            found = f"Winning tactics: none found in {searched}.{flukes if wins_seen else ''}"
            return f"{found} {self.advice(jitter)}"
        ways = "1 way" if len(rates) == 1 else f"{len(rates)} different ways"
        caveat = "" if max(rates) >= RELIABLE else f", though none wins {RELIABLE:.0%} of its games"
        return f"{ways} {self.ways_words}, found in {searched}{caveat}."

    def advice(self, jitter: float) -> str:
        """Say what to do when no way was found."""
        return "A longer search may find one."

    def pictures(
        self, shown: Sequence[Way], ways: Sequence[Way], start: Callable[[], Replay]
    ) -> dict[str, Any]:
        """Return what the template draws: here, all `ways` on a grid of the first two descriptors.

        `shown` are the published ones, and `start` records a game from the starts as written.
        """
        axes = [_axis(name, descriptor) for name, descriptor in self.descriptors.items()]
        across, down, *_ = [*axes, {"name": "", "bins": [""]}]
        ranked = sorted(ways, key=lambda way: way.record.rate)
        numbers: dict[tuple[int, ...], list[int]] = {}
        for number, way in enumerate(shown, start=1):
            numbers.setdefault(_cell(way), []).append(number)
        return {
            "across": across,
            "down": down,
            "rates": {_cell(way): way.record.rate for way in ranked},
            "numbers": numbers,
            "results": [way.replay.result for way in shown],
        }

    def render(self, result: Exploration, opponent: str, pictures: Mapping[str, Any]) -> str:
        return render_page(
            self.template,
            title=result.scenario,
            links={},
            result=result,
            opponent=opponent,
            **pictures,
        )


@runtime_checkable
class HasGallery(Protocol):
    """A game that has its own ways to name, tell apart and draw what `explore` finds."""

    def gallery(self) -> Gallery: ...


def _axis(name: str, descriptor: Descriptor) -> dict[str, Any]:
    edges = map(_figure, np.linspace(descriptor.low, descriptor.high, descriptor.bins + 1))
    return {"name": _spoken(name), "bins": list(map(" to ".join, itertools.pairwise(edges)))}


def _cell(way: Way) -> tuple[int, ...]:
    return (*way.niche, 0)[:2]


def _spoken(name: str) -> str:
    return name.replace("_", " ")


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
