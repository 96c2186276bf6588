"""`micro` as SMAX's agents: each reads its own observations, and no more."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searoom.games.smax.engine import SIDE, STEP_SECONDS, TICK_SECONDS, UnitType
from searoom.jit import Records, columns, kernel, large_kernel
from searoom.micro.deciding import Programs, Workspace, decide, new_workspace
from searoom.micro.openings import FOCUS
from searoom.micro.situation import (
    MAX_ASKERS,
    MAX_SEEN,
    NOBODY,
    Move,
    Situation,
    Unit,
    new_situation,
)
from searoom.micro.tactics import Tactics

Observation = NDArray[np.float32]
Indices = NDArray[np.int64]

# Actions 0 to 3 are moves, and from ATTACK on there is one for each enemy.
STOP, ATTACK = 4, 5
# By action. The agent's own place comes first among its moves, as action STOP.
RIGHT, DOWN = (0.0, 1.0, 0.0, -1.0, 0.0), (1.0, 0.0, -1.0, 0.0, 0.0)
MOVES = (STOP, 0, 1, 2, 3)
# An observation has these for each other ally, then each enemy, and then the agent's own.
HEALTH, X, Y, LAST_ATTACK, COOLDOWN, TYPE, FEATURES = 0, 1, 2, 5, 6, 7, 13
OWN_COOLDOWN, OWN_TYPE = 3, 4
# An agent remembers its last action, and for how many steps it has seen no enemy.
ACTION, QUIET = 0, 1
_FIRST_MEMORY = np.array([[STOP], [0]], np.int32)
# Touching the edge kills, and a crowd can push a unit this far.
LEAST_ROOM = 0.5
# The agents' goal is the map's middle, and their home is a corner.
GOAL, HOME = (SIDE / 2, SIDE / 2), (3.0, 3.0)


class Team(NamedTuple):
    """One map's agents, with memory for deciding."""

    allies: int
    enemies: int
    types: Records[UnitType]
    situation: Situation
    workspace: Workspace
    units: Indices  # which of the game's units each of the situation's is; allies first
    places: Indices  # by the game's unit: its place in the view that is being read


def new_team(allies: int, enemies: int, types: Records[UnitType]) -> Team:
    assert allies <= MAX_ASKERS
    assert allies + enemies <= MAX_SEEN
    memory = np.zeros(MAX_ASKERS * MAX_SEEN, np.int64), np.zeros(allies + enemies, np.int64)
    deciding = new_situation(len(MOVES), STEP_SECONDS), new_workspace(len(MOVES))
    return Team(allies, enemies, types, *deciding, *memory)


def new_memory(agents: int) -> NDArray[np.int32]:
    return _FIRST_MEMORY.repeat(agents, axis=1)


class Lanes(NamedTuple):
    """The players of games that go on side by side. Each array has a row for each game."""

    instructions: NDArray[np.void]
    bounds: Indices  # the same for every player
    margins: NDArray[np.float64]
    memories: NDArray[np.int32]
    is_playing: NDArray[np.bool_]


def new_lanes(count: int, agents: int) -> Lanes:
    """None is playing yet."""
    instructions, bounds, _ = FOCUS.programs
    tables = np.zeros((count, len(instructions)), columns(instructions).dtype)
    memories = np.array([new_memory(agents)] * count)
    return Lanes(tables, bounds, np.zeros((count, 2)), memories, np.zeros(count, bool))


def enter_lane(lanes: Lanes, lane: int, tactics: Tactics) -> None:
    """Begin a game."""
    instructions, _, lanes.margins[lane] = tactics.programs
    # Bytes are copied several times faster than records.
    lanes.instructions[lane].view(np.uint8)[:] = columns(instructions).view(np.uint8)
    lanes.memories[lane], lanes.is_playing[lane] = _FIRST_MEMORY, True


@large_kernel
def choose_in_lanes(
    team: Team,
    lanes: Lanes,
    observations: NDArray[np.float32],
    available: NDArray[np.uint8],
    first_agent: int,
) -> int:
    """Choose actions in each game that goes on. Return how many agents are alive in the last."""
    count = 0
    for lane in range(len(lanes.is_playing)):
        if lanes.is_playing[lane]:
            margins = lanes.margins[lane, 0], lanes.margins[lane, 1]
            programs = Programs(lanes.instructions[lane], lanes.bounds, margins)
            seen = observations[lane], available[lane]
            count = choose_actions(team, programs, *seen, first_agent, lanes.memories[lane])
    return count


