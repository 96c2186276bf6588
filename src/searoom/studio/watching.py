"""Play the players that the page holds, on the scenario that it holds."""

import json
from collections.abc import Callable
from typing import Annotated, Any

import tomlkit
from pydantic import Field

from searoom._files import write_json, write_text
from searoom.arena.game import Game
from searoom.arena.match import DRAW
from searoom.imai.family import ImaiFamily
from searoom.runs.folders import new_folder
from searoom.runs.shell import command_line
from searoom.studio import archive
from searoom.studio.adapters import ADAPTERS
from searoom.studio.adapters.interface import Draft
from searoom.studio.drafts import as_toml, normalised
from searoom.studio.workspace import PlayerName, Workspace
from searoom.training.arguments import MAX_JITTER, MAX_SEED, checked_games
from searoom.training.series import MatchStats, Series, replay_of

# About what may be spent on counting wins.
MILLISECONDS = 600
MATCHES = "matches"

Cast = Annotated[list[PlayerName], Field(min_length=1, max_length=2)]
Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]
Jitter = Annotated[float, Field(ge=0, le=MAX_JITTER)] | None


def watch(
    workspace: Workspace,
    scenario: Draft,
    cast: Cast,
    number: int = 1,
    seed: Seed = 0,
    jitter: Jitter = None,
) -> dict[str, Any]:
    """Return the game that `searoom match --replay-game` writes for this number."""
    game = workspace.game(scenario)
    series = _series(workspace, game, cast, 1, seed, jitter)
    family = workspace.player(game, cast[0]).family_in(game) if game.info.families else None
    genes = family.layout.genes if isinstance(family, ImaiFamily) else ()
    return {
        "replay": replay_of(series, checked_games(number, "game") - 1),
        "players": [factory.name for factory in series.pairings[0].factories],
        "jitter": series.jitter,
        "genes": [
            {"name": g.name, "low": g.low, "high": g.high, "default": g.default} for g in genes
        ],
    }


def count_wins(
    workspace: Workspace, scenario: Draft, cast: Cast, seed: Seed = 0, jitter: Jitter = None
) -> dict[str, Any]:
    """Play the first games of `searoom match`: as many as a report does, if that is quick."""
    game = workspace.game(scenario)
    games = max(min(int(MILLISECONDS / game.game_milliseconds), game.info.fresh_games), 1)
    stats = play_cast(workspace, game, cast, games, seed, jitter)
    return {
        "side": game.info.sides[0],
        "win_rate": stats.win_rate,
        "draws": stats.ends[DRAW],
        "games_differ": stats.games_differ,
        "typical": stats.typical.number + 1,
    }


def _series(
    workspace: Workspace, game: Game, cast: Cast, games: int, seed: int, jitter: Jitter
) -> Series:
    players = [workspace.player(game, name) for name in _for_each_seat(game, cast)]
    jitter = game.info.default_jitter if jitter is None else jitter
    return Series.of([game], players, [0], (games, seed, jitter))


def _for_each_seat(game: Game, cast: list[PlayerName]) -> list[PlayerName]:
    """A lone player meets a hand-coded one, or itself if the game has none."""
    return [*cast, *game.info.hand_coded[-1:], cast[0]][: game.seats]


def play_cast(
    workspace: Workspace, game: Game, cast: Cast, games: int, seed: int, jitter: Jitter
) -> MatchStats:
    stats = MatchStats(_series(workspace, game, cast, games, seed, jitter))
    stats.add(stats.series.play(0, games))
    return stats


def save_player(
    workspace: Workspace, name: str, player: dict[str, Any], overwrite: bool = False
) -> str:
    return workspace.save(name, ".json", json.dumps(player, indent=2) + "\n", overwrite)


def save_match(workspace: Workspace, scenario: Draft, cast: Cast) -> str:
    """Return a `searoom match` command. What is on show may be in no file, so it is written."""
    game = workspace.game(scenario)
    if game.info.name in ADAPTERS:
        text = as_toml(normalised(workspace, scenario))
    else:
        text = tomlkit.dumps(_without_nulls(game.document()))
    folder = new_folder(workspace.stem_for(MATCHES, game.name))
    write_text(folder / "scenario.toml", text)
    words = [workspace.name(folder / "scenario.toml")]
    for number, player in enumerate(_for_each_seat(game, cast), start=1):
        if isinstance(player, dict):
            write_json(path := folder / f"player-{number}.json", player)
            words.append(workspace.name(path))
        else:
            words.append(player)
    return command_line("match", *words)


def _without_nulls(value: Any) -> Any:
    """TOML says null by leaving the key out."""
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value


REQUESTS: dict[str, Callable[..., Any]] = {
    "runs": archive.list_runs,
    "run": archive.describe_run,
    "generation": archive.generation_cast,
    "watch": watch,
    "count_wins": count_wins,
    "save_player": save_player,
    "save_match": save_match,
}
