"""Read Tiled's own maps, in XML or JSON.

pytiled-parser decodes the layers and the properties. Its `parse_map` is not used: that refuses
older maps, needs every tileset and template, and unpacks all layers with no limit.
"""

import base64
import os
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from pytiled_parser.parsers.json import layer as json_layer
from pytiled_parser.parsers.json import properties as json_properties
from pytiled_parser.parsers.tmx import layer as xml_layer
from pytiled_parser.parsers.tmx import properties as xml_properties

from searoom._files import named_file
from searoom.errors import InputError
from searoom.spatial._checks import Cell, check_terrain_size
from searoom.spatial.movement import Moves
from searoom.spatial.tiled.documents import (
    Node,
    blaming,
    children,
    integer,
    layers_in,
    read_document,
)
from searoom.spatial.tiled.model import ID_BITS, Gids, Layer, Tile, TileMap, Tileset

MAX_LAYERS = MAX_TILESETS = 1000
MAX_GROUP_DEPTH = 32

_HEXES = {
    ("y", "odd"): "hex",
    ("y", "even"): "hex-even-r",
    ("x", "odd"): "hex-odd-q",
    ("x", "even"): "hex-even-q",
}
_PLAIN_TYPES = (None, "bool", "float", "int", "string")


class _Block(NamedTuple):
    """A rectangle of tiles, still packed: a whole layer, or a chunk of an infinite one."""

    top: int
    left: int
    height: int
    width: int
    packed: Any


def read_map(path: Path) -> TileMap:
    root = read_document(path, "map")
    with blaming(f"{path}: "):
        _check_counts(root)
        found = list(_walk(root, ()))
        is_infinite = root.get("infinite") in (True, "1")
        blocks = [None if layer is None else _blocks(layer, is_infinite) for _, layer in found]
        chunks = [block for each in blocks for block in each or ()] if is_infinite else []
        corner, shape = _extent(chunks) if chunks else ((0, 0), _size(root))
        layers = [
            Layer(
                names, None if own is None else partial(_unpack, names, layer, own, corner, shape)
            )
            for (names, layer), own in zip(found, blocks, strict=True)
        ]
        tilesets = [_tileset(node, path.parent) for node in children(root, "tileset")]
        tilesets.sort(key=lambda tileset: tileset.first_gid)
        return TileMap(shape, layers, tilesets, _moves(root), corner)


def _check_counts(root: Node) -> None:
    if (count := len(children(root, "tileset"))) > MAX_TILESETS:
        raise InputError(f"its {count:,} tilesets are over the limit of {MAX_TILESETS:,}.")
    count, groups = 0, [root]
    for _ in range(MAX_GROUP_DEPTH + 1):
        layers = [layer for group in groups for layer in layers_in(group)]
        if (count := count + len(layers)) > MAX_LAYERS:
            raise InputError(f"it has more layers and groups than the limit of {MAX_LAYERS:,}.")
        groups = [node for kind, node in layers if kind == "group"]
    if groups:
        raise InputError(f"its groups are nested deeper than the limit of {MAX_GROUP_DEPTH}.")


def _moves(root: Node) -> Moves:
    orientation = root.get("orientation")
    if orientation in ("orthogonal", "isometric", "oblique"):
        return 8
    if orientation == "hexagonal":
        return _HEXES[root.get("staggeraxis", "y"), root.get("staggerindex", "odd")]
    raise InputError(
        f"its orientation is {orientation!r:.40}, and no `moves` joins cells as that does. "
        "Use an orthogonal, isometric or hexagonal map."
    )


def _walk(group: Node, names: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Node | None]]:
    """Yield each layer's path, with the layer if it is of tiles."""
    for kind, node in layers_in(group):
        path = (*names, str(node.get("name", "")))
        if kind == "group":
            yield from _walk(node, path)
        else:
            yield path, node if kind in ("layer", "tilelayer") else None


def _data(layer: Node) -> Node:
    return layer.find("data") if isinstance(layer, Element) else layer


