"""What exported code may need, in portable Python. Only what it does need is written out."""

import importlib

from searoom.codegen.translator.reading import Definitions, read_modules

# In the order of their constructors.
_FOR_TREES = (
    *("lattice", "entities", "responses", "stamps", "nearby", "distances", "terrain", "walking"),
    *("filters", "memory", "queries", "sight", "sorting", "clearances", "watershed", "regions"),
    *("chokepoints", "zoner"),
)
# Those of portable Python, of the languages' own helpers, and of what is made for every export.
OTHER_NAMES = (
    *("self", "math", "abs", "min", "max", "int", "float", "bool", "range", "floor", "ceil"),
    *("sqrt", "pow", "exp", "log", "sin", "cos", "atan2", "label", "floats", "ints", "records"),
    *("resized", "create", "destroy", "fail", "allocate", "resize", "min_int", "max_int", "init"),
    *("more_numbers", "more_records", "genes", "gene_values", "set_gene", "set_option", "value"),
    *("h_included", "misfits", "need_whole"),
)


def for_trees() -> Definitions:
    return read_modules(*(importlib.import_module(f"{__name__}.{name}") for name in _FOR_TREES))
