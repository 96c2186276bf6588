"""League training, after Vinyals and others, "Grandmaster level in StarCraft II".

- A lineage plays itself, the past and the exploiters. The leading one names the champion.
- Exploiters play the leader alone, in a style that is set for them, and then begin again.
- An archive keeps the best player of each style, so that swarms and rushes stay in the field.

Games are dear, so wherever it can both players of a game are candidates, and both learn from it.
Each kind of meeting is a script of its own, and none waits for another. So a lineage's breeder
is asked for several generations before it is told of the first, and then of each in turn.
"""

import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pydantic import Field

from searoom._files import Integer, Number
from searoom.evolution.breeders import Breeder, NewBreeder
from searoom.evolution.coevolution import (
    SearchSettings,
    play_off_winner,
    survivors,
)
from searoom.evolution.hall_of_fame import HallOfFame, spread_draws
from searoom.evolution.method import Champion, Floats, Generation, Genomes, Scores
from searoom.evolution.problem import Opponent, Problem, check_size
from searoom.evolution.scripts import Script, Steps
from searoom.evolution.style_archive import MIXES, Member, StyleArchive, style_of

# Of a lineage's opponents from the past: the hardest of the hall, the archive's Nash mixture, and
# all of its styles alike.
SHARES = (0.4, 0.4, 0.2)
# So many neighbours of a generation share an opponent from the past, and a seed.
GROUP = 4
# A lineage's generations that play themselves at once.
MIRRORS = 5
# Games between a newcomer to the archive and each member.
MEETINGS = 2
# What missing its mix by the whole range costs an exploiter, in fitness.
STYLE_WEIGHT = 6.0
# The archive's strongest join each play-off. If one wins, a lineage goes on from it.
CHALLENGERS = 2
EXPLOITER_GENERATIONS = 14
OFFER_EVERY = 4  # generations, for a lineage's best to the archive
ORIGINS = ("champion", "old champion", "champion", "scratch")


class LeagueSettings(SearchSettings):
    exploiters: Integer = Field(default=0, ge=0, le=64)  # with none there is no league
    tempo: Number = Field(default=0.0, ge=0, lt=1)  # a young lineage's share of the specialty
    youth: Integer = Field(default=0, ge=0, le=10_000)  # seasons, after which lineages are refined


class Breeders(NamedTuple):
    """All have generations of one size."""

    lineage: NewBreeder
    exploiter: NewBreeder


class Aim(NamedTuple):
    """What a player is bred for, beside winning."""

    tempo: float  # its share of the specialty
    mix: float | None = None

    @property
    def is_early(self) -> bool:
        return self.tempo == 1

    def fitness(self, scores: Scores) -> Floats:
        fitness = scores.fitness + self.tempo * (scores.specialty - scores.fitness)
        miss = 0.0 if self.mix is None else np.abs(scores.mix - self.mix)
        return np.asarray(fitness - STYLE_WEIGHT * miss)


@dataclass(eq=False)
class Lineage:
    breeder: Breeder
    aim: Aim


