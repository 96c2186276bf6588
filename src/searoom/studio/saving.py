"""Save a drawing by making its edits, and no others, in the file that it came from."""

import contextlib
import copy
import os
import stat
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pydantic
import tomlkit

from searoom._files import named_file, write_text
from searoom.errors import InputError
from searoom.games.sea.layout import land_file
from searoom.studio import drafts
from searoom.studio.adapters import ADAPTERS, FleetAdapter, places_of
from searoom.studio.adapters.interface import BoatIds, Comments, Draft, Removed, Source
from searoom.studio.run_links import Layout, recognised
from searoom.studio.toml_editing import key_in, put, put_rows, value_in
from searoom.studio.toml_sections import NAMED, KeyPath
from searoom.studio.workspace import ExistsError, Workspace

BYTE_ORDER_MARK = "\ufeff"


class Origin(pydantic.BaseModel):
    """What was opened or last saved, as it was then."""

    name: str
    draft: Draft
    boats: BoatIds
    comments: Comments = {}
    removed: Removed = {}


class Saved(NamedTuple):
    file: str
    draft: Draft  # as the file now reads
    boats: BoatIds
    comments: Comments
    removed: Removed
    is_merged: bool  # with changes that were made to the file meanwhile


def save(
    workspace: Workspace,
    name: str,
    draft: Draft,
    boats: BoatIds,
    origin: Origin | None,
    overwrite: bool,
) -> Saved:
    """Unless `overwrite`, raise an ExistsError that lists all that would be replaced."""
    path, draft = workspace.file_to_write(name, ".toml"), drafts.normalised(workspace, draft)
    source, losses = _source_of(workspace, origin)
    if source and (loss := ADAPTERS[source.draft["game"]].lost_link(source, draft, path)):
        origin, losses = None, [loss]
    if os.path.lexists(path) and (source is None or source.path != path):
        losses.append(f"{workspace.name(path)} exists already.")
    if path.is_file() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        losses.append(f"{workspace.name(path)} is read-only.")
    if origin is None or source is None:
        text, is_merged, comments, removed = drafts.as_toml(draft), False, Comments(), Removed()
        result = drafts.draft_of(tomllib.loads(text), path)
    else:
        before = drafts.normalised(workspace, origin.draft)
        in_file = recognised(Layout(boats=origin.boats, at=places_of(before)), source.draft)
        edit = _Edit(source, before, draft, origin)
        edit.write(in_file, boats)
        result = edit.read_back(path.name)
        edit.relink(workspace, path.parent)
        text, is_merged = edit.text(), source.draft != before
        losses, comments, removed = losses + edit.losses, edit.comments, edit.removed
    if source and source.path == path and not drafts.review(workspace, source.draft)["problems"]:
        problems = drafts.review(workspace, result)["problems"]
        losses += [f"The file will no longer play. {problem['text']}" for problem in problems[:1]]
    if losses and not overwrite:
        raise ExistsError("\n".join(losses))
    write_text(path, text)
    boats = recognised(Layout(boats=boats, at=places_of(draft)), result)
    return Saved(workspace.name(path), result, boats, comments, removed, is_merged)


def _source_of(workspace: Workspace, origin: Origin | None) -> tuple[Source | None, list[str]]:
    """A file that has gone, or no longer reads, is written anew."""
    if origin is None:
        return None, []
    try:
        source = drafts.read_source(workspace, origin.name)
    except InputError as error:
        cause = str(error).replace(f"{workspace.root}{os.sep}", "")
        return None, [f"{cause} So the drawing will be written anew, without the file's comments."]
    return (source if source.draft["game"] == origin.draft.get("game") else None), []


