"""The loop of a tuning run, in which games may fail."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from searoom.errors import UserCodeError
from searoom.evolution.method import Matches, Outcomes
from searoom.runs.progress import Listener
from searoom.runs.store import RunStore
from searoom.training.failures import FailureCount
from searoom.training.rechecking import Recheck
from searoom.training.study import Study
from searoom.training.trainer import Task, Trainer


class TuningTrainer(Trainer):
    """Failed games are stored only once a later game scores, or the run ends.

    Until then the game itself may be broken, and after the mend they deserve to be played.
    """

    def __init__(
        self, study: Study, store: RunStore, failures: FailureCount, recheck: Recheck | None = None
    ) -> None:
        super().__init__(study.method, store, study.parameters, recheck=recheck, log=study.log)
        self._failures, self.failed = failures, store.metadata().failed
        self.is_failing = False  # the latest game failed

    def train(
        self,
        start: Callable[[Matches], Iterable[Task]],
        least_batch: Callable[[], int],
        tell: Listener,
    ) -> None:
        try:
            super().train(start, least_batch, tell)
        except UserCodeError:
            if not self.is_failing:
                self.commit()
            raise

    def record(self, matches: Matches, outcomes: Outcomes) -> None:
        is_failing = math.isnan(outcomes["score"][-1])
        if is_failing and not self.is_failing:
            self.commit()
        self.is_failing = is_failing
        super().record(matches, outcomes)
        self.failed += int(np.isnan(outcomes["score"]).sum())

    @property
    def is_commit_due(self) -> bool:
        return not self.is_failing and super().is_commit_due

    def commit(self, *, is_last: bool = False) -> None:
        are_most_failed = (
            self.failed > self.games / 2 and self._failures.failed > self._failures.scored
        )
        if is_last and are_most_failed:
            raise self._failures.error()
        if self.failed:
            self._store.update(failed=self.failed)
        super().commit(is_last=is_last)

    def _best_so_far(self) -> str:
        failed = f"{self.failed:,} failed" if self.failed else ""
        return ", ".join(filter(None, [super()._best_so_far(), failed]))
