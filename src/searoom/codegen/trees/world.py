"""What a tree reads of its world: entities with their labels and attributes, inputs and time."""

from typing import Any

from searoom.codegen.code import block, comment, method
from searoom.codegen.translator.text import Names
from searoom.codegen.variants import all_variants, reads
from searoom.codegen.walk import MOST_OPERATIONS
from searoom.errors import InputError

_ATTRIBUTE_KEYS = (
    *("weight", "radius_by", "inner_by", "radius_by_asker", "facing", "arc_by", "attribute"),
)
_OWN_FIELDS = ("x", "y", "side", "kind", "is_neutral", "entity")
MAX_LABEL = 2**31 - 1000


class WorldFields:
    """Each table gives the identifier of a user's word."""

    def __init__(self, tree: Any, names: Names) -> None:
        nodes, fields = all_variants(tree), Names(_OWN_FIELDS)
        attributes = (getattr(node, key, None) for node in nodes for key in _ATTRIBUTE_KEYS)
        self.attributes = {
            word: fields.claim(word, "attribute") for word in dict.fromkeys(attributes) if word
        }
        keys = dict.fromkeys(node.key for node in nodes if node.operator == "input")
        self.inputs = {key: names.claim(key, "input") for key in keys}
        self.labels = {key: _labels(nodes, key, names) for key in ("side", "kind")}
        self.remembers = any(node.operator == "remember" for node in nodes)
        self.reads = reads(tree)

    @property
    def needs_asker(self) -> bool:
        return bool(self.reads - {"target"})

    def label(self, key: str, word: str | int) -> str:
        """Return a label as a literal. Words are numbered from 1, as 0 is an entity's default."""
        place = list(self.labels[key]).index(word)
        return f"label({word!r}, {word if isinstance(word, int) else place + 1})"

    def source(self) -> list[str]:
        constants = [
            line
            for key, labels in self.labels.items()
            for word, name in labels.items()
            for line in (f"{name} = {self.label(key, word)}", *_origin(word, name, f"{key}_"))
        ]
        fields = [
            line
            for word, name in self.attributes.items()
            for line in (f"{name}: float", *_origin(word, name))
        ]
        return [*constants, *([block("class Entity(Record):", fields)] if fields else [])]

    def add_entity(self) -> str:
        blanks = {"side": "label(None, 0)", "kind": "label(None, 0)", "is_neutral": "False"}
        values = {"x": "x", "y": "y"} | blanks | dict.fromkeys(self.attributes.values(), "0.0")
        lines = [f"entity.{name} = {value}" for name, value in values.items()]
        return method(
            "add_entity",
            "x: float, y: float",
            "Entity",
            ["entity = self._next_entity()", *lines, "return entity"],
            "Set its other fields before you add the next. The first has the index 0.",
        )

    def attribute_checks(self) -> list[str]:
        failure = 'raise ValueError("An entity\'s attributes should be finite numbers.")'
        checks = [
            block(
                f"if not {' + '.join(f'abs(entity.{name})' for name in few)} < math.inf:", [failure]
            )
            for few in _in_groups(list(self.attributes.values()), MOST_OPERATIONS)
        ]
        each = ["entity = self.entities[index]", *checks]
        return [block("for index in range(self.entity_count):", each)]


def _in_groups(names: list[str], size: int) -> list[list[str]]:
    return [names[start : start + size] for start in range(0, len(names), size)]


def listed(labels: Any) -> tuple[Any, ...]:
    return labels if isinstance(labels, tuple) else () if labels is None else (labels,)


def _labels(nodes: list[Any], key: str, names: Names) -> dict[str | int, str]:
    words = dict.fromkeys(word for node in nodes for word in listed(getattr(node, key, None)))
    if len({isinstance(word, str) for word in words}) > 1:
        raise InputError(
            f"Some of the tree's {key}s are words, and some are numbers. Use one sort."
        )
    if large := [word for word in words if isinstance(word, int) and abs(word) > MAX_LABEL]:
        raise InputError(f"The {key} {large[0]} is too large for a game's 32-bit integers.")
    spelt = {
        word: str(word).replace("-", "minus ") if isinstance(word, int) else word for word in words
    }
    return {word: names.claim(f"{key} {spelt[word]}", key).upper() for word in words}


def _origin(word: str | int, name: str, prefix: str = "") -> list[str]:
    is_plain = name.lower() == prefix + str(word).replace(" ", "_")
    return [] if is_plain else comment(f'"{word}"')
