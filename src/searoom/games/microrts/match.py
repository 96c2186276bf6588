"""One game of microRTS, as the match loop sees it."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.match import DRAW, Outcomes
from searoom.arena.orders import BUILD, TRAIN, Orders, order_table
from searoom.arena.replay.recorder import Snapshot
from searoom.arena.view import Entity, View, player_seed
from searoom.games.microrts.bots import Bot
from searoom.games.microrts.catalogue import catalogue, specs
from searoom.games.microrts.control import CONTROL_GENES
from searoom.games.microrts.engine import java, unit_types
from searoom.games.microrts.reading import read_state, show_entities
from searoom.games.microrts.scenario import Scenario
from searoom.games.microrts.state import (
    BOARD,
    CYCLES_PER_SECOND,
    MAKE,
    NOBODY,
    STRIKE,
    World,
    new_world,
    set_control,
)
from searoom.games.microrts.steering import spendable, steer, take_orders
from searoom.games.microrts.stock import StockExecutor
from searoom.imai.genome import checked_values
from searoom.imai.player import OrdersWithControl
from searoom.jit import columns, pinned, record_dtype

# A blow takes this many cycles, so none falls between snapshots.
SNAPSHOT_CYCLES = 5
_ENTITY = record_dtype(Entity)
_read_state, _show_entities = pinned(read_state), pinned(show_entities)
_steer, _spendable, _take_orders = pinned(steer), pinned(spendable), pinned(take_orders)


class MicroRtsMatch:
    """Hold `engine.ONE_GAME` from its start to its end."""

    decision_ticks = CYCLES_PER_SECOND

    def __init__(self, scenario: Scenario, is_open: NDArray[np.bool_], seed: int) -> None:
        assert scenario.cycles is not None
        self.seed, self.over, self.time = seed, False, 0
        self.world = new_world(specs(), is_open, scenario.cycles, seed)
        self._scenario, self._limit, self._terrain = scenario, scenario.cycles, is_open
        self._state, self._writer = _new_state(scenario, is_open), java("java.io.StringWriter")()
        self._buffer, self._bots = self._writer.getBuffer(), dict[int, Any]()
        self._stock = [StockExecutor() for _ in "ab"] if scenario.orders == "stock" else []
        self._deeds, self._wake = columns(self.world.deeds), columns(self.world.status)["wake"][0]
        self._read_at = -1
        self._watched: World | None = None

    @property
    def outcome(self) -> Outcomes:
        self.refresh()
        return self._outcome_in(self.world)

    def glimpse(self) -> tuple[World, Outcomes, NDArray[Any]]:
        """Read the game into a second picture, so that watching changes nothing in the first."""
        self._watched = self._watched or new_world(specs(), self._terrain, self._limit, 0)
        self._read_into(self._watched)
        watched = self._watched
        return watched, self._outcome_in(watched), _entities_in(watched, NOBODY)

    @property
    def is_snapshot_due(self) -> bool:
        """A cycle after each decision, when the actions that it began can be seen."""
        return self.time % SNAPSHOT_CYCLES == 1

    def snapshot(self) -> Snapshot:
        world, outcome, seen = self.glimpse()
        pieces, entities = columns(world.pieces)[: len(seen)], seen.copy()
        entities["progress"] = entities["side"] >= 0
        victims = np.where(pieces["action"] == STRIKE, world.grids[BOARD, pieces["toward"]], NOBODY)
        entities["target"] = np.where(victims < 0, NOBODY, entities["id"][victims.clip(0)])
        # The players' picture of the game has its own ids, and the orders not yet begun.
        theirs = columns(self.world.pieces)[: self.world.status[0].pieces]
        bound = theirs["engine_id"][np.isin(theirs["order"], (TRAIN, BUILD))]
        entities["queued"] += np.isin(pieces["engine_id"], bound)
        _, there, here = np.intersect1d(
            theirs["engine_id"], pieces["engine_id"], return_indices=True
        )
        ids = dict(zip(theirs["id"][there].tolist(), pieces["id"][here].tolist(), strict=True))
        stocks = world.status[0].stock[:, None].copy()
        return Snapshot(self.time / CYCLES_PER_SECOND, entities, outcome, stocks, ids)

    def _outcome_in(self, world: World) -> Outcomes:
        outcome, players = columns(world.result).copy(), map(self._state.getPlayer, (0, 1))
        spent = outcome["made"][0, :, : len(specs())] @ columns(specs())["cost"]
        stocks = [player.getResources() for player in players]
        outcome["harvested"] = spent + stocks - self._scenario.resources
        outcome["winner"] = self._state.winner() if self._state.gameover() else DRAW
        outcome["past_lead"] += outcome["lead"] * (1 - outcome["time_share"])
        return outcome

    def refresh(self) -> None:
        if self._read_at != self.time:
            self._read_into(self.world)
            self._read_at = self.time

    def _read_into(self, world: World) -> None:
        self._buffer.setLength(0)
        self._state.toJSON(self._writer)
        _read_state(world, np.frombuffer(str(self._writer.toString()).encode(), np.uint8))

    def observe(self, seat: int) -> View:
        self.refresh()
        return View(
            seat,
            self.time / CYCLES_PER_SECOND,
            self._limit / CYCLES_PER_SECOND,
            self._terrain,
            catalogue().names,
            _entities_in(self.world, seat),
            player_seed(self.seed, seat),
            catalogue(),
            np.array([_spendable(self.world, seat)]),
        )

    def give(self, seat: int, orders: Orders | Bot) -> None:
        if isinstance(orders, Bot):
            self._bots[seat] = orders.awake(self._state, player_seed(self.seed, seat))
            return
        if isinstance(orders, OrdersWithControl):
            set_control(self.world, seat, checked_values(orders.control, CONTROL_GENES, "control"))
        _take_orders(self.world, seat, order_table(orders))

    def advance(self, ticks: int) -> None:
        state = self._state
        # Idle pieces are thought of once for each decision.
        if self.time % self.decision_ticks == 0:
            self._wake[:] = self.time
        for _ in range(ticks):
            for action in [self._action(0), self._action(1)]:
                if action is not None:
                    state.issueSafe(action)
            self.time += 1
            self.over = state.cycle() or self.time >= self._limit
            if self.over:
                return

    def _action(self, seat: int) -> Any:
        if seat in self._bots:
            return self._ask_bot(seat)  # every cycle, as the engine's own loop does
        if self._stock:
            self.refresh()
            return self._stock[seat].action(self.world, self._state, seat)
        if self.time < self._wake[seat]:
            return None
        self.refresh()
        count = _steer(self.world, seat)
        if not count:
            return None
        self._read_at = -1  # or the second seat would see what the first has just chosen
        return _player_action(self._state, self._deeds[:count].tolist())

    def _ask_bot(self, seat: int) -> Any:
        try:
            return self._bots[seat].getAction(seat, self._state)
        except java("java.lang.Throwable"):
            self.world.result[0].bot_errors[seat] += 1
            return None


def _entities_in(world: World, seat: int) -> NDArray[Any]:
    _show_entities(world, seat)
    return np.frombuffer(columns(world.seen)[: world.status[0].pieces].tobytes(), _ENTITY)


def _new_state(scenario: Scenario, is_open: NDArray[np.bool_]) -> Any:
    kinds = {str(kind.name).lower(): kind for kind in unit_types().getUnitTypes()}
    units = [
        unit.model_dump()
        | {"ID": number, "type": str(kinds[unit.type].name)}
        | {"hitpoints": unit.hitpoints or int(kinds[unit.type].hp)}
        for number, unit in enumerate(scenario.units)
    ]
    board = {
        "height": is_open.shape[0],
        "width": is_open.shape[1],
        "terrain": "".join(np.where(is_open, "0", "1").ravel()),
        "players": [{"ID": n, "resources": stock} for n, stock in enumerate(scenario.resources)],
        "units": units,
    }
    text = json.dumps({"time": 0, "pgs": board, "actions": []})
    state = java("rts.GameState").fromJSON(text, unit_types())
    java("rts.units.Unit").next_ID = len(units)
    return state


def _player_action(state: Any, deeds: list[tuple[int, ...]]) -> Any:
    actions, new_action = java("rts.PlayerAction")(), java("rts.UnitAction")
    for engine_id, action, direction, x, y, making in deeds:
        if action == STRIKE:
            made = new_action(action, x, y)
        elif action == MAKE:
            made = new_action(action, direction, unit_types().getUnitType(making))
        else:
            made = new_action(action, direction)
        actions.addUnitAction(state.getUnit(engine_id), made)
    return actions
