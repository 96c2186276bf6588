"""Portable Python: the part of the language that the translator takes, and its few built-ins.

- An export is one object. Each `Part` adds methods to it, and the fields that its `__init__` sets.
  A part that is used brings all its public members. A name with a leading underscore is private,
  and is left out unless something needs it.
- A part's attribute in capitals is a setting, and a `Word` is a parameter that is known on export.
  Branches on them are decided then, and a function is written out once for each word.
- Values are `int` (32 bits), `float`, `bool`, `Label`, `Text`, `Record`s, and flat arrays.
- A variable keeps the type and the block of its first assignment. Conditions are booleans.
- Loops are `while`, and `for` over a `range` whose end stays the same. There is no recursion.
- `//`, `%` and `>>` round toward 0 in most languages, so give them no negative number.
- An assignment that nothing reads is dropped. A call in it stays if it may raise, or if it
  writes what other code reads.
- A string on its own is a comment. After a field or a constant, it describes that.
- `raise ValueError("...")` stops the program. The maths is `math`'s, and `abs`, `min` and `max`.
"""

import math
from collections.abc import Sequence
from typing import Any, TypeVar

Floats = list[float]
Ints = list[int]
Given = Sequence[float]  # an array that is only read, such as the user's own
Label = Any  # a side or a kind: a number in C and C#, and any value in the others
Text = str
Word = str

Item = TypeVar("Item")


class Part:
    pass


class Record:
    """Annotated numbers, booleans and labels. Assigning a record shares it, and makes no copy."""


def floats(count: int) -> Floats:
    return [0.0] * count


def ints(count: int) -> Ints:
    return [0] * count


def records(kind: type[Item], count: int) -> list[Item]:
    """Their fields have no set values at first."""
    return [kind() for _ in range(count)]


def resized(array: list[Item], count: int) -> list[Item]:
    """Lengthen a field, as in `self._a = resized(self._a, 8)`. New items have no set values."""
    blank: Any = None
    return array + [blank] * (count - len(array))


def floor(value: float) -> float:
    return float(math.floor(value))


def ceil(value: float) -> float:
    return float(math.ceil(value))


def misfits(array: Given, count: int) -> bool:
    """Say whether a user's array has another length. C can tell only that it is missing."""
    return len(array) != count


def need_whole(number: int) -> None:
    """Refuse a user's argument that is missing or a fraction, which only JavaScript allows."""
    if number != math.floor(number):
        raise ValueError(f"{number} should be a whole number.")


def label(value: str | int | None, number: int) -> Label:
    """`number` stands for it where labels are numbers."""
    return value
