"""How well each kind of unit answers the enemy's mix."""

from searoom.arena.catalogue import UNIT
from searoom.imai.objectives import add_unseen
from searoom.imai.state import SPARE, ImaiState
from searoom.imai.strength import clear_force, join, ratio_of_strength
from searoom.jit import large_kernel

# The size of the two fleets that are compared, in average units.
FLEET = 10.0


@large_kernel
def weigh_answers(imai: ImaiState) -> None:
    """Set each kind against the enemy's mix at an equal price. The best has an `answer` of 1."""
    genes, value = imai.genes[0], FLEET * imai.status[0].unit_value
    own, enemy = imai.forces[SPARE + 1], imai.forces[SPARE + 2]
    clear_force(enemy)
    add_unseen(imai, enemy, value)
    best = 0.0
    for number in range(len(imai.kinds)):
        kind, state = imai.kinds[number], imai.states[number]
        state.answer = 0.0
        if kind.role == UNIT and state.is_armed:
            clear_force(own)
            join(own, number, value / kind.value, kind.health * value / kind.value)
            state.answer = ratio_of_strength(own, enemy, imai.kinds, genes.outranging)
            best = max(best, state.answer * (kind.limit > 1))
    for state in imai.states:
        shortfall = max(best / state.answer, 1.0) if state.answer > 0 else 1.0
        state.answer = 1 / (1 + genes.answering * (shortfall * shortfall - 1))
