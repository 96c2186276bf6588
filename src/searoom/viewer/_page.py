"""Packs a replay, the style sheet and the browser's modules into one HTML file."""

from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from searoom.arena.replay import Replay

if TYPE_CHECKING:
    from jinja2 import Template

_WEB = Path(__file__).parent / "web"


def render_replay(replay: Replay) -> str:
    """Return a page that plays `replay` and loads nothing else. Save it as UTF-8."""
    return _template().render(replay=replay)


@cache
def _template() -> "Template":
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
    return environment.get_template("replay.html.jinja", globals={"modules": _modules()})


def _modules() -> dict[str, str]:
    """Map each module's import name to a data: URL, so real ES modules need no bundler."""
    return {
        f"viewer/{path.relative_to(_WEB).as_posix()}": "data:text/javascript;base64,"
        + b64encode(path.read_bytes()).decode("ascii")
        for path in sorted(_WEB.rglob("*.js"))
    }
