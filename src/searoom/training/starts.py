"""The player that a search begins at: finding it, and keeping it where the search did worse."""

import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from searoom.arena.family import PlayerFamily
from searoom.arena.game import Game
from searoom.errors import InputError
from searoom.reports.intervals import WinRate
from searoom.runs.folders import CHAMPION
from searoom.runs.metadata import Json, RunMetadata, StoredStart
from searoom.runs.own_code import fetch, signed_reference
from searoom.runs.progress import Listener
from searoom.runs.store import RunStore
from searoom.runs.workers import Workers
from searoom.training.champions import has_both_sides, side_of, with_side
from searoom.training.game_runs import stored_games
from searoom.training.players import RUN_AT_GAMES, PlayerLike, PlayerSpec, find_player
from searoom.training.series import Series, play_series, pooled_score

# Against each opponent, a champion is compared with its start in a fiftieth of the run's games.
TRAINING_PER_GAME, LEAST_GAMES = 50, 12


def find_start(game: Game, player: PlayerLike) -> StoredStart:
    """Return each side's file, spelt as its family writes it."""
    spec = find_player(game, player)
    family = spec.family_in(game)
    documents = _documents(game, family, spec)
    if max(documents) >= len(family.spaces()):
        raise InputError(
            f'{spec.name}: has a player for the {game.info.sides[1]}, which "{game.name}" does '
            f'not evolve. Of a {CHAMPION} with two "sides", copy the first to a file of its own.'
        )
    genomes = {side: family.genome(one, spec.name, side) for side, one in documents.items()}
    family = family.starting_from(documents)
    sides = {side: family.document(genome, side) for side, genome in genomes.items()}
    return StoredStart(name=spec.name, sides=sides)


def family_to_evolve(game: Game, name: str | None, start: StoredStart | None) -> PlayerFamily[Any]:
    """Return the family that is named, or else the start's, or else the game's first."""
    named = game.family_named(name)
    if start is None:
        return named
    own = game.family_of(next(iter(start.sides.values())), start.name)
    if name is not None and own is not named:
        raise InputError(
            f'start: {start.name} is of the family "{own.name}", so a search of "{named.name}" '
            "cannot begin at it. To train against it, use --against."
        )
    return own


def _documents(game: Game, family: PlayerFamily[Any], spec: PlayerSpec) -> dict[int, Json]:
    if spec.document is not None:
        sides = [0, 1] if spec.has_both_sides else [family.side_for(spec.document, spec.name)]
        return {side: dict(side_of(spec.document, side, spec.name)) for side in sides}
    documents = {}
    for side in range(len(family.spaces())):
        player = spec.seated(game, side).make() if spec.source is None else spec.source
        if (document := family.document_of(player, side)) is None:
            raise InputError(
                f"start: {spec.name} has no one genome that a search could begin at. "
                "To train against it, use --against."
            )
        documents[side] = document
    return documents


def scenarios_of(start: PlayerLike) -> list[Game]:
    """Return the stored scenarios of the run that `start` names."""
    name = os.fspath(start) if isinstance(start, str | os.PathLike) else ""
    if not os.path.isdir(name) and (earlier := RUN_AT_GAMES.fullmatch(name)):
        name = earlier[1]
    if not os.path.isdir(name):
        raise InputError("Name a scenario. It may be left out only when --from names a run.")
    with RunStore.open(Path(name)) as store:
        metadata, reference = store.metadata(), signed_reference(store, "game")
        if not metadata.scenarios or ("game" in metadata.references and reference is None):
            raise InputError(f"{name}: is not a run of an installed game, so name a scenario too.")
        return stored_games(store, None if reference is None else fetch(reference))


def keep_better_start(
    games: Sequence[Game],
    rivals: Sequence[PlayerSpec],
    store: RunStore,
    jitter: float,
    workers: Workers,
    tell: Listener,
) -> int:
    """Give a side its start back, if its champion is behind that by over a standard error.

    These games are outside the budget and the digest, so a longer run goes on as if they had not
    been played. Their seeds are neither training's nor the verdict's. Return their steps.
    """
    metadata, game, steps = store.metadata(), games[0], list[int]()
    if metadata.settings.get("without"):  # the start has the part that was to be left out
        return 0
    champion, is_sided = metadata.champion, has_both_sides(metadata.champion)
    count = min(max(metadata.games // TRAINING_PER_GAME, LEAST_GAMES), game.info.fresh_games)
    alone = max(game.info.fresh_games, len(games))
    count = alone if game.seats == 1 else count + -count % (2 * len(games))

    def score(document: Json, side: int, opponents: Sequence[Sequence[PlayerSpec]]) -> WinRate:
        player, terms = PlayerSpec("a finalist", document), (count, metadata.seed + 1, jitter)
        seats = [side] if is_sided else range(game.seats)
        several = [Series.of(games, [player, *others], seats, terms) for others in opponents]
        played = play_series(several, workers, tell, "comparing the champion with its start")
        steps.extend(stats.steps for stats in played)
        return pooled_score(played)

    for side, start in metadata.start_documents.items():
        if side_of(champion, side, "champion") == start:
            continue
        opponents = opponents_of(game, rivals, metadata, champion if is_sided else start)
        if _is_behind(score(champion, side, opponents), score(start, side, opponents)):
            champion = with_side(champion, side, start)
    if champion != metadata.champion:
        handed_back = metadata.handed_back | {metadata.games: champion}
        store.update(champion=champion, handed_back=handed_back)
    return sum(steps)


def opponents_of(
    game: Game, rivals: Sequence[PlayerSpec], metadata: RunMetadata, own: Json
) -> list[list[PlayerSpec]]:
    """Return the other seats' players, for each series in which a run's finalists are compared."""
    field = list(rivals)
    if metadata.settings.get("self_play", True) or not rivals:
        field += [*map(PlayerSpec, game.info.hand_coded), PlayerSpec("its opponent", own)]
    return [[one] for one in field] if game.seats == 2 else [[]]


def _is_behind(one: WinRate, other: WinRate) -> bool:
    variance = sum(at.rate * (1 - at.rate) / at.independent_games for at in (one, other))
    return other.rate - one.rate > math.sqrt(variance)
