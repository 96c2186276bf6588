"""The report page."""

import collections
from collections.abc import Mapping, Sequence

from searoom.analysis import figures
from searoom.analysis.benchmarks import Progression
from searoom.analysis.comparison import comparisons
from searoom.analysis.pages import render_page
from searoom.analysis.summary import Curves, RunSummary


def render_report(
    runs: Sequence[RunSummary], benchmarks: Mapping[int, Progression], links: Mapping[str, str]
) -> str:
    """`benchmarks` are a lone run's, by side. `links` name files beside the page."""
    by_scale = collections.defaultdict[str, dict[int, Curves]](dict)
    for place, run in enumerate(runs):
        for side, curves in enumerate(run.curves):
            by_scale[run.fitness_scale(side)][place] = curves
    alone = {n: run.curves[0] for n, run in enumerate(runs) if run.has_own_wins}
    return render_page(
        "report.html",
        runs=runs,
        title=", ".join(dict.fromkeys(run.scenario for run in runs)),
        figures=figures,
        comparisons=comparisons(runs),
        benchmarks=benchmarks,
        win_curves=alone,
        fitness_curves=by_scale,
        links=links,
    )