def _blocks(layer: Node, is_infinite: bool) -> list[_Block]:
    data = _data(layer)
    if not is_infinite:
        return [_Block(0, 0, *_size(layer), _packed(data))]
    blocks = []
    for chunk in children(data, "chunk"):
        top, left = (integer(chunk, key, -ID_BITS) for key in ("y", "x"))
        blocks.append(_Block(top, left, *_size(chunk), _packed(chunk)))
    return blocks


def _size(node: Node) -> Cell:
    height, width = integer(node, "height", 1), integer(node, "width", 1)
    check_terrain_size(width, height, "")
    return height, width


def _packed(node: Node) -> Any:
    if not isinstance(node, Element):
        return node.get("data")
    if tiles := node.findall("tile"):  # the oldest encoding, which the parser reads only as CSV
        node.text = ",".join(tile.get("gid", "0") for tile in tiles)
    return (node.text or "").strip()


def _extent(blocks: list[_Block]) -> tuple[Cell, Cell]:
    """Return an infinite map's corner and shape, which take in Tiled's (0, 0) and every chunk."""
    # An even corner keeps the same lines of hexes shifted.
    top = min(0, *(block.top for block in blocks)) // 2 * 2
    left = min(0, *(block.left for block in blocks)) // 2 * 2
    height = max(1, *(block.top + block.height for block in blocks)) - top
    width = max(1, *(block.left + block.width for block in blocks)) - left
    check_terrain_size(width, height, "")
    return (top, left), (height, width)


def _unpack(
    names: tuple[str, ...], layer: Node, blocks: list[_Block], corner: Cell, shape: Cell
) -> Gids:
    gids = np.zeros(shape, np.uint32)
    with blaming(f"layer {names[-1]!r:.60}: "):
        if sum(block.height * block.width for block in blocks) > gids.size:
            raise InputError("has more tiles than the map has cells.")
        for block, rows in zip(blocks, _decode(layer, blocks), strict=True):
            count = sum(map(len, rows))
            if count != block.height * block.width:
                raise InputError(f"has {count:,} tiles for {block.width} × {block.height} cells.")
            top, left = block.top - corner[0], block.left - corner[1]
            gids[top : top + block.height, left : left + block.width] = np.array(rows, np.uint32)
    gids &= ID_BITS
    return gids


def _decode(layer: Node, blocks: list[_Block]) -> list[list[list[int]]]:
    """Return each block's rows. The parser is shown only the tiles, so nothing else can fail."""
    if not blocks:
        return []
    data = _data(layer)
    compression = data.get("compression") or ""
    if data.get("encoding") == "base64":
        for block in blocks:
            _check_unpacked_size(block, compression)
    parsed: Any
    if isinstance(layer, Element):
        bare = Element("layer", width=str(blocks[0].width), height=str(blocks[0].height))
        bare.append(data)
        parsed = xml_layer.parse(bare, "utf-8")
    else:
        tiles: Any = {key: layer.get(key) for key in ("type", "width", "height", "data", "chunks")}
        tiles |= {"name": "", "opacity": 1, "visible": True, "compression": compression}
        tiles["encoding"] = "base64" if layer.get("encoding") == "base64" else None
        parsed = json_layer.parse(tiles, "utf-8")
    return [chunk.data for chunk in parsed.chunks] if parsed.chunks else [parsed.data]


def _check_unpacked_size(block: _Block, compression: str) -> None:
    """A few kilobytes can unpack to gigabytes, whatever size the layer claims."""
    packed, size = base64.b64decode(block.packed), 4 * block.height * block.width
    if compression in ("zlib", "gzip"):
        stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
        is_right = len(stream.decompress(packed, size + 1)) == size and not stream.unused_data
    elif compression == "zstd":
        is_right = _zstd_content_size(packed) == size
    elif compression:
        raise InputError(f"has the unknown compression {compression!r:.40}.")
    else:
        is_right = len(packed) == size
    if not is_right:
        raise InputError(f"its data is not that of {block.width} × {block.height} tiles.")


