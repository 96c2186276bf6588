"""What `micro` is told of each boat before a flag game."""

from typing import Any

import numpy as np

from searoom.games.flag.scenario import Scenario
from searoom.games.flag.state import ATTACKERS, DEFENDERS
from searoom.games.sea.weapons import arc_limit
from searoom.jit import record_dtype

# The seconds in which a boat sails a stride. They are more than a decision's, as it turns slowly.
LOOK_AHEAD = 1.5
# Lengths are divided by the stride, and must not overflow.
LEAST_STRIDE = 1e-100


class Profile:
    """What a boat can do, as one side's pilots reckon it."""

    stride: float
    health: float  # when whole
    damage: float
    sighting: float  # the share of the stealth clock that it takes each second that it sees them
    min_range: float
    splash: float
    arc_limit: float
    on_land: bool
    fights: bool  # there is a point in its stopping to fire


def profiles_for(scenario: Scenario, seat: int) -> Any:
    """Return a `Profile` for each boat of both sides."""
    boats = [member.can for side in (ATTACKERS, DEFENDERS) for member in scenario.members(side)]
    profiles = np.zeros(len(boats), record_dtype(Profile))
    for field in ("health", "damage", "min_range", "splash", "on_land"):
        profiles[field] = [getattr(can, field) for can in boats]
    profiles["stride"] = [max(LOOK_AHEAD * can.speed, LEAST_STRIDE) for can in boats]
    profiles["arc_limit"] = [arc_limit(can.arc) for can in boats]
    profiles["fights"] = (profiles["damage"] > 0) | (not scenario.is_level)
    if seat == ATTACKERS and scenario.goal.stealth_seconds:
        profiles["sighting"][scenario.attackers.count :] = 1 / scenario.goal.stealth_seconds
    return profiles
