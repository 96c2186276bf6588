"""Open a Tiled map as a level's source: its objects, their patrols and its land.

Every file that the level needs is found here, whatever else the scenario says.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from searoom._files import named_file, plain_name
from searoom.errors import InputError, naming, suggestion
from searoom.games.flag.scenario import ObjectsFile
from searoom.games.flag.tiled import words
from searoom.games.sea.layout import LandFile, tilesets_read
from searoom.spatial.tiled.model import MapObject, ObjectLayer, ObjectMap, Permit

LAND_LAYERS = ("land", "wall", "collision", "obstacle")
NO_LAND = "none"


class Drawing(NamedTuple):
    path: Path
    map: ObjectMap
    settings: dict[str, Any]  # the map's own properties
    objects: list[MapObject]  # by id, so that reordering them in Tiled renumbers no boat
    lines: dict[str, list[MapObject]]  # what a patrol may name, by id and by name
    land: LandFile | None

    def named(self, reference: object) -> list[MapObject]:
        return self.lines.get(_key(reference), [])

    @property
    def leaves_land_open(self) -> bool:
        """Whether it has tiles, and does not say which are land."""
        has_tiles = any(layer.read for layer in self.map.tiles.layers)
        return has_tiles and self.land is None and "land" not in self.settings


def open_drawing(source: ObjectsFile, folder: Path, permit: Permit = id) -> Drawing:
    """`permit` is shown each file before it is opened, and may refuse it by an InputError."""
    from searoom.spatial.tiled.objects import read_objects  # its parser is slow to import

    path = named_file(source.file, folder)
    drawn = read_objects(path, permit)
    with naming(path):
        settings = words.settings(drawn.properties, words.MAP_KEYS, {})
        chosen = _chosen(drawn.layers, source.layer)
    read = [thing for layer in chosen for thing in layer.read()]
    objects = [thing for thing in read if not words.is_ignored(thing.properties)]
    routes = filter(None, (words.route_named(thing, drawn.properties) for thing in objects))
    if not set(map(_key, routes)) <= set(_by_id_and_name(read)):
        taken = set(map(id, chosen))
        read += [
            thing for layer in drawn.layers if id(layer) not in taken for thing in layer.read()
        ]
    land = _land(drawn, settings, source.file)
    for tileset in tilesets_read(land, folder) if land else ():
        permit(tileset)
    objects.sort(key=lambda thing: thing.id)
    return Drawing(path, drawn, settings, objects, _by_id_and_name(read), land)


def _key(reference: object) -> str:
    return str(reference).strip().lower()


def _by_id_and_name(objects: list[MapObject]) -> dict[str, list[MapObject]]:
    found: dict[str, list[MapObject]] = {}
    for thing in objects:
        name = _key(thing.name)
        for key in (str(thing.id), *([] if name.isdigit() else [name])):
            found.setdefault(key, []).append(thing)
    return found


def _chosen(layers: list[ObjectLayer], names: str | list[str] | None) -> list[ObjectLayer]:
    if names is None:
        return [layer for layer in layers if not words.is_ignored(layer.properties)]
    known = {name for layer in layers for name in _names(layer)}
    wanted = [plain_name(name) for name in ([names] if isinstance(names, str) else names)]
    for name in wanted:
        if name not in known:
            advice = suggestion(name, sorted(filter(str.isprintable, known))[:100])
            raise InputError(f"it has no layer of objects {name!r:.60}. {advice}")
    return [layer for layer in layers if _names(layer).intersection(wanted)]


def _names(layer: ObjectLayer) -> set[str]:
    """A layer goes by its own name and its groups', and by their paths."""
    paths = ("/".join(layer.path[: depth + 1]) for depth in range(len(layer.path)))
    return set(map(plain_name, (*layer.path, *paths)))


def _land(drawn: ObjectMap, settings: Mapping[str, Any], file: str) -> LandFile | None:
    given = {key: _listed(settings[key]) for key in words.TILE_KEYS if key in settings}
    if plain_name(settings.get("land")) == NO_LAND:
        return None
    if "land" in settings:
        given["layer"] = _listed(settings["land"])
    usual = [
        "/".join(layer.path)
        for layer in drawn.tiles.layers
        if layer.read
        and any(words.bare(name).removesuffix("s") in LAND_LAYERS for name in layer.path)
    ]
    given = given or ({"layer": usual} if usual else {})
    return LandFile(file=file, **given) if given else None


def _listed(value: object) -> Any:
    return [part.strip() for part in str(value).split(",")]
