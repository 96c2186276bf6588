"""Decide the branches that depend only on settings and words."""

import ast
from collections.abc import Mapping
from typing import Any

from searoom.codegen.translator.model import Variable, own_member

_LEAVES_BLOCK = (ast.Return, ast.Break, ast.Continue, ast.Raise)


def folded(
    body: list[ast.stmt], fixed: Mapping[str, Any], constants: Mapping[str, Variable]
) -> list[ast.stmt]:
    """Return a copy of `body`. `fixed` has the settings and the words, by name."""
    return _Folder(fixed, constants).block(_copied(body))


def _copied(node: Any) -> Any:
    """`copy.deepcopy` takes several times as long."""
    if isinstance(node, ast.AST):
        return type(node)(**{name: _copied(value) for name, value in vars(node).items()})
    return [_copied(one) for one in node] if isinstance(node, list) else node


class _Folder(ast.NodeTransformer):
    def __init__(self, fixed: Mapping[str, Any], constants: Mapping[str, Variable]) -> None:
        self._fixed, self._constants = fixed, constants
        self._decided: set[ast.AST] = set()

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        kept: list[ast.stmt] = []
        for statement in statements:
            result = self.visit(statement)
            kept += result if isinstance(result, list) else [result]
            if kept and isinstance(kept[-1], _LEAVES_BLOCK):
                break
        return kept

    def visit_If(self, node: ast.If) -> Any:
        test = self.visit(node.test)
        if isinstance(test, ast.Constant):
            return self.block(node.body if test.value else node.orelse)
        return ast.If(test, self.block(node.body), self.block(node.orelse))

    def visit_For(self, node: ast.For) -> Any:
        node.iter, node.body = self.visit(node.iter), self.block(node.body)
        return node

    def visit_While(self, node: ast.While) -> Any:
        return ast.While(self.visit(node.test), self.block(node.body), [])

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        self.generic_visit(node)
        if isinstance(node.test, ast.Constant):
            return node.body if node.test.value else node.orelse
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        self.generic_visit(node)
        deciding = isinstance(node.op, ast.Or)
        if any(isinstance(one, ast.Constant) and one.value == deciding for one in node.values):
            return self._constant(deciding)
        node.values = [one for one in node.values if not isinstance(one, ast.Constant)]
        if len(node.values) > 1:
            return node
        return node.values[0] if node.values else self._constant(not deciding)

    def visit_Name(self, node: ast.Name) -> Any:
        return self._constant(self._fixed[node.id]) if node.id in self._fixed else node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if own_member(node) and node.attr.isupper():
            return self._constant(self._fixed[node.attr])
        return self.generic_visit(node)

    def _visit_operation(self, node: ast.expr) -> Any:
        """Sums of plain constants stay as they were written, since their names tell the reason."""
        self.generic_visit(node)
        parts = list(ast.walk(node)) if self._decided else []
        names = {part.id for part in parts if isinstance(part, ast.Name)}
        if not (any(part in self._decided for part in parts) and names <= set(self._constants)):
            return node
        values = {name: ast.literal_eval(self._constants[name].value or "") for name in names}
        return self._constant(eval(ast.unparse(node), {"__builtins__": {}}, values))

    def visit_Compare(self, node: ast.Compare) -> Any:
        return self._visit_operation(node)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        return self._visit_operation(node)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        return self._visit_operation(node)

    def _constant(self, value: Any) -> ast.Constant:
        self._decided.add(constant := ast.Constant(value))
        return constant
