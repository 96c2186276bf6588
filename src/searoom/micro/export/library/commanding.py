"""Let the game's units decide. This follows `micro.fighters`."""

import math

from searoom.codegen.portable import Label
from searoom.micro import fighters
from searoom.micro.export.library.choosing import Choosing
from searoom.micro.export.library.field import Field
from searoom.micro.export.library.sight import Sight
from searoom.micro.export.library.units import Unit, stand
from searoom.micro.export.library.view import NOBODY, length

DIRECTIONS = fighters.MOVE_COUNT
RIGHT = fighters.RIGHT
"The directions of the moves."
DOWN = fighters.DOWN
SHARES_OF_STRIDE = fighters.SHARES_OF_STRIDE
"A move that would leave the field is cut short, to the first of these that does not."
LONGEST_QUIET = 1_000_000_000


class Commanding(Sight, Field, Choosing):
    READS_ROOM: bool
    READS_TO_GOAL: bool
    READS_TO_HOME: bool

    def decide(self, number: int) -> None:
        """Sets a unit's foe to fire at, and its place to go to."""
        if self.prepare(number):
            self._make_choice()
            self._obey()

    def decide_side(self, side: Label) -> None:
        """Lets all of a side decide, which is quicker than one by one."""
        self._sort_units(0.0, 0.0, math.inf)
        for rank in range(self._order_count):
            if self.units[self._order[rank]].side == side:
                self._decide_rank(rank)

    def decide_all(self) -> None:
        self._sort_units(0.0, 0.0, math.inf)
        for rank in range(self._order_count):
            self._decide_rank(rank)

    def prepare(self, number: int) -> bool:
        """The first half of deciding, for a game with walls: fills a unit's view and its nine \
moves, which the game may then change. Returns false if this unit does not decide."""
        self._check_number(number)
        unit = self.units[number]
        self._prepared = NOBODY
        stand(unit)
        if unit.health <= 0:
            return False
        self._sort_units(unit.x, unit.y, self._sight_of(unit))
        for rank in range(self._order_count):
            if self._order[rank] == number:
                return self._prepare_rank(rank)
        return False

    def finish(self) -> None:
        """The second half: the prepared unit chooses among what is left."""
        if self._prepared == NOBODY:
            raise ValueError("No unit is prepared. Finish once, after preparing has returned true.")
        if self.move_count != DIRECTIONS or self.view[max(self.seen_count - 1, 0)].unit == NOBODY:
            raise ValueError("A prepared view and its moves may be changed, but not added to.")
        self._check_number(self._prepared)
        self.choose()
        self._obey()

    def _decide_rank(self, rank: int) -> None:
        if self._prepare_rank(rank):
            self._make_choice()
            self._obey()

    def _prepare_rank(self, rank: int) -> bool:
        number = self._order[rank]
        unit = self.units[number]
        stand(unit)
        if unit.speed == 0 or unit.damage == 0:
            return False
        self._find_near(rank)
        self._fill_view(number)
        self._list_moves(unit)
        if self.READS_TO_GOAL:
            self._measure_goal(number)
        if self.READS_TO_HOME:
            self._measure_home(unit.side)
        self._prepared = number
        return True

    def _list_moves(self, unit: Unit) -> None:
        for index in range(DIRECTIONS):
            move = self.add_move(unit.x, unit.y)
            for attempt in range(3):
                x = unit.x + SHARES_OF_STRIDE[attempt] * (self._stride * RIGHT[index])
                y = unit.y + SHARES_OF_STRIDE[attempt] * (self._stride * DOWN[index])
                if self._is_on_field(x, y):
                    move.x = x
                    move.y = y
                    break
            if self.READS_ROOM:
                move.room = self._room_at(move.x, move.y)

    def _measure_goal(self, number: int) -> None:
        unit = self.units[number]
        x = unit.goal_x
        y = unit.goal_y
        if not unit.has_goal:
            foe = self.units[self._nearest_foe(number)]
            x = foe.x
            y = foe.y
        if x != unit.x or y != unit.y:
            for index in range(DIRECTIONS):
                move = self.moves[index]
                move.to_goal = length(x - move.x, y - move.y)

    def _measure_home(self, side: Label) -> None:
        known = self._find_home(side)
        if known == self._home_count:
            central = self.units[self._most_central(side)]
            self.set_home(side, central.x, central.y)
        home = self._homes[known]
        if self._cell_size == 0:
            for index in range(DIRECTIONS):
                move = self.moves[index]
                move.to_home = length(home.home_x - move.x, home.home_y - move.y)
            return
        column = int(self._cells_across(home.home_x))
        row = int(self._cells_down(home.home_y))
        for index in range(DIRECTIONS):
            move = self.moves[index]
            move.to_home = self._walk_to_cell(move.x, move.y, column, row)

    def _most_central(self, side: Label) -> int:
        x = 0.0
        y = 0.0
        count = 0
        for number in range(self.unit_count):
            unit = self.units[number]
            if unit.health > 0 and unit.side == side:
                x += unit.x
                y += unit.y
                count += 1
        central = 0
        least = math.inf
        for number in range(self.unit_count):
            unit = self.units[number]
            right = unit.x - x / count
            down = unit.y - y / count
            if unit.health > 0 and unit.side == side and right * right + down * down < least:
                central = number
                least = right * right + down * down
        return central

    def _obey(self) -> None:
        """Writes the choice into the prepared unit, which remembers it."""
        unit = self.units[self._prepared]
        memory = self._memories[self._prepared]
        choice = self.choice
        self._prepared = NOBODY
        unit.move_x = self.moves[choice.move].x
        unit.move_y = self.moves[choice.move].y
        if choice.fires:
            self._aim(unit, self.view[choice.shot].unit)
        memory.has_decided = True
        memory.last_shot = unit.fire_at
        memory.last_x = RIGHT[choice.move]
        memory.last_y = DOWN[choice.move]
        quiet = min(memory.quiet_for + 1, LONGEST_QUIET)
        memory.quiet_for = quiet if choice.target == NOBODY else 0

    def _aim(self, unit: Unit, number: int) -> None:
        foe = self.units[number]
        distance = length(foe.x - unit.x, foe.y - unit.y)
        unit.fire_at = number
        if distance > unit.attack_range + foe.radius:
            share = min(self._stride / distance, 1.0)
            unit.move_x = unit.x + share * (foe.x - unit.x)
            unit.move_y = unit.y + share * (foe.y - unit.y)
