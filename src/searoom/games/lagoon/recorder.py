"""Watch a game of Lagoon, and turn it into a replay."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom._kernel import columns
from searoom.arena.catalogue import ROLES, UNIT, Catalogue
from searoom.arena.match import DRAW, Player
from searoom.arena.replay import Side, track
from searoom.arena.rts_replay import Decision, Kind, Moment, Piece, RtsReplay, Series
from searoom.games.lagoon.match import LagoonMatch
from searoom.games.lagoon.scenario import Scenario
from searoom.games.lagoon.state import LIVE, NOBODY, PULSE_TICKS
from searoom.imai.player import Imai
from searoom.sea.hulls import TICKS_PER_SECOND

MAX_FRAMES = 1200
# A game with more pieces in more frames than this keeps only some of its frames.
MAX_PIECE_FRAMES = 130_000
DECISIONS = 20
CHARTS = {"total_income": "Total income", "army_value": "Army value", "points_held": "Points held"}
_TRACKS = {"x": 2, "y": 2, "heading_x": 2, "heading_y": 2, "health": 0, "progress": 2}
_ROW = np.dtype(
    [(name, np.float64) for name in ("frame", "id", "kind", "side", "target", *_TRACKS)]
)


class Recorder:
    """Call `watch` after every tick."""

    def __init__(self, match: LagoonMatch, catalogue: Catalogue) -> None:
        self._match, self._catalogue = match, catalogue
        self._ticks: list[int] = []
        self._rows: list[NDArray[Any]] = []
        self._results: list[NDArray[Any]] = []
        self._stocks: list[NDArray[np.float64]] = []
        self._decisions: list[list[Decision]] = [[], []]
        self._ids = columns(match.war.pieces)["id"].copy()
        self._every = PULSE_TICKS * -(-match.war.rules.ticks // (PULSE_TICKS * MAX_FRAMES))
        self._take_frame()

    def watch(self, players: Sequence[Player]) -> None:
        tick = self._match.war.status[0].tick
        if tick % self._every == 0 or self._match.over:
            self._take_frame()
        if tick % self._match.decision_ticks == 1:
            for player, told in zip(players, self._decisions, strict=True):
                is_due = tick * DECISIONS >= len(told) * self._match.war.rules.ticks
                if is_due and isinstance(player, Imai) and player.has_just_decided:
                    told.append(player.explain())

    def _take_frame(self) -> None:
        war = self._match.war
        pieces = columns(war.pieces)
        live = pieces[war.lists[LIVE, : war.status[0].live]]
        rows = np.zeros(len(live), _ROW)
        for name in ("id", "kind", "side", *_TRACKS):
            rows[name] = live[name]
        rows["frame"], rows["health"] = len(self._rows), np.ceil(live["health"])
        # By the frame before: a slot whose ship has just been sunk may already hold a new one.
        rows["target"] = np.where(live["fired_at"] == NOBODY, NOBODY, self._ids[live["fired_at"]])
        self._ids = pieces["id"].copy()
        self._ticks.append(int(war.status[0].tick))
        self._rows.append(rows)
        self._results.append(self._match.outcome.copy())
        self._stocks.append(columns(war.sides)["stock"].copy())

    def replay(self, scenario: Scenario, sides: Sequence[str], players: Sequence[str]) -> RtsReplay:
        last, step = len(self._rows) - 1, -(-sum(map(len, self._rows)) // MAX_PIECE_FRAMES)
        kept = [*range(0, last, step), last]
        times = [self._ticks[frame] / TICKS_PER_SECOND for frame in kept]
        results, stocks = np.concatenate(self._results)[kept], np.array(self._stocks)[kept]
        pieces, catalogue = _pieces([self._rows[frame] for frame in kept]), self._catalogue
        chart = self._match.war.rules.chart
        return RtsReplay(
            title=scenario.name,
            caption="",
            size=(chart.width, chart.height),
            land=scenario.land.splitlines() if scenario.land else None,
            sides=list(map(Side, sides, players)),
            time_limit=scenario.time_limit,
            times=times,
            winner=int(results[-1]["winner"]),
            result=_result(results[-1], scenario.rule, sides),
            kinds=_kinds(catalogue),
            resources=list(catalogue.resources),
            pieces=pieces,
            charts=[_series(title, results[name]) for name, title in CHARTS.items()],
            stocks=[_series(name, stocks[:, :, n]) for n, name in enumerate(catalogue.resources)],
            moments=_moments(pieces, times, catalogue, sides),
            decisions=self._decisions,
        )


def _series(name: str, by_frame_and_seat: NDArray[np.float64]) -> Series:
    return Series(name, [track(values.astype(np.int64)) for values in by_frame_and_seat.T])


def _pieces(frames: list[NDArray[Any]]) -> list[Piece]:
    rows = np.concatenate(frames)
    rows["frame"] = np.repeat(np.arange(len(frames)), list(map(len, frames)))
    rows = rows[np.argsort(rows["id"], kind="stable")]
    ids, firsts = np.unique(rows["id"], return_index=True)
    rows["target"] = np.where(
        np.isin(rows["target"], ids), ids.searchsorted(rows["target"]), NOBODY
    )
    return [_piece(life, len(frames)) for life in np.split(rows, firsts[1:])]


def _piece(life: NDArray[Any], frames: int) -> Piece:
    end = int(life["frame"][-1]) + 1
    return Piece(
        kind=int(life["kind"][0]),
        first_frame=int(life["frame"][0]),
        lost_frame=end if end < frames else None,
        side=track(life["side"].astype(np.int64)),
        target=track(life["target"].astype(np.int64)),
        **{name: track(life[name], digits) for name, digits in _TRACKS.items()},
    )


def _kinds(catalogue: Catalogue) -> list[Kind]:
    kinds, count = columns(catalogue.kinds), len(catalogue.resources)
    producers = int(np.bitwise_or.reduce(kinds["built_by"][kinds["role"] == UNIT]))
    return [
        Kind(
            name=name.replace("_", " "),
            role=ROLES[kind.role],  # type: ignore[arg-type]
            radius=float(kind.radius),
            reach=float(kind.range),
            full_health=float(kind.health),
            cost=kind.cost[:count].tolist(),
            income=kind.income[:count].tolist(),
            produces=bool(producers >> number & 1),
            vital=bool(kind.vital),
        )
        for number, (name, kind) in enumerate(zip(catalogue.names, catalogue.kinds, strict=True))
    ]


def _moments(
    pieces: list[Piece], times: list[float], catalogue: Catalogue, sides: Sequence[str]
) -> list[Moment]:
    """Mark each side's first of a kind, and every building lost."""
    moments, known = [], set()
    for piece in pieces:
        side, name = piece.side[0], catalogue.names[piece.kind].replace("_", " ")
        if piece.first_frame and (side, name) not in known:
            moments.append(Moment(times[piece.first_frame], side, f"{sides[side]}'s first {name}"))
        known.add((side, name))
        if piece.lost_frame is not None and catalogue.kinds[piece.kind].role != UNIT:
            moments.append(
                Moment(times[piece.lost_frame], 1 - side, f"{sides[side]}'s {name} falls")
            )
    return sorted(moments, key=lambda moment: moment.time)


def _result(result: Any, rule: str, sides: Sequence[str]) -> str:
    winner = int(result["winner"])
    if winner == DRAW:
        return "A draw"
    if result["destroyed"][1 - winner] and not result["destroyed"][winner]:
        minutes, seconds = divmod(int(result["seconds"]), 60)
        return f"{sides[winner]} destroys {sides[1 - winner]} at {minutes}:{seconds:02}"
    measure = "total_income" if rule == "income" else "points_held"
    measure = "army_value" if result[measure][0] == result[measure][1] else measure
    won, lost = result[measure][[winner, 1 - winner]]
    return f"{sides[winner]} wins on {CHARTS[measure].lower()}, {won:,.0f} to {lost:,.0f}"
