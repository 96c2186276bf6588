"""A double oracle: placements answer an archive of attackers, and tactics answer the placements.

A placement that stops every known tactic may only have made them out of date. So each is
attacked before it is believed, what beats it joins the archive, and the last few are attacked
longest. The archive begins with the game's built-in players.
"""

import concurrent.futures
import dataclasses
import functools
import math
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from searoom._seeds import game_seeds, generator
from searoom.arena.placements import Placements
from searoom.evolution.method import Genomes
from searoom.runs.progress import Listener, Progress
from searoom.training.hardening.oracles import Attacker, Oracles, tactics_among

# The budget is cut into this many steps, each of which is one side's answer to the other.
STEPS = 300
LEAST_STEP = 40  # games
# The share of the budget that the finalists get, and how many are attacked at each stage.
FINAL_SHARE, FINALISTS = 0.4, (8, 4, 2, 2)
# This many leading placements meet every new tactic, and may be parents.
LEADERS = 10
KEPT_GAMES = LEADERS + 4  # with those of a round's jobs
RANDOM_STARTS = 40
MOST_SEEDS = 96  # that a tactic is measured on
TELL_SECONDS = 0.25


@dataclass(frozen=True, eq=False)
class Candidate:
    """A placement, and the best that any attackers have done against it."""

    placement: Hashable
    fitness: float
    wins: float
    tactic: Genomes  # the best that was evolved, which a built-in player may outdo
    tactic_fitness: float
    met: int  # how many of the archive's attackers it has played


Job = Callable[[Oracles], Candidate]


