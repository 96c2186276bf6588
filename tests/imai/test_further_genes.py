"""What each of the genes for games like microRTS does, on one staged view."""

import numpy as np
import pytest

from searoom.arena import orders

from turns import ARCHER, BARRACKS, BOLD, HALL, MINE, SOLDIER, goal, tile_game, turn

# With no nerve, any enemy that could come within the warning presses it.
PRESSED = {"warning": 45, "nerve": 0}
WANTS_BARRACKS = {**BOLD, "technology": 4, "economy": 0}
SMALL = 1 / 3


def decision_on(view, **genes):
    return turn(view, **genes)[1]


def is_attacking(view, **genes):
    return any(it.chosen for it in decision_on(view, **genes).goals if it.task == "attack")


def mines_worked(view, **genes):
    given, _ = turn(view, **genes)
    return sorted(given["target"][given["action"] == orders.GATHER].tolist())


def crew(**genes):
    return len(mines_worked(tile_game((2, 0), stock=0.0, scale=SMALL), **genes))


def test_supply_is_how_much_income_it_staffs_the_mines_for():
    assert [crew(supply=supply, crowding=3) for supply in (0.2, 3)] == [1, 2]


def test_siege_supply_takes_its_place_only_while_it_is_pressed():
    assert crew(supply=0.2, siege_supply=3, crowding=3) == 1
    assert crew(supply=0.2, siege_supply=3, crowding=3, **PRESSED) == 2
    assert crew(supply=3, siege_supply=0.2, crowding=3, **PRESSED) == 1


def test_crowding_is_how_many_gatherers_a_mine_has_room_for():
    assert [crew(supply=3, crowding=crowding) for crowding in (1, 3)] == [1, 2]


def test_haul_rules_out_a_distant_mine():
    view, near, far = tile_game((2, 0), stock=0.0, scale=SMALL), 3, 6
    assert mines_worked(view, supply=3, crowding=1, haul=0) == [near, far]
    assert mines_worked(view, supply=3, crowding=1, haul=0.5) == [near]


@pytest.mark.parametrize(
    ("expansion", "hall_at", "stores"), [(4, (0, 13), 1), (0, (0, 13), 0), (4, (2, 2), 0)]
)
def test_expansion_builds_a_store_by_a_mine_whose_haul_is_long(expansion, hall_at, stores):
    view = tile_game(hall_at, reach=99, scale=SMALL)
    given, _ = turn(view, expansion=expansion, economy=0, industry=0, **{"capture.fear": 0.5})
    built = given[(given["action"] == orders.BUILD) & (given["kind"] == HALL)]
    assert [np.hypot(*at) < 4 for at in built[["x", "y"]].tolist()] == [True] * stores


def test_militia_scales_the_benefit_of_a_gatherer_as_a_fighter_and_no_soldiers():
    low, high = (decision_on(tile_game(), militia=militia, economy=0) for militia in (0.3, 1.2))
    assert goal(high, "train worker").benefit == pytest.approx(
        4 * goal(low, "train worker").benefit, rel=1e-3
    )
    assert goal(high, "train soldier").benefit == goal(low, "train soldier").benefit


@pytest.mark.parametrize(
    ("own", "enemy", "outranging", "attacks"),
    [(ARCHER, SOLDIER, 0, False), (ARCHER, SOLDIER, 6, True), (SOLDIER, ARCHER, 6, False)],
)
def test_outranging_takes_on_greater_numbers_with_longer_guns(own, enemy, outranging, attacks):
    armies = [*[(own, 0, 5, 5)] * 3, *[(enemy, 1, 12, 11)] * 4]
    view = tile_game(more=armies, archers=True, scale=SMALL)
    assert is_attacking(view, outranging=outranging) == attacks


def test_variety_puts_it_off_the_kind_that_its_army_is_full_of():
    view = tile_game(more=[(BARRACKS, 0, 6, 2), (SOLDIER, 0, 5, 5)], archers=True)
    plain, varied = (decision_on(view, variety=variety) for variety in (0, 3))
    assert goal(varied, "train soldier").benefit == pytest.approx(
        goal(plain, "train soldier").benefit / 4, rel=1e-3
    )
    assert goal(varied, "train archer").benefit == goal(plain, "train archer").benefit


@pytest.mark.parametrize(("foresight", "trains"), [(0, True), (1, False)])
def test_foresight_saves_for_what_a_producer_under_way_will_make(foresight, trains):
    view = tile_game(more=[(BARRACKS, 0, 6, 2, {"progress": 0.5})], stock=2.0)
    given, _ = turn(view, foresight=foresight, standards=1, economy=0)
    assert (orders.TRAIN in given["action"]) == trains


@pytest.mark.parametrize(("warning", "builds"), [(5, True), (40, False)])
def test_warning_puts_off_building_while_the_enemy_could_come_within_it(warning, builds):
    given, _ = turn(tile_game(stock=5.5, scale=SMALL), **WANTS_BARRACKS, warning=warning, nerve=1)
    assert (orders.BUILD in given["action"]) == builds


@pytest.mark.parametrize(("nerve", "builds"), [(1, False), (3, True)])
def test_nerve_lets_it_go_on_building_under_a_threat(nerve, builds):
    given, _ = turn(tile_game(stock=5.5, scale=SMALL), **WANTS_BARRACKS, warning=30, nerve=nerve)
    assert (orders.BUILD in given["action"]) == builds


@pytest.mark.parametrize(("sally", "post"), [(0, (3, 3)), (0.5, (5, 3)), (1, (7, 3))])
def test_sally_moves_a_defence_toward_the_nearest_enemy(sally, post):
    decision = decision_on(tile_game(more=[(SOLDIER, 1, 7, 3)]), sally=sally)
    assert goal(decision, "defend hall").point == post


@pytest.mark.parametrize(
    ("daring", "time", "attacks"), [(1, 295, True), (1, 0, False), (0, 295, False)]
)
def test_daring_attacks_against_the_odds_as_time_runs_out(daring, time, attacks):
    view = tile_game(more=[(SOLDIER, 0, 5, 5), *[(SOLDIER, 1, 12, 11)] * 2], time=time, scale=SMALL)
    assert is_attacking(view, daring=daring) == attacks


@pytest.mark.parametrize(
    ("seclusion", "wall", "builds"), [(0, 16, False), (1, 15, False), (1, 16, True)]
)
def test_seclusion_ignores_a_threat_from_behind_a_whole_wall_of_deposits(seclusion, wall, builds):
    view = tile_game(stock=5.5, scale=SMALL, more=[(MINE, -1, 9, y) for y in range(wall)])
    given, _ = turn(view, **WANTS_BARRACKS, warning=40, nerve=1, seclusion=seclusion)
    assert (orders.BUILD in given["action"]) == builds


@pytest.mark.parametrize(("seclusion", "kind"), [(0, SOLDIER), (1, ARCHER)])
def test_seclusion_buys_the_longest_guns(seclusion, kind):
    more = [(BARRACKS, 0, 5, 2), *((MINE, -1, 9, y) for y in range(16))]
    view = tile_game(stock=2.0, scale=SMALL, archers=True, more=[*more, (ARCHER, 0, 5, 5)])
    genes = {**BOLD, "economy": 0, "militia": 0.1, "variety": 4, "seclusion": seclusion}
    given, _ = turn(view, **genes)
    assert given["kind"][given["action"] == orders.TRAIN].tolist() == [kind]
