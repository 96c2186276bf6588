"""Records the decisions of players that explain themselves, and which ordered each piece."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from searoom.arena.match import Player
from searoom.arena.replay.choices import ExplainsUnits
from searoom.arena.replay.decisions import Decision, Explains, Memory, Purchase, Remembers
from searoom.arena.replay.sampling import EvenSample

# Maps are most of a decision's size. A long game keeps them for between half of this many and all.
MAX_MAPPED = 24
# A decision with more trees than this counts as several, so that its page is no larger.
USUAL_TREES = 6
MAX_GHOSTS = 20_000  # in all of a player's memories


class DecisionLog:
    def __init__(self) -> None:
        self.order_times: dict[int, float] = {}  # by a piece's id
        self._decisions: list[list[Decision]] = [[], []]
        self._mapped = [EvenSample[Decision](MAX_MAPPED, _size_of_maps) for _ in range(2)]
        self._memories = [EvenSample[Memory](MAX_GHOSTS, _size_of_memory) for _ in range(2)]
        self._turns = 0
        self._awaited: dict[int, list[Purchase]] = {}  # by a builder's id, oldest first
        self._known: set[int] | None = None  # ids; None until the opening pieces have been seen

    def note_decisions(self, players: Sequence[Player], ids: Mapping[int, int]) -> None:
        """Call once each time that they act. `ids` maps their ids to ours, if those differ."""
        self._note_memories(players)
        for seat, player in enumerate(map(_strategy_of, players)):
            if isinstance(player, Explains) and player.has_just_decided:
                is_mapped = self._mapped[seat].is_due(len(self._decisions[seat]))
                decision = player.explain(maps=is_mapped)
                if is_mapped:
                    self._mapped[seat].add(decision)
                self._decisions[seat].append(replace(decision, trees=[]))
                # Buildings last, since a refused one must not stand for a unit in the queue.
                for purchase in sorted(player.purchases(), key=lambda it: it.site is not None):
                    builder = ids.get(purchase.builder, purchase.builder)
                    awaited = self._awaited.setdefault(builder, [])
                    awaited.append(purchase._replace(builder=builder))

    def _note_memories(self, players: Sequence[Player]) -> None:
        for sample, player in zip(self._memories, map(_strategy_of, players), strict=False):
            memory = player.explain_memory() if isinstance(player, Remembers) else None
            if memory and sample.is_due(self._turns):
                sample.add(memory)
        self._turns += 1

    def note_entities(self, entities: NDArray[Any]) -> None:
        """Call often enough that no builder finishes two things between calls."""
        indices = {number: index for index, number in enumerate(entities["id"].tolist())}
        builders = {n: entities[indices[n]] for n in self._awaited if n in indices}
        for number in sorted(indices.keys() - (self._known or indices.keys())):
            self._deliver(entities[indices[number]], builders)
        self._known = set(indices)
        # What a builder has not queued was refused, or has been given up.
        self._awaited = {
            number: self._awaited[number][: builder["queued"]]
            for number, builder in builders.items()
            if builder["queued"]
        }

    def _deliver(self, piece: Any, builders: dict[int, Any]) -> None:
        """A new piece is the oldest order for its kind, at the nearest builder or site."""

        def distance(purchase: Purchase) -> float:
            builder = builders[purchase.builder]
            return math.dist(
                purchase.site or (builder["x"], builder["y"]), (piece["x"], piece["y"])
            )

        fitting = [
            purchase
            for number, builder in builders.items()
            for purchase in self._awaited[number]
            if builder["side"] == piece["side"] and purchase.kind == piece["kind"]
        ]
        if purchase := min(fitting, key=distance, default=None):
            self._awaited[purchase.builder].remove(purchase)
            self.order_times[int(piece["id"])] = purchase.time

    def decisions(self) -> list[list[Decision]]:
        """Return them all, by seat, if there are any. An even sample of them have their maps."""
        if not any(self._decisions):
            return []
        mapped = [{it.time: it for it in sample.items} for sample in self._mapped]
        return [
            [mapped[seat].get(decision.time, decision) for decision in decisions]
            for seat, decisions in enumerate(self._decisions)
        ]

    def memories(self) -> list[list[Memory]]:
        """Return them by seat, if there are any."""
        by_seat = [sample.items for sample in self._memories]
        return by_seat if any(by_seat) else []


def _size_of_maps(decision: Decision) -> int:
    return math.ceil(len(decision.trees) / USUAL_TREES) or 1


def _size_of_memory(memory: Memory) -> int:
    return 1 + len(memory.ghosts)


def _strategy_of(player: Player) -> object:
    strategy = getattr(player, "strategy", None) if isinstance(player, ExplainsUnits) else None
    return player if strategy is None else strategy
