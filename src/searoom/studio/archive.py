"""What the page shows of runs: their curves, and the players in them."""

import contextlib
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from searoom.errors import InputError, SearoomError
from searoom.reports.benchmarks import progressions
from searoom.reports.curves import smoothed
from searoom.runs.folders import GALLERY, REPORT
from searoom.runs.metadata import RunMetadata, StoredPlayer
from searoom.runs.store import FILE_NAME, RunStore
from searoom.studio.adapters import fleet_adapter
from searoom.studio.workspace import PlayerName, Workspace, installed_info
from searoom.training.champions import has_both_sides, side_of
from searoom.training.players import champion_after, run_champion
from searoom.training.published import published_tactics

MAX_LISTED = 200


def list_runs(workspace: Workspace) -> list[dict[str, Any]]:
    """The newest come first. Runs of `tune` hold no game to show."""
    stores = [folder / FILE_NAME for folder, names in workspace.folders() if FILE_NAME in names]
    runs = []
    for path in sorted(stores, key=lambda path: -path.stat().st_mtime)[:MAX_LISTED]:
        with contextlib.suppress(SearoomError), RunStore.open(path.parent) as store:
            if (metadata := store.metadata()).scenarios:
                runs.append(_headline(workspace.name(path.parent), metadata))
    return runs


def _headline(run: str, metadata: RunMetadata) -> dict[str, Any]:
    shown = metadata.model_dump(include={"title", "kind", "method", "games", "budget", "players"})
    return shown | {
        "run": run,
        "game": metadata.game,
        "is_finished": metadata.is_finished,
        "obstacle": _why_unwatchable(metadata),
    }


def _why_unwatchable(metadata: RunMetadata) -> str:
    try:
        installed_info(metadata.game)
    except SearoomError as error:
        return str(error)
    return ""


def describe_run(workspace: Workspace, run: str) -> dict[str, Any]:
    with workspace.open_run(run) as store:
        metadata = game_run_metadata(store)
        pages = [name for name in (GALLERY, REPORT) if (store.folder / name).is_file()]
        needs_rival = _is_lone(metadata) and not _why_unwatchable(metadata)
        tactics = published_tactics(store)
        return _headline(run, metadata) | {
            "generations": store.generation_count(),
            "curves": _curves(store, metadata),
            "scenario": metadata.scenarios[0],
            "page": f"{run}/{pages[0]}" if pages and metadata.is_finished else None,
            # As text, since JavaScript would round a large number.
            "seed": str(metadata.seed),
            "jitter": jitter_of(metadata),
            "choices": _choices(store, metadata, tactics),
            "against": next((one.name for one in _defence(metadata)), None),
            "rivals": installed_info(metadata.game).hand_coded if needs_rival else [],
        }


def game_run_metadata(store: RunStore) -> RunMetadata:
    metadata = store.metadata()
    if not metadata.scenarios:
        raise InputError(f"{store.folder.name} is a run of `tune`, which holds no game.")
    return metadata


def _curves(store: RunStore, metadata: RunMetadata) -> dict[str, list[list[float]]]:
    """Return, by name, points of games played and the share won."""
    if metadata.players == 1:
        curves = smoothed(store.curves(), store.generation_count())
        lines = {
            "the best": (curves.games, curves.best_wins),
            "all": (curves.games, curves.mean_wins),
        }
    else:
        sides = metadata.sides if len(metadata.sides) > 1 else ["against the built-in players"]
        lines = {
            sides[side]: (one.games, np.mean(list(one.short.wins.values()), axis=0))
            for side, one in progressions(store.benchmarks(), metadata.games).items()
        }
    points = {name: np.column_stack(line) for name, line in lines.items()}
    return {name: line[np.isfinite(line).all(axis=1)].tolist() for name, line in points.items()}


def jitter_of(metadata: RunMetadata) -> float | None:
    """Return the jitter of the run's report or gallery. None is the game's default."""
    if metadata.kind == "explore":
        return float(metadata.settings["jitter"])
    if metadata.verdict:
        return float(metadata.verdict["jitter"])
    if _why_unwatchable(metadata) or metadata.method not in installed_info(metadata.game).methods:
        return None
    return metadata.settings.get("jitter") or None


def _choices(
    store: RunStore, metadata: RunMetadata, tactics: dict[int, Any]
) -> list[dict[str, Any]]:
    """Name the players that can be watched. The first is the one that the run's folder plays."""
    if not (store.generation_count() or metadata.is_finished):
        return []
    others = {f"Tactic {number}": document for number, document in list(tactics.items())[1:]}
    named = {_champion_name(metadata, tactics): run_champion(store), **others}
    return [{"name": name, "cast": _cast(document, metadata)} for name, document in named.items()]


def _champion_name(metadata: RunMetadata, tactics: dict[int, Any]) -> str:
    if tactics:
        return f"Tactic {min(tactics)} (the champion)"
    if not metadata.is_finished:
        return "The champion so far"
    is_fruitless = metadata.tactics == 0
    return "The fittest (no way through was found)" if is_fruitless else "The champion"


def _defence(metadata: RunMetadata) -> list[StoredPlayer]:
    """Return the player that `explore` searched against, unless it is code, which is not loaded."""
    return [one for one in metadata.rivals if metadata.kind == "explore" and not one.is_code]


def _is_lone(metadata: RunMetadata) -> bool:
    """Say whether the run's players need an opponent that it does not hold."""
    has_two_seats = metadata.players == 2 or bool(metadata.rivals)
    return has_two_seats and not has_both_sides(metadata.champion) and not _defence(metadata)


def _cast(document: dict[str, Any], metadata: RunMetadata) -> list[PlayerName]:
    """A champion with no opponent of its own is left to the page to match."""
    if has_both_sides(document):
        return list(document["sides"])
    return [document, *(_opponent(metadata, rival) for rival in _defence(metadata))]


def _opponent(metadata: RunMetadata, rival: StoredPlayer) -> PlayerName:
    """The sliders need one side's file, spelt as searoom writes it."""
    if rival.document is None:
        return rival.name
    document = side_of(rival.document, 1, rival.name)
    adapter = fleet_adapter(metadata.game)
    return adapter.checked_tactic(document, rival.name) if adapter else dict(document)


def generation_cast(
    workspace: Workspace, run: str, generation: Annotated[int, Field(ge=0, le=2**40)]
) -> list[PlayerName]:
    with workspace.open_run(run) as store:
        metadata, (games, side, content) = game_run_metadata(store), store.best_of(generation)
        game = workspace.game(metadata.scenarios[0])
        family = game.family_named(metadata.family)
        genome = family.stored_genome(content, metadata.settings, side)
        if genome is None:
            raise InputError(
                f"{run} was evolved with fewer genes than its players now have, so only its "
                "champion can be shown."
            )
        document = family.starting_from(metadata.start_documents).document(genome, side)
        if not has_both_sides(metadata.champion):
            return _cast(document, metadata)
        cast = _cast(champion_after(store, games) or metadata.champion, metadata)
        cast[side] = document
        return cast
