"""Open Tiled's maps, tilesets and templates, and read their XML and their JSON alike."""

import contextlib
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import zstd

from searoom._files import read_json, read_text
from searoom._numbers import whole_number
from searoom.errors import InputError
from searoom.spatial.tiled.model import ID_BITS

# An XML element or a JSON object. Both give their attributes by `get`.
Node = Any

_LAYER_TAGS = ("layer", "group", "objectgroup", "imagelayer")
# What a document raises, here or in the parser, if it is not as Tiled writes it.
_FAULTS = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RecursionError,
    TypeError,
    ValueError,
    zlib.error,
    zstd.Error,
)


def read_document(path: Path, kind: str) -> Node:
    root: Node
    if path.suffix.lower() in (".tmj", ".tsj", ".tj", ".json"):
        root = read_json(path)
        is_right = root.get("type", kind) == kind and (kind != "map" or "layers" in root)
    else:
        try:
            root = ElementTree.fromstring(read_text(path).lstrip())
        except ElementTree.ParseError as error:
            raise InputError(f"{path}: not valid XML: {error}.") from None
        is_right = root.tag == kind
    if not is_right:
        raise InputError(f"{path}: this is not a Tiled {kind}.")
    return root


@contextlib.contextmanager
def blaming(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}{error}") from None
    except _FAULTS as error:
        raise InputError(f"{place}is damaged ({error!s:.80}). Save it again from Tiled.") from None


def children(node: Node, tag: str) -> list[Node]:
    return node.findall(tag) if isinstance(node, Element) else list(node.get(f"{tag}s", ()))


def integer(node: Node, key: str, least: int) -> int:
    value = node.get(key)
    with contextlib.suppress(TypeError, ValueError):
        value = float(value)
    return whole_number(key, value, least, ID_BITS)


def layers_in(group: Node) -> list[tuple[str, Node]]:
    """Return the layers of a map or a group, each after its kind."""
    if isinstance(group, Element):
        return [(node.tag, node) for node in group if node.tag in _LAYER_TAGS]
    return [(node["type"], node) for node in group.get("layers", ())]
