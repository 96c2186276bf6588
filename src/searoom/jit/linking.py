"""Make each kernel's machine code once.

Numba would optimise and assemble each callee by itself, and again inside each of its callers. Here
a callee is either handed to its callers as LLVM's IR, or assembled by itself and only called.
"""

import itertools
import os
import secrets
from typing import Any

from llvmlite import binding
from numba.core.bytecode import FunctionIdentity
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from searoom.jit.fingerprint import is_ours

_ENVIRONMENT, _RECURSION, _ADDRESS = "_ZN08NumbaEnv", ".numba.unresolved$", "numba.dynamic.globals"
# Numba's own cache would not keep what was assembled apart. It refuses code with such a variable.
_CALLS_APART = f"{_ADDRESS}.assembled_apart"
# LLVM inlines no large kernel with so many basic blocks, so assembling it apart costs no speed.
FEWEST_BLOCKS = 80
# The keys of the object files that this process has loaded.
_present = set[str]()


def name_functions_uniquely() -> None:
    """Numba tells functions of one name apart by a count, and several processes' code is linked."""

    def count_afresh() -> None:
        FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))

    count_afresh()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=count_afresh)


def holds_addresses(library: Any) -> bool:
    """Say whether code is good only in this process, as it is if it reads a huge global array."""
    return bool(set(library._dynamic_globals) - {_CALLS_APART}) or _is_mutually_recursive(library)


def _is_mutually_recursive(library: Any) -> bool:
    """Such kernels call each other's machine code, at addresses known only to this process."""
    return bool(_variables(library, _RECURSION))


def assembled_callees(library: Any) -> dict[str, bytes]:
    """Return the object files that were assembled apart for a library and its callees."""
    found: dict[str, bytes] = dict(getattr(library, "assembled", {}))
    for callee in dict.fromkeys(library._linking_libraries):
        found |= assembled_callees(callee)
    return found


def load_assembled(codegen: Any, objects: dict[str, bytes]) -> None:
    for key, code in objects.items():
        if key not in _present:
            codegen._engine._ee.add_object_file(binding.ObjectFileRef.from_data(code))
            _present.add(key)


class CalleeCompiler(Compiler):  # type: ignore[misc]
    """For a kernel that only kernels call."""

    def compile_extra(self, function: Any) -> Any:
        library = _CalleeLibrary(self.state.targetctx.codegen(), function.__qualname__)
        # A user's kernel may have a caller that is meant for Numba's own cache.
        library.may_stand_apart = is_ours(function) and not self.state.flags.forceinline
        library.enable_object_caching()
        self.state.library = library
        return super().compile_extra(function)


class _CalleeLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Its code is assembled or handed on. Its environments are both, for `print`."""

    _final_module: Any
    may_stand_apart: bool

    def _optimize_final_module(self) -> None:
        if _is_mutually_recursive(self):
            super()._optimize_final_module()
            return
        self._finalize_dynamic_globals()  # Numba would look for them once the code is gone
        environments = _variables(self, _ENVIRONMENT)
        only_environments = self._module_of(environments)
        if self._stands_apart():
            mark = f"@{_CALLS_APART} = common global i8 0"
            self._shared_module = self._module_of([*environments, mark])
            super()._optimize_final_module()
            code = self._codegen._tm.emit_object(self._final_module)
            self.assembled = {secrets.token_hex(): code}
            load_assembled(self._codegen, self.assembled)
        else:
            self._finalized = True
            self._get_module_for_linking()  # Numba holds on to this, and caches it
        self._final_module = only_environments

    def _stands_apart(self) -> bool:
        if not self.may_stand_apart or holds_addresses(self):
            return False
        blocks = (block for function in self._final_module.functions for block in function.blocks)
        return sum(1 for _ in blocks) >= FEWEST_BLOCKS

    def _module_of(self, variables: list[Any]) -> Any:
        empty = self._codegen._create_empty_module(self.name)
        return binding.parse_assembly("\n".join(map(str, [empty, *variables])))


def _variables(library: Any, prefix: str) -> list[Any]:
    return [each for each in library._final_module.global_variables if each.name.startswith(prefix)]
