"""A drawing's runs of `harden`. Each folder records what was searched, and what came of it."""

import contextlib
from pathlib import Path
from typing import Any, Literal

import pydantic

from searoom._files import read_json, write_json
from searoom.commands.harden import harden
from searoom.errors import SearoomError
from searoom.reports.hardening import Judgement
from searoom.reports.intervals import WinRate
from searoom.runs.progress import Listener
from searoom.studio.adapters.interface import Draft
from searoom.studio.drafts import HARDENING, SEARCHED, open_draft
from searoom.studio.run_links import Identity, Record, write_record
from searoom.studio.workspace import RUNS, Workspace
from searoom.training.hardening.folder import HARDENED


class Judged(pydantic.BaseModel):
    win_rate: WinRate
    replay: str  # in the folder


class Verdict(pydantic.BaseModel):
    before: Judged
    after: Judged
    page: str  # in the folder
    is_better: bool
    summary: str


class Hardening(pydantic.BaseModel):
    """It holds the drawings that were judged, since their files may be edited later."""

    record: Record
    searched: Draft
    format: Literal[1] = 1
    placed: Draft | None = None
    verdict: Verdict | None = None

    def write(self, folder: Path) -> None:
        write_json(folder / HARDENING, self.model_dump(mode="json"))


def carry_out(
    workspace: Workspace, folder: Path, begun: Hardening, games: int | None, progress: Listener
) -> None:
    result = harden(folder / SEARCHED, games=games, out=folder, progress=progress)
    verdict = Verdict(
        before=_judged(result.before),
        after=_judged(result.after),
        page=result.page.name,
        is_better=result.is_better,
        summary=result.summary,
    )
    # That judge searched the drawing. Through it, the drawing's file finds its ids again.
    write_record(result.before.run, begun.record)
    placed = open_draft(workspace, workspace.name(result.file))
    begun.model_copy(update={"placed": placed, "verdict": verdict}).write(folder)


def _judged(judgement: Judgement) -> Judged:
    return Judged(win_rate=judgement.win_rate, replay=judgement.replay.name)


def newest_hardening(workspace: Workspace, identity: Identity) -> dict[str, Any] | None:
    """Without a verdict, `placed` is the best so far, if there is one."""
    files = filter(Path.is_file, workspace.path(RUNS).glob(f"*/{HARDENING}"))
    for file in sorted(files, key=lambda path: -path.stat().st_mtime):
        with contextlib.suppress(SearoomError, pydantic.ValidationError):
            found = Hardening.model_validate(read_json(workspace.path(file)))
            if found.record.belongs_to(identity):
                return found.model_dump(mode="json", include={"searched", "verdict"}) | {
                    "run": workspace.name(file.parent),
                    "boats": found.record.boats_under(identity.links),
                    "placed": found.placed or _best_so_far(workspace, file.parent),
                }
    return None


def _best_so_far(workspace: Workspace, folder: Path) -> Draft | None:
    with contextlib.suppress(SearoomError):
        return open_draft(workspace, workspace.name(folder / HARDENED))
    return None
