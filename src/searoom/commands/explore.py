"""`searoom explore`: find the different ways through a defence."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from searoom._files import PathLike
from searoom.arena.game import Explorable, Game, check_playable
from searoom.arena.match import wins
from searoom.arena.registry import open_scenario
from searoom.arena.replay import Replay
from searoom.errors import InputError
from searoom.evolution.map_elites import Elites, MapElites
from searoom.evolution.scripts import ScriptedMethod
from searoom.reports.gallery import (
    RELIABLE,
    Exploration,
    Way,
    pick_different,
    render_gallery,
    summary_of,
)
from searoom.reports.intervals import WinRate
from searoom.runs.folders import GALLERY, TACTICS, run_folder
from searoom.runs.outputs import Outputs
from searoom.runs.own_code import new_run
from searoom.runs.progress import Listener, Progress, listening
from searoom.runs.store import RunStore
from searoom.runs.workers import Workers
from searoom.training.arguments import checked_jitter, checked_seed
from searoom.training.game_runs import code_by_role, new_metadata, stored_rivals
from searoom.training.match_runner import MatchRunner, open_workers
from searoom.training.players import PlayerLike, PlayerSpec, find_player
from searoom.training.replaying import replay_like
from searoom.training.series import MatchStats, Series, counted, outcomes_of, play_series, replay_of
from searoom.training.tactic_files import keep_earlier_tactics, write_tactic
from searoom.training.trainer import resumable

# The most elites that are watched, and the games among which each one's typical win is sought.
MAX_WATCHED = 150
WATCHED_GAMES = 48


def explore(
    scenario: PathLike,
    *,
    games: int | None = None,
    seed: int = 0,
    jitter: float | None = None,
    against: PlayerLike | None = None,
    out: PathLike | None = None,
    workers: int | None = None,
    progress: Listener | bool = True,
) -> Exploration:
    """Search for `games` games, and write a gallery of winning tactics to the folder `out`.

    `against` is the defenders' player, in a scenario where they move.
    """
    game, seed = open_scenario(scenario), checked_seed(seed)
    jitter = game.info.default_jitter if jitter is None else checked_jitter(jitter)
    check_playable([game], jitter)
    explorer = Explorer(game, _defence(game, against), seed, jitter)
    metadata = new_metadata(
        [game],
        explorer.rivals,
        games,
        kind="explore",
        method="explore",
        settings={"jitter": jitter},
        players=1,
        seed=seed,
        champion=game.family.document(explorer.method.champions[0], 0),
    )
    folder = run_folder(out, scenario, (GALLERY, TACTICS))
    with (
        open_workers(workers, None, game, explorer.rivals) as pool,
        new_run(folder, metadata, code_by_role(explorer.rivals)) as store,
    ):
        return explorer.carry_on(store, pool, progress)


def resume_exploring(
    store: RunStore,
    game: Game,
    code: Mapping[str, Any],
    workers: int | None,
    scheduler: str | None,
    progress: Listener | bool,
) -> Exploration:
    metadata, rivals = store.metadata(), stored_rivals(store, code)
    explorer = Explorer(game, rivals, metadata.seed, metadata.settings["jitter"])
    with open_workers(workers, scheduler, game, rivals) as pool:
        return explorer.carry_on(store, pool, progress)


def _defence(game: Game, against: PlayerLike | None) -> list[PlayerSpec]:
    if not isinstance(game, Explorable):
        raise InputError(
            f'"{game.name}" has no defence to get through. To find a player\'s weakness, '
            "use `searoom tournament --exploit`."
        )
    if against is not None and game.seats == 1:
        raise InputError(f'against: the defenders of "{game.name}" hold still, and take no player.')
    if against is None and game.seats == 2:
        raise InputError(
            f'The defenders of "{game.name}" move. Name their player with --against: '
            f"{', '.join(game.info.built_in_players)}, a file or a run."
        )
    return [] if against is None else [find_player(game, against)]


class Explorer:
    def __init__(self, game: Game, rivals: Sequence[PlayerSpec], seed: int, jitter: float) -> None:
        assert isinstance(game, Explorable)
        problem, niches = game.family.problem(seed, len(rivals)), game.niches()
        self.rivals, self._game, self._traits = rivals, game, niches.traits
        self._why_no_way = niches.why_no_way
        self._seed, self._jitter, self._search = seed, jitter, MapElites(problem, niches)
        self.method = ScriptedMethod(self._search.script(), problem.measures[0].fitness)
        seated = [[], [rival.seated(game, 1) for rival in rivals]]
        self._runner = MatchRunner([game], [seated], jitter)

    def carry_on(self, store: RunStore, pool: Workers, progress: Listener | bool) -> Exploration:
        with resumable(store), listening(progress) as tell:
            self._runner.train(self.method, pool, store, tell)
            ways = self._watch(self._search.elites, pool, tell) if self._search.elites else []
            return self._publish(ways, store, pool, tell)

    def _watch(self, elites: Elites, pool: Workers, tell: Listener) -> list[Way]:
        winners = [n for n in np.argsort(-elites.scores, kind="stable") if elites.wins[n]]
        ways = []
        for done, place in enumerate(winners[:MAX_WATCHED]):
            tell(Progress(done, min(len(winners), MAX_WATCHED), "watching the winners"))
            document = self._game.family.document(elites.genomes[place], 0)
            record = WinRate.of(elites.wins[place], int(elites.games[place]))
            # Other seeds than those that it will be judged on.
            series = dataclasses.replace(self._series(document, WATCHED_GAMES), seed=self._seed + 1)
            if found := self._typical_win(series, pool):
                ways.append(Way(document, record, *found))
        return ways

    def _typical_win(self, series: Series, pool: Workers) -> tuple[Replay, dict[str, float]] | None:
        """Return the win whose traits are nearest to the medians of all the wins."""
        outcomes = outcomes_of(series, pool)
        won = np.flatnonzero(wins(outcomes))
        if not len(won):
            return None
        values = np.column_stack([trait.read(outcomes[won]) for trait in self._traits.values()])
        widths = [(trait.high - trait.low) / trait.bins for trait in self._traits.values()]
        typical = (np.abs(values - np.median(values, axis=0)) / widths).sum(axis=1).argmin()
        replay = replay_like(series, counted(won[typical], outcomes[won[typical]]))
        assert isinstance(replay, Replay)
        traits = dict(zip(self._traits, values[typical].tolist(), strict=True))
        return (replay, traits) if replay.winner == 0 else None

    def _series(self, document: dict[str, object], games: int) -> Series:
        players = [PlayerSpec("a found tactic", document), *self.rivals]
        return Series.of([self._game], players, [0], (games, self._seed, self._jitter))

    def _publish(
        self, ways: list[Way], store: RunStore, pool: Workers, tell: Listener
    ) -> Exploration:
        def show(played: int, total: int, _: MatchStats) -> None:
            tell(Progress(played, total, "judging the tactics"))

        picked, metadata = pick_different(ways), store.metadata()
        has_chance = self._game.info.has_chance or any(
            one.source is not None for one in self.rivals
        )
        fresh = self._game.info.fresh_games if self._jitter or has_chance else 1
        counts = play_series([self._series(way.document, fresh) for way in picked], pool, show)
        ranked = sorted(zip(picked, counts, strict=True), key=lambda pair: -pair[1].win_rate.rate)
        ranked = [pair for pair in ranked if pair[1].win_rate.rate >= RELIABLE] or ranked
        documents = [way.document for way, _ in ranked]
        keep_earlier_tactics(store, documents)
        names = [way.name for way, _ in ranked]
        store.update(tactic_documents=documents, tactic_names=names)
        store.update(tactics=len(documents), published=metadata.games)
        store.commit()
        outputs = Outputs(store.folder)
        tactics = [
            write_tactic(outputs, number, way, stats.win_rate)
            for number, (way, stats) in enumerate(ranked, start=1)
        ]
        rates = [tactic.win_rate for tactic in tactics]
        cause = None if rates else self._why_no_way(self._jitter)
        result = Exploration(
            run=store.folder,
            page=store.folder / GALLERY,
            scenario=self._game.name,
            seed=self._seed,
            games=metadata.games,
            digest=metadata.digest,
            jitter=self._jitter,
            fresh_games=fresh,
            summary=summary_of(rates, metadata.games, self._search.wins_seen, cause),
            tactics=tactics,
        )
        start = replay_of(dataclasses.replace(self._series(metadata.champion, 1), jitter=0.0), 0)
        assert isinstance(start, Replay)
        outputs.write_text(GALLERY, render_gallery(result, start, [way for way, _ in ranked], ways))
        return result
