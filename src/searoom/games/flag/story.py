"""A boat's plan in words, read from what it did and not from its weights."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from searoom.games.flag.state import AREA, ATTACKERS, DEFENDERS, SHORE, STATION
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.games.sea.weapons import NOBODY

# An objective that is dropped sooner than this was a passing thought.
BRIEF_TICKS = 15
MAX_STEPS = 6
_PLACES = {SHORE: "make for the shore", AREA: "make for its group's area"}


@dataclass(frozen=True)
class Leg:
    """A stretch of a game that a boat spent on one objective."""

    objective: int
    first_tick: int
    last_tick: int


@dataclass(frozen=True)
class Voyage:
    """What one boat did."""

    boat: int
    legs: Sequence[Leg]
    fired_at: frozenset[int]
    left_home: bool
    is_steered: bool = False  # by waypoints, so its legs say nothing
    stops: Mapping[int, str] = field(default_factory=dict)  # what it did, by a station's objective


@dataclass(frozen=True)
class Cast:
    """Everyone in a game, and what became of them. The flags come last."""

    names: Sequence[str]
    sides: Sequence[int]
    sunk_at: dict[int, int]  # entity to tick
    captor: int
    last_tick: int
    leader: int = NOBODY
    taken: Mapping[int, tuple[int, int]] = field(default_factory=dict)  # flag to boat and tick

    @property
    def flags(self) -> range:
        return range(len(self.sides), len(self.names))


def objective_label(boat: int, objective: int, cast: Cast) -> str:
    """Say what a boat is trying to do."""
    if objective in (NOBODY, boat):
        return "hold position"
    if objective in cast.flags:
        return f"{'guard' if cast.sides[boat] == DEFENDERS else 'take'} {cast.names[objective]}"
    if (place := objective - len(cast.names)) >= 0:
        return _PLACES.get(place) or f"keep station {place - STATION + 1}"
    verb = "follow" if cast.sides[objective] == cast.sides[boat] else "sink"
    return f"{verb} {cast.names[objective]}"


def plan_in_words(voyage: Voyage, cast: Cast) -> str:
    """Return such as "sink defender 4, then the flag (takes the flag at 31s)"."""
    if voyage.is_steered:
        return "steered by micro" + _fate(voyage.boat, cast)
    lasting = [leg for leg in voyage.legs[:-1] if _matters(leg, cast)] + list(voyage.legs[-1:])
    steps = [step for step, _ in itertools.groupby(_deed(leg, voyage, cast) for leg in lasting)]
    if steps[-1] == "wait":
        steps[-1] = "hold position" if voyage.left_home else "stay home"
    if voyage.left_home and _outlives_leader(voyage.boat, cast):
        steps.append("drift")
    if len(steps) > MAX_STEPS:
        steps = [*steps[: MAX_STEPS - 2], f"{len(steps) - MAX_STEPS + 1} more moves", steps[-1]]
    return ", then ".join(steps) + _fate(voyage.boat, cast)


def _outlives_leader(boat: int, cast: Cast) -> bool:
    lost_at = cast.sunk_at.get(cast.leader, cast.last_tick)
    return cast.sides[boat] == ATTACKERS and lost_at < cast.sunk_at.get(boat, cast.last_tick)


def _matters(leg: Leg, cast: Cast) -> bool:
    return leg.last_tick - leg.first_tick >= BRIEF_TICKS or _ends_in_sinking(leg, cast)


def _ends_in_sinking(leg: Leg, cast: Cast) -> bool:
    return cast.sunk_at.get(leg.objective) == leg.last_tick


def _deed(leg: Leg, voyage: Voyage, cast: Cast) -> str:
    if leg.objective in (NOBODY, voyage.boat):
        return "wait"
    if leg.objective in cast.flags:
        return cast.names[leg.objective]
    if leg.objective in voyage.stops:
        return voyage.stops[leg.objective]
    label = objective_label(voyage.boat, leg.objective, cast)
    if not label.startswith("sink"):
        return label
    name = cast.names[leg.objective]
    if leg.objective not in voyage.fired_at:
        return f"head for {name}"
    return label if _ends_in_sinking(leg, cast) else f"attack {name}"


def _fate(boat: int, cast: Cast) -> str:
    deeds = [
        (tick, f"takes {cast.names[flag]}") for flag, (by, tick) in cast.taken.items() if by == boat
    ]
    deeds += [(cast.sunk_at[boat], "sunk")] if boat in cast.sunk_at else []
    told = ", ".join(f"{deed} at {tick / TICKS_PER_SECOND:.0f}s" for tick, deed in sorted(deeds))
    return f" ({told})" if told else ""
