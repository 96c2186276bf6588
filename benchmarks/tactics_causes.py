"""Test why some of the tactics paper's claims do not hold. It takes two CPU-minutes."""

import statistics
import tempfile
from pathlib import Path

from searoom.games.flag.tracks import plans_of
from searoom.papers.tactics_claims import Count, levels_off_near_12, solved_near_25
from searoom.papers.tactics_runs import Job, as_written, watched
from searoom.papers.tactics_sweep import CALIBRATED
from searoom.training.players import PlayerSpec
from searoom.training.series import Series

# No reproduction uses these.
FIRST_SEED = 9000
GAMES = {"2": 1000, "3": 2000, "nine": 2000, "duel": 1600}


def runs(scenario: str, count: int, games: int | None = None, **settings: float) -> list:
    game, seeds = CALIBRATED.game(scenario), range(FIRST_SEED, FIRST_SEED + count)
    with tempfile.TemporaryDirectory() as folder:
        terms = games or GAMES[scenario], Path(folder)
        return [Job(game, scenario, "paper", settings, seed, *terms)() for seed in seeds]


def why_runs_stall(scenario: str) -> list:
    usual = runs(scenario, 40)
    changed = {
        "the paper's settings": usual,
        "no reward for boats kept": runs(scenario, 40, friend_weight=0),
        "every mutation large": runs(scenario, 40, large_mutation=1),
    }
    for name, some in changed.items():
        print(f"Scenario {scenario}, {name}: {solved_near_25(some).measured}")
    return usual


def is_the_leader_sacrificed(without_leader: list) -> None:
    game = CALIBRATED.game("3")
    winners = [watched(game, run.champion) for run in without_leader if run.wins]
    lost = Count(replay.pieces[0].lost_frame is not None for replay in winners)
    print(f"With no leader, boat 1 is lost by {lost} winners.")


def why_fitness_keeps_rising() -> None:
    every = runs("nine", 40)
    at_once = [run for run in every if run.curves["best_wins"][0]]
    print(f"Nine defenders: {len(at_once)} of {len(every)} runs begin with a winner.")
    print(f"  All runs: {levels_off_near_12(every).measured}")
    print(f"  Those runs: {levels_off_near_12(at_once).measured}")


def does_attacking_pay() -> None:
    game, duels = CALIBRATED.game("duel"), runs("duel", 10)
    attackers = [run.champion["sides"][0] for run in duels]
    for defence in ("hunt", "rush"):
        pairs = ([PlayerSpec("evolved", one), PlayerSpec(defence)] for one in attackers)
        games = [Series.of([game], pair, [0], (100, 0, 1.0)).play(0, 100) for pair in pairs]
        held = statistics.fmean((one["winner"] == 1).mean() for one in games)
        print(f"As defenders, {defence} holds the flag in {held:.0%} against evolved attackers.")
    own = Count(as_written(game, *run.champion["sides"])["winner"][0] for run in duels)
    print(f"Their own run's defenders hold it in {own}.")
    drawn = [run.champion["sides"] for run in runs("duel", 200, games=1)]
    names = [plans_of(watched(game, *pair)).named for pair in drawn]
    for name in ("all-out attack", "guarding the flag"):
        print(f"Of random defences, {Count(name in some for some in names)} show {name}.")


if __name__ == "__main__":
    why_runs_stall("2")
    is_the_leader_sacrificed(why_runs_stall("3"))
    why_fitness_keeps_rising()
    does_attacking_pay()
