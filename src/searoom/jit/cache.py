"""Keep compiled kernels on disk, and never run one that would now compile to something else."""

import contextlib
import hashlib
import os
import pickle
import sys
import uuid
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from searoom.jit.fingerprint import (
    Opaque,
    argument_layout,
    digest,
    fingerprint,
    is_ours,
    is_saved_as_copy,
)
from searoom.jit.linking import assembled_callees, holds_addresses, load_assembled

_BUILD = sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK
# The compile policy and the machine instructions of `bits` and `simd` go into every kernel.
_POLICY = digest([path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))])


def cache_folder() -> Path:
    return Path(os.environ.get("SEAROOM_CACHE_DIR") or platformdirs.user_cache_dir("searoom"))


class KernelCache(NullCache):  # type: ignore[misc]
    """Stands in for Numba's cache, which looks at one source file and so runs stale callees.

    A file holds a checksum and the code for one signature. The checksum covers the fingerprint too,
    so a stale file fails it as a damaged one does. Neither costs more than time.
    """

    def __init__(self, dispatcher: Any) -> None:
        self._function, self._options = dispatcher.py_func, sorted(dispatcher.targetoptions.items())
        self._context = dispatcher.targetctx

    def holds(self, signature: Any) -> bool:
        return self._read(signature) is not None

    def lock_file(self, signature: Any) -> Path:
        return self._file(signature, self._context.codegen()).with_suffix(".lock")

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Loading all that Numba can compile takes 0.3 s. Our own kernels call into none of it.
        if is_ours(self._function):
            rtsys.initialize(context)
        else:
            context.refresh()
        with contextlib.suppress(Exception):  # unpickling has no one error
            if content := self._read(signature):
                saved_signature, compiled, callees = pickle.loads(content)
                # Two modules' classes of one name and layout share a file.
                if saved_signature == signature:
                    load_assembled(context.codegen(), callees)
                    loaded = CompileResult._rebuild(context, *compiled)
                    loaded.library.assembled = callees
                    return loaded
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(Opaque, OSError, pickle.PickleError):
            noted = fingerprint(self._function)
            # Once a constant has been changed, the code may hold some of each value.
            is_settled = noted == fingerprint(self._function, afresh=True)
            library = compiled.library
            is_tied = holds_addresses(library) or is_saved_as_copy(compiled.signature)
            if is_settled and not (compiled.lifted or is_tied):
                # The annotated source is slow to write out, and only for people to read.
                plain = compiled._replace(type_annotation=None)
                content = serialize.dumps((signature, plain._reduce(), assembled_callees(library)))
                _write(self._file(signature, compiled.codegen), _checksum(noted, content) + content)

    def _read(self, signature: Any) -> bytes | None:
        # First, so that the constants are noted as the compiler is about to find them.
        expected = fingerprint(self._function)
        with contextlib.suppress(OSError):
            saved = self._file(signature, self._context.codegen()).read_bytes()
            checksum, content = saved[:32], saved[32:]
            if checksum == _checksum(expected, content):
                return content
        return None

    def _file(self, signature: Any, codegen: Any) -> Path:
        """Installs, builds and processors have files of their own, and do not evict each other."""
        source, name = Path(self._function.__code__.co_filename), self._function.__qualname__
        build = str(source.absolute()), _BUILD, codegen.magic_tuple()
        # Kernels that one factory makes share a name.
        made_from = fingerprint(self._function) if self._function.__closure__ else None
        variant = name, made_from, self._options, list(map(argument_layout, signature))
        return Path(cache_folder(), f"{source.stem}-{digest(build)}", f"{digest(variant)}.kernel")


def _checksum(made_from: str, content: bytes) -> bytes:
    return hashlib.sha256(f"{_POLICY}{made_from}".encode() + content).digest()


def _write(file: Path, content: bytes) -> None:
    """Other processes may be reading or writing the same file."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(f".{uuid.uuid4().hex}")
    try:
        draft.write_bytes(content)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
