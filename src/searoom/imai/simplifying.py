"""Rewrite the trees' instructions, so that a turn does less for the same maps.

A term of weight 0 is left out. A branch that reads only the land is a *fixed map*, which is drawn
once a game and then read as an input. And a *gate* is a branch that must be above 0 for its tree to
be: a tree need run only where the supports of all its gates meet.
"""

import functools
import itertools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.jit import record_dtype
from searoom.spatial.kernels import instructions as code
from searoom.spatial.kernels.instructions import Instruction
from searoom.spatial.kernels.supports import BOUNDING
from searoom.spatial.tree.supports import OVERWRITING, roles_of

Steps = tuple[int, ...]  # places among the instructions as they were written
_FIELDS = ["operation", "target", "source", "option", "number"]


class Inputs(NamedTuple):
    """The scene's, by row. None of them is ever below 0."""

    rows: int
    fixed: tuple[int, ...]
    masks: tuple[int, ...]  # these are 0 nearly everywhere


class Plan(NamedTuple):
    """The trees' programs, and then those of the fixed maps."""

    instructions: Any
    bounds: NDArray[np.int64]
    roles: NDArray[np.int64]
    gates: NDArray[np.int64]


class _Branch(NamedTuple):
    steps: Steps = ()
    is_fixed: bool = True
    has_input: bool = False
    constant: float = math.nan
    is_never_negative: bool = False
    gates: tuple[Steps, ...] = ()


class _Outline(NamedTuple):
    """What the signs of the numbers decide. Training makes many genomes with the same ones."""

    order: NDArray[np.int64]  # the steps that stay
    loads: list[int]  # the place of the step that loads each fixed map
    bounds: NDArray[np.int64]
    scopes: list[int]  # the roles, but for BOUNDING
    gates: list[tuple[int, int, int]]


def simplified(written: Any, bounds: tuple[int, ...], inputs: Inputs) -> Plan:
    """Take all the trees' instructions, and where each tree's begin."""
    signs = np.zeros(len(written), written.dtype)  # a copy's padding would spoil it as a key
    for name in _FIELDS:
        signs[name] = np.sign(written[name]) if name == "number" else written[name]
    outline = _outline(signs.tobytes(), bounds, inputs)
    instructions = _rewritten(written, outline.order, outline.loads, inputs)
    roles, gates = list(outline.scopes), []
    for tree, first, stop in outline.gates:
        own = roles_of(instructions[first:stop], inputs.masks) if stop > first + 1 else [BOUNDING]
        if leaves := [place for place, role in enumerate(own, first) if role & BOUNDING]:
            gates.append((tree, first, stop))
            for place in leaves:
                roles[place] |= BOUNDING
    table = np.array(gates, np.int64).reshape(-1, 3)
    return Plan(instructions, outline.bounds, np.array(roles), table)


def _rewritten(written: Any, order: NDArray[np.int64], loads: list[int], inputs: Inputs) -> Any:
    instructions = written.take(order)
    for row, place in enumerate(loads, inputs.rows):
        load = instructions[place]
        load["operation"], load["source"], load["option"] = code.LOAD, row, 1
    return instructions


@functools.lru_cache(256)
def _outline(content: bytes, bounds: tuple[int, ...], inputs: Inputs) -> _Outline:
    written = np.frombuffer(content, record_dtype(Instruction))
    reader = _Reader(written[_FIELDS].tolist(), inputs)
    trees = list(map(reader.root_of, bounds, bounds[1:]))
    kept = {step for tree in trees for step in tree.steps}
    fixed = [steps for steps in reader.fixed if steps[-1] in kept]  # some were in terms of weight 0
    programs = [*(tree.steps for tree in trees), *fixed]
    order = [step for steps in programs for step in steps]
    loads = [order.index(steps[-1]) for steps in fixed]
    starts = [0, *itertools.accumulate(map(len, programs))]
    instructions = _rewritten(written, np.array(order), loads, inputs)
    scopes, gates = list[int](), list[tuple[int, int, int]]()
    for number, tree in enumerate(trees):
        if tree.steps:
            program = instructions[starts[number] : starts[number + 1]]
            scopes += [role & ~BOUNDING for role in roles_of(program, inputs.masks)]
        for gate in tree.gates:
            gates.append((number, order.index(gate[0]), order.index(gate[-1]) + 1))
    return _Outline(np.array(order), loads, np.array(starts), scopes, gates)


class _Reader:
    """Follows the instructions, with the branch that each slot holds."""

    def __init__(self, rows: list[tuple[int, int, int, int, float]], inputs: Inputs) -> None:
        self._rows, self._inputs = rows, inputs
        self.fixed: list[Steps] = []

    def root_of(self, first: int, stop: int) -> _Branch:
        slots = {0: _Branch()}
        for step in range(first, stop):
            operation, target, source, option, number = self._rows[step]
            if operation == code.STAMP:
                slots[target] = _Branch((step,), is_fixed=False, gates=((step,),))
            elif operation == code.FILL:
                slots[target] = _Branch((step,), constant=number, is_never_negative=number >= 0)
            elif operation != code.ADD or number != 0:
                held, read = _Branch() if operation in OVERWRITING else slots[target], _Branch()
                if operation >= code.LOAD and option:
                    read = self._input(step, source)
                elif source != target:
                    # A curve reads its source several times, which is still run only once.
                    read, slots[source] = slots[source], slots[source]._replace(steps=())
                slots[target] = self._joined(step, held, read)
        return self._hoisted(slots[0])

    def _input(self, step: int, row: int) -> _Branch:
        gates = ((step,),) if row in self._inputs.masks else ()
        return _Branch((), row in self._inputs.fixed, True, math.nan, True, gates)

    def _joined(self, step: int, held: _Branch, read: _Branch) -> _Branch:
        operation, number = self._rows[step][0], self._rows[step][4]
        is_fixed = held.is_fixed and read.is_fixed
        if not is_fixed:
            held, read = self._hoisted(held), self._hoisted(read)
        steps = (*held.steps, *read.steps, step)
        gates = _gates_after(operation, number, held, read)
        if gates is None:
            gates = (steps,) if len(steps) > 1 else ()  # a gate of one step is a leaf
        return _Branch(
            steps,
            is_fixed,
            held.has_input or read.has_input,
            math.nan,
            _is_never_negative(operation, held, read),
            gates,
        )

    def _hoisted(self, branch: _Branch) -> _Branch:
        """A fixed map is loaded by what was its branch's last instruction."""
        if not (branch.is_fixed and branch.has_input and len(branch.steps) > 1):
            return branch
        self.fixed.append(branch.steps)
        return _Branch(branch.steps[-1:], False, is_never_negative=branch.is_never_negative)


def _gates_after(
    operation: int, number: float, held: _Branch, read: _Branch
) -> tuple[Steps, ...] | None:
    """Return None if the result can be above 0 though what it reads is not."""
    has_plain_factor = held.is_never_negative or read.is_never_negative
    if operation in (code.LOAD, code.LEAST) or (operation == code.MULTIPLY and has_plain_factor):
        return held.gates + read.gates
    if operation == code.SCALE and number > 0:
        return read.gates
    if operation == code.MOST and read.constant <= 0:
        return held.gates
    return held.gates if operation == code.ADD and number * read.constant <= 0 else None


def _is_never_negative(operation: int, held: _Branch, read: _Branch) -> bool:
    if operation in (code.LOAD, code.MOST):
        return held.is_never_negative or read.is_never_negative
    return operation == code.STEP
