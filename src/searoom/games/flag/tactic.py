"""A tactic: one row of weights for each boat of a side. Its file, and the built-in ones."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, PlainSerializer, TypeAdapter

from searoom._files import FORMAT, AnyCase, Document, Integer, Number, Versioned
from searoom._words import count_of
from searoom.arena.match import PlayerFactory
from searoom.arena.view import View
from searoom.errors import InputError
from searoom.games.flag.fleets import SIDES
from searoom.games.flag.scenario import MAX_FLAGS, STATIONS, Scenario
from searoom.games.flag.state import REACH_STEPS
from searoom.games.flag.station_files import Station, station_genes, stations_of

MAX_WEIGHT = 50
MAX_REACH = MAX_WEIGHT / REACH_STEPS

Weight = Annotated[Integer, Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]
_ONE_WEIGHT: TypeAdapter[int] = TypeAdapter(Weight, config={"defer_build": True})


def _as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [_ONE_WEIGHT.validate_python(given)]


# One for each flag, or one for all.
FlagWeights = Annotated[
    list[Weight],
    Field(min_length=1, max_length=MAX_FLAGS),
    BeforeValidator(_as_list),
    PlainSerializer(lambda weights: weights if len(weights) > 1 else weights[0]),
]


@dataclass(frozen=True)
class Tactic:
    """A player whose orders never change."""

    weights: NDArray[np.int8]  # [own boat, column], laid out as the scenario says

    def act(self, view: View) -> NDArray[np.int8] | None:
        return self.weights if view.time == 0 else None


def standing_orders(factories: Sequence[PlayerFactory]) -> list[NDArray[np.int8]] | None:
    """Return each one's weights, if all are tactics."""
    players = [factory.make() for factory in factories if not factory.is_users]
    standing = [player.weights for player in players if isinstance(player, Tactic)]
    return standing if len(standing) == len(factories) else None


class BoatWeights(Document):
    attackers: list[Weight]
    defenders: list[Weight]
    flag: FlagWeights
    shore: Weight = 0
    shore_reach: Number = Field(default=2.0, ge=0, le=MAX_REACH)  # cells
    stations: list[Station] = Field(default=[], max_length=STATIONS)


class GroupWeights(Document):
    areas: list[list[Weight]]  # [row][column]


class TacticFile(Versioned):
    game: Annotated[Literal["flag"], AnyCase]
    side: Annotated[Literal["attackers", "defenders"], AnyCase] = "attackers"
    boats: list[BoatWeights]
    groups: list[GroupWeights] = Field(default=[])


def tactic_document(weights: NDArray[np.int8], scenario: Scenario, seat: int) -> dict[str, Any]:
    rows = enumerate(weights.tolist(), seat * scenario.attackers.count)
    boats = [_boat_document(row, entity, scenario) for entity, row in rows]
    document = {"format": FORMAT, "game": "flag", "side": SIDES[seat], "boats": boats}
    maps = [weights[group[0] - 1, scenario.area_columns] for group in scenario.fleet(seat).groups]
    groups = [{"areas": areas.reshape(scenario.areas[::-1]).tolist()} for areas in maps]
    return document | ({"groups": groups} if groups else {})


def _boat_document(row: list[int], entity: int, scenario: Scenario) -> dict[str, Any]:
    split, flags = scenario.attackers.count, row[scenario.flag_columns]
    boat: dict[str, Any] = {
        "attackers": row[:split],
        "defenders": row[split : scenario.boat_count],
        "flag": flags if len(flags) > 1 else flags[0],
    }
    if scenario.land:
        value, reach = row[scenario.shore_columns]
        boat |= {"shore": value, "shore_reach": abs(reach) / REACH_STEPS}
    stations = [one.document() for one in stations_of(row, entity, scenario) if one]
    return boat | ({"stations": stations} if stations else {})


def with_group_maps(weights: NDArray[np.int8], scenario: Scenario, seat: int) -> NDArray[np.int8]:
    """Give each boat the areas of its group's first boat, and none to a boat in no group.

    So a genome stays one table, and the simulator need not know of groups.
    """
    # A seat that only rivals take has no genomes, and their empty array may have any shape.
    if not (scenario.has_groups and weights.size):
        return weights
    shared, areas = weights.copy(), scenario.area_columns
    shared[..., areas] = 0
    for group in scenario.fleet(seat).groups:
        shared[..., np.subtract(group, 1), areas] = weights[..., group[0] - 1, None, areas]
    return shared


def read_tactic(document: Mapping[str, Any], source: str, scenario: Scenario, seat: int) -> Tactic:
    file = TacticFile.checked(document, source)
    if file.side != SIDES[seat]:
        raise InputError(
            f"{source}: is a tactic for the {file.side}, but has the {SIDES[seat]}' seat. "
            "Name the attackers' first. Whoever must play both sides needs a tactic for each."
        )
    _check_count(len(file.boats), f"{source}: boats", scenario, seat)
    weights = _no_weights(scenario, seat)
    for number, (row, boat) in enumerate(zip(weights, file.boats, strict=True)):
        entity = seat * scenario.attackers.count + number
        _read_boat(row, boat, entity, scenario, f"{source}: boats[{number + 1}]")
    if file.groups:
        _check_groups(file.groups, source, scenario, seat)
    for boats, group in zip(scenario.fleet(seat).groups, file.groups, strict=False):
        weights[np.subtract(boats, 1), scenario.area_columns] = np.ravel(group.areas)
    return Tactic(weights)


