"""`searoom list`: what is built in."""

from collections.abc import Mapping
from pathlib import Path

from searoom._files import read_text
from searoom.arena.registry import builtin_scenarios, game_class, installed_games


def builtins() -> dict[str, Mapping[str, str]]:
    """Return, under each heading, names and a line about each."""
    sections: dict[str, Mapping[str, str]] = {}
    for kind in installed_games():
        files = builtin_scenarios(kind)
        described = {name: _first_comment(files[name]) for name in files}
        sections[f"{kind} scenarios"] = {**described, **game_class(kind).info.generated_names}
        sections[f"{kind} players"] = game_class(kind).info.built_in_players
        sections[f"{kind} methods"] = game_class(kind).info.methods
    return {heading: names for heading, names in sections.items() if names}


def _first_comment(path: Path) -> str:
    return read_text(path).partition("\n")[0].removeprefix("# ")
