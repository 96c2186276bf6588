"""What came of hardening a defence, in words and as a page."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from searoom.arena.placements import Change
from searoom.reports.intervals import WinRate
from searoom.reports.pages import render_page


@dataclass(frozen=True)
class Judgement:
    """What a fresh search made of a defence."""

    run: Path
    win_rate: WinRate  # of its champion, on fresh games
    replay: Path  # of a win, if it had any
    tactics: dict[str, str]  # by name, what happened in that game


@dataclass(frozen=True)
class HardenResult:
    run: Path  # the folder
    file: Path  # the hardened scenario
    page: Path
    scenario: str
    seed: int
    games: int  # of the search
    judge_games: int  # of each of the two fresh searches
    changes: list[Change]
    before: Judgement
    after: Judgement
    own_tactic: Path  # the best that the search itself found against the hardened defence
    own_win_rate: WinRate  # its wins, on the games that judged `after`
    is_better: bool
    summary: str


def conclusion(
    before: WinRate, after: WinRate, own: WinRate, has_changes: bool
) -> tuple[bool, str]:
    """Say whether the defence is better, and why. A leak counts whoever found it."""
    if not has_changes:
        return False, f"No better placement than yours was found. Attackers win {before.rate:.1%}."
    figures = f"fresh attackers won {before.rate:.1%} before, and win {after.rate:.1%} now."
    if own.low > after.high:
        figures += f" But the search itself knows a tactic that wins {own.rate:.1%}."
    if max(after.high, own.high) < before.low:
        return True, f"The defence is harder: {figures}"
    if not before.wins:
        return False, f"No better than yours, which was never beaten: {figures}"
    if after.low > before.high:
        return False, f"Worse than yours, so keep that: {figures}"
    verdict = "Not clearly better" if max(after.rate, own.rate) < before.rate else "No better"
    return False, f"{verdict} than yours: {figures} Try more boats, more room or more games."


def render_hardening(result: HardenResult, charts: Mapping[str, Any]) -> str:
    """`charts` has a placement and a game for "before" and for "after"."""
    links = {"The hardened scenario": result.file.name}
    return render_page(
        "hardening.html", title=result.scenario, links=links, result=result, charts=charts
    )
