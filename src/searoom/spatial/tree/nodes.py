"""A tree is data: frozen nodes, joined by Python's operators. These are its branches."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar, NoReturn

from numpy.typing import ArrayLike

from searoom._numbers import real_number
from searoom.errors import InputError
from searoom.genes import AnyGene, Choice, Gene, Negated
from searoom.spatial._checks import Map
from searoom.spatial.kernels.instructions import SIGNS
from searoom.spatial.tree import parameters as check
from searoom.spatial.tree.base import Node, Parameters
from searoom.spatial.tree.evaluation import evaluate
from searoom.spatial.tree.explanation import Explanation, PointExplanation
from searoom.spatial.tree.formula import formula
from searoom.spatial.tree.parameters import Amount, Check, checked, resolved
from searoom.spatial.tree.point_evaluation import evaluate_at
from searoom.spatial.tree.questions import (
    NO_VIEWPOINT,
    Points,
    about_points,
    about_targets,
    viewpoint_of,
)
from searoom.spatial.tree.saving import save_tree
from searoom.spatial.tree.world import World


@dataclass(frozen=True)
class Tree(Node["Tree"]):
    """Any node, with all that is below it. `name` labels it in formulas and pictures."""

    # Makes `numpy.float64(2) * tree` come here, and `array * tree` fail, instead of broadcasting.
    __array_ufunc__: ClassVar[None] = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "__eq__" not in cls.__dict__:  # or else `dataclass` writes one that takes numbers
            cls.__eq__ = cls.__eq__  # type: ignore[method-assign]

    def __eq__(self, other: object) -> bool:
        """Say whether two trees are the same formula."""
        if isinstance(other, Real):
            raise InputError(
                f"== and != compare whole trees, and give no map. For where `a` is {other}, "
                f"write `(a >= {other}) * (a <= {other})`."
            )
        if type(other) is not type(self):
            return NotImplemented
        names = (field.name for field in dataclasses.fields(self))
        return all(getattr(self, name) == getattr(other, name) for name in names)

    def evaluate(
        self,
        world: World,
        parameters: Parameters | None = None,
        *,
        asker: int | None = None,
        target: int | None = None,
    ) -> Map:
        """Return the root's map. `parameters` holds the genes' values by name.

        `asker` and `target` are indices of entities, for the leaves that read them.
        """
        is_usual = asker is None and target is None and isinstance(world, World)
        viewpoint = NO_VIEWPOINT if is_usual else viewpoint_of(world, asker, target)
        return evaluate(self, world, parameters or {}, viewpoint)

    def evaluate_at(
        self,
        world: World,
        points: Points | None = None,
        parameters: Parameters | None = None,
        *,
        cells: Points | None = None,
        asker: ArrayLike | None = None,
        target: ArrayLike | None = None,
    ) -> Any:
        """Return the root's value at each point, or at each of `cells`, without making its map.

        For n askers, either is k × 2 for all, n × k × 2, or a list of each one's own.
        """
        return evaluate_at(
            self, world, parameters or {}, about_points(world, points, asker, target, cells)
        )

    def score_targets(
        self,
        world: World,
        targets: ArrayLike | Sequence[ArrayLike],
        parameters: Parameters | None = None,
        *,
        asker: ArrayLike | None = None,
    ) -> Any:
        """Return the root's value where each of these entities stands, with it as the target."""
        return evaluate_at(self, world, parameters or {}, about_targets(world, targets, asker))

    def explain(
        self,
        world: World,
        parameters: Parameters | None = None,
        *,
        asker: int | None = None,
        target: int | None = None,
    ) -> Explanation:
        """Evaluate, and keep every node's map."""
        return Explanation(self.bind(parameters or {}), world, viewpoint_of(world, asker, target))

    def explain_at(
        self,
        world: World,
        points: ArrayLike | None = None,
        parameters: Parameters | None = None,
        *,
        cells: ArrayLike | None = None,
        asker: int | None = None,
        target: int | None = None,
    ) -> PointExplanation:
        """Evaluate at one asker's points or `cells`, and keep every node's values."""
        question = about_points(world, points, asker, target, cells)
        tree = self.bind(parameters or {})
        return PointExplanation(tree, world, question, at_cells=cells is not None)

    def explain_targets(
        self,
        world: World,
        targets: ArrayLike,
        parameters: Parameters | None = None,
        *,
        asker: int | None = None,
    ) -> PointExplanation:
        """Return what `score_targets` gives one asker, with every node's values."""
        question = about_targets(world, targets, asker)
        return PointExplanation(self.bind(parameters or {}), world, question)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a `.toml` or `.json` file that `load_tree` reads."""
        save_tree(self, path)

    def __str__(self) -> str:
        return formula(self)

    def smooth(self, radius: int | AnyGene = 1, passes: int | AnyGene = 1) -> Smooth:
        """Take the mean over the cells within `radius` steps, `passes` times."""
        return Smooth(self, radius, passes)

    def normalise(self) -> Normalise:
        """Stretch it to run from 0 to 1."""
        return Normalise(self)

    def threshold(self, level: Amount) -> Threshold:
        """Give 1 where it is at least `level`, and 0 elsewhere."""
        return Threshold(self, level)

    def ramp(self, start: Amount, end: Amount) -> Ramp:
        """Give 0 where it is at `start`, 1 where it is at `end`, and stay level beyond both."""
        return Ramp(self, start, end)

    def logistic(self, middle: Amount = 0.0, steepness: Amount = 1.0) -> Logistic:
        """Give 1 / (1 + exp(−steepness × (value − middle)))."""
        return Logistic(self, middle, steepness)

    def curve(self, points: Sequence[tuple[Amount, Amount]]) -> Curve:
        """Follow straight lines between `points`, each (its value, the result)."""
        return Curve(self, points)

    def remember(self, half_life: Amount, unless: Tree | None = None) -> Remember:
        """Keep what it was, halved in each `half_life`, but forget wherever `unless` is not 0."""
        return Remember(self, half_life, unless)

    def __abs__(self) -> Absolute:
        return Absolute(self)

    def __pow__(self, exponent: Amount) -> Power:
        return Power(self, exponent)

    def __ge__(self, other: Tree | Amount) -> Tree:
        return Compare((self, other), ">=") if isinstance(other, Tree) else Threshold(self, other)

    def __gt__(self, other: Tree | Amount) -> Compare:
        return Compare((self, as_tree(other)), ">")

    def __le__(self, other: Tree | Amount) -> Compare:
        return Compare((self, as_tree(other)), "<=")

    def __lt__(self, other: Tree | Amount) -> Compare:
        return Compare((self, as_tree(other)), "<")

    def __bool__(self) -> bool:
        raise InputError("A tree is not true or false. For `a and b`, write `a * b`.")

    def __and__(self, other: object) -> NoReturn:
        raise InputError("Trees have no &. For `a and b`, write `a * b`.")

    def __or__(self, other: object) -> NoReturn:
        raise InputError("Trees have no |. For `a or b`, write `maximum(a, b)`.")

    __rand__, __ror__ = __and__, __or__

    def __invert__(self) -> NoReturn:
        raise InputError("Trees have no ~. For `not a`, write `1 - a`.")

    def __add__(self, other: Tree | Amount) -> Sum:
        return _sum_of([*_terms(self), *_terms(other)])

    def __radd__(self, other: Amount) -> Sum:
        return _sum_of([*_terms(other), *_terms(self)])

    def __neg__(self) -> Sum:
        return _sum_of([_scaled(term, -1.0) for term in _terms(self)])

    def __sub__(self, other: Tree | Amount) -> Sum:
        return self + -as_tree(other)

    def __rsub__(self, other: Amount) -> Sum:
        return other + -self

    def __mul__(self, other: Tree | Amount) -> Tree:
        if isinstance(other, Tree):
            return Product((*_factors(self), *_factors(other)))
        terms = _terms(self)
        return _sum_of([_scaled(terms[0] if len(terms) == 1 else (1.0, self), _amount(other))])

    __rmul__ = __mul__

    def __truediv__(self, divisor: Tree | Amount) -> Tree:
        if not isinstance(divisor, Real):
            return Quotient((self, as_tree(divisor)))
        if (number := real_number("divisor", divisor)) == 0:
            raise InputError("A tree cannot be divided by 0.")
        return self * (1 / number)

    def __rtruediv__(self, other: Amount) -> Quotient:
        return Quotient((as_tree(other), self))


@dataclass(frozen=True)
class Constant(Tree):
    """The same value everywhere. A number or a gene in a formula becomes one."""

    value: Amount

    checks: ClassVar[Mapping[str, Check]] = {"value": real_number}


@dataclass(frozen=True)
class Combination(Tree):
    """A branch over one or more children, cell by cell."""

    of: tuple[Tree, ...]

    def __post_init__(self) -> None:
        if not isinstance(self.of, list | tuple) or not self.of:
            raise InputError("of: should be a list of one or more nodes.")
        object.__setattr__(self, "of", tuple(map(as_tree, self.of)))
        super().__post_init__()

    @property
    def children(self) -> tuple[Tree, ...]:
        return self.of

    def _bound(self, parameters: Parameters) -> dict[str, Any]:
        children = tuple(child._with_values(parameters) for child in self.of)
        return {**super()._bound(parameters), "of": children}


@dataclass(frozen=True)
class Sum(Combination):
    """The children times their `weights`, which are 1 by default."""

    weights: tuple[Amount, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        weights = [checked("weight", weight, real_number) for weight in self.weights]
        if len(weights) not in (0, len(self.of)):
            raise InputError(f"weights: there are {len(weights)} for {len(self.of)} children.")
        object.__setattr__(self, "weights", tuple(weights or [1.0] * len(self.of)))

    def _own_parameters(self) -> list[Any]:
        return list(self.weights)

    def _bound(self, parameters: Parameters) -> dict[str, Any]:
        weights = tuple(resolved(weight, parameters) for weight in self.weights)
        return {**super()._bound(parameters), "weights": weights}


@dataclass(frozen=True)
class Product(Combination):
    """The children multiplied."""


@dataclass(frozen=True)
class Minimum(Combination):
    """The least of the children."""


@dataclass(frozen=True)
class Maximum(Combination):
    """The greatest of the children."""


@dataclass(frozen=True)
class Pair(Combination):
    """A branch over exactly two children."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.of) != 2:
            raise InputError(f"of: should be two nodes, not {len(self.of)}.")


