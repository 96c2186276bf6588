"""Everything that the page may ask for, by name."""

import contextlib
import functools
import hashlib
import json
import os
import re
import secrets
from collections.abc import Callable
from typing import Any, Literal

import pydantic

from searoom.errors import SearoomError
from searoom.studio import archive, drafts, journal, watching
from searoom.studio.drafts import Draft
from searoom.studio.searches import Searches
from searoom.studio.table import Table
from searoom.studio.workspace import Workspace

_PLAYER_FILES = {
    "flag": re.compile(rb'(?is)"boats"\s*:'),
    "lagoon": re.compile(rb'(?i)\A[^{]*\{[^{]*"player"\s*:\s*"imai"'),
}
_checked = pydantic.validate_call(config={"arbitrary_types_allowed": True, "allow_inf_nan": False})

STOPPING_SECONDS = 3

Request = Callable[..., Any]


class Desk:
    def __init__(self, workspace: Workspace, first_draft: Draft | None) -> None:
        self.workspace, self._first_draft = workspace, first_draft
        self.searches, self.table = Searches(workspace), Table(workspace)
        self._launch = secrets.token_hex(8)
        of_files: dict[str, Request] = {
            "scenarios": drafts.scenario_names,
            "open": drafts.open_draft,
            "review": drafts.review,
            "runs": archive.list_runs,
            "run": archive.describe_run,
            "generation": archive.generation_cast,
            "watch": watching.watch,
            "retry": watching.retry,
            "games": journal.past_games,
        }
        searches, table = self.searches, self.table
        own: list[Request] = [self.hello, self.save_scenario, self.save_player, self.opponents]
        # These run on other threads.
        self.chores: dict[str, Request] = {
            **{name: functools.partial(_checked(f), workspace) for name, f in of_files.items()},
            **{method.__name__: _checked(method) for method in own},
            "search": _checked(searches.start),
            "resume": _checked(searches.resume),
            "stop": _checked(searches.stop),
            "status": _checked(searches.status),
        }
        # These are told which page asks.
        moves = "start", "attend", "order", "pace", "show_mind", "resign"
        self.moves: dict[str, Request] = {name: _checked(getattr(table, name)) for name in moves}

    def close(self) -> None:
        try:
            self.table.close()
        finally:
            self.searches.close(STOPPING_SECONDS)

    def hello(self) -> dict[str, Any]:
        """The browser keeps a draft for each folder, and takes a named scenario once a launch."""
        folder = hashlib.sha256(os.fsencode(self.workspace.root)).hexdigest()[:16]
        return {"folder": folder, "launch": self._launch, "draft": self._first_draft}

    def save_scenario(self, name: str, draft: Draft, overwrite: bool = False) -> str:
        return self.workspace.save(name, ".toml", drafts.as_toml(draft), overwrite)

    def save_player(self, name: str, player: dict[str, Any], overwrite: bool = False) -> str:
        return self.workspace.save(name, ".json", json.dumps(player, indent=2) + "\n", overwrite)

    def opponents(self, scenario: Draft, seat: Literal[0, 1]) -> dict[str, str]:
        """Return those who can play against this seat, with a line about each."""
        workspace, game = self.workspace, self.workspace.game(scenario)
        runs = [run["run"] for run in archive.list_runs(workspace) if run["game"] == game.kind]
        files = workspace.files(".json", _PLAYER_FILES[game.kind])
        found = dict.fromkeys(runs, "This run's champion.") | dict.fromkeys(
            files, "A player's file."
        )
        able = dict(game.players)
        for name, about in found.items():
            with contextlib.suppress(SearoomError):
                workspace.player(game, name).seated(game, 1 - seat)
                able[name] = about
        return able
