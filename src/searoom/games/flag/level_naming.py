"""The tactics that only a level has room for. Each function states its rule."""

from collections.abc import Iterator

import numpy as np

from searoom.games.flag.log import FAR, Deed, Log
from searoom.games.flag.state import ON_DUTY
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.games.sea.weapons import NOBODY

WAIT_SECONDS = 3.0
SHELLED_SECONDS = 1.0
SPREAD_SHARE = 0.75
# Guards' tracks are compared by about this many of their points.
SAMPLES = 200


def drawing_off(log: Log) -> Iterator[Deed]:
    """A guard that chased a boat is 3 cells off its post while a flag-taker is in range of that."""
    for guard in log.defenders:
        frames, quarry = log.frames[:, guard], log.objective[:, guard]
        post = np.column_stack([frames["post_x"], frames["post_y"]])
        is_off = (frames["duty"] != ON_DUTY) & (log.gaps(guard, post) >= FAR) & frames["afloat"]
        for runner in log.runners:
            passing = is_off & (log.gaps(runner, post) <= max(log.reach[guard], frames["chase"][0]))
            passing &= log.afloat[:, runner]
            chasing = np.flatnonzero(quarry[: passing.argmax()] != NOBODY)
            if passing.any() and len(chasing) and (lure := int(quarry[chasing[-1]])) != runner:
                drawn, spared = log.names([guard]), log.names([runner])
                text = f"{log.names([lure])} draws {drawn} out of the way of {spared}"
                yield Deed([lure], int((quarry == lure).argmax()), text)


def slipping_past(log: Log) -> Iterator[Deed]:
    """A flag-taker comes in range of a patrol's track or a sweep, and is never seen or chased."""
    for guard in log.defenders:
        start = log.rules.starts[guard]
        # A post that does not sweep has legs too, but they are all alike.
        legs = log.rules.legs[start.first_leg : start.last_leg + 1]
        if (legs == legs[:1]).all() or not log.afloat[-1, guard]:
            continue
        on_duty = log.places[log.frames["duty"][:, guard] == ON_DUTY, guard]
        track = np.unique(on_duty[:: len(on_duty) // SAMPLES + 1], axis=0)
        noticed = np.union1d(log.sighted[:, guard], log.objective[:, guard])
        for runner in np.setdiff1d(log.runners, noticed).astype(int).tolist():
            gaps = np.linalg.norm(log.places[:, runner, None] - track, axis=-1).min(axis=1)
            if gaps.min() <= log.reach[guard]:
                text = f"{log.names([runner])} passes {log.names([guard])} unseen"
                yield Deed([runner], int((gaps <= log.reach[guard]).argmax()), text)


def spreading_out(log: Log) -> Iterator[Deed]:
    """A gun with splash fires for 1 s with several boats in range, and mostly hits only one."""
    boats = log.places[:, log.attackers]
    for gun in (number for number in log.defenders if log.rules.starts[number].splash):
        afloat, aims = log.afloat[:, log.attackers], log.target[:, gun]
        in_range = afloat & (
            np.linalg.norm(boats - log.places[:, gun, None], axis=-1) <= log.reach[gun]
        )
        aimed = log.places[np.arange(len(aims)), aims, None]
        hit = afloat & (np.linalg.norm(boats - aimed, axis=-1) <= log.rules.starts[gun].splash)
        shelling = (aims != NOBODY) & (in_range.sum(axis=1) > 1)
        apart, seconds = shelling & (hit.sum(axis=1) <= 1), log.seconds(shelling)
        if seconds >= SHELLED_SECONDS and log.seconds(apart) >= SPREAD_SHARE * seconds:
            party = np.flatnonzero(in_range[apart].any(axis=0)).tolist()
            text = f"{log.names(party)} keep apart under the fire of {log.names([gun])}"
            yield Deed(party, int(apart.argmax()), text)


def biding_time(log: Log) -> Iterator[Deed]:
    """A boat waits at stations for 3 seconds, and then sails 3 cells on."""
    boats = []
    for boat in log.attackers:
        afterward = np.logical_or.accumulate(log.held[:, boat]) & ~log.held[:, boat]
        if log.seconds(log.held[:, boat]) >= WAIT_SECONDS and log.covered(boat, afterward) >= FAR:
            boats.append(boat)
    if boats:
        text = f"{log.names(boats)} {'wait for their' if boats[1:] else 'waits for its'} moment"
        yield Deed(boats, int(log.held[:, boats].any(axis=1).argmax()), text)


def blind_side(log: Log) -> Iterator[Deed]:
    """A defender sinks, having mostly had no target while boats in its range fired on it."""
    for defender in sorted(set(log.defenders) & set(log.cast.sunk_at)):
        start = log.rules.starts[defender]
        gaps = np.linalg.norm(log.places - log.places[:, defender, None], axis=-1)
        firing = (log.target == defender) & (gaps <= start.reach)
        under_fire = firing.any(axis=1)
        is_blind = under_fire & (log.sighted[:, defender] == NOBODY)
        has_blind_side = start.arc_limit or start.min_reach
        if has_blind_side and 2 * log.seconds(is_blind) > log.seconds(under_fire):
            boats = np.flatnonzero(firing[is_blind].any(axis=0)).tolist()
            text = (
                f"{log.names([defender])} is sunk by {log.names(boats)} from where it cannot fire"
            )
            yield Deed(boats, int(is_blind.argmax()), text)


def splitting_up(log: Log) -> Iterator[Deed]:
    """Two or more flags are taken, by boats that are over 6 cells apart at the first capture."""
    if len(log.runners) > 1:
        first = min(tick for _, tick in log.cast.taken.values())
        frame = int(log.times.searchsorted(first / TICKS_PER_SECOND))
        places = log.places[frame, log.runners]
        if np.linalg.norm(places - places[:, None], axis=-1).max() > 2 * FAR:
            yield Deed(log.runners, frame, f"{log.names(log.runners)} take different flags")
