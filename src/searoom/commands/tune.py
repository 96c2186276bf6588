"""`searoom tune`: find the parameters that score best in the user's own game."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from searoom._files import PathLike
from searoom._words import followed_by, name_of
from searoom.commands.report import write_report
from searoom.errors import InputError, UserCodeError
from searoom.evolution.method import Matches, Outcomes
from searoom.reports.intervals import MeanScore
from searoom.reports.summary import TuneVerdict, failures_note
from searoom.runs.folders import OLD_PROGRAM_LOG, PROGRAM_LOG, RUN_FILES, run_folder
from searoom.runs.metadata import RunMetadata
from searoom.runs.own_code import new_run, reference_to
from searoom.runs.progress import Listener, Progress, listening
from searoom.runs.shell import command_line
from searoom.runs.store import RunStore
from searoom.training.arguments import MAX_GAMES, checked_games, checked_seconds, checked_timeout
from searoom.training.champions import write_champion
from searoom.training.earlier_results import Start, genes_to_tune
from searoom.training.gene_files import write_tuned_copy
from searoom.training.methods import MethodLike, MethodSpec
from searoom.training.program import Program, SecondAnswerError
from searoom.training.rechecking import Recheck
from searoom.training.scorers import Scorers, open_scorers
from searoom.training.scoring import Score, as_outcomes, players_of
from searoom.training.study import METHODS, Genes, Study
from searoom.training.trainer import Task, resumable
from searoom.training.tuning_trainer import TuningTrainer
from searoom.training.tuning_verdict import final_verdict

GAMES = 2000
# In seconds. A function has none, as only then can it run in the caller's process.
PROGRAM_TIMEOUT = 600.0


@dataclass(frozen=True)
class TuneResult:
    run: Path  # the folder
    parameters: dict[str, Any]  # the best, as plain JSON values
    score: MeanScore  # theirs, on seeds that the search never saw
    # Of the genes' defaults or middles, on the same seeds. None if their games all fail.
    untuned_score: MeanScore | None
    games: int
    digest: str  # a hash of every training score, in order
    # Failed games: of the "search", and of the "tuned" and the "untuned" on the fresh seeds.
    failed: dict[str, int] = dataclasses.field(default_factory=dict)
    file: Path | None = None  # a copy of the genes' file, with the best parameters
    gain: MeanScore | None = None  # over the untuned, seed by seed; None if any failed, or for two

    @property
    def failures_note(self) -> str:
        return failures_note(self.games, self.failed)


def tune(
    genes: Genes | PathLike,
    score: Score | Program,
    *,
    games: int | None = None,
    minutes: float | None = None,
    timeout: float | None = None,
    start: Start | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    method: MethodLike = "default",
    settings: Mapping[str, Any] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Listener | bool = True,
) -> TuneResult:
    """Search `genes` (a list, a tree or a file) for the highest `score(parameters, seed)`.

    A function `score(first, second, seed)` plays two candidates and returns the first's lead.
    The search plays `games` games or for `minutes`, on `workers` processes (by default one for
    each core). Then it measures the result on fresh seeds. A game may take `timeout` seconds.

    A score must be within ±10¹⁰⁰. The fresh seeds are a twentieth of `games`, from 8 to 500.

    Lambdas and notebook functions work, and a script needs no `__main__` guard. What the function
    changes in a worker's process is not seen in yours. With a `timeout`, even `workers=1` uses a
    new process, and a cluster is refused. With none, a slow game is waited for, and named.

    When `minutes` are up, games that were already handed out still count. The result is exactly
    that of a run of as many games. A run that was stopped resumes with the time that it had left.

    `start` is a run's folder, its `champion.json`, a file of genes or a player, or a dict of
    values. They become the first candidate and the "untuned" parameters. A new gene keeps its
    default, as does a choice whose option is gone. A value out of range moves to the nearest end.
    """
    genes, origin, file = genes_to_tune(genes, start)
    stored: dict[str, Any] = {"file": file}
    method_spec = MethodSpec.find(method, METHODS)
    study = Study(genes, _players_of(score), method_spec, settings or {}, seed, origin)
    if isinstance(score, Program):
        name, stored["program"] = (file or score).name, score.name
    else:
        name, stored["function"] = name_of(score), reference_to(score)
    written = [*RUN_FILES, *([PROGRAM_LOG, OLD_PROGRAM_LOG] if "program" in stored else [])]
    if minutes is not None:
        stored["seconds_left"] = checked_seconds(minutes)
    if timeout is not None:
        stored["timeout"] = checked_timeout(timeout)
    budget = (GAMES if minutes is None else MAX_GAMES) if games is None else checked_games(games)
    metadata = study.metadata(f"Tuning “{name}”", budget, **stored)
    code = {"score": score, "method": method_spec.function}
    with (
        open_scorers(score, workers, scheduler, _timeout(metadata, score)) as scorers,
        new_run(run_folder(out, name, written), metadata, code) as store,
    ):
        return _carry_on(study, score, store, scorers, progress)


def resume_tuning(
    store: RunStore,
    code: Mapping[str, Any],
    workers: int | None,
    scheduler: str | None,
    progress: Listener | bool,
) -> TuneResult:
    metadata, score = store.metadata(), code["score"]
    if metadata.has_doubtful_score:
        raise InputError(f"The program once answered a request twice. {_why_no_resume(store)}")
    if _players_of(score) != metadata.players:
        raise InputError(
            f"score: {store.folder} needs a function of {metadata.players + 1} arguments."
        )
    study = Study.from_metadata(metadata, MethodSpec(metadata.method, code.get("method")))
    with open_scorers(score, workers, scheduler, _timeout(metadata, score)) as scorers:
        return _carry_on(study, score, store, scorers, progress)


def _why_no_resume(store: RunStore) -> str:
    start = f" To begin at this one's best, add --from {store.folder}."
    return (
        f"So {store.folder} may hold a false score, and cannot go on. Mend the program, and start "
        f"a new run in another folder.{start if store.metadata().games else ''}"
    )


def _players_of(score: Score | Program) -> int:
    return 1 if isinstance(score, Program) else players_of(score)


def _timeout(metadata: RunMetadata, score: Score | Program) -> float:
    return metadata.timeout or (PROGRAM_TIMEOUT if isinstance(score, Program) else math.inf)


def _carry_on(
    study: Study,
    score: Score | Program,
    store: RunStore,
    scorers: Scorers,
    progress: Listener | bool,
) -> TuneResult:
    scorers.keep_log_in(store.folder)
    command = ["--", *score.command] if isinstance(score, Program) else []
    with resumable(store, *command), listening(progress) as tell:
        try:
            _search(study, store, scorers, "program" if command else "function", tell)
            verdict = _verdict(study, store, scorers, tell)
        except SecondAnswerError as error:
            store.update(has_doubtful_score=True)
            store.commit()
            error.args = (f"{error} {_why_no_resume(store)}",)
            raise
        except UserCodeError as error:
            log = f"Its parameters and output are in {scorers.log.path}. " if scorers.log else ""
            how = f"go on with: {command_line('resume', store.folder, *command)}"
            how = how if command else f"resume {store.folder}."
            error.args = (followed_by(str(error), f"{log}Mend it, then {how}"),)
            raise
        metadata = store.metadata()
        file, best = metadata.file, metadata.champion
        copy = write_tuned_copy(store.folder, file, best) if file else None
        write_report([store], store.folder, study.log)
    tuned, untuned = verdict.scores["tuned"], verdict.scores.get("untuned")
    failed = {"search": metadata.failed, "tuned": 0, "untuned": 0} | verdict.failed
    return TuneResult(
        store.folder,
        best,
        tuned,
        untuned,
        metadata.games,
        metadata.digest,
        failed,
        copy,
        verdict.gain,
    )


def _search(study: Study, store: RunStore, scorers: Scorers, kind: str, tell: Listener) -> None:
    def least_batch() -> int:
        return 2 * scorers.count

    def task(matches: Matches) -> Task:
        wait = scorers.start(study.candidates(matches))
        return matches, lambda: as_outcomes(wait())

    def start(matches: Matches) -> list[Task]:
        """A batch this small means slow games, so each is stored as soon as it can be."""
        if len(matches) > least_batch():
            return [task(matches)]
        return [task(matches.part(index, index + 1)) for index in range(len(matches))]

    def replay(games: Sequence[Matches]) -> Outcomes:
        tell(Progress(0, len(games), "checking that stored games still score the same"))
        candidates = [candidate for game in games for candidate in study.candidates(game)]
        return as_outcomes(scorers.start(candidates)())

    recheck = Recheck(replay, lambda told: told["score"], f"{store.folder}: the {kind}")
    TuningTrainer(study, store, scorers.failures, recheck).train(start, least_batch, tell)


def _verdict(study: Study, store: RunStore, scorers: Scorers, tell: Listener) -> TuneVerdict:
    metadata, scorers.stops_if_most_fail = store.metadata(), False
    write_champion(store, metadata.champion)
    if metadata.verdict and (metadata.failed or any(metadata.verdict.get("failed", {}).values())):
        return TuneVerdict.from_json(metadata.verdict)  # or its failed games would be played again
    verdict = final_verdict(study, store, scorers, tell)
    write_champion(store, store.metadata().champion)
    store.update(verdict=dataclasses.asdict(verdict))
    store.commit()
    return verdict
