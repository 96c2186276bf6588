"""`micro` in the flag game: its player, and its family."""

import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from searoom._files import read_json
from searoom.arena.copying import Copyable
from searoom.arena.match import PlayerFactory
from searoom.arena.replay.choices import Formulas, UnitChoice
from searoom.arena.view import View
from searoom.evolution.problem import Space
from searoom.games.flag import situations
from searoom.games.flag.profiles import LOOK_AHEAD, profiles_for
from searoom.games.flag.safe_routes import SafeRoutes
from searoom.games.flag.scenario import Scenario
from searoom.games.flag.situations import MAX_OF_SIDE, MOVE_COUNT, Pilot, Voyage
from searoom.games.flag.state import ATTACKERS
from searoom.games.flag.waypoints import Waypoints
from searoom.jit import columns, pinned, record_dtype
from searoom.micro.deciding import decide, new_workspace
from searoom.micro.explanation import Explainer
from searoom.micro.family import SPACE, MicroFamily
from searoom.micro.ground import ground_of
from searoom.micro.situation import MAX_ASKERS, MAX_SEEN, NOBODY, Situation, new_situation
from searoom.micro.tactics import Tactics

VETERAN = Path(__file__).with_name("players") / "veteran.json"
FLOCK = Tactics({"to goal": -3, "to friends": -2, "target distance": -1, "crowd radius": 1})

_PILOT = record_dtype(Pilot)
_fill_situation, _decide = pinned(situations.fill_situation), pinned(decide)
_write_waypoints = pinned(situations.write_waypoints)


class Pilots(Copyable):
    """One side's boats, for one game. `routes` and `profiles` are by seat."""

    on_decision: Callable[[Situation, int], None] | None = None  # as `Micro` has
    has_just_chosen = False
    _left_behind = ("_explainer",)

    def __init__(
        self,
        tactics: Tactics,
        scenario: Scenario,
        routes: Sequence[SafeRoutes],
        profiles: Sequence[Any],
    ) -> None:
        self.tactics, self._scenario = tactics, scenario
        self._routes, self._profiles = routes, profiles

    def act(self, view: View) -> Waypoints:
        if not self.has_just_chosen:
            self._begin(view)
        if self._flags_left > 1:
            self._follow_flags(view)
        self._view, situation, workspace = view, self._situation, self._workspace
        self._before = self._pilots.tobytes()
        for pilots in self._batches:
            count = _fill_situation(self._voyage, view.entities, pilots, situation)
            _decide(self.tactics.programs, situation, count, workspace)
            _write_waypoints(
                view.entities, pilots, situation, workspace.choices, self._orders.points
            )
            if self.on_decision:
                self.on_decision(situation, count)
        return self._orders

    def _begin(self, view: View) -> None:
        routes = self._routes[view.seat]
        self._starts = boats = view.entities[: self._scenario.boat_count]
        points, places = np.column_stack([boats["x"], boats["y"]]), routes.steered
        escort = self._scenario.goal.escort if view.seat == ATTACKERS else None
        onward, squadrons = routes.plan(view, boats)
        self._voyage = Voyage(
            profiles=self._profiles[view.seat],
            escorted=NOBODY if escort is None else escort - 1,
            home=tuple(points[places].mean(axis=0).tolist()) if len(places) else (0.0, 0.0),
            grid=ground_of(view.terrain).grid,
            onward=onward,
            squadrons=squadrons,
            places=np.zeros(MAX_ASKERS * MAX_SEEN, np.int64),
            distances=np.empty(MAX_OF_SIDE),
        )
        self._flags_left = len(view.entities) - len(boats)
        self._pilots = np.zeros(len(places), _PILOT)
        self._pilots["place"] = places
        self._batches, self._orders = _in_batches(self._pilots), Waypoints(points)
        self._situation = new_situation(MOVE_COUNT, LOOK_AHEAD)
        self._workspace, self.has_just_chosen = new_workspace(MOVE_COUNT), True

    def _follow_flags(self, view: View) -> None:
        """Plan again once one is taken."""
        left = int(np.count_nonzero(view.entities["alive"][len(self._starts) :]))
        if left < self._flags_left:
            onward, squadrons = self._routes[view.seat].plan(view, self._starts)
            self._voyage = self._voyage._replace(onward=onward, squadrons=squadrons)
            self._flags_left = left

    def formulas(self) -> Formulas:
        return self._explainer.formulas

    def unit_choices(self) -> list[UnitChoice]:
        pilots = np.frombuffer(bytearray(self._before), _PILOT)
        afloat = pilots[self._view.entities["alive"][pilots["place"]]]
        return [choice for batch in _in_batches(afloat) for choice in self._explain(batch)]

    def _explain(self, pilots: Any) -> list[UnitChoice]:
        voyage, entities, situation = self._voyage, self._view.entities, self._situation
        count = _fill_situation(voyage, entities, pilots, situation)

        def describe(number: int, places: Any, is_open: NDArray[np.bool_]) -> None:
            pilot = pilots[number]
            situations.describe_places(voyage, entities[pilot["place"]], pilot, places, is_open)

        ids = voyage.places[: columns(situation.askers)["stop"][count - 1]].tolist()
        return self._explainer.explain(situation, count, ids, self._view.time, describe)

    @functools.cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self.tactics, MOVE_COUNT)


def _in_batches(pilots: NDArray[Any]) -> list[Any]:
    return [pilots[first : first + MAX_ASKERS] for first in range(0, len(pilots), MAX_ASKERS)]


class FlagMicro(MicroFamily):
    presets: ClassVar[Mapping[str, str]] = {
        "recruit": "Boats close up as they sail round the guns. A micro player, set by hand.",
        "veteran": "One evolved micro player for every defence and any number of boats.",
    }
    openings: ClassVar[Sequence[Tactics]] = (FLOCK,)
    default_games = 60_000

    @property
    def settings(self) -> Mapping[str, Any]:
        """A start's luck matters more than a small change of genes, so each plays several."""
        return {"lineages": 1, "population": 32, "games_each": 12, "play_off": 192}

    @functools.cached_property
    def _routes(self) -> list[SafeRoutes]:
        return [SafeRoutes(self.game.scenario, seat) for seat in range(self.game.seats)]

    @functools.cached_property
    def _profiles(self) -> list[Any]:
        return [profiles_for(self.game.scenario, seat) for seat in range(self.game.seats)]

    def player(self, tactics: Tactics) -> Pilots:
        return Pilots(tactics, self.game.scenario, self._routes, self._profiles)

    def spaces(self) -> Sequence[Space]:
        return [SPACE] * self.game.seats

    def preset(self, name: str, seat: int) -> PlayerFactory:
        if name == "veteran":
            return self.read(read_json(VETERAN), name, seat)
        return self.factory_of(name, FLOCK)
