"""Write expressions, and work out their types."""

import ast
import itertools
import math
from collections import ChainMap
from typing import Any, NamedTuple

from searoom.codegen.translator.model import (
    ARRAY,
    BOOL,
    EXPORTED,
    FLOAT,
    GIVEN,
    INT,
    LABEL,
    NOTHING,
    SELF,
    TEXT,
    Function,
    TranslationError,
    element_of,
)
from searoom.codegen.translator.naming import Naming

# How tightly each kind of code binds.
CHOICE, OR, AND, NOT, BITS, COMPARISON, SUM, PRODUCT, SIGN, ATOM = range(10)
_OPERATORS: dict[type, tuple[str, int]] = {
    ast.Add: ("+", SUM),
    ast.Sub: ("-", SUM),
    ast.Mult: ("*", PRODUCT),
    ast.Div: ("/", PRODUCT),
    ast.Mod: ("%", PRODUCT),
    ast.BitAnd: ("&", BITS),
    ast.BitOr: ("|", BITS),
    ast.BitXor: ("^", BITS),
    ast.LShift: ("<<", BITS),
    ast.RShift: (">>", BITS),
    ast.Lt: ("<", COMPARISON),
    ast.LtE: ("<=", COMPARISON),
    ast.Eq: ("==", COMPARISON),
    ast.Gt: (">", COMPARISON),
    ast.GtE: (">=", COMPARISON),
    ast.NotEq: ("!=", COMPARISON),
}
_MATHS = ("sqrt", "floor", "ceil", "pow", "exp", "log", "sin", "cos", "atan2")
_LITERAL_TYPES = {bool: BOOL, int: INT, float: FLOAT, str: TEXT}


class Code(NamedTuple):
    text: str
    type: str
    binding: int = ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


