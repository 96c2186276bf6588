"""Read a layer that Tiled exported as CSV, and that a spreadsheet may have saved since.

A cell holds a tile's id in its own tileset, or −1 for none, or the tile's "name" property. The id
of a flipped tile has the flags added, as a signed 32-bit number.
"""

import csv
import re
from decimal import Decimal
from functools import partial
from pathlib import Path

import numpy as np

from searoom._files import read_text
from searoom._words import count_of
from searoom.errors import InputError
from searoom.spatial._checks import Cell, check_terrain_size
from searoom.spatial.tiled.model import ID_BITS, NO_TILE, Gids, Layer, Tile, TileMap, Tileset

# Three decimals are left out: 1.000 may be a thousand.
_NUMBER = re.compile(r"[-+]?\d{1,10}([.,](?!\d{3}$)\d{1,20})?(E[-+]?\d{1,2})?", re.IGNORECASE)
_FIRST_NAMED_ID = ID_BITS + 1  # past those of all other tiles

Line = tuple[int, str]  # with its number


def read_export(path: Path) -> TileMap:
    text = read_text(path)
    # Decimal commas can outnumber the separators, but not by two to one.
    separator = max(";\t,", key=lambda mark: text.count(mark) * (1 if mark == "," else 2))
    lines = [
        (number, line)
        for number, whole in enumerate(text.split("\n"), start=1)
        if (line := whole.rstrip(" \t".replace(separator, ""))).strip(f'{separator} \t"')
        and not line.lower().startswith("sep=")
    ]
    if not lines:
        raise InputError(f"{path}: there are no rows of tiles.")
    try:
        shape = len(lines), len(_cells(lines[0], separator))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    check_terrain_size(shape[1], shape[0], f"{path}: ")
    named: dict[int, Tile] = {}
    layer = Layer((), partial(_read_gids, lines, separator, shape, named))
    return TileMap(shape, [layer], [Tileset("", 1, lambda: named)])


def _cells(line: Line, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line[1]], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"line {line[0]}: {error}.") from None
    if not cells[-1].strip():
        raise InputError(
            f"line {line[0]} ends in an empty cell. Write -1 for no tile, or delete a title "
            "or a column that is no part of the map."
        )
    return cells


def _read_gids(lines: list[Line], separator: str, shape: Cell, named: dict[int, Tile]) -> Gids:
    """Tiles that go by a name are added to `named`."""
    gids = np.empty(shape, np.uint32)
    known: dict[str, int] = {}
    for row, line in enumerate(lines):
        cells = _cells(line, separator)
        if len(cells) != shape[1]:
            raise InputError(
                f"line {line[0]} has {count_of(len(cells), 'cell')}, but line {lines[0][0]} "
                f"has {shape[1]}. Make all rows the same length, with no title or notes."
            )
        for cell in dict.fromkeys(cells):
            if cell not in known:
                known[cell] = _tile_id(cell.strip(), named, line[0]) + 1
        gids[row] = [known[cell] for cell in cells]
    if len(gids) > 1 and _are_headings(gids[0], gids[1:]):
        raise InputError(f"line {lines[0][0]} holds headings, not tiles. Remove it.")
    return gids


def _are_headings(first: Gids, rest: Gids) -> bool:
    """They are words, all different, that no other row has."""
    words = np.unique(first[first > _FIRST_NAMED_ID])
    return len(words) == len(first) and not np.isin(words, rest).any()


def _tile_id(cell: str, named: dict[int, Tile], line: int) -> int:
    if cell[:1].isalpha() or cell.startswith("_"):
        named[_FIRST_NAMED_ID + len(named)] = Tile(cell, {"name": cell})
        return _FIRST_NAMED_ID + len(named) - 1
    text = cell.replace("−", "-")
    number = Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
    if number is not None and int(number.as_tuple().exponent) > 0:
        raise InputError(f"line {line} has {cell}. A spreadsheet has rounded it: export it again.")
    if number == NO_TILE:
        return NO_TILE
    # With all four flags set, an id would be a small negative number: more likely a slip.
    is_id = number is not None and (0 <= number < 2**32 or -(2**31) <= number < -ID_BITS - 1)
    if number is None or not is_id or number != int(number):
        raise InputError(
            f"line {line} has {cell!r:.40}. A cell should be a tile's id or name, or -1 for none."
        )
    return int(number) & ID_BITS
