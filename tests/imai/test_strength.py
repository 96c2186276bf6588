import numpy as np
import pytest

from fleets import fight, open_sea, random_fight, ratio, with_fleets


def test_the_ratio_of_strength_names_the_winner_of_most_close_fights():
    right = [(ratio(match) > 1) == (fight(match) == 0) for match in map(random_fight, range(400))]
    assert np.mean(right) >= 0.85


def test_it_is_one_between_equals_inverse_from_the_other_side_and_grows_with_numbers():
    def between(blue, red):
        return ratio(with_fleets(open_sea(), blue, red))

    mixed = ["scout", "cruiser", "frigate"]
    assert between(mixed, mixed) == 1
    assert between(mixed, ["destroyer"]) * between(["destroyer"], mixed) == pytest.approx(1)
    assert between(mixed * 20, mixed * 10) == pytest.approx(2, rel=0.02)
    assert between([], mixed) == 0
