"""Write a flag scenario's boats, types and other tables in its file, among the user's comments."""

import contextlib
import tomllib
from collections.abc import Mapping, Sequence
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from searoom._files import plain_keys, plain_name
from searoom.games.flag.fleets import SIDES
from searoom.studio.adapters.interface import BoatIds, Comments, Draft, Removed
from searoom.studio.toml_editing import (
    edit_list,
    new_item,
    point_comments,
    put,
    put_point_comments,
    value_in,
)
from searoom.studio.toml_sections import NAMED, KeyPath, Section, Sections, split

# A boat's keys whose default is not None.
_NO_ORDERS = {"patrol": [], "sweep": 0, "chase": 0}


class FleetWriter:
    """What it deletes goes to `comments` and `removed`, as Undo may bring it back."""

    def __init__(
        self, text: str, before: Draft, wanted: Draft, comments: Comments, removed: Removed
    ) -> None:
        self.sections, self._before, self._wanted = Sections(text, list(wanted)), before, wanted
        self.comments, self.removed = dict(comments), dict(removed)

    def write(self, paths: Sequence[KeyPath], ids_before: BoatIds, ids: BoatIds) -> None:
        """Each path leads into a table."""
        self._write_types([path[1] for path in paths if path[0] == NAMED], ids_before, ids)
        for name, key in (path for path in paths if path[0] != NAMED):
            if key == "at":
                self._write_points(name, ids_before[name], ids[name])
            elif key != "boats":
                self._write_value(name, key)
        for side in SIDES:
            if (side, "boats") in paths:
                self._write_boats(side, ids_before[side], ids[side])

    def _write_value(self, name: str, key: str) -> None:
        with self.sections.editing((name,)) as table:
            put(table, (key,), self._wanted[name][key])
        for section in self.sections.named((name,)):
            if not section.body.strip() and "#" not in section.text:
                self.sections.remove(section)

    def _write_points(self, side: str, before: list[str], now: list[str]) -> None:
        at = self._wanted[side]["at"]
        before, now = before[: len(self._before[side]["at"])], now[: len(at)]
        with self.sections.editing((side,)) as fleet:
            if (points := value_in(fleet, "at")) is None:
                put(fleet, ("at",), at)
                return
            written = dict(zip(before, point_comments(points), strict=False))
            comments = self.comments.get(side, {}) | written
            edit_list(points, at, before, now)
            put_point_comments(fleet, "at", [comments.pop(boat, "") for boat in now])
        self.comments[side] = {boat: text for boat, text in comments.items() if text}

    def _write_boats(self, side: str, ids_before: list[str], ids: list[str]) -> None:
        before, now = _entries(self._before[side], ids_before), _entries(self._wanted[side], ids)
        with self.sections.finding((side,)) as fleet:
            if isinstance(fleet, InlineTable) or (fleet and value_in(fleet, "boats") is not None):
                _write_inline(fleet, before, now)
                return
        path = side, "boats"
        written = dict(zip(before, self.sections.named(path), strict=True))
        for boat in written.keys() - now:
            self.removed[f"{side} {boat}"] = written[boat].text
        entries = [written.get(boat) or self._new_entry(side, boat, now[boat]) for boat in now]
        for section, (boat, values) in zip(entries, now.items(), strict=True):
            if values != before.get(boat):
                with section.editing() as table:
                    _update(table, values, _NO_ORDERS)
        self.sections.set_entries(path, entries)

    def _new_entry(self, side: str, boat: str, values: Mapping[str, Any]) -> Section:
        if section := self._restored(f"{side} {boat}", (side, "boats")):
            return section
        section = Section.new((side, "boats"), is_entry=True)
        comment = self.comments.get(side, {}).get(boat, "")
        kind = tomlkit.dumps({"type": values["type"]}) if values["type"] else ""
        section.body = f"{kind}at = {new_item(values['at']).as_string()}{comment}\n"
        return section

    def _restored(self, key: str, path: KeyPath) -> Section | None:
        """The text has been kept by the page, so it is checked."""
        text = self.removed.pop(key, "")
        with contextlib.suppress(tomllib.TOMLDecodeError):
            tomllib.loads(text)
            return next((section for section in split(text) if section.path == path), None)
        return None

    def _write_types(self, names: list[str], ids_before: BoatIds, ids: BoatIds) -> None:
        before, wanted = self._before[NAMED], self._wanted[NAMED]
        gone = [name for name in names if name not in wanted]
        for name in (name for name in wanted if name in names):
            if name not in before:
                self._add_type(name, self._earlier_name(name, gone, ids_before, ids))
            with self.sections.editing((NAMED, name)) as table:
                _update(table, wanted[name], {})
        for name in gone:
            for section in self.sections.named((NAMED, name)):
                self.removed[f"{NAMED} {name}"] = section.text
                self.sections.remove(section)
            with self.sections.finding((NAMED,)) as types:
                (types or {}).pop(name, None)

    def _earlier_name(
        self, name: str, gone: list[str], ids_before: BoatIds, ids: BoatIds
    ) -> str | None:
        """A renamed type is known by its figures or by its boats. Take it out of `gone`."""
        boats = _boats_of(name, self._wanted, ids)
        for old in gone:
            is_alike = self._before[NAMED][old] == self._wanted[NAMED][name]
            if is_alike or boats & _boats_of(old, self._before, ids_before):
                gone.remove(old)
                return old
        return None

    def _add_type(self, name: str, earlier: str | None) -> None:
        if earlier is not None and (sections := self.sections.named((NAMED, earlier))):
            sections[0].set_key(1, tomlkit.key(name).as_string())
            return
        with self.sections.finding((NAMED,)) as types:
            if earlier is not None and earlier in (types or {}):
                types[name] = types.pop(earlier)
                return
            if isinstance(types, InlineTable):
                types[name] = tomlkit.inline_table()
                return
        path = NAMED, name
        self.sections.add(self._restored(f"{NAMED} {name}", path) or Section.new(path))