@dataclass(frozen=True)
class Quotient(Pair):
    """The first child divided by the second; 0 where the second is 0."""


@dataclass(frozen=True)
class Compare(Pair):
    """1 where the first child stands to the second as `sign` says, and 0 elsewhere."""

    sign: str | Choice

    checks: ClassVar[Mapping[str, Check]] = {"sign": check.one_of(*SIGNS)}


@dataclass(frozen=True)
class Filter(Tree):
    """A branch that processes one child."""

    of: Tree

    is_filter: ClassVar[bool] = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "of", as_tree(self.of))
        super().__post_init__()

    @property
    def children(self) -> tuple[Tree, ...]:
        return (self.of,)

    def _bound(self, parameters: Parameters) -> dict[str, Any]:
        return {**super()._bound(parameters), "of": self.of._with_values(parameters)}


@dataclass(frozen=True)
class Smooth(Filter):
    """The child, as `smooth` gives it. `radius` is in cells."""

    radius: int | AnyGene = 1
    passes: int | AnyGene = 1

    checks: ClassVar[Mapping[str, Check]] = {
        "radius": check.smooth_radius,
        "passes": check.smooth_passes,
    }


@dataclass(frozen=True)
class Normalise(Filter):
    """The child stretched to run from 0 to 1."""


@dataclass(frozen=True)
class Threshold(Filter):
    """1 where the child is at least `level`, and 0 elsewhere."""

    level: Amount

    checks: ClassVar[Mapping[str, Check]] = {"level": real_number}


