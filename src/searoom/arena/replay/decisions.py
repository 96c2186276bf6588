"""The replay's layer for a player that explains its decisions, as the IMAI does."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, runtime_checkable


@dataclass(frozen=True)
class NodeMap:
    """One node of an influence map tree, and its map."""

    label: str  # such as "threat" or "product"
    detail: str  # its formula, or its parameters
    children: list[int]  # indices in the tree's nodes
    weights: list[float]  # one for each child of a sum; otherwise empty
    low: float
    high: float
    cells: str  # base64 of a byte for each cell, row by row: 0 is `low` and 255 is `high`


@dataclass(frozen=True)
class TreeMaps:
    name: str  # such as "attack" or "build"
    formula: str  # several lines
    nodes: list[NodeMap]  # in post-order, so the root is last


@dataclass(frozen=True)
class Goal:
    """An objective: a node of the dependency graph."""

    # Spatial ones have a place and a raw benefit; the rest get their benefit through links.
    task: Literal[
        "attack", "defend", "capture", "move", "scout", "train", "research", "build", "gather"
    ]
    label: str  # such as "capture point", "train scout" or "gather power"
    benefit: float  # of a spatial one, with the groups that it got
    raw_benefit: float | None
    point: tuple[float, float] | None
    ratio: float | None  # the ratio of strength of its groups to its expected resistance
    note: str  # such as "3 scout", "the way is barred", "ordered" or "saving up"
    chosen: bool  # it got groups or money
    # A kind's price, or what a spatial one's groups cost. The best benefit over cost wins.
    cost: float | None = None
    kind: int | None = None  # what it would train or build
    action: str = ""  # a purchase or a new attack, such as "order 2 scout"


@dataclass(frozen=True)
class Link:
    """Benefit that flows from an objective to its prerequisite. Indices in `Decision.goals`."""

    source: int
    target: int
    benefit: float


@dataclass(frozen=True)
class Group:
    """Units that were allocated together."""

    kind: int
    count: int
    point: tuple[float, float]  # their centre when it was decided
    goal: int  # an index in `Decision.goals`, or -1


class Ghost(NamedTuple):
    """An unseen enemy, where the player takes it to be. A tuple, since there are many."""

    kind: int
    x: float
    y: float
    heading: float  # in radians from east, towards south
    weight: float  # the share of a whole one that it still counts for


@dataclass(frozen=True)
class Memory:
    """What a player remembers under fog. It holds until the next."""

    time: float
    ghosts: list[Ghost]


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


class Purchase(NamedTuple):
    time: float
    builder: int  # its id
    kind: int
    site: tuple[float, float] | None  # of a building


@runtime_checkable
class Explains(Protocol):
    """A player whose reasons a replay can show. It is asked only when it `has_just_decided`."""

    @property
    def has_just_decided(self) -> bool: ...

    def explain(self, maps: bool = True) -> Decision: ...

    def purchases(self) -> list[Purchase]: ...


@runtime_checkable
class Remembers(Protocol):
    """A player whose memory a replay can show. It is asked each time that it has acted."""

    def explain_memory(self) -> Memory | None: ...
