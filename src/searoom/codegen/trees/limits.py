"""Refuse a tree whose export would be too large to write or to build, before any of it is made."""

from collections.abc import Iterable, Sequence
from typing import Any

from searoom._numbers import real_number
from searoom.codegen.trees.world import listed
from searoom.codegen.variants import all_variants, variant_count
from searoom.errors import InputError
from searoom.genes import AnyGene, Choice

MAX_NODES = 2000  # with a node for each way that its choices can fall
MAX_OPTIONS = 2000  # of all the choices
MAX_LABELS = 256  # sides, and as many kinds
MAX_INPUTS = 64  # each is a parameter, and C promises only 127
MAX_LETTERS = 200


def check_exportable(tree: Any, genes: Sequence[AnyGene]) -> None:
    count = sum(map(variant_count, tree.walk()))
    _check_count(count, MAX_NODES, "nodes, with one for each option that picks a leaf's code,")
    options = [(gene, one) for gene in genes if isinstance(gene, Choice) for one in gene.options]
    _check_count(len(options), MAX_OPTIONS, "options of choices")
    for gene, option in options:
        if not isinstance(option, str | bool):
            real_number(f'gene "{gene.name}": options', option)
    _check_words([*(gene.name for gene in genes), *(option for _, option in options)])
    nodes = all_variants(tree)
    for key, most, noun in (
        ("side", MAX_LABELS, "sides"),
        ("kind", MAX_LABELS, "kinds"),
        ("key", MAX_INPUTS, "inputs"),
    ):
        words = {word for node in nodes for word in listed(getattr(node, key, None))}
        _check_count(len(words), most, noun)
        _check_words(words)


def _check_count(count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(f"its {count:,} {what} are over an export's limit of {most:,}.")


def _check_words(words: Iterable[Any]) -> None:
    """These become strings in the code."""
    for word in (word for word in words if isinstance(word, str)):
        if len(word) > MAX_LETTERS:
            raise InputError(
                f"{word!r:.40}… is over an export's limit of {MAX_LETTERS} characters."
            )
        try:
            word.encode()
        except UnicodeEncodeError as error:
            raise InputError(f"{word[error.start]!a} is no character.") from None
