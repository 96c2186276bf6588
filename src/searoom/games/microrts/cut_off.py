"""What a piece does when walls, deposits or friends cut it off from its goal, or from the enemy."""

from searoom.arena.orders import ATTACK_MOVE, BUILD, GATHER, MOVE
from searoom.games.microrts.behaviours import Intent, is_in_the_way, neighbour, quarry, walk
from searoom.games.microrts.state import (
    BOARD,
    FREE,
    HARVEST,
    NOBODY,
    QUEUE,
    STEP,
    STRIKE,
    UNLOAD,
    WAIT,
    Piece,
    World,
    beside,
    is_free,
)
from searoom.games.microrts.walking import (
    CELL,
    DEPOSITS,
    FAR,
    SCRATCH,
    STORES,
    distances_to,
    flood,
    holds_deposit,
    random_bits,
    stands_still,
)
from searoom.jit import kernel, large_kernel


@large_kernel
def improvise(world: World, piece: Piece, intent: Intent) -> Intent:
    """Return something better than `intent` for a piece that is cut off, or else `intent`."""
    genes, spec = world.controls[piece.side], world.specs[piece.kind]
    if piece.order not in (MOVE, ATTACK_MOVE, GATHER) or intent[0] in (STRIKE, UNLOAD):
        return intent
    if spec.load and must_dig(world, piece):
        return fetch_home(world, piece) if piece.cargo else dig(world, piece)
    if not (genes.hunt_radius or genes.forage_radius) or not is_cut_off(world, piece):
        return intent
    is_hunter = piece.order == ATTACK_MOVE and genes.hunt_radius > 0
    if is_hunter and steps_to(world, piece, 1 - piece.side, False) <= genes.hunt_radius:
        return walk(world, piece, SCRATCH)
    if piece.cargo and genes.forage_radius:
        return fetch_home(world, piece)
    if spec.load and steps_to(world, piece, NOBODY, False) <= genes.forage_radius:
        return forage(world, piece)
    return besiege(world, piece) if is_hunter else intent


@large_kernel
def jostle(world: World, piece: Piece, intent: Intent) -> Intent:
    """Friends that wait for each other would wait for ever. In a lull, some step aside."""
    genes, status = world.controls[piece.side], world.status[0]
    is_held_up = intent[0] == WAIT and piece.order in (ATTACK_MOVE, GATHER, BUILD)
    if not is_held_up or status.time - status.last_blow <= genes.lull:
        return intent
    bits, aside, is_crowded = random_bits(world, piece, status.time), NOBODY, False
    for turn in range(4):
        cell = beside(world, piece.cell, (bits + turn) & 3)
        aside = cell if is_free(world, cell) else aside
        is_crowded |= holds_waiting_friend(world, piece, cell)
    is_its_turn = (bits >> 2 & 255) < 256 * genes.jostling
    return (STEP, aside) if is_its_turn and is_crowded and aside != NOBODY else intent


@kernel
def holds_waiting_friend(world: World, piece: Piece, cell: int) -> bool:
    if world.grids[BOARD, cell] < 0 or stands_still(world, cell):
        return False
    other = world.pieces[world.grids[BOARD, cell]]
    return bool(other.side == piece.side and other.action == FREE)


@kernel
def is_cut_off(world: World, piece: Piece) -> bool:
    sort = DEPOSITS if piece.order == GATHER else CELL
    return bool(world.fields[distances_to(world, sort, piece.goal), piece.cell] == FAR)


@kernel
def steps_to(world: World, piece: Piece, side: int, through_deposits: bool) -> int:
    """Return the walk to the nearest piece of a side, and leave all distances in SCRATCH."""
    count = 0
    for index in range(world.status[0].pieces):
        if world.pieces[index].side == side:
            world.grids[QUEUE, count] = world.pieces[index].cell
            count += 1
    flood(world, SCRATCH, count, FAR, through_deposits)
    return int(world.fields[SCRATCH, piece.cell])


@kernel
def must_dig(world: World, piece: Piece) -> bool:
    """It is late enough, and only deposits keep it from every enemy."""
    status, enemy = world.status[0], 1 - piece.side
    if status.time < (1 - world.controls[piece.side].digging) * status.limit:
        return False
    return steps_to(world, piece, enemy, False) == FAR and steps_to(world, piece, enemy, True) < FAR


@kernel
def dig(world: World, piece: Piece) -> Intent:
    """Follow the distances that `must_dig` left, and harvest what is in the way."""
    distances = world.fields[SCRATCH]
    for direction in range(4):
        cell = beside(world, piece.cell, direction)
        if holds_deposit(world, cell) and distances[cell] < distances[piece.cell]:
            return HARVEST, cell
    return walk(world, piece, SCRATCH)


@kernel
def forage(world: World, piece: Piece) -> Intent:
    cell = neighbour(world, piece, DEPOSITS)
    return walk(world, piece, SCRATCH) if cell == NOBODY else (HARVEST, cell)


@kernel
def fetch_home(world: World, piece: Piece) -> Intent:
    cell = neighbour(world, piece, STORES)
    if cell != NOBODY:
        return UNLOAD, cell
    return walk(world, piece, distances_to(world, STORES, piece.side))


@kernel
def besiege(world: World, piece: Piece) -> Intent:
    """Long guns go up to the deposits to shoot over them. Others leave lanes for the diggers."""
    if world.specs[piece.kind].range == 1 or quarry(world, piece) == NOBODY:
        if is_post(world, piece, piece.cell):
            return WAIT, piece.cell
        for direction in range(4):
            cell = beside(world, piece.cell, direction)
            if is_free(world, cell) and is_post(world, piece, cell):
                return STEP, cell
    steps_to(world, piece, 1 - piece.side, True)
    return walk(world, piece, SCRATCH)


@kernel
def is_post(world: World, piece: Piece, cell: int) -> bool:
    """Pieces on every second cell of every second row shut nobody in."""
    stride = world.status[0].stride
    is_on_lattice = cell % stride % 2 == 0 and cell // stride % 2 == 0
    return is_on_lattice and not is_in_the_way(world, piece, cell)
