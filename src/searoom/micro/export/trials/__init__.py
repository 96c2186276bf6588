"""Test vectors for a player: random views and fights, with what Python makes of them."""

import numpy as np

from searoom.codegen.vectors import Vectors
from searoom.micro.export.exporting import PlayerExport
from searoom.micro.export.trials.fights import Fight
from searoom.micro.export.trials.views import LOOK_AHEAD, add_views, random_situation
from searoom.micro.tactics import Tactics

# The friends and the foes in each view: alone, with only one side, small fights, and a full one.
VIEWS = ((0, 0), (3, 0), (0, 2), (1, 1), (2, 4), (4, 3), (5, 5), (8, 6), (31, 32))


def player_vectors(player: PlayerExport, seed: int = 0, team: int = 6, frames: int = 4) -> Vectors:
    """The first game has the genes as they were exported, and the second has random ones."""
    vectors, random, tactics = Vectors(), np.random.default_rng(seed), player.tactics
    for has_random_genes in (False, True):
        vectors.start(LOOK_AHEAD)
        if has_random_genes:
            genes = tactics.named_genes
            tactics = Tactics({g.name: round(random.uniform(g.low, g.high), 2) for g in genes})
            player.genes.record(vectors, tactics.genes)
        add_views(vectors, tactics, random_situation(random, VIEWS), len(VIEWS))
        Fight(vectors, tactics, random, team).play(frames)
    return vectors
