"""A TOML text as a list of its [tables], each with the comments that head it.

tomlkit gives a heading comment to the table before, so it cannot add or remove a table cleanly.
"""

import contextlib
import functools
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import tomlkit

from searoom.studio.toml_editing import key_in, plain_key

KeyPath = tuple[str, ...]

# The keys of this table are users' names, in which capitals and hyphens count.
NAMED = "types"
_BASIC, _LITERAL = r'"(?:\\.|[^"\\])*"', r"'[^']*'"
_LONG = r'"""(?:\\.|[^\\])*?"{3,5}' + r"|'''.*?'{3,5}"
_TOKEN = re.compile(rf"""{_LONG}|{_BASIC}|{_LITERAL}|#[^\n]*|[][{{}}]|[^][{{}}\s"'#]+""", re.DOTALL)
_NAME = re.compile(rf"{_BASIC}|{_LITERAL}|[\w-]+")
_LEAD = re.compile(r"(?:^[ \t\r]*\n)*(?:^[ \t]*#.*\n)*\Z", re.MULTILINE)
_ATTACHED = re.compile(r"(?:[ \t]*#.*\n?)*")


@dataclass(eq=False)
class Section:
    lead: str  # the blank lines and comments just above the header
    header: str  # its whole line; the top of the file has none
    body: str = ""
    tail: str = ""  # comments that stand apart, and so outlast the table
    is_new: bool = False

    @classmethod
    def new(cls, path: KeyPath, is_entry: bool = False) -> "Section":
        keys = tomlkit.key(path).as_string()
        return cls("\n", f"[[{keys}]]\n" if is_entry else f"[{keys}]\n", is_new=True)

    @property
    def path(self) -> KeyPath:
        return _path_of(self.header)

    @property
    def text(self) -> str:
        return self.lead + self.header + self.body

    def key(self, depth: int) -> str:
        """Return one of the header's keys, as it is written."""
        return str(_NAME.findall(self.header)[depth])

    def set_key(self, depth: int, key: str) -> None:
        old = list(_NAME.finditer(self.header))[depth]
        self.header = self.header[: old.start()] + key + self.header[old.end() :]

    @contextlib.contextmanager
    def editing(self) -> Iterator[tomlkit.TOMLDocument]:
        document = tomlkit.parse(self.body)
        yield document
        self.body = document.as_string()


@functools.lru_cache(maxsize=256)
def _path_of(header: str) -> KeyPath:
    table: Any = tomllib.loads(header)
    path: KeyPath = ()
    while isinstance(table, dict) and table:
        [(key, table)] = table.items()
        path += (key if path == (NAMED,) else plain_key(key),)
    return path


def split(text: str) -> list[Section]:
    sections, start, end, depth = [Section("", "")], 0, 0, 0  # of the last section's body
    for token in _TOKEN.finditer(text):
        if token.start() < start or token[0].startswith("#"):
            continue
        if token[0] == "[" and depth == 0 and token.start() >= end:
            first = text.rfind("\n", 0, token.start()) + 1
            lead = _close(sections[-1], text[start:end], text[end:first], has_next=True)
            start = end = _line_end(text, token.start())
            sections.append(Section(lead, text[first:start]))
            continue
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        end = end if token.end() < end else _line_end(text, token.end())
    _close(sections[-1], text[start:end], text[end:], has_next=False)
    return sections


def _line_end(text: str, place: int) -> int:
    return text.find("\n", place) + 1 or len(text)


def _close(section: Section, keys: str, gap: str, has_next: bool) -> str:
    """Share out the comments that follow a section's keys. Return those of the next."""
    lead = found[0] if has_next and (found := _LEAD.search(gap)) else ""
    rest = gap.removesuffix(lead)
    attached = found[0] if (found := _ATTACHED.match(rest)) else ""
    section.body, section.tail = keys + attached, rest.removeprefix(attached)
    return lead


class Sections:
    def __init__(self, text: str, order: Sequence[str]) -> None:
        """`order` lists the top-level keys, and says where a new table goes."""
        self._all, self._order = split(text), list(order)

    def text(self) -> str:
        parts = [part for s in self._all for part in (s.lead, s.header, s.body, s.tail) if part]
        return "".join(p if p.endswith("\n") else f"{p}\n" for p in parts[:-1]) + parts[-1]

    def named(self, path: KeyPath) -> list[Section]:
        return [section for section in self._all if section.path == path]

    @contextlib.contextmanager
    def finding(self, path: KeyPath) -> Iterator[Any]:
        """Yield a table to edit, be it a section, dotted keys or inline. Or else None."""
        holders = (section for section in self._all if section.path == path[: len(section.path)])
        section = max(holders, key=lambda one: len(one.path))
        with section.editing() as document:
            table: Any = document
            for depth in range(len(section.path), len(path)):
                if table is not None:
                    is_name = path[:depth] == (NAMED,)
                    table = table.get(path[depth] if is_name else key_in(table, path[depth]))
            yield table

    @contextlib.contextmanager
    def editing(self, path: KeyPath) -> Iterator[Any]:
        """Yield a table to edit. One that is missing gets a section."""
        with self.finding(path) as table:
            is_missing = table is None
        if is_missing:
            self.add(Section.new(path))
        with self.finding(path) as table:
            yield table

    def add(self, section: Section) -> None:
        """Put it after its like, or else where the order of the keys says."""
        path, paths = section.path, [one.path for one in self._all]
        kin = [place for place, other in enumerate(paths) if other[:1] == path[:1]]
        after = self._order[self._order.index(path[0]) + 1 :]
        later = (place for place, other in enumerate(paths) if other and other[0] in after)
        if kin:
            self._insert(kin[0] if len(path) == 1 else kin[-1] + 1, section)
        else:
            self._insert(next(later, len(paths)), section)

    def _insert(self, place: int, section: Section) -> None:
        """It is spelt as its like are. A comment that heads other tables stays with those."""
        path, previous = section.path, self._all[place - 1]
        for depth in range(len(path)):
            like = (one for one in self._all if one.path[: depth + 1] == path[: depth + 1])
            section.set_key(depth, next(like, section).key(depth))
        if section.is_new and place < len(self._all) and self._all[place].path[0] != path[0]:
            section.tail, previous.tail = previous.tail, ""
        self._all.insert(place, section)

    def remove(self, section: Section) -> None:
        place = self._all.index(section)
        self._all[place - 1].tail += self._all.pop(place).tail

    def set_entries(self, path: KeyPath, entries: Sequence[Section]) -> None:
        """Make these the [[tables]] of `path`. Those that were there keep their places."""
        for section in self.named(path):
            if section not in entries:
                self.remove(section)
        places = [place for place, section in enumerate(self._all) if section in entries]
        kept = [section for section in entries if section in self._all]
        for place, section in zip(places, kept, strict=True):
            self._all[place] = section
        for number, section in enumerate(entries):
            if section in kept:
                continue
            if number:
                self._insert(self._all.index(entries[number - 1]) + 1, section)
            elif places:
                self._insert(places[0], section)
            else:
                self.add(section)