class DoubleOracle:
    """Jobs see only what earlier rounds found, so the result does not depend on the workers."""

    def __init__(
        self, placements: Placements[Any], games: int, seed: int, workers: int, tell: Listener
    ) -> None:
        self._placements, self._budget, self._seed = placements, games, seed
        self._workers, self._tell = workers, tell
        self._step = max(games // STEPS, LEAST_STEP)
        self._seeds = game_seeds(seed, "hardening", 0, min(self._step // 10, MOST_SEEDS))
        # A placement takes as long to set up as dozens of games take to play.
        self._game = functools.lru_cache(KEPT_GAMES)(placements.game)
        self._archive: list[Attacker] = [*self._game(placements.start).info.built_in_players]
        self._candidates: dict[Hashable, Candidate] = {}
        self._jobs, self._note = 0, "placing the defence"
        self.games = 0

    @property
    def placements_tried(self) -> int:
        return len(self._candidates)

    def leaders(self) -> Iterator[Candidate]:
        """Yield the best so far after each round. The last is the result."""
        random = generator(self._seed, "placements")
        firsts = [self._placements.start, *(self._placements.random(random) for _ in range(3))]
        self._play_round([functools.partial(self._attack, one, 2 * self._step) for one in firsts])
        number = 0
        while self.games < (1 - FINAL_SHARE) * self._budget:
            yield self._leader(self._ranked())
            self._play_round(self._next_jobs(number := number + 1))
        yield from self._finals()

    def _finals(self) -> Iterator[Candidate]:
        """Successive halving. One that is dropped may return, if those ahead of it then fall."""
        ranked = [self._placements.start, *(one.placement for one in self._ranked())]
        finalists = list(dict.fromkeys(ranked))[: FINALISTS[0]]
        for stage, count in enumerate(FINALISTS):
            attacked = finalists[:count]
            games = (self._budget - self.games) // ((len(FINALISTS) - stage) * 2 * len(attacked))
            jobs = [
                functools.partial(self._attack, one, games, is_fresh=is_fresh)
                for one in attacked
                for is_fresh in (True, False)
            ]
            if games >= LEAST_STEP:
                self._play_round(jobs, finalists)
            finalists.sort(key=lambda one: self._candidates[one].fitness)
            yield self._leader([self._candidates[one] for one in finalists if one in attacked])

    def _ranked(self) -> list[Candidate]:
        return sorted(self._candidates.values(), key=lambda one: one.fitness)

    def _leader(self, ranked: Sequence[Candidate]) -> Candidate:
        self._note = f"placing the defence: known attackers win {ranked[0].wins:.0%}"
        return ranked[0]

    def _next_jobs(self, number: int) -> list[Job]:
        """Attack the leader again, improve on two of the best, and try somewhere new."""
        leaders = self._ranked()[:LEADERS]
        bar = leaders[len(leaders) // 2].fitness

        def improve(oracles: Oracles) -> Candidate:
            parent = leaders[oracles.random.integers(len(leaders), size=2).min()]
            return self._challenge([parent.placement], bar, oracles)

        def restart(oracles: Oracles) -> Candidate:
            count = min(RANDOM_STARTS, self._step // 20)
            starts = [self._placements.random(oracles.random) for _ in range(count)]
            return self._challenge(starts, bar, oracles)

        again = functools.partial(
            self._attack, leaders[0].placement, 2 * self._step, is_fresh=number % 2 == 0
        )
        return [again, improve, improve, restart]

    def _challenge(self, starts: Sequence[Hashable], bar: float, oracles: Oracles) -> Candidate:
        placement = oracles.best_placement(starts, self._archive, self._step)
        return self._attack(placement, self._step, oracles, bar=bar)

    def _attack(
        self,
        placement: Hashable,
        games: int,
        oracles: Oracles,
        *,
        is_fresh: bool = False,
        bar: float = math.inf,
    ) -> Candidate:
        game, end = self._game(placement), oracles.games + games
        known = oracles.race(game, self._archive, self._seeds[:16], finalists=3).attackers
        left = max(end - oracles.games - 3 * len(self._seeds), 1)
        found = oracles.best_responses(game, [] if is_fresh else tactics_among(known), left, bar)
        return self._measure(placement, [*known[:2], *found], oracles)

    def _measure(
        self, placement: Hashable, attackers: Sequence[Attacker], oracles: Oracles
    ) -> Candidate:
        """All placements are measured on the same seeds, which no tactic has trained on."""
        game = self._game(placement)
        best = evolved = oracles.race(game, attackers, self._seeds)
        if isinstance(best.attackers[0], str):
            evolved = oracles.race(game, tactics_among(attackers), self._seeds)
        return Candidate(
            placement,
            fitness=float(best.fitness[0].mean()),
            wins=best.wins,
            tactic=tactics_among(evolved.attackers)[0],
            tactic_fitness=float(evolved.fitness[0].mean()),
            met=len(self._archive),
        )

    def _play_round(self, jobs: Sequence[Job], watched: Sequence[Hashable] = ()) -> None:
        """Do the jobs. Then the `watched` placements, or else the leaders, meet what is new."""
        for found in self._carry_out(jobs):
            self._keep(found)
            if not any(np.array_equal(found.tactic, one) for one in tactics_among(self._archive)):
                self._archive.append(found.tactic)
        leaders = [self._candidates[one] for one in watched] or self._ranked()[:LEADERS]
        updates = [
            functools.partial(self._measure, one.placement, self._archive[one.met :])
            for one in leaders
            if one.met < len(self._archive)
        ]
        for found in self._carry_out(updates):
            self._keep(found)

    def _keep(self, found: Candidate) -> None:
        known = self._candidates.get(found.placement, found)
        worst = max(known, found, key=lambda one: one.fitness)
        evolved = max(known, found, key=lambda one: one.tactic_fitness)
        self._candidates[found.placement] = dataclasses.replace(
            worst, tactic=evolved.tactic, tactic_fitness=evolved.tactic_fitness, met=found.met
        )

    def _carry_out(self, jobs: Sequence[Job]) -> list[Candidate]:
        stopping, numbers = threading.Event(), range(self._jobs, self._jobs + len(jobs))
        streams = (generator(self._seed, "oracles", number) for number in numbers)
        oracles = [Oracles(self._placements, random, stopping) for random in streams]
        pool = concurrent.futures.ThreadPoolExecutor(self._workers, "searoom")
        try:
            waiting = set(promises := list(map(pool.submit, jobs, oracles)))
            while waiting:
                waiting = concurrent.futures.wait(waiting, TELL_SECONDS).not_done
                games = self.games + sum(one.games for one in oracles)
                self._tell(Progress(min(games, self._budget), self._budget, self._note))
        finally:
            stopping.set()
            pool.shutdown(wait=False, cancel_futures=True)
        self._jobs, self.games = numbers.stop, self.games + sum(one.games for one in oracles)
        return [promise.result() for promise in promises]
