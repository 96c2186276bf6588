"""Name the tactics of a game from what the boats did. Each function states its rule."""

import dataclasses
import inspect
import itertools
from collections.abc import Callable, Iterator

import numpy as np

from searoom.arena.replay.plans import NamedTactic
from searoom.games.flag import level_naming
from searoom.games.flag.log import FAR, Deed, Log, Mask
from searoom.games.flag.state import ATTACKERS, DEFENDERS
from searoom.games.sea.weapons import NOBODY

DECOY_SECONDS = 1.0
FOCUS_SECONDS = 0.5
GUARD_SECONDS = 3.0
ALL_OUT_SHARE = 0.8


def dart(log: Log) -> Iterator[Deed]:
    """A boat takes the flag after coming under fire, and none that fired on it was sunk."""
    runner = log.cast.captor
    frames, shooters = np.nonzero(log.target == runner)
    if runner != NOBODY and len(frames) and log.afloat[-1, shooters].all():
        text = f"{log.names([runner])} runs through the fire of {log.names(shooters.tolist())}"
        yield Deed([runner], frames[0], text)


def flank(log: Log) -> Iterator[Deed]:
    """The boat that takes the flag passes two or more defenders, and has all on one side."""
    runner = log.cast.captor
    steps = np.diff(log.places[:, runner], axis=0)
    frames = np.flatnonzero(steps.any(axis=1))
    if runner == NOBODY or not len(frames) or not log.defenders:
        return
    offsets = log.places[frames][:, log.defenders] - log.places[frames, runner, None]
    nearest = np.linalg.norm(offsets, axis=-1).argmin(axis=0)
    passed = np.flatnonzero((nearest > 0) & (nearest < len(frames) - 1))
    offset, step = offsets[nearest[passed], passed], steps[frames[nearest[passed]]]
    sides = set((step[:, 0] * offset[:, 1] > step[:, 1] * offset[:, 0]).tolist())
    if len(passed) > 1 and len(sides) == 1:
        # The side is the boat's own, which need not be that side of the chart.
        hand = "right" if any(sides) else "left"
        them = log.names(log.defenders[index] for index in passed)
        text = f"{log.names([runner])} passes {them}, keeping them on its own {hand}"
        yield Deed([runner], frames[nearest[passed].min()], text)


def decoy(log: Log) -> Iterator[Deed]:
    """A defender that is never sunk fires on a boat for a second, with the flag-taker in reach."""
    runner = log.cast.captor
    for defender in log.defenders if runner != NOBODY else ():
        aims = log.target[:, defender]
        is_drawn = (aims != NOBODY) & (aims != runner) & log.afloat[-1, defender]
        is_drawn &= log.gaps(defender, log.places[:, runner]) <= log.reach[defender]
        for frame in np.flatnonzero(is_drawn):
            is_drawn[frame] = log.could_hit(defender, runner, int(frame))
        for boat in np.unique(aims[is_drawn]).tolist():
            if log.seconds(frames := is_drawn & (aims == boat)) >= DECOY_SECONDS:
                drawn, spared = log.names([defender]), log.names([runner])
                text = f"{log.names([boat])} draws the fire of {drawn} from {spared}"
                yield Deed([boat], int(frames.argmax()), text)


def focused_fire(log: Log) -> Iterator[Deed]:
    """Two or more boats fire on one defender together for half a second, and it sinks."""
    for defender in sorted(set(log.defenders) & set(log.cast.sunk_at)):
        firing = log.target == defender
        together = firing.sum(axis=1) > 1
        if log.seconds(together) >= FOCUS_SECONDS:
            boats = np.flatnonzero(firing[together].any(axis=0)).tolist()
            text = f"{log.names(boats)} sink {log.names([defender])}"
            yield Deed(boats, int(together.argmax()), text)


def follow(log: Log) -> Iterator[Deed]:
    """A friend is a boat's objective while both of them sail 3 cells."""
    for friend, boats, frames in _drawn_to_friends(log):
        boats = [b for b in boats if min(log.covered(n, frames[:, b]) for n in (b, friend)) >= FAR]
        if boats:
            text = f"{log.names([friend])} is followed by {log.names(boats)}"
            yield Deed(boats, int(frames[:, boats].any(axis=1).argmax()), text)


def rally(log: Log) -> Iterator[Deed]:
    """Two or more boats make for a friend that waits, and then all of them sail on."""
    for friend, boats, frames in _drawn_to_friends(log):
        gathering = frames.sum(axis=1) > 0
        afterward = ~np.logical_or.accumulate(gathering[::-1])[::-1]
        party = [boat for boat in [friend, *boats] if log.covered(boat, afterward) >= FAR]
        if len(party) > 2 and friend in party and log.covered(friend, gathering) < FAR:
            text = f"{log.names(party[1:])} gather on {log.names([friend])}, and go on with it"
            yield Deed(party, int(gathering.argmax()), text)


