"""Play the players that the page holds, on the scenario that it holds."""

import json
from typing import Annotated, Any

from pydantic import Field

from searoom.analysis.gallery import tactic_name
from searoom.analysis.tracks import thinned, track_of
from searoom.arena.replay import Replay
from searoom.errors import InputError
from searoom.experiments.series import Series, Tally, replay_of
from searoom.games.contract import Game
from searoom.imai.genome import ALL_GENES, GENES
from searoom.studio.drafts import Draft
from searoom.studio.workspace import PlayerName, Workspace

# About what one answer may spend on counting wins.
MILLISECONDS = 60
MAX_GAMES = 200

Cast = Annotated[list[PlayerName], Field(min_length=1, max_length=2)]


def watch(
    workspace: Workspace,
    scenario: Draft,
    cast: Cast,
    number: Annotated[int, Field(ge=0, le=10**6)] | None = None,
) -> dict[str, Any]:
    """Return game `number` of `searoom match`; or else the first win, if there is one."""
    game = workspace.game(scenario)
    tally = _tally(workspace, game, cast)
    number = tally.first_with_end.get(0, 0) if number is None else number
    genes = GENES if game.kind == "lagoon" else ALL_GENES
    return {
        "replay": replay_of(tally.series, number),
        "number": number,
        "wins": tally.ends[0],
        "games": tally.games,
        "genes": [
            {"name": g.name, "low": g.low, "high": g.high, "default": g.default} for g in genes
        ],
    }


def retry(
    workspace: Workspace, scenario: Draft, casts: Annotated[list[Cast], Field(max_length=16)]
) -> list[dict[str, Any]]:
    """Say how each tactic does on the scenario as it is now."""
    game, results = workspace.game(scenario), list[dict[str, Any]]()
    for cast in casts:
        try:
            tally = _tally(workspace, game, cast)
        except InputError:
            results.append({"name": "Made for other fleets", "rate": None, "tracks": []})
            continue
        replay = replay_of(tally.series, tally.typical_game)
        assert isinstance(replay, Replay)
        boats = [n for n, one in enumerate(replay.entities) if one.mind and one.side == 0]
        tracks = [thinned(track_of(replay, boat)).tolist() for boat in boats]
        results.append({"name": tactic_name(replay), "rate": tally.win_rate.rate, "tracks": tracks})
    return results


def _tally(workspace: Workspace, game: Game, cast: list[PlayerName]) -> Tally:
    names = [*cast, game.hand_coded[-1]][: game.seats]
    players = [workspace.player(game, _unaware_of_newcomers(name, game)) for name in names]
    games = min(int(MILLISECONDS / game.game_milliseconds), MAX_GAMES)
    tally = Tally(Series.of([game], players, [0], (games, 0, game.default_jitter)))
    if games:
        tally.add(tally.series.play(0, games))
    return tally


def _unaware_of_newcomers(player: PlayerName, game: Game) -> PlayerName:
    """Defenders that were added since a tactic was found get a weight of 0."""
    if not isinstance(player, dict) or player.get("side") != "attackers" or game.kind != "flag":
        return player
    padded: dict[str, Any] = json.loads(json.dumps(player))
    count, boats = len(game.document()["defenders"]["at"]), padded.get("boats")
    for boat in boats if isinstance(boats, list) else ():
        if isinstance(boat, dict) and isinstance(boat.get("defenders"), list):
            boat["defenders"] += [0] * (count - len(boat["defenders"]))
    return padded
