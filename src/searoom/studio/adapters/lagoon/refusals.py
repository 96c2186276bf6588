"""Why Lagoon's rules refuse an order, in words. The rules themselves only count refusals."""

import math

from searoom.arena.catalogue import BUILDING, SITE, UNIT, Catalogue
from searoom.games.lagoon.catalogue import MAX_BUILDINGS, MAX_SHIPS, QUEUE
from searoom.games.lagoon.state import LagoonState, Piece
from searoom.jit import columns


def members(mask: int) -> list[int]:
    return [kind for kind in range(int(mask).bit_length()) if mask >> kind & 1]


def _name(catalogue: Catalogue, kind: int) -> str:
    return catalogue.names[kind].replace("_", " ")


def why_unavailable(war: LagoonState, catalogue: Catalogue, seat: int, kind: int) -> str:
    """Say why a side cannot buy a kind anywhere, or "". It is short enough for a menu's tile."""
    side, spec = war.sides[seat], war.rules.specs[kind]
    builders = members(spec.built_by)
    if not builders:
        return "Cannot be bought"
    has_builder = any(side.standing[builder] for builder in builders)
    for needed in members(spec.requires) if has_builder else builders:
        if not side.standing[needed]:
            return f"Needs {_name(catalogue, needed)}"
    if spec.role == UNIT and side.ships >= MAX_SHIPS:
        return f"At most {MAX_SHIPS} ships"
    if spec.role == BUILDING and side.buildings >= MAX_BUILDINGS:
        return f"At most {MAX_BUILDINGS} buildings"
    if side.owned[kind] >= spec.limit:
        return f"At most {spec.limit:.0f}"
    for name, price, stock in zip(catalogue.resources, spec.cost, side.stock, strict=False):
        if price > stock:
            return f"Short of {math.ceil(price - stock):,} {name}"
    return ""


def why_not_made(
    war: LagoonState, catalogue: Catalogue, builder: Piece, kind: int, role: int
) -> str:
    """Say why this builder cannot make a kind as a ship or as a building, or ""."""
    spec, name = war.rules.specs[kind], _name(catalogue, builder.kind)
    if spec.role != role or builder.kind not in members(spec.built_by):
        verb = "train" if role == UNIT else "build"
        return f"The {name} cannot {verb} the {_name(catalogue, kind)}."
    if builder.progress < 1:
        return f"The {name} is still being built."
    if role == UNIT and builder.queued >= QUEUE:
        return f"The {name}'s queue is full."
    obstacle = why_unavailable(war, catalogue, builder.side, kind)
    return obstacle and f"{obstacle}."


def why_not_there(war: LagoonState, seat: int, kind: int, point: tuple[float, float]) -> str:
    """Name the cause, for a site that the rules have refused."""
    pieces, specs = columns(war.pieces), war.rules.specs
    fixed = pieces[pieces["alive"] & ~pieces["is_ship"]]
    is_in_reach = False
    for piece in fixed:
        spec, distance = specs[piece["kind"]], math.dist(point, (piece["x"], piece["y"]))
        if distance < specs[kind].radius + piece["radius"]:
            return "Something stands there already."
        is_ready = piece["side"] == seat and (piece["progress"] >= 1 or spec.role == SITE)
        is_in_reach |= is_ready and distance <= spec.build_reach
    return "Build on water." if is_in_reach else "Build inside a green ring."
