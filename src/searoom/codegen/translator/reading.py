"""Read portable Python's definitions into one namespace."""

import ast
import functools
import inspect
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from types import ModuleType

from searoom.codegen import portable
from searoom.codegen.translator.model import (
    ARRAY,
    CONSTRUCTOR,
    Function,
    Module,
    Struct,
    TranslationError,
    Variable,
    comment_in,
    own_member,
)

_ALIASES = {"Floats": "float[]", "Ints": "int[]"}


@dataclass
class Definitions(Module):
    """All that there is to link. Each part's constructor is in `constructors`, in order."""

    constructors: dict[str, Function] = field(default_factory=dict)
    owners: dict[str, str] = field(default_factory=dict)  # each field's part

    def names(self) -> list[str]:
        return [*self.constants, *self.records, *self.fields, *self.functions]

    def with_source(self, source: str) -> "Definitions":
        """Return these and more. A record that is defined again gains fields.

        The new constants are offered to users.
        """
        more = Definitions(*(table.copy() for table in vars(self).values()))
        more._read(ast.parse(source).body)
        more.offered |= more.constants.keys() - self.constants.keys()
        return more

    def _read(self, statements: list[ast.stmt]) -> None:
        for statement, comment in _commented(statements):
            match statement:
                case ast.FunctionDef():
                    self._add(_function(statement, None))
                case ast.ClassDef(bases=[ast.Name("Record")]):
                    self._read_record(statement)
                case ast.ClassDef():
                    self._read_part(statement)
                case ast.Assign([ast.Name(name)], value):
                    self.constants[name] = Variable(name, "", value, comment)

    def _read_record(self, node: ast.ClassDef) -> None:
        known = self.records.get(node.name, Struct(node.name, {}, ast.get_docstring(node) or ""))
        fields = dict(known.fields)
        for statement, comment in _commented(node.body):
            if isinstance(statement, ast.AnnAssign):
                name, kind = ast.unparse(statement.target), _type(statement.annotation)
                fields[name] = Variable(name, kind, statement.value, comment)
        self.records[node.name] = replace(known, fields=fields)

    def _read_part(self, node: ast.ClassDef) -> None:
        self.constructors[node.name] = Function(CONSTRUCTOR, [], "None", [], part=node.name)
        for statement in node.body:
            if isinstance(statement, ast.FunctionDef) and statement.name == CONSTRUCTOR:
                self._read_constructor(_function(statement, node.name), node.name)
            elif isinstance(statement, ast.FunctionDef):
                self._add(_function(statement, node.name))

    def _read_constructor(self, constructor: Function, part: str) -> None:
        body = _commented(constructor.body)
        constructor.body = []
        for statement, comment in body:
            constructor.body.append(statement)
            if isinstance(statement, ast.Assign) and (name := own_member(statement.targets[0])):
                self._check_is_new(name)
                self.fields[name] = Variable(name, "", statement.value, comment)
                self.owners[name] = part
        self.constructors[part] = constructor

    def _add(self, function: Function) -> None:
        self._check_is_new(function.name)
        self.functions[function.name] = function

    def _check_is_new(self, name: str) -> None:
        if name in self.functions or name in self.fields:
            raise TranslationError(f"{name} is defined twice.")


@functools.cache
def read_modules(*modules: ModuleType) -> Definitions:
    """A module that sets a field comes before those whose constructors read it."""
    definitions = Definitions()
    for module in modules:
        definitions._read(ast.parse(inspect.getsource(module)).body)
    for module in modules:
        definitions._read(list(_borrowed(module, definitions)))
    return definitions


def _borrowed(module: ModuleType, known: Definitions) -> Iterator[ast.stmt]:
    """Yield the constants and the kernels that a module imports, so that each is written once."""
    for name, value in vars(module).items():
        if name.isupper() and isinstance(value, int | float | tuple):
            literal = ast.parse(repr(value).replace("inf", "math.inf"), mode="eval").body
            comment = known.constants.get(name, Variable(name)).comment
            yield ast.Assign([ast.Name(name)], literal)
            yield ast.Expr(ast.Constant(comment))
        elif name not in known.functions and name not in vars(portable):
            function = getattr(value, "py_func", value)
            if inspect.isfunction(function):
                yield from ast.parse(inspect.getsource(function)).body


def _commented(statements: Sequence[ast.stmt]) -> list[tuple[ast.stmt, str]]:
    pairs = itertools.pairwise([*statements, None])
    return [
        (one, comment_in(after) or "") for one, after in pairs if one and comment_in(one) is None
    ]


def _function(node: ast.FunctionDef, part: str | None) -> Function:
    arguments = node.args.args[1:] if part else node.args.args
    defaults = [None] * (len(arguments) - len(node.args.defaults)) + node.args.defaults
    parameters = [
        Variable(argument.arg, _type(argument.annotation), default)
        for argument, default in zip(arguments, defaults, strict=True)
    ]
    comment = ast.get_docstring(node)
    body = node.body if comment is None else node.body[1:]
    return Function(node.name, parameters, _type(node.returns), body, comment or "", part)


def _type(annotation: ast.expr | None) -> str:
    match annotation:
        case ast.Subscript(ast.Name("list"), element):
            return _type(element) + ARRAY
        case ast.expr():
            return _ALIASES.get(ast.unparse(annotation), ast.unparse(annotation))
    raise TranslationError("A parameter or a result has no type.")
