"""Turn a Tiled map into terrain or ids, by the layers and tiles that the user names."""

import bisect
import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom._files import plain_name
from searoom._numbers import whole_number
from searoom.errors import InputError, suggestion
from searoom.spatial._checks import MAX_CELLS
from searoom.spatial.tiled.model import ID_BITS, NO_TILE, Gids, Layer, Tile, TileMap, Tileset

Layers = str | Iterable[str]
TileChoice = int | str | Mapping[str, Any]
Tiles = TileChoice | Iterable[TileChoice]

MAX_TILES = 4 * MAX_CELLS  # in all the layers that are read
_MOST_LAYERS_SHOWN, _MOST_TILES_SHOWN = 20, 6


def open_cells_of(
    tile_map: TileMap, layer: Layers | None, blocked_tiles: Tiles | None, open_tiles: Tiles | None
) -> NDArray[np.bool_]:
    if blocked_tiles is not None and open_tiles is not None:
        raise InputError("give `blocked_tiles` or `open_tiles`, not both.")
    if layer is None and blocked_tiles is None and open_tiles is None:
        raise InputError(_question(tile_map))
    layers = list(_read(tile_map, _chosen_layers(tile_map, layer)))
    lists_open = blocked_tiles is None
    name, tiles = ("open_tiles", open_tiles) if lists_open else ("blocked_tiles", blocked_tiles)
    listed = _chosen_gids(tile_map, layers, name, NO_TILE if tiles is None else tiles)
    is_blocked, is_empty = np.zeros(tile_map.shape, bool), np.ones(tile_map.shape, bool)
    for gids in layers:
        is_blocked |= np.isin(gids, list(listed), invert=lists_open) & (gids != 0)
        is_empty &= gids == 0
    if (0 in listed) != lists_open:
        is_blocked |= is_empty
    return ~is_blocked


def ids_of(tile_map: TileMap, layer: Layers | None, tileset: str | None) -> NDArray[np.int64]:
    named = set(_chosen_layers(tile_map, layer))
    layers = list(_read(tile_map, [each for each in tile_map.layers if each in named]))
    used = _used_tilesets(tile_map, layers)
    if tileset is None and len(used) > 1:
        names = _quoted((each.name,) for each in used)
        raise InputError(f"its tiles are from the tilesets {names}. Name one as `tileset`.")
    ids = np.full(tile_map.shape, NO_TILE)
    for chosen in used if tileset is None else [_tileset_named(tile_map, tileset)]:
        end = _end_of(tile_map, chosen)
        for gids in layers:
            is_own = (gids >= chosen.first_gid) & (gids < end)
            ids[is_own] = gids[is_own] - chosen.first_gid
    if ids.max() > ID_BITS:
        raise InputError("it gives tiles by name, so they have no ids. Use `read_terrain`.")
    return ids


def _read(tile_map: TileMap, layers: list[Layer]) -> Iterator[Gids]:
    readers = [layer.read for layer in layers if layer.read]
    rows, columns = tile_map.shape
    if not readers:
        raise InputError("it has no layer of tiles.")
    if len(readers) * rows * columns > MAX_TILES:
        raise InputError(
            f"{len(readers)} layers of {columns} × {rows} are over the limit of {MAX_TILES:,} "
            "tiles. Name fewer as `layer`."
        )
    return (read() for read in readers)


def _several(name: str, given: Any) -> list[Any]:
    is_one = isinstance(given, str | Mapping) or not isinstance(given, Iterable)
    items = [given] if is_one else list(given)
    if not items:
        raise InputError(f"{name}: is empty. Name at least one, or leave it out.")
    return items


def _chosen_layers(tile_map: TileMap, names: Layers | None) -> list[Layer]:
    if names is None:
        return tile_map.layers
    if _is_export(tile_map):
        raise InputError("a CSV is one layer. For any tile to block, give open_tiles = -1 instead.")
    members: dict[tuple[str, ...], list[Layer]] = {}
    for layer in tile_map.layers:
        for depth in range(len(layer.path)):
            members.setdefault(layer.path[: depth + 1], []).append(layer)
    named = (_layers_named(tile_map, members, name) for name in _several("layer", names))
    # Tiled lets layers share a name, so a list of their names finds each many times.
    return list({id(layer): layer for layers in named for layer in layers}.values())


def _is_export(tile_map: TileMap) -> bool:
    return any(not layer.path for layer in tile_map.layers)


