"""`searoom explore`: find the different ways to win."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from searoom._files import PathLike
from searoom.arena.game import Explorable, Game, check_playable
from searoom.arena.registry import ScenarioLike, open_scenario
from searoom.errors import InputError
from searoom.evolution.map_elites import Descriptor, Elites, MapElites, describe
from searoom.evolution.scripts import ScriptedMethod
from searoom.reports.gallery import (
    RELIABLE,
    Exploration,
    Gallery,
    HasGallery,
    Way,
)
from searoom.reports.intervals import WinRate
from searoom.runs.folders import GALLERY, TACTICS, run_folder
from searoom.runs.outputs import Outputs
from searoom.runs.own_code import new_run
from searoom.runs.processes import check_not_fetching
from searoom.runs.progress import Listener, Progress, listening
from searoom.runs.store import RunStore
from searoom.runs.workers import Workers
from searoom.training.arguments import checked_jitter, checked_seed
from searoom.training.game_runs import code_by_role, new_metadata, run_subject, stored_rivals
from searoom.training.match_runner import MatchRunner, open_workers
from searoom.training.players import PlayerLike, PlayerSpec, find_player
from searoom.training.replaying import replay_like
from searoom.training.series import Series, counted, outcomes_of, play_series, replay_of
from searoom.training.tactic_files import keep_earlier_tactics, write_tactic
from searoom.training.trainer import resumable

# The most elites that are watched.
MAX_WATCHED = 150


def explore(
    scenario: ScenarioLike,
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

    `against` is the second side's player. Where the sides are alike, it is by default the game's
    first hand-coded player.

    With a game's own `descriptors`, a value beyond the bins goes in the nearest. The first genomes
    are scattered round the family's starting player. A child takes each gene from either parent,
    and then about three of its genes move. The gallery lists the winners farthest apart first.

    As a player, `RUN@N` is the fittest after N games. When a run is resumed, a tactic that loses
    its number moves to a folder such as `tactics-at-300000`.
    """
    check_not_fetching()
    game, seed = open_scenario(scenario), checked_seed(seed)
    jitter = game.info.default_jitter if jitter is None else checked_jitter(jitter)
    check_playable([game], jitter)
    explorer = Explorer(game, _opponents(game, against), seed, jitter)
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
    folder = run_folder(out, run_subject(scenario, game), (GALLERY, TACTICS))
    with (
        open_workers(workers, None, game, explorer.rivals) as pool,
        new_run(folder, metadata, code_by_role(game, explorer.rivals)) as store,
    ):
        return explorer.carry_on(store, pool, progress)


def _opponents(game: Game, against: PlayerLike | None) -> list[PlayerSpec]:
    descriptors = game.descriptors if isinstance(game, Explorable) else None
    if not descriptors:
        other = "To find a player's weakness, use `searoom tournament --exploit`."
        raise InputError(
            f'The game of "{game.name}" has no descriptors to tell ways of winning apart. '
            + (other if game.seats == 2 else "To find one way, use `searoom evolve`.")
        )
    if not isinstance(descriptors, Mapping) or not all(
        isinstance(one, Descriptor) for one in descriptors.values()
    ):
        raise InputError("descriptors: should be a dict of searoom.arena.Descriptor, by name.")
    if game.seats == 1:
        if against is None:
            return []
        raise InputError(
            f'against: the {game.info.sides[1]} of "{game.name}" hold still, and take no player.'
        )
    if against is None and len(game.family.spaces()) > 1:
        raise InputError(
            f'The {game.info.sides[1]} of "{game.name}" move. Name their player with --against: '
            f"{', '.join(game.info.built_in_players)}, a file or a run."
        )
    return [find_player(game, game.info.hand_coded[0] if against is None else against)]


class Explorer:
    def __init__(self, game: Game, rivals: Sequence[PlayerSpec], seed: int, jitter: float) -> None:
        assert isinstance(game, Explorable)
        problem, descriptors = game.family.problem(seed, len(rivals)), game.descriptors
        self.rivals, self._game, self._seed, self._jitter = rivals, game, seed, jitter
        self._gallery = game.gallery() if isinstance(game, HasGallery) else Gallery(descriptors)
        self._search = MapElites(problem, game.family.variation(), descriptors)
        self.method = ScriptedMethod(self._search.script(), problem.measures[0].fitness)
        seated = [[], [rival.seated(game, 1) for rival in rivals]]
        self._runner = MatchRunner([game], [seated], jitter)

    @classmethod
    def stored(cls, store: RunStore, games: Sequence[Game], code: Mapping[str, Any]) -> Self:
        metadata = store.metadata()
        return cls(games[0], stored_rivals(store, code), metadata.seed, metadata.settings["jitter"])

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
            ways += self._typical_win(document, record, pool)
        return ways

    def _typical_win(self, document: dict[str, Any], record: WinRate, pool: Workers) -> list[Way]:
        """Return the win whose descriptors are nearest to the medians of all the wins, if any."""
        descriptors = self._gallery.descriptors
        series = self._series(document, self._gallery.watched_games)
        # Other seeds than those that it will be judged on.
        series = dataclasses.replace(series, seed=self._seed + 1)
        outcomes = outcomes_of(series, pool)
        won = np.flatnonzero(outcomes["winner"] == 0)
        if not len(won):
            return []
        values = describe(descriptors, outcomes[won]).T
        widths = [(one.high - one.low) / one.bins for one in descriptors.values()]
        typical = (np.abs(values - np.median(values, axis=0)) / widths).sum(axis=1).argmin()
        traits = dict(zip(descriptors, values[typical].tolist(), strict=True))
        niche = tuple(map(int, map(Descriptor.bin_of, descriptors.values(), values[typical])))
        shown = counted(won[typical], outcomes[won[typical]])
        watch = functools.partial(replay_like, series, shown)
        return [self._gallery.way(document, record, traits, niche, watch)]

    def _series(self, document: dict[str, object], games: int) -> Series:
        players = [PlayerSpec("a found tactic", document), *self.rivals]
        return Series.of([self._game], players, [0], (games, self._seed, self._jitter))

    def _publish(
        self, ways: list[Way], store: RunStore, pool: Workers, tell: Listener
    ) -> Exploration:
        picked, metadata = self._gallery.pick(ways), store.metadata()
        has_chance = self._game.info.has_chance or any(
            one.source is not None for one in self.rivals
        )
        fresh = self._game.info.fresh_games if self._jitter or has_chance else 1
        several = [self._series(way.document, fresh) for way in picked]
        counts = play_series(several, pool, tell, "judging the tactics")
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
        result = Exploration(
            run=store.folder,
            page=store.folder / GALLERY,
            scenario=self._game.name,
            seed=self._seed,
            games=metadata.games,
            digest=metadata.digest,
            jitter=self._jitter,
            fresh_games=fresh,
            summary=self._gallery.summary(
                rates, metadata.games, self._search.wins_seen, self._jitter
            ),
            tactics=tactics,
        )
        unmoved = dataclasses.replace(self._series(metadata.champion, 1), jitter=0.0)
        start = functools.partial(replay_of, unmoved, 0)
        pictures = self._gallery.pictures([way for way, _ in ranked], ways, start)
        opponent = "".join(rival.seated(self._game, 1).label for rival in self.rivals)
        outputs.write_text(GALLERY, self._gallery.render(result, opponent, pictures))
        return result
