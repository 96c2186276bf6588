"""Several scripts as one method, so that none waits for the games of another."""

import collections
import dataclasses
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from searoom.errors import InputError
from searoom.evolution.method import Champion, Genomes, Matches, News, Outcomes, PerMatch
from searoom.evolution.scripts import Script, ScriptedMethod


class Interleaved:
    """The scripts' games wait in one queue. When a script's are over, its next join the end.

    Outcomes count in the order of the queue, so scripts may share what they like, and the run is
    the same on any workers. A script that returns leaves the queue; one must go on for ever.
    """

    def __init__(self, scripts: Sequence[Script], fitness: PerMatch) -> None:
        self._asking = collections.deque(ScriptedMethod(script, fitness) for script in scripts)
        self._crowner = self._asking[0]  # the last to name a champion
        # For each match that is out, in order: its script, and its id there.
        self._out: collections.deque[tuple[ScriptedMethod, int]] = collections.deque()
        self._early: dict[int, Outcomes] = {}  # told before their turn
        self._counted = 0

    @property
    def champions(self) -> Sequence[Genomes]:
        return self._crowner.champions

    def ask(self, limit: int) -> Matches:
        method = self._asking[0] if self._asking else self._out[0][0]
        matches, first = method.ask(limit), self._counted + len(self._out)
        beside = len(self._out) + sum(one.unasked for one in self._asking)
        self._out += ((method, own_id) for own_id in matches.ids.tolist())
        if self._asking and not method.unasked:
            self._asking.popleft()
        return dataclasses.replace(matches, first=first, beside=beside)

    def tell(self, ids: NDArray[np.int64], outcomes: Outcomes) -> list[News]:
        if len(ids) != len(outcomes):
            raise InputError(f"Got {len(outcomes)} outcomes for {len(ids)} ids.")
        for place, match in enumerate(np.asarray(ids).tolist()):
            if match in self._early or not 0 <= match - self._counted < len(self._out):
                raise InputError("An id was told twice, or was never asked for.")
            self._early[match] = outcomes[place : place + 1]
        news: list[News] = []
        while self._counted in self._early:
            news += self._count_next()
        return news

    def _count_next(self) -> list[News]:
        (method, own_id), outcome = self._out.popleft(), self._early.pop(self._counted)
        self._counted += 1
        was_waiting = not method.unasked
        news = method.tell(np.array([own_id]), outcome)
        if was_waiting and method.unasked:
            self._asking.append(method)
        if any(isinstance(item, Champion) for item in news):
            self._crowner = method
        return news
