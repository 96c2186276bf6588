"""What a tree can read of a unit, worked out from one asker's view.

None depends on the game's units: lengths are in the asker's strides, and strength and health are
shares, or multiples of the mean in view.
"""

import math

from searoom.jit import Records, kernel, large_kernel
from searoom.jit.bits import lower, lowest_bit, single_bit, unsigned
from searoom.micro.pairs import Pairs, measure_pairs
from searoom.micro.situation import NOBODY, Asker, Floats, Unit
from searoom.micro.volley import planned_target
from searoom.micro.weapons import covers

OF_ALL = ("range", "health", "firepower", "hurt", "under fire")
OF_FOES = ("aims at me", "my last target", "covered", "can be killed", "overkill", "my share")
OF_ASKER = (
    *("reloading", "unready", "outranges", "in front", "line"),
    *("odds", "exposed", "friends engaged", "no foe", "quiet"),
)
ATTRIBUTES = (*OF_ALL, *OF_FOES, *OF_ASKER)
RANGE, HEALTH, FIREPOWER, HURT, UNDER_FIRE = range(5)
AIMS_AT_ME, MY_LAST_TARGET, COVERED, CAN_BE_KILLED, OVERKILL, MY_SHARE = range(5, 11)
RELOADING, UNREADY, OUTRANGES, IN_FRONT, LINE, ODDS, EXPOSED, FRIENDS_ENGAGED, NO_FOE = range(
    11, 20
)
QUIET = 20
# After this many decisions with no foe in sight, it is as quiet as it can be.
LONG_QUIET = 16


@large_kernel
def describe_view(
    view: Records[Unit],
    asker: Asker,
    look_ahead: float,
    attributes: Floats,
    memory: Pairs,
) -> None:
    """Write `attributes[attribute, unit]` for the units of one view."""
    stride, pairs = asker.stride, measure_pairs(view, look_ahead, memory)
    values = attributes[:, asker.first : asker.stop]
    # In this order, or each short row would be cleared by a call of its own.
    for place in range(len(view)):
        for attribute in range(len(values)):
            values[attribute, place] = 0.0
    describe_all(view, stride, look_ahead, values)
    describe_foes(view, pairs, values)
    describe_asker(view, pairs, (stride, look_ahead), values)
    values[QUIET, 0] = min(asker.quiet / LONG_QUIET, 1.0)
    share = planned_target(view, pairs)
    if share != NOBODY:
        values[MY_SHARE, share] = 1.0


@kernel
def describe_all(view: Records[Unit], stride: float, look_ahead: float, values: Floats) -> None:
    usual_health = usual_damage = 0.0
    for unit in view:
        usual_health += unit.full_health / len(view)
        usual_damage += unit.damage / len(view)
    for place, unit in enumerate(view):
        values[RANGE, place] = unit.range / stride
        values[HEALTH, place] = unit.health / usual_health
        values[FIREPOWER, place] = unit.damage / usual_damage if unit.damage else 0.0
        values[HURT, place] = 1 - unit.health / unit.full_health
        if unit.target != NOBODY and place != 0:
            threat = 2 * look_ahead * unit.damage / view[unit.target].health
            values[UNDER_FIRE, unit.target] = min(values[UNDER_FIRE, unit.target] + threat, 1.5)


@kernel
def describe_foes(view: Records[Unit], pairs: Pairs, values: Floats) -> None:
    me = view[0]
    for index in pairs.foes:
        place = unsigned(index)
        foe, others = view[place], pairs.shooters[place] & ~1
        ready = nearer = 0.0
        while others:
            other = lowest_bit(others)
            others ^= single_bit(other)
            hit = view[unsigned(other)].hit
            ready += hit
            nearer += hit * (pairs.gaps[unsigned(other), place] < pairs.gaps[0, place])
        values[AIMS_AT_ME, place] = values[FIREPOWER, place] * (foe.target == 0)
        values[MY_LAST_TARGET, place] = me.target == index
        values[COVERED, place] = min(ready / foe.health, 1.0)
        values[CAN_BE_KILLED, place] = ready + me.hit >= foe.health
        values[OVERKILL, place] = nearer >= foe.health


@kernel
def describe_asker(
    view: Records[Unit], pairs: Pairs, scales: tuple[float, float], values: Floats
) -> None:
    me, gaps, (stride, look_ahead) = view[0], pairs.gaps, scales
    values[RELOADING, 0] = min(me.cooldown / (2 * look_ahead), 1.0)
    values[UNREADY, 0] = me.cooldown > look_ahead
    nearest = nearest_foe(pairs, 0)
    if nearest == NOBODY:
        values[NO_FOE, 0] = 1.0
        return
    own_margin = gaps[0, nearest] - me.range
    margin, engaged = front_line(view, pairs, own_margin)
    values[OUTRANGES, 0] = within_one((me.range - view[nearest].range) / (2 * stride))
    values[IN_FRONT, 0] = within_one((margin - own_margin) / stride)
    values[LINE, 0], values[FRIENDS_ENGAGED, 0] = (me.range + margin) / stride, engaged
    ours = theirs = reaching = 0.0
    for place, unit in enumerate(view):
        theirs += unit.health * unit.damage * unit.is_foe
        ours += unit.health * unit.damage * (not unit.is_foe)
        reaching += unit.damage * (unit.is_foe and covers(unit, me, gaps[0, place]))
    values[ODDS, 0] = 2 * theirs / (theirs + ours) if theirs else 0.0
    values[EXPOSED, 0] = min(2 * look_ahead * reaching / me.health, 2.0)


@kernel
def front_line(view: Records[Unit], pairs: Pairs, own_margin: float) -> tuple[float, float]:
    """Return how far friends are from having a foe in range, on average, and the share that do."""
    total, engaged, count = 0.0, 0, 0
    for place in range(1, len(view)):
        if not view[place].is_foe:
            margin = pairs.gaps[place, nearest_foe(pairs, place)] - view[place].range
            engaged += margin < 0 and has_foe_in_range(view, pairs, place)
            total, count = total + margin, count + 1
    return (total / count, engaged / count) if count else (own_margin, 0.0)


@kernel
def has_foe_in_range(view: Records[Unit], pairs: Pairs, friend: int) -> bool:
    if pairs.options[friend]:
        return True
    for foe in pairs.foes:  # noqa: SIM110 (a kernel has no generators)
        if covers(view[friend], view[foe], pairs.gaps[friend, foe]):
            return True
    return False


@kernel
def nearest_foe(pairs: Pairs, friend: int) -> int:
    nearest, least = NOBODY, math.inf
    for foe in pairs.foes:
        gap = pairs.gaps[unsigned(friend), unsigned(foe)]
        nearest, least = foe if gap < least else nearest, lower(least, gap)
    return nearest


@kernel
def within_one(value: float) -> float:
    return min(max(value, -1.0), 1.0)
