"""A scenario whose `objects` are in a Tiled map, which the studio reads and never writes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from searoom._files import plain_name
from searoom.games.flag.fleets import SIDES
from searoom.games.flag.scenario import objects_file
from searoom.games.flag.tiled.drawing import open_drawing
from searoom.spatial.tiled.model import Permit
from searoom.studio.adapters.interface import Draft, Source


def confine(table: Mapping[str, Any], folder: Path, permit: Permit) -> None:
    for value in (table[key] for key in table if plain_name(key) == "objects"):
        try:
            source = objects_file(value)
        except ValueError:
            continue  # the scenario's own check will say why
        if source:
            open_drawing(source, folder, permit)


def lost_link(source: Source, wanted: Draft, path: Path) -> str | None:
    """With the link kept, the map's boats would be read in again beside those that were saved."""
    link, written = source.scenario.objects, source.scenario.types
    is_beside = path.parent == source.path.parent
    if link is None or (is_beside and _drawn(wanted, written) == _drawn(source.draft, written)):
        return None
    return (
        f"The boats and flags come from {link.file}, which the studio does not change. "
        "The drawing will be written anew, without that link or the file's comments."
    )


def _drawn(draft: Draft, written_types: Mapping[str, Any]) -> list[Any]:
    """Return the parts of a scenario that a map adds to."""
    types = {name: kind for name, kind in draft["types"].items() if name not in written_types}
    boats = [draft[side][key] for side in SIDES for key in ("at", "boats")]
    return [draft["flag"], draft["flags"], types, boats]
