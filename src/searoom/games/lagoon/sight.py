"""What a side's crews know of. Under fog it is what `arena.fog` shows their player."""

from searoom.arena.fog import is_within_sight
from searoom.games.lagoon.state import LIVE, SIDE_SLOTS, LagoonState, Piece
from searoom.games.sea.chart import is_clear
from searoom.games.sea.hulls import squared_distance
from searoom.jit import kernel, large_kernel


@kernel
def is_spotted(war: LagoonState, enemy: Piece) -> bool:
    """Say whether the other side sees this piece. The answer is kept until pieces move or go."""
    if not war.rules.has_fog:
        return True
    if enemy.sought_at != war.status[0].tick + 1:
        enemy.sought_at, enemy.is_spotted = war.status[0].tick + 1, look_for(war, enemy)
    return enemy.is_spotted


@kernel
def forget_sightings(war: LagoonState) -> None:
    for slot in war.lists[LIVE, : war.sides[1].stop]:
        war.pieces[slot].sought_at = 0


@large_kernel
def look_for(war: LagoonState, enemy: Piece) -> bool:
    seat, is_veiled = 1 - enemy.side, is_in_smoke(war, enemy)
    for slot in war.lists[LIVE, war.sides[seat].first : war.sides[seat].stop]:
        if sees(war, war.pieces[slot], enemy, is_veiled):
            return True
    for point in war.pieces[2 * SIDE_SLOTS :]:
        if point.side == seat and sees(war, point, enemy, is_veiled):
            return True
    return False


@kernel
def sees(war: LagoonState, watcher: Piece, enemy: Piece, is_veiled: bool) -> bool:
    squared, sight = (
        squared_distance(watcher, enemy.x, enemy.y),
        war.rules.specs[watcher.kind].sight,
    )
    is_near = watcher.alive and is_within_sight(squared, sight, enemy.radius, is_veiled)
    return is_near and is_clear(war.rules.chart, watcher.x, watcher.y, enemy.x, enemy.y)


@kernel
def is_in_smoke(war: LagoonState, piece: Piece) -> bool:
    """Smoke of this same moment does not count, or the first seat's would act before the other."""
    for effect in war.effects:
        spec = war.rules.specs[effect.kind]
        is_smoke = effect.alive and spec.hides and effect.begun < war.status[0].tick
        if is_smoke and squared_distance(piece, effect.x, effect.y) <= spec.radius * spec.radius:
            return True
    return False
