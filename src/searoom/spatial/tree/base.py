"""What every node has: a name, parameters and children.

`Tree`'s methods call the modules that lower, print, explain and save it. So those know a node only
as this, and tell its sort by its `operator`.
"""

import dataclasses
import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

from searoom.errors import InputError
from searoom.genes import AnyGene, distinct_genes
from searoom.spatial.tree import parameters as check
from searoom.spatial.tree.parameters import Check, checked, genes_among, resolved

MAX_DEPTH = 32
MAX_NODES = 1000
# The branches that need their child's whole map.
WHOLE_MAP = ("smooth", "remember")

Parameters = Mapping[str, Any]
Child = TypeVar("Child", bound="Node[Any]")


@dataclass(frozen=True)
class Node(Generic[Child]):
    name: str | None = field(default=None, kw_only=True)

    operator: ClassVar[str] = ""  # its name in formulas and files
    is_filter: ClassVar[bool] = False  # its `of` is one child, where others have a list
    checks: ClassVar[Mapping[str, Check]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls.__module__.startswith(f"{__package__}."):  # a user's subclass is still its base
            cls.operator = re.sub(r"(?<=.)(?=[A-Z])", "_", cls.__name__).lower()

    def __post_init__(self) -> None:
        check.optional_word("name", self.name)
        for key, rule in self.checks.items():
            object.__setattr__(self, key, checked(key, getattr(self, key), rule))
        if self.depth > MAX_DEPTH:
            raise InputError(f"The tree is deeper than the limit of {MAX_DEPTH} levels.")
        if self.size > MAX_NODES:
            raise InputError(f"The tree has more nodes than the limit of {MAX_NODES:,}.")

    @property
    def children(self) -> tuple[Child, ...]:
        return ()

    @functools.cached_property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    @functools.cached_property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.children)

    @functools.cached_property
    def genes(self) -> tuple[AnyGene, ...]:
        values = (value for node in self.walk() for value in node._own_parameters())
        return distinct_genes(genes_among(values))

    @functools.cached_property
    def _gene_names(self) -> tuple[str, ...]:
        return tuple(gene.name for gene in self.genes)

    @functools.cached_property
    def _identity(self) -> "Identity":
        return Identity(self)

    @functools.cached_property
    def reads(self) -> frozenset[str]:
        """What a tree with no genes needs of a query: the asker's "side", "asker" or "target"."""
        return frozenset().union(*(child.reads for child in self.children))

    @functools.cached_property
    def labels(self) -> tuple[tuple[str, str], ...]:
        """The words by which a tree with no genes picks entities, each with "side" or "kind"."""
        return tuple(dict.fromkeys(pair for child in self.children for pair in child.labels))

    def walk(self) -> Iterator[Child]:
        """Yield every node in post-order: children first, and the root last."""
        for child in self.children:
            yield from child.walk()
        yield cast(Child, self)

    def named(self, name: str) -> Self:
        return dataclasses.replace(self, name=name)

    def bind(self, parameters: Parameters) -> Self:
        """Return this tree with each gene replaced by its value."""
        check.check_gene_names(self._gene_names, parameters)
        return self._with_values(parameters)

    def _with_values(self, parameters: Parameters) -> Self:
        return dataclasses.replace(self, **self._bound(parameters))

    def _own_parameters(self) -> list[Any]:
        return [getattr(self, key) for key in self.checks]

    def _bound(self, parameters: Parameters) -> dict[str, Any]:
        return {key: resolved(getattr(self, key), parameters) for key in self.checks}

    def _settings(self) -> dict[str, Any]:
        """Return the parameters that differ from their defaults."""
        defaults = {field.name: field.default for field in dataclasses.fields(self)}
        values = {key: getattr(self, key) for key in self.checks}
        return {key: value for key, value in values.items() if value != defaults[key]}


class Identity:
    """A key that stands for one tree object, since hashing a whole tree is slow."""

    def __init__(self, tree: Node[Any]) -> None:
        self.tree = tree

    def bound(self, values: tuple[Any, ...]) -> Node[Any]:
        """Return the tree with these values for its `genes`."""
        return self.tree.bind(dict(zip(self.tree._gene_names, values, strict=True)))
