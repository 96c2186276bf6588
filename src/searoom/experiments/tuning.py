"""`searoom.tune`: find the parameters that score best in the user's own game."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from searoom._files import write_json
from searoom._seeds import game_seeds
from searoom.analysis.intervals import MeanScore
from searoom.analysis.summary import TuneVerdict
from searoom.errors import UserCodeError
from searoom.evolution.method import Matches, Outcomes
from searoom.experiments.arguments import PathLike, checked_games
from searoom.experiments.folders import CHAMPION, run_folder
from searoom.experiments.progress import Listener, Progress, listening
from searoom.experiments.reporting import write_report
from searoom.experiments.scoring import (
    Candidate,
    Score,
    Scorer,
    as_outcomes,
    check_function,
    find_function,
    name_of,
    reference_to,
    users_seed,
)
from searoom.experiments.study import Genes, Study
from searoom.experiments.training import Trainer, resumable
from searoom.runs.processes import Processes, WorkerDiedError
from searoom.runs.store import RunStore
from searoom.runs.workers import worker_count

# Fresh seeds are a twentieth of the budget, within these bounds.
LEAST_FRESH, MOST_FRESH = 8, 500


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
    method: str = "default",
    settings: Mapping[str, Any] | None = None,
    workers: int | None = None,
    progress: Listener | bool = True,
) -> TuneResult:
    """Search `genes` (a list, or a tree with some) for the highest `score(parameters, seed)`.

    The search calls the function `games` times, on `workers` processes (by default one for each
    core; with 1, in this one). Then it measures the result on fresh seeds.
    """
    check_function(score)
    study = Study(genes, method, settings or {}, seed)
    facts = study.facts(f"Tuning “{name_of(score)}”", checked_games(games)) | {
        "function": reference_to(score)
    }
    with (
        Processes(worker_count(workers), Scorer(score)) as pool,
        RunStore.create(run_folder(out, name_of(score)), facts) as store,
    ):
        return _carry_on(study, store, pool, progress)


def resume_tuning(
    store: RunStore, score: Score | None, workers: int | None, progress: Listener | bool
) -> TuneResult:
    facts = store.facts()
    score = find_function(facts.get("function"), store.folder) if score is None else score
    check_function(score)
    with Processes(worker_count(workers), Scorer(score)) as pool:
        return _carry_on(Study.from_facts(facts), store, pool, progress)


def _carry_on(
    study: Study, store: RunStore, pool: Processes, progress: Listener | bool
) -> TuneResult:
    def play(matches: Matches) -> Outcomes:
        return as_outcomes(_scores(study.candidates(matches), pool, store))

    trainer = Trainer(study.method, store, study.parameters)
    with resumable(store), listening(progress) as tell:
        try:
            trainer.train(play, 2 * pool.count, tell)
        except UserCodeError:
            trainer.commit()
            raise
        facts = store.facts()
        write_json(store.folder / CHAMPION, facts["champion"])
        verdict = _judge(study, store, pool, tell)
        store.set_facts({"verdict": dataclasses.asdict(verdict)})
        store.commit()
        write_report([store], store.folder)
    tuned, untuned = verdict.scores.values()
    return TuneResult(
        store.folder, facts["champion"], tuned, untuned, facts["games"], facts["digest"]
    )


def _judge(study: Study, store: RunStore, pool: Processes, tell: Listener) -> TuneVerdict:
    facts = store.facts()
    scores: dict[str, MeanScore] = {}
    count = min(max(facts["games"] // 20, LEAST_FRESH), MOST_FRESH)
    seeds = game_seeds(study.seed, "match", 0, count).tolist()
    for name, parameters in (("tuned", facts["champion"]), ("untuned", study.untuned)):
        tell(Progress(len(scores) * count, 2 * count, f"judging the {name} parameters"))
        fresh = (Candidate(-1, parameters, users_seed(seed, fresh=True)) for seed in seeds)
        scores[name] = MeanScore.of(_scores(fresh, pool, store))
    return TuneVerdict(scores)


def _scores(candidates: Iterable[Candidate], pool: Processes, store: RunStore) -> list[float]:
    try:
        return pool.map(list(candidates))
    except WorkerDiedError as death:
        failure = UserCodeError(f"The function ended its process for {death.job}.")
    except UserCodeError as error:
        failure = error
    failure.args = (f"{failure} Mend it, then resume {store.folder}.",)
    raise failure
