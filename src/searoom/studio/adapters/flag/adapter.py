"""How the flag game's scenarios are checked in the editor, and its tactics fitted to them."""

import re
from collections.abc import Iterator, Mapping, Sequence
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
from searoom.games.flag.tactic import BoatWeights, TacticFile
from searoom.games.flag.tiled.level import with_objects
from searoom.games.flag.tracks import boats_of, thinned, track_of
from searoom.games.sea.layout import Point
from searoom.spatial.tiled.model import Permit
from searoom.studio.adapters.flag import linked_map
from searoom.studio.adapters.flag.duel import DuelControls
from searoom.studio.adapters.interface import Adapter, BoatIds, Draft, Fault, Fleets, Source


class FlagAdapter(Adapter):
    schema = Scenario
    fleets = SIDES  # the tables that have `at`, `groups` and `leader`
    player_file = re.compile(rb'(?is)"boats"\s*:|"player"\s*:\s*"micro"')

    def controls(self, game: FlagGame, match: FlagMatch, seat: int) -> DuelControls:
        if game.seats < 2:
            raise InputError(f'"{game.name}" cannot be played. Choose defenders that move.')
        return DuelControls(game, match, seat)

    def places(self, scenario: Scenario) -> dict[str, tuple[Point, str]]:
        points = [*scenario.attackers.at, *scenario.defenders.at, *scenario.flag_points]
        goals = ["the flag" * (n < len(scenario.attackers.at)) for n in range(len(points))]
        return dict(zip(scenario.entity_names(), zip(points, goals, strict=True), strict=True))

    def faults(self, scenario: Scenario) -> Iterator[Fault]:
        if not scenario.attackers.at:
            yield Fault("There is no attacker. Place one.")

    def goal(self, scenario: Scenario) -> Point:
        return scenario.flag_points[0]

    def expanded(self, scenario: Scenario, source: Path) -> Scenario:
        return with_objects(scenario, source)[0]

    def confine(self, table: Mapping[str, Any], folder: Path, permit: Permit) -> None:
        linked_map.confine(table, folder, permit)

    def lost_link(self, source: Source, wanted: Draft, path: Path) -> str | None:
        return linked_map.lost_link(source, wanted, path)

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
        """Each boat keeps the weights that it had and was given. A new one's are all 0."""
        if _is_micro(tactic):
            return tactic
        file = TacticFile.checked(tactic, "the tactic")
        seat, earlier = SIDES.index(file.side), made_for.boats

        def by_id(side: str, values: Sequence[Any], default: Any) -> list[Any]:
            known = dict(zip(earlier.get(side, []), values, strict=False))
            return [known.get(boat, default) for boat in boats.get(side, [])]

        if any(len(boats.get(s, [])) != len(scenario.fleet(n).at) for n, s in enumerate(SIDES)):
            raise InputError("Every boat needs an id.")
        rows = [
            row.model_dump() | {side: by_id(side, getattr(row, side), 0) for side in SIDES}
            for row in by_id(
                file.side, file.boats, BoatWeights(attackers=[], defenders=[], flag=[0])
            )
        ]
        # A group keeps the map that its boats had.
        old_groups = zip(made_for.groups.get(file.side, []), file.groups, strict=False)
        maps = {number: group.areas for numbers, group in old_groups for number in numbers}
        had = by_id(file.side, [maps.get(n + 1) for n in range(len(file.boats))], None)
        groups = [
            {"areas": _group_map([had[n - 1] for n in group if 0 < n <= len(had)], scenario)}
            for group in scenario.fleet(seat).groups
        ]
        return file.model_dump() | {"boats": rows, "groups": groups}


def _is_micro(player: Mapping[str, Any]) -> bool:
    """Such a file names no boat, so it fits any drawing. Its family checks it when it plays."""
    return "player" in map(plain_name, player)


def _group_map(maps: list[list[list[int]] | None], scenario: Scenario) -> list[list[int]]:
    across, down = scenario.areas
    fitting = (one for one in maps if one and list(map(len, one)) == [across] * down)
    return next(fitting, [[0] * across] * down)
