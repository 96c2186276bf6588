"""Keep a bounded, evenly spaced part of a game whose length is not known until it ends."""

from typing import Generic, TypeVar

Item = TypeVar("Item")


class EvenSample(Generic[Item]):
    """When there are more than `most` items, every second one is dropped, and the gap doubles."""

    def __init__(self, most: int) -> None:
        self.items: list[Item] = []
        self._most, self._gap = most, 1

    def is_due(self, step: int) -> bool:
        return step >= len(self.items) * self._gap

    def add(self, item: Item) -> None:
        self.items.append(item)
        if len(self.items) > self._most:
            self.items, self._gap = self.items[::2], 2 * self._gap
