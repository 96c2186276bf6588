"""Make a player's working memory from its genome and its first view of a game."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import searoom.imai.state as state
from searoom.arena.catalogue import MAX_KINDS, ROLES, Catalogue
from searoom.arena.orders import Order
from searoom.arena.view import Entity, View
from searoom.imai.features import FEATURES, features_of
from searoom.imai.genome import DEFAULTS, FURTHER, GENERAL, OPTIONAL, PER_TASK, Genome
from searoom.imai.memory import EXPECTED, STALE
from searoom.imai.simplifying import Inputs, Plan, simplified
from searoom.imai.spending import MAX_PURCHASES
from searoom.imai.state import (
    ALL_TASKS,
    IN_SIGHT,
    LAST_SEEN,
    NONE,
    SCOUT,
    FogMemory,
    ImaiState,
    TreeWorkspace,
)
from searoom.imai.static_maps import (
    KindFacts,
    StaticMaps,
    chokepoints,
    new_static_maps,
    study,
    voyages,
)
from searoom.imai.trees import ATTRIBUTES, LAYERS, SIDES
from searoom.imai.turn import Extras
from searoom.jit import columns, new_records, record_dtype
from searoom.spatial.kernels.instructions import LOAD, STAMP
from searoom.spatial.kernels.interpreter import new_scene
from searoom.spatial.kernels.peaks import new_zoning
from searoom.spatial.kernels.sight import count_blocked
from searoom.spatial.kernels.supports import new_support
from searoom.spatial.tree.program import Leaves, Program
from searoom.spatial.tree.world import Entities

# The most entities that a view may hold.
MAX_ENTITIES = 1024
# Rows that lie a power of two apart would evict each other from the processor's cache.
ROW_PADDING = 40
# The inputs that are 0 nearly everywhere.
MASKS = ("buildable", "chokepoint")
# One entity of each side and role, in the order in which `read_entities` numbers them.
_SIDES, _ROLES = np.repeat(SIDES, len(ROLES)), np.tile(ROLES, len(SIDES))
_CATEGORIES = Entities(np.zeros((len(_SIDES), 2)), _SIDES, _ROLES)
_OF_FEATURES = [gene.name for feature in FEATURES.values() for gene in feature.own_genes]
_PLAIN_GENES = (*GENERAL, *FURTHER, *OPTIONAL, *_OF_FEATURES)
# Moving has no genes of this sort: it takes whatever is spare, and expects what an attack does.
_TASK_GENES = {
    name: [f"{task if f'{task}.{name}' in DEFAULTS else 'attack'}.{name}" for task in ALL_TASKS]
    for name in PER_TASK
}


def find_homes(view: View, catalogue: Catalogue) -> list[tuple[float, float]]:
    """Return where this side and the other begin: at a vital thing if there is one.

    An enemy that is not in sight is taken to be opposite.
    """
    right, bottom = view.terrain.shape[1] - 1, view.terrain.shape[0] - 1
    entities, homes = view.entities, list[tuple[float, float]]()
    is_vital = columns(catalogue.kinds)["vital"][entities["kind"]]
    for seat in (view.seat, 1 - view.seat):
        place = np.argmax((entities["side"] == seat) * (1 + is_vital))
        x, y, side = entities[place][["x", "y", "side"]].item()
        # Under fog, the first enemy in sight may be a scout that is far from its base.
        is_stray = catalogue.has_fog and is_vital.any() and not is_vital[place]
        if homes and (side != seat or is_stray):
            x, y = right - homes[0][0], bottom - homes[0][1]
        homes.append((float(min(max(x, 0), right)), float(min(max(y, 0), bottom))))
    return homes


def new_state(genome: Genome, view: View, catalogue: Catalogue) -> tuple[ImaiState, StaticMaps]:
    home, enemy = find_homes(view, catalogue)
    static_maps = new_static_maps(view.terrain, *((round(x), round(y)) for x, y in (home, enemy)))
    has_routes = "routes" in features_of(catalogue)
    imai = ImaiState(
        catalogue.kinds,
        new_records(state.KindState, len(catalogue.kinds)),
        new_records(state.Genes, 1),
        new_records(state.Status, 1),
        new_records(state.Objective, state.MAX_OBJECTIVES),
        new_records(state.Force, state.SPARE + 3),
        new_records(state.Group, state.MAX_GROUPS),
        new_records(state.Recollection, state.MEMORY),
        np.zeros((state.NODES, state.NODES)),
        new_records(Order, MAX_ENTITIES + MAX_PURCHASES + MAX_KINDS),
        np.zeros((LAST_SEEN + 1, *static_maps.grid.shape)),
        np.zeros(len(catalogue.kinds), bool),
        np.zeros(len(catalogue.kinds)),
        voyages(static_maps) if has_routes else np.zeros((0, 0), np.float32),
        _unset_records(state.Obstacle, 2 * MAX_ENTITIES * has_routes),
        _unset_records(state.Gun, MAX_ENTITIES),
    )
    imai.layers[IN_SIGHT], imai.layers[LAST_SEEN] = 1, view.time - STALE
    columns(imai.memory)["id"] = NONE
    status, facts = imai.status[0], study(catalogue)
    status.seat, status.unit_value, status.saving_for = view.seat, facts.unit_value, NONE
    status.home_x, status.home_y, status.enemy_x, status.enemy_y = *home, *enemy
    status.has_fog, status.builds_forward = catalogue.has_fog, catalogue.builds_forward
    status.has_usual_build_tree = "build" not in genome.own_trees
    status.builds_by_fixtures = "build" not in genome.own_trees and not facts.has_unit_reach
    status.fixtures = NONE
    status.origin_x, status.origin_y = static_maps.grid.origin
    status.period = genome.values["period"] or catalogue.is_hurried
    status.cell_size = static_maps.grid.cell_size
    states = columns(imai.states)
    states["is_armed"], states["casts"], states["tree"] = facts.is_armed, facts.casts, facts.trees
    states["answer"], states["wall_damage"], states["output"] = 1, facts.wall_damage, facts.output
    _set_genes(imai, genome, facts)
    status.scale, status.time_limit = catalogue.scale, view.time_limit
    imai.genes[0].resistance_radius *= catalogue.scale
    imai.genes[0].retreat_radius *= catalogue.scale
    imai.genes[0].raid_radius *= catalogue.scale
    return imai, static_maps


def _unset_records(stub: type, count: int) -> Any:
    return np.empty(count, record_dtype(stub))


def _set_genes(imai: ImaiState, genome: Genome, facts: KindFacts) -> None:
    genes = columns(imai.genes)
    for name in _PLAIN_GENES:
        genes[name] = genome.values[name]
    by_task = {
        name: [genome.values[gene] for gene in of_tasks] for name, of_tasks in _TASK_GENES.items()
    }
    misfit = np.abs(facts.sizes[:, None] - by_task.pop("size"))
    columns(imai.states)["matching"] = 1 - 0.99 * np.sqrt(misfit) * by_task.pop("fussiness")
    columns(imai.states)["is_raider"] = (facts.sizes == 0) & (genome.values["raiding"] > 0)
    for name, values in by_task.items():
        genes[name] = values
    # One group is enough to scout, and it meets no resistance.
    for name, value in ("threshold", 1), ("enough", 1), ("reinforcements", 0):
        genes[name][0, SCOUT] = value
    columns(imai.states)["matching"][:, SCOUT] = facts.is_scout


def new_extras(imai: ImaiState, view: View, features: Sequence[str]) -> Extras | None:
    sites_buildings = "walls" in features or "forward_building" in features
    if not (sites_buildings or "abilities" in features or imai.status[0].has_fog):
        return None
    known = np.empty((3, MAX_ENTITIES), record_dtype(Entity))
    known_to_read = known.view()
    known_to_read.flags.writeable = False
    fog = _new_fog_memory(imai, view)
    return Extras(fog, known, known_to_read, sites_buildings, "abilities" in features)


def _new_fog_memory(imai: ImaiState, view: View) -> FogMemory:
    """At first it expects a base like its own at the enemy's home."""
    is_open = np.pad(view.terrain, 1).astype(bool, order="C")
    fog = FogMemory(
        _unset_records(Entity, MAX_ENTITIES),
        np.empty(MAX_ENTITIES),
        np.empty(MAX_ENTITIES, np.int64),
        is_open,
        is_open.ravel(),
        count_blocked(is_open),
        new_records(state.Outlook, state.OUTLOOKS),
        np.zeros(state.MAP_SIDE, np.int64),
    )
    status, entities = imai.status[0], view.entities
    is_base = (entities["side"] == view.seat) & columns(imai.kinds)["vital"][entities["kind"]]
    if status.has_fog and is_base.any():
        fog.sightings[0], fog.seen_at[0] = entities[is_base.argmax()], view.time - STALE
        base, status.sightings = fog.sightings[0], 1
        base.id, base.side, base.x, base.y = EXPECTED, 1 - view.seat, status.enemy_x, status.enemy_y
        base.queued, base.making = 0, NONE
    return fog


