"""A tree as the instructions that the kernels run."""

import copy
import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, cast

import numpy as np
from numpy import empty
from numpy.typing import NDArray

from searoom.errors import InputError
from searoom.genes import Gene, Negated
from searoom.jit import Records, columns, record_dtype
from searoom.spatial import _checks
from searoom.spatial.kernels import instructions as code
from searoom.spatial.kernels.instructions import NONE, RELATIONS, Instruction
from searoom.spatial.kernels.labels import Letters
from searoom.spatial.kernels.stamps import FALLOFFS
from searoom.spatial.tree import parameters as check
from searoom.spatial.tree.base import WHOLE_MAP, Node, Parameters
from searoom.spatial.tree.lowering import FIELDS, Lowering
from searoom.spatial.tree.world import Entities

# These leaves are always maps, made beforehand.
_MAPS = ("terrain", "input", "seen_by", "clearance", "chokepoints", "in_region")


@dataclass
class Leaves:
    """What programs need in their scene, each by its row there. Lowering a tree adds to it."""

    attributes: list[str] = field(default_factory=list)
    selections: list[tuple[Any, ...]] = field(default_factory=list)  # as `selection_of` gives
    inputs: list[Any] = field(default_factory=list)  # nodes whose maps Python fills
    scaled: list[tuple[int, int]] = field(default_factory=list)  # a selection, and a radius's scale

    def copy(self) -> "Leaves":
        return Leaves([*self.attributes], [*self.selections], [*self.inputs], [*self.scaled])

    def select(self, entities: Entities) -> NDArray[np.bool_]:
        """Return which entities have each selection's side and kind, as `[selection, entity]`."""
        selected = empty((len(self.selections), len(entities)), bool)
        for row, (side, kind, *_) in enumerate(self.selections):
            selected[row] = entities.matching(side, kind)
        return selected

    def read_attributes(self, entities: Entities, selected: NDArray[np.bool_]) -> NDArray[Any]:
        attributes = empty((len(self.attributes), len(entities.points)))
        for row, name in enumerate(self.attributes):
            attributes[row] = entities.attribute(name)
        for selection, row in self.scaled:
            check_scale(self.attributes[row], attributes[row], selected[selection])
        return attributes


def selection_of(leaf: Any) -> tuple[Any, ...]:
    return leaf.side, leaf.kind, leaf.relation, leaf.skip_self


def check_scale(name: str, scales: NDArray[np.float64], selected: NDArray[np.bool_]) -> None:
    _checks.refuse_entry(name, scales, (scales < 0) & selected, "a radius should be 0 or more")


