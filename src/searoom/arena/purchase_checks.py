"""Notice a game in which players buy things and nothing ever comes of it.

That breaks no promise, since a game may ignore any order that it cannot carry out.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from searoom.arena.match import Player
from searoom.arena.orders import BUILD, TRAIN, Orders
from searoom.arena.view import View

IGNORED_PURCHASES = (
    "check_game: players gave orders to train or build, but no later view showed a lower stock, "
    'a queue or the thing itself. Does `give` carry out the actions "train" and "build"?'
)


class PurchaseHistory:
    """Follows one seat through a game, standing in for its player to see what that buys."""

    def __init__(self, player: Player) -> None:
        self._player, self._bought = player, set[int]()
        self._last_view: View | None = None
        self.has_ordered = self.has_received = False

    def act(self, view: View) -> Any:
        if self._bought and self._last_view is not None and not self.has_received:
            # Orders count only once a view has followed them.
            self.has_ordered, self.has_received = True, self._shows_effect(self._last_view, view)
        self._last_view = view
        orders = self._player.act(view)
        if isinstance(orders, Orders):
            table = orders.table()
            self._bought.update(table["kind"][np.isin(table["action"], (TRAIN, BUILD))].tolist())
        return orders

    def _shows_effect(self, before: View, after: View) -> bool:
        own = after.entities[after.entities["side"] == after.seat]
        new = set(own[["id", "kind"]].tolist()) - set(before.entities[["id", "kind"]].tolist())
        return bool(
            (
                after.stock is not None
                and before.stock is not None
                and np.any(after.stock < before.stock)
            )
            or np.any(own["queued"] > 0)
            or any(kind in self._bought for _, kind in new)
            or not np.array_equal(np.asarray(after.researched), np.asarray(before.researched))
        )


def are_all_ignored(histories: Sequence[PurchaseHistory]) -> bool:
    has_ordered = any(one.has_ordered for one in histories)
    return has_ordered and not any(one.has_received for one in histories)
