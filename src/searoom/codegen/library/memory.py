"""Maps that fade."""

import math

from searoom.codegen.library.entities import Entities
from searoom.codegen.portable import (
    Floats,
    Given,
    Label,
    Record,
    Word,
    floats,
    label,
    records,
    resized,
)

MOST_REMEMBERED = 2e9
"Cells in all, so that an index fits in 32 bits."


class _Memory(Record):
    """Says whose one of the remembered maps is, and from when."""

    branch: int
    side: Label
    time: float


class Memories(Entities):
    def __init__(self) -> None:
        self._now = 0.0
        self._memories = records(_Memory, 0)
        self._remembered = floats(0)
        self._memory_count = 0
        self._memory_room = 0

    def forget(self) -> None:
        """Call this when a new game begins."""
        self._memory_count = 0

    def _remember(
        self, values: Floats, branch: int, half_life: float, unless: Given, whose: Word, when: Word
    ) -> None:
        """Keeps the old value or the new, whichever is farther from 0."""
        side = self.entities[self._asker].side if whose == "by_side" else label(None, 0)
        index = self._find_memory(branch, side)
        memory = self._memories[index]
        if not abs(self._now) < math.inf:
            raise ValueError("The time should be a finite number.")
        if self._now < memory.time:
            raise ValueError("The time has gone back. When a new game begins, forget the last.")
        keep = math.pow(0.5, (self._now - memory.time) / half_life) if half_life > 0 else 0.0
        memory.time = self._now
        start = index * self._cell_count
        for cell in range(self._cell_count):
            faded = self._remembered[start + cell] * keep
            if abs(faded) > abs(values[cell]) and (when == "always" or unless[cell] == 0):
                values[cell] = faded
            self._remembered[start + cell] = values[cell]

    def _find_memory(self, branch: int, side: Label) -> int:
        count = self._memory_count
        for index in range(count):
            if self._memories[index].branch == branch and self._memories[index].side == side:
                return index
        if count == self._memory_room:
            if (count + 1.0) * self._cell_count > MOST_REMEMBERED:
                raise ValueError("Too many sides remember too many cells.")
            self._memory_room += 1
            self._memories = resized(self._memories, self._memory_room)
            self._remembered = resized(self._remembered, self._memory_room * self._cell_count)
        self._memories[count].branch = branch
        self._memories[count].side = side
        self._memories[count].time = self._now
        for cell in range(self._cell_count):
            self._remembered[count * self._cell_count + cell] = 0.0
        self._memory_count += 1
        return count
