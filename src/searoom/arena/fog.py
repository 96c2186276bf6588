"""Fog of war: the one filter between a game and its players.

A seat sees what is within the `sight` of something of its own, unless land or smoke is in the way.
"""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import ABILITY, BUILDING, DEPOSIT, SITE, Capability
from searoom.arena.match import CompiledLoop, Match, Outcomes, Player
from searoom.arena.orders import Orders, order_table
from searoom.arena.replay.recorder import Snapshot, camera_of
from searoom.arena.replay.seats import SeatState
from searoom.arena.view import NEUTRAL, Entity, View, new_entities
from searoom.errors import InputError
from searoom.jit import Records, columns, kernel, large_kernel, pinned, record_dtype
from searoom.spatial.kernels.sight import in_sight, node_at

# What is in smoke is seen only from this near, in cells.
THROUGH_SMOKE = 2.0
# Games count their ids up, which would tell how much the enemy has made. So those are shuffled.
PRIME, FIRST_ALIAS = 2**31 - 1, 2**50
# A user's game may count both sides' ids up together, so there a seat's own are numbered anew too.
FIRST_OWN = 2**49
_ENTITY = record_dtype(Entity)

Keys = tuple[int, int]


class FoggedMatch:
    """Any match with a catalogue, in which each seat is shown only what it can see.

    A kind's `sight` is by default its `range` plus 4.5 × `scale`. A thing on a blocked cell still
    sees and is seen, unless the other is on one too. What stands in smoke is seen only from 2
    cells. Views have new ids, but for sites and deposits, since the game's own could tell how much
    the enemy has made. `whole` is the match inside, from which replays are recorded.
    """

    def __init__(self, match: Match) -> None:
        self.whole, self.seed, self.decision_ticks = match, match.seed, match.decision_ticks
        digest = hashlib.blake2b(str(match.seed).encode(), digest_size=8).digest()
        self.keys = int.from_bytes(digest[:4]) % PRIME, int.from_bytes(digest[4:]) % PRIME
        self.over = match.over
        self._camera = camera_of(match)
        self._terrain: NDArray[np.bool_] | None = None
        self._shown, self._places = columns(new_entities(0)), np.empty(0, np.int64)
        # By seat: the whole view, and where each entity of its own view is in that.
        self._given: dict[int, tuple[View, NDArray[np.int64]]] = {}
        self._own_ids: tuple[dict[int, int], ...] = {}, {}  # by seat, and by the game's id

    @property
    def outcome(self) -> Outcomes:
        return self.whole.outcome

    def observe(self, seat: int) -> View:
        view = self.whole.observe(seat)
        entities, places = self.filtered(view, view.entities, seat)
        self._given[seat] = view, places
        if view.ids is None:
            return view.showing(entities)
        entities = self._numbered_anew(view, entities)
        ids = [
            number if number >= FIRST_OWN else view.ids[place]
            for number, place in zip(entities["id"].tolist(), places.tolist(), strict=True)
        ]
        return view.showing(entities, ids)

    def _numbered_anew(self, view: View, shown: NDArray[Any]) -> NDArray[Any]:
        assert view.catalogue is not None
        entities, numbers = shown.copy(), self._own_ids[view.seat]
        roles = columns(view.catalogue.kinds)["role"][entities["kind"]]
        is_own = (entities["side"] == view.seat) & (roles != SITE)
        entities["id"][is_own] = [
            numbers.setdefault(number, FIRST_OWN + 2 * len(numbers) + view.seat)
            for number in entities["id"][is_own].tolist()
        ]
        # What an enemy aims at is known only if it is one of the seat's own.
        targets = entities["target"][~is_own].tolist()
        entities["target"][~is_own] = [numbers.get(target, -1) for target in targets]
        entities.flags.writeable = False
        return entities

    def filtered(
        self, view: View, entities: NDArray[Any], seat: int
    ) -> tuple[NDArray[Any], NDArray[np.int64]]:
        """Return what a seat is shown of these entities, and the place of each among them."""
        if view.catalogue is None or not view.catalogue.has_fog:
            raise InputError("Fog needs a catalogue that is made with has_fog=True.")
        if view.terrain is not self._terrain:
            self._terrain, self._is_open = (
                view.terrain,
                np.pad(view.terrain, 1).astype(bool, order="C"),
            )
        if len(entities) >= len(self._shown):
            self._shown = columns(new_entities(2 * len(entities)))
            self._bytes = self._shown.view(np.uint8).data
            self._places = np.empty(2 * len(entities), np.int64)
        if entities.flags.writeable or entities.strides != (_ENTITY.itemsize,):
            entities = np.frombuffer(
                entities.tobytes(), _ENTITY
            )  # the pinned kernel trusts its type
        kinds, places = view.catalogue.kinds, self._places
        count = _filter_entities(
            entities, kinds, self._is_open, self.keys, seat, self._shown, places
        )
        content = self._bytes[: count * _ENTITY.itemsize].tobytes()
        return np.frombuffer(content, _ENTITY), places[:count].copy()

    def give(self, seat: int, orders: Any) -> None:
        if orders is None:
            return
        if seat not in self._given:
            self.observe(seat)
        view, places = self._given[seat]
        given = orders if isinstance(orders, Orders) else Orders(view, order_table(orders))
        self.whole.give(seat, given.renumbered(view, places))

    def advance(self, ticks: int) -> None:
        self._given.clear()
        self.whole.advance(ticks)
        self.over = self.whole.over

    def play_compiled(self, players: Sequence[Player], fog: Any = None) -> None:
        if isinstance(self.whole, CompiledLoop):
            self.whole.play_compiled(players, self)
            self._given.clear()
            self.over = self.whole.over

    @property
    def is_snapshot_due(self) -> bool:
        return self._camera.is_snapshot_due

    def snapshot(self) -> Snapshot:
        snapshot = self._camera.snapshot()
        ids = snapshot.entities["id"].tolist()
        aliases = {alias_of(number, self.keys): number for number in ids}
        aliases |= {new: number for numbers in self._own_ids for number, new in numbers.items()}
        ids_of = {**snapshot.ids, **aliases}
        # Not by `observe`, whose numbering would then depend on whether the game is recorded.
        views = [self.whole.observe(seat) for seat in range(2)]
        shown = [it.showing(self.filtered(it, it.entities, it.seat)[0]) for it in views]
        return snapshot._replace(ids=ids_of, seats=[SeatState.of(it, ids_of) for it in shown])


