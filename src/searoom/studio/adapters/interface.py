"""What the studio needs of a game to draw its scenarios, and to seat a person in it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple, Protocol

import pydantic

from searoom._files import Document
from searoom.arena.match import Player
from searoom.arena.replay import Replay
from searoom.games.sea.chart import Chart
from searoom.games.sea.layout import Point
from searoom.spatial.tiled.model import Permit

# A scenario as the editor holds it: a file's table, whose land is rows. It may have faults.
Draft = dict[str, Any]
# By side, the boats' ids in the order of their numbers.
BoatIds = dict[str, list[str]]
# By side and id, the comments of boats that a save has taken out of `at`.
Comments = dict[str, dict[str, Annotated[str, pydantic.Field(pattern=r"^[ \t]*#[\t\P{Cc}]*$")]]]
# The text of each boat's or type's table that a save has deleted.
Removed = dict[str, str]


class Fault(NamedTuple):
    text: str
    at: Point | None = None


class Source(NamedTuple):
    """A scenario as it is written, and as it is drawn."""

    path: Path
    text: str  # with its own line ends and byte order mark
    table: Mapping[str, Any]
    scenario: Any  # the table, checked
    draft: Draft
    is_users: bool  # and not built in


class MapEdit(NamedTuple):
    values: dict[str, Any]  # to write, by key
    losses: Mapping[str, str] = {}  # keys to delete, each with what to tell the user


class Fleets(pydantic.BaseModel):
    """Whom a tactic was made for."""

    boats: BoatIds
    groups: dict[str, list[list[int]]]
    flags: list[Point] = []


class HumanControls(Protocol):
    """What a match shows a person, and how their orders reach it."""

    def stage(self) -> dict[str, Any]:
        """Return what does not change."""

    def frame(self) -> dict[str, Any]: ...

    def obey(self, order: dict[str, Any]) -> str:
        """Give an order now. Return why the rules refused it, or ""."""

    def watch(self, players: list[Player]) -> None: ...

    def replay(self, names: list[str]) -> Replay: ...


class Adapter(ABC):
    schema: ClassVar[type[Document]]  # it has a `name`, a `size` and `land`
    player_file: ClassVar[re.Pattern[bytes]]  # found in each of its players' files
    map_keys: ClassVar[Sequence[str]] = ("size", "land")  # those that `edit_map` writes
    built_in_catalogues: ClassVar[Collection[str]] = ()  # names that stand for no user's file
    # Keys that only make sense together, so that two people's edits of them cannot be merged.
    together: ClassVar[Sequence[Sequence[str]]] = (("size", "land"),)

    @abstractmethod
    def controls(self, game: Any, match: Any, seat: int) -> HumanControls: ...

    @abstractmethod
    def places(self, scenario: Any) -> dict[str, tuple[Point, str]]:
        """Return by name where each thing is, and what it must be able to sail to, if anything."""

    @abstractmethod
    def faults(self, scenario: Any, chart: Chart) -> Iterator[Fault]:
        """Yield what is wrong, other than a place that is on land or out of reach."""

    def goal(self, scenario: Any) -> Point | None:
        """Return the place to ring if the scenario cannot be won."""
        return None

    def catalogue(self, draft: Draft) -> Mapping[str, Any] | None:
        """Return the table of kinds that the editor's fields read."""
        return None

    def expanded(self, scenario: Any, source: Path) -> Any:
        """Spell out what the file only implies."""
        return scenario

    def confine(self, table: Mapping[str, Any], folder: Path, permit: Permit) -> None:
        """Show `permit` each file that a key of this game's own leads to, before it is opened."""
        return

    def lost_link(self, source: Source, wanted: Draft, path: Path) -> str | None:
        """Say so, if saving at `path` must replace a link by what it leads to."""
        return None

    def is_mirrored(self, scenario: Any) -> bool:
        return False

    def edit_map(self, source: Source, wanted: Draft, changed: Sequence[str]) -> MapEdit:
        return MapEdit({key: wanted[key] for key in changed})

    def comparable(self, draft: Draft) -> Draft:
        """Take out what writing and reading may change. A name may come from the file's."""
        return draft | {"name": ""}