@dataclass(frozen=True)
class Absolute(Filter):
    """The child without its sign."""


@dataclass(frozen=True)
class Power(Filter):
    """The child to a power. A value below 0 keeps its sign, unless `exponent` is even."""

    exponent: Amount

    checks: ClassVar[Mapping[str, Check]] = {"exponent": real_number}


@dataclass(frozen=True)
class Ramp(Filter):
    """0 where the child is at `start`, 1 where it is at `end`, and level beyond both."""

    start: Amount
    end: Amount

    checks: ClassVar[Mapping[str, Check]] = {"start": real_number, "end": real_number}


@dataclass(frozen=True)
class Logistic(Filter):
    """1 / (1 + exp(−steepness × (child − middle)))."""

    middle: Amount = 0.0
    steepness: Amount = 1.0

    checks: ClassVar[Mapping[str, Check]] = {"middle": real_number, "steepness": real_number}


@dataclass(frozen=True)
class Curve(Filter):
    """Straight lines between `points`, each (the child's value, the result); level beyond them."""

    points: Sequence[tuple[Amount, Amount]]

    checks: ClassVar[Mapping[str, Check]] = {"points": check.curve_points}


@dataclass(frozen=True)
class Remember(Filter):
    """The child, or what it was before, halved in every `half_life` of the world's time.

    Of the two, each cell takes that which is farther from 0. Where `unless` is not 0, as on
    cells in sight, it takes the child's value and forgets the old one.
    """

    half_life: Amount
    unless: Tree | None = None

    checks: ClassVar[Mapping[str, Check]] = {"half_life": check.length}

    def __post_init__(self) -> None:
        if not isinstance(self.unless, Tree | None):
            raise InputError(
                f'unless: should be a tree, such as SeenBy(relation="friend") or Input("name"), '
                f"not {type(self.unless).__name__}."
            )
        super().__post_init__()
        if _is_bare_distance(self.of):
            raise InputError(
                "A memory keeps what is farthest from 0, and a Distance is greatest when nobody "
                "is there. Remember nearness instead, as in Distance(...).ramp(8, 0).remember(5)."
            )

    @property
    def children(self) -> tuple[Tree, ...]:
        return (self.of,) if self.unless is None else (self.of, self.unless)

    def _bound(self, parameters: Parameters) -> dict[str, Any]:
        unless = None if self.unless is None else self.unless._with_values(parameters)
        return {**super()._bound(parameters), "unless": unless}


