"""Fill a template. Every page is one file that needs no network."""

import functools
from pathlib import Path
from typing import Any

import jinja2

from searoom._words import count_of
from searoom.arena.replay.recorder import clock_time


def render_page(template: str | Path, **values: Any) -> str:
    """`template` is the name of one of ours, or a file that may extend them."""
    if isinstance(template, Path):
        return _templates().from_string(template.read_text(encoding="utf-8")).render(**values)
    return _templates().get_template(template).render(**values)


@functools.cache
def _templates() -> jinja2.Environment:
    """It keeps each template that it has compiled."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("searoom.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters |= {"share": "{:.1%}".format, "count": "{:,}".format, "shade": _shade}
    templates.filters |= {"count_of": count_of, "rough": _rough, "clock_time": clock_time}
    templates.filters["file_name"] = lambda name: Path(name).name or name  # pages get shared
    return templates


def _rough(number: float) -> str:
    """Keep two digits, but write 120 and not 1.2e+02."""
    return f"{float(f'{number:.2g}'):g}"


def _shade(score: float) -> str:
    """Blue for a lead and orange for a loss, deeper with the margin."""
    colour = "0 114 178" if score > 0.5 else "213 94 0"
    return f"background: rgb({colour} / {abs(score - 0.5):.2f})"
