"""Lower `micro`'s trees, once for all players."""

import collections
import functools
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from searoom.genes import Negated
from searoom.jit import columns, record_dtype
from searoom.micro import deciding
from searoom.micro.attributes import ATTRIBUTES
from searoom.micro.deciding import INPUTS, Programs
from searoom.micro.trees import TREES
from searoom.spatial.kernels.instructions import LOAD, Instruction
from searoom.spatial.tree.leaves import Input
from searoom.spatial.tree.nodes import Tree
from searoom.spatial.tree.program import Leaves, Program

_INSTRUCTION = record_dtype(Instruction)
_FIELDS: Any = _INSTRUCTION.fields


class SharingProgram(Program):
    """Reads a leaf once, however often the tree has it, into a slot above the stack."""

    def __init__(self, tree: Tree, leaves: Leaves) -> None:
        self._uses = collections.Counter(_plain(node) for node in tree.walk() if not node.children)
        self._shared: dict[Any, int] = {}
        super().__init__(tree, leaves, keep=False, at_points=True)

    @property
    def gene_fields(self) -> list[tuple[int, str, Any]]:
        """Each instruction and field that holds a gene, with the gene."""
        return self._genes

    def _leaf(self, leaf: Any, slot: int) -> None:
        plain = _plain(leaf)
        if self._uses[plain] < 2:
            super()._leaf(leaf, slot)
            return
        if plain not in self._shared:
            self._shared[plain], self.slots = self.slots, self.slots + 1
            super()._leaf(leaf, self._shared[plain])
        self._emit(leaf, LOAD, target=slot, source=self._shared[plain])

    def _read_in_place(self, slot: int) -> dict[str, int]:
        last = self.rows[-1]
        found = super()._read_in_place(slot)
        return found | {"option": last["option"]} if last["operation"] == LOAD else found


def _plain(leaf: Any) -> Any:
    return replace(leaf, name=None)


class _Template(NamedTuple):
    """The instructions of all three trees, as words, and where the genes go among them."""

    words: NDArray[np.float64]
    bounds: NDArray[np.int64]
    places: NDArray[np.int64]
    genes: list[str]
    signs: NDArray[np.float64]


def programs_of(genes: Mapping[str, float]) -> Programs:
    """Training calls this for almost every game."""
    template = _template()
    words = template.words.copy()
    words[template.places] = template.signs * [genes[name] for name in template.genes]
    margins = float(genes["threat margin"]), float(genes["pursuit margin"])
    return Programs(cast(Any, words.view(_INSTRUCTION)), template.bounds, margins)


@functools.cache
def _template() -> _Template:
    programs = _lowered()
    bounds = np.cumsum([0, *(len(program.rows) for program in programs)])
    places, names, signs = [], [], []
    for first, program in zip(bounds, programs, strict=False):
        for row, field, gene in program.gene_fields:
            assert _INSTRUCTION[field] == np.float64
            places.append(((first + row) * _INSTRUCTION.itemsize + _FIELDS[field][1]) // 8)
            names.append(gene.gene.name if isinstance(gene, Negated) else gene.name)
            signs.append(-1.0 if isinstance(gene, Negated) else 1.0)
    words = np.frombuffer(b"".join(columns(one.instructions).tobytes() for one in programs))
    return _Template(words, bounds, np.array(places), names, np.array(signs))


def _lowered() -> list[SharingProgram]:
    leaves = Leaves(list(ATTRIBUTES), inputs=list(map(Input, INPUTS)))
    programs = [SharingProgram(TREES[name], leaves) for name in deciding.TREES]
    # The kernels would read past their memory.
    assert (len(leaves.attributes), len(leaves.inputs)) == (len(ATTRIBUTES), len(INPUTS))
    assert len(leaves.selections) <= deciding.MAX_SELECTIONS
    assert max(program.slots for program in programs) <= deciding.MAX_SLOTS
    return programs
