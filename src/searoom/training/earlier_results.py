"""Start tuning from earlier results: their values become the genes' defaults."""

import contextlib
import dataclasses
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from searoom._files import PathLike
from searoom._numbers import real_number
from searoom.errors import InputError
from searoom.genes import AnyGene, Choice, level_of, plain_value
from searoom.runs.folders import CHAMPION
from searoom.runs.metadata import StoredFile, StoredStart
from searoom.runs.store import RunStore
from searoom.training.champions import is_champion_edited
from searoom.training.failures import notice
from searoom.training.gene_files import genes_in, read_document, read_gene_file
from searoom.training.study import Genes, gathered

Start = PathLike | Mapping[str, Any]
NAMES_SHOWN = 8


def genes_to_tune(
    given: Genes | PathLike, start: Start | None
) -> tuple[Sequence[AnyGene], StoredStart | None, StoredFile | None]:
    """Return the genes, where their search begins, and the file that they came from."""
    if isinstance(given, str | os.PathLike):
        genes, file = read_gene_file(given)
    else:
        genes, file = gathered(given), None
    if start is None:
        return genes, None, file
    return *_started_from(genes, start), file


def _started_from(genes: Sequence[AnyGene], start: Start) -> tuple[list[AnyGene], StoredStart]:
    """Return the genes with their new defaults. Say what no longer fits."""
    name, values = _values_of(start)
    names = [gene.name for gene in genes]
    if values.keys().isdisjoint(names):
        raise InputError(f"{name}: has a value for none of the genes, such as {names[0]!r}.")
    moved = [_at(gene, values[gene.name], name) if gene.name in values else gene for gene in genes]
    changed = [g.name for g in moved if g.name in values and g.default != values[g.name]]
    _mention(f"{name} has no value for these, so they keep their defaults", names, but=values)
    _mention(f"{name} has values for these, which are no longer genes", list(values), but=names)
    _mention(f"{name} has values that these genes no longer take, so they start elsewhere", changed)
    kept = {gene.name: gene.default for gene in moved if gene.name in values}
    return moved, StoredStart(name=name, sides={0: kept})


def _values_of(start: Start) -> tuple[str, dict[str, Any]]:
    if isinstance(start, Mapping):
        return "start", {name: plain_value(value) for name, value in start.items()}
    if not isinstance(start, str | os.PathLike):
        raise InputError(f"start: should be a run's folder, a file or a dict, not {start!r:.40}.")
    path = Path(start)
    document = _champion_of(path) if os.path.isdir(path) else read_document(path)
    if any(isinstance(value, dict | list) for value in document.values()):
        genes = genes_in(document, str(path))
        document = {gene.name: gene.default for gene in genes if gene.default is not None}
    return str(path), document


def _champion_of(folder: Path) -> dict[str, Any]:
    with RunStore.open(folder) as store:
        if is_champion_edited(store):
            raise InputError(
                f"{folder}: its {CHAMPION} was edited. To start from that, name the file."
            )
        return store.metadata().champion


def _at(gene: AnyGene, value: Any, source: str) -> AnyGene:
    """A number moves to the nearest that the gene takes. A lost option leaves the default."""
    if isinstance(gene, Choice):
        option = next((one for one in gene.options if one == value), gene.default)
        return dataclasses.replace(gene, default=option)
    number = real_number(f"{source}: {gene.name}", value)
    with contextlib.suppress(InputError):
        return dataclasses.replace(gene, default=number)
    return dataclasses.replace(gene, default=gene.decode(level_of(gene, number)))


def _mention(text: str, names: Sequence[str], but: Any = ()) -> None:
    if listed := [json.dumps(str(name)) for name in names if name not in but]:
        more = f" and {len(listed) - NAMES_SHOWN:,} more" if len(listed) > NAMES_SHOWN else ""
        notice(f"{text}: {', '.join(listed[:NAMES_SHOWN])}{more}.")
