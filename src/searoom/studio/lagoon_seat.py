"""A person's seat in Lagoon."""

import dataclasses
from typing import Any, Literal

import numpy as np
from pydantic import Field

from searoom._files import Document, Number, Whole
from searoom._kernel import columns
from searoom.arena import orders as actions
from searoom.arena.rts_replay import RtsReplay
from searoom.games.lagoon.game import LagoonGame
from searoom.games.lagoon.recorder import Recorder
from searoom.games.lagoon.state import LIVE, NOBODY, QUEUE, SIDE_SLOTS
from searoom.games.rts_recording import kinds_of
from searoom.sea.hulls import TICKS_PER_SECOND

# The columns of a frame's pieces, which the target's id follows.
SHOWN = ("id", "kind", "side", "x", "y", "heading_x", "heading_y", "health", "progress")


class Order(Document):
    """One call of `Orders`. Things are named by their ids, as places change while it travels."""

    action: Literal["move", "attack_move", "attack", "stop", "train", "build", "rally"]
    units: list[Whole] = Field(min_length=1, max_length=SIDE_SLOTS)
    point: tuple[Number, Number] = (0, 0)
    target: Whole = NOBODY
    kind: Whole = 0


class LagoonSeat:
    def __init__(self, game: LagoonGame, seat: int, seed: int) -> None:
        self._game, self._seat = game, seat
        self.match = game.start(seed, game.default_jitter)
        self._recorder = Recorder(self.match, game.catalogue)
        self.watch = self._recorder.watch

    def stage(self) -> dict[str, Any]:
        scenario, catalogue = self._game.scenario, self._game.catalogue
        kinds = [
            dataclasses.asdict(drawn)
            | {name: _members(getattr(kind, name)) for name in ("built_by", "requires")}
            | {name: float(getattr(kind, name)) for name in ("limit", "build_time", "build_reach")}
            for drawn, kind in zip(kinds_of(catalogue), catalogue.kinds, strict=True)
        ]
        return {
            "size": scenario.size,
            "land": scenario.land.splitlines() if scenario.land else None,
            "time_limit": scenario.time_limit,
            "rule": scenario.rule,
            "kinds": kinds,
            "resources": catalogue.resources,
            "queue": QUEUE,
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
            "scores": {name: outcome[name].tolist() for name in ("total_income", "points_held")},
            "yards": [_yard(piece) for piece in own[~own["is_ship"]]],
            "courses": self._courses(own[own["is_ship"] & (own["squad"] != NOBODY)]),
        }

    def _courses(self, ships: Any) -> list[list[float]]:
        """Return rows of a ship's id, its goal, and whether it means to fight there."""
        squads = columns(self.match.war.squads)[ships["squad"]]
        rows = ships["id"], squads["goal_x"], squads["goal_y"], squads["action"] != actions.MOVE
        courses: list[list[float]] = np.column_stack(rows)[~squads["arrived"]].round(2).tolist()
        return courses

    def obey(self, order: dict[str, Any]) -> bool:
        given, view = Order.checked(order, "order"), self.match.observe(self._seat)
        ids, is_own = view.entities["id"], view.entities["side"] == self._seat
        units, targets = np.flatnonzero(np.isin(ids, given.units) & is_own), ids == given.target
        if not len(units) or (given.action == "attack" and not targets.any()):
            return False
        terms: dict[str, tuple[Any, ...]] = {
            "attack": (int(targets.argmax()),),
            "stop": (),
            "train": (given.kind,),
            "build": (given.kind, given.point),
        }
        orders, refused = actions.Orders(view), self.match.war.sides[self._seat].refused
        getattr(orders, given.action)(units, *terms.get(given.action, (given.point,)))
        self.match.give(self._seat, orders)
        self.match.advance(0)
        return bool(self.match.war.sides[self._seat].refused == refused)

    def replay(self, names: list[str]) -> RtsReplay:
        return self._recorder.replay(self._game.scenario, self._game.sides, names)


def _members(mask: int) -> list[int]:
    return [kind for kind in range(int(mask).bit_length()) if mask >> kind & 1]


def _yard(piece: Any) -> dict[str, Any]:
    queue, rally = piece["queue"][: piece["queued"]].tolist(), piece[["post_x", "post_y"]].tolist()
    return {"id": int(piece["id"]), "queue": queue, "work": float(piece["work"]), "rally": rally}