def _drawn_to_friends(log: Log) -> Iterator[tuple[int, list[int], Mask]]:
    for friend in log.attackers:
        frames = log.objective[:, log.attackers] == friend
        frames[:, friend] = False
        if frames.any():
            yield friend, np.flatnonzero(frames.any(axis=0)).tolist(), frames


def chained_objectives(log: Log) -> Iterator[Deed]:
    """A boat's objective is a defender until that sinks, and then another defender or the flag."""
    for defender in sorted(set(log.defenders) & set(log.cast.sunk_at)):
        frame = int(log.afloat[:, defender].argmin())
        before, after = log.objective[[frame - 1, min(frame + 1, len(log.times) - 1)]]
        goes_on = (
            (after >= log.defenders.start) & (after < log.cast.flags.stop) & (after != defender)
        )
        if boats := np.flatnonzero(((before == defender) & goes_on)[log.attackers]).tolist():
            sunk, goal = log.names([defender]), after[boats[0]]
            party = log.names(boat for boat in boats if after[boat] == goal)
            yield Deed(boats, frame, f"once {sunk} sinks, {log.names([goal])} is next for {party}")


def reserve(log: Log) -> Iterator[Deed]:
    """A boat stays within 3 cells of its start and out of the fight, while another sails on."""
    stays = [log.gaps(boat, log.places[0, boat]).max() < FAR for boat in log.attackers]
    fighters = {*np.unique(log.target), *np.flatnonzero((log.target != NOBODY).any(axis=0))}
    boats = [boat for boat in log.attackers if stays[boat] and boat not in fighters]
    if boats and not all(stays):
        yield Deed(boats, 0, f"{log.names(boats)} {'stay' if boats[1:] else 'stays'} behind")


def all_out_attack(log: Log) -> Iterator[Deed]:
    """No defender guards, and four in five have an attacker as objective for most of their time."""
    hunts, seconds = np.isin(log.objective, log.attackers), log.seconds
    boats = [b for b in _with_maps(log) if 2 * seconds(hunts[:, b]) > seconds(log.afloat[:, b])]
    if boats and len(boats) >= ALL_OUT_SHARE * len(_with_maps(log)) and not any(guarding(log)):
        yield Deed(boats, 0, f"the attackers are hunted by {log.names(boats)}")


def guarding(log: Log) -> Iterator[Deed]:
    """A defender that can move is within range of the flag for 3 seconds, and means to stay."""
    for boat, (entity, flag) in itertools.product(
        _with_maps(log), enumerate(log.rules.flags, log.cast.flags.start)
    ):
        point = flag.x, flag.y
        frames = log.afloat[:, boat] & (log.gaps(boat, point) <= log.reach[boat])
        frames &= np.linalg.norm(log.goals[:, boat] - point, axis=-1) <= log.reach[boat]
        frames &= ~np.isin(log.objective[:, boat], log.attackers)
        if log.seconds(frames) >= GUARD_SECONDS:
            yield Deed(
                [boat], int(frames.argmax()), f"{log.names([boat])} keeps by {log.names([entity])}"
            )


def _with_maps(log: Log) -> list[int]:
    return [boat for boat in log.defenders if log.rules.starts[boat].keeps_map]


RULES: dict[str, tuple[int, Callable[[Log], Iterator[Deed]]]] = {
    "drawing a guard off": (ATTACKERS, level_naming.drawing_off),
    "slipping past": (ATTACKERS, level_naming.slipping_past),
    "spreading out": (ATTACKERS, level_naming.spreading_out),
    "biding time": (ATTACKERS, level_naming.biding_time),
    "blind side": (ATTACKERS, level_naming.blind_side),
    "splitting up": (ATTACKERS, level_naming.splitting_up),
    "rally": (ATTACKERS, rally),
    "follow": (ATTACKERS, follow),
    "flank": (ATTACKERS, flank),
    "focused fire": (ATTACKERS, focused_fire),
    "chained objectives": (ATTACKERS, chained_objectives),
    "decoy": (ATTACKERS, decoy),
    "dart": (ATTACKERS, dart),
    "reserve": (ATTACKERS, reserve),
    "all-out attack": (DEFENDERS, all_out_attack),
    "guarding the flag": (DEFENDERS, guarding),
}


def definition(name: str) -> str:
    return inspect.getdoc(RULES[name][1]) or ""


def name_tactics(log: Log) -> list[NamedTactic]:
    """Each name stands once, with all the boats that took part, and tells of its first instance."""
    named = []
    for name, (side, rule) in RULES.items():
        if deeds := sorted(rule(log), key=lambda deed: deed.frame):
            boats = sorted(set(itertools.chain.from_iterable(deed.boats for deed in deeds)))
            first, *later = (
                NamedTactic(name, side, list(deed.boats), float(log.times[deed.frame]), deed.text)
                for deed in deeds
            )
            named.append(dataclasses.replace(first, boats=boats, later=later))
    return named
