"""Lagoon's scenario file, and its limits."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from searoom import arena
from searoom._files import AnyCase, Integer, Number, named_file, plain_name, read_toml
from searoom.errors import InputError, naming, suggestion
from searoom.games.lagoon.catalogue import VARIANTS, CatalogueFile, built_in, with_changes
from searoom.games.lagoon.generator import Recipe, generate
from searoom.games.lagoon.specs import Spec, new_specs
from searoom.games.sea.chart import Chart, new_chart
from searoom.games.sea.layout import (
    MISPLACED_LAND_KEYS,
    Land,
    Point,
    Points,
    explaining_image,
    read_water,
    shown,
    water_under,
)
from searoom.imai.settings import PaperGenes
from searoom.jit import Records
from searoom.spatial.terrain import terrain_to_rows

MAX_SIDE = 256
MAX_POINTS = 64
LEAST_BASE_GAP = 8
MISPLACED_CATALOGUE_KEYS = {
    **{
        key: f"It is part of the catalogue, so write [changes.{key}.NAME]."
        for key in ("weapons", "ships", "buildings", "research", "abilities")
    },
    **{
        key: f"It is part of the catalogue, so write [changes.{key}]."
        for key in ("start", "forward")
    },
    "point": 'Did you mean "points", or [changes.point]?',
}

Length = Annotated[Integer, Field(ge=2, le=MAX_SIDE)]


class Scenario(arena.Scenario):
    misplaced_keys = MISPLACED_LAND_KEYS | MISPLACED_CATALOGUE_KEYS

    game: Annotated[Literal["lagoon"], AnyCase]
    rule: Annotated[Literal["income", "conquest"], AnyCase] = "income"
    time_limit: Number = Field(default=600.0, ge=1, le=3600)
    fog: bool = False
    size: tuple[Length, Length] | None = None
    land: Land = None
    bases: Points = Field(default_factory=list, max_length=2)
    points: Points = Field(default_factory=list, max_length=MAX_POINTS)
    mirror: bool = False
    generate: Recipe | None = None
    catalogue: str | dict[str, Any] | None = None
    changes: dict[str, Any] = Field(default_factory=dict)
    paper: PaperGenes = PaperGenes()


class Setting(NamedTuple):
    """A checked scenario that refers to no other file, and what was read from it."""

    scenario: Scenario
    chart: Chart  # of the water that the bases are on: lakes count as land
    catalogue: CatalogueFile
    specs: Records[Spec]


def read_scenario(table: Mapping[str, Any], source: Path) -> Setting:
    scenario = Scenario.checked(table, source)
    with naming(source):
        with explaining_image(scenario.land, source.parent):
            scenario, chart = _checked(*laid_out(scenario, source.parent))
        catalogue, specs = read_catalogue(scenario, source.parent)
        _check_smoke(scenario, catalogue)
    whole = {"name": scenario.name.strip() or source.stem, "catalogue": catalogue.model_dump()}
    return Setting(scenario.model_copy(update={**whole, "changes": {}}), chart, catalogue, specs)


def _check_smoke(scenario: Scenario, catalogue: CatalogueFile) -> None:
    for name, ability in catalogue.abilities.items():
        if ability.hides and ability.used_by and not scenario.fog:
            raise InputError(
                f"fog: without it, {name} could hide nothing. Add fog = true, "
                f"or used_by = [] under [changes.abilities.{name}]."
            )


def _generated(scenario: Scenario) -> Scenario:
    if scenario.generate is None:
        return scenario
    if scenario.land or scenario.bases or scenario.points or scenario.mirror:
        raise InputError("generate: makes the land, bases and points. Remove those, or it.")
    size = scenario.size or (64, 64)
    return scenario.model_copy(update={**generate(scenario.generate, *size), "generate": None})


def laid_out(scenario: Scenario, folder: Path) -> tuple[Scenario, NDArray[np.bool_]]:
    """Carry out `generate` and `mirror`, and return the water too. No place is checked yet."""
    scenario = _generated(scenario)
    is_water = read_water(scenario.land, scenario.size, folder, MAX_SIDE)
    (height, width), bases, points = is_water.shape, scenario.bases, scenario.points
    if scenario.mirror:
        is_water = is_water & is_water[::-1, ::-1]
        bases, points = (_with_images(places, width, height) for places in (bases, points))
    laid = {"size": (width, height), "bases": bases, "points": points, "mirror": False}
    land = None if is_water.all() else "\n".join(terrain_to_rows(is_water))
    return scenario.model_copy(update={**laid, "land": land}), is_water


def _checked(scenario: Scenario, is_water: NDArray[np.bool_]) -> tuple[Scenario, Chart]:
    bases, points = scenario.bases, scenario.points
    if len(bases) != 2:
        raise InputError("bases: give two, as [[8, 55], [55, 8]]; or one, with mirror = true.")
    if len(points) > MAX_POINTS:
        raise InputError(f"points: with their images they are over the limit of {MAX_POINTS}.")
    whole = new_chart(is_water)
    sea = _check_places(bases, points, whole)
    sailed = whole.waters.reshape(-1, whole.stride)[1:-1, 1:-1] == sea
    return scenario, new_chart(sailed)


def _with_images(places: list[Point], width: int, height: int) -> list[Point]:
    """Add each place's image through the map's centre, if it is not there already."""
    images = [(width - 1 - x, height - 1 - y) for x, y in places]
    return places + [image for image in images if all(math.dist(image, p) > 1e-6 for p in places)]


def _check_places(bases: list[Point], points: list[Point], chart: Chart) -> int:
    """Return the number of the water that all are on."""
    sea = water_under(bases[0], "bases: base 1", chart)
    named = [("bases: base 2", bases[1])]
    named += [(f"points: point {number}", point) for number, point in enumerate(points, start=1)]
    for name, place in named:
        if water_under(place, name, chart) != sea:
            raise InputError(f"{name} at {shown(place)} is walled off from base 1. Open a channel.")
    if math.dist(*bases) < LEAST_BASE_GAP:
        raise InputError(f"bases: should be at least {LEAST_BASE_GAP} cells apart.")
    return sea


def _named_catalogue(name: str | None, folder: Path) -> dict[str, Any]:
    if name is None or plain_name(name) in VARIANTS:
        return built_in(plain_name(name))
    path = named_file(name, folder)
    try:
        return read_toml(path)
    except InputError as error:
        is_like_built_in = name.lower().startswith("lagoon") or f"lagoon/{name.lower()}" in VARIANTS
        if path.suffix or not is_like_built_in:
            raise
        raise InputError(f"{error} {suggestion(name, VARIANTS)}") from None


def read_catalogue(scenario: Scenario, folder: Path) -> tuple[CatalogueFile, Records[Spec]]:
    given = scenario.catalogue
    source = "catalogue" + (f" {given}" if isinstance(given, str) else "")
    source += " with changes" if scenario.changes else ""
    if not isinstance(given, dict):
        with naming("catalogue"):
            given = _named_catalogue(given, folder)
    try:
        merged = with_changes(given, scenario.changes)
    except ValueError as error:
        raise InputError(f"{source}: {error}") from None
    catalogue = CatalogueFile.checked(merged, source)
    with naming(source):
        return catalogue, new_specs(catalogue)
