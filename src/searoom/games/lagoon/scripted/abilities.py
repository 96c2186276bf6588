"""When and where the scripted player uses abilities."""

import numpy as np

from searoom.games.lagoon.scripted.turn import Turn
from searoom.games.lagoon.scripted.waters import Floats, Mask, distances

# An ability is used when it would have its whole effect on this many ships, or blind as many guns.
ENOUGH = 1.3
UNARMED = 0.3  # what a building with no gun counts as, in ships
# It aims at where things will be after this share of the ability's time.
LEAD = 0.25
# Guns count as firing on a ship when it is this near to their range.
CLOSING = 2.0


def use_abilities(turn: Turn) -> None:
    cooldowns = turn.view.cooldowns
    for ability in turn.kinds.abilities:
        if turn.unlocked[ability] and cooldowns is not None and cooldowns[ability] <= 0:
            casters = turn.makers(ability)
            if casters.any():
                _aim(turn, ability, casters)


def _aim(turn: Turn, ability: int, casters: Mask) -> None:
    """Try a circle on the middle of each thing's neighbours, and use the best if it is enough."""
    row, gains = turn.kinds.table[ability], _gains(turn, ability)
    if gains[gains > 0].sum() < ENOUGH:
        return
    counts = gains != 0
    things, gains = turn.things.compress(counts), gains[counts]
    headings = np.column_stack([things["heading_x"], things["heading_y"]])
    places = turn.places[counts] + headings * (things["speed"] * row["duration"] * LEAD)[:, None]
    weights = (distances(places[gains > 0], places) < row["radius"]) * np.maximum(gains, 0)
    centres = (weights[:, :, None] * places).sum(axis=1) / weights.sum(axis=1)[:, None]
    ranges = distances(centres, turn.places[casters])
    totals = ((distances(centres, places) < row["radius"]) * gains).sum(axis=1)
    totals *= ranges.min(axis=1) < row["range"]
    best = totals.argmax()
    if totals[best] >= ENOUGH and turn.pay(ability):
        turn.orders.use(int(casters.nonzero()[0][ranges[best].argmin()]), ability, centres[best])


def _gains(turn: Turn, ability: int) -> Floats:
    """Return what it is worth to have each thing in the circle."""
    row, health = turn.kinds.table[ability], turn.things["health"]
    ships, in_view = turn.own & turn.is_ship, ~turn.things["hidden"]
    gains = np.zeros(len(health))
    if row["damage"][0]:
        gains += (
            turn.enemy * in_view * np.where(turn.guns | turn.is_ship, 1, UNARMED * turn.is_building)
        )
    if repair := row["repair"] * row["duration"]:
        gains += ships * np.minimum((turn.kinds.health[turn.kind] - health) / repair, 1)
    if row["hides"] and (guns := turn.guns & in_view).any():
        reaches = ships & (turn.distances[guns] < turn.things["range"][guns, None] + CLOSING)
        exposed, firing = reaches.any(axis=0), np.count_nonzero(reaches.any(axis=1))
        # Smoke hides the enemy's ships too.
        gains += (1.0 * exposed - guns) * firing / max(np.count_nonzero(exposed), 1)
    return gains
