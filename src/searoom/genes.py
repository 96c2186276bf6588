"""Genes: what a method may vary, and within what range."""

import bisect
import dataclasses
import decimal
import enum
import functools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from searoom._files import Document, Integer, Number, plain_name
from searoom._numbers import real_number, whole_number
from searoom.errors import InputError

MAX_BITS = 30
MAX_GENES = 1000
# These keep the values' shares of the levels nearly equal when their count is no power of 2.
SPARE_BITS = 4

Option = str | int | float | bool


@dataclass(frozen=True)
class Gene:
    """A number from `low` to `high`, in 2**`bits` even steps that include both ends.

    `bits` left at 0 becomes 10, or for a `whole` gene enough to reach every int. `default` is
    its value where none is given. With `log`, each value is a fixed multiple of the one before.
    With `step`, the values are `low`, `low + step` and so on.

    A `default` is tried exactly as given, even between two steps, so it may also be the result.
    With `log`, `low` must be above 0, and the middle of the range is √(`low` × `high`). With
    `step`, the steps must lead from `low` exactly to `high`. A gene cannot have both.
    """

    name: str
    low: float
    high: float
    bits: int = 0
    whole: bool = False
    default: float | None = None
    _: KW_ONLY
    log: bool = False
    step: float | None = None

    def __post_init__(self) -> None:
        place = _place_of(self.name)
        for key in ("low", "high"):
            object.__setattr__(self, key, self._number(f"{place}: {key}", getattr(self, key)))
        if not self.low < self.high:
            raise InputError(f"{place}: low ({self.low:g}) should be below high ({self.high:g}).")
        for key in ("whole", "log"):
            object.__setattr__(self, key, bool(getattr(self, key)))
        if self.log and self.low <= 0:
            raise InputError(f"{place}: on a log scale, low ({self.low:g}) should be above 0.")
        bits = whole_number(f"{place}: bits", self.bits, 0, MAX_BITS)
        if self.step is not None:
            object.__setattr__(self, "step", self._number(f"{place}: step", self.step))
            self._check_step(place, self.step, bits or MAX_BITS)
        object.__setattr__(self, "bits", bits or min(max(10, self._enough_bits()), MAX_BITS))
        if self.default is not None:
            real_number(f"{place}: default", self.default, self.low, self.high)
            object.__setattr__(self, "default", self._number(f"{place}: default", self.default))

    def _number(self, place: str, value: Any) -> float:
        return (
            whole_number(place, value, -(2**53), 2**53) if self.whole else real_number(place, value)
        )

    def _check_step(self, place: str, step: float, bits: int) -> None:
        if self.log:
            raise InputError(f"{place}: takes log or step, not both. For ints, use whole with log.")
        if step <= 0:
            raise InputError(f"{place}: step ({step:g}) should be above 0.")
        low, exact_step = _as_written(self.low), _as_written(step)
        steps = (_as_written(self.high) - low) / exact_step
        if round(steps) >= 2**bits:
            raise InputError(
                f"{place}: step ({step:g}) gives more values than the {2**bits:,} that {bits} "
                f"bits hold. Use a larger step{' or leave bits out' if bits < MAX_BITS else ''}."
            )
        # A step such as 1 / 3 fits, though no float holds it.
        if not round(steps) or abs(steps - round(steps)) > (0 if self.whole else 1e-6):
            raise InputError(
                f"{place}: steps of {step:.15g} from {self.low:.15g} do not end on "
                f"{self.high:.15g}. A high of {float(low + math.ceil(steps) * exact_step):.15g} "
                "would fit."
            )

    def _enough_bits(self) -> int:
        """Return the bits that reach every step, or every int."""
        if self.step is not None:
            return self._step_count.bit_length() + SPARE_BITS
        if self.whole and self.log:  # the ints are closest at the top
            return math.ceil(2 * self.high * self._log_span).bit_length()
        return int(self.high - self.low).bit_length() if self.whole else 0

    @functools.cached_property
    def _step_count(self) -> int:
        return round((_as_written(self.high) - _as_written(self.low)) / _as_written(self.step or 1))

    @functools.cached_property
    def _step_fractions(self) -> tuple[int, int, int]:
        """Return the numerators of `low` and `step`, and their common denominator."""
        low, step = _as_written(self.low), _as_written(self.step or 1)
        denominator = math.lcm(low.denominator, step.denominator)
        return int(low * denominator), int(step * denominator), denominator

    @functools.cached_property
    def _log_span(self) -> float:
        return float(_log_ratio(self.low, self.high))

    @functools.cached_property
    def _bit_factors(self) -> tuple[float, ...]:
        """Return what each bit of a level multiplies `low` by, on a log scale."""
        with decimal.localcontext(_DECIMALS):
            per_level = _log_ratio(self.low, self.high) / (2**self.bits - 1)
            return tuple(float((per_level * 2**bit).exp()) for bit in range(self.bits))

    if not TYPE_CHECKING:  # a checker then takes the tree's operators, and rejects the rest itself

        def __add__(self, other: Any) -> Any:
            if hasattr(other, "genes"):
                return NotImplemented
            raise InputError(
                "Genes take no arithmetic. Change the range, or write 2 * (gene * tree)."
            )

        __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __add__

    def __neg__(self) -> "Negated":
        return Negated(self)

    @property
    def extremes(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def value_count(self) -> int:
        levels: int = 2**self.bits
        if self.step is not None:
            return self._step_count + 1
        return min(int(self.high - self.low) + 1, levels) if self.whole else levels

    @property
    def widest_share(self) -> float:
        """The most of its levels that lie between one value and the next."""
        even = 1 / self.value_count
        if self.whole and self.log:  # the ints are farthest apart at the bottom
            return max(even, min(float(_log_ratio(self.low, self.low + 1)) / self._log_span, 0.5))
        return even

    def decode(self, level: int) -> float:
        """Return the value of a level from 0 to 2**bits − 1."""
        top, span = 2**self.bits - 1, self.high - self.low
        if self.step is not None:
            return self._stepped(level * self.value_count >> self.bits)
        if self.log:
            return self._on_log_scale(level)
        if self.whole and span <= top:  # every whole number gets an equal share of the levels
            return int(self.low + level * (int(span) + 1) // (top + 1))
        value: float = self.high if level == top else self.low + span * level / top
        return round(value) if self.whole else value

    def _stepped(self, steps: int) -> float:
        """Add in integers, as 0.1 + 0.2 in floats is not 0.3."""
        if steps == self._step_count:
            return self.high
        low, step, denominator = self._step_fractions
        return low + steps * step if self.whole else (low + steps * step) / denominator

    def _on_log_scale(self, level: int) -> float:
        if level in (0, 2**self.bits - 1):
            return self.high if level else self.low
        factors = (factor for bit, factor in enumerate(self._bit_factors) if level >> bit & 1)
        value = math.prod(factors, start=self.low)
        # The product's last digits are rounding errors, which would turn 0.01 into 0.00999….
        return min(max(round(value) if self.whole else float(f"{value:.14g}"), self.low), self.high)


# The `exp` and `log` of floats differ between machines, and a run must repeat exactly.
_DECIMALS = decimal.Context(prec=34, rounding=decimal.ROUND_HALF_EVEN, traps=[])


def _log_ratio(low: float, high: float) -> decimal.Decimal:
    return _DECIMALS.ln(_DECIMALS.divide(*map(_DECIMALS.create_decimal, (repr(high), repr(low)))))


def _as_written(number: float) -> Fraction:
    """Take 0.1 for a tenth, not for the float that is nearest to it."""
    return Fraction(repr(number))


@dataclass(frozen=True)
class Negated:
    """Minus a gene's value, as in `a - fear * b`."""

    gene: Gene

    def __neg__(self) -> Gene:
        return self.gene


@dataclass(frozen=True)
class Choice:
    """One of a few strings, numbers or booleans. Put options that are alike side by side."""

    name: str
    options: Sequence[Option]
    default: Option | None = None

    def __post_init__(self) -> None:
        place, given = _place_of(self.name), self.options
        # A set has no fixed order, so a run with one could not be resumed.
        listed = given if isinstance(given, list | tuple | range | np.ndarray) else []
        options = tuple(map(plain_value, listed))
        object.__setattr__(self, "default", plain_value(self.default))
        if not 2 <= len(options) <= 256 or not all(map(_is_option, options)):
            raise InputError(f"{place}: options should list 2 to 256 strings, numbers or booleans.")
        if self.default is not None and self.default not in options:
            raise InputError(f"{place}: the default {self.default!r} is not one of its options.")
        object.__setattr__(self, "options", options)

    @property
    def bits(self) -> int:
        return (len(self.options) - 1).bit_length() + SPARE_BITS

    @property
    def extremes(self) -> Sequence[Option]:
        return self.options

    @property
    def value_count(self) -> int:
        return len(self.options)

    @property
    def widest_share(self) -> float:
        return 1 / len(self.options)

    def decode(self, level: int) -> Option:
        return self.options[level * len(self.options) >> self.bits]


AnyGene = Gene | Choice


def plain_value(value: Any) -> Any:
    """Return what an enum's member or a NumPy scalar stands for, as JSON would give it back."""
    value = value.value if isinstance(value, enum.Enum) else value
    return value.item() if isinstance(value, np.generic) else value


def _is_option(option: Any) -> bool:
    return math.isfinite(option) if isinstance(option, float) else isinstance(option, str | int)


def _place_of(name: Any) -> str:
    if not isinstance(name, str) or not 0 < len(name) <= 200:
        raise InputError(f"A gene's name should be 1 to 200 characters, not {name!r:.40}.")
    return f'gene "{name}"'


def distinct_genes(genes: Iterable[AnyGene]) -> tuple[AnyGene, ...]:
    """Drop repeats. Genes of one name are one gene, so they must agree."""
    by_name: dict[str, AnyGene] = {}
    for gene in genes:
        if by_name.setdefault(gene.name, gene) != gene:
            raise InputError(f'Two different genes are named "{gene.name}". Rename one.')
        if len(by_name) > MAX_GENES:
            raise InputError(f"There are more genes than the limit of {MAX_GENES:,}.")
    return tuple(by_name.values())


def decode(genes: Sequence[AnyGene], levels: NDArray[np.integer]) -> dict[str, Any]:
    """Turn a genome, one level a gene, into plain values by name."""
    return {g.name: g.decode(level) for g, level in zip(genes, levels.tolist(), strict=True)}


def first_values(genes: Iterable[AnyGene]) -> dict[str, Any]:
    """Return each gene's default, or else the middle of its range."""
    return {
        gene.name: gene.decode(2**gene.bits // 2) if gene.default is None else gene.default
        for gene in genes
    }


def level_of(gene: AnyGene, value: Any) -> int:
    """Return the level that stands for a value, or for the nearest that the gene can take."""
    levels: int = 2**gene.bits
    if isinstance(gene, Choice):
        return (2 * gene.options.index(value) + 1) * levels // (2 * len(gene.options))
    above = min(bisect.bisect_left(range(levels), value, key=gene.decode), levels - 1)
    nearest = min(above, max(above - 1, 0), key=lambda level: abs(gene.decode(level) - value))
    if gene.step is None and not gene.log:
        return nearest
    # Many levels may share the value. From the middle one, a search leans to neither neighbour.
    first = bisect.bisect_left(range(levels), gene.decode(nearest), key=gene.decode)
    end = bisect.bisect_right(range(levels), gene.decode(nearest), key=gene.decode)
    return (first + end) // 2


def to_bits(genes: Sequence[AnyGene], values: Mapping[str, Any]) -> NDArray[np.uint8]:
    """Pack values into a fixed-point bit string: gene after gene, high bit first."""
    levels = [(level_of(gene, values[gene.name]), gene.bits) for gene in genes]
    return np.array([n >> bit & 1 for n, bits in levels for bit in reversed(range(bits))], np.uint8)


def from_bits(genes: Sequence[AnyGene], bits: NDArray[np.integer]) -> dict[str, Any]:
    return decode(genes, levels_from_bits(genes, bits))


def levels_from_bits(genes: Sequence[AnyGene], bits: NDArray[np.integer]) -> NDArray[np.int64]:
    widths = [gene.bits for gene in genes]
    if bits.shape != (sum(widths),) or not np.isin(bits, (0, 1)).all():
        raise InputError(f"A genome of these genes is {sum(widths)} bits, each 0 or 1.")
    places = np.concatenate([np.arange(width)[::-1] for width in widths])
    return np.add.reduceat(bits.astype(np.int64) << places, np.cumsum([0, *widths[:-1]]))


class _GeneEntry(Document):
    low: Number
    high: Number
    bits: Integer = Gene.bits
    whole: bool = False
    default: Number | None = None
    log: bool = False
    step: Number | None = None


class _ChoiceEntry(Document):
    options: list[Option]
    default: Option | None = None


def genes_document(genes: Iterable[AnyGene]) -> dict[str, dict[str, Any]]:
    """Return what `read_genes` reads."""
    return {gene.name: _gene_table(gene) for gene in genes}


def _gene_table(gene: AnyGene) -> dict[str, Any]:
    table = dataclasses.asdict(gene)
    table |= {"name": None, "log": table.get("log") or None}
    return {key: value for key, value in table.items() if value is not None}


def read_genes(document: Mapping[str, Any]) -> tuple[AnyGene, ...]:
    return distinct_genes(_read_gene(name, table) for name, table in document.items())


def _read_gene(name: str, table: Any) -> AnyGene:
    if isinstance(table, Mapping) and "options" in map(plain_name, table):
        return Choice(name, **_ChoiceEntry.checked(table, _place_of(name)).model_dump())
    return Gene(name, **_GeneEntry.checked(table, _place_of(name)).model_dump())


@dataclass(frozen=True)
class GeneTable:
    """A team's genome: a row of whole numbers for each member, from `low` to `high` inclusive."""

    rows: int
    columns: int
    low: int
    high: int

    def draw(self, random: np.random.Generator, *shape: int) -> NDArray[np.int8]:
        """Return uniformly random gene values."""
        return random.integers(self.low, self.high, shape, dtype=np.int8, endpoint=True)

    def sample(self, random: np.random.Generator, count: int) -> NDArray[np.int8]:
        """Return `count` uniformly random genomes."""
        return self.draw(random, count, self.rows, self.columns)

    def clip(self, values: NDArray[np.integer]) -> NDArray[np.int8]:
        return np.asarray(np.minimum(np.maximum(values, self.low), self.high), np.int8)
