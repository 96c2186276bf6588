"""Play SMAX by `veteran` as exported to C, and by Python's, on the same seeds.

Usage: export_smax.py [GAMES]

Both read an agent's observation into its view by the same code. In the exported player's games,
Python is also asked at each step what it would have done.
"""

import sys
from typing import Any, NamedTuple

import numpy as np
from export_shim import CompiledPlayer
from smax_players import FRESH_SEED, MAPS

from searoom.games.smax.agents import (
    ACTION,
    ATTACK,
    MOVES,
    QUIET,
    Team,
    choose_actions,
    new_memory,
    new_team,
)
from searoom.games.smax.batches import play_batch
from searoom.games.smax.engine import STEP_SECONDS, Engine, engine
from searoom.games.smax.match import ALLIES, outcome_of
from searoom.jit import columns
from searoom.micro import Tactics, built_in_tactics
from searoom.micro.situation import NOBODY


class Tally(NamedTuple):
    python_wins: int
    exported_wins: int
    decisions: int
    different: int


def compare(tactics: Tactics, player: CompiledPlayer, map_name: str, games: int) -> Tally:
    smax, seeds = engine(map_name), FRESH_SEED + np.arange(games, dtype=np.uint64)
    python_wins = (play_batch(smax, [tactics] * games, seeds)["winner"] == ALLIES).sum()
    batches = (seeds[first : first + smax.lanes] for first in range(0, games, smax.lanes))
    counts = sum(play_exported(smax, tactics, player, batch) for batch in batches)
    return Tally(int(python_wins), *map(int, counts))


def play_exported(smax: Engine, tactics: Tactics, player: CompiledPlayer, seeds: Any) -> Any:
    """Return the wins, the decisions, and those that Python would have made otherwise."""
    team, games = new_team(smax.allies, smax.enemies, smax.types), smax.start(seeds)
    memories = np.array([new_memory(smax.allies)] * smax.lanes)
    playing, counts = set(range(len(seeds))), np.zeros(3, int)
    while playing:
        for lane in playing:
            seen = games.observations[lane], games.available[lane]
            counts[1:] += choose(team, tactics, player, seen, memories[lane])
        games = smax.step(games, memories[:, ACTION])
        ended = {lane for lane in playing if games.over[lane]}
        counts[0] += sum(outcome_of(smax, games, lane, 0)[0] == ALLIES for lane in ended)
        playing -= ended
    return counts


def choose(
    team: Team, tactics: Tactics, player: CompiledPlayer, seen: Any, memory: Any
) -> tuple[int, int]:
    """Put the export's actions in `memory`. Return how many there are, and how many differ."""
    pythons = memory.copy()
    count = choose_actions(team, tactics.programs, *seen, 0, pythons)
    choices, first = player.decide(team.situation, count), columns(team.situation.askers)["first"]
    agents = team.units[first[:count]]
    attacks = ATTACK + team.units[first[:count] + choices["shot"]] - team.allies
    memory[ACTION] = MOVES[0]
    memory[ACTION, agents] = np.where(choices["fires"], attacks, np.take(MOVES, choices["move"]))
    memory[QUIET, agents] = (memory[QUIET, agents] + 1) * (choices["target"] == NOBODY)
    return count, int((memory[ACTION] != pythons[ACTION]).sum())


def main(games: int) -> None:
    tactics = built_in_tactics("smax/veteran")
    player, tallies = CompiledPlayer(tactics, STEP_SECONDS), []
    print(f"Wins in {games} games a map\n{'map':16} Python      C  decisions  different")
    for name in MAPS:
        tallies.append(compare(tactics, player, name, games))
        print("{:16} {:6} {:6} {:10,} {:10,}".format(name, *tallies[-1]), flush=True)
    total = Tally(*np.sum(tallies, axis=0))
    print("{:16} {:6} {:6} {:10,} {:10,}".format("all", *total))
    print(f"{1 - total.different / total.decisions:.5%} of the decisions are identical.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
