"""A player's habits: what its games have in common, as plain data. Kinds go by their names."""

import collections
import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from searoom.arena.catalogue import UNIT, Catalogue
from searoom.jit import columns
from searoom.reports.fights import ODDS
from searoom.reports.game_log import PERIODS, Event, GameLog
from searoom.reports.intervals import Floats, MeanScore

# Of the build order. Beyond these it has only the first of each kind.
MAX_STEPS = 60
# With fewer games, each one's purchases have too few others to be compared with.
LEAST_COMPARED = 6

Mix = dict[str, float]  # shares of what was spent on units, the greatest first


@dataclass(frozen=True)
class Step:
    """In half of the games, it had made `number` of this kind by then."""

    kind: str
    number: int
    seconds: float


@dataclass(frozen=True)
class Timing:
    """When something first happened, in the games in which it did."""

    games: int
    median: float
    early: float  # the quartiles
    late: float

    @classmethod
    def of(cls, seconds: Sequence[float]) -> Self | None:
        if not seconds:
            return None
        return cls(len(seconds), *np.percentile(seconds, [50, 25, 75]).tolist())


@dataclass(frozen=True)
class Use:
    per_game: float
    first: Timing | None  # None if it never happened

    @classmethod
    def of(cls, by_game: Sequence[Sequence[Event]]) -> Self:
        firsts = [min(event.seconds for event in events) for events in by_game if events]
        return cls(statistics.fmean(map(len, by_game)), Timing.of(firsts))

    @property
    def games(self) -> int:
        return self.first.games if self.first else 0


@dataclass(frozen=True)
class FirstAttack:
    time: Timing
    force: dict[str, float]  # the mean number of each kind, the greatest first
    targets: dict[str, int]  # in how many games each kind was the one, likewise


@dataclass(frozen=True)
class Contacts:
    count: int  # the times that one of its units had enemy guns near
    retreats: int  # those after which it drew away


@dataclass(frozen=True)
class Matchup:
    opponent: str
    games: int
    own: Mix
    theirs: Mix


@dataclass(frozen=True)
class Habits:
    games: int
    opening: list[Step]
    mix: Mix
    matchups: list[Matchup]
    # The log of how much stronger its purchases are against the units that it faces, than are its
    # purchases at the same time of other games. None where there is too little to compare.
    answering: MeanScore | None
    attack: FirstAttack | None
    contacts: dict[str, Contacts]  # by ODDS
    # For each that the game has, of scouting, research, walls, abilities and forward_building.
    uses: dict[str, Use]
    uses_by_kind: dict[str, dict[str, Use]]
    base_seen: Timing | None  # the enemy's
    units_seen: float  # the mean share of the enemy's units, by value, that it had in sight

    @classmethod
    def of(
        cls, played: Mapping[str, Sequence[GameLog]], catalogue: Catalogue, features: Sequence[str]
    ) -> Self:
        """`played` is by opponent."""
        logs, names = [log for some in played.values() for log in some], catalogue.names
        used = {name: [log.uses[name] for log in logs] for name in logs[0].uses if name in features}
        contacts = sum((log.contacts for log in logs[1:]), logs[0].contacts).tolist()
        return cls(
            len(logs),
            _opening(logs, names),
            _mix([log.spent.sum(axis=0) for log in logs], names),
            [_matchup(opponent, some, names) for opponent, some in played.items()],
            _answering(logs, catalogue),
            _first_attack(logs, names),
            {odds: Contacts(*counts) for odds, counts in zip(ODDS, contacts, strict=True)},
            {feature: Use.of(by_game) for feature, by_game in used.items()},
            {feature: _by_kind(by_game, names) for feature, by_game in used.items()},
            Timing.of([log.base_seen for log in logs if log.base_seen is not None]),
            statistics.fmean(log.units_seen for log in logs),
        )


