"""Results in words, or as JSON."""

from __future__ import annotations

import dataclasses
import json
import re
import textwrap
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from searoom._words import count_of
from searoom.runs.shell import command_line, quoted

if TYPE_CHECKING:
    from searoom.commands.evolve import RunResult
    from searoom.commands.explain import ExplainResult
    from searoom.commands.export import ExportResult
    from searoom.commands.match import MatchResult
    from searoom.commands.tune import TuneResult
    from searoom.papers.reproduce import Reproduction
    from searoom.reports.gallery import Exploration
    from searoom.reports.hardening import HardenResult
    from searoom.reports.intervals import WinRate
    from searoom.reports.standings import Standings
    from searoom.reports.summary import EarlyStop, Verdict

_MOST_IN_TITLE = 4
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def say(text: str = "", file: TextIO | None = None) -> None:
    """Print text that may hold a user's names, which must not drive the terminal."""
    print(_CONTROL_CHARACTERS.sub(lambda found: repr(found[0])[1:-1], text), file=file, flush=True)


def show_json(result: Any) -> None:
    print(json.dumps(dataclasses.asdict(result), default=str))


def show_builtins(sections: Mapping[str, Mapping[str, str]]) -> None:
    width = max(len(name) for names in sections.values() for name in names)
    for heading, names in sections.items():
        say(heading.capitalize())
        for name, about in names.items():
            say(f"  {name:{width}}  {about}")


def show_export(result: ExportResult) -> None:
    say(f"Ship it:   {result.file}")
    for label, command in {"Check it": result.command, **result.other_commands}.items():
        say(f"{label + ':':10} cd {quoted(result.file.parent)} && {command}")


def show_run(result: RunResult) -> None:
    steps = "" if result.steps is None else f" and {count_of(result.steps, 'step')}"
    scenarios = len(result.verdict.by_scenario)
    title = count_of(scenarios, "scenario") if scenarios > _MOST_IN_TITLE else result.scenario
    say(
        f"{title}: {count_of(result.games, 'game')}{steps} in "
        f"{count_of(result.generations, 'generation')} (method {result.method}, seed {result.seed})"
    )
    if result.generations == 0:
        say("The budget ended in the first generation, so nothing has evolved yet.")
    elif result.generations == 1:
        say("The budget lasted only one generation, so next to nothing has evolved yet.")
    if stop := result.verdict.early_stop:
        _show_early_stop(stop, result.run)
    _show_verdict(result.verdict)
    if explanation := result.verdict.explanation:
        _show_sentences(explanation.sentences)
    say(f"\nWatch it:  {result.run / 'replay.html'}\nCurves:    {result.run / 'report.html'}")
    if explanation and explanation.pruned:
        say(f"Pruned:    {result.run / 'pruned.json'}")


def _show_early_stop(stop: EarlyStop, run: Path) -> None:
    say(stop.note)
    say("More games may find a tactic that wins by a wider margin. To go on:")
    say(f"  {command_line('resume', run, '--games', str(stop.budget))}")


def show_explained(result: ExplainResult) -> None:
    games = count_of(result.explanation.games, "game")
    title = f"{result.player} in {result.scenario}"
    say(f"{title}: {games}, jitter {result.jitter:g}, seed {result.seed}")
    _show_sentences(result.sentences)
    say(f"\nPage:    {result.page}")
    if result.pruned:
        say(f"Pruned:  {result.pruned}")


def _show_sentences(sentences: Mapping[str, str]) -> None:
    say("\nHow it plays")
    for topic, words in sentences.items():
        say(textwrap.fill(f"{topic}: {words}", 100, initial_indent="  ", subsequent_indent="    "))


def show_resumed(result: RunResult | TuneResult | Exploration) -> None:
    from searoom.commands.tune import TuneResult
    from searoom.reports.gallery import Exploration

    if isinstance(result, Exploration):
        return show_exploration(result)
    return show_tuning(result) if isinstance(result, TuneResult) else show_run(result)


def show_tuning(result: TuneResult) -> None:
    say(f"Tuned in {count_of(result.games, 'game')}. On fresh seeds: {result.score}")
    say(f"As it began, on the same seeds: {result.untuned_score or 'no score'}")
    if result.score == result.untuned_score:
        say("It found nothing that it could tell from luck. Give it more games, or other genes.")
    elif result.gain:
        doubt = "" if result.gain.low > 0 else ". That may be luck."
        say(f"Gain, seed by seed: {result.gain}{doubt}")
    if result.failures_note:
        say(result.failures_note)
    for name, value in result.parameters.items():
        say(f"  {name} = {value:.6g}" if isinstance(value, float) else f"  {name} = {value!r}")
    say(f"Curves:  {result.run / 'report.html'}")
    if result.file:
        say(f"Tuned file:  {result.file}")