def new_workspace(
    by_tree: Sequence[Program | None],
    catalogue: Catalogue,
    static_maps: StaticMaps,
    layers: NDArray[np.float64],
    *,
    as_written: bool = False,
) -> TreeWorkspace:
    """The programs read one scene, whose first inputs are a copy of the layers.

    A tree that the game has no use for has no program. They are simplified, unless they are to
    run `as_written`, as when every node's map is wanted.
    """
    programs = [program for program in by_tree if program]
    grid, leaves = static_maps.grid, programs[0].leaves
    names = [leaf.key if leaf.operator == "input" else "terrain" for leaf in leaves.inputs]
    maps = dict(zip((*LAYERS, "last seen"), layers, strict=True)) | static_maps.maps
    if "chokepoint" in names:
        maps["chokepoint"] = chokepoints(static_maps, catalogue)
    rows = {name: row for row, name in enumerate(maps)}
    steps = _joined(programs, catalogue, [rows[name] for name in names])
    bounds = np.cumsum([0, *(len(program.instructions) if program else 0 for program in by_tree)])
    masks = tuple(rows[name] for name in MASKS if name in rows)
    inputs = Inputs(len(rows), tuple(rows[name] for name in static_maps.maps), masks)
    if as_written:
        plan = Plan(steps, bounds, np.zeros(len(steps), np.int64), np.zeros((0, 3), np.int64))
    else:
        plan = simplified(steps, tuple(bounds.tolist()), inputs)
    scene = new_scene(
        np.empty((MAX_ENTITIES, 2)),
        _selected(tuple(leaves.selections)),
        np.empty((len(ATTRIBUTES), MAX_ENTITIES + ROW_PADDING)),
        np.empty((len(maps) + len(plan.bounds) - len(bounds), *grid.shape)),
        grid.cell_size,
    )
    scene.inputs[: len(maps)] = list(maps.values())
    marks = np.zeros((len(maps), grid.shape[0]), np.int64)
    for row in masks:
        marks[row] = (scene.inputs[row] != 0) @ (1 << np.arange(grid.shape[1]))
    slots = max(program.slots for program in programs)
    return TreeWorkspace(
        plan.instructions,
        plan.bounds,
        len(by_tree),
        study(catalogue).attributes,
        scene,
        np.empty((slots, *grid.shape)),
        new_zoning(*grid.shape),
        np.empty(math.prod(grid.shape), np.int64),
        _unset_records(state.Fixture, MAX_ENTITIES),
        np.empty(MAX_ENTITIES, np.int64),
        plan.roles,
        plan.gates,
        new_support(*grid.shape, slots + len(scene.inputs), scene),
        np.empty(grid.shape[0], np.int64),
        marks,
    )


@functools.lru_cache(64)
def _selected(selections: tuple[Any, ...]) -> NDArray[np.bool_]:
    return Leaves(selections=list(selections)).select(_CATEGORIES)


def _joined(programs: list[Program], catalogue: Catalogue, inputs: list[int]) -> Any:
    """Return all the instructions. `inputs` says where each of their inputs is in the scene."""
    content = bytearray().join(columns(program.instructions).tobytes() for program in programs)
    steps = np.frombuffer(content, columns(programs[0].instructions).dtype)
    # To the game's own cells, which an attribute is in already.
    steps["number"][(steps["operation"] == STAMP) & (steps["radius_by"] == NONE)] *= catalogue.scale
    reads_input = (steps["operation"] >= LOAD) & (steps["option"] == 1)
    steps["source"][reads_input] = np.take(inputs, steps["source"][reads_input])
    return steps
