import gc

import pytest
from llvmlite.binding import ffi
from numba.core import errors, itanium_mangler

from searoom.jit import kernel


def numbas_state():
    return gc.isenabled(), itanium_mangler._escape_string, ffi.lib._lock._cblist, errors.termcolor()


def test_numba_is_left_as_it_was_even_by_a_compile_that_fails():
    def faulty(number):
        return number.missing

    faulty.__module__, before = "searoom.faulty", numbas_state()
    with pytest.raises(errors.TypingError, match="Unknown attribute 'missing'"):
        kernel(faulty)(1)
    assert numbas_state() == before
