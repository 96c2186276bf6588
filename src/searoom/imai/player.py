"""The IMAI's main loop (the strategy paper, figure 2): one phase at each call."""

from typing import Any

from numpy.typing import NDArray

from searoom._kernel import columns
from searoom.arena.catalogue import Catalogue
from searoom.arena.rts_replay import Decision
from searoom.arena.view import View
from searoom.errors import InputError
from searoom.imai.explanation import explain
from searoom.imai.genome import Genome
from searoom.imai.objectives import create_objectives
from searoom.imai.resources import identify_resources
from searoom.imai.setup import MAX_ENTITIES, new_mind, new_sight
from searoom.imai.spending import decide

RESOURCES, OBJECTIVES, ALLOCATION = range(3)


class Imai:
    """A player for one game. With no genome it draws a random one from the game's seed."""

    def __init__(self, genome: Genome | None = None) -> None:
        self.genome = genome
        self._calls = 0

    @property
    def has_just_decided(self) -> bool:
        return self._calls > 0 and self._calls % 3 == 0

    def act(self, view: View) -> NDArray[Any] | None:
        if view.catalogue is None or view.stock is None or len(view.entities) > MAX_ENTITIES:
            raise InputError(f"An IMAI needs a catalogue, and at most {MAX_ENTITIES} entities.")
        if self._calls == 0:
            self._begin(view, view.catalogue)
        phase, entities = self._calls % 3, view.entities
        self._calls += 1
        if phase == RESOURCES:
            identify_resources(self._mind, self._sight, entities)
        elif phase == OBJECTIVES:
            create_objectives(self._mind, self._sight, entities)
        self._views[phase] = view
        if phase != ALLOCATION:
            return None
        count = decide(self._mind, entities, view.stock, view.time_limit - view.time)
        return self._orders[:count] if count else None

    def explain(self) -> Decision:
        """Return the reasons for the last turn. Call it when `has_just_decided`."""
        assert self.genome is not None
        return explain(self.genome, self._mind, self._bearings, self._views)

    def _begin(self, view: View, catalogue: Catalogue) -> None:
        self.genome = self.genome or Genome.random(view.seed)
        self._mind, self._bearings = new_mind(self.genome, view, catalogue)
        self._sight = new_sight(self.genome.programs, catalogue, self._bearings)
        self._orders, self._views = columns(self._mind.orders), [view] * 3
