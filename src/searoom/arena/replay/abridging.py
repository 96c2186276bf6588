"""Keeps a replay small enough to mail. Purchases and new attacks are the last things to go."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from searoom.arena.replay.decisions import Decision
from searoom.arena.replay.format import Replay

# With the page's own code, this is under 10 MB.
MAX_BYTES = 9_500_000
# Maps give way to whole graphs only until this many decisions of a player have them.
FEW_MAPPED = 6

Decisions = list[list[Decision]]


def abridged(replay: Replay, most_bytes: int = MAX_BYTES) -> Replay:
    """Leave out as little of the decisions as makes the replay fit, and say what that was."""
    if not replay.decisions:
        return replay
    room = most_bytes - json_size(replace(replay, decisions=[]))
    fitting = (it for it in _ever_shorter(replay.decisions) if json_size(it) <= room)
    none: Decisions = [[] for _ in replay.decisions]
    decisions, omission = next(fitting, (none, "No decisions are kept."))
    return replace(replay, decisions=decisions, omissions=replay.omissions + omission.splitlines())


def _ever_shorter(decisions: Decisions) -> Iterator[tuple[Decisions, str]]:
    """The page itself tells how many decisions have maps, so those need no words here."""
    yield decisions, ""
    while _most_mapped(decisions) > FEW_MAPPED:
        decisions = list(map(_halve_maps, decisions))
        yield decisions, ""
    kept = "Decisions that order nothing and begin no attack are left out, unless they have maps."
    decisions = [[it for it in seat if it.trees or _acts(it)] for seat in decisions]
    yield decisions, kept
    for step in (2, 4, 8):
        some = [
            [it if it.trees or n % step == 0 else _actions_of(it) for n, it in enumerate(seat)]
            for seat in decisions
        ]
        yield some, f"{kept}\nAbout 1 in {step} shows more than its purchases and new attacks."
    kept += "\nThose without maps show only their purchases and new attacks."
    decisions = [[it if it.trees else _actions_of(it) for it in seat] for seat in decisions]
    yield decisions, kept
    kept = "No maps are kept, and decisions show only their purchases and new attacks."
    decisions = [[_actions_of(it) for it in seat if _acts(it)] for seat in decisions]
    for step in range(1, max(map(len, decisions)) + 1):
        thinned = f"\nOnly 1 in {step} of those decisions is kept." if step > 1 else ""
        yield [seat[::step] for seat in decisions], kept + thinned


def _most_mapped(decisions: Decisions) -> int:
    return max(sum(bool(it.trees) for it in seat) for seat in decisions)


def _halve_maps(decisions: list[Decision]) -> list[Decision]:
    dropped = {it.time for it in [it for it in decisions if it.trees][1::2]}
    return [replace(it, trees=[]) if it.time in dropped else it for it in decisions]


def _acts(decision: Decision) -> bool:
    return any(goal.action for goal in decision.goals)


def _actions_of(decision: Decision) -> Decision:
    goals = [goal for goal in decision.goals if goal.action]
    return replace(decision, trees=[], goals=goals, links=[], groups=[])


def json_size(part: Any) -> int:
    """A list is measured item by item, since its whole text would be most of the memory in use."""
    if part and isinstance(part, list | tuple):
        return sum(map(json_size, part)) + len(part) + 1  # with its commas and brackets
    return len(json.dumps(part, default=vars, separators=(",", ":")))
