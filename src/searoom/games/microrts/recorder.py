"""Watch a game of microRTS, and turn it into a replay."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom.arena.match import DRAW, Player
from searoom.arena.orders import BUILD, TRAIN
from searoom.arena.replay import Side
from searoom.arena.rts_replay import Kind, RtsReplay
from searoom.games import rts_recording as recording
from searoom.games.microrts.catalogue import catalogue
from searoom.games.microrts.match import MicroMatch
from searoom.games.microrts.scenario import Scenario
from searoom.games.microrts.state import BOARD, CYCLES_PER_SECOND, STRIKE
from searoom.games.rts_abridging import abridged
from searoom.games.rts_decisions import DecisionLog
from searoom.jit import columns

# A blow takes this many cycles, so none falls between frames.
FRAME_CYCLES = 5
CHARTS = {"harvested": "Harvested", "army_value": "Army value", "lost_value": "Value lost"}


class Recorder:
    """Call `watch` after every cycle."""

    def __init__(self, match: MicroMatch) -> None:
        self._match = match
        self._times: list[float] = []
        self._rows: list[NDArray[Any]] = []
        self._results: list[NDArray[Any]] = []
        self._stocks: list[NDArray[np.float64]] = []
        self._log = DecisionLog()

    def watch(self, players: Sequence[Player]) -> None:
        match = self._match
        if match.time % FRAME_CYCLES == 1 or match.over:
            self._take_frame(players)

    def _take_frame(self, players: Sequence[Player]) -> None:
        world, outcome, entities = self._match.glimpse()
        pieces, rows = (
            columns(world.pieces)[: len(entities)],
            np.zeros(len(entities), recording.ROW),
        )
        self._note(players, pieces, entities)
        for name in ("id", "kind", "side", *recording.TRACKS):
            rows[name] = entities[name]
        victims = np.where(pieces["action"] == STRIKE, world.grids[BOARD, pieces["toward"]], -1)
        rows["target"] = np.where(victims < 0, recording.NO_TARGET, entities["id"][victims.clip(0)])
        rows["progress"] = entities["side"] >= 0
        self._times.append(self._match.time / CYCLES_PER_SECOND if self._times else 0.0)
        self._rows.append(rows)
        self._results.append(outcome)
        self._stocks.append(world.status[0].stock.copy())

    def _note(
        self, players: Sequence[Player], pieces: NDArray[Any], entities: NDArray[Any]
    ) -> None:
        """The players' picture of the game has its own ids, and the orders not yet begun."""
        match, counted = self._match, entities.copy()
        theirs = columns(match.world.pieces)[: match.world.status[0].pieces]
        if match.time % match.decision_ticks == 1:
            _, there, here = np.intersect1d(
                theirs["engine_id"], pieces["engine_id"], return_indices=True
            )
            ids = zip(theirs["id"][there].tolist(), pieces["id"][here].tolist(), strict=True)
            self._log.note_decisions(players, dict(ids))
        bound = theirs["engine_id"][np.isin(theirs["order"], (TRAIN, BUILD))]
        counted["queued"] += np.isin(pieces["engine_id"], bound)
        self._log.note_entities(counted)

    def replay(self, scenario: Scenario, sides: Sequence[str], players: Sequence[str]) -> RtsReplay:
        assert scenario.land
        assert scenario.cycles
        kept, land = recording.frames_kept(self._rows), scenario.land.splitlines()
        times, results = [self._times[n] for n in kept], np.concatenate(self._results)[kept]
        pieces = recording.pieces_of([self._rows[n] for n in kept], self._log.order_times)
        winner = results[-1]["winner"]
        ending = f"{sides[winner]} wins in cycle {self._match.time:,}"
        whole = RtsReplay(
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
            decisions=self._log.decisions(),
            omissions=recording.frame_omissions(times, FRAME_CYCLES / CYCLES_PER_SECOND),
        )
        return abridged(whole)


def _drawn(kind: Kind) -> Kind:
    """Everything takes one cell; the catalogue's radii are the room to leave round it."""
    return dataclasses.replace(kind, radius=0.55, widest=0.95)
