"""A person's games on disk: a replay page, and the orders that play the game again."""

import collections
import contextlib
import dataclasses
import datetime
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field

from searoom._files import (
    Integer,
    Versioned,
    read_json,
    write_json,
    write_text,
)
from searoom.arena.fog import without_fog
from searoom.arena.game import Game
from searoom.arena.match import DRAW, Outcomes
from searoom.arena.registry import load_scenario
from searoom.errors import InputError, StorageError
from searoom.runs.folders import fresh_paths
from searoom.studio.human_match import End, Ending, HumanMatch
from searoom.studio.workspace import Workspace
from searoom.training.players import PlayerSpec
from searoom.viewer import render_replay

FOLDER = "games"
MAX_LISTED = 12
# The first journals named a built-in opponent without its genes. These have since been replaced.
FIRST_OPPONENTS = Path(__file__).with_name("first_opponents")

UNFINISHED = Ending("unfinished", "Left unfinished")


class Journal(Versioned):
    end: End
    result: str
    opponent: str
    opponent_file: dict[str, Any] | None
    seat: Literal[0, 1]
    seed: Integer = Field(ge=0, lt=2**64)
    rules: Integer
    ticks: Integer = Field(ge=0)
    digest: str  # of the last state
    scenario: dict[str, Any]
    orders: list[tuple[Integer, dict[str, Any]]]


def digest_of(human_match: HumanMatch) -> str:
    match = without_fog(human_match.match)
    entities = match.observe(0).entities
    # Stored journals hash these fields in this layout. Who fires at whom is not among them.
    fields = [
        (name, entities.dtype[name]) for name in entities.dtype.names or () if name != "target"
    ]
    hashed = np.zeros(len(entities), np.dtype(fields, align=True))
    hashed[:] = entities[[name for name, _ in fields]]
    return hashlib.sha256(match.outcome.tobytes() + hashed.tobytes()).hexdigest()


def journal_of(human_match: HumanMatch, ending: Ending) -> Journal:
    document = human_match.opponent.document or _genes_of_built_in(human_match)
    return Journal(
        end=ending.end,
        result=ending.result,
        opponent=human_match.opponent.name,
        opponent_file=None if document is None else dict(document),
        seat=1 if human_match.seat else 0,
        seed=human_match.seed,
        rules=human_match.game.info.rules_version,
        ticks=human_match.tick,
        digest=digest_of(human_match),
        scenario=human_match.game.document(),
        orders=human_match.orders,
    )


def _genes_of_built_in(human_match: HumanMatch) -> dict[str, Any] | None:
    """An evolved player may be replaced by a better one, and the game must still replay."""
    game, opponent, seat = human_match.game, human_match.opponent, 1 - human_match.seat
    return opponent.family_in(game).document_of(opponent.seated(game, seat).make(), seat)


class GameFiles:
    """One game's journal and replay page. Each save replaces the one before."""

    def __init__(
        self, workspace: Workspace, human_match: HumanMatch, path: Path | None = None
    ) -> None:
        self._workspace, self.human_match = workspace, human_match
        self._label = Path(human_match.opponent.name).name
        self._path, self._written_at = path, _changed_at(path)

    def save(self) -> dict[str, Any]:
        """Return how the game ended, with its `page`, or else the `error` that kept it unsaved."""
        human_match = self.human_match
        replay = human_match.controls.replay(["you", self._label][:: -1 if human_match.seat else 1])
        if human_match.match.over:
            ends: dict[int, End] = {
                DRAW: "drawn",
                human_match.seat: "won",
                1 - human_match.seat: "lost",
            }
            ending = Ending(ends[replay.winner], replay.result)
        else:
            ending = human_match.early_end or UNFINISHED
            winner = 1 - human_match.seat if ending.end == "lost" else DRAW
            replay = dataclasses.replace(replay, result=ending.result, winner=winner)
        try:
            page = self.write(journal_of(human_match, ending)).with_suffix(".html")
            if human_match.has_fog and not human_match.over:
                return ending._asdict()  # it may yet go on, and a replay would show what is hidden
            write_text(page, render_replay(replay))
        except (InputError, StorageError) as error:
            return ending._asdict() | {"error": str(error)}
        return ending._asdict() | {"page": self._workspace.name(page)}

    def write(self, journal: Journal) -> Path:
        path = self._own_path() or self._fresh_path()
        write_json(path, journal.model_dump(mode="json"))
        self._path, self._written_at = path, _changed_at(path)
        return path

    def remove(self) -> None:
        if path := self._own_path():
            with contextlib.suppress(OSError):
                path.unlink()
                path.with_suffix(".html").unlink()

    def _own_path(self) -> Path | None:
        """A journal that another has written since, such as a second studio, is left alone."""
        is_own = self._written_at is not None and self._written_at == _changed_at(self._path)
        return self._path if is_own else None

    def _fresh_path(self) -> Path:
        title = f"{datetime.datetime.now():%Y-%m-%d %H%M%S} {self._label}"
        paths = fresh_paths(self._workspace.stem_for(FOLDER, title), ".json")
        return next(path for path in paths if not os.path.lexists(path.with_suffix(".html")))


