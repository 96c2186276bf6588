"""Which runs searched a drawing, and which of its boats is which. Each run's folder records it.

A drawing and each of its boats have an id, which lasts through edits. Nothing of this is written
in a scenario's file, so the record also lists the files that hold the drawing. Runs that began
apart have ids of their own, so an opened drawing gets links, which give their boats its ids.
"""

import contextlib
import hashlib
import json
import secrets
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

import pydantic

from searoom._files import read_json, write_json
from searoom.errors import SearoomError
from searoom.games.sea.layout import Point
from searoom.runs.store import FILE_NAME
from searoom.studio.adapters import numbered, places_of
from searoom.studio.adapters.interface import BoatIds, Draft
from searoom.studio.workspace import Workspace

RECORD = "drawing.json"

# By a record's `key`, the boats that its run searched, under the drawing's ids.
Links = dict[str, BoatIds]


class Identity(pydantic.BaseModel):
    drawing: str
    boats: BoatIds
    links: Links = {}


class Layout(pydantic.BaseModel):
    """The boats of a file, as the studio last saw it."""

    boats: BoatIds
    at: dict[str, list[Point]]


class Record(pydantic.BaseModel):
    drawing: str
    boats: BoatIds
    format: Literal[1] = 1
    files: dict[str, Layout] = {}

    @property
    def key(self) -> str:
        return _digest({"drawing": self.drawing, "boats": self.boats})

    def belongs_to(self, identity: Identity) -> bool:
        return self.drawing == identity.drawing or self.key in identity.links

    def boats_under(self, links: Links) -> BoatIds:
        return links.get(self.key, self.boats)


def recognised(layout: Layout, draft: Draft) -> BoatIds:
    """Give ids to the boats of a file that may have been edited since it had `layout`."""
    return {
        side: _recognised_side(layout.boats.get(side, []), layout.at.get(side, []), at)
        for side, at in places_of(draft).items()
    }


def _recognised_side(ids: list[str], before: list[Point], now: list[Point]) -> list[str]:
    """A boat is known by its exact place; or by its number, if none came or went."""
    left = dict(zip(ids, before, strict=False))
    found: list[str | None] = []
    for point in now:
        found.append(next((boat for boat, place in left.items() if place == point), None))
        left.pop(found[-1] or "", None)
    if len(ids) == len(now):
        found = [one or (old if old in left else None) for one, old in zip(found, ids, strict=True)]
    return [one or secrets.token_hex(6) for one in found]


def identify(workspace: Workspace, draft: Draft, file: str) -> Identity:
    """Take the ids from the newest of the drawing's runs, and link all of them."""
    related = _related(workspace, draft, file)
    if not related:
        return Identity(drawing=secrets.token_hex(8), boats=numbered(draft))
    newest, boats = related[0]
    return Identity(drawing=newest.drawing, boats=boats, links=_links(related, boats))


def links_of(workspace: Workspace, draft: Draft, file: str, boats: BoatIds) -> Links:
    return _links(_related(workspace, draft, file), boats)


def _links(related: list[tuple[Record, BoatIds]], boats: BoatIds) -> Links:
    return {record.key: _renamed(record.boats, ids, boats) for record, ids in reversed(related)}


def _related(workspace: Workspace, draft: Draft, file: str) -> list[tuple[Record, BoatIds]]:
    """Return the runs that searched just this or list `file`, and their drawings' other runs.

    With each come the ids that it has for the draft's boats.
    """
    wanted, related, others = None, [], []
    with contextlib.suppress(SearoomError):
        wanted = _digest(workspace.game(draft).document())
    for folder, record in _records(workspace):
        with contextlib.suppress(SearoomError):
            if _digest(_searched(workspace, folder)) == wanted:
                related.append((record, record.boats))
            elif file in record.files:
                related.append((record, recognised(record.files[file], draft)))
            else:
                others.append(record)
    ids = {record.drawing: boats for record, boats in reversed(related)}
    return related + [(record, ids[record.drawing]) for record in others if record.drawing in ids]


def _renamed(boats: BoatIds, old: BoatIds, new: BoatIds) -> BoatIds:
    """A boat that is not among the `old` keeps its id, unless one of the `new` has that."""

    def rename(side: str, boat: str) -> str:
        names = dict(zip(old.get(side, []), new.get(side, []), strict=False))
        return names.get(boat) or (secrets.token_hex(6) if boat in names.values() else boat)

    return {side: [rename(side, boat) for boat in ids] for side, ids in boats.items()}


def runs_of(workspace: Workspace, identity: Identity) -> list[str]:
    """The newest come first."""
    return [workspace.name(at) for at, record in _records(workspace) if record.belongs_to(identity)]


def note_saved(workspace: Workspace, identity: Identity, file: str, draft: Draft) -> None:
    """Tell the drawing's runs that `file` holds it now, and all others that it holds not theirs."""
    for folder, record in _records(workspace):
        files = {name: layout for name, layout in record.files.items() if name != file}
        if record.belongs_to(identity):
            boats = _renamed(identity.boats, record.boats_under(identity.links), record.boats)
            files[file] = Layout(boats=boats, at=places_of(draft))
        if files != record.files:
            write_record(folder, record.model_copy(update={"files": files}))


def write_record(folder: Path, record: Record) -> None:
    write_json(folder / RECORD, record.model_dump(mode="json"))


def record_of(workspace: Workspace, folder: Path) -> Record:
    """A run from the command line has no record, and nor has one whose record is damaged."""
    with contextlib.suppress(SearoomError, pydantic.ValidationError):
        return Record.model_validate(read_json(workspace.path(folder / RECORD)))
    scenario = _searched(workspace, folder)
    return Record(drawing=_digest(scenario), boats=numbered(scenario))


def _records(workspace: Workspace) -> Iterator[tuple[Path, Record]]:
    stores = [folder / FILE_NAME for folder, names in workspace.folders() if FILE_NAME in names]
    for store in sorted(stores, key=lambda path: -path.stat().st_mtime):
        with contextlib.suppress(SearoomError):
            yield store.parent, record_of(workspace, store.parent)


def _searched(workspace: Workspace, folder: Path) -> dict[str, Any]:
    with workspace.open_run(workspace.name(folder)) as store:
        return next(iter(store.metadata().scenarios), {})


def _digest(scenario: Mapping[str, Any]) -> str:
    """Without the name, which may be only the file's."""
    text = json.dumps({**scenario, "name": ""}, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]
