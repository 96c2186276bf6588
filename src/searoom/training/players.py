"""Turn what a user calls a player into one."""

import dataclasses
import functools
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from searoom._files import PathLike, plain_name, read_json
from searoom._words import count_of
from searoom.arena.family import PlayerFamily
from searoom.arena.game import Game
from searoom.arena.match import Player, PlayerFactory
from searoom.arena.user_player import (
    FILE_AND_NAME,
    MODULE_AND_OBJECT,
    LoadedPlayer,
    code_file,
    import_object,
    local_file,
    user_factory,
)
from searoom.errors import InputError, suggestion
from searoom.runs.folders import CHAMPION
from searoom.runs.metadata import StoredPlayer
from searoom.runs.own_code import reference_to
from searoom.runs.shell import quoted
from searoom.runs.store import FILE_NAME, RunStore
from searoom.training.champions import has_both_sides, is_champion_edited, side_of
from searoom.training.published import published_tactics

PlayerLike = PathLike | Player | type[Player]

MAX_RIVALS = 100
RUN_AT_GAMES = re.compile(r"(.+)@(\d{1,10})")


class GameAware(ABC):
    """A player in Python that needs more of a game than its views tell."""

    @abstractmethod
    def set_game(self, game: Game) -> None: ...


def _made_for(game: Game, make: Callable[[], Player]) -> Player:
    player = make()
    if isinstance(player, GameAware):
        player.set_game(game)
    return player


@dataclass(frozen=True)
class PlayerSpec:
    """A player that has no seat yet: a file's contents, a user's object, or else a built-in."""

    name: str
    document: dict[str, Any] | None = None
    source: Any = None

    @property
    def has_both_sides(self) -> bool:
        return self.document is not None and has_both_sides(self.document)

    def family_in(self, game: Game) -> PlayerFamily[Any]:
        """Return the family that it belongs to, or the game's first if there is none."""
        if self.document is not None:
            return game.family_of(side_of(self.document, 0, self.name), self.name)
        if self.source is None:
            return game.family_of_preset(self.name)
        families = (game.family_named(family.name) for family in game.info.families)
        return next((one for one in families if one.document_of(self.source, 0)), game.family)

    def seated(self, game: Game, seat: int) -> PlayerFactory:
        if self.document is not None:
            place = f"{self.name}: sides[{seat + 1}]" if self.has_both_sides else self.name
            document = side_of(self.document, seat, self.name)
            factory = game.family_of(document, place).read(document, place, seat)
            return dataclasses.replace(factory, name=self.name)
        if self.source is not None:
            factory = user_factory(self.source, self.name)
            make = functools.partial(_made_for, game, factory.make)
            return dataclasses.replace(factory, make=make)
        return game.builtin_player(self.name, seat)

    def stored(self) -> StoredPlayer:
        """Return what a run keeps. Of a user's code, that is only where to find it."""
        if self.source is None:
            return StoredPlayer(name=self.name, document=self.document)
        is_named = isinstance(self.source, LoadedPlayer) or MODULE_AND_OBJECT.fullmatch(self.name)
        code = self.name if is_named else reference_to(self.source)
        return StoredPlayer(name=self.name, code=code)


def find_player(game: Game, player: PlayerLike) -> PlayerSpec:
    """Take a built-in name, a `.json` file, a run's folder, `module:object`, or the object.

    A game that has `player_loaders` also takes `FILE:NAME`.
    """
    if not isinstance(player, str | os.PathLike):
        name = getattr(player, "__name__", type(player).__name__)
        user_factory(player, name)
        return PlayerSpec(name, source=player)
    name = os.fspath(player)
    if built_in := _built_in_called(game, name):
        if isinstance(player, str):
            _check_is_no_path(game, name, built_in)
            return PlayerSpec(built_in)
        name = f"./{name}"  # results list players by name
    if os.path.isdir(name):
        return PlayerSpec(name, _champion_of(Path(name), None))
    if loaded := load_player(game, name):
        return PlayerSpec(loaded.reference, source=loaded)
    _check_is_no_source_file(name)
    if name.lower().endswith(".json") or os.path.isfile(name):
        return PlayerSpec(name, read_json(Path(name)))
    if (earlier := RUN_AT_GAMES.fullmatch(name)) and os.path.isdir(earlier[1]):
        return PlayerSpec(name, _champion_of(Path(earlier[1]), int(earlier[2])))
    if MODULE_AND_OBJECT.fullmatch(name):
        source = import_object(name)
        user_factory(source, name)
        return PlayerSpec(name, source=source)
    raise InputError(
        f'"{name}" is not a built-in player, a .json file, a run\'s folder or module:object. '
        + suggestion(name, game.info.built_in_players)
    )


