"""The places that an agent's commands name, and that its observations describe."""

import functools
import itertools

import numpy as np
from numpy.typing import NDArray

from searoom.arena.catalogue import ABILITY, BUILDING, DEPOSIT, SITE, Catalogue
from searoom.envs.survey import Floats, Mask, Survey

HOME, ENEMY_BASE, NEAREST_ENEMY = range(3)
NOTHING = -1
# Under fog the map is cut into this many sectors a side, so that all of it can be scouted.
SECTORS = 3


def place_names(catalogue: Catalogue, site_word: str, site_count: int) -> list[str]:
    kinds = zip(catalogue.names, catalogue.kinds, strict=True)
    return [
        *("home", "enemy base", "nearest enemy"),
        *(f"gather {name}" for name, kind in kinds if kind.role == DEPOSIT),
        *(f"{site_word} {number}" for number in range(site_count)),
        *(f"sector {number}" for number in range(SECTORS**2 * catalogue.has_fog)),
    ]


class Places:
    """In the order of `place_names`: the entity there or NOTHING, its point, and if it exists."""

    def __init__(self, survey: Survey, site_count: int) -> None:
        enemy = survey.enemy & (survey.role != ABILITY)
        own_base, enemy_base = _bases(survey, survey.own), _bases(survey, enemy)
        home = _oldest(survey, own_base)
        first = [home, _oldest(survey, enemy_base), survey.nearest(enemy, survey.at[home])]
        self.entity = np.array([*first, *_deposits(survey, home), *_sites(survey, site_count)])
        self.at, self.exists = survey.at[self.entity], self.entity != NOTHING
        if not survey.catalogue.has_fog:
            return
        if not enemy.any():
            self.entity[NEAREST_ENEMY], self.exists[NEAREST_ENEMY] = NOTHING, False
        if not enemy_base.any():
            self.entity[ENEMY_BASE], self.at[ENEMY_BASE] = NOTHING, survey.opposite(self.at[HOME])
        sectors = _sector_centres(survey.view.terrain.tobytes(), survey.view.terrain.shape)
        self.entity = np.append(self.entity, [NOTHING] * len(sectors))
        self.exists = np.append(self.exists, [True] * len(sectors))
        self.at = np.vstack([self.at, sectors])


def _bases(survey: Survey, side: Mask) -> Mask:
    """Return its vital things; or where no kind is vital, its buildings or else all that it has."""
    if survey.kinds["vital"].any():
        return np.asarray(side & survey.kinds["vital"][survey.kind])
    buildings = side & (survey.role == BUILDING)
    return buildings if buildings.any() else side


def _oldest(survey: Survey, among: Mask) -> int:
    return int(np.where(among, survey.entities["id"], np.inf).argmin())


def _deposits(survey: Survey, home: int) -> list[int]:
    kinds = np.flatnonzero(survey.kinds["role"] == DEPOSIT)
    by_kind = (survey.entities["alive"] & (survey.kind == kind) for kind in kinds)
    return [survey.nearest(one, survey.at[home]) if one.any() else NOTHING for one in by_kind]


def _sites(survey: Survey, count: int) -> list[int]:
    sites = np.flatnonzero(survey.role == SITE)
    # Rounded, or the turn's last bit could order a row of sites differently in each seat.
    listed = sites[np.lexsort(survey.at[sites].round(6).T)][:count].tolist()
    return [*listed, *[NOTHING] * (count - len(listed))]


@functools.lru_cache(16)
def _sector_centres(cells: bytes, shape: tuple[int, int]) -> Floats:
    """Return the open cell nearest to each sector's middle, as (x, y), in reading order."""
    is_open: NDArray[np.bool_] = np.frombuffer(cells, bool).reshape(shape)
    rows, columns = np.indices(shape)
    middles = ((np.arange(SECTORS) + 0.5) * side / SECTORS - 0.5 for side in shape)
    nearest = [
        np.where(is_open, (rows - y) ** 2 + (columns - x) ** 2, np.inf).argmin()
        for y, x in itertools.product(*middles)
    ]
    return np.column_stack([columns.take(nearest), rows.take(nearest)]).astype(float)
