"""How Lagoon's built-in players fare against each other, and whether a seat has an edge.

Usage: lagoon_players.py (pairs | seats [PLAYER...])
"""

import itertools
import sys
from concurrent.futures import ProcessPoolExecutor

import searoom
from searoom.arena.registry import builtin_scenarios

PLAYERS = ("balanced", "rusher", "defender", "scripted", "random")


def first_seats_score(scenario: str, players: tuple[str, str], games: int) -> float:
    """A draw counts as half."""
    result = searoom.match(scenario, *players, games=games, workers=1, progress=False)
    return (result.wins[0] + result.draws / 2) / games


def show_pairs(pool: ProcessPoolExecutor) -> None:
    """200 games a pair on the classic map, half in each seat."""
    pairs = list(itertools.permutations(PLAYERS, 2))
    jobs = {pair: pool.submit(first_seats_score, "lagoon/classic", pair, 100) for pair in pairs}
    print("| Scores against | " + " | ".join(PLAYERS[1:]) + " |")
    for place, one in enumerate(PLAYERS[:-1]):
        scores = [
            (jobs[one, b].result() + 1 - jobs[b, one].result()) / 2 for b in PLAYERS[place + 1 :]
        ]
        print(
            f"| {one} | " + " | ".join([""] * place + [f"{score:.1%}" for score in scores]) + " |"
        )


def show_seats(pool: ProcessPoolExecutor, players: list[str]) -> None:
    """The first seat's score in 1,000 games of each player against itself."""
    maps = list(builtin_scenarios("lagoon"))
    jobs = {(p, m): pool.submit(first_seats_score, m, (p, p), 1000) for p in players for m in maps}
    print("| First seat | " + " | ".join(maps) + " |")
    for player in players:
        print(
            f"| {player} | " + " | ".join(f"{jobs[player, m].result():.1%}" for m in maps) + " |",
            flush=True,
        )


if __name__ == "__main__":
    # Processes, because the scripted player is Python and would hold the GIL.
    with ProcessPoolExecutor() as processes:
        if sys.argv[1:2] == ["pairs"]:
            show_pairs(processes)
        else:
            show_seats(processes, sys.argv[2:] or list(PLAYERS))
