"""Explain a player within a budget of games: watch it, play without each part, and prune it."""

import dataclasses
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from searoom._words import count_of
from searoom.arena.family import HasParts, Part
from searoom.arena.game import Game
from searoom.reports.explanation import LITTLE, Explanation, Pruned, Worth, part_label
from searoom.runs.metadata import Json
from searoom.runs.progress import Listener
from searoom.runs.store import RunStore
from searoom.runs.workers import Workers
from searoom.training.champions import has_both_sides
from searoom.training.habits import MAX_WATCHED, count_habits
from searoom.training.players import PlayerSpec, champion_after
from searoom.training.pruning import checks
from searoom.training.trial import Results, Trial
from searoom.training.worths import LEAST_SEEDS, lead_of, measure_worths

PERCENT_OF_RUN = 7
# A run that can spare fewer games than this is not explained.
LEAST_WATCHED = 40
# Of the budget, or more where that is little. The next is of what is then left.
WATCHING_SHARE, PRUNING_SHARE = 0.04, 0.3
# Added to the seed. A run's verdict and its choice of a champion take those below.
PRUNING_STREAM, WORTH_STREAM = 3, 4
MAX_PRUNED = 3
# The earlier champions that a run's is judged against, by the share of its games.
EARLIER = (0.75, 0.5)
ITSELF = "itself"

Item = TypeVar("Item")


@dataclass(frozen=True)
class Explainer:
    """No game of it is one of training's, of choosing the champion, or of the verdict's."""

    games: Sequence[Game]
    player: PlayerSpec
    watched_against: Sequence[PlayerSpec]
    judged_against: Sequence[PlayerSpec]  # with none in a game for two, its parts are not judged
    seed: int
    jitter: float
    workers: Workers
    tell: Listener

    def explain(self, budget: int) -> Explanation:
        """Play at most `budget` games."""
        watched = self._watched(budget)
        how = (watched, self.seed, self.jitter), self.workers, self.tell
        habits = count_habits(self.games, self.player, self.watched_against, *how)
        explanation, whole = Explanation(watched, habits), self.player.document
        family = self.player.family_in(self.games[0]) if whole else None
        is_judged = bool(self.judged_against) or self.games[0].seats == 1
        if whole is None or not (isinstance(family, HasParts) and is_judged):
            return explanation
        parts = family.parts(whole)
        explanation = self._with_worths(explanation, whole, parts, budget - watched)
        explanation = self._with_budgets(explanation, parts)
        return self._with_pruning(explanation, whole, family, parts, budget - explanation.games)

    def _watched(self, budget: int) -> int:
        watched = min(max(int(WATCHING_SHARE * budget), LEAST_WATCHED), MAX_WATCHED, budget)
        one_round = max(len(self.watched_against), 1) * self.games[0].seats
        return watched - watched % one_round if watched > one_round else watched

    def _affordable(self, parts: Sequence[Part], budget: int) -> tuple[list[Part], int]:
        """Return the parts to test, and the seeds. Too few for all go to the groups of genes."""
        seats, tested = self.games[0].seats, [part for part in parts if part.without]
        seeds = int(budget * (1 - PRUNING_SHARE)) // seats
        if seeds < LEAST_SEEDS * (len(tested) + 1):
            seeds, tested = budget // seats, [part for part in tested if part.tree is None]
        return tested if seeds >= LEAST_SEEDS * (len(tested) + 1) else [], seeds

    def _with_budgets(self, explanation: Explanation, parts: Sequence[Part]) -> Explanation:
        """Name the budgets, in hundreds of games, that would test what this one could not."""

        def least_for(count: int) -> int:
            if len(explanation.worths) >= count:
                return 0
            return next(
                budget
                for budget in itertools.count(100, 100)
                if len(self._affordable(parts, budget - self._watched(budget))[0]) >= count
            )

        used = [part for part in parts if part.without]
        genes, leaves = least_for(sum(part.tree is None for part in used)), least_for(len(used))
        return dataclasses.replace(explanation, games_for_genes=genes, games_for_leaves=leaves)

    def _trial(self, seeds: range, stream: int) -> Trial:
        """Later seeds go on round the scenarios and the opponents, and do not begin them anew."""
        games = _rotated(self.games, seeds.start)
        opponents = _rotated([[one] for one in self.judged_against] or [[]], seeds.start)
        terms = len(seeds), self.seed + stream + seeds.start, self.jitter
        return Trial.in_both_seats(games, opponents, terms, self.workers)

    def _with_worths(
        self, explanation: Explanation, whole: Json, parts: Sequence[Part], budget: int
    ) -> Explanation:
        seats, (tested, seeds) = self.games[0].seats, self._affordable(parts, budget)
        explanation = dataclasses.replace(explanation, has_parts=True)
        if not tested:
            return explanation
        trials: list[Trial] = []

        def play(players: Sequence[Json], seeds: range) -> list[Results]:
            trials.append(self._trial(seeds, WORTH_STREAM))
            return trials[-1].play(players, self.tell, "playing without each part")

        worths = measure_worths(whole, tested, seeds, play)
        played = [one.loss.games for one in worths]
        return dataclasses.replace(
            explanation,
            games=explanation.games + sum(trial.games for trial in trials),
            opponents=list(dict.fromkeys(one.name for one in self.judged_against[: max(played)])),
            games_each=min(played) * seats,
            most_games=max(played) * seats,
            worths=worths,
            unused=[part_label(part.tree, part.name) for part in parts if not part.without],
        )

    def _with_pruning(
        self,
        explanation: Explanation,
        whole: Json,
        family: HasParts,
        parts: Sequence[Part],
        budget: int,
    ) -> Explanation:
        """Keep the simplest player that loses neither points nor fitness on new seeds."""
        simpler = _simpler(whole, family, parts, explanation.worths)
        seats = self.games[0].seats
        while simpler and budget < LEAST_SEEDS * seats * (len(simpler) + 1):
            del simpler[0]
        if not simpler:
            return explanation
        seeds = budget // (seats * (len(simpler) + 1))
        trial, pruned, tried = self._trial(range(seeds), PRUNING_STREAM), None, 0
        for document, results, bar in checks(trial, whole, simpler, self.tell):
            tried += 1
            lead = lead_of(results, bar)
            if lead.mean >= 0 and (results.fitness - bar.fitness).mean() >= 0:
                kept = _used_leaves(family.parts(document))
                removed = [leaf for leaf in _used_leaves(parts) if leaf not in kept]
                formulas = self.player.family_in(self.games[0]).describe(document)
                pruned = Pruned(document, removed, len(kept), formulas, lead, seeds * seats)
                break
        games = explanation.games + trial.games
        return dataclasses.replace(explanation, games=games, tried=tried, pruned=pruned)


