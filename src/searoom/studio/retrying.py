"""Fit a run's tactics to the drawing as it is now, play them there, and save them so."""

import html
import re
from pathlib import Path
from typing import Any

from searoom.arena.registry import game_class
from searoom.errors import InputError
from searoom.runs.folders import GALLERY, TACTICS
from searoom.runs.outputs import Outputs
from searoom.studio.adapters import FleetAdapter, fleet_adapter
from searoom.studio.adapters.interface import BoatIds, Draft, Fleets
from searoom.studio.archive import game_run_metadata, jitter_of
from searoom.studio.run_links import Links, record_of
from searoom.studio.watching import Jitter, play_cast
from searoom.studio.workspace import PlayerName, Workspace
from searoom.training.champions import has_both_sides, side_of
from searoom.training.published import published_tactics, tactic_files
from searoom.training.series import replay_of

# As many as `searoom match` plays, unless one tactic's would take longer than this.
GAMES, MILLISECONDS = 100, 1000
_GALLERY_LINK = re.compile(r'<a href="#tactic-(\d+)">([^<]+)</a>')


def findings(workspace: Workspace, run: str, links: Links | None = None) -> dict[str, Any]:
    """Return the tactics that a run last published, or else its champion."""
    with workspace.open_run(run) as store:
        metadata, folder = game_run_metadata(store), store.folder
        has_begun = store.generation_count() > 0
        published = published_tactics(store)
    last, scenario = metadata.champion, metadata.scenarios[0]
    rivals = [
        side_of(one.document, 1, one.name) if one.document else one.name
        for one in metadata.rivals
        if not one.is_code
    ]
    champion, *rivals = last["sides"] if has_both_sides(last) else [last, *rivals]
    names = dict(enumerate(metadata.tactic_names, start=1))
    if published and not names:
        names = _names_in_gallery(workspace.path(folder / GALLERY))
    tactics = [
        {"number": number, "name": names.get(number, "A tactic"), "player": player}
        for number, player in published.items()
    ]
    is_gallery = bool(tactics) or metadata.published == metadata.games
    if has_begun and not is_gallery:
        tactics = [{"number": 1, "name": "The champion", "player": champion}]
    boats, jitter = record_of(workspace, folder).boats_under(links or {}), jitter_of(metadata)
    adapter = fleet_adapter(metadata.game)
    info = game_class(metadata.game).info if adapter else None
    fleets = adapter.made_for(scenario, boats) if adapter else Fleets(boats=boats, groups={})
    is_default = info is not None and jitter == info.default_jitter
    return {
        "run": run,
        "jitter": None if is_default else jitter,
        "scenario": scenario,
        "fleets": fleets.model_dump(mode="json"),
        "defence": rivals[0] if rivals else None,
        "published": metadata.published if is_gallery else None,
        "tactics": tactics,
    }


def _names_in_gallery(page: Path) -> dict[int, str]:
    """A store may hold no names, and then the run's own gallery says what they are."""
    try:
        links = _GALLERY_LINK.findall(page.read_text(encoding="utf-8", errors="replace"))
    except OSError:
        return {}
    return {int(number): html.unescape(name) for number, name in links}


def retry(
    workspace: Workspace,
    scenario: Draft,
    boats: BoatIds,
    made_for: Fleets,
    tactic: dict[str, Any],
    defence: PlayerName | None = None,
    jitter: Jitter = None,
) -> dict[str, Any]:
    """Play the games that `searoom match` would. `defence` plays defenders that move."""
    game = workspace.game(scenario)
    adapter = _adapter_for(game.info.name)
    given = [tactic, defence or game.info.hand_coded[-1]][: game.seats]
    cast = [
        adapter.fitted(one, made_for, game.scenario, boats) if isinstance(one, dict) else one
        for one in given
    ]
    games = max(min(int(MILLISECONDS / game.game_milliseconds), GAMES), 1)
    stats = play_cast(workspace, game, cast, games, 0, jitter)
    tracks = adapter.tracks(replay_of(stats.series, stats.typical.number))
    return {
        **vars(stats.win_rate),
        "games_differ": stats.games_differ,
        "tracks": [track.tolist() for track in tracks],
        "cast": cast,
    }


def _adapter_for(game: object) -> FleetAdapter:
    if adapter := fleet_adapter(game):
        return adapter
    raise InputError(f"The game {game!s:.40} has no tactics to fit to a drawing.")


def save_tactics(
    workspace: Workspace, file: str, draft: Draft, boats: BoatIds, run: str, links: Links
) -> str:
    """Write a run's tactics, fitted to the scenario in `file`, to a folder beside that."""
    adapter = _adapter_for(draft.get("game"))
    found, scenario = findings(workspace, run, links), adapter.schema.checked(draft, file)
    players = {Path(tactic_files(one["number"])[0]).name: one["player"] for one in found["tactics"]}
    if isinstance(found["defence"], dict):
        players["defenders.json"] = found["defence"]
    folder = workspace.path(f"{workspace.path(file).with_suffix('')}-{TACTICS}")
    outputs, made_for = Outputs(folder), Fleets(**found["fleets"])
    for name, player in players.items():
        outputs.write_json(name, adapter.fitted(player, made_for, scenario, boats))
    for path in folder.glob("*.json"):  # those of an earlier save no longer fit
        if path.name not in players and outputs.is_unchanged(path.name):
            path.unlink()
    return workspace.name(folder)
