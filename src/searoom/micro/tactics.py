"""All that makes one `micro` player differ from another: the values of its genes."""

import functools
import os
from collections.abc import Mapping
from pathlib import Path
from textwrap import indent
from typing import Annotated, Any, Literal, Self

from searoom._files import FORMAT, AnyCase, Number, Versioned, plain_name, read_json, write_json
from searoom._numbers import real_number
from searoom.errors import InputError, naming, suggestion
from searoom.micro.deciding import Programs
from searoom.micro.formulas import pruned_trees
from searoom.micro.layout import one_term_a_line
from searoom.micro.programs import programs_of
from searoom.micro.trees import GENES
from searoom.runs.folders import CHAMPION
from searoom.spatial.tree.nodes import Tree

_BY_NAME = {gene.name: gene for gene in GENES}


class TacticsFile(Versioned):
    player: Annotated[Literal["micro"], AnyCase]
    about: str = ""
    genes: dict[str, Number]


class Tactics:
    """Values by gene name. A gene that is left out is 0, and its term is pruned."""

    def __init__(self, genes: Mapping[str, float]) -> None:
        if not (isinstance(genes, Mapping) and all(isinstance(name, str) for name in genes)):
            raise InputError(f"genes: should be a dict of numbers by name, not {genes!r:.40}.")
        given: dict[str, float] = {}
        for name, value in genes.items():
            gene = _BY_NAME.get(name) or _BY_NAME.get(plain_name(name).replace("_", " "))
            if gene is None:
                raise InputError(f'genes: there is no gene "{name}". {suggestion(name, _BY_NAME)}')
            if gene.name in given:
                raise InputError(f'genes: "{gene.name}" is given twice.')
            is_plain = type(value) is float and gene.low <= value <= gene.high
            given[gene.name] = (
                value if is_plain else real_number(f"genes: {name}", value, gene.low, gene.high)
            )
        self.genes = dict.fromkeys(_BY_NAME, 0.0) | given
        # These are tuned and exported, even at 0.
        self.named_genes = tuple(gene for gene in GENES if gene.name in given)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a player's file, or the champion of a run's folder."""
        file = Path(path, CHAMPION) if os.path.isdir(path) else Path(path)
        return cls.from_document(read_json(file), str(file))

    @classmethod
    def from_document(cls, document: Mapping[str, Any], source: str) -> Self:
        file = TacticsFile.checked(document, source)
        with naming(source):
            return cls(file.genes)

    def document(self) -> dict[str, Any]:
        genes = {name: value for name, value in self.genes.items() if value}
        return {"format": FORMAT, "player": "micro", "genes": genes}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a player's file, as JSON."""
        write_json(Path(path), self.document())

    @functools.cached_property
    def trees(self) -> dict[str, Tree]:
        """The trees for targets, moves and firing, without the terms whose weights are 0."""
        return pruned_trees(self.genes)

    def __str__(self) -> str:
        laid_out = {name: one_term_a_line(str(tree)) for name, tree in self.trees.items()}
        return "\n".join(f"{name} =\n{indent(text, '  ')}" for name, text in laid_out.items())

    @functools.cached_property
    def programs(self) -> Programs:
        return programs_of(self.genes)
