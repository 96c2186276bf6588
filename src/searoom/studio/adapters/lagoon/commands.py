"""A person's controls in Lagoon."""

import dataclasses
from typing import Any, Literal

import numpy as np
from pydantic import Field

from searoom._files import Document, Integer, Number
from searoom.arena import orders as actions
from searoom.arena.catalogue import BUILDING, UNIT
from searoom.arena.replay import Replay
from searoom.arena.replay.pieces import kinds_of
from searoom.games.lagoon.game import LagoonGame
from searoom.games.lagoon.match import LagoonMatch
from searoom.games.lagoon.queues import cancel_ship
from searoom.games.lagoon.state import LIVE, NOBODY, SIDE_SLOTS, Piece
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.jit import columns
from searoom.studio.adapters.lagoon.refusals import (
    members,
    why_not_made,
    why_not_there,
    why_unavailable,
)

# The columns of a frame's pieces, which the target's id follows.
SHOWN = ("id", "kind", "side", "x", "y", "heading_x", "heading_y", "health", "progress")
SCORES = ("total_income", "points_held")


class Order(Document):
    """One call of `Orders`, or "cancel". Things go by id, as places change while it travels."""

    action: Literal["move", "attack_move", "attack", "stop", "train", "build", "rally", "cancel"]
    units: list[Integer] = Field(min_length=1, max_length=SIDE_SLOTS)
    point: tuple[Number, Number] = (0, 0)
    target: Integer = NOBODY
    kind: Integer = 0


class LagoonControls:
    def __init__(self, game: LagoonGame, match: LagoonMatch, seat: int) -> None:
        self._game, self.match, self._seat = game, match, seat
        self._recorder = game.recorder(match)
        self.watch = self._recorder.watch

    def stage(self) -> dict[str, Any]:
        scenario, catalogue = self._game.scenario, self._game.catalogue
        kinds = [
            dataclasses.asdict(drawn)
            | {"built_by": members(kind.built_by)}
            | {name: float(getattr(kind, name)) for name in ("build_time", "build_reach")}
            for drawn, kind in zip(kinds_of(catalogue), catalogue.kinds, strict=True)
        ]
        return {
            "size": scenario.size,
            "land": scenario.land.splitlines() if scenario.land else None,
            "time_limit": scenario.time_limit,
            "rule": scenario.rule,
            "kinds": kinds,
            "resources": catalogue.resources,
            "queue": catalogue.max_queued,
        }

    def frame(self) -> dict[str, Any]:
        war, outcome, count = (
            self.match.war,
            self.match.outcome[0],
            len(self._game.catalogue.resources),
        )
        pieces, side = columns(war.pieces), war.sides[self._seat]
        live = pieces[war.lists[LIVE, : war.status[0].live]]
        targets = np.where(live["fired_at"] == NOBODY, NOBODY, pieces["id"][live["fired_at"]])
        own, specs = live[live["side"] == self._seat], columns(war.rules.specs)
        return {
            "time": war.status[0].tick / TICKS_PER_SECOND,
            "pieces": np.column_stack([*(live[name] for name in SHOWN), targets]).round(2).tolist(),
            "stock": side.stock[:count].tolist(),
            "income": (side.standing[: len(specs)] @ specs["income"])[:count].tolist(),
            "owned": side.owned[: len(specs)].tolist(),
            "obstacles": [
                why_unavailable(war, self._game.catalogue, self._seat, kind)
                for kind in range(len(specs))
            ],
            # Rounded as the result's sentence rounds them.
            "scores": {name: outcome[name].round().tolist() for name in SCORES},
            "yards": [_yard(piece) for piece in own[~own["is_ship"]]],
            "courses": self._courses(own[own["is_ship"] & (own["squad"] != NOBODY)]),
        }

    def _courses(self, ships: Any) -> list[list[float]]:
        """Return rows of a ship's id, its goal, and whether it means to fight there."""
        squads = columns(self.match.war.squads)[ships["squad"]]
        rows = ships["id"], squads["goal_x"], squads["goal_y"], squads["action"] != actions.MOVE
        courses: list[list[float]] = np.column_stack(rows)[~squads["arrived"]].round(2).tolist()
        return courses

    def obey(self, order: dict[str, Any]) -> str:
        given, view = Order.checked(order, "order"), self.match.observe(self._seat)
        ids, is_own = view.entities["id"], view.entities["side"] == self._seat
        units, targets = np.flatnonzero(np.isin(ids, given.units) & is_own), ids == given.target
        if not len(units):
            return "Those ships or buildings are gone, or are not yours."
        if given.action == "attack" and not targets.any():
            return "The target is gone."
        war = self.match.war
        pieces = [war.pieces[slot] for slot in war.lists[LIVE, units]]
        if given.action == "cancel":
            return self._cancel(pieces[0], given.kind)
        terms: dict[str, tuple[Any, ...]] = {
            "attack": (int(targets.argmax()),),
            "stop": (),
            "train": (given.kind,),
            "build": (given.kind, given.point),
        }
        orders, refused = actions.Orders(view), war.sides[self._seat].refused
        getattr(orders, given.action)(units, *terms.get(given.action, (given.point,)))
        self.match.give(self._seat, orders)
        self.match.advance(0)
        return "" if war.sides[self._seat].refused == refused else self._why_refused(given, pieces)

    def _cancel(self, builder: Piece, kind: int) -> str:
        was_queued = cancel_ship(self.match.war, builder, kind)
        self.match.advance(0)
        return "" if was_queued else "That ship is no longer in the queue."

    def _why_refused(self, order: Order, pieces: list[Piece]) -> str:
        war, catalogue = self.match.war, self._game.catalogue
        if order.action in ("train", "build"):
            role = UNIT if order.action == "train" else BUILDING
            causes = (why_not_made(war, catalogue, piece, order.kind, role) for piece in pieces)
            cause = next(filter(None, causes), "")
            return cause or why_not_there(war, self._seat, order.kind, order.point)
        if order.action == "rally" and any(piece.is_ship for piece in pieces):
            return "Only a building has a rally point."
        if order.action != "rally" and not all(piece.is_ship for piece in pieces):
            return "Only ships can move, attack or stop."
        return (
            "Only the enemy can be attacked."
            if order.action == "attack"
            else "That is off the sea."
        )

    def replay(self, names: list[str]) -> Replay:
        return self._recorder.replay(names)


def _yard(piece: Any) -> dict[str, Any]:
    queue, rally = piece["queue"][: piece["queued"]].tolist(), piece[["post_x", "post_y"]].tolist()
    return {"id": int(piece["id"]), "queue": queue, "work": float(piece["work"]), "rally": rally}
