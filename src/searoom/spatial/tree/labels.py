"""Find each leaf's entities, and catch a word in the wrong argument, where it matches nothing."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy import empty
from numpy.typing import NDArray

from searoom.errors import InputError
from searoom.jit import pinned
from searoom.spatial._checks import BOOL
from searoom.spatial.kernels.instructions import RELATIONS
from searoom.spatial.kernels.labels import mark_labelled
from searoom.spatial.tree.program import Program
from searoom.spatial.tree.world import Entities

_mark_labelled = pinned(mark_labelled)


def select_checked(program: Program, entities: Entities, has_asker: bool) -> NDArray[np.bool_]:
    """Return which entities have each selection's side and kind, as `[selection, entity]`."""
    leaves, wanted = program.leaves, program.letters
    selected = empty((len(leaves.selections), len(entities.points)), BOOL)
    columns = _letters(entities.side), _letters(entities.kind)
    is_all_found = wanted is not None and _mark_labelled(selected, columns, wanted)
    if not is_all_found:
        selected = leaves.select(entities)
        is_all_found = all(map(np.count_nonzero, selected))
    # Reading the labels takes longer than seeing that every leaf found somebody.
    if doubted := leaves.inputs if is_all_found else [program.tree]:
        _check_labels(doubted, entities, has_asker)
    return selected


def _letters(column: NDArray[Any] | None) -> bytes:
    return b"" if column is None or column.dtype.kind != "U" else column.tobytes()


def _check_labels(nodes: Iterable[Any], entities: Entities, has_asker: bool) -> None:
    """Refuse a relation as a side, a kind as a side, and a side as a kind.

    With no asker the last two only warn: a map must still come when a label's last unit has died.
    """
    for node in nodes:
        for name, label in node.labels:
            if has_asker and name == "side" and _is_relation(label, entities):
                raise InputError(f'No entity has the side "{label}". Write relation="{label}".')
            other = "kind" if name == "side" else "side"
            if _has(entities, other, label) and not _has(entities, name, label):
                message = (
                    f'No entity has the {name} "{label}", but some have that {other}. Write '
                    f'{other}="{label}", or give sides and kinds different names.'
                )
                if has_asker:
                    raise InputError(message)
                warnings.warn(message, stacklevel=1)


def _is_relation(label: str, entities: Entities) -> bool:
    """Beside a side "friend", "foe" is a side too, whose units have died."""
    if label not in RELATIONS:
        return False
    return not any(_has(entities, "side", word) for word in RELATIONS if word)


def _has(entities: Entities, name: str, label: str) -> bool:
    column = getattr(entities, name)
    return column is not None and column.dtype.kind == "U" and label in column
