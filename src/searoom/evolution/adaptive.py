"""The default method for named genes. It measures how noisy the scores are, and acts on that.

- While candidates differ by far more than luck, the matrix adaptation strategy searches.
- Once luck matters, SPSA averages over all its games.
- The champion begins as the user's defaults, and changes only on evidence.

In a game for two, each seed comes with an opponent from a hall of past champions.
"""

import functools
import itertools
import math
from collections.abc import Sequence

import numpy as np

from searoom.evolution.encoding import Encoding
from searoom.evolution.hall_of_fame import HallOfFame
from searoom.evolution.leads import Leads
from searoom.evolution.ma_es import (
    MAX_POPULATION,
    PLAY_OFF_EVERY,
    SURVEY,
    MaEsSettings,
    SearchDistribution,
    folded,
)
from searoom.evolution.method import Champion, Floats, Generation, Genomes, Scores
from searoom.evolution.operators import best_first
from searoom.evolution.problem import Choose, Problem
from searoom.evolution.scripts import Script, Steps
from searoom.evolution.spsa import Sample, Spsa
from searoom.genes import AnyGene

FIRST_WIDTH = 0.2
PROBE_PAIRS, GROUP_PAIRS = 6, 3
# The strategy begins if luck is under the first share of the variance, and ends at the second.
CLEAR, BLURRED = 0.06, 0.25
# An SPSA generation adds one group for so many pairs played, which keeps more workers busy.
PAIRS_PER_GROUP, MAX_GROUPS = 40, 256
# SPSA climbs one hill, so it looks for others after so many games, and at each fourfold of that.
FIRST_SURVEY = 500
# With only these scores, one game cannot tell who is far better, so that survey can wait.
RESULTS = (-1, 0, 0.5, 1)
# SPSA begins again once its pairs narrow by this factor: the wide ones would hold it back.
NARROWING = 4
# Generations without a record, after which the strategy begins again.
PATIENCE = 48
RIVALS, PLAY_OFF_SEEDS, PLAY_OFF_ROUNDS = 2, 4, 4
POPULATION, STEP = (MaEsSettings.model_fields[name].default for name in ("population", "step"))


