"""Gather the user's code that a run needs in order to go on, or say how to name it."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from searoom.arena.game import Game
from searoom.arena.registry import class_of, game_class, installed_games
from searoom.arena.user_player import FILE_AND_NAME, local_file
from searoom.errors import InputError
from searoom.runs.metadata import rival_role
from searoom.runs.own_code import (
    fetch,
    is_reference,
    reference_to,
    sign_code,
    signed_reference,
)
from searoom.runs.shell import command_line
from searoom.runs.store import RunStore
from searoom.training.game_runs import stored_games
from searoom.training.players import find_player, load_player

# By role: an object, or its `module:object`, or a player's `FILE:NAME`.
Code = dict[str, Any]
PLACEHOLDER = "MODULE:OBJECT"


def gather_code(store: RunStore, given: Mapping[str, Any], games: int | None) -> Code:
    """Return the object for each role. Nothing is imported until all of them are known."""
    metadata = store.metadata()
    claimed = metadata.references
    if "game" in given and metadata.scenarios:
        claimed.setdefault("game", None)  # it may have been installed then, and not now
    for role in given.keys() - claimed.keys():
        raise InputError(f"{role}: {store.folder} was begun with no {role} of yours.")
    known = {
        role: given[role] if role in given else signed_reference(store, role) for role in claimed
    }
    if any(code is None for code in known.values()):
        raise InputError(_how_to_name(store, claimed, known, games))
    code: Code = {}
    for role in sorted(known, key="game".__ne__):  # the game may have players to load
        loaded = _loaded_by_game(store, role, known[role], code.get("game"))
        code[role] = _loaded(store, role, known[role]) if loaded is None else loaded
    return code


def given_rivals(store: RunStore, against: Any) -> tuple[Code, dict[int, Any]]:
    """Take all of a run's opponents in their order, or only those that are the user's code.

    Return the code among them, and by index the others, for `check_rivals`.
    """
    stored = store.metadata().rivals
    given: Sequence[Any] = against if isinstance(against, list | tuple) else [against]
    players = [os.fspath(one) if _is_path_to_code(one) else one for one in given]
    indices = [n for n, rival in enumerate(stored) if rival.is_code or len(players) == len(stored)]
    if len(players) != len(indices):
        raise _other_players(store)
    code, others = {}, {}
    for index, player in zip(indices, players, strict=True):
        if stored[index].is_code and (_names_code(player) or hasattr(player, "act")):
            code[rival_role(index)] = player
        else:
            others[index] = player
    return code, others


def check_rivals(store: RunStore, game: Game, players: Mapping[int, Any]) -> None:
    stored = store.metadata().rivals
    if any(find_player(game, one).stored() != stored[index] for index, one in players.items()):
        raise _other_players(store)


def _other_players(store: RunStore) -> InputError:
    return InputError(f"against: {store.folder} was begun with other players.")


def _file_in(text: object) -> str | None:
    """Return the FILE of what reads as `FILE.suffix:NAME`, whether or not it exists."""
    parts = FILE_AND_NAME.fullmatch(text) if isinstance(text, str) else None
    return parts["file"] if parts and parts["name"] else None


def _names_code(text: object) -> bool:
    return is_reference(text) or _file_in(text) is not None


def _is_path_to_code(player: object) -> bool:
    return isinstance(player, os.PathLike) and _file_in(os.fspath(player)) is not None


def _loaded_by_game(store: RunStore, role: str, named: Any, game: Any) -> Any:
    if not (role.startswith("against") and _file_in(named)):
        return None
    if player := load_player(stored_games(store, game)[0], named):
        sign_code(store, role, player, player.reference)
    return player


def _loaded(store: RunStore, role: str, named: Any) -> Any:
    if isinstance(named, str) and not is_reference(named):
        raise InputError(f'{role}: "{named}" should be module:object, such as {_example(named)}.')
    code = fetch(named) if isinstance(named, str) else named
    if role == "method" and not callable(code):
        raise InputError(f"{named}: a method is a function that takes a problem.")
    if role == "game" and not isinstance(named, str):
        code = class_of(code, role)
    sign_code(store, role, code, named if isinstance(named, str) else reference_to(code))
    return code


def _example(typed: str) -> str:
    """Turn a path such as `sub/g.py:score` into a reference, where it can be one."""
    file, _, name = typed.replace("\\", "/").removeprefix("./").partition(":")
    module = file.removesuffix(".py").replace("/", ".")
    reference = f"{module}:{name}"
    return reference if is_reference(reference) and not module.startswith(".") else "game:score"


def _missing_files(store: RunStore, claimed: Code, known: Code) -> str:
    metadata, missing = store.metadata(), dict[str, str]()
    is_installed = bool(metadata.scenarios) and metadata.game in installed_games()
    suffixes = tuple(game_class(metadata.game).info.player_loaders) if is_installed else ()
    for name in (claimed[role] for role in claimed if known[role] is None):
        if (file := _file_in(name)) and file.lower().endswith(suffixes):
            missing |= {} if os.path.isfile(file) else {file: file}
        elif is_reference(name):
            module = name.partition(":")[0].removesuffix(".py")
            missing |= {} if local_file(module) else {module: f"{module.replace('.', '/')}.py"}
    return "".join(
        f"There is no {file} in this folder. "
        f'If you renamed it, put its new name in place of "{name}".\n'
        for name, file in missing.items()
    )


def _how_to_name(store: RunStore, claimed: Code, known: Code, games: int | None) -> str:
    words = [] if games is None else ["--games", str(games)]
    for role, claim in claimed.items():
        name = next(filter(_names_code, [known[role], claim]), PLACEHOLDER)
        words += [f"--{role.split()[0]}", name]
    keywords = ", ".join(dict.fromkeys(f"{role.split()[0]}=..." for role in claimed))
    return (
        f"{store.folder}: needs the code that it was begun with, and cannot tell that you began it "
        "with code in this folder. If you have that code and trust it, run this in its folder:\n"
        f"  {command_line('resume', store.folder.absolute(), *words)}\n"
        f"{_missing_files(store, claimed, known)}In Python, call searoom.resume(run, {keywords})."
    )