def without_fog(match: Match) -> Match:
    return match.whole if isinstance(match, FoggedMatch) else match


@large_kernel
def filter_entities(
    entities: Records[Entity],
    kinds: Records[Capability],
    is_open: NDArray[np.bool_],
    keys: Keys,
    seat: int,
    shown: Records[Entity],
    places: NDArray[np.int64],
) -> int:
    """Write a seat's own things, then the others that it sees, then every site and deposit.

    `is_open` has a blocked border. Return how many are shown.
    """
    count = 0
    for place in range(len(entities)):
        if entities[place].side == seat and entities[place].alive:
            places[count] = place
            count += 1
    own = places[:count]
    count = list_seen(entities, kinds, is_open, keys, seat, places, count)
    for at in range(count):
        shown[at] = entities[places[at]]
        if at >= len(own):
            disguise(shown[at], keys)
        elif shown[at].target >= 0:
            shown[at].target = alias_of(shown[at].target, keys)
    for place in range(len(entities)):
        entity = entities[place]
        if entity.side != seat and entity.alive and is_landmark(kinds[entity.kind]):
            places[count] = place
            shown[count] = entity
            landmark = shown[count]
            landmark.queued, landmark.making, landmark.target, landmark.busy = 0, -1, -1, False
            if not is_seen(entities, kinds, is_open, own, place, False):
                landmark.hidden, landmark.side, landmark.progress = True, NEUTRAL, 0.0
                landmark.health = kinds[entity.kind].health
            count += 1
    return count


