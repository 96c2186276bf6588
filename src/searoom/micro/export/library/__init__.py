"""An exported player's rules, in portable Python. Only what its formulas read is written out."""

import importlib

from searoom.codegen.translator.reading import Definitions, read_modules

# Their public members are written in this order.
_MODULES = (
    *("units", "field", "commanding", "sight"),
    *("view", "choosing", "attributes", "volley", "leaves"),
)


def for_players() -> Definitions:
    return read_modules(*(importlib.import_module(f"{__name__}.{name}") for name in _MODULES))
