"""What there is to say about a run."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from searoom._words import count_of
from searoom.reports.explanation import Explanation
from searoom.reports.intervals import MeanScore, WinRate

# A verdict shows this many of a run's scenarios. Its data has them all.
SCENARIOS_SHOWN = 12
# A heading of more letters is cut short. No one scenario's name has more.
MAX_HEADING = 200


def heading(scenarios: str) -> str:
    """Shorten a list of scenarios' names that would fill the page."""
    is_long = len(scenarios) > MAX_HEADING
    return f"{scenarios[: MAX_HEADING // 4].rstrip(', ')}…" if is_long else scenarios


@dataclass(frozen=True)
class Checkpoint:
    """How the champion that a run held after `games` does on fresh games.

    In a game for two, the rate is its share of the points against all the hand-coded players.
    """

    games: int
    rate: float
    low: float  # its 95% interval
    high: float

    @classmethod
    def of(cls, games: int, rate: WinRate) -> Self:
        return cls(games, rate.rate, rate.low, rate.high)


@dataclass(frozen=True)
class Ancestry:
    """A run's champions against each other."""

    games: list[int]  # of training, by when each held the title
    scores: list[list[float]]  # each row's share of the points against each column
    played: int  # for each score
    sides: list[str] | None  # of the rows and the columns, if each side has its own champions


@dataclass(frozen=True)
class ScenarioRate:
    """The part of `Verdict.champion` that was played on one scenario."""

    scenario: str
    win_rate: WinRate


@dataclass(frozen=True)
class EarlyStop:
    """Why a run ended before its `budget`: the champion's `wins` in a test of `games`."""

    budget: int
    games: int
    wins: int

    @property
    def note(self) -> str:
        return (
            f"The run stopped early: its champion won {self.wins:,} of {self.games:,} test games, "
            "so it wins over 99%."
        )


@dataclass(frozen=True)
class Verdict:
    """How a champion did on fresh games."""

    jitter: float
    # In a game for two, its share of the points against each opponent. In a game for one, its wins
    # and then the built-in players' on the same games.
    win_rates: dict[str, WinRate]
    plan: dict[str, str]  # by boat, from the replay's game; or the formulas of its trees
    tactics: dict[str, str]  # by name, what happened in the replay's game
    history: list[Checkpoint]
    wins_as_written: bool | None  # from the exact starts, in a game for one; None if only in some
    ancestry: Ancestry | None  # in a game for two
    overall: WinRate | None = None  # in a game for two, against the hand-coded and its rivals
    start_kept: bool = False  # a champion is the very player that the search began from
    is_brief: bool = False  # `plan` is a few formulas, laid out for reading
    by_scenario: list[ScenarioRate] = field(default_factory=list)  # if the run has several
    explanation: Explanation | None = None  # of an IMAI, if the run was long enough to pay for it
    built_in_start: str | None = None  # the trained player that it began from, unasked
    early_stop: EarlyStop | None = None

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        told = stored.get("explanation")
        read = {
            "win_rates": {name: _stored_rate(rate) for name, rate in stored["win_rates"].items()},
            "history": [Checkpoint(**checkpoint) for checkpoint in stored["history"]],
            "ancestry": Ancestry(**stored["ancestry"]) if stored["ancestry"] else None,
            "overall": _stored_rate(stored["overall"]) if stored.get("overall") else None,
            "by_scenario": [
                ScenarioRate(one["scenario"], _stored_rate(one["win_rate"]))
                for one in stored.get("by_scenario", ())
            ],
            "explanation": Explanation.from_json(told) if told else None,
            "early_stop": EarlyStop(**stored["early_stop"]) if stored.get("early_stop") else None,
        }
        return cls(**{**stored, **read})

    @property
    def champion(self) -> WinRate:
        if not self.ancestry:
            return self.win_rates["champion"]
        # Without the games, allow for the most that sharing their starts can do.
        return self.overall or WinRate.pooled(self.win_rates.values(), len(self.win_rates))

    @property
    def worst_scenarios(self) -> list[tuple[str, WinRate]]:
        ranked = sorted(self.by_scenario, key=lambda one: one.win_rate.rate)
        return [(one.scenario, one.win_rate) for one in ranked[:SCENARIOS_SHOWN]]

    @property
    def scenarios_note(self) -> str:
        """Say what `worst_scenarios` holds."""
        counts = sorted({one.win_rate.games for one in self.by_scenario})
        games = " or ".join(
            [*(f"{count:,}" for count in counts[:-1]), count_of(counts[-1], "game")]
        )
        which = "each scenario"
        if len(self.by_scenario) > SCENARIOS_SHOWN:
            which = f"its worst {SCENARIOS_SHOWN} of {len(self.by_scenario):,} scenarios"
        return f"The champion's wins on {which}, in {games} each"

    @property
    def start_note(self) -> str:
        where = " on at least one side" if self.ancestry and self.ancestry.sides else ""
        began = f"The search began from the built-in {self.built_in_start}."
        kept = f"The search has not yet bettered its start{where}, so that is still the champion."
        notes = {began: self.built_in_start, kept: self.start_kept}
        return " ".join(note for note, is_true in notes.items() if is_true)

    @property
    def conditions(self) -> str:
        cells = "cell" if self.jitter == 1 else "cells"
        games, each = next(iter(self.win_rates.values())).games, " each" if self.ancestry else ""
        moved = f", starts moved by up to {self.jitter:g} {cells}" if self.jitter else ""
        return f"{games:,} fresh games{each}{moved}"


