"""Find a game by its name, and a scenario by its name or file."""

import functools
import importlib.metadata
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from searoom._files import PathLike, plain_name, read_toml
from searoom.arena.game import MAX_SCENARIOS, Game
from searoom.errors import InputError, UserCodeError, suggestion

GROUP = "searoom.games"


@functools.cache
def installed_games() -> dict[str, importlib.metadata.EntryPoint]:
    """They are named and not imported, so that playing one game loads no other."""
    found = importlib.metadata.entry_points(group=GROUP)
    return {plain_name(point.name): point for point in sorted(found, key=lambda one: one.name)}


def game_class(kind: str) -> type[Game]:
    point = installed_games()[kind]
    try:
        game = point.load()
    except Exception as error:
        raise UserCodeError(f"The game {kind}: loading {point.value} raised {error!r}.") from error
    if not (isinstance(game, type) and issubclass(game, Game) and game.info.name == kind):
        raise InputError(f'{point.value}: should be an arena.Game whose info.name is "{kind}".')
    return game


def builtin_scenarios(kind: str) -> dict[str, Path]:
    folder = game_class(kind).info.scenario_folder
    files = sorted(folder.glob("*.toml")) if folder else []
    return {f"{kind}/{path.stem}": path for path in files}


def open_scenario(reference: PathLike) -> Game:
    """Open a built-in scenario such as `flag/two-rows`, or a TOML file."""
    return load_scenario(*scenario_table(reference))


def scenario_table(reference: PathLike) -> tuple[Mapping[str, Any], Path]:
    """Return what a scenario says, unchecked, and where it is from."""
    kind, _, rest = plain_name(os.fspath(reference)).partition("/")
    if (
        kind in installed_games()
        and not rest.endswith(".toml")
        and (table := game_class(kind).generated(rest))
    ):
        return table, Path(kind, rest)
    path = _scenario_path(os.fspath(reference))
    return read_toml(path), path


def open_scenarios(references: Sequence[PathLike]) -> list[Game]:
    """Open scenarios that the same players can play."""
    if not 1 <= len(references) <= MAX_SCENARIOS:
        raise InputError(f"Give 1 to {MAX_SCENARIOS} scenarios; {len(references)} were given.")
    games = list(map(open_scenario, references))
    for reference, game in zip(references, games, strict=True):
        if (game.info.name, game.seats) != (games[0].info.name, games[0].seats):
            raise InputError(f"{reference}: is another kind of game than {references[0]}.")
    return games


def load_scenario(table: Mapping[str, Any], source: Path) -> Game:
    return game_class_of(table, source).load(table, source)


def game_class_of(table: Mapping[str, Any], source: Path) -> type[Game]:
    kinds = [plain_name(value) for key, value in table.items() if plain_name(key) == "game"]
    if not kinds:
        raise InputError(
            f'{source}: game: is missing. Begin the file with a line such as game = "flag".'
        )
    if not isinstance(kinds[0], str) or kinds[0] not in installed_games():
        hint = suggestion(str(kinds[0]), installed_games())
        raise InputError(f"{source}: game: {kinds[0]!r:.40} is unknown. {hint}")
    return game_class(kinds[0])


def _scenario_path(reference: str) -> Path:
    name = plain_name(reference).replace("\\", "/")
    kind = name.partition("/")[0]
    if kind in installed_games() and name in builtin_scenarios(kind):
        return builtin_scenarios(kind)[name]
    if name.endswith(".toml") or os.path.isfile(reference):
        return Path(reference)
    known = [scenario for kind in installed_games() for scenario in builtin_scenarios(kind)]
    raise InputError(
        f'"{reference}" is neither a built-in scenario nor a .toml file. {suggestion(name, known)}'
    )
