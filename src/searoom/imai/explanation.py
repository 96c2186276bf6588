"""One turn of the IMAI's loop, as a replay shows it."""

import collections
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import BUILDING, RESEARCH, UNIT, Catalogue
from searoom.arena.orders import BUILD, TRAIN
from searoom.arena.replay.decisions import (
    Decision,
    Ghost,
    Goal,
    Group,
    Link,
    Memory,
    Purchase,
)
from searoom.arena.view import View
from searoom.imai.allocator import burden, is_barred, is_loyal, suitability
from searoom.imai.state import (
    ALL_TASKS,
    FIRST_KIND,
    FIRST_RESOURCE,
    NO_BUILDER,
    NO_PLACE,
    NONE,
    ORDERED,
    SAVING,
    TOO_DEAR,
    ImaiState,
)
from searoom.imai.static_maps import StaticMaps
from searoom.imai.tree_maps import TreeMapper, short
from searoom.jit import columns

_PHASES = {"build": 0}  # the tasks' trees run in the next phase, and all others in the last
_FATES = {
    ORDERED: "ordered",
    SAVING: "saving up",
    TOO_DEAR: "too dear for now",
    NO_BUILDER: "builders busy",
    NO_PLACE: "no room",
}


def purchases(imai: ImaiState, view: View) -> list[Purchase]:
    """`view` is what the last phase saw."""
    orders = columns(imai.orders)[: imai.status[0].orders]
    return [
        Purchase(
            view.time,
            int(view.entities["id"][order["unit"]]),
            int(order["kind"]),
            (float(order["x"]), float(order["y"])) if order["action"] == BUILD else None,
        )
        for order in orders[np.isin(orders["action"], (TRAIN, BUILD))]
    ]


def explain(
    mappers: Sequence[TreeMapper], imai: ImaiState, static_maps: StaticMaps, views: Sequence[View]
) -> Decision:
    """`mappers` are of the trees whose maps are wanted, and `views` are what each phase saw."""
    catalogue, grid, status = views[0].catalogue, static_maps.grid, imai.status[0]
    assert catalogue is not None
    goals = _goals(imai, catalogue, [purchase.kind for purchase in purchases(imai, views[-1])])
    places = {node: place for place, node in enumerate(goals)}
    flows = imai.flows + _flows_to_upgrades(imai)
    links = [
        Link(places[source], places[target], short(flows[source, target]))
        for source, target in np.argwhere(flows > 0).tolist()
        if source in places and target in places
    ]
    groups = [
        Group(int(g.kind), int(g.count), (round(g.x, 1), round(g.y, 1)), int(g.objective))
        for g in (imai.groups[number] for number in range(status.groups))
    ]
    maps = [
        one.maps(views[_PHASES.get(one.name, 1 if one.name in ALL_TASKS else 2)]) for one in mappers
    ]
    grid_facts = grid.shape, grid.cell_size, grid.origin
    return Decision(views[-1].time, *grid_facts, maps, list(goals.values()), links, groups)


def _flows_to_upgrades(imai: ImaiState) -> NDArray[np.float64]:
    """An upgrade's benefit comes from the armed kinds that it improves, by the value owned."""
    flows, kinds, states = np.zeros_like(imai.flows), columns(imai.kinds), columns(imai.states)
    values = states["owned"] * kinds["value"] * states["is_armed"]
    for number in np.flatnonzero(kinds["improves"]).tolist():
        shares = values * (kinds["improves"][number] >> np.arange(len(kinds)) & 1)
        # What it has as another's prerequisite already has its link.
        is_own = states["benefit"][number] > imai.flows[:, FIRST_KIND + number].max()
        if is_own and shares.any():
            sources = slice(FIRST_KIND, FIRST_KIND + len(kinds))
            flows[sources, FIRST_KIND + number] = states["benefit"][number] * shares / shares.sum()
    return flows


