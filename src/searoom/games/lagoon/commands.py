"""The top level of control: a player's orders. What cannot be done is counted and ignored."""

from searoom.arena.orders import ATTACK, ATTACK_MOVE, BUILD, MOVE, RALLY, STOP, TRAIN, USE, Order
from searoom.games.lagoon.abilities import try_to_use
from searoom.games.lagoon.building import try_to_build
from searoom.games.lagoon.economy import try_to_train
from searoom.games.lagoon.state import LIVE, NOBODY, SHIPS, SIDE_SLOTS, LagoonState, Piece
from searoom.games.sea.pilot import nearest_water
from searoom.jit import Records, kernel, large_kernel

FAR = 1e9


@large_kernel
def obey(war: LagoonState, seat: int, orders: Records[Order]) -> None:
    """Orders name indices in the live list, which is as the player saw it."""
    squad, group = NOBODY, 0
    for order in orders:
        if not is_sound(war, seat, order):
            war.sides[seat].refused += 1
            continue
        piece = war.pieces[war.lists[LIVE, order.unit]]
        if piece.is_ship and order.action in (MOVE, ATTACK_MOVE, ATTACK):
            if squad == NOBODY or order.group != group:
                squad, group = form_squad(war, seat, order), order.group
            piece.squad = squad
        elif not carry_out(war, piece, order):
            war.sides[seat].refused += 1


@kernel
def is_sound(war: LagoonState, seat: int, order: Order) -> bool:
    own, enemy = war.sides[seat], war.sides[1 - seat]
    sound = own.first <= order.unit < own.stop and 0 <= order.kind < len(war.rules.specs)
    sound &= abs(order.x) < FAR and abs(order.y) < FAR
    return sound and (order.action != ATTACK or enemy.first <= order.target < enemy.stop)


@kernel
def carry_out(war: LagoonState, piece: Piece, order: Order) -> bool:
    if order.action == TRAIN:
        return try_to_train(war, piece, order.kind)
    if order.action == BUILD:
        return try_to_build(war, piece, order.kind, order.x, order.y)
    if order.action == USE:
        return try_to_use(war, piece, order.kind, order.x, order.y)
    if order.action == RALLY and not piece.is_ship:
        piece.post_x, piece.post_y = nearest_water(war.rules.chart, order.x, order.y)
        return True
    if order.action == STOP and piece.is_ship:
        piece.squad, piece.post_x, piece.post_y = NOBODY, piece.x, piece.y
        piece.fights, piece.pace = True, piece.cruise
        return True
    return False


@kernel
def form_squad(war: LagoonState, seat: int, order: Order) -> int:
    number = free_squad(war, seat)
    squad = war.squads[number]
    squad.action, squad.quarry, squad.arrived, squad.step_until = order.action, NOBODY, False, 0
    squad.goal_x, squad.goal_y = nearest_water(war.rules.chart, order.x, order.y)
    squad.step_x = squad.step_y = -FAR
    if order.action == ATTACK:
        squad.quarry = war.lists[LIVE, order.target]
        quarry = war.pieces[squad.quarry]
        squad.quarry_id, squad.goal_x, squad.goal_y = quarry.id, quarry.x, quarry.y
    return number


@kernel
def free_squad(war: LagoonState, seat: int) -> int:
    """A side has more squads than ships, so one is always free."""
    ships, first = war.lists[SHIPS, : war.status[0].ships], seat * SIDE_SLOTS
    for number in range(first, first + min(len(ships) + 1, SIDE_SLOTS)):
        war.squads[number].members = 0
    for slot in ships:
        if war.pieces[slot].squad != NOBODY:
            war.squads[war.pieces[slot].squad].members = 1
    while war.squads[first].members:
        first += 1
    return first
