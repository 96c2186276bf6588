import numba
import numpy as np

from searoom.jit.simd import LANES, lanes_differing, lanes_holding, least_in_block


@numba.njit
def compiled(values, block, wanted, others):
    holding, differing = (
        lanes_holding(values, block, wanted),
        lanes_differing(values, others, block),
    )
    return least_in_block(values, block), holding, differing


def test_a_block_is_read_at_once_as_it_is_one_by_one():
    random = np.random.default_rng(0)
    for _ in range(200):
        levels = random.choice([-(2**31), -1, 0, 1, 7, 2**31 - 1], 3).astype(np.int32)
        # The slice begins off the vectors' alignment.
        values, block = random.choice(levels, 3 * LANES + 1)[1:], random.integers(3)
        lanes = values.reshape(-1, LANES)[block]
        places = sum(1 << int(lane) for lane in np.flatnonzero(lanes == levels[0]))
        rest, others = 2**LANES - 1 - places, np.full_like(values, levels[0])
        assert compiled(values, block, levels[0], others) == (lanes.min(), places, rest)
