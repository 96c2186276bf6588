"""The placements of a flag scenario's defence: how they vary, and the scenario that each makes."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from searoom.arena.game import Game
from searoom.arena.placements import Change
from searoom.arena.replay import Replay
from searoom.errors import InputError
from searoom.games.flag.fleets import FULL_CIRCLE, Placed
from searoom.games.flag.reading import read_scenario
from searoom.games.flag.scenario import Scenario, Setting
from searoom.games.flag.sites import Movable, cells_in_play, keep_off, movable_boats
from searoom.games.flag.state import ATTACKERS
from searoom.games.sea.layout import Point, land_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Random = np.random.Generator

FACING_STEP = 5  # degrees
# The chance that a mutation is followed by another.
AGAIN = 0.3
SUFFIX, MAX_NAME = ", hardened", 200


class Post(NamedTuple):
    at: Point
    facing: float | None


# A post for each boat that may move.
Placement = tuple[Post, ...]


class FlagPlacements:
    def __init__(self, setting: Setting, new_game: Callable[[Setting], Game]) -> None:
        self._scenario, self._chart = setting
        self._new_game, self.boats = new_game, movable_boats(setting)
        self._in_play = cells_in_play(setting)
        moving, defenders = {boat.number for boat in self.boats}, self._scenario.defenders
        fixed = [at for number, at in enumerate(defenders.places) if number not in moving]
        self._fixed = [*fixed, *self._scenario.flag_points]
        self.start = self._nearest_to_own()
        # An added boat's type has met no check yet.
        read_scenario(self._placed(self.start).model_dump(), Path("with its boats added"))

    def _nearest_to_own(self) -> Placement:
        """Those with least room choose first, but after those that can stay."""
        posts: dict[int, Post] = {}
        order = [(not _may_stay(boat), boat.sites.sum(), n) for n, boat in enumerate(self.boats)]
        for must_move, _, index in sorted(order):
            boat = self.boats[index]
            own = boat.member.placed
            at = self._nearest_site(boat, own.at, posts.values()) if must_move else own.at
            if at is None:
                raise InputError(self._why_no_room(boat))
            posts[index] = Post(at, own.facing)
        return tuple(posts[index] for index in range(len(posts)))

    def _why_no_room(self, boat: Movable) -> str:
        ground = "land" if boat.member.can.on_land else "the attackers' water"
        whom = "an added boat" if boat.is_added else f"defender {boat.number + 1}"
        patrol = " with its whole patrol" if boat.member.placed.patrol else ""
        within = ", inside `within`" if self._scenario.harden.within else ""
        return (
            f"harden: there is no room for {whom}. It needs a free cell of {ground}{patrol}"
            f"{within}, {keep_off(self._scenario, boat.member):.3g} cells or more from the "
            "attackers' starts. Give it more room, lower `keep_off`, or place fewer boats."
        )

    def _nearest_site(self, boat: Movable, to: ArrayLike, others: Iterable[Post]) -> Point | None:
        is_free = boat.sites.copy()
        for at in [*self._fixed, *(post.at for post in others)]:
            is_free[_cell(at)] = False
        sites = np.argwhere(is_free)[:, ::-1]
        if not len(sites):
            return None
        x, y = sites[np.square(sites - np.asarray(to)).sum(axis=1).argmin()]
        return float(x), float(y)

    def move(self, posts: list[Post], index: int, to: ArrayLike) -> None:
        """Put a boat on the nearest free cell that it may have."""
        at = self._nearest_site(self.boats[index], to, posts[:index] + posts[index + 1 :])
        posts[index] = posts[index]._replace(at=at or posts[index].at)

    def _face_anywhere(self, random: Random, posts: list[Post], index: int) -> None:
        if self.boats[index].turns:
            facing = FACING_STEP * float(random.integers(FULL_CIRCLE // FACING_STEP))
            posts[index] = posts[index]._replace(facing=facing)

    def scattered(self, random: Random) -> Placement:
        """Put each boat on any of its sites, all being as likely."""
        posts = list(self.start)
        for index, boat in enumerate(self.boats):
            self.move(posts, index, random.choice(np.argwhere(boat.sites))[::-1])
            self._face_anywhere(random, posts, index)
        return tuple(posts)

    def random(self, random: Random) -> Placement:
        """Boats do most where they cover each other, so most placements are of a few groups."""
        posts = list(self.scattered(random))
        if groups := random.integers(4):
            centres = random.choice(self._in_play, groups)
            for index in range(len(posts)):
                self.move(posts, index, centres[index % groups] + random.uniform(-2, 2, 2))
        return tuple(posts)

    def mutated(self, random: Random, placement: Placement) -> Placement:
        posts = list(placement)
        shares = {self._nudge: 0.45, self._leap: 0.2, self._join: 0.15, self._shift_group: 0.2}
        while True:
            index = int(random.integers(len(posts)))
            if self.boats[index].turns and random.random() < 0.3:
                self._turn(random, posts, index)
            else:
                drawn = random.choice(len(shares), p=list(shares.values()))
                list(shares)[drawn](random, posts, index)
            if random.random() >= AGAIN:
                return tuple(posts)

    def _turn(self, random: Random, posts: list[Post], index: int) -> None:
        facing = posts[index].facing
        if facing is None or random.random() < 0.3:
            self._face_anywhere(random, posts, index)
        else:
            turn = FACING_STEP * int(random.integers(1, 9) * random.choice([-1, 1]))
            posts[index] = posts[index]._replace(facing=(facing + turn) % FULL_CIRCLE)

    def _nudge(self, random: Random, posts: list[Post], index: int) -> None:
        self.move(posts, index, posts[index].at + _step(random))

    def _leap(self, random: Random, posts: list[Post], index: int) -> None:
        self.move(posts, index, random.choice(self._in_play))
        self._face_anywhere(random, posts, index)

    def _join(self, random: Random, posts: list[Post], index: int) -> None:
        """Go beside another defender or a flag."""
        places = [*self._fixed, *(post.at for post in posts)]
        self.move(posts, index, random.choice(np.array(places)) + _step(random))
        self._face_anywhere(random, posts, index)

    def _shift_group(self, random: Random, posts: list[Post], index: int) -> None:
        """Move a boat and some of its nearest alike, since alone each would leave the others."""
        offsets = np.subtract([post.at for post in posts], posts[index].at)
        nearest = np.square(offsets).sum(axis=1).argsort(kind="stable")
        is_leap = random.random() < 0.3
        step = random.choice(self._in_play) - posts[index].at if is_leap else _step(random)
        for other in nearest[: 2 + random.integers(len(posts))]:
            self.move(posts, other, posts[other].at + step)

    def _placed(self, placement: Placement) -> Scenario:
        defenders = self._scenario.defenders
        boats = dict(enumerate([*(Placed(at=at) for at in defenders.at), *defenders.boats]))
        for boat, post in zip(self.boats, placement, strict=True):
            boats[boat.number] = _at_post(boat.member.placed, post)
        entries = list(boats.values())
        # `at` holds only points, and its boats are numbered first.
        listed = len(defenders.at) if defenders.boats else len(entries)
        plain = next((n for n in range(listed) if entries[n] != Placed(at=entries[n].at)), listed)
        fleet = {"at": [entry.at for entry in entries[:plain]], "boats": entries[plain:]}
        return self._scenario.model_copy(update={"defenders": defenders.model_copy(update=fleet)})

    def game(self, placement: Placement) -> Game:
        return self._new_game(Setting(self._placed(placement), self._chart))

    def changes(self, placement: Placement) -> list[Change]:
        changes = []
        for boat, post in zip(self.boats, placement, strict=True):
            own, kind = boat.member.placed, boat.member.type_name
            if boat.is_added or post != (own.at, own.facing):
                name = f"defender {boat.number + 1}" + (f" ({kind})" if kind else "")
                was_at, facing = None if boat.is_added else own.at, post.facing
                changes.append(
                    Change(boat.number + 1, name, was_at, post.at, facing if boat.turns else None)
                )
        return changes

    def tables(
        self, placement: Placement, written: Mapping[str, Any]
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        scenario = self._scenario
        name = scenario.name.removesuffix(SUFFIX)[: MAX_NAME - len(SUFFIX)] + SUFFIX
        # Hardening it again should move the added boats, and not add as many more.
        moving = {"move": [boat.number + 1 for boat in self.boats], "add": 0, "type": None}
        wish = scenario.harden.model_copy(update=moving if scenario.harden.add else {})
        hardened = self._placed(placement).model_copy(update={"name": name, "harden": wish})
        return _as_read(written, scenario) if written else {}, _dump(hardened)

    def placement_chart(self, placement: Placement | None) -> "Figure":
        from searoom.games.flag.change_chart import change_chart  # Matplotlib is slow to import.

        scenario = self._scenario if placement is None else self._placed(placement)
        game = self._new_game(Setting(scenario.model_copy(update={"time_limit": 0.1}), self._chart))
        start = game.record([game.builtin_player("rush", ATTACKERS)], 0, 0.0)
        return change_chart(start, self.changes(placement) if placement else [])

    def game_chart(self, replay: Replay) -> "Figure":
        from searoom.games.flag.charts import tracks_chart

        return tracks_chart(replay)


def _dump(scenario: Scenario) -> dict[str, Any]:
    return scenario.model_dump(mode="json", exclude_defaults=True)


def _as_read(written: Mapping[str, Any], whole: Scenario) -> dict[str, Any]:
    """Return what a file says itself, without what `whole` took in from the files that it names."""
    own = Scenario.checked(written, whole.name)
    table = _dump(own) | ({"objects": own.objects.file} if own.objects else {})
    # Rows that were written out may stay as they are spaced.
    has_rows = own.land and whole.land and land_file(own.land) is None
    return table | ({"land": whole.land} if has_rows else {})


def _cell(point: Point) -> tuple[int, int]:
    return int(point[1] + 0.5), int(point[0] + 0.5)


def _may_stay(boat: Movable) -> bool:
    return not boat.is_added and bool(boat.sites[_cell(boat.member.placed.at)])


def _step(random: Random) -> Any:
    """Return a move of a cell or two, and now and then of several."""
    most = random.choice([1, 1, 2, 3, 6])
    step = random.integers(-most, most, 2, endpoint=True)
    return step if step.any() else _step(random)


def _at_post(own: Placed, post: Post) -> Placed:
    across, down = post.at[0] - own.at[0], post.at[1] - own.at[1]
    moved = [(round(x + across, 9), round(y + down, 9)) for x, y in own.patrol]
    return own.model_copy(
        update=post._asdict() | {"patrol": moved if across or down else own.patrol}
    )
