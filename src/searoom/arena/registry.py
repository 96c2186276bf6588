"""Find an installed game by its name, and open a scenario from its name, file or object."""

import contextlib
import functools
import importlib.metadata
import inspect
import os
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np

from searoom._files import PathLike, plain_name, read_toml
from searoom.arena.game import MAX_SCENARIOS, Game, GameInfo
from searoom.arena.user_player import MODULE_AND_OBJECT, import_object
from searoom.errors import InputError, SearoomError, UserCodeError, suggestion

GROUP = "searoom.games"

ScenarioLike = PathLike | Game | type[Game]


@runtime_checkable
class ReadsTiled(Protocol):
    """A game for which a Tiled map is a whole scenario."""

    @classmethod
    def from_tiled(cls, path: Path) -> Mapping[str, Any]: ...


@functools.cache
def installed_games() -> dict[str, list[importlib.metadata.EntryPoint]]:
    """They are named and not imported, so that playing one game loads no other."""
    games: dict[str, list[importlib.metadata.EntryPoint]] = {}
    for point in sorted(importlib.metadata.entry_points(group=GROUP), key=lambda one: one.name):
        games.setdefault(plain_name(point.name), []).append(point)
    return games


@functools.cache
def _name_of(package: importlib.metadata.Distribution) -> str:
    """To find it, Python parses all of the package's description."""
    return package.name


def game_class(kind: str) -> type[Game]:
    point, *others = points = installed_games()[kind]
    packages = " and ".join(
        sorted(_name_of(one.dist) if one.dist else one.module for one in points)
    )
    if any(other.value != point.value for other in others):
        raise InputError(
            f'The packages {packages} each have a game called "{kind}". Uninstall one, or name '
            f"the game as {' or '.join(sorted(one.value for one in points))}."
        )
    source = f"The game {kind}, of the package {packages}"
    try:
        game = point.load()
    except (Exception, SystemExit) as error:
        raise UserCodeError(f"{source}: loading {point.value} raised {error!r}.") from error
    found = class_of(game, f"{source}: {point.value}")
    if not inspect.isclass(game) or found.info.name != kind:
        raise InputError(f'{source}: {point.value} should be a class whose info.name is "{kind}".')
    return found


def is_installed(game: type[Game]) -> bool:
    """Say whether its name alone leads to this class."""
    try:
        return game.info.name in installed_games() and game_class(game.info.name) is game
    except SearoomError:
        return False


def class_of(game: Any, source: str) -> type[Game]:
    """Take a game or its class, and check that it is whole."""
    found: type = game if inspect.isclass(game) else type(game)
    if not issubclass(found, Game):
        raise InputError(f"{source}: should be a searoom.arena.Game, not {game!r:.60}.")
    lacking = [] if isinstance(getattr(found, "info", None), GameInfo) else ["info, a GameInfo"]
    if lacking := [*lacking, *sorted(found.__abstractmethods__)]:
        raise InputError(f"{source}: {found.__name__} lacks {' and '.join(lacking)}.")
    return found


def builtin_scenarios(kind: str) -> dict[str, Path]:
    folder = game_class(kind).info.scenario_folder
    files = sorted(folder.glob("*.toml")) if folder else []
    return {f"{kind}/{path.stem}": path for path in files}


def open_scenario(scenario: ScenarioLike) -> Game:
    """Open a built-in name, a TOML file, a game or its class, or `module:object` for either."""
    if not isinstance(scenario, str | os.PathLike):
        return _from_object(scenario, "scenario")
    name = os.fspath(scenario)
    if isinstance(scenario, str) and MODULE_AND_OBJECT.fullmatch(name) and not _is_file(name):
        return _from_object(import_object(name), name)
    return load_scenario(*scenario_table(name))


def _from_object(given: Any, source: str) -> Game:
    """Make the game again from its scenario, as workers and resumed runs must."""
    kind = class_of(given, source)
    is_class, name = given is kind, kind.__name__
    try:
        game = kind.load({} if is_class else given.document(), Path(kind.info.name))
    except SearoomError:
        raise
    except Exception as error:
        raise UserCodeError(f"{source}: {name}(scenario) raised {error!r}.") from error
    for key, value in vars(given).items() if kind.is_users() and not is_class else ():
        # The scenario has gained its name, and private attributes may be caches.
        is_compared = key != "scenario" and not key.startswith("_")
        if is_compared and _spelt(getattr(game, key, None)) != _spelt(value):
            raise InputError(
                f"{source}: {name}.{key} is {value!r:.40}, which does not follow from its "
                "scenario. Workers and runs get only that, so make it a key of the scenario."
            )
    return game


