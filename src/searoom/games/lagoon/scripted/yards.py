"""What the scripted player trains and researches. It queues only at idle buildings."""

import math

import numpy as np

from searoom.games.lagoon.scripted.scouts import needs_spotter
from searoom.games.lagoon.scripted.turn import Turn
from searoom.games.lagoon.scripted.waters import Floats

SCOUTS = 3  # besides a spotter
# Research is bought once it adds this share of its price to the fleet, as later ships gain too.
RESEARCH_GAIN = 0.5


def train_scouts(turn: Turn) -> None:
    scout = turn.kinds.scout
    if turn.kinds.is_ship[scout] and turn.planned[scout] < SCOUTS + needs_spotter(turn):
        _order(turn, scout)


def train_heroes(turn: Turn) -> None:
    """Keep one ship of each kind that has abilities."""
    for kind in turn.kinds.heroes:
        if not turn.planned[kind]:
            _order(turn, kind)


def research(turn: Turn) -> None:
    """Start on whatever adds the most to the fleet for its price, if that is enough."""
    topics = [kind for kind in turn.kinds.topics if _can_order(turn, kind)]
    gains = [_gain(turn, topic) / turn.kinds.value[topic] for topic in topics]
    if topics and max(gains) > RESEARCH_GAIN:
        _order(turn, topics[gains.index(max(gains))])


def train_warships(turn: Turn) -> None:
    """The best kind is paid for first. Lesser ones get the yards and the stock that it leaves."""
    if turn.kinds.is_yard[turn.kind[turn.idle]].any():
        merits = _merits(turn) * turn.possible
        for kind in (-merits).argsort(kind="stable")[: np.count_nonzero(merits)].tolist():
            while _order(turn, kind):
                pass


def _gain(turn: Turn, topic: int) -> float:
    """Return the value that it adds by upgrades, or would if the fleet were of what it unlocks."""
    kinds, row = turn.kinds, turn.kinds.table[topic]
    values = kinds.value * turn.owned * (kinds.firepower > 0)
    factor = math.sqrt(row["damage_factor"] * row["armour_factor"])
    gain = (factor - 1) * values[kinds.named_in(row["improves"])].sum()
    waiting = kinds.requires >> topic & 1 == 1
    if not row["improves"] and (waiting & ~kinds.is_ship).any():
        return math.inf  # what it leads to cannot be weighed, so it is taken on trust
    waiting &= kinds.is_ship & (kinds.built_by & turn.standing != 0)
    if waiting.any():
        merits = _merits(turn)
        ratio = merits[waiting].max() / merits[turn.possible].max(initial=1e-9)
        gain += max(ratio - 1, 0) * max(values[kinds.is_ship].sum(), 1)
    return float(gain)


def _merits(turn: Turn) -> Floats:
    """Big ships count for more: they shoot first, and keep their whole fire until they sink."""
    kinds = turn.kinds
    return np.asarray(kinds.merits(turn.memory.fleet) * kinds.is_ship * np.sqrt(kinds.value))


def _can_order(turn: Turn, kind: int) -> bool:
    is_allowed = turn.possible[kind] and turn.planned[kind] < turn.kinds.table["limit"][kind]
    return bool(is_allowed and (turn.makers(kind) & turn.idle).any())


def _order(turn: Turn, kind: int) -> bool:
    """Queue it at the idle maker that is nearest to the army, or save up to."""
    if not (_can_order(turn, kind) and turn.pay_or_save(kind)):
        return False
    maker = turn.nearest(turn.makers(kind) & turn.idle, turn.leader)
    turn.orders.train(maker, kind)
    turn.idle[maker] = False
    turn.planned[kind] += 1
    return True
