"""Play many games of `micro` at once. A lane that ends its game takes the next."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from searoom.arena.match import Outcomes
from searoom.games.smax.agents import ACTION, choose_in_lanes, enter_lane, new_lanes, new_team
from searoom.games.smax.engine import Engine, Games
from searoom.games.smax.match import OUTCOME, outcome_of
from searoom.jit import pinned
from searoom.micro.tactics import Tactics

_choose_in_lanes = pinned(choose_in_lanes)


def play_batch(engine: Engine, players: Sequence[Tactics], seeds: NDArray[np.uint64]) -> Outcomes:
    """Play game n with `players[n]` and `seeds[n]`."""
    outcomes, team = (
        np.empty(len(seeds), OUTCOME),
        new_team(engine.allies, engine.enemies, engine.types),
    )
    games, waiting = engine.start(seeds[: engine.lanes]), _later_games(engine, seeds)
    playing = dict(enumerate(range(min(engine.lanes, len(seeds)))))  # games, by lane
    lanes, steps = new_lanes(engine.lanes, engine.allies), [0] * len(seeds)
    for lane, game in playing.items():
        enter_lane(lanes, lane, players[game])
    while playing:
        _choose_in_lanes(team, lanes, games.observations, games.available, 0)
        for game in playing.values():
            steps[game] += 1
        games = engine.step(games, lanes.memories[:, ACTION])
        for lane in np.flatnonzero(games.over & lanes.is_playing).tolist():
            game, lanes.is_playing[lane] = playing.pop(lane), False
            outcomes[game] = outcome_of(engine, games, lane, steps[game])
            if following := next(waiting, None):
                playing[lane], start = following
                enter_lane(lanes, lane, players[playing[lane]])
                for array, row in zip(cast(tuple[Any, ...], games), start, strict=True):
                    array[lane] = row
    return outcomes


def _later_games(engine: Engine, seeds: NDArray[np.uint64]) -> Iterator[tuple[int, Games]]:
    """Yield the number and the start of each game that finds no lane at first."""
    for first in range(engine.lanes, len(seeds), engine.lanes):
        starts = engine.start(seeds[first : first + engine.lanes])
        for game in range(first, min(first + engine.lanes, len(seeds))):
            yield game, Games(*(array[game - first] for array in starts))