def memory_of(imai: ImaiState, time: float, known: NDArray[Any]) -> Memory:
    """`known` holds what is remembered too, with its health faded."""
    hidden = known[known["hidden"]]
    fields = hidden[["kind", "x", "y", "heading_x", "heading_y", "health"]].tolist()
    ghosts = [
        Ghost(
            kind,
            round(x, 1),
            round(y, 1),
            round(math.atan2(down, across), 2),
            round(float(health / imai.kinds[kind].health), 2),
        )
        for kind, x, y, across, down, health in fields
        if imai.kinds[kind].role in (UNIT, BUILDING)
    ]
    return Memory(time, ghosts)


def _goals(imai: ImaiState, catalogue: Catalogue, ordered: list[int]) -> dict[int, Goal]:
    """Return the dependency graph's nodes by their numbers, the spatial ones first."""
    names, status = [name.replace("_", " ") for name in catalogue.names], imai.status[0]
    goals = {number: _spatial(imai, number, names) for number in range(status.objectives)}
    for number, state in enumerate(imai.states):
        if state.benefit > 0:
            goals[FIRST_KIND + number] = _construction(
                imai, number, names[number], ordered.count(number)
            )
    for number, name in enumerate(catalogue.resources):
        benefit, note = (
            imai.flows[:, FIRST_RESOURCE + number].sum(),
            f"priority {status.priority[number]:.2g}",
        )
        goals[FIRST_RESOURCE + number] = Goal(
            "gather", f"gather {name}", short(benefit), None, None, None, note, False
        )
    return goals


def _construction(imai: ImaiState, number: int, name: str, ordered: int) -> Goal:
    kind, state = imai.kinds[number], imai.states[number]
    task: Any = {BUILDING: "build", RESEARCH: "research"}.get(kind.role, "train")
    action = f"research {name}" if kind.role == RESEARCH else f"order {ordered} {name}"
    return Goal(
        task=task,
        label=f"{task} {name}",
        benefit=short(state.benefit),
        raw_benefit=None,
        point=None,
        ratio=None,
        note=_FATES.get(state.fate, "" if state.is_available else "not available"),
        chosen=bool(state.fate in (ORDERED, SAVING)),
        cost=short(kind.value),
        kind=number,
        action=action if ordered else "",
    )


def _spatial(imai: ImaiState, number: int, names: Sequence[str]) -> Goal:
    objective, units, cost = imai.objectives[number], collections.Counter[str](), 0.0
    allocation = columns(imai.groups)["objective"][: imai.status[0].groups]
    groups = [imai.groups[place] for place in np.flatnonzero(allocation == number).tolist()]
    for group in groups:
        units[names[group.kind]] += int(group.count)
        cost += group.count * imai.kinds[group.kind].value * burden(imai, group, objective)
    task: Any = ALL_TASKS[objective.task]
    label = task if objective.target_id == NONE else f"{task} {names[objective.target_kind]}"
    force = ", ".join(f"{count} {name}" for name, count in units.items())
    is_new_attack = task == "attack" and not any(is_loyal(imai, it, objective) for it in groups)
    return Goal(
        task=task,
        label=label,
        benefit=short(objective.benefit),
        raw_benefit=short(objective.raw_benefit),
        point=(round(objective.x, 1), round(objective.y, 1)),
        ratio=short(objective.ratio) if objective.value else None,
        note=force or _why_not(imai, number),
        chosen=bool(objective.value > 0),
        cost=short(cost) if groups else None,
        action=f"{label} with {force}" if groups and is_new_attack else "",
    )


def _why_not(imai: ImaiState, number: int) -> str:
    """Say why an objective got no units."""
    groups = [imai.groups[place] for place in range(imai.status[0].groups)]
    could_go = any(group.merits[number] > 0 for group in groups)
    is_cut_off = not could_go and any(
        is_barred(group, number) and suitability(imai, imai.objectives[number], group.kind) > 0
        for group in groups
        if group.barred
    )
    return "the way is barred" if is_cut_off else "too few units to spare"
