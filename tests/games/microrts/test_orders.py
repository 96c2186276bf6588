"""How orders are carried out, by our behaviours and by microRTS's own."""

import numpy as np
import pytest

from searoom.arena.match import PlayerFactory
from searoom.arena.orders import Orders

from tiles import against, tiles

BOTH = pytest.mark.parametrize("orders", ["ours", "stock"])
ECONOMY = """
$.......
$W.#....
.WB#....
........
.......b
"""


@BOTH
def test_gatherers_empty_the_whole_field_and_bring_it_home(orders):
    def give(orders, places):
        return orders.gather(places("worker"), places("resource", -1)[0])

    # The stock action ends with the deposits, so the last loads are not brought home.
    expected = 12 if orders == "ours" else 10
    assert against(tiles(ECONOMY, orders=orders), give)["harvested"].tolist() == [expected, 0]


@BOTH
def test_a_worker_walks_to_its_site_and_a_base_trains(orders):
    def give(orders, places):
        return orders.build(places("worker")[0], "barracks", (5, 1)).train(
            places("base")[0], "worker"
        )

    outcome = against(tiles(ECONOMY, orders=orders, resources=(6, 0)), give)
    assert outcome["made"][0, :4].tolist() == [0, 0, 1, 1]


@BOTH
def test_an_attack_move_goes_round_a_wall_and_destroys_what_it_finds(orders):
    game = tiles("L.#..... ..#..... ..#....b ........", orders=orders)
    assert against(game, lambda orders, places: orders.attack_move(0, (7, 2)))["winner"] == 0


def test_an_attack_keeps_to_its_target():
    game = tiles("H....... ........ .k.....b", cycles=140)
    outcome = against(game, lambda orders, places: orders.attack(0, places("base", 1)[0]))
    assert outcome["lost_value"][1] == 10


def test_what_cannot_be_done_is_counted_and_changes_nothing():
    def give(orders, places):
        worker, base = places("worker")[0], places("base")[0]
        orders.train(base, "light").train(worker, "worker").build(worker, "base", (4, 4))
        orders.build(worker, "barracks", (99, 0)).move(base, (0, 3)).attack(worker, base)
        table = orders.gather(worker, base).rally(base, (1, 1)).move(worker, (1, 3)).table()
        table["unit"][-1] = 10**6
        return table

    outcome = against(tiles(ECONOMY, cycles=300), give)
    assert (outcome["refused_orders"][0], outcome["made"].sum()) == (9, 0)


@pytest.mark.parametrize("seed", range(3))
def test_random_orders_never_crash(seed):
    class Babbler:
        def act(self, view):
            table = Orders(view).stop([np.argmax(view.entities["side"] == 0)] * 8).table()
            for field in ("action", "unit", "kind", "target", "x", "y"):
                table[field] = random.integers(-1, 9, len(table))
            table["x"][0] = np.nan
            return table

    random, game = np.random.default_rng(seed), tiles(ECONOMY, resources=(50, 5), cycles=1500)
    players = [PlayerFactory("babbler", Babbler), game.builtin_player("microrts/Passive", 1)]
    outcome = game.play(players, np.zeros(1, np.uint64), 0)[0]
    assert 0 < outcome["refused_orders"][0] < 8 * outcome["seconds"]


def test_timing_wins_an_even_fight_that_the_stock_actions_do_not():
    def share(orders):
        game = tiles("W.......w W.......w ......... R.......r L.......l", orders=orders)
        ends = [
            against(game, lambda o, _: o.attack_move([0, 2, 4, 6], (8, 2)), "LightRush", seed << 40)
            for seed in range(6)
        ]
        return np.mean([end["lead"] for end in ends])

    assert share("ours") > max(share("stock"), 0)
