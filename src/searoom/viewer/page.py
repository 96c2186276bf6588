"""Packs a replay, its style sheets and the browser's modules into one HTML file."""

import re
from base64 import b64encode
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from searoom.arena.replay import Replay

if TYPE_CHECKING:
    from jinja2 import Template

_WEB = Path(__file__).parent / "web"
# Types and their notes are a third of the modules' text, and a page has no use for them.
_JSDOC = re.compile(rb"/\*\*.*?\*/", re.DOTALL)
_IMPORT = re.compile(rb'^import [^;"]*"viewer/([^"]+)";', re.MULTILINE)


def render_replay(replay: Replay) -> str:
    """Return a page that plays `replay` and loads nothing else. Save it as UTF-8.

    A page shows one layer. Of a replay that has both, it shows the choices and not the plans.
    """
    if replay.plans and not replay.choices:
        return _template("plans", "plans/main.js").render(replay=replay)
    folder = "choices" if replay.choices else "battle"
    entry = f"level/{folder}.js" if replay.goal else f"{folder}/main.js"
    return _template(folder, entry).render(replay=replace(replay, plans=None))


@cache
def _template(folder: str, entry: str) -> "Template":
    import jinja2  # Slow to import, and most commands draw no page.

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_WEB), autoescape=True, undefined=jinja2.StrictUndefined
    )
    # `vars` lets the encoder walk the dataclasses in place, with no copy of their tracks.
    environment.policies["json.dumps_kwargs"] = {
        "default": vars,
        "separators": (",", ":"),
        "allow_nan": False,
    }
    environment.globals.update(folder=folder, entry=entry, modules=_modules(entry))
    return environment.get_template(f"{folder}/page.html.jinja")


def _modules(entry: str) -> dict[str, str]:
    """Map each module that `entry` needs to a data: URL, so real ES modules need no bundler."""
    sources: dict[str, bytes] = {}
    wanted = [entry]
    while wanted:
        name = wanted.pop()
        if name not in sources:
            sources[name] = _JSDOC.sub(b"", (_WEB / name).read_bytes())
            wanted += [found.decode() for found in _IMPORT.findall(sources[name])]
    return {
        f"viewer/{name}": "data:text/javascript;base64," + b64encode(source).decode("ascii")
        for name, source in sorted(sources.items())
    }
