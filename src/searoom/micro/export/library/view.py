"""What one unit knows when it decides. This follows `micro.situation`."""

import math

from searoom.codegen.portable import Part, Record, records
from searoom.micro import situation

NOBODY = situation.NOBODY
"In place of a unit's number, or of its place in a view."
MAX_SEEN = situation.MAX_SEEN
"The most units in a view."
MAX_MOVES = 64
LEEWAY = 1 + 1e-9
"Covers rounding, where squares are compared to spare a square root."


class SeenUnit(Record):
    """A unit as the asker, the one that decides, sees it."""

    x: float
    y: float
    is_foe: bool
    can_be_hit: bool
    "By the asker, from where it stands."
    health: float
    full_health: float
    damage: float
    "Each second."
    hit: float
    "The damage that it does before the next decision, if it fires."
    attack_range: float
    cooldown: float
    "The seconds until its next hit could land."
    target: int
    "The place in the view of the unit that it attacks, or NOBODY."
    unit: int
    "Its number in the game. The formulas do not read this."
    score: float
    "Choosing sets this to a foe's score as a target."


class Move(Record):
    """A place that the asker may go to. The first is where it stands."""

    x: float
    y: float
    is_open: bool
    "Clear this to strike the move out. Standing is always open."
    room: float
    "The distance to the nearest wall."
    to_goal: float
    to_home: float
    score: float
    "Choosing sets this, if the move is open."


class Views(Part):
    look_ahead: float

    def __init__(self) -> None:
        self.view = records(SeenUnit, MAX_SEEN)
        "The asker, and then the units that it sees."
        self.seen_count = 0
        self.moves = records(Move, MAX_MOVES)
        self.move_count = 0
        self._stride = 0.0
        self._last_x = 0.0
        self._last_y = 0.0
        self._quiet = 0
        self._prepared = NOBODY
        "The unit whose view this is, until it has decided."

    def begin_view(self, stride: float, last_x: float, last_y: float, quiet: int) -> None:
        """Begins a view that the game fills itself. A stride is how far the asker goes between \
two decisions. Then come the direction of its last move, of length 1 or 0, and the number of \
decisions since it last saw a foe."""
        if not (0 < stride < math.inf and abs(last_x) + abs(last_y) < math.inf and quiet >= 0):
            raise ValueError("A view needs a stride above 0, a direction, and quiet of 0 or more.")
        self._stride = stride
        self._last_x = last_x
        self._last_y = last_y
        self._quiet = quiet
        self.seen_count = 0
        self.move_count = 0
        self._prepared = NOBODY

    def add_seen(
        self, is_foe: bool, x: float, y: float, health: float, damage: float, attack_range: float
    ) -> SeenUnit:
        """Adds a unit to the view, beginning with the asker. Until its other fields are set, it \
is unhurt, ready and has no target, and a foe can be hit if it is in range."""
        if self.seen_count == MAX_SEEN:
            raise ValueError("A view holds up to 64 units.")
        seen = self.view[self.seen_count]
        self.seen_count += 1
        seen.is_foe = is_foe
        seen.x = x
        seen.y = y
        seen.health = health
        seen.full_health = health
        seen.damage = damage
        seen.hit = damage * self.look_ahead
        seen.attack_range = attack_range
        seen.cooldown = 0.0
        seen.target = NOBODY
        seen.unit = NOBODY
        seen.score = 0.0
        me = self.view[0]
        seen.can_be_hit = is_foe and length(x - me.x, y - me.y) <= me.attack_range
        return seen

    def add_move(self, x: float, y: float) -> Move:
        """Adds a move, beginning with where the asker stands. Until its other fields are set, it \
is far from walls, and no nearer to a goal or to home than any other."""
        if self.move_count == MAX_MOVES:
            raise ValueError("A unit may have up to 64 moves.")
        move = self.moves[self.move_count]
        self.move_count += 1
        move.x = x
        move.y = y
        move.is_open = True
        move.room = math.inf
        move.to_goal = 0.0
        move.to_home = 0.0
        move.score = 0.0
        return move

    def _check_view(self) -> None:
        if self.seen_count < 1 or self.move_count < 1 or self.view[0].is_foe:
            raise ValueError("A view begins with the asker, and its moves with where it stands.")
        for place in range(self.seen_count):
            seen = self.view[place]
            if not (seen.health > 0 and seen.full_health > 0):
                raise ValueError("A unit in a view needs a health and a full health above 0.")
            if not (seen.damage >= 0 and seen.hit >= 0 and seen.attack_range >= 0):
                raise ValueError("A unit's damage, hit and range should be 0 or more.")
            sizes = seen.health + seen.full_health + seen.damage + seen.hit + seen.attack_range
            if not abs(seen.x) + abs(seen.y) + abs(seen.cooldown) + sizes < math.inf:
                raise ValueError("A unit's numbers should be finite.")
            if seen.target < NOBODY or seen.target >= self.seen_count:
                raise ValueError("In a view, a target should be a place in that view, or NOBODY.")
        for index in range(self.move_count):
            move = self.moves[index]
            size = abs(move.x) + abs(move.y) + abs(move.to_goal) + abs(move.to_home)
            if (move.is_open or index == 0) and not (size < math.inf and move.room > -math.inf):
                raise ValueError("A move's numbers should be finite. Strike out one with no way.")


def length(right: float, down: float) -> float:
    return math.sqrt(right * right + down * down)
