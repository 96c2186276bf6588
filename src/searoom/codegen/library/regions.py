"""Merge a watershed's basins into regions. See `spatial.regions` and `spatial._merging`."""

import math

from searoom.codegen.library.entities import Entities
from searoom.codegen.library.lattice import fill
from searoom.codegen.library.sorting import sort_rows
from searoom.codegen.library.watershed import NO_PIECE, Watershed
from searoom.codegen.portable import Floats, Record, Word, floats, records, resized
from searoom.spatial.kernels.lattice import OFF_GRID

NARROWING = 0.625
"A gap is a chokepoint if it is no wider than this share of the areas on both sides."
LEAST_REGION = 4
"An area of fewer cells joins a neighbour."
MEETING_KEYS = 4
"Where two basins meet: minus the gap's width, its place in reading order, and the two basins."


class _Area(Record):
    """Basins that have merged, as a disjoint set. The root speaks for them all."""

    parent: int
    size: int
    width: float
    widest_gap: float
    first_room: int
    "With the next, the first two rooms that it leads to."
    second_room: int


class Regions(Watershed, Entities):
    def __init__(self) -> None:
        self._regions_version = 0
        self._areas = records(_Area, 0)
        "One for each basin, and then a copy of each for trying merges."
        self._area_room = 0
        self._meetings = floats(0)
        self._meeting_count = 0
        self._meeting_room = 0

    def _count_in_regions(self, values: Floats) -> None:
        self._find_regions()
        regions = self._piece_labels
        totals = self._spare
        fill(totals, self._piece_count, 0.0)
        for index in range(self._source_count):
            source = self._sources[index]
            under = self._cell_under(source.x, source.y)
            if under != OFF_GRID and regions[under] != NO_PIECE:
                totals[regions[under]] += source.weight
        for cell in range(self._cell_count):
            values[cell] = 0.0 if regions[cell] == NO_PIECE else totals[regions[cell]]

    def _find_regions(self) -> None:
        """Basins merge, except across gaps that are much narrower than they are."""
        if self._regions_version == self._terrain_version:
            return
        self._regions_version = self._terrain_version
        self._find_basins()
        count = self._piece_count
        self._measure_basins(count)
        self._list_meetings()
        self._merge_areas(0, "alike")
        "Were a junction to merge into one of its rooms, that room's door would be no chokepoint."
        self._find_rooms(count)
        self._widen_junctions(count)
        self._merge_areas(0, "narrow")
        self._merge_areas(0, "small")
        for cell in range(self._cell_count):
            if self._is_open(cell):
                self._piece_keys[cell] = self._root_of(self._piece_labels[cell])
        self._label_pieces()

    def _measure_basins(self, count: int) -> None:
        if self._area_room < 2 * count:
            self._area_room = 3 * count
            self._areas = resized(self._areas, self._area_room)
        for basin in range(count):
            area = self._areas[basin]
            area.parent = basin
            area.size = 0
            area.width = 0.0
            area.widest_gap = 0.0
            area.first_room = NO_PIECE
            area.second_room = NO_PIECE
        for cell in range(self._cell_count):
            if self._is_open(cell):
                area = self._areas[self._piece_labels[cell]]
                area.size += 1
                area.width = max(area.width, self._widths[cell])

    def _list_meetings(self) -> None:
        """The widest come first."""
        self._meeting_count = 0
        for cell in range(self._cell_count):
            for side in range(self._side_count()):
                if self._leads_to_higher_label(cell, side):
                    self._add_meeting(cell, self._beside(cell, side))
        sort_rows(self._meetings, MEETING_KEYS, 0, self._meeting_count)

    def _leads_to_higher_label(self, cell: int, side: int) -> bool:
        near = self._beside(cell, side)
        return near != OFF_GRID and NO_PIECE < self._piece_labels[cell] < self._piece_labels[near]

    def _add_meeting(self, cell: int, near: int) -> None:
        if self._meeting_count == self._meeting_room:
            self._meeting_room = 2 * self._meeting_room + 64
            self._meetings = resized(self._meetings, MEETING_KEYS * self._meeting_room)
        start = MEETING_KEYS * self._meeting_count
        self._meetings[start] = -min(self._widths[cell], self._widths[near])
        self._meetings[start + 1] = self._meeting_count
        self._meetings[start + 2] = self._piece_labels[cell]
        self._meetings[start + 3] = self._piece_labels[near]
        self._meeting_count += 1

    def _root_of(self, area: int) -> int:
        while self._areas[area].parent != area:
            self._areas[area].parent = self._areas[self._areas[area].parent].parent
            area = self._areas[area].parent
        return area

    def _merge_areas(self, first: int, rule: Word) -> None:
        """Works on the areas from the first on."""
        for meeting in range(self._meeting_count):
            start = MEETING_KEYS * meeting
            gap = -self._meetings[start]
            one = self._areas[self._root_of(first + int(self._meetings[start + 2]))]
            other = self._areas[self._root_of(first + int(self._meetings[start + 3]))]
            if rule == "small":
                should_merge = min(one.size, other.size) < LEAST_REGION
            elif rule == "narrow":
                should_merge = gap > NARROWING * min(one.width, other.width)
            else:
                should_merge = gap > NARROWING * max(one.width, other.width)
            if should_merge and one.parent != other.parent:
                join_areas(one, other)

    def _find_rooms(self, count: int) -> None:
        """Merges copies of the areas as if there were no junctions."""
        for basin in range(count):
            room = self._areas[count + basin]
            room.parent = count + self._areas[basin].parent
            room.size = self._areas[basin].size
            room.width = self._areas[basin].width
        self._merge_areas(count, "narrow")
        self._merge_areas(count, "small")

    def _widen_junctions(self, count: int) -> None:
        for meeting in range(self._meeting_count):
            start = MEETING_KEYS * meeting
            gap = -self._meetings[start]
            one = self._root_of(int(self._meetings[start + 2]))
            other = self._root_of(int(self._meetings[start + 3]))
            if one != other:
                add_way_out(self._areas[one], gap, self._root_of(count + other))
                add_way_out(self._areas[other], gap, self._root_of(count + one))


def join_areas(one: _Area, other: _Area) -> None:
    root = other if one.size < other.size else one
    root.size = one.size + other.size
    root.width = max(one.width, other.width)
    one.parent = root.parent
    other.parent = root.parent


def add_way_out(area: _Area, gap: float, room: int) -> None:
    """A junction leads to three rooms by gaps of much the same width. It counts as endless."""
    area.widest_gap = max(area.widest_gap, gap)
    if gap <= NARROWING * area.widest_gap or room in (area.first_room, area.second_room):
        return
    if area.first_room == NO_PIECE:
        area.first_room = room
    elif area.second_room == NO_PIECE:
        area.second_room = room
    else:
        area.width = math.inf
