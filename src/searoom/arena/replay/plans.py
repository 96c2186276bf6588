"""The replay's layer for boats that each steer by an influence map of their own.

Every piece is there from the first frame. Tracks and indices are as in `format`.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Weights:
    """What a boat thinks of each piece, from `frame` until the next `Weights`."""

    frame: int
    values: list[int]  # one per piece; low attracts and high repels
    shore: int = 0  # on the cells beside land
    shore_reach: float = 0.0  # the gap from land at which that has faded to nothing
    areas: list[int] | None = None  # its group's, row by row


@dataclass(frozen=True)
class Route:
    """A planned path, in force from `frame` until the next `Route`."""

    frame: int
    objective: int  # the piece that draws the boat; none for the shore, an area or a station
    label: str  # such as "sink defender 4"
    points: list[tuple[int, int]]  # from where it was planned to the destination; may be empty


@dataclass(frozen=True)
class Stop:
    """A station: a place that a boat sails to, and may wait at, before it follows its map."""

    x: float
    y: float
    first_frame: int  # when it set out for it
    last_frame: int
    label: str  # such as "wait at [12, 20] until 14 s"


@dataclass(frozen=True)
class Plan:
    """Why a boat goes where it goes.

    Its influence map at a frame is a sum over the pieces that are not lost: the piece's weight
    times the piece's footprint, centred on the piece's cell and clipped to the sea. An enemy's is
    that of the index in `footprints` plus the enemy's `Profile.turn` in that frame. To that
    are added the shore's weight times (1 − gap / reach), within reach, and the cell's area's.
    """

    summary: str  # the whole game in words, such as "sink defender 4, then defender 2"
    footprints: list[int]  # per piece, an index in `Plans.footprints`
    weights: list[Weights]
    routes: list[Route]
    waypoint: list[int]  # track: the index in the current route's points that it steers for
    stops: list[Stop] = field(default_factory=list)


@dataclass(frozen=True)
class Profile:
    """What this layer adds to one piece."""

    name: str  # such as "boat 2"
    role: str  # such as "leader, group 2"
    cell: list[int]  # track: row * width + column
    plan: Plan | None  # None for what has no map
    turn: list[int] = field(default_factory=lambda: [0])  # track: see `Plan`


@dataclass(frozen=True)
class NamedTactic:
    """Something that a side did, by a rule of the game's."""

    name: str  # such as "decoy"
    side: int
    boats: list[int]  # those that took part
    time: float  # when it began
    text: str  # such as "boat 2 draws the fire of defender 4 from boat 1"
    later: list["NamedTactic"] = field(default_factory=list)  # the other times that it was done

    @property
    def summary(self) -> str:
        return self.text + (f", and {len(self.later)} more like it" if self.later else "")


@dataclass(frozen=True)
class Plans:
    profiles: list[Profile]  # one per piece
    footprints: list[list[tuple[int, int, float]]]  # each lists (x offset, y offset, share)
    tactics: list[NamedTactic] = field(default_factory=list)
    shore_gaps: list[float] | None = None  # by cell, where there is land: 0 beside it
    # Across and down. Cell (x, y) is in column x × across // width, and row y × down // height.
    areas: tuple[int, int] | None = None

    @property
    def summaries(self) -> dict[str, str]:
        """Each boat's plan in words, by its name."""
        return {one.name: one.plan.summary for one in self.profiles if one.plan}

    @property
    def named(self) -> dict[str, str]:
        """What each tactic was in this game, by its name."""
        return {tactic.name: tactic.summary for tactic in self.tactics}
