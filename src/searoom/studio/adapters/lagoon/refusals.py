"""Why Lagoon's rules refuse an order, in words. The rules themselves only count refusals.

A reason rests only on the person's own things, the map and their view, so that it tells no secret.
"""

import math

from searoom.arena.catalogue import ABILITY, BUILDING, RESEARCH, SITE, UNIT, Catalogue
from searoom.arena.channels import shortest_crossing
from searoom.arena.view import View
from searoom.games.lagoon.catalogue import MAX_BUILDINGS, MAX_SHIPS, QUEUE
from searoom.games.lagoon.state import LagoonState, Piece, Rules
from searoom.games.sea.chart import node_under
from searoom.games.sea.hulls import TICKS_PER_SECOND
from searoom.games.sea.layout import Point

# By action, the roles of the kinds that it takes.
ROLES = {"train": (UNIT, RESEARCH), "build": (BUILDING,), "use": (ABILITY,)}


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
    if spec.role == RESEARCH and side.owned[kind]:
        return "Researched" if side.standing[kind] else "Already ordered"
    has_builder = any(side.standing[builder] for builder in builders)
    for needed in members(spec.requires) if has_builder else builders:
        if not side.standing[needed]:
            return f"Needs {_name(catalogue, needed)}"
    if (ticks := side.ready_at[kind] - war.status[0].tick) > 0:
        return f"Ready in {math.ceil(ticks / TICKS_PER_SECOND)} s"
    return _why_over_limit(war, seat, kind) or _why_too_dear(war, catalogue, seat, kind)


def _why_over_limit(war: LagoonState, seat: int, kind: int) -> str:
    side, spec = war.sides[seat], war.rules.specs[kind]
    if spec.role == UNIT and side.ships >= MAX_SHIPS:
        return f"At most {MAX_SHIPS} ships"
    if spec.role == BUILDING and side.buildings >= MAX_BUILDINGS:
        return f"At most {MAX_BUILDINGS} buildings"
    return f"At most {spec.limit:.0f}" if side.owned[kind] >= spec.limit else ""


def _why_too_dear(war: LagoonState, catalogue: Catalogue, seat: int, kind: int) -> str:
    side, spec = war.sides[seat], war.rules.specs[kind]
    for name, price, stock in zip(catalogue.resources, spec.cost, side.stock, strict=False):
        if price > stock:
            return f"Short of {math.ceil(price - stock):,} {name}"
    return ""


def why_not_made(
    war: LagoonState, catalogue: Catalogue, builder: Piece, kind: int, action: str
) -> str:
    """Say why this piece cannot train, build or use a kind, or ""."""
    spec, name = war.rules.specs[kind], _name(catalogue, builder.kind)
    if spec.role not in ROLES[action] or builder.kind not in members(spec.built_by):
        verb = "research" if (spec.role, action) == (RESEARCH, "train") else f"{action} the"
        return f"The {name} cannot {verb} {_name(catalogue, kind)}."
    if builder.progress < 1:
        return f"The {name} is still being built."
    if action == "train" and builder.queued >= QUEUE:
        return f"The {name}'s queue is full."
    obstacle = why_unavailable(war, catalogue, builder.side, kind)
    return obstacle and f"{obstacle}."


def why_not_used(catalogue: Catalogue, kind: int) -> str:
    """Name the cause, for an ability that is ready and that the rules have refused."""
    return f"Out of range: {_name(catalogue, kind)} reaches {catalogue.kinds[kind].range:g} cells."


def why_not_there(rules: Rules, view: View, kind: int, point: Point) -> str:
    """Name the cause, for a site that the rules have refused."""
    chart, span, (x, y) = rules.chart, float(rules.specs[kind].span), map(float, point)
    if not _is_in_reach(rules, view, point):
        by_ship = any(spec.role == UNIT and spec.build_reach for spec in rules.specs)
        return f"Build inside a green ring{', or an amber one round a ship' if by_ship else ''}."
    is_on_map = -0.5 <= x < chart.width - 0.5 and -0.5 <= y < chart.height - 0.5
    if not (is_on_map and chart.is_water[node_under(point, chart)]):
        return "Build on water."
    if span and shortest_crossing(chart.is_water, chart.stride, x, y, span)[0] > span:
        return f"Choose a channel up to {span:g} cells wide, with a shore on each side."
    return "Something stands there already."


def _is_in_reach(rules: Rules, view: View, point: Point) -> bool:
    own = view.entities[view.entities["side"] == view.seat]
    for kind, x, y, progress in own[["kind", "x", "y", "progress"]].tolist():
        spec = rules.specs[kind]
        is_ready = spec.build_reach > 0 and (progress >= 1 or spec.role == SITE)
        if is_ready and math.dist(point, (x, y)) <= spec.build_reach:
            return True
    return False
