"""How the flag game's scenarios are checked in the editor, and its tactics fitted to them."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from searoom._files import plain_name
from searoom.arena.replay import Replay
from searoom.errors import InputError
from searoom.games.flag.fleets import SIDES
from searoom.games.flag.game import FlagGame
from searoom.games.flag.match import FlagMatch
from searoom.games.flag.scenario import Scenario
from searoom.games.flag.tactic import TacticFile
from searoom.games.flag.tiled.level import with_objects
from searoom.games.flag.tracks import boats_of, thinned, track_of
from searoom.games.sea.chart import Chart
from searoom.games.sea.layout import Point
from searoom.spatial.tiled.model import Permit
from searoom.studio.adapters.flag import linked_map
from searoom.studio.adapters.flag.duel import DuelControls
from searoom.studio.adapters.flag.faults import faults_of, named_boats
from searoom.studio.adapters.flag.fitting import fitted
from searoom.studio.adapters.flag.writing import FleetWriter, with_level
from searoom.studio.adapters.interface import Adapter, BoatIds, Draft, Fault, Fleets, Source


class FlagAdapter(Adapter):
    schema = Scenario
    fleets = SIDES  # the tables that have `at`, `boats` and `groups`
    together = (
        *Adapter.together,
        ("flag", "flags"),
        ("attackers.at", "attackers.boats", "attackers.groups", "attackers.leader", "goal.escort"),
        ("defenders.at", "defenders.boats", "defenders.groups", "harden.move"),
    )
    writer = FleetWriter
    player_file = re.compile(rb'(?is)"boats"\s*:|"player"\s*:\s*"micro"')

    def controls(self, game: FlagGame, match: FlagMatch, seat: int) -> DuelControls:
        if game.seats < 2:
            raise InputError(f'"{game.name}" cannot be played. Choose defenders that move.')
        if all(member.is_guard for member in game.scenario.members(seat)):
            raise InputError("Guards and towers keep their own orders. Play the attackers.")
        return DuelControls(game, match, seat)

    def places(self, scenario: Scenario) -> dict[str, tuple[Point, str]]:
        """If all the attackers and flags can reach the first flag, each can reach every other."""
        names = scenario.entity_names()[scenario.boat_count :]
        boats = {
            name: (member.placed.at, names[0] if is_attacker else "")
            for name, member, is_attacker in named_boats(scenario)
            if not member.can.on_land
        }
        flags = zip(names, scenario.flag_points, strict=False)
        return boats | {name: (at, "" if name == names[0] else names[0]) for name, at in flags}

    def faults(self, scenario: Scenario, chart: Chart) -> Iterator[Fault]:
        return faults_of(scenario, chart)

    def goal(self, scenario: Scenario) -> Point:
        return scenario.flag_points[0]

    def expanded(self, scenario: Scenario, source: Path) -> Scenario:
        return with_objects(scenario, source)[0]

    def confine(self, table: Mapping[str, Any], folder: Path, permit: Permit) -> None:
        linked_map.confine(table, folder, permit)

    def lost_link(self, source: Source, wanted: Draft, path: Path) -> str | None:
        return linked_map.lost_link(source, wanted, path)

    def with_level(self, text: str, draft: Draft, boats: BoatIds) -> str:
        return with_level(text, draft, boats)

    def made_for(self, document: Mapping[str, Any], boats: BoatIds) -> Fleets:
        """Say whom the tactics of a run on this scenario were made for."""
        groups = {side: document[side].get("groups", []) for side in SIDES if side in document}
        flags = [*filter(None, [document.get("flag")]), *document.get("flags", [])]
        return Fleets(boats=boats, groups=groups, flags=flags)

    def checked_tactic(self, tactic: Mapping[str, Any], name: str) -> dict[str, Any]:
        """Return one side's file, spelt as searoom writes it."""
        if _is_micro(tactic):
            return dict(tactic)
        return TacticFile.checked(tactic, name).model_dump(mode="json")

    def tracks(self, replay: Replay) -> list[NDArray[Any]]:
        """Return the points that each attacker sailed through."""
        return [thinned(track_of(replay, boat)) for boat in boats_of(replay, 0)]

    def fitted(
        self, tactic: dict[str, Any], made_for: Fleets, scenario: Scenario, boats: BoatIds
    ) -> dict[str, Any]:
        if _is_micro(tactic):
            return tactic
        return fitted(TacticFile.checked(tactic, "the tactic"), made_for, scenario, boats)


def _is_micro(player: Mapping[str, Any]) -> bool:
    """Such a file names no boat, so it fits any drawing. Its family checks it when it plays."""
    return "player" in map(plain_name, player)
