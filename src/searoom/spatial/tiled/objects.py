"""Read the object layers of a Tiled map, with the templates and tilesets that they use.

An object has its template's attributes, shape and properties unless it gives its own. A tile
object likewise has its tile's class and properties.
"""

import bisect
import contextlib
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from searoom._files import named_file
from searoom._numbers import real_number
from searoom.errors import InputError
from searoom.spatial.tiled.documents import (
    Node,
    blaming,
    children,
    integer,
    layers_in,
    read_document,
)
from searoom.spatial.tiled.maps import read_map
from searoom.spatial.tiled.model import (
    ID_BITS,
    MapObject,
    ObjectLayer,
    ObjectMap,
    Permit,
    Position,
    Reference,
    object_label,
)
from searoom.spatial.tiled.projection import Pixels, Projection, rotated

MAX_OBJECTS = 20_000
MAX_PROPERTIES = 200  # of one object, layer, tile or map
MAX_LINE_POINTS = 10_000  # of a line whose points are asked for
MAX_PIXELS = 1e9

Properties = dict[str, object]

_SHAPES = ("point", "ellipse", "capsule", "text", "polyline", "polygon")
_ATTRIBUTES = ("name", "x", "y", "width", "height", "rotation")
# Where a tile object's x and y lie in its picture, as shares of its width and height.
_ANCHORS = {
    row + column or "center": (across, down)
    for row, down in (("top", 0.0), ("", 0.5), ("bottom", 1.0))
    for column, across in (("left", 0.0), ("", 0.5), ("right", 1.0))
}


class _Place(NamedTuple):
    """A layer, with what it has from its groups."""

    path: tuple[str, ...]
    words: tuple[str, ...]
    offset: Pixels
    properties: Properties


class _Tileset(NamedTuple):
    node: Node
    tiles: dict[int, Node]


class _Definition(NamedTuple):
    """What one object element says, in a map or in a template."""

    attributes: dict[str, Any]  # with its `class`, `shape`, `points` and `tile`, if it has them
    properties: Properties


def read_objects(path: Path, permit: Permit = id) -> ObjectMap:
    """Hidden layers and objects are read as any other."""
    permit(path)
    root, tiles = read_document(path, "map"), read_map(path)
    with blaming(f"{path}: "):
        if (orientation := root.get("orientation")) not in ("orthogonal", "isometric"):
            raise InputError(f"it is {orientation}. Use an orthogonal or isometric map.")
        width, height = integer(root, "tilewidth", 1), integer(root, "tileheight", 1)
        grid = Projection(width, height, orientation == "isometric", tiles.corner, tiles.shape)
        found = list(_walk(root, _Place((), (), (0.0, 0.0), {})))
        if (count := sum(len(children(node, "object")) for _, node, _ in found)) > MAX_OBJECTS:
            raise InputError(f"its {count:,} objects are over the limit of {MAX_OBJECTS:,}.")
        reader = _Reader(path, root, grid, _offset_of_tiles(found), permit)
        layers = [
            ObjectLayer(place.path, place.properties, partial(reader.objects, node, place))
            for kind, node, place in found
            if kind == "objectgroup"
        ]
        return ObjectMap(tiles, _properties(root), layers)


def _walk(group: Node, outer: _Place) -> Iterator[tuple[str, Node, _Place]]:
    for kind, node in layers_in(group):
        name = str(node.get("name", ""))
        place = _Place(
            (*outer.path, name),
            (*filter(None, (_class_of(node, "class"), name)), *outer.words),
            _sum(outer.offset, (_number(node, "offsetx"), _number(node, "offsety"))),
            _merged(outer.properties, _properties(node)),
        )
        if kind == "group":
            yield from _walk(node, place)
        else:
            yield kind, node, place


def _offset_of_tiles(layers: list[tuple[str, Node, _Place]]) -> Pixels:
    """Terrain leaves offsets out. So one that all its layers share is taken off the objects too."""
    offsets = {place.offset for kind, _, place in layers if kind in ("layer", "tilelayer")}
    return offsets.pop() if len(offsets) == 1 else (0.0, 0.0)


