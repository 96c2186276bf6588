"""Run the three trees for each asker: which foe is best, where to stand, and whether to fire."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.jit import Records, kernel, large_kernel, new_records
from searoom.micro.attributes import ATTRIBUTES, FIREPOWER, describe_view
from searoom.micro.pairs import Pairs, new_pairs
from searoom.micro.situation import MAX_ASKERS, MAX_SEEN, NOBODY, Choice, Floats, Situation
from searoom.micro.weapons import WEAPON_INPUTS, add_weapon_inputs, is_plain
from searoom.spatial.kernels.instructions import NONE, Instruction
from searoom.spatial.kernels.interpreter import Scene, new_scene
from searoom.spatial.kernels.lattice import EIGHT, Lattice
from searoom.spatial.kernels.points import Queries, new_sources, run_at_points
from searoom.spatial.tree.base import MAX_DEPTH

Indices = NDArray[np.int64]

TREES = ("target", "move", "fire")
TARGET, MOVE, FIRE = range(3)
# What the tree for moves can read of a place, in strides.
INPUTS = ("room", "to goal", "to home", "to friends", "onward", *WEAPON_INPUTS)
ROOM, TO_GOAL, TO_HOME, TO_FRIENDS, ONWARD, FIRST_OF_WEAPONS = range(6)
INPUT_COUNT = len(INPUTS)
# The distance to nothing, in strides.
FAR = 8.0
# The slots of any tree, and the different selections of entities in all three.
MAX_SLOTS, MAX_SELECTIONS = MAX_DEPTH + 1, 16


class Workspace(NamedTuple):
    """Memory for deciding. The scene's entities are the situation's units."""

    scene: Scene
    queries: Queries
    slots: Floats  # flat, as are the inputs, since the number of queries varies
    inputs: Floats
    pairs: Pairs
    choices: Records[Choice]


class Programs(NamedTuple):
    """Tree n is `instructions[bounds[n] : bounds[n + 1]]`."""

    instructions: Records[Instruction]
    bounds: Indices
    margins: tuple[float, float]  # the genes "threat margin" and "pursuit margin"


def new_workspace(move_count: int) -> Workspace:
    units, most = MAX_ASKERS * MAX_SEEN, MAX_ASKERS * max(MAX_SEEN, move_count)
    selected = np.ones((MAX_SELECTIONS, 1), bool)
    # Rows that lie a power of two apart would evict each other from the processor's cache.
    attributes = np.zeros((len(ATTRIBUTES), units + 72))
    scene = new_scene(np.zeros((units, 2)), selected, attributes, np.empty((0, 1, 1)), 1.0)
    scene.categories.fill(0)
    sources, nearby = new_sources(MAX_SEEN)
    queries = Queries(
        points=np.empty((most, 2)),
        bounds=np.zeros(MAX_ASKERS + 1, np.int64),
        askers=np.zeros(MAX_ASKERS, np.int64),
        targets=np.zeros(most, np.int64),
        sides=np.zeros(units, np.int64),
        order=np.zeros(units, np.int64),
        known=np.zeros((MAX_ASKERS, 2), np.int64),
        lattice=Lattice(1, 1, EIGHT, False, False),
        far=FAR,
        sources=sources,
        nearby=nearby,
    )
    return Workspace(
        scene,
        queries,
        np.empty(MAX_SLOTS * most),
        np.zeros(INPUT_COUNT * most),
        new_pairs(),
        new_records(Choice, MAX_ASKERS),
    )


@large_kernel
def decide(programs: Programs, situation: Situation, count: int, workspace: Workspace) -> None:
    """Write the choices of the first `count` askers."""
    for number in range(count):
        read_view(situation, number, workspace)
    choose_targets(programs, situation, count, workspace)
    choose_moves(programs, situation, count, workspace)


@large_kernel
def read_view(situation: Situation, number: int, workspace: Workspace) -> None:
    """Put an asker's view in the scene, in strides from where it stands."""
    asker, scene, queries = situation.askers[number], workspace.scene, workspace.queries
    view, order = situation.units[asker.first : asker.stop], queries.order
    for place, unit in enumerate(view):
        entity = index = asker.first + place
        x = scene.points[entity, 0] = (unit.x - view[0].x) / asker.stride
        scene.points[entity, 1] = (unit.y - view[0].y) / asker.stride
        queries.sides[entity] = unit.is_foe
        while index > asker.first and scene.points[order[index - 1], 0] > x:
            order[index] = order[index - 1]
            index -= 1
        order[index] = entity
    queries.askers[number] = queries.known[number, 0] = asker.first
    queries.known[number, 1] = asker.stop
    describe_view(view, asker, situation.look_ahead, scene.attributes, workspace.pairs)


@kernel
def choose_targets(
    programs: Programs, situation: Situation, count: int, workspace: Workspace
) -> None:
    queries, places, total = workspace.queries, workspace.scene.points, 0
    for number, asker in enumerate(situation.askers[:count]):
        for entity in range(asker.first, asker.stop):
            if situation.units[entity].is_foe:
                set_query(queries, total, places[entity, 0], places[entity, 1], entity)
                total += 1
        queries.bounds[number + 1] = total
    if total:
        run_tree(programs, TARGET, count, workspace)
    scores = workspace.slots
    for number, asker in enumerate(situation.askers[:count]):
        choice, best, best_shot = workspace.choices[number], -math.inf, -math.inf
        choice.target = choice.shot = NOBODY
        for query in range(queries.bounds[number], queries.bounds[number + 1]):
            entity = queries.targets[query]
            if scores[query] > best:
                choice.target, best = entity - asker.first, scores[query]
            if scores[query] > best_shot and situation.units[entity].can_be_hit:
                choice.shot, best_shot = entity - asker.first, scores[query]


