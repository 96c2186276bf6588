"""The tactics that an `explore` run last published in its gallery."""

from typing import Any

from searoom.runs.folders import TACTICS
from searoom.runs.store import RunStore
from searoom.training.champions import document_in


def tactic_files(number: int) -> tuple[str, str]:
    """Name a tactic's player and its replay, within the run's folder."""
    return f"{TACTICS}/tactic-{number}.json", f"{TACTICS}/tactic-{number}.html"


def published_tactics(store: RunStore) -> dict[int, Any]:
    """Return them by number, the best first. They stand until a longer search publishes anew."""
    metadata = store.metadata()
    if metadata.tactic_documents is not None:
        return dict(enumerate(metadata.tactic_documents, start=1))
    # A store may hold only their count, and then the run's own files say what they are.
    folder, numbers = store.folder.resolve(), range(1, (metadata.tactics or 0) + 1)
    paths = {number: (folder / tactic_files(number)[0]).resolve() for number in numbers}
    documents = {n: document_in(path) for n, path in paths.items() if path.is_relative_to(folder)}
    return {number: document for number, document in documents.items() if document is not None}
