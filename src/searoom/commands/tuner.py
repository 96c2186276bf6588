"""`searoom.Tuner`: ask and tell, for a game that owns its loop."""

import collections
import contextlib
import json
import math
import threading
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

from searoom._files import PathLike
from searoom._numbers import whole_number
from searoom.commands.report import write_report
from searoom.errors import InputError, UserCodeError
from searoom.evolution.method import Matches
from searoom.runs.folders import run_folder
from searoom.runs.metadata import StoredFile
from searoom.runs.store import FILE_NAME, RunStore
from searoom.training.arguments import checked_timeout
from searoom.training.champions import write_champion
from searoom.training.earlier_results import Start, genes_to_tune
from searoom.training.failures import Attempts, FailureCount
from searoom.training.gene_files import write_tuned_copy
from searoom.training.methods import MethodLike, MethodSpec
from searoom.training.owed import OwedScores
from searoom.training.scoring import Candidate, as_outcomes, checked_score
from searoom.training.study import METHODS, Genes, Study
from searoom.training.tuning_trainer import TuningTrainer


class Tuner(contextlib.AbstractContextManager["Tuner"]):
    """The search of `tune`, driven by you. Close it, or use it in a `with`, to write its files.

    With `resume`, a run that is already in `out` goes on, if it has the same genes and settings.
    Candidates whose scores were never told are then asked for again.

    A game that is never told is handed out again once the search needs its score, under a negative
    `id`. While other scores are owed too, that waits until it has taken longer than any recent
    game. A game that is lost 10 times has failed. With a `timeout`, it has two tries of that many
    seconds. If far more games fail than score, the tuner closes and raises an error.
    """

    def __init__(
        self,
        genes: Genes | PathLike,
        *,
        out: PathLike | None = None,
        resume: bool = False,
        seed: int = 0,
        players: int = 1,
        method: MethodLike = "default",
        settings: Mapping[str, Any] | None = None,
        start: Start | None = None,
        timeout: float | None = None,
    ) -> None:
        players, method_spec = (
            whole_number("players", players, 1, 2),
            MethodSpec.find(method, METHODS),
        )
        self._owed = OwedScores(None if timeout is None else checked_timeout(timeout))
        genes, origin, file = genes_to_tune(genes, start)
        study = Study(genes, players, method_spec, settings or {}, seed, origin)
        self._store, self._study = _open_run(out, study, resume, file)
        self._failures = FailureCount()
        self._asked: collections.deque[Matches] = collections.deque()  # one game each, in order
        self._lock, self._is_open = threading.RLock(), True
        try:
            self._trainer = TuningTrainer(self._study, self._store, self._failures)
            self._trainer.catch_up()
            self._opened = self._store.metadata()
        except BaseException:
            self._store.close()
            raise
        # Told while an earlier game was still owed.
        ahead = self._opened.scores_ahead
        self._ahead = {number: score for number, score in ahead if number >= self._trainer.games}

    @property
    def run(self) -> Path:
        """The run's folder."""
        return self._store.folder

    @property
    def games(self) -> int:
        """How many games have been told, or have failed."""
        with self._lock:
            return self._trainer.games + len(self._ahead)

    @property
    def failed(self) -> int:
        """How many games have been recorded as failed."""
        with self._lock:
            return self._trainer.failed + sum(map(math.isnan, self._ahead.values()))

    @property
    def best(self) -> dict[str, Any]:
        """The best parameters so far."""
        with self._lock:
            if self._trainer.games == self._opened.games:
                return dict(self._opened.champion)
            return self._study.parameters(self._study.method.champions[0])

    def ask(self) -> Candidate | None:
        """Return a game to play; None only while the search waits for scores that you owe it.

        A candidate whose score is overdue comes again under a new id. Its first score counts.
        """
        with self._lock:
            self._check_open()
            while (candidate := self._owed.retry() or self._new_candidate()) is None:
                if (lost := self._owed.give_up()) is None:
                    return self._owed.overdue()
                self._settle(lost, Attempts(None, f"No score came in {self._owed.tries} tries."))
            return candidate

    def _new_candidate(self) -> Candidate | None:
        while len(matches := self._study.method.ask(1)):
            self._asked.append(matches)
            if matches.first not in self._ahead:
                (candidate,) = self._study.candidates(matches)
                self._owed.add(candidate)
                return candidate
            self._record()
        return None

    def tell(self, candidate: Candidate | int, score: float) -> None:
        """Give the score of a candidate, or of its id. Any order gives the same run."""
        with self._lock:
            number, original = self._awaited(candidate)
            score = checked_score(score, original)
            if self._owed.settle(number):
                self._settle(original, Attempts(score))

    def fail(self, candidate: Candidate | int, cause: str = "") -> None:
        """Say that a game gave no score. `ask` hands it out once more, and then it is failed."""
        with self._lock:
            number, original = self._awaited(candidate)
            if self._owed.fail(number):
                self._settle(original, Attempts(None, f"The cause given was {str(cause)!r:.200}."))

    def _awaited(self, candidate: Candidate | int) -> tuple[int, Candidate]:
        self._check_open()
        number = candidate.id if isinstance(candidate, Candidate) else candidate
        original = self._owed.original(number) if isinstance(number, Hashable) else None
        if original is None:
            raise InputError(f"Candidate {number!r} was told already, or was never asked for.")
        return number, original

    def _settle(self, candidate: Candidate, attempts: Attempts) -> None:
        self._failures.note(candidate, attempts)
        if attempts.score is None:
            self._stop_if_most_fail()
        self._ahead[candidate.id] = math.nan if attempts.score is None else attempts.score
        self._record()

    def _stop_if_most_fail(self) -> None:
        """The latest failures are not stored, so that they are played after the mend."""
        try:
            self._failures.check()
        except UserCodeError as error:
            self._is_open = False
            self._ahead = {n: score for n, score in self._ahead.items() if not math.isnan(score)}
            with self._store:
                if not self._trainer.is_failing:
                    self._commit()
            raise UserCodeError(f"{error} Mend it, then open it with resume=True.") from None

    def _record(self) -> None:
        """Pass on the scores that are next in order, and store the others beside the run."""
        while self._asked and self._asked[0].first in self._ahead:
            matches = self._asked.popleft()
            self._trainer.record(matches, as_outcomes([self._ahead.pop(matches.first)]))
        if self._trainer.is_commit_due:
            self._commit()

    def _commit(self) -> None:
        self._store.update(scores_ahead=list(self._ahead.items()))
        self._trainer.commit()

    def close(self) -> None:
        """Store all scores, and write `champion.json` and the report."""
        with self._lock:
            if self._is_open:
                self._is_open = False
                with self._store as store:
                    self._commit()
                    write_champion(store, self.best)
                    if self._opened.file:
                        write_tuned_copy(store.folder, self._opened.file, self.best)
                    write_report([store], store.folder, self._study.log)

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if not self._is_open:
            raise InputError("This Tuner is closed. Open its run again with resume=True.")


def _open_run(
    out: PathLike | None, study: Study, resume: bool, file: StoredFile | None
) -> tuple[RunStore, Study]:
    metadata = study.metadata("Tuning", 0, file=file)
    if resume and out is None:
        raise InputError("resume: needs `out`, the run's folder.")
    if not (resume and out is not None and Path(out, FILE_NAME).exists()):
        if out is not None and Path(out, FILE_NAME).exists():
            raise InputError(f"{out} already holds a run. Pass resume=True, or another `out`.")
        return RunStore.create(run_folder(out, "tuner"), metadata), study
    store = RunStore.open(Path(out), write=True)
    stored = store.metadata()
    # With no method or settings named, a run goes on with the settings that it has.
    is_open_ended = metadata.method == "default" and not metadata.settings
    for key in ("genes", "players", "method", "seed", *([] if is_open_ended else ["settings"])):
        if json.dumps(getattr(stored, key)) != json.dumps(getattr(metadata, key)):
            store.close()
            raise InputError(f"{out}: was begun with other {key}. Use those, or another folder.")
    return store, Study.from_metadata(stored, MethodSpec("default")) if is_open_ended else study
