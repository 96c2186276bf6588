"""`searoom reproduce`: run a paper's experiments, and judge its claims."""

import dataclasses
import os
import pkgutil
from dataclasses import dataclass
from pathlib import Path

from searoom._files import PathLike, plain_name, read_json, write_json
from searoom.arena.registry import game_class
from searoom.errors import InputError, suggestion
from searoom.papers.claims import Claim
from searoom.papers.findings import PAGE, write_findings
from searoom.runs.progress import Listener, listening
from searoom.runs.workers import worker_count

FORMAT = 1
# Raised whenever the scenarios, seeds or settings of the experiments change.
EXPERIMENTS_VERSION = 2
MANIFEST = "reproduction.json"
TOO_FEW = "A quick run has too few games for these verdicts to mean anything."
# Each paper's game, and the function that reproduces it.
PAPERS = {
    "tactics": ("flag", "searoom.papers.tactics:reproduce_tactics"),
    "strategy": ("lagoon", "searoom.papers.strategy:reproduce_strategy"),
}


@dataclass(frozen=True)
class Reproduction:
    paper: str
    quick: bool
    folder: Path
    page: Path
    claims: list[Claim]


def reproduce(
    paper: str,
    *,
    quick: bool = False,
    out: PathLike | None = None,
    workers: int | None = None,
    progress: Listener | bool = True,
) -> Reproduction:
    """Reproduce the paper "tactics" or "strategy" in the folder `out`, or go on with it there.

    `quick` runs every step on so few games that the verdicts mean nothing.
    """
    paper, workers = plain_name(paper), worker_count(workers)
    if not isinstance(paper, str) or paper not in PAPERS:
        raise InputError(f"{paper!r:.40} is not a paper. {suggestion(str(paper), PAPERS)}")
    game, function = PAPERS[paper]
    folder = Path(out or Path("reproductions", f"{paper}-quick" if quick else paper))
    versions = {"rules": game_class(game).info.rules_version, "experiments": EXPERIMENTS_VERSION}
    _claim_folder(folder, {"format": FORMAT, "paper": paper, "quick": bool(quick)} | versions)
    try:
        with listening(progress) as tell:
            findings = pkgutil.resolve_name(function)(folder, quick, workers, tell)
        if quick:
            findings = dataclasses.replace(findings, method=f"{TOO_FEW} {findings.method}")
        write_findings(findings, folder)
    except KeyboardInterrupt as stop:
        stop.__notes__ = ["Give the same command again to go on."]
        raise
    return Reproduction(paper, bool(quick), folder, folder / PAGE, findings.claims)


def _claim_folder(folder: Path, manifest: dict[str, object]) -> None:
    if os.path.isfile(folder / MANIFEST):
        if read_json(folder / MANIFEST) != manifest:
            raise InputError(
                f"{folder} holds a reproduction of another paper, size or version of searoom. "
                "Choose another --out."
            )
    elif os.path.isdir(folder) and any(folder.glob("[!.]*")):
        raise InputError(f"{folder} holds files that might be replaced. Choose another --out.")
    else:
        write_json(folder / MANIFEST, manifest)