class League:
    """For a game whose two seats are alike."""

    def __init__(
        self, problem: Problem, young: Breeders, mature: Breeders, settings: LeagueSettings
    ) -> None:
        self._problem, self._young, self._mature, self._settings = problem, young, mature, settings
        self._seasons, start = 0, problem.start.get(0)
        self._lineages = [
            Lineage(
                self._breeder(self._breeders.lineage, start),
                Aim(1.0) if is_specialist else self._usual_aim(),
            )
            for is_specialist in np.arange(settings.lineages) < settings.specialists
        ]
        self._leader = self._lineages[-1]
        self._old_champions = [self._leader.breeder.best() if start is None else start]
        self._random, self._plans = problem.random(), self._exploiters_plans()
        self._hall, self._archive = HallOfFame(range(problem.rivals)), StyleArchive()
        self._hall.induct(self._old_champions[0])

    def scripts(self) -> list[Script]:
        scripts = [self._keep_calendar()]
        for lineage in self._lineages:
            scripts += [self._review(lineage), *(self._mirror(lineage) for _ in range(MIRRORS))]
        return [*scripts, *(self._exploit() for _ in range(self._settings.exploiters))]

    def _breeder(self, new: NewBreeder, start: Genomes | None) -> Breeder:
        space = dataclasses.replace(self._problem.spaces[0], start=start)
        return new(space, self._problem.random())

    @property
    def _breeders(self) -> Breeders:
        return self._young if self._seasons < self._settings.youth else self._mature

    def _usual_aim(self) -> Aim:
        """Haste finds a good style, but one who is bred for it to the end can be outplayed."""
        return Aim(self._settings.tempo if self._seasons < self._settings.youth else 0.0)

    def _keep_calendar(self) -> Script:
        """The run's reported generations are these, of the leader against the past."""
        yield Champion(self._old_champions[0])
        for number in itertools.count(1):
            genomes, scores = yield from self._meet_past(self._leader)
            fitness, wins = scores.fitness.mean(axis=1), scores.wins.mean(axis=1)
            top, best = int(fitness.argmax()), self._leader.breeder.best()
            summary = fitness[top], fitness.mean(), wins[top], wins.mean()
            yield Generation(genomes[top], *summary, sample=[best])
            yield Champion(best)
            if number % self._settings.season == 0:
                yield from self._play_off()

    def _review(self, lineage: Lineage) -> Script:
        for number in itertools.count(1):
            if lineage not in self._lineages:
                return
            if number % self._settings.induct_every == 0:
                self._hall.induct(lineage.breeder.best())
            if number % OFFER_EVERY == 0:
                yield from self._offer(lineage.breeder.best())
            yield from self._meet_past(lineage)

    def _meet_past(self, lineage: Lineage) -> Steps[tuple[Genomes, Scores]]:
        breeder, games = lineage.breeder, self._settings.games_each
        genomes = breeder.ask()
        groups = np.split(genomes, range(GROUP, len(genomes), GROUP))
        scores = yield from self._meet(groups, games)
        # Each group had other opponents.
        totals = np.split(_totals(lineage.aim.fitness(scores)), range(GROUP, len(genomes), GROUP))
        breeder.tell(np.concatenate([part - math.fsum(part) / len(part) for part in totals]))
        return genomes, scores

    def _meet(self, groups: Sequence[Genomes], games: int) -> Steps[Scores]:
        """Play each group against `games` opponents of its own, from the past."""
        check_size(sum(map(len, groups)), games)
        opponents = self._draw(len(groups) * games)
        played = yield from self._problem.play_groups([*groups] * games, opponents)
        self._hall.note(opponents, [float(scores.wins.mean()) for scores in played])
        return Scores(*np.hstack(played).reshape(len(Scores._fields), games, -1).transpose(0, 2, 1))

    def _draw(self, count: int) -> list[Opponent]:
        hall, members = self._hall, self._archive.members
        if not members:
            return hall.at(hall.draw(self._random, count, self._settings.focus))
        kept = [member.genome for member in members]
        alike = np.full(len(kept), 1 / len(kept))
        odds = hall.odds(self._settings.focus), self._archive.mixture, alike
        parts = [share * part for share, part in zip(SHARES, odds, strict=True)]
        # Rivals get as many draws as all these, or a growing hall would crowd them out.
        rivals = range(self._problem.rivals)
        field: list[Opponent] = [*hall.members, *kept, *kept, *rivals]
        shared = np.concatenate([*parts, [1 / len(rivals) for _ in rivals]])
        return [field[place] for place in spread_draws(self._random, shared, count)]

    def _mirror(self, lineage: Lineage) -> Script:
        """Neighbours meet. One game then tells what two against a third player would."""
        while lineage in self._lineages:
            breeder, games = lineage.breeder, self._settings.games_each
            genomes = breeder.ask()
            both = yield from self._problem.face(genomes[::2], genomes[1::2], games)
            first, second = (_totals(lineage.aim.fitness(scores)) for scores in both)
            breeder.tell(np.column_stack([first - second, second - first]).ravel())

    def _exploit(self) -> Script:
        for origin, aim in self._plans:
            exploiter = self._breeder(self._breeders.exploiter, self._start(origin, aim))
            for _ in range(EXPLOITER_GENERATIONS):
                leader, leaders_aim = self._leader.breeder, self._leader.aim
                games = self._settings.games_each
                ours, theirs = yield from self._problem.face(exploiter.ask(), leader.ask(), games)
                exploiter.tell(_totals(aim.fitness(ours)))
                leader.tell(_totals(leaders_aim.fitness(theirs)))
            yield from self._offer(exploiter.best())

    def _exploiters_plans(self) -> Iterator[tuple[str, Aim]]:
        """Go through the styles from the smallest units up, as lineages tend to big ones."""
        mixes = [*(step / (MIXES - 1) for step in range(MIXES)), None]
        for number in itertools.count():
            round_, turn = divmod(number, len(mixes))
            origin = ORIGINS[(turn + round_) % len(ORIGINS)]
            yield origin, Aim(tempo=(turn + round_) % 2, mix=mixes[turn])

    def _start(self, origin: str, aim: Aim) -> Genomes | None:
        if origin == "scratch" or not self._archive.members:
            return None
        if origin == "champion":
            return self._leader.breeder.best()
        if aim.mix is not None:
            holder = self._archive.by_style.get(style_of(aim.mix, aim.is_early))
            if holder:
                return holder.genome
        return self._old_champions[self._random.integers(len(self._old_champions))]

    def _offer(self, genome: Genomes) -> Script:
        """Have a player meet the archive and the leader. Those games show its style too."""
        members, leader = self._archive.members, self._leader.breeder.best()
        opponents = [one for one in (*(m.genome for m in members), leader) for _ in range(MEETINGS)]
        scores = yield from self._problem.meet(genome[None], opponents)
        leads = scores.fitness.reshape(-1, MEETINGS).mean(axis=1)
        is_early = math.fsum((scores.specialty - scores.fitness)[0, -MEETINGS:]) > 0
        style = style_of(math.fsum(scores.mix[0]) / len(opponents), is_early)
        self._archive.offer(Member(genome, dict(zip(members, leads, strict=False))), style)
        if scores.wins[0, -MEETINGS:].mean() >= 0.5:
            self._hall.induct(genome)

    def _play_off(self) -> Script:
        """Keep the better half of the lineages. If an outsider wins, the last goes on from it."""
        lineages, settings = self._lineages, self._settings
        latest = [lineage.breeder.best() for lineage in lineages]
        field = np.array([*latest, *self._archive.strongest(CHALLENGERS)])
        scores = yield from self._meet([field], settings.play_off)
        winner, order = play_off_winner(scores.fitness, len(lineages))
        is_specialist = [lineage.aim.is_early for lineage in lineages]
        kept = survivors(order, is_specialist, settings.survivors)
        self._lineages = [lineages[place] for place in kept]
        self._leader = self._lineages[0]
        self._seasons += 1
        for lineage in self._lineages:
            lineage.aim = self._usual_aim()
            if self._seasons == settings.youth:
                lineage.breeder = self._breeder(self._breeders.lineage, lineage.breeder.best())
        if winner >= len(lineages):
            self._leader = self._lineages[-1]
            self._leader.breeder = self._breeder(self._breeders.lineage, field[winner])
        self._old_champions.append(field[winner])
        self._hall.induct(field[winner])
        yield Champion(field[winner])


def _totals(fitness: Floats) -> Floats:
    """Add each genome's games up, in one fixed order on every machine."""
    return fitness.cumsum(axis=1)[:, -1]
