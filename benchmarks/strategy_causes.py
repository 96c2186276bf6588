"""Test why some of the strategy paper's claims do not hold, by changing its champions' genes.

Usage: strategy_causes.py FOLDER, where `searoom reproduce strategy` has finished.
"""

import itertools
import sys
from pathlib import Path

from searoom._files import read_json
from searoom.arena.registry import open_scenario
from searoom.games.lagoon.game import LagoonImai
from searoom.imai.genome import GENES, SPATIAL_GENES
from searoom.papers.findings import share_text
from searoom.papers.strategy import SCENARIO
from searoom.papers.strategy_runs import OPPONENTS, Endings, meet, read_run
from searoom.runs.workers import Threads
from searoom.training.players import PlayerSpec

Genes = dict[str, float]

GAME, POOL = open_scenario(SCENARIO), Threads(1, 1)
SEED = 300
HAND_CODED = {
    name: read_json(LagoonImai.preset_folder / f"{name}.json")["genes"] for name in OPPONENTS
}
DEFAULT_ALLOCATOR = {gene.name: gene.default for gene in GENES if gene not in SPATIAL_GENES}
FARMING = {"economy": 6, "thrift": 1}
SIZES = {"scout": 0, "assault": 0.25, "frigate": 0.5, "cruiser": 0.75, "destroyer": 1}


def play(first: Genes, second: Genes, games: int, seed: int) -> Endings:
    players = [PlayerSpec("imai", {"player": "imai", "genes": genes}) for genes in (first, second)]
    return meet(GAME, players, games, seed, POOL)


def against_the_three(label: str, champions: list[Genes], own: Genes, theirs: Genes) -> None:
    """Each champion plays 10 games against each, with `own` and `theirs` laid over the genes."""
    results = [
        Endings.total(
            [play(genes | own, other | theirs, 10, seed) for other in HAND_CODED.values()]
        )
        for seed, genes in enumerate(champions, SEED)
    ]
    score, total = share_text(one.points / one.games for one in results), Endings.total(results)
    print(
        f"{label}: {score}; {total.wins_from_behind} of {total.wins} wins from behind", flush=True
    )


def wanting(ship: str) -> Genes:
    wishes = {"size": SIZES[ship], "fussiness": 1}
    tasks = "attack", "defend", "capture"
    return {f"{task}.{name}": value for task in tasks for name, value in wishes.items()}


def ship_against_ship(label: str, champions: list[Genes], both: Genes) -> None:
    """Each champion plays 4 games against itself, each side wanting one kind of ship."""
    for small, big in itertools.combinations(SIZES, 2):
        results = [
            play(genes | both | wanting(small), genes | both | wanting(big), 4, seed)
            for seed, genes in enumerate(champions, SEED)
        ]
        total = Endings.total(results)
        print(
            f"{label}: {small} scores {total.points:g} of {total.games} against {big}", flush=True
        )


def main(folder: Path) -> None:
    champions = [read_run(path).champion["genes"] for path in sorted(folder.glob("runs/paper-*"))]
    against_the_three("As evolved", champions, {}, {})
    against_the_three("Opponents with the default allocator", champions, {}, DEFAULT_ALLOCATOR)
    against_the_three("Champions that farm", champions, FARMING, {})
    ship_against_ship("As evolved", champions, {})
    ship_against_ship("With technology = 4", champions, {"technology": 4})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
