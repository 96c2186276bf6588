"""Play games one at a time, through the one match loop."""

import functools
import threading
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from searoom.arena.game import Game, Rivals
from searoom.arena.match import Match, Outcomes, PlayerFactory, play
from searoom.evolution.method import Genomes, Matches

Memory = TypeVar("Memory")


class PerThread(threading.local, Generic[Memory]):
    """A thread plays one game at a time, so its games can share their memory."""

    def __init__(self, make: Callable[[], Memory]) -> None:
        self._make = make

    @functools.cached_property
    def memory(self) -> Memory:
        return self._make()


def play_each(
    start: Callable[[int, float], Match],
    factories: Sequence[PlayerFactory],
    seeds: NDArray[np.uint64],
    jitter: float,
) -> Outcomes:
    outcomes = []
    for seed in seeds.tolist():
        match = start(seed, jitter)
        play(match, factories)
        outcomes.append(match.outcome)
    return np.concatenate(outcomes)


def play_in_turn(
    game: Game,
    matches: Matches,
    factory_of: Callable[[Genomes], PlayerFactory],
    rivals: Rivals,
    jitter: float,
) -> Outcomes:
    seated = [
        [rivals[seat][~place] if place < 0 else factory_of(genomes[place]) for place in places]
        for seat, (genomes, places) in enumerate(matches.lineups)
    ]
    games = zip(matches.seeds[:, None], *seated, strict=True)
    return np.concatenate([game.play(factories, seed, jitter) for seed, *factories in games])
