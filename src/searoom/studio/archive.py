"""What the page shows of runs: their curves, and the players in them."""

import contextlib
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from searoom._files import read_json
from searoom.analysis.benchmarks import progressions
from searoom.analysis.curves import smoothed
from searoom.errors import InputError, SearoomError
from searoom.experiments.champions import has_both_sides
from searoom.experiments.folders import GALLERY, REPORT, TACTICS
from searoom.experiments.players import champion_after
from searoom.games.registry import GAMES, game_class
from searoom.runs.store import FILE_NAME, RunStore
from searoom.studio.searches import is_finished
from searoom.studio.workspace import PlayerName, Workspace

MAX_LISTED = 200


def list_runs(workspace: Workspace) -> list[dict[str, Any]]:
    """The newest come first. Runs of `tune` hold no game to show."""
    stores = [folder / FILE_NAME for folder, names in workspace.folders() if FILE_NAME in names]
    runs = []
    for path in sorted(stores, key=lambda path: -path.stat().st_mtime)[:MAX_LISTED]:
        with contextlib.suppress(SearoomError), RunStore.open(path.parent) as store:
            if "scenarios" in (facts := store.facts()):
                runs.append(_headline(workspace.name(path.parent), facts))
    return runs


def _headline(run: str, facts: dict[str, Any]) -> dict[str, Any]:
    shown = {key: facts[key] for key in ("title", "kind", "method", "games", "budget", "players")}
    return shown | {
        "run": run,
        "game": facts["scenarios"][0]["game"],
        "is_finished": is_finished(facts),
    }


def describe_run(workspace: Workspace, run: str) -> dict[str, Any]:
    with workspace.open_run(run) as store:
        facts = _facts(store)
        pages = [name for name in (GALLERY, REPORT) if (store.folder / name).is_file()]
        game = facts["scenarios"][0]["game"]
        is_lone = facts["players"] == 2 and not has_both_sides(facts["champion"])
        return _headline(run, facts) | {
            "generations": store.generation_count(),
            "curves": _curves(store, facts),
            "scenario": facts["scenarios"][0],
            "page": f"{run}/{pages[0]}" if pages and is_finished(facts) else None,
            "casts": _casts(workspace, store, facts),
            "rivals": game_class(game).hand_coded if is_lone and game in GAMES else [],
        }


def _facts(store: RunStore) -> dict[str, Any]:
    facts = store.facts()
    if "scenarios" not in facts:
        raise InputError(f"{store.folder.name} is a run of `tune`, which holds no game.")
    return facts


def _curves(store: RunStore, facts: dict[str, Any]) -> dict[str, list[list[float]]]:
    """Return, by name, points of games played and the share won."""
    if facts["players"] == 1:
        curves = smoothed(store.curves(), store.generation_count())
        lines = {
            "the best": (curves.games, curves.best_wins),
            "all": (curves.games, curves.mean_wins),
        }
    else:
        sides = facts["sides"] if len(facts["sides"]) > 1 else ["against the built-in players"]
        lines = {
            sides[side]: (one.games, np.mean(list(one.short.wins.values()), axis=0))
            for side, one in progressions(store.benchmarks(), facts["games"]).items()
        }
    points = {name: np.column_stack(line) for name, line in lines.items()}
    return {name: line[np.isfinite(line).all(axis=1)].tolist() for name, line in points.items()}


def _casts(workspace: Workspace, store: RunStore, facts: dict[str, Any]) -> list[list[PlayerName]]:
    """Return the players, by seat, of each tactic that the run has to show so far."""
    count = facts.get("tactics", 0) if facts.get("published") == facts["games"] else 0
    files = [store.folder / TACTICS / f"tactic-{number + 1}.json" for number in range(count)]
    documents = [read_json(workspace.path(path)) for path in files if path.is_file()]
    has_champion = store.generation_count() > 0 and facts.get("published") != facts["games"]
    return [_cast(one, facts) for one in documents or [facts["champion"]] * has_champion]


def _cast(document: dict[str, Any], facts: dict[str, Any]) -> list[PlayerName]:
    """A champion with no opponent of its own is left to the page to match."""
    if has_both_sides(document):
        return list(document["sides"])
    rivals = [one for one in facts["rivals"] if facts["kind"] == "explore" and "code" not in one]
    return [document, *(rival["document"] or rival["name"] for rival in rivals)]


def generation_cast(
    workspace: Workspace, run: str, generation: Annotated[int, Field(ge=0, le=2**40)]
) -> list[PlayerName]:
    with workspace.open_run(run) as store:
        facts, (games, side, content) = _facts(store), store.best_of(generation)
        game = workspace.game(facts["scenarios"][0])
        model = game.problem(0, 0).spaces[side].low
        genome = np.frombuffer(content, model.dtype).reshape(-1, *model.shape[1:])
        document = game.player_document(genome, side)
        if not has_both_sides(facts["champion"]):
            return _cast(document, facts)
        cast = _cast(champion_after(store, games) or facts["champion"], facts)
        cast[side] = document
        return cast
