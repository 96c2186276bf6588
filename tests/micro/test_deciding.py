"""The kernels against the formulas that a player prints, and against plain Python."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from searoom.jit import columns
from searoom.micro.attributes import ATTRIBUTES, LONG_QUIET
from searoom.micro.deciding import FAR, decide, new_workspace
from searoom.micro.situation import MAX_SEEN, NOBODY, new_situation
from searoom.micro.tactics import Tactics
from searoom.micro.trees import GENES
from searoom.spatial import Asker, Constant, Distance, Entities, Influence, Input, Target, World

from forest import branch_of

LOOK_AHEAD, STRIDE = 0.5, 1.5
STEPS = np.array([(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)])


PLAIN = {"min_range": 0, "splash": 0, "arc": 360, "facing": 0}
UNSCALED = ("is_foe", "cooldown", "target")


def random_weapon(random):
    return {
        "min_range": random.choice([0, 1.8]),
        "splash": random.choice([0, 1.5]),
        "arc": random.choice([70, 250, 360]),
        "facing": random.uniform(0, 360),
    }


def random_units(random, count):
    """Friends come first, and all see each other. In one fight of three, all weapons are plain."""
    is_plain = random.random() < 1 / 3
    units, friends = [], random.integers(1, count + 1)
    for number in range(count):
        x, y = random.uniform(0, 8, 2)
        hit, full = random.choice([5.0, 9.0, 13.0]), random.choice([35.0, 45.0])
        others = range(friends) if number >= friends else range(friends, count)
        state = {"health": random.uniform(1, full), "cooldown": random.choice([0, 0.3, 0.9])}
        kind = {
            "hit": hit,
            "damage": hit / 0.7,
            "full_health": full,
            "range": random.choice([2, 6]),
        }
        kind |= PLAIN if is_plain else random_weapon(random)
        place = {"x": x, "y": y, "is_foe": number >= friends}
        units.append(SimpleNamespace(**state, **kind, **place, target=random.choice([-1, *others])))
    return units


def random_tactics(random):
    return Tactics({g.name: random.uniform(g.low, g.high) * (random.random() < 0.7) for g in GENES})


def gap(one, other):
    return math.dist((one.x, one.y), (other.x, other.y))


def is_blind(unit, x, y):
    off = math.degrees(math.atan2(y - unit.y, x - unit.x)) - unit.facing
    is_near = math.dist((unit.x, unit.y), (x, y)) < unit.min_range
    return is_near or abs((off + 180) % 360 - 180) > unit.arc / 2


def covers(unit, other):
    return gap(unit, other) < unit.range and not is_blind(unit, other.x, other.y)


def reordered(units, order):
    places = {old: new for new, old in enumerate(order)} | {NOBODY: NOBODY}
    return [SimpleNamespace(**vars(units[n]) | {"target": places[units[n].target]}) for n in order]


def views_of(units):
    friends = [number for number, unit in enumerate(units) if not unit.is_foe]
    return [reordered(units, [n, *(m for m in range(len(units)) if m != n)]) for n in friends]


def decided(tactics, views, scale=1.0):
    """Return each asker's choice and attributes. `scale` changes the game's units."""
    situation, workspace = new_situation(len(STEPS), LOOK_AHEAD), new_workspace(len(STEPS))
    rows, first, attributes = columns(situation.units), 0, []
    for number, view in enumerate(views):
        for row, unit in zip(rows[first:], view, strict=False):
            for name in vars(unit).keys() - {"arc", "facing"}:
                row[name] = getattr(unit, name) * (1 if name in UNSCALED else scale)
            half, angle = math.cos(math.radians(unit.arc / 2)), math.radians(unit.facing)
            row["arc_limit"] = 1 + half * abs(half)
            row["heading_x"], row["heading_y"] = math.cos(angle), math.sin(angle)
            row["can_be_hit"] = unit.is_foe and gap(view[0], unit) < view[0].range
        asker = situation.askers[number]
        asker.first, asker.stop, asker.stride = first, first + len(view), scale * STRIDE
        asker.last_x, asker.quiet = 1, 4
        for move, step in zip(situation.moves[number * len(STEPS) :], STEPS, strict=False):
            move.x, move.y = scale * (STRIDE * step + (view[0].x, view[0].y))
            move.room, move.to_goal, move.to_home = move.x, move.y, move.x + move.y
        attributes.append(workspace.scene.attributes[:, first : first + len(view)])
        first += len(view)
    decide(tactics.programs, situation, len(views), workspace)
    named = [dict(zip(ATTRIBUTES, table, strict=True)) for table in attributes]
    return workspace.choices[: len(views)], named


def slow_attributes(view):
    """Return those of each unit, of each foe by its place, and of the asker."""
    me, friends = view[0], [unit for unit in view[1:] if not unit.is_foe]
    foes = {place: unit for place, unit in enumerate(view) if unit.is_foe}
    firepower = [unit.damage / np.mean([it.damage for it in view]) for unit in view]
    aimed = [sum(it.damage for it in view[1:] if it.target == n) for n in range(len(view))]
    of_all = {
        "range": [unit.range / STRIDE for unit in view],
        "health": [unit.health / np.mean([it.full_health for it in view]) for unit in view],
        "firepower": firepower,
        "hurt": [1 - unit.health / unit.full_health for unit in view],
        "under fire": [min(a / unit.health, 1.5) for a, unit in zip(aimed, view, strict=True)],
    }
    of_foes = {}
    for place, foe in foes.items():
        ready = [it for it in friends if covers(it, foe) and it.cooldown <= LOOK_AHEAD]
        hits = sum(it.hit for it in ready)
        of_foes[place] = {
            "aims at me": firepower[place] * (foe.target == 0),
            "my last target": me.target == place,
            "covered": min(hits / foe.health, 1),
            "can be killed": hits + me.hit >= foe.health,
            "overkill": sum(it.hit for it in ready if gap(it, foe) < gap(me, foe)) >= foe.health,
        }
    own = {"reloading": me.cooldown, "unready": me.cooldown > LOOK_AHEAD, "quiet": 4 / LONG_QUIET}
    return of_all, of_foes, own | slow_stance(me, friends, list(foes.values()))


def slow_stance(me, friends, foes):
    if not foes:
        return {"no foe": 1, "odds": 0, "line": 0}
    own, *others = (min(gap(it, foe) for foe in foes) - it.range for it in [me, *friends])
    line = np.mean(others) if others else own
    ours, theirs = (sum(it.health * it.damage for it in side) for side in ([me, *friends], foes))
    engaged = [any(covers(it, foe) for foe in foes) for it in friends]
    nearest = min(foes, key=lambda foe: gap(me, foe))
    return {
        "no foe": 0,
        "outranges": np.clip((me.range - nearest.range) / (2 * STRIDE), -1, 1),
        "in front": np.clip((line - own) / STRIDE, -1, 1),
        "line": (me.range + line) / STRIDE,
        "odds": 2 * theirs / (ours + theirs),
        "exposed": min(sum(it.damage for it in foes if covers(it, me)) / me.health, 2),
        "friends engaged": np.mean(engaged) if others else 0,
    }


def check_attributes(views):
    for view, found in zip(views, decided(Tactics({}), views)[1], strict=True):
        of_all, of_foes, of_asker = slow_attributes(view)
        for name, values in of_all.items():
            assert found[name].tolist() == pytest.approx(values), name
        for place, values in [*of_foes.items(), (0, of_asker)]:
            for name, value in values.items():
                assert found[name][place] == pytest.approx(float(value)), name


@pytest.mark.parametrize("seed", range(20))
def test_attributes_are_what_their_names_say(seed):
    check_attributes(views_of(random_units(np.random.default_rng(seed), 1 + seed % 10)))


@pytest.mark.parametrize("seed", range(4))
def test_a_friend_in_the_last_place_of_a_full_view_counts_too(seed):
    units = random_units(np.random.default_rng(seed), MAX_SEEN)
    units[1].cooldown, units[1].range = 0, 6
    check_attributes([reordered(units, [0, *range(MAX_SEEN - 1, 0, -1)])])


def value_of(node, world, points, target, inputs):
    """Walk a printed tree, with the toolkit's own queries for the leaves."""
    if node.children:
        return branch_of(
            node, [value_of(c, world, points, target, inputs) for c in node.children], None
        )
    if isinstance(node, Input):
        return inputs[node.key]
    assert isinstance(node, Asker | Target | Constant | Distance | Influence)
    values = node.evaluate_at(world, points, asker=0, target=target)
    return np.where(values == 1e9, FAR, values)


