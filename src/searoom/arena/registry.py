"""Find a game by its name, and a scenario by its name or file."""

import copyreg
import functools
import json
import os
import pkgutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from searoom._files import plain_name, read_toml
from searoom.arena.game import Game
from searoom.errors import InputError, suggestion

# For one run or tournament.
MAX_SCENARIOS = 64
# Named and not imported, so that playing one game loads no other.
GAMES = {
    "flag": "searoom.games.flag.game:FlagGame",
    "lagoon": "searoom.games.lagoon.game:LagoonGame",
    "microrts": "searoom.games.microrts.game:MicroGame",
}


def game_class(kind: str) -> type[Game]:
    game: type[Game] = pkgutil.resolve_name(GAMES[kind])
    copyreg.pickle(game, _travelling)
    return game


def _travelling(game: Game) -> tuple[Any, ...]:
    """A game goes to a worker as its scenario, which the worker reads once."""
    return _arrived, (json.dumps(game.document()),)


@functools.lru_cache(MAX_SCENARIOS)
def _arrived(document: str) -> Game:
    return load_scenario(json.loads(document), Path("the scenario"))


def builtin_scenarios(kind: str) -> dict[str, Path]:
    files = sorted(game_class(kind).scenario_folder.glob("*.toml"))
    return {f"{kind}/{path.stem}": path for path in files}


def open_scenario(reference: str | os.PathLike[str]) -> Game:
    """Open a built-in scenario such as `flag/two-rows`, or a TOML file."""
    return load_scenario(*scenario_table(reference))


def scenario_table(reference: str | os.PathLike[str]) -> tuple[Mapping[str, Any], Path]:
    """Return what a scenario says, unchecked, and where it is from."""
    kind, _, rest = plain_name(os.fspath(reference)).partition("/")
    if kind in GAMES and not rest.endswith(".toml") and (table := game_class(kind).generated(rest)):
        return table, Path(kind, rest)
    path = _scenario_path(os.fspath(reference))
    return read_toml(path), path


def open_scenarios(references: Sequence[str | os.PathLike[str]]) -> list[Game]:
    """Open scenarios that the same players can play."""
    if not 1 <= len(references) <= MAX_SCENARIOS:
        raise InputError(f"Give 1 to {MAX_SCENARIOS} scenarios; {len(references)} were given.")
    games = list(map(open_scenario, references))
    for reference, game in zip(references, games, strict=True):
        if (game.kind, game.seats) != (games[0].kind, games[0].seats):
            raise InputError(f"{reference}: is another kind of game than {references[0]}.")
    return games


def load_scenario(table: Mapping[str, Any], source: Path) -> Game:
    kinds = [plain_name(value) for key, value in table.items() if plain_name(key) == "game"]
    if not kinds:
        raise InputError(
            f'{source}: game: is missing. Begin the file with a line such as game = "flag".'
        )
    if not isinstance(kinds[0], str) or kinds[0] not in GAMES:
        hint = suggestion(str(kinds[0]), GAMES)
        raise InputError(f"{source}: game: {kinds[0]!r:.40} is unknown. {hint}")
    return game_class(kinds[0]).load(table, source)


def _scenario_path(reference: str) -> Path:
    name = plain_name(reference).replace("\\", "/")
    kind = name.partition("/")[0]
    if kind in GAMES and name in builtin_scenarios(kind):
        return builtin_scenarios(kind)[name]
    if name.endswith(".toml") or os.path.isfile(reference):
        return Path(reference)
    known = [scenario for kind in GAMES for scenario in builtin_scenarios(kind)]
    raise InputError(
        f'"{reference}" is neither a built-in scenario nor a .toml file. {suggestion(name, known)}'
    )
