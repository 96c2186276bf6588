"""Whatever changes a kernel's machine code changes its fingerprint."""

import pytest

from searoom.jit.fingerprint import Opaque, fingerprint

HEAD = """
import collections, enum, math, types, numba, numpy as np
from searoom.jit import kernel, large_kernel
"""


def fingerprint_of(before, value="THING"):
    names = {"__name__": "users"}
    exec(f"{HEAD}{before}\ndef outer(boat): return {value}", names)
    return fingerprint(names["outer"])


@pytest.mark.parametrize(
    ("before", "value"),
    [
        ("THING = {}", "THING"),
        ("THING = {}", "[THING for _ in range(2)]"),
        ("THING = (0, np.float32({}))", "THING"),
        ("THING = np.zeros(5000); THING[2500] = {}", "THING"),
        ("THING = np.dtype([('x{}', float)])", "THING"),
        ("THING = enum.IntEnum('Side', [('US', {})])", "THING.US"),
        ("THING = collections.namedtuple('Pair', 'a{} b')", "THING(1, 2)"),
        ("THING = collections.namedtuple('Pair', 'a b', defaults=[{}])", "THING(1)"),
        ("THING = (math.sin, math.cos, math.tan)[{}]", "THING(1.0)"),
        ("THING = (np.sin, np.cos, np.tan)[{}]", "THING(1.0)"),
        ("THING = types.ModuleType('m'); THING.m, THING.SIZE = THING, {}", "THING.m.SIZE"),
        ("THING = kernel(lambda: {})", "THING()"),
        (
            "THING = types.ModuleType('p'); THING.hit = types.ModuleType('p.hit')\n"
            "THING.hit.hit = kernel(lambda: {})",
            "THING.hit.hit()",
        ),
        ("THING = kernel(lambda size={}: size)", "THING()"),
        ("THING = (lambda size: kernel(lambda: size))({})", "THING()"),
        ("SIZE = {}; THING = large_kernel(lambda n: THING(n - 1) if n else SIZE)", "THING(3)"),
        ("SIZE = {}; THING = numba.njit(lambda: SIZE)", "THING()"),
        ("THING = {}", f"[{', '.join(f'boat.field{n}' for n in range(300))}, THING]"),
    ],
    ids=lambda text: text[:40],
)
def test_a_change_is_seen_and_the_same_code_is_known_again(before, value):
    first, again, changed = (fingerprint_of(before.format(number), value) for number in (1, 1, 2))
    assert first == again != changed


def test_a_global_that_only_shares_a_fields_name_does_not_count():
    assert fingerprint_of("speed = object()", "boat.speed") == fingerprint_of("", "boat.speed")


def test_what_it_cannot_look_into_has_no_fingerprint():
    with pytest.raises(Opaque):
        fingerprint_of("class THING: ...")
