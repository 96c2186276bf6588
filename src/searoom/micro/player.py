"""`micro` as a player of any arena game in which units fight."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searoom._numbers import real_number
from searoom.arena.catalogue import ABILITY, UNIT, Catalogue
from searoom.arena.copying import Copyable
from searoom.arena.kinds import LARGEST, SMALLEST
from searoom.arena.match import Player
from searoom.arena.orders import USE, Order, Orders, order_table
from searoom.arena.replay.choices import Formulas, UnitChoice
from searoom.arena.view import Entity, View
from searoom.errors import InputError
from searoom.jit import columns, pinned, record_dtype
from searoom.micro import fighters
from searoom.micro.deciding import decide, new_workspace
from searoom.micro.explanation import Explainer
from searoom.micro.fighters import MAX_OF_SIDE, MOVE_COUNT, Arena, Fighter
from searoom.micro.ground import Ground, ground_of
from searoom.micro.situation import MAX_ASKERS, MAX_SEEN, NOBODY, Floats, Situation, new_situation
from searoom.micro.standing_orders import LASTING, Row, StandingOrders
from searoom.micro.tactics import Tactics

MAX_ENTITIES = 4096
# However often views come, a unit looks so far ahead that the longest range is at most this many
# of the fastest unit's strides.
MAX_STRIDES_IN_RANGE = 6

_ENTITY, _FIGHTER, _ORDER = map(record_dtype, (Entity, Fighter, Order))
_find_fighters, _fill_situation = pinned(fighters.find_fighters), pinned(fighters.fill_situation)
_list_foes, _measure_detour = pinned(fighters.list_foes), pinned(fighters.measure_detour)
_decide, _write_orders = pinned(decide), pinned(fighters.write_orders)


class Micro(Copyable):
    """A player for one game. Alone, it sends every armed unit at the nearest foe.

    A `strategy` is another player, which buys things and sends units about. `micro` then commands
    only the armed units that have a foe near. `look_ahead` is the seconds between decisions; by
    default it is the time between the last two views.
    """

    # Called after each `decide`, with the situation and its number of askers.
    on_decision: Callable[[Situation, int], None] | None = None
    arena: Arena
    situation: Situation
    _ground: Ground
    _left_behind = ("_explainer",)

    def __init__(
        self, tactics: Tactics, strategy: Player | None = None, *, look_ahead: float | None = None
    ) -> None:
        if not isinstance(tactics, Tactics):
            raise InputError(
                f"tactics: should be Tactics, as from Tactics.load, not {tactics!r:.40}."
            )
        is_player = callable(getattr(strategy, "act", None)) and not isinstance(strategy, type)
        if strategy is not None and not is_player:
            raise InputError(f"strategy: should be a player, such as Imai(), not {strategy!r:.40}.")
        if look_ahead is not None:
            look_ahead = real_number("look_ahead", look_ahead, SMALLEST, LARGEST)
        self.tactics, self.strategy, self._look_ahead = tactics, strategy, look_ahead
        self._view: View | None = None
        self._standing, self._fighters = StandingOrders(), np.zeros(0, _FIGHTER)

    def act(self, view: View) -> Orders | None:
        """Return new orders. With none, a view from `View.of` gets an empty `Orders`, not None."""
        entities = _checked_entities(view)
        if self._view is None and view.seat not in entities["side"]:
            return Orders(view)  # it takes its home from the first things that it owns
        self._follow(view)
        answer = None if self.strategy is None else self.strategy.act(view)
        rows: list[Row] = [] if answer is None else order_table(answer).tolist()
        self._standing.note(rows, entities)
        earlier, self._fighters = self._fighters, self._take_over(entities, rows, self._fighters)
        if len(earlier) or len(self._fighters):
            # The game may change its own array before a replay asks about this turn.
            self._turn = entities.tobytes(), rows, earlier
            return Orders(view, self._orders(entities, rows, earlier))
        return Orders(view) if answer is None and view.ids is not None else answer

    @property
    def has_just_chosen(self) -> bool:
        return len(self._fighters) > 0

    def formulas(self) -> Formulas:
        return self._explainer.formulas

    def unit_choices(self) -> list[UnitChoice]:
        """Return each unit's reasons for its last order. Call it when `has_just_chosen`."""
        seen, rows, earlier = self._turn
        entities = np.frombuffer(seen, _ENTITY)
        askers = self._take_over(entities, rows, earlier)
        chunks = (askers[first : first + MAX_ASKERS] for first in range(0, len(askers), MAX_ASKERS))
        return [choice for chunk in chunks for choice in self._explain(entities, chunk)]

    @functools.cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self.tactics, MOVE_COUNT)

    def _explain(self, entities: Any, askers: Any) -> list[UnitChoice]:
        arena, situation = self.arena, self.situation
        _fill_situation(arena, entities, askers, situation)
        detours = self._measure_detours(entities, askers["detour"].tolist())

        def describe(number: int, places: Any, is_open: NDArray[np.bool_]) -> None:
            asker = askers[number]
            fighters.describe_places(arena, entities[asker["place"]], asker, places, is_open)
            if number in detours:
                fighters.measure_walks(arena.grid, detours[number], places)

        assert self._view is not None
        ids = entities["id"][arena.places[: columns(situation.askers)["stop"][len(askers) - 1]]]
        return self._explainer.explain(situation, len(askers), ids, self._view.time, describe)

    def _follow(self, view: View) -> None:
        """Keep up with the clock, and with a terrain that changes."""
        last = self._view
        if last is None:
            assert view.catalogue is not None
            self._begin(view, view.catalogue)
        elif view.seat != last.seat or view.time < last.time or view.kinds != last.kinds:
            raise InputError(
                "A Micro plays one seat of one game, forward in time. Make a new one for each, "
                "or load the copy that you saved with the game."
            )
        else:
            seconds = float(max(view.time - last.time, self._least_look_ahead))
            if self._look_ahead is None and last.time < view.time:
                self.situation = self.situation._replace(look_ahead=seconds)
            ground = self._ground if view.terrain is last.terrain else ground_of(view.terrain)
            if ground is not self._ground:
                self._ground = ground
                self.arena = self.arena._replace(grid=self._ground.grid, to_home=self._to_home())
        self._view = view

    def _begin(self, view: View, catalogue: Catalogue) -> None:
        kinds = columns(catalogue.kinds)
        firepower = kinds["damage"].max(axis=1) * (kinds["role"] != ABILITY)
        longest = float(kinds["range"].max(where=firepower > 0, initial=0))
        fastest = float(kinds["speed"].max(where=kinds["role"] == UNIT, initial=SMALLEST))
        self._least_look_ahead = max(longest / fastest / MAX_STRIDES_IN_RANGE, SMALLEST)
        self._ground, self._home = ground_of(view.terrain), _home_in(view)
        self.arena = Arena(
            *(_read_only(kinds), firepower, longest, int(view.seat), self.strategy is not None),
            *(self._ground.grid, self._to_home()),
            *(np.zeros(MAX_ASKERS * MAX_SEEN, np.int64), np.empty(MAX_OF_SIDE)),
        )
        self.situation = new_situation(MOVE_COUNT, self._look_ahead or self._least_look_ahead)
        self.workspace = new_workspace(MOVE_COUNT)

    def _to_home(self) -> Floats:
        return self._ground.field(self._ground.node_at(*self._home))

    def _take_over(self, entities: Any, rows: list[Row], earlier: Any) -> NDArray[Any]:
        """Return the fighters, with their goals. One that was told to build is left to it."""
        found: Any = np.empty(len(entities), _FIGHTER)
        count = _find_fighters(self.arena, entities, self.situation.look_ahead, earlier, found)
        chosen: NDArray[Any] = found[:count]
        if not count or self.strategy is None:
            return chosen
        tasks = (row for row in rows if row[0] not in (*LASTING, USE))
        makers = {entities["id"][unit] for _, unit, *_ in tasks}
        if makers := makers | self._standing.builders:
            chosen = chosen[[unit_id not in makers for unit_id in chosen["id"].tolist()]]
        goal_x, goal_y = chosen["goal_x"], chosen["goal_y"]
        for number, unit_id in enumerate(chosen["id"].tolist()):
            if goal := self._standing.goal_of(unit_id):
                goal_x[number], goal_y[number] = goal
        return chosen

    def _orders(self, entities: Any, rows: list[Row], earlier: NDArray[Any]) -> NDArray[Any]:
        """Return the strategy's orders to the rest, those that are handed back, and our own.

        Using an ability replaces no order, so a fighter does that too.
        """
        taken = set(self._fighters["place"].tolist())
        kept = [row for row in rows if row[1] not in taken or row[0] == USE]
        group = max((row[2] for row in kept), default=0) + 1
        if freed := set(earlier["id"].tolist()).difference(self._fighters["id"].tolist()):
            freed &= set(entities["id"][entities["side"] == self.arena.seat].tolist())
            freed -= {entities["id"][row[1]] for row in kept if row[0] != USE}
            kept += self._standing.again(freed, entities, group)
        table = np.zeros(len(kept) + len(taken), _ORDER)
        table[: len(kept)], own = kept, table[len(kept) :]
        own["group"] = range(group + len(freed), group + len(freed) + len(own))
        for first in range(0, len(own), MAX_ASKERS):
            chunk = slice(first, first + MAX_ASKERS)
            self._command(entities, self._fighters[chunk], own[chunk])
        return table

    def _command(self, entities: Any, askers: Any, orders: Any) -> None:
        arena, situation = self.arena, self.situation
        _fill_situation(arena, entities, askers, situation)
        self._measure_detours(entities, askers["detour"].tolist())
        _decide(self.tactics.programs, situation, len(askers), self.workspace)
        _write_orders(arena, entities, askers, situation, self.workspace.choices, orders)
        if self.on_decision:
            self.on_decision(situation, len(askers))

    def _measure_detours(self, entities: Any, goals: list[int]) -> dict[int, Floats]:
        """Return the fields that were used, by asker.

        Alone, a unit walks to the foe that is nearest on foot, which may be another.
        """
        hidden = {number: goal for number, goal in enumerate(goals) if goal != NOBODY}
        to_foes, used = None, {}
        if hidden and self.strategy is None:
            nodes = np.empty(len(entities), np.int64)
            count = _list_foes(self.arena, entities, nodes)
            to_foes = self._ground.field(*np.unique(nodes[:count]).tolist())
        for number, goal in hidden.items():
            field = self._ground.field(goal) if to_foes is None else to_foes
            if _measure_detour(self.arena.grid, field, self.situation, number):
                used[number] = field
        return used


def _checked_entities(view: View) -> Any:
    """The pinned kernels trust this type, and index by kind unchecked."""
    if not isinstance(view, View):
        raise InputError(f"view: should be a View, as from View.of, not {view!r:.40}.")
    entities = view.entities
    if view.catalogue is None or entities.dtype != _ENTITY or len(entities) > MAX_ENTITIES:
        raise InputError(f"A Micro needs a catalogue, and up to {MAX_ENTITIES:,} entities.")
    # Read as unsigned, a negative kind is too great as well.
    if len(entities) and entities["kind"].view(np.uint64).max() >= len(view.catalogue.names):
        raise InputError("entities: kind: should be the number of one of the catalogue's kinds.")
    return _read_only(entities)


def _home_in(view: View) -> tuple[float, float]:
    """Return the place of the most central of a side's entities."""
    own = view.entities[view.entities["side"] == view.seat]
    x, y = own["x"], own["y"]
    central = ((x - x.mean()) ** 2 + (y - y.mean()) ** 2).argmin()
    return float(x[central]), float(y[central])


def _read_only(records: NDArray[Any]) -> Any:
    """The same compiled code then serves every game."""
    flat = np.ascontiguousarray(records).view()
    flat.flags.writeable = False
    return flat
