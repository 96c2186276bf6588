"""How the default method scores a game of Lagoon."""

import numpy as np

from searoom.arena.catalogue import UNIT, Capability, Catalogue
from searoom.arena.match import Outcomes
from searoom.evolution.method import Floats
from searoom.games.lagoon.rules import OPENING, TOKEN_ARMY

# Both sides earn most of their income whatever they do, so its lead is small beside the others.
INCOME_SCALE = 5.0
HISTORY_WEIGHT = 0.5
# Without this, players that only meet each other learn to feed ships in one by one.
TRADE_WEIGHT = 0.5
# An early lead is seldom over 0.3, and must outweigh the end.
HASTE_WEIGHT = 10.0


def margin(time_limit: float, by_income: bool, seat: int, outcomes: Outcomes) -> Floats:
    """The end of the game, plus the lead all through it, plus how well ships were traded.

    The end is 1 for destroying the enemy, and else the lead on the board: in points and army. Where
    income decides the game, a smaller lead in income takes its place, but a greater one never
    does. So farming gains nothing. Destroying the enemy counts for less while behind on income,
    as a tougher one would have lasted. A side that is destroyed loses less the longer it held out.
    """
    sign, time_left = 1 - 2 * seat, 1 - outcomes["seconds"] / time_limit
    earned = (sign * INCOME_SCALE * _lead(outcomes["total_income"], 1.0)).clip(-1, 1)
    earned = earned if by_income else np.ones_like(earned)
    knockout = outcomes["destroyed"][..., 1 - seat] - outcomes["destroyed"][..., seat]
    end = np.select(
        [knockout > 0, knockout < 0],
        [1 + np.minimum(earned, 0) / 2, -1 - time_left / 2],
        np.minimum(sign * outcomes["lead"], earned),
    )
    history = sign * outcomes["past_lead"] + knockout * time_left
    losses = np.maximum(outcomes["army_built"] - outcomes["army_value"], 0)
    trade = -sign * _lead(losses, TOKEN_ARMY)
    return np.asarray(end + HISTORY_WEIGHT * history + TRADE_WEIGHT * trade)


def haste(time_limit: float, by_income: bool, seat: int, outcomes: Outcomes) -> Floats:
    """Mostly the lead in the opening. It breeds the early attacks that keep greedy players honest.

    Big ships forgive poorly set genes, so lineages that begin on `margin` tend to settle on them.
    """
    knockout = outcomes["destroyed"][..., 1 - seat] - outcomes["destroyed"][..., seat]
    opening_left = np.maximum(1 - outcomes["seconds"] / (OPENING * time_limit), 0)
    early = (1 - 2 * seat) * outcomes["early_lead"] + knockout * opening_left
    return np.asarray(HASTE_WEIGHT * early + margin(time_limit, by_income, seat, outcomes))


def size_of_ships(catalogue: Catalogue, made: Floats) -> Floats:
    """Return the mean rank by price, from 0 to 1, of the ships that money went on. Heroes aside."""
    ships = [(kind.value, number) for number, kind in enumerate(catalogue.kinds) if _is_mass(kind)]
    ranked, spent = np.zeros(made.shape[:-1]), np.full(made.shape[:-1], 1e-9)
    for rank, (price, number) in enumerate(sorted(ships)):
        ranked += price * made[..., number] * rank / max(len(ships) - 1, 1)
        spent += price * made[..., number]
    return np.asarray(ranked / spent)


def _is_mass(kind: Capability) -> bool:
    return kind.role == UNIT and kind.limit > 1


def _lead(by_seat: Floats, token: float) -> Floats:
    return np.asarray((by_seat[..., 0] - by_seat[..., 1]) / (by_seat.sum(axis=-1) + token))
