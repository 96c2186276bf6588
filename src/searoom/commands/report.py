"""`searoom report`: a page of curves for one run or several, with the data as CSV."""

import contextlib
import itertools
import json
import os
import zlib
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from searoom._files import PathLike
from searoom.errors import InputError, StorageError
from searoom.reports.benchmarks import benchmarks_table, progressions
from searoom.reports.candidates import CandidateLog, candidates_table
from searoom.reports.comparison import MethodFigures, comparisons, method_figures
from searoom.reports.curves import curves_table, smoothed
from searoom.reports.explanation import Explanation
from searoom.reports.summary import Checkpoint, RunSummary, TuneVerdict, Verdict
from searoom.runs.folders import BENCHMARKS, CANDIDATES, CURVES, GALLERY, PRUNED, REPLAY, REPORT
from searoom.runs.outputs import Outputs, announce, keep_as
from searoom.runs.store import FILE_NAME, RunStore
from searoom.training.past_candidates import UnknownCandidatesError, replayed_log

if TYPE_CHECKING:
    from searoom.reports.importance import GeneEffects

MAX_RUNS = 200
COMPARISON = "comparison.csv"


@dataclass(frozen=True)
class ReportedRun:
    name: str
    scenario: str
    method: str
    seed: int
    games: int
    measure: str  # what the history's rates are
    history: list[Checkpoint]  # the last is the champion's; empty until that has been judged
    family: str | None = None
    steps: int | None = None  # in a game that counts them

    @classmethod
    def of(cls, run: RunSummary) -> Self:
        return cls(
            run.name,
            run.scenario,
            run.method,
            run.seed,
            run.games,
            run.measure,
            run.history,
            run.family,
            run.steps,
        )


@dataclass(frozen=True)
class ReportResult:
    page: Path
    table: Path  # the CSV of generations
    runs: list[ReportedRun]
    comparison: list[MethodFigures]  # empty unless two judged runs share their scenarios
    comparison_table: Path | None  # the same as CSV


def report(*runs: PathLike, out: PathLike | None = None) -> ReportResult:
    """Write a report into `out`: by default the run's own folder, or `report/` for several."""
    if not 1 <= len(runs) <= MAX_RUNS:
        raise InputError(f"A report takes 1 to {MAX_RUNS} runs; {len(runs)} were given.")
    with contextlib.ExitStack() as stack:
        stores = [stack.enter_context(RunStore.open(Path(run))) for run in runs]
        default = stores[0].folder if len(runs) == 1 else Path("report")
        return write_report(stores, default if out is None else Path(out))


def write_report(
    stores: Sequence[RunStore], folder: Path, log: CandidateLog | None = None
) -> ReportResult:
    """The `log` of a tuning run saves working out its candidates again."""
    from searoom.reports.report import render_report

    is_own_folder = len(stores) == 1 and folder.resolve() == stores[0].folder.resolve()
    if not is_own_folder and os.path.lexists(folder / FILE_NAME):
        raise InputError(f"{folder} is a run's folder, with its own report. Choose another --out.")
    outputs = Outputs(folder, "" if is_own_folder else _subject(stores))
    names = short_names([store.folder.resolve() for store in stores], [s.folder for s in stores])
    runs = [_summary(store, name) for store, name in zip(stores, names, strict=True)]
    outputs.write_csv(CURVES, curves_table(zip(runs, map(RunStore.curves, stores), strict=True)))
    pages = {"Watch the champion": REPLAY, "The gallery of tactics": GALLERY}
    links = {
        words: page for words, page in pages.items() if is_own_folder and (folder / page).exists()
    }
    if len(runs) == 1 and runs[0].verdict:
        links |= write_pruned(runs[0].explanation, outputs)
    links["Every generation as CSV"] = CURVES
    if firsts := [first for store in stores for first in itertools.islice(store.benchmarks(), 1)]:
        kinds = list(dict.fromkeys(kind for first in firsts for kind in first.mix))
        by_run = zip(names, map(RunStore.benchmarks, stores), strict=True)
        outputs.write_csv(BENCHMARKS, benchmarks_table(by_run, kinds))
        links["Every benchmark as CSV"] = BENCHMARKS
    labelled = [_with_family_in_method(run, runs) for run in runs]
    compared = comparisons(labelled)
    if figures := method_figures(compared):
        outputs.write_csv(COMPARISON, [vars(figures[0]).keys(), *map(astuple, figures)])
        links["The comparison as CSV"] = COMPARISON
    benchmarks = progressions(stores[0].benchmarks(), runs[0].games) if len(runs) == 1 else {}
    is_lone_tuning = len(runs) == 1 and runs[0].parameters is not None
    effects = _report_genes(stores[0], log, outputs, links) if is_lone_tuning else None
    outputs.write_text(REPORT, render_report(labelled, compared, benchmarks, links, effects))
    reported, table = list(map(ReportedRun.of, runs)), folder / COMPARISON if figures else None
    return ReportResult(folder / REPORT, folder / CURVES, reported, figures, table)


