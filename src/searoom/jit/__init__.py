"""Compile a simulation's inner loops with Numba, under one policy and with a safe cache."""

from searoom.jit.compiling import kernel, large_kernel, pinned
from searoom.jit.records import Records, columns, new_records, record_dtype

__all__ = ["Records", "columns", "kernel", "large_kernel", "new_records", "pinned", "record_dtype"]
