"""A user's own method. Kernels check no bounds, so all that it asks for is checked here."""

import contextlib
import dataclasses
import functools
import inspect
import json
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from searoom._files import plain_name
from searoom._numbers import real_number, whole_number
from searoom._words import name_of
from searoom.arena.user_player import MODULE_AND_OBJECT, import_object
from searoom.errors import InputError, SearoomError, UserCodeError, suggestion
from searoom.evolution.method import Champion, Generation, Genomes, Lineup, Matches, Outcomes
from searoom.evolution.problem import Problem, Space
from searoom.evolution.scripts import Prepare, Provisional, Script, ScriptedMethod, Step, Trial
from searoom.runs.own_code import reference_to

# Called with a Problem, and with the run's settings as keywords.
OwnMethod = Callable[..., Script]
MethodLike = str | OwnMethod
# In a row, with no games between.
MAX_REPORTS = 1000


@dataclass(frozen=True)
class MethodSpec:
    """Which method a run uses: a built-in's name, or a user's function."""

    name: str
    function: OwnMethod | None = None

    @classmethod
    def find(cls, method: MethodLike, built_in: Collection[str]) -> Self:
        if callable(method):
            return cls(reference_to(method) or f":{name_of(method)}{_bound(method)}", method)
        if isinstance(method, str) and MODULE_AND_OBJECT.fullmatch(method):
            function = import_object(method)
            if not callable(function):
                raise InputError(f"{method}: a method is a function that takes a problem.")
            return cls(method, function)
        if not isinstance(method, str) or plain_name(method) not in built_in:
            raise InputError(f'method: "{method}" is unknown. {suggestion(str(method), built_in)}')
        return cls(plain_name(method))

    def start(
        self, problem: Problem, settings: Mapping[str, Any], prepare: Prepare | None = None
    ) -> ScriptedMethod:
        assert self.function is not None
        try:
            inspect.signature(self.function).bind(problem, **settings)
        except TypeError as error:
            raise InputError(f"{self.name}(problem, **settings): {error}.") from None
        script = _guarded(self.name, self.function, problem, settings)
        return ScriptedMethod(script, problem.measures[0].fitness, len(problem.spaces), prepare)


def _bound(method: OwnMethod) -> str:
    """Tell partial functions apart by their keywords."""
    keywords = getattr(method, "keywords", {}).items()
    return "".join(f" {key}={json.dumps(value, default=name_of)}" for key, value in keywords)


def plain_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return settings as the run will store them, with "40" from a command line read as 40."""
    try:
        return {key: _plain(value) for key, value in settings.items()}
    except (TypeError, ValueError) as error:
        raise InputError(f"settings: a run stores them as JSON, but: {error}.") from None


def _plain(value: Any) -> Any:
    if not isinstance(value, str):
        return json.loads(json.dumps(value, allow_nan=False))
    with contextlib.suppress(ValueError):
        if not isinstance(read := json.loads(value), str):
            return read
    return value


def _guarded(name: str, method: OwnMethod, problem: Problem, settings: Mapping[str, Any]) -> Script:
    with _blaming(name):
        script: Any = method(problem, **settings)
        if not hasattr(script, "send"):
            raise InputError("should be a generator, or return one such as search(...) does.")
    answer, reports, names_champions = None, 0, False
    while True:
        with _blaming(name):
            step = _checked(script.send(answer), problem)
            reports = reports + 1 if isinstance(step, Champion | Generation | Provisional) else 0
            if reports > MAX_REPORTS:
                raise InputError("it never asks for games. Is a `yield from` missing?")
        outcomes = yield step
        names_champions |= isinstance(step, Champion)
        if isinstance(step, Generation) and not names_champions:
            yield Champion(step.best, step.side)
        answer = None if outcomes is None else outcomes.copy()


@contextlib.contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except StopIteration:
        raise UserCodeError(f"{name} ended. It should go on until the budget stops it.") from None
    except SearoomError as error:
        raise type(error)(f"{name}: {error}") from None
    except Exception as error:
        raise UserCodeError(f"The method {name} raised {error!r:.200}.") from error


def _checked(step: Any, problem: Problem) -> Step:
    match step:
        case Trial() if problem.seats == 1:
            return Trial(_genomes(step.genomes, problem.spaces[0]), _seeds(step.seeds))
        case Matches() if len(step.lineups) == problem.seats:
            seats = enumerate(step.lineups)
            lineups = tuple(_lineup(lineup, len(step), problem, seat) for seat, lineup in seats)
            return Matches(lineups, _seeds(step.seeds))
        case Champion():
            return Champion(_genomes([step.genome], _space(problem, step.side))[0], int(step.side))
        case Provisional():
            space = _space(problem, step.side)
            return Provisional(functools.partial(_chosen, step, space), step.side)
        case Generation():
            return _generation(step, _space(problem, step.side))
    asking = "problem.play" if problem.seats == 1 else "problem.meet"
    raise InputError(
        f"yielded {type(step).__name__}. In this game, yield a Champion or a Generation, "
        f"or `yield from {asking}(...)`."
    )


def _chosen(step: Provisional, space: Space, early: Outcomes) -> Genomes | None:
    genome = step.choose(early)
    return None if genome is None else _genomes([genome], space)[0]


def _space(problem: Problem, side: int) -> Space:
    return problem.spaces[whole_number("side", side, 0, len(problem.spaces) - 1)]


def _generation(generation: Generation, space: Space) -> Generation:
    best, *sample = _genomes([generation.best, *generation.sample], space)
    figures = {key: getattr(generation, key) for key in ("best_fitness", "mean_fitness")}
    shares = {key: getattr(generation, key) for key in ("best_wins", "mean_wins")}
    figures |= {key: share for key, share in shares.items() if share is not None and share == share}
    plain: dict[str, Any] = {key: real_number(key, figure) for key, figure in figures.items()}
    return dataclasses.replace(
        generation, best=best, sample=sample, side=int(generation.side), **plain
    )


def _genomes(given: Any, space: Space) -> Genomes:
    genomes = np.asarray(given, float)
    if genomes.shape[1:] != space.low.shape or not len(genomes):
        raise InputError(
            f"genomes should be one or more arrays of shape {space.low.shape}, "
            f"but together they have the shape {genomes.shape}."
        )
    if not np.isfinite(genomes).all() or (space.clip(genomes) != genomes).any():
        raise InputError(
            "a genome should hold whole numbers from space.low to space.high. "
            "Pass it through space.clip or space.from_unit."
        )
    return space.clip(genomes)


def _lineup(lineup: Lineup, games: int, problem: Problem, seat: int) -> Lineup:
    genomes = _genomes(lineup.genomes, problem.spaces[seat % len(problem.spaces)])
    places = np.array(lineup.places, np.int64)
    if places.shape != (games,) or ((places < -problem.rivals) | (places >= len(genomes))).any():
        raise InputError("each match needs, for each seat, one of its genomes or of the rivals.")
    return Lineup(genomes, places)


def _seeds(given: Any) -> Any:
    seeds = np.array(given, np.uint64)
    if seeds.ndim != 1 or not len(seeds):
        raise InputError("it asked for no games. Give one or more starts or opponents.")
    return seeds
