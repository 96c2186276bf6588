"""Turn what a user calls a player into one."""

import os
import re
from pathlib import Path

from searoom._files import plain_name, read_json
from searoom.arena.match import Entrant, Player
from searoom.arena.user_player import import_object, user_entrant
from searoom.errors import InputError, suggestion
from searoom.experiments.arguments import PathLike
from searoom.games.contract import Game
from searoom.runs.store import RunStore

PlayerLike = PathLike | Player | type[Player]

_MODULE_AND_OBJECT = re.compile(r"[\w.-]+:[\w.]+")


def find_player(game: Game, player: PlayerLike, seat: int) -> Entrant:
    """Take a built-in name, a `.json` file, a run's folder, `module:object`, or the object."""
    if not isinstance(player, str | os.PathLike):
        return user_entrant(player, getattr(player, "__name__", type(player).__name__))
    name = os.fspath(player)
    if isinstance(player, str) and plain_name(name) in game.players:
        return game.builtin_player(plain_name(name), seat)
    if os.path.isdir(name):
        with RunStore.open(Path(name)) as store:
            facts = store.facts()
        if facts["kind"] == "tune":
            raise InputError(f"{name}: is a run of `tune`, which holds parameters and no player.")
        return game.read_player(facts["champion"], name, seat)
    if name.lower().endswith(".py"):
        raise InputError(f"{name}: name the player in it too, as {Path(name).stem}:MyPlayer.")
    if name.lower().endswith(".json") or os.path.isfile(name):
        return game.read_player(read_json(Path(name)), name, seat)
    if _MODULE_AND_OBJECT.fullmatch(name):
        return user_entrant(import_object(name), name)
    raise InputError(
        f'"{name}" is not a built-in player, a .json file, a run\'s folder or module:object. '
        + suggestion(name, game.players)
    )
