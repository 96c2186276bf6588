"""How a game is won and lost: flags, an escort, stealth and the clock."""

import math

from searoom.games.flag.influence import add_mark, widened
from searoom.games.flag.state import ATTACKERS, CAPTURE_RADIUS, DEFENDERS, FlagState
from searoom.games.sea.chart import is_clear
from searoom.games.sea.hulls import squared_distance
from searoom.games.sea.weapons import NOBODY
from searoom.jit import kernel, large_kernel
from searoom.jit.bits import unsigned


@kernel
def judge(battle: FlagState) -> None:
    """Attackers win by reaching flags afloat; defenders by sinking, seeing or outlasting them."""
    rules, status = battle.rules, battle.status[0]
    any_afloat = False
    for index, flag in enumerate(battle.flags):
        if flag.captor != NOBODY:
            continue
        for number in range(rules.first_taker, rules.takers_end):
            boat = battle.boats[unsigned(number)]
            if boat.afloat:
                any_afloat = True
                squared = squared_distance(boat, flag.x, flag.y)
                if squared < status.nearest:
                    status.nearest, status.foremost = squared, number
                near = squared <= CAPTURE_RADIUS * CAPTURE_RADIUS
                if near and is_clear(rules.chart, boat.x, boat.y, flag.x, flag.y):
                    flag.captor, flag.tick, flag.voyage_left = number, status.tick, 0.0
                    status.flags_wanted -= 1
                    if status.flags_wanted == 0:
                        status.winner, status.captor, status.foremost = ATTACKERS, number, number
                        return
                    remove_flag(battle, index)
                    break
    if not any_afloat or status.tick == rules.ticks or 0 < rules.stealth_ticks <= status.seen_ticks:
        status.winner = DEFENDERS


@large_kernel
def remove_flag(battle: FlagState, index: int) -> None:
    """A flag that is taken leaves every map, as a boat that sinks does."""
    entity, status = len(battle.boats) + index, battle.status[0]
    battle.flags[index].is_removed = True
    status.nearest, status.foremost = math.inf, battle.flags[index].captor
    for flag in battle.flags:
        if flag.captor == NOBODY:
            squared = squared_distance(battle.boats[status.foremost], flag.x, flag.y)
            status.nearest = min(status.nearest, squared)
    for mover in range(len(battle.maps)):
        boat, weight = battle.boats[mover], widened(battle.weights[mover, entity])
        if boat.keeps_map:
            add_mark(battle.maps[mover], battle.lows[mover], battle.flags[index].node, -weight)
            boat.stale = True
            boat.must_plan |= boat.objective == entity


@kernel
def note_sightings(battle: FlagState) -> None:
    """Attackers are seen while any defender has one as its target."""
    for number in range(battle.rules.attackers, len(battle.boats)):
        if battle.boats[unsigned(number)].target != NOBODY:
            battle.status[0].seen_ticks += 1
            return


@kernel
def note_progress(battle: FlagState) -> None:
    for index, flag in enumerate(battle.flags):
        for number in range(battle.rules.first_taker, battle.rules.takers_end):
            voyage = battle.rules.voyages[index, battle.boats[number].node]
            flag.voyage_left = min(flag.voyage_left, float(voyage))


@kernel
def progress(battle: FlagState) -> float:
    """Return the share of the way by water that was covered: to the best flag, or on average."""
    total = best = 0.0
    for flag in battle.flags:
        share = 1 - flag.voyage_left / flag.voyage
        total, best = total + share, max(best, share)
    return best if battle.rules.flags_wanted == 1 else total / len(battle.flags)
