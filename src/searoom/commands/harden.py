"""`searoom harden`: place a defence against attackers who adapt, and judge it before and after."""

import contextlib
import dataclasses
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from searoom._files import PathLike, read_text
from searoom._numbers import whole_number
from searoom.arena.game import Game, check_playable
from searoom.arena.placements import Hardenable, Placements
from searoom.arena.registry import ScenarioLike, open_scenario, scenario_file
from searoom.arena.replay import Replay
from searoom.commands.evolve import evolve, full_budget
from searoom.errors import InputError, naming
from searoom.reports.hardening import (
    FRESH,
    OTHER,
    OWN,
    HardenResult,
    Judgement,
    conclusion,
    render_hardening,
)
from searoom.runs.outputs import Outputs
from searoom.runs.processes import check_not_fetching
from searoom.runs.progress import Listener, listening
from searoom.runs.shell import command_line
from searoom.runs.workers import worker_count
from searoom.training.arguments import MAX_GAMES, checked_seed
from searoom.training.game_runs import run_subject
from searoom.training.hardening.folder import (
    AFTER,
    BEFORE,
    HARDENED,
    OWN_TACTIC,
    PAGE,
    claimed_folder,
)
from searoom.training.hardening.scenario_file import edited
from searoom.training.hardening.search import Candidate, DoubleOracle
from searoom.training.match_runner import open_workers
from searoom.training.players import PlayerSpec, find_player
from searoom.training.replaying import numbered_replay
from searoom.training.series import Series, outcomes_of, play_series
from searoom.viewer import render_replay

# The search's default budget is this many of `evolve`'s. A judge has as small a share of any less.
TIMES_EVOLVE = 3
LEAST_GAMES = 1000


