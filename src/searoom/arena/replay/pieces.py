"""Turn the entities of each frame into a replay's pieces, kinds and events."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import ABILITY, BUILDING, ROLES, UNIT, Catalogue
from searoom.arena.replay.format import Event, Kind, Piece, track
from searoom.arena.view import NEUTRAL
from searoom.jit import columns

NO_TARGET = -1
# A piece with this much health has it recorded in whole numbers, and any other in hundredths.
MUCH_HEALTH = 50

Frames = Sequence[NDArray[Any]]


def pieces_of(entities: Frames, order_times: Mapping[int, float]) -> tuple[list[Piece], list[int]]:
    """Return the pieces, and the id of each.

    An entity that leaves and comes back, or that changes its kind, becomes a new piece.
    """
    rows = np.concatenate(entities)
    if not len(rows):
        return [], []
    count, order = len(entities), np.argsort(rows["id"], kind="stable")
    rows = rows[order]
    frames = np.repeat(np.arange(count), list(map(len, entities)))[order]
    is_new = (np.diff(rows["id"]) != 0) | (np.diff(frames) != 1) | (np.diff(rows["kind"]) != 0)
    firsts = np.flatnonzero([True, *is_new])
    # A target is the latest piece of that id to have appeared. Ids may be huge, so ranks stand in.
    ids, aims = rows["id"][firsts], rows["target"]
    births = ids.searchsorted(ids) * count + frames[firsts]
    found = births.searchsorted(ids.searchsorted(aims) * count + frames, "right") - 1
    rows["target"] = np.where((aims != NO_TARGET) & (ids[found] == aims), found, NO_TARGET)
    lives = zip(np.split(rows, firsts[1:]), frames[firsts].tolist(), strict=True)
    return [_piece(life, first, count, order_times) for life, first in lives], ids.tolist()


def _piece(
    life: NDArray[Any], first: int, frame_count: int, order_times: Mapping[int, float]
) -> Piece:
    end, scale = first + len(life), 1 if life["health"].max() >= MUCH_HEALTH else 100
    return Piece(
        kind=int(life["kind"][0]),
        first_frame=first,
        lost_frame=end if end < frame_count else None,
        side=track(life["side"]),
        health=track(np.ceil(life["health"] * scale) / scale),
        target=track(life["target"]),
        ordered_at=order_times.get(int(life["id"][0])),
        orders=None,
        name="",
        is_forward=False,
        **{name: track(life[name], 2) for name in ("x", "y", "heading_x", "heading_y", "progress")},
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
            damage=float(kind.damage.max()) if kind.role == ABILITY else None,
            built_by=[maker for maker in range(len(kinds)) if kind.built_by >> maker & 1],
            build_time=float(kind.build_time),
            sight=float(kind.sight * catalogue.has_fog),
            span=float(kind.span),
            stalls=bool(catalogue.builds_forward and kind.role == BUILDING),
            repair=float(kind.repair),
            hides=bool(kind.hides),
        )
        for number, (name, kind) in enumerate(zip(catalogue.names, catalogue.kinds, strict=True))
    ]


def kinds_seen(names: Sequence[str], entities: Frames) -> list[Kind]:
    """With no catalogue, a kind is known only by what its entities did."""
    rows = np.concatenate(entities)
    return [_kind_seen(name, rows[rows["kind"] == kind]) for kind, name in enumerate(names)]


def _kind_seen(name: str, rows: NDArray[Any]) -> Kind:
    has_moved = len(np.unique(rows[["id", "x", "y"]])) > len(np.unique(rows["id"]))
    is_site = not has_moved and NEUTRAL in rows["side"]
    reach, health = (float(rows[field].max(initial=0)) for field in ("range", "health"))
    return Kind(name.replace("_", " "), "site" if is_site else "unit", 0.4, reach, health)


def only_used(kinds: Sequence[Kind], pieces: list[Piece]) -> tuple[list[Kind], list[Piece]]:
    used = sorted({piece.kind for piece in pieces})
    return [kinds[it] for it in used], [replace(it, kind=used.index(it.kind)) for it in pieces]


def events_of(
    pieces: list[Piece], times: list[float], kinds: list[Kind], sides: Sequence[str]
) -> list[Event]:
    """Mark each side's first of a kind, and every building lost."""
    events, known = [], set()
    for index, piece in sorted(enumerate(pieces), key=lambda pair: pair[1].first_frame):
        first, last, kind = piece.side[0], piece.side[-1], kinds[piece.kind]
        if piece.first_frame and first != NEUTRAL and (first, piece.kind) not in known:
            text = f"{sides[first]}'s first {kind.name}"
            events.append(Event(times[piece.first_frame], "arrived", first, index, text))
        known.add((first, piece.kind))
        if piece.lost_frame is not None and last != NEUTRAL and kind.role == "building":
            text = f"{sides[last]}'s {kind.name} falls"
            events.append(Event(times[piece.lost_frame], "lost", 1 - last, index, text))
    return sorted(events, key=lambda event: (event.time, event.piece))
