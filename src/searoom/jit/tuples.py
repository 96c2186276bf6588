"""Hand a game's state from kernel to kernel as one value.

Numba would take it apart into hundreds of arguments at each call, which is slow to compile.
"""

from typing import Any

from numba.core.datamodel import default_manager, models
from numba.core.types.containers import NamedTuple

from searoom.jit.fingerprint import digest, is_ours


class _WholeTuple(models.TupleModel):  # type: ignore[misc]
    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, builder: Any, value: Any) -> Any:
        return value

    def from_argument(self, builder: Any, value: Any) -> Any:
        return value


def _model(manager: Any, kind: Any) -> Any:
    """Other tuples may meet code that Numba cached in a process without searoom."""
    return (_WholeTuple if is_ours(kind.instance_class) else models.TupleModel)(manager, kind)


def _name_in_symbols(kind: Any) -> tuple[str, tuple[()]]:
    """The full name lists each field of each record, and would take up most of a cached file."""
    named = kind.instance_class
    return f"{named.__name__}_{digest(kind.name)}" if is_ours(named) else kind.name, ()


def pass_tuples_whole() -> None:
    default_manager.register(NamedTuple, _model)
    NamedTuple.mangling_args = property(_name_in_symbols)