def _zstd_content_size(frame: bytes) -> int:
    """Read it from the frame's header (RFC 8878, section 3.1.1.1)."""
    is_one_segment = frame[4] >> 5 & 1
    start = 6 - is_one_segment + (0, 1, 2, 4)[frame[4] & 3]
    length = (is_one_segment, 2, 4, 8)[frame[4] >> 6]
    return int.from_bytes(frame[start : start + length], "little") + 256 * (length == 2)


def _tileset(node: Node, folder: Path) -> Tileset:
    first_gid = integer(node, "firstgid", 1)
    if source := node.get("source"):
        path = named_file(source, folder)
        read, size = partial(_read_tileset, path), partial(_read_size, path, folder)
        return Tileset(path.stem, first_gid, read, path, size)
    name = str(node.get("name", ""))
    return Tileset(name, first_gid, partial(_tiles, node), size=partial(_tile_count, node))


def _read_size(path: Path, folder: Path) -> int | None:
    """Ids need no tileset, so one is not opened for them outside the map's own folder."""
    if not (os.path.isfile(path) and path.resolve().is_relative_to(folder.resolve())):
        return None
    return _tile_count(read_document(path, "tileset"))


def _tile_count(tileset: Node) -> int | None:
    with blaming("a tileset: "):
        image = tileset.find("image") if isinstance(tileset, Element) else None
        if tileset.get("tilecount") is not None:
            count = integer(tileset, "tilecount", 0)
        elif image is not None and image.get("width") and image.get("height"):  # in older maps
            columns = integer(image, "width", 0) // integer(tileset, "tilewidth", 1)
            count = columns * (integer(image, "height", 0) // integer(tileset, "tileheight", 1))
        else:
            return None
        # A collection of images keeps its ids when some tiles are deleted.
        return max([count, *(integer(tile, "id", 0) + 1 for tile in children(tileset, "tile"))])


def _read_tileset(path: Path) -> dict[int, Tile]:
    if not os.path.isfile(path):
        raise InputError(f"its tileset {path} is missing. Restore it, or give tiles by their ids.")
    return _tiles(read_document(path, "tileset"))


def _tiles(tileset: Node) -> dict[int, Tile]:
    with blaming("a tileset: "):
        tiles = {integer(tile, "id", 0): _tile(tile) for tile in children(tileset, "tile")}
        for number, terrain in _terrains(tileset):
            tiles.setdefault(number, Tile("", {})).properties.setdefault(terrain, True)
        return tiles


def _terrains(tileset: Node) -> Iterator[tuple[int, str]]:
    """Yield a tile's id with each terrain that a Wang set gives one of its corners or edges."""
    is_xml = isinstance(tileset, Element)
    for wang_set in children(tileset, "wangsets/wangset" if is_xml else "wangset"):
        colours = children(wang_set, "wangcolor" if is_xml else "color")
        # Before Tiled 1.5 a set was written in another way, and has no such colours.
        for tile in children(wang_set, "wangtile") if colours else ():
            marks = tile.get("wangid").split(",") if is_xml else tile.get("wangid")
            for mark in set(map(int, marks)) - {0}:
                yield integer(tile, "tileid", 0), str(colours[mark - 1].get("name", ""))


def _tile(node: Node) -> Tile:
    # Colours and files are left out: the parser fails on a colour that is unset.
    if isinstance(node, Element):
        plain = Element("properties")
        given = node.findall("properties/property")
        plain.extend([each for each in given if each.get("type") in _PLAIN_TYPES])
        properties = xml_properties.parse(plain)
    else:
        listed = [{"type": "string"} | each for each in node.get("properties", ())]
        properties = json_properties.parse([one for one in listed if one["type"] in _PLAIN_TYPES])
    # Tiled 1.9 alone writes "class".
    return Tile(str(node.get("class") or node.get("type") or ""), dict(properties))
