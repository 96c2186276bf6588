"""The user's entities, and the list of those that one leaf reads."""

from searoom.codegen.library.lattice import Lattice
from searoom.codegen.portable import Label, Record, floats, ints, records, resized
from searoom.spatial.kernels.instructions import ANYONE, FOE, FRIEND, ITS_TARGET, SELF

NOBODY = -1
"In place of an entity's index."
TINY = 1e-100
"A source of a smaller radius marks its own cell."
CELL_SPAN = 2.0
"No two places in one cell are farther apart."


class Entity(Record):
    x: float
    y: float
    side: Label
    kind: Label
    is_neutral: bool
    "It is nobody's friend or foe."


class _Source(Record):
    """An entity as one leaf reads it, in cells."""

    entity: int
    # A field is kept if any record's of that name is read, so these two differ from an entity's.
    team: Label
    has_no_team: bool
    x: float
    y: float
    weight: float
    radius: float
    inner: float
    reach: float
    facing: float
    arc: float


class Entities(Lattice):
    def __init__(self) -> None:
        self.entities = records(Entity, 0)
        "They stay, and may be changed, until they are cleared."
        self.entity_count = 0
        self._entity_room = 0
        self._order = ints(0)
        "The entities, from left to right."
        self._entity_x = floats(0)
        self._entity_y = floats(0)
        self._sources = records(_Source, 0)
        self._source_count = 0
        self._source_of = ints(0)
        self._nearby = ints(0)
        self._widest_reach = 0.0
        self._asker = NOBODY
        "Whose map is being made."
        self._target = NOBODY

    def clear_entities(self) -> None:
        self.entity_count = 0

    def _next_entity(self) -> Entity:
        if self.entity_count == self._entity_room:
            self._entity_room = 2 * self._entity_room + 64
            self.entities = resized(self.entities, self._entity_room)
            self._order = resized(self._order, self._entity_room)
            self._entity_x = resized(self._entity_x, self._entity_room)
            self._entity_y = resized(self._entity_y, self._entity_room)
            self._sources = resized(self._sources, self._entity_room)
            self._source_of = resized(self._source_of, self._entity_room)
            self._nearby = resized(self._nearby, self._entity_room)
        self.entity_count += 1
        return self.entities[self.entity_count - 1]

    def _check_entity(self, index: int, least: int) -> None:
        if not least <= index < self.entity_count:
            raise ValueError("An asker or a target is not the index of an entity.")

    def _place_entities(self) -> None:
        for index in range(self.entity_count):
            entity = self.entities[index]
            if not abs(entity.x) + abs(entity.y) <= 2e100:
                raise ValueError("An entity's x and y should be finite, up to 1e100.")
            self._entity_x[index] = self._place_x(entity.x)
            self._entity_y[index] = self._place_y(entity.y)
            self._order[index] = index
            self._source_of[index] = 0
        "Shell's sort needs no memory."
        gap = self.entity_count
        while gap > 1:
            gap = gap // 3 + 1
            for rank in range(gap, self.entity_count):
                self._sort_in(rank, gap)

    def _sort_in(self, rank: int, gap: int) -> None:
        moved = self._order[rank]
        while rank >= gap and self._entity_x[self._order[rank - gap]] > self._entity_x[moved]:
            self._order[rank] = self._order[rank - gap]
            rank -= gap
        self._order[rank] = moved

    def _clear_sources(self) -> None:
        self._source_count = 0
        self._widest_reach = 0.0

    def _add_source(self, index: int, weight: float, radius: float, inner: float) -> None:
        source = self._sources[self._source_count]
        source.entity = index
        source.team = self.entities[index].side
        source.has_no_team = self.entities[index].is_neutral
        source.x = self._entity_x[index]
        source.y = self._entity_y[index]
        source.weight = weight
        source.radius = max(radius / self._cell_size, 0.0)
        source.inner = inner / self._cell_size
        source.reach = source.radius if source.radius >= TINY else CELL_SPAN
        self._widest_reach = max(self._widest_reach, source.reach)
        self._source_of[index] = self._source_count
        self._source_count += 1

    def _aim_source(self, facing: float, arc: float) -> None:
        """Gives the last source a cone, in degrees clockwise from up."""
        source = self._sources[self._source_count - 1]
        source.facing = facing
        source.arc = min(arc, 360.0)

    def _is_related(self, source: _Source, relation: int) -> bool:
        if relation == ANYONE:
            return True
        if relation in (SELF, ITS_TARGET):
            return source.entity == (self._asker if relation == SELF else self._target)
        asker = self.entities[self._asker]
        if source.has_no_team or asker.is_neutral:
            return False
        return relation == (FRIEND if source.team == asker.side else FOE)

    def _keep_related(self, relation: int, skip_self: bool) -> None:
        kept = 0
        for index in range(self._source_count):
            source = self._sources[index]
            if self._is_related(source, relation) and not (
                skip_self and source.entity == self._asker
            ):
                copy_source(self._sources[kept], source)
                kept += 1
        self._source_count = kept


def copy_source(copy: _Source, source: _Source) -> None:
    copy.entity = source.entity
    copy.team = source.team
    copy.has_no_team = source.has_no_team
    copy.x = source.x
    copy.y = source.y
    copy.weight = source.weight
    copy.radius = source.radius
    copy.inner = source.inner
    copy.reach = source.reach
    copy.facing = source.facing
    copy.arc = source.arc


def scaled(length: float, scale: float) -> float:
    """0 times an infinite length is 0."""
    return 0.0 if scale == 0 else length * scale
