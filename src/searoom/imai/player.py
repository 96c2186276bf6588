"""The IMAI's main loop (the strategy paper, figure 2): one phase a call, or all in a hurry."""

from typing import Any

from numpy.typing import NDArray

from searoom.arena.catalogue import MAX_RESOURCES, Catalogue
from searoom.arena.rts_replay import Decision
from searoom.arena.view import Entity, View
from searoom.errors import InputError
from searoom.imai.explanation import Purchase, explain, purchases
from searoom.imai.genome import Genome
from searoom.imai.objectives import create_objectives
from searoom.imai.resources import identify_resources
from searoom.imai.setup import MAX_ENTITIES, new_state, new_workspace
from searoom.imai.spending import decide
from searoom.imai.trees import TREES
from searoom.jit import columns, pinned, record_dtype

RESOURCES, OBJECTIVES, ALLOCATION = range(3)
_ENTITY = record_dtype(Entity)
_identify_resources = pinned(identify_resources)
_create_objectives = pinned(create_objectives)
_decide = pinned(decide)


class Imai:
    """A player for one game. With no genome it draws a random one from the game's seed."""

    def __init__(self, genome: Genome | None = None) -> None:
        self.genome = genome
        self._calls = 0

    @property
    def has_just_decided(self) -> bool:
        return self._calls > 0 and self._calls % 3 == 0

    def act(self, view: View) -> NDArray[Any] | None:
        entities, stock = view.entities, view.stock
        if view.catalogue is None or stock is None or not _fits(entities, stock):
            raise InputError(
                f"An IMAI needs a catalogue, a stock and up to {MAX_ENTITIES} entities."
            )
        if self._calls == 0:
            self._begin(view, view.catalogue)
        for _ in range(2 * view.catalogue.is_hurried):
            self._next_phase(view, entities, stock)
        return self._next_phase(view, entities, stock)

    def _next_phase(self, view: View, entities: Any, stock: Any) -> NDArray[Any] | None:
        phase = self._calls % 3
        self._calls += 1
        self._views[phase] = view
        if phase == RESOURCES:
            _identify_resources(self._state, self._workspace, entities)
        elif phase == OBJECTIVES:
            _create_objectives(self._state, self._workspace, entities)
            if overflowed := self._overflowed.item():
                raise InputError(
                    f'The "{list(TREES)[overflowed.bit_length() - 1]}" tree overflowed. '
                    "Make its factors smaller, or normalise them."
                )
        elif count := _decide(self._state, entities, stock, float(view.time_limit - view.time)):
            return self._orders[:count]
        return None

    def explain(self, maps: bool = True) -> Decision:
        """Return the reasons for the last turn. Call it when `has_just_decided`."""
        assert self.genome is not None
        trees = self.genome.trees if maps else {}
        return explain(trees, self._state, self._static_maps, self._views)

    def purchases(self) -> list[Purchase]:
        """Return what the last turn ordered. Call it when `has_just_decided`."""
        return purchases(self._state, self._views[ALLOCATION])

    def _begin(self, view: View, catalogue: Catalogue) -> None:
        self.genome = self.genome or Genome.random(view.seed)
        self._state, self._static_maps = new_state(self.genome, view, catalogue)
        self._workspace = new_workspace(self.genome.programs, catalogue, self._static_maps)
        self._orders, self._views = columns(self._state.orders), [view] * 3
        self._overflowed = columns(self._state.status)["overflowed"]


def _fits(entities: NDArray[Any], stock: NDArray[Any]) -> bool:
    """The pinned kernels trust these types."""
    is_table = entities.dtype == _ENTITY and entities.strides == (_ENTITY.itemsize,)
    is_stock = stock.dtype == float and stock.flags.c_contiguous and stock.ndim == 1
    return is_table and is_stock and len(entities) <= MAX_ENTITIES and len(stock) <= MAX_RESOURCES
