"""A tactic: one row of weights for each boat of a side. Its file, and the built-in ones."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from searoom._files import AnyCase, Document, Whole, format_up_to
from searoom.arena.view import View
from searoom.errors import InputError
from searoom.games.flag.scenario import Scenario

FORMAT = 1
MAX_WEIGHT = 50
SIDES = ("attackers", "defenders")

Weight = Annotated[Whole, Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]


@dataclass(frozen=True)
class Tactic:
    """A player whose orders never change."""

    weights: NDArray[np.int8]  # [own boat, entity]; entities are attackers, defenders, flag

    def act(self, view: View) -> NDArray[np.int8] | None:
        return self.weights if view.time == 0 else None


class BoatWeights(Document):
    attackers: list[Weight]
    defenders: list[Weight]
    flag: Weight


class TacticFile(Document):
    format: Annotated[Whole, Field(ge=1), format_up_to(FORMAT)] = FORMAT
    game: Annotated[Literal["flag"], AnyCase]
    side: Annotated[Literal["attackers", "defenders"], AnyCase] = "attackers"
    boats: list[BoatWeights]


def tactic_document(weights: NDArray[np.int8], scenario: Scenario, seat: int) -> dict[str, Any]:
    split = len(scenario.attackers.at)
    boats = [
        {"attackers": row[:split], "defenders": row[split:-1], "flag": row[-1]}
        for row in weights.tolist()
    ]
    return {"format": FORMAT, "game": "flag", "side": SIDES[seat], "boats": boats}


def read_tactic(document: Mapping[str, Any], source: str, scenario: Scenario, seat: int) -> Tactic:
    file = TacticFile.checked(document, source)
    if file.side != SIDES[seat]:
        raise InputError(
            f"{source}: is a tactic for the {file.side}, but has the {SIDES[seat]}' seat. "
            "Name the attackers' first. Whoever must play both sides needs a tactic for each."
        )
    _check_count(len(file.boats), f"{source}: boats", scenario, seat)
    for number, boat in enumerate(file.boats, start=1):
        _check_count(len(boat.attackers), f"{source}: boats[{number}].attackers", scenario, 0)
        _check_count(len(boat.defenders), f"{source}: boats[{number}].defenders", scenario, 1)
    return Tactic(np.array([[*b.attackers, *b.defenders, b.flag] for b in file.boats], np.int8))


def _check_count(count: int, place: str, scenario: Scenario, seat: int) -> None:
    if count != len(scenario.fleet(seat).at):
        raise InputError(
            f'{place}: is made for {count} {SIDES[seat]}, but "{scenario.name}" has '
            f"{len(scenario.fleet(seat).at)}. Evolve a tactic for this scenario."
        )


def checked_orders(orders: Any, boats: int, entities: int) -> NDArray[np.int8]:
    """Take a player's weights, as a row for each boat or as one row for all."""
    try:
        given = np.asarray(orders, np.float64)
    except (TypeError, ValueError, OverflowError):
        given = np.empty(0)
    if given.shape not in ((entities,), (boats, entities)):
        raise InputError(
            f"orders should be {boats} rows of {entities} weights, or one such row, "
            f"not {orders!r:.60}."
        )
    weights = np.broadcast_to(given, (boats, entities))
    wrong = np.argwhere(~(np.abs(weights) <= MAX_WEIGHT) | (weights != np.rint(weights)))
    if len(wrong):
        row, column = wrong[0]
        raise InputError(
            f"orders[{row}][{column}] is {weights[row, column]:g}; "
            f"weights are whole numbers from -{MAX_WEIGHT} to {MAX_WEIGHT}."
        )
    return weights.astype(np.int8)


def rush(scenario: Scenario, seat: int) -> Tactic:
    weights = np.zeros((len(scenario.fleet(seat).at), scenario.boat_count + 1), np.int8)
    weights[:, -1] = -MAX_WEIGHT
    return Tactic(weights)


def skirt(scenario: Scenario, seat: int) -> Tactic:
    """Fear every enemy fully, except that those who cover the flag must not hide it."""
    enemies = scenario.fleet(1 - seat)
    cover = np.array([_cover(point, scenario.flag, enemies.range) for point in enemies.at])
    # With no negative cell the boats would hold still.
    eased = min(MAX_WEIGHT, int((MAX_WEIGHT - 1) / max(math.fsum(cover), 1e-9)))
    weights = rush(scenario, seat).weights
    weights[:, _enemy_columns(scenario, seat)] = np.where(cover > 0, eased, MAX_WEIGHT)
    return Tactic(weights)


def hunt(scenario: Scenario, seat: int) -> Tactic:
    weights = rush(scenario, seat).weights
    weights[:, _enemy_columns(scenario, seat)], weights[:, -1] = -MAX_WEIGHT, -MAX_WEIGHT // 2
    return Tactic(weights)


def _enemy_columns(scenario: Scenario, seat: int) -> slice:
    return slice(len(scenario.attackers.at)) if seat else slice(len(scenario.attackers.at), -1)


def _cover(point: tuple[float, float], flag: tuple[float, float], reach: float) -> float:
    """Return the most of its weight that a boat within a cell of `point` puts on the flag."""
    across, down = (
        max(abs(int(a + 0.5) - int(b + 0.5)) - 1, 0) for a, b in zip(point, flag, strict=True)
    )
    return max(1 - math.sqrt(across * across + down * down) / max(reach, 1.0), 0.0)


BUILTIN = {"rush": rush, "skirt": skirt, "hunt": hunt}
