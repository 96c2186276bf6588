"""What the formulas can read of a view. This follows `micro.attributes`.

Fields are pruned by name, so none that a formula may leave unread has a public record's name.
"""

import math

from searoom.codegen.portable import Record, floats, records
from searoom.micro import attributes
from searoom.micro.attributes import within_one
from searoom.micro.export.library.view import LEEWAY, MAX_SEEN, NOBODY, Views

LONG_QUIET = attributes.LONG_QUIET
"After this many decisions with no foe in sight, it is as quiet as it can be."


class _Asker(Record):
    """The state of the unit that decides. Lengths are in its strides."""

    reach: float
    "Its range."
    hurt: float
    "The share of its health that is lost."
    under_fire: float
    "The share of its health that those who aim at it take in two decisions."
    reloading: float
    "The time until it can fire, up to 1 at two decisions."
    unready: float
    outranges: float
    "Its range less the nearest foe's, over two strides."
    in_front: float
    "How much nearer it is to having a foe in range than its friends are."
    line: float
    "How far from the foes it would stand level with its friends."
    odds: float
    "The strength of the foes, from 0 to 2, where 1 is even."
    exposed: float
    "The share of its health that those who have it in range could take in two decisions."
    friends_engaged: float
    "The share of its friends that have a foe in range."
    no_foe: float
    quiet: float


class _Friend(Record):
    """The asker, or a friend in its view. x and y are in strides from the asker."""

    place: int
    x: float
    y: float
    margin: float
    "How far it is from having a foe in range, in the game's units."
    in_range: int
    "How many foes it could fire at now."


class _Foe(Record):
    """A foe in view. Lengths are in the asker's strides, and x and y are from the asker."""

    place: int
    x: float
    y: float
    game_x: float
    game_y: float
    reach: float
    "Its range."
    relative_health: float
    "As a multiple of the mean in view, as is its firepower."
    firepower: float
    under_fire: float
    aims_at_me: float
    "Its firepower, if it does."
    my_last_target: float
    covered: float
    "The share of its health that ready friends could take now."
    can_be_killed: float
    "By them and the asker."
    overkill: float
    "The ready friends that are nearer to it could kill it alone."
    my_share: float
    "The volley gives it to the asker."
    has_had_turn: bool
    "In the volley."


