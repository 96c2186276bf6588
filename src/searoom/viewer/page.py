"""Packs a replay, its style sheets and the browser's modules into one HTML file."""

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from searoom.arena.replay import Replay
from searoom.viewer.modules import WEB, packed_modules

if TYPE_CHECKING:
    from jinja2 import Template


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
        loader=jinja2.FileSystemLoader(WEB), autoescape=True, undefined=jinja2.StrictUndefined
    )
    # `vars` lets the encoder walk the dataclasses in place, with no copy of their tracks.
    environment.policies["json.dumps_kwargs"] = {
        "default": vars,
        "separators": (",", ":"),
        "allow_nan": False,
    }
    modules = packed_modules(f"viewer/{entry}", {"viewer": WEB})
    environment.globals.update(folder=folder, entry=entry, modules=modules)
    return environment.get_template(f"{folder}/page.html.jinja")
