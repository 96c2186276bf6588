"""`searoom.tune`: find the parameters that score best in the user's own game."""

import dataclasses
import functools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from searoom._files import PathLike
from searoom._seeds import game_seeds
from searoom.commands.report import write_report
from searoom.errors import InputError, UserCodeError
from searoom.evolution.method import Matches, Outcomes
from searoom.reports.intervals import MeanScore
from searoom.reports.summary import TuneVerdict
from searoom.runs.folders import run_folder
from searoom.runs.own_code import name_of, new_run, reference_to
from searoom.runs.processes import Processes
from searoom.runs.progress import Listener, Progress, listening
from searoom.runs.store import RunStore
from searoom.runs.workers import Workers, worker_count
from searoom.training.arguments import checked_games
from searoom.training.champions import write_champion
from searoom.training.match_runner import open_cluster
from searoom.training.methods import MethodLike, MethodSpec
from searoom.training.rechecking import Recheck
from searoom.training.scoring import (
    Candidate,
    Score,
    Scorer,
    as_outcomes,
    players_of,
    scores_of,
    users_seed,
)
from searoom.training.study import METHODS, Genes, Study
from searoom.training.trainer import Task, Trainer, resumable

# Fresh seeds are a twentieth of the budget, within these bounds.
LEAST_FRESH, MOST_FRESH = 8, 500

ScoreAll = Callable[[Iterable[Candidate]], list[float]]


@dataclass(frozen=True)
class TuneResult:
    run: Path  # the folder
    parameters: dict[str, Any]  # the best, as plain JSON values
    score: MeanScore  # theirs, on seeds that the search never saw
    untuned_score: MeanScore  # of the genes' defaults or middles, on the same seeds
    games: int
    digest: str  # a hash of every training score, in order


def tune(
    genes: Genes,
    score: Score,
    *,
    games: int = 2000,
    seed: int = 0,
    out: PathLike | None = None,
    method: MethodLike = "default",
    settings: Mapping[str, Any] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Listener | bool = True,
) -> TuneResult:
    """Search `genes` (a list, or a tree with some) for the highest `score(parameters, seed)`.

    A function `score(first, second, seed)` plays two candidates and returns the first's lead.
    The search calls the function `games` times, on `workers` processes (by default
    one for each core; with 1, in this one). Then it measures the result on fresh seeds.
    """
    players, method_spec = players_of(score), MethodSpec.find(method, METHODS)
    study = Study(genes, players, method_spec, settings or {}, seed)
    title = f"Tuning “{name_of(score)}”"
    metadata = study.metadata(title, checked_games(games), function=reference_to(score))
    code = {"score": score, "method": method_spec.function}
    scorer = Scorer(score)
    with (
        _open_pool(scorer, workers, scheduler) as pool,
        new_run(run_folder(out, name_of(score)), metadata, code) as store,
    ):
        return _carry_on(study, scorer, store, pool, progress)


def resume_tuning(
    store: RunStore,
    code: Mapping[str, Any],
    workers: int | None,
    scheduler: str | None,
    progress: Listener | bool,
) -> TuneResult:
    metadata, score = store.metadata(), code["score"]
    if players_of(score) != metadata.players:
        raise InputError(
            f"score: {store.folder} needs a function of {metadata.players + 1} arguments."
        )
    study = Study.from_metadata(metadata, MethodSpec(metadata.method, code.get("method")))
    scorer = Scorer(score)
    with _open_pool(scorer, workers, scheduler) as pool:
        return _carry_on(study, scorer, store, pool, progress)


def _open_pool(scorer: Scorer, workers: int | None, scheduler: str | None) -> Workers:
    if scheduler is None:
        return Processes(worker_count(workers), scorer)
    return open_cluster(workers, scheduler, math.inf, has_users=True)


def _carry_on(
    study: Study, scorer: Scorer, store: RunStore, pool: Workers, progress: Listener | bool
) -> TuneResult:
    scores = functools.partial(_scores, scorer, pool, store)

    def start(matches: Matches) -> list[Task]:
        return [(matches, lambda: as_outcomes(scores(study.candidates(matches))))]

    def replay(games: Sequence[Matches]) -> Outcomes:
        candidates = [candidate for game in games for candidate in study.candidates(game)]
        return as_outcomes(scores(candidates))

    recheck = Recheck(replay, lambda told: told["score"], f"{store.folder}: the function")
    trainer = Trainer(study.method, store, study.parameters, recheck=recheck, log=study.log)
    with resumable(store), listening(progress) as tell:
        try:
            trainer.train(start, lambda: 2 * pool.count, tell)
        except UserCodeError:
            trainer.commit()
            raise
        metadata = store.metadata()
        write_champion(store, metadata.champion)
        verdict = _judge(study, store, scores, tell)
        store.update(verdict=dataclasses.asdict(verdict))
        store.commit()
        write_report([store], store.folder, study.log)
    tuned, untuned = verdict.scores.values()
    return TuneResult(
        store.folder, metadata.champion, tuned, untuned, metadata.games, metadata.digest
    )


def _judge(study: Study, store: RunStore, scores: ScoreAll, tell: Listener) -> TuneVerdict:
    metadata = store.metadata()
    count = min(max(metadata.games // 20, LEAST_FRESH), MOST_FRESH)
    seeds = [
        users_seed(seed, fresh=True) for seed in game_seeds(study.seed, "match", 0, count).tolist()
    ]
    players = {"tuned": metadata.champion, "untuned": study.untuned}
    played: list[list[float]] = []
    for (name, first), second in zip(players.items(), reversed(players.values()), strict=True):
        tell(Progress(len(played) * count, 2 * count, f"judging the {name} parameters"))
        opponent = second if study.players == 2 else None
        played.append(scores(Candidate(-1, first, seed, opponent) for seed in seeds))
    if study.players == 2:
        # The mean of both seats, so that neither a seat's advantage nor the scale's zero counts.
        leads = np.subtract(played[0], played[1]) / 2
        played = [leads.tolist(), (-leads).tolist()]
    return TuneVerdict.of(dict(zip(players, played, strict=True)), are_leads=study.players == 2)


def _scores(
    scorer: Scorer, pool: Workers, store: RunStore, candidates: Iterable[Candidate]
) -> list[float]:
    try:
        return scores_of(list(candidates), scorer, pool)
    except UserCodeError as error:
        error.args = (f"{error} Mend it, then resume {store.folder}.",)
        raise
