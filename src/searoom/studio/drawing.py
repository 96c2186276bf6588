"""What the drawing screen may ask for."""

import hashlib
import os
import secrets
import threading
from collections.abc import Callable
from typing import Any

from searoom.arena.registry import is_tiled
from searoom.studio import drafts, hardenings, retrying, run_links, saving
from searoom.studio.adapters import ADAPTERS
from searoom.studio.adapters.interface import Draft
from searoom.studio.run_links import Identity
from searoom.studio.saving import Origin
from searoom.studio.searches import Searches
from searoom.studio.warming import Warmer
from searoom.studio.workspace import Workspace


class Drawing:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._launch, self.searches = secrets.token_hex(8), Searches(workspace)
        self._saving, self._warmer = threading.Lock(), Warmer(workspace)
        # Each of the first takes the workspace before the request's own terms.
        self.of_files: dict[str, Callable[..., Any]] = {
            "scenarios": drafts.scenario_names,
            "open": drafts.open_draft,
            "open_drawing": open_drawing,
            "runs_of": run_links.runs_of,
            "hardening": hardenings.newest_hardening,
            "findings": retrying.findings,
            "retry": retrying.retry,
            "save_tactics": retrying.save_tactics,
        }
        self.requests: dict[str, Callable[..., Any]] = {
            "hello": self.hello,
            "review": self.review,
            "save_scenario": self.save_scenario,
            "search": self.searches.start,
            "harden": self.searches.harden,
            "resume": self.searches.resume,
            "stop": self.searches.stop,
            "status": self.searches.status,
        }

    def hello(self) -> dict[str, Any]:
        """The browser keeps a draft for each folder, and takes a named scenario once a launch."""
        folder = hashlib.sha256(os.fsencode(self._workspace.root)).hexdigest()[:16]
        return {"folder": folder, "launch": self._launch, "named": self._workspace.named}

    def review(self, draft: Draft) -> dict[str, Any]:
        found = drafts.review(self._workspace, draft)
        if not found["problems"]:
            self._warmer.warm(draft)
        return found

    def save_scenario(
        self,
        name: str,
        draft: Draft,
        identity: Identity | None = None,
        origin: Origin | None = None,
        overwrite: bool = False,
    ) -> dict[str, Any]:
        workspace, identity = self._workspace, identity or Identity(drawing="", boats={})
        with self._saving:
            saved = saving.save(workspace, name, draft, identity.boats, origin, overwrite)
            links = identity.links
            if origin:  # which others may have searched since it was opened
                opened = drafts.normalised(workspace, origin.draft)
                links = run_links.links_of(workspace, opened, origin.name, origin.boats) | links
            now = Identity(drawing=identity.drawing, boats=saved.boats, links=links)
            run_links.note_saved(workspace, now, saved.file, saved.draft)
        return saved._asdict()


def open_drawing(workspace: Workspace, name: str) -> dict[str, Any]:
    """Return a draft with its ids. `file` is where to save it, if it has such a place."""
    source = drafts.read_source(workspace, name)
    is_ours = source.is_users and source.path.is_relative_to(workspace.root)
    is_searched = source.path.name == drafts.SEARCHED and drafts.is_run(source.path.parent)
    file = workspace.name(source.path) if is_ours and not is_searched else ""
    identity = run_links.identify(workspace, source.draft, file)
    is_mirrored = ADAPTERS[source.draft["game"]].is_mirrored(source.scenario)
    # A Tiled map is imported: a save has no file to edit, and writes the whole drawing.
    is_imported = is_tiled(source.path) and not workspace.is_named(name)
    about = {"source": "" if is_imported else name, "file": file, "is_mirrored": is_mirrored}
    return {"draft": source.draft, **about, **identity.model_dump()}
