"""Which genes matter: an additive model of a tuning run's scores, fitted by least squares.

    score = level of the game's group + Σ effect(gene's value) + luck

A group is the games of one seed, seat and opponent. Its candidates were drawn together, so
comparing within groups takes out both the seed's luck and the search's drift. Without that, any
gene that wandered while the scores rose would seem to have raised them.

An effect is a broken line. A `Choice` has an effect for each option; with too few games for that,
its options are taken in order. A gene matters if Wald's test gives p < 0.001 / the number of genes,
and its importance is at least a twentieth of the largest. The model has no term for two genes
together, and may miss a very narrow peak.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy import linalg, sparse, special

from searoom.evolution.method import Floats
from searoom.genes import Choice
from searoom.reports.candidates import Candidates, Indices, TriedValues

# The chance of calling any gene important by luck, if the model is right. It is strict, as the
# model is only ever roughly right.
FALSE_ALARMS = 0.001
# What the model misses of a strong gene leaks into the others, up to this share of its effect.
LEAK = 0.05
# An effect is a broken line, with a piece for so many comparisons a gene, within these bounds.
COMPARISONS_A_PIECE, LEAST_PIECES, MOST_PIECES = 100, 2, 6
# With fewer comparisons than this, or than so many for each unknown, nothing is fitted.
LEAST_COMPARISONS, COMPARISONS_AN_UNKNOWN = 30, 3
# Unknowns times games, which sets the memory that a fit takes.
MOST_CELLS = 20_000_000
# Games that share their seed with no other are grouped with this many neighbours.
NEIGHBOURS = 16
BINS = 12
_TINY = 1e-9

Finding = Literal["matters", "unclear", "untried"]


class Points(NamedTuple):
    """Mean scores along a gene's scale, less the groups' levels and the other genes' effects."""

    shares: Floats
    means: Floats
    margins: Floats  # half of the 95% interval; NaN for too few games


@dataclass(frozen=True)
class GeneEffect:
    tried: TriedValues
    points: Points
    finding: Finding = "unclear"
    importance: float | None = None  # the effect's highest less its lowest; None if not fitted
    margin: float = 0.0  # half of its 95% interval
    line: tuple[Floats, Floats] | None = None  # if it matters, its corners' shares and scores


@dataclass(frozen=True)
class GeneEffects:
    genes: list[GeneEffect]  # those that matter first, and then by importance
    games: int
    failed: int
    games_needed: int  # roughly, if there were too few to fit; or else 0
    is_flat: bool  # no two games of a group differed in score


class _Games(NamedTuple):
    """The games that have a score, and another in their group to be compared with."""

    candidates: Indices
    groups: Indices  # numbered from 0
    scores: Floats
    weights: Floats

    @property
    def comparisons(self) -> int:
        return len(self.groups) - int(self.groups.max(initial=-1)) - 1

    def centred(self, columns: Floats) -> Floats:
        """Take each group's mean from [game, column]."""
        sums = _summing(self.groups, self.weights / _totals(self.groups, self.weights))
        return np.asarray(columns - (sums @ columns)[self.groups])


