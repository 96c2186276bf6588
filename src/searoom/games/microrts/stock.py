"""Carry out orders by microRTS's own high-level actions, as its scripted bots do."""

from typing import Any

from searoom.arena.orders import ATTACK, ATTACK_MOVE, BUILD, GATHER, MOVE, TRAIN
from searoom.games.microrts.engine import java, unit_types
from searoom.games.microrts.state import FREE, MAKE, NOBODY, Piece, World

# Its `move` gives up on a goal that is taken, so a piece this near has arrived.
NEAR = 2


class StockExecutor:
    def __init__(self) -> None:
        # A bot whose own `getAction` is never called.
        self._layer = java("ai.abstraction.WorkerRush")(unit_types())

    def action(self, world: World, state: Any, seat: int) -> Any:
        pieces = list(world.pieces[: world.status[0].pieces])
        own = [piece for piece in pieces if piece.side == seat]
        for piece in own:
            if piece.action == MAKE:
                piece.order = FREE
            elif piece.action == FREE:
                self._direct(world, state, piece, pieces)
        is_any_free = any(piece.action == FREE for piece in own)
        return self._layer.translateActions(seat, state) if is_any_free else None

    def _direct(self, world: World, state: Any, piece: Piece, pieces: list[Piece]) -> None:
        layer, unit = self._layer, state.getUnit(int(piece.engine_id))
        row, column = divmod(int(piece.goal), int(world.status[0].stride))
        x, y = column - 1, row - 1

        def nearest(others: list[Piece], to_x: int, to_y: int, most: int = 10**6) -> Any:
            gaps = [(abs(o.x - to_x) + abs(o.y - to_y), int(o.engine_id)) for o in others]
            return state.getUnit(min(gaps)[1]) if gaps and min(gaps)[0] <= most else None

        enemies = [other for other in pieces if other.side == 1 - piece.side]
        if piece.order == TRAIN:
            layer.train(unit, unit_types().getUnitType(int(piece.subject)))
        elif piece.order == BUILD:
            layer.build(unit, unit_types().getUnitType(int(piece.subject)), x, y)
        elif piece.order == GATHER:
            stores = [o for o in pieces if o.side == piece.side and world.specs[o.kind].stores]
            deposit = nearest([other for other in pieces if other.side == NOBODY], x, y)
            if deposit is not None and stores:
                layer.harvest(unit, deposit, nearest(stores, piece.x, piece.y))
        elif (enemy := self._enemy(world, piece, enemies, nearest, x, y)) is not None:
            layer.attack(unit, enemy)
        elif piece.order in (MOVE, ATTACK_MOVE) and abs(piece.x - x) + abs(piece.y - y) > NEAR:
            layer.move(unit, *_free_cell_near(state, x, y))
        else:
            layer.idle(unit)

    @staticmethod
    def _enemy(
        world: World, piece: Piece, enemies: list[Piece], nearest: Any, x: int, y: int
    ) -> Any:
        if piece.order == ATTACK:
            return nearest([other for other in enemies if other.id == piece.subject], x, y)
        chase = world.controls[piece.side].chase_radius
        near = nearest(enemies, piece.x, piece.y, chase if piece.order == ATTACK_MOVE else NEAR)
        return nearest(enemies, x, y, NEAR) if near is None and piece.order == ATTACK_MOVE else near


def _free_cell_near(state: Any, x: int, y: int) -> tuple[int, int]:
    board, span = state.getPhysicalGameState(), range(-NEAR, NEAR + 1)
    for _, to_x, to_y in sorted((abs(a) + abs(b), x + a, y + b) for a in span for b in span):
        if (
            0 <= to_x < board.getWidth()
            and 0 <= to_y < board.getHeight()
            and state.free(to_x, to_y)
        ):
            return to_x, to_y
    return x, y