def _spelt(value: Any) -> str:
    """Spell out what an attribute holds, less the addresses of its objects."""
    with np.printoptions(threshold=sys.maxsize, floatmode="unique"):
        return re.sub(r" at 0x\w+", "", repr(value))


def scenario_table(reference: PathLike) -> tuple[Mapping[str, Any], Path]:
    """Return what a scenario says, unchecked, and where it is from."""
    kind, _, rest = plain_name(os.fspath(reference)).partition("/")
    if kind in installed_games() and not rest.endswith(".toml"):
        game = game_class(kind)
        if table := game.generated(rest):
            return table, Path(kind, rest)
        if not (rest or builtin_scenarios(kind) or os.path.isfile(reference)):
            return {"game": kind}, Path(kind)
    path = _scenario_path(os.fspath(reference))
    return _tiled_table(path) if is_tiled(path) else read_toml(path), path


def is_tiled(path: Path) -> bool:
    return path.suffix.lower() in (".tmx", ".tmj")


def _tiled_table(path: Path) -> Mapping[str, Any]:
    for game in map(game_class, installed_games()):
        if issubclass(game, ReadsTiled):
            return game.from_tiled(path)
    raise InputError(f"{path}: no game that is installed reads Tiled's maps.")


def scenario_file(scenario: ScenarioLike) -> Path | None:
    """Return the TOML file of a scenario that opens, if it has one."""
    if not isinstance(scenario, str | os.PathLike):
        return None
    with contextlib.suppress(InputError):  # it is module:object
        source = scenario_table(scenario)[1]
        return source if os.path.isfile(source) and not is_tiled(source) else None
    return None


def open_scenarios(references: Sequence[ScenarioLike]) -> list[Game]:
    """Open scenarios that the same players can play."""
    if not 1 <= len(references) <= MAX_SCENARIOS:
        raise InputError(f"Give 1 to {MAX_SCENARIOS} scenarios; {len(references)} were given.")
    games = list(map(open_scenario, references))
    for game in games:
        if (type(game), game.seats) != (type(games[0]), games[0].seats):
            raise InputError(f'"{game.name}" is another kind of game than "{games[0].name}".')
    return games


def load_scenario(table: Mapping[str, Any], source: Path) -> Game:
    kinds = [plain_name(value) for key, value in table.items() if plain_name(key) == "game"]
    if not kinds:
        example = f'game = "{next(iter(installed_games()))}"'
        raise InputError(f"{source}: game: is missing. Begin with a line such as {example}.")
    if not isinstance(kinds[0], str) or kinds[0] not in installed_games():
        raise InputError(
            f"{source}: game: {kinds[0]!r:.40} is not installed. "
            f"{suggestion(str(kinds[0]), installed_games())} For a game of your own, install its "
            "package, or open the file in Python by YourGame.open(file)."
        )
    return game_class(kinds[0]).load(table, source)


def _is_file(reference: str) -> bool:
    is_scenario = plain_name(reference).endswith(".toml") or is_tiled(Path(reference))
    return is_scenario or os.path.isfile(reference)


def _scenario_path(reference: str) -> Path:
    name = plain_name(reference).replace("\\", "/")
    kind, slash, _ = name.partition("/")
    if kind in installed_games() and not name.endswith(".toml") and name in builtin_scenarios(kind):
        return builtin_scenarios(kind)[name]
    if _is_file(reference):
        return Path(reference)
    known: list[str] = []
    for one in installed_games():
        with contextlib.suppress(SearoomError):  # a broken game must not spoil this message
            known += [*builtin_scenarios(one), *game_class(one).info.generated_names]
    if name in map(plain_name, known):
        raise InputError(f'"{reference}": write a whole number in place of N, such as 7.')
    is_absent = slash and kind not in installed_games()
    absent = f'No game called "{kind}" is installed. ' if is_absent else ""
    raise InputError(
        f'"{reference}" is neither a built-in scenario nor a .toml file. '
        f"{absent}{suggestion(name, known)}"
    )
