"""What the translator must know of a language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    """The tables hold templates for `str.format`. A file's layout is `languages/NAME.jinja`."""

    name: str
    files: tuple[str, str]  # the export and its runner
    command: str  # that builds and runs the runner
    # These take a name as `snake`, `camel`, `pascal` and `upper`, and the export's as `own`.
    names: Mapping[str, str]
    reserved: frozenset[str]  # such a name gets an underscore
    types: Mapping[str, str]
    syntax: Mapping[str, str]
    calls: Mapping[str, str]  # by built-in, or by that and the type of its argument
    string: Callable[[str], str]
    other_commands: tuple[tuple[str, str], ...] = ()  # a tool that `command` misses, and its own
