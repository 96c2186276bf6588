"""Whom a person can play against, and why the others cannot play."""

from typing import Literal

from searoom.arena.game import Game
from searoom.errors import SearoomError
from searoom.studio import archive, journal
from searoom.studio.adapters import fleet_adapter, playable_adapter
from searoom.studio.adapters.interface import Draft, Fleets
from searoom.studio.retrying import findings
from searoom.studio.run_links import Identity, record_of
from searoom.studio.workspace import Workspace
from searoom.training.champions import side_of
from searoom.training.players import PlayerSpec


def find_opponent(
    workspace: Workspace, game: Game, name: str, seat: int, identity: Identity | None
) -> PlayerSpec:
    """Return the player for `seat`. A run of this drawing is fitted to its boats as they are."""
    player, adapter = workspace.player(game, name), fleet_adapter(game.info.name)
    if not (identity and player.document and adapter):
        return player
    if not _is_run_of(workspace, name, identity):
        return player
    made_for = Fleets(**findings(workspace, name, identity.links)["fleets"])
    tactic = dict(side_of(player.document, seat, name))
    return PlayerSpec(name, adapter.fitted(tactic, made_for, game.scenario, identity.boats))


def _is_run_of(workspace: Workspace, name: str, identity: Identity) -> bool:
    folder = workspace.path(name)
    return folder.is_dir() and record_of(workspace, folder).belongs_to(identity)


def list_opponents(
    workspace: Workspace, scenario: Draft, seat: Literal[0, 1], identity: Identity | None = None
) -> dict[str, dict[str, str]]:
    """Return who is `able` to play against this seat, and why the `unable` are not."""
    game = workspace.game(scenario)

    def obstacle(name: str, seat: int) -> str:
        try:
            find_opponent(workspace, game, name, seat, identity).seated(game, seat)
        except SearoomError as error:
            return str(error).removeprefix(f"{workspace.root / name}: ").removeprefix(f"{name}: ")
        return ""

    advice = (
        f"plays the {game.info.sides[seat]}. Choose the {game.info.sides[1 - seat]} as your side."
    )
    able, unable = dict(game.info.built_in_players), {}
    for name, about in _candidates(workspace, game, identity).items():
        if cause := obstacle(name, 1 - seat):
            unable[name] = cause if obstacle(name, seat) else advice
        else:
            able[name] = about
    return {"able": able, "unable": unable}


def _candidates(workspace: Workspace, game: Game, identity: Identity | None) -> dict[str, str]:
    """Return the runs and files of this game, each with a line about it."""
    found, has_fleets = {}, fleet_adapter(game.info.name) is not None
    for run in (
        one["run"] for one in archive.list_runs(workspace) if one["game"] == game.info.name
    ):
        is_fitted = identity and has_fleets and _is_run_of(workspace, run, identity)
        found[run] = f"This run's champion{', fitted to these boats' if is_fitted else ''}."
    files = workspace.files(".json", playable_adapter(game).player_file)
    # A saved game holds a copy of its opponent's file.
    files = [name for name in files if not name.startswith(f"{journal.FOLDER}/")]
    return found | dict.fromkeys(files, "A player's file.")
