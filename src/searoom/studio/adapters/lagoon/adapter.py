"""How Lagoon's maps are opened and checked in the editor, and written back to their files."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from searoom._files import plain_keys, read_toml
from searoom.errors import InputError
from searoom.games.lagoon.catalogue import BUILT_IN, VARIANTS
from searoom.games.lagoon.scenario import (
    LEAST_BASE_GAP,
    MAX_SIDE,
    Scenario,
    laid_out,
    read_catalogue,
)
from searoom.games.sea.chart import Chart
from searoom.games.sea.layout import Point, read_water
from searoom.spatial.terrain import terrain_to_rows
from searoom.studio.adapters.interface import Adapter, Draft, Fault, MapEdit, Source
from searoom.studio.adapters.lagoon.commands import LagoonControls
from searoom.studio.toml_editing import value_in

_REPLACED = '{}. Its land, bases and points will replace "{}".'


class LagoonAdapter(Adapter):
    schema, map_keys = Scenario, ("size", "land", "bases", "points")
    player_file = re.compile(rb'(?i)"player"\s*:\s*"imai"|"genes"\s*:')
    built_in_catalogues = VARIANTS

    def controls(self, game: Any, match: Any, seat: int) -> LagoonControls:
        return LagoonControls(game, match, seat)

    def places(self, scenario: Scenario) -> dict[str, tuple[Point, str]]:
        home = "the blue base"
        goals = zip(scenario.bases, ("", home), strict=False)
        bases = dict(zip((home, "the red base"), goals, strict=False))
        return bases | {f"point {n}": (at, home) for n, at in enumerate(scenario.points, 1)}

    def faults(self, scenario: Scenario, chart: Chart) -> Iterator[Fault]:
        if len(scenario.bases) == 2 and math.dist(*scenario.bases) < LEAST_BASE_GAP:
            yield Fault(f"Keep the bases {LEAST_BASE_GAP} cells apart.", scenario.bases[1])

    def catalogue(self, draft: Draft) -> Mapping[str, Any]:
        """Without the changes, which may be at fault and must then be mended against it."""
        return draft.get("catalogue") or read_toml(BUILT_IN)

    def expanded(self, scenario: Scenario, source: Path) -> Scenario:
        scenario = laid_out(scenario, source.parent)[0]
        whole = scenario.catalogue and read_catalogue(scenario, source.parent)[0].model_dump()
        try:
            changes = _with_plain_keys(scenario.changes)
        except ValueError as error:
            raise InputError(f"{source}: changes: {error}.") from None
        return scenario.model_copy(update={"catalogue": whole, "changes": changes})

    def is_mirrored(self, scenario: Scenario) -> bool:
        return scenario.mirror

    def edit_map(self, source: Source, wanted: Draft, changed: Sequence[str]) -> MapEdit:
        if source.scenario.generate is not None:
            key, cause = "generate", "The map is generated, and has been changed"
        elif source.scenario.mirror and not _is_symmetric(wanted):
            key, cause = "mirror", "The map's halves are no longer alike"
        else:
            halves = _halves(source, wanted) if source.scenario.mirror else {}
            return super().edit_map(source, wanted | halves, changed)
        whole = super().edit_map(source, wanted, self.map_keys)
        return whole._replace(losses={key: _REPLACED.format(cause, key)})

    def comparable(self, draft: Draft) -> Draft:
        """`mirror` lists the images last."""
        points = sorted([round(x, 6), round(y, 6)] for x, y in draft["points"])
        return super().comparable(draft) | {"points": points}


def _with_plain_keys(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {key: _with_plain_keys(item) for key, item in plain_keys(value).items()}


def _halves(source: Source, wanted: Draft) -> dict[str, Any]:
    """Return what to write under `mirror`: an image is left out, unless the file has it."""
    current, halves = source.draft, dict[str, Any]()
    for key in ("bases", "points"):
        written, kept = value_in(source.table, key) or [], list[Any]()
        for point in wanted[key]:
            if point in written or _image(point, wanted) not in kept:
                kept.append(point)
        halves[key] = kept
    if current["size"] == wanted["size"]:
        size = current["size"][0], current["size"][1]
        rows = terrain_to_rows(read_water(source.scenario.land, size, source.path.parent, MAX_SIDE))
        halves["land"] = [
            "".join(own if old == new else new for own, old, new in zip(*three, strict=True))
            for three in zip(rows, current["land"], wanted["land"], strict=True)
        ]
    return halves


def _image(point: list[float], draft: Draft) -> list[float]:
    return [round(side - 1 - at, 6) for side, at in zip(draft["size"], point, strict=True)]


def _is_symmetric(draft: Draft) -> bool:
    cells = "".join(draft["land"])
    return cells == cells[::-1] and all(
        _image(point, draft) in [[round(x, 6), round(y, 6)] for x, y in draft[key]]
        for key in ("bases", "points")
        for point in draft[key]
    )
