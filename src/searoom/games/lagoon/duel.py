"""The match loop for two IMAIs, compiled. Python's takes a quarter of the time, and the GIL."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.arena.fog import Keys, filter_entities
from searoom.arena.orders import Order, renumber_orders
from searoom.arena.view import Entity
from searoom.games.lagoon.rules import Result, play_on, show, write_outcome
from searoom.games.lagoon.state import UNDECIDED, LagoonState, Side
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.imai.state import ImaiState, TreeWorkspace
from searoom.imai.turn import ALLOCATION, OVERFLOWED, Extras, phases_of_call, run_phases
from searoom.jit import Records, columns, kernel, large_kernel, pinned, record_dtype


class Seat(NamedTuple):
    imai: ImaiState
    workspace: TreeWorkspace
    extras: Extras | None
    stock: NDArray[np.float64]  # the side's own, which is only read
    orders: Records[Order]  # naming places in the whole view


class Views(NamedTuple):
    """What is to be read is read-only, as a view's entities are, so the same code serves."""

    whole: Records[Entity]
    shown: Records[Entity]  # under fog, to one seat
    shown_to_read: Records[Entity]
    places: NDArray[np.int64]
    keys: Keys


def new_seat(parts: tuple[ImaiState, TreeWorkspace, Extras | None], stock: Any) -> Seat:
    orders: Any = np.empty(len(parts[0].orders), record_dtype(Order))
    return Seat(*parts, stock, orders)


def play_duel(
    war: LagoonState, seats: list[Seat], keys: Keys, ticks: int, results: Records[Result]
) -> int:
    """Play to the end, or until a tree overflows. Return how many things are then in view."""
    shown: Any = np.empty(len(war.seen), record_dtype(Entity))
    places = np.arange(len(shown))  # which is right with no fog
    views = Views(_read_only(war.seen), shown, _read_only(shown), places, keys)
    compiled = _with_extras if seats[0].extras else _plain
    return compiled(war, seats[0], seats[1], views, ticks, results)


def _read_only(entities: Records[Entity]) -> Any:
    alias = columns(entities).view()
    alias.flags.writeable = False
    return alias


@large_kernel
def play_turns(
    war: LagoonState, first: Seat, second: Seat, views: Views, ticks: int, results: Records[Result]
) -> int:
    count, call = show(war), 0
    while war.status[0].winner == UNDECIDED:
        clock = war.status[0].tick / TICKS_PER_SECOND, war.rules.ticks / TICKS_PER_SECOND
        firsts = take_turn(war.sides[0], first, views, count, call, clock)
        seconds = take_turn(war.sides[1], second, views, count, call, clock)
        if firsts == OVERFLOWED or seconds == OVERFLOWED:
            break
        play_on(war, first.orders[:firsts], second.orders[:seconds], ticks, results[0])
        count, call = show(war), call + 1
    write_outcome(war, results[0])
    return count


@large_kernel
def take_turn(
    side: Side, seat: Seat, views: Views, count: int, call: int, clock: tuple[float, float]
) -> int:
    """Observe, act and give, for one seat. Return how many orders that leaves, or OVERFLOWED."""
    imai, entities = seat.imai, views.whole[:count]
    phases = phases_of_call(imai.status[0].period, call)
    if phases[0] == phases[1]:
        return 0
    if imai.status[0].has_fog:
        entities = views.shown_to_read[: show_to(imai, seat.extras, entities, views)]
    if phases[1] > ALLOCATION:
        for kind in range(len(imai.kinds)):
            imai.researched[kind] = side.researched[kind] != 0
            imai.cooldowns[kind] = side.cooldowns[kind]
    given, _ = run_phases(imai, seat.workspace, seat.extras, entities, seat.stock, clock, phases)
    renumber_orders(imai.orders[: max(given, 0)], views.places[: len(entities)], seat.orders)
    return given


@kernel
def show_to(imai: ImaiState, extras: Extras | None, entities: Records[Entity], views: Views) -> int:
    """A game with fog always has extras. Others compile no filter."""
    if extras is None:
        return 0
    scene = entities, imai.kinds, extras.fog.is_open, views.keys
    return filter_entities(*scene, imai.status[0].seat, views.shown, views.places)


# One for each type of `extras`.
_plain, _with_extras = pinned(play_turns), pinned(play_turns)
