"""What units know when they decide. A game fills this in, and `decide` reads it.

Each deciding unit, or *asker*, has a view of its own: itself, and then those that it sees.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.jit import Records, new_records

# The most units in one view, and the most askers that decide in one call.
MAX_SEEN, MAX_ASKERS = 64, 32
NOBODY = -1


class Unit:
    """A unit as one asker sees it. Lengths are in the game's units, and times in seconds."""

    x: float
    y: float
    is_foe: bool
    can_be_hit: bool  # by the asker, from where it stands
    health: float
    full_health: float
    damage: float  # each second
    hit: float  # the damage that it does before the next decision, if it fires
    range: float
    cooldown: float  # until its next hit could land
    target: int  # its place in the same view, or NOBODY
    # A game without least ranges, arcs or splash leaves the rest at 0.
    min_range: float
    splash: float  # the foes within this of its target are hit too
    arc_limit: float  # as a `Capability` has
    heading_x: float  # the middle of its arc, as a unit vector
    heading_y: float


class Asker:
    first: int  # its view is `units[first:stop]`
    stop: int
    stride: float  # how far it moves in `look_ahead`
    last_x: float  # the direction of its last move; 0 if it stood
    last_y: float
    quiet: int  # decisions since it last saw a foe, or since the game began


class Move:
    """A place that an asker may go to. Its first is where it stands."""

    x: float
    y: float
    room: float  # the distance to the nearest wall
    to_goal: float
    to_home: float  # a place to fall back on, the same for all friends


class Situation(NamedTuple):
    units: Records[Unit]
    askers: Records[Asker]
    moves: Records[Move]  # asker n's begin at n × `move_count`
    move_count: int
    look_ahead: float  # the seconds from one decision to the next


class Choice:
    """What an asker decided. Units are named by their places in its view."""

    move: int  # 0 if it stays or fires
    target: int  # the best of its foes, or NOBODY
    shot: int  # the best of those that it can hit, or NOBODY
    bonus: float  # what firing at that one adds to standing still
    fires: bool


def new_situation(move_count: int, look_ahead: float) -> Situation:
    return Situation(
        new_records(Unit, MAX_ASKERS * MAX_SEEN),
        new_records(Asker, MAX_ASKERS),
        new_records(Move, MAX_ASKERS * move_count),
        move_count,
        float(look_ahead),
    )


Floats = NDArray[np.float64]
