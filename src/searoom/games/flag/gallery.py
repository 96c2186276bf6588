"""The gallery of ways through a defence: tracks tell them apart, and a map shows the leaks."""

import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from searoom.arena.replay import Replay
from searoom.evolution.map_elites import Descriptor
from searoom.games.flag.naming import RULES, definition
from searoom.games.flag.state import ATTACKERS, DEFENDERS
from searoom.games.flag.tracks import (
    Track,
    boats_of,
    breach_of,
    captor_of,
    fleet_of,
    track_of,
    widest_gap,
)
from searoom.reports.gallery import Gallery, Way

# Tracks differ if they part by this share of the sea's longer side: 4 cells in 32.
APART = 1 / 8
# How many times that they must part, by the degree of difference.
TIMES_APART = {4: 2, 3: 1.5, 2: 1, 1: 1}


class WayThrough(Way):
    @functools.cached_property
    def breach(self) -> Track:
        return breach_of(self.replay)

    @functools.cached_property
    def fleet(self) -> Track:
        return fleet_of(self.replay)

    @functools.cached_property
    def names(self) -> list[str]:
        tactics = self.replay.plans.tactics if self.replay.plans else []
        return [one.name for one in tactics if one.side == ATTACKERS]

    @property
    def name(self) -> str:
        """All that the attackers did, and the defender that the flag-taker passed closest."""
        *others, last = self.names or ["plain run"]
        manner = (f"{', '.join(others)} and {last}" if others else last).capitalize()
        nearest = min(boats_of(self.replay, DEFENDERS), key=self._distance_to, default=None)
        if nearest is None:
            return manner
        return f"{manner}, past {self.replay.pieces[nearest].name}"

    def _distance_to(self, boat: int) -> float:
        return float(np.linalg.norm(self.breach - track_of(self.replay, boat)[0], axis=1).min())

    def differs(self, other: Self, degree: int) -> bool:
        """In the least degree two names will do. One may come and go with the starts."""
        apart = APART * max(self.replay.size)
        if widest_gap(self.breach, other.breach) >= TIMES_APART[degree] * apart:
            return True
        is_unlike = degree == 1 and len(set(self.names) ^ set(other.names)) > 1
        return is_unlike and widest_gap(self.fleet, other.fleet) >= 1.5 * apart


class LeakGallery(Gallery):
    way = WayThrough
    template = Path(__file__).with_name("gallery.html")
    ways_words = "through"
    watched_games = 48

    def __init__(
        self, descriptors: Mapping[str, Descriptor], why_none: Callable[[float], str | None]
    ) -> None:
        super().__init__(descriptors)
        self._why_none = why_none

    def advice(self, jitter: float) -> str:
        return self._why_none(jitter) or super().advice(jitter)

    def pick(self, ways: Sequence[Way]) -> list[Way]:
        return super().pick([way for way in ways if way.is_won])

    def pictures(
        self, shown: Sequence[Way], ways: Sequence[Way], start: Callable[[], Replay]
    ) -> dict[str, Any]:
        from searoom.games.flag import charts  # Matplotlib is slow to import.
        from searoom.reports.figures import as_svg

        leaks = [
            charts.Leak(
                track_of(way.replay, captor_of(way.replay) or 0), _crossing(way), way.record.rate
            )
            for way in ways
            if way.is_won
        ]
        named = {name for way in shown if isinstance(way, WayThrough) for name in way.names}
        return {
            "charts": [as_svg(charts.tracks_chart(way.replay)) for way in shown],
            "leaks": shown
            and as_svg(charts.leak_chart(start(), leaks, list(map(_crossing, shown)))),
            "marks": charts.marks_in_words([way.replay for way in shown]),
            "definitions": {name: definition(name) for name in RULES if name in named},
            "leak_colours": charts.LEAK_COLOURS,
        }


def _crossing(way: Way) -> tuple[float, float]:
    return way.traits["crossing_x"], way.traits["crossing_y"]
