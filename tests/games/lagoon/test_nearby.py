import numpy as np
import pytest

from searoom.games.lagoon.nearby import indices_near, sort_into_bands, words_for
from searoom.games.lagoon.state import LIVE, WORD
from searoom.jit import columns

from fleets import lagoon, with_fleets


def found_near(war, among, point, reach):
    words = [indices_near(war, word, among, point, reach) for word in range(words_for(among[1]))]
    return {
        WORD * word + bit for word, bits in enumerate(words) for bit in range(64) if bits >> bit & 1
    }


@pytest.mark.parametrize("size", [(64, 64), (256, 2), (3, 37)])
@pytest.mark.parametrize("ships", [0, 30, 31, 61, 62, 200])
def test_the_indices_near_a_point_include_every_piece_in_reach_and_none_far_off(size, ships):
    random, corner, count = np.random.default_rng(ships), np.subtract(size, 1), 2 * ships + 2
    game = lagoon(size=size, bases=[(0, 0), corner.tolist()])
    war = with_fleets(game, ["scout"] * ships, ["scout"] * ships).war
    # Half cells put pieces on the very edge of a band, and of a reach.
    spots = random.integers(-1, 2 * corner + 1, (count, 2), endpoint=True) / 2
    pieces, slots = columns(war.pieces), war.lists[LIVE, :count]
    pieces["x"][slots], pieces["y"][slots] = spots.T
    sort_into_bands(war)
    for _ in range(40):
        first, stop = sorted(random.integers(count + 1, size=2).tolist())
        point, reach = random.choice(spots), random.choice([0, 0.5, 4, 24, 300])
        gaps = np.abs(spots - point).max(axis=1)
        near, fairly_near = (
            {place for place in range(first, stop) if gaps[place] <= most}
            for most in (reach, reach + 1.01 / war.rules.bands_per_cell)
        )
        assert near <= found_near(war, (first, stop), tuple(point.tolist()), reach) <= fairly_near
