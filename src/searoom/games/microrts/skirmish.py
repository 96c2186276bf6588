"""Play a fight through in the head, to choose a piece's next action in it.

A step takes twice as long as a blow, and nothing can be called off. So who strikes first is settled
by single cycles, far below what a player's orders can say.
"""

import math

from searoom.arena.orders import ATTACK, ATTACK_MOVE, GATHER
from searoom.games.microrts.state import (
    EMPTY,
    FREE,
    MAKE,
    MAX_FIGHTERS,
    NOBODY,
    ROLLOUT_GRID,
    STEP,
    STRIKE,
    WAIT,
    WALL,
    Control,
    Fighter,
    Piece,
    World,
    beside,
)
from searoom.games.microrts.walking import steps_between
from searoom.jit import Records, kernel, large_kernel

# A light unit's, of which the genes count health and firepower as multiples.
USUAL_HEALTH, USUAL_DAMAGE = 4, 2


@large_kernel
def muster(world: World, piece: Piece) -> int:
    """List the pieces near one, with itself first, and return how many there are."""
    count = 1
    for index in range(world.status[0].pieces):
        other = world.pieces[index]
        if other.id == piece.id:
            enlist(world, world.fighters[0], index, piece.side)
        elif steps_between(other, piece.x, piece.y) <= world.controls[piece.side].rollout_radius:
            if other.side == NOBODY:
                world.grids[ROLLOUT_GRID, other.cell] = WALL
            elif count < MAX_FIGHTERS:
                enlist(world, world.fighters[count], index, piece.side)
                count += 1
    return count


@kernel
def enlist(world: World, fighter: Fighter, index: int, own_side: int) -> None:
    piece, genes = world.pieces[index], world.controls[own_side]
    spec, is_own = world.specs[piece.kind], piece.side == own_side
    fighter.place, fighter.side, fighter.kind = index, piece.side, piece.kind
    fighter.x, fighter.y, fighter.cell, fighter.health = piece.x, piece.y, piece.cell, piece.health
    fighter.action, fighter.toward, fighter.ends = piece.action, piece.toward, piece.ends
    fighter.advances = piece.order in (ATTACK, ATTACK_MOVE) if is_own else piece.is_advancing
    fighter.incoming, fighter.victim = 0, NOBODY
    fighter.worth = spec.cost * (1.0 if spec.move_cycles else genes.building_worth)
    fighter.worth += genes.gatherer_worth * (piece.order == GATHER if is_own else piece.cargo > 0)
    if piece.action == MAKE and spec.move_cycles:
        fighter.worth += genes.building_worth * world.specs[piece.making].cost


@large_kernel
def rollout(world: World, count: int, action: int, toward: int, cycles: int) -> tuple[float, float]:
    """Return the worth that the first fighter's side and the other lose, if it does this next."""
    fight, now = world.fighters[MAX_FIGHTERS : MAX_FIGHTERS + count], world.status[0].time
    for number in range(count):
        fight[number] = world.fighters[number]
    first = fight[0]
    first.action, first.toward, first.ends = action, toward, now + cycles
    first.advances &= action != WAIT
    lay_out(world, fight)
    genes = world.controls[first.side]
    end = now + genes.rollout_horizon
    while now < end:
        now = decide_all(world, fight, now, end)
        resolve(world, fight, now)
    own = theirs = 0.0
    for number in range(count):
        before, after = world.fighters[number], fight[number]
        lost = worth_of(world, before, genes) - worth_of(world, after, genes)
        own, theirs = (own + lost, theirs) if after.side == first.side else (own, theirs + lost)
        clear_away(world, after)
    return own, theirs


@kernel
def worth_of(world: World, fighter: Fighter, genes: Control) -> float:
    share = fighter.health / world.specs[fighter.kind].health
    return (
        fighter.worth * (genes.alive_worth + (1 - genes.alive_worth) * share) if share > 0 else 0.0
    )


@kernel
def lay_out(world: World, fight: Records[Fighter]) -> None:
    grid = world.grids[ROLLOUT_GRID]
    for number in range(len(fight)):
        grid[fight[number].cell] = number
    for fighter in fight:
        if fighter.action in (STEP, MAKE):
            grid[fighter.toward] = WALL
        elif fighter.action == STRIKE and grid[fighter.toward] >= 0:
            victim = fight[grid[fighter.toward]]
            if not (victim.action == STEP and victim.ends <= fighter.ends):
                fighter.victim = grid[fighter.toward]
                victim.incoming += world.specs[fighter.kind].damage


@kernel
def clear_away(world: World, fighter: Fighter) -> None:
    if fighter.cell != NOBODY:
        world.grids[ROLLOUT_GRID, fighter.cell] = EMPTY
        if fighter.action in (STEP, MAKE):
            world.grids[ROLLOUT_GRID, fighter.toward] = EMPTY
        fighter.cell = NOBODY


