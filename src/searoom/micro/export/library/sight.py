"""Fill a unit's view from the game's units. This follows `micro.fighters`."""

import math

from searoom.codegen.portable import floats, ints
from searoom.micro import fighters
from searoom.micro.export.library.units import Unit, Units, check_unit, stand
from searoom.micro.export.library.view import LEEWAY, NOBODY, Views, length

MAX_OF_SIDE = fighters.MAX_OF_SIDE
"A unit sees the nearest so many friends, and as many foes."
SIGHT = fighters.SIGHT
USUAL_CLOSING = fighters.CLOSING
FRIENDS = 0
FOES = 1
BUILDINGS = 2
"A foe with neither speed nor damage is seen only if no other is."


class Sight(Units, Views):
    def __init__(self) -> None:
        self.closing = USUAL_CLOSING
        "A unit may choose to fire from this many strides beyond its range, and then closes in."
        self._order_count = 0
        self._near = ints(3 * MAX_OF_SIDE)
        "The nearest friends, foes and buildings, each in order."
        self._near_distance = floats(3 * MAX_OF_SIDE)
        self._near_count = ints(3)

    def _sight_of(self, unit: Unit) -> float:
        if unit.sight > 0:
            return unit.sight
        return SIGHT * self.longest_range + unit.speed * self.look_ahead

    def _sort_units(self, x: float, y: float, reach: float) -> None:
        """Sorts the living that may be within reach of a place, along their longer axis."""
        self._list_units(x, y, reach)
        count = self._order_count
        is_wide = self._is_wide()
        for rank in range(count):
            unit = self.units[self._order[rank]]
            self._along[rank] = unit.x if is_wide else unit.y
        "Shell's sort needs no memory."
        step = count
        while step > 1:
            step = step // 3 + 1
            for rank in range(step, count):
                self._sort_in(rank, step)
        for rank in range(count):
            unit = self.units[self._order[rank]]
            self._beside[rank] = unit.y if is_wide else unit.x

    def _list_units(self, x: float, y: float, reach: float) -> None:
        self._order_count = 0
        for number in range(self.unit_count):
            unit = self.units[number]
            if unit.health <= 0:
                stand(unit)
            elif not (abs(unit.x - x) > reach or abs(unit.y - y) > reach):
                check_unit(unit)
                self._check_target(number)
                self._order[self._order_count] = number
                self._order_count += 1

    def _is_wide(self) -> bool:
        left = math.inf
        top = math.inf
        right = -math.inf
        bottom = -math.inf
        for rank in range(self._order_count):
            unit = self.units[self._order[rank]]
            left = min(left, unit.x)
            top = min(top, unit.y)
            right = max(right, unit.x)
            bottom = max(bottom, unit.y)
        return right - left >= bottom - top

    def _check_target(self, number: int) -> None:
        if self._memories[number].is_removed:
            raise ValueError("A unit that was removed has been given health. Add a new one.")
        if not NOBODY <= self.units[number].target < self.unit_count:
            raise ValueError("A unit's target should be another's number, or NOBODY.")

    def _sort_in(self, rank: int, step: int) -> None:
        number = self._order[rank]
        along = self._along[rank]
        while rank >= step and self._along[rank - step] > along:
            self._order[rank] = self._order[rank - step]
            self._along[rank] = self._along[rank - step]
            rank -= step
        self._order[rank] = number
        self._along[rank] = along

    def _find_near(self, own_rank: int) -> None:
        """Scans forward and then back, until that axis alone is too far."""
        me = self.units[self._order[own_rank]]
        reach = self._sight_of(me)
        for group in range(3):
            self._near_count[group] = 0
        own_along = self._along[own_rank]
        own_beside = self._beside[own_rank]
        limit = reach * reach * LEEWAY
        for turn in range(2):
            direction = 1 - 2 * turn
            stop = self._order_count if turn == 0 else -1
            rank = own_rank + direction
            while rank != stop:
                along = self._along[rank] - own_along
                beside = self._beside[rank] - own_beside
                if along * along > limit:
                    break
                if along * along + beside * beside <= limit:
                    self._notice(me, self._order[rank], reach)
                rank += direction

    def _notice(self, me: Unit, number: int, reach: float) -> None:
        other = self.units[number]
        distance = length(other.x - me.x, other.y - me.y)
        takes_part = other.speed > 0 or other.damage > 0
        if distance <= reach and other.side != me.side:
            self._keep_nearest(FOES if takes_part else BUILDINGS, number, distance)
        elif distance <= reach and takes_part:
            self._keep_nearest(FRIENDS, number, distance)

    def _keep_nearest(self, group: int, number: int, distance: float) -> None:
        """Of two that are as near, the lower number comes first."""
        first = group * MAX_OF_SIDE
        stop = first + MAX_OF_SIDE
        index = first + self._near_count[group]
        while index > first:
            before = self._near_distance[index - 1]
            if before < distance or (before == distance and self._near[index - 1] < number):
                break
            if index < stop:
                self._near[index] = self._near[index - 1]
                self._near_distance[index] = before
            index -= 1
        if index < stop:
            self._near[index] = number
            self._near_distance[index] = distance
            if self._near_count[group] < MAX_OF_SIDE:
                self._near_count[group] += 1

    def _fill_view(self, number: int) -> None:
        me = self.units[number]
        memory = self._memories[number]
        stride = me.speed * self.look_ahead
        self.begin_view(stride, memory.last_x, memory.last_y, memory.quiet_for)
        self._show(number, False, False)
        for index in range(self._near_count[FRIENDS]):
            self._show(self._near[index], False, False)
        group = FOES if self._near_count[FOES] > 0 else BUILDINGS
        for index in range(group * MAX_OF_SIDE, group * MAX_OF_SIDE + self._near_count[group]):
            reach = me.attack_range + self.units[self._near[index]].radius + self.closing * stride
            self._show(self._near[index], True, self._near_distance[index] <= reach)
        if memory.has_decided:
            self.view[0].target = memory.last_shot
        for place in range(self.seen_count):
            seen = self.view[place]
            if seen.target != NOBODY:
                seen.target = self._place_of[seen.target]
        for place in range(self.seen_count):
            self._place_of[self.view[place].unit] = NOBODY

    def _show(self, number: int, is_foe: bool, can_be_hit: bool) -> None:
        """Adds a unit to the view. Its target is still by the game's numbers."""
        unit = self.units[number]
        seen = self.view[self.seen_count]
        self._place_of[number] = self.seen_count
        self.seen_count += 1
        seen.unit = number
        seen.x = unit.x
        seen.y = unit.y
        seen.is_foe = is_foe
        seen.can_be_hit = can_be_hit
        seen.health = unit.health
        seen.full_health = max(unit.full_health, unit.health)
        seen.damage = unit.damage
        seen.hit = unit.hit if unit.hit > 0 else unit.damage * self.look_ahead
        seen.attack_range = unit.attack_range
        seen.cooldown = max(unit.cooldown, 0.0)
        seen.target = unit.target
        seen.score = 0.0

    def _nearest_foe(self, number: int) -> int:
        """Returns the unit itself if it has no foe."""
        if self._near_count[FOES] > 0 and self._near_count[BUILDINGS] == 0:
            return self._near[FOES * MAX_OF_SIDE]
        me = self.units[number]
        nearest = number
        least = math.inf
        for index in range(self.unit_count):
            other = self.units[index]
            if other.side != me.side and other.health > 0:
                right = other.x - me.x
                down = other.y - me.y
                if right * right + down * down < least:
                    nearest = index
                    least = right * right + down * down
        return nearest
