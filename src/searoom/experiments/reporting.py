"""`searoom report`: a page of curves for one run or several, with the data as CSV."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from searoom._files import replacing, write_text
from searoom.analysis.curves import smoothed, write_csv
from searoom.analysis.summary import RunSummary, TuneVerdict, Verdict
from searoom.errors import InputError
from searoom.experiments.arguments import PathLike
from searoom.experiments.folders import CURVES, REPLAY, REPORT
from searoom.runs.store import RunStore

MAX_RUNS = 200


@dataclass(frozen=True)
class ReportResult:
    page: Path
    table: Path  # the CSV


def report(*runs: PathLike, out: PathLike | None = None) -> ReportResult:
    """Write a report into `out`: by default the run's own folder, or `report/` for several."""
    if not 1 <= len(runs) <= MAX_RUNS:
        raise InputError(f"A report takes 1 to {MAX_RUNS} runs; {len(runs)} were given.")
    with contextlib.ExitStack() as stack:
        stores = [stack.enter_context(RunStore.open(Path(run))) for run in runs]
        default = stores[0].folder if len(runs) == 1 else Path("report")
        return write_report(stores, default if out is None else Path(out))


def write_report(stores: Sequence[RunStore], folder: Path) -> ReportResult:
    from searoom.analysis.report import render_report

    result = ReportResult(folder / REPORT, folder / CURVES)
    names = _short_names([store.folder for store in stores])
    runs = [_summary(store, name) for store, name in zip(stores, names, strict=True)]
    with replacing(result.table) as file:
        write_csv(file, [(run, store.curves()) for run, store in zip(runs, stores, strict=True)])
    has_replay = len(stores) == 1 and folder == stores[0].folder and (folder / REPLAY).exists()
    write_text(result.page, render_report(runs, CURVES, REPLAY if has_replay else None))
    return result


def _short_names(folders: Sequence[Path]) -> list[str]:
    """Name runs by their folders alone if that tells them apart: a shared page shows no paths."""
    names = [folder.resolve().name for folder in folders]
    return names if len(set(names)) == len(names) else [str(folder) for folder in folders]


def _summary(store: RunStore, name: str) -> RunSummary:
    facts, generations = store.facts(), store.generation_count()
    is_tuning = facts["kind"] == "tune"
    verdict = TuneVerdict if is_tuning else Verdict
    return RunSummary(
        name=name,
        scenario=facts["title"],
        method=facts["method"],
        settings=facts["settings"],
        seed=facts["seed"],
        games=facts["games"],
        budget=facts["budget"],
        generations=generations,
        verdict=verdict.from_json(facts["verdict"]) if facts["verdict"] else None,
        parameters=facts["champion"] if is_tuning else None,
        curves=smoothed(store.curves(), generations),
    )
