"""The cost of a full match between two IMAIs, beside SMAX. Needs Linux."""

import collections
import tempfile
import time
from collections.abc import Callable
from typing import Any
from unittest import mock

import numpy as np
from flag_speed import command

import searoom
from searoom.arena.registry import open_scenario
from searoom.games.lagoon import match
from searoom.imai import player

SCENARIO, PLAYERS, GAMES = "lagoon/archipelago", ("balanced", "rusher"), 300
PARTS = {
    "the simulation": (match, "_advance"),
    "resources": (player, "_identify_resources"),
    "objectives": (player, "_create_objectives"),
    "chaining and allocation": (player, "_decide"),
}


def full_matches() -> list[tuple[int, int, float]]:
    """Return (seed, peak ships, CPU-seconds) of ten-minute games with 40 or more ships."""
    game, kept = open_scenario(SCENARIO), []
    factories = [game.builtin_player(name, seat) for seat, name in enumerate(PLAYERS)]
    game.play(factories, np.array([GAMES], np.uint64), 1)
    for seed in range(GAMES):
        began = time.process_time()
        (outcome,) = game.play(factories, np.array([seed], np.uint64), 1)
        if outcome["seconds"] == 600 and outcome["peak_ships"] >= 40:
            kept.append((seed, int(outcome["peak_ships"]), time.process_time() - began))
    return kept


def show_parts(seeds: list[int]) -> None:
    game, spent = open_scenario(SCENARIO), collections.Counter[str]()

    def timed(name: str, call: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            began = time.perf_counter()
            result = call(*arguments)
            spent[name] += time.perf_counter() - began
            return result

        return run

    for name, (module, function) in PARTS.items():
        mock.patch.object(module, function, timed(name, getattr(module, function))).start()
    factories = [game.builtin_player(name, seat) for seat, name in enumerate(PLAYERS)]
    timed("all", game.play)(factories, np.array(seeds, np.uint64), 1)
    mock.patch.stopall()
    total = spent.pop("all")
    spent["the Python loop"] = total - spent.total()
    print(
        "time goes to  " + ", ".join(f"{name} {part / total:.0%}" for name, part in spent.items())
    )


def games_per_second(workers: int) -> float:
    began = time.perf_counter()
    searoom.match(SCENARIO, *PLAYERS, games=GAMES, workers=workers, progress=False)
    return GAMES / (time.perf_counter() - began)


def main(peer: float) -> tuple[float, float]:
    """Return a match's rate over SMAX's, and the seconds of the first compile."""
    with tempfile.TemporaryDirectory() as cache:
        seconds, _ = command("match", SCENARIO, *PLAYERS, "--games", 1, SEAROOM_CACHE_DIR=cache)
    print(f"first compile, and one game  {seconds:.0f} s")
    seeds, ships, costs = zip(*full_matches(), strict=True)
    cost = float(np.median(costs))
    print(f"{len(seeds)} full matches of {GAMES}; median peak {np.median(ships):.0f} ships")
    print(
        f"{cost:.3f} CPU-seconds each: {600 / cost:,.0f}× real time, {600 / cost / peer:.2f}× SMAX"
    )
    show_parts(list(seeds[:50]))
    print(f"two threads  {games_per_second(2) / games_per_second(1):.2f}×")
    return 600 / cost / peer, seconds
