"""What the words in a Tiled map mean to the flag game.

A map also holds much that is its own game's. That is left alone, unless it is so near one of our
words that it may be a slip.
"""

import difflib
import functools
import re
from collections.abc import Collection, Mapping
from typing import Any

from searoom._files import plain_name
from searoom.errors import InputError
from searoom.games.flag.fleets import Capabilities
from searoom.games.flag.scenario import Goal
from searoom.spatial.tiled.model import MapObject, Reference

ATTACKER, DEFENDER, FLAG, PATROL = ROLES = ("attacker", "defender", "flag", "patrol")
CAPABILITIES = tuple(Capabilities.model_fields)
ORDERS = ("patrol", "sweep", "chase", "leash")
BOAT_KEYS = ("type", "facing", *ORDERS, *CAPABILITIES)
GOAL_KEYS = tuple(Goal.model_fields)
TILE_KEYS = ("blocked_tiles", "open_tiles")
MAP_KEYS = ("name", "time_limit", "land", *TILE_KEYS, *GOAL_KEYS)
IGNORE = "ignore"

_LIKENESS = 0.75  # one wrong letter in four
_LONGEST_WORD = 80
_IF_DECOR = f"If it is no part of the level, give it or its layer the property {IGNORE} = true."


@functools.lru_cache(maxsize=4096)
def bare(word: str) -> str:
    """So "Turn rate", "turnRate" and "turn_rate" are one."""
    return re.sub(r"[\W_]", "", word[:_LONGEST_WORD].lower())


@functools.lru_cache(maxsize=4096)
def nearest(word: str, known: tuple[str, ...]) -> str | None:
    """Return the known word that a bare one is, or that it nearly is."""
    names = {bare(name): name for name in known}
    found = difflib.get_close_matches(word, names, 1, _LIKENESS)
    if len(word) == 3:  # one wrong letter in three
        found += difflib.get_close_matches(word, [n for n in names if len(n) == 3], 1, 0.66)
    return names[found[0]] if found else None


def is_ignored(properties: Mapping[str, object]) -> bool:
    return "true" in _ignored(properties)


def _ignored(properties: Mapping[str, object]) -> frozenset[str]:
    values = [value for key, value in properties.items() if plain_name(key) == IGNORE]
    return _words_in(str(values[-1])) if values else frozenset()


@functools.lru_cache(maxsize=16)
def _words_in(text: str) -> frozenset[str]:
    """Every object asks for the map's list, and for its layer's."""
    return frozenset(map(bare, text.split(",")))


def settings(
    properties: Mapping[str, object], known: tuple[str, ...], of_map: Mapping[str, object]
) -> dict[str, Any]:
    """Return the properties that are known and set, as a scenario spells them."""
    found = {}
    for key, value in heeded(properties, of_map).items():
        meant = nearest(bare(key), known)
        if meant and bare(meant) != bare(key):
            raise InputError(
                f'the property {key!r:.60} is unknown. Did you mean "{meant}"? '
                f'If it is your game\'s own, list it in a property "{IGNORE}".'
            )
        if meant:
            found[meant] = value.strip() if isinstance(value, str) else value
    return {key: value for key, value in found.items() if _is_set(value)}


def heeded(properties: Mapping[str, object], of_map: Mapping[str, object]) -> dict[str, object]:
    own, shared = _ignored(properties), _ignored(of_map)
    kept = (key for key in properties if bare(key) not in own and bare(key) not in shared)
    return {key: properties[key] for key in kept}


def _is_set(value: object) -> bool:
    return bool(value) or not isinstance(value, str | Reference)


def route_named(thing: MapObject, of_map: Mapping[str, object]) -> object:
    """Return the id or the name of an object's patrol, or None."""
    named = {
        bare(key): value
        for key, value in heeded(thing.properties, of_map).items()
        if bare(key) == PATROL or (bare(key) in ("path", "route") and isinstance(value, Reference))
    }
    return next(filter(None, (named.get(PATROL), *named.values())), None)


def role_named(word: str) -> str | None:
    """Take "Defenders" and "defender 3" too."""
    return _stem(word) if _stem(word) in ROLES else None


def _stem(word: str) -> str:
    return bare(word).rstrip("0123456789").removesuffix("s")


def role_of(thing: MapObject) -> str | None:
    """Ask its class, then its name, and then its layer and groups."""
    for word in (thing.kind, thing.name, *thing.layers):
        if role := role_named(word):
            return role
        # "Defender north" is a name, and no misspelling.
        if (meant := nearest(_stem(word), ROLES)) and not _roles_among(word):
            raise InputError(f'{word!r:.60} is unknown. Did you mean "{meant}"? {_IF_DECOR}')
    return None


def _roles_among(phrase: str) -> list[str]:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", phrase[:_LONGEST_WORD])
    return list(filter(None, map(role_named, words)))


def check_decor(thing: MapObject, types: Collection[str], of_map: Mapping[str, object]) -> None:
    """Refuse an object that has no role, if it seems to be meant for one."""
    for phrase in (thing.kind, thing.name, *thing.layers):
        if roles := [role for role in _roles_among(phrase) if role != PATROL]:
            raise InputError(
                f'{phrase!r:.60} leaves its role in doubt. Give it the class "{roles[0]}". '
                f"{_IF_DECOR}"
            )
    given = {bare(key): value for key, value in heeded(thing.properties, of_map).items()}
    signs = [f'the property "{key}"' for key in ORDERS if _is_set(given.get(key, ""))]
    for word in (thing.kind, str(given.get("type", ""))):
        signs += [f"the type {word!r:.60}"] * (plain_name(word) in map(plain_name, types))
    if signs:
        raise InputError(
            f"has {signs[0]}, but no side. Name it, or its layer, {ATTACKER} or {DEFENDER}. "
            f"{_IF_DECOR}"
        )


def unused_patrol() -> InputError:
    return InputError(
        f'is a patrol that no boat sails. Refer to it by a defender\'s property "{PATROL}", '
        f'or give it the class "{DEFENDER}". {_IF_DECOR}'
    )
