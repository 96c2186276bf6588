"""Check that a game keeps the promises that runs, players and pages rely on."""

import hashlib
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from searoom.arena.feature_checks import FeatureHistory, whole_views
from searoom.arena.game import Game
from searoom.arena.match import Outcomes, PlayerFactory, blaming, play, take_turn
from searoom.arena.purchase_checks import IGNORED_PURCHASES, PurchaseHistory, are_all_ignored
from searoom.arena.registry import ScenarioLike, open_scenario
from searoom.arena.view_checks import ViewHistory, require
from searoom.errors import InputError, suggestion

# Seeds take all 64 bits, which some generators refuse.
SEEDS = (2**63 + 1, 0)
# How many decisions each built-in player makes in each seat.
FIRST_DECISIONS = 3


def check_game(game: ScenarioLike, players: Sequence[str] = ()) -> None:
    """Play a few games, and raise a SearoomError that names the first broken promise.

    `game` is a game, its class, or a scenario. `players` are the built-in players of the
    whole games, one for each seat; by default they are the first that the game lists.

    If they buy things and no purchase ever shows, it says so on standard error, and still passes.
    """
    # Opening an object would make it anew from its scenario, and hide what that leaves out.
    game = game if isinstance(game, Game) else open_scenario(game)
    factories = _factories(game, players)
    purchases: list[PurchaseHistory] = []
    outcomes = [_check_repeats(game, factories, seed, purchases) for seed in SEEDS]
    seed, outcome = SEEDS[0], outcomes[0]
    with game.guarded(seed):
        _check_fields(game, outcomes[1], outcome.dtype)
        _check_fitness(game, np.concatenate(outcomes))
    played = game.play(factories, np.array(SEEDS, np.uint64), game.info.default_jitter)
    with game.guarded(seed):
        is_same = np.array_equal(played, np.concatenate(outcomes))
        require(
            is_same,
            "play: its outcomes differ from the match loop's. If `give` changes what the other "
            "seat is shown, keep the orders for `advance` instead.",
        )
    _check_single_ticks(game, factories, seed, outcome)
    _check_copies(game, factories, seed, outcome)
    _check_built_in_players(game, seed)
    with game.guarded(seed):
        game.record(factories, seed, game.info.default_jitter)
    if are_all_ignored(purchases):
        print(IGNORED_PURCHASES, file=sys.stderr)


class _Idle:
    def act(self, view: object) -> None:
        """Give no orders."""


def _factories(game: Game, names: Sequence[str]) -> list[PlayerFactory]:
    known = list(game.info.built_in_players)
    for name in names:
        require(name in known, f'players: "{name}" is not built in. {suggestion(name, known)}')
    require(len(names) in (0, game.seats), f"players: should be {game.seats}, one for each seat.")
    if not known:
        return [PlayerFactory("an idle player", _Idle)] * game.seats
    names = names or (known * 2)[: game.seats]
    return [game.builtin_player(name, seat) for seat, name in enumerate(names)]


def _check_repeats(
    game: Game, factories: Sequence[PlayerFactory], seed: int, purchases: list[PurchaseHistory]
) -> Outcomes:
    (outcome, digest), (again, second_digest) = (
        _play_checked(game, factories, seed, purchases) for _ in "12"
    )
    with game.guarded(seed):
        require(
            digest == second_digest and np.array_equal(outcome, again),
            "the same seed gave two different games. Draw all chance from the seed, "
            "and keep nothing from one match to the next.",
        )
    return outcome