class _Reader:
    """Each template and tileset is read once, when an object first needs it."""

    def __init__(
        self, path: Path, root: Node, grid: Projection, origin: Pixels, permit: Permit
    ) -> None:
        self._path, self._grid, self._origin, self._permit = path, grid, origin, permit
        self._listed = sorted(children(root, "tileset"), key=_first_gid)
        self._templates: dict[str, _Definition] = {}
        self._documents: dict[tuple[Path, str], Node] = {}
        self._tilesets: dict[int, _Tileset] = {}  # by the id of a node that this keeps alive

    def objects(self, layer: Node, place: _Place) -> list[MapObject]:
        found = []
        with blaming(f"{self._path}: "):
            for node in children(layer, "object"):
                with blaming(f"{object_label(node.get('id', 0), node.get('name'))}: "):
                    found.append(self._object(node, place))
        return found

    def _object(self, node: Node, place: _Place) -> MapObject:
        own = self._definition(node, self._listed, self._path.parent)
        template = self._template(node.get("template"))
        given = template.attributes | own.attributes
        _, tile = given.get("tile", (None, {}))
        rotation, shape = _number(given, "rotation"), given.get("shape", "rectangle")
        origin = self._grid.on_screen(_number(given, "x"), _number(given, "y"))
        origin = _sum(origin, place.offset, (-self._origin[0], -self._origin[1]))

        def position(pixels: Pixels) -> Position:
            return self._grid.position(_sum(origin, rotated(pixels, rotation)))

        def outline() -> list[Position]:
            with blaming("its line "):
                return [position(self._grid.on_screen(*point)) for point in _points(given, shape)]

        return MapObject(
            integer(node, "id", 0) if node.get("id") else 0,  # the oldest maps have none
            str(given.get("name", "")),
            given.get("class") or _class_of(tile, "class", "type"),
            shape,
            place.words,
            _merged(place.properties, _properties(tile), template.properties, own.properties),
            position(self._centre(given, shape)),
            self._grid.heading(rotation) if rotation else None,
            outline,
        )

    def _centre(self, given: dict[str, Any], shape: str) -> Pixels:
        """Return it on the screen, from the object's x and y, before it is rotated."""
        width, height = _number(given, "width"), _number(given, "height")
        if shape in ("point", "polyline", "polygon"):
            return 0.0, 0.0
        if shape != "tile":
            return self._grid.on_screen(width / 2, height / 2)
        tileset, is_isometric = given["tile"][0], self._grid.is_isometric
        width = width or _number(tileset, "tilewidth")
        height = height or _number(tileset, "tileheight")
        alignment = tileset.get("objectalignment", "unspecified")
        if alignment == "unspecified":
            alignment = "bottom" if is_isometric else "bottomleft"
        across, down = _ANCHORS[alignment]
        # An isometric picture stands upright, on the cell at its foot.
        rise = min(height, self._grid.tile_height) if is_isometric else height
        return (0.5 - across) * width, (1 - down) * height - rise / 2

    def _definition(self, node: Node, tilesets: list[Node], folder: Path) -> _Definition:
        given = {key: node.get(key) for key in _ATTRIBUTES if node.get(key) is not None}
        if kind := _class_of(node, "class", "type"):
            given["class"] = kind
        for shape in _SHAPES:
            part = node.find(shape) if isinstance(node, Element) else node.get(shape)
            if part is not None and part is not False:
                given |= {"shape": shape, "points": part}
        if gid := int(node.get("gid", 0)) & ID_BITS:
            given |= {"shape": "tile", "tile": self._tile(gid, tilesets, folder)}
        return _Definition(given, _properties(node))

    def _template(self, name: str | None) -> _Definition:
        if not name:
            return _Definition({}, {})
        if name not in self._templates:
            path = named_file(name, self._path.parent)
            root = self._document(path, "template")
            node, tileset = (
                root.find(key) if isinstance(root, Element) else root.get(key)
                for key in ("object", "tileset")
            )
            tilesets = [] if tileset is None else [tileset]
            with blaming(f"{path}: "):
                self._templates[name] = self._definition(node, tilesets, path.parent)
        return self._templates[name]

    def _tile(self, gid: int, tilesets: list[Node], folder: Path) -> tuple[Node, Node]:
        """Return a tileset, and what it says of the tile."""
        index = bisect.bisect(tilesets, gid, key=_first_gid)
        if not index:
            raise InputError("its tile is in no tileset. Save it again from Tiled.")
        listed = node = tilesets[index - 1]
        if id(listed) not in self._tilesets:
            if source := listed.get("source"):
                node = self._document(named_file(source, folder), "tileset")
            tiles = {integer(tile, "id", 0): tile for tile in children(node, "tile")}
            self._tilesets[id(listed)] = _Tileset(node, tiles)
        tileset = self._tilesets[id(listed)]
        return tileset.node, tileset.tiles.get(gid - _first_gid(listed), {})

    def _document(self, path: Path, kind: str) -> Node:
        self._permit(path)
        if not os.path.isfile(path):
            raise InputError(f"its {kind} {path} is missing. Restore it.")
        key = path.resolve(), kind
        if key not in self._documents:
            self._documents[key] = read_document(path, kind)
        return self._documents[key]


