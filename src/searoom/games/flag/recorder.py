"""Watch a game tick by tick, and keep what the replay and the plan need."""

import dataclasses
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom._kernel import columns
from searoom.games.flag.state import Battle
from searoom.games.flag.story import Cast, Leg, Voyage
from searoom.sea.weapons import NOBODY

MAX_FRAMES = 1500
# Larger games keep fewer frames, so that the page stays small enough to open.
MAX_BOAT_FRAMES = 100_000
# A boat that ends no farther than this from its start has stayed home.
HOME_RADIUS = 1.5


class Planned(NamedTuple):
    objective: int
    nodes: NDArray[np.int32]


class Recorder:
    """Call `watch` after every tick."""

    def __init__(self, battle: Battle) -> None:
        self.battle = battle
        self._boats = columns(battle.boats)
        movers = len(battle.maps)
        frames = min(MAX_FRAMES, MAX_BOAT_FRAMES // len(self._boats))
        self._every = -(-battle.rules.ticks // frames)
        self.ticks = [0]
        self._frames = [self._boats.tobytes()]  # NumPy would copy records field by field
        self.routes: list[dict[int, Planned]] = [{} for _ in range(movers)]  # by frame
        self.weights: dict[int, NDArray[np.int8]] = {}  # by frame
        self.sunk_at: dict[int, int] = {}
        self._legs: list[list[Leg]] = [[] for _ in range(movers)]
        self._fired_at = np.zeros((movers, len(self._boats) + 1), bool)
        self._plans = np.full(movers, -1)

    def frames(self) -> NDArray[Any]:
        """Return the boats, by frame."""
        boats = np.frombuffer(b"".join(self._frames), self._boats.dtype)
        return boats.reshape(len(self._frames), -1)

    def watch(self, _players: object) -> None:
        status, movers = self.battle.status[0], self._boats[: len(self._plans)]
        tick = int(status.tick)
        # What is decided in the first tick is shown from the start.
        frame = 0 if tick == 1 else len(self._frames)
        for mover in np.flatnonzero(movers["plans"] != self._plans).tolist():
            self._note_plan(mover, tick, frame)
            self.weights[frame] = self.battle.weights.copy()
        self._plans = movers["plans"].copy()
        self._fired_at[np.arange(len(movers)), movers["target"]] = True
        for entity in np.flatnonzero(~self._boats["afloat"]).tolist():
            self.sunk_at.setdefault(entity, tick)
        if tick % self._every == 0 or status.winner >= 0:
            self.ticks.append(tick)
            self._frames.append(self._boats.tobytes())

    def _note_plan(self, mover: int, tick: int, frame: int) -> None:
        boat, legs = self.battle.boats[mover], self._legs[mover]
        objective = int(boat.objective)
        nodes = self.battle.routes[mover, : boat.route_length].copy()
        self.routes[mover][frame] = Planned(objective, nodes)
        if legs and legs[-1].objective == objective:
            return
        if legs:
            legs[-1] = dataclasses.replace(legs[-1], last_tick=tick - 1)
        legs.append(Leg(objective, tick, tick))

    def cast(self, names: list[str]) -> Cast:
        captor = int(self.battle.status[0].captor)
        sides, leader = self._boats["side"].tolist(), self.battle.rules.leader
        return Cast(names, sides, self.sunk_at, captor, self.ticks[-1], leader)

    def voyage(self, mover: int) -> Voyage:
        *earlier, last = self._legs[mover]
        last = dataclasses.replace(last, last_tick=self.sunk_at.get(mover, self.ticks[-1]))
        start, end = (np.frombuffer(self._frames[n], self._boats.dtype)[mover] for n in (0, -1))
        moved = (end["x"] - start["x"]) ** 2 + (end["y"] - start["y"]) ** 2
        # The last column caught the ticks with the target NOBODY.
        fired_at = frozenset(np.flatnonzero(self._fired_at[mover, :NOBODY]).tolist())
        return Voyage(mover, [*earlier, last], fired_at, bool(moved > HOME_RADIUS**2))
