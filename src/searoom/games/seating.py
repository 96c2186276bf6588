"""Play a method's matches one at a time, through the one match loop."""

from collections.abc import Callable

import numpy as np

from searoom.arena.match import Entrant, Outcomes
from searoom.evolution.method import Genomes, Matches
from searoom.games.contract import Game, Rivals


def play_in_turn(
    game: Game,
    matches: Matches,
    entrant_of: Callable[[Genomes], Entrant],
    rivals: Rivals,
    jitter: float,
) -> Outcomes:
    seated = [
        [rivals[seat][~place] if place < 0 else entrant_of(genomes[place]) for place in places]
        for seat, (genomes, places) in enumerate(matches.lineups)
    ]
    games = zip(matches.seeds[:, None], *seated, strict=True)
    return np.concatenate([game.play(entrants, seed, jitter) for seed, *entrants in games])
