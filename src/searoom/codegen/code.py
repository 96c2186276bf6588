"""Put portable Python together as text. Users' words enter it only as `repr` writes them."""

import math
import textwrap
from collections.abc import Iterable


def block(header: str, lines: Iterable[str]) -> str:
    return "\n".join([header, *(textwrap.indent(line, "    ") for line in lines)])


def method(name: str, parameters: str, result: str, lines: Iterable[str], about: str = "") -> str:
    return block(f"def {name}(self, {parameters}) -> {result}:", [*comment(about), *lines])


def comment(text: str) -> list[str]:
    return [repr(text)] if text else []


def number(value: float) -> str:
    return repr(float(value)) if math.isfinite(value) else f"{'-' * (value < 0)}math.inf"


def branches(cases: list[tuple[str, list[str]]]) -> list[str]:
    """Choose among (condition, lines). The last case needs no test."""
    *tested, (_, last) = cases
    chosen = [
        block(f"{'elif' if index else 'if'} {test}:", lines)
        for index, (test, lines) in enumerate(tested)
    ]
    return [*chosen, block("else:", last)] if chosen else last
