"""The game's units, which keep their numbers for life."""

import math

from searoom.codegen.portable import Label, Part, Record, floats, ints, records, resized
from searoom.micro.export.library.view import NOBODY


class Unit(Record):
    """Keep these up to date. Lengths are in the game's units, and times in seconds."""

    side: Label
    "All other sides are its foes."
    x: float
    y: float
    health: float
    "At 0 or less it is dead: it neither decides nor is seen."
    full_health: float
    damage: float
    "Each second. A unit with no damage or no speed is seen, but does not decide."
    attack_range: float
    speed: float
    target: int
    "The unit that it attacks in the game now, or NOBODY. The others see this."
    cooldown: float
    "The time until its next hit could land."
    hit: float
    "The damage that it does between two decisions if it fires. 0 stands for a steady stream."
    radius: float
    "It can be hit from this much farther."
    sight: float
    "0 stands for 1.5 times the longest range, and a stride."
    has_goal: bool
    "Without one, it makes for the nearest foe, seen or not."
    goal_x: float
    goal_y: float
    fire_at: int
    "Deciding sets this to the foe to fire at, or NOBODY."
    move_x: float
    "Deciding sets this to where to go. That is where it stands, if it fires from within range."
    move_y: float


class _Memory(Record):
    is_removed: bool
    has_decided: bool
    last_shot: int
    last_x: float
    "The direction of its last move."
    last_y: float
    quiet_for: int
    "The decisions since it last saw a foe."


class Home(Record):
    side: Label
    home_x: float
    home_y: float


class Units(Part):
    def __init__(self, seconds: float) -> None:
        """Takes the seconds from one decision to the next."""
        if not 0 < seconds < math.inf:
            raise ValueError("The seconds between decisions should be above 0.")
        self.units = records(Unit, 0)
        "By number."
        self.unit_count = 0
        "Every unit's number is below this."
        self.look_ahead = seconds
        "The seconds from one decision to the next. A stride is how far a unit goes in that time."
        self.longest_range = 0.0
        "Of any armed unit that was added. Units see by it."
        self._unit_room = 0
        self._first_free = 0
        "No lower number is free."
        self._memories = records(_Memory, 0)
        self._place_of = ints(0)
        "By unit: its place in the view while that is filled, or else NOBODY."
        self._order = ints(0)
        "Living units, in order along one axis."
        self._along = floats(0)
        "Their places on that axis, and on the other."
        self._beside = floats(0)
        self._homes = records(Home, 0)
        self._home_count = 0
        self._home_room = 0

    def add_unit(
        self,
        side: Label,
        x: float,
        y: float,
        health: float,
        damage: float,
        attack_range: float,
        speed: float,
    ) -> int:
        """Adds a unit at full health, and returns its number. That stays until it is removed."""
        number = self._free_number()
        unit = self.units[number]
        unit.side = side
        unit.x = x
        unit.y = y
        unit.health = health
        unit.full_health = health
        unit.damage = damage
        unit.attack_range = attack_range
        unit.speed = speed
        reset_unit(unit, self._memories[number])
        check_unit(unit)
        self._place_of[number] = NOBODY
        if damage > 0:
            self.longest_range = max(self.longest_range, attack_range)
        return number

    def remove_unit(self, number: int) -> None:
        """Frees a number for a later unit. Nobody has this one as a target any more."""
        self._check_number(number)
        self.units[number].health = 0.0
        self._memories[number].is_removed = True
        self._first_free = min(self._first_free, number)
        for index in range(self.unit_count):
            other = self.units[index]
            if other.target == number:
                other.target = NOBODY
            if other.fire_at == number:
                other.fire_at = NOBODY
            if self._memories[index].last_shot == number:
                self._memories[index].last_shot = NOBODY

    def clear_units(self) -> None:
        """Forgets all units and homes, for a new game."""
        self.unit_count = 0
        self._first_free = 0
        self._home_count = 0
        self.longest_range = 0.0

    def set_goal(self, number: int, x: float, y: float) -> None:
        """Sends a unit to a place, as far as the formulas heed goals."""
        self._check_number(number)
        unit = self.units[number]
        unit.has_goal = True
        unit.goal_x = x
        unit.goal_y = y

    def set_home(self, side: Label, x: float, y: float) -> None:
        """Gives a side a place to fall back on. By default that is where its most central unit \
stood when the side first decided."""
        if not abs(x) + abs(y) < math.inf:
            raise ValueError("A home's x and y should be finite.")
        index = self._find_home(side)
        if index == self._home_room:
            self._home_room += 4
            self._homes = resized(self._homes, self._home_room)
        self._home_count = max(self._home_count, index + 1)
        self._homes[index].side = side
        self._homes[index].home_x = x
        self._homes[index].home_y = y

    def _find_home(self, side: Label) -> int:
        index = 0
        while index < self._home_count and self._homes[index].side != side:
            index += 1
        return index

    def _free_number(self) -> int:
        number = self._first_free
        while number < self.unit_count and not self._memories[number].is_removed:
            number += 1
        if number == self._unit_room:
            self._unit_room = 2 * self._unit_room + 64
            self.units = resized(self.units, self._unit_room)
            self._memories = resized(self._memories, self._unit_room)
            self._place_of = resized(self._place_of, self._unit_room)
            self._order = resized(self._order, self._unit_room)
            self._along = resized(self._along, self._unit_room)
            self._beside = resized(self._beside, self._unit_room)
        self._first_free = number + 1
        self.unit_count = max(self.unit_count, number + 1)
        return number

    def _check_number(self, number: int) -> None:
        if not 0 <= number < self.unit_count or self._memories[number].is_removed:
            raise ValueError("No unit has that number. It was never added, or was removed.")


def reset_unit(unit: Unit, memory: _Memory) -> None:
    unit.target = NOBODY
    unit.cooldown = 0.0
    unit.hit = 0.0
    unit.radius = 0.0
    unit.sight = 0.0
    unit.has_goal = False
    unit.goal_x = 0.0
    unit.goal_y = 0.0
    stand(unit)
    memory.is_removed = False
    memory.has_decided = False
    memory.last_shot = NOBODY
    memory.last_x = 0.0
    memory.last_y = 0.0
    memory.quiet_for = 0


def stand(unit: Unit) -> None:
    unit.fire_at = NOBODY
    unit.move_x = unit.x
    unit.move_y = unit.y


def check_unit(unit: Unit) -> None:
    if not abs(unit.x) + abs(unit.y) + abs(unit.goal_x) + abs(unit.goal_y) < math.inf:
        raise ValueError("A unit's place and goal should be finite numbers.")
    if not abs(unit.health) + abs(unit.full_health) + abs(unit.cooldown) < math.inf:
        raise ValueError("A unit's health, full health and cooldown should be finite numbers.")
    if not (0 <= unit.damage < math.inf and 0 <= unit.hit < math.inf):
        raise ValueError("A unit's damage and hit should be finite, and 0 or more.")
    if not (0 <= unit.attack_range < math.inf and 0 <= unit.speed < math.inf):
        raise ValueError("A unit's range and speed should be finite, and 0 or more.")
    if not (unit.radius >= 0 and unit.sight >= 0):
        raise ValueError("A unit's radius and sight should be 0 or more.")
