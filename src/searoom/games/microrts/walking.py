"""Find a piece's next step: by walking distances over what stands still, and round the rest."""

from searoom.games.microrts.state import (
    BOARD,
    CLAIMS,
    DEPTHS,
    EMPTY,
    FIELDS,
    FIRST_STEPS,
    NOBODY,
    QUEUE,
    STEP,
    VISITS,
    WALL,
    Piece,
    World,
    beside,
)
from searoom.jit import kernel, large_kernel

# A row of `World.fields`, as a kernel cannot return an array.
Distances = int

FAR = 1 << 20
# What distances are measured to: a cell, the deposits round a cell, or a side's stores.
CELL, DEPOSITS, STORES = range(3)
DEPOSITS_RADIUS = 4
# The row for distances that are needed once.
SCRATCH = FIELDS


@kernel
def steps_between(one: Piece, x: int, y: int) -> int:
    return abs(one.x - x) + abs(one.y - y)


@large_kernel
def distances_to(world: World, sort: int, which: int) -> Distances:
    status, key = world.status[0], 3 * which + sort
    for slot in range(FIELDS):
        if world.field_names[slot].key == key and world.field_names[slot].layout == status.layout:
            return slot
    slot = status.fields_made % FIELDS
    queue = world.grids[QUEUE]
    count = 0
    status.fields_made += 1
    world.field_names[slot].key, world.field_names[slot].layout = key, status.layout
    if sort == CELL:
        queue[0], count = which, 1
    else:
        for index in range(status.pieces):
            if is_source(world, world.pieces[index], sort, which):
                queue[count], count = world.pieces[index].cell, count + 1
    flood(world, slot, count, FAR, False)
    return slot


@kernel
def is_source(world: World, piece: Piece, sort: int, which: int) -> bool:
    spec, stride = world.specs[piece.kind], world.status[0].stride
    if sort == STORES:
        return spec.stores and piece.side == which
    is_near = steps_between(piece, which % stride - 1, which // stride - 1) <= DEPOSITS_RADIUS
    return spec.is_deposit and is_near


@kernel
def distances_near(world: World, cell: int, most: int) -> Distances:
    """For something that moves, and so is not worth keeping."""
    world.grids[QUEUE, 0] = cell
    flood(world, SCRATCH, 1, most, False)
    return SCRATCH


@large_kernel
def flood(world: World, row: Distances, count: int, most: int, through_deposits: bool) -> None:
    """Spread from the first `count` cells of the queue."""
    distances = world.fields[row]
    queue = world.grids[QUEUE]
    done = 0
    for cell in range(len(distances)):
        distances[cell] = FAR
    for index in range(count):
        distances[queue[index]] = 0
    while done < count and distances[queue[done]] < most:
        cell, done = queue[done], done + 1
        for direction in range(4):
            other = beside(world, cell, direction)
            if distances[other] != FAR:
                continue
            if not stands_still(world, other) or (through_deposits and holds_deposit(world, other)):
                distances[other], queue[count] = distances[cell] + 1, other
                count += 1


@kernel
def stands_still(world: World, cell: int) -> bool:
    held = world.grids[BOARD, cell]
    return bool(
        held == WALL or (held >= 0 and not world.specs[world.pieces[held].kind].move_cycles)
    )


@kernel
def holds_deposit(world: World, cell: int) -> bool:
    held = world.grids[BOARD, cell]
    return bool(held >= 0 and world.specs[world.pieces[held].kind].is_deposit)


@large_kernel
def step_down(world: World, piece: Piece, row: Distances) -> int:
    """Return the cell to step to, which a friend may still be leaving; or NOBODY if none helps."""
    status = world.status[0]
    genes = world.controls[piece.side]
    grids = world.grids
    distances = world.fields[row]
    status.searches += 1
    queue = grids[QUEUE]
    count = 1
    done = 0
    queue[0], grids[VISITS, piece.cell], grids[DEPTHS, piece.cell] = piece.cell, status.searches, 0
    best, least = NOBODY, 2 * genes.detour * distances[piece.cell]
    first = first_direction(world, piece)
    while done < count and grids[DEPTHS, queue[done]] < genes.look_ahead:
        cell, done = queue[done], done + 1
        for turn in range(4):
            other = beside(world, cell, (first + turn) & 3)
            if grids[VISITS, other] == status.searches or not is_passable(world, other):
                continue
            step = other if cell == piece.cell else grids[FIRST_STEPS, cell]
            grids[VISITS, other], grids[FIRST_STEPS, other] = status.searches, step
            grids[DEPTHS, other], queue[count] = grids[DEPTHS, cell] + 1, other
            count += 1
            must_wait = grids[BOARD, step] != EMPTY or grids[CLAIMS, step] != EMPTY
            cost = 2 * (genes.detour * distances[other] + grids[DEPTHS, other]) + must_wait
            if cost < least and grids[CLAIMS, other] == EMPTY:
                best, least = step, cost
    return best


@kernel
def is_passable(world: World, cell: int) -> bool:
    held, claimant = world.grids[BOARD, cell], world.grids[CLAIMS, cell]
    if held == WALL or (held >= 0 and world.pieces[held].action != STEP):
        return False
    return bool(claimant == EMPTY or world.pieces[claimant].action == STEP)


@kernel
def first_direction(world: World, piece: Piece) -> int:
    """Ties are broken by the game's seed, so that no direction is favoured and games differ."""
    return random_bits(world, piece, piece.cell) & 3


@kernel
def random_bits(world: World, piece: Piece, occasion: int) -> int:
    mixed = (world.status[0].seed + 7919 * piece.id + 104729 * occasion) * 2654435761 & 0xFFFFFFFF
    return (mixed ^ mixed >> 15) * 40503 >> 13
