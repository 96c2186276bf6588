"""Find the tree or the `micro` player that `export` is given, or say why it is neither."""

import os
from pathlib import Path

from searoom._files import PathLike, plain_name
from searoom.errors import InputError
from searoom.micro.built_in import built_in_tactics, family_of, names_a_game
from searoom.micro.family import MicroFamily
from searoom.micro.tactics import Tactics
from searoom.runs.folders import CHAMPION
from searoom.runs.outputs import Outputs
from searoom.runs.store import FILE_NAME, RunStore
from searoom.spatial.tree.loading import tree_from_dict
from searoom.spatial.tree.nodes import Tree
from searoom.training.champions import has_both_sides
from searoom.training.gene_files import SUBFOLDER, read_document

_ONLY = "Only trees and micro players can be exported."
_IMAI = (
    f"is an IMAI, which is out of scope: call it from Python, or export one of its trees. {_ONLY}"
)


def find_exportable(source: PathLike | Tree | Tactics) -> tuple[Tree | Tactics, str]:
    """Return it with a name for its file."""
    if isinstance(source, Tree):
        return source, source.name or "tree"
    if isinstance(source, Tactics):
        return source, "micro"
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"source: should be a tree, Tactics, a path or a name, not {source!r:.40}."
        )
    path = Path(source)
    if os.path.isdir(path):
        file, stem = _file_of_run(path)
        return _read(file), stem
    is_file = os.path.lexists(path) or path.suffix.lower() in (".json", ".toml")
    if isinstance(source, str) and not is_file and names_a_game(source):
        return _built_in(source), plain_name(path.name)
    if not is_file:
        raise InputError(f'"{source}" is no file, run, or built-in player such as GAME/recruit.')
    return _read(path), path.stem


def _built_in(name: str) -> Tactics:
    family = family_of(name)
    if family is not None and issubclass(family, MicroFamily):
        return built_in_tactics(name)
    is_imai = family is not None and family.name == "imai"
    raise InputError(f"{name}: {_IMAI if is_imai else f'is a player for its own game. {_ONLY}'}")


def _file_of_run(folder: Path) -> tuple[Path, str]:
    """A run stands for its champion, or for its tuned copy of a file."""
    if os.path.lexists(folder / FILE_NAME):
        with RunStore.open(folder) as store:
            metadata = store.metadata()
        if metadata.kind == "tune":
            if metadata.file is None:
                raise InputError(f"{folder}: this run tuned genes, and no file. {_ONLY}")
            return _tuned_copy(folder, metadata.file.name), Path(metadata.file.name).stem
    if not os.path.lexists(folder / CHAMPION):
        raise InputError(f"{folder}: holds no {CHAMPION}. Name a tree's or a player's file.")
    return folder / CHAMPION, folder.resolve().name


def _tuned_copy(folder: Path, name: str) -> Path:
    for copy in (f"{SUBFOLDER}/{name}", name):
        if copy.lower() != CHAMPION and Outputs(folder).is_listed(copy):
            return folder / copy
    raise InputError(f"{folder}: has no tuned copy of {name} yet. Resume the run to its end.")


def _read(path: Path) -> Tree | Tactics:
    document = read_document(path)
    keys = {plain_name(key): value for key, value in document.items()}
    if plain_name(keys.get("player")) == "micro":
        return Tactics.from_document(document, str(path))
    if plain_name(keys.get("player")) == "imai":
        raise InputError(f"{path}: {_IMAI}")
    if "tree" not in keys:
        if has_both_sides(document):
            raise InputError(f'{path}: has two "sides". Copy one to a file, and export that.')
        if "player" in keys or "game" in keys:
            raise InputError(f"{path}: is a tactic, player or scenario for its own game. {_ONLY}")
        if "genes" in keys:
            raise InputError(f"{path}: has only genes, and so no formula to write. {_ONLY}")
    return tree_from_dict(document, str(path))
