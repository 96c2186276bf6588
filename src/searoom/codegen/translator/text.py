"""Names, comments and lines. Whatever users' labels hold, they stay text."""

import keyword
import re
import textwrap
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

WIDTH, MAX_NAME = 100, 40
_PLAIN_SIGNS = str.maketrans({"×": "*", "−": "-", "≥": ">=", "≤": "<=", "→": "->"})
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|[()\[\]]|, | (?:[-+*?:]|&&|\|\||and|or|if|else) ')
# Of two places to break a line in as many brackets, that where the operator binds less is better.
_LOOSENESS = ("*", "+", "-", "&&", "and", "||", "or", ":", "else", "?", "if", ",")


class Spellings(NamedTuple):
    snake: str
    camel: str
    pascal: str
    upper: str


def spellings(name: str) -> Spellings:
    snake = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name.lstrip("_")).lower()
    pascal = "".join(word.capitalize() for word in snake.split("_"))
    return Spellings(snake, pascal[0].lower() + pascal[1:], pascal, snake.upper())


class Names:
    """Makes identifiers of labels, which differ from each other in every language's spelling."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {self._key(name) for name in (*taken, *keyword.kwlist)}

    def claim(self, label: str, noun: str) -> str:
        """`noun` says what it names, and helps out a label that is taken or has no letters."""
        plain = unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode()
        words = re.findall(r"[A-Z]?[a-z]+[0-9]*|[A-Z]+(?![a-z])[0-9]*|[0-9]+", plain)
        name = "_".join(words).lower()[:MAX_NAME].rstrip("_")
        stem = name = name if name[:1].isalpha() else f"{noun}_{name}".rstrip("_")
        if self._key(name) in self._taken and noun not in name:
            stem = name = f"{name}_{noun}"
        number = 1
        while self._key(name) in self._taken:
            name = f"{stem}_{(number := number + 1)}"
        self._taken.add(self._key(name))
        return name

    @staticmethod
    def _key(name: str) -> str:
        return name.replace("_", "").lower()


def comment_lines(text: str, width: int) -> list[str]:
    lines = []
    for line in text.translate(_PLAIN_SIGNS).split("\n"):
        shown = "".join(one if one.isprintable() else ascii(one)[1:-1] for one in line)
        # A C trigraph may be a backslash, and "</" or "<!--" would end a page's script.
        shown = re.sub(r"(?<=\?)(?=\?)|(?<=<)(?=[/!])", " ", shown)
        indent = " " * (len(shown) - len(shown.lstrip()))
        lines += textwrap.wrap(
            shown, width, subsequent_indent=indent and f"{indent}  ", break_on_hyphens=False
        ) or [""]
    # In C, a backslash at its end would carry a comment on to the next line.
    return [f"{line}." if line.endswith("\\") else line for line in lines]


def broken(line: str, width: int, indent: str) -> list[str]:
    """Break a line of code where it is too long, at its outermost operators."""
    if len(line) <= width:
        return [line]
    depth, places = 0, []
    for token in _TOKEN.finditer(line):
        text = token[0].strip()
        depth += (text in "([") - (text in ")]")
        if text in _LOOSENESS:
            looseness = _LOOSENESS.index("+" if text == "-" else text)
            places.append((-depth, looseness, token.start() + (text == ",")))
    lines, start = list[str](), 0
    while len(line) - start > (room := width - len(indent.expandtabs(4)) * bool(lines)):
        ahead = [place for place in places if place[2] > start + width // 5]
        near = [place for place in ahead if place[2] <= start + room]
        if not ahead:
            break
        end = max(near)[2] if near else ahead[0][2]
        lines.append(line[start:end])
        start = end + 1
    first, *rest = [*lines, line[start:]]
    return [first, *(indent + one for one in rest)]
