"""How each friend in one view stands to each foe. Units are named by their places in the view."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.jit import Records, kernel
from searoom.jit.bits import single_bit, unsigned
from searoom.micro.ground import length
from searoom.micro.situation import MAX_SEEN, Floats, Unit
from searoom.micro.weapons import covers

Indices = NDArray[np.int64]


class Pairs(NamedTuple):
    """A friend *can shoot* a foe if it has it in range, and is ready before the next decision."""

    foes: Indices
    gaps: Floats  # [friend, foe]
    shooters: Indices  # [foe]: a bit for each friend that can shoot it
    options: Indices  # [friend]: how many foes it can shoot


def new_pairs() -> Pairs:
    foes, shooters, options = np.empty((3, MAX_SEEN), np.int64)
    return Pairs(foes, np.empty((MAX_SEEN, MAX_SEEN)), shooters, options)


@kernel
def measure_pairs(view: Records[Unit], look_ahead: float, memory: Pairs) -> Pairs:
    count = 0
    for place, unit in enumerate(view):
        memory.foes[unsigned(count)], memory.shooters[place] = place, 0
        count += unit.is_foe
    foes = memory.foes[:count]
    for place, unit in enumerate(view):
        if unit.is_foe:
            continue
        options, is_ready = 0, unit.cooldown <= look_ahead
        for index in foes:
            foe = view[unsigned(index)]
            gap = memory.gaps[place, unsigned(index)] = length(foe.x - unit.x, foe.y - unit.y)
            can_shoot = is_ready & covers(unit, foe, gap)
            memory.shooters[unsigned(index)] |= single_bit(place) if can_shoot else 0
            options += can_shoot
        memory.options[place] = options
    return Pairs(foes, memory.gaps, memory.shooters, memory.options)
