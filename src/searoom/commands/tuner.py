"""`searoom.Tuner`: ask and tell, for a game that owns its loop."""

import collections
import contextlib
import json
import threading
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

from searoom._files import PathLike
from searoom._numbers import whole_number
from searoom.commands.report import write_report
from searoom.errors import InputError
from searoom.evolution.method import Matches
from searoom.runs.folders import run_folder
from searoom.runs.store import FILE_NAME, RunStore
from searoom.training.champions import write_champion
from searoom.training.methods import MethodLike, MethodSpec
from searoom.training.owed import OwedScores
from searoom.training.scoring import Candidate, as_outcomes, checked_score
from searoom.training.study import METHODS, Genes, Study
from searoom.training.trainer import Trainer


class Tuner(contextlib.AbstractContextManager["Tuner"]):
    """The search of `tune`, driven by you. Close it, or use it in a `with`, to write its files.

    With `resume`, a run that is already in `out` goes on, if it has the same genes and settings.
    Candidates whose scores were never told are then asked for again.
    """

    def __init__(
        self,
        genes: Genes,
        *,
        out: PathLike | None = None,
        resume: bool = False,
        seed: int = 0,
        players: int = 1,
        method: MethodLike = "default",
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        players, method_spec = (
            whole_number("players", players, 1, 2),
            MethodSpec.find(method, METHODS),
        )
        study = Study(genes, players, method_spec, settings or {}, seed)
        self._store, self._study = _open_run(out, study, resume)
        self._trainer = Trainer(
            self._study.method, self._store, self._study.parameters, log=self._study.log
        )
        self._asked: collections.deque[Matches] = collections.deque()  # one game each, in order
        self._owed = OwedScores()
        self._lock, self._is_open = threading.RLock(), True
        try:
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
        return self._store.folder

    @property
    def games(self) -> int:
        """How many scores it has been told."""
        with self._lock:
            return self._trainer.games + len(self._ahead)

    @property
    def best(self) -> dict[str, Any]:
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
            while len(matches := self._study.method.ask(1)):
                self._asked.append(matches)
                if matches.first not in self._ahead:
                    (candidate,) = self._study.candidates(matches)
                    self._owed.add(candidate)
                    return candidate
                self._record()
            return self._owed.overdue()

    def tell(self, candidate: Candidate | int, score: float) -> None:
        """Give the score of a candidate, or of its id. Any order gives the same run."""
        number = candidate.id if isinstance(candidate, Candidate) else candidate
        with self._lock:
            self._check_open()
            original = self._owed.original(number) if isinstance(number, Hashable) else None
            if original is None:
                raise InputError(f"Candidate {number!r} was told already, or was never asked for.")
            score = checked_score(score, original)
            if self._owed.settle(number):
                self._ahead[original.id] = score
                self._record()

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
                    write_report([store], store.folder, self._study.log)

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if not self._is_open:
            raise InputError("This Tuner is closed. Open its run again with resume=True.")


def _open_run(out: PathLike | None, study: Study, resume: bool) -> tuple[RunStore, Study]:
    metadata = study.metadata("Tuning", 0)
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