def _show_verdict(verdict: Verdict) -> None:
    is_one_champion = verdict.ancestry is not None and not verdict.ancestry.sides
    whose = "The champion's wins against these," if is_one_champion else "Wins"
    say(f"\n{whose} in {verdict.conditions} (95% interval)")
    _show_rates(verdict.win_rates.items())
    if verdict.start_note:
        say(verdict.start_note)
    if verdict.by_scenario:
        say(f"\n{verdict.scenarios_note}")
        _show_rates(verdict.worst_scenarios)
    if verdict.is_brief:
        _show_formulas(verdict.plan)
        return
    if is_one_champion:
        return  # its plan is pages of formulas, which the report shows
    if verdict.wins_as_written is not None:
        as_written = "wins" if verdict.wins_as_written else "loses"
        say(f"From the starts as written, the champion {as_written}.")
    say("\nThe plan, read from the replay's game")
    for name, words in (verdict.tactics | verdict.plan).items():
        say(f"  {name}: {words}")


def _show_rates(rates: Collection[tuple[str, WinRate]]) -> None:
    width = max(9, *(len(name) for name, _ in rates))
    for name, rate in rates:
        say(f"  {name:{width}} {rate.rate:6.1%}  ({rate.interval})")


def _show_formulas(formulas: Mapping[str, str]) -> None:
    say("\nIts formulas")
    for name, formula in formulas.items():
        say(f"  {name} =\n{textwrap.indent(formula, '    ')}")


def show_match(result: MatchResult) -> None:
    games = count_of(result.games, "game")
    say(f"{result.scenario}: {games}, jitter {result.jitter:g}, seed {result.seed}")
    if result.games > 1 and not result.games_differ:
        say("With jitter 0 these all ended exactly alike, so they count as one game.")
    for seat, side in enumerate(result.sides):
        who = f"{side} ({result.players[seat]})" if seat < len(result.players) else side
        line = f"  {who} won {result.wins[seat]:,}: {result.wins[seat] / result.games:.1%}"
        # Where every game is the same game, an interval would claim too much.
        has_interval = seat == 0 and result.games_differ
        say(line + (f" (95% interval {result.win_rate.interval})" if has_interval else ""))
    if result.draws:
        say(f"  {result.draws:,} were drawn")
    for name, means in result.means.items():
        each = (f"{side} {mean:,.2f}" for side, mean in zip(result.sides, means, strict=True))
        say(f"  mean {name.replace('_', ' ')}: {', '.join(each)}")
    if result.replay:
        say(f"Watch it:  {result.replay}")


def show_exploration(result: Exploration) -> None:
    say(f"{result.scenario}: {result.summary}")
    if result.tactics:
        fresh = f"in {result.fresh_games:,} fresh games, with jitter {result.jitter:g}"
        say(f"\nWins {fresh if result.fresh_games > 1 else 'from the starts as written'}")
    for tactic in result.tactics:
        say(f"  {tactic.win_rate:6.1%}  {tactic.player}  {tactic.name}")
    say(f"\nGallery:  {result.page}")


def show_hardening(result: HardenResult) -> None:
    say(f"{result.scenario}: {result.summary}")
    for name, judged in ("before", result.before), ("after", result.after):
        games = count_of(judged.win_rate.games, "fresh game")
        say(f"\nThe attackers' wins {name}, in {games} (95% interval)")
        _show_rates(judged.win_rates.items())
    if result.changes:
        say("\nWhat changed")
    for change in result.changes:
        say(f"  {change.name} {change.words}")
    say(f"\nScenario:  {result.file}\nPage:      {result.page}")


def show_reproduction(result: Reproduction) -> None:
    from searoom.papers.reproduce import TOO_FEW

    for claim in result.claims:
        say(f"{claim.verdict:9} {claim.claim}\n          {claim.measured}")
    if result.quick:
        say(f"\n{TOO_FEW}")
    say(f"\nFigures and data:  {result.page}")


def show_standings(result: Standings) -> None:
    games = f"{count_of(result.games, 'game')}, " if result.games else ""
    say(f"{result.scenario}: {games}jitter {result.jitter:g}, seed {result.seed}")
    if len(result.players) > 1:
        _show_table(result)
    for exploit in result.exploitability:
        say(
            f"A best response to {exploit.player}, evolved from {exploit.start} in "
            f"{count_of(exploit.games, 'game')}, "
            f"scores {exploit.score.rate:.1%} ({exploit.score.interval}) in {exploit.evidence}: "
            f"exploitability at least {exploit.at_least:.1%}"
        )
        say(f"  Watch it:  {exploit.replay}")
    if result.page:
        say(f"Page:  {result.page}")


def _show_table(result: Standings) -> None:
    order, width = result.order, max(map(len, result.players))
    if result.games_repeat:
        say("With jitter 0, games repeat. Repeats count once, or are not played at all.")
    each = count_of(result.games_each, "game")
    say(f"Each row's % of the points in {each} a pair (95% interval)\n")
    columns = "".join(f"{f'against {rank}':>16}" for rank in range(1, len(order) + 1))
    say(f"{'':{width + 3}}{'Elo':>7}{'Nash':>6}{columns}")
    for rank, row in enumerate(order, start=1):
        figures = zip(result.score[row], result.low[row], result.high[row], strict=True)
        cells = [f"{100 * s:.1f} ({100 * low:.0f}-{100 * high:.0f})" for s, low, high in figures]
        scores = "".join(f"{'' if column == row else cells[column]:>16}" for column in order)
        name, elo = result.players[row], result.ratings[row].elo
        say(f"{rank:2} {name:{width}}{elo:+7.0f}{result.nash[row]:6.0%}{scores}".rstrip())
