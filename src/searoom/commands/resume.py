"""`searoom resume`."""

import sys
from collections.abc import Sequence
from pathlib import Path

from searoom._files import PathLike
from searoom.commands.evolve import RunResult, resume_evolving
from searoom.commands.explore import resume_exploring
from searoom.commands.tune import TuneResult, resume_tuning
from searoom.errors import InputError
from searoom.reports.gallery import Exploration
from searoom.runs.processes import check_not_fetching
from searoom.runs.progress import Listener
from searoom.runs.store import RunStore
from searoom.training.arguments import checked_games
from searoom.training.game_runs import stored_games
from searoom.training.methods import OwnMethod
from searoom.training.players import PlayerLike
from searoom.training.resumed_code import gather_code, given_rivals
from searoom.training.scoring import Score


def resume(
    run: PathLike,
    *,
    games: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Listener | bool = True,
    score: Score | str | None = None,
    method: OwnMethod | str | None = None,
    against: Sequence[PlayerLike] | None = None,
) -> RunResult | TuneResult | Exploration:
    """Finish an interrupted run of `evolve`, `explore` or `tune`, or extend one to `games` games.

    Your own code is imported only if you began the run with it, from a file in the current folder.
    Otherwise give it as `score`, `method` or `against`: the object, or `module:object`.
    """
    check_not_fetching()
    with RunStore.open(Path(run), write=True) as store:
        metadata = store.metadata()
        budget = metadata.budget if games is None else checked_games(games)
        if games is not None and budget < metadata.games:
            raise InputError(
                f"games: {store.folder} has played {metadata.games:,} already. "
                f"--games is the total, so give more than that."
            )
        store.update(budget=max(budget, metadata.games))
        name, unwanted = ("against", against) if metadata.kind == "tune" else ("score", score)
        if unwanted is not None:
            raise InputError(
                f"{name}: {store.folder} is a run of `{metadata.kind}`, which takes none."
            )
        scenarios = [] if metadata.kind == "tune" else stored_games(store)
        named = {"score": score, "method": method}
        given = {role: code for role, code in named.items() if code is not None}
        if against is not None:
            given |= given_rivals(store, scenarios[0], against)
        code = gather_code(store, given, games)
        _say_what_is_stored(store.folder, "genes" if metadata.kind == "tune" else "scenario")
        if metadata.kind == "tune":
            return resume_tuning(store, code, workers, scheduler, progress)
        if metadata.kind == "explore":
            return resume_exploring(store, scenarios[0], code, workers, scheduler, progress)
        return resume_evolving(store, scenarios, code, workers, scheduler, progress)


def _say_what_is_stored(run: Path, what: str) -> None:
    print(
        f"{run} goes on with the {what} stored when it began. To use edits, start a new run.",
        file=sys.stderr,
    )
