"""A golden game of `lagoon/frontier`, so that a change to its rules or players shows as a diff.

To write it again after a change that was meant, run this file with Python.
"""

from pathlib import Path

import searoom
from searoom.arena.registry import open_scenario
from searoom.games.lagoon.rules import RULES_VERSION

GOLDEN = Path(__file__).with_name("frontier_playthrough.txt")


def playthrough():
    game = open_scenario("lagoon/frontier")
    players = [game.builtin_player(name, seat) for seat, name in enumerate(("rusher", "scripted"))]
    replay = game.record(players, 5, 1)
    events = (f"{event.time:5.1f}  {event.text}" for event in replay.events)
    digest = searoom.match("lagoon/frontier-1", "balanced", "defender", games=2, workers=1).digest
    return "\n".join([f"rules {RULES_VERSION}", *events, replay.result, digest]) + "\n"


def test_the_playthrough_is_unchanged():
    assert playthrough() == GOLDEN.read_text(encoding="utf-8")


if __name__ == "__main__":
    GOLDEN.write_text(playthrough(), encoding="utf-8")
