"""Share out one round of shots. This follows `micro.volley`."""

import math

from searoom.codegen.portable import ints
from searoom.micro import volley
from searoom.micro.export.library.attributes import Attributes
from searoom.micro.export.library.view import MAX_SEEN, NOBODY

WORTH_OF_DAMAGE = volley.WORTH_OF_DAMAGE
"Of foes that cannot be killed this round, one that would be left weak goes first."


class Volley(Attributes):
    def __init__(self) -> None:
        self._shooters = ints(MAX_SEEN)
        "The ready friends that the volley has given no foe yet."
        self._shooter_count = 0

    def _describe_shares(self) -> None:
        share = self._planned_target() if self._friends[0].in_range > 0 else NOBODY
        for column in range(self._foe_count):
            self._foes[column].my_share = float(column == share)

    def _planned_target(self) -> int:
        """The volley shares out the shots of all ready friends, so that foes die and no shot is \
wasted. Returns the foe that it gives to the asker, or NOBODY."""
        self._begin_volley()
        victim = self._next_victim()
        while victim != NOBODY:
            self._foes[victim].has_had_turn = True
            health = self.view[self._foes[victim].place].health
            while health > 0:
                row = self._take_shooter(victim)
                if row == 0:
                    return victim
                if row == NOBODY:
                    break
                health -= self.view[self._friends[row].place].hit
            victim = self._next_victim()
        return NOBODY

    def _begin_volley(self) -> None:
        self._shooter_count = 0
        for row in range(self._friend_count):
            if self._friends[row].in_range > 0:
                self._shooters[self._shooter_count] = row
                self._shooter_count += 1
        for column in range(self._foe_count):
            self._foes[column].has_had_turn = False

    def _next_victim(self) -> int:
        """Returns the weakest foe that the shooters can kill; of equals, the nearest to one."""
        victim = NOBODY
        can_kill = False
        least_left = math.inf
        least_gap = math.inf
        for column in range(self._foe_count):
            foe = self._foes[column]
            if foe.has_had_turn:
                continue
            damage = 0.0
            nearest = math.inf
            for rank in range(self._shooter_count):
                row = self._shooters[rank]
                shooter = self.view[self._friends[row].place]
                gap = self._gaps[row * self._foe_count + column]
                if gap < shooter.attack_range:
                    damage += shooter.hit
                    nearest = min(nearest, gap)
            if damage == 0:
                foe.has_had_turn = True
                continue
            health = self.view[foe.place].health
            dies = damage >= health
            left = health - WORTH_OF_DAMAGE * min(damage, health)
            is_weaker = left < least_left or (left == least_left and nearest < least_gap)
            if is_weaker if dies == can_kill else dies:
                victim = column
                can_kill = dies
                least_left = left
                least_gap = nearest
        return victim

    def _take_shooter(self, column: int) -> int:
        """Takes the one with the fewest other foes to choose from; of equals, the nearest."""
        best = NOBODY
        fewest = MAX_SEEN
        least = math.inf
        for rank in range(self._shooter_count):
            ally = self._friends[self._shooters[rank]]
            gap = self._gaps[self._shooters[rank] * self._foe_count + column]
            is_better = ally.in_range < fewest or (ally.in_range == fewest and gap < least)
            if is_better and gap < self.view[ally.place].attack_range:
                best = rank
                fewest = ally.in_range
                least = gap
        if best == NOBODY:
            return NOBODY
        row = self._shooters[best]
        self._shooter_count -= 1
        for rank in range(best, self._shooter_count):
            self._shooters[rank] = self._shooters[rank + 1]
        return row
