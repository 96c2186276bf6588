"""Watch any match, and turn it into a replay."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from searoom.arena.match import Match, Outcomes, Player
from searoom.arena.replay.abridging import abridged
from searoom.arena.replay.choice_log import ChoiceLog
from searoom.arena.replay.decision_log import DecisionLog
from searoom.arena.replay.format import Kind, Replay, Scenery, Side, TimeSeries, track
from searoom.arena.replay.forward import with_forward_marked
from searoom.arena.replay.pieces import events_of, kinds_of, kinds_seen, only_used, pieces_of
from searoom.arena.replay.sampling import EvenSample
from searoom.arena.replay.seats import (
    SeatState,
    cooldowns_of,
    has_seat_states,
    research_events,
    research_of,
    sightings_of,
)
from searoom.arena.view import NEUTRAL, View

MAX_FRAMES = 1201  # two a second for ten minutes, and the start
# A game with more pieces in more frames than this keeps only some of its frames.
MAX_PIECE_FRAMES = 130_000


@dataclasses.dataclass(frozen=True)
class ReplayStyle:
    """How a game's replays look."""

    scenery: Scenery = "land"
    is_tiled: bool = False  # each piece fills one cell, whatever its kind's radius
    charts: Mapping[str, str] | None = None  # titles, by measure; by default every measure


class Snapshot(NamedTuple):
    """A whole match at one moment. Later ticks must not change its arrays."""

    time: float
    entities: NDArray[Any]
    outcome: Outcomes
    stocks: NDArray[np.float64]  # [seat, resource]
    ids: Mapping[int, int] = {}  # by the ids in the players' views, where those differ
    seats: Sequence[SeatState] = ()  # if there are none, the recorder takes them from `observe`


@runtime_checkable
class TakesSnapshots(Protocol):
    """A match that `observe` would disturb, or that is worth recording only at some ticks."""

    @property
    def is_snapshot_due(self) -> bool: ...

    def snapshot(self) -> Snapshot:
        """This must change nothing in the game."""


