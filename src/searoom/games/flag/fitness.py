"""The flag game's two kinds of fitness, for either side."""

import math

import numpy as np
from pydantic import Field

from searoom._files import Number
from searoom.arena.match import Outcomes, wins
from searoom.evolution.method import Floats
from searoom.games.flag.scenario import PaperSettings, Scenario
from searoom.games.flag.state import DEFENDERS

WIN_SCORE = 1000
_LEFT = ("attackers_left", "defenders_left")


class Rewards(PaperSettings):
    # The paper gives no size for this one.
    all_sunk_bonus: Number = Field(default=100.0, ge=0, le=1e6)


def paper_fitness(scenario: Scenario, rewards: Rewards, seat: int, outcomes: Outcomes) -> Floats:
    """winScore + fWeight × friendlyCount − eWeight × enemyCount + time, and the all-sunk bonus.

    Its mean over several games is the paper's fitness for co-evolution, with winScore as winWeight.
    Time left counts only on a win; otherwise being sunk quickly would pay.
    """
    friends, enemies = outcomes[_LEFT[seat]], outcomes[_LEFT[1 - seat]]
    fitness: Floats = (
        wins(outcomes, seat) * (WIN_SCORE + scenario.time_limit - outcomes["seconds"])
        + rewards.friend_weight * friends
        - rewards.enemy_weight * enemies
        + rewards.all_sunk_bonus * (enemies == 0)
    )
    return fitness


def margin_fitness(scenario: Scenario, seat: int, outcomes: Outcomes) -> Floats:
    """Score the attackers' win by its margin, and their loss by how near it came.

    Any win beats any loss. A win with health to spare is likely to be one on other starts too, so
    the margin tells in a few games what a count of wins would need hundreds for. What the attackers
    gain, the defenders lose.
    """
    time_left = 1 - outcomes["seconds"] / scenario.time_limit
    margin, progress, wrecked = (_level_terms if scenario.is_level else _terms)(scenario, outcomes)
    fitness: Floats = (
        wins(outcomes) * (1 + margin + 0.1 * time_left)
        + 0.3 * progress
        + 0.03 * np.minimum(wrecked / scenario.attackers.count, 1)
    )
    return 1 - fitness if seat == DEFENDERS else fitness


def _terms(scenario: Scenario, outcomes: Outcomes) -> tuple[Floats, Floats, Floats]:
    """Return the shares of health left and of the way covered, and the defenders' worth sunk."""
    attackers, defenders = scenario.attackers, scenario.defenders
    offsets = np.subtract(attackers.places, scenario.flag_points[0])
    voyage = max(float(np.sqrt((offsets * offsets).sum(axis=1).min())), 1.0)
    return (
        outcomes["attacker_health"] / (attackers.health * attackers.count),
        np.maximum(1 - outcomes["nearest"] / voyage, 0),
        defenders.count - outcomes["defender_health"] / defenders.health,
    )


def _level_terms(scenario: Scenario, outcomes: Outcomes) -> tuple[Floats, Floats, Floats]:
    """The margin is the narrower of the two ways to lose: by being sunk, and by being seen."""
    attackers, defenders = ([one.can.health for one in scenario.members(seat)] for seat in (0, 1))
    margin = outcomes["taker_health"] / math.fsum(attackers[boat] for boat in scenario.takers)
    if limit := scenario.goal.stealth_seconds:
        margin = np.minimum(margin, np.maximum(1 - outcomes["seen_seconds"] / limit, 0))
    wrecked = len(defenders) * (1 - outcomes["defender_health"] / (math.fsum(defenders) or 1))
    return margin, outcomes["progress"], wrecked
