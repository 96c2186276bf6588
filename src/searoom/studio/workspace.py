"""The folder where the studio was started. Every name in a request goes through it."""

import contextlib
import functools
import itertools
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from searoom._files import plain_name, read_json, write_text
from searoom.arena.game import Game, GameInfo
from searoom.arena.registry import game_class, installed_games, load_scenario
from searoom.errors import InputError, SearoomError, StorageError
from searoom.games.sea.layout import land_file, tilesets_read
from searoom.runs.store import FILE_NAME, RunStore
from searoom.studio.adapters import ADAPTERS
from searoom.training.players import PlayerSpec, find_player

# How far listings look, so that starting in a home folder does not hang the page.
MAX_FOLDERS, HEAD_BYTES = 2000, 2**20
RUNS = "runs"

# A built-in name, a file or a run in the workspace, or the contents of a player's file.
PlayerName = str | dict[str, Any]


class ExistsError(InputError):
    """The page asks before it replaces a file, or anything in one."""


class Workspace:
    def __init__(self, root: Path, named: str | None = None) -> None:
        """`named` is the scenario on the command line, which may be read wherever it is."""
        self.root, self.named = root.resolve(), named

    def path(self, name: str | Path) -> Path:
        path = self.root / name
        # On Windows, resolving \\host\share would already sign in to that host.
        is_remote = path.drive.startswith("\\") and not path.is_relative_to(self.root.anchor)
        try:
            path = path if is_remote else path.resolve()
        except (OSError, ValueError, RuntimeError):
            raise InputError(f"{str(name)!r:.60} is not a file's name.") from None
        if not path.is_relative_to(self.root):
            raise InputError(f"{name}: is outside the folder where the studio was started.")
        return path

    def is_named(self, name: str) -> bool:
        return self.named is not None and self.root / name == self.root / self.named

    def name(self, path: Path) -> str:
        """As on the command line, ./rush is the user's run and not the built-in player."""
        name = path.relative_to(self.root).as_posix()
        return f"./{name}" if name in _built_in_players() else name

    def folders(self) -> Iterator[tuple[Path, list[str]]]:
        """Yield each folder with its files' names. Runs are not entered, nor are links."""
        waiting = [self.root]
        # The nearest come first, and of those our own, so that no big folder can hide them.
        for folder in itertools.islice(waiting, MAX_FOLDERS):
            _, inner, files = next(os.walk(folder), (folder, [], []))
            if FILE_NAME not in files or folder == self.root:
                inner.sort(key=lambda name: (name != RUNS, name))
                waiting += [
                    folder / n for n in inner if n[0] != "." and not (folder / n).is_symlink()
                ]
            yield folder, [n for n in sorted(files) if not (folder / n).is_symlink()]

    def files(self, suffix: str | tuple[str, ...], sign: re.Pattern[bytes]) -> list[str]:
        """Name the files of one sort: those whose first megabyte holds `sign`, outside runs."""
        return [
            self.name(folder / name)
            for folder, names in self.folders()
            for name in names
            if FILE_NAME not in names and name.lower().endswith(suffix)
            if sign.search(_head(folder / name))
        ]

    def open_run(self, run: str) -> RunStore:
        return RunStore.open(self.path(Path(run, FILE_NAME)).parent)

    def file_to_write(self, name: str, suffix: str) -> Path:
        stem = name.strip()
        name = stem if stem.lower().endswith(suffix) else stem + suffix
        if not name.isprintable() or Path(name).name.startswith("."):
            raise InputError("Give the file a name, such as my-harbour.")
        return self.path(name)

    def save(self, name: str, suffix: str, text: str, overwrite: bool) -> str:
        path = self.file_to_write(name, suffix)
        if os.path.lexists(path) and not overwrite:
            raise ExistsError(f"{self.name(path)} exists already.")
        write_text(path, text)
        return self.name(path)

    def stem_for(self, parent: str, title: str) -> Path:
        """Return where to put something new that is named for `title`, if that is free."""
        folder = self.path(parent)
        if os.path.lexists(folder) and not folder.is_dir():
            raise StorageError(f"{parent}: should be a folder, but is a file. Rename it.")
        return folder / ("-".join(re.findall(r"\w+", title.lower()))[:60] or "untitled")

    def confine(self, table: Mapping[str, Any], folder: Path) -> None:
        """Refuse a scenario that would read a file from outside the workspace."""
        for key, value in table.items():
            for path in _files_read(plain_name(key), value, folder):
                self.path(path)
        for adapter in ADAPTERS.values():
            adapter.confine(table, folder, self.path)

    def game(self, table: Mapping[str, Any]) -> Game:
        self.confine(table, self.root)
        try:
            return load_scenario(table, self.root / "scenario")
        except InputError as error:
            raise InputError(str(error).replace(f"{self.root / 'scenario'}: ", "")) from None

    def player(self, game: Game, name: PlayerName) -> PlayerSpec:
        """Unlike the command line, this never imports anything.

        A run that shares a built-in player's name goes by another: see `name`.
        """
        if isinstance(name, dict):
            return PlayerSpec("evolved", name)
        if name in game.info.built_in_players:
            return PlayerSpec(name)
        path = self.path(name)
        if path.is_dir():
            self.path(path / FILE_NAME)
            return PlayerSpec(name, find_player(game, path).document)
        if path.suffix.lower() == ".json" and path.is_file():
            return PlayerSpec(name, read_json(path))
        raise InputError(f"{name!r:.60} is not a built-in player, a .json file or a run.")


def installed_info(game: str) -> GameInfo:
    if game not in installed_games():
        raise InputError(
            f"The game {game:.60} is not installed. "
            "Install the package that has it, and start the studio again."
        )
    return game_class(game).info


@functools.cache
def _built_in_players() -> set[str]:
    names = set[str]()
    for game in installed_games():
        with contextlib.suppress(SearoomError):  # its runs say why it does not load
            names.update(installed_info(game).built_in_players)
    return names


def _files_read(key: str, value: Any, folder: Path) -> Iterator[Path]:
    """A map is yielded before it is opened, so the caller can refuse it first."""
    if key in ("catalogue", "map") and isinstance(value, str):
        yield folder / value.replace("\\", "/")
    try:
        source = land_file(value) if key == "land" else None
    except ValueError:
        return  # the scenario's own check will say why
    if source:
        yield folder / source.file.replace("\\", "/")
        yield from tilesets_read(source, folder)


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(HEAD_BYTES)
    except OSError:
        return b""