class Expressions:
    def __init__(self, naming: Naming) -> None:
        self.naming, self.syntax = naming, naming.language.syntax
        self.variables: ChainMap[str, str] = ChainMap()  # their types, by block
        self.used: set[str] = set()  # the built-ins, some of which need a helper

    def code(self, node: ast.expr) -> Code:
        write = getattr(self, f"_{type(node).__name__.lower()}", None)
        if write is None:
            raise TranslationError(f"{ast.unparse(node)} is not portable.")
        code: Code = write(node)
        return code

    def typed(self, node: ast.expr, kind: str) -> Code:
        """Write a value for a place of a known type."""
        code = self.code(node)
        if (code.type, kind) == (INT, FLOAT):
            is_literal = code.text.lstrip("-").isdigit()
            return (
                self.literal(float(code.text)) if is_literal else self._cast("widen", code, FLOAT)
            )
        if code.type != kind and (code.type, kind) != (FLOAT + ARRAY, GIVEN):
            raise TranslationError(f"{ast.unparse(node)} is {code.type}, and should be {kind}.")
        is_record = kind in self.naming.owner_of(kind).module.records
        if is_record and isinstance(node, ast.Subscript | ast.Attribute):
            return Code(self.syntax["reference"].format(code.text), kind)
        return code

    def literal(self, value: Any) -> Code:
        kind = _LITERAL_TYPES[type(value)]
        if kind == TEXT:
            return Code(self.naming.language.string(value), kind)
        text = repr(value).lower()
        if kind == FLOAT:
            text = text.replace("inf", self.syntax["infinity"])
            text = text.removesuffix(self.syntax["idle decimals"])
        return Code(text, kind, SIGN if text[0] == "-" else ATOM)

    def built_in(self, name: str, kind: str, /, *arguments: str, **more: str) -> Code:
        self.used.add(name)
        template = self.naming.language.calls[name]
        return Code(template.format(*arguments, own=self.naming.own, **more), kind)

    def _cast(self, name: str, code: Code, kind: str) -> Code:
        template = self.naming.language.calls[name]
        if template == "{0}":
            return code._replace(type=kind)
        return self.built_in(name, kind, code.text, code.within(SIGN))

    def _constant(self, node: ast.Constant) -> Code:
        return self.literal(node.value)

    def _tuple(self, node: ast.Tuple) -> Code:
        kind = FLOAT if any(self.code(one).type == FLOAT for one in node.elts) else INT
        items = ", ".join(self.typed(one, kind).text for one in node.elts)
        return Code(self.syntax["table"].format(items), kind + ARRAY)

    def _name(self, node: ast.Name) -> Code:
        if node.id == "self":
            return Code(self.syntax["self"], SELF)
        if node.id in self.variables:
            return Code(self.naming.local(node.id), self.variables[node.id])
        constant = self.naming.module.constants.get(node.id)
        if constant is None or constant.value is None:
            raise TranslationError(f"{node.id} is not assigned in this block, or in one round it.")
        return Code(self.naming.spell("constant", node.id), self.code(constant.value).type)

    def _attribute(self, node: ast.Attribute) -> Code:
        if isinstance(node.value, ast.Name) and node.value.id == "math":
            return self.literal(getattr(math, node.attr))
        owner = self.code(node.value)
        naming = self.naming.owner_of(owner.type)
        is_object = owner.type in (SELF, EXPORTED)
        fields = naming.module.fields if is_object else naming.module.records[owner.type].fields
        dot = "." if isinstance(node.value, ast.Subscript | ast.Attribute) else self.syntax["dot"]
        prefix = owner.text + dot if owner.text else ""
        return Code(prefix + naming.field(node.attr), fields[node.attr].type)

    def _subscript(self, node: ast.Subscript) -> Code:
        array, index = self.code(node.value), self.typed(node.slice, INT)
        return Code(f"{array.text}[{index.text}]", element_of(array.type))

    def _unaryop(self, node: ast.UnaryOp) -> Code:
        if isinstance(node.op, ast.Not):
            return Code(self.syntax["not"] + self.typed(node.operand, BOOL).within(ATOM), BOOL, NOT)
        operand = self.code(node.operand)
        return Code(f"-{operand.within(ATOM)}", operand.type, SIGN)

    def _numbers(self, *nodes: ast.expr) -> list[Code]:
        """Write values that meet in one operation. A whole literal takes the others' type."""
        codes = [self.code(node) for node in nodes]
        if any(code.type == FLOAT for code in codes):
            return [
                self.typed(node, FLOAT) if isinstance(node, ast.Constant) else code
                for node, code in zip(nodes, codes, strict=True)
            ]
        return codes

    def _binop(self, node: ast.BinOp) -> Code:
        left, right = self._numbers(node.left, node.right)
        if not {left.type, right.type} <= {INT, FLOAT}:
            raise TranslationError(f"{ast.unparse(node)} takes numbers.")
        kind = FLOAT if FLOAT in (left.type, right.type) else INT
        if isinstance(node.op, ast.FloorDiv):
            code = self.built_in("quotient", INT, left.within(PRODUCT), right.within(SIGN))
            return code._replace(binding=PRODUCT)
        if isinstance(node.op, ast.Mod) and kind == FLOAT:
            code = self.built_in("remainder", FLOAT, left.within(PRODUCT), right.within(SIGN))
            return code._replace(binding=PRODUCT)
        if isinstance(node.op, ast.Div) and kind == INT:
            left, kind = self._cast("float", left, FLOAT), FLOAT
        sign, binding = _OPERATORS[type(node.op)]
        # The languages differ on how tightly bits bind.
        least = (SIGN, SIGN) if binding == BITS else (binding, binding + 1)
        return Code(f"{left.within(least[0])} {sign} {right.within(least[1])}", kind, binding)

    def _compare(self, node: ast.Compare) -> Code:
        if isinstance(node.ops[0], ast.In) and isinstance(node.comparators[0], ast.Tuple):
            tests = [ast.Compare(node.left, [ast.Eq()], [one]) for one in node.comparators[0].elts]
            return self._boolop(ast.BoolOp(ast.Or(), [*tests]))
        if len(node.ops) > 1:
            pairs = zip(itertools.pairwise([node.left, *node.comparators]), node.ops, strict=True)
            tests = [ast.Compare(left, [sign], [right]) for (left, right), sign in pairs]
            return self._boolop(ast.BoolOp(ast.And(), [*tests]))
        left, right = self._numbers(node.left, node.comparators[0])
        sign = _OPERATORS[type(node.ops[0])][0]
        if left.type == TEXT:
            return self.built_in("same text", BOOL, left.text, right.text)._replace(binding=BITS)
        text = f"{left.within(SUM)} {self.syntax.get(sign, sign)} {right.within(SUM)}"
        return Code(text, BOOL, COMPARISON)

    def _boolop(self, node: ast.BoolOp) -> Code:
        word, binding = ("or", OR) if isinstance(node.op, ast.Or) else ("and", AND)
        codes = [self.typed(value, BOOL) for value in node.values]
        texts = [code.text if code.binding == binding else code.within(NOT) for code in codes]
        return Code(f" {self.syntax[word]} ".join(texts), BOOL, binding)

    def _ifexp(self, node: ast.IfExp) -> Code:
        yes, no = self._alike(node.body, node.orelse)
        test = self.typed(node.test, BOOL).within(OR)
        text = self.syntax["choice"].format(test=test, yes=yes.within(OR), no=no.within(OR))
        return Code(text, yes.type, CHOICE)

    def _alike(self, *nodes: ast.expr) -> list[Code]:
        codes = [self.code(node) for node in nodes]
        if {code.type for code in codes} == {INT, FLOAT}:
            return [self.typed(node, FLOAT) for node in nodes]
        return codes

    def _call(self, node: ast.Call) -> Code:
        match node.func:
            case ast.Attribute(ast.Name("math"), name) | ast.Name(name) if name in _MATHS:
                arguments = ", ".join(self.typed(one, FLOAT).text for one in node.args)
                key = name if name in self.naming.language.calls else "maths"
                return self.built_in(key, FLOAT, arguments, name=name, title=name.title())
            case ast.Attribute(receiver, name):
                owner = self.code(receiver)
                naming = self.naming.owner_of(owner.type)
                return self._invoke(naming, naming.module.functions[name], owner.text, node.args)
            case ast.Name(name) if name in self.naming.module.functions:
                return self._invoke(self.naming, self.naming.module.functions[name], "", node.args)
        return self._call_built_in(ast.unparse(node.func), node.args)

    def _invoke(
        self, naming: Naming, function: Function, owner: str, given: list[ast.expr]
    ) -> Code:
        pairs = zip(given, function.parameters, strict=True)
        arguments = [self.typed(node, parameter.type).text for node, parameter in pairs]
        name = naming.function(function)
        if owner and "receiver" in self.syntax:
            arguments.insert(0, owner)
        elif owner:
            name = f"{owner}.{name}"
        return Code(f"{name}({', '.join(arguments)})", function.returns)

    def _call_built_in(self, name: str, given: list[ast.expr]) -> Code:
        if name in ("abs", "min", "max"):
            codes = self._alike(*given)
            kind = codes[0].type
            return self.built_in(f"{name} {kind}", kind, *(code.text for code in codes))
        if name in (INT, FLOAT, BOOL):
            return self._converted(given[0], name)
        if name == "misfits":
            texts = (self.code(one).text for one in given)
            return self.built_in(name, BOOL, *texts)._replace(binding=COMPARISON)
        if name == "need_whole":
            return self.built_in(name, NOTHING, self.typed(given[0], INT).text)
        if name == "label":
            value, number = map(ast.literal_eval, given)
            text = "null" if value is None else self.literal(value).text
            return self.built_in("label", LABEL, text, str(number))
        return self._allocated(name, given)

    def _converted(self, node: ast.expr, kind: str) -> Code:
        code = self.code(node)
        if code.type == BOOL != kind:
            one, zero = (ast.Constant(n if kind == INT else float(n)) for n in (1, 0))
            return self._ifexp(ast.IfExp(node, one, zero))
        return code if code.type == kind else self._cast(kind, code, kind)

    def _allocated(self, name: str, given: list[ast.expr]) -> Code:
        if name in self.naming.module.records:
            return self.built_in("record", name, item=self.naming.struct(name))
        if name == "resized":
            old = self.code(given[0])
            kind, before = old.type, old.text
        elif name in ("floats", "ints", "records"):
            item = ast.unparse(given[0]) if name == "records" else name.removesuffix("s")
            kind, before = item + ARRAY, ""
        else:
            raise TranslationError(f"{name} is not a portable function.")
        group = {FLOAT: "floats", INT: "ints"}.get(element_of(kind), "records")
        count, item = self.typed(given[-1], INT).text, self.naming.element(kind)
        key = f"more {group}" if before else group
        return self.built_in(key, kind, count=count, item=item, array=before)
