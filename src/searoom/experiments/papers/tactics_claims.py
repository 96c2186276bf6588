"""The tactics paper's claims, each judged by a stated threshold."""

import math
import statistics
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from searoom.analysis.claims import Claim, grade
from searoom.analysis.findings import median_text
from searoom.analysis.intervals import WinRate
from searoom.experiments.papers.tactics_runs import EARLY, WATCH_EVERY, Run

# By scenario and method.
Runs = Mapping[tuple[str, str], Sequence[Run]]


class Count:
    """How often something was so."""

    def __init__(self, cases: Iterable[object]) -> None:
        found = list(map(bool, cases))
        self.hits, self.cases = sum(found), len(found)
        self.share = self.hits / max(self.cases, 1)

    def __str__(self) -> str:
        if not self.cases:
            return "0 of 0"
        rate = WinRate.of(self.hits, self.cases)
        return f"{self.hits} of {self.cases} ({rate.low:.0%} to {rate.high:.0%})"


def judge(runs: Runs) -> list[Claim]:
    screen = [run for (scenario, _), some in runs.items() if scenario == "screen" for run in some]
    return [
        starts_with_a_winner(runs["line", "paper"]),
        good_by_generation_4(runs["line", "paper"]),
        rarely_starts_with_a_winner(runs["screen", "paper"]),
        needs_cooperation(screen),
        solved_near_25(runs["two-rows", "paper"]),
        solved_by_chaining(runs["two-rows", "paper"], runs["two-rows", "default"]),
        levels_off_near_12(runs["nine", "paper"]),
        sacrifices_the_leader(runs["leader", "paper"], runs["leader", "default"]),
        defenders_split(runs["duel", "paper"]),
    ]


def starts_with_a_winner(runs: Sequence[Run]) -> Claim:
    count = Count(run.curves["best_wins"][0] for run in runs)
    return Claim(
        "Scenario 1 has a winner at generation 0",
        "Almost every first population held one (IV.A).",
        f"It does in {count} runs.",
        grade(count.share >= 0.8, count.share >= 0.5),
        "Holds from 80% of runs; partly from 50%.",
    )


def good_by_generation_4(runs: Sequence[Run]) -> Claim:
    count = Count(run.early_wins and run.early_losses <= 1 for run in runs)
    return Claim(
        f"Scenario 1 has a good tactic by generation {EARLY}",
        "Every run had one, as judged by eye (IV.A).",
        f"That generation's fittest is good in {count} runs.",
        grade(count.share >= 0.9, count.share >= 0.5),
        "A good tactic wins and loses at most one boat. Holds from 90% of runs; partly from 50%.",
    )


def rarely_starts_with_a_winner(runs: Sequence[Run]) -> Claim:
    count = Count(run.curves["best_wins"][0] for run in runs)
    return Claim(
        "Scenario 2 rarely starts with a winner",
        "The first generation very rarely took the flag (IV.B).",
        f"It does in {count} runs.",
        grade(count.share <= 0.2, count.share <= 0.5),
        "Holds up to 20% of runs; partly up to 50%.",
    )


def needs_cooperation(runs: Sequence[Run]) -> Claim:
    solved = Count(run.wins for run in runs if run.method == "paper")
    together = Count(not run.wins_alone for run in runs if run.wins)
    return Claim(
        "Scenario 2 is won by cooperation",
        "Evolution found winners, and all were group attacks (IV.B).",
        f"The paper's method wins in {solved} runs. Of all three methods' winners, {together} "
        "have no boat that wins alone.",
        grade(solved.share > 0.5 and together.share >= 0.9, together.share >= 0.9),
        "Partly if 90% of winners need several boats; holds if the method also wins in most runs.",
    )


def solved_near_25(runs: Sequence[Run]) -> Claim:
    wins = [run.curves["best_wins"] for run in runs]
    firsts = [curve.index(1) if 1 in curve else math.inf for curve in wins]
    median = statistics.median(firsts)
    return Claim(
        "Scenario 3 is solved near generation 25",
        "Good tactics emerged at around 25 generations, in run after run (IV.C).",
        f"In {len(wins[0])} generations, a first win comes {median_text(firsts, 'generation')}.",
        grade(15 <= median <= 35, median < math.inf),
        "Holds if the median is from 15 to 35; partly if most runs win at all.",
    )


def solved_by_chaining(runs: Sequence[Run], others: Sequence[Run]) -> Claim:
    count, ours = (
        Count("chained objectives" in run.tactics for run in some if run.wins)
        for some in (runs, others)
    )
    return Claim(
        "Scenario 3 is solved by chained objectives",
        "Boats usually sank defenders first, and then turned to the flag (IV.C, V).",
        _of_winners(count, ours, "chain objectives"),
        grade(count.share > 0.5, count.share >= 0.1),
        "Holds for most of the method's winners; partly from 10%.",
    )


def _of_winners(papers: Count, ours: Count, deed: str) -> str:
    if not papers.cases:
        return f"The method has no winner to judge. Of the default's, {ours} {deed}."
    return f"Of the method's winners, {papers} {deed}; of the default's, {ours}."


def levels_off_near_12(runs: Sequence[Run]) -> Claim:
    curve = np.mean([run.curves["best_fitness"] for run in runs], axis=0)
    level = int((curve >= curve[0] + 0.9 * (curve[-1] - curve[0])).argmax())
    marks = sorted({0, min(12, len(curve) - 1), len(curve) - 1})
    return Claim(
        "Against nine defenders, fitness levels off near generation 12",
        "Mean best fitness jumps, and is fairly steady by about generation 12 (figure 8).",
        f"It is {', '.join(f'{curve[n]:,.0f} in generation {n}' for n in marks)}. "
        f"Nine tenths of the gain are made by generation {level}.",
        grade(6 <= level <= 18, 1 <= level <= 36),
        "Holds if that is generation 6 to 18; partly if it is 1 to 36.",
    )


def sacrifices_the_leader(runs: Sequence[Run], others: Sequence[Run]) -> Claim:
    count, ours = (
        Count(run.ending["leader_sunk"] for run in some if run.wins) for some in (runs, others)
    )
    return Claim(
        "Winning tactics sacrifice the leader",
        "The leader sank, and the rest floated on to the flag (IV.D, footnote 1).",
        _of_winners(count, ours, "lose their leader"),
        grade(count.share > 0.5, count.share >= 0.1),
        "Holds for most of the method's winners; partly from 10%.",
    )


def defenders_split(runs: Sequence[Run]) -> Claim:
    defences = [names for run in runs for names in run.defences]
    attack, guard = (
        sum(name in names for names in defences) / max(len(defences), 1)
        for name in ("all-out attack", "guarding the flag")
    )
    in_attack, in_guard = (
        Count(any(name in names for names in run.defences) for run in runs)
        for name in ("all-out attack", "guarding the flag")
    )
    return Claim(
        "Co-evolved defenders split into all-out attack and guarding",
        "After a few generations, the defences were of these two kinds (IV.E).",
        f"Of {len(defences)} defences, the fittest of every {WATCH_EVERY}th generation, "
        f"{attack:.0%} attack all out and {guard:.0%} guard. All-out attack appears in "
        f"{in_attack} runs, and guarding in {in_guard}.",
        grade(min(attack, guard) >= 0.1 and attack + guard > 0.5, min(attack, guard) > 0),
        "Holds if each kind makes up 10%, and the two together most; partly if both appear.",
    )
