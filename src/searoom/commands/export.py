"""`searoom.export`: write a tree or a `micro` player as source code."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from searoom._files import PathLike, plain_name
from searoom.codegen.languages import LANGUAGES
from searoom.codegen.sources import Export, translate
from searoom.codegen.translator.language import Language
from searoom.codegen.trees.exporting import PARTS, TreeExport
from searoom.codegen.trees.trials import tree_vectors
from searoom.codegen.vectors import Vectors
from searoom.errors import InputError, naming, suggestion
from searoom.genes import first_values
from searoom.runs.outputs import Outputs
from searoom.spatial.movement import Moves, Wrap, lattice_of
from searoom.spatial.tree.loading import tree_from_dict
from searoom.spatial.tree.nodes import Tree
from searoom.training.gene_files import is_player, read_document

_SPELLINGS = {
    **dict.fromkeys(("c++", "cpp"), "c"),
    **dict.fromkeys(("c#", "cs"), "csharp"),
    **dict.fromkeys(("gd", "godot"), "gdscript"),
    "js": "javascript",
}


@dataclass(frozen=True)
class ExportResult:
    file: Path  # the one to ship
    runner: Path
    vectors: Path
    command: str  # that builds and runs the runner, in their folder


def export(
    source: PathLike | Tree,
    to: str,
    *,
    out: PathLike = "exported",
    name: str | None = None,
    moves: Moves = 8,
    wrap: Wrap = False,
    only: Sequence[str] = (),
) -> ExportResult:
    """Write one source file with no dependency, and beside it test vectors and their runner.

    `source` is a tree, or a tree's file. `name` names the file and its class. A tree's grid has
    these `moves` and `wrap`, and `only` keeps some of "map", "queries" and "objectives".
    """
    language = _language(to)
    stem = name or (source.name or "tree" if isinstance(source, Tree) else Path(source).stem)
    tree = source if isinstance(source, Tree) else _read(Path(source))
    with naming(stem if isinstance(source, Tree) else source):
        exported, vectors = _of_tree(tree, _checked_stem(stem), moves, wrap, only)
    sources, outputs = translate(exported, vectors, language), Outputs(Path(out), "export")
    for file, text in sources.texts.items():
        outputs.write_text(file, text)
    main, runner, numbers = (Path(out, file) for file in sources.names)
    return ExportResult(main, runner, numbers, sources.command)


def _language(word: Any) -> Language:
    name = plain_name(word) if isinstance(word, str) else ""
    if (name := _SPELLINGS.get(name, name)) not in LANGUAGES:
        raise InputError(f"to: cannot export to {word!r:.40}. {suggestion(name, LANGUAGES)}")
    return LANGUAGES[name]


def _checked_stem(stem: str) -> str:
    if not stem.isprintable() or any(one in stem for one in "/\\") or len(os.fsencode(stem)) > 200:
        raise InputError(f"name: {stem!r:.40} cannot name a file. Give another `name`.")
    return stem


def _read(path: Path) -> Tree:
    document = read_document(path)
    if is_player(document):
        raise InputError(
            f"{path}: only trees and micro players can be exported. The IMAI is out of scope: "
            "call it from Python, or export one of its trees."
        )
    return tree_from_dict(document, str(path))


def _of_tree(
    tree: Tree, stem: str, moves: Moves, wrap: Wrap, only: Sequence[str]
) -> tuple[Export, Vectors]:
    parts = [plain_name(part) for part in ([only] if isinstance(only, str) else only)]
    for part in parts:
        if part not in PARTS:
            raise InputError(f'only: there is no part "{part}". {suggestion(str(part), PARTS)}')
    source = TreeExport(
        tree, first_values(tree.genes), lattice_of((2, 2), moves, wrap), parts or PARTS
    )
    exported = source.export(stem)
    return exported, tree_vectors(source, exported)
