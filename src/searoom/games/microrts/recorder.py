"""Watch a game of microRTS, and turn it into a replay."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom._kernel import columns
from searoom.arena.match import DRAW, Player
from searoom.arena.replay import Side
from searoom.arena.rts_replay import Decision, Kind, RtsReplay
from searoom.games import rts_recording as recording
from searoom.games.microrts.catalogue import catalogue
from searoom.games.microrts.match import MicroMatch
from searoom.games.microrts.scenario import Scenario
from searoom.games.microrts.state import BOARD, CYCLES_PER_SECOND, STRIKE
from searoom.imai.player import Imai

# A blow takes this many cycles, so none falls between frames.
FRAME_CYCLES = 5
# Most games end long before their time is up, so decisions are kept ever more sparsely.
FIRST_GAP, GAP_GROWTH = 3.0, 0.1
CHARTS = {"harvested": "Harvested", "army_value": "Army value", "lost_value": "Value lost"}


class Recorder:
    """Call `watch` after every cycle."""

    def __init__(self, match: MicroMatch) -> None:
        self._match = match
        self._times: list[float] = []
        self._rows: list[NDArray[Any]] = []
        self._results: list[NDArray[Any]] = []
        self._stocks: list[NDArray[np.float64]] = []
        self._decisions: list[list[Decision]] = [[], []]

    def watch(self, players: Sequence[Player]) -> None:
        match = self._match
        if match.time % FRAME_CYCLES == 1 or match.over:
            self._take_frame()
        for player, told in zip(players, self._decisions, strict=True):
            due = told[-1].time * (1 + GAP_GROWTH) + FIRST_GAP if told else 0
            is_due = (
                match.time % match.decision_ticks == 1 and match.time >= due * CYCLES_PER_SECOND
            )
            if is_due and isinstance(player, Imai):
                told.append(player.explain())

    def _take_frame(self) -> None:
        world, outcome, entities = self._match.glimpse()
        pieces, rows = (
            columns(world.pieces)[: len(entities)],
            np.zeros(len(entities), recording.ROW),
        )
        for name in ("id", "kind", "side", *recording.TRACKS):
            rows[name] = entities[name]
        victims = np.where(pieces["action"] == STRIKE, world.grids[BOARD, pieces["toward"]], -1)
        rows["target"] = np.where(victims < 0, recording.NO_TARGET, entities["id"][victims.clip(0)])
        rows["progress"] = entities["side"] >= 0
        self._times.append(self._match.time / CYCLES_PER_SECOND if self._times else 0.0)
        self._rows.append(rows)
        self._results.append(outcome)
        self._stocks.append(world.status[0].stock.copy())

    def replay(self, scenario: Scenario, sides: Sequence[str], players: Sequence[str]) -> RtsReplay:
        assert scenario.land
        assert scenario.cycles
        kept, land = recording.frames_kept(self._rows), scenario.land.splitlines()
        times, results = [self._times[n] for n in kept], np.concatenate(self._results)[kept]
        pieces, winner = recording.pieces_of([self._rows[n] for n in kept]), results[-1]["winner"]
        ending = f"{sides[winner]} wins in cycle {self._match.time:,}"
        return RtsReplay(
            title=scenario.name,
            caption="",
            size=(len(land[0]), len(land)),
            land=land if "#" in scenario.land else None,
            sides=list(map(Side, sides, players)),
            time_limit=scenario.cycles / CYCLES_PER_SECOND,
            times=times,
            winner=int(winner),
            result="A draw" if winner == DRAW else ending,
            kinds=[_drawn(kind) for kind in recording.kinds_of(catalogue())],
            resources=list(catalogue().resources),
            pieces=pieces,
            charts=[recording.series_of(title, results[name]) for name, title in CHARTS.items()],
            stocks=[recording.series_of("resources", np.array(self._stocks)[kept])],
            moments=recording.moments_of(pieces, times, catalogue(), sides),
            decisions=self._decisions,
        )


def _drawn(kind: Kind) -> Kind:
    """Everything takes one cell; the catalogue's radii are the room to leave round it."""
    return dataclasses.replace(kind, radius=0.55, widest=0.95)
