"""The user's scoring function: calling it, and checking its answers.

Every worker process imports this, so it imports nothing slow, such as `evolution`.
"""

import contextlib
import inspect
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom._numbers import real_number
from searoom._words import name_of
from searoom.errors import GameFailedError, InputError, UserCodeError

# Takes parameters by name, for one candidate or two, and a seed. Higher is better for the first.
Parameters = dict[str, Any]
Score = Callable[[Parameters, int], float] | Callable[[Parameters, Parameters, int], float]
OUTCOME = np.dtype([("score", np.float64)])  # NaN for a game that failed
# How often a wait for a score looks whether the run is stopping.
TICK_SECONDS = 0.1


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


def as_outcomes(scores: Sequence[float]) -> NDArray[Any]:
    return np.array(scores, np.float64).view(OUTCOME)


def as_score(answer: Any) -> float | None:
    if isinstance(answer, np.ndarray) and answer.ndim == 0:
        answer = answer.item()
    try:
        return real_number("score", int(answer) if isinstance(answer, bool | np.bool_) else answer)
    except InputError:
        return None


def checked_score(answer: Any, candidate: Candidate) -> float:
    if (score := as_score(answer)) is None:
        raise UserCodeError(
            f"The score was {answer!r:.40} for {candidate}. It should be one number, within ±1e100."
        )
    return score


@dataclass(frozen=True)
class Scorer:
    """Calls the function, in whatever process it is sent to."""

    score: Callable[..., Any]

    def __call__(self, candidate: Candidate) -> float:
        try:
            answer = self.score(*map(dict, candidate.seated), candidate.seed)
        except GameFailedError as error:
            cause = f"{name_of(self.score)} raised {error!r:.200}."
            raise GameFailedError(cause) from None
        except (Exception, SystemExit) as error:
            raise UserCodeError(
                f"{name_of(self.score)} raised {error!r:.200} for {candidate}."
            ) from error
        return checked_score(answer, candidate)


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
        "or of three for a game between two (first, second, seed), or a searoom.Program."
    )