class Program(Lowering):
    """Instructions that read a scene. Programs that share their `leaves` can share that too.

    With `at_points`, a branch that needs a whole map is read as an input.

    A gene may be left in the tree where it is only a number in an instruction, as a weight or a
    radius is. `with_genes` then fills it in, which is far quicker than lowering the tree again.
    """

    def __init__(
        self, tree: Node[Any], leaves: Leaves, *, keep: bool, at_points: bool = False
    ) -> None:
        self.leaves, self._at_points = leaves, at_points
        self._genes: list[tuple[int, str, Any]] = []  # an instruction, its field, and the gene
        super().__init__(tree, keep=keep)
        table: Any = np.array([(*row.values(),) for row in self.rows], record_dtype(Instruction))
        self.instructions: Records[Instruction] = table

    def with_genes(self, values: Mapping[str, float]) -> Records[Instruction]:
        instructions: Any = columns(self.instructions).copy()
        fields = {name: instructions[name] for name in FIELDS}
        for row, name, gene in self._genes:
            is_negated = isinstance(gene, Negated)
            fields[name][row] = -values[gene.gene.name] if is_negated else values[gene.name]
        return cast(Records[Instruction], instructions)

    def bound(self, values: Mapping[str, float], leaves: Leaves) -> Self:
        """Return a copy with its genes filled in. `leaves` begin as its own do."""
        other = copy.copy(self)
        other.instructions, other.leaves = self.with_genes(values), leaves
        return other

    @functools.cached_property
    def general(self) -> list[int]:
        """The instructions that the kernel for whole grids lacks."""
        lacking = (code.ASKER, code.TARGET, code.REMEMBER)
        rows = enumerate(self.rows)
        return [
            n for n, row in rows if row["operation"] in lacking or row["inner"] or row["margin"]
        ]

    @functools.cached_property
    def geometric(self) -> list[int]:
        """Those, and the ones that it has only for eight moves on a map that does not wrap."""
        shaped = (code.STAMP, code.NEAREST, code.BLUR)
        rows = enumerate(self.rows)
        return sorted({*self.general, *(n for n, row in rows if row["operation"] in shaped)})

    @functools.cached_property
    def letters(self) -> Letters | None:
        """Each selection's side and kind for `mark_labelled`, if all are one word or None."""
        labels = [label for selection in self.leaves.selections for label in selection[:2]]
        words = [label for label in labels if label is not None]
        if not words or not all(isinstance(it, str) and it and it.isprintable() for it in words):
            return None
        return (
            np.array([it or "" for it in labels]).view(np.uint32).reshape(len(labels) // 2, 2, -1)
        )

    def _is_leaf(self, node: Any) -> bool:
        return not node.children or (self._at_points and node.operator in WHOLE_MAP)

    def _leaf(self, leaf: Any, slot: int) -> None:
        emit = functools.partial(self._emit, leaf, target=slot)
        match leaf.operator:
            case "constant":
                emit(code.FILL, number=leaf.value)
            case "asker" | "target":
                operation = code.ASKER if leaf.operator == "asker" else code.TARGET
                emit(operation, source=_row(self.leaves.attributes, leaf.attribute))
            case "influence" if leaf.spread == "straight":
                emit(code.STAMP, **self._stamp(leaf))
            case "distance" if not leaf.around_walls:
                emit(code.NEAREST, **self._selection(leaf))
            case operator if operator in ("influence", "distance", *_MAPS, *WHOLE_MAP):
                read = leaf if leaf.children else replace(leaf, name=None)
                emit(code.LOAD, source=_row(self.leaves.inputs, read), option=1)
            case _:
                raise InputError(f"{type(leaf).__name__} is not a leaf. For your own, use Input.")

    def _selection(self, leaf: Any) -> dict[str, Any]:
        row, relation = _row(self.leaves.selections, selection_of(leaf)), leaf.relation
        return {"source": row, "relation": RELATIONS.index(relation), "skip_self": leaf.skip_self}

    def _stamp(self, leaf: Any) -> dict[str, Any]:
        fields = self._selection(leaf)
        for key in ("weight", "radius_by", "inner_by"):
            fields[key] = _row(self.leaves.attributes, getattr(leaf, key))
            if key != "weight" and fields[key] != NONE:
                self.leaves.scaled.append((fields["source"], fields[key]))
        fields |= {"number": leaf.radius, "margin": leaf.margin, "inner": leaf.inner_radius}
        return fields | {"option": FALLOFFS.index(leaf.falloff)}

    def _emit(self, node: Any, operation: int, /, **fields: Any) -> None:
        for name, value in fields.items():
            if isinstance(value, Gene | Negated):
                self._genes.append((len(self.rows), name, value))
                fields[name] = math.nan
        super()._emit(node, operation, **fields)


def gene_values(tree: Node[Any], parameters: Parameters) -> tuple[Any, ...]:
    """Return them in the order of `tree.genes`, as a key under which to keep a program."""
    check.check_gene_names(tree._gene_names, parameters)
    return tuple(check.resolved(gene, parameters) for gene in tree.genes)


def _row(rows: list[Any], wanted: Any) -> int:
    """What several leaves want is read once."""
    if wanted is None:
        return NONE
    if wanted not in rows:
        rows.append(wanted)
    return rows.index(wanted)
