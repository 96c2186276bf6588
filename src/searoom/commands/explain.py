"""`searoom explain`: a player's habits in words, what its parts are worth, and a pruned copy."""

import dataclasses
import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from searoom._files import PathLike
from searoom._numbers import whole_number
from searoom.arena.family import HasParts
from searoom.arena.game import Game, check_playable
from searoom.arena.registry import ScenarioLike, open_scenario
from searoom.commands.report import write_pruned
from searoom.errors import InputError
from searoom.reports.explanation import Explanation
from searoom.reports.explanation_page import render_explanation
from searoom.reports.habits import Habits
from searoom.runs.folders import EXPLANATION, PRUNED
from searoom.runs.outputs import Outputs
from searoom.runs.progress import Listener, listening
from searoom.runs.store import FILE_NAME, RunStore
from searoom.training.arguments import checked_jitter, checked_seed
from searoom.training.explaining import ITSELF, Explainer, earlier_champions, own_opponents
from searoom.training.habits import MAX_WATCHED, catalogue_of, count_habits
from searoom.training.match_runner import open_workers
from searoom.training.players import RUN_AT_GAMES, PlayerLike, PlayerSpec, find_player, find_rivals

# Every game's outcome is held until all can be compared.
MAX_GAMES = 1_000_000


@dataclass(frozen=True)
class ExplainResult:
    scenario: str
    player: str
    seed: int
    jitter: float
    sentences: dict[str, str]  # by topic
    explanation: Explanation
    page: Path
    pruned: Path | None  # the pruned player's file, if one did no worse


def explain(
    scenario: ScenarioLike,
    player: PlayerLike,
    *,
    against: Sequence[PlayerLike] = (),
    games: int = 4000,
    jitter: float | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Listener | bool = True,
) -> ExplainResult:
    """Explain a player in at most `games` games, and write a page into the folder `out`.

    Any player's habits are read. An IMAI also plays without each part, and is pruned.
    `against` replaces the opponents, in all of these.

    A leaf that is a factor is replaced by 1, and any other by 0. A group of genes is switched off,
    or set to its defaults. A run's champion plays half of these games against the champions from a
    half and three quarters of the way. Later rounds go to the parts that are still in doubt, so
    intervals differ in width, and a part that only just counts as needed is somewhat overstated.

    The leaves to prune are those that changed no game, are worth little, or cost no fitness. One
    player lacks them all, a second the more worthless half, and a third only those that changed no
    game. The simplest that loses neither wins nor fitness is kept. A tree whose formula is `0`
    gives no objectives.

    A run explains its champion so, as `verdict.explanation`, if it has 572 games or more. With
    `self_play=false` it reads only its habits, against the players that it trained against. When a
    run is extended and its new champion has no pruned file, the old becomes `pruned.earlier.json`.
    """
    budget, seed = whole_number("games", games, 1, MAX_GAMES), checked_seed(seed)
    game, jitter = _opened(scenario, jitter)
    spec, rivals = _with_document(game, find_player(game, player)), find_rivals(game, against)
    label = Path(spec.name).name or spec.name
    title = f"{label} in {game.name}"
    folder = Path("explained", _folder_name(title)) if out is None else Path(out)
    if os.path.lexists(folder / FILE_NAME):
        raise InputError(f"{folder} is a run's folder, with its own report. Choose another --out.")
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Choose another --out.")
    watched, judged = rivals or _usual_opponents(game, spec), rivals
    if spec.document and not rivals and game.seats == 2:
        judged = own_opponents(spec.document, _ancestors(spec))
    with (
        open_workers(workers, scheduler, game, [spec, *rivals]) as pool,
        listening(progress) as tell,
    ):
        found = Explainer([game], spec, watched, judged, seed, jitter, pool, tell).explain(budget)
    outputs = Outputs(folder, json.dumps([game.name, spec.name]))
    links, whole = write_pruned(found, outputs), spec.document
    formulas = spec.family_in(game).describe(whole) if whole and found.has_parts else {}
    outputs.write_text(EXPLANATION, render_explanation(found, title, formulas, links))
    files = folder / EXPLANATION, folder / PRUNED if found.pruned else None
    return ExplainResult(game.name, spec.name, seed, jitter, found.sentences, found, *files)


def habits(
    scenario: ScenarioLike,
    player: PlayerLike,
    against: Sequence[PlayerLike] = (),
    *,
    games: int = 100,
    jitter: float | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Listener | bool = True,
) -> Habits:
    """Watch `games` games of any player in a game that has a catalogue, and count what it does.

    It plays from both seats, by default against the hand-coded players and itself.

    *Near* is 12 cells times the catalogue's `scale`.

    - The opening is the time by which half of the games had each building begun, each unit made and
      each piece of research done.
    - The first attack is when three armed units are first near a building or site of the enemy's,
      with one in range.
    - The mix is its spending on each kind of unit.
    - Answering is how strong its purchases are against the enemy's units of that moment, at an
      equal price, compared with its purchases at the same time of other games.
    - A retreat is when a unit with enemy guns near gains distance from them, at a third of its
      speed or more. It is outgunned if they are worth 1.5 times its side's guns.
    - Scouting is an order to move, and not to fight, to a place that is out of sight and farther
      from home. A place for which three units are bound does not count. A player that explains its
      decisions must also give scouting as the order's task.
    - A forward building is begun beyond the reach of its sites and finished buildings. A wall may
      be missed if its middle is within a quarter of its `span` of that reach.
    """
    count, seed = whole_number("games", games, 1, MAX_WATCHED), checked_seed(seed)
    game, jitter = _opened(scenario, jitter)
    spec = find_player(game, player)
    opponents = find_rivals(game, against) or _usual_opponents(game, spec)
    with open_workers(workers, None, game, [spec, *opponents]) as pool, listening(progress) as tell:
        return count_habits([game], spec, opponents, (count, seed, jitter), pool, tell)


def _opened(scenario: ScenarioLike, jitter: float | None) -> tuple[Game, float]:
    game = open_scenario(scenario)
    catalogue_of(game)
    jitter = game.info.default_jitter if jitter is None else checked_jitter(jitter)
    check_playable([game], jitter)
    return game, jitter


def _folder_name(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower())[:60].strip("-") or "player"


def _with_document(game: Game, spec: PlayerSpec) -> PlayerSpec:
    """A built-in player or an object has parts only if it could be written as a file."""
    if spec.document is not None or not game.info.families:
        return spec
    family = spec.family_in(game)
    if not isinstance(family, HasParts):
        return spec
    document = spec.family_in(game).document_of(spec.source or spec.seated(game, 0).make(), 0)
    return spec if document is None else PlayerSpec(spec.name, document)


def _usual_opponents(game: Game, spec: PlayerSpec) -> list[PlayerSpec]:
    others = [PlayerSpec(name) for name in game.info.hand_coded if name != spec.name]
    is_built_in = spec.document is None and spec.source is None
    itself = spec if is_built_in else dataclasses.replace(spec, name=ITSELF)
    return [*others, itself] if game.seats == 2 else []


def _ancestors(spec: PlayerSpec) -> list[PlayerSpec]:
    """Return the earlier champions, if the player is a run's."""
    earlier = None if os.path.isdir(spec.name) else RUN_AT_GAMES.fullmatch(spec.name)
    folder = Path(earlier[1] if earlier else spec.name)
    if not os.path.isfile(folder / FILE_NAME):
        return []
    with RunStore.open(folder) as store:
        return earlier_champions(store, int(earlier[2]) if earlier else store.metadata().games)
