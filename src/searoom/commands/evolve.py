"""`searoom evolve`: train a player on scenarios, judge it, and write the run's files."""

import dataclasses
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from searoom._files import PathLike
from searoom.arena.family import Documents, Training
from searoom.arena.game import Game, check_playable, why_unwinnable
from searoom.arena.registry import ScenarioLike, open_scenarios
from searoom.commands.report import write_report
from searoom.errors import InputError
from searoom.reports.explanation import Explanation
from searoom.reports.summary import EarlyStop, Verdict
from searoom.runs.folders import REPLAY, run_folder
from searoom.runs.outputs import Outputs
from searoom.runs.own_code import new_run
from searoom.runs.processes import check_not_fetching
from searoom.runs.progress import Listener, listening
from searoom.runs.store import RunStore
from searoom.runs.workers import Workers
from searoom.training.arguments import checked_seed
from searoom.training.benchmarking import Monitor
from searoom.training.champions import champions_document, write_champion
from searoom.training.early_stopping import EarlyStopper
from searoom.training.evaluation import ChampionEvaluator
from searoom.training.explaining import explain_champion
from searoom.training.game_runs import code_by_role, new_metadata, run_subject, stored_rivals
from searoom.training.match_runner import MatchRunner, open_workers
from searoom.training.methods import MethodLike, MethodSpec, plain_settings
from searoom.training.players import PlayerLike, PlayerSpec, find_rivals
from searoom.training.pruning import prune_champion
from searoom.training.starts import family_to_evolve, find_start, keep_better_start, scenarios_of
from searoom.training.trainer import resumable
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
    family: str
    steps: int | None  # of training and of choosing the champion, in a game that counts them


class Experiment:
    """All that decides a run's games."""

    def __init__(
        self,
        games: Sequence[Game],
        method_spec: MethodSpec,
        settings: Mapping[str, Any],
        seed: int,
        rivals: Sequence[PlayerSpec],
        origins: Documents | None = None,
        family: str | None = None,
    ) -> None:
        self.games, self.game, self.rivals = games, games[0], rivals
        self.family = self.game.family_named(family).starting_from(origins or {})
        problem = self.family.problem(seed, len(rivals))
        if method_spec.function is None:
            self.training = self.family.training(method_spec.name, settings, problem)
        else:
            plain = plain_settings(settings)
            self.training = Training(
                method_spec.start(problem, plain), plain, self.game.info.default_jitter
            )
        self.runner = MatchRunner.of(
            games, rivals, self.training.jitter, self.family.origins, family
        )
        self.fresh_jitter = self.training.jitter or self.game.info.default_jitter
        # This is the start as the method holds it, which may differ from the file that gave it.
        self.first_champion = champions_document(self.training.method, self.family.document)
        is_own_start = method_spec.name == "default" and not origins
        self._start_name = self.family.start_name if is_own_start else None

    @classmethod
    def stored(cls, store: RunStore, games: Sequence[Game], code: Mapping[str, Any]) -> Self:
        metadata, rivals = store.metadata(), stored_rivals(store, code)
        method_spec = MethodSpec(metadata.method, code.get("method"))
        players = rivals, metadata.start_documents, metadata.family
        experiment = cls(games, method_spec, metadata.settings, metadata.seed, *players)
        for game in games:
            if cause := why_unwinnable(game, experiment.fresh_jitter):
                print(f"{store.folder}: {cause}", file=sys.stderr)
        return experiment

    def carry_on(self, store: RunStore, pool: Workers, progress: Listener | bool) -> RunResult:
        method, has_two = self.training.method, self.game.seats == 2
        monitor = Monitor(self.games, len(method.champions), store, pool) if has_two else None
        may_stop = store.metadata().may_stop_early
        stopper = EarlyStopper(self.games, store, self.fresh_jitter, pool) if may_stop else None
        with resumable(store), listening(progress) as tell:
            self.runner.train(method, pool, store, tell, monitor, stopper)
            return self._finish(store, pool, tell)

    def _finish(self, store: RunStore, pool: Workers, tell: Listener) -> RunResult:
        terms = self.games, self.rivals, store, self.fresh_jitter, pool, tell
        if not store.metadata().verdict:
            # Pruning comes first, so that the start is compared with what would be handed over.
            store.update(choosing_steps=prune_champion(*terms) + keep_better_start(*terms))
        metadata = store.metadata()
        write_champion(store, metadata.champion)
        evaluator = ChampionEvaluator(self.games, store, self.fresh_jitter, pool, tell)
        verdict, replay = evaluator.judge(self.rivals)
        explanation = _stored_explanation(store) or explain_champion(*terms)
        verdict = dataclasses.replace(
            verdict,
            explanation=explanation,
            start_kept=verdict.start_kept or metadata.champion == self.first_champion,
            built_in_start=self._start_name,
            early_stop=EarlyStop(**dict(metadata.early_stop)) if metadata.early_stop else None,
        )
        store.update(verdict=dataclasses.asdict(verdict))
        store.commit()
        Outputs(store.folder).write_text(REPLAY, render_replay(replay))
        write_report([store], store.folder)
        return RunResult(
            run=store.folder,
            scenario=metadata.title,
            method=metadata.method,
            seed=metadata.seed,
            games=metadata.games,
            generations=store.generation_count(),
            digest=metadata.digest,
            verdict=verdict,
            family=self.family.name,
            steps=store.steps(),
        )


