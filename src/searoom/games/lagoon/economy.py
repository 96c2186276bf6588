"""Points, income, training and research."""

from searoom.arena.catalogue import MAX_RESOURCES, RESEARCH, UNIT
from searoom.arena.view import NEUTRAL
from searoom.games.lagoon.catalogue import MAX_SHIPS, PULSE_SECONDS, QUEUE
from searoom.games.lagoon.nearby import indices_near, words_for
from searoom.games.lagoon.roster import improve, launch
from searoom.games.lagoon.state import LIVE, SIDE_SLOTS, WORD, LagoonState, Piece
from searoom.games.sea.hulls import squared_distance
from searoom.jit import kernel, large_kernel
from searoom.jit.bits import lowest_bit

# Sums of shares may fall a last bit short of the whole.
NEARLY = 1 - 1e-9


@kernel
def contest_points(war: LagoonState) -> None:
    """A side that alone has ships near a point takes it in time. Left alone, a claim fades."""
    for slot in range(2 * SIDE_SLOTS, len(war.pieces)):
        point = war.pieces[slot]
        step = PULSE_SECONDS / war.rules.specs[point.kind].build_time
        present = sides_near(war, point)
        if present == 3:
            continue
        seat, sign = present - 1, 1.0 if present == 1 else -1.0
        if present == 0 or seat == point.side or point.progress * sign < 0:
            point.progress -= min(max(point.progress, -step), step)
        elif abs(point.progress) + step < NEARLY:
            point.progress += sign * step
        else:
            if point.side != NEUTRAL:
                war.sides[point.side].standing[point.kind] -= 1
            war.sides[seat].standing[point.kind] += 1
            point.side, point.progress = seat, 0.0


@kernel
def sides_near(war: LagoonState, point: Piece) -> int:
    """Return a bit for each side that has a capturing ship in the point's circle."""
    reach = war.rules.specs[point.kind].range
    count = war.sides[1].stop
    present = 0
    for word in range(words_for(count)):
        indices = indices_near(war, word, (0, count), (point.x, point.y), reach)
        while indices:
            piece = war.pieces[war.lists[LIVE, word * WORD + lowest_bit(indices)]]
            indices &= indices - 1
            is_able = piece.is_ship & war.rules.specs[piece.kind].captures
            is_near = squared_distance(piece, point.x, point.y) <= reach * reach
            present |= int(is_able & is_near) << piece.side
    return present


@kernel
def earn_and_work(war: LagoonState) -> None:
    for seat in range(2):
        side, earners = war.sides[seat], war.rules.earners
        while earners:
            kind = lowest_bit(earners)
            earners &= earners - 1
            for resource in range(MAX_RESOURCES):
                amount = (
                    side.standing[kind] * war.rules.specs[kind].income[resource] * PULSE_SECONDS
                )
                side.stock[resource] += amount
                side.earned[resource] += amount
        for index in range(side.first, side.stop):
            piece = war.pieces[war.lists[LIVE, index]]
            if piece.queued:
                work_on_queue(war, piece)


@kernel
def work_on_queue(war: LagoonState, builder: Piece) -> None:
    kind = builder.queue[0]
    builder.work += PULSE_SECONDS
    if builder.work >= war.rules.specs[kind].build_time:
        builder.work, builder.queued = 0.0, builder.queued - 1
        for index in range(builder.queued):
            builder.queue[index] = builder.queue[index + 1]
        war.sides[builder.side].made[kind] += 1
        if war.rules.specs[kind].role == UNIT:
            launch(war, builder, kind)
        else:
            finish_research(war, builder.side, kind)


@kernel
def finish_research(war: LagoonState, seat: int, kind: int) -> None:
    """It improves what is afloat too, and is never lost."""
    war.sides[seat].standing[kind] = 1
    for piece in war.pieces[seat * SIDE_SLOTS : (seat + 1) * SIDE_SLOTS]:
        improve(war, piece, kind)


@large_kernel
def try_to_train(war: LagoonState, builder: Piece, kind: int) -> bool:
    side, role = war.sides[builder.side], war.rules.specs[kind].role
    is_wanted = role == RESEARCH or (role == UNIT and side.ships < MAX_SHIPS)
    if not (builder.queued < QUEUE and is_wanted and can_make(war, builder, kind)):
        return False
    pay_for(war, builder.side, kind)
    builder.queue[builder.queued] = kind
    builder.queued += 1
    side.owned[kind] += 1
    side.ships += role == UNIT
    return True


@large_kernel
def can_make(war: LagoonState, builder: Piece, kind: int) -> bool:
    side, spec = war.sides[builder.side], war.rules.specs[kind]
    able = builder.progress >= 1 and spec.built_by >> builder.kind & 1 == 1
    able &= side.owned[kind] < spec.limit
    for needed in range(len(war.rules.specs)):
        able &= spec.requires >> needed & 1 == 0 or side.standing[needed] > 0
    for resource in range(MAX_RESOURCES):
        able &= side.stock[resource] >= spec.cost[resource]
    return bool(able)


@kernel
def pay_for(war: LagoonState, seat: int, kind: int) -> None:
    side = war.sides[seat]
    for resource in range(MAX_RESOURCES):
        side.stock[resource] -= war.rules.specs[kind].cost[resource]
        side.spent[resource] += war.rules.specs[kind].cost[resource]
