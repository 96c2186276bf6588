"""Whole games, held to a file, so that a change of behaviour shows as a diff."""

from pathlib import Path

import searoom
from searoom.arena.registry import open_scenario
from searoom.games.microrts.game import RULES_VERSION


def playthrough():
    game = open_scenario("microrts/basesWorkers16x16")
    names = ("microrts/admiral", "microrts/LightRush")
    replay = game.record([game.builtin_player(name, seat) for seat, name in enumerate(names)], 5, 0)
    lines = [
        f"rules {RULES_VERSION}",
        *(f"{event.time:5.1f}  {event.text}" for event in replay.events),
        replay.result,
    ]
    for pair in (("recruit", "WorkerRush"), ("admiral", "recruit")):
        digest = searoom.match("microrts/basesWorkers8x8A", *pair, games=4, workers=1).digest
        lines.append(f"{' against '.join(pair)}: {digest}")
    return "\n".join(lines) + "\n"


def test_the_playthrough_is_unchanged():
    """If the rules changed on purpose, raise RULES_VERSION. Write `playthrough()` to the file."""
    assert playthrough() == Path(__file__).with_name("playthrough.txt").read_text()
