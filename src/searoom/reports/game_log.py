"""Watch one seat of a game that has a catalogue, and note what it did."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import ABILITY, BUILDING, UNIT, Catalogue
from searoom.arena.fog import without_fog
from searoom.arena.match import Match, Outcomes, Player
from searoom.arena.orders import Orders
from searoom.arena.replay.forward import is_forward
from searoom.arena.view import View
from searoom.jit import columns
from searoom.reports.fights import Attack, Fights
from searoom.reports.intervals import Floats
from searoom.reports.scouting import Scouting

MAX_FRAMES = 600
# Purchases are compared with the enemy's units in so many equal periods of the time limit.
PERIODS = 10


class Event(NamedTuple):
    kind: int
    seconds: float


@dataclass(frozen=True)
class GameLog:
    made: list[Event]  # in order: a unit when it appears, a building when begun, research when done
    uses: dict[str, list[Event]]  # by feature, whether or not the game has it
    attack: Attack | None  # the first
    contacts: NDArray[np.int64]  # as `Fights.contacts`
    spent: Floats  # on units, by period and kind
    faced: Floats  # the value of the enemy's units as each period began, by kind
    enemy_spent: Floats  # on units, by kind
    base_seen: float | None  # when it first saw something vital of the enemy's
    units_seen: float  # the mean share of the enemy's units that it had in sight


class WatchedMatch:
    """Plays as the match that it wraps, and keeps what that showed. It sees through fog."""

    def __init__(self, match: Match, seat: int, catalogue: Catalogue) -> None:
        self.seed, self.decision_ticks, self.over = match.seed, match.decision_ticks, match.over
        self._match, self._seat, self._catalogue = match, seat, catalogue
        self._kinds = columns(catalogue.kinds)
        self._views: list[View] = []
        self._frames: list[NDArray[Any]] = []
        self._scouting = Scouting(catalogue)
        self._player: Player | None = None

    @property
    def outcome(self) -> Outcomes:
        return self._match.outcome

    def note_player(self, player: Player) -> None:
        """The seat's player may tell what its orders are for."""
        self._player = player

    def observe(self, seat: int) -> View:
        view = self._match.observe(seat)
        if seat != self._seat:
            return view
        self._view = view
        self._scouting.note_view(view)
        if not self._views or view.time >= self._views[-1].time + view.time_limit / MAX_FRAMES:
            self._keep(view)
        return view

    def _keep(self, view: View) -> None:
        match = without_fog(self._match)
        whole = view if match is self._match else match.observe(self._seat)
        self._views.append(view.showing(_living(view)))
        self._frames.append(self._views[-1].entities if whole is view else _living(whole))

    def give(self, seat: int, orders: Any) -> None:
        self._match.give(seat, orders)
        if seat == self._seat and self._catalogue.has_fog and isinstance(orders, Orders):
            self._scouting.note_orders(self._view, orders.table(), self._player)

    def advance(self, ticks: int) -> None:
        self._match.advance(ticks)
        self.over = self._match.over
        if self.over:  # no player is shown the end
            self._keep(self._match.observe(self._seat))

    def log(self) -> GameLog:
        """Call it when the game is over."""
        kinds, times = self._kinds, np.array([view.time for view in self._views])
        things, frames = self._newcomers()
        roles, is_own = kinds["role"][things["kind"]], things["side"] == self._seat

        def events(wanted: NDArray[np.bool_]) -> list[Event]:
            chosen = wanted & is_own
            return list(map(Event, things["kind"][chosen].tolist(), times[frames[chosen]].tolist()))

        firsts = zip(things[["kind", "side", "x", "y"]].tolist(), frames.tolist(), strict=True)
        forward = [
            is_forward(self._catalogue, kind, side, (x, y), self._frames[frame - 1])
            for (kind, side, x, y), frame in firsts
        ]
        research, fights = self._rises("researched"), Fights(self._catalogue, self._seat)
        uses = {
            "scouting": [Event(trip.kind, trip.seconds) for trip in self._scouting.trips()],
            "research": research,
            "walls": events(kinds["span"][things["kind"]] > 0),
            # A game need not show cooldowns, and an ability may be over between two views.
            "abilities": max(self._rises("cooldowns"), events(roles == ABILITY), key=len),
            "forward_building": events(np.array(forward, bool)),
        }
        made = sorted([*events(roles <= BUILDING), *research], key=lambda event: event.seconds)
        return GameLog(
            made,
            uses,
            fights.first_attack(self._frames, times),
            fights.contacts(self._frames, times),
            *self._by_period(events(roles == UNIT), times),
            self._enemy_units(things),
            *self._sightings(),
        )

    def _newcomers(self) -> tuple[NDArray[Any], NDArray[np.int64]]:
        """Return each thing that came after the start as it first was, and in which frame."""
        rows = np.frombuffer(b"".join(one.tobytes() for one in self._frames), self._frames[0].dtype)
        frames = np.repeat(np.arange(len(self._frames)), list(map(len, self._frames)))
        firsts = np.sort(np.unique(rows["id"], return_index=True)[1])
        firsts = firsts[frames[firsts] > 0]
        return rows[firsts], frames[firsts]

    def _rises(self, field: str) -> list[Event]:
        """Return each time that a figure which views give by kind went up."""
        values = np.zeros((len(self._views), len(self._kinds)))
        for row, view in zip(values, self._views, strict=True):
            row[:] = 0 if getattr(view, field) is None else getattr(view, field)
        rises = np.argwhere(np.diff(values, axis=0) > 0).tolist()
        return [Event(kind, self._views[frame + 1].time) for frame, kind in rises]

    def _by_period(self, units: list[Event], times: Floats) -> tuple[Floats, Floats]:
        length = self._views[0].time_limit / PERIODS
        spent, faced = np.zeros((2, PERIODS, len(self._kinds)))
        for kind, seconds in units:
            spent[min(int(seconds / length), PERIODS - 1), kind] += self._kinds["value"][kind]
        for period, frame in enumerate(times.searchsorted(length * np.arange(PERIODS)).tolist()):
            if frame < len(times):
                faced[period] = self._enemy_units(self._frames[frame])
        return spent, faced

    def _enemy_units(self, things: NDArray[Any]) -> Floats:
        """Return their value by kind."""
        theirs = things["kind"][things["side"] == 1 - self._seat]
        values = self._kinds["value"] * (self._kinds["role"] == UNIT)
        return np.asarray(np.bincount(theirs, minlength=len(values)) * values)

    def _sightings(self) -> tuple[float | None, float]:
        if not self._catalogue.has_fog:
            return 0.0, 1.0
        base_seen, shares = None, []
        for view, frame in zip(self._views, self._frames, strict=True):
            seen = view.entities["kind"][view.entities["side"] == 1 - self._seat]
            if base_seen is None and self._kinds["vital"][seen].any():
                base_seen = view.time
            if total := self._enemy_units(frame).sum():
                shares.append(self._enemy_units(view.entities).sum() / total)
        return base_seen, float(np.mean(shares)) if shares else 0.0


def _living(view: View) -> NDArray[Any]:
    living: NDArray[Any] = view.entities.compress(view.entities["alive"])
    return living