def find_rivals(game: Game, against: Sequence[PlayerLike]) -> list[PlayerSpec]:
    given: Sequence[Any] = against if isinstance(against, list | tuple) else [against]
    if given and game.seats == 1:
        raise InputError(f'against: "{game.name}" has one player, who meets no other.')
    if len(given) > MAX_RIVALS:
        raise InputError(f"against: {len(given)} players are over the limit of {MAX_RIVALS}.")
    rivals = [find_player(game, player) for player in given]
    if len({rival.name for rival in rivals}) < len(rivals):
        raise InputError("against: two players have one name. Give each once.")
    return rivals


def _check_is_no_source_file(name: str) -> None:
    if name.lower().endswith(".py"):
        raise InputError(f"{name}: name the player in it too, as {Path(name).stem}:MyPlayer.")
    if name.lower().endswith((".java", ".class")):
        raise InputError(f"{name}: build a jar of it, and name the bot as bot.jar:some.Class.")


def load_player(game: Game, reference: str) -> LoadedPlayer | None:
    """Have the game load `FILE:NAME`. Return None if the reference is of another form."""
    parts = FILE_AND_NAME.fullmatch(reference)
    if parts is None or _is_local_module(reference):
        return None
    if load := game.info.player_loaders.get(parts["suffix"].lower()):
        return load(parts["file"], parts["name"] or "")
    if code_file(reference):
        raise InputError(
            f"{reference}: the game {game.info.name} takes no player as FILE{parts['suffix']}:NAME."
        )
    return None


def _is_local_module(reference: str) -> bool:
    """A package's module may have the name of a suffix."""
    return bool(MODULE_AND_OBJECT.fullmatch(reference) and local_file(reference.partition(":")[0]))


def _spellings(game: Game, built_in: str) -> tuple[str, str]:
    short = plain_name(built_in).removeprefix(f"{game.info.name}/")
    return short, f"{game.info.name}/{short}"


def _built_in_called(game: Game, name: str) -> str | None:
    return next(
        (one for one in game.info.built_in_players if plain_name(name) in _spellings(game, one)),
        None,
    )


def _check_is_no_path(game: Game, name: str, built_in: str) -> None:
    if os.path.isfile(name) or os.path.isfile(Path(name, FILE_NAME)):
        (other,) = set(_spellings(game, built_in)) - {plain_name(name)}
        raise InputError(
            f'"{name}" is both a built-in player and a run or file of yours. '
            f"Write {quoted(f'./{name}')} for yours, or {other} for the built-in."
        )


def _champion_of(run: Path, games: int | None) -> Any:
    with RunStore.open(run) as store:
        metadata = store.metadata()
        if metadata.kind == "tune":
            raise InputError(f"{run}: is a run of `tune`, which holds parameters and no player.")
        if games is not None and games > metadata.games:
            raise InputError(f"{run}: has played only {count_of(metadata.games, 'game')}.")
        if games is None and is_champion_edited(store):
            trained = f"{run}@{metadata.games}"
            raise InputError(
                f"{run}: its {CHAMPION} has been edited. Write {quoted(run / CHAMPION)} to play "
                f"the edited player, or {quoted(trained)} for the one that the run found."
            )
        played = metadata.games if games is None else games
        champion = run_champion(store) if games is None else champion_after(store, games)
    if champion is None:
        raise InputError(f"{run}: had no champion yet after {count_of(played, 'game')}. Give more.")
    return champion


def run_champion(store: RunStore) -> Any:
    """Return the player that a run's folder stands for: its best tactic, if it published any."""
    return next(iter(published_tactics(store).values()), store.metadata().champion)


def champion_after(store: RunStore, games: int) -> Any:
    """Return the file that the run would have left had it ended then; None if it kept none."""
    metadata = store.metadata()
    if games == metadata.games:
        return metadata.champion
    if games in metadata.handed_back:
        return metadata.handed_back[games]
    if not has_both_sides(metadata.champion):
        return store.champion_after(0, games)
    sides = [store.champion_after(side, games) for side in range(2)]
    return None if None in sides else {**metadata.champion, "sides": sides}
