"""Work out a stored tuning run's candidates, by telling its method the stored scores again.

That is slow for `ma-es` with hundreds of genes: about 5 ms a game with 1,000. `searoom report` runs
none of the user's code, so for a method of their own they must resume the run instead.
"""

import itertools

from searoom.errors import InputError
from searoom.reports.candidates import CandidateLog
from searoom.runs.store import RunStore
from searoom.training.methods import MethodSpec
from searoom.training.study import METHODS, Study
from searoom.training.trainer import OutdatedRunError, Trainer


class UnknownCandidatesError(InputError):
    """The message is for the report's page, so it holds no path."""


def replayed_log(store: RunStore) -> CandidateLog:
    metadata = store.metadata()
    if metadata.method not in METHODS:
        raise UnknownCandidatesError(
            "The run's candidates come from a method of your own, and a report runs none of your "
            "code. Resume the run to see them."
        )
    study = Study.from_metadata(metadata, MethodSpec(metadata.method))
    games = min(metadata.games, study.log.most_games)
    # Read them first, as a slow reader would hold up a run that is still going on.
    batches = list(itertools.takewhile(lambda batch: batch.first_game < games, store.batches()))
    try:
        Trainer(study.method, store, study.parameters, log=study.log).catch_up(batches)
    except OutdatedRunError:
        raise UnknownCandidatesError(
            "With this searoom and NumPy the method makes other choices than it did, so the run's "
            "candidates are not known. Report it with the versions that began it."
        ) from None
    return study.log
