"""When and where the scripted player uses abilities. Gains are in points of health."""

import numpy as np

from searoom.arena.catalogue import ABILITY, BUILDING, UNIT
from searoom.games.lagoon.scripted.turn import Turn
from searoom.games.lagoon.scripted.waters import Floats, distances

# Damage or repair is used when it would have its full effect on this many things.
ENOUGH_TARGETS = 2.0
# Smoke is used when the guns that it would blind have this share of the caster's strength.
ENOUGH_FIRE = 1.0


def use_abilities(turn: Turn) -> None:
    cooldowns = turn.view.cooldowns
    if cooldowns is None:
        return
    ready = (turn.kinds["role"] == ABILITY) & turn.allowed & (cooldowns <= 0)
    for ability in np.flatnonzero(ready).tolist():
        casters = turn.makers(ability)
        if casters.any() and (gains := _gains(turn, ability, casters)).clip(0).sum() >= 1:
            _aim(turn, ability, casters, gains)


def _gains(turn: Turn, ability: int, casters: Floats) -> Floats:
    """Return what it is worth to have each thing in the circle. A sum of 1 is worth a use."""
    row, health = turn.kinds[ability], turn.things["health"]
    targets = turn.enemy & ~turn.things["hidden"] & (turn.role <= BUILDING)
    ships = turn.own & (turn.role == UNIT)
    gains = np.zeros(len(health))
    if damage := row["damage"].max() * row["duration"]:
        weights = np.where(turn.guns, 1.0, 0.3)
        gains += targets * weights * np.minimum(health / damage + 0.2, 1) / ENOUGH_TARGETS
    if repair := row["repair"] * row["duration"]:
        missing = turn.kinds["health"][turn.kind] - health
        gains += ships * np.minimum(missing / repair, 1) / ENOUGH_TARGETS
    guns = targets & turn.guns
    if row["hides"] and guns.any():
        # Smoke hides the enemy's ships too.
        reaches = turn.distances[:, guns] < turn.things["range"][guns] + 2
        fire = turn.strength[guns][reaches[ships].any(axis=0)].sum()
        exposed = ships & reaches.any(axis=1)
        enough = ENOUGH_FIRE * max(turn.strength[casters].max(), 1e-9)
        gains += (1.0 * exposed - guns) * fire / enough / max(exposed.sum(), 1)
    return gains


def _aim(turn: Turn, ability: int, casters: Floats, gains: Floats) -> None:
    """Try a circle on each thing that counts, where that will be a third of the way through."""
    row, things = turn.kinds[ability], turn.things[gains != 0]
    gains, places = gains[gains != 0], turn.places[gains != 0]
    travel = things["speed"] * row["duration"] * LEAD
    places = places + np.column_stack([things["heading_x"], things["heading_y"]]) * travel[:, None]
    near = distances(places, places) < row["radius"]
    weights = near * gains.clip(0)
    centres = (weights[:, :, None] * places).sum(axis=1)[gains > 0] / weights.sum(axis=1)[
        gains > 0, None
    ]
    totals = ((distances(centres, places) < row["radius"]) * gains).sum(axis=1)
    ranges = distances(centres, turn.places[casters])
    totals *= ranges.min(axis=1) < row["range"]
    best = int(totals.argmax())
    if totals[best] >= 1 and turn.pay(ability):
        caster = int(np.flatnonzero(casters)[ranges[best].argmin()])
        turn.orders.use(caster, ability, centres[best])


LEAD = 0.25
