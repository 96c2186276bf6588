"""Compile a kernel's callees, the last one first. This changes Numba for the whole process."""

import contextlib
import os
from collections.abc import Iterator
from typing import Any

from numba.core import errors, typed_passes, types, typing
from numba.core.types.misc import unliteral
from numba.extending import as_numba_type

from searoom.jit.fingerprint import is_ours, reached_from

# With fewer, finding the calls would cost more than their order gains.
FEWEST_KERNELS = 5
_KERNEL_TYPE: Any = types.Dispatcher
_infer_types, _resolve_call = typed_passes.type_inference_stage, _KERNEL_TYPE.get_call_type


def compile_callees(kernel: Any, signature: Any) -> None:
    """Exit once they are in the cache. The kernel itself is left to the first process."""

    def infer_types(context: Any, target: Any, code: Any, *rest: Any, **named: Any) -> Any:
        function = code.func_id.func
        if is_ours(function) and len(reached_from(function)) >= FEWEST_KERNELS:
            for callee, arguments in reversed(_find_calls(context, target, code, *rest)):
                with contextlib.suppress(errors.NumbaError):  # the types were a guess
                    _resolve_call(callee, context, arguments, {})
        if function is kernel.py_func:
            os._exit(0)
        return _infer_types(context, target, code, *rest, **named)

    typed_passes.type_inference_stage = infer_types
    kernel._numba_type_.dispatcher.compile(signature)


def _find_calls(*inference: Any) -> list[tuple[Any, Any]]:
    """Return a function's callees with their signatures, by trusting their annotated results.

    These types go into no code, so a wrong annotation costs only time.
    """
    calls = []

    def note_call(callee: Any, context: Any, arguments: Any, named: Any) -> Any:
        result = _annotated_result(callee.dispatcher.py_func)
        if result is None or named:
            with _resolving_calls_by(_resolve_call):
                return _resolve_call(callee, context, arguments, named)
        calls.append((callee, tuple(map(unliteral, arguments))))
        return typing.signature(result, *arguments)

    with _resolving_calls_by(note_call):
        _infer_types(*inference, raise_errors=False)
    return list(dict.fromkeys(calls))


def _annotated_result(function: Any) -> Any:
    with contextlib.suppress(KeyError, errors.TypingError):
        if is_ours(function):
            return as_numba_type(function.__annotations__["return"] or type(None))
    return None


@contextlib.contextmanager
def _resolving_calls_by(resolve: Any) -> Iterator[None]:
    before, _KERNEL_TYPE.get_call_type = _KERNEL_TYPE.get_call_type, resolve
    try:
        yield
    finally:
        _KERNEL_TYPE.get_call_type = before
