"""The games that can be drawn and played. Watching a run needs no adapter."""

from collections.abc import Mapping
from typing import Any

from searoom.arena.game import Game
from searoom.errors import InputError
from searoom.games.sea.layout import Point
from searoom.studio.adapters.flag.adapter import FlagAdapter
from searoom.studio.adapters.interface import Adapter, BoatIds
from searoom.studio.adapters.lagoon.adapter import LagoonAdapter

# Its scenario lists boats, and its players are tactics for those boats.
FleetAdapter = FlagAdapter
ADAPTERS: dict[str, Adapter] = {"flag": FlagAdapter(), "lagoon": LagoonAdapter()}


def playable_adapter(game: Game) -> Adapter:
    if game.info.name not in ADAPTERS:
        raise InputError(f'"{game.name}" cannot be played here. Choose {" or ".join(ADAPTERS)}.')
    return ADAPTERS[game.info.name]


def fleet_adapter(game: object) -> FleetAdapter | None:
    adapter = ADAPTERS.get(str(game))
    return adapter if isinstance(adapter, FleetAdapter) else None


def fleets_in(draft: Mapping[str, Any]) -> list[str]:
    """Return the keys of a scenario's fleets."""
    adapter = fleet_adapter(draft.get("game"))
    return [side for side in adapter.fleets if side in draft] if adapter else []


def places_of(draft: Mapping[str, Any]) -> dict[str, list[Point]]:
    """Return by side where the boats are, in the order of their numbers."""

    def places(fleet: Mapping[str, Any]) -> list[Point]:
        points = [*fleet.get("at", []), *(boat["at"] for boat in fleet.get("boats", []))]
        return [(x, y) for x, y in points]

    return {side: places(draft[side]) for side in fleets_in(draft)}


def numbered(draft: Mapping[str, Any]) -> BoatIds:
    return {side: [str(n + 1) for n in range(len(at))] for side, at in places_of(draft).items()}
