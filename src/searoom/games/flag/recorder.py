"""Watch a game tick by tick, and keep what the replay and the plan need."""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.arena.match import Player
from searoom.arena.replay.choice_log import ChoiceLog
from searoom.games.flag.match import FlagMatch
from searoom.games.flag.state import FlagState
from searoom.games.flag.story import Cast, Leg, Voyage
from searoom.games.sea.weapons import NOBODY
from searoom.jit import columns

# The gap between samples grows by a tick for each this many ticks × boats played. So no time
# limit changes what is kept, and the longest game of the most boats keeps under 8 times this.
BOAT_TICKS_PER_GAP = 40_000
# A boat that ends no farther than this from its start has stayed home.
HOME_RADIUS = 1.5


class Planned(NamedTuple):
    objective: int
    nodes: NDArray[np.int32]


class Recorder:
    """Call `watch` after every tick. It keeps samples of the boats: of every tick, at first."""

    def __init__(self, battle: FlagState) -> None:
        self.battle = battle
        self._boats = columns(battle.boats)
        movers = len(battle.maps)
        self.ticks = [0]
        self._samples = bytearray(self._boats.tobytes())  # NumPy would copy field by field
        self.seen_ticks = [0]  # by sample
        self.routes: list[dict[int, Planned]] = [{} for _ in range(movers)]  # by sample
        self.weights: dict[int, NDArray[np.int8]] = {}  # by sample
        self.sunk_at: dict[int, int] = {}
        self._legs: list[list[Leg]] = [[] for _ in range(movers)]
        self._fired_at = np.zeros((movers, len(self._boats) + 1), bool)
        self._plans = np.full(movers, -1)
        self.choices = ChoiceLog()

    def samples(self) -> NDArray[Any]:
        """Return the boats, by sample."""
        return np.frombuffer(self._samples, self._boats.dtype).reshape(-1, len(self._boats))

    def watch(self, players: Sequence[Player]) -> None:
        status, movers = self.battle.status[0], self._boats[: len(self._plans)]
        tick = int(status.tick)
        if (tick - 1) % FlagMatch.decision_ticks == 0:
            self.choices.note_choices(players, {})
        # What is decided in the first tick is shown from the start.
        sample = 0 if tick == 1 else len(self.ticks)
        for mover in np.flatnonzero(movers["plans"] != self._plans).tolist():
            self._note_plan(mover, tick, sample)
        if not np.array_equal(self.battle.weights, next(reversed(self.weights.values()), ())):
            self.weights[sample] = self.battle.weights.copy()
        self._plans = movers["plans"].copy()
        self._fired_at[np.arange(len(movers)), movers["target"]] = True
        for entity in np.flatnonzero(~self._boats["afloat"]).tolist():
            self.sunk_at.setdefault(entity, tick)
        gap = tick * len(self._boats) // BOAT_TICKS_PER_GAP
        if tick - self.ticks[-1] >= gap or status.winner >= 0:
            self.ticks.append(tick)
            self.seen_ticks.append(int(status.seen_ticks))
            self._add_sample()

    def _add_sample(self) -> None:
        try:
            self._samples += self._boats.tobytes()
        except BufferError:  # an array from `samples` still reads that memory
            self._samples = self._samples + self._boats.tobytes()

    def _note_plan(self, mover: int, tick: int, sample: int) -> None:
        objective, legs = int(self.battle.boats[mover].objective), self._legs[mover]
        self.routes[mover][sample] = Planned(objective, self.route(mover).copy())
        if legs and legs[-1].objective == objective:
            return
        if legs:
            legs[-1] = dataclasses.replace(legs[-1], last_tick=tick - 1)
        legs.append(Leg(objective, tick, tick))

    def route(self, mover: int) -> NDArray[np.int32]:
        """Return the nodes of a boat's present route. Only one that goes by its map has any."""
        boat = self.battle.boats[mover]
        return self.battle.routes[
            mover, : 0 if boat.is_steered or boat.is_guard else boat.route_length
        ]

    def cast(self, names: list[str]) -> Cast:
        captor = int(self.battle.status[0].captor)
        sides, leader = self._boats["side"].tolist(), self.battle.rules.leader
        flags = enumerate(self.battle.flags, len(sides))
        taken = {n: (int(one.captor), int(one.tick)) for n, one in flags if one.captor != NOBODY}
        return Cast(names, sides, self.sunk_at, captor, self.ticks[-1], leader, taken)

    def voyage(self, mover: int) -> Voyage:
        *earlier, last = self._legs[mover]
        last = dataclasses.replace(last, last_tick=self.sunk_at.get(mover, self.ticks[-1]))
        start, end = self.samples()[[0, -1], mover]
        moved = (end["x"] - start["x"]) ** 2 + (end["y"] - start["y"]) ** 2
        # The last column caught the ticks with the target NOBODY.
        fired_at = frozenset(np.flatnonzero(self._fired_at[mover, :NOBODY]).tolist())
        left_home = bool(moved > HOME_RADIUS**2)
        return Voyage(mover, [*earlier, last], fired_at, left_home, bool(end["is_steered"]))
