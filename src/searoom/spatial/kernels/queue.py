"""A priority queue for keys that never fall: a hierarchical timing wheel.

A key near the current one goes straight into a bucket of its own. A far key waits in a coarser
level, chosen by the highest bit in which it differs, and is spread out when its turn comes. So a
push and a pop take constant time, whether costs span one order of magnitude or a hundred.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.jit import kernel
from searoom.jit.bits import highest_bit, lowest_bit, single_bit, unsigned

LEVEL_BITS = 12
LEVEL_SIZE = 1 << LEVEL_BITS
BUCKETS = 6 * LEVEL_SIZE  # six levels cover 63-bit keys
END = -1


class Queue(NamedTuple):
    """Buckets as linked stacks. The caller holds the current key and hands out the entries."""

    filled: NDArray[np.int64]  # one bit a bucket
    heads: NDArray[np.int32]  # a bucket's top entry, or END
    entries: NDArray[np.int32]  # pairs of (item, the entry below)


def new_queue(capacity: int) -> Queue:
    """Return a queue with room for `capacity` pushes between clearings."""
    return Queue(
        np.zeros(BUCKETS // 64, np.int64),
        np.full(BUCKETS, END, np.int32),
        np.empty(2 * capacity, np.int32),
    )


@kernel
def clear(queue: Queue) -> None:
    any_coarse = 0
    for word in range(LEVEL_SIZE // 64, len(queue.filled)):
        any_coarse |= queue.filled[unsigned(word)]
    for word in range((BUCKETS if any_coarse else LEVEL_SIZE) // 64):
        while queue.filled[word]:
            queue.heads[unsigned(word * 64 + lowest_bit(queue.filled[word]))] = END
            queue.filled[word] ^= single_bit(lowest_bit(queue.filled[word]))


@kernel
def push(queue: Queue, entry: int, item: int, key: int, current: int) -> None:
    """Store `item` in the unused `entry`. A key that rounding put in the past counts as now."""
    key = max(key, current)
    bucket = key & (LEVEL_SIZE - 1)
    if key ^ current >= LEVEL_SIZE:
        level = highest_bit(key ^ current) // LEVEL_BITS
        bucket = level * LEVEL_SIZE + ((key >> (level * LEVEL_BITS)) & (LEVEL_SIZE - 1))
    queue.entries[unsigned(2 * entry)] = item
    queue.entries[unsigned(2 * entry + 1)] = queue.heads[unsigned(bucket)]
    queue.heads[unsigned(bucket)] = entry
    queue.filled[unsigned(bucket >> 6)] |= single_bit(bucket & 63)


@kernel
def first_bucket(queue: Queue, current: int) -> int:
    """Return the bucket with the least keys, or END. From LEVEL_SIZE up it is a coarse one."""
    word = (current & (LEVEL_SIZE - 1)) >> 6
    while queue.filled[unsigned(word)] == 0:
        word += 1
        if word == BUCKETS // 64:
            return END
    return word * 64 + lowest_bit(queue.filled[unsigned(word)])


@kernel
def pop(queue: Queue, bucket: int) -> tuple[int, int]:
    """Take the newest (entry, item) from a filled bucket."""
    entry = int(queue.heads[unsigned(bucket)])
    below = queue.entries[unsigned(2 * entry + 1)]
    queue.heads[unsigned(bucket)] = below
    queue.filled[unsigned(bucket >> 6)] ^= single_bit(bucket & 63) if below == END else 0
    return entry, int(queue.entries[unsigned(2 * entry)])


@kernel
def is_filled(queue: Queue, bucket: int) -> bool:
    return bool(queue.heads[unsigned(bucket)] != END)


@kernel
def least_key(bucket: int, current: int) -> int:
    """Return the least key that `bucket` can hold."""
    shift = (bucket >> LEVEL_BITS) * LEVEL_BITS
    return ((current >> shift) & -LEVEL_SIZE | bucket & (LEVEL_SIZE - 1)) << shift
