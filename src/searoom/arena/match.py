"""The one match loop: observe, act, advance."""

import contextlib
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from searoom.arena.chance import global_generators
from searoom.arena.view import View
from searoom.errors import InputError, UserCodeError

# What a player answers with. Each game says what its orders are; they stand until replaced.
Orders = Any
Outcomes = NDArray[Any]
"""A record array, one record a game. Each game adds its own fields to these two: `winner`, a seat
or DRAW; and `seconds`, the simulated time."""
DRAW = -1


class Player(Protocol):
    """Anything that answers a view with orders."""

    def act(self, view: View) -> Orders:
        """Return new orders, or None to let the last ones stand."""


@dataclass(frozen=True)
class PlayerFactory:
    """A named source of players, one for each game."""

    name: str
    make: Callable[[], Player]
    is_users: bool = False  # users' code may fail, and need not be safe on threads

    @property
    def label(self) -> str:
        """A page gets shared, so it names a player's file and not the folders above it."""
        return Path(self.name).name or self.name


class Match(Protocol):
    """One game in progress. A subclass sets `seed`, and sets `over` when the game ends."""

    seed: int
    decision_ticks: int = 1  # from one decision to the next
    over: bool = False

    @property
    @abstractmethod
    def outcome(self) -> Outcomes:
        """One record, of how the game stands now."""

    @abstractmethod
    def observe(self, seat: int) -> View:
        """Return what this seat is shown now. It must not change the game."""

    @abstractmethod
    def give(self, seat: int, orders: Orders) -> None:
        """Take a player's orders, for the next `advance`. An InputError blames the player."""

    @abstractmethod
    def advance(self, ticks: int) -> None:
        """Run that many ticks, or until the game is over."""


@runtime_checkable
class CompiledLoop(Protocol):
    """A match that can play some players without Python, to the very same end."""

    def play_compiled(self, players: Sequence[Player], fog: Any = None) -> None:
        """Play as far as it can, which may be not at all. `fog` is a `FoggedMatch` round it."""


class PlayerError(InputError):
    """A fault that is a player's, and not its game's."""


def play(
    match: Match,
    factories: Sequence[PlayerFactory],
    watch: Callable[[Sequence[Player]], None] | None = None,
) -> None:
    """Play to the end, calling `watch` after every tick. All decide before any order counts."""
    has_users = any(factory.is_users for factory in factories)
    with global_generators.seeded(match.seed) if has_users else contextlib.nullcontext():
        _play_out(match, factories, watch)


def _play_out(
    match: Match,
    factories: Sequence[PlayerFactory],
    watch: Callable[[Sequence[Player]], None] | None,
) -> None:
    players = [blaming(factory, match, factory.make) for factory in factories]
    if watch is None and isinstance(match, CompiledLoop):
        match.play_compiled(players)
    while not match.over:
        for seat, factory in enumerate(factories):
            take_turn(match, factory, players[seat], seat, match.observe(seat))
        if watch is None:
            match.advance(match.decision_ticks)
            continue
        for _ in range(match.decision_ticks):
            if not match.over:
                match.advance(1)
                watch(players)


def blaming(factory: PlayerFactory, match: Match, call: Callable[..., Any], *arguments: Any) -> Any:
    """Call a player, so that a fault in a user's code or file names the player and the game."""
    try:
        return call(*arguments)
    except (Exception, SystemExit) as error:
        if factory.is_users:
            message = f"{factory.name} raised {error!r} in the game with seed {match.seed}."
            raise UserCodeError(message) from error
        if isinstance(error, InputError):
            raise _naming(factory, match, error) from None
        raise


def take_turn(match: Match, factory: PlayerFactory, player: Player, seat: int, view: View) -> None:
    """Ask a player, and give the match its orders. A fault in either names the player."""
    if (orders := blaming(factory, match, player.act, view)) is not None:
        try:
            match.give(seat, orders)
        except InputError as error:
            raise _naming(factory, match, error) from None


def _naming(factory: PlayerFactory, match: Match, error: InputError) -> InputError:
    return PlayerError(f"{factory.name}, in the game with seed {match.seed}: {error}")


def steps_in(outcomes: Outcomes) -> int | None:
    """Return how many steps these games took in all, if their game counts them as `steps`."""
    is_counted = "steps" in (outcomes.dtype.names or ()) and outcomes["steps"].ndim == 1
    return int(outcomes["steps"].sum()) if is_counted else None


def wins(outcomes: Outcomes, seat: int = 0) -> NDArray[np.float64]:
    """Return 1 for each game that `seat` won, ½ for a draw, and 0 for the rest."""
    won: NDArray[np.float64] = (outcomes["winner"] == seat) + 0.5 * (outcomes["winner"] == DRAW)
    return won
