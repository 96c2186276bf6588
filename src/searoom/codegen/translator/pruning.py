"""Drop all that has no effect, which also spares compilers' warnings about unused names."""

import ast
from dataclasses import replace

from searoom.codegen.translator.effects import Effects, Place, written
from searoom.codegen.translator.model import (
    NOTHING,
    Function,
    Module,
    called,
    comment_in,
    element_of,
    nodes_in,
)


def prune(module: Module) -> None:
    effects, size = Effects(module), None
    while size != (size := _size(module, effects)):
        _drop_unreached(module, effects)
        _drop_parameters(module, effects)
        live = effects.live_fields(module.functions)
        for name, function in module.functions.items():
            function.body = _Sweep(module, live | effects.reads[name], effects).block(function.body)
        effects = Effects(module)
    _drop_declarations(module, effects.live_fields(module.functions))
    _mark_unread_parameters(module)


def _size(module: Module, effects: Effects) -> int:
    functions = module.functions.items()
    return sum(len(effects.nodes[name]) + len(one.parameters) + 1 for name, one in functions)


def _drop_unreached(module: Module, effects: Effects) -> None:
    """Leave the public functions first, and each other one after all that call it."""
    reached: dict[str, Function] = {}

    def visit(function: Function) -> None:
        for name in reversed(effects.callees[function.name]):
            if name not in reached:
                visit(module.functions[name])
        reached[function.name] = function

    public = {name: one for name, one in module.functions.items() if one.is_public}
    for function in reversed(public.values()):
        visit(function)
    module.functions = public | dict(reversed(reached.items()))


class _Sweep:
    def __init__(self, module: Module, live: set[Place], effects: Effects) -> None:
        self._functions, self._live, self._effects = module.functions, live, effects

    def block(self, statements: list[ast.stmt], idle: type = ast.Return) -> list[ast.stmt]:
        """`idle` is the statement that changes nothing at this block's end."""
        kept: list[ast.stmt] = []
        for statement in reversed(statements):
            is_idle = isinstance(statement, idle) and getattr(statement, "value", None) is None
            if kept or not (is_idle or comment_in(statement)):
                kept += reversed(self._statement(statement, type(None) if kept else idle))
        match kept:
            case [ast.Return(ast.Name(name)), ast.Assign([ast.Name(same)], value), *rest] if (
                name == same
            ):
                kept = [ast.Return(value), *rest]
        return kept[::-1]

    def _statement(self, node: ast.stmt, idle: type) -> list[ast.stmt]:
        effects = self._effects
        match node:
            case ast.If(test, body, other):
                return effects.branch(test, self.block(body, idle), self.block(other, idle))
            case ast.For():
                node.body = self.block(node.body, ast.Continue)
                return [node] if node.body else effects.statements(node.iter)
            case ast.While():
                waiting = [ast.Continue()] if effects.statements(node.test) else []
                node.body = self.block(node.body, ast.Continue) or [*waiting]
                return [node] if node.body else []
            case ast.Expr(call) if (name := called(call) or "") in self._functions:
                function = self._functions[name]
                is_command = function.returns == NOTHING and function.body
                return [node] if is_command else effects.statements(call)
        place, parts = written(node)
        if place is None or place in self._live:
            return [node]
        return [statement for part in parts for statement in effects.statements(part)]


def _drop_parameters(module: Module, effects: Effects) -> None:
    """A method that no longer needs the object becomes a function."""
    private = {name: one for name, one in module.functions.items() if not one.is_public}
    nodes = (node for name in module.functions for node in effects.nodes[name])
    calls = [(node, called(node) or "") for node in nodes if isinstance(node, ast.Call)]
    calls = [(call, name) for call, name in calls if name in private]
    needed = {
        name: {node.id for node in effects.nodes[name] if isinstance(node, ast.Name)}
        for name in private
    }
    for call, name in calls:
        for parameter, given in zip(private[name].parameters, call.args, strict=True):
            if parameter.name not in needed[name] and effects.statements(given):
                needed[name].add(parameter.name)
    for call, name in calls:
        pairs = zip(private[name].parameters, call.args, strict=True)
        call.args = [given for one, given in pairs if one.name in needed[name]]
        if "self" not in needed[name]:
            call.func = ast.Name(name)
    for name, function in private.items():
        function.parameters = [one for one in function.parameters if one.name in needed[name]]
        function.part = function.part if "self" in needed[name] else None


def _mark_unread_parameters(module: Module) -> None:
    """An underscore marks those that had to stay, as all of a public function's do."""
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
