"""The tactics paper's claims, each judged by a stated threshold."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from searoom._seeds import generator
from searoom.evolution.method import Floats
from searoom.papers.claims import Claim, Estimate, grade
from searoom.papers.findings import median_text, share_text
from searoom.papers.tactics_runs import EARLY, WATCH_EVERY, Run
from searoom.reports.intervals import MeanScore, WinRate

# By scenario and method.
Runs = Mapping[tuple[str, str], Sequence[Run]]
# In place of a scenario: runs of scenario 2 that stop after generation 0.
FIRST_OF_2 = "2 (generation 0 only)"
# Of the runs, for the interval of a figure that is read from their mean curve.
RESAMPLES = 1000


class Count:
    """How often something was so."""

    def __init__(self, cases: Iterable[object]) -> None:
        found = list(map(bool, cases))
        self.hits, self.cases = sum(found), len(found)
        rate = WinRate.of(self.hits, self.cases) if found else None
        self.share = Estimate(rate.rate, rate.low, rate.high) if rate else Estimate(0, 0, 1)

    def __str__(self) -> str:
        interval = f" ({self.share.low:.0%} to {self.share.high:.0%})" if self.cases else ""
        return f"{self.hits} of {self.cases}{interval}"


# The scenario that each of `judge`'s claims is about.
CLAIMS_SCENARIOS = "1", "1", "2", "2", "3", "3", "nine", "leader", "duel"


def judge(runs: Runs) -> list[Claim]:
    second = [run for (scenario, _), some in runs.items() if scenario == "2" for run in some]
    return [
        starts_with_a_winner(runs["1", "paper"]),
        good_by_generation_4(runs["1", "paper"]),
        rarely_starts_with_a_winner(runs[FIRST_OF_2, "paper"]),
        needs_cooperation(second),
        solved_near_25(runs["3", "paper"]),
        solved_by_chaining(runs["3", "paper"], runs.get(("3", "default"), ())),
        levels_off_near_12(runs["nine", "paper"]),
        sacrifices_the_leader(runs["leader", "paper"], runs.get(("leader", "default"), ())),
        defenders_split(runs["duel", "paper"]),
    ]


def starts_with_a_winner(runs: Sequence[Run]) -> Claim:
    count = Count(run.curves["best_wins"][0] for run in runs)
    return Claim.judged(
        "Scenario 1 has a winner at generation 0",
        "Almost every first population held one (IV.A).",
        f"It does in {count} runs.",
        "Holds from 80% of runs; partly from 50%.",
        lambda share: grade(share >= 0.8, share >= 0.5),
        count.share,
    )


def good_by_generation_4(runs: Sequence[Run]) -> Claim:
    count = Count(run.early_wins and run.early_losses <= 1 for run in runs)
    return Claim.judged(
        f"Scenario 1 has a good tactic by generation {EARLY}",
        "Every run had one, as judged by eye (IV.A).",
        f"That generation's fittest is good in {count} runs.",
        "A good tactic wins and loses at most one boat. Holds from 90% of runs; partly from 50%.",
        lambda share: grade(share >= 0.9, share >= 0.5),
        count.share,
    )


def rarely_starts_with_a_winner(runs: Sequence[Run]) -> Claim:
    count = Count(run.curves["best_wins"][0] for run in runs)
    return Claim.judged(
        "Scenario 2 rarely starts with a winner",
        "The first generation very rarely took the flag (IV.B).",
        f"It does in {count} runs.",
        "Holds up to 20% of runs; partly up to 50%.",
        lambda share: grade(share <= 0.2, share <= 0.5),
        count.share,
    )


def needs_cooperation(runs: Sequence[Run]) -> Claim:
    solved = Count(run.wins for run in runs if run.method == "paper")
    together = Count(not run.wins_alone for run in runs if run.wins)
    return Claim.judged(
        "Scenario 2 is won by cooperation",
        "Evolution found winners, and all were group attacks (IV.B).",
        f"The paper's method wins in {solved} runs. Of all methods' winners, {together} "
        "have no boat that wins alone.",
        "Partly if 90% of winners need several boats; holds if the method also wins in most runs.",
        lambda won, jointly: grade(won > 0.5 and jointly >= 0.9, jointly >= 0.9),
        solved.share,
        together.share,
    )


def solved_near_25(runs: Sequence[Run]) -> Claim:
    wins = [run.curves["best_wins"] for run in runs]
    firsts = [curve.index(1) if 1 in curve else math.inf for curve in wins]
    return Claim.judged(
        "Scenario 3 is solved near generation 25",
        "Good tactics emerged at around 25 generations, in run after run (IV.C).",
        f"In {len(wins[0])} generations, a first win comes {median_text(firsts, 'generation')}.",
        "Holds if the median is from 15 to 35; partly if most runs win at all.",
        lambda median: grade(15 <= median <= 35, median < math.inf),
        Estimate.median_of(firsts),
    )


def solved_by_chaining(runs: Sequence[Run], others: Sequence[Run]) -> Claim:
    count, ours = (
        Count("chained objectives" in run.tactics for run in some if run.wins)
        for some in (runs, others)
    )
    return Claim.judged(
        "Scenario 3 is solved by chained objectives",
        "Boats usually sank defenders first, and then turned to the flag (IV.C, V).",
        _of_winners(count, ours, "chain objectives"),
        "Holds for most of the method's winners; partly from 10%.",
        lambda share: grade(share > 0.5, share >= 0.1),
        count.share,
    )


def _of_winners(papers: Count, ours: Count, deed: str) -> str:
    beside = f"; of the default's, {ours}" if ours.cases else ""
    return f"Of the method's winners, {papers} {deed}{beside}."


def levels_off_near_12(runs: Sequence[Run]) -> Claim:
    curves = np.array([run.curves["best_fitness"] for run in runs])
    curve = curves.mean(axis=0)
    picks = generator(0, "resampling").integers(len(runs), size=(RESAMPLES, len(runs)))
    levels = [_level_from(curves[picked].mean(axis=0)) for picked in picks]
    level = Estimate(_level_from(curve), *np.quantile(levels, [0.025, 0.975], method="nearest"))
    marks = sorted({0, min(12, len(curve) - 1), len(curve) - 1})
    return Claim.judged(
        "Against nine defenders, fitness levels off near generation 12",
        "Mean best fitness jumps, and is fairly steady by about generation 12 (figure 8).",
        f"It is {', '.join(f'{curve[n]:,.0f} in generation {n}' for n in marks)}. "
        f"Nine tenths of the gain are made by generation {level.value} "
        f"({level.low} to {level.high}).",
        "Holds if that is generation 6 to 18; partly if it is 1 to 36.",
        lambda generation: grade(6 <= generation <= 18, 1 <= generation <= 36),
        level,
    )


def _level_from(curve: Floats) -> int:
    return int((curve >= curve[0] + 0.9 * (curve[-1] - curve[0])).argmax())


def sacrifices_the_leader(runs: Sequence[Run], others: Sequence[Run]) -> Claim:
    count, ours = (
        Count(run.ending["leader_sunk"] for run in some if run.wins) for some in (runs, others)
    )
    return Claim.judged(
        "Winning tactics sacrifice the leader",
        "The leader sank, and the rest floated on to the flag (IV.D, footnote 1).",
        _of_winners(count, ours, "lose their leader"),
        "Holds for most of the method's winners; partly from 10%.",
        lambda share: grade(share > 0.5, share >= 0.1),
        count.share,
    )


def defenders_split(runs: Sequence[Run]) -> Claim:
    attack, guard = (
        [float(np.mean([name in names for names in run.defences])) for run in runs]
        for name in ("all-out attack", "guarding the flag")
    )
    both_appear = any(attack) and any(guard)
    # No defence is of both kinds, so the sum is a share too.
    means = map(MeanScore.of_shares, (attack, guard, np.add(attack, guard).clip(0, 1).tolist()))
    return Claim.judged(
        "Co-evolved defenders split into all-out attack and guarding",
        "After a few generations, the defences were of these two kinds (IV.E).",
        f"Of the fittest defences of every {WATCH_EVERY}th generation, {share_text(attack)} attack "
        f"all out and {share_text(guard)} guard. All-out attack appears in {Count(attack)} runs, "
        f"and guarding in {Count(guard)}.",
        "Holds if each kind makes up 10%, and the two together most; partly if both appear.",
        lambda one, other, both: grade(min(one, other) >= 0.1 and both > 0.5, both_appear),
        *(Estimate(mean.mean, mean.low, mean.high) for mean in means),
    )
