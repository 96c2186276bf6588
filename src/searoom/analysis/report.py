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
    variants = dict.fromkeys(run.variant for run in runs)
    by_variant = {variant: figures.colour_of(place) for place, variant in enumerate(variants)}
    # Where methods are compared, a colour means a method all through the page.
    by_run = [
        by_variant[run.variant] if len(variants) > 1 else figures.colour_of(place)
        for place, run in enumerate(runs)
    ]
    by_scale = collections.defaultdict[str, list[tuple[str, Curves]]](list)
    for colour, run in zip(by_run, runs, strict=True):
        for side, curves in enumerate(run.curves):
            by_scale[run.fitness_scale(side)].append((colour, curves))
    alone = [
        (colour, run.curves[0])
        for colour, run in zip(by_run, runs, strict=True)
        if run.has_own_wins
    ]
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
        variant_colours=by_variant,
        run_colours=by_run,
    )
