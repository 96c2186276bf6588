"""Find the tree or the `micro` player that `export` is given, or say why it is neither."""

import os
from pathlib import Path
from typing import NamedTuple

from searoom._files import PathLike, plain_name
from searoom.errors import InputError
from searoom.genes import AnyGene
from searoom.micro.built_in import built_in_tactics, family_of, names_a_game
from searoom.micro.family import MicroFamily
from searoom.micro.tactics import Tactics
from searoom.runs.folders import CHAMPION
from searoom.spatial.tree.loading import tree_from_dict
from searoom.spatial.tree.nodes import Tree
from searoom.training.champions import has_both_sides
from searoom.training.gene_files import file_meant_by, genes_in, read_document

_ONLY = "Only trees and micro players can be exported."
_IMAI = (
    f"is an IMAI, which is out of scope: call it from Python, or export one of its trees. {_ONLY}"
)


class Exportable(NamedTuple):
    subject: Tree | Tactics
    stem: str  # for its file
    genes: tuple[AnyGene, ...] = ()  # of a tree's file, which may list the game's own too


def find_exportable(source: PathLike | Tree | Tactics) -> Exportable:
    if isinstance(source, Tree):
        return Exportable(source, source.name or "tree", source.genes)
    if isinstance(source, Tactics):
        return Exportable(source, "micro")
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"source: should be a tree, Tactics, a path or a name, not {source!r:.40}."
        )
    path = Path(source)
    if os.path.isdir(path):
        file = file_meant_by(path)
        return _read(file, path.resolve().name if file == path / CHAMPION else file.stem)
    is_file = os.path.lexists(path) or path.suffix.lower() in (".json", ".toml")
    if isinstance(source, str) and not is_file and names_a_game(source):
        return Exportable(_built_in(source), plain_name(path.name))
    if not is_file:
        raise InputError(f'"{source}" is no file, run, or built-in player such as GAME/recruit.')
    file = file_meant_by(path)
    return _read(file, file.stem)


def _built_in(name: str) -> Tactics:
    family = family_of(name)
    if family is not None and issubclass(family, MicroFamily):
        return built_in_tactics(name)
    is_imai = family is not None and family.name == "imai"
    raise InputError(f"{name}: {_IMAI if is_imai else f'is a player for its own game. {_ONLY}'}")


def _read(path: Path, stem: str) -> Exportable:
    document = read_document(path)
    keys = {plain_name(key): value for key, value in document.items()}
    if plain_name(keys.get("player")) == "micro":
        return Exportable(Tactics.from_document(document, str(path)), stem)
    if plain_name(keys.get("player")) == "imai":
        raise InputError(f"{path}: {_IMAI}")
    if "tree" not in keys:
        if has_both_sides(document):
            raise InputError(f'{path}: has two "sides". Copy one to a file, and export that.')
        if "player" in keys or "game" in keys:
            raise InputError(f"{path}: is a tactic, player or scenario for its own game. {_ONLY}")
        if "genes" in keys:
            raise InputError(f"{path}: has only genes, and so no formula to write. {_ONLY}")
    return Exportable(tree_from_dict(document, str(path)), stem, genes_in(document, str(path)))
