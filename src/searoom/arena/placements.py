"""What `harden` needs of a game: the ways in which its defence may be placed."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, runtime_checkable

import numpy as np

from searoom.arena.game import Game

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from searoom.arena.replay import Replay

Placement = TypeVar("Placement", bound=Hashable)


@dataclass(frozen=True)
class Change:
    """A defender that was moved, turned or added."""

    number: int  # from 1
    name: str
    was_at: tuple[float, float] | None  # None if it was added
    at: tuple[float, float]
    facing: float | None  # in degrees, if the search chose it

    @property
    def words(self) -> str:
        old, new = ("[{:g}, {:g}]".format(*at) for at in (self.was_at or self.at, self.at))
        place = f"stays at {new}" if old == new else f"moves from {old} to {new}"
        facing = "" if self.facing is None else f", facing {self.facing:g}°"
        return (place if self.was_at else f"is added at {new}") + facing


class Placements(Protocol[Placement]):
    """All that it hands out is valid, and the same genomes can play in each placement's game."""

    @property
    def start(self) -> Placement:
        """The nearest to the scenario's own."""

    def random(self, random: np.random.Generator) -> Placement: ...

    def mutated(self, random: np.random.Generator, placement: Placement) -> Placement: ...

    def game(self, placement: Placement) -> Game: ...

    def changes(self, placement: Placement) -> list[Change]: ...

    def tables(
        self, placement: Placement, written: Mapping[str, Any]
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return what a file says, and what it should say with a placement, each less its defaults.

        `written` is the file's table, or is empty if there is none. The second names no other file.
        """

    def placement_chart(self, placement: Placement | None) -> "Figure":
        """Draw a placement and what changed, or for None the scenario as it was."""

    def game_chart(self, replay: "Replay") -> "Figure": ...


@runtime_checkable
class Hardenable(Protocol):
    """A game for one player, whose defence can be moved."""

    def placements(self) -> Placements[Any]:
        """Raise an InputError if nothing can be placed."""
