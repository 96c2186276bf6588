"""One game of Lagoon, as the match loop sees it."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import ABILITY, RESEARCH, Catalogue
from searoom.arena.fog import FoggedMatch
from searoom.arena.match import Outcomes, Player
from searoom.arena.orders import Order, order_table
from searoom.arena.replay.recorder import Snapshot
from searoom.arena.view import Entity, View, player_seed
from searoom.games.lagoon.duel import new_seat, play_duel
from searoom.games.lagoon.rules import Result, advance, begin
from searoom.games.lagoon.state import LIVE, NOBODY, PULSE_TICKS, UNDECIDED, LagoonState, Opening
from searoom.games.sea.chart import water_grid
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.imai.player import Imai
from searoom.imai.setup import MAX_ENTITIES
from searoom.jit import columns, new_records, pinned, record_dtype

_ORDER = record_dtype(Order)
_begin, _advance = pinned(begin), pinned(advance)
_ENTITY = record_dtype(Entity)
_NO_ORDERS = np.zeros(0, _ORDER)


class LagoonMatch:
    decision_ticks = 15

    def __init__(
        self, war: LagoonState, opening: Opening, catalogue: Catalogue, seed: int, jitter: float
    ) -> None:
        self.war, self.seed, self.over = war, seed, False
        self._catalogue, self._terrain = catalogue, water_grid(war.rules.chart)
        self._seeds = [player_seed(seed, seat) for seat in range(2)]
        self._entities: NDArray[Any] | None = None
        self._earlier_ids: NDArray[np.int64] | None = None  # by slot, at the last snapshot
        self._orders: list[Any] = [_NO_ORDERS, _NO_ORDERS]
        self._results = new_records(Result, 1)
        self._status, self._limit = columns(war.status), war.rules.ticks / TICKS_PER_SECOND
        self._ticks, self._winners = self._status["tick"], self._status["winner"]
        self._stocks = columns(war.sides)["stock"][:, : len(catalogue.resources)]
        sides, roles = columns(war.sides), columns(catalogue.kinds)["role"]
        # What each seat's view copies. Finding these anew would cost more than copying them.
        self._accounts = [
            (
                self._stocks[seat],
                sides["researched"][seat, : len(roles)].view(bool) if RESEARCH in roles else None,
                sides["cooldowns"][seat, : len(roles)] if ABILITY in roles else None,
            )
            for seat in range(2)
        ]
        self._seen = columns(war.seen).view(np.uint8).data
        for records in (war.pieces, war.squads, war.sides, war.status, war.effects):
            columns(records).view(np.uint8)[:] = 0
        self._status["seed"] = seed
        self._moved_on(_begin(war, opening, float(jitter), self._results))

    @property
    def outcome(self) -> Outcomes:
        return columns(self._results)

    def observe(self, seat: int) -> View:
        if self._entities is None:
            # Bytes that cannot change, so that both seats can share them and keep them.
            content = self._seen[: self._count * _ENTITY.itemsize].tobytes()
            self._entities = np.frombuffer(content, _ENTITY)
        stock, researched, cooldowns = self._accounts[seat]
        return View(
            seat,
            self._ticks.item() / TICKS_PER_SECOND,
            self._limit,
            self._terrain,
            self._catalogue.names,
            self._entities,
            self._seeds[seat],
            self._catalogue,
            stock.copy(),
            None,
            None if researched is None else researched.copy(),
            None if cooldowns is None else cooldowns.copy(),
        )

    @property
    def is_snapshot_due(self) -> bool:
        return bool(self._ticks.item() % PULSE_TICKS == 0)

    def snapshot(self) -> Snapshot:
        view, pieces = self.observe(0), columns(self.war.pieces)
        slots = pieces["fired_at"][self.war.lists[LIVE, : self.war.status[0].live]]
        # A slot whose ship has just been sunk may already hold a new one.
        ids = pieces["id"] if self._earlier_ids is None else self._earlier_ids
        entities = view.entities.copy()
        entities["target"][: len(slots)] = np.where(slots == NOBODY, NOBODY, ids[slots])
        self._earlier_ids = pieces["id"].copy()
        return Snapshot(view.time, entities, self.outcome.copy(), self._stocks.copy())

    def give(self, seat: int, orders: Any) -> None:
        self._orders[seat] = order_table(orders)

    def advance(self, ticks: int) -> None:
        self._moved_on(
            _advance(self.war, self._orders[0], self._orders[1], int(ticks), self._results)
        )

    def play_compiled(self, players: Sequence[Player], fog: FoggedMatch | None = None) -> None:
        are_imais = all(type(player) is Imai and player.is_all_compiled for player in players)
        is_fogged_as_usual = (fog is not None) == self.war.rules.has_fog
        if not (are_imais and is_fogged_as_usual and len(self.war.seen) <= MAX_ENTITIES):
            return
        seats = [
            new_seat(cast(Imai, player).hand_over((fog or self).observe(seat)), self._stocks[seat])
            for seat, player in enumerate(players)
        ]
        keys = fog.keys if fog else (0, 0)
        self._moved_on(play_duel(self.war, seats, keys, self.decision_ticks, self._results))

    def _moved_on(self, count: int) -> None:
        self._count = count
        self._orders = [_NO_ORDERS, _NO_ORDERS]
        self._entities = None
        self.over = self._winners.item() != UNDECIDED
