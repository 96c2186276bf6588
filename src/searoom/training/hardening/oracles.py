"""Each side's answer to the other: attackers for a placement, and a placement for attackers."""

import threading
import weakref
from collections.abc import Hashable, Sequence
from concurrent.futures import CancelledError
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.arena.game import Game
from searoom.arena.match import Outcomes, wins
from searoom.arena.placements import Placements
from searoom.evolution.island_ga import IslandGa, IslandGaSettings, Variation
from searoom.evolution.method import Floats, Generation, Genomes, Matches
from searoom.evolution.scripts import ScriptedMethod, Trial

Seeds = NDArray[np.uint64]
# A tactic, or the name of a built-in player, which is made anew for each placement.
Attacker = Genomes | str

# A placement is screened by its worst few attackers, so stopping one of several still counts.
WEIGHTS = np.array([0.6, 0.25, 0.15])
SCREEN_SEEDS, GLANCE_SEEDS = 16, 4
# The attackers that screen placements: the worst for the first of them, and some others.
WORST, OTHERS = 16, 12
# A warm start has this many of the archive's tactics, and this share of new ones.
ANCESTORS, NEWCOMERS = 12, 0.25
# A search has an island for each so many games, as far as the default method's number.
ISLAND_GAMES = 6000
POPULATION = 32
# The last generations, whose best tactics are measured.
LAST = 4
# How far a generation's best must pass the bar to end a search, since it was picked for its luck.
LUCK = 0.15

# Built-in players are slow, and meet the leaders on the same seeds again and again.
_BUILT_IN_OUTCOMES = weakref.WeakKeyDictionary[Game, dict[tuple[str, bytes], Outcomes]]()


class Ranking(NamedTuple):
    """The end of a race, best first."""

    attackers: list[Attacker]
    fitness: Floats  # [finalist, seed]
    wins: float  # the share that the first won

    def score(self, seeds: int | None = None) -> float:
        return _weighted(self.fitness[:, :seeds])


def tactics_among(attackers: Sequence[Attacker]) -> list[Genomes]:
    return [one for one in attackers if not isinstance(one, str)]


def _weighted(fitness: Floats) -> float:
    worst = np.sort(fitness.mean(axis=1))[::-1][: len(WEIGHTS)]
    return float((worst * WEIGHTS[: len(worst)]).sum())


