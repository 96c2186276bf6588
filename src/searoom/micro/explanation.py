"""Why each asker chose as it did: its options' scores, each term's part, and its map of moves.

All of it comes from the kernels that decide, run again on the same situation in memory of its own.
"""

import functools
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.replay.choices import Formulas, MoveMap, Scores, UnitChoice
from searoom.genes import Gene
from searoom.jit import Records, columns, new_records
from searoom.micro import deciding
from searoom.micro.attributes import ATTRIBUTES
from searoom.micro.deciding import FIRE, INPUTS, MOVE, TARGET, Programs
from searoom.micro.situation import NOBODY, Floats, Move, Situation
from searoom.micro.tactics import Tactics
from searoom.micro.trees import TREES
from searoom.spatial.tree.formula import label
from searoom.spatial.tree.leaves import Input
from searoom.spatial.tree.nodes import Sum, Tree
from searoom.spatial.tree.program import Leaves, Program

# A map reaches this many strides each way. A whole stride ends on a cell's centre.
MAP_STRIDES, CELLS_PER_STRIDE = 3, 4
MAP_SIDE = 2 * MAP_STRIDES * CELLS_PER_STRIDE + 1
_ROWS, _COLUMNS = (np.indices((MAP_SIDE, MAP_SIDE)) - MAP_SIDE // 2).reshape(2, -1)

# Takes an asker's number and places that have only x and y, and fills in the rest as for its moves.
# In the array, it writes False for each place that the asker could not go to.
DescribePlaces = Callable[[int, Records[Move], NDArray[np.bool_]], None]


class Explainer:
    """For one player. `shift` is added to a situation's x and y to give the replay's."""

    def __init__(self, tactics: Tactics, move_count: int, shift: float = 0.0) -> None:
        self._programs, self._shift = tactics.programs, shift
        self._workspace = deciding.new_workspace(move_count)
        self._places = new_records(Move, MAP_SIDE**2)
        terms = [_lowered_terms(name) for name in deciding.TREES]
        self._terms = [
            [_with_genes(program, tactics) for _, program in of_tree] for of_tree in terms
        ]
        names = [[name for name, _ in of_tree] for of_tree in terms]
        self.formulas = Formulas(str(tactics), names[MOVE], names[TARGET], names[FIRE])

    def explain(
        self,
        situation: Situation,
        count: int,
        ids: Sequence[int],
        time: float,
        describe: DescribePlaces,
    ) -> list[UnitChoice]:
        """Explain the first `count` askers. `ids` has one for each of the situation's units."""
        deciding.decide(self._programs, situation, count, self._workspace)
        choices = columns(self._workspace.choices)[:count].copy()
        moves = self._scores(MOVE, count)
        deciding.choose_targets(self._programs, situation, count, self._workspace)
        foes = self._scores(TARGET, count)
        self._ask_about_shots(situation, choices)
        shots = self._scores(FIRE, count)
        return [
            UnitChoice(
                time=float(time),
                moves=self._points(situation, number),
                move_scores=moves[number],
                move=int(choice["move"]),
                map=self._map(situation, number, describe),
                foe_scores=foes[number],
                fire_scores=shots[number],
                fires=bool(choice["fires"]),
                **_units_of(situation, number, choice, ids),
            )
            for number, choice in enumerate(choices)
        ]

    def _scores(self, tree: int, count: int) -> list[Scores]:
        """Run a tree, and then each of its terms alone, at the workspace's queries."""
        workspace, rows = self._workspace, []
        bounds = workspace.queries.bounds[: count + 1]
        for programs, number in [(self._programs, tree), *((it, 0) for it in self._terms[tree])]:
            deciding.run_tree(programs, number, count, workspace)
            rows.append(workspace.slots[: bounds[-1]].copy())
        return [
            Scores(totals, [part if any(part) else [] for part in parts])
            for totals, *parts in map(np.ndarray.tolist, np.hsplit(np.array(rows), bounds[1:-1]))
        ]

    def _ask_about_shots(self, situation: Situation, choices: Any) -> None:
        queries, has_shot = self._workspace.queries, choices["shot"] != NOBODY
        shots = (columns(situation.askers)["first"][: len(choices)] + choices["shot"])[has_shot]
        queries.bounds[1 : len(choices) + 1] = has_shot.cumsum()
        queries.points[: len(shots)], queries.targets[: len(shots)] = 0.0, shots

    def _points(self, situation: Situation, number: int) -> list[tuple[float, float]]:
        each = situation.move_count
        moves = columns(situation.moves)[number * each : (number + 1) * each]
        return [(x + self._shift, y + self._shift) for x, y in moves[["x", "y"]].tolist()]

    def _map(self, situation: Situation, number: int, describe: DescribePlaces) -> MoveMap:
        """Let the asker decide again, with a move to every cell."""
        asker, places = columns(situation.askers)[number], columns(self._places)
        unit, size = columns(situation.units)[asker["first"]], asker["stride"] / CELLS_PER_STRIDE
        places["x"], places["y"] = unit["x"] + size * _COLUMNS, unit["y"] + size * _ROWS
        is_open = np.ones(len(places), bool)
        describe(number, self._places, is_open)
        alone = situation._replace(
            askers=situation.askers[number:], moves=self._places, move_count=len(places)
        )
        deciding.decide(self._programs, alone, 1, self._workspace)
        return _as_map(self._workspace.slots[: len(places)], is_open, float(size))


def _units_of(situation: Situation, number: int, choice: Any, ids: Sequence[int]) -> dict[str, Any]:
    first, stop = columns(situation.askers)[["first", "stop"]][number].tolist()
    view = columns(situation.units)[first:stop]
    foes = np.flatnonzero(view["is_foe"]).tolist()
    among_foes = {NOBODY: -1} | {place: index for index, place in enumerate(foes)}
    return {
        "unit": int(ids[first]),
        "foes": [int(ids[first + place]) for place in foes],
        "in_reach": np.flatnonzero(view["can_be_hit"][foes]).tolist(),
        "target": among_foes[choice["target"]],
        "shot": among_foes[choice["shot"]],
    }


def _as_map(scores: Floats, is_open: NDArray[np.bool_], cell_size: float) -> MoveMap:
    is_known = is_open & np.isfinite(scores)
    known, cells = scores[is_known], np.zeros(len(scores), np.uint8)
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    cells[is_known] = 1 + np.rint(254 * (known - low) / (high - low or 1))
    return MoveMap(MAP_SIDE, cell_size, low, high, b64encode(cells.tobytes()).decode("ascii"))


@functools.cache
def _lowered_terms(tree: str) -> list[tuple[str, Program]]:
    leaves = Leaves(list(ATTRIBUTES), inputs=list(map(Input, INPUTS)))
    return [
        (name, Program(term, leaves, keep=False, at_points=True))
        for name, term in _terms_of(TREES[tree])
    ]


def _terms_of(tree: Tree) -> Iterator[tuple[str, Tree]]:
    """Yield the named trees that add up to this one. A term's gene names it, or else its nodes."""
    if not isinstance(tree, Sum) or tree.name:
        names = [child.name for child in tree.children if child.name]
        yield tree.name or " × ".join(names) or label(tree), tree
        return
    for weight, child in zip(tree.weights, tree.of, strict=True):
        terms = [(weight.name, child)] if isinstance(weight, Gene) else _terms_of(child)
        yield from ((name, Sum((term,), (weight,))) for name, term in terms)


def _with_genes(program: Program, tactics: Tactics) -> Programs:
    instructions = program.with_genes(tactics.genes)
    return Programs(
        instructions, np.array([0, len(instructions)], np.int64), tactics.programs.margins
    )
