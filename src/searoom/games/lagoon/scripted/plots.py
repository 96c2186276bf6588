"""Where the scripted player's buildings may stand."""

import math

import numpy as np

from searoom.games.lagoon.scripted.turn import Turn
from searoom.games.lagoon.scripted.waters import Floats, Mask, distances

# Where buildings may stand round a place, as (ahead, aside), the safest first.
PLOTS = np.array(
    sorted(
        ((a, b) for a in range(-9, 10, 3) for b in range(-9, 10, 3) if 0 < a * a + b * b <= 90),
        key=lambda plot: (plot[0] ** 2 + plot[1] ** 2, plot),
    )
)


def build_near(turn: Turn, kind: int, thing: int, within: float = math.inf) -> bool:
    """Build on the best plot in reach, or save up to. Return False if there is no such plot."""
    plots = free_plots(turn, kind, thing)
    is_near = distances(plots, turn.places[[thing]])[:, 0] <= within
    plots = plots[are_in_reach(turn, plots) & is_near]
    if len(plots) and turn.pay_or_save(kind):
        lay(turn, kind, plots[0])
    return len(plots) > 0


def lay(turn: Turn, kind: int, place: Floats) -> None:
    turn.orders.build(int(turn.makers(kind).argmax()), kind, place)
    turn.foundations += 1


def idle_builders(turn: Turn) -> int:
    """Each builder raises one foundation at a time, so this is below 0 if some are waiting."""
    return int(np.count_nonzero(turn.kinds.is_builder[turn.kind] & turn.ready) - turn.foundations)


def free_plots(turn: Turn, kind: int, thing: int) -> Floats:
    place = turn.places[thing]
    ahead = (np.array(turn.view.terrain.shape[::-1]) - 1) / 2 - place
    length = math.sqrt((ahead * ahead).sum())
    ahead = ahead / length if length > 1e-9 else np.array([1.0, 0.0])
    plots = place + PLOTS[:, :1] * ahead + PLOTS[:, 1:] * (-ahead[1], ahead[0])
    return np.asarray(plots[turn.waters.are_water(plots) & are_free(turn, kind, plots)])


def are_free(turn: Turn, kind: int, places: Floats) -> Mask:
    fixed, radii = turn.is_building | turn.is_point, turn.kinds.table["radius"]
    room = radii[turn.kind[fixed]] + radii[kind]
    return np.asarray((distances(places, turn.places[fixed]) > room).all(axis=1))


def are_in_reach(turn: Turn, places: Floats) -> Mask:
    sources = turn.own & (turn.is_finished | turn.is_point)
    reaches = turn.kinds.table["build_reach"][turn.kind[sources]]
    return np.asarray((distances(places, turn.places[sources]) < reaches).any(axis=1))
