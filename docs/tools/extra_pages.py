"""A MkDocs hook for the pages that are not in docs/: the README, linked files and the API.

Links are written to work in the repository. Here they are pointed at each target's page.
"""

import ast
import posixpath
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
LINK = re.compile(r"(?<=\]\()[^)#:\s]+(?=[)#])")
UNSEARCHED = "---\nsearch:\n  exclude: true\n---\n"
# These names only stand for a class, whose signature and methods are what a reader wants.
CLASSES = {"searoom.envs.parallel_env": "searoom.envs.parallel.GameEnv"}


def on_files(files: Files, config: MkDocsConfig) -> Files:
    def add(address: str, text: str) -> None:
        # A file that only a link leads to need not be in the menu.
        inclusion = InclusionLevel.NOT_IN_NAV
        files.append(File.generated(config, address, content=text, inclusion=inclusion))

    waiting = {ROOT / "README.md", *DOCS.rglob("*.md")}
    done: set[Path] = set()
    while waiting:
        source = waiting.pop()
        done.add(source)
        text, targets = page_of(source)
        if page := files.get_file_from_path(address_of(source)):
            page.content_string = text
        else:
            add(address_of(source), text)
        waiting |= {one for one in targets if one.is_file() and DOCS not in one.parents} - done
    for module in next(section["API"] for section in config.nav if "API" in section):
        add(module, api_page(Path(module).stem))
    return files


def address_of(source: Path) -> str:
    if DOCS in source.parents:
        return source.relative_to(DOCS).as_posix()
    if source == ROOT / "README.md":
        return "index.md"
    return f"repository/{source.relative_to(ROOT).as_posix().removesuffix('.md')}.md"


def page_of(source: Path) -> tuple[str, set[Path]]:
    """Return a file as Markdown for the site, and the files that it links to."""
    text = source.read_text(encoding="utf-8")
    if source.suffix != ".md":
        language = {".tmx": "xml", "": "text"}.get(source.suffix, source.suffix[1:])
        title = f"# `{source.relative_to(ROOT).as_posix()}`"
        return f"{UNSEARCHED}{title}\n\n````{language}\n{text}````\n", set()
    targets = {link: (source.parent / link).resolve() for link in LINK.findall(text)}
    folder = posixpath.dirname(address_of(source)) or "."
    linked = LINK.sub(lambda link: posixpath.relpath(address_of(targets[link[0]]), folder), text)
    return linked, set(targets.values())


def api_page(module: str) -> str:
    """A package's public names are those that it imports from searoom, perhaps lazily."""
    source = ROOT.joinpath("src", *module.split("."), "__init__.py")
    tree = ast.parse(source.read_text(encoding="utf-8"))
    names = [
        f"{module}.{alias.name}"
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and str(node.module).startswith("searoom.")
        for alias in node.names
    ]
    names += [CLASSES[name] for name in names if name in CLASSES]
    entries = [f"::: {name}" for name in sorted(names, key=str.lower)]
    return "\n\n".join([f"# {module}", ast.get_docstring(tree) or "", *entries])
