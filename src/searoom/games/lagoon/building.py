"""Where buildings may stand, and how they rise."""

from searoom.arena.catalogue import BUILDING, SITE
from searoom.arena.channels import shortest_crossing
from searoom.games.lagoon.catalogue import MAX_BUILDINGS, PULSE_SECONDS
from searoom.games.lagoon.economy import NEARLY, can_make, pay_for
from searoom.games.lagoon.roster import add_piece
from searoom.games.lagoon.sight import is_spotted
from searoom.games.lagoon.state import LIVE, LagoonState, Piece
from searoom.games.sea.hulls import squared_distance
from searoom.games.sea.pilot import is_water
from searoom.jit import kernel, large_kernel

# A building begins with this share of its health, and gains the rest as it rises.
FOUNDATION = 0.2
# What puts a site in reach: nothing, a ship alone, or a building or a point.
OUT_OF_REACH, FORWARD, AT_HOME = range(3)


@kernel
def raise_buildings(war: LagoonState, seat: int) -> None:
    """The oldest foundations rise: as many at once as the side has builders for them."""
    own = war.lists[LIVE, war.sides[seat].first : war.sides[seat].stop]
    for slot in own:
        piece = war.pieces[slot]
        piece.is_rising = piece.progress < 1 and has_builder(war, piece)
    for slot in own:
        if war.pieces[slot].is_rising and war.status[0].tick >= war.pieces[slot].stalled_until:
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
    seconds = spec.build_time * (war.rules.slowdown if building.is_forward else 1.0)
    share = min(PULSE_SECONDS / seconds, 1 - building.progress)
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
def try_to_build(war: LagoonState, builder: Piece, kind: int, x: float, y: float) -> bool:
    side, spec, chart = war.sides[builder.side], war.rules.specs[kind], war.rules.chart
    is_wanted = side.buildings < MAX_BUILDINGS and spec.role == BUILDING
    reach = reach_at(war, builder.side, x, y)
    if not (is_wanted and can_make(war, builder, kind) and reach and is_water(chart, x, y)):
        return False
    length, across, down = 0.0, 0.0, 0.0
    if spec.span > 0:
        length, x, y, across, down = shortest_crossing(
            chart.is_water, chart.stride, x, y, spec.span
        )
    if length > spec.span or not is_free_site(war, builder.side, spec.radius, x, y):
        return False
    pay_for(war, builder.side, kind)
    building = war.pieces[add_piece(war, builder.side, kind, x, y)]
    building.progress, building.health = 0.0, FOUNDATION * spec.health
    building.is_forward = reach == FORWARD
    if spec.span > 0:
        building.half_span, building.heading_x, building.heading_y = length / 2, across, down
    side.owned[kind] += 1
    side.buildings += 1
    return True


@kernel
def reach_at(war: LagoonState, seat: int, x: float, y: float) -> int:
    best = OUT_OF_REACH
    for piece in war.pieces:
        spec = war.rules.specs[piece.kind]
        is_ready = piece.alive and piece.side == seat and (piece.progress >= 1 or spec.role == SITE)
        is_near = squared_distance(piece, x, y) <= spec.build_reach * spec.build_reach
        if is_ready and is_near and spec.build_reach > 0:
            best = max(best, FORWARD if piece.is_ship else AT_HOME)
    return best


@kernel
def is_free_site(war: LagoonState, seat: int, radius: float, x: float, y: float) -> bool:
    """What the side cannot know of is not in the way, or a refusal would give it away."""
    for piece in war.pieces:
        room = radius + piece.radius
        if piece.alive and not piece.is_ship and squared_distance(piece, x, y) < room * room:
            is_new = piece.born == war.status[0].tick and piece.progress == 0
            is_known = piece.side == seat or war.rules.specs[piece.kind].role == SITE
            if is_known or (not is_new and is_spotted(war, piece)):
                return False
    return True
