"""A tournament's result, and its table as CSV."""

import itertools
from dataclasses import dataclass
from pathlib import Path

from searoom._words import count_of
from searoom.reports.curves import Rows
from searoom.reports.intervals import WinRate
from searoom.reports.ratings import Rating


@dataclass(frozen=True)
class Exploit:
    """What the best response that was found made of a player."""

    player: str
    run: Path  # the best response's
    games: int  # that it was evolved in
    score: WinRate  # its share of the points against the player, on fresh games
    at_least: float  # the player's exploitability: that interval's low end over ½, or else 0
    replay: Path  # of the response against the player
    start: str  # where its search began: "scratch" or "the player"
    by_start: dict[str, float]  # the score of each search's response

    @property
    def evidence(self) -> str:
        """The games that the score rests on, in words."""
        fresh = count_of(self.score.games, "fresh game")
        counted = round(self.score.independent_games)
        return f"{fresh} that repeat and count as {counted:,}" if self.score.has_repeats else fresh


@dataclass(frozen=True)
class Standings:
    scenario: str
    players: list[str]
    games: int  # in all
    games_each: int  # behind each score
    games_repeat: bool  # so that some count as one, or were not played
    score: list[list[float]]  # [i][j] is i's share of the points against j, a draw being ½
    low: list[list[float]]  # each score's 95% interval
    high: list[list[float]]
    ratings: list[Rating]
    nash: list[float]  # the odds of each player in a mixture that none of them beats
    exploitability: list[Exploit]
    jitter: float
    seed: int
    page: Path | None

    @property
    def order(self) -> list[int]:
        """Places, by falling rating."""
        return sorted(range(len(self.players)), key=lambda place: -self.ratings[place].elo)

    def table(self) -> Rows:
        yield "player", "opponent", "games", "score", "low", "high", "elo", "nash"
        for row, column in itertools.permutations(range(len(self.players)), 2):
            figures = [table[row][column] for table in (self.score, self.low, self.high)]
            own = self.ratings[row].elo, self.nash[row]
            yield self.players[row], self.players[column], self.games_each, *figures, *own
