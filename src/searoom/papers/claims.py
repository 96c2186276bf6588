"""A paper's claim, and whether the runs decide it."""

import itertools
import math
import statistics
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

Grade = Literal["holds", "partly", "fails"]
GRADES: tuple[Grade, ...] = ("holds", "partly", "fails")
# The points of an interval that a rule is tried on. The ends alone might straddle a grade.
_POINTS = 21


class Estimate(NamedTuple):
    """A measured value, and its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def median_of(cls, times: Sequence[float]) -> Self:
        """The interval lies between two of the times, by the sign test. Infinity is never."""
        ordered, count = sorted(times), len(times)
        tails = itertools.accumulate(math.comb(count, below) / 2**count for below in range(count))
        outside = sum(tail <= 0.025 for tail in tails)
        ends = (ordered[outside - 1], ordered[-outside]) if outside else (0, math.inf)
        return cls(statistics.median(times), *ends)

    def points(self) -> list[float]:
        top = self.high if math.isfinite(self.high) else self.value
        steps = range(_POINTS) if math.isfinite(top) else ()
        return [*self, *(self.low + (top - self.low) * step / (_POINTS - 1) for step in steps)]


@dataclass
class Claim:
    claim: str
    paper: str  # what the paper reports, and where
    measured: str
    grade: Grade  # by the threshold, from what was measured
    threshold: str
    possible: Collection[Grade] = ()  # the grades that the intervals leave open
    verdict: Grade | Literal["undecided"] = field(init=False)

    def __post_init__(self) -> None:
        self.possible = [one for one in GRADES if one == self.grade or one in self.possible]
        self.verdict = self.grade if len(self.possible) == 1 else "undecided"

    @classmethod
    def judged(
        cls,
        claim: str,
        paper: str,
        measured: str,
        threshold: str,
        rule: Callable[..., Grade],
        *estimates: Estimate,
    ) -> Self:
        """Apply `rule` to the estimates' values, and to all that their intervals allow."""
        possible = itertools.starmap(rule, itertools.product(*map(Estimate.points, estimates)))
        measured_grade = rule(*(estimate.value for estimate in estimates))
        return cls(claim, paper, measured, measured_grade, threshold, set(possible))


class Variant(NamedTuple):
    """A row of a sensitivity sweep."""

    choice: str  # what the paper leaves unsaid, such as "Damage"
    value: str
    claims: Sequence[Claim | None]  # in one order; None where the choice does not bear on it


def grade(holds: object, partly: object) -> Grade:
    if holds:
        return "holds"
    return "partly" if partly else "fails"
