"""The file that `tune` is given: its genes, and a copy of it with their tuned values.

If the file's name is taken in the run's folder, as `champion.json` is, the copy goes in `tuned/`.
"""

import dataclasses
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from searoom._files import PathLike, Versioned, plain_name, read_json, read_text, read_toml
from searoom.errors import InputError, naming
from searoom.genes import AnyGene, Gene, read_genes
from searoom.runs.folders import CHAMPION
from searoom.runs.metadata import StoredFile
from searoom.runs.outputs import HASHES, Outputs
from searoom.runs.store import FILE_NAME, RunStore

# Holds the copy where its name is taken in the run's folder.
SUBFOLDER = "tuned"
_KINDS = "a tree, a micro or IMAI player, or a file with only [genes]"


class GenesFile(Versioned):
    genes: dict[str, Any]


def read_gene_file(file: PathLike) -> tuple[tuple[AnyGene, ...], StoredFile]:
    """Return the genes, whose defaults are a player's values."""
    path = file_meant_by(Path(file))
    genes = genes_in(read_document(path), str(path))
    if not genes:
        raise InputError(f"{path}: has no genes to tune.")
    return genes, StoredFile(name=path.name, text=read_text(path))


def file_meant_by(path: Path) -> Path:
    """A run stands for its champion. A tuning run's holds only values, so its copy stands in."""
    folder = path.parent if path.name == CHAMPION else path
    if os.path.lexists(folder / FILE_NAME):
        with RunStore.open(folder) as store:
            metadata = store.metadata()
        if metadata.kind == "tune":
            return _tuned_copy(folder, metadata.file)
    if os.path.isdir(path) and not os.path.lexists(path / CHAMPION):
        raise InputError(f"{path}: holds no {CHAMPION}. Name a tree's or a player's file.")
    return path / CHAMPION if os.path.isdir(path) else path


def _tuned_copy(folder: Path, file: StoredFile | None) -> Path:
    if file is None:
        raise InputError(f"{folder}: this run tuned genes, and no file. Name {_KINDS}.")
    for copy in (f"{SUBFOLDER}/{file.name}", file.name):
        if copy.lower() != CHAMPION and Outputs(folder).is_listed(copy):
            return folder / copy
    raise InputError(f"{folder}: has no tuned copy of {file.name} yet. Resume the run to its end.")


def read_document(path: Path) -> dict[str, Any]:
    if path.suffix.lower() not in (".json", ".toml"):
        raise InputError(f"{path}: should be a .toml or .json file: {_KINDS}.")
    return read_json(path) if path.suffix.lower() == ".json" else read_toml(path)


def genes_in(document: Mapping[str, Any], source: str) -> tuple[AnyGene, ...]:
    if _key(document, "genes") not in document and _key(document, "tree") not in document:
        raise InputError(f"{source}: should be {_KINDS}.")
    if is_player(document):
        return _players_genes(document, source)
    if _key(document, "tree") in document:
        from searoom.spatial.tree.loading import tree_from_dict

        tree_from_dict(document, source)
    else:
        _check_has_ranges(document[_key(document, "genes")], source)
        GenesFile.checked(document, source)
    with naming(source):
        return read_genes(document.get(_key(document, "genes"), {}))


def _check_has_ranges(genes: Any, source: str) -> None:
    for name, entry in genes.items() if isinstance(genes, Mapping) else ():
        if not isinstance(entry, Mapping):
            raise InputError(
                f"{source}: gene {name!r:.60}: should be a table, such as {{ low = 0, high = 9 }} "
                'or { options = ["a", "b"] }. If this is a player, it lacks its key "player".'
            )


def is_player(document: Mapping[str, Any]) -> bool:
    return _key(document, "player") in document


def _players_genes(document: Mapping[str, Any], source: str) -> tuple[Gene, ...]:
    """The families load only here, since they bring the compiler with them."""
    family, given = document[_key(document, "player")], document.get(_key(document, "genes"), {})
    if plain_name(family) == "micro":
        from searoom.micro.tactics import Tactics
        from searoom.micro.trees import GENES

        values, named = Tactics.from_document(document, source).genes, set(map(_spelt, given))
        genes = [gene for gene in GENES if _spelt(gene.name) in named]
    elif plain_name(family) == "imai":
        from searoom.imai.genome import ALL_GENES, KNOWN_GENES, Genome

        values, named = Genome.from_document(document, source).values, set(map(_spelt, given))
        genes = [gene for gene in KNOWN_GENES if gene in ALL_GENES or _spelt(gene.name) in named]
    else:
        raise InputError(f"{source}: a {family!r:.40} player cannot be tuned. Give {_KINDS}.")
    return tuple(dataclasses.replace(gene, default=values[gene.name]) for gene in genes)


def write_tuned_copy(folder: Path, file: StoredFile, parameters: Mapping[str, Any]) -> Path:
    """A TOML file keeps its comments and layout."""
    outputs, name = Outputs(folder), file.name
    is_users = os.path.lexists(folder / name) and not outputs.is_listed(name)
    if name.lower() in (CHAMPION, HASHES) or is_users or outputs.is_listed(f"{SUBFOLDER}/{name}"):
        name = f"{SUBFOLDER}/{name}"
    is_json = name.lower().endswith(".json")
    document = json.loads(file.text) if is_json else tomlkit.parse(file.text)
    genes = document[_key(document, "genes")]
    spellings = {_spelt(key): key for key in genes}
    for gene, value in parameters.items():
        if is_player(document):
            genes[spellings.get(_spelt(gene), gene)] = value
        else:
            genes[gene][_key(genes[gene], "default")] = value
    if is_json:
        outputs.write_json(name, document)
    else:
        outputs.write_text(name, tomlkit.dumps(document))
    return folder / name


def _key(table: Mapping[str, Any], name: str) -> str:
    """Return the key as the table spells it, since files may have capitals."""
    return next((key for key in table if plain_name(key) == name), name)


def _spelt(gene: str) -> str:
    return str(plain_name(gene)).replace("_", " ")