def slow_weapon_inputs(genes, view, firepower, target):
    me, friends = view[0], [unit for unit in view[1:] if not unit.is_foe]
    foes = [(unit, power) for unit, power in zip(view, firepower, strict=True) if unit.is_foe]
    chasers = [(foe, power) for foe, power in foes if foe.target == 0]

    def blind(chosen, margin, at):
        near = [(it, power) for it, power in chosen if gap(it, at) <= it.range + STRIDE * margin]
        return sum(power for it, power in near if is_blind(it, at.x, at.y))

    def splashed(foe, at):
        return sum(max(1 - gap(it, at) / (foe.splash + STRIDE), 0) for it in friends)

    places = [SimpleNamespace(x=x, y=y) for x, y in STRIDE * STEPS + (me.x, me.y)]
    to_target = np.array([gap(view[target], at) if foes else math.inf for at in places])
    inputs = {
        "blind threat": [blind(foes, genes["threat margin"], at) for at in places],
        "blind pursuit": [blind(chasers, genes["pursuit margin"], at) for at in places],
        "splash": [sum(p * splashed(it, at) for it, p in foes if it.splash) for at in places],
        "too near": np.maximum(me.min_range - to_target, 0) / STRIDE,
    }
    return {name: np.array(values, float) for name, values in inputs.items()}


