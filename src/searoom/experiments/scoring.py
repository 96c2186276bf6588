"""The user's scoring function: calling it, checking its answers, and finding it again."""

import inspect
import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from searoom._numbers import real_number
from searoom.arena.user_player import import_object
from searoom.errors import InputError, UserCodeError
from searoom.evolution.method import Outcomes
from searoom.runs.processes import fetching_function

# Takes parameters by name and a seed. Higher is better.
Score = Callable[[dict[str, Any], int], float]
OUTCOME = np.dtype([("score", np.float64)])


class Candidate(NamedTuple):
    """One game to play."""

    id: int
    parameters: dict[str, Any]
    seed: int

    def __str__(self) -> str:
        return f"{json.dumps(self.parameters)} with seed {self.seed}"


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

    score: Score

    def __call__(self, candidate: Candidate) -> float:
        try:
            answer = self.score(dict(candidate.parameters), candidate.seed)
        except (Exception, SystemExit) as error:
            raise UserCodeError(
                f"{name_of(self.score)} raised {error!r:.200} for {candidate}."
            ) from error
        return checked_score(answer, candidate)


def check_function(score: Any) -> None:
    try:
        inspect.signature(score).bind({}, 0)
    except TypeError:
        raise InputError(
            "score: should be a function of two arguments: parameters, seed."
        ) from None
    except ValueError:
        return  # compiled functions may have no signature to check


def name_of(score: Score) -> str:
    name = getattr(getattr(score, "func", score), "__name__", type(score).__name__)
    return "score" if name == "<lambda>" else name


def reference_to(score: Score) -> str | None:
    """Return `module:function` if that names the function. A script goes by its file's name."""
    module = sys.modules.get(getattr(score, "__module__", ""))
    if not inspect.isfunction(score) or getattr(module, score.__name__, None) is not score:
        return None
    name = score.__module__
    if name == "__main__":
        spec, file = getattr(module, "__spec__", None), getattr(module, "__file__", None)
        name = spec.name if spec else Path(file or "").stem
    return f"{name}:{score.__name__}" if name else None


def find_function(reference: str | None, run: Path) -> Score:
    """Import a run's function, but only from the user's own files in the current folder.

    A run may come from someone else, so what it names is never looked for anywhere else.
    """
    module, _, name = (reference or "").partition(":")
    parts = module.split(".")
    if all(word.isidentifier() for word in [*parts, name]):
        file = Path(*parts).with_suffix(".py").resolve()
        with fetching_function():
            found = import_object(f"{module}:{name}") if file.is_file() else None
        if inspect.isfunction(found) and Path(inspect.getfile(found)).resolve() == file:
            return found
    where = f"run this from the folder that holds {Path(*parts)}.py, or " if module else ""
    raise InputError(
        f"{run}: is a run of `tune`, which needs its function: "
        f"{where}call searoom.resume(run, score=...) in Python."
    )
