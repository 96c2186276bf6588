"""What the scripted player builds at home."""

from collections.abc import Iterator

from searoom.games.lagoon.scripted.plots import build_near, idle_builders
from searoom.games.lagoon.scripted.turn import Turn
from searoom.games.lagoon.scripted.waters import Mask

# When it wants every kind of yard, and a laboratory, in seconds.
YARDS_TIME, LABORATORY_TIME = 190.0, 170.0
# What earns the first resource must have the time to repay its price this many times.
PAYBACK = 2.0
# It adds a yard when all are busy, and it has this many times the price in stock.
SURPLUS = 2.5


def build_economy(turn: Turn) -> None:
    """Build the first thing that it wishes for and has room for, or save up for that."""
    if idle_builders(turn) > 0:
        for kind in _wishes(turn):
            if turn.possible[kind] and build_near(turn, kind, turn.base):
                return


def _wishes(turn: Turn) -> Iterator[int]:
    kinds, time = turn.kinds, turn.view.time
    has_yard = turn.owned[kinds.yards].any()
    if not has_yard:
        yield from kinds.yards
    scarce = _scarce_resources(turn)
    earners = [kind for kind in kinds.earners if not kinds.is_vital[kind]]
    yield from (kind for kind in earners if kinds.income[kind][scarce].any())
    if not turn.danger[turn.base]:
        if time > YARDS_TIME:
            yield from (kind for kind in kinds.yards if not turn.owned[kind])
        yield from (kind for kind in earners if repays(turn, kind))
        if time > LABORATORY_TIME or not has_yard:
            yield from (kind for kind in kinds.prerequisites if not turn.owned[kind])
    is_useful = kinds.named_in(kinds.built_by[turn.possible & kinds.is_ship])
    if not is_useful[turn.kind[turn.idle]].any():
        yards = [kind for kind in reversed(kinds.yards) if is_useful[kind]]
        yield from (kind for kind in yards if (turn.stock >= SURPLUS * kinds.cost[kind]).all())


def _scarce_resources(turn: Turn) -> Mask:
    """Return those that are low, and whose income beside the first's is less than ships need."""
    prices = turn.kinds.cost[turn.unlocked & turn.kinds.is_ship].sum(axis=0)
    scarce: Mask = (turn.income * prices[0] < prices * turn.income[0]) & (turn.stock < prices)
    scarce[0] = False
    scarce |= turn.income == 0
    return scarce


def repays(turn: Turn, kind: int) -> bool:
    seconds = turn.view.time_limit - turn.view.time - turn.kinds.table["build_time"][kind]
    return bool(turn.kinds.income[kind, 0] * seconds > PAYBACK * turn.kinds.value[kind])
