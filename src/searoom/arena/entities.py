"""Check the entities that a user describes to `View.of`, and pack them as `Entity` records.

A game in Python does this at every decision, so a fault's cause is sought only once one is met.
"""

import functools
import hashlib
import inspect
import struct
from collections.abc import Hashable, Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, NoReturn

import numpy as np

from searoom._numbers import real_number
from searoom.arena.catalogue import DEPOSIT, RESEARCH, SITE, Catalogue
from searoom.arena.kinds import check_names
from searoom.errors import InputError
from searoom.jit import columns

# Whole numbers below this are ids as they stand. Other ids are hashed to above it.
PLAIN_IDS = 2**48
_MOST = 1e12
_RECORD = struct.Struct("=3q8d3q3?5x").pack
_SIDES = {0: 0, 1: 1, None: -1, -1: -1}
_HELD = (1.0, -1.0, 0.0)  # a site's progress, by its side

# By name: a kind's number, role, health and range.
Defaults = dict[str, tuple[int, int, float, float]]


def pack_entities(
    entities: Iterable[Mapping[str, Any]], catalogue: Catalogue, shape: tuple[int, ...]
) -> tuple[bytes, list[Hashable]]:
    """Return the records, and the ids as they were given."""
    kinds, (rows, columns_), records, ids = _defaults(catalogue), shape, [], list[Hashable]()
    for entity in entities:
        try:
            records.append(_pack(kinds, columns_, rows, **entity))
        except (TypeError, LookupError, ValueError, struct.error) as error:
            _refuse(f"entities[{len(ids)}]", entity, kinds, shape, error)
        ids.append(entity["id"])
    if len(set(ids)) < len(ids):
        twice = next(one for one in ids if ids.count(one) > 1)
        raise InputError(f"entities: id: {twice!r:.40} is given to two of them.")
    return b"".join(records), ids


def _pack(
    kinds: Defaults,
    right: int,
    bottom: int,
    /,
    *,
    id: Any,  # noqa: A002
    kind: str,
    x: float,
    y: float,
    side: int | None = None,
    health: float | None = None,
    progress: float | None = None,
    queue: Sequence[str] = (),
    target: Any = None,
    busy: bool = False,
    hidden: bool = False,
    heading_x: float = 1.0,
    heading_y: float = 0.0,
    speed: float = 0.0,
) -> bytes:
    number, role, full_health, reach = kinds[kind]
    side = _SIDES[side]
    if health is None:
        health = full_health
    if progress is None:
        progress = _HELD[side] if role == SITE else 1.0
    is_placed = -0.5 <= x <= right and -0.5 <= y <= bottom
    is_moving = -1.0 <= heading_x <= 1.0 and -1.0 <= heading_y <= 1.0 and 0.0 <= speed <= _MOST
    if not (is_placed and is_moving and 0.0 <= health <= _MOST and -1.0 <= progress <= 1.0):
        raise ValueError("a number is out of range")
    if role == DEPOSIT and side != -1:
        raise ValueError("side: a deposit belongs to nobody, so leave it out")
    if role == RESEARCH:
        raise ValueError("kind: research is never on the map. List it as `researched`")
    return _RECORD(
        id if type(id) is int and 0 <= id < PLAIN_IDS else _number_for(id),
        number,
        side,
        x,
        y,
        heading_x,
        heading_y,
        speed,
        health,
        reach,
        progress,
        len(queue),
        kinds[queue[0]][0] if queue else -1,
        -1 if target is None else _number_for(target),
        True,
        busy,
        hidden,
    )


@functools.lru_cache(16)
def _defaults(catalogue: Catalogue) -> Defaults:
    rows = columns(catalogue.kinds)[["role", "health", "range"]].tolist()
    named = zip(catalogue.names, rows, strict=True)
    return {name: (n, role, health, reach) for n, (name, (role, health, reach)) in enumerate(named)}


@functools.lru_cache(2**14)
def _number_for(own_id: Hashable) -> int:
    """Unlike `hash`, this is the same in every process."""
    if isinstance(own_id, Integral) and 0 <= int(own_id) < PLAIN_IDS:
        return int(own_id)
    digest = hashlib.blake2b(ascii(_plain(own_id)).encode(), digest_size=6).digest()
    return PLAIN_IDS + int.from_bytes(digest)


def _plain(own_id: Any) -> Any:
    """Ids that are equal must be spelt alike."""
    if isinstance(own_id, tuple):
        return tuple(map(_plain, own_id))
    return own_id.item() if isinstance(own_id, np.generic) else own_id


def _refuse(
    place: str, entity: Any, kinds: Defaults, shape: tuple[int, ...], error: Exception
) -> NoReturn:
    if not isinstance(entity, Mapping):
        raise InputError(f"{place}: should be a dict, not {entity!r:.40}.") from None
    try:
        _check_keys(entity, place)
        _check_values(entity, place, list(kinds), shape)
    except InputError as cause:
        raise cause from None
    raise InputError(f"{place}: {error}.") from None


def _check_keys(entity: Mapping[str, Any], place: str) -> None:
    keys = [
        key for key in inspect.signature(_pack).parameters.values() if key.kind == key.KEYWORD_ONLY
    ]
    check_names(entity, [key.name for key in keys], place)
    for key in keys:
        if key.default is key.empty and key.name not in entity:
            raise InputError(f"{place}.{key.name}: is missing. Add it.")


def _check_values(
    entity: Mapping[str, Any], place: str, kinds: list[str], shape: tuple[int, ...]
) -> None:
    check_names([entity["kind"]], kinds, f"{place}.kind")
    if not isinstance(queue := entity.get("queue", ()), list | tuple):
        raise InputError(f"{place}.queue: should be a list of kinds, not {queue!r:.40}.")
    check_names(queue, kinds, f"{place}.queue")
    for key in ("id", "target"):
        if not isinstance(entity.get(key), Hashable):
            raise InputError(f"{place}.{key}: should be a whole number, a string or a tuple.")
    if entity.get("side") not in list(_SIDES):
        raise InputError(
            f"{place}.side: should be 0, 1 or None, not {entity['side']!r:.40}. "
            "With more than two sides, give all of a player's enemies the same one."
        )
    limits = {
        "x": (-0.5, shape[1]),
        "y": (-0.5, shape[0]),
        "health": (0, _MOST),
        "progress": (-1, 1),
        "heading_x": (-1, 1),
        "heading_y": (-1, 1),
        "speed": (0, _MOST),
    }
    for key, (least, most) in limits.items():
        if key in entity and not (entity[key] is None and key in ("health", "progress")):
            real_number(f"{place}.{key}", entity[key], least, most)
