"""The one walk over a lowered program, which makes an expression of its instructions."""

from collections.abc import Callable
from typing import Any, NamedTuple

from searoom.codegen.code import comment, method
from searoom.codegen.genes import GeneFields
from searoom.codegen.translator.text import Names
from searoom.codegen.variants import variants
from searoom.genes import Choice, Negated
from searoom.spatial.kernels import instructions as code
from searoom.spatial.kernels.instructions import SIGNS
from searoom.spatial.tree.base import WHOLE_MAP
from searoom.spatial.tree.formula import spelt_out
from searoom.spatial.tree.lowering import Lowering
from searoom.spatial.tree.parameters import genes_among

# A longer expression is put in a variable, since parsers limit how deep they go.
MOST_OPERATIONS = 40
_TEMPLATES = {
    code.MULTIPLY: "{held} * {value}",
    code.LEAST: "min({held}, {value})",
    code.MOST: "max({held}, {value})",
    code.STEP: "float({value} >= {number})",
    code.DIVIDE: "quotient({held}, {value})",
    code.ABSOLUTE: "abs({value})",
    code.POWER: "power({value}, {number})",
    code.LOGISTIC: "logistic({value}, {start}, {number})",
}


class _Arithmetic(Lowering):
    """Keeps the instructions that treat each value alone. All other nodes are loaded."""

    def _is_leaf(self, node: Any) -> bool:
        return not node.children or node.operator in (*WHOLE_MAP, "normalise") or _is_late(node)

    def _leaf(self, leaf: Any, slot: int) -> None:
        if leaf.operator == "constant":
            self._emit(leaf, code.FILL, target=slot, number=leaf.value)
        else:
            self._emit(leaf, code.LOAD, target=slot)


def _is_late(node: Any) -> bool:
    """Such a branch's instructions depend on its genes' values."""
    if node.operator == "curve":
        return any(genes_among(node.points))
    return node.operator == "compare" and isinstance(node.sign, Choice)


def words_for(node: Any) -> str:
    """Return a node's name, or else what it reads."""
    labels = {key: getattr(node, key, None) for key in ("relation", "side", "kind", "key")}
    words = [
        one if isinstance(one, str) else f"{key} {one}"
        for key, one in labels.items()
        if isinstance(one, str | int)
    ]
    return node.name or " ".join([*words, node.operator])


class Value(NamedTuple):
    text: str
    operations: int = 0


class Formula(NamedTuple):
    lines: list[str]  # that set its variables
    value: str


class Walk:
    """Turns trees into portable Python. `methods` gathers those that the formulas call."""

    def __init__(self, genes: GeneFields, names: Names) -> None:
        self.genes, self.names = genes, names
        self.methods: list[str] = []
        self._variables: dict[Any, str] = {}
        self._curves: dict[Any, str] = {}

    def variable(self, node: Any) -> str:
        if node not in self._variables:
            self._variables[node] = self.names.claim(node.name, "value")
        return self._variables[node]

    def formula(self, tree: Any, load: Callable[[Any], str]) -> Formula:
        """`load` gives the expression for a leaf, or for a branch that reads other places."""
        run = _Run(self, load)
        return Formula(run.lines, run.value_of(tree).text)

    def curve(self, node: Any) -> str:
        """Return the name of a method for a curve that has genes."""
        if node.points not in self._curves:
            name = self._curves[node.points] = "_" + self.names.claim("curve", "through")
            points = (", ".join(map(self.genes.amount, point)) for point in node.points)
            added = [f"self._add_point(value, {point})" for point in points]
            lines = ["self._begin_curve()", *added, "return self._on_curve(value)"]
            self.methods.append(method(name, "value: float", "float", lines))
        return self._curves[node.points]


class _Run:
    """One formula's variables."""

    def __init__(self, walk: Walk, load: Callable[[Any], str]) -> None:
        self._walk, self._load, self._amount = walk, load, walk.genes.amount
        self.lines: list[str] = []
        self._named: set[str] = set()

    def value_of(self, tree: Any) -> Value:
        program, slots = _Arithmetic(tree, keep=True), dict[int, Value]()
        last_rows = {row["target"]: row for row in program.rows}
        for row, node in zip(program.rows, program.nodes, strict=True):
            value = self._step(row, node, slots)
            is_map = row["operation"] == code.LOAD and not _is_late(node)
            if node.name and row is last_rows[row["target"]] and not is_map:
                value = self._name(node, value)
            slots[row["target"]] = (
                self._kept(value) if value.operations > MOST_OPERATIONS else value
            )
        return slots[program.root]

    def _step(self, row: dict[str, Any], node: Any, slots: dict[int, Value]) -> Value:
        operation, number = row["operation"], row["number"]
        if operation == code.LOAD:
            return self._late(node) if _is_late(node) else Value(f"({self._load(node)})")
        if operation == code.FILL:
            return Value(self._amount(number))
        if operation == code.ADD_RAMP and node.operator == "curve":
            slots[row["source"]] = self._kept(slots[row["source"]])
        held, value = slots.get(row["target"], Value("")), slots[row["source"]]
        start, end = self._amount(row["start"]), self._amount(row["end"])
        operations = value.operations + 1 + (held.operations if held is not value else 0)
        if operation in (code.SCALE, code.ADD, code.ADD_RAMP):
            term = (
                f"ramp({value.text}, {start}, {end})" if operation == code.ADD_RAMP else value.text
            )
            return Value(self._sum(held.text, number, term), operations)
        if operation == code.COMPARE:
            return Value(f"float({held.text} {SIGNS[number]} {value.text})", operations)
        parts = {"held": held.text, "value": value.text, "number": self._amount(number)}
        return Value(f"({_TEMPLATES[operation].format(start=start, **parts)})", operations)

    def _sum(self, held: str, weight: Any, term: str) -> str:
        """Write `held + weight * term`, without the ones and zeros that change nothing."""
        is_negative = isinstance(weight, Negated) or (isinstance(weight, float) and weight < 0)
        is_first = held in ("", "0.0")
        factor = self._amount(-weight if is_negative and not is_first else weight)
        if factor in ("1.0", "-1.0") or term == "1.0":
            product = factor if term == "1.0" else factor.removesuffix("1.0") + term
        else:
            product = f"{factor} * {term}"
        return f"({product})" if is_first else f"({held} {'-' if is_negative else '+'} {product})"

    def _late(self, node: Any) -> Value:
        if node.operator == "curve":
            value = self.value_of(node.of)
            return Value(f"self.{self._walk.curve(node)}({value.text})", value.operations + 1)
        left, right = (self._kept(self.value_of(child)).text for child in node.of)
        cases = [(picks, f"{left} {one.sign} {right}") for picks, one in variants(node)]
        tests = (f"({self._walk.genes.test(picks)} and {holds})" for picks, holds in cases)
        return Value(f"float({' or '.join(tests)})", len(cases))

    def _name(self, node: Any, value: Value) -> Value:
        name = self._walk.variable(node)
        if name not in self._named:
            self._named.add(name)
            self.lines += [*comment(f"{node.name} = {spelt_out(node)}"), f"{name} = {value.text}"]
        return Value(name)

    def _kept(self, value: Value) -> Value:
        if not value.operations:
            return value
        name = self._walk.names.claim("term", "term")
        self.lines.append(f"{name} = {value.text}")
        return Value(name)
