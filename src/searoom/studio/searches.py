"""The studio's one search. It runs beside the server, so it outlives the page that began it."""

import functools
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from searoom._files import write_text
from searoom.arena.game import check_playable
from searoom.commands.evolve import evolve, full_budget
from searoom.commands.explore import explore
from searoom.commands.harden import LEAST_GAMES, placements_of
from searoom.commands.resume import resume
from searoom.errors import InputError, SearoomError
from searoom.runs.folders import new_folder
from searoom.runs.progress import Progress
from searoom.runs.shell import command_line
from searoom.studio import hardenings
from searoom.studio.adapters import places_of
from searoom.studio.adapters.interface import Draft
from searoom.studio.drafts import SEARCHED, as_toml, normalised
from searoom.studio.run_links import Identity, Layout, Record, write_record
from searoom.studio.saving import Origin
from searoom.studio.workspace import RUNS, Workspace
from searoom.training.arguments import MAX_GAMES


class _StoppedError(Exception):
    """Raised from the listener, which is told only after a commit."""


class Searches:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._lock = workspace, threading.Lock()
        self._thread: threading.Thread | None = None
        self._stopping = threading.Event()
        self._run, self._progress, self._error = "", Progress(0, 0), ""

    def status(self) -> dict[str, Any]:
        return {
            "run": self._run,
            "is_running": self._thread is not None and self._thread.is_alive(),
            "games": self._progress.games,
            "budget": self._progress.budget,
            "note": self._progress.note,
            "error": self._error,
        }

    def start(
        self,
        draft: Draft,
        how: Literal["explore", "evolve"],
        against: str | None = None,
        identity: Identity | None = None,
        origin: Origin | None = None,
    ) -> str:
        game = self._workspace.game(draft)
        check_playable([game], game.info.default_jitter)
        if against is not None and against not in game.info.built_in_players:
            raise InputError(f"{against!r:.60} is not a built-in player.")
        record = identity and self._record(identity, origin)
        with self._lock:
            folder = self._new_folder(game.name, normalised(self._workspace, draft))
            if record:
                write_record(folder, record)
            search = (
                functools.partial(explore, against=against)
                if how == "explore"
                else functools.partial(evolve, games=full_budget(game))
            )
            return self._begin(folder, functools.partial(search, folder / SEARCHED, out=folder))

    def harden(
        self,
        draft: Draft,
        identity: Identity,
        games: Annotated[int, Field(ge=LEAST_GAMES, le=MAX_GAMES)] | None = None,
        origin: Origin | None = None,
    ) -> str:
        workspace, game = self._workspace, self._workspace.game(draft)
        placements_of(game)  # so that a refusal leaves no folder
        searched = normalised(workspace, draft)
        begun = hardenings.Hardening(record=self._record(identity, origin), searched=searched)
        with self._lock:
            folder = self._new_folder(f"{game.name} hardened", searched)
            begun.write(folder)
            search = functools.partial(hardenings.carry_out, workspace, folder, begun, games)
            return self._begin(folder, search)

    def _new_folder(self, title: str, searched: Draft) -> Path:
        self._check_idle()
        folder = new_folder(self._workspace.stem_for(RUNS, title))
        write_text(folder / SEARCHED, as_toml(searched))
        return folder

    def _record(self, identity: Identity, origin: Origin | None) -> Record:
        files = {}
        if origin:
            at = places_of(normalised(self._workspace, origin.draft))
            files[origin.name] = Layout(boats=origin.boats, at=at)
        return Record(drawing=identity.drawing, boats=identity.boats, files=files)

    def resume(self, run: str) -> str:
        """Finish a run, or give a finished one as many games again."""
        with self._workspace.open_run(run) as store:
            metadata, folder = store.metadata(), store.folder
        if metadata.references:
            command = command_line("resume", Path(run))
            raise InputError(f"{run} uses code of your own. Go on by: {command}")
        games = list(map(self._workspace.game, metadata.scenarios))
        check_playable(games, max(metadata.settings.get("jitter", 0), games[0].info.default_jitter))
        budget = 2 * metadata.games if metadata.is_finished else None
        with self._lock:
            self._check_idle()
            return self._begin(folder, functools.partial(resume, folder, games=budget))

    def stop(self) -> None:
        self._stopping.set()

    def close(self, seconds: float) -> None:
        self.stop()
        if self._thread:
            self._thread.join(seconds)

    def _check_idle(self) -> None:
        if self.status()["is_running"]:
            raise InputError(f"{self._run} is still running. Stop it first.")

    def _begin(self, folder: Path, search: Callable[..., object]) -> str:
        self._run, self._progress, self._error = self._workspace.name(folder), Progress(0, 0), ""
        self._stopping.clear()
        self._thread = threading.Thread(target=self._carry_out, args=(search,), daemon=True)
        self._thread.start()
        return self._run

    def _carry_out(self, search: Callable[..., object]) -> None:
        try:
            search(progress=self._listen)
        except _StoppedError:
            pass
        except SearoomError as error:
            self._error = str(error)
        except Exception as error:
            traceback.print_exc()
            self._error = f"The search failed: {error!r}"

    def _listen(self, at: Progress) -> None:
        self._progress = at
        if self._stopping.is_set():
            raise _StoppedError