class Attributes(Views):
    def __init__(self) -> None:
        self._asker = _Asker()
        self._friends = records(_Friend, MAX_SEEN)
        self._friend_count = 0
        self._foes = records(_Foe, MAX_SEEN)
        self._foe_count = 0
        self._gaps = floats(MAX_SEEN * MAX_SEEN // 4)
        """From each friend to each foe, in the game's units: a row for each friend. Past the \
asker's row, a gap that is out of range may stand as infinite."""
        self._incoming = floats(MAX_SEEN)
        "By place in the view."
        self._centre_x = 0.0
        "Of the asker's friends."
        self._centre_y = 0.0

    def _describe_view(self) -> None:
        self._split_view()
        self._measure_gaps()
        self._measure_fire()
        self._describe_foes()
        self._describe_cover()
        self._describe_asker()
        self._describe_front()
        self._describe_odds()
        self._find_centre()

    def _split_view(self) -> None:
        me = self.view[0]
        self._friend_count = 0
        self._foe_count = 0
        for place in range(self.seen_count):
            seen = self.view[place]
            if seen.is_foe:
                foe = self._foes[self._foe_count]
                self._foe_count += 1
                foe.place = place
                foe.game_x = seen.x
                foe.game_y = seen.y
                foe.x = (seen.x - me.x) / self._stride
                foe.y = (seen.y - me.y) / self._stride
            else:
                ally = self._friends[self._friend_count]
                self._friend_count += 1
                ally.place = place
                ally.x = (seen.x - me.x) / self._stride
                ally.y = (seen.y - me.y) / self._stride

    def _measure_gaps(self) -> None:
        count = self._foe_count
        for row in range(self._friend_count):
            ally = self._friends[row]
            seen = self.view[ally.place]
            limit = seen.attack_range * seen.attack_range * LEEWAY if row > 0 else math.inf
            least = math.inf
            in_range = 0
            for column in range(count):
                foe = self._foes[column]
                right = foe.game_x - seen.x
                down = foe.game_y - seen.y
                square = right * right + down * down
                least = min(least, square)
                gap = math.sqrt(square) if square <= limit else math.inf
                self._gaps[row * count + column] = gap
                if gap < seen.attack_range:
                    in_range += 1
            ally.margin = math.sqrt(least) - seen.attack_range
            ally.in_range = in_range if seen.cooldown <= self.look_ahead else 0

    def _measure_fire(self) -> None:
        for place in range(self.seen_count):
            self._incoming[place] = 0.0
        for place in range(1, self.seen_count):
            seen = self.view[place]
            if seen.target != NOBODY:
                share = 2 * self.look_ahead * seen.damage / self.view[seen.target].health
                self._incoming[seen.target] += share

    def _describe_foes(self) -> None:
        usual_health = 0.0
        usual_damage = 0.0
        for place in range(self.seen_count):
            usual_health += self.view[place].full_health / self.seen_count
            usual_damage += self.view[place].damage / self.seen_count
        for column in range(self._foe_count):
            foe = self._foes[column]
            seen = self.view[foe.place]
            foe.reach = seen.attack_range / self._stride
            foe.relative_health = seen.health / usual_health
            foe.firepower = seen.damage / usual_damage if seen.damage > 0 else 0.0
            foe.under_fire = min(self._incoming[foe.place], 1.5)
            foe.aims_at_me = foe.firepower if seen.target == 0 else 0.0
            foe.my_last_target = float(self.view[0].target == foe.place)

    def _describe_cover(self) -> None:
        count = self._foe_count
        for column in range(count):
            ready = 0.0
            nearer = 0.0
            for row in range(1, self._friend_count):
                ally = self._friends[row]
                if ally.in_range > 0:
                    gap = self._gaps[row * count + column]
                    shooter = self.view[ally.place]
                    if gap < shooter.attack_range:
                        ready += shooter.hit
                        if gap < self._gaps[column]:
                            nearer += shooter.hit
            foe = self._foes[column]
            health = self.view[foe.place].health
            foe.covered = min(ready / health, 1.0)
            foe.can_be_killed = float(ready + self.view[0].hit >= health)
            foe.overkill = float(nearer >= health)

    def _describe_asker(self) -> None:
        me = self.view[0]
        asker = self._asker
        asker.reach = me.attack_range / self._stride
        asker.hurt = 1 - me.health / me.full_health
        asker.under_fire = min(self._incoming[0], 1.5)
        asker.reloading = min(me.cooldown / (2 * self.look_ahead), 1.0)
        asker.unready = float(me.cooldown > self.look_ahead)
        asker.no_foe = float(self._foe_count == 0)
        asker.quiet = min(self._quiet / LONG_QUIET, 1.0)

    def _describe_front(self) -> None:
        asker = self._asker
        asker.outranges = 0.0
        asker.in_front = 0.0
        asker.line = 0.0
        asker.friends_engaged = 0.0
        if self._foe_count > 0:
            total = 0.0
            engaged = 0
            for row in range(1, self._friend_count):
                margin = self._friends[row].margin
                total += margin
                if margin < 0:
                    engaged += 1
            count = self._friend_count - 1
            usual = total / count if count > 0 else self._friends[0].margin
            own_range = self.view[0].attack_range
            nearest = self.view[self._nearest_place()]
            asker.outranges = within_one((own_range - nearest.attack_range) / (2 * self._stride))
            asker.in_front = within_one((usual - self._friends[0].margin) / self._stride)
            asker.line = (own_range + usual) / self._stride
            asker.friends_engaged = engaged / count if count > 0 else 0.0

    def _nearest_place(self) -> int:
        nearest = 0
        for column in range(1, self._foe_count):
            if self._gaps[column] < self._gaps[nearest]:
                nearest = column
        return self._foes[nearest].place

    def _describe_odds(self) -> None:
        ours = 0.0
        theirs = 0.0
        reaching = 0.0
        for row in range(self._friend_count):
            seen = self.view[self._friends[row].place]
            ours += seen.health * seen.damage
        for column in range(self._foe_count):
            seen = self.view[self._foes[column].place]
            theirs += seen.health * seen.damage
            if self._gaps[column] < seen.attack_range:
                reaching += seen.damage
        self._asker.odds = 2 * theirs / (theirs + ours) if theirs > 0 else 0.0
        self._asker.exposed = min(2 * self.look_ahead * reaching / self.view[0].health, 2.0)

    def _find_centre(self) -> None:
        x = 0.0
        y = 0.0
        for row in range(1, self._friend_count):
            x += self._friends[row].x
            y += self._friends[row].y
        self._centre_x = x / max(self._friend_count - 1, 1)
        self._centre_y = y / max(self._friend_count - 1, 1)
