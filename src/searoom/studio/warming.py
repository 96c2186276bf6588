"""Compile a game's kernels while its user draws, so that the first search or game need not wait."""

import threading

from searoom.studio import watching
from searoom.studio.adapters.interface import Draft
from searoom.studio.workspace import Workspace

# Of game time: enough for a player to decide something, and to explain it.
SECONDS = 10


class Warmer:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._lock, self._games = workspace, threading.Lock(), set[str]()

    def warm(self, draft: Draft) -> None:
        """Begin, unless this game has had its turn. `draft` must have no problems."""
        with self._lock:
            if draft["game"] in self._games:
                return
            self._games.add(draft["game"])
        # Not a daemon, since Python may crash if it ends while LLVM is at work.
        brief = draft | {"time_limit": SECONDS}
        threading.Thread(target=self._play, args=(brief,), name="warming", daemon=False).start()

    def _play(self, draft: Draft) -> None:
        """A watched game may have other kernels than one that is only counted."""
        game = self._workspace.game(draft)
        cast: watching.Cast = [game.info.hand_coded[0]] * game.seats
        watching.watch(self._workspace, draft, cast)
        watching.play_cast(self._workspace, game, cast, games=1, seed=0, jitter=0)