class _Edit:
    """The differences between `before` and `now`, made in the source as it is at this moment."""

    def __init__(self, source: Source, before: Draft, now: Draft, origin: Origin) -> None:
        self._source, self.losses = source, list[str]()
        self.comments, self.removed = origin.comments, origin.removed
        self._adapter = ADAPTERS[source.draft["game"]]
        # What is added to the document has plain line ends.
        self._is_crlf = 0 < source.text.count("\n") == source.text.count("\r\n")
        text = source.text.replace("\r\n", "\n") if self._is_crlf else source.text
        self._text = text.removeprefix(BYTE_ORDER_MARK)
        self._wanted = self._merged(before, now)
        self._paths = set(_differences(source.draft, self._wanted))

    def _merged(self, before: Draft, now: Draft) -> Draft:
        current = self._source.draft
        ours, theirs = set(_differences(before, now)), set(_differences(before, current))
        for keys in self._adapter.together:
            together = [tuple(key.split(".")) for key in keys]
            for paths in (ours, theirs):
                paths.update(together if paths.intersection(together) else ())
        clashes = [path for path in ours & theirs if _at(now, path) != _at(current, path)]
        if clashes:
            self.losses.append(
                f"{', '.join(sorted(map('.'.join, clashes)))} changed in {self._source.path.name} "
                "since it was opened, and here too. The drawing's will replace the file's."
            )
        merged = copy.deepcopy(current)
        for path in ours:
            table = merged
            for key in path[:-1]:
                table = table.setdefault(key, {})
            if path[0] == NAMED and _at(now, path) is None:
                table.pop(path[-1], None)
            elif path[-1] in table or _at(now, path) is not None:
                table[path[-1]] = _at(now, path)
        return merged

    def write(self, boats_before: BoatIds, boats: BoatIds) -> None:
        changed = [key for key in self._adapter.map_keys if (key,) in self._paths]
        others = sorted(self._paths.difference(zip(changed)))
        if isinstance(self._adapter, FleetAdapter):
            inner = [path for path in others if path[1:]]
            self._write_tables(self._adapter, inner, boats_before, boats)
            others = [path for path in others if not path[1:]]
        self._document = tomlkit.parse(self._text)
        for path in others:
            put(self._document, path, _at(self._wanted, path))
        if changed:
            self._write_map(changed)

    def _write_tables(
        self, adapter: FleetAdapter, paths: list[KeyPath], before: BoatIds, boats: BoatIds
    ) -> None:
        """The drawing's ids do not fit a side whose boats are an editor's."""
        current, wanted = self._source.draft, self._wanted
        guessed = recognised(Layout(boats=before, at=places_of(current)), wanted)
        now = {
            side: boats[side] if len(set(boats.get(side, ()))) == len(ids) > 0 else ids
            for side, ids in guessed.items()
        }
        writer = adapter.writer(self._text, current, wanted, self.comments, self.removed)
        writer.write(paths, before, now)
        self._text = writer.sections.text()
        self.comments, self.removed = writer.comments, writer.removed

    def _write_map(self, changed: list[str]) -> None:
        document = self._document
        values, losses = self._adapter.edit_map(self._source, self._wanted, changed)
        for key, loss in losses.items():
            self.losses.append(loss)
            put(document, (key,), None)
        if "land" in values:
            self._write_land(values.pop("land"))
        if value_in(document, "land") is not None and value_in(document, "size") is None:
            values.pop("size", None)
        for key, value in values.items():
            put(document, (key,), value)

    def _write_land(self, rows: list[str]) -> None:
        if link := self._links().get("land"):
            self.losses.append(
                f"The land comes from {link}, which the studio does not paint on. Rows of text "
                f"will replace the link, and {link} stays as it is."
            )
            put(self._document, ("land",), None)
        if link or value_in(self._document, "land") is not None or "#" in "".join(rows):
            put_rows(self._document, "land", rows)

    def _links(self) -> dict[str, str]:
        table = self._document.unwrap()
        land, catalogue = land_file(value_in(table, "land")), value_in(table, "catalogue")
        is_built_in = str(catalogue).strip().lower() in self._adapter.built_in_catalogues
        links = {"land": land and land.file, "catalogue": None if is_built_in else catalogue}
        return {key: name for key, name in links.items() if isinstance(name, str)}

    def read_back(self, name: str) -> Draft:
        """Return the draft that the document now holds. If that is another, write it anew."""
        path = self._source.path.with_name(name)
        with contextlib.suppress(InputError, tomllib.TOMLDecodeError):
            result = drafts.draft_of(tomllib.loads(self._document.as_string()), path)
            written, wanted = map(self._adapter.comparable, (result, self._wanted))
            if not any(_differences(written, wanted)):
                return result
        self.losses.append("The edits do not fit the file's form. It will lose its comments.")
        self._document = tomlkit.parse(drafts.as_toml(self._wanted))
        return drafts.draft_of(self._document.unwrap(), path)

    def relink(self, workspace: Workspace, folder: Path) -> None:
        """Keep the files that the scenario names within its reach from `folder`."""
        home = self._source.path.parent
        for key, name in self._links().items() if folder != home else ():
            linked = named_file(name, home).resolve()
            if not linked.is_relative_to(workspace.root):
                self._take_in(key, name)
            elif not Path(name).is_absolute():
                is_table = isinstance(value_in(self._document, key), Mapping)
                link = Path(os.path.relpath(linked, folder)).as_posix()
                put(self._document, (key, "file") if is_table else (key,), link)

    def _take_in(self, key: str, name: str) -> None:
        self.losses.append(f"{name} is outside the studio's folder. A copy will replace the link.")
        del self._document[key_in(self._document, key)]
        if key == "land":
            put_rows(self._document, key, self._wanted[key])
        else:
            put(self._document, (key,), self._wanted[key])

    def text(self) -> str:
        text = self._document.as_string()
        mark = BYTE_ORDER_MARK if self._source.text.startswith(BYTE_ORDER_MARK) else ""
        return mark + (text.replace("\n", "\r\n") if self._is_crlf else text)


def _differences(one: Any, other: Any, path: KeyPath = ()) -> Iterator[KeyPath]:
    """The catalogue is left out: the studio edits only the `changes` to it. A type is one value."""
    if (isinstance(one, dict) or isinstance(other, dict)) and path[:-1] != (NAMED,):
        one, other = (side if isinstance(side, dict) else {} for side in (one, other))
        for key in {*one, *other} - (set() if path else {"catalogue"}):
            yield from _differences(one.get(key), other.get(key), (*path, key))
    elif one != other:
        yield path


def _at(table: Any, path: KeyPath) -> Any:
    for key in path:
        table = table.get(key) if isinstance(table, dict) else None
    return table
