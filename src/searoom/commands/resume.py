"""`searoom resume`."""

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from searoom._files import PathLike
from searoom.arena.game import Game
from searoom.commands.evolve import Experiment, RunResult
from searoom.commands.explore import Explorer
from searoom.commands.tune import TuneResult, resume_tuning
from searoom.errors import InputError
from searoom.reports.gallery import Exploration
from searoom.runs.processes import check_not_fetching
from searoom.runs.progress import Listener
from searoom.runs.shell import command_line
from searoom.runs.store import RunStore
from searoom.training.arguments import MAX_GAMES, checked_games, checked_seconds, checked_timeout
from searoom.training.game_runs import stored_games
from searoom.training.match_runner import open_workers
from searoom.training.methods import OwnMethod
from searoom.training.players import PlayerLike
from searoom.training.program import Program
from searoom.training.resumed_code import PLACEHOLDER, check_rivals, gather_code, given_rivals
from searoom.training.scoring import Score
from searoom.training.trainer import OutdatedRunError


def resume(
    run: PathLike,
    *,
    games: int | None = None,
    minutes: float | None = None,
    timeout: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Listener | bool = True,
    score: Score | Program | str | None = None,
    method: OwnMethod | str | None = None,
    against: Sequence[PlayerLike] | None = None,
    game: Game | type[Game] | str | None = None,
) -> RunResult | TuneResult | Exploration:
    """Finish an interrupted run of `evolve`, `explore` or `tune`, or extend one to `games` games.

    Your own code is imported only if you began the run with it, from a file in the current folder.
    Otherwise give `score`, `method`, `against` or `game`: the object, or `module:object`.
    A run of `tune` also takes `minutes` more to search for, and a new `timeout`.

    Code that you name is remembered. searoom knows your runs by signing them with a secret, which
    is kept in your data folder, or in `SEAROOM_DATA_DIR` if that is set.
    """
    check_not_fetching()
    with RunStore.open(Path(run), write=True) as store:
        metadata = store.metadata()
        budget = metadata.budget if games is None else checked_games(games)
        if games is not None and budget < metadata.games:
            raise InputError(
                f"games: {store.folder} has played {metadata.games:,} already. "
                f"--games is the total, so give more than that."
            )
        store.update(budget=max(budget, metadata.games))
        if games is not None and metadata.may_stop_early and games > metadata.games:
            store.update(may_stop_early=False, early_stop=None)
        role = "command" if isinstance(score, Program) else "score"
        for_tuning = {role: score, "minutes": minutes, "timeout": timeout}
        _refuse(store, {"against": against} if metadata.kind == "tune" else for_tuning)
        _change_limits(store, games, minutes, timeout)
        if metadata.program is not None and score is None and metadata.code.get("score") is None:
            raise InputError(_how_to_give_command(store, games, minutes))
        named = {"score": score, "method": method, "game": game}
        given = {role: code for role, code in named.items() if code is not None}
        rivals_code, other_rivals = ({}, {}) if against is None else given_rivals(store, against)
        code = gather_code(store, given | rivals_code, games)
        if metadata.kind == "tune":
            _say_what_is_stored(store.folder, "genes")
            return resume_tuning(store, code, workers, scheduler, progress)
        scenarios = stored_games(store, code.get("game"))
        check_rivals(store, scenarios[0], other_rivals)
        try:
            _check_rules(store, scenarios[0])
            _say_what_is_stored(store.folder, "scenario")
            kind = Explorer if metadata.kind == "explore" else Experiment
            search = kind.stored(store, scenarios, code)
            with open_workers(workers, scheduler, scenarios[0], search.rivals) as pool:
                return search.carry_on(store, pool, progress)
        except OutdatedRunError as error:
            command = _carrying_on(store, scenarios[0])
            raise InputError(f"{error} To carry on from its champion:\n  {command}") from None


def _refuse(store: RunStore, arguments: Mapping[str, Any]) -> None:
    for name in (name for name, value in arguments.items() if value is not None):
        kind = store.metadata().kind
        raise InputError(f"{name}: {store.folder} is a run of `{kind}`, which takes none.")


def _change_limits(
    store: RunStore, games: int | None, minutes: float | None, timeout: float | None
) -> None:
    """A new budget replaces the time that was left. Minutes alone extend a finished run."""
    metadata = store.metadata()
    if timeout is not None:
        store.update(timeout=checked_timeout(timeout))
    if minutes is not None:
        store.update(seconds_left=checked_seconds(minutes))
        if games is None and metadata.budget == metadata.games:
            store.update(budget=MAX_GAMES)
    elif games is not None and metadata.seconds_left is not None:
        store.update(seconds_left=None)


def _how_to_give_command(store: RunStore, games: int | None, minutes: float | None) -> str:
    given = {"--games": games, "--minutes": minutes}
    words = [word for key, value in given.items() if value for word in (key, str(value))]
    return (
        f"{store.folder}: tunes the program {store.metadata().program!r:.60}. A run never holds "
        f"its command, so give that again:\n"
        f"  {command_line('resume', store.folder, *words, '--', 'COMMAND')}\n"
        "In Python, call searoom.resume(run, score=searoom.Program([...]))."
    )


def _check_rules(store: RunStore, game: Game) -> None:
    then, now = store.metadata().rules, game.info.rules_version
    if then != now:
        raise OutdatedRunError(
            f"{store.folder}: was played under version {then} of the rules, and the game now has "
            f"version {now}. Its champion and report still open, but it cannot go on."
        )


def _carrying_on(store: RunStore, game: Game) -> str:
    """Return the command for a search like the run's, which starts from its champion."""
    metadata = store.metadata()
    words: list[str | Path] = ["--from", store.folder]
    for rival in metadata.rivals:
        words += ["--against", (rival.code or PLACEHOLDER) if rival.is_code else rival.name]
    if metadata.method in ("random", "explore"):  # neither takes a start
        return command_line("evolve", *words)
    if metadata.method != "default":
        words += ["--method", PLACEHOLDER if metadata.method[0] == ":" else metadata.method]
    defaults: dict[str, Any] = {}
    family = game.family_named(metadata.family)
    if metadata.method in family.methods:
        defaults = family.training(metadata.method, {}, family.problem(0, 0)).settings
    for key, value in metadata.settings.items():
        if key not in defaults or value != defaults[key]:
            words += ["--set", f"{key}={value if isinstance(value, str) else json.dumps(value)}"]
    return command_line("evolve", *words)


def _say_what_is_stored(run: Path, what: str) -> None:
    print(
        f"{run} goes on with the {what} stored when it began. To use edits, start a new run.",
        file=sys.stderr,
    )