def _layers_named(
    tile_map: TileMap, members: Mapping[tuple[str, ...], list[Layer]], name: Any
) -> list[Layer]:
    """Take a layer's or a group's whole path, or else its own name; as written, or in any case."""
    if not isinstance(name, str):
        raise InputError(f"layer: should be a layer's name, not {name!r:.40}.")
    paths = (
        [path for path in members if "/".join(path) == name]
        or [path for path in members if path[-1] == name]
        or [path for path in members if plain_name(name) in map(plain_name, _names(path))]
    )
    if not paths:
        known = _quoted(layer.path for layer in tile_map.layers if layer.read) or "none"
        raise InputError(f"it has no layer {name!r:.60}. Its layers of tiles are: {known}.")
    if len(paths) > 1:
        raise InputError(f"the layer {name!r:.60} could be any of {_quoted(paths)}. Name one so.")
    if not any(layer.read for layer in members[paths[0]]):
        raise InputError(
            f"the layer {name!r:.60} holds objects or an image. Paint what blocks on a tile layer."
        )
    return members[paths[0]]


def _names(path: tuple[str, ...]) -> tuple[str, str]:
    return "/".join(path), path[-1]


def _quoted(paths: Iterable[tuple[str, ...]]) -> str:
    names = [f"{'/'.join(path)!r:.60}" for path in paths]
    return ", ".join(names[:_MOST_LAYERS_SHOWN] + ["…"] * (len(names) > _MOST_LAYERS_SHOWN))


def _chosen_gids(tile_map: TileMap, layers: list[Gids], name: str, tiles: Tiles) -> set[int]:
    gids, ids, descriptions = set[int](), [], []
    for choice in _several(name, tiles):
        if isinstance(choice, bool) or not isinstance(choice, str | Mapping | Real) or choice == {}:
            raise InputError(f"{name}: should be ids, classes or properties, not {choice!r:.40}.")
        if _is_class_or_property(choice):
            descriptions.append(choice)
        elif isinstance(choice, str) and ":" in choice:
            gids.update(_gids_in_named_tileset(tile_map, layers, name, choice))
        else:
            number = int(choice) if isinstance(choice, str) else choice
            ids.append(whole_number(name, number, NO_TILE, ID_BITS))
    if NO_TILE in ids:
        gids.add(0)
    if ids := [each for each in ids if each != NO_TILE]:
        gids.update(_gids_in_only_tileset(tile_map, layers, name, ids))
    if descriptions:
        gids.update(_gids_described(tile_map, layers, name, descriptions))
    return gids


def _is_class_or_property(choice: Any) -> bool:
    if isinstance(choice, str):
        return not re.fullmatch(r"\s*(-1|[0-9]{1,9})\s*", choice.rpartition(":")[2])
    return isinstance(choice, Mapping)


def tileset_files(tile_map: TileMap, tiles: Tiles) -> list[Path]:
    """Return the files that `open_cells_of` may read to find these tiles.

    For ids it reads none outside the map's own folder, so none is listed.
    """
    if not any(map(_is_class_or_property, _several("tiles", tiles))):
        return []
    return [tileset.file for tileset in tile_map.tilesets if tileset.file]


def _tileset_of(tile_map: TileMap, gid: int) -> Tileset:
    index = bisect.bisect(tile_map.tilesets, gid, key=lambda tileset: tileset.first_gid)
    if not index:
        raise InputError("it has tiles that are in no tileset. Save it again from Tiled.")
    return tile_map.tilesets[index - 1]


def _used_tilesets(tile_map: TileMap, layers: list[Gids]) -> list[Tileset]:
    gids = {gid for layer in layers for gid in np.unique(layer).tolist()} - {0}
    return list(dict.fromkeys(_tileset_of(tile_map, gid) for gid in sorted(gids)))


def _gids_in(tile_map: TileMap, tileset: Tileset, ids: Iterable[int]) -> list[int]:
    """An id past a tileset's end is dropped, or it would name a tile of the next."""
    gids = (tileset.first_gid + each for each in ids if each != NO_TILE)
    return [gid for gid in gids if _tileset_of(tile_map, gid) is tileset]


def _gids_in_only_tileset(
    tile_map: TileMap, layers: list[Gids], name: str, ids: list[int]
) -> list[int]:
    used = _used_tilesets(tile_map, layers)
    if len(used) > 1:
        raise InputError(
            f"{name}: {ids[0]} could be in any of the tilesets "
            f"{_quoted((each.name,) for each in used)}. "
            f"Say which, as in {f'{used[0].name}:{ids[0]}'!r:.80}."
        )
    return _checked_gids(tile_map, layers, name, used[0], ids) if used else []


def _gids_in_named_tileset(
    tile_map: TileMap, layers: list[Gids], name: str, choice: str
) -> list[int]:
    tileset, _, number = choice.rpartition(":")
    return _checked_gids(tile_map, layers, name, _tileset_named(tile_map, tileset), [int(number)])


