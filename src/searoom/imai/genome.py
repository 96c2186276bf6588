"""All that makes one IMAI differ from another: the trees' parameters, and a few coefficients."""

import functools
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from searoom._files import (
    FORMAT,
    AnyCase,
    Number,
    Versioned,
    plain_name,
    write_json,
)
from searoom._numbers import real_number, whole_number
from searoom.arena.catalogue import Catalogue
from searoom.errors import InputError, naming, suggestion
from searoom.genes import Gene, from_bits, to_bits
from searoom.imai.features import ALL_TREES, FEATURE_GENES, FEATURES, features_of, is_switched_off
from searoom.imai.programs import programs_for
from searoom.imai.state import TASKS
from searoom.imai.tree_files import check_tree, read_tree, tree_table
from searoom.imai.trees import TREES
from searoom.spatial.tree.nodes import Tree
from searoom.spatial.tree.program import Program

# For each task: (low, high, the defaults for attack, defend and capture).
PER_TASK = {
    "threshold": (0.2, 3, (1.3, 0.6, 1.0)),  # the least ratio of strength that is feasible
    "enough": (1, 3, (1.6, 2.0, 1.4)),  # times the threshold: more strength adds no benefit
    "caution": (0, 8, (2.0, 0.5, 0.3)),  # unseen resistance, in average units
    "reinforcements": (0, 1, (0.3, 0.1, 0.0)),  # the share of the enemy's other units expected
    "size": (0, 1, (0.5, 0.5, 0.3)),  # the kind of unit wanted, from the weakest to the strongest
    "fussiness": (0, 1, (0.2, 0.2, 0.3)),  # how much a kind of another size loses in matching
}
GENERAL = {
    "resistance_radius": (5, 20, 13),
    "travel": (0, 8, 3),  # what half a minute's voyage adds to a unit's cost
    "loyalty": (0, 2, 1.0),  # the bonus for keeping to an objective
    "retreat": (0, 2, 0),  # how heavily the guns near a group weigh against its friends there
    "retreat_radius": (6, 20, 12),
    "massing": (0, 2, 0),  # how much spare groups like to join a capture or a defence
    "scouting": (0, 1, 0),  # the least matching of a unit bought for a site that nobody contests
    "group_size": (1, 8, 4),
    "patience": (0, 60, 15),  # the seconds for which it will save up
    "standards": (0, 1, 0.5),  # it buys nothing worse than this share of the best buy
    "technology": (0, 4, 1.2),
    "industry": (0, 3, 1),
    "economy": (0, 6, 2),
    "thrift": (0, 1, 0.1),  # the worth of income that nothing is waiting for
    "fortify": (0, 4, 0.5),
}
TREE_GENES = tuple(g for tree in TREES.values() for g in tree.genes if isinstance(g, Gene))
GENES = (
    *TREE_GENES,
    *(
        Gene(f"{task}.{name}", low, high, bits=7, default=default)
        for name, (low, high, defaults) in PER_TASK.items()
        for task, default in zip(TASKS, defaults, strict=False)
    ),
    *(Gene(name, low, high, bits=7, default=at) for name, (low, high, at) in GENERAL.items()),
)
# What an objective carries beside its raw benefit (II.B): the resistance, and the units wanted.
ATTACHED = ("caution", "reinforcements", "resistance_radius", "size", "fussiness")
# The spatial reasoning system, which is all that the paper's genetic algorithm controls (V.A).
SPATIAL_GENES = (*TREE_GENES, *(gene for gene in GENES if gene.name.split(".")[-1] in ATTACHED))
# For games in which units gather and build, or fights are short. A family may leave these out,
# and they then keep their defaults.
FURTHER = {
    "supply": (0.2, 3, 1.2),  # the income wanted, in what the producers can spend
    "siege_supply": (0.2, 3, 1),  # the same while it is pressed
    "crowding": (0.5, 3, 1.5),  # gatherers to a deposit that lies beside a store
    "haul": (0, 1, 0.5),  # it works no field that yields less than this share of the best
    "expansion": (0, 4, 1),  # its taste for a store by a distant field
    "militia": (0.1, 1.5, 1),  # the worth of buying a gatherer to fight
    "outranging": (0, 6, 0),  # what having the longer guns adds to a ratio of strength
    "variety": (0, 4, 0),  # how much less it wants a kind that its army is full of
    "foresight": (0, 1, 0),  # how much it saves for what a producer under way will unlock
    "warning": (0, 45, 0),  # the seconds within which an enemy's coming counts
    "nerve": (0, 3, 1),  # it is pressed when the threat is this many times its own army
    "sally": (0, 1, 0),  # how far from an asset toward the nearest enemy it defends
    "daring": (0, 1, 0),  # the share of its thresholds that is gone when time runs out
}
ALL_GENES = (
    *GENES,
    *(Gene(name, low, high, bits=7, default=at) for name, (low, high, at) in FURTHER.items()),
)
# These evolve only in a family that lists them.
OPTIONAL = {
    "seclusion": (0, 1, 0),  # its trust in walls and deposits that shut every enemy out
    "answering": (0, 12, 0),  # how much less it wants a kind that does poorly against the enemy's
    "raiding": (0, 1, 0),  # how well its smallest units suit a site that no enemy gun is near
    "raid_radius": (4, 20, 10),  # what counts as near for that
}
SECLUSION, *FLEET_GENES = (
    Gene(name, low, high, bits=7, default=at) for name, (low, high, at) in OPTIONAL.items()
)
# It runs all three phases on one view, once in so many calls. With 0, the catalogue chooses.
PERIOD = Gene("period", 0, 3, bits=2, whole=True, default=0)
KNOWN_GENES = (*ALL_GENES, SECLUSION, *FLEET_GENES, PERIOD, *FEATURE_GENES)
BITS = sum(gene.bits for gene in GENES)
DEFAULTS: Mapping[str, Any] = {gene.name: gene.default for gene in KNOWN_GENES}


