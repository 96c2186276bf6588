"""Several processes at work on one of searoom's kernels, in a copy of it that holds only a toy."""

import contextlib
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import loky
import psutil
import pytest

import searoom

from support import run_python

pytestmark = pytest.mark.skipif(loky.cpu_count() == 1, reason="One core gets no second process.")

TOY = """
from searoom.jit import kernel, large_kernel, last_first, linking, side_by_side

side_by_side.FEWEST_KERNELS = last_first.FEWEST_KERNELS = linking.FEWEST_BLOCKS = 1

@kernel
def half(number: int) -> int:  # wrongly
    return number / 2

@large_kernel
def shown(number: float) -> float:
    print(number)
    return number + 1

@kernel
def last(number: float) -> float:
    return 10 * shown(number)

@kernel
def top(pair):
    return half(pair[0]) + last(0.25)
"""
# `at_start` is called as `top` begins to compile. The run ends by naming what it compiled.
SCRIPT = """
import os, sys, psutil
from numba.core import event
from searoom import toy

def children():
    return psutil.Process().children()

def await_second():
    print(len(children()))
    psutil.wait_procs(children())

class Watch(event.Listener):
    def on_start(self, compiling):
        compiled.append(compiling.data["dispatcher"].py_func.__name__)
        if compiled == ["top"]:
            {at_start}
    def on_end(self, compiling): ...

compiled, pair = [], (3, 4)
event.register("numba:compile", Watch())
{before}
print(toy.top(pair), *compiled, len(children()) if not compiled else "")
"""
# Or it would wait long for a core, among other tests.
PROMPT = "toy.side_by_side._LOWEST_PRIORITY = psutil.Process().nice()\n"
RESULT = ["0.25", "14.0"]
ALONE = [*RESULT, "top", "half", "last", "shown"]


@pytest.fixture
def environment(tmp_path):
    shutil.copytree(Path(searoom.__file__).with_name("jit"), tmp_path / "searoom/jit")
    (tmp_path / "searoom/__init__.py").touch()
    (tmp_path / "searoom/toy.py").write_text(TOY)
    return {"PYTHONPATH": str(tmp_path), "SEAROOM_CACHE_DIR": str(tmp_path / "cache")}


def run(environment, at_start="await_second()", before=""):
    done = run_python(SCRIPT.format(at_start=at_start, before=PROMPT + before), **environment)
    assert all(line.startswith("searoom: compiling") for line in done.stderr.splitlines())
    return done.stdout.split()


@contextlib.contextmanager
def started(environment, at_start="pass", before=""):
    command = [sys.executable, "-uc", SCRIPT.format(at_start=at_start, before=before)]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, env=os.environ | environment, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def test_the_second_process_imports_with_no_pipe_as_its_input(tmp_path):
    """On Windows, NumPy does not load while a thread reads standard input."""
    (tmp_path / "searoom").mkdir()
    look = "import os; print(os.path.samestat(os.fstat(0), os.stat(os.devnull)), flush=True)"
    (tmp_path / "searoom/__init__.py").write_text(f"{look}; os._exit(0)")
    command = [sys.executable, "-S", Path(searoom.__file__).parent / "jit/second_process.py"]
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    with subprocess.Popen(
        command, env=os.environ | {"PYTHONPATH": str(tmp_path)}, **pipes
    ) as second:
        pickle.dump(pickle.dumps(("searoom", "top", ())), second.stdin)
        second.stdin.flush()
        assert second.stdout.read().strip() == b"True"


def test_a_second_process_compiles_the_callees_last_first_and_a_warm_start_has_none(environment):
    assert run(environment) == ["1", *RESULT, "top"]
    files = sorted(Path(environment["SEAROOM_CACHE_DIR"]).rglob("*.kernel"), key=os.path.getmtime)
    assert [b"toy4half" in file.read_bytes() for file in files] == [False, False, True, True]
    assert run(environment) == [*RESULT, "0"]


def test_the_second_process_may_die(environment):
    assert run(environment, "children()[0].kill()") == ALONE


def test_the_second_process_imports_no_module_of_the_users(environment, tmp_path):
    text = "import collections\nPair = collections.namedtuple('Pair', 'a b')\n"
    (tmp_path / "mine.py").write_text(f"{text}open(__file__ + '.runs', 'a').write('run')")
    assert run(environment, before="import mine; pair = mine.Pair(3, 4)")[-6:] == ALONE
    assert (tmp_path / "mine.py.runs").read_text() == "run"


@pytest.mark.parametrize("change", [{"LOKY_MAX_CPU_COUNT": "1"}, {"SEAROOM_CACHE_DIR": __file__}])
def test_one_core_or_a_cache_that_cannot_be_written_gets_no_second_process(environment, change):
    assert run(environment | change) == ["0", *ALONE]


def test_a_killed_process_takes_its_second_along_and_frees_the_kernel(environment):
    endless = "import sys, time\nif sys.flags.safe_path: time.sleep(600)\n"
    with Path(environment["PYTHONPATH"], "searoom/toy.py").open("a") as file:
        file.write(endless)
    with started(environment, "print(children()[0].pid); input()") as first:
        second = psutil.Process(int(first.stdout.readline()))
        assert second.nice() == getattr(psutil, "IDLE_PRIORITY_CLASS", 19)
    with contextlib.suppress(psutil.NoSuchProcess):
        for _ in range(600):
            if second.status() == psutil.STATUS_ZOMBIE:
                break
            psutil.wait_procs([second], timeout=0.1)
        else:
            second.kill()
            pytest.fail("The second process lives on.")
    assert run(environment, "pass", "toy.side_by_side.FEWEST_KERNELS = 99") == ALONE


def test_of_two_processes_that_need_a_kernel_one_compiles_it(environment):
    alone = environment | {"LOKY_MAX_CPU_COUNT": "1"}
    tell = "lock = toy.side_by_side._lock; toy.side_by_side._lock = lambda f: print() or lock(f)"
    with started(alone, "print(); input()") as first:
        first.stdout.readline()
        with started(alone, before=tell) as other:
            other.stdout.readline()
            assert first.communicate("\n")[0].split() == ALONE
            assert other.stdout.read().split() == [*RESULT, "0"]
            assert other.stderr.read().startswith("searoom: compiling")


def test_a_process_that_stands_still_keeps_no_other_waiting_for_ever(environment):
    with started(environment | {"LOKY_MAX_CPU_COUNT": "1"}, "print(); input()") as first:
        first.stdout.readline()
        assert run(environment, "pass", "toy.side_by_side.MOST_SECONDS_TO_WAIT = 0") == ALONE


def test_numbas_own_cache_keeps_no_caller_of_what_was_assembled_apart(environment, tmp_path):
    text = "import numba\nfrom searoom.toy import last\nouter = numba.njit(cache=True)"
    (tmp_path / "mine.py").write_text(f"{text}(lambda: last(0.25))")
    done = run_python("import mine; print(mine.outer())", **environment)
    assert done.stdout.split() == ["0.25", "12.5"]
    assert "Cannot cache" in done.stderr
