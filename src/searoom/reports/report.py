"""The report page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from searoom._words import count_of
from searoom.reports import figures
from searoom.reports.benchmarks import Progression
from searoom.reports.comparison import Comparison, method_label
from searoom.reports.curves import averaged
from searoom.reports.explanation_page import PAGE_WORDS
from searoom.reports.gene_charts import GeneCharts
from searoom.reports.importance import GeneEffects
from searoom.reports.pages import render_page
from searoom.reports.summary import Curves, RunSummary, heading

# With more runs of one method than this, their own lines could not be told apart.
MOST_APART = 4


@dataclass
class TrainingChart:
    """Runs that differ only in seed and length, and have one colour, share a line."""

    title: str
    lines: dict[tuple[str, str], list[tuple[RunSummary, Curves]]] = field(default_factory=dict)

    def add(self, run: RunSummary, side: int, colour: str) -> None:
        if len(run.curves[side].games):
            self.lines.setdefault((colour, run.variant), []).append((run, run.curves[side]))

    @property
    def colours(self) -> list[str]:
        return [colour for colour, _ in self.lines]

    @property
    def curves(self) -> list[tuple[str, Curves]]:
        means = (averaged([curves for _, curves in line]) for line in self.lines.values())
        return list(zip(self.colours, means, strict=True))

    @property
    def names(self) -> list[str]:
        groups = [[run for run, _ in line] for line in self.lines.values()]
        return [_name(group, [first for first, *_ in groups]) for group in groups]


def _name(group: Sequence[RunSummary], drawn: Sequence[RunSummary]) -> str:
    first = group[0]
    if len(group) == 1:
        return first.name
    where = f" in {heading(first.scenario)}" if len({run.scenario for run in drawn}) > 1 else ""
    return f"{method_label(first, drawn)}{where}, mean of {count_of(len(group), 'run')}"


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
    is_by_variant = len(variants) > 1 or len(runs) > MOST_APART
    by_run = [
        by_variant[run.variant] if is_by_variant else figures.colour_of(place)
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
