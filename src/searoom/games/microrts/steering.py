"""Take a side's orders, and choose an action for each of its pieces that is free."""

from searoom.arena.orders import (
    ATTACK,
    ATTACK_MOVE,
    BUILD,
    GATHER,
    MOVE,
    STOP,
    TRAIN,
    Order,
)
from searoom.games.microrts.behaviours import Intent, best_victim, intend
from searoom.games.microrts.cut_off import improvise, jostle
from searoom.games.microrts.skirmish import USUAL_DAMAGE, muster, rollout
from searoom.games.microrts.state import (
    CLAIMS,
    FREE,
    MAKE,
    NEVER,
    NOBODY,
    STEP,
    STRIKE,
    WAIT,
    Piece,
    World,
    beside,
    cycles_of,
    is_free,
)
from searoom.games.microrts.walking import first_direction, steps_between
from searoom.jit import Records, kernel, large_kernel

# The cycles after which a piece that waits thinks again.
PAUSE = 5


@large_kernel
def take_orders(world: World, seat: int, orders: Records[Order]) -> None:
    """An order that cannot be carried out is counted, and changes nothing."""
    status = world.status[0]
    for order in orders:
        is_own = 0 <= order.unit < status.pieces and world.pieces[order.unit].side == seat
        if is_own and is_possible(world, world.pieces[order.unit], order):
            accept(world, world.pieces[order.unit], order)
        else:
            world.result[0].refused_orders[seat] += 1
    status.wake[seat] = status.time


@kernel
def is_possible(world: World, piece: Piece, order: Order) -> bool:
    spec, stride = world.specs[piece.kind], world.status[0].stride
    rows = world.grids.shape[1] // stride
    is_on_map = -0.5 <= order.x < stride - 2.5 and -0.5 <= order.y < rows - 2.5
    if order.action in (TRAIN, BUILD):
        if not 0 <= order.kind < len(world.specs) or piece.order in (TRAIN, BUILD):
            return False
        made = world.specs[order.kind]
        is_apt = (
            made.move_cycles > 0 if order.action == TRAIN else not made.move_cycles and is_on_map
        )
        is_maker = made.made_by >> piece.kind & 1 == 1
        return is_apt and is_maker and spendable(world, piece.side) >= made.cost
    if order.action in (ATTACK, GATHER):
        if not 0 <= order.target < world.status[0].pieces:
            return False
        target = world.pieces[order.target]
        if order.action == GATHER:
            return spec.load > 0 and world.specs[target.kind].is_deposit
        return spec.damage > 0 and target.side == 1 - piece.side
    is_walk = order.action in (MOVE, ATTACK_MOVE) and spec.move_cycles > 0 and is_on_map
    return is_walk or order.action == STOP


@kernel
def accept(world: World, piece: Piece, order: Order) -> None:
    piece.order, piece.subject = FREE if order.action == STOP else order.action, order.kind
    if order.action in (ATTACK, GATHER):
        piece.goal, piece.subject = world.pieces[order.target].cell, world.pieces[order.target].id
    elif order.action in (MOVE, ATTACK_MOVE, BUILD):
        piece.goal = int(order.y + 1.5) * world.status[0].stride + int(order.x + 1.5)


@large_kernel
def spendable(world: World, seat: int) -> float:
    """Return a side's stock, less the price of all that it has ordered."""
    stock = world.status[0].stock[seat]
    for index in range(world.status[0].pieces):
        piece = world.pieces[index]
        if piece.side == seat and piece.order in (TRAIN, BUILD):
            stock -= world.specs[piece.subject].cost
    return float(stock)


@large_kernel
def steer(world: World, seat: int) -> int:
    """Fill the first deeds, and return how many. Those who can strike choose first."""
    status, count = world.status[0], 0
    status.wake[seat] = NEVER
    for can_strike in (True, False):
        for index in range(status.pieces):
            piece = world.pieces[index]
            if piece.side != seat or piece.action != FREE:
                continue
            if can_strike and best_victim(world, piece) == NOBODY:
                continue
            action, cell = choose(world, piece)
            if action != WAIT:
                begin(world, index, action, cell, count)
                count += 1
    for index in range(status.pieces):
        if world.pieces[index].side == seat:
            status.wake[seat] = min(status.wake[seat], next_thought(world, world.pieces[index]))
    return count