@kernel
def choose_moves(
    programs: Programs, situation: Situation, count: int, workspace: Workspace
) -> None:
    """Firing is worth what standing still is, plus the tree for firing."""
    queries, each, has_shot = workspace.queries, situation.move_count, False
    for number, asker in enumerate(situation.askers[:count]):
        set_query(queries, number, 0.0, 0.0, entity_of(asker.first, workspace.choices[number].shot))
        queries.bounds[number + 1] = number + 1
        has_shot |= workspace.choices[number].shot != NOBODY
    if has_shot:
        run_tree(programs, FIRE, count, workspace)
    for number in range(count):
        workspace.choices[number].bonus = workspace.slots[number] if has_shot else 0.0
        list_moves(situation, number, count, workspace)
    read_weapons(programs, situation, count, workspace)
    run_tree(programs, MOVE, count, workspace)
    for number, choice in enumerate(workspace.choices[:count]):
        own, choice.move = workspace.slots[number * each : (number + 1) * each], 0
        for move in range(1, each):
            if own[move] > own[choice.move]:
                choice.move = move
        # A unit that stands anyway loses nothing by firing.
        is_better = choice.move == 0 or own[0] + choice.bonus >= own[choice.move]
        choice.fires = choice.shot != NOBODY and is_better
        if choice.fires:
            choice.move = 0


@large_kernel
def list_moves(situation: Situation, number: int, count: int, workspace: Workspace) -> None:
    asker, each, queries = situation.askers[number], situation.move_count, workspace.queries
    inputs = workspace.inputs[: INPUT_COUNT * count * each].reshape(INPUT_COUNT, count * each)
    me, target = (
        situation.units[asker.first],
        entity_of(asker.first, workspace.choices[number].target),
    )
    centre_x, centre_y, friends = centre_of_friends(situation, number, workspace.scene.points)
    for query in range(number * each, (number + 1) * each):
        move = situation.moves[query]
        x, y = (move.x - me.x) / asker.stride, (move.y - me.y) / asker.stride
        set_query(queries, query, x, y, target)
        inputs[ROOM, query] = move.room / asker.stride
        inputs[TO_GOAL, query] = move.to_goal / asker.stride
        inputs[TO_HOME, query] = move.to_home / asker.stride
        right, down = x - centre_x, y - centre_y
        inputs[TO_FRIENDS, query] = math.sqrt(right * right + down * down) if friends else 0.0
        inputs[ONWARD, query] = x * asker.last_x + y * asker.last_y
    queries.bounds[number + 1] = (number + 1) * each


@large_kernel
def read_weapons(
    programs: Programs, situation: Situation, count: int, workspace: Workspace
) -> None:
    each, firepower = situation.move_count, workspace.scene.attributes[FIREPOWER]
    flat = workspace.inputs[FIRST_OF_WEAPONS * count * each : INPUT_COUNT * count * each]
    for index in range(len(flat)):
        flat[index] = 0.0
    inputs = flat.reshape(INPUT_COUNT - FIRST_OF_WEAPONS, count * each)
    for number, asker in enumerate(situation.askers[:count]):
        view, first = situation.units[asker.first : asker.stop], number * each
        if not is_plain(view):
            add_weapon_inputs(
                view,
                firepower[asker.first :],
                workspace.choices[number].target,
                asker.stride,
                programs.margins,
                situation.moves[first : first + each],
                inputs[:, first:],
            )


@kernel
def centre_of_friends(
    situation: Situation, number: int, places: Floats
) -> tuple[float, float, int]:
    asker, x, y, count = situation.askers[number], 0.0, 0.0, 0
    for entity in range(asker.first + 1, asker.stop):
        if not situation.units[entity].is_foe:
            x, y, count = x + places[entity, 0], y + places[entity, 1], count + 1
    return x / max(count, 1), y / max(count, 1), count


@kernel
def entity_of(first: int, place: int) -> int:
    return NONE if place == NOBODY else first + place


@kernel
def set_query(queries: Queries, query: int, x: float, y: float, target: int) -> None:
    queries.points[query, 0], queries.points[query, 1], queries.targets[query] = x, y, target


@large_kernel
def run_tree(programs: Programs, tree: int, count: int, workspace: Workspace) -> None:
    """Leave the tree's value at each query of the first `count` askers at the start of `slots`."""
    old, given = workspace.scene, workspace.queries
    total = given.bounds[count]
    inputs = workspace.inputs[: INPUT_COUNT * total].reshape(INPUT_COUNT, 1, total)
    scene = Scene(*old[:4], inputs, *old[5:])  # type: ignore[arg-type]
    queries = Queries(*given[:2], given.askers[:count], *given[3:])  # type: ignore[arg-type]
    slots = workspace.slots[: MAX_SLOTS * total].reshape(MAX_SLOTS, total)
    program = programs.instructions[programs.bounds[tree] : programs.bounds[tree + 1]]
    run_at_points(program, scene, queries, slots)
