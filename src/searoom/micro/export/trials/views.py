"""Test vectors for views that the game fills itself."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from searoom.codegen.vectors import Vectors
from searoom.jit import columns
from searoom.micro.export.trials.answers import answers
from searoom.micro.situation import Situation, new_situation
from searoom.micro.tactics import Tactics

LOOK_AHEAD, MOVE_COUNT = 0.5, 6
_ASKER_FIELDS = ["stride", "last_x", "last_y", "quiet"]
_BEGIN_VIEW = "ai.begin_view(numbers[0], numbers[1], numbers[2], int(numbers[3]))"
_UNIT_FIELDS = [
    *("is_foe", "x", "y", "health", "damage", "range"),
    *("full_health", "hit", "cooldown", "target", "can_be_hit"),
]
_ADD_SEEN = """
seen = ai.add_seen(numbers[0] > 0, numbers[1], numbers[2], numbers[3], numbers[4], numbers[5])
seen.full_health = numbers[6]
seen.hit = numbers[7]
seen.cooldown = numbers[8]
seen.target = int(numbers[9])
seen.can_be_hit = numbers[10] > 0
"""
_MOVE_FIELDS = ["x", "y", "room", "to_goal", "to_home"]
_ADD_MOVE = """
move = ai.add_move(numbers[0], numbers[1])
move.room = numbers[2]
move.to_goal = numbers[3]
move.to_home = numbers[4]
"""
_CHOICE_FIELDS = ["fires", "shot", "move", "target"]
_CHECK_CHOICE = """
self._expect(float(ai.choice.fires), numbers[0])
self._expect(ai.choice.shot, numbers[1])
self._expect(ai.choice.move, numbers[2])
self._expect(ai.choice.target, numbers[3])
"""


def exact(random: np.random.Generator, low: Any, high: Any, shape: Any = None) -> Any:
    """Return random numbers that are short in decimal, so that all parsers read them alike."""
    return np.round(random.uniform(low, high, shape) * 256) / 256


def random_situation(random: np.random.Generator, sizes: Sequence[tuple[int, int]]) -> Situation:
    """Each asker sees so many friends and foes, in any order."""
    situation, first = new_situation(MOVE_COUNT, LOOK_AHEAD), 0
    for number, (friends, foes) in enumerate(sizes):
        stop, stride = first + 1 + friends + foes, exact(random, 0.5, 2)
        view, asker = columns(situation.units)[first:stop], columns(situation.askers)[number]
        view["is_foe"] = [False, *(random.permutation(friends + foes) < foes)]
        _fill_units(random, view)
        asker["first"], asker["stop"], asker["stride"] = first, stop, stride
        asker["last_x"], asker["last_y"] = exact(random, -0.7, 0.7, 2)
        asker["quiet"], first = random.integers(20), stop
        moves = columns(situation.moves)[number * MOVE_COUNT :][:MOVE_COUNT]
        for axis in "xy":
            moves[axis] = view[axis][0] + np.append(0, exact(random, -stride, stride, 5))
        for field in _MOVE_FIELDS[2:]:
            moves[field] = exact(random, 0, 5) + exact(random, 0, stride, MOVE_COUNT)
    return situation


def _fill_units(random: np.random.Generator, view: Any) -> None:
    """Whole healths and hits give the ties and the exact kills that real games have."""
    count = len(view)
    view["x"], view["y"], view["range"] = exact(random, 1, 8, (3, count))
    view["full_health"] = 8 * random.integers(1, 4, count)
    view["health"] = random.integers(1, view["full_health"] + 1)
    view["hit"] = random.integers(7, size=count)
    view["damage"] = view["hit"] * random.integers(1, 3, count)
    view["cooldown"] = random.choice([0, 0, 0.25, LOOK_AHEAD, 0.75, 2], count)
    view["target"] = np.where(
        random.random(count) < 0.25, 0, random.integers(count + 1, size=count) - 1
    )
    view["can_be_hit"] = view["is_foe"] & (random.random(count) < 0.6)


def add_views(vectors: Vectors, tactics: Tactics, situation: Situation, count: int) -> None:
    for number, answer in enumerate(answers(tactics, situation, count)):
        add_view(vectors, situation, number)
        vectors.add("choose", "ai.choose()")
        if answer.is_clear:
            answer.check_scores(vectors)
            vectors.add("check_choice", _CHECK_CHOICE, answer.choice[_CHOICE_FIELDS].tolist())


def add_view(vectors: Vectors, situation: Situation, number: int) -> None:
    asker, each = columns(situation.askers)[number], situation.move_count
    vectors.add("begin_view", _BEGIN_VIEW, asker[_ASKER_FIELDS].tolist())
    for unit in columns(situation.units)[asker["first"] : asker["stop"]][_UNIT_FIELDS].tolist():
        vectors.add("add_seen", _ADD_SEEN, unit)
    for move in columns(situation.moves)[number * each :][:each][_MOVE_FIELDS].tolist():
        vectors.add("add_move", _ADD_MOVE, move)
