import pytest

from searoom.errors import InputError
from searoom.games.microrts.engine import unit_types

from support import lacking


@pytest.fixture(autouse=True)
def engine():
    try:
        unit_types()
    except InputError as error:
        lacking(str(error))
