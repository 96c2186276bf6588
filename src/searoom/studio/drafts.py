"""A scenario as the editor holds it: a file's table, whose land is rows. It may have faults."""

import math
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from searoom._files import plain_keys, plain_name, read_toml
from searoom.arena.game import why_unwinnable
from searoom.arena.registry import builtin_scenarios, game_class, scenario_table
from searoom.errors import InputError
from searoom.games.flag import scenario as flag
from searoom.games.lagoon import scenario as lagoon
from searoom.games.lagoon.catalogue import BUILT_IN
from searoom.games.sea.chart import new_chart
from searoom.games.sea.layout import Point, read_water, water_under
from searoom.runs.store import FILE_NAME
from searoom.spatial.terrain import terrain_to_rows
from searoom.studio.toml_editing import new_item, put_rows
from searoom.studio.workspace import Workspace

Draft = dict[str, Any]
Scenario = flag.Scenario | lagoon.Scenario

SCHEMAS: dict[str, type[Scenario]] = {"flag": flag.Scenario, "lagoon": lagoon.Scenario}
SEARCHED = "scenario.toml"  # in a run's folder
_GAME_LINE = re.compile(rb"""(?im)^[ \t"'\xef\xbb\xbf]*game["' \t]*=["' \t]+(flag|lagoon)""")


class Fault(NamedTuple):
    text: str
    at: Point | None = None


class Source(NamedTuple):
    """A scenario as it is written, and as it is drawn."""

    path: Path
    text: str  # with its own line ends and byte order mark
    table: Mapping[str, Any]
    draft: Draft
    is_users: bool  # and not built in

    @property
    def is_mirrored(self) -> bool:
        return bool(getattr(checked(self.table, self.path), "mirror", False))


def scenario_names(workspace: Workspace) -> dict[str, list[str]]:
    runs = [at for at, names in workspace.folders() if FILE_NAME in names and SEARCHED in names]
    return {
        "built_in": [name for kind in SCHEMAS for name in builtin_scenarios(kind)],
        "files": workspace.files(".toml", _GAME_LINE),
        "searched": [workspace.name(run / SEARCHED) for run in runs],
    }


def open_draft(workspace: Workspace, name: str) -> Draft:
    return read_source(workspace, name).draft


def read_source(workspace: Workspace, name: str) -> Source:
    kind, _, rest = plain_name(name).partition("/")
    if kind in SCHEMAS and (generated := game_class(kind).generated(rest)):
        path = Path(kind, rest)
        return Source(path, tomlkit.dumps(generated), generated, draft_of(generated, path), False)
    is_built_in = kind in SCHEMAS and f"{kind}/{rest}" in builtin_scenarios(kind)
    if is_built_in or workspace.is_named(name):
        is_file = not is_built_in and os.path.isfile(workspace.root / name)
        table, path = scenario_table(workspace.root / name if is_file else name)
        path = path.resolve()
    else:
        path = workspace.path(name)
        table = read_toml(path)
        workspace.confine(table, path.parent)
    return Source(path, path.read_bytes().decode(), table, draft_of(table, path), not is_built_in)


def normalised(workspace: Workspace, draft: Draft) -> Draft:
    """Check a draft that a page has sent, and fill in its defaults."""
    workspace.confine(draft, workspace.root)
    return draft_of(draft, workspace.root / "scenario")


def draft_of(table: Mapping[str, Any], source: Path) -> Draft:
    """A file opens even with a boat on land, so that it can be mended here."""
    scenario = checked(table, source)
    if isinstance(scenario, lagoon.Scenario):
        scenario = lagoon.laid_out(scenario, source.parent)[0]
        whole = (
            scenario.catalogue and lagoon.read_catalogue(scenario, source.parent)[0].model_dump()
        )
        try:
            changes = _with_plain_keys(scenario.changes)
        except ValueError as error:
            raise InputError(f"{source}: changes: {error}.") from None
        scenario = scenario.model_copy(update={"catalogue": whole, "changes": changes})
    draft: Draft = scenario.model_dump(mode="json")
    size = draft["size"] and tuple(draft["size"])
    is_water = read_water(draft["land"], size, source.parent, flag.MAX_SIDE)
    name = scenario.name.strip() or source.stem
    sea = {"size": list(is_water.shape[::-1]), "land": terrain_to_rows(is_water)}
    return draft | {"name": name, **sea}


def _with_plain_keys(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {key: _with_plain_keys(item) for key, item in plain_keys(value).items()}


def checked(table: Mapping[str, Any], source: object) -> Scenario:
    kind = next((plain_name(table[key]) for key in table if plain_name(key) == "game"), None)
    if not isinstance(kind, str) or kind not in SCHEMAS:
        raise InputError(f'{source}: the studio draws only game = "flag" and "lagoon".')
    return SCHEMAS[kind].checked(table, source)


def as_toml(draft: Draft) -> str:
    """Write a new file. What has its default is left out."""
    scenario, document = checked(draft, "scenario"), tomlkit.document()
    table = scenario.model_dump(mode="json", exclude_defaults=True, exclude={"land"})
    document.update({key: new_item(value) for key, value in table.items()})
    if scenario.land and "#" in scenario.land:
        put_rows(document, "land", scenario.land.split())
    return document.as_string()


def review(workspace: Workspace, draft: Draft) -> dict[str, Any]:
    """Return every problem that has a place; or else whatever the command line would say."""
    try:
        workspace.confine(draft, workspace.root)
        scenario = checked(plain_keys(draft), "")
        problems = list(_misplaced(scenario, workspace.root))
        if not problems:
            game = workspace.game(draft)
            if cause := why_unwinnable(game, game.info.default_jitter):
                problems = [Fault(cause, getattr(scenario, "flag", None))]
    except ValueError as error:
        problems = [Fault(line.removeprefix(": ")) for line in str(error).splitlines()]
    # Without the changes, which may be at fault and must then be mended against it.
    catalogue = draft.get("catalogue") or read_toml(BUILT_IN)
    return {"problems": [problem._asdict() for problem in problems], "catalogue": catalogue}


def _misplaced(scenario: Scenario, folder: Path) -> Iterator[Fault]:
    chart = new_chart(read_water(scenario.land, scenario.size, folder, flag.MAX_SIDE))
    places = _places(scenario)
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
        return
    for name in cut_off:
        point, goal = places[name]
        yield Fault(f"{name.capitalize()} is walled off from {goal}. Open a channel.", point)
    if isinstance(scenario, lagoon.Scenario):
        yield from _base_problems(scenario.bases)
    elif not scenario.attackers.at:
        yield Fault("There is no attacker. Place one.")


def _places(scenario: Scenario) -> dict[str, tuple[Point, str]]:
    """Return by name where each thing is, and what it must be able to sail to, if anything."""
    if isinstance(scenario, flag.Scenario):
        points = [*scenario.attackers.at, *scenario.defenders.at, scenario.flag]
        goals = ["the flag" * (n < len(scenario.attackers.at)) for n in range(len(points))]
        return dict(zip(scenario.entity_names(), zip(points, goals, strict=True), strict=True))
    home = "the blue base"
    bases = zip((home, "the red base"), zip(scenario.bases, ("", home), strict=False), strict=False)
    return dict(bases) | {f"point {n}": (at, home) for n, at in enumerate(scenario.points, 1)}


def _base_problems(bases: list[Point]) -> Iterator[Fault]:
    if len(bases) == 2 and math.dist(*bases) < lagoon.LEAST_BASE_GAP:
        yield Fault(f"Keep the bases {lagoon.LEAST_BASE_GAP} cells apart.", bases[1])
