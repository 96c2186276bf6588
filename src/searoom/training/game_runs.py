"""What a run stores of its scenarios and opponents, and how they are made from it again."""

from collections.abc import Mapping, Sequence
from typing import Any

from searoom.arena.game import Game
from searoom.arena.registry import load_scenario
from searoom.errors import InputError
from searoom.runs.metadata import RunMetadata, rival_role
from searoom.runs.store import RunStore
from searoom.training.arguments import checked_games
from searoom.training.players import PlayerSpec


def new_metadata(
    games: Sequence[Game], rivals: Sequence[PlayerSpec], budget: int | None, **more: Any
) -> RunMetadata:
    info = games[0].info
    return RunMetadata(
        scenarios=[game.document() for game in games],
        title=", ".join(game.name for game in games),
        rules=info.rules_version,
        rivals=[rival.stored() for rival in rivals],
        seeds_players=True,
        budget=info.default_games if budget is None else checked_games(budget),
        games=0,
        verdict=None,
        **more,
    )


def code_by_role(rivals: Sequence[PlayerSpec]) -> dict[str, Any]:
    return {rival_role(place): rival.source for place, rival in enumerate(rivals)}


def stored_rivals(store: RunStore, code: Mapping[str, Any]) -> list[PlayerSpec]:
    rivals = enumerate(store.metadata().rivals)
    return [PlayerSpec(one.name, one.document, code.get(rival_role(n))) for n, one in rivals]


def stored_games(store: RunStore) -> list[Game]:
    metadata = store.metadata()
    games = [load_scenario(scenario, store.path) for scenario in metadata.scenarios]
    if metadata.rules != games[0].info.rules_version:
        raise InputError(
            f"{store.folder}: was played under version {metadata.rules} of the rules, and this "
            f"searoom has {games[0].info.rules_version}. Its champion and report still open, but "
            "it cannot go on."
        )
    return games
