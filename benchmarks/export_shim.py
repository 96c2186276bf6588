"""A `micro` player that was exported to C, built as a shared library, in place of the kernels."""

import ctypes
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

import searoom
from searoom.jit import columns, record_dtype
from searoom.micro import Tactics
from searoom.micro.situation import MAX_ASKERS, Asker, Choice, Move, Situation, Unit

SHIM = Path(__file__).with_suffix(".c")


class CompiledPlayer:
    def __init__(self, tactics: Tactics, look_ahead: float) -> None:
        with tempfile.TemporaryDirectory() as folder:
            searoom.export(tactics, "c", out=folder, name="player")
            library = Path(folder, "player.so")
            options = ["-std=c99", "-O2", "-shared", "-fPIC", f"-I{folder}"]
            subprocess.run(["gcc", *options, SHIM, "-o", library, "-lm"], check=True)
            self._library = ctypes.CDLL(str(library))
        sizes = list((ctypes.c_int64 * 4).in_dll(self._library, "record_sizes"))
        assert sizes == [record_dtype(kind).itemsize for kind in (Unit, Asker, Move, Choice)]
        self._library.create.restype = ctypes.c_void_p
        self._player = ctypes.c_void_p(self._library.create(ctypes.c_double(look_ahead)))
        self._choices = np.zeros(MAX_ASKERS, record_dtype(Choice))

    def decide(self, situation: Situation, count: int) -> Any:
        """Return the choices of the first `count` askers, each from its own view alone."""
        tables = [columns(table).ctypes for table in situation[:3]]
        self._library.decide(
            self._player, *tables, situation.move_count, count, self._choices.ctypes
        )
        return self._choices[:count]
