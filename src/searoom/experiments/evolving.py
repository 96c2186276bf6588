"""`searoom evolve`: train a player on a scenario, judge it, and write the run's files."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from searoom._files import plain_name, write_json, write_text
from searoom.analysis.summary import Verdict
from searoom.errors import InputError, suggestion
from searoom.evolution.method import Matches, Outcomes
from searoom.experiments.arguments import PathLike, checked_games, checked_seed
from searoom.experiments.folders import CHAMPION, REPLAY, run_folder
from searoom.experiments.judging import judge_champion
from searoom.experiments.progress import Listener, listening
from searoom.experiments.reporting import write_report
from searoom.experiments.training import Trainer, resumable
from searoom.games.contract import Game, Training
from searoom.games.registry import load_scenario, open_scenario
from searoom.runs.store import RunStore
from searoom.runs.workers import Workers
from searoom.viewer import render_replay


@dataclass(frozen=True)
class RunResult:
    run: Path  # the folder
    scenario: str
    method: str
    seed: int
    games: int
    generations: int
    digest: str  # a hash of every training outcome, in order
    verdict: Verdict  # how the champion does on games that it never trained on


def evolve(
    *scenarios: PathLike,
    method: str = "default",
    games: int | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    settings: Mapping[str, Any] | None = None,
    workers: int | None = None,
    progress: Listener | bool = True,
) -> RunResult:
    """Evolve a player for a scenario in `games` games, and write the run to the folder `out`.

    The result depends on the scenario, `method`, `settings`, `seed` and `games` alone.
    """
    if len(scenarios) != 1:
        raise InputError(f"A run trains on one scenario; {len(scenarios)} were given.")
    game, method, seed = open_scenario(scenarios[0]), plain_name(method), checked_seed(seed)
    if game.methods and method not in game.methods:
        raise InputError(f'method: "{method}" is unknown. {suggestion(str(method), game.methods)}')
    training = game.training(method, settings or {}, seed)
    facts = {
        "kind": "evolve",
        "scenario": game.document(),
        "title": game.name,
        "rules": game.rules_version,
        "method": method,
        "settings": training.settings,
        "seed": seed,
        "budget": game.default_games if games is None else checked_games(games),
        "games": 0,
        "champion": game.player_document(training.method.champion),
        "verdict": None,
    }
    with (
        Workers(workers, game.task_games) as pool,
        RunStore.create(run_folder(out, scenarios[0]), facts) as store,
    ):
        return _carry_on(game, training, store, pool, progress)


def resume_evolving(store: RunStore, workers: int | None, progress: Listener | bool) -> RunResult:
    facts = store.facts()
    game = load_scenario(facts["scenario"], store.path)
    _check_rules(facts["rules"], game, store)
    training = game.training(facts["method"], facts["settings"], facts["seed"])
    with Workers(workers, game.task_games) as pool:
        return _carry_on(game, training, store, pool, progress)


def _check_rules(version: int, game: Game, store: RunStore) -> None:
    if version != game.rules_version:
        raise InputError(
            f"{store.folder}: was played under version {version} of the rules, and this searoom "
            f"has {game.rules_version}. Its champion and report still open, but it cannot go on."
        )


def _carry_on(
    game: Game, training: Training, store: RunStore, pool: Workers, progress: Listener | bool
) -> RunResult:
    def play(matches: Matches) -> Outcomes:
        return pool.play(len(matches), lambda a, b: training.play(matches.part(a, b)))

    with resumable(store), listening(progress) as tell:
        Trainer(training.method, store, game.player_document).train(play, pool.least_batch, tell)
        return _finish(game, training.jitter, store, pool, tell)


def _finish(game: Game, jitter: float, store: RunStore, pool: Workers, tell: Listener) -> RunResult:
    facts = store.facts()
    write_json(store.folder / CHAMPION, facts["champion"])
    champion = game.read_player(facts["champion"], "champion", 0)
    verdict, replay = judge_champion(game, champion, facts["seed"], jitter, pool, tell)
    store.set_facts({"verdict": dataclasses.asdict(verdict)})
    store.commit()
    write_text(store.folder / REPLAY, render_replay(replay))
    write_report([store], store.folder)
    return RunResult(
        run=store.folder,
        scenario=game.name,
        method=facts["method"],
        seed=facts["seed"],
        games=facts["games"],
        generations=store.generation_count(),
        digest=facts["digest"],
        verdict=verdict,
    )
