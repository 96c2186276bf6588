"""Set up small games of Lagoon, and staged fights."""

import functools
from pathlib import Path

import numpy as np

from searoom.arena.match import PlayerFactory
from searoom.arena.orders import Orders
from searoom.games.lagoon.game import LagoonGame
from searoom.games.lagoon.match import LagoonMatch
from searoom.games.lagoon.state import LIVE, SHIPS, new_war
from searoom.imai.genome import Genome
from searoom.imai.player import Imai
from searoom.imai.state import Force
from searoom.imai.strength import join, ratio_of_strength
from searoom.jit import columns, new_records

FLEET = ("scout", "assault", "frigate", "cruiser", "destroyer")


def lagoon(**keys):
    table = {"game": "lagoon", "size": (120, 60), "bases": [(3, 3), (116, 56)], **keys}
    return LagoonGame.load(table, Path("staged.toml"))


@functools.cache
def open_sea():
    return lagoon()


def imai(**genes):
    return PlayerFactory("staged", functools.partial(Imai, Genome(genes)))


def with_fleets(game, blue, red, seed=0, places=((50, 30), (69, 29))):
    """Begin a game in which each side has these ships, by name, near a place."""
    rows, names = [], game.catalogue.names
    for seat, fleet in enumerate((blue, red)):
        base = game.scenario.bases[seat]
        rows += [(seat, names.index(name), *base) for name in ("headquarters", *fleet)]
    rows += [row for row in game.opening.pieces.tolist() if row[0] < 0]
    opening = game.opening._replace(pieces=np.array(rows, float))
    match = LagoonMatch(new_war(game.rules, opening), opening, game.catalogue, seed, 0)
    random = np.random.default_rng(seed)
    for slot in match.war.lists[SHIPS, : match.war.status[0].ships]:
        ship = match.war.pieces[slot]
        spot = places[ship.side] + random.uniform(-2, 2, 2)
        ship.x, ship.y = ship.post_x, ship.post_y = ship.aim_x, ship.aim_y = spot
    match.advance(0)
    return match


def ships(match, seat):
    """Return places in the view."""
    war = match.war
    live = columns(war.pieces)[war.lists[LIVE, : war.status[0].live]]
    return np.flatnonzero(live["is_ship"] & (live["side"] == seat))


def tell(match, seat):
    """Return orders that the next `advance` carries out."""

    class Immediate(Orders):
        def _add(self, *arguments, **keywords):
            super()._add(*arguments, **keywords)
            match.give(seat, self)
            return self

    return Immediate(match.observe(seat))


def fight(match):
    """Send both fleets at each other until one is sunk. Return the winner."""
    while all(len(ships(match, seat)) for seat in (0, 1)) and not match.over:
        for seat in (0, 1):
            enemy = match.observe(seat).entities[ships(match, 1 - seat)]
            tell(match, seat).attack_move(
                ships(match, seat), (enemy["x"].mean(), enemy["y"].mean())
            )
        match.advance(50)
    return int(len(ships(match, 1)) > len(ships(match, 0)))


def ratio(match):
    forces, entities = new_records(Force, 2), match.observe(0).entities
    for seat in (0, 1):
        for ship in entities[ships(match, seat)]:
            join.py_func(forces[seat], int(ship["kind"]), 1.0, ship["health"])
    return ratio_of_strength(forces[0], forces[1], match.observe(0).catalogue.kinds, 0.0)


def worth(name, budget, game=None):
    """Return as many ships of a kind as the budget buys."""
    catalogue = (game or open_sea()).catalogue
    return [name] * round(budget / catalogue.kinds[catalogue.names.index(name)].value)


def random_fight(seed):
    """Return mixed, damaged fleets whose prices are within a third of each other."""
    random = np.random.default_rng(seed)
    budget, fleets = random.uniform(700, 3000), []
    for _ in range(2):
        kinds = random.choice(FLEET, random.integers(1, 4), replace=False)
        shares = random.dirichlet(np.ones(len(kinds))) * budget * random.uniform(0.85, 1.15)
        fleet = [
            ship for kind, share in zip(kinds, shares, strict=True) for ship in worth(kind, share)
        ]
        fleets.append(fleet or worth("assault", budget))
    match = with_fleets(open_sea(), *fleets, seed)
    for slot in match.war.lists[SHIPS, : match.war.status[0].ships]:
        match.war.pieces[slot].health *= random.uniform(0.5, 1)
    match.advance(0)
    return match
