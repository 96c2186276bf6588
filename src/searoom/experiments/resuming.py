"""`searoom resume`."""

from pathlib import Path

from searoom.errors import InputError
from searoom.experiments.arguments import PathLike, checked_games
from searoom.experiments.evolving import RunResult, resume_evolving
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
    progress: Listener | bool = True,
    score: Score | None = None,
) -> RunResult | TuneResult:
    """Finish an interrupted run of `evolve` or `tune`, or extend one to a total of `games` games.

    A run of `tune` needs its function as `score`, unless that is in a file in the current folder.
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
        if facts["kind"] == "tune":
            return resume_tuning(store, score, workers, progress)
        if score is not None:
            raise InputError(f"score: {store.folder} is a run of `evolve`, which takes none.")
        return resume_evolving(store, workers, progress)
