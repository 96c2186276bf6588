"""Whole games, held to a file, so that a change of behaviour shows as a diff."""

import json
from pathlib import Path

import searoom
from searoom.arena.registry import open_scenario
from searoom.games.microrts.game import RULES_VERSION

# A file with no control genes, so this also holds their defaults to the same games.
ADMIRAL = Path(__file__).with_name("first_admiral.json")


def playthrough():
    game = open_scenario("microrts/basesWorkers16x16")
    admiral = game.family_named("imai").read(json.loads(ADMIRAL.read_text()), "admiral", 0)
    replay = game.record([admiral, game.builtin_player("microrts/LightRush", 1)], 5, 0)
    lines = [
        f"rules {RULES_VERSION}",
        *(f"{event.time:5.1f}  {event.text}" for event in replay.events),
        replay.result,
    ]
    for pair in (("recruit", "WorkerRush"), ("admiral", "recruit")):
        players = [ADMIRAL if name == "admiral" else name for name in pair]
        digest = searoom.match("microrts/basesWorkers8x8A", *players, games=4, workers=1).digest
        lines.append(f"{' against '.join(pair)}: {digest}")
    return "\n".join(lines) + "\n"


def test_the_playthrough_is_unchanged():
    """If the rules changed on purpose, raise RULES_VERSION. Write `playthrough()` to the file."""
    assert playthrough() == Path(__file__).with_name("playthrough.txt").read_text()
