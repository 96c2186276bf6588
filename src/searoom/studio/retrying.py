"""Fit a run's tactics to the drawing as it is now, play them there, and save them so."""

import html
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pydantic

from searoom.errors import InputError
from searoom.games.flag.game import FlagGame
from searoom.games.flag.scenario import Scenario
from searoom.games.flag.tactic import SIDES, BoatWeights, TacticFile
from searoom.games.flag.tracks import boats_of, thinned, track_of
from searoom.runs.folders import GALLERY, TACTICS
from searoom.runs.outputs import Outputs
from searoom.studio.archive import game_run_metadata, jitter_of
from searoom.studio.drafts import Draft
from searoom.studio.run_links import BoatIds, Links, record_of
from searoom.studio.watching import Jitter
from searoom.studio.workspace import PlayerName, Workspace
from searoom.training.champions import has_both_sides, side_of
from searoom.training.published import published_tactics, tactic_files
from searoom.training.series import MatchStats, Series, replay_of

# As many as `searoom match` plays, unless one tactic's would take longer than this.
GAMES, MILLISECONDS = 100, 1000
_GALLERY_LINK = re.compile(r'<a href="#tactic-(\d+)">([^<]+)</a>')


class Fleets(pydantic.BaseModel):
    """Whom a tactic was made for."""

    boats: BoatIds
    groups: dict[str, list[list[int]]]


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
    groups = {side: scenario[side].get("groups", []) for side in SIDES if side in scenario}
    boats, jitter = record_of(workspace, folder).boats_under(links or {}), jitter_of(metadata)
    is_default = scenario["game"] == FlagGame.info.name and jitter == FlagGame.info.default_jitter
    return {
        "run": run,
        "jitter": None if is_default else jitter,
        "scenario": scenario,
        "fleets": {"boats": boats, "groups": groups},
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
    if not isinstance(game, FlagGame):
        raise InputError("Only the flag game has tactics to try again.")
    given = [tactic, defence or game.info.hand_coded[-1]][: game.seats]
    cast = [
        fitted(one, made_for, game.scenario, boats) if isinstance(one, dict) else one
        for one in given
    ]
    games = max(min(int(MILLISECONDS / game.game_milliseconds), GAMES), 1)
    players = [workspace.player(game, one) for one in cast]
    jitter = game.info.default_jitter if jitter is None else jitter
    stats = MatchStats(Series.of([game], players, [0], (games, 0, jitter)))
    stats.add(stats.series.play(0, games))
    replay = replay_of(stats.series, stats.typical_game)
    tracks = [thinned(track_of(replay, boat)).tolist() for boat in boats_of(replay, 0)]
    return {
        **vars(stats.win_rate),
        "games_differ": stats.games_differ,
        "tracks": tracks,
        "cast": cast,
    }


def fitted(
    tactic: dict[str, Any], made_for: Fleets, scenario: Scenario, boats: BoatIds
) -> dict[str, Any]:
    """Each boat keeps the weights that it had and was given. A new one's are all 0."""
    file = TacticFile.checked(tactic, "the tactic")
    seat, earlier = SIDES.index(file.side), made_for.boats

    def by_id(side: str, values: Sequence[Any], default: Any) -> list[Any]:
        known = dict(zip(earlier.get(side, []), values, strict=False))
        return [known.get(boat, default) for boat in boats.get(side, [])]

    if any(len(boats.get(s, [])) != len(scenario.fleet(n).at) for n, s in enumerate(SIDES)):
        raise InputError("Every boat needs an id.")
    rows = [
        row.model_dump() | {side: by_id(side, getattr(row, side), 0) for side in SIDES}
        for row in by_id(file.side, file.boats, BoatWeights(attackers=[], defenders=[], flag=0))
    ]
    # A group keeps the map that its boats had.
    old_groups = zip(made_for.groups.get(file.side, []), file.groups, strict=False)
    maps = {number: group.areas for numbers, group in old_groups for number in numbers}
    had = by_id(file.side, [maps.get(n + 1) for n in range(len(file.boats))], None)
    groups = [
        {"areas": _group_map([had[n - 1] for n in group if 0 < n <= len(had)], scenario)}
        for group in scenario.fleet(seat).groups
    ]
    return file.model_dump() | {"boats": rows, "groups": groups}


def _group_map(maps: list[list[list[int]] | None], scenario: Scenario) -> list[list[int]]:
    across, down = scenario.areas
    fitting = (one for one in maps if one and list(map(len, one)) == [across] * down)
    return next(fitting, [[0] * across] * down)


def save_tactics(
    workspace: Workspace, file: str, draft: Draft, boats: BoatIds, run: str, links: Links
) -> str:
    """Write a run's tactics, fitted to the scenario in `file`, to a folder beside that."""
    found, scenario = findings(workspace, run, links), Scenario.checked(draft, file)
    players = {Path(tactic_files(one["number"])[0]).name: one["player"] for one in found["tactics"]}
    if isinstance(found["defence"], dict):
        players["defenders.json"] = found["defence"]
    folder = workspace.path(f"{workspace.path(file).with_suffix('')}-{TACTICS}")
    outputs, made_for = Outputs(folder), Fleets(**found["fleets"])
    for name, player in players.items():
        outputs.write_json(name, fitted(player, made_for, scenario, boats))
    for path in folder.glob("*.json"):  # those of an earlier save no longer fit
        if path.name not in players and outputs.is_unchanged(path.name):
            path.unlink()
    return workspace.name(folder)
