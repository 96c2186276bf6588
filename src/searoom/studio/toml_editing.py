"""Change values in a TOML document, and leave its comments, order and spelling as they are."""

import difflib
import re
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, cast

import tomlkit
from tomlkit.container import Container
from tomlkit.items import AoT, Array, Comment, Table, Whitespace

from searoom._files import plain_name

MAX_POINTS_ON_A_LINE = 6
_CELL = re.compile(r"[.#]")
_STRING_OR_COMMENT = re.compile(r"""("[^"]*"|'[^']*')|#.*""")
_BRACKET_OR_COMMENT = re.compile(r"[][]|#.*")
_CLOSING_COMMENT = re.compile(r"#\s*\]\Z")
_LONE_COMMA = re.compile(r"\n\s*,[\s#]*\]\Z")
_INDENT = re.compile(r"\n([ \t]+)")
_AFTER_POINT = re.compile(r"(?P<comma>[ \t]*,)?(?P<comment>[ \t]*#[^\r\n]*)?")


def plain_key(key: str) -> str:
    return str(plain_name(key)).replace("-", "_")


def key_in(table: Any, name: str) -> str:
    """Return a key as the file spells it."""
    return next((key for key in table if plain_key(key) == name), name)


def value_in(table: Any, name: str) -> Any:
    return table.get(key_in(table, name))


def put(table: Any, path: Sequence[str], value: Any) -> None:
    """Set the value that `path` leads to. None removes it."""
    key, rest = key_in(table, path[0]), path[1:]
    if rest and key in table:
        put(table[key], rest, value)
    elif value is None:
        table.pop(key, None)
    elif key in table:
        _assign(table, key, value)
    else:
        for name in reversed(rest):
            value = {name: value}
        # Under dotted keys, a new [table] would take in the lines that follow it.
        _add(table, key, new_item(value, is_inline=not isinstance(table, tomlkit.TOMLDocument)))


def _add(table: Any, key: str, item: Any) -> None:
    """tomlkit would put a key below the comments that head the next [table], so hide those."""
    container = table.value if isinstance(table, Table) else table
    body = container.body if isinstance(container, Container) else []
    headings: list[tuple[Whitespace, Comment]] = []
    for place in () if isinstance(item, Table) else _closing_comments(body):
        headings.append((blank := Whitespace(""), cast(Comment, body[place][1])))
        body[place] = None, blank
    table[key] = item
    for blank, comment in headings:
        body[next(n for n, (_, one) in enumerate(body) if one is blank)] = None, comment


def _closing_comments(body: Sequence[tuple[Any, Any]]) -> list[int]:
    """Return the places of the comments between a table's last key and the next [table]."""
    places: list[int] = []
    for place, (key, item) in enumerate(body):
        if isinstance(item, Table | AoT) and not key.is_dotted():
            break
        if isinstance(item, Comment):
            places.append(place)
        elif key is not None:
            places.clear()
    return places


def new_item(value: Any, is_inline: bool = False) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table() if is_inline else tomlkit.table()
        table.update({k: new_item(v, is_inline) for k, v in value.items() if v is not None})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(new_item(item, is_inline=True) for item in value)
        return array.multiline(len(value) > MAX_POINTS_ON_A_LINE and not is_inline)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _assign(holder: Any, key: str | int, value: Any) -> None:
    old = holder[key]
    if isinstance(old, Array) and isinstance(value, list):
        _edit_by_value(old, value)
    elif old != value:
        holder[key] = new_item(value, is_inline=True)


def _edit_by_value(array: Array, values: list[Any]) -> None:
    """Points are known by their values. Coordinates and rows are known by their places."""
    before, now = ([repr(_as_floats(item)) for item in side] for side in (array.unwrap(), values))
    has_points = any(isinstance(value, list) for value in values)
    if len(before) == len(now) and (not has_points or sorted(before) == sorted(now)):
        edit_list(array, values, range(len(before)), range(len(now)))
        return
    for _, start, stop, first, last in _steps(before, now):
        if stop - start == last - first:  # these have only moved
            now[first:last] = before[start:stop]
    edit_list(array, values, before, now)


def _steps(
    before: Sequence[Hashable], now: Sequence[Hashable]
) -> Sequence[tuple[str, int, int, int, int]]:
    return difflib.SequenceMatcher(None, before, now, autojunk=False).get_opcodes()


def _as_floats(value: Any) -> Any:
    """Make 4 and 4.0 look alike."""
    if isinstance(value, list):
        return list(map(_as_floats, value))
    return float(value) if isinstance(value, int) else value


def edit_list(
    array: Array, values: list[Any], before: Sequence[Hashable], now: Sequence[Hashable]
) -> None:
    """`before` and `now` say which entry is which, so that a comment stays with its own."""
    for step, start, stop, first, last in reversed(_steps(before, now)):
        if step == "equal":
            for place, value in enumerate(values[first:last], start):
                _assign(array, place, value)
            continue
        for place, value in enumerate(values[first:last], stop):
            _insert(array, place, new_item(value, is_inline=True))
        for place in reversed(range(start, stop)):
            del array[place]


def _insert(array: Array, place: int, item: Any) -> None:
    """After a closing comment, tomlkit's `insert` may leave out the comma or the line's end."""
    text = array.as_string()
    marked = _STRING_OR_COMMENT.sub(lambda found: '""' if found[1] else "#", text)
    is_last = place == len(array)
    if is_last and _CLOSING_COMMENT.search(marked) and not _LONE_COMMA.search(marked):
        indents = _INDENT.findall(marked.removesuffix("]").rstrip())
        array.add_line(item, indent=indents[-1] if indents else "  ")
    elif place == 0 and not is_last and "\n" not in text:  # it would leave out the space
        array.insert(1, array[0])
        array[0] = item
    else:
        array.insert(place, item)


def point_comments(points: Array) -> list[str]:
    """Return the comment that follows each point on its line, with its spaces, or else ""."""
    return [after["comment"] or "" for after in _after_points(points.as_string())]


def put_point_comments(table: Any, name: str, comments: Sequence[str]) -> None:
    """Write each comment after its point, unless that has one."""
    key = key_in(table, name)
    text = table[key].as_string()
    for after, comment in reversed(list(zip(_after_points(text), comments, strict=True))):
        if comment and not after["comment"]:
            rest = text[after.end() :].lstrip(" \t")
            line_end = "" if rest.startswith(("\r", "\n")) else "\n  "
            text = text[: after.end()] + comment + line_end + rest
    table[key] = tomlkit.value(text)


def _after_points(text: str) -> Iterator[re.Match[str]]:
    """tomlkit has no public way to the comments in a list, so they are found in its text."""
    depth = 0
    for token in _BRACKET_OR_COMMENT.finditer(text):
        depth += {"[": 1, "]": -1}.get(token[0], 0)
        if token[0] == "]" and depth == 1 and (after := _AFTER_POINT.match(text, token.end())):
            yield after


def rows_item(rows: list[str]) -> Any:
    return tomlkit.value('"""\n' + "\n".join(rows) + '\n"""')


def put_rows(table: Any, name: str, rows: list[str]) -> None:
    """Keep the quotes and the indentation, if as many cells are written there already."""
    key = key_in(table, name)
    old = table.get(key)
    if isinstance(old, Array):
        _assign(table, key, rows)
    elif isinstance(old, str) and list(map(len, old.split())) == [*map(len, rows)]:
        signs = iter("".join(rows))
        table[key] = tomlkit.value(_CELL.sub(lambda _: next(signs), table.item(key).as_string()))
    elif key in table:
        table[key] = rows_item(rows)
    else:
        _add(table, key, rows_item(rows))
