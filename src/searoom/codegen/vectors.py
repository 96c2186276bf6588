"""Test vectors: calls of an export, with the answers that Python gives.

A line is a step's number, a count, and that many numbers. Step 0 makes a new object of them.
"""

import math
import textwrap
from collections.abc import Iterable
from typing import Any

from searoom.codegen.code import block, method
from searoom.codegen.library import checking
from searoom.codegen.translator.linking import link
from searoom.codegen.translator.model import Module
from searoom.codegen.translator.reading import Definitions, read_modules


class Vectors:
    def __init__(self) -> None:
        self._steps: dict[str, str] = {}
        self._fields: dict[str, str] = {}
        self._methods: dict[str, str] = {}
        self._lines: list[str] = []

    def start(self, *arguments: float) -> None:
        self._add_line(0, arguments)

    def add(self, name: str, code: str, numbers: Iterable[Any] = ()) -> None:
        """Add a line, which the runner gives to the step `name`.

        `code` is that step in portable Python. It has the export as `ai`, the line's `numbers`,
        and the methods of `checking.Check`.
        """
        self._steps[name] = textwrap.dedent(code).strip()
        self._add_line(list(self._steps).index(name) + 1, numbers)

    def define(self, method: str) -> None:
        """Give the steps a private method to call."""
        self._methods[method] = textwrap.dedent(method).strip()

    def keep(self, name: str, value: str) -> None:
        """Give the steps a private field, with its first value."""
        self._fields[name] = value

    def text(self) -> str:
        return "".join(self._lines)

    def names(self) -> list[str]:
        return [*self._definitions().names(), "ai", "check", "numbers", "main", "read"]

    def module(self) -> Module:
        return link(self._definitions(), ["Steps"], {})

    def _add_line(self, step: int, numbers: Iterable[float]) -> None:
        """Not every language reads "inf"."""
        limited = (n if math.isfinite(n) else math.copysign(checking.ENDLESS, n) for n in numbers)
        words = [repr(float(number)).removesuffix(".0") for number in limited]
        self._lines.append(" ".join([str(step), str(len(words)), *words]) + "\n")

    def _definitions(self) -> Definitions:
        fields = [f"self.{name} = {value}" for name, value in self._fields.items()]
        branches = [
            f"{'elif' if number > 1 else 'if'} step == {number}:\n    self._{name}(ai, numbers)"
            for number, name in enumerate(self._steps, 1)
        ]
        agrees = ["self._is_right = True", *branches, "return self._is_right"]
        methods = [
            *([method("__init__", "", "None", fields)] if fields else []),
            method("agrees", "ai: Exported, step: int, numbers: Given", "bool", agrees),
            *(
                method(f"_{name}", "ai: Exported, numbers: Given", "None", [code])
                for name, code in self._steps.items()
            ),
            *self._methods.values(),
        ]
        return read_modules(checking).with_source(block("class Steps(Part):", methods))
