"""A Shell sort for kernels, which cannot allocate."""

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel, large_kernel
from searoom.jit.bits import unsigned


@large_kernel
def sort_rows(table: NDArray[np.float64], count: int) -> None:
    """Sort the first `count` rows by their first column, then their second, and so on."""
    gap = count
    while gap > 1:
        gap = gap * 5 // 14 | 1 if gap > 5 else 1
        insert_rows(table, count, gap)


@kernel
def insert_rows(table: NDArray[np.float64], count: int, gap: int) -> None:
    """Sort rows that are `gap` apart. With a gap of 1 it is quick on rows nearly in order."""
    for start in range(gap, count):
        index = start
        while index >= gap and comes_before(table, unsigned(index), unsigned(index - gap)):
            swap_rows(table, unsigned(index), unsigned(index - gap))
            index -= gap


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
