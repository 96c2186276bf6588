"""Score a view's foes and moves, and choose. This follows `micro.deciding`."""

import math
from collections.abc import Callable

from searoom.codegen.portable import Record
from searoom.micro.export.library.attributes import _Foe
from searoom.micro.export.library.leaves import Leaves
from searoom.micro.export.library.view import NOBODY, Move
from searoom.micro.export.library.volley import Volley


class Decision(Record):
    """What the asker chose. Foes are named by their places in its view."""

    fires: bool
    shot: int
    "The best foe that it can hit, or NOBODY. If it fires, it is at this one."
    move: int
    "The index of its move: 0 if it stands or fires."
    target: int
    "The best of all its foes, or NOBODY."
    bonus: float
    "What firing adds to the score of standing; 0 if it can hit nobody."


class Choosing(Leaves, Volley):
    # These are written for each player.
    _score_target: Callable[[_Foe, float, float], float]
    _score_fire: Callable[[_Foe, float, float], float]
    _score_move: Callable[[Move, float, float], float]
    _weigh_moves: Callable[[], None]

    def __init__(self) -> None:
        self.choice = Decision()

    def choose(self) -> None:
        """Decides on the view and the moves that the game has filled, and sets the choice."""
        self._check_view()
        self._make_choice()

    def _make_choice(self) -> None:
        self._describe_view()
        self._describe_shares()
        self._choose_target()
        self._choose_move()
        choice = self.choice
        "A unit that would stand anyway loses nothing by firing."
        is_better = self.moves[0].score + choice.bonus >= self.moves[choice.move].score
        choice.fires = choice.shot != NOBODY and (choice.move == 0 or is_better)
        if choice.fires:
            choice.move = 0

    def _choose_target(self) -> None:
        best = -math.inf
        best_shot = -math.inf
        shot = NOBODY
        self._best_foe = NOBODY
        self.choice.target = NOBODY
        for column in range(self._foe_count):
            foe = self._foes[column]
            seen = self.view[foe.place]
            seen.score = self._score_target(foe, foe.x, foe.y)
            if seen.score > best:
                best = seen.score
                self._best_foe = column
                self.choice.target = foe.place
            if seen.score > best_shot and seen.can_be_hit:
                best_shot = seen.score
                shot = column
        self.choice.shot = NOBODY if shot == NOBODY else self._foes[shot].place
        self.choice.bonus = 0.0 if shot == NOBODY else self._score_fire(self._foes[shot], 0.0, 0.0)

    def _choose_move(self) -> None:
        self._weigh_moves()
        me = self.view[0]
        best = 0
        for index in range(self.move_count):
            move = self.moves[index]
            if move.is_open or index == 0:
                x = (move.x - me.x) / self._stride
                y = (move.y - me.y) / self._stride
                move.score = self._score_move(move, x, y)
                if move.score > self.moves[best].score:
                    best = index
        self.choice.move = best
