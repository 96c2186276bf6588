"""What there is to say about a run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from searoom.analysis.intervals import MeanScore, WinRate


@dataclass(frozen=True)
class Verdict:
    """How a champion did on fresh games."""

    jitter: float
    win_rates: dict[str, WinRate]  # the champion's, then the built-in players' on the same games
    wins_as_written: bool  # from the scenario's exact starts
    plan: dict[str, str]  # by boat, from the replay's game

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        rates = {name: WinRate(**rate) for name, rate in stored["win_rates"].items()}
        return cls(**{**stored, "win_rates": rates})

    @property
    def champion(self) -> WinRate:
        return self.win_rates["champion"]

    @property
    def conditions(self) -> str:
        cells = "cell" if self.jitter == 1 else "cells"
        return f"{self.champion.games:,} fresh games, starts moved by up to {self.jitter:g} {cells}"


@dataclass(frozen=True)
class TuneVerdict:
    """How tuned parameters scored on fresh seeds, beside those that the search started from."""

    scores: dict[str, MeanScore]

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls({name: MeanScore(**score) for name, score in stored["scores"].items()})


class Curves(NamedTuple):
    span: int  # generations averaged into each point
    games: NDArray[np.float64]
    best_fitness: NDArray[np.float64]
    mean_fitness: NDArray[np.float64]
    best_wins: NDArray[np.float64]
    mean_wins: NDArray[np.float64]


@dataclass(frozen=True)
class RunSummary:
    name: str
    scenario: str
    method: str
    settings: Mapping[str, Any]
    seed: int
    games: int
    budget: int
    generations: int
    verdict: Verdict | TuneVerdict | None  # None until the champion has been judged
    parameters: Mapping[str, Any] | None  # the best of a tuning run
    curves: Curves

    @property
    def fitness_scale(self) -> str:
        """Name what fitness means here. Only runs that agree on it can share a chart."""
        if self.parameters is None:
            return f"Fitness, by the method “{self.method}”"
        return f"Scores ({self.scenario})"
