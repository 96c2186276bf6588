"""Run seeded cases that may be refused, and spoil valid files."""

import contextlib
import copy
import functools
import json
import os
import pickle
from pathlib import Path

import numpy as np
import tomlkit

from searoom import SearoomError
from searoom.arena.registry import load_scenario, open_scenario

# For a longer sweep, as in STRAIN_TIMES=20 pytest tests/strain.
TIMES = int(os.environ.get("STRAIN_TIMES", "1"))
ODD_VALUES = (
    *(0, -1, 1, 2, 3, 0.5, -0.0, 200, 513, 2**31, 2**63, 2**64, -(2**63) - 1, 10**400),
    *(1e-320, 1e100, 1e308, float("inf"), float("-inf"), float("nan"), True, False, None),
    *("", " ", "1", "inf", "nan", "é²", "\0", "\ud800", "a\nb", "$fear", "-$", "x" * 300, "a.xml"),
    *("\0.xml", "\ud800.xml", [], [[]], [0], [1, 2], [[1, 2]], ["a"], [None], [{}], {}),
    *({"a": 1}, {"a": 1, "A": 2}, {"": {}}),
)
ODD_BYTES = (
    *(b"\0", b"\xff", b"\r", b"\n", b"\x0c", b" ", b"-", b"0", b"9" * 30, b"9" * 5000, b"e999"),
    *(b'"', b"[", b"]", b"{", b"<", b"&", b"\\", b"\\u0000", b"[" * 2000, "\ufeff²٣".encode()),
)


def share_that_runs(case, count):
    """Call `case` with each of `count` seeded generators. It may fail only by a SearoomError."""
    refused, count = 0, count * TIMES
    for seed in range(count):
        try:
            case(np.random.default_rng(seed))
        except SearoomError:
            refused += 1
        except Exception as error:
            error.add_note(f"The seed was {seed}.")
            raise
    return 1 - refused / count


def pick(random, *options):
    return options[random.integers(len(options))]


def some_of(random, share=0.5, **options):
    """Return some of the keys, each with one of its options."""
    return {
        key: pick(random, *values) for key, values in options.items() if random.random() < share
    }


def write_spoilt(random, document, path):
    """Spoil the structure, where the file's language can say the result; or else the bytes."""
    dumps = tomlkit.dumps if path.suffix == ".toml" else json.dumps
    content = spoilt_bytes(random, _written(dumps, pickle.dumps(document)))
    if random.random() < 0.7:
        with contextlib.suppress(TypeError, UnicodeError):
            content = dumps(spoilt_document(random, document)).encode()
    path.unlink(missing_ok=True)  # to overwrite a file, ext4 first writes it to the disk
    path.write_bytes(content)
    return path


@functools.lru_cache(64)
def _written(dumps, pickled):
    """A few documents are spoilt hundreds of times, and tomlkit is slow."""
    return dumps(pickle.loads(pickled)).encode()


def check_scenario(path):
    """A run stores a scenario as its document, which must read the same again."""
    document = json.loads(json.dumps(open_scenario(path).document()))
    assert load_scenario(document, Path("stored")).document() == document


def spoilt_bytes(random, content):
    for _ in range(pick(random, 1, 1, 2, 4)):
        start = random.integers(len(content) + 1)
        stop = start + pick(random, 0, 1, 1, 1, 2, 8, len(content))
        elsewhere = content[random.integers(len(content) + 1) :][: pick(random, 1, 1, 30)]
        filling = pick(random, b"", random.bytes(1), elsewhere, pick(random, *ODD_BYTES))
        content = content[:start] + filling + content[stop:]
    return content


def spoilt_document(random, document):
    document = copy.deepcopy(document)
    for _ in range(pick(random, 1, 1, 1, 2)):
        if places := list(_places(document)):
            other, other_key = pick(random, *places)
            _spoil(random, *pick(random, *places), copy.deepcopy(other[other_key]))
    return document


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _spoil(random, holder, key, borrowed):
    odd, way = copy.deepcopy(pick(random, *ODD_VALUES)), random.integers(8)
    if way == 0:
        del holder[key]
    elif way == 1 and isinstance(holder, list):
        holder.append(copy.deepcopy(holder[key]))
    elif way == 1:
        holder[pick(random, key.upper(), f" {key}", "", "\ud800")] = copy.deepcopy(holder[key])
    else:
        holder[key] = {2: borrowed, 3: [holder[key]]}.get(way, odd)
