"""Points, income, building and training."""

from searoom.arena.catalogue import BUILDING, MAX_RESOURCES, SITE, UNIT
from searoom.arena.view import NEUTRAL
from searoom.games.lagoon.catalogue import MAX_BUILDINGS, MAX_SHIPS, PULSE_SECONDS, QUEUE
from searoom.games.lagoon.nearby import indices_near, words_for
from searoom.games.lagoon.roster import add_piece, launch
from searoom.games.lagoon.state import LIVE, SIDE_SLOTS, WORD, LagoonState, Piece
from searoom.games.sea.hulls import squared_distance
from searoom.games.sea.pilot import is_water
from searoom.jit import kernel, large_kernel
from searoom.jit.bits import lowest_bit

# A building begins with this share of its health, and gains the rest as it rises.
FOUNDATION = 0.2
# Sums of shares may fall a last bit short of the whole.
NEARLY = 1 - 1e-9


@large_kernel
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


@large_kernel
def earn_and_work(war: LagoonState) -> None:
    for seat in range(2):
        side = war.sides[seat]
        for kind in range(len(war.rules.specs)):
            for resource in range(MAX_RESOURCES):
                amount = (
                    side.standing[kind] * war.rules.specs[kind].income[resource] * PULSE_SECONDS
                )
                side.stock[resource] += amount
                side.earned[resource] += amount
        for index in range(side.first, side.stop):
            piece = war.pieces[war.lists[LIVE, index]]
            if piece.queued:
                work_on_ship(war, piece)
        raise_buildings(war, seat)


@kernel
def work_on_ship(war: LagoonState, builder: Piece) -> None:
    kind = builder.queue[0]
    builder.work += PULSE_SECONDS
    if builder.work >= war.rules.specs[kind].build_time:
        builder.work, builder.queued = 0.0, builder.queued - 1
        for index in range(builder.queued):
            builder.queue[index] = builder.queue[index + 1]
        launch(war, builder, kind)
        war.sides[builder.side].made[kind] += 1


@kernel
def raise_buildings(war: LagoonState, seat: int) -> None:
    """The oldest foundations rise: as many at once as the side has builders for them."""
    own = war.lists[LIVE, war.sides[seat].first : war.sides[seat].stop]
    for slot in own:
        piece = war.pieces[slot]
        piece.is_rising = piece.progress < 1 and has_builder(war, piece)
    for slot in own:
        if war.pieces[slot].is_rising:
            work_on_building(war, war.pieces[slot])


@kernel
def has_builder(war: LagoonState, foundation: Piece) -> bool:
    side = war.sides[foundation.side]
    builders = war.rules.specs[foundation.kind].built_by
    older = 0
    for slot in war.lists[LIVE, side.first : side.stop]:
        other = war.pieces[slot]
        is_rival = war.rules.specs[other.kind].built_by & builders != 0
        older += is_rival and other.progress < 1 and other.id < foundation.id
    return older < standing_among(war, foundation.side, builders)


@kernel
def work_on_building(war: LagoonState, building: Piece) -> None:
    side, spec = war.sides[building.side], war.rules.specs[building.kind]
    share = min(PULSE_SECONDS / spec.build_time, 1 - building.progress)
    building.progress += share
    building.health = min(building.health + share * (1 - FOUNDATION) * spec.health, spec.health)
    if building.progress >= NEARLY:
        building.progress = 1.0
        side.standing[building.kind] += 1
        side.made[building.kind] += 1


@kernel
def standing_among(war: LagoonState, seat: int, kinds: int) -> int:
    count = 0
    for kind in range(len(war.rules.specs)):
        count += war.sides[seat].standing[kind] * (kinds >> kind & 1)
    return count


@large_kernel
def try_to_train(war: LagoonState, builder: Piece, kind: int) -> bool:
    side = war.sides[builder.side]
    has_room = builder.queued < QUEUE and side.ships < MAX_SHIPS
    if not (has_room and war.rules.specs[kind].role == UNIT and can_make(war, builder, kind)):
        return False
    pay(war, builder.side, kind)
    builder.queue[builder.queued] = kind
    builder.queued += 1
    side.ships += 1
    return True


@large_kernel
def try_to_build(war: LagoonState, builder: Piece, kind: int, x: float, y: float) -> bool:
    side, spec = war.sides[builder.side], war.rules.specs[kind]
    if not (
        side.buildings < MAX_BUILDINGS and spec.role == BUILDING and can_make(war, builder, kind)
    ):
        return False
    if not is_free_site(war, builder.side, spec.radius, x, y):
        return False
    pay(war, builder.side, kind)
    building = war.pieces[add_piece(war, builder.side, kind, x, y)]
    building.progress, building.health = 0.0, FOUNDATION * spec.health
    side.buildings += 1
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
def pay(war: LagoonState, seat: int, kind: int) -> None:
    side = war.sides[seat]
    side.owned[kind] += 1
    for resource in range(MAX_RESOURCES):
        side.stock[resource] -= war.rules.specs[kind].cost[resource]
        side.spent[resource] += war.rules.specs[kind].cost[resource]


@kernel
def is_free_site(war: LagoonState, seat: int, radius: float, x: float, y: float) -> bool:
    """A site is on water, in reach of something of the side's own, and clear of all that stands."""
    in_reach = False
    for piece in war.pieces:
        is_point = war.rules.specs[piece.kind].role == SITE
        # The enemy's orders of this same moment cannot be known, so they are not in the way.
        is_unseen = piece.side != seat and piece.born == war.status[0].tick and piece.progress == 0
        if piece.alive and not piece.is_ship and (is_point or not is_unseen):
            squared, reach = squared_distance(piece, x, y), war.rules.specs[piece.kind].build_reach
            if squared < (radius + piece.radius) * (radius + piece.radius):
                return False
            is_ready = piece.progress >= 1 or is_point
            in_reach |= piece.side == seat and is_ready and squared <= reach * reach
    return in_reach and is_water(war.rules.chart, x, y)
