"""The middle level of control: a squad's manager breaks its order into steps, in formation."""

import math

from searoom.arena.orders import ATTACK, MOVE
from searoom.games.lagoon.roster import direction
from searoom.games.lagoon.sight import is_spotted
from searoom.games.lagoon.state import NOBODY, SHIPS, LagoonState, Piece, Squad
from searoom.games.sea.chart import is_clear
from searoom.games.sea.hulls import squared_distance
from searoom.games.sea.pilot import is_water, next_stretch
from searoom.jit import kernel
from searoom.jit.bits import lower

STEP = 10
# The next step is chosen when the guide is this near to the last, or after this many ticks.
NEAR_STEP, STEP_TICKS = 5.0, 60
ARRIVAL = 2.5
# A ship this much farther from its post than the guide is hurries to catch up.
STRAGGLING = 3.0


@kernel
def manage_squads(war: LagoonState) -> None:
    """Each squad steers by its guide, the ship nearest to its centre.

    So ships that are ahead wait for the main body, and those behind hurry after it.
    """
    ships = war.lists[SHIPS, : war.status[0].ships]
    for slot in ships:
        if war.pieces[slot].squad != NOBODY:
            clear_totals(war.squads[war.pieces[slot].squad])
    for slot in ships:
        if war.pieces[slot].squad != NOBODY:
            enrol(war, war.pieces[slot], war.squads[war.pieces[slot].squad])
    for slot in ships:
        if war.pieces[slot].squad != NOBODY:
            offer_as_guide(war.pieces[slot], slot, war.squads[war.pieces[slot].squad])
    for slot in ships:
        if war.pieces[slot].squad != NOBODY:
            keep_station(war, war.pieces[slot], war.squads[war.pieces[slot].squad])


@kernel
def clear_totals(squad: Squad) -> None:
    squad.members = 0
    squad.centre_x = squad.centre_y = squad.weight = squad.berth = 0.0
    squad.pace = squad.guide_squared = math.inf


@kernel
def enrol(war: LagoonState, ship: Piece, squad: Squad) -> None:
    weight = war.rules.specs[ship.kind].value
    squad.centre_x += weight * ship.x
    squad.centre_y += weight * ship.y
    squad.weight += weight
    squad.pace, squad.berth = min(squad.pace, ship.cruise), max(squad.berth, 2 * ship.radius + 0.6)
    ship.rank = squad.members
    squad.members += 1


@kernel
def offer_as_guide(ship: Piece, slot: int, squad: Squad) -> None:
    # Of two that are equally central, the one in front guides.
    squared = squared_distance(ship, squad.centre_x / squad.weight, squad.centre_y / squad.weight)
    squared += 1e-4 * squared_distance(ship, squad.goal_x, squad.goal_y)
    squad.guide = slot if squared < squad.guide_squared else squad.guide
    squad.guide_squared = lower(squared, squad.guide_squared)


@kernel
def lead(war: LagoonState, squad: Squad) -> None:
    guide, tick = war.pieces[squad.guide], war.status[0].tick
    if squad.action == ATTACK and squad.quarry != NOBODY:
        quarry = war.pieces[squad.quarry]
        if quarry.alive and quarry.id == squad.quarry_id and is_spotted(war, quarry):
            squad.goal_x, squad.goal_y = quarry.x, quarry.y
        else:
            squad.quarry = NOBODY
    is_last_step = squad.step_x == squad.goal_x and squad.step_y == squad.goal_y
    near = ARRIVAL + squad.berth * math.sqrt(squad.members) / 2
    at_goal = squared_distance(guide, squad.goal_x, squad.goal_y) <= near * near
    squad.arrived = squad.quarry == NOBODY and (squad.arrived or (is_last_step and at_goal))
    is_near = squared_distance(guide, squad.step_x, squad.step_y) < NEAR_STEP * NEAR_STEP
    if not is_last_step and (is_near or tick >= squad.step_until):
        choose_step(war, squad, guide)
        squad.posted = 0
    squad.needs_posts, squad.posted = squad.posted != squad.members, squad.members
    squad.slack = math.sqrt(squared_distance(guide, squad.step_x, squad.step_y)) + STRAGGLING


@kernel
def choose_step(war: LagoonState, squad: Squad, guide: Piece) -> None:
    chart, x, y = war.rules.chart, squad.goal_x, squad.goal_y
    if not is_clear(chart, guide.x, guide.y, x, y):
        x, y = next_stretch(chart, war.pilot, (guide.x, guide.y), (x, y), STEP)
    squad.ahead_x, squad.ahead_y = direction(x - guide.x, y - guide.y)
    stride_x, stride_y = guide.x + STEP * squad.ahead_x, guide.y + STEP * squad.ahead_y
    if squared_distance(guide, x, y) > 2 * STEP * STEP and is_water(chart, stride_x, stride_y):
        x, y = stride_x, stride_y
    squad.step_x, squad.step_y, squad.step_until = x, y, war.status[0].tick + STEP_TICKS


@kernel
def take_post(war: LagoonState, ship: Piece, squad: Squad) -> None:
    """Give a ship its place in a block that is wider than deep, with its front on the step."""
    files = min(squad.members, 1 + int(math.sqrt(2.0 * squad.members)))
    row, file = ship.rank // files, ship.rank % files
    aside, back = squad.berth * ((file + 1) // 2) * (1 if file % 2 else -1), squad.berth * row
    x = squad.step_x - back * squad.ahead_x - aside * squad.ahead_y
    y = squad.step_y - back * squad.ahead_y + aside * squad.ahead_x
    chart = war.rules.chart
    if ship.rank and not (
        is_water(chart, x, y) and is_clear(chart, squad.step_x, squad.step_y, x, y)
    ):
        x, y = squad.step_x, squad.step_y
    ship.post_x, ship.post_y = x, y


@kernel
def keep_station(war: LagoonState, ship: Piece, squad: Squad) -> None:
    if ship.rank == 0:
        lead(war, squad)
    if squad.needs_posts:
        take_post(war, ship, squad)
    is_behind = squared_distance(ship, ship.post_x, ship.post_y) > squad.slack * squad.slack
    ship.pace = ship.cruise if is_behind else squad.pace
    ship.fights = squad.action != MOVE or squad.arrived
