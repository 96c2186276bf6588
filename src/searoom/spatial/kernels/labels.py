"""Pick entities by their sides and kinds, which are strings as NumPy keeps them."""

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel, large_kernel
from searoom.jit.bits import unsigned

# Code points. Strings that lie together are filled with zeros to one length.
Letters = NDArray[np.uint32]


@large_kernel
def mark_labelled(
    selected: NDArray[np.bool_], columns: tuple[Letters, Letters], wanted: Letters
) -> bool:
    """Fill `selected[selection, entity]`, or stop and return False at a selection of nobody.

    `columns` has all sides and all kinds, flat. In `wanted[selection, side or kind]`, "" is any.
    """
    for row in range(len(selected)):
        marks = selected[row]
        for entity in range(len(marks)):
            marks[entity] = True
        for part in range(2):
            if wanted[row, part, 0]:
                keep_labelled(marks, columns[part], wanted[row, part])
        if not is_any(marks):
            return False
    return True


@kernel
def keep_labelled(marks: NDArray[np.bool_], column: Letters, label: Letters) -> None:
    width = len(column) // max(len(marks), 1)
    for place in range(max(width, len(label))):
        letter = label[place] if place < len(label) else 0
        if place < width or letter:
            for entity in range(len(marks)):
                marks[entity] &= (
                    place < width and column[unsigned(entity * width + place)] == letter
                )


@kernel
def is_any(marks: NDArray[np.bool_]) -> bool:
    entity = 0
    while entity < len(marks) and not marks[entity]:
        entity += 1
    return entity < len(marks)
