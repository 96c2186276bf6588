"""What code reads and writes, and which calls must stay even if nothing reads their values."""

import ast
import functools
from collections import Counter
from collections.abc import Iterable, Iterator

from searoom.codegen.translator.model import Module, called, is_public, nodes_in

# What code reads or writes: a variable's name, or a dot and a field's.
Place = str


class Effects:
    """Facts about a module as it is now. `nodes` and `reads` are by function."""

    def __init__(self, module: Module) -> None:
        self._module, functions = module, module.functions
        self.nodes = {name: nodes_in(one) for name, one in functions.items()}
        self.callees = {
            name: [callee for node in nodes if (callee := called(node) or "") in functions]
            for name, nodes in self.nodes.items()
        }
        self.reads = {name: set(self._reads(one.body)) for name, one in functions.items()}
        self._acting: dict[str, bool] = {}

    def live_fields(self, functions: Iterable[str]) -> set[Place]:
        read = {place for name in functions for place in self.reads[name] if place[0] == "."}
        return read | self._fields_seen_outside

    def statements(self, node: ast.AST) -> list[ast.stmt]:
        """Return what must still run of an expression whose value nothing needs."""
        match node:
            case ast.Call() if self._acts(node):
                return [ast.Expr(node)]
            case ast.IfExp(test, yes, no):
                return self.branch(test, self.statements(yes), self.statements(no))
            case ast.BoolOp(sign, [first, *others]) if others:
                rest = self.statements(ast.BoolOp(sign, others))
                return self.branch(
                    first, *((rest, []) if isinstance(sign, ast.And) else ([], rest))
                )
        return [one for child in ast.iter_child_nodes(node) for one in self.statements(child)]

    def branch(self, test: ast.expr, body: list[ast.stmt], other: list[ast.stmt]) -> list[ast.stmt]:
        if body:
            return [ast.If(test, body, other)]
        return [ast.If(ast.UnaryOp(ast.Not(), test), other, [])] if other else self.statements(test)

    @functools.cached_property
    def _fields_seen_outside(self) -> set[Place]:
        records, fields = self._module.records, self._module.fields
        own = {*fields, *(name for one in records.values() for name in one.fields)}
        public = [name for kind, one in records.items() if is_public(kind) for name in one.fields]
        # A runner writes the fields of the export, which are not declared here.
        every = (node for nodes in self.nodes.values() for node in nodes)
        foreign = {node.attr for node in every if isinstance(node, ast.Attribute)} - own
        return {f".{name}" for name in (*filter(is_public, fields), *public, *foreign)}

    def _acts(self, call: ast.Call) -> bool:
        if (name := called(call) or "") not in self.nodes:
            return _is_foreign(call)
        if name not in self._acting:
            seen = self.live_fields(self._reached(self._roots(name), without=name))
            inside = (node for one in self._reached([name]) for node in self.nodes[one])
            self._acting[name] = any(self._shows(node, seen) for node in inside)
        return self._acting[name]

    def _roots(self, name: str) -> list[str]:
        """A field that only one call reads is its scratch space. Two calls may share it."""
        calls = Counter(callee for callees in self.callees.values() for callee in callees)
        public = [key for key, one in self._module.functions.items() if one.is_public]
        return [*public, name] if calls[name] > 1 else public

    def _reached(self, roots: list[str], without: str = "") -> set[str]:
        reached, waiting = set(roots), list(roots)
        while waiting:
            new = set(self.callees[waiting.pop()]) - reached - {without}
            reached |= new
            waiting += new
        return reached

    def _shows(self, node: ast.AST, seen: set[Place]) -> bool:
        match node:
            case ast.Assign() | ast.AugAssign():
                place, _ = written(node)
                return place is None or place in seen
            case ast.Expr(ast.Call() as call):
                return called(call) not in self.nodes  # a built-in check
        return isinstance(node, ast.Raise) or _is_foreign(node)

    def _reads(self, statements: list[ast.stmt]) -> Iterator[Place]:
        """A place that only arithmetic reads, to update that same place, does not count."""
        for statement in statements:
            if isinstance(statement, ast.If | ast.For | ast.While):
                yield from self._reads([*statement.body, *statement.orelse])
                header = statement.iter if isinstance(statement, ast.For) else statement.test
                yield from _places(ast.walk(header))
                continue
            place, parts = written(statement)
            nodes = [node for part in parts for node in ast.walk(part)]
            has_call = any(called(node) in self.nodes or _is_foreign(node) for node in nodes)
            yield from (one for one in _places(nodes) if has_call or one != place)


def written(statement: ast.AST) -> tuple[Place | None, list[ast.AST]]:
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


def _places(nodes: Iterable[ast.AST]) -> Iterator[Place]:
    for node in nodes:
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.Attribute):
            yield f".{node.attr}"


def _is_foreign(node: ast.AST) -> bool:
    """A runner calls the export's methods, which it cannot see."""
    if not isinstance(node, ast.Call) or called(node) or not isinstance(node.func, ast.Attribute):
        return False
    return ast.unparse(node.func.value) != "math"
