"""Build and run exported code, with warnings as errors."""

import os
import shutil
import subprocess

from searoom.codegen.languages import LANGUAGES
from searoom.codegen.sources import translate
from searoom.codegen.trees.exporting import PARTS, TreeExport
from searoom.codegen.trees.trials import tree_vectors
from searoom.spatial.movement import lattice_of

from support import lacking

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]
SANITISERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
# The search for leaks takes seconds on some processors. A test counts allocations instead.
NO_LEAK_SEARCH = {"ASAN_OPTIONS": "detect_leaks=0"}
GODOT_PROJECT = "[debug]\ngdscript/warnings/treat_warnings_as_errors=true\n"


def run(folder, *command, timeout=120):
    if not shutil.which(command[0]) and "/" not in command[0]:
        lacking(f"{command[0]} is missing.")
    return subprocess.run(
        command,
        cwd=folder,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=timeout,
        env=os.environ | NO_LEAK_SEARCH,
    )


def succeed(folder, *command):
    done = run(folder, *command)
    assert done.returncode == 0, (done.stdout + done.stderr)[-3000:]
    return done.stdout


def runner_command(folder, language, names, options=()):
    """Build the runner, and return the command that starts it."""
    if language == "c":
        succeed(folder, "gcc", "-std=c99", *WARNINGS, *options, names.runner, "-o", "check", "-lm")
        return ["./check"]
    if language == "csharp":
        strict = "-langversion:7.2", "-warn:4", "-warnaserror", "-optimize", "-out:check.exe"
        succeed(folder, "mcs", *strict, names.export, names.runner)
        return ["mono", "check.exe"]
    if language == "gdscript":
        (folder / "project.godot").write_text(GODOT_PROJECT)
        return ["godot3-server", "-s", names.runner]
    return ["node", f"./{names.runner}"]


def of_tree(tree, moves=8, wrap=False, parts=PARTS, seed=0, games=2, name="made"):
    """Return a tree's export and its test vectors."""
    source = TreeExport(tree, tree.genes, lattice_of((2, 2), moves, wrap), parts)
    export = source.export(name)
    return export, tree_vectors(source, export, seed, games)


def write(folder, export, vectors, language):
    sources = translate(export, vectors, LANGUAGES[language])
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in sources.texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return sources.names


def check(folder, export, vectors, language, options=()):
    """Fail unless every line of the vectors agrees."""
    names = write(folder, export, vectors, language)
    done = run(folder, *runner_command(folder, language, names, options))
    lines = len(vectors.text().splitlines())
    # Godot ends with 0 if it cannot parse the runner, and goes on after an error.
    is_right = f"{lines} of the {lines} lines" in done.stdout and "SCRIPT ERROR" not in done.stderr
    assert (done.returncode, is_right) == (0, True), (done.stdout + done.stderr)[-3000:]
    return names
