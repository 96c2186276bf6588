"""What the page shows of runs: their curves, and the players in them."""

import contextlib
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from searoom.arena.registry import game_class, installed_games
from searoom.errors import InputError, SearoomError
from searoom.games.flag.tactic import TacticFile
from searoom.reports.benchmarks import progressions
from searoom.reports.curves import smoothed
from searoom.runs.folders import GALLERY, REPORT
from searoom.runs.store import FILE_NAME, RunStore
from searoom.studio.searches import is_finished
from searoom.studio.workspace import PlayerName, Workspace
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
        tactics = published_tactics(store)
        return _headline(run, facts) | {
            "generations": store.generation_count(),
            "curves": _curves(store, facts),
            "scenario": facts["scenarios"][0],
            "page": f"{run}/{pages[0]}" if pages and is_finished(facts) else None,
            # As text, since JavaScript would round a large number.
            "seed": str(facts["seed"]),
            "jitter": jitter_of(facts),
            "choices": _choices(store, facts, tactics),
            "against": next((one["name"] for one in _defence(facts)), None),
            "rivals": game_class(game).info.hand_coded
            if _is_lone(facts) and game in installed_games()
            else [],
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


def jitter_of(facts: dict[str, Any]) -> float | None:
    """Return the jitter of the run's report or gallery. None is the game's default."""
    if facts["kind"] == "explore":
        return float(facts["settings"]["jitter"])
    if facts["verdict"]:
        return float(facts["verdict"]["jitter"])
    game = facts["scenarios"][0]["game"]
    is_built_in = game in installed_games() and facts["method"] in game_class(game).info.methods
    return (facts["settings"].get("jitter") or None) if is_built_in else None


def _choices(
    store: RunStore, facts: dict[str, Any], tactics: dict[int, Any]
) -> list[dict[str, Any]]:
    """Name the players that can be watched. The first is the one that the run's folder plays."""
    if not (store.generation_count() or is_finished(facts)):
        return []
    others = {f"Tactic {number}": document for number, document in list(tactics.items())[1:]}
    named = {_champion_name(facts, tactics): run_champion(store), **others}
    return [{"name": name, "cast": _cast(document, facts)} for name, document in named.items()]


def _champion_name(facts: dict[str, Any], tactics: dict[int, Any]) -> str:
    if tactics:
        return f"Tactic {min(tactics)} (the champion)"
    if not is_finished(facts):
        return "The champion so far"
    is_fruitless = facts.get("tactics") == 0
    return "The fittest (no way through was found)" if is_fruitless else "The champion"


def _defence(facts: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the player that `explore` searched against, unless it is code, which is not loaded."""
    return [one for one in facts["rivals"] if facts["kind"] == "explore" and "code" not in one]


def _is_lone(facts: dict[str, Any]) -> bool:
    """Say whether the run's players need an opponent that it does not hold."""
    has_two_seats = facts["players"] == 2 or bool(facts["rivals"])
    return has_two_seats and not has_both_sides(facts["champion"]) and not _defence(facts)


def _cast(document: dict[str, Any], facts: dict[str, Any]) -> list[PlayerName]:
    """A champion with no opponent of its own is left to the page to match."""
    if has_both_sides(document):
        return list(document["sides"])
    return [document, *map(_defenders, _defence(facts))]


def _defenders(rival: dict[str, Any]) -> PlayerName:
    """The sliders need one side's file, spelt as searoom writes it."""
    if rival["document"] is None:
        return str(rival["name"])
    document = side_of(rival["document"], 1, rival["name"])
    return TacticFile.checked(document, rival["name"]).model_dump(mode="json")


def generation_cast(
    workspace: Workspace, run: str, generation: Annotated[int, Field(ge=0, le=2**40)]
) -> list[PlayerName]:
    with workspace.open_run(run) as store:
        facts, (games, side, content) = _facts(store), store.best_of(generation)
        game = workspace.game(facts["scenarios"][0])
        model = game.family.problem(0, 0).spaces[side].low
        genome = np.frombuffer(content, model.dtype).reshape(-1, *model.shape[1:])
        document = game.family.document(genome, side)
        if not has_both_sides(facts["champion"]):
            return _cast(document, facts)
        cast = _cast(champion_after(store, games) or facts["champion"], facts)
        cast[side] = document
        return cast
