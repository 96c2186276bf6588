"""What a run stores beside its games: how it was begun, and how far it has come."""

import hashlib
from pathlib import PurePath
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

Json = dict[str, Any]


class _Stored(BaseModel):
    """Only the keys that were given are stored. Those of a later version are passed over."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class StoredPlayer(_Stored):
    """A file's contents, a user's code, or else the name of a built-in."""

    name: str
    document: Json | None = None
    code: str | None = None  # `module:object` or `FILE:NAME`, if the code has such a name

    @property
    def is_code(self) -> bool:
        return "code" in self.model_fields_set


class StoredStart(_Stored):
    """The player that a search began from."""

    name: str
    sides: dict[int, Json]  # a player's file for each side that has a start


class StoredStop(_Stored):
    """The test that ended a run before its `budget`."""

    budget: int
    games: int
    wins: int


class StoredFile(_Stored):
    """The file whose genes are tuned. A copy is written under its name, so that holds no folder."""

    name: str = Field(pattern=r"^[^/\x00]*\.(?i:json|toml)$")
    text: str

    @model_validator(mode="after")
    def _check_name(self) -> Self:
        if PurePath(self.name).name != self.name:
            raise ValueError("name: should hold no folder")
        return self


class SignedCode(_Stored):
    reference: str | None
    signature: str | None


class RunMetadata(_Stored):
    kind: Literal["evolve", "explore", "tune"]
    title: str
    method: str
    settings: Json
    seed: int = Field(ge=0)
    players: int = Field(ge=1, le=2)
    budget: int = Field(ge=0)
    games: int = Field(ge=0)
    champion: Json
    digest: str = hashlib.sha256().hexdigest()  # of every training outcome, in order
    verdict: Json | None = None
    seconds_left: float | None = None  # of a budget in minutes
    id: str | None = None
    code: dict[str, SignedCode] = {}  # by role

    # Of `evolve` and `explore`.
    scenarios: list[Json] = []
    rules: int | None = None
    family: str | None = None  # None is the game's first
    game_class: str | None = None  # only if it is not installed; None if it has no `module:object`
    rivals: list[StoredPlayer] = []
    seeds_players: bool = False  # if not, Python players' random numbers were left to chance
    sides: list[str] = Field(default=[""], min_length=1)  # those with a champion of their own
    score_name: str = "Score"
    start: StoredStart | None = None
    # Champions that held the start or were pruned, by the games played then.
    handed_back: dict[int, Json] = {}
    choosing_steps: int = 0  # of the games after training that chose the verdict's champion
    may_stop_early: bool = False  # the user has given no budget
    early_stop: StoredStop | None = None  # `budget` is then the games played

    # Of `explore`, once it has published a gallery.
    published: int | None = None  # the games that it had played by then
    tactics: int | None = None  # how many
    tactic_documents: list[Json] | None = None
    tactic_names: list[str] = []

    # Of `tune`.
    genes: Json = {}
    function: str | None = None
    program: str | None = None  # its name alone: the command is given again, and may hold secrets
    file: StoredFile | None = None
    timeout: float | None = Field(default=None, gt=0)  # in seconds, if the user gave one
    failed: int = Field(default=0, ge=0)  # games, whose stored score is NaN
    has_doubtful_score: bool = False  # the program answered a request twice
    scores_ahead: list[tuple[int, float]] = []  # by game, told while an earlier one was owed

    @model_validator(mode="after")
    def _check_subject(self) -> Self:
        games = [scenario.get("game") for scenario in self.scenarios]
        if self.kind != "tune" and not (games and all(isinstance(one, str) for one in games)):
            raise ValueError("scenarios: should be one or more, each naming its game")
        return self

    @property
    def game(self) -> str:
        return str(self.scenarios[0]["game"])

    @property
    def start_documents(self) -> dict[int, Json]:
        return self.start.sides if self.start else {}

    @property
    def is_finished(self) -> bool:
        return bool(self.verdict) or self.published == self.budget

    @property
    def references(self) -> dict[str, str | None]:
        """By role, what the run calls the user's code. Unsigned, that is fit only to be shown."""
        named = {"score": self.function} if self.kind == "tune" else {}
        if "game_class" in self.model_fields_set:
            named["game"] = self.game_class
        if ":" in self.method:
            named["method"] = self.method
        return named | {rival_role(n): one.code for n, one in enumerate(self.rivals) if one.is_code}


def rival_role(place: int) -> str:
    return f"against {place + 1}"
