"""What the page is told at each moment of a game of Lagoon.

All that is not the person's own comes through `Sightings`, so that fog hides it.
"""

from typing import Any

import numpy as np

from searoom.arena.orders import MOVE
from searoom.arena.view import View
from searoom.games.lagoon.game import LagoonGame
from searoom.games.lagoon.match import LagoonMatch
from searoom.games.lagoon.state import LIVE, NOBODY, LagoonState
from searoom.jit import columns
from searoom.studio.adapters.lagoon.refusals import why_unavailable
from searoom.studio.adapters.lagoon.sightings import Entities, Sightings

# The columns of a frame's pieces.
SHOWN = (
    *("id", "kind", "side", "x", "y", "heading_x", "heading_y"),
    *("health", "progress", "target", "hidden"),
)
SCORES = ("total_income", "points_held")


def frame_of(game: LagoonGame, match: LagoonMatch, seat: int, known: Sightings) -> dict[str, Any]:
    war, view, count = match.war, match.observe(seat), len(game.catalogue.resources)
    side, specs = war.sides[seat], columns(war.rules.specs)
    own = columns(war.pieces)[war.lists[LIVE, side.first : side.stop]]
    return {
        "time": view.time,
        "pieces": _rows(known.entities()),
        "sunk": sorted(known.sunk),
        "stock": side.stock[:count].tolist(),
        "income": (side.standing[: len(specs)] @ specs["income"])[:count].tolist(),
        "owned": side.owned[: len(specs)].tolist(),
        "researched": [] if view.researched is None else np.flatnonzero(view.researched).tolist(),
        "cooldowns": [] if view.cooldowns is None else view.cooldowns.tolist(),
        "obstacles": [why_unavailable(war, game.catalogue, seat, n) for n in range(len(specs))],
        "scores": {name: _score(match.outcome[0][name], view, game) for name in SCORES},
        "yards": [_yard(piece, war) for piece in own[~own["is_ship"]]],
        "courses": _courses(own[own["is_ship"] & (own["squad"] != NOBODY)], war),
    }


def _rows(entities: Entities) -> list[list[float]]:
    """Column by column, since rounding an alias as a float would lose its last digits."""
    fields = (entities[name] for name in SHOWN)
    rounded = (field.round(2) if field.dtype.kind == "f" else field for field in fields)
    return [list(row) for row in zip(*(field.tolist() for field in rounded), strict=True)]


def _score(by_seat: Any, view: View, game: LagoonGame) -> list[float | None]:
    """Rounded as the result's sentence rounds it."""
    scores = enumerate(by_seat.round().tolist())
    return [None if game.scenario.fog and seat != view.seat else score for seat, score in scores]


def _courses(ships: Any, war: LagoonState) -> list[list[float]]:
    """Return rows of a ship's id, its goal, and whether it means to fight there."""
    squads = columns(war.squads)[ships["squad"]]
    rows = ships["id"], squads["goal_x"], squads["goal_y"], squads["action"] != MOVE
    courses: list[list[float]] = np.column_stack(rows)[~squads["arrived"]].round(2).tolist()
    return courses


def _yard(piece: Any, war: LagoonState) -> dict[str, Any]:
    return {
        "id": int(piece["id"]),
        "queue": piece["queue"][: piece["queued"]].tolist(),
        "work": float(piece["work"]),
        "rally": piece[["post_x", "post_y"]].tolist(),
        "is_forward": bool(piece["is_forward"]),
        "is_stalled": bool(piece["stalled_until"] > war.status[0].tick),
    }