def _stored_explanation(store: RunStore) -> Explanation | None:
    """A finished run keeps its own, unless that is damaged."""
    try:
        return Explanation.from_json((store.metadata().verdict or {})["explanation"])
    except (KeyError, ValueError):
        return None


def evolve(
    *scenarios: ScenarioLike,
    start: PlayerLike | None = None,
    family: str | None = None,
    method: MethodLike = "default",
    games: int | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    settings: Mapping[str, Any] | None = None,
    against: Sequence[PlayerLike] = (),
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Listener | bool = True,
) -> RunResult:
    """Evolve a player for scenarios in `games` games, and write the run to the folder `out`.

    Without `games`, a method may stop early if its champion surely wins over 99% against fixed
    opponents. `verdict.early_stop` then says so, and `resume` can go on.
    `start` is a player or run to begin at. If it is a run, its scenarios are the default.
    `family` names the kind of player: by default the start's, or else the game's first.
    `against` adds players to train against. The result depends on the scenarios, `start`,
    `family`, `method`, `settings`, `against`, `seed` and `games` alone.

    `start` may also be an `Imai` that you made. The genetic algorithms for tactics fill the
    first generation with the start and its mutations. The default for an IMAI or `micro` centres
    its search on it, and puts it in the hall of fame. Outside a league, a default method also
    enters it in the first play-off. An IMAI keeps its own trees, and any gene that the search does
    not evolve. Where the sides differ, a preset or a run starts both, and one side's file only that
    side.

    When training ends, the champion and the start play the same extra games. If the champion is
    behind by over a standard error, the run hands back the start, except under the setting
    `without`. `verdict.start_kept` is then true, as it is while a search has not moved from its
    start. A longer run still goes on from where the search was.

    With the setting `trees`, the shapes evolve from the start's own trees.
    """
    check_not_fetching()
    maps = open_scenarios(scenarios) if scenarios or start is None else scenarios_of(start)
    seed = checked_seed(seed)
    game = maps[0]
    begun, rivals = None if start is None else find_start(game, start), find_rivals(game, against)
    evolved = family_to_evolve(game, family, begun)
    check_shared_terms(maps, evolved.name)
    method_spec, origins = MethodSpec.find(method, evolved.methods), begun.sides if begun else None
    experiment = Experiment(maps, method_spec, settings or {}, seed, rivals, origins, evolved.name)
    check_playable(maps, experiment.fresh_jitter)
    metadata = new_metadata(
        maps,
        rivals,
        evolved.default_games if games is None else games,
        kind="evolve",
        family=evolved.name,
        method=method_spec.name,
        settings=experiment.training.settings,
        players=game.seats,
        score_name=game.info.score_name,
        sides=game.info.sides[: len(experiment.training.method.champions)],
        seed=seed,
        may_stop_early=games is None and experiment.training.may_stop_early,
        champion=experiment.first_champion,
        **{"start": begun} if begun else {},
    )
    code = code_by_role(game, rivals) | {"method": method_spec.function}
    subject = run_subject(scenarios[0] if scenarios else game, game)
    with (
        open_workers(workers, scheduler, game, rivals) as pool,
        new_run(run_folder(out, subject), metadata, code) as store,
    ):
        return experiment.carry_on(store, pool, progress)


def full_budget(game: Game) -> int:
    """Return the games of a default run that does not stop early."""
    return game.family.default_games or game.info.default_games


def check_shared_terms(games: Sequence[Game], family: str | None = None) -> None:
    if difference := _first_difference(games, family):
        names = [one.name for one in games[0].info.families]
        able = [f", or add --family {one}" for one in names if not _first_difference(games, one)]
        raise InputError(
            f"{difference}, so one run cannot train on both. Start a run for each{''.join(able)}."
        )


def _first_difference(games: Sequence[Game], family: str | None) -> str | None:
    first, *others = (
        {**game.shared_terms(), **game.family_named(family).shared_terms()} for game in games
    )
    for game, terms in zip(games[1:], others, strict=True):
        for term, value in terms.items():
            if value != first[term]:
                return f'"{games[0].name}" and "{game.name}" differ in {term}'
    return None