class Recorder:
    """Call `watch` after every tick. `describe` puts a finished game's outcome into words.

    A game with no catalogue may give its `kinds`. The replay has those that take part.
    """

    def __init__(
        self,
        match: Match,
        title: str,
        sides: Sequence[str],
        style: ReplayStyle,
        describe: Callable[[Any], str],
        kinds: Sequence[Kind] | None = None,
    ) -> None:
        self._match, self._title, self._sides = match, title, sides
        self._style, self._describe, self._kinds = style, describe, kinds
        self._camera = camera_of(match)
        self._start = match.observe(0)
        self._frames, self._log = EvenSample[Snapshot](MAX_FRAMES), DecisionLog()
        self._choices = ChoiceLog()
        self._ticks = self._snapshots = 0
        self._seats = range(2 if has_seat_states(self._start.catalogue) else 0)
        self._keep(self._camera.snapshot())

    def watch(self, players: Sequence[Player]) -> None:
        is_due = self._camera.is_snapshot_due or self._match.over
        snapshot = self._camera.snapshot() if is_due else None
        if self._ticks % self._match.decision_ticks == 0:
            ids = snapshot.ids if snapshot else {}
            self._log.note_decisions(players, ids)
            self._choices.note_choices(players, ids)
        self._ticks += 1
        if snapshot:
            self._keep(snapshot)

    def _keep(self, snapshot: Snapshot) -> None:
        self._latest = snapshot._replace(
            entities=snapshot.entities[snapshot.entities["alive"]],
            seats=snapshot.seats
            or [SeatState.of(self._match.observe(seat), snapshot.ids) for seat in self._seats],
        )
        self._log.note_entities(self._latest.entities)
        if self._frames.is_due(self._snapshots) and not self._match.over:
            self._frames.add(self._latest)
        self._snapshots += 1

    def replay(self, players: Sequence[str]) -> Replay:
        frames, start, style, sides = self._kept_frames(), self._start, self._style, self._sides
        times, entities = [float(it.time) for it in frames], [it.entities for it in frames]
        outcomes = np.concatenate([frame.outcome for frame in frames])
        measures = [(title, outcomes[name]) for name, title in (style.charts or {}).items()]
        stocks = np.array([frame.stocks for frame in frames])
        resources = start.catalogue.resources if start.catalogue and start.stock is not None else ()
        pieces, ids = pieces_of(entities, self._log.order_times)
        if self._kinds:
            kinds, pieces = only_used(self._kinds, pieces)
        elif start.catalogue:
            kinds = kinds_of(start.catalogue)
            pieces = with_forward_marked(pieces, entities, start.catalogue)
        else:
            kinds = kinds_seen(start.kinds, entities)
        if style.is_tiled:
            kinds = [dataclasses.replace(kind, radius=0.55, widest=0.95) for kind in kinds]
        land = ["".join(row) for row in np.where(start.terrain, ".", "#")]
        whole = Replay(
            title=self._title,
            caption="",
            size=(len(land[0]), len(land)),
            land=None if start.terrain.all() else land,
            scenery=style.scenery,
            sides=[Side(*names) for names in zip(sides, [*players, None], strict=False)],
            time_limit=float(start.time_limit),
            times=times,
            winner=int(outcomes[-1]["winner"]),
            result=self._describe(outcomes[-1]) if self._match.over else "Unfinished",
            kinds=kinds,
            pieces=pieces,
            events=events_of(pieces, times, kinds, sides),
            charts=[_series(title, values) for title, values in measures if values.ndim == 2],
            omissions=self._omissions(times) + self._choices.omissions(sides),
            stocks=[_series(name, stocks[:, :, n]) for n, name in enumerate(resources)],
            decisions=self._log.decisions(),
            memories=self._log.memories(),
            choices=self._choices.choices(pieces, ids, times),
        )
        return abridged(self._with_seat_states(whole, frames, ids))

    def _with_seat_states(self, replay: Replay, frames: list[Snapshot], ids: list[int]) -> Replay:
        histories = list(zip(*(frame.seats for frame in frames), strict=True))
        has_fog = self._start.catalogue is not None and self._start.catalogue.has_fog
        research = research_of(histories, replay.times, replay.kinds)
        events = replay.events + research_events(research, replay.kinds, self._sides)
        return dataclasses.replace(
            replay,
            events=sorted(events, key=lambda event: event.time),
            sightings=[
                [sightings_of(history, *piece) for piece in zip(replay.pieces, ids, strict=True)]
                for history in histories
                if has_fog
            ],
            research=research,
            cooldowns=cooldowns_of(histories, replay.times),
        )

    def _kept_frames(self) -> list[Snapshot]:
        earlier = [frame for frame in self._frames.items if frame is not self._latest]
        piece_frames = sum(len(frame.entities) for frame in [*earlier, self._latest])
        return [*earlier[:: -(-piece_frames // MAX_PIECE_FRAMES) or 1], self._latest]

    def _omissions(self, times: list[float]) -> list[str]:
        """Nobody misses frames that are less than a second apart."""
        gap = round(float(np.diff(times).max(initial=0)), 3)
        is_missed = len(times) < self._snapshots and gap >= 1
        return [f"The battle is recorded only every {gap:g} s."] if is_missed else []


def camera_of(match: Match) -> TakesSnapshots:
    return match if isinstance(match, TakesSnapshots) else _Observer(match)


class _Observer:
    """Takes the snapshots of any match through `observe`, at every tick."""

    is_snapshot_due = True

    def __init__(self, match: Match) -> None:
        self._match = match

    def snapshot(self) -> Snapshot:
        view = self._match.observe(0)
        stocks = [] if view.stock is None else [view.stock, self._match.observe(1).stock]
        has_fog = view.catalogue is not None and view.catalogue.has_fog
        entities = _joined([view, self._match.observe(1)]) if has_fog else view.entities
        return Snapshot(view.time, entities, self._match.outcome.copy(), np.array(stocks))


def _joined(views: Sequence[View]) -> NDArray[Any]:
    """A game may hide things itself. Take each from its owner's view, or from one that sees it."""
    own = [view.entities[view.entities["side"] == view.seat] for view in views]
    neutral = np.concatenate([view.entities[view.entities["side"] == NEUTRAL] for view in views])
    rows = np.concatenate([*own, neutral[np.argsort(neutral["hidden"], kind="stable")]])
    rows = rows[rows["alive"]]
    once_each: NDArray[Any] = rows[np.unique(rows["id"], return_index=True)[1]]
    return once_each


def clock_time(seconds: float) -> str:
    """Such as "3:12"."""
    return "{}:{:02}".format(*divmod(int(seconds), 60))


def _series(name: str, by_frame_and_seat: NDArray[np.float64]) -> TimeSeries:
    """Large figures lose their fractions, which would only lengthen the page."""
    is_large = np.abs(by_frame_and_seat).max() >= 100
    values = by_frame_and_seat.astype(np.int64 if is_large else np.float64)
    return TimeSeries(name, [track(of_seat, 2) for of_seat in values.T])
