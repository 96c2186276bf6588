"""Where a tuning run's games are played: in this process, in a pool of others, or on a cluster."""

import contextlib
import functools
import itertools
import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from searoom._words import followed_by
from searoom.errors import GameFailedError, InputError, UserCodeError
from searoom.runs.processes import pack
from searoom.runs.program_log import ProgramLog
from searoom.runs.workers import DeadlyJobError, cut_up, in_order, worker_count
from searoom.training.failures import Attempts, FailureCount, with_retry
from searoom.training.function_process import FunctionProcess
from searoom.training.match_runner import open_cluster
from searoom.training.program import (
    PROTOCOL,
    Program,
    ProgramProcess,
    SecondAnswerError,
    StartError,
)
from searoom.training.scoring import Candidate, Score, Scorer
from searoom.training.slow_games import SlowGames

# After so many failures in a row, a game that has scored is played again to see if it still does.
SUSPICIOUS_STREAK = 10

# Waits for some games, and returns their scores. That of a failed game is NaN.
Wait = Callable[[], list[float]]


def open_scorers(
    score: Score | Program, workers: int | None, scheduler: str | None, timeout: float
) -> "Scorers":
    if scheduler is not None:
        if isinstance(score, Program) or timeout < math.inf:
            raise InputError("scheduler: a cluster can neither run a Program nor keep a timeout.")
        return ClusterScorers(Scorer(score), workers, scheduler)
    count = worker_count(workers)
    if isinstance(score, Program):
        return ProgramScorers(score, count, timeout)
    if count == 1 and timeout == math.inf:
        return Scorers(Scorer(score))
    return FunctionScorers(pack(Scorer(score)), count, timeout)


class Scorers(contextlib.AbstractContextManager["Scorers"]):
    """Plays in the caller's thread, under the policy for failures that its subclasses share."""

    def __init__(self, play: Callable[[Candidate], float]) -> None:
        self.failures = FailureCount()
        self.log: ProgramLog | None = None
        # Cleared for the final games, in which one candidate plays them all.
        self.stops_if_most_fail = True
        self._play, self._slow_games = play, SlowGames(self._advice)
        self._in_play: dict[int, threading.Lock] = {}  # by thread; held until its game is counted

    def __exit__(self, failure: object, *_: object) -> None:
        self._slow_games.__exit__()

    @property
    def count(self) -> int:
        return 1

    def keep_log_in(self, folder: Path) -> None:
        """Only a program has a log."""

    def start(self, candidates: Sequence[Candidate]) -> Wait:
        return functools.partial(self._scores, candidates)

    def _scores(self, candidates: Sequence[Candidate]) -> list[float]:
        return [self._score_of(self._counted(one)) for one in candidates]

    def _counted(self, candidate: Candidate) -> Attempts:
        in_play = threading.Lock()
        with in_play:
            self._in_play[threading.get_ident()] = in_play
            attempts = self._attempts(candidate)
            self.failures.note(candidate, attempts)
        return attempts

    def _attempts(self, candidate: Candidate) -> Attempts:
        return with_retry(self._timed, candidate)

    def _timed(self, candidate: Candidate) -> float:
        return self._slow_games.timed(candidate, lambda: self._play(candidate))

    def _score_of(self, attempts: Attempts) -> float:
        """Return NaN for a game that failed, or stop the run if it is one too many."""
        failures = self.failures
        if attempts.score is not None:
            return attempts.score
        if self.stops_if_most_fail and failures.are_too_many:
            # A crash is quicker than a game, so until those end the count leans to the failures.
            for in_play in self._in_play.copy().values():
                with in_play:
                    pass
            failures.check()
        streak, known = failures.in_a_row, failures.last_scored
        is_suspicious = streak > 0 and streak % SUSPICIOUS_STREAK == 0
        if is_suspicious and known and self._attempts(known).score is None:
            raise failures.error(f"{streak} games in a row failed, as did one that had scored")
        return math.nan

    def _advice(self, has_any_ended: bool) -> str:
        return "There is no timeout. If games can hang, press Ctrl-C and resume with one."


class ClusterScorers(Scorers):
    def __init__(self, scorer: Scorer, workers: int | None, scheduler: str) -> None:
        self._cluster = open_cluster(workers, scheduler, math.inf, has_users=True)
        super().__init__(scorer)

    def __exit__(self, failure: object, *_: object) -> None:
        super().__exit__(failure)
        self._cluster.__exit__(failure)

    @property
    def count(self) -> int:
        return self._cluster.count

    def _scores(self, candidates: Sequence[Candidate]) -> list[float]:
        scores = []
        for candidate, attempts in zip(candidates, self._all_attempts(candidates), strict=True):
            self.failures.note(candidate, attempts)
            scores.append(self._score_of(attempts))
        return scores

    def _attempts(self, candidate: Candidate) -> Attempts:
        return self._all_attempts([candidate])[0]

    def _all_attempts(self, candidates: Sequence[Candidate]) -> list[Attempts]:
        parts = [candidates[start:stop] for start, stop in cut_up(len(candidates), self.count, 1)]
        jobs = (functools.partial(_attempt_each, self._play, part) for part in parts)
        results, played = in_order(self._cluster, jobs), list[Attempts]()
        for part in parts:
            try:
                played += self._slow_games.timed(part[0], results.__next__)
            except DeadlyJobError as error:
                raise DeadlyJobError(f"{error} It was for: {'; '.join(map(str, part))}.") from None
        return played

    def _advice(self, has_any_ended: bool) -> str:
        return "That game or one sent with it may have hung, and a cluster keeps no timeout."