def genes_for(catalogue: Catalogue) -> tuple[Gene, ...]:
    """Return the genes to tune for a game, with those for its fog, research, walls and so on."""
    added = (gene for name in features_of(catalogue) for gene in FEATURES[name].genes)
    return tuple(dict.fromkeys((*ALL_GENES, *added)))


class GenomeFile(Versioned):
    player: Annotated[Literal["imai"], AnyCase]
    about: str = ""
    genes: dict[str, Number]
    control: dict[str, Number] = Field(default_factory=dict)
    trees: dict[str, dict[str, Any]] = Field(default_factory=dict, max_length=len(ALL_TREES))


class Genome:
    """Values by gene name, and trees by task. What is left out has its default.

    `control` has the genes of a game's own unit control. That game checks them; others ignore them.
    """

    def __init__(
        self,
        values: Mapping[str, float] | None = None,
        trees: Mapping[str, Tree] | None = None,
        control: Mapping[str, float] | None = None,
    ) -> None:
        self.own_trees = {_task_of(name): tree for name, tree in (trees or {}).items()}
        if len(self.own_trees) < len(trees or {}):
            raise InputError("trees: one task is given twice.")
        for task, tree in self.own_trees.items():
            check_tree(tree, f"trees.{task}")
        self.values: dict[str, Any] = {
            **DEFAULTS,
            **checked_values(values or {}, KNOWN_GENES, "genes"),
        }
        self.control = dict(control or {})
        self._programs: dict[tuple[str, ...], list[Program | None]] = {}

    @classmethod
    def from_bits(cls, bits: NDArray[np.integer]) -> Self:
        """Read what `bits` returns."""
        return cls(from_bits(GENES, np.asarray(bits)))

    @classmethod
    def random(cls, seed: int) -> Self:
        return cls.from_bits(np.random.default_rng(seed).integers(2, size=BITS))

    @classmethod
    def from_document(cls, document: Mapping[str, Any], source: str) -> Self:
        if "player" not in map(plain_name, document):
            raise InputError(f'{source}: is not an IMAI\'s file, which has "player": "imai".')
        file = GenomeFile.checked(document, source)
        with naming(source):
            trees = {
                name: read_tree(table, (*GENES, *FEATURE_GENES), f"trees.{name}")
                for name, table in file.trees.items()
            }
            return cls(file.genes, trees, file.control)

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave the programs behind when it is copied or sent to a worker."""
        return type(self), (self.values, self.own_trees, self.control)

    def save(self, path: str | os.PathLike[str], about: str = "") -> None:
        """Write a player's `.json` file."""
        write_json(Path(path), {**self.document(), "about": about} if about else self.document())

    def bits(self) -> NDArray[np.uint8]:
        """Return the genes in `GENES` as one bit string."""
        return to_bits(GENES, self.values)

    def document(self) -> dict[str, Any]:
        unset = [g.name for g in KNOWN_GENES[len(GENES) :] if self.values[g.name] == g.default]
        genes = {name: value for name, value in self.values.items() if name not in unset}
        document = {"format": FORMAT, "player": "imai", "genes": genes}
        if self.control:
            document["control"] = dict(self.control)
        trees = {task: tree_table(tree) for task, tree in self.own_trees.items()}
        return {**document, "trees": trees} if trees else document

    @functools.cached_property
    def trees(self) -> dict[str, Tree]:
        """Every tree, whether or not a game has a use for it."""
        shapes = ALL_TREES | self._own_shapes()
        return {name: tree.bind(self.values) for name, tree in shapes.items()}

    def _own_shapes(self) -> dict[str, Tree]:
        # A shape of its own may lack the genes that switch its feature off. The fixed one has them.
        trees = self.own_trees.items()
        return {name: tree for name, tree in trees if not is_switched_off(name, self.values)}

    def programs(self, used: tuple[str, ...]) -> list[Program | None]:
        """Return one for each of all the trees, or None if it is not among those used."""
        if used not in self._programs:
            lowest = programs_for(used, self._own_shapes(), self.values)
            self._programs[used] = list(map(lowest.get, ALL_TREES))
        return self._programs[used]


def checked_values(
    values: Mapping[str, float], genes: Sequence[Gene], place: str
) -> dict[str, float]:
    """Return the values under their genes' own names."""
    by_name, checked = {gene.name: gene for gene in genes}, {}
    for name, value in values.items():
        gene = by_name.get(name) or _forgiven(name, genes)
        if gene is None:
            raise InputError(f'{place}: there is no gene "{name}". {_hint(name, genes)}')
        number: Any = whole_number if gene.whole else real_number
        checked[gene.name] = number(f"{place}: {name}", value, gene.low, gene.high)
    return checked


def _forgiven(name: str, genes: Sequence[Gene]) -> Gene | None:
    return next((gene for gene in genes if plain_name(gene.name) == plain_name(name)), None)


def _hint(name: str, genes: Sequence[Gene]) -> str:
    names, feature = [gene.name for gene in genes], FEATURES.get(plain_name(name))
    if feature and feature.switches[0] in names:
        return f"That is a feature. To switch it off, set to 0: {', '.join(feature.switches)}."
    return suggestion(name, names)


def _task_of(name: str) -> str:
    task: str = plain_name(name)
    if task not in ALL_TREES:
        raise InputError(f'trees: there is no tree "{name}". {suggestion(name, ALL_TREES)}')
    return task
