"""The cost of a full match between two IMAIs, beside SMAX. Needs Linux."""

import tempfile
import time
from typing import NamedTuple

import numpy as np
from flag_speed import command

import searoom
from searoom.arena.registry import open_scenario

GAMES = 300


class Load(NamedTuple):
    """Only the games that last ten minutes count, and only if they reach this many ships."""

    scenario: str
    players: tuple[str, str]
    ships: int


CLASSIC = Load("lagoon/archipelago", ("balanced", "rusher"), 40)
LOADS = {
    "classic rules": CLASSIC,
    "frontier": Load("lagoon/frontier", ("commodore", "commodore"), 0),
    "100 ships": Load("lagoon/archipelago", ("random", "random"), 100),
}


def full_matches(load: Load) -> list[tuple[int, float]]:
    """Return the peak ships and the CPU-seconds of each game that counts."""
    game, kept = open_scenario(load.scenario), []
    factories = [game.builtin_player(name, seat) for seat, name in enumerate(load.players)]
    game.play(factories, np.array([GAMES], np.uint64), 1)
    for seed in range(GAMES):
        began = time.process_time()
        (outcome,) = game.play(factories, np.array([seed], np.uint64), 1)
        if outcome["seconds"] == 600 and outcome["peak_ships"] >= load.ships:
            kept.append((int(outcome["peak_ships"]), time.process_time() - began))
    return kept


def rate_over(peer: float, name: str) -> float:
    ships, costs = zip(*full_matches(LOADS[name]), strict=True)
    cost = float(np.median(costs))
    print(
        f"{name}  {len(costs)} full matches of {GAMES}, with a median peak of "
        f"{np.median(ships):.0f} ships; {cost:.3f} CPU-seconds each: "
        f"{600 / cost:,.0f}× real time, {600 / cost / peer:.2f}× SMAX"
    )
    return 600 / cost / peer


def games_per_second(workers: int) -> float:
    began = time.perf_counter()
    searoom.match(CLASSIC.scenario, *CLASSIC.players, games=GAMES, workers=workers, progress=False)
    return GAMES / (time.perf_counter() - began)


def main(peer: float, *, is_headline: bool = False) -> tuple[dict[str, float], float]:
    """Return each load's rate over SMAX's, and the seconds of the first compile."""
    with tempfile.TemporaryDirectory() as cache:
        arguments = CLASSIC.scenario, *CLASSIC.players, "--games", 1
        seconds, _ = command("match", *arguments, SEAROOM_CACHE_DIR=cache)
    print(f"first compile, and one game  {seconds:.0f} s")
    rates = {name: rate_over(peer, name) for name in LOADS}
    if not is_headline:
        print(f"two threads  {games_per_second(2) / games_per_second(1):.2f}×")
    return rates, seconds
