"""The Nash mixture of a field (Balduzzi and others, *Re-evaluating Evaluation*)."""

import numpy as np

from searoom.reports.intervals import Floats


def nash_mixture(scores: Floats) -> Floats:
    """Return odds for picking a player, such that no player scores over ½ against the pick.

    Of all such mixtures it is the one of maximum entropy, so equal players share alike.
    """
    leads = scores - 0.5
    mixture = _widest_equilibrium(leads)
    is_used = mixture > -leads @ mixture
    shares = np.zeros(len(leads))
    shares[is_used] = _most_even(
        mixture[is_used], leads[is_used][:, is_used], leads[~is_used][:, is_used]
    )
    return np.asarray(shares / shares.sum())


def _widest_equilibrium(leads: Floats) -> Floats:
    """Return one in which each player either has a share or loses. Every such game has one."""
    from scipy.optimize import linprog

    count = len(leads)
    # The unknowns are each player's share, and then the least of the shares and losses.
    limits = np.block([[leads, np.zeros((count, 1))], [leads - np.eye(count), np.ones((count, 1))]])
    total = [[1.0] * count + [0.0]]
    found = linprog([0.0] * count + [-1.0], limits, np.zeros(2 * count), total, [1.0]).x
    assert found is not None
    return np.asarray(found[:count])


def _most_even(shares: Floats, of_used: Floats, of_unused: Floats) -> Floats:
    """Maximise entropy while the players in use stay level, and no other takes the lead."""
    from scipy.linalg import null_space
    from scipy.optimize import LinearConstraint, minimize

    moves = null_space(np.vstack([of_used, np.ones(len(shares))]), rcond=1e-9)
    if not moves.size:
        return shares

    def negative_entropy(steps: Floats) -> tuple[float, Floats]:
        moved = (shares + moves @ steps).clip(1e-15)
        return float(moved @ np.log(moved)), np.log(moved) @ moves

    limits = np.vstack([of_unused, -np.eye(len(shares))])
    found = minimize(
        negative_entropy,
        np.zeros(moves.shape[1]),
        jac=True,
        method="SLSQP",
        constraints=LinearConstraint(limits @ moves, ub=-limits @ shares),
        options={"ftol": 1e-13, "maxiter": 500},
    )
    return np.asarray((shares + moves @ found.x).clip(0))