def _rotated(items: Sequence[Item], steps: int) -> list[Item]:
    return [*items[steps % len(items) :], *items[: steps % len(items)]]


def _used_leaves(parts: Sequence[Part]) -> list[str]:
    return [part_label(part.tree, part.name) for part in parts if part.tree and part.without]


def _simpler(
    whole: Json, family: HasParts, parts: Sequence[Part], worths: Sequence[Worth]
) -> list[Json]:
    """Return up to MAX_PRUNED files, the simplest first. The last lacks only idle leaves."""
    by_label = {part_label(part.tree, part.name): part for part in parts}
    leaves = sorted((one for one in worths if one.tree), key=lambda one: one.fitness)
    idle = [one for one in leaves if not one.changed]
    doubtful = [one for one in leaves if one.changed and _looks_worthless(one)]
    counts = {len(doubtful) * step // (MAX_PRUNED - 1) for step in range(MAX_PRUNED)}
    simpler: list[Json] = []
    for removed in (idle + doubtful[:count] for count in sorted(counts, reverse=True)):
        document = family.without(whole, [by_label[one.label] for one in removed])
        simpler += [document] if removed and document not in simpler else []
    return simpler


def _looks_worthless(worth: Worth) -> bool:
    return worth.loss.high < LITTLE or (worth.fitness <= 0 and worth.loss.low <= 0)


def own_opponents(document: Mapping[str, Any], earlier: Sequence[PlayerSpec]) -> list[PlayerSpec]:
    """Half of the games are against itself, which shows the smallest differences."""
    itself = PlayerSpec(ITSELF, dict(document))
    return [one for other in earlier for one in (itself, other)] or [itself]


def earlier_champions(store: RunStore, games: int) -> list[PlayerSpec]:
    """Return those that differ from the champion after `games`, and from each other."""
    found, seen = [], [None, champion_after(store, games)]
    for end in (int(share * games) for share in EARLIER):
        if (document := champion_after(store, end)) not in seen:
            found.append(PlayerSpec(f"the champion after {count_of(end, 'game')}", document))
            seen.append(document)
    return found


def explain_champion(
    games: Sequence[Game],
    rivals: Sequence[PlayerSpec],
    store: RunStore,
    jitter: float,
    workers: Workers,
    tell: Listener,
) -> Explanation | None:
    """The hand-coded players are only watched against. They have no say in what is pruned."""
    metadata, game = store.metadata(), games[0]
    whole, budget = metadata.champion, metadata.games * PERCENT_OF_RUN // 100
    can_explain = isinstance(game.family_named(metadata.family), HasParts) and game.catalogue
    if not can_explain or has_both_sides(whole) or budget < LEAST_WATCHED:
        return None
    watched = [*map(PlayerSpec, game.info.hand_coded), *rivals, PlayerSpec(ITSELF, whole)]
    judged = own_opponents(whole, earlier_champions(store, metadata.games))
    if rivals and not metadata.settings.get("self_play", True):
        watched, judged = list(rivals), []  # a best response was never meant to beat itself
    if game.seats == 1:
        watched, judged = [], []
    watched = list({one.name: one for one in watched}.values())
    player, how = PlayerSpec("champion", whole), (metadata.seed, jitter, workers, tell)
    return Explainer(games, player, watched, judged, *how).explain(budget)