def _attempt_each(
    play: Callable[[Candidate], float], candidates: Sequence[Candidate]
) -> list[Attempts]:
    return [with_retry(play, candidate) for candidate in candidates]


class GameProcess(Protocol):
    def play(self, candidate: Candidate, timeout: float) -> float: ...

    def close(self, *, is_gentle: bool) -> None: ...


Process = TypeVar("Process", bound=GameProcess)


class PooledScorers(Scorers, Generic[Process]):
    """A thread for each worker keeps one process, and replaces it after any failure."""

    def __init__(self, count: int, timeout: float) -> None:
        super().__init__(self._play_in_process)
        self._count, self._timeout = count, timeout
        self._threads = ThreadPoolExecutor(count, thread_name_prefix="worker")
        self._processes: dict[str, Process] = {}  # by thread
        self._stopping = threading.Event()
        self._reason: Exception = UserCodeError("The run has stopped.")

    def __exit__(self, failure: object, *_: object) -> None:
        super().__exit__(failure)
        self._stopping.set()
        self._threads.shutdown(cancel_futures=True)
        with ThreadPoolExecutor(self._count) as closers:
            for process in self._processes.values():
                closers.submit(process.close, is_gentle=failure is None)

    @property
    def count(self) -> int:
        return self._count

    def start(self, candidates: Sequence[Candidate]) -> Wait:
        parts = cut_up(len(candidates), self._count, 1)
        futures = [self._threads.submit(self._scores, candidates[a:b]) for a, b in parts]
        return lambda: [score for future in futures for score in future.result()]

    def _new_process(self, label: str) -> Process:
        raise NotImplementedError

    def _score_of(self, attempts: Attempts) -> float:
        try:
            return super()._score_of(attempts)
        except UserCodeError as error:
            raise self._stop(error) from None

    def _stop(self, reason: Exception) -> Exception:
        """End the other workers' games too, as the caller may be waiting for one that hangs."""
        if not self._stopping.is_set():
            self._reason = reason
            self._stopping.set()
        return self._reason

    def _own_process(self) -> Process:
        if self._stopping.is_set():
            raise self._reason
        label = threading.current_thread().name
        if label not in self._processes:
            self._processes[label] = self._new_process(label)
        return self._processes[label]

    def _play_in_process(self, candidate: Candidate) -> float:
        process, label = self._own_process(), threading.current_thread().name
        try:
            return process.play(candidate, self._timeout)
        except (InputError, SecondAnswerError) as error:  # no other game would fare better
            raise self._stop(error) from None
        except GameFailedError as error:
            self._processes.pop(label).close(is_gentle=False)
            if self._stopping.is_set():
                raise self._reason from None
            if self.log:
                text = followed_by(f"searoom: {error}", f"That was for {candidate}.")
                self.log.write(label, text.encode().splitlines())
            if isinstance(error, StartError) and not self.failures.scored:
                raise self._stop(UserCodeError(str(error))) from None
            raise

    def _advice(self, has_any_ended: bool) -> str:
        if self._timeout == math.inf:
            return super()._advice(has_any_ended)
        return f"The timeout is {self._timeout:g} s."


class FunctionScorers(PooledScorers[FunctionProcess]):
    def __init__(self, parcel: bytes, count: int, timeout: float) -> None:
        super().__init__(count, timeout)
        self._parcel = parcel

    def _new_process(self, label: str) -> FunctionProcess:
        return FunctionProcess(self._parcel, self._stopping)

    def _scores(self, candidates: Sequence[Candidate]) -> list[float]:
        self._own_process().expect(candidates)
        return super()._scores(candidates)


class ProgramScorers(PooledScorers[ProgramProcess]):
    def __init__(self, program: Program, count: int, timeout: float) -> None:
        program.check_exists()
        super().__init__(count, timeout)
        self._program, self._ids = program, itertools.count(1)

    def keep_log_in(self, folder: Path) -> None:
        self.log, self.failures.are_logged = ProgramLog(folder), True

    def _new_process(self, label: str) -> ProgramProcess:
        assert self.log is not None
        return ProgramProcess(self._program, self.log, label, self._ids, self._stopping)

    def _advice(self, has_any_ended: bool) -> str:
        advice = super()._advice(has_any_ended)
        if has_any_ended:
            return advice
        said = max((one.last_words for one in self._processes.copy().values()), default="")
        return f"No answer has come yet. {PROTOCOL} {advice}{said}"
