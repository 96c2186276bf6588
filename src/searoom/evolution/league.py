"""League training, after Vinyals and others, "Grandmaster level in StarCraft II".

- Lineages play the whole league, and are halved season by season. One of them is the champion.
- Exploiters play the champion alone, in a style that is set for them, and then begin again.
- An archive keeps the best player of each style, so that swarms and rushes stay in the field.

Each lineage and exploiter is a script of its own, and none waits for another.
"""

import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import Field

from searoom._files import Integer
from searoom.evolution.breeders import NewBreeder
from searoom.evolution.coevolution import (
    FOUNDERS,
    Lineage,
    SearchSettings,
    check_has_opponents,
    fittest,
    play_off_winner,
    survivors,
)
from searoom.evolution.hall_of_fame import HallOfFame, spread_draws
from searoom.evolution.method import Champion, Floats, Generation, Genomes, Scores
from searoom.evolution.problem import Choose, Opponent, Problem
from searoom.evolution.scripts import Script, Steps
from searoom.evolution.style_archive import MIXES, Member, StyleArchive, style_of

# A lineage's opponents: the hardest of the hall, the archive's Nash mixture, all its styles
# alike, and the lineages as they are now.
SHARES = (0.4, 0.2, 0.2, 0.2)
# So many neighbours of a generation share an opponent and a seed.
GROUP = 4
# Games between a newcomer to the archive and each member.
MEETINGS = 2
# What missing its mix by the whole range costs an exploiter, in fitness.
STYLE_WEIGHT = 6.0
ORIGINS = ("champion", "old champion", "champion", "scratch")


class LeagueSettings(SearchSettings):
    exploiters: Integer = Field(default=0, ge=0, le=64)  # with none there is no league


class Aim(NamedTuple):
    """What an exploiter is bred for, beside winning."""

    mix: float | None
    is_early: bool

    def fitness(self, scores: Scores) -> Floats:
        fitness = scores.specialty if self.is_early else scores.fitness
        miss = 0.0 if self.mix is None else np.abs(scores.mix - self.mix)
        return np.asarray(fitness - STYLE_WEIGHT * miss)