def _checked_gids(
    tile_map: TileMap, layers: list[Gids], name: str, tileset: Tileset, ids: list[int]
) -> list[int]:
    """Refuse an id that the tileset cannot have. One that is on the map needs no check."""
    size = _end_of(tile_map, tileset) - tileset.first_gid
    if not any(tileset.first_gid + max(ids) in gids for gids in layers):
        size = min(size, tileset.size() or size)
    if max(ids) >= size:
        raise InputError(
            f"{name}: the tileset {tileset.name!r:.60} has no id above {size - 1}, so "
            f"{max(ids)} is not in it. `read_tiles` shows the ids on a map."
        )
    return _gids_in(tile_map, tileset, ids)


def _end_of(tile_map: TileMap, tileset: Tileset) -> int:
    """Return the next tileset's first gid."""
    later = (each.first_gid for each in tile_map.tilesets if each.first_gid > tileset.first_gid)
    return min(later, default=2**32 - 1)


def _tileset_named(tile_map: TileMap, name: str) -> Tileset:
    found = [each for each in tile_map.tilesets if plain_name(each.name) == plain_name(name)]
    if len(found) != 1:
        known = _quoted((each.name,) for each in tile_map.tilesets if each.name) or "none"
        count = "several tilesets" if found else "no tileset"
        raise InputError(f"it has {count} named {name!r:.60}. Its tilesets are: {known}.")
    return found[0]


def _gids_described(
    tile_map: TileMap, layers: list[Gids], name: str, descriptions: list[Any]
) -> set[int]:
    """Find tiles by class or property. A word that no tileset knows is taken for a slip."""
    tiles = _described_tiles(tile_map, _used_tilesets(tile_map, layers))
    asked = {
        key for wanted in descriptions for key in ([wanted] if isinstance(wanted, str) else wanted)
    }
    words = _words(tiles.values())
    if any(plain_name(word) not in words for word in asked):
        words = _words(_described_tiles(tile_map, tile_map.tilesets).values())
    for word in sorted(map(str, asked)):
        if plain_name(word) not in words:
            advice = suggestion(word, sorted(filter(str.isprintable, words))[:100])
            raise InputError(f"{name}: no tile has the class or property {word!r:.60}. {advice}")
    return {
        gid for gid, tile in tiles.items() if any(_fits(tile, wanted) for wanted in descriptions)
    }


def _described_tiles(tile_map: TileMap, tilesets: list[Tileset]) -> dict[int, Tile]:
    return {
        gid: tile
        for tileset in tilesets
        for number, tile in tileset.read().items()
        for gid in _gids_in(tile_map, tileset, [number])
    }


def _words(tiles: Iterable[Tile]) -> set[str]:
    return {
        plain_name(str(word)) for tile in tiles for word in (tile.kind, *tile.properties) if word
    }


def _fits(tile: Tile, wanted: str | Mapping[str, Any]) -> bool:
    if isinstance(wanted, str):
        return plain_name(wanted) == plain_name(tile.kind) or _fits(tile, {wanted: True})
    own = {plain_name(key): _plain_value(value) for key, value in tile.properties.items()}
    return all(own.get(plain_name(key), tile) == _plain_value(wanted[key]) for key in wanted)


def _plain_value(value: Any) -> Any:
    """Older maps hold every value as text."""
    if not isinstance(value, str):
        return value
    with contextlib.suppress(ValueError):
        return float(value)
    return {"true": True, "false": False}.get(plain_name(value), plain_name(value))


def _question(tile_map: TileMap) -> str:
    """Ask what blocks, and show what there is to choose from."""
    layers = [layer for layer in tile_map.layers if layer.read][:_MOST_LAYERS_SHOWN]
    shares = [_commonest(tile_map, gids) for gids in _read(tile_map, layers)]
    if _is_export(tile_map):
        return (
            "say what blocks, by `blocked_tiles` or `open_tiles`. With open_tiles = -1, any tile "
            f"blocks. Its commonest tiles are {shares[0]}."
        )
    rows = (
        f"\n  {_quoted([layer.path])}: {text}" for layer, text in zip(layers, shares, strict=True)
    )
    return (
        "say what blocks: a `layer`, on which any tile does, or `blocked_tiles`, or `open_tiles`. "
        f"Its layers, and their commonest tiles (-1 is none):{''.join(rows)}"
    )


def _commonest(tile_map: TileMap, gids: Gids) -> str:
    found, counts = np.unique(gids, return_counts=True)
    top = np.argsort(-counts, kind="stable")[:_MOST_TILES_SHOWN]
    return ", ".join(
        f"{_shown(tile_map, int(found[each]))} ({counts[each] / gids.size:.1%})" for each in top
    )


def _shown(tile_map: TileMap, gid: int) -> str:
    if gid == 0:
        return str(NO_TILE)
    tileset = _tileset_of(tile_map, gid)
    number = gid - tileset.first_gid
    if number > ID_BITS:
        return f"{tileset.read()[number].kind!r:.60}"
    return f"{f'{tileset.name}:{number}'!r:.80}" if len(tile_map.tilesets) > 1 else str(number)
