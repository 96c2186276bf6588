"""What the scripted player builds at home, and where a building may stand."""

import math
from collections.abc import Iterator

import numpy as np

from searoom.arena.catalogue import BUILDING, RESEARCH, SITE, UNIT
from searoom.games.lagoon.scripted.turn import Turn
from searoom.games.lagoon.scripted.waters import Floats, Mask, distances

# Where buildings may stand round a place, as (ahead, aside), the safest first.
PLOTS = np.array(
    sorted(
        ((a, b) for a in range(-9, 10, 3) for b in range(-9, 10, 3) if 0 < a * a + b * b <= 90),
        key=lambda plot: (plot[0] ** 2 + plot[1] ** 2, plot),
    )
)
# When it wants every kind of yard, and a laboratory, in seconds.
YARDS_TIME, LABORATORY_TIME = 100.0, 150.0
# A second base must have the time to earn its price this many times.
PAYBACK = 2.0
# It adds a yard when it has this many times the price in stock.
SURPLUS = 2.0
SCARCE = 1.0


def build_economy(turn: Turn) -> None:
    """Build the first thing that it wishes for and has room for, or save up for that."""
    if idle_builders(turn) <= 0:
        return
    for kind in _wishes(turn):
        if build_near(turn, kind, turn.places[turn.base]):
            return


def _wishes(turn: Turn) -> Iterator[int]:
    kinds, time = turn.kinds, turn.view.time
    buildings = np.flatnonzero(turn.possible & (kinds["role"] == BUILDING))
    buildings = buildings[np.argsort(kinds["value"][buildings], kind="stable")].tolist()
    yards = yard_kinds(turn, buildings)
    yield from (kind for kind in yards[:1] if not turn.owned[kind])
    scarce = _scarce_resources(turn)
    earners = [kind for kind in buildings if kinds["income"][kind].any()]
    yield from (k for k in earners if kinds["income"][k][scarce].any() and not kinds["vital"][k])
    if not turn.danger[turn.base]:
        yield from (kind for kind in yards if time > YARDS_TIME and not turn.owned[kind])
        yield from (kind for kind in earners if _repays(turn, kind))
        if time > LABORATORY_TIME:
            needed = _laboratories(turn)
            yield from (kind for kind in buildings if needed >> kind & 1 and not turn.owned[kind])
    if (turn.things["queued"][turn.ready & _are_useful_yards(turn)] > 0).all():
        yield from (k for k in yards[::-1] if (turn.stock >= SURPLUS * turn.cost(k)).all())


def _scarce_resources(turn: Turn) -> Mask:
    """Return those of which it earns less, beside the first, than its ships' prices call for."""
    income = turn.kinds["income"][turn.kind[turn.own]].sum(axis=0)
    prices = turn.kinds["cost"][turn.allowed & (turn.kinds["role"] == UNIT)].sum(axis=0)
    scarce: Mask = income * prices[0] < SCARCE * prices * income[0]
    scarce[0] = False
    scarce[: len(turn.stock)] &= turn.stock < prices[: len(turn.stock)]
    return scarce


def _repays(turn: Turn, kind: int) -> bool:
    """Say whether it earns enough of the first resource in the time that is left."""
    row = turn.kinds[kind]
    seconds = turn.view.time_limit - turn.view.time - row["build_time"]
    return bool(row["income"][0] * seconds > PAYBACK * row["value"])


def _laboratories(turn: Turn) -> int:
    """Return, as bits, the buildings that research is done at, or that anything waits for."""
    kinds = turn.kinds
    undone = (kinds["role"] == RESEARCH) & (turn.owned == 0)
    return int(np.bitwise_or.reduce(np.append(kinds["built_by"][undone], kinds["requires"])))


def _are_useful_yards(turn: Turn) -> Mask:
    ships = turn.possible & (turn.kinds["role"] == UNIT)
    return np.asarray(np.bitwise_or.reduce(turn.kinds["built_by"][ships]) >> turn.kind & 1 == 1)


def yard_kinds(turn: Turn, buildings: list[int]) -> list[int]:
    makers = int(np.bitwise_or.reduce(turn.kinds["built_by"][turn.kinds["role"] == UNIT]))
    return [kind for kind in buildings if makers >> kind & 1]


def idle_builders(turn: Turn) -> int:
    """Each builder raises one foundation at a time, so this is below 0 if some are waiting."""
    builders = np.bitwise_or.reduce(turn.kinds["built_by"][turn.kinds["role"] == BUILDING])
    foundations = turn.own & (turn.role == BUILDING) & ~turn.ready
    return int((builders >> turn.kind[turn.ready] & 1).sum() - foundations.sum()) - turn.laid


def build_near(turn: Turn, kind: int, place: Floats, within: float = math.inf) -> bool:
    """Build on the best plot in reach, or save up to. Return False if there is no such plot."""
    plots = free_plots(turn, kind, place)
    plots = plots[are_in_reach(turn, plots) & (distances(plots, place[None])[:, 0] <= within)]
    if len(plots) and turn.pay_or_save(kind):
        lay(turn, kind, plots[0])
    return len(plots) > 0


def lay(turn: Turn, kind: int, place: Floats) -> None:
    turn.orders.build(int(turn.makers(kind).argmax()), kind, place)
    turn.laid += 1


def are_in_reach(turn: Turn, places: Floats) -> Mask:
    reach = turn.kinds["build_reach"][turn.kind]
    sources = turn.own & (reach > 0) & (turn.ready | (turn.role == UNIT) | (turn.role == SITE))
    return np.asarray((distances(places, turn.places[sources]) < reach[sources]).any(axis=1))


def free_plots(turn: Turn, kind: int, place: Floats) -> Floats:
    ahead = (np.array(turn.view.terrain.shape[::-1]) - 1) / 2 - place
    ahead /= max(math.sqrt((ahead * ahead).sum()), 1e-9)
    plots = place + PLOTS[:, :1] * ahead + PLOTS[:, 1:] * (-ahead[1], ahead[0])
    plots = plots[turn.waters.are_water(plots)]
    return np.asarray(plots[are_free(turn, kind, plots)])


def are_free(turn: Turn, kind: int, places: Floats) -> Mask:
    fixed = (turn.role == BUILDING) | (turn.role == SITE)
    room = turn.kinds["radius"][turn.kind[fixed]] + turn.kinds["radius"][kind]
    return np.asarray((distances(places, turn.places[fixed]) > room).all(axis=1))