def _opening(logs: Sequence[GameLog], names: Sequence[str]) -> list[Step]:
    times = collections.defaultdict[tuple[int, int], list[float]](list)
    for log in logs:
        counts = collections.Counter[int]()
        for kind, seconds in log.made:
            counts[kind] += 1
            times[kind, counts[kind]].append(seconds)
    half = math.ceil(len(logs) / 2)
    usual = sorted((sorted(at)[half - 1], key) for key, at in times.items() if len(at) >= half)
    return [
        Step(names[kind], number, seconds)
        for place, (seconds, (kind, number)) in enumerate(usual)
        if place < MAX_STEPS or number == 1
    ]


def _ranked(values: Floats, names: Sequence[str]) -> dict[str, float]:
    order = np.argsort(-values, kind="stable").tolist()
    return {names[kind]: float(values[kind]) for kind in order if values[kind]}


def _mix(spent: Sequence[Floats], names: Sequence[str]) -> Mix:
    total = np.sum(spent, axis=0)
    return _ranked(total / (total.sum() or 1), names)


def _matchup(opponent: str, logs: Sequence[GameLog], names: Sequence[str]) -> Matchup:
    own, theirs = [log.spent.sum(axis=0) for log in logs], [log.enemy_spent for log in logs]
    return Matchup(opponent, len(logs), _mix(own, names), _mix(theirs, names))


def _first_attack(logs: Sequence[GameLog], names: Sequence[str]) -> FirstAttack | None:
    attacks = [log.attack for log in logs if log.attack]
    if (time := Timing.of([attack.seconds for attack in attacks])) is None:
        return None
    targets = collections.Counter(names[attack.target] for attack in attacks)
    force = _ranked(np.mean([attack.force for attack in attacks], axis=0), names)
    return FirstAttack(time, force, dict(targets.most_common()))


def _by_kind(by_game: Sequence[Sequence[Event]], names: Sequence[str]) -> dict[str, Use]:
    kinds = sorted({event.kind for events in by_game for event in events})
    return {
        names[kind]: Use.of([[one for one in events if one.kind == kind] for events in by_game])
        for kind in kinds
    }


def _answering(logs: Sequence[GameLog], catalogue: Catalogue) -> MeanScore | None:
    """Only purchases of one period are compared, since both sides' units grow with time."""
    kinds = columns(catalogue.kinds)
    is_armed = (kinds["role"] == UNIT) & kinds["damage"].any(axis=1)
    spent = np.array([log.spent for log in logs]) * is_armed
    faced = np.array([log.faced for log in logs]) * is_armed
    gains, periods = np.zeros((2, len(logs)))
    for period in range(PERIODS):
        has_both = spent[:, period].any(axis=1) & faced[:, period].any(axis=1)
        if (count := int(has_both.sum())) >= LEAST_COMPARED:
            edges = log_strength(spent[has_both, period], faced[has_both, period], catalogue)
            # Take out how strong each purchase is against all, and how weak each enemy.
            edges += edges.mean() - edges.mean(axis=0) - edges.mean(axis=1, keepdims=True)
            gains[has_both] += edges.diagonal() * count / (count - 1)
            periods += has_both
    if not periods.any():
        return None
    means = (gains[periods > 0] / periods[periods > 0]).round(9)
    return MeanScore.of(means.tolist()) if means.any() else MeanScore(len(means), 0.0, 0.0, 0.0)


def log_strength(own: Floats, theirs: Floats, catalogue: Catalogue) -> Floats:
    """Set each row of spending by kind against each other, at one price, by Lanchester's law."""
    kinds = columns(catalogue.kinds)
    damage, prices = kinds["damage"][:, : len(kinds)], np.maximum(kinds["value"], 1e-9)
    counts = [side / side.sum(axis=1, keepdims=True) / prices for side in (own, theirs)]
    health = [side * kinds["health"] for side in counts]
    # The share of the other's health that each takes in a second. Fire is spread by health.
    taken = [
        counts[side] @ damage @ health[1 - side].T / health[1 - side].sum(axis=1) ** 2
        for side in (0, 1)
    ]
    least = 1e-9  # for units that cannot hurt each other
    return np.asarray(np.log((taken[0] + least) / (taken[1].T + least)) / 2).clip(-3, 3)