class Adaptive:
    """Genomes are one level for each gene."""

    def __init__(self, problem: Problem, first: Genomes, genes: Sequence[AnyGene]) -> None:
        """`first` is the genome to beat."""
        self._problem, self._space, self._random = problem, problem.spaces[0], problem.random()
        self._first = self._champion = first
        self._encoding = Encoding(genes)
        self._first_widths = self._encoding.spread(np.full(len(genes), FIRST_WIDTH))
        self._hall = HallOfFame()
        self._games, self._next_survey = 0, FIRST_SURVEY
        # The variance of a score, less what all candidates on its seed share.
        self._noise = 0.0
        self._spread = 0.0  # the variance of the scores in recent generations
        # The champion's score, once differing genomes have each repeated theirs, until it fails to.
        self._exact_score: float | None = None

    def script(self) -> Script:
        yield Champion(self._champion)
        spsa = self._spsa(self._first, self._first_widths)
        scores = yield from self._probe(spsa)
        if self._noise <= CLEAR * scores.var(axis=1, ddof=1).mean():
            spsa = yield from self._evolve((yield from self._survey(POPULATION)))
        elif not np.isin(scores, RESULTS).all():
            self._next_survey = 0
        while True:
            spsa = yield from self._refine(spsa)

    def _probe(self, spsa: Spsa) -> Steps[Floats]:
        """Play some pairs round the defaults on two seeds, and return [seed, candidate]."""
        sample = spsa.sample(self._random, 1, PROBE_PAIRS)
        field = np.vstack([self._first, self._encoding.genomes(sample.points[0])])
        first, second = yield from self._play([field, field])
        scores, means = np.array([first, second])[:, 1:], (first + second) / 2
        self._noise = _luck(scores)
        spsa.learn(sample._replace(offsets=sample.offsets.repeat(2, axis=0)), scores)
        if np.array_equal(first, second) and len(np.unique(first)) > len(RESULTS):
            self._exact_score = first[0]
            yield from self._crown_exactly(field, first)
        yield Generation(field[means.argmax()], means.max(), means.mean())
        return scores

    def _survey(self, population: int) -> Steps[Genomes]:
        """Return the best of some uniformly random genomes, and at first of the champion too."""
        genomes = self._space.sample(self._random, SURVEY * population)
        if population == POPULATION:
            genomes[0] = self._champion
        scores = yield from self._judge(genomes)
        self._spread, self._next_survey = scores.var(), max(4 * self._games, FIRST_SURVEY)
        return np.asarray(genomes[scores.argmax()])

    def _evolve(self, start: Genomes) -> Steps[Spsa]:
        """Run the strategy, with restarts, until luck blurs its generations. Then hand over."""
        population = POPULATION
        while True:
            distribution = SearchDistribution.round(
                (start + 0.5) / (self._space.high + 1), STEP, population
            )
            if (yield from self._runs_into_noise(distribution, population)):
                is_unchanged = np.array_equal(self._champion, self._first)
                widths = self._encoding.spread(distribution.deviations().clip(0, FIRST_WIDTH))
                return self._spsa(
                    self._first if is_unchanged else self._centre(distribution), widths
                )
            population = min(2 * population, MAX_POPULATION)
            start = yield from self._survey(population)

    def _runs_into_noise(self, distribution: SearchDistribution, population: int) -> Steps[bool]:
        """Return False if the cloud stalls first."""
        record, record_at = -math.inf, 0
        for number in itertools.count(1):
            scores = yield from self._generation(distribution, population)
            # This measures luck anew too, which may differ from place to place.
            if number % PLAY_OFF_EVERY == 0 and self._exact_score is None:
                yield from self._play_off(np.array([self._champion, self._centre(distribution)]))
            if scores.max() > record:
                record, record_at = scores.max(), number
            self._spread += 0.4 * (scores.var(ddof=1) - self._spread)
            if self._noise > BLURRED * self._spread:
                return True
            if number - record_at >= PATIENCE or distribution.is_spent(self._space.high + 1):
                break
        return False

    def _centre(self, distribution: SearchDistribution) -> Genomes:
        return self._space.from_unit(folded(distribution.centre))

    def _generation(self, distribution: SearchDistribution, population: int) -> Steps[Floats]:
        """The centre plays too, as it is often better than all that are drawn round it."""
        normals = self._random.standard_normal((population, self._space.size))
        offsets = distribution.offsets(normals)
        points = distribution.centre + distribution.step * np.vstack(
            [0 * distribution.centre, offsets]
        )
        genomes = self._space.from_unit(folded(points))
        scores = (yield from self._judge(genomes))[1:]
        distribution.update(normals, offsets, genomes[1:], scores)
        return scores

    def _judge(self, genomes: Genomes) -> Steps[Floats]:
        """Play genomes beside the champion on one seed. Any that lead by far may unseat it."""
        field = np.vstack([self._champion, genomes])
        (scores,) = yield from self._play([field], functools.partial(self._best_if_exact, field))
        yield Generation(field[scores.argmax()], scores.max(), scores.mean())
        if scores[0] == self._exact_score:
            yield from self._crown_exactly(field, scores)
        else:
            self._exact_score, leaders = None, best_first(scores)[:RIVALS]
            leaders = leaders[scores[leaders] - scores[0] > 2 * math.sqrt(self._noise)]
            if len(leaders):
                yield from self._play_off(field[[0, *leaders]])
        return scores[1:]

    def _best_if_exact(self, field: Genomes, early: Scores) -> Genomes | None:
        return field[early.fitness.argmax()] if early.fitness[0, 0] == self._exact_score else None

    def _crown_exactly(self, field: Genomes, scores: Floats) -> Script:
        self._champion, self._exact_score = field[scores.argmax()], scores.max()
        yield Champion(self._champion)

    def _play_off(self, field: Genomes) -> Script:
        """Play the champion, who comes first, and its rivals. A rival must win beyond doubt."""
        played: list[Floats] = []
        for _ in range(PLAY_OFF_ROUNDS):
            played += yield from self._play([field] * PLAY_OFF_SEEDS)
            leads = np.array([scores[1:] - scores[0] for scores in played])
            variances = np.maximum(
                leads.var(axis=0, ddof=1), 2 * self._noise * PLAY_OFF_SEEDS / len(leads)
            )
            means, errors = leads.mean(axis=0), np.sqrt(variances / len(leads))
            if (means > 3 * errors).any():
                self._champion = field[1 + (means - 3 * errors).argmax()]
                break
            if (means <= errors).all():
                break
        self._noise += 0.5 * (_luck(np.array(played)) - self._noise)
        if leads.all() and (np.array(played) == played[0]).all():
            self._exact_score = played[0].max()
        yield Champion(self._champion)

    def _refine(self, spsa: Spsa) -> Steps[Spsa]:
        """Run SPSA until another should take its place, and return that.

        Pairs can miss a peak that is narrower than they are. So the champion that SPSA found in
        place plays beside the centre, and keeps the title if those games speak for it.
        """
        holder, leads, first_widths = self._champion, Leads(), spsa.widths
        while not leads.is_behind_by(3):
            if self._games >= self._next_survey:
                before = self._champion
                yield from self._survey(POPULATION)
                if not np.array_equal(self._champion, before):
                    return (yield from self._evolve(self._champion))
            if (spsa.widths * NARROWING < first_widths).all():
                return self._spsa(self._champion, 2 * spsa.widths)
            groups = min(max(2, spsa.pairs // PAIRS_PER_GROUP), MAX_GROUPS)
            sample = spsa.sample(self._random, groups, GROUP_PAIRS)
            pair = self._encoding.genomes(spsa.estimate), holder
            checks = 1 + groups // 8 if leads.is_ahead_by(3) else groups
            spsa.learn(sample, (yield from self._play_sample(sample, pair, checks, leads)))
            is_better = spsa.gain > 0 and leads.allows(spsa.gain)
            self._noise = spsa.noise
            self._champion = self._encoding.genomes(spsa.estimate) if is_better else holder
            yield Champion(self._champion)
        return self._spsa(self._champion, spsa.widths / 2)

    def _play_sample(
        self, sample: Sample, pair: tuple[Genomes, Genomes], checks: int, leads: Leads
    ) -> Steps[Floats]:
        """SPSA's estimate and the holder, if they differ, play in the first `checks` groups."""
        genomes = self._encoding.genomes(sample.points)
        checks *= not np.array_equal(*pair)
        # The estimate is the centre, but for near an end of a gene's range.
        is_centre = np.array_equal(pair[0], genomes[0, 0])
        added = pair[is_centre:]
        groups = [*(np.vstack([group, *added]) for group in genomes[:checks]), *genomes[checks:]]
        played = yield from self._play(groups)
        leads.add([group[0 if is_centre else -2] - group[-1] for group in played[:checks]])
        scores = np.array([group[: genomes.shape[1]] for group in played])
        yield Generation(genomes[0, 0], scores[:, 0].mean(), scores.mean())
        return scores

    def _play(self, groups: Sequence[Genomes], choose: Choose | None = None) -> Steps[list[Floats]]:
        self._games += sum(map(len, groups))
        if self._problem.seats == 1:
            played = yield from self._problem.play_groups(groups, choose=choose)
        else:
            self._hall.induct(self._champion)
            drawn = self._hall.at(self._hall.draw(self._random, len(groups), focus=2))
            played = yield from self._problem.play_groups(groups, drawn, choose)
            self._hall.note(drawn, [scores.wins.mean() for scores in played])
        return [scores.fitness for scores in played]

    def _spsa(self, start: Genomes, widths: Floats) -> Spsa:
        return Spsa(self._encoding.point(start), widths, self._encoding.least_widths)


def _luck(scores: Floats) -> float:
    """Take [seed, candidate], and return the variance that neither explains."""
    rest = scores - scores.mean(axis=1, keepdims=True)
    return float(rest.var(axis=0, ddof=1).sum() / (scores.shape[1] - 1))
