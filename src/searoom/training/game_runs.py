"""What a run stores of its scenarios and opponents, and how they are made from it again."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from searoom._files import PathLike
from searoom.arena.game import Game
from searoom.arena.registry import ScenarioLike, class_of, game_class, installed_games, is_installed
from searoom.errors import InputError
from searoom.runs.metadata import RunMetadata, rival_role
from searoom.runs.own_code import reference_to
from searoom.runs.store import RunStore
from searoom.training.arguments import checked_games
from searoom.training.players import PlayerSpec

# A run's title lists this many scenarios at most.
MAX_NAMED = 4


def new_metadata(
    games: Sequence[Game], rivals: Sequence[PlayerSpec], budget: int | None, **more: Any
) -> RunMetadata:
    info, kind = games[0].info, type(games[0])
    if not is_installed(kind):
        more["game_class"] = reference_to(kind)
    return RunMetadata(
        scenarios=[game.document() for game in games],
        title=_title([game.name for game in games]),
        rules=info.rules_version,
        rivals=[rival.stored() for rival in rivals],
        seeds_players=True,
        budget=info.default_games if budget is None else checked_games(budget),
        games=0,
        verdict=None,
        **more,
    )


def _title(names: Sequence[str]) -> str:
    if len(names) <= MAX_NAMED:
        return ", ".join(names)
    return f"{names[0]}, and {len(names) - 1} more scenarios"


def run_subject(scenario: ScenarioLike, game: Game) -> PathLike:
    """Return what a new run's folder is named for."""
    if isinstance(scenario, str | os.PathLike) and is_installed(type(game)):
        return scenario
    return re.sub(r"\W+", "-", game.name.lower())[:60].strip("-") or "run"


def code_by_role(game: Game, rivals: Sequence[PlayerSpec]) -> dict[str, Any]:
    return {"game": type(game)} | {rival_role(n): rival.source for n, rival in enumerate(rivals)}


def stored_rivals(store: RunStore, code: Mapping[str, Any]) -> list[PlayerSpec]:
    rivals = enumerate(store.metadata().rivals)
    return [PlayerSpec(one.name, one.document, code.get(rival_role(n))) for n, one in rivals]


def stored_games(store: RunStore, given: Any = None) -> list[Game]:
    """`given` is the user's game or its class, which stands in for an installed one."""
    metadata = store.metadata()
    if given is None and metadata.game not in installed_games():
        raise InputError(
            f"{store.folder}: is a run of the game {metadata.game!r:.40}, which is not installed. "
            "Its champion and report still open. To go on, install it, or name its class with "
            "--game MODULE:OBJECT."
        )
    kind = game_class(metadata.game) if given is None else class_of(given, "game")
    if kind.info.name != metadata.game:
        raise InputError(f"game: {store.folder} is a run of {metadata.game}, not {kind.info.name}.")
    return [kind.load(scenario, store.path) for scenario in metadata.scenarios]
