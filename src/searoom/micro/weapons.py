"""What least ranges, arcs and splash change in the terms of a move.

Each is an input that corrects a term, and is exactly 0 where no unit in view has any of them.
Lengths are in the asker's strides.
"""

from searoom.jit import Records, kernel, large_kernel
from searoom.micro.ground import length
from searoom.micro.situation import NOBODY, Floats, Move, Unit
from searoom.spatial.kernels.stamps import EDGE

WEAPON_INPUTS = ("blind threat", "blind pursuit", "splash", "too near")
BLIND_THREAT, BLIND_PURSUIT, SPLASH, TOO_NEAR = range(4)


@kernel
def is_blind(unit: Unit, right: float, down: float, distance: float) -> bool:
    """Say whether a place at this offset is under a unit's least range, or outside its arc."""
    if distance < unit.min_range:
        return True
    if unit.arc_limit == 0.0:
        return False
    ahead = right * unit.heading_x + down * unit.heading_y
    return ahead * abs(ahead) < (unit.arc_limit - 1.0) * distance * distance


@kernel
def covers(unit: Unit, other: Unit, distance: float) -> bool:
    """Say whether a unit has another, which is this far off, in range."""
    if distance >= unit.range:
        return False
    return not is_blind(unit, other.x - unit.x, other.y - unit.y, distance)


@kernel
def is_plain(view: Records[Unit]) -> bool:
    total = 0.0
    for unit in view:
        total += unit.min_range + unit.arc_limit + unit.splash
    return total == 0.0


@large_kernel
def add_weapon_inputs(
    view: Records[Unit],
    firepower: Floats,
    target: int,
    stride: float,
    margins: tuple[float, float],
    moves: Records[Move],
    inputs: Floats,
) -> None:
    """Add to `inputs[input, move]`. `margins` are those of the threat and of the pursuit."""
    for index, move in enumerate(moves):
        for place, foe in enumerate(view):
            if not foe.is_foe:
                continue
            right, down, power = move.x - foe.x, move.y - foe.y, firepower[place]
            distance = length(right, down)
            if is_blind(foe, right, down, distance):
                if distance <= (foe.range + margins[0] * stride) * EDGE:
                    inputs[BLIND_THREAT, index] += power
                if foe.target == 0 and distance <= (foe.range + margins[1] * stride) * EDGE:
                    inputs[BLIND_PURSUIT, index] += power
            if foe.splash:
                inputs[SPLASH, index] += power * friends_within(view, move, foe.splash + stride)
        if target != NOBODY:
            distance = length(view[target].x - move.x, view[target].y - move.y)
            inputs[TOO_NEAR, index] += max(view[0].min_range - distance, 0.0) / stride


@kernel
def friends_within(view: Records[Unit], move: Move, radius: float) -> float:
    """Each fades to 0 at the radius, so that even a step which leaves it within is a gain."""
    total = 0.0
    for unit in view[1:]:
        if not unit.is_foe:
            total += max(1 - length(unit.x - move.x, unit.y - move.y) / radius, 0.0)
    return total
