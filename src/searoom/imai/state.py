"""The IMAI's working memory."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import MAX_KINDS, MAX_RESOURCES, ByKind, ByResource, Capability
from searoom.arena.orders import Order
from searoom.arena.view import Entity
from searoom.jit import Records
from searoom.spatial.kernels.instructions import Instruction
from searoom.spatial.kernels.interpreter import Scene
from searoom.spatial.kernels.peaks import Zoning
from searoom.spatial.kernels.supports import Support

NONE = -1
TASKS = ("attack", "defend", "capture", "move")
# Under fog there is one more.
ALL_TASKS = (*TASKS, "scout")
# The trees, of which the first are the tasks'.
ATTACK, DEFEND, CAPTURE, MOVE, SCOUT, BUILD, WALL, FORT, YARD, STRIKE, CONCEAL, REPAIR = range(12)
# The maps that change: those that trees read, and when each cell was last in sight.
IN_SIGHT, UNSEEN, BUILDABLE, LAST_SEEN = range(4)
# The most objectives of each task.
MOST = (4, 4, 8, 1, 3)
MAX_OBJECTIVES = sum(MOST)
MAX_GROUPS = 64
# The trees run on no more cells a side than this, whatever the game's own grid.
MAP_SIDE = 32
# Units are remembered by their ids, modulo this. A clash loses one unit's memory and no more.
MEMORY = 4096
# Watchers whose outlooks are kept: a power of two. Two that share a place only cost time.
OUTLOOKS = 256
# The dependency graph's nodes: spatial objectives, then one for each kind, then each resource.
FIRST_KIND, FIRST_RESOURCE = MAX_OBJECTIVES, MAX_OBJECTIVES + MAX_KINDS
NODES = FIRST_RESOURCE + MAX_RESOURCES
# What became of a construction objective.
PASSED_OVER, ORDERED, SAVING, TOO_DEAR, NO_BUILDER, NO_PLACE = range(6)

ByTask = Annotated[NDArray[np.float64], (np.float64, (len(ALL_TASKS),))]
ByObjective = Annotated[NDArray[np.float64], (np.float64, (MAX_OBJECTIVES,))]


class Force:
    """Armed things, by kind."""

    guns: ByKind  # how many
    health: ByKind
    kinds: int  # a bit for each that has joined


class Objective:
    """A spatial objective (the strategy paper, II.B)."""

    task: int
    x: float
    y: float
    raw_benefit: float
    target_id: int  # of the entity that it is placed on, or NONE
    target_kind: int
    ratio: float  # of its allocated force to its resistance, capped at enough
    benefit: float
    matching: float  # summed over its units, each by its value
    value: float
    bid: float  # benefit over cost for what it would take next
    resisting_value: float  # the price of its resistance
    build_x: float  # the nearest build point, for a defence or a store
    build_y: float
    room: float  # for more gatherers. This and the next two are a field of deposits'
    rate: float  # what one of them brings in each second
    left: float
    changed: bool  # its units need new orders
    is_ordinary: bool  # it meets no more than any objective of its task is expected to
    is_unguarded: bool  # a site with no enemy gun within `raid_radius`


class Group:
    kind: int
    count: int
    health: float
    x: float
    y: float
    last_task: int
    last_x: float
    last_y: float
    objective: int
    is_outgunned: bool
    cell: int  # of the coarse grid
    escort: float  # the worth of the side's units near it
    wall_damage: float  # theirs, each second
    barred: int  # a bit for each objective that guns or walls keep it from
    burdens: ByObjective
    merits: ByObjective  # how well it suits each, over its burden there
    bids: int  # a bit for each objective whose bid counts on it
    offer: float  # its merit for the bid that is being made, or 0 if it cannot be had


class Gun:
    """An armed thing."""

    x: float
    y: float
    kind: int
    side: int
    health: float
    worth: float  # its price, times its share of health


class Obstacle:
    """An enemy that may lie on a group's way."""

    cell: int  # of the coarse grid
    weight: float  # a gun's worth, or a wall's health
    left: Annotated[np.float32, np.float32]  # the way from it to the objective in hand


class Recollection:
    """What a unit was last told."""

    id: int
    group: int
    task: int
    action: int
    x: float
    y: float


class KindState:
    """How a kind suits each task, how many the player has, and its construction objective."""

    matching: ByTask
    is_raider: bool  # it is the smallest kind, of a player that raids
    is_armed: bool
    wall_damage: float  # each second, to the kind of wall that it harms least
    output: float  # the most value that one can turn into units each second
    casts: bool  # it has an ability
    tree: int  # that places it, or NONE
    site_x: float  # that tree's peak
    site_y: float
    site_height: float
    answer: float  # how well it suits the enemy's mix, up to 1
    taste: float
    gain: float  # the ratio of strength that each one adds, at the objective last tried
    gain_task: int  # that one's task, if it was ordinary, or NONE
    standing: int
    owned: int  # standing, under way or paid for
    is_available: bool
    benefit: float
    place_x: float
    place_y: float
    fate: int


