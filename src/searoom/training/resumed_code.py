"""Gather the user's code that a run needs in order to go on, or say how to name it."""

from collections.abc import Mapping, Sequence
from typing import Any

from searoom.arena.game import Game
from searoom.arena.registry import class_of
from searoom.arena.user_player import local_file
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
from searoom.training.players import find_player

# By role: an object, or its `module:object`.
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
    return {role: _loaded(store, role, code) for role, code in known.items()}


def given_rivals(store: RunStore, against: Any) -> tuple[Code, dict[int, Any]]:
    """Take all of a run's opponents in their order, or only those that are in Python.

    Return the code among them, and by index the others, for `check_rivals`.
    """
    stored = store.metadata().rivals
    players: Sequence[Any] = against if isinstance(against, list | tuple) else [against]
    indices = [n for n, rival in enumerate(stored) if rival.is_code or len(players) == len(stored)]
    if len(players) != len(indices):
        raise _other_players(store)
    code, others = {}, {}
    for index, player in zip(indices, players, strict=True):
        if stored[index].is_code and (is_reference(player) or hasattr(player, "act")):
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


def _missing_files(claimed: Code, known: Code) -> str:
    unknown = filter(is_reference, (claimed[role] for role in claimed if known[role] is None))
    modules = dict.fromkeys(name.partition(":")[0].removesuffix(".py") for name in unknown)
    return "".join(
        f"There is no {module.replace('.', '/')}.py in this folder. "
        f'If you renamed it, put its new name in place of "{module}".\n'
        for module in modules
        if not local_file(module)
    )


def _how_to_name(store: RunStore, claimed: Code, known: Code, games: int | None) -> str:
    words = [] if games is None else ["--games", str(games)]
    for role, claim in claimed.items():
        name = next(filter(is_reference, [known[role], claim]), PLACEHOLDER)
        words += [f"--{role.split()[0]}", name]
    keywords = ", ".join(dict.fromkeys(f"{role.split()[0]}=..." for role in claimed))
    return (
        f"{store.folder}: needs the code that it was begun with, and cannot tell that you began it "
        "with code in this folder. If you have that code and trust it, run this in its folder:\n"
        f"  {command_line('resume', store.folder.absolute(), *words)}\n"
        f"{_missing_files(claimed, known)}In Python, call searoom.resume(run, {keywords})."
    )