def gene_effects(candidates: Candidates) -> GeneEffects:
    games, count = _compared_games(candidates), len(candidates.genes)
    played, failed = len(candidates.scores), int(np.isnan(candidates.scores).sum())
    room = MOST_CELLS // max(played, 1)
    unknowns = min(games.comparisons // COMPARISONS_A_PIECE, room)
    pieces = min(max(unknowns // count, LEAST_PIECES), MOST_PIECES)
    # What a choice may take beyond that, to give each of its options an effect of its own.
    most = max(min(games.comparisons // COMPARISONS_AN_UNKNOWN, room) // count, pieces)
    corners = [_corners(one, games, pieces, most) for one in candidates.genes]
    needed = max(LEAST_COMPARISONS, COMPARISONS_AN_UNKNOWN * sum(len(c) - 1 for c in corners))
    scores = games.centred(games.scores[:, None])[:, 0] if len(games.scores) else games.scores
    is_flat = bool((np.abs(scores) <= 1e-14 * np.abs(games.scores)).all())
    if games.comparisons >= needed and not is_flat:
        effects = _fitted_effects(candidates.genes, corners, games, scores)
        effects.sort(key=lambda one: (one.finding != "matters", -(one.importance or 0)))
        return GeneEffects(effects, played, failed, 0, is_flat=False)
    effects = [GeneEffect(one, _points(one, games, scores)) for one in candidates.genes]
    if games.comparisons >= needed:
        return GeneEffects(effects, played, failed, 0, is_flat=True)
    needed = max(needed, COMPARISONS_AN_UNKNOWN * LEAST_PIECES * count * (not games.comparisons))
    return GeneEffects(effects, played, failed, played + needed - games.comparisons, is_flat=False)


def _compared_games(candidates: Candidates) -> _Games:
    has_score = ~np.isnan(candidates.scores)
    seated, scores = candidates.seated[has_score], candidates.scores[has_score]
    seeds = _numbered(candidates.seeds[has_score])
    seats, groups = np.zeros(len(seeds), int), seeds
    if seated.shape[1] == 2:
        # The opponent is whichever of the two met more candidates on that seed.
        by_seat = [_numbered(seeds * candidates.count + seated[:, 1 - seat]) for seat in (0, 1)]
        seats = (_totals(by_seat[1]) > _totals(by_seat[0])).astype(int)
        groups = _numbered(2 * np.choose(seats, by_seat) + seats)
    is_alone = _totals(groups) == 1
    if is_alone.sum() > len(groups) / 2:
        groups = _numbered(np.where(is_alone, ~(np.arange(len(groups)) // NEIGHBOURS), groups))
    kept = np.flatnonzero(_totals(groups) > 1)
    players = _numbered(seated[kept, seats[kept]])
    return _Games(
        seated[kept, seats[kept]],
        _numbered(groups[kept]),
        scores[kept] * (1 - 2 * seats[kept]),
        _weights(players),
    )


def _weights(players: Indices) -> Floats:
    """Let a candidate's games fade once it has played more than most do.

    A champion plays again and again, and at full weight the model would bend every gene to fit it.
    Its first games must keep their weight: they are why it was chosen, so they were lucky.
    """
    counts, order = np.bincount(players), np.argsort(players, kind="stable")
    turns = np.empty(len(players))
    turns[order] = 1 + np.arange(len(players)) - (counts.cumsum() - counts).repeat(counts)
    return np.asarray(np.minimum(np.median(counts) / turns, 1) ** 2) if len(players) else turns


def _corners(tried: TriedValues, games: _Games, pieces: int, most: int) -> Floats:
    """Place an effect's corners on tried values: half by the scale, and half by the games."""
    counts = np.bincount(tried.indices[games.candidates], games.weights, len(tried.shares))
    shares, counts = tried.shares[counts > 0], counts[counts > 0]
    if len(shares) <= 1 + (most if isinstance(tried.gene, Choice) else pieces):
        return shares
    along = (counts.cumsum() - counts / 2) / counts.sum() + shares
    wanted = np.linspace(along[0], along[-1], pieces + 1)
    return np.unique(shares[np.abs(along[:, None] - wanted).argmin(axis=0)])


def _basis(tried: TriedValues, corners: Floats, games: _Games) -> Floats:
    """Return [game, corner], for all corners but the first, whose effect is held at 0."""
    heights = [np.interp(tried.shares, corners, one) for one in np.eye(len(corners))]
    return games.centred(np.transpose(heights)[:, 1:][tried.indices[games.candidates]])


class _Fit:
    """Weighted least squares, with the covariance of any few of its unknowns."""

    def __init__(self, basis: Floats, games: _Games, scores: Floats) -> None:
        self._games, count = games, basis.shape[1]
        gram = basis.T @ (basis * games.weights[:, None])
        # The ridge gives genes that always moved together vast errors, not an exception.
        gram[np.diag_indices(count)] += _TINY * (1 + gram.diagonal())
        self._inverse = linalg.inv(gram)
        # How each game's score moves each unknown, as [unknown, game].
        self._influence = self._inverse @ basis.T
        self._influence *= games.weights
        self.heights = self._influence @ scores
        self.residuals = scores - basis @ self.heights
        leverage = np.einsum("ug,gu->g", self._influence, basis)
        leverage += games.weights / _totals(games.groups, games.weights)
        self._errors = self.residuals / np.maximum(1 - leverage, 0.05)
        self.freedom = games.comparisons - count
        noise = (games.weights * self.residuals**2).sum() / self.freedom
        self._noise = max(noise, _TINY)
        self._by_candidate = _summing(_numbered(games.candidates), self._errors)

    def covariances(self, part: slice) -> list[Floats]:
        """Allow for even noise, for uneven noise (HC3), and for errors that a candidate repeats."""
        influence = self._influence[part]
        by_game, by_candidate = influence * self._errors, self._by_candidate @ influence.T
        even = self._noise * self._inverse[part, part]
        return [even, by_game @ by_game.T, by_candidate.T @ by_candidate]

    def chance(self, part: slice) -> float:
        """Return the p-value of Wald's test that these are all 0, by the most doubtful errors."""
        heights = self.heights[part]
        floored = [one + _TINY**2 * np.eye(len(heights)) for one in self.covariances(part)]
        wald = min(float(heights @ np.linalg.lstsq(one, heights)[0]) for one in floored)
        return float(special.fdtrc(len(heights), self.freedom, max(wald, 0) / len(heights)))

    def margin(self, part: slice, contrast: Floats) -> float:
        variance = max(float(contrast @ one @ contrast) for one in self.covariances(part))
        return float(special.stdtrit(self.freedom, 0.975) * np.sqrt(max(variance, 0)))


def _fitted_effects(
    genes: list[TriedValues], corners: list[Floats], games: _Games, scores: Floats
) -> list[GeneEffect]:
    ends = np.cumsum([len(one) - 1 for one in corners])
    parts = [slice(end - len(one) + 1, end) for one, end in zip(corners, ends, strict=True)]
    basis = np.empty((len(scores), ends[-1] + (not ends[-1])), order="F")
    basis[:, -1] = 0  # if no gene varied
    for tried, at, part in zip(genes, corners, parts, strict=True):
        basis[:, part] = _basis(tried, at, games)
    unit = np.abs(scores).max()
    fit = _Fit(basis, games, scores / unit)
    varied = [np.abs(basis[:, part]).max(initial=0) > _TINY for part in parts]
    heights = [unit * np.append(0, fit.heights[part]) for part in parts]
    is_clear = [
        has_varied and fit.chance(part) < FALSE_ALARMS / len(genes)
        for has_varied, part in zip(varied, parts, strict=True)
    ]
    least = LEAK * max(np.ptp(one) * clear for one, clear in zip(heights, is_clear, strict=True))
    effects = []
    for number, (tried, at, part) in enumerate(zip(genes, corners, parts, strict=True)):
        height = heights[number]
        effect = np.interp(tried.shares, at, height)[tried.indices[games.candidates]]
        mean = np.average(effect, weights=games.weights)
        points = _points(tried, games, effect - mean + unit * fit.residuals)
        if not varied[number]:
            effects.append(GeneEffect(tried, points, "untried"))
            continue
        highest, lowest = np.eye(len(at))[[height.argmax(), height.argmin()], 1:]
        importance, margin = float(np.ptp(height)), unit * fit.margin(part, highest - lowest)
        finding: Finding = "matters" if is_clear[number] and importance >= least else "unclear"
        line = (at, height - mean) if finding == "matters" else None
        effects.append(GeneEffect(tried, points, finding, importance, margin, line))
    return effects


def _points(tried: TriedValues, games: _Games, scores: Floats) -> Points:
    indices = tried.indices[games.candidates]
    shares, weights = tried.shares[indices], games.weights
    is_few = isinstance(tried.gene, Choice) or len(tried.shares) <= BINS
    bins = np.asarray(indices if is_few else np.minimum(shares * BINS, BINS - 1), np.intp)
    counts = np.bincount(bins)
    bins, counts = (np.cumsum(counts > 0) - 1)[bins], counts[counts > 0]
    weights = weights / _totals(bins, weights)
    centres, means = (np.bincount(bins, weights * one).astype(float) for one in (shares, scores))
    errors = np.sqrt(np.bincount(bins, (weights * (scores - means[bins])) ** 2))
    freedom = np.where(counts > 2, counts - 1, np.nan)
    margins = special.stdtrit(freedom, 0.975) * errors * np.sqrt(counts / freedom)
    return Points(centres, means, margins.astype(float))


def _numbered(keys: np.typing.ArrayLike) -> Indices:
    """Number the distinct keys from 0."""
    return np.unique(keys, return_inverse=True)[1]


def _totals(groups: Indices, weights: Floats | None = None) -> Floats:
    """Return for each game the size, or the weight, of its group."""
    return np.asarray(np.bincount(groups, weights)[groups], float)


def _summing(groups: Indices, weights: Floats) -> sparse.csr_array:
    """Return the matrix that adds up each group's games."""
    return sparse.csr_array((weights, (groups, np.arange(len(groups)))))
