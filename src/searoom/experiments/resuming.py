"""`searoom resume`."""

from collections.abc import Sequence
from pathlib import Path

from searoom.analysis.gallery import Exploration
from searoom.errors import InputError
from searoom.experiments.arguments import PathLike, checked_games
from searoom.experiments.evolving import RunResult, resume_evolving, stored_experiment
from searoom.experiments.exploring import resume_exploring
from searoom.experiments.players import PlayerLike
from searoom.experiments.plugins import OwnMethod
from searoom.experiments.progress import Listener
from searoom.experiments.scoring import Score
from searoom.experiments.tuning import TuneResult, resume_tuning
from searoom.runs.processes import check_not_fetching
from searoom.runs.store import RunStore


def resume(
    run: PathLike,
    *,
    games: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Listener | bool = True,
    score: Score | None = None,
    method: OwnMethod | None = None,
    against: Sequence[PlayerLike] | None = None,
) -> RunResult | TuneResult | Exploration:
    """Finish an interrupted run of `evolve`, `explore` or `tune`, or extend one to `games` games.

    Give `score`, `method` or `against` again if it was code of yours that is not in a file in the
    current folder.
    """
    check_not_fetching()
    with RunStore.open(Path(run), write=True) as store:
        facts = store.facts()
        budget = facts["budget"] if games is None else checked_games(games)
        if games is not None and budget < facts["games"]:
            raise InputError(
                f"games: {store.folder} has played {facts['games']:,} already. "
                f"--games is the total, so give more than that."
            )
        store.set_facts({"budget": max(budget, facts["games"])})
        name, unwanted = ("against", against) if facts["kind"] == "tune" else ("score", score)
        if unwanted is not None:
            raise InputError(
                f"{name}: {store.folder} is a run of `{facts['kind']}`, which takes none."
            )
        if facts["kind"] == "tune":
            return resume_tuning(store, score, method, workers, scheduler, progress)
        if facts["kind"] == "explore":
            return resume_exploring(store, against, workers, scheduler, progress)
        experiment = stored_experiment(store, method, against)
        return resume_evolving(experiment, store, workers, scheduler, progress)
