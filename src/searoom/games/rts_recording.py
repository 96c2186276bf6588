"""What the recorders of strategy games share: frames of rows become a replay's pieces."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import BUILDING, ROLES, UNIT, Catalogue
from searoom.arena.replay import track
from searoom.arena.rts_replay import Kind, Moment, Piece, TimeSeries
from searoom.jit import columns

MAX_FRAMES = 1201  # ten minutes of Lagoon, and its start
# A game with more pieces in more frames than this keeps only some of its frames.
MAX_PIECE_FRAMES = 130_000
NO_TARGET = -1
# Each with its decimal places.
TRACKS = {"x": 2, "y": 2, "heading_x": 2, "heading_y": 2, "health": 0, "progress": 2}
ROW = np.dtype([(name, np.float64) for name in ("frame", "id", "kind", "side", "target", *TRACKS)])

Item = TypeVar("Item")


class EvenSample(Generic[Item]):
    """Evenly spaced items of a game whose length is not known until it ends.

    When there are more than `most`, every second one is dropped, and the gap doubles.
    """

    def __init__(self, most: int) -> None:
        self.items: list[Item] = []
        self._most, self._gap = most, 1

    def is_due(self, step: int) -> bool:
        return step >= len(self.items) * self._gap

    def add(self, item: Item) -> None:
        self.items.append(item)
        if len(self.items) > self._most:
            self.items, self._gap = self.items[::2], 2 * self._gap


def frames_kept(frames: Sequence[NDArray[Any]]) -> list[int]:
    last, step = len(frames) - 1, -(-sum(map(len, frames)) // MAX_PIECE_FRAMES)
    return [*range(0, last, step), last]


def frame_omissions(times: Sequence[float], usual_gap: float) -> list[str]:
    gap = round(float(np.diff(times).max(initial=0)), 3)
    return [f"The battle is recorded only every {gap:g} s."] if gap > 1.5 * usual_gap else []


def series_of(name: str, by_frame_and_seat: NDArray[np.float64]) -> TimeSeries:
    return TimeSeries(name, [track(values.astype(np.int64)) for values in by_frame_and_seat.T])


def pieces_of(frames: list[NDArray[Any]], order_times: Mapping[int, float]) -> list[Piece]:
    rows = np.concatenate(frames)
    rows["frame"] = np.repeat(np.arange(len(frames)), list(map(len, frames)))
    rows = rows[np.argsort(rows["id"], kind="stable")]
    ids, firsts = np.unique(rows["id"], return_index=True)
    rows["target"] = np.where(
        np.isin(rows["target"], ids), ids.searchsorted(rows["target"]), NO_TARGET
    )
    return [_piece(life, len(frames), order_times) for life in np.split(rows, firsts[1:])]


def _piece(life: NDArray[Any], frames: int, order_times: Mapping[int, float]) -> Piece:
    end = int(life["frame"][-1]) + 1
    return Piece(
        kind=int(life["kind"][0]),
        first_frame=int(life["frame"][0]),
        lost_frame=end if end < frames else None,
        side=track(life["side"].astype(np.int64)),
        target=track(life["target"].astype(np.int64)),
        ordered_at=order_times.get(int(life["id"][0])),
        **{name: track(life[name], digits) for name, digits in TRACKS.items()},
    )


def kinds_of(catalogue: Catalogue) -> list[Kind]:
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


def moments_of(
    pieces: list[Piece], times: list[float], catalogue: Catalogue, sides: Sequence[str]
) -> list[Moment]:
    """Mark each side's first of a kind, and every building lost."""
    moments, known = [], set()
    for place, piece in enumerate(pieces):
        side, name = piece.side[0], catalogue.names[piece.kind].replace("_", " ")
        if piece.first_frame and (side, name) not in known:
            text = f"{sides[side]}'s first {name}"
            moments.append(Moment(times[piece.first_frame], side, text, place))
        known.add((side, name))
        if piece.lost_frame is not None and catalogue.kinds[piece.kind].role == BUILDING:
            moments.append(
                Moment(times[piece.lost_frame], 1 - side, f"{sides[side]}'s {name} falls")
            )
    return sorted(moments, key=lambda moment: moment.time)
