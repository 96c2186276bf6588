"""Watch a game of Lagoon, and turn it into a replay."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import Catalogue
from searoom.arena.match import DRAW, Player
from searoom.arena.replay import Side
from searoom.arena.rts_replay import RtsReplay
from searoom.games.lagoon.match import LagoonMatch
from searoom.games.lagoon.scenario import Scenario
from searoom.games.lagoon.state import LIVE, NOBODY, PULSE_TICKS, UNDECIDED
from searoom.games.rts_abridging import abridged
from searoom.games.rts_decisions import DecisionLog
from searoom.games.rts_recording import (
    MAX_FRAMES,
    ROW,
    TRACKS,
    EvenSample,
    frame_omissions,
    frames_kept,
    kinds_of,
    moments_of,
    pieces_of,
    series_of,
)
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.jit import columns

CHARTS = {"total_income": "Total income", "army_value": "Army value", "points_held": "Points held"}


class Frame(NamedTuple):
    tick: int
    rows: NDArray[Any]
    result: NDArray[Any]
    stock: NDArray[np.float64]


class Recorder:
    """Call `watch` after every tick."""

    def __init__(self, match: LagoonMatch, catalogue: Catalogue) -> None:
        self._match, self._catalogue = match, catalogue
        self._frames = EvenSample[Frame](MAX_FRAMES)
        self._log = DecisionLog()
        self._ids = columns(match.war.pieces)["id"].copy()
        self._latest = self._take_frame()
        self._frames.add(self._latest)

    def watch(self, players: Sequence[Player]) -> None:
        tick = self._match.war.status[0].tick
        if self._match.over:
            self._latest = self._take_frame()
        elif tick % PULSE_TICKS == 0 and self._frames.is_due(tick // PULSE_TICKS):
            self._latest = self._take_frame()
            self._frames.add(self._latest)
        if tick % self._match.decision_ticks == 1:
            self._log.note_decisions(players)
        if tick % PULSE_TICKS == 0 or self._match.over:
            self._log.note_entities(self._match.observe(0).entities)

    def _take_frame(self) -> Frame:
        war = self._match.war
        pieces = columns(war.pieces)
        live = pieces[war.lists[LIVE, : war.status[0].live]]
        rows = np.zeros(len(live), ROW)
        for name in ("id", "kind", "side", *TRACKS):
            rows[name] = live[name]
        rows["health"] = np.ceil(live["health"])
        # By the frame before: a slot whose ship has just been sunk may already hold a new one.
        rows["target"] = np.where(live["fired_at"] == NOBODY, NOBODY, self._ids[live["fired_at"]])
        self._ids = pieces["id"].copy()
        stock = columns(war.sides)["stock"].copy()
        return Frame(int(war.status[0].tick), rows, self._match.outcome.copy(), stock)

    def replay(self, scenario: Scenario, sides: Sequence[str], players: Sequence[str]) -> RtsReplay:
        frames = [frame for frame in self._frames.items if frame is not self._latest]
        frames.append(self._latest)
        frames = [frames[place] for place in frames_kept([frame.rows for frame in frames])]
        times = [frame.tick / TICKS_PER_SECOND for frame in frames]
        results = np.concatenate([frame.result for frame in frames])
        stocks = np.array([frame.stock for frame in frames])
        pieces = pieces_of([frame.rows for frame in frames], self._log.order_times)
        chart, catalogue = self._match.war.rules.chart, self._catalogue
        whole = RtsReplay(
            title=scenario.name,
            caption="",
            size=(chart.width, chart.height),
            land=scenario.land.splitlines() if scenario.land else None,
            sides=list(map(Side, sides, players)),
            time_limit=scenario.time_limit,
            times=times,
            winner=int(results[-1]["winner"]),
            result=_result(results[-1], scenario.rule, sides),
            kinds=kinds_of(catalogue),
            resources=list(catalogue.resources),
            pieces=pieces,
            charts=[series_of(title, results[name]) for name, title in CHARTS.items()],
            stocks=[series_of(name, stocks[:, :, n]) for n, name in enumerate(catalogue.resources)],
            moments=moments_of(pieces, times, catalogue, sides),
            decisions=self._log.decisions(),
            omissions=frame_omissions(times, PULSE_TICKS / TICKS_PER_SECOND),
        )
        return abridged(whole)


def _result(result: Any, rule: str, sides: Sequence[str]) -> str:
    winner = int(result["winner"])
    if winner in (DRAW, UNDECIDED):
        return "A draw" if winner == DRAW else "Unfinished"
    if result["destroyed"][1 - winner] and not result["destroyed"][winner]:
        minutes, seconds = divmod(int(result["seconds"]), 60)
        return f"{sides[winner]} destroys {sides[1 - winner]} at {minutes}:{seconds:02}"
    measure = "total_income" if rule == "income" else "points_held"
    measure = "army_value" if result[measure][0] == result[measure][1] else measure
    won, lost = result[measure][[winner, 1 - winner]]
    return f"{sides[winner]} wins on {CHARTS[measure].lower()}, {won:,.0f} to {lost:,.0f}"
