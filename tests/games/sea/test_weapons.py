import math

import numpy as np
import pytest

from searoom.games.sea.chart import water_grid

from oracles import touches_blocked
from staging import history, random_stage, stage


def closest_enemy(boats, was_afloat, number, is_water):
    boat = boats[number]
    gaps = {
        other: gap
        for other, enemy in enumerate(boats)
        if was_afloat[number] and was_afloat[other] and enemy.side != boat.side
        if (gap := (enemy.x - boat.x) ** 2 + (enemy.y - boat.y) ** 2) <= boat.reach**2
        if not touches_blocked(is_water, (boat.x, boat.y), (enemy.x, enemy.y))
    }
    return min(gaps, key=gaps.get, default=-1)


@pytest.mark.parametrize("seed", range(8))
def test_every_shot_goes_to_the_closest_enemy_in_range_and_in_sight(seed):
    game, weights = random_stage(seed, land=seed % 2 == 1, moves=True)
    _, boats = history(game, *weights, jitter=0.4)
    is_water, health = water_grid(game.rules.chart), game.rules.starts["health"].copy()
    for now in boats:
        targets = [closest_enemy(now, health > 0, n, is_water) for n in range(len(now))]
        assert now.target.tolist() == targets
        for boat, target in zip(now, targets, strict=True):
            health[target] -= boat.damage if target >= 0 else 0
        health = np.maximum(health, 0)
        assert now.health == pytest.approx(health)


def test_equal_boats_sink_each_other_in_the_same_tick():
    match, boats = history(stage([[5, 5]], [[5, 9]]), [0, 0, 0])
    assert len(boats) == 50
    assert not boats[-1].afloat.any()
    assert match.outcome["winner"] == 1


def test_damage_that_floats_cannot_hold_still_sinks_on_time():
    _, boats = history(
        stage([[5, 5]], [[5, 8]], attack={"damage": 0}, defence={"damage": 4}), [0] * 3
    )
    assert len(boats) == math.ceil(100 / 0.4)