class Genes:
    """The genes that are not in trees, as `genome.py` describes them. No turn changes them."""

    threshold: ByTask
    enough: ByTask
    caution: ByTask
    reinforcements: ByTask
    resistance_radius: float
    travel: float
    loyalty: float
    retreat: float
    retreat_radius: float
    massing: float
    scouting: float
    group_size: float
    patience: float
    standards: float
    technology: float
    industry: float
    economy: float
    thrift: float
    fortify: float
    supply: float
    siege_supply: float
    crowding: float
    haul: float
    expansion: float
    militia: float
    outranging: float
    variety: float
    foresight: float
    warning: float
    nerve: float
    sally: float
    daring: float
    seclusion: float
    answering: float
    raiding: float
    raid_radius: float
    memory: float
    suspicion: float
    spotters: float
    scouts: float
    shyness: float
    research: float
    heroism: float
    reach: float
    navigation: float
    wariness: float
    berth: float
    impatience: float
    cohesion: float
    haste: float


class Status:
    """The facts of this game, and from `time_left` on the figures of this turn."""

    scale: float  # cells to each of the lengths that genes and constants are given in
    seat: int
    home_x: float
    home_y: float
    enemy_x: float  # its home, or where that is expected
    enemy_y: float
    has_fog: bool
    builds_forward: bool
    has_usual_build_tree: bool  # which reads none of the maps that change
    builds_by_fixtures: bool  # its build points depend on nothing else
    period: int  # the calls from one whole turn to the next; 0 for one phase a call
    unit_value: float  # of an average unit
    origin_x: float  # of the maps
    origin_y: float
    cell_size: float
    time_limit: float
    time_left: float
    has_fixed_maps: bool  # they have been drawn
    in_scene: int  # the entities of this call, or NONE until they are read
    recalled_at: float
    sightings: int
    is_pressed: bool
    is_secluded: bool  # no enemy can walk to its home
    shortfall: float  # the share of the income wanted for which there are no gatherers
    stock: ByResource
    income: ByResource
    priority: ByResource  # of the resource-gathering objectives
    owned: int  # a bit for each kind of which it owns one, before it spends
    objectives: int
    groups: int
    stale_bids: int  # a bit for each objective that has lost a group that it bid for
    fixtures: int
    build_points: int
    has_best_point: bool
    has_build_point: bool  # the best one, until it is spent
    build_x: float
    build_y: float
    overflowed: int  # a bit for each tree whose map has had a value out of range
    saving_for: int
    orders: int


class ImaiState(NamedTuple):
    """What every phase uses."""

    kinds: Records[Capability]
    states: Records[KindState]
    genes: Records[Genes]  # one record
    status: Records[Status]  # one record
    objectives: Records[Objective]
    # Each objective's resistance, then each one's own force, then the enemy's army, then two spare.
    forces: Records[Force]
    groups: Records[Group]
    memory: Records[Recollection]
    flows: NDArray[np.float64]  # benefit, [from node, to node]
    orders: Records[Order]
    layers: NDArray[np.float64]  # [layer, row, column]
    researched: NDArray[np.bool_]  # by kind, as in the view
    cooldowns: NDArray[np.float64]
    voyages: NDArray[np.float32]  # [coarse cell, coarse cell], or empty if it weighs no routes
    obstacles: Records[Obstacle]  # guns, and then walls
    guns: Records[Gun]


class Outlook:
    """What is in sight from where a watcher last was."""

    x: float
    y: float
    sight: float
    is_traced: bool
    cells: Annotated[NDArray[np.int64], (np.int64, (MAP_SIDE,))]  # as `FogMemory.in_view`


class FogMemory(NamedTuple):
    sightings: Records[Entity]  # each thing of another's, as it was last seen
    seen_at: NDArray[np.float64]
    watchers: NDArray[np.int64]  # the places of its own things in the view
    is_open: NDArray[np.bool_]  # the terrain, with a blocked border
    cells: NDArray[np.bool_]  # the same, flat
    blocked_before: NDArray[np.int32]  # its summed-area table
    outlooks: Records[Outlook]  # by a watcher's id
    in_view: NDArray[np.int64]  # a bit for each cell of each row of the coarse grid


OWN, SPARE = MAX_OBJECTIVES, 2 * MAX_OBJECTIVES


class Fixture:
    """All that the usual build tree reads of a thing that is not a unit."""

    kind: int
    side: int
    x: float
    y: float
    is_finished: bool


class TreeWorkspace(NamedTuple):
    """What the phases that read maps use."""

    instructions: Records[Instruction]
    bounds: NDArray[np.int64]  # where each tree's begin, then each fixed map's, and the last's end
    trees: int
    attributes: NDArray[np.float64]  # [kind, attribute]
    scene: Scene
    slots: NDArray[np.float64]
    zoning: Zoning
    build_cells: NDArray[np.int64]  # each build point's, as row * columns + column
    fixtures: Records[Fixture]  # as they were when those were found
    fitting: NDArray[np.int64]  # the places in the view of what an objective may be moved onto
    roles: NDArray[np.int64]  # of each instruction, on a support
    gates: NDArray[np.int64]  # rows of a tree, and a range of instructions
    support: Support
    # As the support's marks: the cells that all gates so far have, and those of each mask.
    common: NDArray[np.int64]
    masks: NDArray[np.int64]  # [input, row]
