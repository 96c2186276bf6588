"""How often a tuning report says that a gene matters, where it does and where it does not.

python benchmarks/importance.py [RUNS]
"""

import itertools
import math
import random
import sys

from searoom import Choice, Gene
from searoom.reports.importance import gene_effects
from searoom.training.methods import MethodSpec
from searoom.training.scoring import Candidate, Parameters, as_outcomes
from searoom.training.study import Study

REAL = [Gene("range", 0, 10), Gene("rate", 1e-6, 1, log=True), Choice("stance", ["a", "b", "c"])]
IDLE = [
    *(Gene(f"idle {number}", 0, 1) for number in range(3)),
    Gene("idle steps", 0, 100, step=25),
    Choice("idle choice", ["a", "b", "c", "d"]),
]
METHODS = [
    *(("default", 1), ("ma-es", 1), ("random", 1)),
    *(("default", 2), ("coevolution", 2), ("random", 2)),
]


def strength(parameters: Parameters) -> float:
    """A sharp peak and an interaction, neither of which the report's model can fit exactly."""
    reach, rate = parameters["range"] - 7, math.log10(parameters["rate"]) + 4
    stance = parameters["stance"] == "b"
    return stance - 0.5 * abs(reach) - 0.15 * (rate + 0.3 * reach) ** 2


def scored(game: Candidate, kind: str) -> float:
    lead = strength(game.parameters) - (strength(game.opponent) if game.opponent else 0)
    luck = random.Random(f"{game.seed} {game.seated}").gauss(0, 1.5)
    luck += random.Random(game.seed).gauss(0, 0.5)
    won = float(luck + (kind != "luck alone") * lead > 0)
    return lead if kind == "exact" else 2 * won - 1 if game.opponent else won


def found(method: str, players: int, kind: str, games: int, seed: int) -> set[str]:
    """Return the names of the genes that a run's report says matter."""
    study = Study(REAL + IDLE, players, MethodSpec(method), {}, seed)
    while games:
        matches = study.method.ask(games)
        outcomes = as_outcomes([scored(game, kind) for game in study.candidates(matches)])
        study.method.tell(matches.ids, outcomes)
        study.log.note(matches, outcomes)
        games -= len(matches)
    effects = gene_effects(study.log.candidates()).genes
    return {one.tried.gene.name for one in effects if one.finding == "matters"}


def main(runs: int) -> None:
    print("| Scores | Games | Method | Players | Real genes found | Runs with a false alarm |")
    cases = itertools.product(("win or loss", "exact", "luck alone"), (300, 2000), METHODS)
    for kind, games, (method, players) in cases:
        real = set() if kind == "luck alone" else {gene.name for gene in REAL}
        named = [found(method, players, kind, games, seed) for seed in range(100, 100 + runs)]
        share = sum(len(one & real) for one in named) / (len(REAL) * runs)
        alarms = sum(bool(one - real) for one in named)
        print(f"| {kind} | {games} | {method} | {players} | {share:.0%} | {alarms} of {runs} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50)
