"""The IMAI's main loop (the strategy paper, figure 2): one phase a call, or all at once."""

import functools
import math
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import MAX_RESOURCES, Catalogue
from searoom.arena.copying import Copyable
from searoom.arena.orders import Order, Orders
from searoom.arena.replay.decisions import Decision, Memory, Purchase
from searoom.arena.view import Entity, View
from searoom.errors import InputError
from searoom.imai.explanation import explain, memory_of, purchases
from searoom.imai.features import ALL_TREES, features_of, trees_for
from searoom.imai.genome import Genome
from searoom.imai.setup import MAX_ENTITIES, new_extras, new_state, new_workspace
from searoom.imai.state import MAP_SIDE, ImaiState, TreeWorkspace
from searoom.imai.static_maps import is_secluded
from searoom.imai.tree_maps import TreeMapper
from searoom.imai.turn import ALLOCATION, OBJECTIVES, OVERFLOWED, Extras, phases_of_call, run_phases
from searoom.jit import columns, pinned, record_dtype

_ENTITY, _ORDER = record_dtype(Entity), record_dtype(Order)
# One for each type of `extras`.
_run_plain, _run_with_extras = pinned(run_phases), pinned(run_phases)


class OrdersWithControl(Orders):
    """A player's first orders, with its genes for the game's own unit control."""

    def __init__(self, view: View, table: NDArray[Any], control: Mapping[str, float]) -> None:
        super().__init__(view, table)
        self.control = control


