"""Turn what each seat's own views tell into a replay's fog, research and cooldowns."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from searoom.arena.catalogue import ABILITY, RESEARCH, Catalogue
from searoom.arena.replay.format import Cooldown, Event, Kind, Piece, Research
from searoom.arena.view import View
from searoom.jit import columns

# Cooldowns that end within this many seconds of each other are the same one.
SAME_END = 0.05


class SeatState(NamedTuple):
    """One seat at one moment."""

    seen: frozenset[int]  # the ids of what is in its sight
    making: frozenset[int]  # kinds, as are the next two
    researched: frozenset[int]
    cooldowns: Mapping[int, float]  # the seconds left, of those that have any

    @classmethod
    def of(cls, view: View, ids: Mapping[int, int]) -> Self:
        """`ids` maps the view's ids to the replay's, where those differ."""
        entities = view.entities[view.entities["alive"] & ~view.entities["hidden"]]
        researched = () if view.researched is None else np.flatnonzero(view.researched).tolist()
        cooldowns = () if view.cooldowns is None else view.cooldowns.tolist()
        return cls(
            frozenset(ids.get(number, number) for number in entities["id"].tolist()),
            frozenset(entities["making"][entities["side"] == view.seat].tolist()),
            frozenset(researched),
            {kind: seconds for kind, seconds in enumerate(cooldowns) if seconds > 0},
        )


# By seat, then by frame.
Histories = Sequence[Sequence[SeatState]]


def has_seat_states(catalogue: Catalogue | None) -> bool:
    """Say whether a seat's view tells anything that a snapshot of the whole match does not."""
    if catalogue is None:
        return False
    roles = columns(catalogue.kinds)["role"]
    return catalogue.has_fog or RESEARCH in roles or ABILITY in roles


def sightings_of(history: Sequence[SeatState], piece: Piece, piece_id: int) -> list[int]:
    """Return the frames in which the piece comes into sight and goes out of it, by turns."""
    is_seen = [piece_id in state.seen for state in history[piece.first_frame : piece.lost_frame]]
    frames: list[int] = (piece.first_frame + np.flatnonzero(np.diff([False, *is_seen]))).tolist()
    return frames


def research_of(histories: Histories, times: list[float], kinds: list[Kind]) -> list[Research]:
    return [
        Research(number, seat, start, end, is_done)
        for seat, history in enumerate(histories)
        for number, kind in enumerate(kinds)
        if kind.role == "research"
        for start, end, is_done in _attempts(history, times, number)
    ]


def _attempts(
    history: Sequence[SeatState], times: list[float], kind: int
) -> Iterator[tuple[float, float | None, bool]]:
    start = None
    for time, state in zip(times, history, strict=True):
        if kind in state.researched:
            yield time if start is None else start, time, True
            return
        if start is None and kind in state.making:
            start = time
        elif start is not None and kind not in state.making:
            yield start, time, False
            start = None
    if start is not None:
        yield start, None, False


def research_events(
    research: list[Research], kinds: list[Kind], sides: Sequence[str]
) -> list[Event]:
    events = []
    for it in research:
        if it.is_done and it.end:
            text = f"{sides[it.side]} has researched {kinds[it.kind].name}"
            events.append(Event(it.end, "researched", it.side, -1, text))
    return events


def cooldowns_of(histories: Histories, times: list[float]) -> list[Cooldown]:
    cooldowns = []
    for seat, history in enumerate(histories):
        ends: dict[int, float] = {}
        for time, state in zip(times, history, strict=True):
            for kind, seconds in state.cooldowns.items():
                if abs(time + seconds - ends.get(kind, -np.inf)) > SAME_END:
                    ends[kind] = time + seconds
                    cooldowns.append(Cooldown(kind, seat, time, round(time + seconds, 2)))
    return cooldowns
