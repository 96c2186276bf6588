import shutil
from pathlib import Path

import pytest

import searoom

from support import run_python

NOTICE = "compiling"
KERNEL = "from searoom.jit import kernel\n{imports}\n\n@kernel\ndef {name}():\n    return {value}\n"


@pytest.fixture
def package(tmp_path):
    """A copy of the compile policy, with a library and two games that use it."""
    root = tmp_path / "searoom"
    files = {
        "__init__.py": "",
        "library/constant.py": "VALUE = 1\n",
        "library/callee.py": KERNEL.format(
            imports="from searoom.library.constant import VALUE", name="inner", value="VALUE"
        ),
        "one/rules.py": KERNEL.format(
            imports="from searoom.library.callee import inner", name="outer", value="10 * inner()"
        ),
        "two/rules.py": KERNEL.format(imports="", name="outer", value="2"),
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    shutil.copytree(Path(searoom.__file__).with_name("jit"), root / "jit")
    return root


def call(package, game, cache="cache"):
    done = run_python(
        f"from searoom.{game}.rules import outer; print(outer())",
        PYTHONPATH=str(package.parent),
        PYTHONDONTWRITEBYTECODE="1",
        SEAROOM_CACHE_DIR=str(package.parent / cache),
    )
    return int(done.stdout), done.stderr.count(NOTICE)


def test_an_edit_two_imports_away_is_seen_and_recompiles_no_other_game(package):
    assert (call(package, "one"), call(package, "two")) == ((10, 1), (2, 1))
    assert call(package, "one") == (10, 0)
    (package / "library/constant.py").write_text("VALUE = 3\n")
    assert (call(package, "one"), call(package, "two")) == ((30, 1), (2, 0))
    assert len(list(package.parent.glob("cache/one-*/*"))) == 1


def test_a_cache_that_cannot_be_written_costs_only_time(package):
    (package.parent / "blocked").write_text("a file, not a folder")
    assert call(package, "one", "blocked") == (10, 1)
    assert not list(package.rglob("*.nbi"))


def test_a_cache_that_is_blocked_later_leaves_nothing_beside_the_source(package):
    call(package, "two")
    (outer,) = package.parent.glob("cache/two-*/*/outer")
    shutil.rmtree(outer)
    outer.write_text("a file, not a folder")
    assert call(package, "two") == (2, 1)
    assert not list(package.rglob("*.nbi"))


def test_a_cache_that_fills_the_disk_costs_only_time(package):
    pytest.importorskip("resource")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    (package / "__init__.py").write_text(limit)
    assert call(package, "one") == call(package, "one") == (10, 1)


def zero_the_machine_code(content):
    """Keep the length and the pickle's frame, as a block that never reached the disk would."""
    start = content.index(b"outer", len(content) // 8)
    return content[:start] + bytes(200) + content[start + 200 :]


def test_a_damaged_cache_is_compiled_again_once(package):
    call(package, "two")
    for pattern, damage in [
        ("*.nbi", lambda content: b""),
        ("*.nbi", lambda content: content[:40]),
        ("*.nbc", lambda content: b""),
        ("*.nbc", zero_the_machine_code),
    ]:
        (file,) = (package.parent / "cache").rglob(pattern)
        file.write_bytes(damage(file.read_bytes()))
        assert call(package, "two") == (2, 1)
    assert call(package, "two") == (2, 0)


def test_games_are_the_same_with_the_jit_off():
    code = (
        "import numpy, searoom; numpy.seterr(over='ignore');"
        "print(searoom.match('flag/two-rows', 'skirt', games=2, workers=1).digest)"
    )
    interpreted = run_python(code, NUMBA_DISABLE_JIT="1").stdout.strip()
    assert interpreted == searoom.match("flag/two-rows", "skirt", games=2).digest
