"""A recorded real-time strategy game, and what its players were thinking.

Points and *tracks* are as in `replay`, but a piece's tracks begin at its `first_frame`. Pieces
refer to each other by their place in `RtsReplay.pieces`, and to a side by its seat; -1 is none.
"""

from dataclasses import dataclass, field
from typing import Literal

from searoom.arena.replay import Side


@dataclass(frozen=True)
class Kind:
    """A row of the catalogue. Users can rename, add and change them."""

    name: str
    role: Literal["unit", "building", "site", "deposit"]  # the last two are never harmed
    radius: float  # of its hull or platform, in cells
    reach: float  # its firing range, 0 if unarmed; for a site, how near a unit must be to take it
    full_health: float
    cost: list[float]  # by resource
    income: list[float]  # by resource, each second
    produces: bool  # it trains units
    vital: bool  # a side that loses the last of these is destroyed
    widest: float | None = None  # the most cells across that it may be drawn, on a board of tiles


@dataclass(frozen=True)
class Piece:
    """One ship, building or site, from when it appears."""

    kind: int
    first_frame: int
    lost_frame: int | None  # the first frame in which it is gone
    side: list[int]  # this and the rest are tracks; only a site changes side
    x: list[float]
    y: list[float]
    heading_x: list[float]
    heading_y: list[float]
    health: list[float]
    target: list[int]  # the piece that it fired at since the frame before
    # A building: the share that is built. A site: how far a capture has come, positive for the
    # first seat and negative for the second. A unit: 1.
    progress: list[float]
    ordered_at: float | None = None  # the time of the decision that bought it


@dataclass(frozen=True)
class TimeSeries:
    """A figure for each side through the game, such as "Total income" or "Army value"."""

    name: str
    values: list[list[float]]  # a track for each side


@dataclass(frozen=True)
class Moment:
    """Something worth marking on the time line."""

    time: float
    side: int  # whom it favours
    text: str
    piece: int | None = None  # the one whose arrival it marks


@dataclass(frozen=True)
class NodeMap:
    """One node of an influence map tree, and its map."""

    label: str  # such as "threat" or "product"
    detail: str  # its formula, or its parameters
    children: list[int]  # places in the tree's nodes
    weights: list[float]  # one for each child of a sum; otherwise empty
    low: float
    high: float
    cells: str  # base64 of a byte for each cell, row by row: 0 is `low` and 255 is `high`


@dataclass(frozen=True)
class TreeMaps:
    name: str  # "attack", "defend", "capture", "move" or "build"
    formula: str  # several lines
    nodes: list[NodeMap]  # in post-order, so the root is last


@dataclass(frozen=True)
class Goal:
    """An objective: a node of the dependency graph."""

    # Spatial ones have a place and a raw benefit; the rest get their benefit through links.
    task: Literal["attack", "defend", "capture", "move", "train", "build", "gather"]
    label: str  # such as "capture point", "train scout" or "gather power"
    benefit: float  # of a spatial one, with the groups that it got
    raw_benefit: float | None
    point: tuple[float, float] | None
    ratio: float | None  # the ratio of strength of its groups to its expected resistance
    note: str  # such as "3 scout", "too strong", "ordered" or "saving up"
    chosen: bool  # it got groups or money
    # A kind's price, or what a spatial one's groups cost. The best benefit over cost wins.
    cost: float | None = None
    kind: int | None = None  # what it would train or build
    action: str = ""  # a purchase or a new attack, such as "order 2 scout"


@dataclass(frozen=True)
class Link:
    """Benefit that flows from an objective to its prerequisite. Places in `Decision.goals`."""

    source: int
    target: int
    benefit: float


@dataclass(frozen=True)
class Group:
    """Units that were allocated together."""

    kind: int
    count: int
    point: tuple[float, float]  # their centre when it was decided
    goal: int  # a place in `Decision.goals`, or -1


@dataclass(frozen=True)
class Decision:
    """One turn of a player's loop."""

    time: float
    shape: tuple[int, int]  # of every map: rows, columns
    cell_size: float  # of the maps, in the game's cells
    origin: tuple[float, float]  # the point at the centre of the maps' first cell
    trees: list[TreeMaps]  # empty if its maps were not kept
    goals: list[Goal]
    links: list[Link]
    groups: list[Group]


@dataclass(frozen=True)
class RtsReplay:
    """One whole game."""

    title: str
    caption: str
    size: tuple[int, int]  # width, height
    land: list[str] | None  # rows of "." and "#"
    sides: list[Side]
    time_limit: float
    times: list[float]  # seconds, one per frame, rising from 0
    winner: int  # -1 for a draw
    result: str  # such as "Blue wins on total income, 9,412 to 7,980"
    kinds: list[Kind]
    resources: list[str]  # their names
    pieces: list[Piece]
    charts: list[TimeSeries]
    stocks: list[TimeSeries]  # what each side has in hand, one for each resource
    moments: list[Moment]
    decisions: list[list[Decision]]  # by seat, rising in time; empty for a player that tells none
    omissions: list[str] = field(default_factory=list)  # what was left out for size, in sentences
