"""The games after a tuning run's search: a check that its champion can play, and its score."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from searoom._seeds import game_seeds
from searoom.reports.summary import TuneVerdict
from searoom.runs.progress import Listener, Progress
from searoom.runs.store import RunStore
from searoom.training.failures import notice
from searoom.training.scorers import Scorers
from searoom.training.scoring import Candidate, Parameters, users_seed
from searoom.training.study import Study

# Fresh seeds are a twentieth of the budget, within these bounds.
LEAST_FRESH, MOST_FRESH = 8, 500
# Parameters that fail their first so many games play no more.
HOPELESS = 6
# On so many seeds, a champion may fail this many more games than the untuned parameters do.
CHECKS, MORE_FAILURES = 16, 2
# If it fails more, those from these shares of the run are tried in turn.
EARLIER = (0.98, 0.95, 0.9, 0.75, 0.5, 0.25)


def final_verdict(study: Study, store: RunStore, scorers: Scorers, tell: Listener) -> TuneVerdict:
    """Once any game has failed, the champion is checked first, and perhaps replaced."""
    verdict = None if store.metadata().failed else _judge(study, store, scorers, tell)
    if verdict is None:
        tell(Progress(0, 1, "checking that the best parameters can play"))
        store.update(champion=_reliable_champion(study, store, scorers))
        verdict = _judge(study, store, scorers, tell)
    if verdict is None:
        raise scorers.failures.error("Most of the best parameters' fresh games failed")
    return verdict


def _reliable_champion(study: Study, store: RunStore, scorers: Scorers) -> Parameters:
    """Return the latest champion that does not make games fail.

    A method may name a point that it has never played, such as the centre of its search.
    """
    seeds = _seeds(study, CHECKS, fresh=False)
    opponent = study.untuned if study.players == 2 else None

    def failures(parameters: Parameters) -> int:
        scores = _play(scorers, parameters, seeds, opponent)
        return CHECKS - sum(not math.isnan(score) for score in scores)

    usual, tried = failures(study.untuned), list[tuple[int, Parameters]]()
    allowed = MORE_FAILURES + (usual if usual < CHECKS / 2 else 0)
    for champion in _latest_first(study, store):
        if all(champion != other for _, other in tried):
            tried.append((usual if champion == study.untuned else failures(champion), champion))
            if tried[-1][0] <= allowed:
                break
    chosen = min(tried, key=lambda one: one[0])[1]
    if chosen != tried[0][1]:
        notice("The search's last champion makes games fail, so an earlier one takes its place.")
    return chosen


def _latest_first(study: Study, store: RunStore) -> Iterator[Parameters]:
    """Yield the champion, those of ever longer ago, and then the untuned parameters."""
    metadata = store.metadata()
    yield metadata.champion
    for share in EARLIER:
        if champion := store.champion_after(0, int(share * metadata.games)):
            yield champion
    yield study.untuned


def _judge(study: Study, store: RunStore, scorers: Scorers, tell: Listener) -> TuneVerdict | None:
    """Return None if most of the champion's games fail."""
    metadata = store.metadata()
    count = min(max(metadata.games // 20, LEAST_FRESH), MOST_FRESH)
    seeds = _seeds(study, count, fresh=True)
    players = {"tuned": metadata.champion, "untuned": study.untuned}
    played: dict[str, list[float]] = {}
    for (name, first), second in zip(players.items(), reversed(players.values()), strict=True):
        tell(Progress(len(played) * count, 2 * count, f"judging the {name} parameters"))
        played[name] = _play(scorers, first, seeds, second if study.players == 2 else None)
        is_tuned_playing = name == "tuned" or study.players == 2
        if is_tuned_playing and np.isnan(played[name]).mean() > 0.5:
            return None
    failed = {name: int(np.isnan(scores).sum()) for name, scores in played.items()}
    if study.players == 1:
        return TuneVerdict.of(_scores(*played.values()), failed=failed)
    failed = {"tuned": sum(failed.values()), "untuned": 0}
    return TuneVerdict.of(_leads(*played.values()), are_leads=True, failed=failed)


def _scores(tuned: list[float], untuned: list[float]) -> dict[str, list[float]]:
    """A failure must not flatter the tuned: theirs count as the lowest score, the others' not."""
    finished = [score for score in untuned if not math.isnan(score)]
    scores = {"tuned": np.nan_to_num(tuned, nan=np.nanmin(tuned + untuned)).tolist()}
    return scores | ({"untuned": finished} if len(finished) > 1 else {})


def _leads(in_first_seat: list[float], in_second_seat: list[float]) -> dict[str, list[float]]:
    """Take the mean of both seats, so that neither a seat's advantage nor the scale's zero counts.

    A failed game counts as the worst for the tuned, from their seat, that any game gave.
    """
    both = in_first_seat + in_second_seat
    first = np.nan_to_num(in_first_seat, nan=np.nanmin(both))
    leads = (first - np.nan_to_num(in_second_seat, nan=np.nanmax(both))) / 2
    return {"tuned": leads.tolist(), "untuned": (-leads).tolist()}


def _seeds(study: Study, count: int, *, fresh: bool) -> list[int]:
    seeds = game_seeds(study.seed, "match", 0, count).tolist()
    return [users_seed(seed, fresh=fresh) for seed in seeds]


def _play(
    scorers: Scorers, parameters: Parameters, seeds: Sequence[int], opponent: Parameters | None
) -> list[float]:
    candidates = [Candidate(-1, parameters, seed, opponent) for seed in seeds]
    first = max(HOPELESS, scorers.count)
    scores = scorers.start(candidates[:first])()
    if np.isnan(scores[:HOPELESS]).all():  # the number of workers must not decide this
        return scores[:HOPELESS]
    return scores + scorers.start(candidates[first:])()
