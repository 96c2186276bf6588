"""The strongest known player of each style, how they fare against each other, and their mixture."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from searoom.evolution.method import Floats, Genomes

MIXES = 5
FICTITIOUS_ROUNDS = 300
# Leads are whole numbers in these parts, so that the mixture is the same on every processor.
PARTS = 1000

# Its mix of units, from 0 for the smallest to MIXES − 1; and whether it leads in the opening.
Style = tuple[int, bool]


@dataclass(eq=False)
class Member:
    genome: Genomes
    leads: dict["Member", float] = field(default_factory=dict)  # its mean fitness against others


def style_of(mix: float, is_early: bool) -> Style:
    return min(int(mix * MIXES), MIXES - 1), is_early


class StyleArchive:
    """As in MAP-Elites, a player competes only with the one of its own style."""

    def __init__(self) -> None:
        self.by_style: dict[Style, Member] = {}
        self.mixture: Floats = np.empty(0)  # by member

    @property
    def members(self) -> list[Member]:
        return list(self.by_style.values())

    def offer(self, newcomer: Member, style: Style) -> None:
        """The newcomer has met the members. It stays if it did no worse than its style's holder."""
        for other, lead in newcomer.leads.items():
            other.leads[newcomer] = -lead
        holder = self.by_style.get(style)
        if holder is None or self._total(newcomer) >= self._total(holder):
            self.by_style[style] = newcomer
        members = self.members
        for member in members:
            member.leads = {one: lead for one, lead in member.leads.items() if one in members}
        leads = [[round(PARTS * one.leads.get(other, 0)) for other in members] for one in members]
        self.mixture = fictitious_play(np.array(leads, np.int64))

    def strongest(self, count: int) -> list[Genomes]:
        return [one.genome for one in sorted(self.members, key=self._total, reverse=True)[:count]]

    def _total(self, player: Member) -> int:
        return sum(round(PARTS * player.leads.get(other, 0)) for other in self.members)


def fictitious_play(leads: NDArray[np.int64]) -> Floats:
    """Approach the Nash mixture, by adding the best answer to the mixture so far (Brown, 1951)."""
    counts, totals = np.zeros(len(leads)), leads.sum(axis=1)
    for _ in range(FICTITIOUS_ROUNDS):
        answer = totals.argmax()
        counts[answer] += 1
        totals = totals + leads[:, answer]
    return counts / FICTITIOUS_ROUNDS