@kernel
def list_seen(
    entities: Records[Entity],
    kinds: Records[Capability],
    is_open: NDArray[np.bool_],
    keys: Keys,
    seat: int,
    places: NDArray[np.int64],
    own: int,
) -> int:
    """Add to the `own` first places, in the order of aliases: the game's order tells of ages."""
    count, has_smoke = own, False
    for entity in entities:
        has_smoke |= kinds[entity.kind].hides
    for place in range(len(entities)):
        entity = entities[place]
        is_other = entity.side != seat and entity.alive and not is_landmark(kinds[entity.kind])
        if is_other and is_seen(entities, kinds, is_open, places[:own], place, has_smoke):
            at, alias = count, alias_of(entity.id, keys)
            while at > own and alias_of(entities[places[at - 1]].id, keys) > alias:
                places[at] = places[at - 1]
                at -= 1
            places[at] = place
            count += 1
    return count


@kernel
def is_landmark(kind: Capability) -> bool:
    """All know where these are, as they do the land."""
    return kind.role in (SITE, DEPOSIT)


@large_kernel
def is_seen(
    entities: Records[Entity],
    kinds: Records[Capability],
    is_open: NDArray[np.bool_],
    watchers: NDArray[np.int64],
    place: int,
    has_smoke: bool,
) -> bool:
    entity, kind = entities[place], kinds[entities[place].kind]
    is_veiled = has_smoke and kind.role <= BUILDING and is_in_smoke(entities, kinds, entity)
    for number in watchers:
        watcher = entities[number]
        across, down = entity.x - watcher.x, entity.y - watcher.y
        squared = across * across + down * down
        is_near = is_within_sight(squared, kinds[watcher.kind].sight, kind.radius, is_veiled)
        if is_near and has_clear_line(is_open, watcher, entity):
            return True
    return False


@kernel
def has_clear_line(is_open: NDArray[np.bool_], watcher: Entity, entity: Entity) -> bool:
    """A line ignores the cell that it starts in, so a tower is not hidden by its own ground."""
    cells, stride = is_open.reshape(is_open.size), is_open.shape[1]
    if cells[node_at(entity.x, entity.y, stride)]:
        return in_sight(cells, stride, watcher.x, watcher.y, entity.x, entity.y)
    return in_sight(cells, stride, entity.x, entity.y, watcher.x, watcher.y)


@kernel
def is_within_sight(squared: float, sight: float, radius: float, is_veiled: bool) -> bool:
    """Take the squared distance between centres. Sight runs to the edge of what is seen."""
    reach = (min(sight, THROUGH_SMOKE) if is_veiled else sight) + radius
    return sight > 0 and squared <= reach * reach


@kernel
def is_in_smoke(entities: Records[Entity], kinds: Records[Capability], entity: Entity) -> bool:
    for other in entities:
        kind = kinds[other.kind]
        if kind.role == ABILITY and kind.hides and other.alive:
            across, down = entity.x - other.x, entity.y - other.y
            if across * across + down * down <= kind.radius * kind.radius:
                return True
    return False


@kernel
def disguise(enemy: Entity, keys: Keys) -> None:
    """Its work and its orders cannot be seen from outside."""
    enemy.id, enemy.queued, enemy.making, enemy.busy = alias_of(enemy.id, keys), 0, -1, False


@kernel
def alias_of(number: int, keys: Keys) -> int:
    """Fifth powers modulo this prime are all different, so no two ids share an alias."""
    value = number % PRIME
    for key in keys:
        base = (value + key) % PRIME
        square = base * base % PRIME
        value = square * square % PRIME * base % PRIME
    return FIRST_ALIAS + value


_filter_entities = pinned(filter_entities)