def _stored_rate(stored: Mapping[str, Any]) -> WinRate:
    return WinRate(**{"independent_games": stored["games"], **stored})


@dataclass(frozen=True)
class TuneVerdict:
    """How tuned parameters scored on fresh seeds, beside those that the search started from."""

    scores: dict[str, MeanScore]  # the untuned have none if their games all fail
    failed: dict[str, int] = field(default_factory=dict)  # of each one's games
    gain: MeanScore | None = None  # seed by seed, in a game for one in which none failed

    @classmethod
    def of(
        cls,
        played: Mapping[str, Sequence[float]],
        *,
        are_leads: bool = False,
        failed: Mapping[str, int] | None = None,
    ) -> Self:
        """Each one's scores show the other's scale. A lead may be negative, though all were 0."""
        known = {score for scores in played.values() for score in scores}
        if are_leads and known == {0}:
            known = {-1, 1}
        means = {name: MeanScore.of(scores, known) for name, scores in played.items()}
        if are_leads or any((failed or {}).values()):
            return cls(means, dict(failed or {}))
        gains = np.subtract(played["tuned"], played["untuned"]).tolist()
        return cls(means, dict(failed or {}), MeanScore.of(gains, {min(known) - max(known)}))

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        scores = {name: MeanScore(**score) for name, score in stored["scores"].items()}
        gain = stored.get("gain")
        return cls(scores, dict(stored.get("failed", {})), gain and MeanScore(**gain))


def failures_note(games: int, failed: Mapping[str, int]) -> str:
    """Say how many of a tuning run's games failed, and how they count. It is "" if none did."""
    search, tuned, untuned = (failed.get(key, 0) for key in ("search", "tuned", "untuned"))
    sentences = [
        (search, f"{search:,} of the search's {count_of(games, 'game')} failed."),
        (tuned, f"The tuned failed {count_of(tuned, 'fresh game')}, counted at the worst score."),
        (untuned, f"The untuned failed {count_of(untuned, 'fresh game')}, left out of their mean."),
    ]
    return " ".join(sentence for count, sentence in sentences if count)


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
    curves: list[Curves]  # by side
    problem: str  # equal for runs on the same scenarios, or that tune the same genes
    seats: int
    sides: list[str]  # that have champions of their own
    score_name: str
    family: str | None = None  # None where the run does not say
    steps: int | None = None  # in a game that counts them
    is_timed: bool = False  # a budget in minutes is not yet spent
    failed: int = 0  # games of a tuning run's search

    @property
    def failures_note(self) -> str:
        fresh = self.verdict.failed if isinstance(self.verdict, TuneVerdict) else {}
        return failures_note(self.games, {"search": self.failed, **fresh})

    @property
    def explanation(self) -> Explanation | None:
        return self.verdict.explanation if isinstance(self.verdict, Verdict) else None

    @property
    def games_covered(self) -> int:
        """A run that stopped early keeps its champion for the rest of the budget that it had."""
        stop = self.verdict.early_stop if isinstance(self.verdict, Verdict) else None
        return stop.budget if stop else self.games

    @property
    def has_own_wins(self) -> bool:
        """Against moving opponents, wins in training say nothing of progress."""
        return self.parameters is None and self.seats == 1

    @property
    def history(self) -> list[Checkpoint]:
        if isinstance(self.verdict, TuneVerdict):
            score = self.verdict.scores["tuned"]
            return [Checkpoint(self.games, score.mean, score.low, score.high)]
        return self.verdict.history if self.verdict else []

    @property
    def measure(self) -> str:
        """Say what `history` holds."""
        if self.parameters is not None:
            return "Mean score on fresh seeds"
        if self.seats == 2:
            return "Share of the points against the hand-coded players, on fresh games"
        return "Wins on fresh games"

    @property
    def task(self) -> str:
        """Equal for runs whose champions are judged alike."""
        jitter = self.verdict.jitter if isinstance(self.verdict, Verdict) else None
        return json.dumps([self.problem, jitter])

    @property
    def variant(self) -> str:
        """Equal for runs that differ only in their seeds and lengths."""
        return json.dumps([self.task, self.method, self.settings], sort_keys=True)

    def side_note(self, side: int) -> str:
        return f": the {self.sides[side]}" if len(self.sides) == 2 else ""

    def fitness_title(self, side: int) -> str:
        if self.parameters is None:
            where = heading(self.scenario)
            return f"Fitness in {where}, by the method “{self.method}”{self.side_note(side)}"
        return f"Scores ({self.scenario})"
