"""A user's game with fog, research, walls and abilities, through the public interface alone."""

import dataclasses
import importlib.util
import itertools
import math
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from searoom import arena, imai
from searoom.arena.match import PlayerFactory, play
from searoom.envs import parallel_env
from searoom.errors import InputError, UserCodeError

SPEC = importlib.util.spec_from_file_location(
    "siege", Path(__file__).parents[2] / "examples/siege.py"
)
siege = sys.modules["siege"] = importlib.util.module_from_spec(SPEC)
SPEC.loader.exec_module(siege)


def with_battle(**members):
    battle = type("BrokenBattle", (siege.Battle,), members)
    return with_game(start=lambda _, seed, jitter: arena.FoggedMatch(battle(seed)))


def with_game(**members):
    return type("BrokenSiege", (siege.Siege,), members)()


def with_view(change):
    def observe(self, seat):
        view = siege.Battle.observe(self, seat)
        return dataclasses.replace(view, **change(view))

    return with_battle(observe=observe)


def imai_with(**genes):
    return PlayerFactory("imai", lambda: imai.Imai(imai.Genome(genes)))


def played(*factories):
    """Return the battle, and all that was ever in it."""
    match, had = siege.Siege().start(0, 0), set()
    play(match, factories, watch=lambda _: had.update(match.whole.things.values()))
    return match.whole, had


BROKEN = {
    "return arena.FoggedMatch(match)": lambda: with_game(
        start=lambda _, seed, __: siege.Battle(seed)
    ),
    "attribute should have has_fog=True": lambda: with_game(
        catalogue=dataclasses.replace(siege.CATALOGUE, has_fog=False)
    ),
    "should show both seats every entity": lambda: with_view(
        lambda view: {
            "entities": view.entities[view.entities["side"] != 1 - view.seat],
            "ids": None,
        }
    ),
    "has left its queue": lambda: with_view(lambda _: {"researched": None}),
    "is no longer listed": lambda: with_view(
        lambda view: {"researched": view.researched & (view.time < 100)}
    ),
    "cooldowns: the game has abilities": lambda: with_view(lambda _: {"cooldowns": None}),
    "Give the seconds that are left": lambda: with_view(
        lambda view: {"cooldowns": view.cooldowns + view.time}
    ),
    '"volley" was ordered, but its cooldown never began': lambda: with_battle(
        begin=lambda self, maker, order: (
            order.action != "use" and siege.Battle.begin(self, maker, order)
        )
    ),
    '"volley" is on the map for longer than its duration of 3 s': lambda: with_battle(
        rain=lambda *_: None
    ),
}


def test_it_passes_check_game():
    assert arena.check_game(siege.Siege(), ("imai", "random")) is None


@pytest.mark.parametrize("fault", BROKEN)
def test_check_game_catches_a_broken_feature(fault):
    with pytest.raises(UserCodeError, match=re.escape(fault)):
        arena.check_game(BROKEN[fault](), ("imai", "imai"))


def test_the_imai_uses_every_feature_and_does_without_those_that_are_switched_off():
    battle, had = played(imai_with(), imai_with())
    assert set.union(*battle.researched) == {"horses", "steel"}
    assert {"knight", "captain", "volley", "gate"} <= {one.kind for one in had}
    for gate in (one for one in had if one.kind == "gate"):
        assert math.dist(gate.at, siege.KEEPS[gate.side]) > siege.STATS["keep"].build_reach
        assert len(gate.closes) == 2
    off = {"research": 0, "wall.zeal": 0, "strike.units": 0, "strike.buildings": 0}
    _, had = played(imai_with(**off), imai_with(**off))
    assert not {"knight", "volley", "gate"} & {one.kind for one in had}


def test_a_view_tells_nothing_of_what_the_enemy_makes_unseen_not_even_by_its_ids():
    shown = []
    for hidden in (0, 3):
        match = siege.Siege().start(0, 0)
        for _ in range(hidden):
            match.whole.add(siege.Thing("knight", 1, siege.KEEPS[1]))
        match.whole.add(siege.Thing("soldier", 0, (4, 4)))
        view = match.observe(0)
        shown.append((view.entities.tolist(), view.ids))
        match.give(0, arena.Orders(view).move(3, (9, 9)))
        (order,) = match.whole.orders
        assert match.whole.things[order.unit].at == (4, 4)
    assert shown[0] == shown[1]


def test_recording_a_game_changes_none_of_the_ids_that_its_players_see():
    ids = []
    for is_recorded in (False, True):
        match = siege.Siege().start(0, 0)
        recorder = siege.Siege().recorder(match) if is_recorded else None
        match.whole.add(doomed := siege.Thing("scout", 0, (4, 4)))
        for _ in range(match.decision_ticks):
            match.advance(1)
            if recorder:
                recorder.watch([])
            doomed.health = 0
        match.whole.add(siege.Thing("soldier", 0, (4, 4)))
        ids.append(match.observe(0).ids)
    assert ids[0] == ids[1]


def test_an_enemys_target_is_named_as_the_view_names_it():
    class Aiming(siege.Battle):
        def observe(self, seat):
            soldiers = [{"id": n, "kind": "soldier", "side": n, "x": n, "y": 0} for n in (0, 1)]
            aiming = [one | {"target": 1 - one["id"]} for one in soldiers]
            return arena.View.of(seat, 0, 9, siege.MAP, siege.CATALOGUE, aiming)

    entities = arena.FoggedMatch(Aiming(0)).observe(1).entities
    assert entities["target"].tolist() == entities["id"].tolist()[::-1]


def test_its_environment_reaches_every_feature():
    env = parallel_env(siege.Siege(), planes=True, shaping=1)
    wishes = ["buy captain", "buy forge", "research steel", "send all units to site 0"]
    wishes += ["build gate at site 0", "send all units to enemy base", "use volley"]
    seen, actions = env.reset(seed=0)[0], list(map(env.action_names.index, wishes))
    while actions and env.agents:
        action = actions.pop(0) if seen["blue"]["action_mask"][actions[0]] else 0
        seen = env.step({"blue": action, "red": 0})[0]
    made = itertools.compress(siege.KINDS, env._match.outcome["made"][0, 0])
    assert set(made) == {"captain", "forge", "steel", "gate", "volley"}


def test_the_genes_for_its_catalogue_are_those_that_evolve():
    assert set(imai.genes_for(siege.CATALOGUE)) == set(siege.Siege().family.layout.genes)


def test_a_wall_runs_from_shore_to_shore_or_is_refused():
    assert arena.wall_ends(siege.MAP, (12, 2), 3) == ((12, 1.5), (12, 3.5))
    for point, span in (((12, 2), 1.5), ((6, 6), 3), ((12, 6), 3), ((-40, 2), 3), ((12, 1e6), 3)):
        assert arena.wall_ends(siege.MAP, point, span) is None


def test_the_builders_take_the_new_keys_and_refuse_their_misuse():
    def view_of(**entity):
        entities = [{"id": 0, "x": 0, "y": 0} | entity]
        return arena.View.of(
            0, 0, 9, siege.MAP, siege.CATALOGUE, entities, cooldowns={"volley": -4}
        )

    view = view_of(kind="mine", hidden=True)
    assert view.entities[["alive", "busy", "hidden"]].tolist() == [(True, False, True)]
    assert np.array_equal([view.researched, view.cooldowns], np.zeros((2, len(view.kinds))))
    with pytest.raises(InputError, match="research is never on the map"):
        view_of(kind="steel")
    with pytest.raises(InputError, match="builds_forward: needs a unit"):
        arena.Catalogue.of(kinds={"runner": {"speed": 1}}, builds_forward=True)
