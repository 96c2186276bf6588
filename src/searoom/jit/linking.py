"""Make machine code once, for the kernel that Python calls.

Numba would optimise and assemble each callee by itself, and again inside each of its callers.
"""

from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_ENVIRONMENT, _RECURSION = "_ZN08NumbaEnv", ".numba.unresolved$"


def is_mutually_recursive(library: Any) -> bool:
    """Such kernels call each other's machine code, at addresses known only to this process."""
    return any(each.name.startswith(_RECURSION) for each in library._final_module.global_variables)


class CalleeCompiler(Compiler):  # type: ignore[misc]
    """For a kernel that only kernels call."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _CalleeLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class _CalleeLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Keeps LLVM's IR for its callers. Only the environments are assembled, for `print`."""

    _final_module: Any

    def _optimize_final_module(self) -> None:
        if is_mutually_recursive(self):
            super()._optimize_final_module()
            return
        self._finalized = True
        self._get_module_for_linking()  # Numba holds on to this, and caches it
        variables = self._final_module.global_variables
        environments = [str(each) for each in variables if each.name.startswith(_ENVIRONMENT)]
        empty = str(self._codegen._create_empty_module(self.name))
        self._final_module = binding.parse_assembly("\n".join([empty, *environments]))
