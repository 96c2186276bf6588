"""Choose targets and fire. All damage of a pulse lands at once."""

from searoom.games.lagoon.catalogue import LOOKOUT
from searoom.games.lagoon.nearby import indices_near, words_for
from searoom.games.lagoon.roster import remove_piece
from searoom.games.lagoon.sight import is_spotted
from searoom.games.lagoon.state import LIVE, NOBODY, WORD, LagoonState, Piece
from searoom.games.sea.chart import is_clear
from searoom.games.sea.hulls import squared_distance
from searoom.games.sea.jitter import uniform
from searoom.jit import kernel
from searoom.jit.bits import lowest_bit, unsigned

# How much a target counts that is not yet in range, and one that the ship was ordered to attack.
OUT_OF_RANGE, ORDERED = 1e-3, 1e6


@kernel
def exchange_fire(war: LagoonState) -> None:
    status = war.status[0]
    live = war.lists[LIVE, : war.sides[1].stop]
    for slot in live:
        piece = war.pieces[unsigned(slot)]
        piece.fired_at, piece.reload = NOBODY, max(piece.reload - 1, 0)
        if (war.rules.specs[unsigned(piece.kind)].range > 0) & (piece.progress >= 1):
            choose_target(war, piece)
            if (piece.reload == 0) & (piece.target != NOBODY):
                fire(war, piece, uniform(status.seed, piece.id << 20 | status.tick))
    for slot in live:
        piece = war.pieces[unsigned(slot)]
        if piece.harm > 0 and piece.is_forward:
            piece.stalled_until = status.tick + war.rules.stall_ticks
        piece.health, piece.harm = piece.health - piece.harm, 0.0
        if piece.health <= 0:
            remove_piece(war, piece)


@kernel
def choose_target(war: LagoonState, piece: Piece) -> None:
    """Take the enemy in sight whose worth this weapon destroys fastest, favouring the near."""
    spec, enemies = war.rules.specs[piece.kind], war.sides[1 - piece.side]
    sight = spec.range + LOOKOUT
    quarry = NOBODY if piece.squad == NOBODY else war.squads[piece.squad].quarry
    piece.target, best = NOBODY, 0.0
    for word in range(enemies.first // WORD, words_for(enemies.stop)):
        indices = indices_near(war, word, (enemies.first, enemies.stop), (piece.x, piece.y), sight)
        while indices:
            slot = war.lists[LIVE, unsigned(word * WORD + lowest_bit(indices))]
            indices &= indices - 1
            enemy = war.pieces[unsigned(slot)]
            squared = squared_distance(piece, enemy.x, enemy.y)
            if squared > sight * sight:
                continue
            score = spec.shot[enemy.kind] * war.rules.specs[enemy.kind].worth
            score /= (enemy.health + spec.shot[enemy.kind]) * (20.0 + squared)
            score *= 1.0 if is_in_range(war, piece, enemy) else OUT_OF_RANGE
            score *= ORDERED if slot == quarry else 1.0
            is_better = score > best and is_spotted(war, enemy)
            if is_better and is_clear(war.rules.chart, piece.x, piece.y, enemy.x, enemy.y):
                piece.target, best = slot, score


@kernel
def is_in_range(war: LagoonState, piece: Piece, enemy: Piece) -> bool:
    """Range runs to the edge of the target's hull."""
    reach = war.rules.specs[piece.kind].range + enemy.radius
    return squared_distance(piece, enemy.x, enemy.y) <= reach * reach


@kernel
def fire(war: LagoonState, piece: Piece, luck: float) -> None:
    """`luck` runs from −1 to 1."""
    enemy, spec = war.pieces[piece.target], war.rules.specs[piece.kind]
    if is_in_range(war, piece, enemy):
        piece.fired_at, piece.reload = piece.target, spec.reload
        if luck < 2 * spec.accuracy - 1:
            enemy.harm += spec.shot[enemy.kind] * piece.firepower * enemy.exposure
