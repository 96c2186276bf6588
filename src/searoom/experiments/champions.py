"""A champion's file: one player's, or one for each side where the sides differ."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

from pydantic import Field

from searoom._files import Document, Whole, format_up_to, plain_name
from searoom.evolution.method import Genomes, Method

FORMAT = 1


class BothSides(Document):
    format: Annotated[Whole, Field(ge=1), format_up_to(FORMAT)] = FORMAT
    sides: list[dict[str, Any]] = Field(min_length=2, max_length=2)


def champions_document(method: Method, describe: Callable[[Genomes, int], Any]) -> Any:
    documents = [describe(genome, side) for side, genome in enumerate(method.champions)]
    return documents[0] if len(documents) == 1 else {"format": FORMAT, "sides": documents}


def has_both_sides(document: Mapping[str, Any]) -> bool:
    return "sides" in map(plain_name, document)


def side_of(document: Mapping[str, Any], seat: int, source: str) -> Mapping[str, Any]:
    return BothSides.checked(document, source).sides[seat] if has_both_sides(document) else document