@large_kernel
def choose(world: World, piece: Piece) -> Intent:
    """Near an enemy, a piece leaves what its order calls for if something else ends better."""
    best = improvise(world, piece, intend(world, piece))
    if not any_contact(world, piece):
        return jostle(world, piece, best)
    status, genes = world.status[0], world.controls[piece.side]
    count = muster(world, piece)
    intent = best
    is_attacking = piece.order in (ATTACK, ATTACK_MOVE)
    quiet = max(status.time - status.last_blow - genes.lull, 0)
    duty = genes.duty + is_attacking * quiet / genes.lull
    boldness = genes.boldness if is_attacking else 1.0
    highest = duty + outcome_of(world, piece, count, best, boldness)
    victim, first = best_victim(world, piece), first_direction(world, piece)
    for choice in range(6):
        other = (STEP, beside(world, piece.cell, (first + choice) & 3))
        other = (STRIKE, victim) if choice == 0 else (WAIT, piece.cell) if choice == 1 else other
        is_open = is_free(world, other[1]) if other[0] == STEP else other[1] != NOBODY
        if is_open and other != intent:
            worth = outcome_of(world, piece, count, other, boldness)
            best, highest = (other, worth) if worth > highest else (best, highest)
    return best


@kernel
def outcome_of(world: World, piece: Piece, count: int, intent: Intent, boldness: float) -> float:
    action, cell = intent
    cycles = 1 if action == WAIT else cycles_of(world, piece.kind, action, piece.subject)
    own, theirs = rollout(world, count, action, cell, cycles)
    threat = threat_at(world, piece, count, cell if action == STEP else piece.cell)
    return boldness * theirs - own + world.controls[piece.side].threat * threat


@kernel
def threat_at(world: World, piece: Piece, count: int, cell: int) -> float:
    """The firepower of the mustered enemies that could reach a cell, with a margin of range."""
    stride, damage = world.status[0].stride, 0
    for other in world.fighters[:count]:
        spec = world.specs[other.kind]
        across, down = other.x - (cell % stride - 1), other.y - (cell // stride - 1)
        reach = spec.range + world.controls[piece.side].threat_margin
        if other.side != piece.side and across * across + down * down <= reach * reach:
            damage += spec.damage
    return damage / USUAL_DAMAGE


@kernel
def is_in_contact(world: World, piece: Piece, other: Piece) -> bool:
    own, theirs = world.specs[piece.kind], world.specs[other.kind]
    if other.side != 1 - piece.side or not (own.move_cycles and theirs.damage):
        return False
    return (
        steps_between(other, piece.x, piece.y)
        <= max(own.range, theirs.range) + world.controls[piece.side].contact
    )


@kernel
def any_contact(world: World, piece: Piece) -> bool:
    for index in range(world.status[0].pieces):
        if is_in_contact(world, piece, world.pieces[index]):
            return True
    return False


@kernel
def begin(world: World, index: int, action: int, cell: int, number: int) -> None:
    """Note the action in our picture too, for the pieces that choose after this one."""
    status, piece, deed = world.status[0], world.pieces[index], world.deeds[number]
    piece.making = piece.subject if action == MAKE else NOBODY
    piece.action, piece.toward, piece.began = action, cell, status.time
    piece.ends = status.time + cycles_of(world, piece.kind, action, piece.making)
    if action in (STEP, MAKE):
        world.grids[CLAIMS, cell] = index
    if action == MAKE:
        status.stock[piece.side] -= world.specs[piece.making].cost
        piece.order = FREE
    deed.engine_id, deed.action, deed.making = piece.engine_id, action, piece.making
    deed.x, deed.y = cell % status.stride - 1, cell // status.stride - 1
    for direction in range(4):
        if beside(world, piece.cell, direction) == cell:
            deed.direction = direction


@kernel
def next_thought(world: World, piece: Piece) -> int:
    """A piece that waits in a fight thinks again whenever an enemy near it has done or begun."""
    now = world.status[0].time
    if piece.action != FREE:
        return piece.ends
    soonest = NEVER if piece.order == FREE else now + PAUSE
    for index in range(world.status[0].pieces):
        other = world.pieces[index]
        if is_in_contact(world, piece, other):
            is_deciding = other.action == FREE and other.is_advancing
            soonest = min(soonest, now + 1 if is_deciding else now + PAUSE)
            soonest = min(soonest, other.ends) if other.action > WAIT else soonest
    return soonest
