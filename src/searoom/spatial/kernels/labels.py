"""Pick entities by their sides and kinds, which are strings as NumPy keeps them."""

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel, large_kernel
from searoom.jit.bits import unsigned

# Code points. Strings that lie together are filled with zeros to one length.
Letters = NDArray[np.uint32]


@large_kernel
def mark_labelled(
    selected: NDArray[np.bool_], columns: tuple[bytes, bytes], wanted: Letters
) -> bool:
    """Fill `selected[selection, entity]`, or stop and return False at a selection of nobody.

    `columns` has all sides and all kinds, as bytes. In `wanted[selection, side or kind]`, "" is
    any.
    """
    for row in range(len(selected)):
        marks = selected[row]
        for entity in range(len(marks)):
            marks[entity] = True
        for part in range(2):
            if wanted[row, part, 0]:
                keep_labelled(marks, columns[part], wanted[row, part])
        first = 0
        while first < len(marks) and not marks[first]:
            first += 1
        if first == len(marks):
            return False
    return True


@kernel
def keep_labelled(marks: NDArray[np.bool_], column: bytes, label: Letters) -> None:
    """NumPy gives `column` far sooner as bytes than as `Letters`. Four are read in one load."""
    width = len(column) // 4 // max(len(marks), 1)
    for place in range(max(width, len(label))):
        letter = label[place] if place < len(label) else 0
        if place < width or letter:
            for entity in range(len(marks)):
                byte = 4 * (entity * width + place)
                marks[entity] &= place < width and letter == (
                    column[unsigned(byte)]
                    | column[unsigned(byte + 1)] << 8
                    | column[unsigned(byte + 2)] << 16
                    | column[unsigned(byte + 3)] << 24
                )