def _first_gid(tileset: Node) -> int:
    return integer(tileset, "firstgid", 1)


def _class_of(node: Node, *keys: str) -> str:
    """Tiled 1.9 alone writes an object's as "class". In JSON, a layer's "type" is its kind."""
    return str(next(filter(None, map(node.get, keys)), ""))


def _points(given: dict[str, Any], shape: str) -> list[Pixels]:
    if shape == "rectangle":
        width, height = _number(given, "width"), _number(given, "height")
        return [(0, 0), (width, 0), (width, height), (0, height)]
    points = given["points"] if shape in ("polyline", "polygon") else []
    listed = points.get("points", "").split() if isinstance(points, Element) else points
    if len(listed) > MAX_LINE_POINTS:
        raise InputError(f"has {len(listed):,} points, over the limit of {MAX_LINE_POINTS:,}.")
    if isinstance(points, Element):
        listed = [{"x": x, "y": y} for x, y in (pair.split(",") for pair in listed)]
    return [(_number(point, "x"), _number(point, "y")) for point in listed]


def _number(node: Node, key: str) -> float:
    value = node.get(key, 0)
    with contextlib.suppress(ValueError):
        value = float(value) if isinstance(value, str) else value
    return real_number(key, value, -MAX_PIXELS, MAX_PIXELS)


def _sum(*offsets: Pixels) -> Pixels:
    return sum(x for x, _ in offsets), sum(y for _, y in offsets)


def _merged(*tables: Properties) -> Properties:
    """A later table's keys also come later, so they win if names are then made plain."""
    merged: Properties = {}
    for table in tables:
        merged = {key: value for key, value in merged.items() if key not in table} | table
    if len(merged) > MAX_PROPERTIES:
        raise InputError(f"{len(merged):,} properties are over the limit of {MAX_PROPERTIES}.")
    return merged


def _properties(node: Node) -> Properties:
    """The members of a property that is a class count as properties. Text is left as text."""
    is_xml = isinstance(node, Element)
    listed = node.findall("properties/property") if is_xml else node.get("properties", ())
    if isinstance(listed, dict):  # before Tiled 1.2
        return _merged(listed)
    members: Properties = {}
    own: Properties = {}
    for each in listed:
        value = each.get("value", each.text or "") if is_xml else each.get("value")
        if each.get("type") == "class":
            members |= _properties(each) if is_xml else value or {}
        else:
            is_reference = each.get("type") == "object"
            own[str(each.get("name"))] = Reference(value or 0) if is_reference else value
    return _merged(members, own)
