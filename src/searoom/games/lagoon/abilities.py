"""Abilities. Each works on a circle for some seconds, and a side's casters share its cooldown."""

from searoom.arena.catalogue import ABILITY
from searoom.games.lagoon.catalogue import PULSE_SECONDS
from searoom.games.lagoon.economy import can_make, pay_for
from searoom.games.lagoon.state import LIVE, Effect, LagoonState, Piece
from searoom.games.sea.hulls import TICKS_PER_SECOND, squared_distance
from searoom.games.sea.pilot import nearest_water
from searoom.jit import kernel, large_kernel


@large_kernel
def try_to_use(war: LagoonState, caster: Piece, kind: int, x: float, y: float) -> bool:
    side, spec, tick = war.sides[caster.side], war.rules.specs[kind], war.status[0].tick
    is_ready = spec.role == ABILITY and tick >= side.ready_at[kind] and can_make(war, caster, kind)
    if not (is_ready and squared_distance(caster, x, y) <= spec.range * spec.range):
        return False
    pay_for(war, caster.side, kind)
    side.ready_at[kind] = tick + round(spec.build_time * TICKS_PER_SECOND)
    side.made[kind] += 1
    # It ends before its cooldown does, so one place for each side and ability is enough.
    effect = war.effects[2 * (kind - war.rules.first_ability) + caster.side]
    effect.alive, effect.kind, effect.side = True, kind, caster.side
    effect.id = 3 * side.serial + caster.side
    effect.begun, effect.until = tick, tick + spec.duration * TICKS_PER_SECOND
    effect.x, effect.y = nearest_water(war.rules.chart, x, y)
    side.serial += 1
    return True


@kernel
def work_effects(war: LagoonState) -> None:
    for effect in war.effects:
        effect.alive &= war.status[0].tick <= effect.until
        if effect.alive:
            for slot in war.lists[LIVE, : war.sides[1].stop]:
                work_on(war, effect, war.pieces[slot])


@kernel
def work_on(war: LagoonState, effect: Effect, piece: Piece) -> None:
    spec = war.rules.specs[effect.kind]
    if squared_distance(piece, effect.x, effect.y) > spec.radius * spec.radius:
        return
    if piece.side != effect.side:
        piece.harm += spec.damage[piece.kind] * PULSE_SECONDS * piece.exposure
    elif piece.is_ship:
        full = war.rules.specs[piece.kind].health
        piece.health = min(piece.health + spec.repair * PULSE_SECONDS, full)
