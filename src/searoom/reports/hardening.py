"""What came of hardening a defence, in words and as a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from searoom.arena.placements import Change
from searoom.reports.intervals import WinRate
from searoom.reports.pages import render_page

# The attackers that are not built in. The last was evolved against the other of the two defences.
FRESH, OWN, OTHER = "a fresh evolve", "the search's own tactic", "the other defence's evolve"


@dataclass(frozen=True)
class Judgement:
    """What the best of all known attackers made of a defence."""

    run: Path  # of the fresh `evolve`
    attacker: str  # the one that won most
    win_rate: WinRate  # its wins, on fresh games
    win_rates: dict[str, WinRate]  # of every attacker on the same games, best first
    replay: Path  # of its first win, if it had any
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
    is_better: bool
    summary: str


def conclusion(
    before: Judgement, after: Judgement, has_changes: bool, displaced: Sequence[str]
) -> tuple[bool, str]:
    """Say whether the defence is better, and why. `displaced` may not stay where they were.

    The words have no markup, since the terminal, the page and the studio all show them as they are.
    """
    old, new = before.win_rate, after.win_rate
    was, now = (f"{one.win_rate.rate:.1%} ({one.attacker})" for one in (before, after))
    if not has_changes:
        return False, f"No better placement than yours was found. The best attackers win {now}."
    figures = f"the best attackers won {was} before, and win {now} now."
    if new.high < old.low:
        return True, f"The defence is harder: {figures}"
    if displaced:
        figures += (
            f" Your own placement was not tried, since [harden] does not let {', '.join(displaced)}"
            ' stay: see its keys "within" and "keep_off".'
        )
    if not old.wins:
        return False, f"No better than yours, which was never beaten: {figures}"
    if new.low > old.high:
        return False, f"Worse than yours, so keep that: {figures}"
    verdict = "Not clearly better" if new.rate < old.rate else "No better"
    return False, f"{verdict} than yours: {figures} Try more boats, more room or more games."


def render_hardening(result: HardenResult, charts: Mapping[str, Any]) -> str:
    """`charts` has a placement and a game for "before" and for "after"."""
    links = {"The hardened scenario": result.file.name}
    return render_page(
        "hardening.html", title=result.scenario, links=links, result=result, charts=charts
    )