def harden(
    scenario: ScenarioLike,
    *,
    games: int | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    workers: int | None = None,
    progress: Listener | bool = True,
) -> HardenResult:
    """Search for about `games` games, and write the hardened scenario to the folder `out`.

    The scenario's `[harden]` table says what may change. An exception from `progress` stops the
    work, and leaves the best placement so far in the folder.

    `hardened.toml` keeps your comments, writes out what came from other files, and lists added
    boats in `move`. A folder that holds a run, or a finished `harden`, is refused. What an
    unfinished one left is moved to `unfinished/` in it.

    Each defence is judged by the attacker that wins most fresh games against it, whom `before.html`
    or `after.html` replays. The attackers are every built-in player; a fresh `evolve`, which has
    your `seed`, at most 300,000 games, and nothing from the search; and `own-tactic.json`, the
    search's own best attack on the new placement. Unless boats were added, each of these tactics
    plays both defences.
    """
    check_not_fetching()
    game, seed, workers = open_scenario(scenario), checked_seed(seed), worker_count(workers)
    placements, full = placements_of(game), full_budget(game)
    games = TIMES_EVOLVE * full if games is None else games
    games = whole_number("games", games, LEAST_GAMES, MAX_GAMES)
    text = read_text(source) if (source := scenario_file(scenario)) else ""
    subject = run_subject(scenario, game)
    with claimed_folder(out, subject, source) as folder, listening(progress) as tell:
        outputs, file = Outputs(folder), folder / HARDENED
        search = DoubleOracle(placements, games, seed, workers, tell)
        with _if_stopped(file, "The best placement so far"):
            best = _search(search, placements, text, outputs)
        with _if_stopped(file, "The search had finished, and its placement"):
            judge = _Judge(outputs, min(games // TIMES_EVOLVE, full), seed, workers, tell)
            return _publish(game, placements, best, search.games, judge)


def placements_of(game: Game) -> Placements[Any]:
    """Raise an InputError if the game cannot be hardened."""
    if not isinstance(game, Hardenable):
        raise InputError(
            f'"{game.name}" is of the game {game.info.name}, which has no defence to place. '
            "To find a player's weakness, use `searoom tournament --exploit`."
        )
    with naming(f'"{game.name}"'):
        placements = game.placements()
    check_playable([game], game.info.default_jitter)
    return placements


@contextlib.contextmanager
def _if_stopped(file: Path, what: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt as stop:
        # A judge's advice to resume would finish that run alone.
        advice = (
            f"{what} is in {file}, and has not been judged. Repeat the command to begin again, or "
            f"search on from there with: {command_line('harden', file)}"
        )
        stop.__notes__ = [advice if file.exists() else "No placement had been tried yet."]
        raise


def _search(
    search: DoubleOracle, placements: Placements[Any], text: str, outputs: Outputs
) -> Candidate:
    """Keep the file up with the best placement, so that even a kill loses little."""
    written, saved = tomllib.loads(text), None
    for best in search.leaders():
        if best.placement != saved:
            outputs.write_text(HARDENED, edited(text, *placements.tables(best.placement, written)))
            saved = best.placement
    return best


@dataclasses.dataclass(frozen=True)
class _Judge:
    """The search draws on other streams of the seed, so it shares no game with the judge."""

    outputs: Outputs
    games: int
    seed: int
    workers: int
    tell: Listener

    def evolved(self, name: str, game: Game) -> PlayerSpec:
        run = evolve(
            game,
            games=self.games,
            seed=self.seed,
            out=self.outputs.folder / name,
            workers=self.workers,
            progress=lambda at: self.tell(dataclasses.replace(at, note=f"{name}: {at.note}")),
        )
        return find_player(game, run.run)

    def judge(
        self, name: str, game: Game, tactics: Mapping[str, PlayerSpec]
    ) -> tuple[Judgement, Replay]:
        """A leak counts whoever finds it, so `tactics` are joined by every built-in player."""
        attackers = {**tactics, **{one: PlayerSpec(one) for one in game.info.built_in_players}}
        terms = game.info.fresh_games, self.seed, game.info.default_jitter
        several = [Series.of([game], [player], [0], terms) for player in attackers.values()]
        with open_workers(self.workers, None, game) as pool:
            played = play_series(several, pool, self.tell, f"{name}: trying every attacker")
            ranked = sorted(zip(attackers, played, strict=True), key=lambda one: -one[1].ends[0])
            attacker, best = ranked[0]
            # With no win, it is the first game.
            first_win = int((outcomes_of(best.series, pool)["winner"] == 0).argmax())
        replay, folder = numbered_replay(best, first_win), self.outputs.folder
        self.outputs.write_text(f"{name}.html", render_replay(replay))
        judgement = Judgement(
            run=folder / name,
            attacker=attacker,
            win_rate=best.win_rate,
            win_rates={one: stats.win_rate for one, stats in ranked},
            replay=folder / f"{name}.html",
            tactics=replay.plans.named if replay.plans else {},
        )
        return judgement, replay


def _publish(
    game: Game, placements: Placements[Any], best: Candidate, games: int, judge: _Judge
) -> HardenResult:
    """What is judged is the file, as any command would read it."""
    outputs, folder = judge.outputs, judge.outputs.folder
    hardened, changes = open_scenario(folder / HARDENED), placements.changes(best.placement)
    outputs.write_json(OWN_TACTIC, hardened.family.document(best.tactic, 0))
    new = {FRESH: judge.evolved(AFTER, hardened), OWN: find_player(hardened, folder / OWN_TACTIC)}
    old = {FRESH: judge.evolved(BEFORE, game)}
    if all(change.was_at for change in changes):  # a tactic fits only one number of defenders
        old, new = old | {OWN: new[OWN], OTHER: new[FRESH]}, new | {OTHER: old[FRESH]}
    after, after_replay = judge.judge(AFTER, hardened, new)
    before, before_replay = judge.judge(BEFORE, game, old)
    forced = placements.changes(placements.start)
    displaced = [change.name for change in forced if change.was_at not in (None, change.at)]
    is_better, summary = conclusion(before, after, bool(changes), displaced)
    result = HardenResult(
        run=folder,
        file=folder / HARDENED,
        page=folder / PAGE,
        scenario=game.name,
        seed=judge.seed,
        games=games,
        judge_games=judge.games,
        changes=changes,
        before=before,
        after=after,
        own_tactic=folder / OWN_TACTIC,
        is_better=is_better,
        summary=summary,
    )
    charts = {
        BEFORE: _charts(placements, None, before_replay),
        AFTER: _charts(placements, best.placement, after_replay),
    }
    outputs.write_text(PAGE, render_hardening(result, charts))
    return result


def _charts(placements: Placements[Any], placement: Any, replay: Replay) -> list[str]:
    from searoom.reports.figures import as_svg  # Matplotlib is slow to import.

    return [as_svg(placements.placement_chart(placement)), as_svg(placements.game_chart(replay))]