def write_pruned(explanation: Explanation | None, outputs: Outputs) -> dict[str, str]:
    """Return a link to the file. An earlier champion's must not pass for this one's."""
    if explanation and explanation.pruned:
        outputs.write_json(PRUNED, explanation.pruned.document)
        return {"The pruned player": PRUNED}
    if outputs.is_unchanged(PRUNED):
        path = outputs.folder / PRUNED
        announce(path, "is out of date", keep_as(path, path.with_stem(f"{path.stem}.earlier")))
    return {}


def _report_genes(
    store: RunStore, log: CandidateLog | None, outputs: Outputs, links: dict[str, str]
) -> "GeneEffects | str":
    """Write and link the candidates' CSV. Return the genes' effects, or why they are unknown."""
    from searoom.reports.importance import gene_effects

    try:
        candidates = (log or replayed_log(store)).candidates()
    except UnknownCandidatesError as error:
        return str(error)
    outputs.write_csv(CANDIDATES, candidates_table(candidates))
    links["Candidates as CSV"] = CANDIDATES
    return gene_effects(candidates)


def _with_family_in_method(run: RunSummary, runs: Sequence[RunSummary]) -> RunSummary:
    """Each family has its own "default", so where several are compared the name says whose."""
    families = {other.family for other in runs if other.problem == run.problem} - {None}
    has_several = len(families) > 1 and run.family is not None
    return replace(run, method=f"{run.family} {run.method}") if has_several else run


def _subject(stores: Sequence[RunStore]) -> str:
    """Tell which runs a report is about, wherever they are moved. One with no id has its path."""
    folders = [(store.folder.resolve(), store.metadata().id) for store in stores]
    return json.dumps(sorted(f"{folder.name} {run_id or folder}" for folder, run_id in folders))


def short_names(paths: Sequence[Path], given: Sequence[object]) -> list[str]:
    """Use last names alone if that tells them apart: a shared page should show no paths."""
    names = [path.name for path in paths]
    return names if all(names) and len(set(names)) == len(names) else list(map(str, given))


def _label(path: str, document: object) -> str:
    """Two files may have one name, so their contents tell them apart."""
    name = Path(path).name
    return f"{name}#{zlib.crc32(json.dumps(document).encode()):08x}" if document else name


def _summary(store: RunStore, name: str) -> RunSummary:
    metadata, generations = store.metadata(), store.generation_count()
    start, rivals = metadata.start, [_label(one.name, one.document) for one in metadata.rivals]
    players = {"against": ",".join(rivals), "from": start and _label(start.name, start.sides)}
    is_tuning = metadata.kind == "tune"
    sides, read = metadata.sides, TuneVerdict.from_json if is_tuning else Verdict.from_json
    try:
        verdict = read(metadata.verdict) if metadata.verdict else None
    except (KeyError, TypeError, AttributeError, ValueError):
        raise StorageError(f"{store.path}: the verdict is damaged. Resume the run.") from None
    return RunSummary(
        name=name,
        scenario=metadata.title,
        method=metadata.method,
        settings=metadata.settings | {key: label for key, label in players.items() if label},
        seed=metadata.seed,
        games=metadata.games,
        budget=metadata.budget,
        generations=generations,
        verdict=verdict,
        parameters=metadata.champion if is_tuning else None,
        curves=[
            smoothed((row for row in store.curves() if row[-1] == side), generations // len(sides))
            for side in range(len(sides))
        ],
        problem=json.dumps([metadata.title, _in_any_order(metadata.scenarios), metadata.genes]),
        seats=metadata.players,
        sides=sides,
        score_name=metadata.score_name,
        family=None if is_tuning else metadata.family or metadata.champion.get("player"),
        steps=store.steps(),
        is_timed=metadata.seconds_left is not None,
        failed=metadata.failed,
    )


def _in_any_order(scenarios: object) -> str:
    """The order of a scenario's keys is not the same in every version, and means nothing."""
    return json.dumps(scenarios, sort_keys=True)
