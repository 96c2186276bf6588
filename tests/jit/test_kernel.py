"""The cache, as a user's package and a lone script meet it, each run in a new process."""

import os
import shutil
from pathlib import Path

import pytest

import searoom

from support import run_python

HEAD = "from searoom.jit import kernel, large_kernel\n"
# Prints a kernel's result, and how many times it was compiled.
SHOW = "print({0}({1}), sum({0}.for_python.stats.cache_misses.values()))\n"


def kernel(name, value, imports="", decorator="kernel"):
    return f"{HEAD}{imports}\n@{decorator}\ndef {name}():\n    return {value}\n"


@pytest.fixture
def folder(tmp_path):
    """A package with two games, of which one reaches a constant two imports away."""
    for name, text in {
        "mine/__init__.py": "from mine.callee import inner",
        "mine/constant.py": "VALUE = 1",
        "mine/callee.py": kernel("inner", "VALUE", "from .constant import VALUE", "large_kernel"),
        "mine/one.py": kernel("outer", "10 * mine.inner()", "import mine"),
        "mine/two.py": kernel("outer", "2"),
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def run(folder, code, cache="cache", **environment):
    done = run_python(
        f"import sys; sys.path.insert(0, {str(folder)!r})\n{code}",
        PYTHONDONTWRITEBYTECODE="1",
        SEAROOM_CACHE_DIR=str(folder / cache),
        **environment,
    )
    return tuple(map(int, done.stdout.split()))


def call(folder, *games, **how):
    lines = (f"from mine.{game} import outer\n{SHOW.format('outer', '')}" for game in games)
    return run(folder, "".join(lines), **how)


def run_script(folder, text, **how):
    (folder / "script.py").write_text(text)
    code = f"import runpy; runpy.run_path({str(folder / 'script.py')!r}, run_name='__main__')"
    return run(folder, code, **how)


def test_an_edit_two_imports_away_is_seen_and_recompiles_no_other_kernel(folder):
    assert call(folder, "one", "two") == (10, 1, 2, 1)
    files = set(folder.rglob("*.kernel"))
    (folder / "mine/constant.py").write_text("VALUE = 3")
    (folder / "mine/two.py").write_text(kernel("outer", "2", "# A comment changes nothing.\n"))
    assert call(folder, "one", "two") == (30, 1, 2, 0)
    assert call(folder, "one") == (30, 0)
    assert set(folder.rglob("*.kernel")) == files


def test_a_script_sees_a_constant_that_no_source_holds(folder):
    imports = "import os\nSIZE = int(os.environ['SIZE'])"
    script = kernel("outer", "SIZE", imports) + SHOW.format("outer", "")
    assert [run_script(folder, script, SIZE=size) for size in "445"] == [(4, 1), (4, 0), (5, 1)]


def test_an_arguments_fields_may_change_places(folder):
    (folder / "first.py").write_text(f"{HEAD}@kernel\ndef outer(pair):\n    return pair.a\n")
    code = f"from first import outer\nfrom pairs import Pair\n{SHOW.format('outer', 'Pair(1, 2)')}"
    for fields, expected in (("a b", (1, 1)), ("a b", (1, 0)), ("b a", (2, 1))):
        text = f"from collections import namedtuple\nPair = namedtuple('Pair', '{fields}')"
        (folder / "pairs.py").write_text(text)
        assert run(folder, code) == expected


def test_an_upgrade_of_searoom_compiles_again(folder):
    shutil.copytree(Path(searoom.__file__).with_name("jit"), folder / "searoom/jit")
    (folder / "searoom/__init__.py").touch()
    assert call(folder, "two") == (2, 1)
    with (folder / "searoom/jit/bits.py").open("a") as file:
        file.write("NEWER = True\n")
    assert call(folder, "two") == (2, 1)


def test_code_that_may_hold_an_old_value_of_a_changed_constant_is_not_kept(folder):
    change = "import mine; mine.inner._numba_type_.dispatcher.compile(()); mine.callee.VALUE = 3\n"
    assert run(folder, f"{change}from mine.one import outer; print(outer())") == (10,)
    (folder / "mine/constant.py").write_text("VALUE = 3")
    assert call(folder, "one") == (30, 1)


def test_a_kernel_with_no_file_or_with_a_callee_that_cannot_be_read_is_not_cached(folder):
    overloaded = "from numba.extending import overload\ndef seven(): ...\n"
    overloaded += "overload(seven)(lambda: lambda: 7)"
    (folder / "mine/two.py").write_text(kernel("outer", "seven()", overloaded))
    code = kernel("typed", "5") + "from mine.two import outer; print(typed(), outer())"
    assert run(folder, code) == (5, 7)
    assert not (folder / "cache").exists()


def test_a_cache_that_cannot_be_written_costs_only_time(folder):
    (folder / "blocked").write_text("a file, not a folder")
    assert call(folder, "one", cache="blocked") == (10, 1)


def test_a_cache_that_fills_the_disk_costs_only_time(folder):
    pytest.importorskip("resource")
    with (folder / "mine/__init__.py").open("a") as file:
        file.write("\nimport resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))")
    assert call(folder, "one") == (10, 1)
    assert not any(path.is_file() for path in (folder / "cache").rglob("*"))


def zero_the_machine_code(content):
    """Keep the length and the pickle's frame, as a block that never reached the disk would."""
    start = content.index(b"outer", len(content) // 8)
    return content[:start] + bytes(200) + content[start + 200 :]


def test_a_damaged_cache_is_compiled_again_once(folder):
    call(folder, "two")
    (file,) = folder.rglob("*.kernel")
    for damage in (lambda content: b"", lambda content: content[:40], zero_the_machine_code):
        file.write_bytes(damage(file.read_bytes()))
        assert call(folder, "two") == (2, 1)
    assert call(folder, "two") == (2, 0)


def test_a_scripts_kernel_can_be_sent_to_a_worker_once_it_has_run(folder):
    script = kernel("inner", "4") + kernel("outer", "inner()")
    script += "import cloudpickle, pathlib; outer()\n"
    script += f"pathlib.Path({str(folder / 'job')!r}).write_bytes(cloudpickle.dumps(outer))"
    run_script(folder, script)
    code = f"import pickle; outer = pickle.load(open({str(folder / 'job')!r}, 'rb'))\n"
    assert run(folder, code + "print(outer())") == (4,)


def test_searoom_says_once_that_it_is_compiling(tmp_path):
    code = "import numpy; from searoom.spatial import normalise; normalise(numpy.eye(2))"
    runs = [run_python(code, SEAROOM_CACHE_DIR=str(tmp_path)) for _ in range(2)]
    assert [done.stderr.count("compiling") for done in runs] == [1, 0]


def test_a_cached_game_is_played_without_loading_the_compiler():
    digest = searoom.match("flag/two-rows", "skirt", games=2).digest
    code = "import sys, searoom; print(searoom.match('flag/two-rows', 'skirt', games=2).digest)"
    done = run_python(f"{code}; print('numba.np.linalg' in sys.modules)")
    assert done.stdout.split() == [digest, "False"]


def test_games_are_the_same_with_the_jit_off():
    code = (
        "import numpy, searoom; numpy.seterr(over='ignore');"
        "print(searoom.match('flag/two-rows', 'skirt', games=2, workers=1).digest)"
    )
    interpreted = run_python(code, NUMBA_DISABLE_JIT="1").stdout.strip()
    assert interpreted == searoom.match("flag/two-rows", "skirt", games=2).digest


def test_kernels_from_one_factory_do_not_evict_each_other(folder):
    made = "def make(size):\n    return large_kernel(lambda: size)\n\none, two = make(1), make(2)\n"
    (folder / "made.py").write_text(HEAD + made)
    code = "from made import one, two\n" + SHOW.format("one", "") + SHOW.format("two", "")
    assert (run(folder, code), run(folder, code)) == ((1, 1, 2, 1), (1, 0, 2, 0))


CALLEES = """
import numba

@kernel
def show(number):
    print(number)

@large_kernel
def factorial(number):
    return 1 if number == 0 else number * factorial(number - 1)

@large_kernel
def checked(number):
    if number < 0:
        raise ValueError(-1)
    show(number)
    return factorial(number)

@large_kernel
def is_even(number):
    return 1 if number == 0 else is_odd(number - 1)

@large_kernel
def is_odd(number):
    return 0 if number == 0 else is_even(number - 1)

outer, plain = kernel(lambda n: checked(n)), numba.njit(lambda n: checked(n) + 1)
print(outer(3), plain(4))
try:
    outer(-2)
except ValueError as error:
    print(error)
parity = kernel(lambda number: is_even(number))
print(parity(10), parity(7))
"""


def test_callees_print_raise_and_recurse_whether_compiled_or_loaded(folder):
    assert [run_script(folder, HEAD + CALLEES) for _ in range(2)] == [(3, 4, 6, 25, -1, 1, 0)] * 2


TIED_TO_A_PROCESS = """
import collections, os, numpy as np
TABLE, LEAST = np.arange(200_000), int(os.environ["LEAST"])
Pair = collections.namedtuple("Pair", "a b")
look = kernel(lambda index: TABLE[index])
pair_of = large_kernel(lambda number: Pair(number, 0.5))
outer = kernel(lambda n: look((pair_of(n) if n > LEAST else Pair(0, 0.5)).a))

class Sunk(Exception): ...

@kernel
def sink():
    raise Sunk

try:
    kernel(lambda: sink())()
except Sunk:
    print(outer(7))
"""


def test_a_callee_may_read_a_huge_array_and_return_or_raise_a_class_of_the_script(folder):
    script = HEAD + TIED_TO_A_PROCESS
    assert [run_script(folder, script, LEAST=least) for least in "12"] == [(7,), (7,)]


FORKING = """
import os
one, two = map(lambda step: kernel(lambda number: number + step), (1, 20))
for first in (kernel(lambda: one(0)), kernel(lambda: two(0))):
    if not os.fork():
        os._exit(first())
    os.wait()
print(*kernel(lambda: (one(0), two(0)))())
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_kernels_of_one_name_that_forked_processes_compiled_stay_apart(folder):
    assert run_script(folder, HEAD + FORKING) == (1, 20)
