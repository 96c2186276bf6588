"""What the kernels make of a situation, and the step that compares an export's scores with it."""

from typing import Any, NamedTuple

import numpy as np

from searoom.codegen.library.checking import TOLERANCE
from searoom.codegen.vectors import Vectors
from searoom.jit import columns
from searoom.micro import deciding
from searoom.micro.situation import NOBODY, Floats, Situation
from searoom.micro.tactics import Tactics

_CHECK_SCORES = """
self._expect(ai.seen_count, numbers[0])
self._expect(ai.choice.bonus, numbers[2])
at = 3
for index in range(int(numbers[1])):
    self._expect(ai.moves[index].score, numbers[at])
    at += 1
for place in range(min(ai.seen_count, int(numbers[0]))):
    self._expect(ai.view[place].score, numbers[at + place])
"""


class Answer(NamedTuple):
    choice: Any  # a record of `Choice`
    move_scores: Floats
    target_scores: Floats  # by place in the view, and 0 for a friend
    is_clear: bool  # no choice is so near a tie that rounding could settle it either way

    def check_scores(self, vectors: Vectors) -> None:
        bonus = 0.0 if self.choice["shot"] == NOBODY else self.choice["bonus"]
        counts = len(self.target_scores), len(self.move_scores)
        numbers = [*counts, bonus, *self.move_scores, *self.target_scores]
        vectors.add("check_scores", _CHECK_SCORES, numbers)


def answers(tactics: Tactics, situation: Situation, count: int) -> list[Answer]:
    workspace = deciding.new_workspace(situation.move_count)
    deciding.decide(tactics.programs, situation, count, workspace)
    choices = columns(workspace.choices)[:count].copy()
    moves = workspace.slots[: count * situation.move_count].reshape(count, -1).copy()
    deciding.choose_targets(tactics.programs, situation, count, workspace)
    units, found = columns(situation.units), []
    for number, (first, stop) in enumerate(columns(situation.askers)[["first", "stop"]][:count]):
        view, targets, choice = units[first:stop], np.zeros(stop - first), choices[number]
        targets[view["is_foe"]] = workspace.slots[slice(*workspace.queries.bounds[number:][:2])]
        firing = [moves[number, 0] + choice["bonus"], moves[number].max()]
        rivals = moves[number], targets[view["is_foe"]], targets[view["can_be_hit"]], firing
        found.append(Answer(choice, moves[number], targets, all(map(_is_clear, rivals))))
    return found


def _is_clear(scores: Any) -> bool:
    """Equal scores are clear, since the first of them wins."""
    best = np.unique(scores)[-2:]
    return len(best) < 2 or bool(best[1] - best[0] > TOLERANCE * max(abs(best[1]), 1))
