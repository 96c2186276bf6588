"""Sort the rows of a flat table, by their first number, then their second, and so on."""

from searoom.codegen.portable import Floats


def sort_rows(table: Floats, width: int, first: int, count: int) -> None:
    """Heapsort needs no memory."""
    for top in range(count // 2 - 1, -1, -1):
        sift_down(table, width, first, top, count)
    for last in range(count - 1, 0, -1):
        swap_rows(table, width, first, first + last)
        sift_down(table, width, first, 0, last)


def sift_down(table: Floats, width: int, first: int, parent: int, count: int) -> None:
    while 2 * parent + 1 < count:
        child = 2 * parent + 1
        if child + 1 < count:
            child += int(comes_before(table, width, first + child, first + child + 1))
        if not comes_before(table, width, first + parent, first + child):
            return
        swap_rows(table, width, first + parent, first + child)
        parent = child


def comes_before(table: Floats, width: int, one: int, other: int) -> bool:
    key = 0
    while key < width - 1 and table[one * width + key] == table[other * width + key]:
        key += 1
    return table[one * width + key] < table[other * width + key]


def swap_rows(table: Floats, width: int, one: int, other: int) -> None:
    for key in range(width):
        held = table[one * width + key]
        table[one * width + key] = table[other * width + key]
        table[other * width + key] = held
