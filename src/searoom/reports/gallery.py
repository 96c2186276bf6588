"""The ways through a defence: which of them truly differ, and the page that shows them."""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from searoom._words import count_of
from searoom.arena.replay import Entity, Replay
from searoom.reports.intervals import WinRate
from searoom.reports.pages import render_page
from searoom.reports.tracks import Track, breach_of, fleet_of, track_of, widest_gap

MAX_TACTICS = 8
# The least that a tactic must surely win to be shown, if any does.
RELIABLE = 0.6
# Tracks differ if they part by this share of the sea's longer side: 4 cells in 32.
APART = 1 / 8


@dataclass(frozen=True)
class Way:
    """One of the search's elites, and a typical win of its."""

    document: dict[str, object]
    record: WinRate  # in the search
    replay: Replay
    traits: dict[str, float]  # of that win

    @functools.cached_property
    def breach(self) -> Track:
        return breach_of(self.replay)

    @functools.cached_property
    def fleet(self) -> Track:
        return fleet_of(self.replay)

    @functools.cached_property
    def names(self) -> list[str]:
        return [tactic.name for tactic in self.replay.tactics if tactic.side == self.replay.winner]

    @property
    def crossing(self) -> tuple[float, float]:
        return self.traits["crossing_x"], self.traits["crossing_y"]

    @property
    def name(self) -> str:
        manner = tactic_name(self.replay)
        posts = [one for one in self.replay.entities if one.side and one.kind == "boat"]
        if not posts:
            return manner
        nearest = min(posts, key=lambda one: _closest(self.breach, one))
        return f"{manner}, past {nearest.name}"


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


def tactic_name(replay: Replay) -> str:
    """Join the names of all that the attackers did."""
    *others, last = [tactic.name for tactic in replay.tactics if tactic.side == 0] or ["plain run"]
    return (f"{', '.join(others)} and {last}" if others else last).capitalize()


def _closest(track: Track, post: Entity) -> float:
    return float(np.linalg.norm(track - (post.x[0], post.y[0]), axis=1).min())


def pick_different(ways: Sequence[Way]) -> list[Way]:
    """Take the surest of those far apart, then of those nearer, then of those unlike in manner."""
    ranked = sorted(ways, key=lambda way: -way.record.low)
    ranked = [way for way in ranked if way.record.low >= RELIABLE] or ranked
    tests: list[Callable[[Way, Way], bool]] = [
        *(functools.partial(_goes_elsewhere, times=times) for times in (2, 1.5, 1)),
        _goes_otherwise,
    ]
    picked: list[Way] = []
    for differs, way in itertools.product(tests, ranked):
        if len(picked) < MAX_TACTICS and all(differs(way, other) for other in picked):
            picked.append(way)
    return picked


def _goes_elsewhere(way: Way, other: Way, times: float = 1) -> bool:
    return widest_gap(way.breach, other.breach) >= times * APART * max(way.replay.size)


def _goes_otherwise(way: Way, other: Way) -> bool:
    """Two names must differ, as one may come and go with the starts."""
    looks_different = widest_gap(way.fleet, other.fleet) >= 1.5 * APART * max(way.replay.size)
    is_unlike = looks_different and len(set(way.names) ^ set(other.names)) > 1
    return is_unlike or _goes_elsewhere(way, other)


def summary_of(rates: Sequence[float], games: int, wins_seen: int, cause: str | None = None) -> str:
    """A search proves no defence safe, so the words claim no more than was tried.

    `cause` is why no tactic was found, if that is known.
    """
    searched = count_of(games, "game")
    if not rates:
        flukes = f" {wins_seen:,} of them were won, but by no tactic that held up." * bool(
            wins_seen
        )
        advice = cause or "A longer search may find one."
        return f"Winning tactics: none found in {searched}.{flukes} {advice}"
    ways = "1 way" if len(rates) == 1 else f"{len(rates)} different ways"
    caveat = "" if max(rates) >= RELIABLE else f", though none wins {RELIABLE:.0%} of its games"
    return f"{ways} through, found in {searched}{caveat}."


def render_gallery(
    result: Exploration, start: Replay, shown: Sequence[Way], ways: Iterable[Way]
) -> str:
    """`shown` are the result's tactics. All `ways` make up the map of leaks, drawn on `start`."""
    from searoom.reports import figures, sea_charts

    leaks = [
        sea_charts.Leak(track_of(way.replay, way.replay.captor or 0), way.crossing, way.record.rate)
        for way in ways
    ]
    chart = sea_charts.leak_chart(start, leaks, [way.crossing for way in shown]) if shown else None
    return render_page(
        "gallery.html",
        title=result.scenario,
        links={},
        result=result,
        charts=[figures.as_svg(sea_charts.tracks_chart(way.replay)) for way in shown],
        leaks=chart and figures.as_svg(chart),
        leak_colours=sea_charts.LEAK_COLOURS,
    )
