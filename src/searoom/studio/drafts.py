"""Open a scenario as a draft, find its faults, and write it as a new file."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import tomlkit

from searoom._files import plain_keys, plain_name, read_toml
from searoom.arena.game import why_unwinnable
from searoom.arena.registry import builtin_scenarios, game_class, is_tiled, scenario_table
from searoom.errors import InputError
from searoom.games.sea.chart import new_chart
from searoom.games.sea.layout import read_water, water_under
from searoom.runs.store import FILE_NAME
from searoom.spatial.terrain import terrain_to_rows
from searoom.studio.adapters import ADAPTERS, fleet_adapter, fleets_in, numbered
from searoom.studio.adapters.interface import Adapter, Draft, Fault, Source
from searoom.studio.toml_editing import new_item, put_rows
from searoom.studio.workspace import Workspace

SEARCHED = "scenario.toml"  # in a run's folder
HARDENING = "hardening.json"  # in the folder of a run of `harden`, which has no store
MAX_SIDE = 512  # of a sea that opens; its game may allow less
_GAME_LINE = re.compile(
    rb"""(?im)^[ \t"'\xef\xbb\xbf]*game["' \t]*=["' \t]+(%b)""" % "|".join(ADAPTERS).encode()
)
_OBJECT_LAYER = re.compile(rb'[<"]objectgroup\b')


def is_run(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in (FILE_NAME, HARDENING))


def scenario_names(workspace: Workspace) -> dict[str, list[str]]:
    runs = [at for at, names in workspace.folders() if SEARCHED in names and is_run(at)]
    searched = [workspace.name(run / SEARCHED) for run in runs]
    return {
        "built_in": [name for kind in ADAPTERS for name in builtin_scenarios(kind)],
        "files": [name for name in workspace.files(".toml", _GAME_LINE) if name not in searched],
        "maps": workspace.files((".tmx", ".tmj"), _OBJECT_LAYER),
        "searched": searched,
    }


def open_draft(workspace: Workspace, name: str) -> Draft:
    return read_source(workspace, name).draft


def read_source(workspace: Workspace, name: str) -> Source:
    kind, _, rest = plain_name(name).partition("/")
    if kind in ADAPTERS and (generated := game_class(kind).generated(rest)):
        return _source(Path(kind, rest), tomlkit.dumps(generated), generated, False)
    is_built_in = kind in ADAPTERS and f"{kind}/{rest}" in builtin_scenarios(kind)
    if is_built_in or workspace.is_named(name):
        is_file = not is_built_in and os.path.isfile(workspace.root / name)
        table, path = scenario_table(workspace.root / name if is_file else name)
        path = path.resolve()
    else:
        path = workspace.path(name)
        table = scenario_table(path)[0] if is_tiled(path) else read_toml(path)
        workspace.confine(table, path.parent)
    if is_tiled(path):
        return _source(path, tomlkit.dumps(table), table, False)
    return _source(path, path.read_bytes().decode(), table, not is_built_in)


def _source(path: Path, text: str, table: Mapping[str, Any], is_users: bool) -> Source:
    return Source(path, text, table, _checked(table, path)[1], draft_of(table, path), is_users)


def normalised(workspace: Workspace, draft: Draft) -> Draft:
    """Check a draft that a page has sent, and fill in its defaults."""
    workspace.confine(draft, workspace.root)
    return draft_of(draft, workspace.root / "scenario")


def draft_of(table: Mapping[str, Any], source: Path) -> Draft:
    """A file opens even with a boat on land, so that it can be mended here."""
    adapter, scenario = _checked(table, source)
    scenario = adapter.expanded(scenario, source)
    draft: Draft = scenario.model_dump(mode="json")
    size = draft["size"] and tuple(draft["size"])
    is_water = read_water(draft["land"], size, source.parent, MAX_SIDE)
    name = scenario.name.strip() or source.stem
    sea = {"size": list(is_water.shape[::-1]), "land": terrain_to_rows(is_water)}
    return draft | {"name": name, **sea}


def _adapter_of(table: Mapping[str, Any]) -> Adapter | None:
    kind = next((plain_name(table[key]) for key in table if plain_name(key) == "game"), None)
    return ADAPTERS.get(str(kind))


def _checked(table: Mapping[str, Any], source: object) -> tuple[Adapter, Any]:
    if (adapter := _adapter_of(table)) is None:
        games = " and ".join(f'"{name}"' for name in ADAPTERS)
        raise InputError(f"{source}: the studio draws only game = {games}.")
    return adapter, adapter.schema.checked(table, source)


def as_toml(draft: Draft) -> str:
    """Write a new file. What has its default is left out."""
    scenario, document = _checked(draft, "scenario")[1], tomlkit.document()
    whole, fleets = scenario.model_dump(mode="json"), fleets_in(draft)
    apart: dict[str, Any] = {"land": True, "types": True} | {side: {"boats"} for side in fleets}
    table = scenario.model_dump(mode="json", exclude_defaults=True, exclude=apart)
    document.update({key: new_item(value) for key, value in table.items() if value != {}})
    if scenario.land and "#" in scenario.land:
        put_rows(document, "land", scenario.land.split())
    text, adapter = document.as_string(), fleet_adapter(whole["game"])
    return adapter.with_level(text, whole, numbered(whole)) if adapter else text


def review(workspace: Workspace, draft: Draft) -> dict[str, Any]:
    """Return every problem that has a place; or else whatever the command line would say."""
    try:
        workspace.confine(draft, workspace.root)
        adapter, scenario = _checked(plain_keys(draft), "")
        problems = list(_misplaced(adapter, scenario, workspace.root))
        if not problems:
            game = workspace.game(draft)
            if cause := why_unwinnable(game, game.info.default_jitter):
                problems = [Fault(cause, adapter.goal(scenario))]
    except ValueError as error:
        problems = [Fault(line.removeprefix(": ")) for line in str(error).splitlines()]
    catalogue = known.catalogue(draft) if (known := _adapter_of(draft)) else None
    return {"problems": [problem._asdict() for problem in problems], "catalogue": catalogue}


def _misplaced(adapter: Adapter, scenario: Any, folder: Path) -> Iterator[Fault]:
    chart = new_chart(read_water(scenario.land, scenario.size, folder, MAX_SIDE))
    places = adapter.places(scenario)
    waters = {}
    for name, (point, _) in places.items():
        try:
            waters[name] = water_under(point, name, chart)
        except InputError as error:
            where = "on land" if "on land" in str(error) else "off the map"
            yield Fault(f"{name.capitalize()} is {where}. Move it to the water.", point)
    cut_off = [
        n for n, (_, goal) in places.items() if len({waters.get(n), waters.get(goal)} - {None}) > 1
    ]
    goals = {places[name][1] for name in cut_off}
    if cut_off and len(cut_off) == sum(goal in goals for _, goal in places.values()):
        goal = goals.pop()
        yield Fault(f"{goal.capitalize()} is out of reach. Open a channel.", places[goal][0])
        cut_off = []
    for name in cut_off:
        point, goal = places[name]
        yield Fault(f"{name.capitalize()} is walled off from {goal}. Open a channel.", point)
    yield from adapter.faults(scenario, chart)