def _play_checked(
    game: Game, factories: Sequence[PlayerFactory], seed: int, purchases: list[PurchaseHistory]
) -> tuple[Outcomes, bytes]:
    """The plain match loop. Return the outcome, and a digest of all that the players saw.

    Add each seat's history to `purchases`.
    """
    history, digest = ViewHistory(game.catalogue), hashlib.sha256()
    with game.guarded(seed):
        match = game.start(seed, game.info.default_jitter)
        require(getattr(match, "seed", None) == seed, "seed: the match should keep it as `seed`.")
        players = [blaming(factory, match, factory.make) for factory in factories]
        features = []
        if game.catalogue:
            buyers = [PurchaseHistory(one) for one in players]
            features = [FeatureHistory(one, game.catalogue) for one in buyers]
            purchases += buyers
        _check_fields(game, match.outcome)
        dtype = match.outcome.dtype
        while not match.over:
            views = [match.observe(seat) for seat in range(game.seats)]
            digest.update(history.check(whole_views(match, game.catalogue, views)))
            for of_seat, view in zip(features, views, strict=False):
                of_seat.check(view)
            _check_fields(game, match.outcome, dtype)
            for seat, factory in enumerate(factories):
                take_turn(match, factory, (features or players)[seat], seat, views[seat])
            match.advance(match.decision_ticks)
        for of_seat in features:
            of_seat.check_end()
        _check_fields(game, match.outcome, dtype)
        return match.outcome.copy(), digest.digest()


def _check_fields(game: Game, outcome: Any, dtype: np.dtype[Any] | None = None) -> None:
    is_record = isinstance(outcome, np.ndarray) and outcome.shape == (1,)
    # Not `require`: these two messages take far longer to write than their checks.
    if not (is_record and {"winner", "seconds"} <= set(outcome.dtype.names or ())):
        raise InputError(
            f"outcome: should be a property that returns arena.outcome(...), not {outcome!r:.40}."
        )
    if dtype is not None and outcome.dtype != dtype:
        raise InputError(
            f"outcome: its fields changed from {dtype} to {outcome.dtype}. "
            "Always give every measure."
        )
    for name in game.info.measures:
        require(
            name in outcome.dtype.names and outcome[name].shape == (1, 2),
            f'outcome: info.measures lists "{name}", so give that a value for each seat.',
        )


def _check_fitness(game: Game, outcomes: Outcomes) -> None:
    for name, measure in (("fitness", game.fitness), ("score", game.score)):
        for seat in range(game.seats):
            values = np.asarray(measure(outcomes, seat))
            require(
                values.shape == outcomes.shape and np.isfinite(values).all(),
                f"{name}: should be a finite number for each game, not {values!r:.60}.",
            )


def _check_single_ticks(
    game: Game, factories: Sequence[PlayerFactory], seed: int, outcome: Outcomes
) -> None:
    """A replay is recorded a tick at a time, and must show the game that was scored."""
    with game.guarded(seed):
        match = game.start(seed, game.info.default_jitter)
        play(match, factories, watch=lambda _: None)
        require(
            np.array_equal(match.outcome, outcome),
            "advance: one tick at a time gave another game than several at once.",
        )


def _check_copies(
    game: Game, factories: Sequence[PlayerFactory], seed: int, outcome: Outcomes
) -> None:
    """A run stores its scenario as JSON, and sends the game to its workers as a pickle."""
    with game.guarded(seed):
        try:
            text = json.dumps(game.document(), allow_nan=False)
            stored = type(game).load(json.loads(text), Path("the scenario"))
            sent = cloudpickle.loads(cloudpickle.dumps(game))
        except (TypeError, ValueError) as error:
            raise InputError(f"the scenario does not survive JSON and pickling: {error}") from error
    for copy in (stored, sent):
        played = copy.play(factories, np.array([seed], np.uint64), game.info.default_jitter)
        with game.guarded(seed):
            require(
                copy.document() == game.document() and np.array_equal(played, outcome),
                "a copy made from its scenario plays another game. "
                "Keep all that the rules depend on in the scenario.",
            )


def _check_built_in_players(game: Game, seed: int) -> None:
    for name in game.info.built_in_players:
        for seat in range(game.seats):
            with game.guarded(seed):
                factory = game.builtin_player(name, seat)
                match = game.start(seed, game.info.default_jitter)
                player = blaming(factory, match, factory.make)
                for _ in range(FIRST_DECISIONS):
                    if not match.over:
                        take_turn(match, factory, player, seat, match.observe(seat))
                        match.advance(match.decision_ticks)
