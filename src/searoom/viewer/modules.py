"""Packs the browser's modules into an import map, so that real ES modules need no bundler."""

import re
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path

WEB = Path(__file__).parent / "web"
# Types and their notes are a third of the modules' text, and a page has no use for them.
_JSDOC = re.compile(rb"/\*\*.*?\*/", re.DOTALL)
_IMPORT = re.compile(rb'^import [^;"]*"([^"]+)";', re.MULTILINE)


def packed_modules(entry: str, folders: Mapping[str, Path]) -> dict[str, str]:
    """Map each module that `entry` needs to a data: URL. `folders` is by a name's first part."""
    sources: dict[str, bytes] = {}
    wanted = [entry]
    while wanted:
        name = wanted.pop()
        if name not in sources:
            folder, _, path = name.partition("/")
            sources[name] = _JSDOC.sub(b"", (folders[folder] / path).read_bytes())
            wanted += [found.decode() for found in _IMPORT.findall(sources[name])]
    return {name: _data_url(name, source) for name, source in sorted(sources.items())}


def _data_url(name: str, source: bytes) -> str:
    """A stack trace then shows the name, and not the whole URL."""
    named = source + f"//# sourceURL={name}".encode()
    return "data:text/javascript;base64," + b64encode(named).decode("ascii")
