"""Drop all that has no effect, which also spares compilers' warnings about unused names."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from searoom.codegen.translator.model import (
    Function,
    Module,
    called,
    comment_in,
    element_of,
    is_public,
    nodes_in,
    own_member,
)

# What code reads or writes: a variable's name, or a dot and a field's.
Place = str


def prune(module: Module) -> None:
    before = None
    while before != (before := _size(module)):
        _drop_unreached(module)
        live = _live_fields(module)
        for function in module.functions.values():
            function.body = _Sweep(module, live | set(_reads(function.body))).block(function.body)
        _drop_parameters(module)
    _drop_declarations(module, _live_fields(module))
    _mark_unread_parameters(module)


def _size(module: Module) -> int:
    return sum(len(nodes_in(one)) + len(one.parameters) + 1 for one in module.functions.values())


def _drop_unreached(module: Module) -> None:
    """Leave the public functions first, and each other one after all that call it."""
    reached: dict[str, Function] = {}

    def visit(function: Function) -> None:
        for name in reversed([called(node) or "" for node in nodes_in(function)]):
            if name in module.functions and name not in reached:
                visit(module.functions[name])
        reached[function.name] = function

    public = {name: one for name, one in module.functions.items() if one.is_public}
    for function in reversed(public.values()):
        visit(function)
    module.functions = public | dict(reversed(reached.items()))


def _live_fields(module: Module) -> set[Place]:
    records = [record for name, record in module.records.items() if is_public(name)]
    public = [*filter(is_public, module.fields), *(name for one in records for name in one.fields)]
    read = {place for one in module.functions.values() for place in _reads(one.body)}
    # A runner writes the fields of the export, which are not declared here.
    own = {*module.fields, *(name for one in module.records.values() for name in one.fields)}
    nodes = (node for one in module.functions.values() for node in nodes_in(one))
    foreign = {node.attr for node in nodes if isinstance(node, ast.Attribute)} - own
    return {place for place in read if place[0] == "."} | {f".{n}" for n in (*public, *foreign)}


def _written(statement: ast.AST) -> tuple[Place | None, list[ast.AST]]:
    """Return the place that a statement writes, and the nodes that it reads."""
    match statement:
        case ast.Assign([target], value) | ast.AugAssign(target, _, value):
            match target:
                case ast.Name(name):
                    return name, [value]
                case ast.Attribute(owner, name):
                    return f".{name}", [owner, value]
                case ast.Subscript(ast.Attribute(owner, name), index):
                    return f".{name}", [owner, index, value]
    return None, list(ast.iter_child_nodes(statement))


def _reads(nodes: list[ast.stmt] | list[ast.AST]) -> Iterator[Place]:
    """A place that is read only to update itself does not count."""
    for node in nodes:
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.Attribute):
            yield f".{node.attr}"
        written, children = _written(node)
        yield from (place for place in _reads(children) if place != written)


class _Sweep:
    def __init__(self, module: Module, live: set[Place]) -> None:
        self._functions, self._live = module.functions, live

    def block(self, statements: list[ast.stmt], idle: type = ast.Return) -> list[ast.stmt]:
        """`idle` is the statement that changes nothing at this block's end."""
        kept: list[ast.stmt] = []
        for statement in reversed(statements):
            is_idle = isinstance(statement, idle) and getattr(statement, "value", None) is None
            if kept or not (is_idle or comment_in(statement)):
                kept += self._statement(statement, type(None) if kept else idle)
        match kept:
            case [ast.Return(ast.Name(name)), ast.Assign([ast.Name(same)], value), *rest] if (
                name == same
            ):
                kept = [ast.Return(value), *rest]
        return kept[::-1]

    def _statement(self, node: ast.stmt, idle: type) -> list[ast.stmt]:
        match node:
            case ast.If():
                body, other = self.block(node.body, idle), self.block(node.orelse, idle)
                if body:
                    return [ast.If(node.test, body, other)]
                return [ast.If(ast.UnaryOp(ast.Not(), node.test), other, [])] if other else []
            case ast.For() | ast.While():
                node.body = self.block(node.body, ast.Continue)
                return [node] if node.body else []
            case ast.Expr(call) if (name := called(call) or "") in self._functions:
                return [node] if self._functions[name].body else []
        written, _ = _written(node)
        return [node] if written is None or written in self._live else []


def _drop_parameters(module: Module) -> None:
    """A method that no longer needs the object becomes a function."""
    nodes = [node for function in module.functions.values() for node in nodes_in(function)]
    kept: dict[str, list[bool]] = {}
    for function in module.functions.values():
        if not function.is_public:
            names = {node.id for node in nodes_in(function) if isinstance(node, ast.Name)}
            kept[function.name] = [one.name in names for one in function.parameters]
            function.parameters = [one for one in function.parameters if one.name in names]
            function.part = function.part if "self" in names else None
    for node in nodes:
        if isinstance(node, ast.Call) and (name := called(node) or "") in kept:
            node.args = [one for one, stays in zip(node.args, kept[name], strict=True) if stays]
            if own_member(node.func) and module.functions[name].part is None:
                node.func = ast.Name(name)


def _mark_unread_parameters(module: Module) -> None:
    """A public function keeps them all, and an underscore says which it does not read."""
    for function in module.functions.values():
        names = {node.id for node in nodes_in(function) if isinstance(node, ast.Name)}
        function.parameters = [
            one if one.name in names else replace(one, name=f"_{one.name}")
            for one in function.parameters
        ]


def _drop_declarations(module: Module, live: set[Place]) -> None:
    functions = module.functions.values()
    names = {node.id for one in functions for node in nodes_in(one) if isinstance(node, ast.Name)}
    names |= {element_of(one.type) for function in functions for one in function.parameters}
    defaults = (one.value for function in functions for one in function.parameters)
    names |= module.offered | {one.id for one in defaults if isinstance(one, ast.Name)}
    module.fields = {name: one for name, one in module.fields.items() if f".{name}" in live}
    module.constants = {name: one for name, one in module.constants.items() if name in names}
    module.records = {
        name: replace(one, fields={k: field for k, field in one.fields.items() if f".{k}" in live})
        for name, one in module.records.items()
        if name in names
    }