class Oracles:
    """One thread's work. It depends only on its own random stream, and counts its games."""

    def __init__(
        self, placements: Placements[Any], random: np.random.Generator, stopping: threading.Event
    ) -> None:
        self.games, self.random = 0, random
        self._placements, self._stopping = placements, stopping

    def _count(self, games: int) -> None:
        if self._stopping.is_set():
            raise CancelledError
        self.games += games

    def _play(self, game: Game, matches: Matches) -> Outcomes:
        self._count(len(matches))
        return game.family.play(matches, [[]], game.info.default_jitter)

    def _play_built_in(self, game: Game, name: str, seeds: Seeds) -> Outcomes:
        self._count(len(seeds))
        known, key = _BUILT_IN_OUTCOMES.setdefault(game, {}), (name, seeds.tobytes())
        if key not in known:
            known[key] = game.play([game.builtin_player(name, 0)], seeds, game.info.default_jitter)
        return known[key]

    def _try(self, game: Game, attackers: Sequence[Attacker], seeds: Seeds) -> Outcomes:
        """Return `[attacker, seed]`. The tactics play in one batch, which is far quicker."""
        tactics = np.array(tactics_among(attackers))
        batch = self._play(game, Trial(tactics, seeds).matches()) if len(tactics) else np.empty(0)
        rows = iter(batch.reshape(-1, len(seeds)))
        return np.array(
            [
                self._play_built_in(game, one, seeds) if isinstance(one, str) else next(rows)
                for one in attackers
            ]
        )

    def race(
        self, game: Game, attackers: Sequence[Attacker], seeds: Seeds, finalists: int = 1
    ) -> Ranking:
        """Successive halving, though by quarters: the best of each stage play more of `seeds`."""
        ranked, runners, played = list(attackers), len(attackers), 0
        fitness = np.zeros((runners, len(seeds)))
        won = np.zeros(runners)
        for stop in sorted({max(len(seeds) // 16, 1), max(len(seeds) // 4, 1), len(seeds)}):
            outcomes = self._try(game, ranked[:runners], seeds[played:stop])
            fitness[:runners, played:stop] = game.fitness(outcomes, 0)
            won[:runners] += wins(outcomes).sum(axis=1)
            order = np.argsort(-fitness[:runners].sum(axis=1), kind="stable")
            ranked[:runners] = [ranked[index] for index in order]
            fitness[:runners], won[:runners] = fitness[order], won[order]
            runners, played = min(runners, max(runners // 4, finalists)), stop
        return Ranking(ranked, fitness[:runners], float(won[0]) / len(seeds))

    def best_placement(
        self, starts: Sequence[Hashable], archive: Sequence[Attacker], games: int
    ) -> Hashable:
        """Climb from the best of `starts`, against attackers that stay as they are."""
        end, placements = self.games + games, self._placements
        seeds = self.random.integers(2**63, size=SCREEN_SEEDS, dtype=np.uint64)
        best, *waiting = starts
        held = self.race(placements.game(best), archive, seeds, len(WEIGHTS))
        others = self.random.permutation(np.arange(WORST, len(archive)))[:OTHERS]
        panel = [*held.attackers[:WORST], *(held.attackers[index] for index in others)]
        lost: dict[Hashable, int] = {}  # the games that each took to lose to `best`
        # With no attacker left to stop, a placement could only learn to sink losers sooner.
        while self.games < end and held.wins:
            placement = waiting.pop() if waiting else placements.mutated(self.random, best)
            if placement in lost:
                self._count(lost[placement])
                continue
            game, began = placements.game(placement), self.games
            if not self.fails_at_a_glance(game, held, seeds) and placement != best:
                ranking = self.race(game, panel, seeds, len(WEIGHTS))
                if ranking.score() <= held.score():
                    best, held, lost = placement, ranking, {}
                    continue
            lost[placement] = self.games - began
        return best

    def fails_at_a_glance(self, game: Game, held: Ranking, seeds: Seeds) -> bool:
        """Most placements fail against the very attackers that trouble the best one.

        No fitness is below 0, so the first games often settle it. The rest count, unplayed.
        """
        attackers, bar = held.attackers[: len(WEIGHTS)], held.score(GLANCE_SEEDS)
        fitness = np.zeros((len(attackers), GLANCE_SEEDS))
        end = self.games + fitness.size
        # A built-in player's game takes up to 30 times as long as a tactic's.
        for row in np.argsort([isinstance(one, str) for one in attackers], kind="stable"):
            if _weighted(fitness) <= bar:
                outcomes = self._try(game, [attackers[row]], seeds[:GLANCE_SEEDS])
                fitness[row] = game.fitness(outcomes[0], 0)
        self.games = end
        return _weighted(fitness) > bar

    def best_responses(
        self, game: Game, ancestors: Sequence[Genomes], games: int, bar: float
    ) -> list[Genomes]:
        """Run the default method for `games`, or until its fitness is clearly over `bar`.

        It begins at `ancestors`, best first, or afresh if there are none.
        """
        problem = game.family.problem(int(self.random.integers(2**63)), 0)
        islands = min(max(games // ISLAND_GAMES, 2), IslandGaSettings().islands)
        settings = IslandGaSettings(islands=islands, population=POPULATION)
        variation = _from_ancestors(game.family.variation(), np.array(ancestors[:ANCESTORS]))
        script = IslandGa(problem, variation, settings).script()
        method, end = ScriptedMethod(script, problem.measures[0].fitness), self.games + games
        latest: list[Generation] = []
        while self.games < end and not _are_over(latest[-2:], bar + LUCK):
            matches = method.ask(min(end - self.games, 256))
            news = method.tell(matches.ids, self._play(game, matches))
            latest = [*latest, *(one for one in news if isinstance(one, Generation))][-LAST:]
        return [*method.champions, *(generation.best for generation in latest)]


def _are_over(generations: Sequence[Generation], bar: float) -> bool:
    return len(generations) > 1 and all(one.best_fitness > bar for one in generations)


def _from_ancestors(variation: Variation, ancestors: Genomes) -> Variation:
    def founders(random: np.random.Generator, count: int) -> Genomes:
        drawn = ancestors[random.integers(len(ancestors), size=(2, count)).min(axis=0)]
        genomes = variation.children(random, drawn, drawn)
        are_new = random.random(count) < NEWCOMERS
        genomes[are_new] = variation.founders(random, count)[are_new]
        # The islands take turns to have one.
        turns = np.arange(count).reshape(-1, POPULATION).T.ravel()
        genomes[turns[: len(ancestors)]] = ancestors
        return genomes

    return Variation(founders, variation.children) if len(ancestors) else variation
