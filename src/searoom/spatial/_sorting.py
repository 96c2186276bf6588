"""A heap sort for kernels, which cannot allocate."""

import numpy as np
from numpy.typing import NDArray

from searoom._kernel import kernel, large_kernel


@large_kernel
def sort_rows(table: NDArray[np.float64], count: int) -> None:
    """Sort the first `count` rows by their first column, then their second, and so on."""
    for start in range(count // 2 - 1, -1, -1):
        sift_down(table, start, count)
    for end in range(count - 1, 0, -1):
        swap_rows(table, 0, end)
        sift_down(table, 0, end)


@kernel
def sift_down(table: NDArray[np.float64], parent: int, end: int) -> None:
    while 2 * parent + 1 < end:
        child = 2 * parent + 1
        if child + 1 < end and comes_before(table, child, child + 1):
            child += 1
        if not comes_before(table, parent, child):
            return
        swap_rows(table, parent, child)
        parent = child


@kernel
def comes_before(table: NDArray[np.float64], one: int, other: int) -> bool:
    for column in range(table.shape[1]):
        if table[one, column] != table[other, column]:
            return bool(table[one, column] < table[other, column])
    return False


@kernel
def swap_rows(table: NDArray[np.float64], one: int, other: int) -> None:
    for column in range(table.shape[1]):
        table[one, column], table[other, column] = table[other, column], table[one, column]
