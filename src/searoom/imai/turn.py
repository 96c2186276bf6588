"""The compiled part of the IMAI's main loop: all that one call of `act` does."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.arena.view import Entity
from searoom.imai.memory import recall, survey_sight
from searoom.imai.objectives import create_objectives
from searoom.imai.resources import identify_resources
from searoom.imai.routes import weigh_ways
from searoom.imai.siting import site_buildings, use_abilities
from searoom.imai.spending import decide
from searoom.imai.state import NONE, FogMemory, ImaiState, TreeWorkspace
from searoom.jit import Records, kernel

RESOURCES, OBJECTIVES, ALLOCATION = range(3)
OVERFLOWED = -1


class Extras(NamedTuple):
    """For a game with fog, sited buildings or abilities. Others compile none of that code."""

    fog: FogMemory
    known: NDArray[np.void]  # [phase, place]: what is seen or remembered, under fog
    # The same memory, read-only as a view's entities are, so that the same compiled code serves.
    known_to_read: NDArray[np.void]
    sites_buildings: bool
    has_abilities: bool


@kernel
def phases_of_call(period: int, call: int) -> tuple[int, int]:
    """Return a range of phases, which may be empty.

    The paper's IMAI runs one a call, so it gives its orders for what it saw two calls before.
    """
    if period == 0:
        return call % 3, call % 3 + 1
    return 0, 3 if call % period == 0 else 0


@kernel
def run_phases(
    imai: ImaiState,
    workspace: TreeWorkspace,
    extras: Extras | None,
    entities: Records[Entity],
    stock: NDArray[np.float64],
    clock: tuple[float, float],
    phases: tuple[int, int],
) -> tuple[int, int]:
    """Take the time and its limit, and a range of phases.

    Return how many orders they give, or OVERFLOWED; and how many entities it knows of.
    """
    (time, time_limit), (first, stop) = clock, phases
    status, orders = imai.status[0], 0
    status.in_scene = NONE
    if extras is not None and status.has_fog:
        count = recall(imai, extras.fog, entities, time, extras.known[first])
        entities = extras.known_to_read[first, :count]
    if first == RESOURCES:
        identify_resources(imai, workspace, entities)
    if first <= OBJECTIVES < stop:
        if extras is not None and status.has_fog:
            survey_sight(imai, extras.fog, entities, time, workspace.scene.cell_size)
        create_objectives(imai, workspace, entities)
        if status.overflowed:
            return OVERFLOWED, len(entities)
    if stop > ALLOCATION:
        if extras is not None and extras.sites_buildings:
            site_buildings(imai, workspace, entities, stock, first == RESOURCES)
        if extras is not None and len(imai.voyages):
            weigh_ways(imai, entities)
        orders = decide(imai, entities, stock, time_limit - time)
        if extras is not None and extras.has_abilities:
            orders = use_abilities(imai, workspace, entities)
    return orders, len(entities)
