"""A station in a tactic's file, in cells and seconds, and its genes."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field

from searoom._files import Document, Number, plain_name
from searoom.errors import InputError, index_of
from searoom.games.flag.scenario import MAX_SECONDS, STATION_GENES, STATIONS, Scenario
from searoom.games.flag.stations import CUE, GAP, GAP_STEPS, STEPS, UNTIL, USE, X, Y
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.games.sea.layout import Point, shown

MAX_GAP = STEPS // 2 / GAP_STEPS


class Station(Document):
    at: Point | None = None  # or where the boat is
    until: Number = Field(default=0.0, ge=0, le=MAX_SECONDS)
    cue: str | None = None  # a boat's name. With neither distance, it must sink.
    farther_than: Number | None = Field(default=None, ge=1 / GAP_STEPS, le=MAX_GAP)
    nearer_than: Number | None = Field(default=None, ge=1 / GAP_STEPS, le=MAX_GAP)

    def cue_in_words(self, has_sunk: bool) -> str:
        """A cue that sinks ends the wait, however far off it is."""
        if self.farther_than and not has_sunk:
            return f"{self.cue} is over {self.farther_than:g} cells away"
        if self.nearer_than and not has_sunk:
            return f"{self.cue} is within {self.nearer_than:g} cells"
        return f"{self.cue} sinks"

    def document(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


def stations_of(row: Sequence[int], boat: int, scenario: Scenario) -> list[Station | None]:
    """Read the stations in a row of genes, as the simulator does. `boat` is the row's entity."""
    genes = row[scenario.station_columns]
    each = (genes[first : first + STATION_GENES] for first in range(0, len(genes), STATION_GENES))
    return [_station(one, boat, scenario) if one[USE] else None for one in each]


def _station(genes: Sequence[int], boat: int, scenario: Scenario) -> Station:
    terms: dict[str, Any] = {
        "until": _of(genes[UNTIL] % (STEPS + 1), scenario.ticks) / TICKS_PER_SECOND
    }
    if genes[USE] > 0:
        axes = zip((X, Y), scenario.size or (), strict=True)
        terms["at"] = [_of(genes[axis] + STEPS // 2, side - 1) for axis, side in axes]
    cue = (genes[CUE] % (STEPS + 1) - 1) % scenario.boat_count
    if genes[CUE] and cue != boat:
        terms["cue"] = scenario.entity_names()[cue]
        if genes[GAP]:
            terms["farther_than" if genes[GAP] > 0 else "nearer_than"] = abs(genes[GAP]) / GAP_STEPS
    return Station(**terms)


def _of(steps: int, whole: int) -> int:
    return (steps * whole + STEPS // 2) // STEPS


def count_gene(count: Any) -> Any:
    """Return the gene for a count from 0 to STEPS, or genes for an array of them."""
    return (count + STEPS // 2) % (STEPS + 1) - STEPS // 2


def place_gene(cells: Any, side: Any) -> Any:
    return (2 * STEPS * cells + side - 1) // (2 * (side - 1)) - STEPS // 2


def station_genes(
    stations: Sequence[Station], boat: int, scenario: Scenario, key: str
) -> list[int]:
    if stations and not scenario.is_level:
        raise InputError(
            f'{key}: "{scenario.name}" has no types, orders or goal, so no boat has stations. '
            "Remove them."
        )
    genes = [
        gene
        for number, station in enumerate(stations, start=1)
        for gene in _genes(station, boat, scenario, f"{key}[{number}]")
    ]
    return genes + [0] * (scenario.is_level * STATIONS * STATION_GENES - len(genes))


def _genes(station: Station, boat: int, scenario: Scenario, key: str) -> list[int]:
    genes = [0] * STATION_GENES
    genes[USE] = 1 if station.at else -1
    for axis, cells, side in zip((X, Y), station.at or (), scenario.size or (), strict=False):
        if not 0 <= cells <= side - 1:
            raise InputError(
                f'{key}.at: {shown(station.at or (0, 0))} is off the map of "{scenario.name}".'
            )
        genes[axis] = place_gene(int(cells + 0.5), side)
    steps = round(station.until * TICKS_PER_SECOND * STEPS / scenario.ticks)
    genes[UNTIL] = count_gene(min(steps, STEPS))
    genes[CUE] = count_gene(_cue(station, boat, scenario, key))
    genes[GAP] = round(GAP_STEPS * (station.farther_than or -(station.nearer_than or 0)))
    return genes


def _cue(station: Station, boat: int, scenario: Scenario, key: str) -> int:
    if station.farther_than and station.nearer_than:
        raise InputError(f"{key}: has both farther_than and nearer_than. Keep one.")
    if station.cue is None:
        if station.farther_than or station.nearer_than:
            raise InputError(f'{key}: has a distance but no cue. Add one, such as "defender 1".')
        return 0
    names = scenario.entity_names()[: scenario.boat_count]
    cue = index_of(plain_name(station.cue), names, f"{key}.cue")
    if cue == boat:
        raise InputError(f"{key}.cue: a boat cannot wait for itself. Name another.")
    if cue >= STEPS:
        raise InputError(f"{key}.cue: only the first {STEPS} boats, of both sides, can be a cue.")
    return cue + 1