def slow_choice(tactics, view, attributes):
    me, trees = view[0], tactics.trees
    places = np.array([(unit.x - me.x, unit.y - me.y) for unit in view]) / STRIDE
    world = World(None, Entities(places, [int(unit.is_foe) for unit in view], **attributes))
    foes = [place for place, unit in enumerate(view) if unit.is_foe]
    foes.sort(key=lambda foe: -value_of(trees["target"], world, places[[foe]], foe, {})[0])
    target = next(iter(foes), NOBODY)
    shot = next((foe for foe in foes if gap(me, view[foe]) < me.range), NOBODY)
    friends = places[1:][[not unit.is_foe for unit in view[1:]]]
    x, y = (STEPS + np.array([me.x, me.y]) / STRIDE).T
    inputs = {"room": x, "to goal": y, "to home": x + y, "onward": STEPS[:, 0], "to friends": 0 * x}
    inputs |= slow_weapon_inputs(tactics.genes, view, attributes["firepower"], target)
    if len(friends):
        inputs["to friends"] = np.hypot(*(STEPS - friends.mean(axis=0)).T)
    scores = value_of(trees["move"], world, STEPS, target, inputs)
    bonus = value_of(trees["fire"], world, STEPS[:1], shot, {})[0]
    fires = shot != NOBODY and scores[0] + max(bonus, 0) >= scores.max()
    return 0 if fires else scores.argmax(), target, shot, fires


def as_tuples(choices):
    return [(choice.move, choice.target, choice.shot, choice.fires) for choice in choices]


@pytest.mark.parametrize("seed", range(20))
def test_units_do_what_the_printed_formulas_say(seed):
    random = np.random.default_rng(seed)
    tactics, views = random_tactics(random), views_of(random_units(random, 1 + seed % 10))
    choices, attributes = decided(tactics, views)
    expected = [slow_choice(tactics, *each) for each in zip(views, attributes, strict=True)]
    assert as_tuples(choices) == expected


@pytest.mark.parametrize("seed", range(10))
def test_no_choice_depends_on_the_games_units_or_on_the_order_of_a_view(seed):
    random = np.random.default_rng(seed)
    tactics, views = random_tactics(random), views_of(random_units(random, 10))
    choices = as_tuples(decided(tactics, views)[0])
    assert as_tuples(decided(tactics, views, scale=64)[0]) == choices
    order = [0, *random.permutation(range(1, 10))]
    shuffled = as_tuples(decided(tactics, [reordered(view, order) for view in views])[0])
    names = [*order, NOBODY]
    assert [(m, names[target], names[shot], f) for m, target, shot, f in shuffled] == choices


def shares_of(units):
    """Return the foe that each friend's own plan gives it."""
    views = views_of(units)
    shares = [np.flatnonzero(it["my share"]) for it in decided(Tactics({}), views)[1]]
    return [int(share[0]) if len(share) else None for share in shares]  # foes keep their places


@pytest.mark.parametrize("seed", range(30))
def test_friends_agree_on_a_volley_that_wastes_no_shot(seed):
    units = random_units(np.random.default_rng(seed), 14)
    shares, foes = shares_of(units), [n for n, unit in enumerate(units) if unit.is_foe]
    hits = {foe: [units[n].hit for n, share in enumerate(shares) if share == foe] for foe in foes}
    for foe, given in hits.items():
        assert sum(given) - max(given, default=0) < units[foe].health
    for unit, share in zip(units, shares, strict=False):
        in_range = [foe for foe in foes if covers(unit, units[foe])]
        if share is not None:
            assert share in in_range
        elif unit.cooldown <= LOOK_AHEAD:
            assert all(sum(hits[foe]) >= units[foe].health for foe in in_range)


def test_a_volley_kills_two_where_firing_at_the_weakest_would_kill_one():
    def marine(x, health, is_foe):
        kind = {"hit": 9, "damage": 15, "full_health": 45, "range": 5, "cooldown": 0} | PLAIN
        return SimpleNamespace(x=x, y=0, health=health, is_foe=is_foe, target=NOBODY, **kind)

    friends = [marine(x, 45, False) for x in (0, 1, 2)]
    foes = [marine(4, 9, True), marine(5.5, 18, True)]
    assert shares_of(friends + foes) == [3, 4, 4]
