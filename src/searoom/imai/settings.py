"""What `--set` takes, for each of the methods that evolve an IMAI."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from searoom._files import AnyCase, Document, Integer, Number, plain_name
from searoom.errors import InputError
from searoom.evolution.coevolution import SearchSettings
from searoom.evolution.league import LeagueSettings
from searoom.evolution.steady_state import SteadyStateSettings
from searoom.imai.state import TASKS
from searoom.imai.tree_files import MAX_NODES
from searoom.imai.trees import TREES

MAX_JITTER = 256
LEAST_TREE_SIZE = max(TREES[task].size for task in TASKS)


def _names(given: Any) -> Any:
    """Take a list, or text such as "walls, forward building"."""
    names = given.split(",") if isinstance(given, str) else given
    return (
        [plain_name(name).replace(" ", "_") for name in names] if isinstance(names, list) else names
    )


class Jittered(Document):
    jitter: Number = Field(default=1.0, ge=0, le=MAX_JITTER)


class RandomSettings(Jittered, SearchSettings):
    population: Integer = Field(default=24, ge=8, le=1000, multiple_of=2)
    lineages: Integer = Field(default=4, ge=1, le=64)
    specialists: Integer = Field(default=2, ge=0, le=64)
    season: Integer = Field(default=30, ge=1, le=10_000)
    play_off: Integer = Field(default=64, ge=2, le=10_000)


class DefaultSettings(RandomSettings, LeagueSettings):
    trees: bool = False
    tree_size: Integer = Field(default=40, ge=LEAST_TREE_SIZE, le=MAX_NODES)
    without: Annotated[list[str], BeforeValidator(_names)] = Field(default_factory=list)

    @property
    def is_league(self) -> bool:
        return self.self_play and self.exploiters > 0

    def check_league(self, seats: int) -> None:
        if self.exploiters and not (self.self_play and seats == 2):
            raise InputError("exploiters: they need self-play, in a game for two.")
        for name in ("tempo", "youth"):
            if getattr(self, name) and not self.exploiters:
                raise InputError(
                    f"{name}: only a league has one, so it needs exploiters and self-play."
                )
        if self.tempo and not self.youth:
            raise InputError("tempo: only a young lineage has one. Set it to 0, or youth over 0.")


class PaperGenes(Document):
    """Which genes the paper's algorithm evolves. A scenario may choose the default."""

    genes: Annotated[Literal["all", "spatial"], AnyCase] = "all"


class PaperSettings(PaperGenes, Jittered, SteadyStateSettings):
    """The paper's algorithm, on starts that move."""


BY_METHOD: dict[str, type[Jittered]] = {
    "default": DefaultSettings,
    "random": RandomSettings,
    "paper": PaperSettings,
}