def _read_boat(
    row: NDArray[np.int8], boat: BoatWeights, entity: int, scenario: Scenario, key: str
) -> None:
    _check_count(len(boat.attackers), f"{key}.attackers", scenario, 0)
    _check_count(len(boat.defenders), f"{key}.defenders", scenario, 1)
    if len(boat.flag) not in (1, flags := len(scenario.flag_points)):
        raise InputError(
            f'{key}.flag: has {len(boat.flag)} weights, but "{scenario.name}" has '
            f"{count_of(flags, 'flag')}. Give one for each, or one for all."
        )
    row[: scenario.boat_count] = [*boat.attackers, *boat.defenders]
    row[scenario.flag_columns] = boat.flag
    if scenario.land:
        row[scenario.shore_columns] = boat.shore, round(boat.shore_reach * REACH_STEPS)
    row[scenario.station_columns] = station_genes(
        boat.stations, entity, scenario, f"{key}.stations"
    )


def _check_groups(groups: list[GroupWeights], source: str, scenario: Scenario, seat: int) -> None:
    wanted, (across, down) = len(scenario.fleet(seat).groups), scenario.areas
    if len(groups) != wanted:
        raise InputError(
            f'{source}: groups: has {len(groups)}, but "{scenario.name}" puts the {SIDES[seat]} '
            f"in {wanted}. Remove `groups`, or evolve a tactic for this scenario."
        )
    for number, group in enumerate(groups, start=1):
        if list(map(len, group.areas)) != [across] * down:
            raise InputError(
                f"{source}: groups[{number}].areas: should be {down} rows of {across} weights, "
                f'as the areas of "{scenario.name}" are.'
            )


def _no_weights(scenario: Scenario, seat: int) -> NDArray[np.int8]:
    return np.zeros((scenario.fleet(seat).count, scenario.column_count), np.int8)


def _check_count(count: int, place: str, scenario: Scenario, seat: int) -> None:
    if count != scenario.fleet(seat).count:
        raise InputError(
            f'{place}: is made for {count} {SIDES[seat]}, but "{scenario.name}" has '
            f"{scenario.fleet(seat).count}. Evolve a tactic for this scenario."
        )


def checked_orders(orders: Any, scenario: Scenario, seat: int) -> NDArray[np.int8]:
    """Take a row of weights for each boat, or one for all. A row may stop after the flags'."""
    whole = _no_weights(scenario, seat)
    boats, widths = len(whole), dict.fromkeys([scenario.entity_count, scenario.column_count])
    try:
        given = np.asarray(orders, np.float64)
    except (TypeError, ValueError, OverflowError):
        given = np.empty(0)
    if not any(given.shape in ((width,), (boats, width)) for width in widths):
        raise InputError(
            f"orders should be {boats} rows of {' or '.join(map(str, widths))} weights, "
            f"or one such row, not {orders!r:.60}."
        )
    weights = np.broadcast_to(given, (boats, given.shape[-1]))
    wrong = np.argwhere(~(np.abs(weights) <= MAX_WEIGHT) | (weights != np.rint(weights)))
    if len(wrong):
        row, column = wrong[0]
        raise InputError(
            f"orders[{row}][{column}] is {weights[row, column]:g}; "
            f"weights are whole numbers from -{MAX_WEIGHT} to {MAX_WEIGHT}."
        )
    whole[:, : weights.shape[1]] = weights
    return with_group_maps(whole, scenario, seat)


def rush(scenario: Scenario, seat: int) -> Tactic:
    weights = _no_weights(scenario, seat)
    weights[:, scenario.flag_columns] = -MAX_WEIGHT
    return Tactic(weights)


def skirt(scenario: Scenario, seat: int) -> Tactic:
    """Fear every enemy fully, except that those who cover a flag must not hide it."""
    enemies, flags = scenario.members(1 - seat), scenario.flag_points
    covers = [[_cover(one.placed.at, flag, one.can.range) for one in enemies] for flag in flags]
    # With no negative cell the boats would hold still.
    eased = min(MAX_WEIGHT, int((MAX_WEIGHT - 1) / max(*map(math.fsum, covers), 1e-9)))
    weights = rush(scenario, seat).weights
    weights[:, _enemy_columns(scenario, seat)] = np.where(np.any(covers, axis=0), eased, MAX_WEIGHT)
    return Tactic(weights)


def hunt(scenario: Scenario, seat: int) -> Tactic:
    weights = rush(scenario, seat).weights
    weights[:, _enemy_columns(scenario, seat)] = -MAX_WEIGHT
    weights[:, scenario.flag_columns] = -MAX_WEIGHT // 2
    return Tactic(weights)


def _enemy_columns(scenario: Scenario, seat: int) -> slice:
    split = scenario.attackers.count
    return slice(split) if seat else slice(split, scenario.boat_count)


def _cover(point: tuple[float, float], flag: tuple[float, float], reach: float) -> float:
    """Return the most of its weight that a boat within a cell of `point` puts on the flag."""
    across, down = (
        max(abs(int(a + 0.5) - int(b + 0.5)) - 1, 0) for a, b in zip(point, flag, strict=True)
    )
    return max(1 - math.sqrt(across * across + down * down) / max(reach, 1.0), 0.0)


BUILTIN = {"rush": rush, "skirt": skirt, "hunt": hunt}
