"""The script that `side_by_side` starts. It imports little until it can end with its parent."""

import importlib
import io
import os
import pickle
import sys
import threading
from typing import Any

_PACKAGES = {"searoom", "numba", "numpy", *sys.stdlib_module_names}


class _Request(pickle.Unpickler):
    """A signature may name a user's class, whose module must not be run again."""

    def find_class(self, module: str, name: str) -> Any:
        if module.partition(".")[0] not in _PACKAGES:
            raise pickle.UnpicklingError(module)
        return super().find_class(module, name)


def _pipe_from_parent() -> int:
    """Move it off standard input, which the libraries under NumPy inspect as they load.

    On Windows, that would wait for as long as another thread reads the same pipe.
    """
    pipe = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    return pipe


def _exit_with_parent(pipe: int) -> None:
    """The pipe closes however the parent ends."""
    os.read(pipe, 1)
    os._exit(0)


def main() -> None:
    request = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_with_parent, args=[_pipe_from_parent()], daemon=True).start()
    module, name, signature = _Request(io.BytesIO(request)).load()

    from searoom.jit.last_first import compile_callees

    compile_callees(getattr(importlib.import_module(module), name), signature)


if __name__ == "__main__":
    main()
