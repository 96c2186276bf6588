"""Work out, from a program alone, which leaves bound the cells where its map can be above 0."""

import functools
import math
from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from searoom.jit import Records, columns, record_dtype
from searoom.spatial.kernels import instructions as code
from searoom.spatial.kernels.instructions import Instruction
from searoom.spatial.kernels.supports import BOUNDING, LAST_WHOLE, WHOLE

_Step = tuple[int, int, int, int, float]  # an instruction's first five fields
OVERWRITING = (code.STAMP, code.LOAD, code.FILL, code.SCALE, code.STEP)
_READING_NO_MAP = (code.STAMP, code.FILL)


class _Background(NamedTuple):
    """A map has this value wherever the leaves that these instructions read are all 0."""

    value: float  # NaN if it has no one value there
    leaves: tuple[int, ...] = ()
    has_stamps: bool = False


_UNKNOWN = _Background(math.nan)


def roles_of(program: Records[Instruction], masks: tuple[int, ...]) -> tuple[int, ...]:
    """Return each instruction's roles. `masks` are the inputs that are 0 nearly everywhere."""
    return _roles_of(columns(program).tobytes(), masks)


@functools.lru_cache(4096)
def _roles_of(content: bytes, masks: tuple[int, ...]) -> tuple[int, ...]:
    steps = [row[:5] for row in np.frombuffer(content, record_dtype(Instruction)).tolist()]
    roles = _scopes(steps)
    root = _background(steps, masks)
    for index in root.leaves if root.value <= 0 else ():
        roles[index] |= BOUNDING
    return tuple(roles)


def _scopes(steps: Sequence[_Step]) -> list[int]:
    """Go back from the end, with the slots whose whole maps are still to be read."""
    roles, wanted = [], set[int]()
    for operation, target, source, option, _ in reversed(steps):
        if target not in wanted and operation not in (code.BLUR, code.RESCALE):
            roles.append(0)
            continue
        roles.append(WHOLE if target in wanted else WHOLE | LAST_WHOLE)
        (wanted.discard if operation in OVERWRITING else wanted.add)(target)
        if operation not in _READING_NO_MAP and not option:
            wanted.add(source)
    return roles[::-1]


def _background(steps: Sequence[_Step], masks: Container[int]) -> _Background:
    slots: dict[int, _Background] = {}
    for index, (operation, target, source, option, number) in enumerate(steps):
        if operation == code.STAMP:
            slots[target] = _Background(0.0, (index,), has_stamps=True)
        elif operation == code.FILL:
            slots[target] = _Background(number)
        elif code.LOAD <= operation <= code.STEP:
            read = _Background(0.0, (index,)) if source in masks else _UNKNOWN
            held = slots.get(target, _UNKNOWN)
            slots[target] = _after(operation, number, held, read if option else slots[source])
        else:
            slots[target] = _UNKNOWN
    return slots[steps[-1][1]]


def _after(operation: int, number: float, held: _Background, read: _Background) -> _Background:
    if operation == code.MULTIPLY and 0 in (held.value, read.value):
        # Either zero will do. A mask is the cheaper to list.
        takes_read = read.value == 0 and (held.value != 0 or not read.has_stamps)
        return read if takes_read else held
    if math.isnan(read.value):
        return _UNKNOWN
    if operation in OVERWRITING:
        values = {code.SCALE: number * read.value, code.STEP: float(read.value >= number)}
        return _Background(values.get(operation, read.value), read.leaves, read.has_stamps)
    if math.isnan(held.value):
        return _UNKNOWN
    value = {
        code.ADD: held.value + number * read.value,
        code.MULTIPLY: held.value * read.value,
        code.LEAST: min(held.value, read.value),
        code.MOST: max(held.value, read.value),
    }[operation]
    return _Background(value, held.leaves + read.leaves, held.has_stamps or read.has_stamps)