class League:
    """For a game whose two seats are alike."""

    def __init__(self, problem: Problem, new_breeder: NewBreeder, settings: LeagueSettings) -> None:
        check_has_opponents(problem, settings)
        self._problem, self._new_breeder, self._settings = problem, new_breeder, settings
        self._lineages = [self._lineage(problem.start.get(0)) for _ in range(settings.lineages)]
        self._specialists = self._lineages[: settings.specialists]
        self._leader, self._champion = self._lineages[-1], problem.start.get(0)
        self._random, self._plans = problem.random(), self._exploiters_plans()
        self._hall, self._archive = HallOfFame(range(problem.rivals)), StyleArchive()
        self._old_champions: list[Genomes] = []
        self._is_leader_crowned, self._season_left = True, settings.season
        founders = [one for lineage in self._lineages for one in lineage.genomes[:FOUNDERS]]
        for genome in [*problem.start.values(), *founders]:
            self._induct(genome)

    def scripts(self) -> list[Script]:
        exploiters = self._settings.exploiters * self._settings.self_play
        # The leader's come first, as it names the champion of a run that ends at once.
        lineages = map(self._breed, self._lineages[::-1])
        return [*lineages, *(self._exploit() for _ in range(exploiters))]

    def _lineage(self, start: Genomes | None) -> Lineage:
        space = dataclasses.replace(self._problem.spaces[0], start=start)
        return Lineage(self._new_breeder(space, self._problem.random()))

    def _induct(self, genome: Genomes) -> None:
        if self._settings.self_play:
            self._hall.induct(genome.copy())

    def _latest(self, lineage: Lineage) -> Genomes:
        if lineage.bests:
            return lineage.bests[-1]
        return np.asarray(self._problem.start.get(0, lineage.genomes[0]))

    def _breed(self, lineage: Lineage) -> Script:
        """The leader keeps the calendar: when its season ends, all play off."""
        settings = self._settings
        if lineage is self._leader:
            yield Champion(self._latest(lineage))
        for number in itertools.count(1):
            yield from self._generation(lineage)
            if number % settings.induct_every == 0:
                self._induct(lineage.bests[-1])
            self._season_left -= lineage is self._leader
            if lineage is self._leader and self._season_left <= 0:
                yield from self._play_off()
            elif number % math.ceil(settings.season / 3) == 0:
                yield from self._offer(lineage.bests[-1])
            if lineage not in self._lineages:
                return

    def _generation(self, lineage: Lineage) -> Script:
        # Those that are left share the games of those that were dropped.
        games = self._settings.games_each * self._settings.lineages // len(self._lineages)
        genomes, is_first = lineage.genomes, not lineage.bests and self._champion is None
        choose = (lambda early: fittest(genomes, early)) if is_first else None
        games = 1 if is_first else games
        opponents = self._draw(games * (1 if is_first else math.ceil(len(genomes) / GROUP)))
        scores = yield from self._meet(genomes, opponents, games, choose)
        aim = Aim(None, is_early=lineage in self._specialists)
        lineage.learn(_leads(aim.fitness(scores), len(opponents) // games))
        if lineage is self._leader:
            fitness, wins = scores.fitness.mean(axis=1), scores.wins.mean(axis=1)
            best = int(fitness.argmax())
            summary = fitness[best], fitness.mean(), wins[best], wins.mean()
            yield Generation(genomes[best], *summary, sample=[lineage.bests[-1]])
            if self._is_leader_crowned:
                yield Champion(lineage.bests[-1])

    def _meet(
        self,
        genomes: Genomes,
        opponents: Sequence[Opponent],
        games: int,
        choose: Choose | None = None,
    ) -> Steps[Scores]:
        """Cut the genomes into groups, each of which meets `games` opponents of its own."""
        groups = _groups(genomes, len(opponents) // games)
        played = yield from self._problem.play_groups(groups * games, opponents, choose)
        self._hall.note(opponents, [float(scores.wins.mean()) for scores in played])
        return Scores(*np.hstack(played).reshape(-1, games, len(genomes)).transpose(0, 2, 1))

    def _draw(self, count: int) -> list[Opponent]:
        hall, members = self._hall, self._archive.members
        if not members:
            return hall.at(hall.draw(self._random, count, self._settings.focus))
        kept = [member.genome for member in members]
        latest = [self._latest(lineage) for lineage in self._lineages]
        odds = hall.odds(self._settings.focus), self._archive.mixture, _even(kept), _even(latest)
        field = [*hall.members, *kept, *kept, *latest]
        shared = np.concatenate([share * part for share, part in zip(SHARES, odds, strict=True)])
        return [field[place] for place in spread_draws(self._random, shared, count)]

    def _play_off(self) -> Script:
        lineages, settings = self._lineages, self._settings
        latest = [self._latest(lineage) for lineage in lineages]
        field = np.array([*latest, *([] if self._champion is None else [self._champion])])
        opponents = self._draw(settings.play_off)
        scores = yield from self._meet(field, opponents, settings.play_off)
        winner, order = play_off_winner(scores.fitness, len(lineages))
        is_specialist = [lineage in self._specialists for lineage in lineages]
        kept = survivors(order, is_specialist, settings.survivors)
        self._lineages, self._specialists = [lineages[place] for place in kept], []
        self._leader, self._is_leader_crowned = self._lineages[0], winner == kept[0]
        self._champion, self._season_left = field[winner], settings.season
        self._old_champions.append(field[winner])
        for lineage in lineages:
            del lineage.bests[:-1]
        self._induct(field[winner])
        yield Champion(field[winner])
        yield from self._offer(field[winner])

    def _offer(self, genome: Genomes) -> Script:
        """Have a player meet the archive and the leader. Those games show its style too."""
        if not self._settings.self_play:
            return
        members, leader = self._archive.members, self._latest(self._leader)
        opponents = [one for one in (*(m.genome for m in members), leader) for _ in range(MEETINGS)]
        scores = yield from self._problem.meet(genome[None], opponents)
        leads = scores.fitness.reshape(-1, MEETINGS).mean(axis=1)
        is_early = math.fsum((scores.specialty - scores.fitness)[0, -MEETINGS:]) > 0
        style = style_of(math.fsum(scores.mix[0]) / len(opponents), is_early)
        self._archive.offer(Member(genome, dict(zip(members, leads, strict=False))), style)
        if scores.wins[0, -MEETINGS:].mean() >= 0.5:
            self._induct(genome)

    def _exploit(self) -> Script:
        for origin, aim in self._plans:
            exploiter = self._lineage(self._start(origin, aim))
            for _ in range(math.ceil(self._settings.season / 2)):
                targets = [self._latest(self._leader)] * self._settings.games_each
                scores = yield from self._problem.meet(exploiter.genomes, targets)
                exploiter.learn(aim.fitness(scores).mean(axis=1))
            yield from self._offer(exploiter.bests[-1])

    def _exploiters_plans(self) -> Iterator[tuple[str, Aim]]:
        """Go through the styles from the smallest units up, as lineages tend to big ones."""
        mixes = [*(step / (MIXES - 1) for step in range(MIXES)), None]
        for number in itertools.count():
            round_, turn = divmod(number, len(mixes))
            origin = ORIGINS[(turn + round_) % len(ORIGINS)]
            yield origin, Aim(mixes[turn], is_early=(turn + round_) % 2 == 1)

    def _start(self, origin: str, aim: Aim) -> Genomes | None:
        if origin == "scratch" or not self._leader.bests:
            return None
        if origin == "champion":
            return self._leader.bests[-1]
        if aim.mix is not None:
            holder = self._archive.by_style.get(style_of(aim.mix, aim.is_early))
            if holder:
                return holder.genome
        past = [*self._old_champions, self._leader.bests[0]]
        return past[self._random.integers(len(past))]


def _even(players: Sequence[Genomes]) -> Floats:
    return np.full(len(players), 1 / len(players))


def _groups(values: Genomes, count: int) -> list[Genomes]:
    return [values] if count == 1 else np.split(values, range(GROUP, len(values), GROUP))


def _leads(fitness: Floats, groups: int) -> Floats:
    """Return each genome's lead over its group, as each group had other opponents."""
    parts = _groups(fitness.cumsum(axis=1)[:, -1], groups)
    return np.concatenate([part - math.fsum(part) / len(part) for part in parts])
