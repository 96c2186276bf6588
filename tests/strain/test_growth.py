"""The quick cases of benchmarks/strain.py, and the limits past them."""

import os
import runpy
from pathlib import Path

import pytest

from support import run_python

STRAIN = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/strain.py"))
QUICK = [case for case in STRAIN["CASES"] if case.is_quick]


@pytest.mark.parametrize("case", QUICK, ids=lambda case: case.name)
def test_ten_times_the_size_takes_no_more_memory_than_it_needs(case, tmp_path):
    usual, large = (case.prepare(factor, tmp_path / str(factor)) for factor in (1, 10))
    usual()
    assert STRAIN["megabytes"](large) <= 1.05 * case.memory * STRAIN["megabytes"](usual)


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="needs Linux's limits")
def test_past_each_limit_comes_a_refusal_under_a_cap_on_memory_and_time(tmp_path):
    script = Path(__file__).with_name("past_the_limits.py").read_text(encoding="utf-8")
    lines = run_python(script, FOLDER=str(tmp_path)).stdout.splitlines()
    assert len(lines) > 25
    assert [line for line in lines if not line.startswith("refused")] == []
