"""Read a tree from TOML or JSON."""

import dataclasses
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from searoom._files import (
    Document,
    Integer,
    format_up_to,
    plain_keys,
    plain_name,
    read_json,
    read_toml,
)
from searoom._numbers import real_number
from searoom.errors import InputError, naming, suggestion
from searoom.genes import AnyGene, Choice, read_genes
from searoom.spatial.tree import leaves, nodes
from searoom.spatial.tree.base import MAX_DEPTH
from searoom.spatial.tree.nodes import Tree
from searoom.spatial.tree.parameters import checked
from searoom.spatial.tree.saving import ESCAPE, FORMAT, GENE, is_json

KINDS: dict[str, type[Tree]] = {
    kind.operator: kind
    for kind in (
        *(leaves.Influence, leaves.Distance, leaves.Terrain, leaves.Input, nodes.Constant),
        *(leaves.SeenBy, leaves.Clearance, leaves.Chokepoints, leaves.InRegion),
        *(leaves.Asker, leaves.Target),
        *(nodes.Sum, nodes.Product, nodes.Minimum, nodes.Maximum, nodes.Quotient, nodes.Compare),
        *(nodes.Smooth, nodes.Normalise, nodes.Threshold, nodes.Absolute, nodes.Power),
        *(nodes.Ramp, nodes.Logistic, nodes.Curve, nodes.Remember),
    )
}
_SPELLINGS = {
    "normalize": "normalise",
    "abs": "absolute",
    "seenby": "seen_by",
    "inregion": "in_region",
}
_NUMERIC_KEYS = (
    *("radius", "passes", "level", "value", "times", "inner", "margin", "arc", "infinity"),
    *("exponent", "start", "end", "middle", "steepness", "points", "half_life"),
)
_NUMBER = re.compile(r"inf|[-+]?(\d+\.?\d*|\.\d+)")


class TreeFile(Document):
    format: Annotated[Integer, Field(ge=1), format_up_to(FORMAT)] = FORMAT
    genes: dict[str, Any] = Field(default_factory=dict)
    tree: dict[str, Any]


def load_tree(path: str | os.PathLike[str]) -> Tree:
    """Read a `.toml` or `.json` file. It names inputs only, so loading one runs no code."""
    path = Path(path)
    return tree_from_dict(read_json(path) if is_json(path) else read_toml(path), str(path))


def tree_from_dict(document: Mapping[str, Any], source: str = "the tree") -> Tree:
    """Read what `tree_to_dict` returns. Errors begin with `source`."""
    file = TreeFile.checked(document, source)
    with naming(source):
        return tree_from_table(file.tree, read_genes(file.genes))


def tree_from_table(table: Mapping[str, Any], genes: Iterable[AnyGene]) -> Tree:
    """Read a file's `tree`, whose genes are known already."""
    return _read_node(_table_at(table, "tree"), "tree", {gene.name: gene for gene in genes}, 1)


def _table_at(table: Any, place: str) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise InputError(f'{place}: should be a table with a key "node", not {table!r:.40}.')
    try:
        return plain_keys(table)
    except ValueError as error:
        raise InputError(f"{place}: {error}.") from None


def _read_node(table: dict[str, Any], place: str, genes: Mapping[str, AnyGene], depth: int) -> Tree:
    if depth > MAX_DEPTH:
        raise InputError(f"The tree is deeper than the limit of {MAX_DEPTH} levels.")
    kind = _kind_of(table, place)
    arguments = {
        key: _read_value(table[key], key, place, genes) for key in kind.checks if key in table
    }
    if "of" in table:
        listed = table["of"] if isinstance(table["of"], list) else [table["of"]]
        places = [f"{place}.of[{number + 1}]" for number in range(len(listed))]
        children = list(map(_table_at, listed, places))
        if kind is nodes.Sum:
            pairs = zip(children, places, strict=True)
            arguments["weights"] = [_read_times(c.pop("times", 1), p, genes) for c, p in pairs]
        read = [_read_node(c, p, genes, depth + 1) for c, p in zip(children, places, strict=True)]
        if issubclass(kind, nodes.Filter) and len(read) != 1:
            raise InputError(f"{place}.of: should be one node, not {len(read)}.")
        arguments["of"] = read[0] if issubclass(kind, nodes.Filter) else read
    if "unless" in table:
        below = f"{place}.unless"
        arguments["unless"] = _read_node(_table_at(table["unless"], below), below, genes, depth + 1)
    try:
        return kind(**arguments, name=table.get("name"))
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _kind_of(table: dict[str, Any], place: str) -> type[Tree]:
    """Return the node's class, once its keys are known to fit it."""
    if "node" not in table:
        raise InputError(f"{place}.node: is missing. {suggestion('', KINDS)}")
    name = re.sub(r"[ -]", "_", str(plain_name(table["node"])))
    name = _SPELLINGS.get(name, name)
    if name not in KINDS:
        raise InputError(f"{place}.node: {name!r:.40} is unknown. {suggestion(name, KINDS)}")
    fields = {f.name: f for f in dataclasses.fields(KINDS[name]) if f.name != "weights"}
    for key in table:
        if key != "node" and key not in fields:
            hint = "It is for a sum's children." if key == "times" else suggestion(key, fields)
            raise InputError(f'{place}: unknown key "{key}". {hint}')
    for key, field in fields.items():
        if key not in table and field.default is dataclasses.MISSING:
            raise InputError(f"{place}.{key}: is missing. Add it.")
    return KINDS[name]


def _read_times(given: Any, place: str, genes: Mapping[str, AnyGene]) -> Any:
    value = _read_value(given, "times", place, genes)
    if isinstance(value, str):
        raise InputError(
            f'{place}: times: should be a number, "$gene" or "-$gene", not {value!r:.40}. For a '
            "number times a gene, scale the gene's range, or put one sum inside another."
        )
    return checked(f"{place}: times", value, real_number)


def _read_value(value: Any, key: str, place: str, genes: Mapping[str, AnyGene]) -> Any:
    if key == "points" and isinstance(value, list):
        return [_read_value(item, key, place, genes) for item in value]
    if not isinstance(value, str):
        return value
    reference = GENE.fullmatch(value)
    if reference is None:
        is_number = key in _NUMERIC_KEYS and _NUMBER.fullmatch(value.strip())
        return float(value) if is_number else value.removeprefix(ESCAPE)
    sign, name = reference.groups()
    if name not in genes:
        raise InputError(f'{place}: {key}: [genes] has no "{name}". {suggestion(name, genes)}')
    gene = genes[name]
    if not sign:
        return gene
    if isinstance(gene, Choice):
        raise InputError(f'{place}: {key}: "{name}" is a choice, which cannot be negated.')
    return -gene
