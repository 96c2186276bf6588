"""A recorded game: enough to draw it without a simulator.

Points are (x, y) in cells, with y growing downward; whole numbers are cell centres. A *track* is a
list with one value per frame. It may stop early, and then its last value holds to the end.
Pieces refer to each other by their index in `Replay.pieces`, and to a side by its seat; -1 is none.
"""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from searoom.arena.replay.choices import UnitChoices
from searoom.arena.replay.decisions import Decision, Memory
from searoom.arena.replay.plans import Plans

# How a page draws open cells, closed cells and units: as ground, rock and tokens, or as water,
# land and ships.
Scenery = Literal["land", "sea"]


def track(values: NDArray[Any], digits: int = 3) -> list[Any]:
    """Return the values up to their last change."""
    values = values.round(digits)
    changes = np.flatnonzero(values != values[-1])
    kept: list[Any] = values[: changes[-1] + 2 if len(changes) else 1].tolist()
    return kept


@dataclass(frozen=True)
class Side:
    name: str
    player: str | None  # None where nobody gives this side orders


@dataclass(frozen=True)
class Kind:
    """What pieces of one sort have in common."""

    name: str
    # Only the first two are harmed. No piece is research, and an ability is one while it works.
    role: Literal["unit", "building", "site", "deposit", "research", "ability"]
    radius: float  # in cells
    reach: float  # its firing range, 0 if unarmed; for a site, how near a unit must be to take it
    full_health: float
    cost: list[float] = field(default_factory=list)  # one for each of `Replay.stocks`
    income: list[float] = field(default_factory=list)  # likewise, each second
    produces: bool = False  # it trains units
    vital: bool = False  # a side that loses the last of these is destroyed
    widest: float | None = None  # the most cells across that it may be drawn, on a board of tiles
    to_scale: bool = False  # a unit on land is drawn at its radius, and never larger than life
    # If not the one that its abilities suggest.
    emblem: Literal["boat", "pennant", "tower"] | None = None
    min_reach: float = 0.0  # it cannot fire at what is nearer
    arc: float = 360.0  # the degrees about its heading in which it sees and fires
    splash: float = 0.0  # the enemies within this of its target are hit too
    damage: float | None = None  # each second, where the game says
    speed: float | None = None  # likewise, in cells a second
    built_by: list[int] = field(default_factory=list)  # the kinds that can make it, or use it
    build_time: float = 0.0  # for an ability, its cooldown
    sight: float = 0.0  # in a game with fog
    span: float = 0.0  # a wall lies along its heading from shore to shore, and is at most this long
    stalls: bool = False  # it may be built in harm's way, so a page marks when it stops rising
    repair: float = 0.0  # the health that an ability gives back each second
    hides: bool = False  # an ability hides what is in its circle


@dataclass(frozen=True)
class StandingOrders:
    """What a piece that has no player was told to do."""

    # It sails to each in turn, and then to the first again. Some are corners on the way round land.
    patrol: list[tuple[float, float]]
    sweep: float  # the degrees through which it turns at its post
    chase: float  # it goes after an enemy that it sees this near
    leash: float  # and turns back this far from where it set off
    quarry: list[int]  # track: the piece that it is chasing


@dataclass(frozen=True)
class Alarm:
    """The first side loses once it has been seen for `limit` seconds in all."""

    limit: float
    seen: list[float]  # track: the seconds so far


@dataclass(frozen=True)
class Piece:
    """One unit, building, site or deposit. Its tracks begin at its `first_frame`."""

    kind: int
    first_frame: int
    lost_frame: int | None  # the first frame in which it is gone
    side: list[int]  # this and the next seven are tracks
    x: list[float]
    y: list[float]
    heading_x: list[float]  # the heading is a unit vector
    heading_y: list[float]
    health: list[float]
    target: list[int]  # the piece that it fired at since the frame before
    # A building: the share that is built. A site: how far a capture has come, positive for the
    # first seat and negative for the second. An ability: the share of its time left. A unit: 1.
    progress: list[float]
    ordered_at: float | None = None  # the time of the decision that bought it
    orders: StandingOrders | None = None
    name: str = ""  # such as "boat 2", where the game names its pieces
    is_forward: bool = False  # a building that was begun where only a unit had reach

    def is_present(self, frame: int) -> bool:
        return self.first_frame <= frame and (self.lost_frame is None or frame < self.lost_frame)


@dataclass(frozen=True)
class Event:
    """A moment worth marking on the time line."""

    time: float
    kind: Literal["arrived", "lost", "captured", "seen", "researched"]
    side: int  # whom it favours
    piece: int  # the one that arrived, was lost, made the capture, or was seen
    text: str


@dataclass(frozen=True)
class Research:
    """One side's attempt at one kind of research."""

    kind: int
    side: int
    start: float  # seconds
    end: float | None  # None if it was still under way when the game ended
    is_done: bool


@dataclass(frozen=True)
class Cooldown:
    """The seconds in which a side cannot use an ability again."""

    kind: int
    side: int
    start: float
    end: float


@dataclass(frozen=True)
class TimeSeries:
    """A figure for each side through the game, such as "Total income"."""

    name: str
    values: list[list[float]]  # a track for each side


@dataclass(frozen=True)
class Replay:
    """One whole game."""

    title: str
    caption: str  # where the game comes from, such as its seed and the player's win rate
    size: tuple[int, int]  # width, height
    land: list[str] | None  # rows of "." for an open cell and "#" for a closed one
    scenery: Scenery
    sides: list[Side]
    time_limit: float
    times: list[float]  # seconds, one per frame, rising from 0
    winner: int  # -1 for a draw
    result: str  # such as "Blue wins at 3:12"
    kinds: list[Kind]
    pieces: list[Piece]
    events: list[Event]
    charts: list[TimeSeries] = field(default_factory=list)
    omissions: list[str] = field(default_factory=list)  # what was left out for size, in sentences
    goal: str = ""  # what wins, in a sentence, where the scenario says
    alarm: Alarm | None = None
    escorted: int = -1  # the piece that must arrive
    # The optional layers. First the economy: what each side has in hand, by resource.
    stocks: list[TimeSeries] = field(default_factory=list)
    # By seat, rising in time, if any player explains itself.
    decisions: list[list[Decision]] = field(default_factory=list)
    plans: Plans | None = None
    choices: list[UnitChoices] = field(default_factory=list)  # of each player whose units explain
    # Under fog, by seat and piece: the frames in which it comes into sight and leaves it, by turns.
    sightings: list[list[list[int]]] = field(default_factory=list)
    memories: list[list[Memory]] = field(default_factory=list)  # by seat, if any player tells
    research: list[Research] = field(default_factory=list)
    cooldowns: list[Cooldown] = field(default_factory=list)

    def showing_plans(self) -> "Replay":
        """Leave out the choices if there are plans, since a page would show only the choices."""
        return replace(self, choices=[]) if self.plans else self
