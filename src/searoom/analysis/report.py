"""The report page."""

from collections.abc import Sequence

import jinja2
from markupsafe import Markup

from searoom.analysis.figures import colour_of, fitness_chart, win_rate_chart
from searoom.analysis.summary import RunSummary


def render_report(runs: Sequence[RunSummary], table: str, replay: str | None) -> str:
    """Return one offline page. `table` and `replay` name files beside it, to link to."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("searoom.analysis"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    has_wins = any(run.parameters is None for run in runs)
    # The charts hold no text of the user's: names stand in the page's own legend.
    return templates.get_template("report.html").render(
        runs=runs,
        title=", ".join(dict.fromkeys(run.scenario for run in runs)),
        colour_of=colour_of,
        win_rate_chart=Markup(win_rate_chart(runs)) if has_wins else None,
        fitness_charts={
            scale: Markup(fitness_chart(runs, scale))
            for scale in dict.fromkeys(run.fitness_scale for run in runs)
        },
        table=table,
        replay=replay,
    )