@large_kernel
def choose_actions(
    team: Team,
    programs: Programs,
    observations: NDArray[np.float32],
    available: NDArray[np.uint8],
    first_agent: int,
    memory: NDArray[np.int32],
) -> int:
    """Decide for agents from `first_agent` on, in `memory[ACTION]`. Return how many are alive."""
    count, actions, quiet = 0, memory[ACTION], memory[QUIET]
    for row in range(len(actions)):
        if available[row, 0]:  # the dead can only stop
            read_agent(
                team, count, first_agent + row, observations[row], available[row], actions[row]
            )
            team.situation.askers[count].quiet = quiet[row]
            count += 1
        actions[row] = STOP
    decide(programs, team.situation, count, team.workspace)
    for number, choice in enumerate(team.workspace.choices[:count]):
        first = team.situation.askers[number].first
        row, attack = (
            team.units[first] - first_agent,
            ATTACK + team.units[first + choice.shot] - team.allies,
        )
        actions[row] = attack if choice.fires else MOVES[choice.move]
        quiet[row] = quiet[row] + 1 if choice.target == NOBODY else 0
    return count


@large_kernel
def read_agent(
    team: Team,
    number: int,
    agent: int,
    observation: Observation,
    available: NDArray[np.uint8],
    last_action: int,
) -> None:
    situation, others = team.situation, team.allies + team.enemies - 1
    asker, own = situation.askers[number], observation[others * FEATURES :]
    asker.first = asker.stop = situation.askers[number - 1].stop if number else 0
    kind = team.types[type_in(own[OWN_TYPE:])]
    x, y = SIDE * float(own[X]), SIDE * float(own[Y])
    for unit in range(len(team.places)):
        team.places[unit] = NOBODY
    me = add_unit(team, number, agent, kind, (own[HEALTH], own[OWN_COOLDOWN]), last_action)
    me.x, me.y, me.can_be_hit = x, y, False
    for slot in range(others):
        seen, unit = observation[slot * FEATURES : (slot + 1) * FEATURES], slot + (slot >= agent)
        if seen[HEALTH] > 0:
            last_of_all = ATTACK - 1 + (team.enemies if unit < team.allies else team.allies)
            state, action = (seen[HEALTH], seen[COOLDOWN]), round(seen[LAST_ATTACK] * last_of_all)
            other = add_unit(team, number, unit, team.types[type_in(seen[TYPE:])], state, action)
            other.x, other.y = x + kind.sight * seen[X], y + kind.sight * seen[Y]
            other.can_be_hit = other.is_foe and available[ATTACK + unit - team.allies] != 0
    for seen_unit in situation.units[asker.first : asker.stop]:
        seen_unit.target = NOBODY if seen_unit.target == NOBODY else team.places[seen_unit.target]
    asker.stride = kind.speed * STEP_SECONDS
    asker.last_x, asker.last_y = RIGHT[min(last_action, STOP)], DOWN[min(last_action, STOP)]
    list_moves(situation, number, x, y)


@kernel
def type_in(bits: Observation) -> int:
    kind = 0
    while kind < len(bits) - 1 and not bits[kind]:
        kind += 1
    return kind


@kernel
def add_unit(
    team: Team, number: int, unit: int, kind: UnitType, shares: tuple[float, float], action: int
) -> Unit:
    """Add one of the game's units to a view. Its target is still by the game's numbers."""
    asker = team.situation.askers[number]
    added, is_foe = team.situation.units[asker.stop], unit >= team.allies
    team.units[asker.stop], team.places[unit] = unit, asker.stop - asker.first
    asker.stop += 1
    # Health is always whole, and must be exact for a shot to be known to kill.
    added.health = max(math.floor(shares[0] * kind.health + 0.5), 1)
    added.is_foe, added.full_health, added.range = is_foe, kind.health, kind.range
    added.hit, added.damage = kind.hit, kind.hit / kind.cooldown
    added.cooldown = shares[1] * kind.cooldown + TICK_SECONDS * (shares[1] > 0)
    # Enemies number their targets backward.
    target = team.allies - 1 - (action - ATTACK) if is_foe else team.allies + action - ATTACK
    added.target = target if action >= ATTACK and 0 <= target < len(team.places) else NOBODY
    return added


@kernel
def list_moves(situation: Situation, number: int, x: float, y: float) -> None:
    """A move that could kill the agent is replaced by staying."""
    stride, own_room = situation.askers[number].stride, room_at(x, y)
    for index, action in enumerate(MOVES):
        move = situation.moves[number * len(MOVES) + index]
        move.x, move.y = x + stride * RIGHT[action], y + stride * DOWN[action]
        if room_at(move.x, move.y) < min(LEAST_ROOM, own_room):
            move.x, move.y = x, y
        move.room = room_at(move.x, move.y)
        move.to_goal, move.to_home = distance_to(move, GOAL), distance_to(move, HOME)


@kernel
def distance_to(move: Move, point: tuple[float, float]) -> float:
    right, down = move.x - point[0], move.y - point[1]
    return math.sqrt(right * right + down * down)


@kernel
def room_at(x: float, y: float) -> float:
    return min(min(x, SIDE - x), min(y, SIDE - y))
