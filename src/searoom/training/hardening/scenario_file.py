"""Write a changed scenario in the words of the file that it came from, comments and all."""

import tomllib
from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.items import AoT, InlineTable

from searoom._files import plain_keys

Table = Mapping[str, Any]


def edited(text: str, old: Table, new: Table) -> str:
    """`text` says `old`, however it spells it. Return it saying `new`."""
    document, meant = tomlkit.parse(text), tomllib.loads(text)
    _update(document, old, new)
    _update(meant, old, new)
    text = document.as_string()
    # tomlkit loses changes to a table whose parts lie apart in the file.
    return text if _says(text, meant) else tomlkit.dumps(meant)


def _says(text: str, table: Table) -> bool:
    try:
        return tomllib.loads(text) == table
    except tomllib.TOMLDecodeError:
        return False


def _update(table: Any, old: Table, new: Table) -> None:
    spellings = plain_keys({key: key for key in table})
    for name in {**old, **new}:
        key = spellings.get(name, name)
        if name not in new:
            table.pop(key, None)
        elif key not in table and old.get(name) != new[name]:
            table[key] = _item(new[name], isinstance(table, InlineTable))
        elif old.get(name) != new[name]:
            _assign(table, key, old.get(name), new[name])


def _assign(holder: Any, key: str | int, old: Any, new: Any) -> None:
    written = holder[key]
    if isinstance(new, dict):
        _update(written, old or {}, new)
    elif isinstance(new, list) and isinstance(old, list):
        for index in reversed(range(len(new), len(old))):
            del written[index]
        for index, value in enumerate(new):
            if index >= len(old):
                written.append(_item(value, not isinstance(written, AoT)))
            elif value != old[index]:
                _assign(written, index, old[index], value)
    else:
        holder[key] = _item(new, isinstance(holder, InlineTable))


def _item(value: Any, is_inline: bool) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table() if is_inline else {}
        table.update({key: _item(item, is_inline) for key, item in value.items()})
        return table
    if isinstance(value, list):
        return [_item(item, is_inline) for item in value]
    if isinstance(value, str) and "\n" in value and set(value) <= set(".#\n"):
        return tomlkit.value(f'"""\n{value}\n"""')  # a map's rows
    return int(value) if isinstance(value, float) and value.is_integer() else value
