"""`searoom.Tuner`: ask and tell, for a game that owns its loop."""

import collections
import json
import threading
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any, Self

from searoom._files import write_json
from searoom._numbers import whole_number
from searoom.errors import InputError
from searoom.evolution.method import Matches
from searoom.experiments.arguments import PathLike
from searoom.experiments.folders import CHAMPION, run_folder
from searoom.experiments.plugins import MethodLike, Recipe
from searoom.experiments.reporting import write_report
from searoom.experiments.scoring import Candidate, as_outcomes, checked_score
from searoom.experiments.study import METHODS, Genes, Study
from searoom.experiments.training import Trainer
from searoom.runs.store import FILE_NAME, RunStore


class Tuner:
    """The search of `tune`, driven by you. Close it, or use it in a `with`, to write its files.

    With `resume`, a run that is already in `out` goes on, if it has the same genes and settings.
    Candidates that were asked for but not stored are then asked for again.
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
        players, recipe = whole_number("players", players, 1, 2), Recipe.find(method, METHODS)
        self._study = Study(genes, players, recipe, settings or {}, seed)
        self._store = _open_store(out, self._study.facts("Tuning", 0), resume)
        self._trainer = Trainer(self._study.method, self._store, self._study.parameters)
        self._asked: collections.deque[Matches] = collections.deque()  # one game each, in order
        self._waiting: dict[int, Candidate] = {}
        self._scores: dict[int, float] = {}  # told ahead of an earlier game
        self._lock, self._is_open = threading.Lock(), True
        try:
            self._trainer.catch_up()
        except BaseException:
            self._store.close()
            raise

    @property
    def run(self) -> Path:
        return self._store.folder

    @property
    def games(self) -> int:
        """How many scores the search has taken in."""
        return self._trainer.games

    @property
    def best(self) -> dict[str, Any]:
        return self._study.parameters(self._study.method.champions[0])

    def ask(self) -> Candidate | None:
        """Return a game to play; None only while the search waits for scores that you owe it."""
        with self._lock:
            self._check_open()
            matches = self._study.method.ask(1)
            if not len(matches):
                return None
            (candidate,) = self._study.candidates(matches)
            self._asked.append(matches)
            self._waiting[candidate.id] = candidate
            return candidate

    def tell(self, candidate: Candidate | int, score: float) -> None:
        """Give the score of a candidate, or of its id. Any order gives the same run."""
        number = candidate.id if isinstance(candidate, Candidate) else candidate
        with self._lock:
            self._check_open()
            if not isinstance(number, Hashable) or number not in self._waiting:
                raise InputError(f"Candidate {number!r} was told already, or was never asked for.")
            self._scores[number] = checked_score(score, self._waiting[number])
            del self._waiting[number]
            while self._asked and self._asked[0].first in self._scores:
                matches = self._asked.popleft()
                self._trainer.record(matches, as_outcomes([self._scores.pop(matches.first)]))

    def close(self) -> None:
        """Store all scores, and write `champion.json` and the report."""
        with self._lock:
            if self._is_open:
                self._is_open = False
                with self._store as store:
                    self._trainer.commit()
                    write_json(store.folder / CHAMPION, self.best)
                    write_report([store], store.folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if not self._is_open:
            raise InputError("This Tuner is closed. Open its run again with resume=True.")


def _open_store(out: PathLike | None, facts: Mapping[str, Any], resume: bool) -> RunStore:
    if resume and out is None:
        raise InputError("resume: needs `out`, the run's folder.")
    if not (resume and out is not None and Path(out, FILE_NAME).exists()):
        return RunStore.create(run_folder(out, "tuner"), facts)
    store = RunStore.open(Path(out), write=True)
    stored = store.facts()
    for key in ("genes", "players", "method", "settings", "seed"):
        if json.dumps(stored.get(key)) != json.dumps(facts[key]):
            store.close()
            raise InputError(f"{out}: was begun with other {key}. Use those, or another folder.")
    return store
