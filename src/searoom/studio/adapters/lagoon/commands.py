"""A person's controls in Lagoon."""

from typing import Any, Literal

import numpy as np
from pydantic import Field

from searoom._files import Document, Integer, Number
from searoom.arena.fog import FoggedMatch
from searoom.arena.match import Player
from searoom.arena.orders import Orders
from searoom.arena.replay import Replay
from searoom.games.lagoon.game import LagoonGame
from searoom.games.lagoon.match import LagoonMatch
from searoom.games.lagoon.queues import cancel_ship
from searoom.games.lagoon.state import LIVE, NOBODY, SIDE_SLOTS, Piece
from searoom.studio.adapters.lagoon import refusals
from searoom.studio.adapters.lagoon.frames import frame_of
from searoom.studio.adapters.lagoon.sightings import Sightings, unfogged
from searoom.studio.adapters.lagoon.stage import stage_of


class Order(Document):
    """One call of `Orders`, or "cancel". Things go by id, as places change while it travels."""

    action: Literal[
        "move", "attack_move", "attack", "stop", "train", "build", "rally", "use", "cancel"
    ]
    units: list[Integer] = Field(min_length=1, max_length=SIDE_SLOTS)
    point: tuple[Number, Number] = (0, 0)
    target: Integer = NOBODY
    kind: Integer = 0


class LagoonControls:
    def __init__(self, game: LagoonGame, match: LagoonMatch | FoggedMatch, seat: int) -> None:
        self._game, self._match, self._seat = game, match, seat
        self._war, self._stage = unfogged(match).war, stage_of(game)
        self._recorder, self._sightings = game.recorder(match), Sightings(match, seat)

    def stage(self) -> dict[str, Any]:
        return self._stage

    def frame(self) -> dict[str, Any]:
        return frame_of(self._game, unfogged(self._match), self._seat, self._sightings)

    def watch(self, players: list[Player]) -> None:
        self._recorder.watch(players)
        self._sightings.update()

    def obey(self, order: dict[str, Any]) -> str:
        given, view = Order.checked(order, "order"), self._match.observe(self._seat)
        pieces, ids = self._own_pieces(given.units), view.entities["id"]
        units, targets = np.isin(ids, [piece.id for piece in pieces]), ids == given.target
        if not pieces:
            return "Those ships or buildings are gone, or are not yours."
        if given.action == "attack" and not targets.any():
            return f"The target is gone{', or out of sight' if self._game.scenario.fog else ''}."
        if given.action == "cancel":
            return self._cancel(pieces[0], given.kind)
        terms: dict[str, tuple[Any, ...]] = {
            "attack": (int(targets.argmax()),),
            "stop": (),
            "train": (given.kind,),
            "build": (given.kind, given.point),
            "use": (given.kind, given.point),
        }
        orders = Orders(view)
        getattr(orders, given.action)(units, *terms.get(given.action, (given.point,)))
        return "" if self._is_obeyed(orders) else self._why_refused(given, pieces)

    def _own_pieces(self, ids: list[int]) -> list[Piece]:
        war, wanted = self._war, set(ids)
        live = (war.pieces[slot] for slot in war.lists[LIVE, : war.status[0].live])
        return [piece for piece in live if piece.side == self._seat and piece.id in wanted]

    def _is_obeyed(self, orders: Orders) -> bool:
        refused = self._war.sides[self._seat].refused
        self._match.give(self._seat, orders)
        self._match.advance(0)
        self._sightings.update()
        return bool(self._war.sides[self._seat].refused == refused)

    def _cancel(self, builder: Piece, kind: int) -> str:
        was_queued = cancel_ship(self._war, builder, kind)
        self._match.advance(0)
        return "" if was_queued else "That is no longer in the queue."

    def _why_refused(self, order: Order, pieces: list[Piece]) -> str:
        if order.action in refusals.ROLES:
            return self._why_not_made(order, pieces)
        if order.action == "rally" and any(piece.is_ship for piece in pieces):
            return "Only a building has a rally point."
        if order.action != "rally" and not all(piece.is_ship for piece in pieces):
            return "Only ships can move, attack or stop."
        return (
            "Only the enemy's ships and buildings can be attacked."
            if order.action == "attack"
            else "That is off the sea."
        )

    def _why_not_made(self, order: Order, pieces: list[Piece]) -> str:
        war, catalogue, kind = self._war, self._game.catalogue, order.kind
        causes = (refusals.why_not_made(war, catalogue, it, kind, order.action) for it in pieces)
        if cause := next(filter(None, causes), ""):
            return cause
        if order.action == "use":
            return refusals.why_not_used(catalogue, kind)
        return refusals.why_not_there(war.rules, self._match.observe(self._seat), kind, order.point)

    def replay(self, names: list[str]) -> Replay:
        return self._recorder.replay(names)
