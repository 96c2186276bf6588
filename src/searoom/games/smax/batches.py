"""Play many games of `micro` at once. A lane that ends its game takes the next."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from searoom.arena.match import Outcomes
from searoom.games.smax.agents import ACTION, Team, choose_actions, new_memory, new_team
from searoom.games.smax.engine import Engine, Games
from searoom.games.smax.match import OUTCOME, outcome_of
from searoom.jit import pinned
from searoom.micro.tactics import Tactics

_choose_actions = pinned(choose_actions)


def play_batch(engine: Engine, players: Sequence[Tactics], seeds: NDArray[np.uint64]) -> Outcomes:
    """Play game n with `players[n]` and `seeds[n]`."""
    outcomes, team = (
        np.empty(len(seeds), OUTCOME),
        new_team(engine.allies, engine.enemies, engine.types),
    )
    games, waiting = engine.start(seeds[: engine.lanes]), _later_games(engine, seeds)
    playing = dict(enumerate(range(min(engine.lanes, len(seeds)))))  # games, by lane
    memories, steps = np.array([new_memory(engine.allies)] * engine.lanes), [0] * len(seeds)
    while playing:
        choose_in_lanes(team, players, playing, games, memories)
        for game in playing.values():
            steps[game] += 1
        games = engine.step(games, memories[:, ACTION])
        for lane in [lane for lane in np.flatnonzero(games.over).tolist() if lane in playing]:
            game, memories[lane] = playing.pop(lane), new_memory(engine.allies)
            outcomes[game] = outcome_of(engine, games, lane, steps[game])
            if following := next(waiting, None):
                playing[lane], start = following
                for array, row in zip(cast(tuple[Any, ...], games), start, strict=True):
                    array[lane] = row
    return outcomes


def choose_in_lanes(
    team: Team,
    players: Sequence[Tactics],
    playing: Mapping[int, int],
    games: Games,
    memories: NDArray[np.int32],
) -> None:
    for lane, game in playing.items():
        seen = games.observations[lane], games.available[lane]
        _choose_actions(team, players[game].programs, *seen, 0, memories[lane])


def _later_games(engine: Engine, seeds: NDArray[np.uint64]) -> Iterator[tuple[int, Games]]:
    """Yield the number and the start of each game that finds no lane at first."""
    for first in range(engine.lanes, len(seeds), engine.lanes):
        starts = engine.start(seeds[first : first + engine.lanes])
        for game in range(first, min(first + engine.lanes, len(seeds))):
            yield game, Games(*(array[game - first] for array in starts))
