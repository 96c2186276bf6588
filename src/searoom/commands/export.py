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
from searoom.commands._exportables import find_exportable
from searoom.errors import InputError, naming, suggestion
from searoom.genes import AnyGene
from searoom.micro.export.exporting import PlayerExport
from searoom.micro.export.trials import player_vectors
from searoom.micro.tactics import Tactics
from searoom.runs.outputs import Outputs
from searoom.spatial.movement import Moves, Wrap, lattice_of
from searoom.spatial.tree.nodes import Tree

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
    other_commands: dict[str, str]  # the same for other tools, such as "Godot 3"


def export(
    source: PathLike | Tree | Tactics,
    to: str,
    *,
    out: PathLike = "exported",
    name: str | None = None,
    moves: Moves = 8,
    wrap: Wrap = False,
    only: Sequence[str] = (),
) -> ExportResult:
    """Write one source file with no dependency, and beside it test vectors and their runner.

    `source` is a tree, `Tactics`, a file of either, a run's folder, or a built-in `micro` player
    as `GAME/NAME`. `name` names the file and its class. A tree's grid has these `moves` and
    `wrap`, and `only` keeps some of "map", "queries" and "objectives".

    A file in `out` that you edited is kept, as `NAME.kept.EXT`. Names are spelt as the language
    needs: `max health` becomes `max_health` or `MaxHealth`, and a reserved word gets a suffix.

    An exported tree has all its file's genes, each at its default or else the middle of its range.
    It allocates only for more entities, queries or remembering sides than ever before. In C and C#,
    its words are numbered from 1, and its integers stay as they are. Its objectives leave out
    blocked cells, and each has `row`, `column`, `x`, `y` and `raw_benefit`.

    In JavaScript's plain world, `origin` is `[x, y]`, and `neutral` lists the sides that are
    nobody's friend or foe. An attribute that an entity lacks is 0. `terrain`, and each of `inputs`
    by name, is a map as rows or as cells. In `terrain`, `false`, 0 and `Infinity` are blocked, and
    any other number is a cost.

    The runner fails unless every value agrees within 10⁻⁹, or within a billionth of a value over 1.
    It can name a line although nothing is wrong, since sums are taken in another order than in
    Python. Two values that are equal but for rounding may then compare the other way, and terms of
    10⁷ or more that cancel may leave more than 10⁻⁹.

    On an open grid, an exported player with `setField(-0.5, -0.5, columns - 0.5, rows - 0.5, 1)`
    makes the choices of `Micro`, where no two scores are within rounding of each other.
    """
    language = _language(to)
    subject, stem, genes = find_exportable(source)
    with naming(name or stem if isinstance(source, Tree | Tactics) else source):
        stem = _checked_stem(name or stem)
        if isinstance(subject, Tree):
            exported, vectors = _of_tree(subject, genes, stem, moves, wrap, only)
        else:
            given = {"moves": str(moves) != "8", "wrap": wrap is not False, "only": bool(only)}
            exported, vectors = _of_player(subject, stem, given)
    sources, outputs = translate(exported, vectors, language), Outputs(Path(out), "export")
    for file, text in sources.texts.items():
        outputs.write_text(file, text)
    main, runner, numbers = (Path(out, file) for file in sources.names)
    return ExportResult(main, runner, numbers, sources.command, sources.other_commands)


def _language(word: Any) -> Language:
    name = plain_name(word) if isinstance(word, str) else ""
    if (name := _SPELLINGS.get(name, name)) not in LANGUAGES:
        raise InputError(f"to: cannot export to {word!r:.40}. {suggestion(name, LANGUAGES)}")
    return LANGUAGES[name]


def _checked_stem(stem: str) -> str:
    if not stem.isprintable() or any(one in stem for one in "/\\") or len(os.fsencode(stem)) > 200:
        raise InputError(f"name: {stem!r:.40} cannot name a file. Give another `name`.")
    return stem


def _of_player(tactics: Tactics, stem: str, for_trees: dict[str, bool]) -> tuple[Export, Vectors]:
    for option in (option for option, is_given in for_trees.items() if is_given):
        raise InputError(f"{option}: is for trees. A micro player has no grid, and goes whole.")
    player = PlayerExport(tactics)
    return player.export(stem), player_vectors(player)


def _of_tree(
    tree: Tree, genes: Sequence[AnyGene], stem: str, moves: Moves, wrap: Wrap, only: Sequence[str]
) -> tuple[Export, Vectors]:
    parts = [plain_name(part) for part in ([only] if isinstance(only, str) else only)]
    for part in parts:
        if part not in PARTS:
            raise InputError(f'only: there is no part "{part}". {suggestion(str(part), PARTS)}')
    source = TreeExport(tree, genes, lattice_of((2, 2), moves, wrap), parts or PARTS)
    exported = source.export(stem)
    with naming("in the random worlds and genes of its test vectors"):
        return exported, tree_vectors(source, exported)
