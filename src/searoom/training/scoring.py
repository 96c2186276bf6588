"""The user's scoring function: calling it, and checking its answers."""

import contextlib
import functools
import inspect
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from searoom._numbers import real_number
from searoom.errors import InputError, UserCodeError
from searoom.evolution.method import Outcomes
from searoom.runs.own_code import name_of
from searoom.runs.workers import DeadlyJobError, WorkerDiedError, Workers, cut_up, in_order

# Takes parameters by name, for one candidate or two, and a seed. Higher is better for the first.
Parameters = dict[str, Any]
Score = Callable[[Parameters, int], float] | Callable[[Parameters, Parameters, int], float]
OUTCOME = np.dtype([("score", np.float64)])


class Candidate(NamedTuple):
    """One game to play."""

    id: int
    parameters: Parameters
    seed: int
    opponent: Parameters | None = None  # has the second seat, in a game between two

    @property
    def seated(self) -> list[Parameters]:
        return [one for one in (self.parameters, self.opponent) if one is not None]

    def __str__(self) -> str:
        return f"{' against '.join(map(json.dumps, self.seated))} with seed {self.seed}"


def users_seed(seed: int, *, fresh: bool) -> int:
    """Fit a seed into 31 bits, as any engine can take. Training's are even and fresh ones odd."""
    return seed >> 34 << 1 | fresh


def as_outcomes(scores: Sequence[float]) -> Outcomes:
    return np.array(scores, np.float64).view(OUTCOME)


def checked_score(score: Any, candidate: Candidate) -> float:
    if isinstance(score, np.ndarray) and score.ndim == 0:
        score = score.item()
    try:
        return real_number("score", int(score) if isinstance(score, bool | np.bool_) else score)
    except InputError:
        raise UserCodeError(
            f"The score was {score!r:.40} for {candidate}. It should be one number, within ±1e100."
        ) from None


@dataclass(frozen=True)
class Scorer:
    """Calls the function, in whatever process it is sent to."""

    score: Callable[..., Any]

    def __call__(self, candidates: Sequence[Candidate]) -> list[float]:
        return list(map(self._score, candidates))

    def _score(self, candidate: Candidate) -> float:
        try:
            answer = self.score(*map(dict, candidate.seated), candidate.seed)
        except (Exception, SystemExit) as error:
            raise UserCodeError(
                f"{name_of(self.score)} raised {error!r:.200} for {candidate}."
            ) from error
        return checked_score(answer, candidate)


def scores_of(candidates: Sequence[Candidate], scorer: Scorer, workers: Workers) -> list[float]:
    """Share the candidates among the workers. One that ends its process is named."""
    parts = [candidates[start:stop] for start, stop in cut_up(len(candidates), workers.count, 1)]
    scores: list[float] = []
    results = in_order(workers, (functools.partial(scorer, part) for part in parts))
    for part in parts:
        try:
            scores += next(results)
        except WorkerDiedError:
            if len(part) == 1:
                raise UserCodeError(f"The function ended its process for {part[0]}.") from None
            rest = candidates[len(scores) :]
            return scores + [scores_of([one], scorer, workers)[0] for one in rest]
        except DeadlyJobError as error:
            raise DeadlyJobError(f"{error} It was for: {'; '.join(map(str, part))}.") from None
    return scores


def players_of(score: Any) -> int:
    """Return how many candidates the function takes."""
    try:
        signature = inspect.signature(score)
    except ValueError:
        return 1  # compiled functions may have no signature to check
    except TypeError:
        signature = inspect.Signature()
    # In `duel(first, second, seed=0)`, only the name tells.
    for players in (2, 1) if list(signature.parameters)[2:3] == ["seed"] else (1, 2):
        with contextlib.suppress(TypeError):
            signature.bind(*[{}] * players, 0)
            return players
    raise InputError(
        "score: should be a function of two arguments (parameters, seed), "
        "or of three for a game between two (first, second, seed)."
    )
