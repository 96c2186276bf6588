"""What the scripted player trains and researches."""

import numpy as np

from searoom.arena.catalogue import ABILITY, RESEARCH, UNIT
from searoom.games.lagoon.scripted.turn import Turn
from searoom.games.lagoon.scripted.waters import Floats, Indices, Mask

SCOUTS = 4
# An upgrade is bought when it adds this many times its price to the value of the fleet.
UPGRADE_GAIN = 0.5
# A kind is trained only if its merit is this share of the best kind's.
SIZE = 0.2


def train_scouts(turn: Turn) -> None:
    if turn.possible[turn.scout] and _count(turn)[turn.scout] < SCOUTS:
        _order(turn, turn.scout)


def train_heroes(turn: Turn) -> None:
    """Keep one ship of each kind that has abilities."""
    kinds = turn.kinds
    casters = np.bitwise_or.reduce(kinds["built_by"][kinds["role"] == ABILITY])
    is_hero = (casters >> np.arange(len(kinds)) & 1 == 1) & (kinds["role"] == UNIT)
    for kind in np.flatnonzero(is_hero & turn.possible & (_count(turn) == 0)).tolist():
        _order(turn, kind)


def research(turn: Turn) -> None:
    """Start on whatever adds the most to the fleet for its price, if that is enough."""
    choices = turn.possible & (turn.kinds["role"] == RESEARCH)
    choices = [k for k in np.flatnonzero(choices).tolist() if (turn.makers(k) & turn.idle).any()]
    if choices:
        counts = _count(turn)
        gains = [
            _gain(turn, kind) / turn.kinds["value"][kind] * (counts[kind] == 0) for kind in choices
        ]
        if max(gains) > UPGRADE_GAIN:
            _order(turn, choices[int(np.argmax(gains))])


def _gain(turn: Turn, topic: int) -> float:
    """Return the value that it adds to the fleet, as if that were of the kinds that it unlocks."""
    kinds, row = turn.kinds, turn.kinds[topic]
    ships = turn.kind[turn.own & (turn.role == UNIT)]
    values = kinds["value"][ships]
    factor = np.sqrt(row["damage_factor"] * row["armour_factor"])
    gain = (factor - 1) * values[row["improves"] >> ships & 1 == 1].sum()
    unlocked = kinds["requires"] & ~turn.standing == 1 << topic
    unlocked &= (kinds["built_by"] & turn.standing != 0) & (kinds["role"] == UNIT)
    if unlocked.any():
        merits = _merits(turn, _foes(turn)) * kinds["value"] ** SIZE
        best = merits[turn.possible & (kinds["role"] == UNIT)].max(initial=1e-9)
        gain += (np.sqrt(merits[unlocked].max() / best) - 1) * 2 * values.sum()
    return float(gain)


def train_warships(turn: Turn) -> None:
    """The yards of the best kinds come first, and the others spend what those leave."""
    kinds = turn.kinds
    ships = turn.possible & (kinds["role"] == UNIT)
    if not (np.bitwise_or.reduce(kinds["built_by"][ships]) >> turn.kind[turn.idle] & 1).any():
        return
    room = kinds["limit"] - _count(turn)
    merits = _merits(turn, _foes(turn)) * kinds["value"] ** SIZE * ships * (room > 0)
    for kind in np.argsort(-merits, kind="stable")[: np.count_nonzero(merits)].tolist():
        while room[kind] > 0 and _order(turn, kind):
            room[kind] -= 1
        turn.idle &= ~turn.makers(kind)


def _order(turn: Turn, kind: int) -> bool:
    """Queue it at an idle maker, or save up to."""
    makers = turn.makers(kind) & turn.idle
    if not (makers.any() and turn.pay_or_save(kind)):
        return False
    maker = turn.nearest(makers, turn.places[turn.leader])
    turn.orders.train(maker, kind)
    turn.idle[maker] = False
    return True


def _count(turn: Turn) -> Indices:
    """Return how many it has of each kind, with those under way. Its queues hold only one."""
    making = turn.things["making"][turn.ready & (turn.things["queued"] > 0)]
    return np.asarray(turn.owned + np.bincount(making, minlength=len(turn.kinds)))


def _foes(turn: Turn) -> Floats:
    in_view = np.bincount(turn.kind[turn.guns], minlength=len(turn.kinds))
    return np.asarray(np.maximum(turn.memory.fleet, in_view) * (turn.kinds["role"] == UNIT))


def ships_made_at(turn: Turn, yard: int) -> Mask:
    is_made_here = turn.kinds["built_by"] >> turn.kind[yard] & 1 == 1
    return np.asarray(turn.possible & (turn.kinds["role"] == UNIT) & is_made_here)


def best_buy(turn: Turn, choices: Mask, foes: Floats | Indices) -> int | None:
    is_affordable = (turn.kinds["cost"][:, 1 : len(turn.stock)] <= turn.stock[1:]).all(axis=1)
    merits = choices * _merits(turn, foes) * np.where(is_affordable, 1, 0.5)
    return int(merits.argmax()) if merits.any() else None


def _merits(turn: Turn, foes: Floats | Indices) -> Floats:
    """Return each kind's damage × endurance ÷ price², against these numbers of each kind."""
    kinds = turn.kinds
    foes = foes + 0.1 * (kinds["role"] == UNIT)
    damage = kinds["damage"][:, : len(kinds)]
    dealt, taken = (damage * foes * kinds["health"]).sum(axis=1), (damage.T * foes).sum(axis=1)
    return np.asarray(dealt * kinds["health"] / (taken + 1e-9) / np.maximum(kinds["value"], 1) ** 2)
