"""Taking a ship out of a builder's queue. Only a person does it, so it is not compiled."""

from searoom.arena.catalogue import UNIT
from searoom.games.lagoon.state import LagoonState, Piece


def cancel_ship(war: LagoonState, builder: Piece, kind: int) -> bool:
    """Refund the last ship of a kind in the queue, and say whether there was one.

    This undoes `try_to_train`. Work already done on that ship is lost.
    """
    places = [place for place in range(builder.queued) if builder.queue[place] == kind]
    if not places:
        return False
    place, side, cost = places[-1], war.sides[builder.side], war.rules.specs[kind].cost
    builder.queue[place:-1] = builder.queue[place + 1 :]
    builder.queued -= 1
    if place == 0:
        builder.work = 0.0
    side.ships -= war.rules.specs[kind].role == UNIT
    side.owned[kind] -= 1
    side.stock[:] += cost
    side.spent[:] -= cost
    return True