def _changed_at(path: Path | None) -> int | None:
    try:
        return path.stat().st_mtime_ns if path else None
    except OSError:
        return None


def _journals(workspace: Workspace) -> Iterator[tuple[Path, Journal]]:
    """The last to be played comes first."""
    paths = workspace.path(FOLDER).glob("*.json")
    for path in sorted(paths, key=lambda path: (_changed_at(path) or 0, path), reverse=True):
        with contextlib.suppress(InputError):
            yield path, Journal.checked(read_json(workspace.path(path)), path)


def unfinished_game(workspace: Workspace) -> GameFiles | None:
    """If the last game was left unfinished, play it again up to where it was left."""
    path, journal = next(_journals(workspace), (None, None))
    if path is None or journal is None or journal.end != UNFINISHED.end:
        return None
    human_match = _play_again(journal, workspace.game(journal.scenario), workspace.name(path))
    return GameFiles(workspace, human_match, path)


def _entry(workspace: Workspace, path: Path, journal: Journal) -> dict[str, Any]:
    shown = journal.model_dump(include={"end", "result", "opponent"})
    place = {"title": journal.scenario.get("name"), "game": journal.scenario.get("game")}
    page = path.with_suffix(".html")
    return shown | place | {"page": workspace.name(page) if page.is_file() else None}


def past_games(workspace: Workspace) -> dict[str, Any]:
    """Return the latest games, and the record against each opponent."""
    entries = [_entry(workspace, path, journal) for path, journal in _journals(workspace)]
    stats = collections.defaultdict[str, dict[str, int]](collections.Counter)
    for entry in entries:
        if entry["end"] in ("won", "lost", "drawn"):
            stats[entry["opponent"]][entry["end"]] += 1
    return {"latest": entries[:MAX_LISTED], "tally": stats}


def replay_game(path: str | os.PathLike[str]) -> Outcomes:
    """Play a saved game again from its orders, check its last state, and return its outcome."""
    journal = Journal.checked(read_json(Path(path)), path)
    game = load_scenario(journal.scenario, Path(path))
    return _play_again(journal, game, path).match.outcome.copy()


def _opponent(journal: Journal, game: Game, path: object) -> PlayerSpec:
    if journal.opponent_file is not None:
        return PlayerSpec(journal.opponent, journal.opponent_file)
    if journal.opponent not in game.info.built_in_players:
        raise InputError(f"{path}: opponent: {journal.opponent!r:.40} is not a built-in player.")
    first = FIRST_OPPONENTS / game.info.name / f"{journal.opponent}.json"
    return PlayerSpec(journal.opponent, read_json(first) if first.is_file() else None)


def _play_again(journal: Journal, game: Game, path: object) -> HumanMatch:
    if journal.rules != game.info.rules_version:
        raise InputError(f"{path}: was played under other rules. Its replay page still opens.")
    human_match = HumanMatch(game, journal.seat, _opponent(journal, game, path), journal.seed)
    for tick, order in [*journal.orders, (journal.ticks, None)]:
        while human_match.tick < tick and not human_match.over:
            human_match.step()
        if order is not None:
            human_match.give(order)
    if digest_of(human_match) != journal.digest:
        raise InputError(f"{path}: these orders end in another state than the game did.")
    return human_match
