"""An export before it has a language, and its files in one."""

import ast
import functools
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import jinja2

from searoom.codegen.translator.expressions import ATOM
from searoom.codegen.translator.language import Language
from searoom.codegen.translator.linking import link
from searoom.codegen.translator.model import ARRAY, FLOAT, INT, Module, Variable
from searoom.codegen.translator.naming import Naming
from searoom.codegen.translator.reading import Definitions
from searoom.codegen.translator.text import Names, spellings
from searoom.codegen.translator.writing import Writer
from searoom.codegen.vectors import Vectors

LICENCE = "Written by `searoom export`. This file is yours: it is free of searoom's licence."


@dataclass(frozen=True)
class Export:
    stem: str  # of the file that it comes from
    about: str  # the comment at its top
    definitions: Definitions
    parts: Sequence[str]
    settings: Mapping[str, Any] = field(default_factory=dict)
    # By language: code that only it has, for the file's end.
    extras: Mapping[str, Callable[[Writer], str]] = field(default_factory=dict)

    @functools.cached_property
    def module(self) -> Module:
        return link(self.definitions, self.parts, self.settings)


class FileNames(NamedTuple):
    export: str
    runner: str
    vectors: str


class Sources(NamedTuple):
    names: FileNames
    texts: dict[str, str]  # by file name
    command: str  # that checks the export, in its folder
    other_commands: dict[str, str]


def translate(export: Export, vectors: Vectors, language: Language) -> Sources:
    taken = [*export.definitions.names(), *vectors.names(), "min", "max", "resized"]
    name = Names(taken).claim(export.stem, "ai")
    own = spellings(name)
    main, runner = (one.format(own=own, stem=export.stem) for one in language.files)
    # Each language has its own vectors, as its export may be of another version of the file.
    files = FileNames(main, runner, f"{name}.{language.name}.vectors.txt")
    quoted = {role: shlex.quote(file) for role, file in files._asdict().items()}
    command = language.command.format(**quoted)
    others = {tool: one.format(**quoted) for tool, one in language.other_commands}
    writer = Writer(Naming(language, export.module, name))
    checker = Writer(Naming(language, vectors.module(), f"{name}_check", writer.naming))
    layout: Any = template(f"languages/{language.name}.jinja").module
    extra = export.extras[language.name](writer) if language.name in export.extras else ""
    about = f"Checks {files.export} against what searoom works out in Python:\n\n    {command}"
    about += "".join(f"\n\nIn {tool}:\n\n    {one}" for tool, one in others.items())
    texts = (
        layout.export(writer, f"{export.about}\n\n{LICENCE}", extra),
        layout.runner(checker, f"{about}\n\n{LICENCE}", files, _arguments(writer, checker)),
        vectors.text(),
    )
    return Sources(files, dict(zip(files, map(str, texts), strict=True)), command, others)


def _arguments(writer: Writer, checker: Writer) -> str:
    """Write what the runner passes to the export's constructor."""
    checker.variables["numbers"] = FLOAT + ARRAY
    given = [
        f"int(numbers[{index}])" if parameter.type == INT else f"numbers[{index}]"
        for index, parameter in enumerate(writer.constructor.parameters)
    ]
    return ", ".join(checker.code(ast.parse(one, mode="eval").body).text for one in given)


@functools.cache
def template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("searoom.codegen", "."),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(name, globals={"variable": Variable, "atom": ATOM})