def _is_bare_distance(tree: Tree) -> bool:
    """Say whether a `Distance` reaches the root with nothing that could turn "far" into 0."""
    if isinstance(tree, Product):
        factors = [child for child in tree.of if child.operator not in ("terrain", "constant")]
        return bool(factors) and all(map(_is_bare_distance, factors))
    grows = isinstance(tree, Power) and isinstance(tree.exponent, float) and tree.exponent > 0
    if grows or isinstance(tree, Sum | Absolute | Smooth | Normalise):
        return any(map(_is_bare_distance, tree.children))
    return tree.operator == "distance"


def minimum(*children: Tree | Amount) -> Minimum:
    """Return the tree whose value is the least of these trees, numbers or genes."""
    return Minimum(tuple(map(as_tree, children)))


def maximum(*children: Tree | Amount) -> Maximum:
    """Return the tree whose value is the greatest of these trees, numbers or genes."""
    return Maximum(tuple(map(as_tree, children)))


def as_tree(value: Tree | Amount) -> Tree:
    return value if isinstance(value, Tree) else Constant(_amount(value))


def _amount(value: Any) -> Any:
    if not isinstance(value, Real | Gene | Negated | Choice):
        raise InputError(
            f"A tree is made of nodes, numbers and genes, not {type(value).__name__}. "
            'For an array or a function, use Input("name") and put it in the world\'s inputs.'
        )
    return value


Term = tuple[Amount, Tree]


def _terms(value: Tree | Amount) -> list[Term]:
    """Open an unnamed sum, so that `a + b + c` is one node. Drop the 0 that `sum()` starts with."""
    tree = as_tree(value)
    if isinstance(tree, Sum) and tree.name is None:
        return list(zip(tree.weights, tree.of, strict=True))
    return [] if tree is not value and value == 0 else [(1.0, tree)]


def _factors(tree: Tree) -> tuple[Tree, ...]:
    return tree.of if isinstance(tree, Product) and tree.name is None else (tree,)


def _scaled(term: Term, factor: Amount) -> Term:
    """Fold the factor into the term's weight where one parameter can hold both."""
    weight, tree = term
    if isinstance(weight, float | int) and isinstance(factor, float | int):
        return weight * factor, tree
    for sign, other in ((weight, factor), (factor, weight)):
        if sign == 1:
            return other, tree
        if sign == -1 and not isinstance(other, Choice):
            return -other, tree
    return factor, _sum_of([term])


def _sum_of(terms: list[Term]) -> Sum:
    return Sum(tuple(tree for _, tree in terms), tuple(weight for weight, _ in terms))
