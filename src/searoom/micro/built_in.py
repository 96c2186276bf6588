"""Find a built-in player's genes by its name, with no scenario given."""

from typing import Any

from searoom._files import plain_name
from searoom.arena.family import PlayerFamily
from searoom.arena.registry import builtin_scenarios, game_class, installed_games, open_scenario
from searoom.errors import InputError, suggestion
from searoom.micro.family import MicroFamily
from searoom.micro.tactics import Tactics


def built_in_tactics(name: str) -> Tactics:
    """Return the genes of `GAME/PLAYER`, or of `GAME/SCENARIO/PLAYER` if they vary by scenario."""
    if not (isinstance(name, str) and names_a_game(name)):
        raise InputError(
            f"name: should be GAME/PLAYER, not {name!r:.40}. The games are: "
            f"{', '.join(installed_games())}."
        )
    family, (scenario, player) = family_of(name), _split(name)
    if family is None or not issubclass(family, MicroFamily):
        raise InputError(f'"{name}" is not a micro player.')
    if "/" not in scenario and player in family.by_scenario:
        raise InputError(f'"{name}" differs by scenario. Write {scenario}/SCENARIO/{player}.')
    game = open_scenario(scenario if "/" in scenario else _first_scenario(scenario))
    tactics: Tactics = game.builtin_player(player, 0).make().tactics  # type: ignore[attr-defined]
    return tactics


def names_a_game(name: str) -> bool:
    kind, slash, _ = plain_name(name).partition("/")
    return bool(slash) and kind in installed_games()


def family_of(name: str) -> type[PlayerFamily[Any]] | None:
    """Return a built-in player's family, or None if it is a program of its own."""
    scenario, player = _split(name)
    info = game_class(scenario.partition("/")[0]).info
    if player not in info.built_in_players:
        known = [f"{scenario}/{one}" for one in info.built_in_players]
        raise InputError(f'"{name}" is no built-in player. {suggestion(name, known)}')
    families = (family for family in info.families if player in family.presets)
    return None if player in info.players else next(families)


def _split(name: str) -> tuple[str, str]:
    scenario, _, player = plain_name(name).rpartition("/")
    return scenario, player


def _first_scenario(kind: str) -> str:
    return next(iter([*builtin_scenarios(kind), *game_class(kind).info.generated_names]), kind)
