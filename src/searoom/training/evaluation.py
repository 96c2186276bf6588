"""Measure a champion, and those before it, on games that they were not chosen on."""

import functools
import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from searoom._words import count_of
from searoom.arena.game import Game
from searoom.arena.replay import Replay
from searoom.reports.intervals import WinRate
from searoom.reports.summary import Ancestry, Checkpoint, ScenarioRate, Verdict
from searoom.runs.progress import Listener
from searoom.runs.store import RunStore
from searoom.runs.workers import Workers
from searoom.training.champions import side_of
from searoom.training.players import PlayerSpec, champion_after
from searoom.training.replaying import typical_replay
from searoom.training.series import WINS, MatchStats, Series, play_series, pooled_score

# The champions that a run held at the end of each of this many equal stages are judged too.
STAGES = 8
# A short run of a game for two is judged briefly: on one game an opponent for so many of training.
TRAINING_PER_FRESH = 50
# An earlier champion gets this many times fewer games.
EARLIER_SHARE = 12
START = "the start"


class ChampionEvaluator:
    """Plays the very games of `match` or `tournament` with the run's seed, so anyone can check."""

    def __init__(
        self,
        games: Sequence[Game],
        store: RunStore,
        jitter: float,
        workers: Workers,
        tell: Listener,
    ) -> None:
        self._games, self._game, self._workers, self._tell = games, games[0], workers, tell
        metadata = store.metadata()
        self._seed, self._jitter, self._fresh = metadata.seed, jitter, self._game.info.fresh_games
        if self._game.seats == 2:
            self._fresh = _even(min(self._fresh, metadata.games // TRAINING_PER_FRESH))
            self._fresh += -self._fresh % (2 * len(games))  # as a tournament would have it
        self._brief = _even(self._fresh // EARLIER_SHARE)
        self._lineage = _lineage(store, metadata.games)
        self._champion = PlayerSpec("champion", metadata.champion)
        self._start = {
            side: PlayerSpec(START, one) for side, one in metadata.start_documents.items()
        }
        self._is_start_kept = any(
            side_of(metadata.champion, side, "champion") == one.document
            for side, one in self._start.items()
        )
        self._family = self._game.family_named(metadata.family)
        self._has_self_play = metadata.settings.get("self_play", True)

    def judge(self, rivals: Sequence[PlayerSpec]) -> tuple[Verdict, Replay]:
        built_in = [PlayerSpec(name) for name in self._game.info.hand_coded]
        baselines = [PlayerSpec(name) for name in self._game.info.baselines]
        if self._game.seats == 1:
            return self._judge_alone([*self._start.values(), *baselines, *built_in])
        opponents = list({one.name: one for one in [*built_in, *rivals]}.values())
        contests = self._contests(self._champion, opponents, self._fresh)
        for name, series in (self._defences_against(baselines) | self._of_start(opponents)).items():
            contests.setdefault(name, series)  # a rival may have the name
        final = self._play("the champion", contests)
        rates = {name: stats.score for name, stats in final.items()}
        history = [
            self._checkpoint(games, one, built_in)
            for games, one in list(self._lineage.items())[:-1]
        ]
        on_built_in = pooled_score(self._against(built_in, final))
        history.append(Checkpoint.of(max(self._lineage), on_built_in))
        replay = self._replay(final, rivals)
        replay = replay if self._family.is_brief else replay.showing_plans()
        # Without the baselines, so that both sides weigh the same.
        plan, counted = self._plan(replay), self._against(opponents, final)
        verdict = Verdict(
            self._jitter,
            rates,
            *plan,
            history,
            None,
            self._ancestry(),
            pooled_score(counted),
            self._is_start_kept,
            self._family.is_brief,
            self._by_scenario(counted[0].series, functools.partial(pooled_score, counted)),
        )
        return verdict, replay

    def _checkpoint(
        self, games: int, one: PlayerSpec, opponents: Sequence[PlayerSpec]
    ) -> Checkpoint:
        played = self._play(one.name, self._contests(one, opponents, self._brief))
        return Checkpoint.of(games, pooled_score(played.values()))

    def _against(
        self, opponents: Sequence[PlayerSpec], final: Mapping[str, MatchStats]
    ) -> list[MatchStats]:
        return [final[name] for name in self._contests(self._champion, opponents, 0)]

    def _judge_alone(self, built_in: Sequence[PlayerSpec]) -> tuple[Verdict, Replay]:
        fresh, brief = (max(count, len(self._games)) for count in (self._fresh, self._fresh // 4))
        players = {one.name: self._series([one], [0], fresh) for one in [self._champion, *built_in]}
        final = self._play("the champion", players)
        earlier = list(self._lineage.items())[:-1]
        past = {games: self._series([one], [0], brief) for games, one in earlier}
        own = final["champion"]
        ends = {**self._play("earlier champions", past), max(self._lineage): own}
        history = [Checkpoint.of(games, stats.score) for games, stats in ends.items()]
        has_won = self._wins_as_written()
        replay = typical_replay(own)
        rates = {name: stats.win_rate for name, stats in final.items()}
        verdict = Verdict(
            self._jitter,
            rates,
            *self._plan(replay),
            history,
            has_won,
            ancestry=None,
            start_kept=self._is_start_kept,
            is_brief=self._family.is_brief,
            by_scenario=self._by_scenario(own.series, functools.partial(own.rate, WINS)),
        )
        return verdict, replay

    def _by_scenario(self, series: Series, rate: Callable[[slice], WinRate]) -> list[ScenarioRate]:
        """`rate` takes some of the series' pairings, in which each scenario's lie together."""
        if len(self._games) == 1:
            return []
        each = len(series.pairings) // len(self._games)
        return [
            ScenarioRate(game.name, rate(slice(number * each, (number + 1) * each)))
            for number, game in enumerate(self._games)
        ]

    def _wins_as_written(self) -> bool | None:
        """One game says nothing where chance, and no jitter, makes games differ."""
        if self._game.info.has_chance and not self._game.info.default_jitter:
            return None
        count = len(self._games)
        as_written = Series.of(self._games, [self._champion], [0], (count, self._seed, 0.0))
        wins = self._play("the champion", {0: as_written})[0].ends[0]
        return None if 0 < wins < count else wins == count

    def _contests(
        self, player: PlayerSpec, opponents: Sequence[PlayerSpec], games: int
    ) -> dict[str, Series]:
        if not player.has_both_sides:
            return {one.name: self._series([player, one], [0, 1], games) for one in opponents}
        return {
            f"{side} against {one.name}": self._series([player, one], [seat], games)
            for (seat, side), one in itertools.product(enumerate(self._game.info.sides), opponents)
        }

    def _defences_against(self, attackers: Sequence[PlayerSpec]) -> dict[str, Series]:
        name = f"{self._game.info.sides[1]} against"
        return {
            f"{name} {one.name}": self._series([self._champion, one], [1], self._fresh)
            for one in attackers
        }

    def _of_start(self, opponents: Sequence[PlayerSpec]) -> dict[str, Series]:
        """The champion meets its start. Where sides differ, the start plays its side's games."""
        if not self._champion.has_both_sides:
            return self._contests(self._champion, list(self._start.values()), self._fresh)
        sides = self._game.info.sides
        return {
            f"{START}'s {sides[seat]} against {one.name}": self._series(
                [start, one], [seat], self._fresh
            )
            for (seat, start), one in itertools.product(self._start.items(), opponents)
        }

    def _ancestry(self) -> Ancestry:
        champions, is_sided = list(self._lineage.values()), self._champion.has_both_sides
        places = range(len(champions))
        pairs = itertools.product(places, places) if is_sided else itertools.combinations(places, 2)
        seats = [0] if is_sided else [0, 1]
        wanted = {
            pair: self._series([champions[place] for place in pair], seats, self._brief)
            for pair in pairs
        }
        scores = np.full((len(champions), len(champions)), 0.5)
        for (row, column), stats in self._play("champions against each other", wanted).items():
            scores[row, column] = stats.score.rate
            if not is_sided:
                scores[column, row] = 1 - stats.score.rate
        sides = list(self._game.info.sides) if is_sided else None
        return Ancestry(list(self._lineage), scores.tolist(), self._brief, sides)

    def _replay(self, final: Mapping[str, MatchStats], rivals: Sequence[PlayerSpec]) -> Replay:
        """Show two champions against each other, or one against its toughest opponent.

        A best response is shown against those that it answers, on the side where it does best.
        """
        if rivals and not self._has_self_play:
            best = [max(self._against([rival], final), key=_share) for rival in rivals]
            return typical_replay(min(best, key=_share))
        if self._champion.has_both_sides:
            both = self._series([self._champion, self._champion], [0], self._brief)
            return typical_replay(self._play("the champions", {0: both})[0])
        return typical_replay(min(final.values(), key=_share))

    def _plan(self, replay: Replay) -> tuple[dict[str, str], dict[str, str]]:
        if replay.plans and not self._family.is_brief:
            return replay.plans.summaries, replay.plans.named
        assert self._champion.document is not None
        return self._family.describe(side_of(self._champion.document, 0, "champion")), {}

    def _series(self, players: Sequence[PlayerSpec], seats: Sequence[int], games: int) -> Series:
        return Series.of(self._games, players, seats, (games, self._seed, self._jitter))

    def _play(self, whom: str, wanted: Mapping[Any, Series]) -> dict[Any, MatchStats]:
        played = play_series(list(wanted.values()), self._workers, self._tell, f"judging {whom}")
        return dict(zip(wanted, played, strict=True))


def _lineage(store: RunStore, games: int) -> dict[int, PlayerSpec]:
    """Return the champions by the games played, the last being the run's own."""
    ends = dict.fromkeys(games * stage // STAGES for stage in range(1, STAGES + 1))
    documents = {end: champion_after(store, end) for end in ends}
    return {
        end: PlayerSpec(f"the champion after {count_of(end, 'game')}", document)
        for end, document in documents.items()
        if document is not None
    }


def _share(stats: MatchStats) -> float:
    return stats.score.rate


def _even(games: int) -> int:
    return max(games // 2 * 2, 2)
