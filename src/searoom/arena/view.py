"""What a player sees."""

import functools
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searoom._numbers import real_number, whole_number
from searoom.arena.catalogue import ABILITY, RESEARCH, ROLES, Catalogue
from searoom.arena.entities import pack_entities
from searoom.arena.kinds import LARGEST, SMALLEST, check_names
from searoom.errors import InputError
from searoom.jit import Records, columns, new_records, record_dtype

NEUTRAL = -1


class Entity:
    """The fields of `View.entities`."""

    id: int  # its own for the whole game, and never used again
    kind: int
    side: int  # a seat, or NEUTRAL
    x: float
    y: float
    heading_x: float
    heading_y: float
    speed: float  # cells per second
    health: float
    range: float
    progress: float  # the share that is built; for a site, a capture: + for seat 0, − for seat 1
    queued: int  # things that it has been paid to make
    making: int  # the kind of the first of them, or -1
    target: int  # the id of what it is firing at, or -1
    alive: bool
    busy: bool  # it is under way on an order
    hidden: bool  # it is out of sight, so only its place is sure


def new_entities(count: int) -> Records[Entity]:
    entities = new_records(Entity, count)
    columns(entities)["target"] = -1
    return entities


# Not frozen: that would double the cost of making one, and each is one player's alone.
@dataclass(slots=True)
class View:
    """One moment of a game, from one seat. The arrays are copies or read-only."""

    seat: int
    time: float  # seconds
    time_limit: float
    terrain: NDArray[np.bool_]  # [row, column], True where open
    kinds: tuple[str, ...]  # what each value of an entity's `kind` means
    entities: NDArray[Any]
    seed: int  # for the player's own chance; the same all game
    catalogue: Catalogue | None = None  # in games that have an economy
    stock: NDArray[np.float64] | None = None  # this seat's, by resource
    ids: Sequence[Hashable] | None = None  # the game's own for each entity, in a view from `of`
    # This seat's, by kind, in games that have them: finished research, and seconds of cooldown.
    researched: NDArray[np.bool_] | None = None
    cooldowns: NDArray[np.float64] | None = None

    def showing(self, entities: NDArray[Any], ids: Sequence[Hashable] | None = None) -> Self:
        """Return the same moment with other entities."""
        return type(self)(
            self.seat,
            self.time,
            self.time_limit,
            self.terrain,
            self.kinds,
            entities,
            self.seed,
            self.catalogue,
            self.stock,
            ids,
            self.researched,
            self.cooldowns,
        )

    @classmethod
    def of(
        cls,
        seat: int,
        time: float,
        time_limit: float,
        terrain: Sequence[str] | ArrayLike,
        catalogue: Catalogue,
        entities: Iterable[Mapping[str, Any]],
        stock: Mapping[str, float] | float = 0,
        seed: int = 0,
        researched: Sequence[str] = (),
        cooldowns: Mapping[str, float] | None = None,
    ) -> Self:
        """Check plain data, so that compiled players can trust it. `seed` is the game's."""
        if not isinstance(catalogue, Catalogue):
            raise InputError(f"catalogue: should be from Catalogue.of, not {catalogue!r:.40}.")
        if not isinstance(entities, Iterable) or isinstance(entities, Mapping):
            raise InputError(f"entities: should be a list of dicts, not {entities!r:.40}.")
        seat, is_open = whole_number("seat", seat, 0, 1), open_cells(terrain)
        records, ids = pack_entities(entities, catalogue, is_open.shape)
        return cls(
            seat,
            real_number("time", time, 0, LARGEST),
            real_number("time_limit", time_limit, SMALLEST, LARGEST),
            is_open,
            catalogue.names,
            np.frombuffer(records, record_dtype(Entity)),
            player_seed(whole_number("seed", seed, 0, 2**64 - 1), seat),
            catalogue,
            _amounts(stock, catalogue.resources),
            ids,
            _finished(researched, catalogue),
            _waits(cooldowns, catalogue),
        )


def player_seed(game_seed: int, seat: int) -> int:
    """Return 32 bits that differ by game and seat, too few to foretell the game's own chance."""
    return (game_seed + 0x9E3779B97F4A7C15 * (seat + 1)) * 0xBF58476D1CE4E5B9 % 2**64 >> 32


def open_cells(terrain: Any) -> NDArray[np.bool_]:
    try:
        if isinstance(terrain, list | tuple) and isinstance(terrain[0], str):
            return _open_in_text(tuple(terrain))
        cells = np.asarray(terrain)
        if cells.ndim == 2 and cells.size and cells.dtype.kind in "biuf":
            return cells.astype(bool, order="C")
    except (IndexError, TypeError, ValueError):
        pass
    raise InputError(
        'terrain: should be rows of one length: strings in which "#" is blocked, '
        "or lists or an array that are true where the ground is open."
    )


@functools.lru_cache(64)
def _open_in_text(rows: tuple[str, ...]) -> NDArray[np.bool_]:
    cells = open_cells([[letter != "#" for letter in row] for row in rows])
    cells.flags.writeable = False
    return cells


def _amounts(stock: Any, resources: tuple[str, ...]) -> NDArray[np.float64]:
    """A bare number is an amount of the first resource."""
    named = stock if isinstance(stock, Mapping) else dict.fromkeys(resources[:1], stock)
    check_names(named, resources, "stock")
    amounts = [real_number(f"stock.{n}", named.get(n, 0), -1e12, 1e12) for n in resources]
    return np.array(amounts, np.float64)


def _finished(researched: Any, catalogue: Catalogue) -> NDArray[np.bool_] | None:
    if not isinstance(researched, list | tuple | set | frozenset):
        raise InputError(f"researched: should be a list of kinds, not {researched!r:.40}.")
    if not _has_role(researched, catalogue, RESEARCH, "researched"):
        return None
    return np.array([name in researched for name in catalogue.names])


def _waits(cooldowns: Any, catalogue: Catalogue) -> NDArray[np.float64] | None:
    """A time that has passed counts as 0."""
    if cooldowns is None:
        return None
    if not isinstance(cooldowns, Mapping):
        raise InputError(f"cooldowns: should be a dict of seconds, not {cooldowns!r:.40}.")
    if not _has_role(cooldowns, catalogue, ABILITY, "cooldowns"):
        return None
    given = ((name, cooldowns.get(name, 0)) for name in catalogue.names)
    return np.maximum([real_number(f"cooldowns.{n}", wait, -1e12, 1e12) for n, wait in given], 0.0)


def _has_role(names: Iterable[str], catalogue: Catalogue, role: int, place: str) -> bool:
    """Check that these kinds have the role, and say whether any in the catalogue has."""
    check_names(names, catalogue.names, place)
    known = _names_with(catalogue, role)
    if others := [name for name in names if name not in known]:
        raise InputError(f'{place}: "{others[0]}" does not have the role "{ROLES[role]}".')
    return bool(known)


@functools.lru_cache(32)
def _names_with(catalogue: Catalogue, role: int) -> list[str]:
    return [
        n for n, kind in zip(catalogue.names, catalogue.kinds, strict=True) if kind.role == role
    ]
