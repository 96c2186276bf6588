"""Write a module's declarations and statements. A language's template lays them out."""

import ast
import textwrap
from collections import Counter
from collections.abc import Iterator

from searoom.codegen.translator.expressions import SUM, Expressions
from searoom.codegen.translator.model import (
    BOOL,
    CONSTRUCTOR,
    INT,
    SELF,
    Function,
    TranslationError,
    Variable,
    comment_in,
    is_public,
    nodes_in,
)
from searoom.codegen.translator.naming import Naming
from searoom.codegen.translator.text import WIDTH, broken, comment_lines

_UPDATES = {ast.Add: "+=", ast.Sub: "-=", ast.Mult: "*=", ast.Div: "/="}


class Writer(Expressions):
    """Its public methods return text, indented to a depth."""

    def __init__(self, naming: Naming) -> None:
        super().__init__(naming)
        self.module = naming.module
        self._function = self.constructor = self.module.functions[CONSTRUCTOR]
        self._assignments: Counter[str] = Counter()
        self._enter(self._function)
        for field in self.module.fields.values():
            field.type = field.type or self.code(field.value or ast.Constant(0)).type
        # A template writes the helpers first, so it must know which the bodies use.
        self.bodies = {name: self._body(one) for name, one in self.module.functions.items()}

    def public_fields(self) -> list[Variable]:
        return [one for one in self.module.fields.values() if is_public(one.name)]

    def private_fields(self) -> list[Variable]:
        return [one for one in self.module.fields.values() if not is_public(one.name)]

    def public_methods(self) -> list[Function]:
        functions = self.module.functions.values()
        return [one for one in functions if one.is_public and one is not self.constructor]

    def private_functions(self) -> list[Function]:
        return [one for one in self.module.functions.values() if not one.is_public]

    def is_offered(self, constant: Variable) -> bool:
        return constant.name in self.module.offered

    def uses(self, words: str) -> bool:
        return any(words in built_in for built_in in self.used)

    def comment(self, text: str, depth: int = 0) -> str:
        """Return whole lines, or nothing."""
        return "".join(f"{line}\n" for line in self._comment(text, depth)) if text else ""

    def body(self, function: Function, depth: int) -> str:
        lines = (one for line in self.bodies[function.name] for one in self._laid(*line, depth))
        return "\n".join(lines) or self.line(self.syntax.get("nothing", ""), depth).rstrip()

    def line(self, text: str, depth: int = 0) -> str:
        return "\n".join(self._laid(0, text, depth))

    def declared(self, variable: Variable, name: str, template: str = "variable") -> str:
        kind = variable.type or self.code(variable.value or ast.Constant(0)).type
        spelt = self.naming.type(kind)
        text = self.syntax[template if spelt else "untyped"].format(type=spelt, name=name)
        return text.replace("* ", "*")

    def parameters(self, function: Function) -> str:
        listed = [self._parameter(one) for one in function.parameters]
        if "receiver" in self.syntax and function.part is not None and function.name != CONSTRUCTOR:
            listed.insert(0, self.syntax["receiver"].format(self.naming.struct(SELF)))
        return ", ".join(listed) or self.syntax.get("no parameters", "")

    def initial(self, field: Variable) -> str:
        """Return a record's field's first value."""
        blanks = {BOOL: "False", "Label": "label(None, 0)"}
        blank = ast.parse(blanks.get(field.type, "0"), mode="eval").body
        return self.typed(field.value or blank, field.type).text

    def _parameter(self, parameter: Variable) -> str:
        text = self.declared(parameter, self.naming.local(parameter.name))
        if parameter.value is None or "receiver" in self.syntax:
            return text
        return f"{text} = {self.typed(parameter.value, parameter.type).text}"

    def _comment(self, text: str, depth: int) -> list[str]:
        start = self.syntax["indent"] * depth + self.syntax["comment"]
        return [f"{start} {line}".rstrip() for line in comment_lines(text, self._room(depth) - 3)]

    def _room(self, depth: int) -> int:
        return max(WIDTH - depth * len(self.syntax["indent"].expandtabs(4)), WIDTH // 2)

    def _laid(self, inner: int, text: str, depth: int) -> list[str]:
        """A comment is marked by a line break at its start."""
        depth, indent = depth + inner, self.syntax["indent"]
        if text.startswith("\n"):
            return self._comment(textwrap.dedent(text[1:]), depth)
        *lines, last = broken(text, self._room(depth) - 2, indent * 2)
        carried = [line + self.syntax["continued"] for line in lines]
        return [indent * depth + line for line in (*carried, last)]

    def _enter(self, function: Function) -> None:
        self._function = function
        self.variables.maps = [{one.name: one.type for one in function.parameters}]
        self._assignments = Counter(
            ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
            for node in nodes_in(function)
            if isinstance(node, ast.Assign | ast.AugAssign)
        )

    def _body(self, function: Function) -> list[tuple[int, str]]:
        self._enter(function)
        unread = [
            (0, self.syntax["unread"].format(self.naming.local(one.name)))
            for one in function.parameters
            if "unread" in self.syntax and not is_public(one.name)
        ]
        try:
            return [*unread, *self._block(function.body, 0)]
        except TranslationError as error:
            raise TranslationError(f"In {function.name}: {error}") from None

    def _block(self, body: list[ast.stmt], depth: int, **known: str) -> Iterator[tuple[int, str]]:
        self.variables.maps.insert(0, known)
        for statement in body:
            if isinstance(statement, ast.If):
                yield from self._branches(statement, depth, "if")
            elif isinstance(statement, ast.For | ast.While):
                yield from self._loop(statement, depth)
            elif (comment := comment_in(statement)) is not None:
                yield depth, f"\n{comment}"
            elif text := self._simple(statement):
                yield depth, text + self.syntax["end"]
        del self.variables.maps[0]

    def _opened(self, header: str, depth: int) -> Iterator[tuple[int, str]]:
        return ((depth, line) for line in header.split("\n"))

    def _closed(self, depth: int) -> Iterator[tuple[int, str]]:
        return iter([(depth, "}")] if self.syntax["if"].endswith("{") else [])

    def _branches(self, node: ast.If, depth: int, word: str) -> Iterator[tuple[int, str]]:
        yield from self._opened(self.syntax[word].format(self.typed(node.test, BOOL).text), depth)
        yield from self._block(node.body, depth + 1)
        match node.orelse:
            case [ast.If() as other]:
                yield from self._branches(other, depth, "else if")
                return
            case [_, *_]:
                yield from self._opened(self.syntax["else"].format(), depth)
                yield from self._block(node.orelse, depth + 1)
        yield from self._closed(depth)

    def _loop(self, node: ast.For | ast.While, depth: int) -> Iterator[tuple[int, str]]:
        if isinstance(node, ast.While):
            header, known = self.syntax["while"].format(self.typed(node.test, BOOL).text), {}
        else:
            name = ast.unparse(node.target)
            header, known = self._counting(self.naming.local(name), node.iter), {name: INT}
        yield from self._opened(header, depth)
        yield from self._block(node.body, depth + 1, **known)
        yield from self._closed(depth)

    def _counting(self, name: str, counted: ast.expr) -> str:
        if not (isinstance(counted, ast.Call) and ast.unparse(counted.func) == "range"):
            raise TranslationError(f"{ast.unparse(counted)} is not a range.")
        given = [self.typed(one, INT).within(SUM) for one in counted.args]
        first, stop, step = [*(["0"] if len(given) == 1 else []), *given, "1"][:3]
        test = f"{name} {'>' if step.startswith('-') else '<'} {stop}"
        advance = {"1": f"{name}++", "-1": f"{name}--"}.get(step, f"{name} += {step}")
        parts = {"name": name, "first": first, "test": test, "advance": advance}
        return self.syntax["for"].format(range=", ".join(given), **parts)

    def _simple(self, node: ast.stmt) -> str:
        match node:
            case ast.Assign([ast.Name(name)], value) if name not in self.variables:
                return self._declaration(name, value)
            case ast.Assign([_], ast.Constant(0)) if self._function is self.constructor:
                return ""  # as in all the languages, a field begins at 0
            case ast.Assign([target], value):
                place = self.code(target)
                text = self.typed(value, place.type).text
                return text and f"{place.text} = {text}"  # C's records need no making
            case ast.AugAssign(target, sign, value) if type(sign) in _UPDATES:
                place = self.code(target)
                return f"{place.text} {_UPDATES[type(sign)]} {self.typed(value, place.type).text}"
            case ast.Return(ast.expr() as value):
                return f"return {self.typed(value, self._function.returns).text}"
            case ast.Return() | ast.Break() | ast.Continue():
                return type(node).__name__.lower()
            case ast.Raise(ast.Call(_, [message])):
                return self.built_in("fail", "", self.code(message).text).text
            case ast.Expr(ast.Call() as call):
                return self.code(call).text
        raise TranslationError(f"{ast.unparse(node)} is not portable.")

    def _declaration(self, name: str, value: ast.expr) -> str:
        kind = self.code(value).type
        text = self.typed(value, kind).text
        self.variables[name] = kind
        keyword = self.syntax["local" if self._assignments[name] > 1 else "fixed local"]
        return f"{keyword}{self.declared(Variable(name, kind), self.naming.local(name))} = {text}"
