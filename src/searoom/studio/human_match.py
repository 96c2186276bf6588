"""A game between a person and a player, a tick at a time."""

from typing import Any, Literal, NamedTuple, Protocol

from searoom.arena.game import Game
from searoom.arena.match import Match, Player
from searoom.arena.replay import Replay
from searoom.arena.replay.decisions import Decision
from searoom.errors import InputError
from searoom.games.flag.game import FlagGame
from searoom.games.lagoon.game import LagoonGame
from searoom.imai.player import Imai
from searoom.studio.duel_seat import DuelSeat
from searoom.studio.lagoon_seat import LagoonSeat
from searoom.training.players import PlayerSpec

# Far more than a person can give in the longest game.
MAX_ORDERS = 100_000

End = Literal["won", "lost", "drawn", "unfinished", "abandoned"]


class Ending(NamedTuple):
    end: End
    result: str


class Seat(Protocol):
    """What a game shows a person, and how their orders reach it."""

    @property
    def match(self) -> Match: ...

    def stage(self) -> dict[str, Any]:
        """Return what does not change."""

    def frame(self) -> dict[str, Any]: ...

    def obey(self, order: dict[str, Any]) -> str:
        """Give an order now. Return why the rules refused it, or ""."""

    def watch(self, players: list[Player]) -> None: ...

    def replay(self, names: list[str]) -> Replay: ...


class HumanMatch:
    """The opponent is asked as in any match. The person's orders count from the tick they come."""

    def __init__(self, game: Game, seat: int, opponent: PlayerSpec, seed: int) -> None:
        self.game, self.seat, self.opponent, self.seed = game, seat, opponent, seed
        self.chair = _seat(game, seat, seed)
        self.player = opponent.seated(game, 1 - seat).make()
        self.tick = 0
        self.decision: Decision | None = None  # the opponent's last, if it is an IMAI
        self.orders: list[tuple[int, dict[str, Any]]] = []
        self.early_end: Ending | None = None  # if it ended before the rules ended it

    @property
    def over(self) -> bool:
        return self.chair.match.over or self.early_end is not None

    @property
    def has_begun(self) -> bool:
        """A game is first shown after one tick."""
        return self.tick > 1 or bool(self.orders)

    def give(self, order: dict[str, Any]) -> str:
        """Return why the rules refused it, or "". The rules count refusals, so all are kept."""
        if self.over or len(self.orders) >= MAX_ORDERS:
            raise InputError("The game takes no more orders.")
        refusal = self.chair.obey(order)
        self.orders.append((self.tick, order))
        return refusal

    def step(self) -> None:
        match = self.chair.match
        if self.tick % match.decision_ticks == 0:
            orders = self.player.act(match.observe(1 - self.seat))
            if orders is not None:
                match.give(1 - self.seat, orders)
            if isinstance(self.player, Imai) and self.player.has_just_decided:
                self.decision = self.player.explain()
        match.advance(1)
        self.tick += 1
        self.chair.watch([self.player, _Person()][:: 1 if self.seat else -1])


class _Person:
    def act(self, view: object) -> None:
        """A person's orders come by `Sitting.give`."""


def _seat(game: Game, seat: int, seed: int) -> Seat:
    if isinstance(game, LagoonGame):
        return LagoonSeat(game, seat, seed)
    if isinstance(game, FlagGame) and game.seats == 2:
        return DuelSeat(game, seat, seed)
    raise InputError(f'"{game.name}" cannot be played. Choose Lagoon, or defenders that move.')
