"""A tree as a formula. Named nodes stand as their names, and are spelt out on lines below."""

import dataclasses
from typing import Any

from searoom.genes import Choice, Gene, Negated
from searoom.spatial.tree.nodes import Constant, Input, Product, Sum, Threshold, Tree

# How tightly each kind of text binds.
COMPARISON, ADDITION, MULTIPLICATION, ATOM = range(4)


def formula(tree: Tree) -> str:
    named = dict.fromkeys(node for node in tree.walk() if node.name and node is not tree)
    first = f"{tree.name} = {spelt_out(tree)}" if tree.name else spelt_out(tree)
    return "\n".join([first, *(f"  {node.name} = {spelt_out(node)}" for node in named)])


def label(node: Tree) -> str:
    """Return a node's name, or else its formula."""
    return node.name or spelt_out(node)


def spelt_out(node: Tree) -> str:
    match node:
        case Sum():
            text = " ".join(map(_term, node.weights, node.of))
            return text.removeprefix("+ ") if text[0] == "+" else "−" + text.removeprefix("− ")
        case Product():
            return " × ".join(_operand(child, MULTIPLICATION) for child in node.of)
        case Threshold():
            return f"{_operand(node.of, ADDITION)} ≥ {shown(node.level)}"
        case Constant():
            return shown(node.value)
        case Input():
            return f"input({shown(node.key)})"
    arguments = [*map(label, node.children), *settings(node)]
    return type(node).__name__.lower() + (f"({', '.join(arguments)})" if arguments else "")


def settings(node: Tree) -> list[str]:
    """List the parameters that differ from their defaults."""
    return [
        f"{field.name}={shown(getattr(node, field.name))}"
        for field in dataclasses.fields(node)
        if field.name in node.checks and getattr(node, field.name) != field.default
    ]


def shown(value: Any) -> str:
    match value:
        case Gene() | Choice():
            return f"${value.name}"
        case Negated():
            return f"−${value.gene.name}"
        case float():
            return f"{value:.4g}".replace("-", "−")
        case tuple():
            return "|".join(map(shown, value))
    return str(value)


def _term(weight: Any, child: Tree) -> str:
    size = shown(weight)
    sign, size = ("−", size[1:]) if size.startswith("−") else ("+", size)
    factor = "" if size == "1" else f"{size} × "
    return f"{sign} {factor}{_operand(child, MULTIPLICATION)}"


def _operand(node: Tree, binding: int) -> str:
    return label(node) if node.name or _binding(node) >= binding else f"({spelt_out(node)})"


def _binding(node: Tree) -> int:
    if isinstance(node, Threshold):
        return COMPARISON
    if isinstance(node, Sum) and len(node.of) > 1:
        return ADDITION
    signed = node.weights[0] if isinstance(node, Sum) else getattr(node, "value", "")
    return ADDITION if shown(signed).startswith("−") else ATOM
