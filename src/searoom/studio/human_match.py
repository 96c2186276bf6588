"""A game between a person and a player, a tick at a time."""

from typing import Any, Literal, NamedTuple, cast

from searoom.arena.fog import FoggedMatch
from searoom.arena.game import Game
from searoom.arena.replay.decisions import Decision, Explains
from searoom.errors import InputError
from searoom.studio.adapters import playable_adapter
from searoom.training.players import PlayerSpec

# Far more than a person can give in the longest game.
MAX_ORDERS = 100_000

End = Literal["won", "lost", "drawn", "unfinished", "abandoned"]


class Ending(NamedTuple):
    end: End
    result: str


class HumanMatch:
    """The opponent is asked as in any match. The person's orders count from the tick they come."""

    def __init__(self, game: Game, seat: int, opponent: PlayerSpec, seed: int) -> None:
        self.game, self.seat, self.opponent, self.seed = game, seat, opponent, seed
        adapter = playable_adapter(game)
        self.match = game.start(seed, game.info.default_jitter)
        self.controls = adapter.controls(game, self.match, seat)
        self.player = opponent.seated(game, 1 - seat).make()
        self.tick = 0
        self.decision: Decision | None = None  # the opponent's last, if it `has_reasons`
        self.orders: list[tuple[int, dict[str, Any]]] = []
        self.early_end: Ending | None = None  # if it ended before the rules ended it

    @property
    def over(self) -> bool:
        return self.match.over or self.early_end is not None

    @property
    def has_fog(self) -> bool:
        return isinstance(self.match, FoggedMatch)

    @property
    def has_reasons(self) -> bool:
        """Under fog, the opponent's maps would show where it is and what it plans."""
        return isinstance(self.player, Explains) and not self.has_fog

    @property
    def has_begun(self) -> bool:
        """A game is first shown after one tick."""
        return self.tick > 1 or bool(self.orders)

    def give(self, order: dict[str, Any]) -> str:
        """Return why the rules refused it, or "". The rules count refusals, so all are kept."""
        if self.over or len(self.orders) >= MAX_ORDERS:
            raise InputError("The game takes no more orders.")
        refusal = self.controls.obey(order)
        self.orders.append((self.tick, order))
        return refusal

    def step(self) -> None:
        match = self.match
        if self.tick % match.decision_ticks == 0:
            orders = self.player.act(match.observe(1 - self.seat))
            if orders is not None:
                match.give(1 - self.seat, orders)
            self._note_decision()
        match.advance(1)
        self.tick += 1
        self.controls.watch([self.player, _Person()][:: 1 if self.seat else -1])

    def _note_decision(self) -> None:
        if self.has_reasons and (player := cast("Explains", self.player)).has_just_decided:
            self.decision = player.explain()


class _Person:
    def act(self, view: object) -> None:
        """A person's orders come by `HumanMatch.give`."""
