"""A person's games on disk: a replay page, and the orders that play the game again."""

import collections
import contextlib
import dataclasses
import datetime
import hashlib
import os
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from searoom._files import Document, Whole, format_up_to, read_json, write_json, write_text
from searoom.arena.match import DRAW, Outcomes
from searoom.errors import InputError
from searoom.experiments.players import Contender
from searoom.games.registry import load_scenario
from searoom.studio.sitting import Sitting
from searoom.studio.workspace import Workspace
from searoom.viewer import render_replay

FORMAT = 1
FOLDER = "games"
MAX_LISTED = 12

End = Literal["won", "lost", "drawn", "unfinished"]


class Journal(Document):
    format: Annotated[Whole, Field(ge=1), format_up_to(FORMAT)] = FORMAT
    end: End
    result: str
    opponent: str
    opponent_file: dict[str, Any] | None
    seat: Literal[0, 1]
    seed: Whole = Field(ge=0, lt=2**64)
    rules: Whole
    ticks: Whole = Field(ge=0)
    digest: str  # of the last state
    scenario: dict[str, Any]
    orders: list[tuple[Whole, dict[str, Any]]]


def digest_of(sitting: Sitting) -> str:
    match = sitting.chair.match
    return hashlib.sha256(match.outcome.tobytes() + match.observe(0).entities.tobytes()).hexdigest()


def save_game(workspace: Workspace, sitting: Sitting, has_resigned: bool) -> dict[str, Any]:
    game, label = sitting.game, Path(sitting.opponent.name).name
    replay = sitting.chair.replay(["you", label][:: -1 if sitting.seat else 1])
    end: End = (
        "drawn" if replay.winner == DRAW else "won" if replay.winner == sitting.seat else "lost"
    )
    if not sitting.over:
        end, words = ("lost", "You resigned") if has_resigned else ("unfinished", "Left unfinished")
        winner = 1 - sitting.seat if has_resigned else DRAW
        replay = dataclasses.replace(replay, result=words, winner=winner)
    document = sitting.opponent.document
    journal = Journal(
        end=end,
        result=replay.result,
        opponent=sitting.opponent.name,
        opponent_file=None if document is None else dict(document),
        seat=1 if sitting.seat else 0,
        seed=sitting.seed,
        rules=game.rules_version,
        ticks=sitting.tick,
        digest=digest_of(sitting),
        scenario=game.document(),
        orders=sitting.orders,
    )
    title = f"{datetime.datetime.now():%Y-%m-%d %H%M%S} {label}"
    paths = workspace.fresh_paths(FOLDER, title, ".json")
    path = next(path for path in paths if not os.path.lexists(path.with_suffix(".html")))
    write_json(path, journal.model_dump(mode="json"))
    write_text(path.with_suffix(".html"), render_replay(replay))
    return _entry(workspace, path, journal)


def _entry(workspace: Workspace, path: Path, journal: Journal) -> dict[str, Any]:
    shown = journal.model_dump(include={"end", "result", "opponent"})
    place = {"title": journal.scenario.get("name"), "game": journal.scenario.get("game")}
    return shown | place | {"page": workspace.name(path.with_suffix(".html"))}


def past_games(workspace: Workspace) -> dict[str, Any]:
    """Return the latest games, and the tally against each opponent."""
    entries = []
    for path in sorted(workspace.path(FOLDER).glob("*.json"), reverse=True):
        with contextlib.suppress(InputError):
            journal = Journal.checked(read_json(workspace.path(path)), path)
            entries.append(_entry(workspace, path, journal))
    tally = collections.defaultdict[str, dict[str, int]](collections.Counter)
    for entry in entries:
        if entry["end"] != "unfinished":
            tally[entry["opponent"]][entry["end"]] += 1
    return {"latest": entries[:MAX_LISTED], "tally": tally}


def replay_game(path: str | os.PathLike[str]) -> Outcomes:
    """Play a saved game again from its orders, check its last state, and return its outcome."""
    journal = Journal.checked(read_json(Path(path)), path)
    game = load_scenario(journal.scenario, Path(path))
    if journal.rules != game.rules_version:
        raise InputError(f"{path}: was played under other rules. Its replay page still opens.")
    if journal.opponent_file is None and journal.opponent not in game.players:
        raise InputError(f"{path}: opponent: {journal.opponent!r:.40} is not a built-in player.")
    opponent = Contender(journal.opponent, journal.opponent_file)
    sitting = Sitting(game, journal.seat, opponent, journal.seed)
    for tick, order in [*journal.orders, (journal.ticks, None)]:
        while sitting.tick < tick and not sitting.over:
            sitting.step()
        if order is not None:
            sitting.give(order)
    if digest_of(sitting) != journal.digest:
        raise InputError(f"{path}: these orders end in another state than the game did.")
    return sitting.chair.match.outcome.copy()
