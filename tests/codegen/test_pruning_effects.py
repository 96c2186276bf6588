"""The translator drops what nothing reads, but never an effect."""

import ast

import pytest

from searoom.codegen.code import block, method
from searoom.codegen.translator.linking import link
from searoom.codegen.translator.reading import Definitions

METHODS = [
    method("__init__", "", "None", ["self.count = 0", "self._unread = 0", "self._turn = 0"]),
    method("_next", "", "int", ["self.count += 1", "return self.count"]),
    method("_relay", "", "int", ["return self._next()"]),
    method("_peek", "", "int", ["return self.count"]),
    method("_mark", "", "int", ["self._unread = 1", "return 1"]),
    method("_draw", "", "int", ["self._turn += 1", "return self._turn"]),
    method("_reset", "ignored: int", "None", ["self.count = 0"]),
    method("_checked", "", "int", ["if self.count < 0:", "    raise ValueError('')", "return 1"]),
]


def pruned(line):
    source = block("class Counter(Part):", [*METHODS, method("run", "", "None", [line])])
    module = link(Definitions().with_source(source), ["Counter"], {})
    return "\n".join(map(ast.unparse, module.functions["run"].body))


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("self._unread = self._next()", "self._next()"),
        ("unread = self._relay()", "self._relay()"),
        ("unread = self._checked()", "self._checked()"),
        ("self._reset(self._next())", "self._reset(self._next())"),
        ("self._reset(self._peek())", "self._reset()"),
        ("unread = self._peek() + self._mark()", ""),
        ("unread = self._next() + self._checked()", "self._next()\nself._checked()"),
        (
            "unread = 0 if self.count > 1 else self._next()",
            "if not self.count > 1:\n    self._next()",
        ),
        ("unread = self.count > 1 and self._next() > 1", "if self.count > 1:\n    self._next()"),
        ("if self._next() > 1:\n    unread = 1", "self._next()"),
        ("while self._next() < 9:\n    unread = 1", "while self._next() < 9:\n    continue"),
        ("unread = self._draw()", ""),
        (
            "unread = self._draw()\nself.count = self._draw()",
            "self._draw()\nself.count = self._draw()",
        ),
    ],
)
def test_only_a_call_that_has_an_effect_stays(line, left):
    assert pruned(line) == left
