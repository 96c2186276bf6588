"""Who may be near a point, without a look at everyone.

The sea is cut into bands along each axis, and each band has a bit for every piece that lies before
it. A box is then four words, and its bits come out in the order of the live list.
"""

from searoom.games.lagoon.state import BANDS, LIVE, WORD, LagoonState
from searoom.jit import kernel, large_kernel
from searoom.jit.bits import single_bit, unsigned

# Added to a reach, so that no rounding leaves out a piece on its very edge.
MARGIN = 1e-6


@large_kernel
def sort_into_bands(war: LagoonState) -> None:
    """Call this when pieces have moved, or the live list has changed."""
    count = war.sides[1].stop
    for word in range(words_for(count)):
        across, down = war.bands[word, 0], war.bands[word, 1]
        for band in range(BANDS + 1):
            across[band] = down[band] = 0
        for bit in range(min(count - word * WORD, WORD)):
            piece = war.pieces[unsigned(war.lists[LIVE, unsigned(word * WORD + bit)])]
            across[unsigned(band_of(piece.x, war.rules.bands_per_cell) + 1)] |= single_bit(bit)
            down[unsigned(band_of(piece.y, war.rules.bands_per_cell) + 1)] |= single_bit(bit)
        left = above = 0
        for band in range(BANDS + 1):
            left, above = left | across[band], above | down[band]
            across[band], down[band] = left, above


@kernel
def words_for(count: int) -> int:
    return (count + WORD - 1) // WORD


@kernel
def band_of(position: float, bands_per_cell: float) -> int:
    return min(max(int((position + 0.5) * bands_per_cell), 0), BANDS - 1)


@kernel
def indices_near(
    war: LagoonState, word: int, among: tuple[int, int], point: tuple[float, float], reach: float
) -> int:
    """Return a bit for each of one word's pieces, in the range `among`, that may be near."""
    first, stop = max(among[0] - word * WORD, 0), min(among[1] - word * WORD, WORD)
    indices = single_bit(stop) - single_bit(min(first, stop))
    for axis in range(2):
        bands = war.bands[unsigned(word), axis]
        low = band_of(point[axis] - reach - MARGIN, war.rules.bands_per_cell)
        high = band_of(point[axis] + reach + MARGIN, war.rules.bands_per_cell)
        indices &= bands[unsigned(high + 1)] ^ bands[unsigned(low)]
    return int(indices)
