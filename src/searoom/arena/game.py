"""What searoom needs of a game. Nothing above `games` knows more than this."""

import contextlib
import functools
import inspect
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from searoom._files import PathLike, Versioned, plain_name, read_toml
from searoom.arena.catalogue import Catalogue
from searoom.arena.chance import global_generators
from searoom.arena.family import UNNAMED, PlayerFamily
from searoom.arena.match import (
    DRAW,
    Match,
    Outcomes,
    Player,
    PlayerError,
    PlayerFactory,
    play,
    wins,
)
from searoom.arena.replay import Replay
from searoom.arena.replay.recorder import Recorder, ReplayStyle, clock_time
from searoom.arena.user_player import LoadedPlayer
from searoom.errors import InputError, UserCodeError, suggestion
from searoom.evolution.map_elites import Descriptor
from searoom.evolution.method import Floats

# For one run or tournament.
MAX_SCENARIOS = 64
# An environment enters this at every step, where a generator would cost a twentieth of its speed.
_UNGUARDED = contextlib.nullcontext()


class Scenario(Versioned):
    """The keys of every scenario file. A game's subclass adds its own."""

    game: str = ""
    name: str = Field(default="", max_length=200)


@dataclass(frozen=True)
class GameInfo:
    """What is true of a game in all its scenarios."""

    name: str
    scenario: type[Scenario] = Scenario
    scenario_folder: Path | None = None  # of built-in scenarios, as TOML files
    generated_names: Mapping[str, str] = field(default_factory=dict)  # of those with no file
    families: Sequence[type[PlayerFamily[Any]]] = ()  # the first is the default
    # Built-in players of no family. The first line of each one's docstring describes it.
    players: Mapping[str, Callable[[], Player]] = field(default_factory=dict)
    # Those that evolved players are measured by: by default the first family's, and `players`.
    hand_coded: tuple[str, ...] = ()
    baselines: tuple[str, ...] = ()  # more of them, for the first side of a verdict alone
    sides: tuple[str, str] = ("Blue", "Red")
    measures: tuple[str, ...] = ()  # outcome fields that have a value for each seat
    score_name: str = "Fitness"
    replay_style: ReplayStyle = field(default_factory=ReplayStyle)
    rules_version: int = 1  # raised whenever a scenario, players and seed would give another game
    default_games: int = 2000  # to evolve a player in
    fresh_games: int = 200  # the most that a champion is judged on, for each figure
    default_jitter: float = 0.0  # if it is 0, the starts cannot be moved
    has_chance: bool = True  # games differ by seed even with no jitter
    needs_processes: bool = True  # to use several cores; threads do if it runs without the GIL
    why_no_environment: str = ""  # if `searoom.envs` must refuse it, such as for sharing state
    # By a suffix in lower case: what loads a user's player that is written `FILE.suffix:NAME`.
    player_loaders: Mapping[str, Callable[[str, str], LoadedPlayer]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len({family.name for family in self.families}) < len(self.families):
            raise InputError("families: two have the same `name`. Give each its own.")
        if not self.hand_coded:
            presets = self.families[0].presets if self.families else {}
            object.__setattr__(self, "hand_coded", tuple({**presets, **self.players}))

    @property
    def built_in_players(self) -> dict[str, str]:
        """Return each name, with a line about it."""
        presets: dict[str, str] = {}
        for family in self.families:
            presets |= {name: text for name, text in family.presets.items() if name not in presets}
        docstrings = {name: inspect.getdoc(make) or "" for name, make in self.players.items()}
        return presets | {name: text.partition("\n")[0] for name, text in docstrings.items()}

    @property
    def methods(self) -> Mapping[str, str]:
        return self.families[0].methods if self.families else {}


class Game(ABC):
    """A game's rules, bound to one scenario. A subclass needs only `info` and `start`."""

    info: ClassVar[GameInfo]
    catalogue: Catalogue | None = None

    def __init__(self, scenario: Scenario | None = None) -> None:
        self.scenario: Any = self.info.scenario() if scenario is None else scenario

    @classmethod
    def load(cls, table: Mapping[str, Any], source: Path) -> Self:
        """Check a scenario. Files that it names are found beside `source`."""
        scenario = cls.info.scenario.checked(table, source)
        return cls(scenario.model_copy(update={"name": scenario.name.strip() or source.stem}))

    @classmethod
    def open(cls, path: PathLike) -> Self:
        """Read a scenario file, whether or not this game is installed."""
        table = read_toml(Path(path))
        named = [value for key, value in table.items() if plain_name(key) == "game"]
        if named and plain_name(named[0]) != cls.info.name:
            raise InputError(f'{path}: game: is {named[0]!r:.40}, not "{cls.info.name}".')
        return cls.load(table, Path(path))

    @classmethod
    def is_users(cls) -> bool:
        return not cls.__module__.startswith("searoom.")

    @classmethod
    def generated(cls, name: str) -> Mapping[str, Any] | None:
        """Return the scenario of a built-in name that has no file, if `name` is one."""
        return None

    def document(self) -> dict[str, Any]:
        """Return the scenario as JSON that refers to no other file."""
        return {**self.scenario.model_dump(mode="json"), "game": self.info.name, "name": self.name}

    def __reduce__(self) -> tuple[Any, ...]:
        """A game goes to a worker as its scenario, which the worker reads once."""
        return _loaded, (type(self), json.dumps(self.document()))

    @property
    def name(self) -> str:
        return str(self.scenario.name or self.info.name)

    @property
    def seats(self) -> int:
        """How many of the sides take a player."""
        return 2

    @property
    def game_milliseconds(self) -> float:
        """Roughly what a game costs, for sizing jobs."""
        return 100.0

    @property
    def batch_size(self) -> int:
        """The fewest games worth playing in one call, if `play` steps several at once."""
        return 1

    def shared_terms(self) -> Mapping[str, Any]:
        """Return, by name, what must be equal in scenarios that one run trains on."""
        return {}

    @abstractmethod
    def start(self, seed: int, jitter: float) -> Match:
        """Begin a game that depends only on these and on its orders."""

    def fitness(self, outcomes: Outcomes, seat: int) -> Floats:
        """Return what evolution seeks in each game: the result, from −1 to 1, plus the lead."""
        return np.asarray(2 * wins(outcomes, seat) - 1 + (1 - 2 * seat) * outcomes["lead"])

    def score(self, outcomes: Outcomes, seat: int) -> Floats:
        """Return what reports chart as `info.score_name`."""
        return self.fitness(outcomes, seat)

    def play(
        self, factories: Sequence[PlayerFactory], seeds: NDArray[np.uint64], jitter: float
    ) -> Outcomes:
        """Play one game for each seed. A game that has a quicker way overrides this."""
        outcomes = []
        for seed in seeds.tolist():
            with self.guarded(seed):
                match = self._start_reusing_memory(seed, jitter)
                play(match, factories)
                outcomes.append(match.outcome)
        return np.concatenate(outcomes)

    def _start_reusing_memory(self, seed: int, jitter: float) -> Match:
        """Begin a game of which only the outcome will be kept."""
        return self.start(seed, jitter)

    def guarded(self, seed: int, step: int = 0) -> contextlib.AbstractContextManager[None]:
        """Run a user's game with the global generators seeded, and name it if it fails.

        A caller that leaves the block between decisions numbers each `step`, for fresh chance.
        """
        return self._guard(seed, step) if self.is_users() else _UNGUARDED

    @contextlib.contextmanager
    def _guard(self, seed: int, step: int) -> Iterator[None]:
        try:
            with global_generators.seeded(seed, step):
                yield
        except (PlayerError, UserCodeError):
            raise
        except (Exception, SystemExit) as error:
            cause = error if isinstance(error, InputError) else f"it raised {error!r}."
            raise UserCodeError(f"The game {self.info.name}, with seed {seed}: {cause}") from error

    def record(self, factories: Sequence[PlayerFactory], seed: int, jitter: float) -> Replay:
        """Play the game that `play` would with this seed, and keep what its page shows."""
        with self.guarded(seed):
            match = self.start(seed, jitter)
            recorder = self.recorder(match)
            play(match, factories, recorder.watch)
            return recorder.replay([factory.label for factory in factories])

    def recorder(self, match: Match) -> Recorder:
        style = self.info.replay_style
        if style.charts is None:
            titles = {name: name.replace("_", " ").capitalize() for name in self.info.measures}
            style = replace(style, charts=titles)
        return Recorder(match, self.name, self.info.sides, style, self.describe_result)

    def describe_result(self, outcome: Any) -> str:
        """Say in a few words how a game ended, given its one record."""
        if outcome["winner"] == DRAW:
            return "A draw"
        return f"{self.info.sides[outcome['winner']]} wins at {clock_time(outcome['seconds'])}"

    @property
    def family(self) -> PlayerFamily[Any]:
        """The first, which is the default."""
        return next(iter(self._families.values()))

    @functools.cached_property
    def _families(self) -> dict[str, PlayerFamily[Any]]:
        if not self.info.families:
            raise InputError(
                f"The game {self.info.name} has no family of players to evolve or to read from a "
                "file. If it has an economy, give its GameInfo families=[searoom.imai.ImaiFamily]."
            )
        return {plain_name(family.name): family(self) for family in self.info.families}

    def family_named(self, name: str | None) -> PlayerFamily[Any]:
        """None stands for the first."""
        if name is None:
            return self.family
        if not isinstance(name, str) or plain_name(name) not in self._families:
            raise InputError(
                f"family: the game {self.info.name} has none called {name!r:.40}. "
                + suggestion(str(name), self._families)
            )
        return self._families[plain_name(name)]

    def family_of(self, document: Mapping[str, Any], source: str) -> PlayerFamily[Any]:
        """Return the family that a player's file names as its "player", or else the first."""
        name = next((plain_name(document[k]) for k in document if plain_name(k) == "player"), None)
        if isinstance(name, str) and name in self._families:
            return self._families[name]
        if isinstance(name, str) and self.family.name != UNNAMED:
            raise InputError(
                f"{source}: is a player of the family {name!r:.40}, which the game "
                f"{self.info.name} does not have. It has: {', '.join(self._families)}."
            )
        return self.family

    def family_of_preset(self, name: str) -> PlayerFamily[Any]:
        return next((one for one in self._families.values() if name in one.presets), self.family)

    def builtin_player(self, name: str, seat: int) -> PlayerFactory:
        if name in self.info.players:
            return PlayerFactory(name, self.info.players[name])
        return self.family_of_preset(name).preset(name, seat)


@functools.lru_cache(MAX_SCENARIOS)
def _loaded(game: type[Game], document: str) -> Game:
    return game.load(json.loads(document), Path("the scenario"))


@runtime_checkable
class Explorable(Protocol):
    """A game that can tell ways of winning apart."""

    @property
    def descriptors(self) -> Mapping[str, Descriptor]: ...


@runtime_checkable
class MayBeUnwinnable(Protocol):
    """A game that can prove of some scenarios that the first side never wins them."""

    def why_unwinnable(self, jitter: float) -> str | None:
        """Return the cause and what to change, or None if there is no such proof."""


def why_unwinnable(game: Game, jitter: float) -> str | None:
    return game.why_unwinnable(jitter) if isinstance(game, MayBeUnwinnable) else None


def check_playable(games: Sequence[Game], jitter: float) -> None:
    """Call this before new work begins. What was stored of such a scenario must still open."""
    for game in games:
        if jitter and not game.info.default_jitter:
            raise InputError(f"jitter: the starts of {game.info.name} do not move. Leave it at 0.")
        if cause := why_unwinnable(game, jitter):
            raise InputError(f'"{game.name}" cannot be won. {cause}')
