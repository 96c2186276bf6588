"""Everything that the page may ask for, by name."""

import functools
from collections.abc import Callable
from typing import Any

import pydantic

from searoom.studio import journal, watching
from searoom.studio.drawing import Drawing
from searoom.studio.live_game import LiveGame
from searoom.studio.opponents import list_opponents
from searoom.studio.workspace import Workspace

_MOVES = "start", "attend", "order", "pace", "show_reasons", "resign", "save_game", "discard_game"
_checked = pydantic.validate_call(config={"arbitrary_types_allowed": True, "allow_inf_nan": False})

STOPPING_SECONDS = 3

Request = Callable[..., Any]


class RequestRouter:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.live_game = workspace, LiveGame(workspace)
        drawing = Drawing(workspace)
        self.searches, live = drawing.searches, self.live_game
        of_files = drawing.of_files | watching.REQUESTS | {"games": journal.past_games}
        of_files["opponents"] = list_opponents
        # These run on other threads.
        self.chores: dict[str, Request] = {
            **{name: functools.partial(_checked(f), workspace) for name, f in of_files.items()},
            **{name: _checked(method) for name, method in drawing.requests.items()},
        }
        # These are told which page asks.
        self.moves: dict[str, Request] = {name: _checked(getattr(live, name)) for name in _MOVES}

    def close(self) -> None:
        try:
            self.live_game.close()
        finally:
            self.searches.close(STOPPING_SECONDS)