def _entries(fleet: Mapping[str, Any], ids: list[str]) -> dict[str, dict[str, Any]]:
    return dict(zip(ids[len(fleet["at"]) :], fleet["boats"], strict=True))


def _boats_of(kind: str, draft: Draft, ids: BoatIds) -> set[tuple[str, str]]:
    return {
        (side, boat)
        for side in SIDES
        for boat, entry in _entries(draft[side], ids[side]).items()
        if plain_name(entry["type"]) == plain_name(kind)
    }


def _update(table: Any, values: Mapping[str, Any], defaults: Mapping[str, Any]) -> None:
    """A default is left out, unless the user has spelt it out."""
    written = plain_keys(table.unwrap())
    for key, value in values.items():
        if written.get(key, defaults.get(key)) != value:
            put(table, (key,), None if value == defaults.get(key) else value)


def _write_inline(fleet: Any, before: Mapping[str, Any], now: Mapping[str, Any]) -> None:
    if value_in(fleet, "boats") is None:
        put(fleet, ("boats",), [])
    array = value_in(fleet, "boats")
    written = dict(zip(before, array, strict=True))
    tables = [written.get(boat, tomlkit.inline_table()) for boat in now]
    for table, values in zip(tables, now.values(), strict=True):
        _update(table, values, _NO_ORDERS)
    edit_list(array, [table.unwrap() for table in tables], list(before), list(now))


def with_level(text: str, draft: Draft, ids: BoatIds) -> str:
    """Add a draft's types and `boats` to a text that has none."""
    plain: Draft = draft | {NAMED: {}} | {side: draft[side] | {"boats": []} for side in SIDES}
    paths = [(NAMED, name) for name in draft[NAMED]] + [(side, "boats") for side in SIDES]
    writer = FleetWriter(text, plain, draft, {}, {})
    writer.write(paths, {side: ids[side][: len(draft[side]["at"])] for side in SIDES}, ids)
    return writer.sections.text()