class Imai(Copyable):
    """A player for one game. With no genome it draws a random one from the game's seed."""

    _left_behind = ("_mappers",)

    def __init__(self, genome: Genome | None = None) -> None:
        self.genome = genome
        self._calls = 0
        self._phase = ALLOCATION  # the last that it ran
        self.has_just_decided = False
        self._numbers: dict[Hashable, int] = {}

    @property
    def is_all_compiled(self) -> bool:
        """Say whether `run_phases` is all that its turns need, from the first."""
        return self._calls == 0 and not (self.genome and self.genome.values["seclusion"])

    def hand_over(self, view: View) -> tuple[ImaiState, TreeWorkspace, Extras | None]:
        """Begin, for a compiled game that calls `run_phases` itself. `act` reports any overflow."""
        assert view.catalogue is not None
        self._begin(view, view.catalogue)
        # The call that zones the trees, so that `act` meets an overflow before the game goes on.
        self._calls = self._period or OBJECTIVES
        return self._state, self._workspace, self._extras

    def act(self, view: View) -> Orders | None:
        """Return new orders. With none, a view from `View.of` gets an empty `Orders`, not None."""
        entities, stock = view.entities, view.stock
        if view.catalogue is None or stock is None or not _fits(entities, stock):
            raise InputError(
                f"An IMAI needs a catalogue, a stock and up to {MAX_ENTITIES} entities."
            )
        if is_first := self._calls == 0:
            if view.seat not in entities["side"]:
                return Orders(view)  # it takes its home from the first thing that it owns
            self._begin(view, view.catalogue)
        last = self._inputs[self._phase][0]
        if view.seat != last.seat or view.time < last.time or view.kinds != last.kinds:
            raise InputError(
                "An Imai plays one seat of one game, forward in time. Make a new one for each, "
                "or load the copy that you saved with the game."
            )
        count = self._next_phases(view, self._take_in(view, view.catalogue), stock)
        assert self.genome is not None
        if is_first and self.genome.control:
            return OrdersWithControl(view, self._orders(count), self.genome.control)
        if count:
            return Orders(view, self._orders(count))
        return None if view.ids is None else Orders(view)

    def _take_in(self, view: View, catalogue: Catalogue) -> NDArray[Any]:
        """Return the view's entities, as the phases should have them."""
        entities = view.entities if view.ids is None else self._renumbered(view.entities, view.ids)
        assert self.genome is not None
        if self.genome.values["seclusion"]:
            status = self._state.status[0]
            home = round(status.home_x), round(status.home_y)
            status.is_secluded = is_secluded(view, catalogue, home)
        return entities

    def _orders(self, count: int) -> NDArray[Any]:
        return np.frombuffer(self._order_bytes[: count * _ORDER.itemsize].copy(), _ORDER)

    def _renumbered(self, entities: NDArray[Any], ids: Sequence[Hashable]) -> NDArray[Any]:
        """Number entities as they appear. Other ids could share a slot of the IMAI's memory."""
        numbers, copy = self._numbers, np.frombuffer(bytearray(entities.tobytes()), _ENTITY)
        copy["id"] = [numbers.setdefault(own, len(numbers)) for own in ids]
        copy.flags.writeable = False  # as in other games, so that the same compiled code serves
        return copy

    def _next_phases(self, view: View, entities: Any, stock: Any) -> int:
        """Run those that are due. Return how many orders that gave."""
        state, extras = self._state, self._extras
        first, stop = phases_of_call(self._period, self._calls)
        self._calls += 1
        self.has_just_decided = stop > ALLOCATION
        if first == stop:
            return 0
        self._phase = stop - 1
        if stop > ALLOCATION:
            if view.researched is not None:
                state.researched[:] = view.researched
            if extras and extras.has_abilities:
                state.cooldowns[:] = 0 if view.cooldowns is None else view.cooldowns
        clock = float(view.time), float(view.time_limit)
        run = _run_with_extras if extras else _run_plain
        count, known = run(state, self._workspace, extras, entities, stock, clock, (first, stop))
        for phase in range(first, stop):
            self._inputs[phase] = view, entities, first, known
        if count == OVERFLOWED:
            tree = list(ALL_TREES)[int(state.status[0].overflowed).bit_length() - 1]
            raise InputError(
                f'The "{tree}" tree overflowed. Make its factors smaller, or normalise them.'
            )
        return count

    def _view_in(self, phase: int) -> View:
        """Return what a phase last went by. Under fog, that includes what it remembered."""
        view, entities, row, known = self._inputs[phase]
        if self._extras and self._state.status[0].has_fog:
            entities = np.frombuffer(self._extras.known[row, :known].tobytes(), _ENTITY)
        return view.showing(entities)

    def explain(self, maps: bool = True) -> Decision:
        """Return the reasons for the last turn. Call it when `has_just_decided`."""
        views = list(map(self._view_in, range(3)))
        return explain(self._mappers if maps else [], self._state, self._static_maps, views)

    @functools.cached_property
    def _mappers(self) -> list[TreeMapper]:
        catalogue = self._inputs[0][0].catalogue
        assert self.genome is not None
        assert catalogue is not None
        return [
            TreeMapper(name, self.genome.trees[name], self._state, (catalogue, self._static_maps))
            for name in trees_for(self._features)
        ]

    def explain_memory(self) -> Memory | None:
        """Return what it took to be in the fog when it last acted."""
        if not self._calls or not self._state.status[0].has_fog:
            return None
        view = self._view_in(self._phase)
        return memory_of(self._state, view.time, view.entities)

    def purchases(self) -> list[Purchase]:
        """Return what the last turn ordered. Call it when `has_just_decided`."""
        return purchases(self._state, self._inputs[ALLOCATION][0])

    def _begin(self, view: View, catalogue: Catalogue) -> None:
        if view.ids is not None:
            _check_scale(view, catalogue)
        self.genome = self.genome or Genome.random(view.seed)
        self._state, self._static_maps = new_state(self.genome, view, catalogue)
        self._features = features_of(catalogue)
        programs = self.genome.programs(trees_for(self._features))
        layers = self._state.layers
        self._workspace = new_workspace(programs, catalogue, self._static_maps, layers)
        # The layers are kept where the trees read them.
        self._state = self._state._replace(layers=self._workspace.scene.inputs[: len(layers)])
        self._extras = new_extras(self._state, view, self._features)
        self._period = int(self._state.status[0].period)
        self._inputs = [(view, view.entities, 0, 0)] * 3
        # Bytes are copied several times faster than records.
        self._order_bytes = columns(self._state.orders).view(np.uint8)


def _check_scale(view: View, catalogue: Catalogue) -> None:
    """On a large map, too small a scale would let entities fall between the coarse grid's cells."""
    least = math.ceil(max(view.terrain.shape) / MAP_SIDE) / 3
    if catalogue.scale < least:
        raise InputError(
            f"scale: {catalogue.scale:.2g} is too small for an IMAI on a map of this size. "
            f"Give Catalogue.of scale={math.ceil(least * 10) / 10} or more."
        )


def _fits(entities: NDArray[Any], stock: NDArray[Any]) -> bool:
    """The pinned kernels trust these types."""
    is_table = entities.dtype == _ENTITY and entities.strides == (_ENTITY.itemsize,)
    is_stock = stock.dtype == float and stock.flags.c_contiguous and stock.ndim == 1
    return is_table and is_stock and len(entities) <= MAX_ENTITIES and len(stock) <= MAX_RESOURCES
