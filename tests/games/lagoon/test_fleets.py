"""Fights, formations and finding the way."""

import itertools

import numpy as np
import pytest

from searoom.arena.match import play
from searoom.arena.registry import open_scenario
from searoom.games.sea.chart import water_grid
from searoom.jit import columns

from fleets import FLEET, fight, lagoon, open_sea, ships, tell, with_fleets, worth

MAPS = ["classic", "strait", "archipelago", "generated-1", "generated-2"]
SWARMS_WIN = {("scout", "destroyer"), ("assault", "destroyer")}


def places(match, seat=0):
    fleet = match.observe(seat).entities[ships(match, seat)]
    return np.column_stack([fleet["x"], fleet["y"]])


@pytest.mark.parametrize(("smaller", "bigger"), list(itertools.combinations(FLEET, 2)))
def test_at_equal_cost_bigger_ships_win_but_a_swarm_beats_the_biggest(smaller, bigger):
    fleets = worth(smaller, 1860), worth(bigger, 1860)
    winners = {fight(with_fleets(open_sea(), *fleets, seed)) for seed in range(5)}
    assert winners == {0 if (smaller, bigger) in SWARMS_WIN else 1}


def test_a_mixed_squad_keeps_together_and_its_ships_keep_clear():
    match = with_fleets(open_sea(), [*FLEET, *FLEET, *["scout"] * 6], [], places=((10, 30), (0, 0)))
    tell(match, 0).attack_move(ships(match, 0), (90, 30))
    match.advance(100)
    radii = columns(open_sea().catalogue.kinds)["radius"][
        match.observe(0).entities["kind"][ships(match, 0)]
    ]
    for _ in range(90):
        match.advance(10)
        gaps = np.hypot(*(places(match)[:, None] - places(match)).T) + 99 * np.eye(16)
        assert np.ptp(places(match), axis=0).max() < 18
        assert (gaps / (radii[:, None] + radii)).min() > 0.6
    assert np.hypot(*(places(match) - (90, 30)).T).max() < 9
    assert not match.observe(0).entities["busy"].any()


@pytest.mark.parametrize(("order", "passes"), [("move", True), ("attack_move", False)])
def test_an_attack_move_stops_to_fight_and_a_move_does_not(order, passes):
    game = lagoon(changes={"ships": {"frigate": {"health": 1e5}, "scout": {"health": 1e5}}})
    match = with_fleets(game, ["scout"], ["frigate"], places=((30, 30), (50, 30)))
    getattr(tell(match, 0), order)(ships(match, 0), (100, 30))
    match.advance(400)
    assert (places(match)[0, 0] > 95) == passes


def test_an_ordered_attack_hunts_down_its_target_past_a_better_one():
    match = with_fleets(open_sea(), ["cruiser"] * 2, ["scout", "assault"])
    tell(match, 0).attack(ships(match, 0), ships(match, 1)[0])
    while len(ships(match, 1)) == 2:
        match.advance(5)
    assert match.observe(0).entities["kind"][ships(match, 1)].tolist() == [1]


def test_a_squad_whose_target_sinks_at_once_stays_there():
    match = with_fleets(open_sea(), ["cruiser"] * 8, ["scout"], places=((50, 30), (52, 30)))
    tell(match, 0).attack(ships(match, 0), ships(match, 1)[0])
    match.advance(5)
    assert len(ships(match, 1)) == 0
    match.advance(300)
    assert np.hypot(*(places(match) - (52, 30)).T).max() < 10


def test_land_blocks_fire():
    land = [("." * 20 + "#" + "." * 19 if row else "." * 40) for row in range(30)]
    game = lagoon(land=land, size=None, bases=[(1, 1), (38, 28)])
    match = with_fleets(game, ["destroyer"], ["destroyer"], places=((17, 20), (23, 20)))
    match.advance(100)
    assert match.outcome["army_value"].tolist() == [[540, 540]]


@pytest.mark.parametrize("name", MAPS)
def test_a_fleet_reaches_any_place_and_is_never_on_land(name):
    scenario = open_scenario(f"lagoon/{name}").scenario
    calm = {"weapon": None}
    game = lagoon(
        land=scenario.land,
        size=None,
        bases=scenario.bases,
        time_limit=3600,
        changes={"buildings": {"headquarters": calm}, "ships": dict.fromkeys(FLEET, calm)},
    )
    water, random = water_grid(game.rules.chart), np.random.default_rng(0)
    match = with_fleets(game, FLEET * 3, [], places=np.array(scenario.bases))
    for goal in random.choice(np.argwhere(water)[:, ::-1], 12):
        tell(match, 0).move(ships(match, 0), goal)
        for _ in range(180):
            match.advance(10)
            assert water[tuple(np.floor(places(match) + 0.5).astype(int).T[::-1])].all()
            if np.hypot(*(places(match) - goal).T).max() < 9:
                break
        else:
            pytest.fail(f"stuck on the way to {goal}")


@pytest.mark.parametrize("name", MAPS)
def test_in_whole_games_no_ship_is_on_land_or_stuck(name):
    game = open_scenario(f"lagoon/{name}")
    match, water, still = game.start(1, 1), water_grid(game.rules.chart), {}

    def check(_):
        if match.war.status[0].tick % 10:
            return
        fleet = columns(match.war.pieces).view(np.recarray)
        fleet = fleet[fleet.alive & fleet.is_ship]
        assert water[np.floor(fleet.y + 0.5).astype(int), np.floor(fleet.x + 0.5).astype(int)].all()
        away = (np.hypot(fleet.x - fleet.post_x, fleet.y - fleet.post_y) > 6) & (fleet.target < 0)
        for id_, x, y, is_away in zip(fleet.id, fleet.x, fleet.y, away, strict=True):
            from_x, from_y, seconds = still.get(id_, (x, y, 0))
            is_stuck = is_away and np.hypot(x - from_x, y - from_y) < 1.5
            still[id_] = (from_x, from_y, seconds + 1) if is_stuck else (x, y, 0)
            assert seconds < 20

    play(match, [game.builtin_player(player, 0) for player in ("balanced", "defender")], check)
    assert len(still) > 40