@kernel
def decide_all(world: World, fight: Records[Fighter], now: int, end: int) -> int:
    """Give every free fighter an action, if it has one. Return when the next action ends."""
    soonest = end
    for number in range(len(fight)):
        fighter = fight[number]
        if fighter.health > 0 and fighter.action == FREE and world.specs[fighter.kind].damage:
            decide(world, fight, fighter, now)
        if fighter.health > 0 and fighter.action != FREE:
            soonest = min(soonest, fighter.ends)
    return max(soonest, now + 1)


@kernel
def decide(world: World, fight: Records[Fighter], fighter: Fighter, now: int) -> None:
    """Strike if a blow would land; else wait for one who is coming; else close in, or hold."""
    spec, stride = world.specs[fighter.kind], world.status[0].stride
    side = fight[0].side
    victim, best = NOBODY, -math.inf
    nearest, least = NOBODY, 1 << 20
    is_coming = False
    for number in range(len(fight)):
        other = fight[number]
        if other.side == fighter.side or other.health <= other.incoming:
            continue
        across, down = other.x - fighter.x, other.y - fighter.y
        is_leaving = other.action == STEP and other.ends <= now + spec.attack_cycles
        if across * across + down * down <= spec.range * spec.range and not is_leaving:
            health = other.health - other.incoming
            appeal = appeal_of(world, spec.damage, other.kind, health)
            if fighter.side == side:  # the enemy's genes are not ours to read
                appeal += taste_for(world, side, spec.damage, other.kind, health, across, down)
            victim, best = (number, appeal) if appeal > best else (victim, best)
        steps = abs(across) + abs(down)
        if other.action == STEP and steps <= 2 * spec.range:
            across, down = shifted(across, down, other.toward - other.cell, stride)
            is_coming |= across * across + down * down <= spec.range * spec.range
        steps += world.controls[side].unarmed_distance * (world.specs[other.kind].damage == 0)
        nearest, least = (number, steps) if steps < least else (nearest, least)
    if victim != NOBODY:
        fighter.action, fighter.victim, fighter.ends = STRIKE, victim, now + spec.attack_cycles
        fight[victim].incoming += spec.damage
    elif fighter.advances and nearest != NOBODY and not is_coming:
        close_in(world, fighter, fight[nearest], now)


@kernel
def appeal_of(world: World, damage: int, kind: int, health: int) -> float:
    """How much of the enemy's fire one blow does away with."""
    spec = world.specs[kind]
    return (0.01 + spec.damage * spec.range) / -(-health // damage)


@kernel
def taste_for(
    world: World, side: int, damage: int, kind: int, health: int, across: int, down: int
) -> float:
    """What a side's genes add to a target's appeal."""
    genes, spec = world.controls[side], world.specs[kind]
    return (
        genes.target_health * health / USUAL_HEALTH
        + genes.target_firepower * spec.damage / USUAL_DAMAGE
        + genes.target_distance * math.sqrt(across * across + down * down)
        + genes.target_can_be_killed * (health <= damage)
    )


@kernel
def shifted(across: int, down: int, offset: int, stride: int) -> tuple[int, int]:
    if abs(offset) == 1:
        return across + offset, down
    return across, down + (1 if offset == stride else -1)


@kernel
def close_in(world: World, fighter: Fighter, enemy: Fighter, now: int) -> None:
    across, down = enemy.x - fighter.x, enemy.y - fighter.y
    sideways = beside(world, fighter.cell, 1 if across > 0 else 3) if across else NOBODY
    upright = beside(world, fighter.cell, 2 if down > 0 else 0) if down else NOBODY
    for cell in (sideways, upright) if abs(across) > abs(down) else (upright, sideways):
        if cell != NOBODY and world.grids[ROLLOUT_GRID, cell] == EMPTY:
            world.grids[ROLLOUT_GRID, cell], fighter.action, fighter.toward = WALL, STEP, cell
            fighter.ends = now + world.specs[fighter.kind].move_cycles
            return


@kernel
def resolve(world: World, fight: Records[Fighter], now: int) -> None:
    """Actions that end together all count, even those of the dead."""
    grid, stride = world.grids[ROLLOUT_GRID], world.status[0].stride
    for number in range(len(fight)):
        fighter = fight[number]
        if fighter.cell == NOBODY or fighter.action == FREE or fighter.ends > now:
            continue
        if fighter.action == STEP:
            offset = fighter.toward - fighter.cell
            fighter.x, fighter.y = shifted(fighter.x, fighter.y, offset, stride)
            grid[fighter.cell], grid[fighter.toward], fighter.cell = EMPTY, number, fighter.toward
        elif fighter.action == MAKE:
            grid[fighter.toward] = EMPTY
        elif fighter.victim != NOBODY:
            fight[fighter.victim].health -= world.specs[fighter.kind].damage
            withdraw_blow(world, fight, fighter)
        fighter.action = FREE
    for fighter in fight:
        if fighter.health <= 0 and fighter.cell != NOBODY:
            withdraw_blow(world, fight, fighter)
            clear_away(world, fighter)


@kernel
def withdraw_blow(world: World, fight: Records[Fighter], fighter: Fighter) -> None:
    if fighter.victim != NOBODY:
        fight[fighter.victim].incoming -= world.specs[fighter.kind].damage
        fighter.victim = NOBODY
