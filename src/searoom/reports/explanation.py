"""What explains a player: its habits, what its parts are worth, and what can be pruned."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pydantic

from searoom._words import count_of
from searoom.reports.habit_words import habit_sentences, spoken
from searoom.reports.habits import Habits, Step
from searoom.reports.intervals import MeanScore

# A part that is surely worth less than this share of the points is worth little.
LITTLE = 0.05
# Against itself a player can lose only this share, so a higher bound on a worth says nothing.
TELLING_BOUND = 0.5
NEEDED, HARMFUL, SLIGHT = "needed", "better without", "worth little"
IDLE, UNTOLD = "changed no game", "too few games to tell"


@dataclass(frozen=True)
class Worth:
    """What a player loses without one of its parts."""

    name: str
    tree: str | None  # None for a group of genes
    about: str
    loss: MeanScore  # as a share of the points; its `games` are seeds, each played from every seat
    fitness: float  # the mean loss of that, which also tells a narrow win from a clear one
    changed: int  # games whose outcomes differed in any way

    @property
    def label(self) -> str:
        return part_label(self.tree, self.name)

    @property
    def finding(self) -> str:
        if not self.changed:
            return IDLE
        if self.loss.low > 0 or self.loss.high < 0:
            return NEEDED if self.loss.low > 0 else HARMFUL
        return SLIGHT if self.loss.high < LITTLE else UNTOLD

    @property
    def is_untold(self) -> bool:
        return self.finding == UNTOLD


def part_label(tree: str | None, name: str) -> str:
    return f"{tree}: {name}" if tree else name


@dataclass(frozen=True)
class Pruned:
    document: dict[str, Any]  # the player's file
    removed: list[str]  # of the leaves that the whole player uses
    kept: int
    formulas: dict[str, str]
    lead: MeanScore  # over the whole player, on games that the leaves were not picked on
    games: int


@dataclass(frozen=True)
class Explanation:
    games: int  # that it took in all
    habits: Habits
    has_parts: bool = False
    opponents: list[str] = field(default_factory=list)  # in measuring worth, and in pruning
    games_each: int = 0  # without each part
    most_games: int = 0  # without those that stayed longest in doubt
    worths: list[Worth] = field(default_factory=list)  # the greatest first
    unused: list[str] = field(default_factory=list)  # parts that are off, or at their defaults
    tried: int = 0  # pruned players that were checked
    pruned: Pruned | None = None
    # Budgets that would do, if this one was too small for the groups of genes, or for the leaves.
    games_for_genes: int = 0
    games_for_leaves: int = 0

    @staticmethod
    def from_json(stored: Mapping[str, Any]) -> "Explanation":
        return pydantic.TypeAdapter(Explanation).validate_python(stored)

    @property
    def sentences(self) -> dict[str, str]:
        """Return all of it in short, by topic."""
        rest = {"Its parts": self.worth_note, "Pruning": self.pruning_note}
        return habit_sentences(self.habits) | {topic: text for topic, text in rest.items() if text}

    @property
    def worth_note(self) -> str:
        if not self.worths:
            too_few = f"There were too few games to tell what each is worth. {self.budget_note}"
            return too_few.strip() if self.has_parts else ""
        found = {NEEDED: "It needs", HARMFUL: "It does better without"}
        more = self.most_games > self.games_each
        rest = f", and up to {self.most_games:,} without those in doubt" if more else ""
        words = [f"It played {count_of(self.games_each, 'game')} without each{rest}."]
        for finding, opening in found.items():
            if labels := [f"“{one.label}”" for one in self.worths if one.finding == finding]:
                words.append(f"{opening} {', '.join(labels)}.")
        if untold := [one.loss.high for one in self.worths if one.is_untold]:
            words.append(
                f"The games are too few to tell whether it needs {len(untold)} of the "
                f"{len(self.worths)} that were tested."
            )
            if max(untold) < TELLING_BOUND:
                most = round(100 * max(untold))
                words.append(f"None of those is worth more than {most} wins in 100.")
        return " ".join([*words, self.budget_note]).strip()

    @property
    def budget_note(self) -> str:
        if not self.games_for_leaves:
            return ""
        leaves = f"--games {self.games_for_leaves}"
        if self.games_for_genes:
            return (
                f"Give searoom explain at least --games {self.games_for_genes} to test its "
                f"groups of genes, or {leaves} for its trees' leaves too."
            )
        return f"Give searoom explain at least {leaves} to test its trees' leaves."

    @property
    def pruning_note(self) -> str:
        if pruned := self.pruned:
            lead, removed = pruned.lead, len(pruned.removed)
            doubt = " So few games cannot rule out a loss." if lead.low < -LITTLE else ""
            return (
                f"Without {removed} of the {removed + pruned.kept} leaves that it uses, it did no "
                f"worse in {count_of(pruned.games, 'fresh game')}: {points(lead.mean)} wins in 100 "
                f"({points(lead.low)} to {points(lead.high)}).{doubt}"
            )
        if self.tried:
            return f"It stays whole: {count_of(self.tried, 'pruned player')} did worse."
        has_leaves = any(one.tree for one in self.worths)
        return "It stays whole: these games show no leaf that could go." if has_leaves else ""

    @property
    def widest_loss(self) -> float:
        """The farthest from 0 that any interval reaches, as a scale for charts."""
        return max(LITTLE, *(max(-one.loss.low, one.loss.high) for one in self.worths))

    @property
    def build_order(self) -> dict[str, list[Step]]:
        """Return the opening's steps by kind."""
        steps = self.habits.opening
        return {spoken(one.kind): [it for it in steps if it.kind == one.kind] for one in steps}


def points(share: float) -> str:
    """Write a share of the points as a signed number out of 100."""
    number = round(100 * share)
    return f"{number:+}".replace("-", "−") if number else "0"
