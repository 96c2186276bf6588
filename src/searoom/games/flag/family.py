"""The tactics paper's players: a weight for each boat and entity."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from searoom.arena.family import Playable, PlayerFamily, Rivals, Training
from searoom.arena.match import Outcomes, Player, PlayerFactory
from searoom.errors import InputError
from searoom.evolution.island_ga import Variation
from searoom.evolution.method import Genomes, Lineup, Matches
from searoom.evolution.problem import Problem, Space
from searoom.games.flag import methods, tactic
from searoom.games.flag.convoy import convoy_maker
from searoom.games.flag.fleets import SIDES
from searoom.games.flag.reach import Reach
from searoom.games.flag.scenario import Scenario
from searoom.games.flag.state import ATTACKERS


class PlaysTactics(Playable, Protocol):
    scenario: Scenario

    @property
    def reach(self) -> Reach: ...

    def play_tactics(
        self, tactics: Genomes, chosen: NDArray[np.int64], seeds: NDArray[np.uint64], jitter: float
    ) -> Outcomes: ...


class WeightsFamily(PlayerFamily[PlaysTactics]):
    name = "weights"
    presets: ClassVar[Mapping[str, str]] = {
        "rush": "All boats go straight at the flag.",
        "skirt": "All boats go for the flag, avoiding every enemy.",
        "hunt": "All boats go for the enemy, and then the flag.",
        "convoy": "All boats gather, then go for the flag together. Defenders guard it, as rush.",
    }
    methods = methods.DESCRIPTIONS

    def spaces(self) -> Sequence[Space]:
        return list(map(Space.of_table, methods.gene_tables(self.game.scenario)))

    def shared_terms(self) -> Mapping[str, Any]:
        # A gene names a boat, and means nothing on another layout.
        return {"layout": self.game.scenario}

    def factory(self, genome: Genomes) -> PlayerFactory:
        return PlayerFactory("a candidate", functools.partial(tactic.Tactic, genome))

    def preset(self, name: str, seat: int) -> PlayerFactory:
        if name == "convoy" and seat == ATTACKERS:
            return PlayerFactory(name, convoy_maker(self.game.scenario, self.game.reach.voyages))
        # Defenders do best to gather on the flag itself, which is what `rush` has them do.
        player = tactic.BUILTIN["rush" if name == "convoy" else name](self.game.scenario, seat)
        return PlayerFactory(name, lambda: player)

    def read(self, document: Mapping[str, Any], name: str, seat: int) -> PlayerFactory:
        player = tactic.read_tactic(document, name, self.game.scenario, seat)
        return PlayerFactory(name, lambda: player)

    def document(self, genome: Genomes, side: int) -> dict[str, Any]:
        return tactic.tactic_document(genome, self.game.scenario, side)

    def genome(self, document: Mapping[str, Any], name: str, side: int) -> Genomes:
        weights = tactic.read_tactic(document, name, self.game.scenario, side).weights
        boats = tactic.TacticFile.checked(document, name).boats
        if not self.game.scenario.land and any(boat.shore for boat in boats):
            raise InputError(
                f'{name}: has weights for the shore, which a search of "{self.game.scenario.name}" '
                "would lose, as it has no land. Begin at a copy without them."
            )
        return weights

    def document_of(self, player: Player, side: int) -> dict[str, Any] | None:
        return self.document(player.weights, side) if isinstance(player, tactic.Tactic) else None

    def side_for(self, document: Mapping[str, Any], name: str) -> int:
        return SIDES.index(tactic.TacticFile.checked(document, name).side)

    def training(self, method: str, settings: Mapping[str, Any], problem: Problem) -> Training:
        return methods.prepare(method, settings, self.game.scenario, problem)

    def variation(self) -> Variation:
        return methods.variation(self.game.scenario)

    def play(self, matches: Matches, rivals: Rivals, jitter: float) -> Outcomes:
        """Where all are standing orders, the whole batch is one compiled call."""
        lineups = (
            Lineup(tactic.with_group_maps(genomes, self.game.scenario, seat), places)
            for seat, (genomes, places) in enumerate(matches.lineups)
        )
        matches = dataclasses.replace(matches, lineups=tuple(lineups))
        if self.game.seats == 1:
            return self.game.play_tactics(*matches.lineups[0], matches.seeds, jitter)
        standing = list(map(tactic.standing_orders, rivals))
        if any(orders is None for orders in standing):
            return super().play(matches, rivals, jitter)
        # Backward and last, where a rival's negative place finds it.
        sides = [
            np.array([*genomes, *(orders or [])[::-1]])[places]
            for (genomes, places), orders in zip(matches.lineups, standing, strict=True)
        ]
        tactics = np.concatenate(sides, axis=1)
        return self.game.play_tactics(tactics, np.arange(len(tactics)), matches.seeds, jitter)
