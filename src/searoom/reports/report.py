"""The report page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from searoom.reports import figures
from searoom.reports.benchmarks import Progression
from searoom.reports.comparison import Comparison
from searoom.reports.explanation_page import PAGE_WORDS
from searoom.reports.gene_charts import GeneCharts
from searoom.reports.importance import GeneEffects
from searoom.reports.pages import render_page
from searoom.reports.summary import Curves, RunSummary, heading


@dataclass
class TrainingChart:
    title: str
    curves: list[tuple[str, Curves]] = field(default_factory=list)  # each with its colour
    names: dict[str, list[str]] = field(default_factory=dict)  # of the runs, by colour

    def add(self, run: RunSummary, side: int, colour: str) -> None:
        self.curves.append((colour, run.curves[side]))
        self.names.setdefault(colour, []).append(run.name)


def render_report(
    runs: Sequence[RunSummary],
    comparisons: Sequence[Comparison],
    benchmarks: Mapping[int, Progression],
    links: Mapping[str, str],
    effects: GeneEffects | str | None = None,
) -> str:
    """`benchmarks` are a lone run's, by side. `links` name files beside the page.

    A lone tuning run has its genes' `effects`, or the reason why they are unknown.
    """
    variants = dict.fromkeys(run.variant for run in runs)
    by_variant = {variant: figures.colour_of(place) for place, variant in enumerate(variants)}
    # Where methods are compared, a colour means a method all through the page.
    by_run = [
        by_variant[run.variant] if len(variants) > 1 else figures.colour_of(place)
        for place, run in enumerate(runs)
    ]
    wins, fitness = TrainingChart("Wins"), dict[tuple[str, str], TrainingChart]()
    for colour, run in zip(by_run, runs, strict=True):
        if not run.generations:
            continue
        if run.has_own_wins:
            wins.add(run, 0, colour)
        for side in range(len(run.curves)):
            # Fitness has one scale only for one problem, method and side.
            title = run.fitness_title(side)
            fitness.setdefault((run.problem, title), TrainingChart(title)).add(run, side, colour)
    return render_page(
        "report.html",
        runs=runs,
        title=heading(", ".join(dict.fromkeys(run.scenario for run in runs))),
        figures=figures,
        comparisons=comparisons,
        benchmarks=benchmarks,
        wins=wins,
        fitness_charts=list(fitness.values()),
        links=links,
        explanation=runs[0].explanation if len(runs) == 1 else None,
        words=PAGE_WORDS,
        effects=effects,
        gene_charts=GeneCharts(effects.genes) if isinstance(effects, GeneEffects) else None,
        variant_colours=by_variant,
        run_colours=by_run,
    )
